"""Copies, compares, names and prints values that may be anything a student's code can make."""

import inspect
import numbers
import sys
from collections import deque
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from snake_lessons.locale import Message

MOST_ITEMS = 200_000
MAX_DEPTH = 20
LARGEST_NUMBER = 10**4000  # Python refuses to print one that is much longer
_CONTAINERS = (list, tuple, set, frozenset, deque, bytearray)
LONGEST_VALUE = 40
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
    """Stands for a value that is not plain data. With no `contents`, it is the same as nothing."""

    description: str
    contents: Any = None

    def __repr__(self) -> str:
        return self.contents if isinstance(self.contents, str) else f"<{self.description}>"


@dataclass(frozen=True, repr=False)
class File:
    """An argument that an answer gets as the name of a fresh file. With no text, it is missing."""

    name: str
    text: str | None = None

    def __repr__(self) -> str:
        return repr(self.name)


_SIMPLE = (type(None), bool, str, float, complex, bytes, range, File)


def _size_as_a_grid(value: Any) -> int:
    """How many cells a grid of whole numbers has, or else 0. It is the commonest large value."""
    if type(value) is not list or set(map(type, value)) != {list}:
        return 0
    cells = list(islice(chain.from_iterable(value), MOST_ITEMS + 1))
    is_whole = set(map(type, cells)) == {int} and len(cells) <= MOST_ITEMS
    return len(cells) if is_whole and abs(sum(cells)) < LARGEST_NUMBER else 0


def plain(value: Any, most_items: int = MOST_ITEMS) -> Any:
    """A deep copy made of built-in types only, so that comparing it runs no student's code."""

    def copied(value: Any, depth: int) -> Any:
        nonlocal most_items
        kind = type(value)
        if kind in _SIMPLE or kind is Other or (kind is int and abs(value) < LARGEST_NUMBER):
            return value
        if isinstance(value, (dict, *_CONTAINERS)):
            most_items -= len(value)
        if depth > MAX_DEPTH or most_items < 0 or kind is int:
            return Other(kind.__name__)
        if size := _size_as_a_grid(value):
            most_items -= size
            return [row[:] for row in value]
        if isinstance(value, dict):
            return {key_from(key, depth): copied(item, depth + 1) for key, item in value.items()}
        for container in _CONTAINERS:
            if isinstance(value, container):
                copy = key_from if container in (set, frozenset) else copied
                return container([copy(item, depth + 1) for item in value])
        if (simpler := _built_in_twin(value)) is not value:
            return copied(simpler, depth + 1)
        if hasattr(value, "__dict__") and not callable(value) and kind is not type(sys):
            return Other(kind.__name__, copied(vars(value), depth + 1))
        # A Fraction or a date prints all that it holds.
        is_printable = kind.__module__ in sys.stdlib_module_names - {"builtins"}
        return Other(kind.__name__, repr(value) if is_printable else None)

    def key_from(value: Any, depth: int) -> Any:
        key = copied(value, depth)
        return key if isinstance(key, Hashable) else Other(type(value).__name__, key)

    return copied(value, 0)


def _built_in_twin(value: Any) -> Any:
    """The built-in value for a number or a text of a special kind, such as NumPy's."""
    if type(value).__module__ == "numpy" and getattr(value, "shape", None) == ():
        return value.item()
    if isinstance(value, numbers.Integral):
        return int(value)
    return str.__str__(value) if isinstance(value, str) else value


def same(expected: Any, got: Any) -> bool:
    """Equal, and of the same types all the way down: 4.0 is not 4, and 1 is not True."""
    if _size_as_a_grid(expected):
        return bool(expected == got and _size_as_a_grid(got))
    return bool(_with_types(expected) == _with_types(got))


def _with_types(value: Any) -> Any:
    """A form in which `==` minds types, and minds order only where the container does."""
    kind = type(value)
    if kind in (int, str):
        return value
    if kind is dict:
        return kind, frozenset(map(_with_types, value.items()))
    if kind in (set, frozenset):
        return kind, frozenset(map(_with_types, value))
    if kind in _CONTAINERS:
        return kind, tuple(value if set(map(type, value)) == {int} else map(_with_types, value))
    if kind is Other and value.contents is not None:
        return kind, value.description, _with_types(value.contents)
    if kind is Other:
        return object()
    return kind, value if value == value else "not a number"


def written(value: object, limit: int = 300) -> str:
    """The value as the lessons would write it, with double quotes."""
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
    """A value, short enough to quote in a sentence."""
    return written(plain(value, 100), LONGEST_VALUE)
