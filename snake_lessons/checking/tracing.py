"""Records the lines that one call runs, and how things stood after each."""

import sys
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from types import CodeType, FrameType
from typing import Any

from snake_lessons.checking.values import plain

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
    return {name: plain(list(v) if isinstance(v, deque) else v) for name, v in values.items()}


def trace_lines(
    call: Callable[[], object],
    watched: object,
    moments: list[Moment],
    follows: Callable[[CodeType], bool] = lambda code: True,
    limit: int = 100_000,
) -> Any:
    """Return the call's result. `moments` is filled as it goes, so that it outlives an error."""
    running: dict[FrameType, int] = {}

    def note(frame: FrameType, event: str, argument: object) -> Any:
        if event == "call":
            return note if follows(frame.f_code) else None
        if event in ("line", "return") and frame in running:
            variables = _variables(frame)
            moments.append(Moment((frame.f_code, running.pop(frame)), plain(watched), variables))
            if len(moments) >= limit:
                raise TooManyLines
        if event == "line":
            running[frame] = frame.f_lineno
        return note

    previous = sys.gettrace()
    sys.settrace(note)
    try:
        return call()
    finally:
        sys.settrace(previous)
