"""Turns an exception or an endless loop into the student's own line and a plain explanation."""

import ast
import linecache
import re
import traceback
from dataclasses import dataclass
from pathlib import Path
from types import CodeType

from snake_lessons.checking.source import SAVED_CODE, is_students, syntax_tree
from snake_lessons.checking.watchdog import Stack

# The first pattern that is found in an error's summary chooses the advice.
ADVICE = {
    "NoneType": (
        "A value on this line is None, and the cause may be on an earlier line. A search gives "
        "None when it finds nothing. So does anything that works in place: write "
        "`renumber(board)` or `cells.append(cell)` alone, with no `board =` or `cells =` in front."
    ),
    "must be integers.*float|'float' object cannot be interpreted|non-int of type 'float": (
        "This needs a whole number. `/` always makes a decimal, even in `4 / 2`. "
        "`//` divides and keeps the number whole."
    ),
    r"indices must be integers.*tuple": (
        "A position cannot be used as an index. Take it apart with `x, y = position`, "
        "and then use `board[y][x]`."
    ),
    r"append\(\) takes exactly one": "`append` takes one thing. Give a position its own brackets.",
    "'(int|float)' object is not callable": "To multiply, Python always needs a `*`.",
    "'(dict|list|tuple)' object is not callable": "To look something up, use square brackets.",
    "'str' object is not callable": "This is a text, not a function. To set it, use `=`.",
    "TypeError.*('function'|method'?( object| has))": (
        "A function or a method is named, but not called. Look for missing round brackets, here or "
        "where this value came from."
    ),
    r"\.\w+\(\) (takes|missing) .*positional": (
        "This call gives a method too many values, or too few. Call it on an object, as in "
        "`self.grow(new_head)`. Python passes `self` by itself."
    ),
    "(takes|missing) .*positional": "This call gives too many values, or too few. See its `def`.",
    "__init__.* should return None": "`__init__` returns nothing. It stores values in `self`.",
    "'tuple' object does not support item": "A tuple cannot be changed. Build a new one instead.",
    "empty sequence": "There is nothing to choose from. Ask first whether the list is empty.",
    "^AttributeError.*object has no attribute": (
        "The object has nothing of that name. Look at the spelling. In a class of your own, look "
        "whether `__init__` stores it, with `self.` in front."
    ),
    "^AssertionError": "What this `assert` line says is not true, so it has caught a bug.",
    "^IndexError": "An index went past the end of a list. A list of 5 items has indexes 0 to 4.",
    "^KeyError": "A dictionary was asked for a key that it does not have. Look at the spelling.",
    "^UnboundLocalError": "A variable was used before anything was put in it.",
    "^NameError": (
        "Python does not know this name. Look at its spelling and its capitals. "
        "If it is meant to be text, it needs quotes. If another cell defines it, run that cell."
    ),
    "^(IndentationError|TabError)": (
        "The spaces at the start of this line do not fit the lines around it. Lines in one block "
        "start level with each other, and the line after a colon starts four spaces further in."
    ),
    "^SyntaxError": (
        "Python could not read this cell, so none of it ran. On that line and the one before, "
        "look for a missing colon, bracket or quote, and for `=` where you meant `==`."
    ),
    "^MemoryError": "Your code used too much memory. Does a list grow in a loop that never ends?",
    "^RecursionError": "A function kept calling itself and never stopped.",
    "^TypeError": "A value on this line is not the kind of thing that is needed. Print it to see.",
    "^SystemExit": "`exit()` ends Python itself. To leave a function, use `return`.",
    "^KeyboardInterrupt": "The stop button was pressed while this line was running.",
}


@dataclass(frozen=True)
class Line:
    function: str
    number: int
    text: str
    file: str = ""  # empty for a notebook cell


@dataclass(frozen=True)
class Fault:
    """Why a call did not come back. The line to look at is the last one."""

    summary: str
    advice: str = ""
    lines: tuple[Line, ...] = ()
    endless: bool = False


def _line(code: CodeType, number: int) -> Line:
    function = code.co_qualname.split(".<locals>")[0]
    path = Path(code.co_filename)
    file = f"{SAVED_CODE}/{path.name}" if path.parent.name == SAVED_CODE else ""
    return Line(function, number, linecache.getline(code.co_filename, number).strip(), file)


def advice_for(summary: str) -> str:
    return next((text for pattern, text in ADVICE.items() if re.search(pattern, summary)), "")


def fault_from_error(error: BaseException) -> Fault:
    lines = [
        _line(frame.f_code, number)
        for frame, number in traceback.walk_tb(error.__traceback__)
        if is_students(frame.f_code)
    ]
    detail = str(error)[:300]
    summary = f"{type(error).__name__}: {detail}" if detail else type(error).__name__
    return Fault(summary, advice_for(summary), tuple(dict.fromkeys(lines))[-3:])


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
