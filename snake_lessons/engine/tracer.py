"""Records the lines that one call runs, and the variables after each, for a step-by-step replay.

It traces the real function. The diagnoses record differently (`repair.draft.Watch`), since they
need the value of every expression, which a tracer cannot see.
"""

import ast
import inspect
import linecache
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any, NamedTuple

from snake_lessons.engine.calls import guarded
from snake_lessons.engine.exercise import call_text
from snake_lessons.engine.faults import Fault
from snake_lessons.engine.pictures import NO_PICTURES, Pictures
from snake_lessons.engine.source import is_students, syntax_tree
from snake_lessons.engine.values import plain, written
from snake_lessons.locale import Message

MAX_LINES = 1000  # steps in one replay
MOST_ITEMS_SHOWN = 2000  # of one variable
LONGEST_RESULT = 120  # characters
TRACING_SHARE = 3  # times the usual limits, since every variable is copied at every line

Place = tuple[CodeType, int]  # a function's code, and a line's number


class TooManyLines(BaseException):
    pass


class Moment(NamedTuple):
    """One step of a replay: the line that ran, then the pictured argument and the variables."""

    place: Place
    watched: Any
    variables: dict[str, Any]


def _variables(frame: FrameType) -> dict[str, Any]:
    """Copies of a frame's variables. In a method, the object's attributes are added."""
    values = dict(frame.f_locals)
    attributes = getattr(values.get("self"), "__dict__", {})
    values |= {f"self.{name}": value for name, value in attributes.items()}
    return {name: plain(value, MOST_ITEMS_SHOWN) for name, value in values.items()}


@contextmanager
def following_lines(
    after_each: Callable[[Place, FrameType], None], follows: Callable[[CodeType], bool]
) -> Iterator[None]:
    """Call `after_each` after every line that runs, in the functions that `follows` chooses."""
    running: dict[FrameType, int] = {}  # the line that each frame has begun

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
    """Are both lines in one comprehension? From Python 3.12, each of its rounds is traced."""
    return any(
        node.lineno <= min(line, next_line) and max(line, next_line) <= (node.end_lineno or 0)
        for node in ast.walk(syntax_tree(code.co_filename))
        if isinstance(node, ast.ListComp | ast.SetComp | ast.DictComp)
    )


class Recording(NamedTuple):
    """One call, line by line. `moments[0]` is the `def` line, before anything has run."""

    call: str
    moments: list[Moment]
    ending: str
    fault: Fault | None
    printed: str
    pictures: Pictures


def listing(code: CodeType) -> list[tuple[int, str]]:
    """A function's lines, with their numbers."""
    lines = linecache.getlines(code.co_filename)[code.co_firstlineno - 1 :]
    block = inspect.getblock(lines) if lines else []
    return [(number, line.rstrip()) for number, line in enumerate(block, code.co_firstlineno)]


def record(
    function: Callable[..., Any],
    arguments: dict[str, Any],
    stepped_over: Collection[str],
    pictures: Pictures = NO_PICTURES,
) -> Recording:
    """Run a call and record it. The arguments are used as they are, so pass copies."""
    main_code = inspect.unwrap(function).__code__
    watched = next(filter(pictures.can_show, arguments.values()), None)
    title = call_text(main_code.co_name, arguments, pictures)
    before = {name: plain(value) for name, value in arguments.items()}
    moments = [Moment((main_code, main_code.co_firstlineno), plain(watched), before)]

    def follows(code: CodeType) -> bool:
        is_helper = is_students(code) and code.co_qualname.split(".")[0] not in stepped_over
        if is_helper and not code.co_name.startswith("<"):  # not a <lambda> or a <listcomp>
            # The methods that a dataclass is given have no lines to show.
            return code is main_code or bool(linecache.getlines(code.co_filename))
        return code is main_code

    def keep(place: Place, frame: FrameType) -> None:
        moments.append(Moment(place, plain(watched), _variables(frame)))
        if len(moments) >= MAX_LINES:
            raise TooManyLines

    def run() -> str:
        try:
            with following_lines(keep, follows):
                result = function(*arguments.values())
        except TooManyLines:
            return Message("replay_too_long", most=MAX_LINES)
        return Message("replay_returned", result=written(plain(result), LONGEST_RESULT))

    outcome = guarded(run, TRACING_SHARE, may_repeat=False)
    ending = outcome.result or Message("replay_stopped")
    return Recording(title, moments, ending, outcome.fault, outcome.printed, pictures)
