"""Copies, compares and prints values that may be anything a student's code can make."""

import numbers
from dataclasses import dataclass
from typing import Any

MAX_ITEMS = 1000
MAX_DEPTH = 4


@dataclass(frozen=True, eq=False)
class Other:
    """Stands for a value that is not plain data. It equals nothing else."""

    description: str

    def __repr__(self) -> str:
        return f"<{self.description}>"


def plain(value: Any, depth: int = MAX_DEPTH) -> Any:
    """A deep copy made of built-in types only, so that comparing it runs no student's code."""
    if value is None or type(value) in (int, bool, str, float, Other):
        return value
    is_a_row = type(value) is list and depth and len(value) <= MAX_ITEMS
    if is_a_row and set(map(type, value)) == {int}:
        return value[:]  # most of a check's time would go on these
    if type(value).__module__ == "numpy" and value.shape == ():
        return value.item()
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, list | tuple | dict) and depth and len(value) <= MAX_ITEMS:
        if isinstance(value, dict):
            return {str(key): plain(item, depth - 1) for key, item in value.items()}
        items = [item if type(item) is int else plain(item, depth - 1) for item in value]
        return items if isinstance(value, list) else tuple(items)
    return Other(type(value).__name__)


def same(expected: Any, got: Any) -> bool:
    """Equal, and of the same types all the way down: 4.0 is not 4, and 1 is not True."""
    if isinstance(expected, dict):
        return (
            isinstance(got, dict)
            and expected.keys() == got.keys()
            and all(same(expected[key], got[key]) for key in expected)
        )
    if isinstance(expected, list) and expected and isinstance(expected[0], dict):
        return isinstance(got, list) and len(expected) == len(got) and all(map(same, expected, got))
    return repr(expected) == repr(got)


def written(value: object, limit: int = 300) -> str:
    """The value as the lessons would write it, with double quotes."""
    text = repr(value)
    if '"' not in text:
        text = text.replace("'", '"')
    return text if len(text) <= limit else f"{text[:limit]} ..."
