"""Turns an exception or an endless loop into the student's own line and a plain explanation."""

import ast
import linecache
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from types import CodeType, TracebackType

from snake_lessons.checking.limits import Stack
from snake_lessons.checking.replaced import failing_expression, replacement_behind
from snake_lessons.checking.source import SAVED_CODE, is_students, syntax_tree
from snake_lessons.locale import Joined, Message, in_english, kind_of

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
_ADDING = ("append", "insert", "extend")


@dataclass(frozen=True)
class Line:
    function: str
    number: int
    text: str
    file: str = ""  # empty for a notebook cell

    @property
    def place(self) -> Message:
        """Only a cell's lines have numbers that the student sees."""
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
    places = students_places(error)
    lines = [line_of(place.tb_frame.f_code, place.tb_lineno) for place in places]
    is_the_kits = len(error.args) == 1 and kind_of(error.args[0])
    detail = error.args[0] if is_the_kits else str(error)[:300]
    summary = Joined(type(error).__name__, detail, between=": ")
    kind = next((KINDS_BY_CLASS[each] for each in type(error).mro() if each in KINDS_BY_CLASS), "")
    if isinstance(error, TypeError | AttributeError | ValueError) or "empty" in detail:
        kind = next((each for each in KINDS if re.search(KINDS[each], in_english(summary))), kind)
    if error.args and kind_of(error.args[0]) == "canvas_full":
        kind = "too_much_drawing"
    cause = _cause_at(places[-1], error) if places else None
    advice = (
        Message("raised_on_purpose") if places and _raises(places[-1]) else kind and Message(kind)
    )
    is_missing = isinstance(error, NameError | ImportError)
    return Fault(
        summary,
        cause or advice,
        tuple(dict.fromkeys(lines))[-3:],
        kind=cause.kind if cause else kind,
        error=type(error).__name__,
        name=str(getattr(error, "name", None) or "") if is_missing else "",
        classes=classes_of(error),
    )


def _raises(place: TracebackType) -> bool:
    """Is the error from the student's own `raise`? Then the advice on its class would be false."""
    tree = syntax_tree(place.tb_frame.f_code.co_filename)
    positions = place.tb_frame.f_code.co_positions()
    line, _, column, _ = next(islice(positions, place.tb_lasti // 2, None))
    raises = (each for each in ast.walk(tree) if isinstance(each, ast.Raise) and each.exc)
    return any((each.lineno, each.col_offset) == (line, column) for each in raises)


def classes_of(error: BaseException) -> str:
    return " ".join(each.__name__ for each in type(error).mro())


def _cause_at(place: TracebackType, error: BaseException) -> Message | None:
    """Where the general advice on such an error would point the wrong way."""
    frame = place.tb_frame
    is_in_a_method = isinstance(error, NameError) and "self" in frame.f_locals
    if is_in_a_method and (name := getattr(error, "name", "")) in dir(frame.f_locals["self"]):
        return Message("needs_self", name=name)
    call = failing_expression(place) if "missing" in str(error) else None
    if isinstance(error, TypeError) and isinstance(call, ast.Call) and not call.args:
        for node in ast.walk(syntax_tree(frame.f_code.co_filename)):
            if isinstance(node, ast.keyword) and node.value is call:
                return Message("called_too_soon", option=node.arg, name=ast.unparse(call.func))
    return replacement_behind(error, place)


def loop_behind(error: BaseException) -> Line | None:
    """The innermost `while` that was running when the error came."""
    for place in reversed(students_places(error)):
        code = place.tb_frame.f_code
        if isinstance(loop := loop_around(code, {place.tb_lineno}), ast.While):
            return line_of(code, loop.lineno)
    return None


def fault_from_samples(kind: str, samples: Iterable[Stack]) -> Fault:
    """Blame the deepest call that never returned, not a helper that its loop keeps calling.

    But if that call was sure to end, the helper which took most of the time is too slow.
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
    """In the function, called from that depth, in which most of the samples were taken."""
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
    """A `for` ends, unless it adds to the list that it goes through."""
    if not isinstance(loop, ast.For):
        return loop is not None
    return any(f"{ast.unparse(loop.iter)}.{add}(" in ast.unparse(loop) for add in _ADDING)


def loop_around(code: CodeType, visited: set[int]) -> ast.While | ast.For | None:
    loops = [
        node
        for node in ast.walk(syntax_tree(code.co_filename))
        if isinstance(node, ast.While | ast.For)
        and code.co_firstlineno <= node.lineno <= min(visited)
        and max(visited) <= (node.end_lineno or node.lineno)
    ]
    return max(loops, key=lambda loop: (_may_never_end(loop), loop.lineno), default=None)
