"""Diagnoses of an error that draw on the whole run. `explanations` knows only the failing line."""

import ast
from typing import Any

from snake_lessons.engine.diagnosis.evidence import Evidence, has_an_empty_argument
from snake_lessons.engine.repair.constants import SMALLEST_SIZE
from snake_lessons.engine.repair.draft import Draft
from snake_lessons.engine.repair.program import LOOPS, is_same, quoted
from snake_lessons.engine.repair.uses import SHRINKING, uses_a_method
from snake_lessons.engine.source import signature_of
from snake_lessons.engine.values import shown
from snake_lessons.locale import Joined, Message, kind_of

MOST_VALUES = 4
# These tell an effect, whose cause may be on another line.
_EFFECTS = (
    *("none_here", "index_too_far", "nothing_in_it", "missing_key", "not_in_the_list"),
    *("wrong_arguments", "raised_on_purpose"),
)
_WITH_ONE_CAUSE = ("asks_for_input", "exit", "endless_recursion")


def any_error(evidence: Evidence) -> Message | None:
    """The error's own explanation, if that is more than the general advice."""
    fault = evidence.failure.fault
    if not fault or not fault.error:
        return None
    told = fault.advice if isinstance(fault.advice, Message) else None
    told = told if told and (told.kind != fault.kind or told.kind in _WITH_ONE_CAUSE) else None
    draft, call = evidence.draft, evidence.draft.watch.culprit
    if isinstance(call, ast.Call) and draft.is_an_exercise(call.func):
        # That function is not to blame, or the check would have said so.
        name = quoted(call.func)
        if not told or fault.lines[-1].function.partition(".")[0] == name:
            wanted = ", ".join(signature_of(evidence.namespace[name]).parameters)
            return draft.program.point_at(call, "wrong_arguments", name=name, wanted=wanted)
    return told


def telling_error(evidence: Evidence) -> Message | None:
    """The error's own explanation, if it tells a cause and not just an effect."""
    told = any_error(evidence)
    return told if told and told.kind not in _EFFECTS else None


def name_reused(evidence: Evidence) -> Message | None:
    """The error came of giving a function's name to something else."""
    told = any_error(evidence)
    return told if told and told.kind.startswith(("hidden_", "replaced_")) else None


def missing_name(evidence: Evidence) -> Message | None:
    """What only the course can know about a name that Python does not."""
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
        owner, name = fault.summary.split("'")[1::2][:2]
        return Message("object_lacks", name=name) if owner == evidence.exercise.name else None
    return None


def empty_argument(evidence: Evidence) -> Message | None:
    """The answer takes an item from an argument that was given empty."""
    told = any_error(evidence)
    if told and told.kind == "nothing_in_it" and has_an_empty_argument(evidence.case):
        empty = [name for name, value in evidence.case.arguments.items() if value in ([], (), "")]
        if told.values["code"] in map(evidence.their_name_for, empty):
            return Message("given_empty", name=told.values["code"])
    return None


def bad_index(evidence: Evidence) -> Message | None:
    """Why an index went too far, where the loops around it show that."""
    draft, told = evidence.draft, any_error(evidence)
    match draft.watch.culprit:
        case ast.Subscript(items, index) | ast.Call(ast.Attribute(items, "pop"), [index]) if told:
            loops = [each for each in draft.program.around(index) if isinstance(each, LOOPS)]
        case _:
            return None
    if told.kind not in ("index_too_far", "nothing_in_it"):
        return None
    if any(isinstance(n, ast.For) and is_same([n.target, n.iter], [index, items]) for n in loops):
        return draft.program.point_at(items, "item_as_an_index", index=quoted(index))
    for method in [each for loop in loops for each in uses_a_method(loop, items, SHRINKING)]:
        if draft.has_run(method) and draft.watch.path.count(draft.program.statement_of[index]) > 1:
            return draft.program.point_at(items, "index_in_a_shrunk_list")
    was_passed_in = quoted(items).partition("[")[0] in draft.program.parameters(items)
    match getattr(setter := _setter_of(index, draft), "iter", getattr(setter, "value", index)):
        case ast.Constant(int(size)) | ast.Call(ast.Name("range"), [ast.Constant(int(size)), *_]):
            if size >= SMALLEST_SIZE and was_passed_in:
                return draft.program.point_at(setter or index, "fixed_size", number=size)
    return None


def origins(evidence: Evidence) -> str:
    """The values on the failing line, and the line that gave each its value."""
    draft, fault = evidence.draft, evidence.failure.fault
    if not fault or fault.error != type(draft.watch.error).__name__ or not draft.watch.culprit:
        return ""
    # Only what the failing step had in its hands: the rest of the line may be from another round.
    step, found = draft.watch.culprit, {}
    if isinstance(step, ast.Tuple | ast.List):  # it was being unpacked into
        step = draft.program.parents[step]
    parts = [step.iter] if isinstance(step, ast.For) else ast.iter_child_nodes(step)
    for node in (each for part in parts for each in ast.walk(part)):
        if isinstance(node, ast.Name | ast.Attribute | ast.Call) and not draft.is_fixed(node):
            for value in draft.watch.values(node)[-1:]:
                if value is None or type(value) in (int, float, bool, str, list, tuple, dict):
                    found[quoted(node)] = _origin_of(node, value, draft)
    return Joined(*list(found.values())[:MOST_VALUES], between="\n")


def _origin_of(node: Any, value: Any, draft: Draft) -> Message:
    text: str = f"`{shown(value)}`"
    if draft.case.has_pictures and len(text) > len("`[[0, 0], [0, 0]]`"):
        text = draft.case.pictures.summary(value) or text
    facts = {"code": quoted(node), "value": text}
    if setter := _setter_of(node, draft):
        return Message("value_from_a_line", **facts, line=setter.lineno, setter=quoted(setter))
    if getattr(node, "id", "") in draft.program.parameters(node):
        return Message("value_passed_in", **facts)
    return Message("value_of_a_call" if isinstance(node, ast.Call) else "value_is", **facts)


def _setter_of(node: Any, draft: Draft) -> Any:
    """The statement that last set a variable in this call, or an attribute in any."""
    program, path = draft.program, draft.watch.path
    function, is_an_attribute = program.function_of(node), isinstance(node, ast.Attribute)

    def sets_it(target: ast.expr) -> bool:
        stores = (each for each in ast.walk(target) if type(getattr(each, "ctx", 0)) is ast.Store)
        return any(is_same(each, node) for each in stores)

    for age, line in enumerate(reversed(path)):
        if not is_an_attribute and program.function_of(line) is not function:
            continue
        has_ended = age > 0 or line is not program.statement_of[node]
        match line:
            case ast.Assign([*_, target]) | ast.AugAssign(target) if has_ended and sets_it(target):
                return line
        loop = program.parents[line]
        if isinstance(loop, ast.For) and line is loop.body[0] and sets_it(loop.target):
            return loop
        if not is_an_attribute and line is function.body[0]:
            break
    return None
