"""Diagnoses of slips: lines that Python accepts, but that nobody means, such as `total =+ 1`.

The `draft` is the student's syntax tree, with a `watch` of the values that each expression had in
the failing case. `say(node, kind)` makes the sentence of that name in english.toml about a node.
"""

import ast
import builtins
from collections import deque
from typing import Any

from snake_lessons.engine.diagnosis.evidence import Evidence
from snake_lessons.engine.own_cases import Version
from snake_lessons.engine.repair.draft import Draft
from snake_lessons.engine.repair.program import LOOPS, contains, is_same, names_in, quoted
from snake_lessons.engine.values import File
from snake_lessons.locale import Message

_WIDE_OPENING = "\N{FULLWIDTH LEFT CURLY BRACKET}"
_WIDE_CLOSING = "\N{FULLWIDTH RIGHT CURLY BRACKET}"
_FILLING_METHODS = ("format", "format_map", "replace")


def slip(evidence: Evidence) -> Message | None:
    """Explain the first slip among the lines that ran in the failing case."""
    draft = evidence.draft
    for node in filter(draft.has_run, draft.students_nodes):
        for look_for_a_slip in (
            _in_a_test,
            _with_a_file,
            _in_a_statement,
            _in_a_condition,
            _in_a_text,
        ):
            if message := look_for_a_slip(node, draft):
                return message
    return None


def _in_a_statement(node: Any, draft: Draft) -> Message | None:
    say, watch = draft.program.point_at, draft.watch
    match node:
        case ast.Expr(ast.Call(ast.Attribute(attr="seed") | ast.Name("seed"), [_]) as call):
            is_unasked = draft.knows_the_model  # a private task may ask for it
            return say(node, "reseeds") if is_unasked and watch.values(call) else None
        case ast.Expr(ast.Compare(ops=[ast.Eq()])):  # `total == 0` as a whole line
            got = draft.failure and draft.failure.problem.got_text
            lacks_its_return = got == "None" and node is draft.program.function_of(node).body[-1]
            return say(node, "result_unused" if lacks_its_return else "compares_instead_of_setting")
        case ast.Assign(value=ast.UnaryOp(ast.UAdd())):  # `total =+ 1`, but not `step = +1`
            is_in_a_loop = draft.program.nearest(node, LOOPS)
            is_adding = ("=+" if is_in_a_loop else " =+") in quoted(node)
            return say(node, "plus_after_equals") if is_adding else None
        case ast.UnaryOp(_, ast.UnaryOp(_, number)) if (sign := quoted(node)[:2]) in ("++", "--"):
            equals = "=" if isinstance(draft.program.parents[node], ast.Expr) else ""
            meant = f"{quoted(number)} {sign[0]}{equals} 1"
            return say(node, "sign_of_c", typed=quoted(node), meant=meant)
        case ast.Assign(value=ast.Call(ast.Attribute(attr="getoutput"))):  # IPython's `a = !b`
            return say(node, "sign_of_c", typed="!", meant="not")
        case ast.Expr(ast.Name() | ast.Attribute() as name):  # `items.sort` as a whole line
            return say(name, "never_called") if any(map(callable, watch.values(name))) else None
        case ast.Expr(ast.Call(ast.Name(error))) if _is_an_error(error):
            return say(node, "error_not_raised", error=error)
        case ast.Expr(ast.BinOp() as sum_) if not contains(sum_, ast.Call):  # `total + 1` alone
            return say(sum_, "result_unused")
        case ast.Expr(ast.Call(name, [_, *_] as arguments) as call) if draft.is_an_exercise(name):
            can_change_nothing = all(watch.holds(each, int, str, tuple) for each in arguments)
            is_wasted = can_change_nothing and any(watch.values(call))
            return say(call, "result_unused") if is_wasted else None
        case ast.Assign(value=ast.Call() as call) | ast.Return(ast.Call() as call):
            return say(call, "keeps_none") if _keeps_none(node, call, draft) else None
    return None


def _is_an_error(name: str) -> bool:
    value = getattr(builtins, name, None)
    return isinstance(value, type) and issubclass(value, Exception)


def _in_a_test(node: Any, draft: Draft) -> Message | None:
    say, watch = draft.program.point_at, draft.watch
    match node:
        case ast.Expr(ast.Compare()) if isinstance(draft.case, Version):
            return say(node, "never_asserted")
        case ast.Assert(ast.Tuple([_, *_])):
            return say(node, "assert_with_brackets")
        case ast.Assert(ast.Compare(left, [ast.Eq()], [ast.Constant(str())])):
            return say(node, "list_against_a_text") if watch.holds(left, list) else None
    return None


def _with_a_file(node: Any, draft: Draft) -> Message | None:
    """A file is opened under the wrong name, or for the wrong purpose."""
    given = [each.name for each in draft.case.arguments.values() if isinstance(each, File)]
    if not given or not isinstance(node, ast.Call) or ast.unparse(node.func) != "open":
        return None
    say, program = draft.program.point_at, draft.program
    fixed = [each.value for each in node.args[:1] if isinstance(each, ast.Constant)]
    if fixed and fixed[0] not in [
        *given,
        *draft.exercise.catalogue.files,
        *program.variables(node),
    ]:
        return say(node, "fixed_file_name", name=fixed[0])
    modes = [*node.args[1:2], *(each.value for each in node.keywords if each.arg == "mode")]
    mode = getattr(modes[0], "value", None) if modes else "r"
    # Which `open` a `read` or a `write` belongs to is plain only inside a `with`.
    block = program.nearest(node, ast.With) or node
    methods = {each.attr for each in ast.walk(block) if isinstance(each, ast.Attribute)}
    if mode == "r" and "write" in methods and len(getattr(block, "items", [])) == 1:
        is_alone = sum(isinstance(each, ast.With) for each in ast.walk(block)) == 1
        return say(node, "opened_for_reading") if is_alone else None
    if mode == "w" and "read" in methods and "write" not in methods:
        return say(node, "opened_for_writing")
    return None


def uncaught_error(evidence: Evidence) -> Message | None:
    """The answer has a `try`, but the error that stopped it got past. Say how."""
    fault, program = evidence.failure.fault, evidence.program
    tries = program.all_of(ast.Try)
    if not fault or not fault.lines or len(tries) != 1:
        return None
    [attempt], line, classes = tries, fault.lines[-1], set(fault.classes.split())
    if line.function != program.function_of(attempt).name:
        return None
    caught = [each.type for each in attempt.handlers if each.type]
    for kinds in caught:
        if isinstance(kinds, ast.BoolOp) and classes & {*names_in(kinds)}:
            return program.point_at(kinds, "except_with_or")
    is_named = any(classes & {*names_in(kinds)} for kinds in caught)
    is_inside = attempt.lineno < line.number <= attempt.body[-1].end_lineno
    if is_named and not is_inside and line.number < attempt.lineno:
        return Message(
            "outside_the_try", error=fault.error, function=line.function, line=line.number
        )
    # Only these come from what a file holds. Any other error is a bug, and should not be caught.
    is_expected = fault.error in ("FileNotFoundError", "ValueError")
    if is_inside and is_expected and not is_named and not evidence.whole_case.may_stop:
        return Message(
            "no_except_for_it", error=fault.error, function=line.function, line=line.number
        )
    return None


def catches_its_own_error(evidence: Evidence) -> Message | None:
    """The case wants an error, and the answer raises it, but then catches it."""
    for line in evidence.program.all_of(ast.Raise):
        attempt = evidence.program.nearest(line, ast.Try)
        if attempt and not evidence.failure.fault and evidence.has_run(line):
            return evidence.program.point_at(line, "catches_its_own_error")
    return None


def parameters_swapped(evidence: Evidence) -> Message | None:
    """The answer has the task's own parameters, in another order."""
    wanted, program = list(evidence.whole_case.arguments), evidence.program
    written = program.parameters(program.answer)
    if written != wanted and sorted(written) == sorted(wanted):
        name = evidence.exercise.name
        return Message("parameters_swapped", name=name, parameters=", ".join(wanted))
    return None


def hidden_error(evidence: Evidence) -> Message | None:
    """A bare `except:` has run in the first case of all, and so may be hiding a slip."""
    for handler in evidence.program.all_of(ast.ExceptHandler):
        is_bare = not handler.type or ast.unparse(handler.type) == "Exception"
        if (
            is_bare
            and evidence.whole_case is evidence.cases[0]
            and evidence.has_run(handler.body[0])
        ):
            return Message("error_is_hidden", line=handler.lineno, function=evidence.exercise.name)
    return None


def _keeps_none(line: Any, call: ast.Call, draft: Draft) -> bool:
    """Is a method's None kept and then used, as after `items = items.append(item)`?"""
    owners = draft.watch.values(call.func.value) if isinstance(call.func, ast.Attribute) else []
    is_a_method = any(isinstance(each, list | deque | set) for each in owners)
    if not draft.watch.holds(call, type(None)) or not (is_a_method or draft.gives_nothing(call)):
        return False
    if isinstance(line, ast.Return):
        return draft.expected.result is not None
    uses = draft.program.occurrences_of(line.targets[0])
    return any(value is None for use in uses for value in draft.watch.values(use))


def _in_a_condition(node: Any, draft: Draft) -> Message | None:
    say = draft.program.point_at

    def is_no_condition(part: ast.expr) -> bool:
        """Is it a mere value, such as the `"b"` in `key == "a" or "b"`?"""
        if isinstance(part, ast.Name):  # `and odd` may be meant
            is_a_choice = not isinstance(getattr(node, "op", None), ast.And)
            holds_a_value = is_a_choice and draft.watch.holds(part, int, str)
            return holds_a_value or part.id in draft.named_numbers
        is_a_sum = isinstance(part, ast.BinOp) and isinstance(part.op, ast.Add | ast.Sub)
        return is_a_sum or isinstance(part, ast.Constant | ast.List | ast.Tuple)

    match node:
        case ast.BoolOp(values=[first, *rest]) if ast.Compare in map(type, node.values):
            # `count and total / count > 1` is a guard, and means what it says.
            parts = [first, *rest] if isinstance(node.op, ast.Or) else rest
            if bare := next(filter(is_no_condition, parts), None):
                return say(node, "half_a_comparison", part=quoted(bare))
            if isinstance(node.op, ast.Or) and _rules_out_two(first, rest[0], draft):
                return say(node, "always_one_or_the_other")
        case ast.Compare(_, [_], [ast.BoolOp(values=[_, last, *_])]) if is_no_condition(last):
            return say(node, "half_a_comparison", part=quoted(last))
        case ast.Compare(left, [_], [right]) if is_same(left, right):
            return None if contains(left, ast.Call) else say(node, "compared_with_itself")
        case ast.Compare(_, [_, ast.Eq() | ast.Is()], [_, ast.Constant(bool())]):  # `a < b == True`
            return say(node, "chained_question")
        case ast.If(ast.Call() as test) | ast.While(ast.Call() as test):
            words = draft.watch.values(test) if draft.is_an_exercise(test.func) else []
            if words and all(type(word) is str and word for word in words):  # even "no" is true
                return say(test, "always_yes")
    return None


def _rules_out_two(one: ast.expr, other: ast.expr, draft: Draft) -> bool:
    """Is one of the two conditions always true, as in `n != 1 or n != 2`?"""
    match one, other:
        case ast.Compare(left, [ast.NotEq()], [this]), ast.Compare(same, [ast.NotEq()], [that]):
            return is_same(left, same) and all(map(draft.is_fixed, (this, that)))
    return False


def _in_a_text(node: Any, draft: Draft) -> Message | None:
    """A text such as "{name}" lacks its `f`, or has another keyboard's full-width brackets."""
    program = draft.program
    if not isinstance(node, ast.Constant) or type(node.value) is not str:
        return None
    is_filled_later = any(used.attr in _FILLING_METHODS for used in program.all_of(ast.Attribute))
    for name in program.variables(node):
        if _WIDE_OPENING + name in node.value or name + _WIDE_CLOSING in node.value:
            return program.point_at(node, "wide_curly_brackets", name=name)
        if f"{{{name}}}" in node.value and not is_filled_later:
            return program.point_at(node, "text_without_an_f", name=name)
    return None
