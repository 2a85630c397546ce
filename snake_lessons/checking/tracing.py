"""Records the lines that one call runs, and how things stood after each."""

import ast
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any

from snake_lessons.checking.source import syntax_tree
from snake_lessons.checking.values import plain

MOST_ITEMS_SHOWN = 2000

Place = tuple[CodeType, int]


class TooManyLines(BaseException):
    pass


@dataclass(frozen=True)
class Moment:
    """A line that ran, and the watched value and that function's variables once it had."""

    place: Place
    watched: Any
    variables: dict[str, Any]


def _variables(frame: FrameType) -> dict[str, Any]:
    """In a method, what the object remembers is shown as well."""
    values = dict(frame.f_locals)
    values |= {
        f"self.{name}": each for name, each in getattr(values.get("self"), "__dict__", {}).items()
    }
    return {name: plain(value, MOST_ITEMS_SHOWN) for name, value in values.items()}


@contextmanager
def following_lines(
    after_each: Callable[[Place, FrameType], None], follows: Callable[[CodeType], bool]
) -> Iterator[None]:
    """Tell `after_each` of every line that has run, in the functions that `follows` chooses."""
    running: dict[FrameType, int] = {}

    def note(frame: FrameType, event: str, argument: object) -> Any:
        if event == "call":
            return note if follows(frame.f_code) else None
        line = running.get(frame)
        if event == "line" and line and _is_one_comprehension(frame.f_code, line, frame.f_lineno):
            return note
        if event in ("line", "return") and line:
            after_each((frame.f_code, running.pop(frame)), frame)
        if event == "line":
            running[frame] = frame.f_lineno
        return note

    previous = sys.gettrace()
    sys.settrace(note)
    try:
        yield
    finally:
        sys.settrace(previous)


@lru_cache(maxsize=1024)
def _is_one_comprehension(code: CodeType, line: int, next_line: int) -> bool:
    """From Python 3.12, each round of a comprehension is a line of the function around it."""
    return any(
        node.lineno <= min(line, next_line) and max(line, next_line) <= (node.end_lineno or 0)
        for node in ast.walk(syntax_tree(code.co_filename))
        if isinstance(node, ast.ListComp | ast.SetComp | ast.DictComp)
    )


def trace_lines(
    call: Callable[[], object],
    watched: object,
    moments: list[Moment],
    follows: Callable[[CodeType], bool],
    limit: int,
) -> Any:
    """Return the call's result. `moments` is filled as it goes, so that it outlives an error."""

    def keep(place: Place, frame: FrameType) -> None:
        moments.append(Moment(place, plain(watched), _variables(frame)))
        if len(moments) >= limit:
            raise TooManyLines

    with following_lines(keep, follows):
        return call()
