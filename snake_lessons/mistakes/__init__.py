"""Names the mistake behind a failed check, or stays silent: a wrong guess is worse than none."""

from dataclasses import replace
from typing import Any

from snake_lessons.checking.exercise import Case, Exercise
from snake_lessons.checking.isolation import isolated, swapped
from snake_lessons.checking.rules import rule_behind
from snake_lessons.checking.runner import Failure, first_failure, refusal, try_cases, verdict_on
from snake_lessons.checking.source import defined_in, globals_used, is_unwritten
from snake_lessons.checking.verdict import Verdict
from snake_lessons.locale import Message


def assess(exercise: Exercise, namespace: dict[str, Any], seed: int = 0) -> Verdict:
    """The checker's verdict, with the mistake named where that is possible."""
    if refused := refusal(exercise, namespace):
        return replace(refused, mistake=refused.kind) if refused.status == "failed" else refused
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
        # With no model to put in its place, it is not known that the helper matters here.
        kind = "helper_fails_too" if exercise.catalogue.is_private(blamed) else "wrong_helper"
        diagnosis = Message(kind, helper=blamed, name=exercise.name)
        return replace(verdict, mistake="wrong_helper", diagnosis=diagnosis)
    from snake_lessons.mistakes.diagnosing import diagnose  # much to load, and a pass needs none

    found = diagnose(exercise, namespace, failure)
    verdict = replace(verdict_on(exercise, found.failure), status="failed")
    if fault := verdict.fault:
        # The general advice on an error would only compete with what is now known.
        fault = replace(fault, advice=found.explanation or fault.advice, origins=found.origins)
    rule = "" if found.is_a_cause else rule_behind(exercise, found.failure)
    mistake = found.kind or verdict.mistake
    return replace(verdict, mistake=mistake, diagnosis=found.explanation, fault=fault, rule=rule)


def own_helpers(exercise: Exercise, namespace: dict[str, Any]) -> list[str]:
    """The other exercises that the answer uses, and that are written in the same notebook."""
    used = globals_used(namespace.get(exercise.name))
    others = (name for name in exercise.catalogue if name != exercise.name and name in namespace)
    return [name for name in others if defined_in(namespace, used.get(name))]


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
