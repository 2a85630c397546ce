"""Diagnoses about the path taken: loops that run never, once or for ever, and missing returns.

Each looks at the `Evidence` about a failed answer, and returns a sentence, or None. Its `draft`
has a `watch`: the statements that ran in the failing case, and each expression's values.
"""

import ast
from collections.abc import Sized
from typing import Any

from snake_lessons.engine.diagnosis.evidence import Evidence, empty_arguments
from snake_lessons.engine.judges import by_changes
from snake_lessons.engine.repair.program import LOOPS, contains, expression, names_in, quoted
from snake_lessons.engine.repair.search import distance
from snake_lessons.engine.values import shown
from snake_lessons.locale import Message

ALIKE_BY_CHANCE_IN_A_LOOP = 10  # it takes more equal values than this to show that a loop is stuck
ALIKE_BY_CHANCE_IN_AN_IF = 3  # and more equal outcomes than this to show that an `if` is one-sided
RECENT_STEPS = 100  # how far back to look in a loop that never ended


def _always_leaves(block: list[ast.stmt]) -> bool:
    """Does every way through these lines meet a `return` or a `break`?"""
    for line in block:
        if contains(line, ast.Continue):
            return False
        if isinstance(line, ast.Return | ast.Break):
            return True
        if isinstance(line, ast.If) and _always_leaves(line.body) and _always_leaves(line.orelse):
            return True
    return False


def loop_runs_once(evidence: Evidence) -> Message | None:
    """Every way through the loop leaves it at once. Asked if ../repair found no edit for that."""
    draft = evidence.draft
    if evidence.failure.fault:
        return None
    for loop in evidence.program.all_of(ast.For):
        if _always_leaves(loop.body) and draft.has_run(loop.body[0]):
            items = draft.watch.values(loop.iter)[-1]  # an iterator has lost its first item
            has_more = len(items) > 1 if isinstance(items, Sized) else any(True for _ in items)
            if has_more:
                return evidence.program.point_at(loop, "loop_runs_once")
    return None


def loop_never_runs(evidence: Evidence) -> Message | None:
    """A `range` was meant to count down, but lacks its step, as in `range(10, 0)`."""
    for loop in evidence.program.all_of(ast.For):
        items = evidence.draft.watch.last_value(loop.iter)
        is_backwards = isinstance(items, range) and items.step > 0 and items.start > items.stop
        if is_backwards and loop.body[0] not in evidence.watch_of_all_cases.ran:
            return evidence.program.point_at(loop.iter, "range_counts_up")
    return None


def loop_never_ends(evidence: Evidence) -> Message | None:
    """A `while` is stuck, and nothing in its condition changes."""
    watch = evidence.draft.watch
    if not evidence.draft.is_endless or not watch.path:
        return None
    for loop in evidence.program.around(watch.path[-1]):
        is_stuck = isinstance(loop, ast.While) and loop not in watch.path[-RECENT_STEPS:]
        if is_stuck and isinstance(loop.test, ast.Compare):
            sides = [side for side in [loop.test.left, *loop.test.comparators] if names_in(side)]
            if sides and all(_is_steady(watch.values(side)[-RECENT_STEPS:]) for side in sides):
                facts = {"part": quoted(sides[0]), "value": shown(watch.values(sides[0])[-1])}
                return evidence.program.point_at(loop.test, "loop_never_ends", **facts)
    return None


def _is_steady(values: list[Any]) -> bool:
    are_enough = len(values) > ALIKE_BY_CHANCE_IN_A_LOOP
    return are_enough and type(values[0]) in (int, str, bool) and len(set(values)) == 1


def one_sided_question(evidence: Evidence) -> Message | None:
    """An `if` that goes the same way in every case, where the other way would have helped."""
    draft = evidence.draft
    if evidence.failure.fault or (evidence.is_cut_short and evidence.exercise.keyword != "class"):
        return None  # a trial that ends early never gets to the other side
    for branch in filter(draft.has_run, evidence.program.all_of(ast.If)):
        condition = branch.test
        truths = list(map(bool, evidence.watch_of_all_cases.values(condition)))
        if len(truths) <= ALIKE_BY_CHANCE_IN_AN_IF or len(set(truths)) > 1:
            continue
        if all(truths) and evidence.program.is_an_elif(branch):  # it stands for an `else`
            continue
        reverse = evidence.program.edited({condition: expression("not _0", condition)})
        [failure] = evidence.evaluator.run(reverse, [draft.case], draft.rounds)
        if distance(failure) < distance(draft.failure):
            kind = "always_true" if all(truths) else "never_true"
            return evidence.program.point_at(condition, kind)
        if contains(branch, ast.Assign, ast.AugAssign, ast.Expr):
            return None  # a later `if` may be one-sided only because of this one
    return None


def _gives_none(evidence: Evidence) -> bool:
    """Did the answer return None, where a result was expected?"""
    trial = evidence.failure.trial
    if not trial or evidence.exercise.judge is by_changes or evidence.exercise.keyword == "class":
        return False
    lacks_a_result = trial.got.result is None and trial.expected.result is not None
    return lacks_a_result and not evidence.compared.parameter


def _last_statement(evidence: Evidence) -> Any:
    """The last statement that ran in the answer itself, and not in a helper."""
    program = evidence.program
    lines = reversed(evidence.draft.watch.path)
    return next((line for line in lines if program.function_of(line) is program.answer), None)


def has_no_return(evidence: Evidence) -> Message | None:
    """None came back, since the answer prints its result, or never returns a value."""
    if not _gives_none(evidence):
        return None
    printed = evidence.failure.printed.strip()
    if printed and printed == str(evidence.compared.expected).strip():
        return Message("prints_the_result")
    last = _last_statement(evidence)
    if isinstance(last, ast.Return) and not last.value:
        return evidence.program.point_at(last, "bare_return")
    if not evidence.program.answer or contains(evidence.program.answer, ast.Return):
        return None
    if printed and isinstance(last, ast.Expr) and {"print", "show"} & set(names_in(last)):
        return Message("prints_the_result")
    return Message("has_no_return")


def ends_in_an_empty_loop(evidence: Evidence) -> Message | None:
    """None came back, since the answer ends with a loop that an empty argument never enters."""
    last = _last_statement(evidence) if _gives_none(evidence) else None
    is_never_entered = isinstance(last, ast.For) and not evidence.draft.has_run(last.body[0])
    if is_never_entered and (empty := empty_arguments(evidence.case)):
        return evidence.program.point_at(last, "ends_in_an_empty_loop", name=empty[0])
    return None


def no_return(evidence: Evidence) -> Message | None:
    """None came back on this path, though other paths return something."""
    program, last = evidence.program, _last_statement(evidence)
    if not last or not _gives_none(evidence):
        return None
    if isinstance(last, ast.Return):
        return program.point_at(last, "returns_none")
    if isinstance(last, ast.Pass):
        return program.point_at(last, "not_written_yet")
    if evidence.compared.expected is False:
        return Message("none_for_false")
    loops = [each for each in program.around(last) if isinstance(each, LOOPS)]
    if loops and not isinstance(last, ast.Break):
        return program.point_at(loops[-1], "no_return_after_the_loop")
    return Message("no_return")
