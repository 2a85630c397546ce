"""Turns an exception or an endless loop into a `Fault`: the student's line, and an explanation.

A kind is the name of a sentence in english.toml. A sample is a snapshot of the call stack, which
`limits` takes many times a second while a student's code runs.
"""

import ast
import linecache
import sys
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from types import CodeType, TracebackType

from snake_lessons.engine.limits import Stack
from snake_lessons.engine.source import SAVED_CODE, is_students, syntax_tree
from snake_lessons.locale import Joined, Message, kind_of

MOST_LINES_SHOWN = 3  # of a traceback
LONGEST_ERROR_TEXT = 300  # characters
# The kind of the general advice on each error, which is given if nothing more exact is known.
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
        """Where it is, in words. Saved code has no line numbers that the student sees."""
        if self.file.startswith(f"{SAVED_CODE}/"):
            return Message("in_saved_code", function=self.function, file=self.file)
        if self.file:
            return Message("in_a_module", line=self.number, file=self.file)
        kind = "in_a_cell" if self.function == "<module>" else "in_a_function"
        return Message(kind, function=self.function, line=self.number)


@dataclass(frozen=True)
class Fault:
    """Why a call did not return: an error, or an endless loop. The last of `lines` is to blame."""

    summary: str
    advice: str = ""
    lines: tuple[Line, ...] = ()
    endless: bool = False
    kind: str = ""
    error: str = ""  # the exception's class
    name: str = ""  # the name or the module that Python could not find
    classes: str = ""  # that class and its base classes, as in "KeyError LookupError ..."
    origins: str = ""  # the values on the failing line, and where each came from

    @property
    def is_no_verdict(self) -> bool:
        """Whether the call was stalled or interrupted, which says nothing about the answer."""
        return self.kind in ("stalled", "interrupted")


def line_of(code: CodeType, number: int) -> Line:
    function = code.co_qualname.split(".<locals>")[0]
    path = Path(code.co_filename)
    file = f"{SAVED_CODE}/{path.name}" if path.parent.name == SAVED_CODE else ""
    if getattr(sys.modules.get(path.stem), "__file__", "") == code.co_filename:  # not a cell
        file = path.name
    return Line(function, number, linecache.getline(code.co_filename, number).strip(), file)


def students_places(error: BaseException) -> list[TracebackType]:
    """List the steps of an error's traceback that are in the student's code, outermost first."""
    places, place = [], error.__traceback__
    while place:
        if is_students(place.tb_frame.f_code):
            linecache.checkcache(place.tb_frame.f_code.co_filename)  # a module may be reloaded
            places.append(place)
        place = place.tb_next
    return places


def fault_from_error(error: BaseException) -> Fault:
    """Describe an exception by the student's last lines in it, with advice."""
    places = students_places(error)
    lines = [line_of(place.tb_frame.f_code, place.tb_lineno) for place in places]
    is_our_message = len(error.args) == 1 and kind_of(error.args[0])
    detail = error.args[0] if is_our_message else str(error)[:LONGEST_ERROR_TEXT]
    summary = Joined(type(error).__name__, detail, between=": ")
    kind = next((KINDS_BY_CLASS[each] for each in type(error).mro() if each in KINDS_BY_CLASS), "")
    if isinstance(detail, Message):  # an error that this package raised may name better advice
        kind = detail.values.get("advice", kind)
    advice = _explanation(error, places) or (kind and Message(kind))
    is_missing = isinstance(error, NameError | ImportError)
    return Fault(
        summary,
        advice,
        tuple(dict.fromkeys(lines))[-MOST_LINES_SHOWN:],
        kind=kind,
        error=type(error).__name__,
        name=str(getattr(error, "name", None) or "") if is_missing else "",
        classes=classes_of(error),
    )


def _explanation(error: BaseException, places: list[TracebackType]) -> Message | None:
    from snake_lessons.engine.explanations import Crash, explanation

    if "__init__() should return None" in str(error):  # it has no line of the student's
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
    # For each call that is in every sample, outermost first: its frame and line in each sample.
    stuck = [
        level
        for level in zip(*stacks, strict=False)
        if all(frame is level[0][0] for frame, _ in level)
    ]
    lines: tuple[Line, ...] = ()
    advice = Message("stalled_advice" if kind == "stalled" else "endless_advice")
    if stuck:
        deepest_frame, _ = stuck[-1][0]
        code = deepest_frame.f_code
        visited = {number for _, number in stuck[-1] if number} or {code.co_firstlineno}
        loop = None if kind == "stalled" else loop_around(code, visited)
        blamed = line_of(code, loop.lineno if loop else max(visited))
        if not _may_never_end(loop) and (slow := _slow_line(stacks, len(stuck), blamed.function)):
            advice = Message("slow_helper", helper=slow.function, caller=blamed.function)
            blamed = slow
        lines = (blamed,)
    return Fault(Message(kind), advice, lines, endless=kind == "endless", kind=kind)


def _slow_line(stacks: list[Stack], depth: int, caller: str) -> Line | None:
    """If one helper of the caller is in over half of the samples, return its commonest line."""
    sampled = []
    for stack in stacks:
        deeper = [line_of(frame.f_code, number) for frame, number in stack[depth:]]
        if in_helpers := [line for line in deeper if line.function != caller]:
            sampled.append(in_helpers[0])
    for helper, count in Counter(line.function for line in sampled).items():
        if count > len(stacks) / 2:
            return max((line for line in sampled if line.function == helper), key=sampled.count)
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
