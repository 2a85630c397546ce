"""Names the mistake behind a failed check, or stays silent: a wrong guess is worse than none."""

import gc
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from time import process_time
from typing import Any

from snake_lessons.checking.exercise import Case, Exercise
from snake_lessons.checking.isolation import isolated, swapped
from snake_lessons.checking.runner import Failure, first_failure, refusal, try_cases, verdict_on
from snake_lessons.checking.source import defined_in, globals_used, is_unwritten
from snake_lessons.checking.verdict import Verdict
from snake_lessons.locale import Message
from snake_lessons.mistakes import functions, positions, statements
from snake_lessons.mistakes.evidence import Evidence

# Each gives an explanation, or None. Its name is the kind of mistake.
Mistake = Callable[[Evidence], str | None]

# The first that fits is told, so the most specific come first. A course's own go in between.
SPECIFIC: list[Mistake] = [
    functions.lookalike_in_a_text,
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
]
OF_CLASSES: list[Mistake] = [
    statements.method_without_self,
    statements.hides_a_method,
    statements.forgot_self,
    statements.shared_by_all_objects,
]
VAGUE: list[Mistake] = [positions.off_by_one, statements.wrong_order]


def assess(exercise: Exercise, namespace: dict[str, Any], seed: int = 0) -> Verdict:
    """The checker's verdict, with the mistake named where that is possible."""
    if refused := refusal(exercise, namespace):
        return refused
    failure = first_failure(exercise, namespace, seed)
    verdict = verdict_on(exercise, failure)
    if failure is None or failure.case is None or verdict.status != "failed":
        return verdict
    helpers = own_helpers(exercise, namespace)
    for helper in helpers:
        if is_unwritten(namespace[helper]):
            message = Message("helper_not_written", helper=helper)
            return Verdict(exercise.name, "failed", message, mistake="wrong_helper")
    if blamed := _helper_to_blame(exercise, namespace, helpers, failure, failure.case):
        diagnosis = Message("wrong_helper", helper=blamed, name=exercise.name)
        return replace(verdict, mistake="wrong_helper", diagnosis=diagnosis)
    cases = exercise.cases_for(0)
    evidence = Evidence(exercise, namespace, failure, failure.case, cases, process_time())
    # A diagnosis that trips over an odd answer, or runs out of guesses, stays silent.
    with isolated(namespace, evidence.answer), suppress(Exception), ExitStack() as ending:
        gc.disable()  # one sweep of a big notebook would use up a guess's small share
        ending.callback(gc.enable)
        for mistake in _worth_trying(exercise, failure):
            if explanation := mistake(evidence):
                return replace(verdict, mistake=mistake.__name__, diagnosis=explanation)
    return verdict


def own_helpers(exercise: Exercise, namespace: dict[str, Any]) -> list[str]:
    """The other exercises that the answer uses, and that are written in the same notebook."""
    used = globals_used(namespace.get(exercise.name))
    others = (name for name in exercise.catalogue if name != exercise.name and name in namespace)
    return [name for name in others if defined_in(namespace, used.get(name))]


def _worth_trying(exercise: Exercise, failure: Failure) -> Sequence[Mistake]:
    if failure.fault and failure.fault.endless:
        return exercise.mistakes  # the others would only wait for the same loop again
    if failure.problem.kind:
        return [statements.reseeds]  # the judge has named the symptom, and this is a cause
    of_classes = OF_CLASSES if exercise.keyword == "class" else []
    return [*of_classes, *SPECIFIC, *exercise.mistakes, *VAGUE]


def _helper_to_blame(
    exercise: Exercise, namespace: dict[str, Any], helpers: list[str], failure: Failure, case: Case
) -> str | None:
    """The earliest helper that matters in this case, and is wrong."""
    if failure.fault and failure.fault.endless:
        looping = [line.function.split(".")[0] for line in failure.fault.lines]
        return next((name for name in helpers if name in looping), None)
    # A judge may have cut the case short, so the whole one is tried.
    cases = [failure.trial.case if failure.trial else case]

    def verdict_with(**models: Any) -> Verdict:
        with swapped(namespace, namespace | models), isolated(namespace, namespace[exercise.name]):
            return verdict_on(exercise, try_cases(exercise, namespace, cases))

    with_their_own = verdict_with() if helpers else None
    for name in helpers:
        helper = exercise.catalogue[name]
        if verdict_with(**{name: helper.model}) != with_their_own:
            with isolated(namespace, namespace[name]):
                if refusal(helper, namespace) or try_cases(helper, namespace, helper.cases_for(0)):
                    return name
    return None
