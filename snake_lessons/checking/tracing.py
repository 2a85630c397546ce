"""Records the lines that one call runs, and the board after each."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from types import CodeType, FrameType
from typing import Any

from snake_lessons.checking.values import plain

Place = tuple[CodeType, int]


@dataclass(frozen=True)
class Moment:
    """A line that ran, and the watched value once it had."""

    place: Place
    watched: Any


def trace_lines(call: Callable[[], object], watched: object) -> list[Moment]:
    places: list[Place] = []
    states: list[Any] = []

    def note(frame: FrameType, event: str, argument: object) -> Any:
        if event == "line":
            places.append((frame.f_code, frame.f_lineno))
            states.append(plain(watched))
        elif event == "return" and frame.f_back and frame.f_back.f_trace:
            # What happens next is the rest of the caller's line.
            note(frame.f_back, "line", None)
        return note

    previous = sys.gettrace()
    sys.settrace(note)
    try:
        call()
    finally:
        sys.settrace(previous)
    states.append(plain(watched))
    return [Moment(place, state) for place, state in zip(places, states[1:], strict=True)]
