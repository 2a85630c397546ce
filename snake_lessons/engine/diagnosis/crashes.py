"""Diagnoses of an error that draw on the whole run. `explanations` knows only the failing line.

Each looks at the `Evidence` about a failed answer, and returns a sentence, or None. Its `draft`
has a `watch`: the statements that ran, their values, and the `culprit` node that raised the error.
"""

import ast
from types import NoneType
from typing import Any

from snake_lessons.engine.diagnosis.evidence import Evidence, empty_arguments
from snake_lessons.engine.repair.constants import SMALLEST_SIZE
from snake_lessons.engine.repair.draft import Draft
from snake_lessons.engine.repair.program import LOOPS, is_same, quoted
from snake_lessons.engine.repair.uses import SHRINKING, uses_a_method
from snake_lessons.engine.source import signature_of
from snake_lessons.engine.values import shown
from snake_lessons.locale import Joined, Message, kind_of

MOST_ORIGINS = 4  # values that are listed under an error
LONGEST_UNSUMMARISED = len("`[[0, 0], [0, 0]]`")  # a longer value is described, where possible
# These sentences tell an effect, whose cause may be on another line.
_EFFECTS = (
    "assert_found",
    *("none_here", "index_too_far", "nothing_in_it", "missing_key", "not_in_the_list"),
    *("wrong_arguments", "raised_on_purpose"),
)
# For these errors, the general advice already tells the cause.
_WITH_ONE_CAUSE = ("asks_for_input", "exit", "endless_recursion")


def any_error(evidence: Evidence) -> Message | None:
    """The error's own explanation, if that is more than the general advice."""
    fault = evidence.failure.fault
    if not fault or not fault.error:
        return None
    advice = fault.advice if isinstance(fault.advice, Message) else None
    if advice and advice.kind == fault.kind and advice.kind not in _WITH_ONE_CAUSE:
        advice = None  # it is only the general advice
    draft, call = evidence.draft, evidence.draft.watch.culprit
    if isinstance(call, ast.Call) and draft.is_an_exercise(call.func):
        # The called exercise is right, or the check would have said so. Its arguments are not.
        name = quoted(call.func)
        if not advice or fault.lines[-1].function.partition(".")[0] == name:
            wanted = ", ".join(signature_of(evidence.namespace[name]).parameters)
            return draft.program.point_at(call, "wrong_arguments", name=name, wanted=wanted)
    return advice


def telling_error(evidence: Evidence) -> Message | None:
    """The error's own explanation, if it tells a cause and not just an effect."""
    advice = any_error(evidence)
    return advice if advice and advice.kind not in _EFFECTS else None


def name_reused(evidence: Evidence) -> Message | None:
    """The error came of giving a function's name to something else."""
    advice = any_error(evidence)
    return advice if advice and advice.kind.startswith(("hidden_", "replaced_")) else None


def missing_name(evidence: Evidence) -> Message | None:
    """The course refused a value, an exercise's cell was not run, or a text lacks its quotes."""
    fault, draft = evidence.failure.fault, evidence.draft
    error, node = draft.watch.error, draft.watch.culprit
    if node and error and error.args and kind_of(error.args[0]):
        return draft.program.point_at(node, "refused_by_the_kit", reason=error.args[0])
    if not fault or fault.error != "NameError" or not node:
        return None
    if fault.name in evidence.exercise.catalogue:  # its own cell failed, or was never run
        opening = f"{evidence.exercise.catalogue[fault.name].keyword} {fault.name}"
        return Message("helper_not_run", name=fault.name, opening=opening)
    given = [value for case in evidence.cases for value in case.arguments.values()]
    if fault.name in [*draft.known_values, *given]:
        return draft.program.point_at(node, "missing_quotes", name=fault.name)
    return None


def object_lacks(evidence: Evidence) -> Message | None:
    """The check's own lines ask an object for something that it does not have."""
    fault = evidence.failure.fault
    if fault and fault.kind == "no_such_attribute" and not fault.lines:
        # The summary reads: AttributeError: 'Stack' object has no attribute 'size'
        _, owner, _, name, *_ = fault.summary.split("'")
        return Message("object_lacks", name=name) if owner == evidence.exercise.name else None
    return None


def empty_argument(evidence: Evidence) -> Message | None:
    """The answer takes an item from an argument that was given empty."""
    advice = any_error(evidence)
    if advice and advice.kind == "nothing_in_it":
        name = advice.values["code"]
        if name in map(evidence.students_name_for, empty_arguments(evidence.case)):
            return Message("given_empty", name=name)
    return None


def bad_index(evidence: Evidence) -> Message | None:
    """Explain why an index went too far, where the lines around it show that."""
    draft, program = evidence.draft, evidence.program
    advice = any_error(evidence)
    if not advice or advice.kind not in ("index_too_far", "nothing_in_it"):
        return None
    match draft.watch.culprit:
        case ast.Subscript(items, index) | ast.Call(ast.Attribute(items, "pop"), [index]):
            loops = [outer for outer in program.around(index) if isinstance(outer, LOOPS)]
        case _:
            return None
    for loop in loops:  # as in `for item in items: items[item]`
        if isinstance(loop, ast.For) and is_same([loop.target, loop.iter], [index, items]):
            return program.point_at(items, "item_as_an_index", index=quoted(index))
    removals = [call for loop in loops for call in uses_a_method(loop, items, SHRINKING)]
    has_shrunk = any(map(draft.has_run, removals))
    if has_shrunk and draft.watch.path.count(program.statement_of[index]) > 1:
        return program.point_at(items, "index_in_a_shrunk_list")
    was_passed_in = quoted(items).partition("[")[0] in program.parameters(items)
    setter = _setter_of(index, draft)
    source = setter.iter if isinstance(setter, ast.For) else getattr(setter, "value", index)
    match source:  # the index comes from a number that is written out, as in `range(10)`
        case ast.Constant(int(size)) | ast.Call(ast.Name("range"), [ast.Constant(int(size)), *_]):
            if size >= SMALLEST_SIZE and was_passed_in:
                return program.point_at(setter or index, "fixed_size", number=size)
    return None


def origins(evidence: Evidence) -> str:
    """The values on the failing line, and the line that gave each its value."""
    draft, fault = evidence.draft, evidence.failure.fault
    if not fault or fault.error != type(draft.watch.error).__name__ or not draft.watch.culprit:
        return ""
    # Only the failing step's operands: the rest of the line may hold values from another round.
    step = draft.watch.culprit
    if isinstance(step, ast.Tuple | ast.List):  # it was being unpacked into
        step = draft.program.parents[step]
    parts = [step.iter] if isinstance(step, ast.For) else ast.iter_child_nodes(step)
    sentences = {}
    for node in (inner for part in parts for inner in ast.walk(part)):
        varies = isinstance(node, ast.Name | ast.Attribute | ast.Call) and not draft.is_fixed(node)
        if varies and draft.watch.holds(node, NoneType, int, float, bool, str, list, tuple, dict):
            sentences[quoted(node)] = _origin_of(node, draft.watch.last_value(node), draft)
    return Joined(*list(sentences.values())[:MOST_ORIGINS], between="\n")


def _origin_of(node: Any, value: Any, draft: Draft) -> Message:
    text: str = f"`{shown(value)}`"
    if draft.case.has_pictures and len(text) > LONGEST_UNSUMMARISED:
        text = draft.case.pictures.summary(value) or text
    facts = {"code": quoted(node), "value": text}
    if setter := _setter_of(node, draft):
        return Message("value_from_a_line", **facts, line=setter.lineno, setter=quoted(setter))
    if getattr(node, "id", "") in draft.program.parameters(node):
        return Message("value_passed_in", **facts)
    return Message("value_of_a_call" if isinstance(node, ast.Call) else "value_is", **facts)


def _setter_of(node: Any, draft: Draft) -> Any:
    """Find the statement that last set a variable in this call, or an attribute in any call."""
    program, path = draft.program, draft.watch.path
    function = program.function_of(node)
    is_an_attribute = isinstance(node, ast.Attribute)

    def sets_it(target: ast.expr) -> bool:
        stores = (each for each in ast.walk(target) if type(getattr(each, "ctx", 0)) is ast.Store)
        return any(is_same(each, node) for each in stores)

    for age, line in enumerate(reversed(path)):
        if not is_an_attribute and program.function_of(line) is not function:
            continue
        has_ended = age > 0 or line is not program.statement_of[node]  # the failing line has not
        match line:
            case ast.Assign([*_, target]) | ast.AugAssign(target) if has_ended and sets_it(target):
                return line
        loop = program.parents[line]
        if isinstance(loop, ast.For) and line is loop.body[0] and sets_it(loop.target):
            return loop
        if not is_an_attribute and line is function.body[0]:  # the start of this call
            break
    return None
