"""Turns an exception or an endless loop into the student's own line and a plain explanation."""

import ast
import linecache
import traceback
from dataclasses import dataclass
from types import CodeType

from snake_lessons.checking.source import is_students, syntax_tree
from snake_lessons.checking.watchdog import Stack

ADVICE: dict[type[BaseException], str] = {
    IndexError: "An index went past the end of a list. A list of 5 items has the indexes 0 to 4.",
    KeyError: "A dictionary was asked for a key that it does not have. Look at the spelling.",
    UnboundLocalError: "A variable was used before anything was put in it.",
    NameError: (
        "Python does not know this name. Look at its spelling and its capitals. "
        "If it is meant to be text, it needs quotes. If another cell defines it, run that cell."
    ),
    RecursionError: "A function kept calling itself and never stopped.",
    TypeError: "A value on this line is not the kind of thing that is needed. Print it to see.",
    SystemExit: "exit() ends Python itself. To leave a function, use return.",
    KeyboardInterrupt: "The stop button was pressed while this line was running.",
}
NONE_ADVICE = (
    "A value on this line is None. That is what a search gives when it finds nothing, "
    "and what a function gives when it ends without return."
)


@dataclass(frozen=True)
class Line:
    function: str
    number: int
    text: str


@dataclass(frozen=True)
class Fault:
    """Why a call did not come back. The line to look at is the last one."""

    summary: str
    advice: str = ""
    lines: tuple[Line, ...] = ()
    endless: bool = False


def _line(code: CodeType, number: int) -> Line:
    function = code.co_qualname.split(".<locals>")[0]
    return Line(function, number, linecache.getline(code.co_filename, number).strip())


def fault_from_error(error: BaseException) -> Fault:
    lines = [
        _line(frame.f_code, number)
        for frame, number in traceback.walk_tb(error.__traceback__)
        if is_students(frame.f_code)
    ]
    detail = str(error)[:300]
    advice = next((text for kind, text in ADVICE.items() if isinstance(error, kind)), "")
    return Fault(
        f"{type(error).__name__}: {detail}" if detail else type(error).__name__,
        NONE_ADVICE if "NoneType" in detail else advice,
        tuple(dict.fromkeys(lines))[-3:],
    )


def fault_from_samples(samples: list[Stack]) -> Fault:
    """Blame the deepest call that never returned, not a helper that its loop keeps calling."""
    stuck = [
        level
        for level in zip(*filter(None, samples), strict=False)
        if all(frame is level[0][0] for frame, _ in level)
    ]
    lines: tuple[Line, ...] = ()
    if stuck:
        code = stuck[-1][0][0].f_code
        visited = {number for _, number in stuck[-1] if number} or {code.co_firstlineno}
        lines = (_line(code, _loop_around(code, visited)),)
    return Fault(
        "Your code was still running when its time was up, so it was stopped.",
        "If this line is a loop, ask what would make it end, and whether that can ever happen.",
        lines,
        endless=True,
    )


def _loop_around(code: CodeType, visited: set[int]) -> int:
    loops = [
        node
        for node in ast.walk(syntax_tree(code.co_filename))
        if isinstance(node, ast.While | ast.For)
        and code.co_firstlineno <= node.lineno <= min(visited)
        and max(visited) <= (node.end_lineno or node.lineno)
    ]
    if not loops:
        return max(visited)
    return max(loops, key=lambda loop: (isinstance(loop, ast.While), loop.lineno)).lineno
