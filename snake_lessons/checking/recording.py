"""Records one call of a student's function, line by line, for a replay."""

import inspect
import linecache
from collections.abc import Callable, Collection
from dataclasses import dataclass
from types import CodeType
from typing import Any

from snake_lessons.checking.exercise import call_text
from snake_lessons.checking.faults import Fault
from snake_lessons.checking.seam import guarded
from snake_lessons.checking.source import is_students
from snake_lessons.checking.tracing import Moment, TooManyLines, trace_lines
from snake_lessons.checking.values import plain, written
from snake_lessons.game.grids import is_blocks, is_grid
from snake_lessons.locale import Message

MAX_LINES = 1000
TRACING_SHARE = 3  # of the limits: copying every variable at every line is the kit's work


@dataclass(frozen=True)
class Recording:
    """`moments[0]` is the `def` line, before anything has run."""

    call: str
    moments: list[Moment]
    ending: str
    fault: Fault | None
    printed: str


def listing(code: CodeType) -> list[tuple[int, str]]:
    """A function's lines, with their numbers."""
    lines = linecache.getlines(code.co_filename)[code.co_firstlineno - 1 :]
    block = inspect.getblock(lines) if lines else []
    return [(number, line.rstrip()) for number, line in enumerate(block, code.co_firstlineno)]


def record(
    function: Callable[..., Any], arguments: dict[str, Any], stepped_over: Collection[str]
) -> Recording:
    """The arguments are used as they are, so pass copies."""
    own = inspect.unwrap(function).__code__
    watched = next((each for each in arguments.values() if is_grid(each) or is_blocks(each)), None)
    title = call_text(own.co_name, arguments)
    before = {name: plain(value) for name, value in arguments.items()}
    moments = [Moment((own, own.co_firstlineno), plain(watched), before)]

    def follows(code: CodeType) -> bool:
        is_helper = is_students(code) and code.co_qualname.split(".")[0] not in stepped_over
        return code is own or (is_helper and not code.co_name.startswith("<"))

    def run() -> str:
        try:
            result = trace_lines(
                lambda: function(*arguments.values()), watched, moments, follows, MAX_LINES
            )
        except TooManyLines:
            return Message("replay_too_long", most=MAX_LINES)
        return Message("replay_returned", result=written(plain(result), 120))

    outcome = guarded(run, TRACING_SHARE, may_repeat=False)
    ending = outcome.result or Message("replay_stopped")
    return Recording(title, moments, ending, outcome.fault, outcome.printed)
