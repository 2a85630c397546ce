"""Copies, compares and prints values, which may be anything that a student's code can make.

`plain` makes a safe copy of a value, and `same` compares two such copies. `written` gives a value's
text for a report. `shown` gives a much shorter text, to quote in a sentence.
"""

import inspect
import numbers
import sys
from collections import deque
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from types import ModuleType
from typing import Any

from snake_lessons.locale import Message

MOST_ITEMS = 200_000  # in one copy; a list that holds itself would otherwise never end
MAX_DEPTH = 20  # of containers inside containers
LARGEST_NUMBER = 10**4000  # Python refuses to print one that is much longer
_CONTAINERS = (list, tuple, set, frozenset, deque, bytearray)
LONGEST_QUOTED = 40  # characters of a value in a sentence
MOST_ITEMS_QUOTED = 100
_NOUNS: dict[type, str] = {
    type(None): "noun_none",
    bool: "noun_truth",
    int: "noun_number",
    float: "noun_decimal",
    str: "noun_text",
    list: "noun_list",
    tuple: "noun_tuple",
    dict: "noun_dictionary",
    set: "noun_set",
    range: "noun_range",
    deque: "noun_deque",
}
_FUNCTIONS = ("function", "method", "builtin_function_or_method")


@dataclass(eq=False, repr=False)
class Other:
    """Stands in for a value that is not plain data, such as an object or a function.

    `contents` is an object's attributes, or its text. Without them, `same` never finds a match.
    """

    description: str
    contents: Any = None

    def __repr__(self) -> str:
        return self.contents if isinstance(self.contents, str) else f"<{self.description}>"


@dataclass(frozen=True, repr=False)
class File:
    """An argument that the answer receives as a file's name. With no text, the file is absent."""

    name: str
    text: str | None = None

    def __repr__(self) -> str:
        return repr(self.name)


_SIMPLE = (type(None), bool, str, float, complex, bytes, range, File)


def _size_as_a_grid(value: Any) -> int:
    """Count the cells of a list of lists of whole numbers. Return 0 for any other value.

    This is only for speed: such a grid is the commonest large value, and is quick to copy.
    """
    if type(value) is not list or set(map(type, value)) != {list}:
        return 0
    cells = list(islice(chain.from_iterable(value), MOST_ITEMS + 1))
    is_all_numbers = set(map(type, cells)) == {int} and len(cells) <= MOST_ITEMS
    return len(cells) if is_all_numbers and abs(sum(cells)) < LARGEST_NUMBER else 0


def plain(value: Any, most_items: int = MOST_ITEMS) -> Any:
    """A deep copy made of built-in types only, so that comparing it runs no student's code."""

    def copied(value: Any, depth: int) -> Any:
        nonlocal most_items
        kind = type(value)
        if kind in _SIMPLE or kind is Other or (kind is int and abs(value) < LARGEST_NUMBER):
            return value
        if isinstance(value, (dict, *_CONTAINERS)):
            most_items -= len(value)
        if depth > MAX_DEPTH or most_items < 0 or kind is int:  # too deep, too long or too large
            return Other(kind.__name__)
        if size := _size_as_a_grid(value):
            most_items -= size
            return [row[:] for row in value]
        if isinstance(value, dict):
            return {copied_key(key, depth): copied(item, depth + 1) for key, item in value.items()}
        for container in _CONTAINERS:
            if isinstance(value, container):
                copy = copied_key if container in (set, frozenset) else copied
                return container([copy(item, depth + 1) for item in value])
        if (simpler := _as_built_in(value)) is not value:
            return copied(simpler, depth + 1)
        if hasattr(value, "__dict__") and not callable(value) and kind is not ModuleType:
            return Other(kind.__name__, copied(vars(value), depth + 1))
        # A standard value, such as a Fraction or a date, can be compared by its text.
        is_printable = kind.__module__ in sys.stdlib_module_names - {"builtins"}
        return Other(kind.__name__, repr(value) if is_printable else None)

    def copied_key(value: Any, depth: int) -> Any:
        key = copied(value, depth)
        return key if isinstance(key, Hashable) else Other(type(value).__name__, key)

    return copied(value, 0)


def _as_built_in(value: Any) -> Any:
    """Turn a special number or text, such as NumPy's, into a built-in one. Leave the rest."""
    if type(value).__module__ == "numpy" and getattr(value, "shape", None) == ():
        return value.item()
    if isinstance(value, numbers.Integral):
        return int(value)
    return str.__str__(value) if isinstance(value, str) else value


def same(expected: Any, got: Any) -> bool:
    """Equal, and of the same types all the way down: 4.0 is not 4, and 1 is not True."""
    if _size_as_a_grid(expected):  # a shortcut, for speed only
        return bool(expected == got and _size_as_a_grid(got))
    return bool(_with_types(expected) == _with_types(got))


def _with_types(value: Any) -> Any:
    """Pair each part of a value with its type, so that `==` compares the types too."""
    kind = type(value)
    if kind in (int, str):
        return value
    if kind is dict:
        return kind, frozenset(map(_with_types, value.items()))
    if kind in (set, frozenset):
        return kind, frozenset(map(_with_types, value))
    if kind in _CONTAINERS:
        is_all_numbers = set(map(type, value)) == {int}  # a shortcut, for speed only
        return kind, tuple(value if is_all_numbers else map(_with_types, value))
    if kind is Other and value.contents is not None:
        return kind, value.description, _with_types(value.contents)
    if kind is Other:
        return object()  # a new object, which equals no other
    is_nan = value != value  # only NaN differs from itself, but two of them must match here
    return kind, "not a number" if is_nan else value


def written(value: object, limit: int = 300) -> str:
    """Like `repr`, but with the lessons' double quotes, and cut after `limit` characters."""
    text = repr(value)
    if '"' not in text:
        text = text.replace("'", '"')
    return text if len(text) <= limit else f"{text[:limit]} ..."


def is_a_function(value: object) -> bool:
    return value.description in _FUNCTIONS if type(value) is Other else inspect.isroutine(value)


def noun_for(value: object) -> Message:
    """What a beginner calls this kind of value."""
    if type(value) in _NOUNS:
        return Message(_NOUNS[type(value)])
    if is_a_function(value):
        return Message("noun_function")
    if isinstance(value, type):
        return Message("noun_class", name=value.__name__)
    name = value.description if type(value) is Other else type(value).__name__
    return Message("noun_iterator" if isinstance(value, Iterator) else "noun_object", name=name)


def shown(value: object) -> str:
    """Like `written`, but safe for any student's value, and short enough for a sentence."""
    return written(plain(value, MOST_ITEMS_QUOTED), LONGEST_QUOTED)
