"""What kind of thing a value is, and what a beginner calls it."""

import inspect
from collections import deque
from collections.abc import Iterator

from snake_lessons.checking.values import Other, plain, written
from snake_lessons.locale import Message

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


def is_a_function(value: object) -> bool:
    return value.description in _FUNCTIONS if type(value) is Other else inspect.isroutine(value)


def noun_for(value: object) -> Message:
    if type(value) in _NOUNS:
        return Message(_NOUNS[type(value)])
    if is_a_function(value):
        return Message("noun_function")
    if isinstance(value, type):
        return Message("noun_class", name=value.__name__)
    name = value.description if type(value) is Other else type(value).__name__
    return Message("noun_iterator" if isinstance(value, Iterator) else "noun_object", name=name)


def shown(value: object) -> str:
    return written(plain(value, 100), LONGEST_VALUE)
