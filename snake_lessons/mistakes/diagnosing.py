"""Asks each way of explaining a failure in turn. The first that fits is told."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, redirect_stdout, suppress
from io import StringIO
from typing import Any, NamedTuple

from snake_lessons.checking.exercise import Exercise
from snake_lessons.checking.isolation import isolated
from snake_lessons.checking.limits import no_collection
from snake_lessons.checking.own_cases import in_a_fresh_folder
from snake_lessons.checking.runner import Failure
from snake_lessons.locale import Message
from snake_lessons.mistakes import (
    crashes,
    facts,
    flow,
    patterns,
    positions,
    repairs,
    returns,
    shapes,
    slips,
    state,
)
from snake_lessons.mistakes.cases import ordinary_failure, shortened
from snake_lessons.mistakes.evidence import Evidence
from snake_lessons.mistakes.kinds import kind_of_mistake

SEARCH_BUDGET, OBSERVING_BUDGET = 1_500_000, 500_000  # in rounds of a loop
# A diagnosis that runs out of work, or trips over an odd answer, stays silent.
SILENCED: type[Exception] = Exception

Mistake = Callable[[Evidence], str | None]

# Causes that are plain to see. A course's own diagnoses follow them, and then any one edit.
PLAIN: list[Mistake] = [
    crashes.name_reused,
    state.hides_a_method,
    state.shared_by_all_objects,
    state.made_only_once,
    state.shared_rows,
    slips.slip,
    state.not_in_place,
    crashes.missing_name,
    repairs.suspect_line,
    positions.up_adds_to_y,
    repairs.likely_repair,
    crashes.telling_error,
    repairs.mismatched_comparison,
    crashes.empty_argument,
    returns.has_no_return,
    returns.ends_in_an_empty_loop,
    facts.plain_fact,
]
# What is certain without a repair of one edit, and last the long search for two.
SEARCHED: list[Mistake] = [
    crashes.object_lacks,
    facts.idle_change,
    crashes.bad_index,
    repairs.telling_edit,
    positions.square_boards_only,
    shapes.wrong_type,
    flow.loop_runs_once,
    flow.loop_never_runs,
    flow.loop_never_ends,
    repairs.partial_repair,
    repairs.first_of_two,
]
# These are true, but name no cause. So the task's rule is told beside them.
OBSERVED: list[Mistake] = [
    crashes.any_error,
    returns.no_return,
    flow.one_sided_question,
    facts.unused_value,
    patterns.same_result_always,
    patterns.always_off_by,
    patterns.wrong_items,
]
WITHOUT_A_RESULT: list[Mistake] = [
    crashes.name_reused,
    crashes.missing_name,
    slips.slip,
    repairs.suspect_line,
    repairs.likely_repair,
    crashes.telling_error,
    facts.plain_fact,
]


class Diagnosis(NamedTuple):
    failure: Failure  # the one that the student is to see
    kind: str = ""
    explanation: str = ""
    is_a_cause: bool = False
    origins: str = ""


@contextmanager
def _experimenting(exercise: Exercise, namespace: dict[str, Any]) -> Iterator[None]:
    catalogue, is_private = exercise.catalogue, exercise.catalogue.is_private(exercise.name)
    with (
        # A teacher's exercise may be about files, and an edited answer may write anywhere.
        in_a_fresh_folder(catalogue.files) if is_private else nullcontext(),
        isolated(namespace, namespace[exercise.name]),
        no_collection(),  # one sweep of a big notebook can take longer than a guess may
        redirect_stdout(StringIO()),  # a class may print as it is made
        warnings.catch_warnings(action="ignore"),  # about edits that the student never made
        suppress(SILENCED, KeyboardInterrupt),  # after the stop button, the verdict still stands
    ):
        yield


def clearest(exercise: Exercise, namespace: dict[str, Any], failure: Failure) -> Failure:
    """The failure to show and to replay, in place of the first."""
    with _experimenting(exercise, namespace):
        evidence = Evidence(exercise, namespace, failure)
        evidence.bench.left = OBSERVING_BUDGET
        return ordinary_failure(evidence) or shortened(exercise, namespace, failure)
    return failure


def diagnose(exercise: Exercise, namespace: dict[str, Any], failure: Failure) -> Diagnosis:
    found = Diagnosis(failure := clearest(exercise, namespace, failure))
    with _experimenting(exercise, namespace):
        evidence = Evidence(exercise, namespace, failure)
        found = found._replace(origins=crashes.origins(evidence) if failure.fault else "")
        for mistake, explanation in _explanations(evidence):
            is_the_courses = mistake in exercise.mistakes or not isinstance(explanation, Message)
            kind = mistake.__name__ if is_the_courses else kind_of_mistake(explanation)
            return Diagnosis(failure, kind, explanation, mistake not in OBSERVED, found.origins)
    return found


def _explanations(evidence: Evidence) -> Iterator[tuple[Mistake, Any]]:
    first = [*PLAIN, *evidence.exercise.mistakes, repairs.any_repair]
    stages: list[tuple[Sequence[Mistake], int]]
    stages = [([*first, *SEARCHED], SEARCH_BUDGET), (OBSERVED, OBSERVING_BUDGET)]
    if evidence.failure.problem.kind:  # the judge has named it, and only a cause can add to that
        stages = [
            (first, SEARCH_BUDGET),
            ([facts.idle_change, facts.unused_value], OBSERVING_BUDGET),
        ]
    if evidence.whole_case.may_stop:  # no result is compared, and an error may be the right thing
        stages = [(WITHOUT_A_RESULT, SEARCH_BUDGET)]
    for mistakes, budget in stages:
        evidence.bench.left = budget
        for mistake in mistakes:
            explanation = None
            with suppress(SILENCED):
                explanation = mistake(evidence)
            if explanation:
                yield mistake, explanation
