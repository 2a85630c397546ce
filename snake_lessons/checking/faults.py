"""Turns an exception or an endless loop into the student's own line and a plain explanation."""

import ast
import linecache
import re
import traceback
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from types import CodeType

from snake_lessons.checking.limits import Stack
from snake_lessons.checking.source import SAVED_CODE, is_students, syntax_tree
from snake_lessons.locale import Message

# The first pattern that is found in Python's own words gives an error its kind.
KINDS = {
    "none_value": "NoneType",
    "needs_a_whole_number": "be integers.*float|'float' object cannot be|non-int of type 'float",
    "position_as_index": "indices must be integers.*tuple",
    "append_takes_one": r"append\(\) takes exactly one",
    "missing_times_sign": "'(int|float)' object is not callable",
    "round_for_square_brackets": "'(dict|list|tuple)' object is not callable",
    "text_is_no_function": "'str' object is not callable",
    "not_called": "TypeError.*('function'|method'?( object| has))",
    "method_arguments": r"\.\w+\(\) (takes|missing) .*positional",
    "function_arguments": "(takes|missing) .*positional",
    "init_returns": "__init__.* should return None",
    "tuple_changed": "'tuple' object does not support item",
    "nothing_to_choose": "empty sequence|iterable argument is empty",
    "unknown_to_the_canvas": "'RecordingCanvas' object has no attribute",
    "no_such_attribute": "^AttributeError.*object has no attribute",
}
# Failing that, its class does.
KINDS_BY_CLASS: dict[type, str] = {
    AssertionError: "assertion",
    IndexError: "index_out_of_range",
    KeyError: "no_such_key",
    UnboundLocalError: "used_before_set",
    NameError: "unknown_name",
    IndentationError: "indentation",
    SyntaxError: "syntax",
    MemoryError: "out_of_memory",
    RecursionError: "endless_recursion",
    TypeError: "wrong_type",
    ModuleNotFoundError: "no_such_module",
    OSError: "no_such_file",
    EOFError: "asks_for_input",
    SystemExit: "exit",
    KeyboardInterrupt: "interrupted",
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
    kind: str = ""
    error: str = ""  # the exception's class
    name: str = ""  # the name or the module that Python could not find

    @property
    def is_no_verdict(self) -> bool:
        """Whether it says nothing about the answer."""
        return self.kind in ("stalled", "interrupted")


def _line(code: CodeType, number: int) -> Line:
    function = code.co_qualname.split(".<locals>")[0]
    path = Path(code.co_filename)
    file = f"{SAVED_CODE}/{path.name}" if path.parent.name == SAVED_CODE else ""
    return Line(function, number, linecache.getline(code.co_filename, number).strip(), file)


def fault_from_error(error: BaseException) -> Fault:
    lines = [
        _line(frame.f_code, number)
        for frame, number in traceback.walk_tb(error.__traceback__)
        if is_students(frame.f_code)
    ]
    detail = str(error)[:300]
    summary = f"{type(error).__name__}: {detail}" if detail else type(error).__name__
    kind = next((KINDS_BY_CLASS[each] for each in type(error).mro() if each in KINDS_BY_CLASS), "")
    if isinstance(error, TypeError | AttributeError | ValueError) or "empty" in detail:
        kind = next((each for each in KINDS if re.search(KINDS[each], summary)), kind)
    is_missing = isinstance(error, NameError | ImportError)
    return Fault(
        summary,
        Message(kind) if kind else "",
        tuple(dict.fromkeys(lines))[-3:],
        kind=kind,
        error=type(error).__name__,
        name=str(getattr(error, "name", None) or "") if is_missing else "",
    )


def fault_from_samples(kind: str, samples: Iterable[Stack]) -> Fault:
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
        number = max(visited) if kind == "stalled" else _loop_around(code, visited)
        lines = (_line(code, number),)
    if kind == "stalled":
        return Fault(Message("stalled"), Message("stalled_advice"), lines, kind=kind)
    return Fault(Message("endless"), Message("endless_advice"), lines, endless=True, kind=kind)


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
