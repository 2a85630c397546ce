"""Names the mistake behind a failed check, or stays silent: a wrong guess is worse than none."""

from dataclasses import replace
from functools import partial
from typing import Any

from snake_lessons.checking.exercise import Exercise
from snake_lessons.checking.guard import guarded
from snake_lessons.checking.isolation import isolated
from snake_lessons.checking.runner import Failure, cases_for, first_failure, refusal, verdict_on
from snake_lessons.checking.source import defined_in, globals_used
from snake_lessons.checking.verdict import Verdict
from snake_lessons.exercises import EXERCISES
from snake_lessons.mistakes import functions, objects, positions, rules, statements
from snake_lessons.mistakes.evidence import Evidence

# The first that fits is told, so the most specific come first.
MISTAKES = [
    rules.endless_search,
    functions.lookalike_in_a_text,
    objects.method_without_self,
    objects.hides_a_method,
    objects.forgot_self,
    objects.shared_by_all_objects,
    statements.reseeds,
    functions.leftover_variable,
    functions.shared_rows,
    functions.not_in_place,
    statements.changes_the_loop_variable,
    statements.compares_instead_of_setting,
    statements.half_a_comparison,
    functions.decimal_division,
    functions.return_inside_loop,
    functions.returns_nothing,
    positions.up_adds_to_y,
    positions.swapped,
    rules.renumbered_scenery,
    rules.misplaced_food,
    rules.wrong_length,
    rules.changes_then_crashes,
    rules.two_quick_keys,
    positions.off_by_one,
    statements.wrong_order,
]


def assess(exercise: Exercise, namespace: dict[str, Any], seed: int = 0) -> Verdict:
    """The checker's verdict, with the mistake named where that is possible."""
    if refused := refusal(exercise, namespace):
        return refused
    failure = first_failure(exercise, namespace, seed)
    verdict = verdict_on(exercise, failure)
    if failure is None or failure.case is None:
        return verdict
    if helper := _helper_to_blame(exercise, namespace, failure, seed):
        diagnosis = (
            f"The trouble starts in your `{helper}`, which `{exercise.name}` uses. "
            f'Run `check("{helper}")` and fix that function first.'
        )
        return replace(verdict, mistake="wrong_helper", diagnosis=diagnosis)
    evidence = Evidence(exercise, namespace, failure, failure.case, cases_for(exercise, seed))
    with isolated(namespace, evidence.answer, seed):
        found = guarded(partial(_first_that_fits, evidence), share_of_time_limit=0.5).result
    return replace(verdict, mistake=found[0], diagnosis=found[1]) if found else verdict


def _first_that_fits(evidence: Evidence) -> tuple[str, str] | None:
    fault, candidates = evidence.failure.fault, MISTAKES
    if fault and fault.endless:
        candidates = [rules.endless_search]  # the others would only wait for the same loop again
    elif evidence.failure.problem.kind:
        candidates = [statements.reseeds]  # the judge has named the symptom, and this is a cause
    for mistake in candidates:
        if diagnosis := mistake.recognise(evidence):
            return mistake.kind, diagnosis
    return None


def _helper_to_blame(
    exercise: Exercise, namespace: dict[str, Any], failure: Failure, seed: int
) -> str | None:
    """The earliest exercise that the answer uses, that is wrong, and that matters here."""
    used = globals_used(namespace[exercise.name])
    helpers = [
        name
        for name in EXERCISES
        if name != exercise.name and defined_in(namespace, used.get(name))
    ]
    if failure.fault and failure.fault.endless:
        looping = [line.function.split(".")[0] for line in failure.fault.lines]
        return next((name for name in helpers if name in looping), None)
    wrong = [
        name
        for name in helpers
        if refusal(EXERCISES[name], namespace)
        or first_failure(replace(EXERCISES[name], review=None), namespace, seed)
    ]
    verdict = verdict_on(exercise, failure)
    for name in wrong:
        with isolated(namespace, None, seed):
            namespace[name] = EXERCISES[name].model
            if verdict_on(exercise, first_failure(exercise, namespace, seed)) != verdict:
                return name
    return None
