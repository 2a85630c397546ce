"""One check, from top to bottom: try the student's answer, and if it fails, find out why.

The model is the exercise's solution, which is part of the kit (this package). A helper is another
exercise that the answer calls. The namespace holds the notebook's global variables.
"""

import inspect
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import count
from types import FrameType
from typing import Any

from snake_lessons.engine.calls import guarded, isolated, swapped
from snake_lessons.engine.exercise import Case, Exercise, call
from snake_lessons.engine.runner import Failure, first_failure, refusal, try_cases, verdict_on
from snake_lessons.engine.source import defined_in, globals_used, is_unwritten
from snake_lessons.engine.verdict import Verdict
from snake_lessons.locale import Message, in_english

LIKENESS = 0.85  # how alike, from 0 to 1, an exercise's name and a misspelling of it must be
WATCHED_CASES = 3  # in so many cases, a passing answer is watched for calls of the model
MOST_EVENTS = 50_000  # calls and returns that are watched
Calls = set[tuple[str, str]]  # the module and the name of each function or class


def verdict_for(exercise: Exercise, namespace: dict[str, Any], seed: int = 0) -> Verdict:
    """Check an answer. Notebook and grader both call this; the grader's seed adds further cases."""
    verdict = assess(exercise, namespace, seed)
    if verdict.status != "passed" or is_the_kits(exercise, namespace[exercise.name]):
        return verdict
    if name := borrowed_by(exercise, namespace):
        return borrowed(exercise, name)
    return verdict


def assess(exercise: Exercise, namespace: dict[str, Any], seed: int = 0) -> Verdict:
    """Try the answer, and name its mistake where that is possible."""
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
        # A private helper has no model to swap in, so it may not be what matters in this case.
        kind = "helper_fails_too" if exercise.catalogue.is_private(blamed) else "wrong_helper"
        diagnosis = Message(kind, helper=blamed, name=exercise.name)
        return replace(verdict, mistake="wrong_helper", diagnosis=diagnosis)
    from snake_lessons.engine.diagnosis import diagnose  # much to load, and a pass needs none

    mistake = diagnose(exercise, namespace, failure)
    verdict = verdict_on(exercise, mistake.failure)
    if fault := verdict.fault:
        # A diagnosis replaces the general advice on an error, which would only compete with it.
        fault = replace(fault, advice=mistake.explanation or fault.advice, origins=mistake.origins)
    return replace(
        verdict,
        status="failed",
        mistake=mistake.kind or verdict.mistake,
        diagnosis=mistake.explanation,
        fault=fault,
        rule="" if mistake.is_a_cause else rule_behind(exercise, mistake.failure),
    )


def own_helpers(exercise: Exercise, namespace: dict[str, Any]) -> list[str]:
    """The other exercises that the answer uses, and that are written in the same notebook."""
    used = globals_used(namespace.get(exercise.name))
    others = (name for name in exercise.catalogue if name != exercise.name and name in namespace)
    return [name for name in others if defined_in(namespace, used.get(name))]


def _helper_to_blame(
    exercise: Exercise, namespace: dict[str, Any], helpers: list[str], failure: Failure, case: Case
) -> str | None:
    """Return the first helper that fails its check, and whose model would change this verdict."""
    if failure.fault and failure.fault.endless:
        looping = [line.function.split(".")[0] for line in failure.fault.lines]
        return next((name for name in helpers if name in looping), None)
    # A judge may have cut the case short, so the whole one is tried.
    cases = [failure.trial.case if failure.trial else case]

    def verdict_with(**models: Any) -> Verdict:
        with swapped(namespace, namespace | models), isolated(namespace, namespace[exercise.name]):
            return verdict_on(exercise, try_cases(exercise, namespace, cases))

    original_verdict = verdict_with() if helpers else None
    for name in helpers:
        helper = exercise.catalogue[name]
        if verdict_with(**{name: helper.model}) != original_verdict:
            with isolated(namespace, namespace[name]):
                if refusal(helper, namespace) or try_cases(helper, namespace, helper.cases_for(0)):
                    return name
    return None


@contextmanager
def noting_calls() -> Iterator[Calls]:
    """Yield a set that collects the functions which are called inside the `with` block."""
    calls: Calls = set()
    events = count()

    def note(frame: FrameType, event: str, argument: object) -> None:
        if next(events) > MOST_EVENTS:  # watching is slow, and must not use up the call's limits
            sys.setprofile(None)
        elif event == "call":
            calls.add((frame.f_globals.get("__name__", ""), frame.f_code.co_qualname.split(".")[0]))

    previous = sys.getprofile()
    sys.setprofile(note)
    try:
        yield calls
    finally:
        sys.setprofile(previous)


def off_limits(exercise: Exercise, calls: Calls) -> str | None:
    """Return the name of the first forbidden function among the calls.

    An answer may not call its model, a later exercise's model, or a twin that does the same job.
    """
    catalogue = exercise.catalogue
    if exercise.name not in catalogue:
        return None
    this_and_later = list(catalogue)[len(catalogue.before(exercise.name)) :]
    for model in [*map(catalogue.model, this_and_later), *exercise.twins]:
        if (model.__module__, model.__name__) in calls:
            return model.__name__
    return None


def borrowed_by(exercise: Exercise, namespace: dict[str, Any]) -> str | None:
    """Name the kit's solution that the answer calls in its first few cases, if it calls one."""
    answer, cases = namespace[exercise.name], exercise.cases_for(0)
    with isolated(namespace, answer), noting_calls() as calls:
        for case in cases[:WATCHED_CASES]:
            if guarded(partial(call, answer, case)).fault:
                break
    return off_limits(exercise, calls)


def is_the_kits(exercise: Exercise, answer: Any) -> bool:
    """Is the answer the model itself? `bring` supplies that for an exercise that was skipped."""
    return inspect.unwrap(answer) is exercise.model


def misspelling(exercise: Exercise, namespace: dict[str, Any]) -> Message | None:
    """Notice an answer that is there, but under nearly the right name."""
    import difflib

    defined = {
        name.lower(): name
        for name, value in namespace.items()
        if name not in exercise.catalogue
        if defined_in(namespace, value) and not is_unwritten(value)
    }
    if near := difflib.get_close_matches(exercise.name, defined, n=1, cutoff=LIKENESS):
        return Message("misspelt_name", written=defined[near[0]], name=exercise.name)
    return None


def borrowed(exercise: Exercise, name: str) -> Verdict:
    """The verdict on an answer that only calls the kit's own solution, which is called `name`."""
    message = Message("borrowed_answer", name=name)
    return Verdict(exercise.name, "failed", message, mistake="borrowed_answer")


def rule_behind(exercise: Exercise, failure: Failure) -> str:
    """The rule of the task that the failing case tests, if the exercise lists one."""
    if not exercise.rules or not (case := failure.case):
        return ""
    facts = case.arguments | {
        "case": in_english(case.title),
        "result": failure.trial.expected.result if failure.trial else exercise.expect(case).result,
        "problem": getattr(failure.problem.message, "kind", ""),
        "line": case.text(exercise.name).rpartition("\n")[2].partition("(")[0],
    }
    return next((Message(rule.kind) for rule in exercise.rules if rule.fits(facts)), "")
