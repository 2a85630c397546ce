"""Turns an exception or an endless loop into the student's own line and a plain explanation."""

import ast
import linecache
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from types import CodeType, TracebackType

from snake_lessons.engine.limits import Stack
from snake_lessons.engine.source import SAVED_CODE, is_students, syntax_tree
from snake_lessons.locale import Joined, Message, kind_of

# For the general advice on an error, where its values tell no more.
KINDS_BY_CLASS: dict[type, str] = {
    AssertionError: "assertion",
    AttributeError: "no_such_attribute",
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
_ADDING = ("append", "insert", "extend")


@dataclass(frozen=True)
class Line:
    """One line of a student's code, to show with a fault."""

    function: str
    number: int
    text: str
    file: str = ""  # empty for a notebook cell

    @property
    def place(self) -> Message:
        """Where it is, in words. Only a cell's lines have numbers that the student sees."""
        if self.file:
            return Message("in_saved_code", function=self.function, file=self.file)
        kind = "in_a_cell" if self.function == "<module>" else "in_a_function"
        return Message(kind, function=self.function, line=self.number)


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
    classes: str = ""  # the exception's class, and those that it comes from, with spaces between
    origins: str = ""  # the values on the failing line, and where each came from

    @property
    def is_no_verdict(self) -> bool:
        """Whether it says nothing about the answer."""
        return self.kind in ("stalled", "interrupted")


def line_of(code: CodeType, number: int) -> Line:
    function = code.co_qualname.split(".<locals>")[0]
    path = Path(code.co_filename)
    file = f"{SAVED_CODE}/{path.name}" if path.parent.name == SAVED_CODE else ""
    return Line(function, number, linecache.getline(code.co_filename, number).strip(), file)


def students_places(error: BaseException) -> list[TracebackType]:
    """The steps of its traceback that are in the student's own code, outermost first."""
    places, place = [], error.__traceback__
    while place:
        if is_students(place.tb_frame.f_code):
            places.append(place)
        place = place.tb_next
    return places


def fault_from_error(error: BaseException) -> Fault:
    """Describe an exception by the student's last lines in it, with advice."""
    places = students_places(error)
    lines = [line_of(place.tb_frame.f_code, place.tb_lineno) for place in places]
    is_the_kits = len(error.args) == 1 and kind_of(error.args[0])
    detail = error.args[0] if is_the_kits else str(error)[:300]
    summary = Joined(type(error).__name__, detail, between=": ")
    kind = next((KINDS_BY_CLASS[each] for each in type(error).mro() if each in KINDS_BY_CLASS), "")
    if isinstance(detail, Message):  # the kit's own error may name better advice
        kind = detail.values.get("advice", kind)
    advice = _explanation(error, places) or (kind and Message(kind))
    is_missing = isinstance(error, NameError | ImportError)
    return Fault(
        summary,
        advice,
        tuple(dict.fromkeys(lines))[-3:],
        kind=kind,
        error=type(error).__name__,
        name=str(getattr(error, "name", None) or "") if is_missing else "",
        classes=classes_of(error),
    )


def _explanation(error: BaseException, places: list[TracebackType]) -> Message | None:
    from snake_lessons.engine.explanations import Crash, explanation

    if "__init__() should return None" in str(error):  # which is raised after it has returned
        return Message("init_returns")
    with suppress(Exception):  # a student's value may do anything when it is looked at
        return explanation(Crash(error, places[-1])) if places else None
    return None


def classes_of(error: BaseException) -> str:
    return " ".join(each.__name__ for each in type(error).mro())


def loop_behind(error: BaseException) -> Line | None:
    """The innermost `while` that was running when the error came."""
    for place in reversed(students_places(error)):
        code = place.tb_frame.f_code
        if isinstance(loop := loop_around(code, {place.tb_lineno}), ast.While):
            return line_of(code, loop.lineno)
    return None


def fault_from_samples(kind: str, samples: Iterable[Stack]) -> Fault:
    """Describe a call that had to be ended, from samples of its stack.

    The deepest call that never returned is blamed, not a helper that its loop keeps calling. But
    if that call was sure to end, the helper which took most of the time is too slow.
    """
    stacks = list(filter(None, samples))
    stuck = [
        level
        for level in zip(*stacks, strict=False)
        if all(frame is level[0][0] for frame, _ in level)
    ]
    lines: tuple[Line, ...] = ()
    advice = Message("stalled_advice" if kind == "stalled" else "endless_advice")
    if stuck:
        code = stuck[-1][0][0].f_code
        visited = {number for _, number in stuck[-1] if number} or {code.co_firstlineno}
        loop = None if kind == "stalled" else loop_around(code, visited)
        lines = (line_of(code, loop.lineno if loop else max(visited)),)
        if not _may_never_end(loop) and (slow := _busiest_line(stacks, len(stuck))):
            advice = Message("slow_helper", helper=slow.function, caller=lines[0].function)
            lines = (slow,)
    return Fault(Message(kind), advice, lines, endless=kind == "endless", kind=kind)


def _busiest_line(stacks: list[Stack], depth: int) -> Line | None:
    """The hottest line of the function, called from that depth, that had most of the samples."""
    inner = [[line_of(frame.f_code, number) for frame, number in stack[depth:]] for stack in stacks]
    caller = line_of(stacks[0][depth - 1][0].f_code, 0).function
    seen = [next((line for line in lines if line.function != caller), None) for lines in inner]
    for function, count in Counter(line.function for line in seen if line).most_common(1):
        if count > len(stacks) / 2:
            return max(
                (line for line in seen if line and line.function == function), key=seen.count
            )
    return None


def _may_never_end(loop: ast.While | ast.For | None) -> bool:
    """Could this loop be endless? A `for` ends, unless it adds to the list that it goes through."""
    if not isinstance(loop, ast.For):
        return loop is not None
    return any(f"{ast.unparse(loop.iter)}.{add}(" in ast.unparse(loop) for add in _ADDING)


def loop_around(code: CodeType, visited: set[int]) -> ast.While | ast.For | None:
    """The loop that holds all these lines: the innermost that may be endless, or else any."""
    loops = [
        node
        for node in ast.walk(syntax_tree(code.co_filename))
        if isinstance(node, ast.While | ast.For)
        and code.co_firstlineno <= node.lineno <= min(visited)
        and max(visited) <= (node.end_lineno or node.lineno)
    ]
    return max(loops, key=lambda loop: (_may_never_end(loop), loop.lineno), default=None)
