"""Asks each way of explaining a failure in turn. The first that fits is told."""

import warnings
from collections.abc import Callable, Sequence
from contextlib import nullcontext, redirect_stdout, suppress
from io import StringIO
from typing import Any, NamedTuple

from snake_lessons.checking.exercise import Case, Exercise
from snake_lessons.checking.isolation import isolated
from snake_lessons.checking.limits import no_collection
from snake_lessons.checking.own_cases import in_a_fresh_folder
from snake_lessons.checking.runner import Failure
from snake_lessons.locale import Message, kind_of
from snake_lessons.mistakes import (
    flow,
    patterns,
    positions,
    repairs,
    returns,
    shapes,
    splits,
    state,
    writes,
)
from snake_lessons.mistakes.errors import lookups, names, plain, types
from snake_lessons.mistakes.evidence import Evidence
from snake_lessons.mistakes.kinds import kind_of_mistake

SEARCH_BUDGET, OBSERVING_BUDGET = 1_500_000, 500_000  # in rounds of a loop
# A diagnosis that runs out of work, or trips over an odd answer, stays silent.
SILENCED: type[Exception] = Exception

_ABOUT_EMPTINESS = ("ends_in_an_empty_loop", "nothing_in_it", "set_by_an_empty_loop", "not_set_yet")

Mistake = Callable[[Evidence], Message | None]

# Causes that are plain to see. A course's own diagnoses follow them, and then any one edit.
PLAIN: list[Mistake] = [
    plain.name_reused,
    state.hides_a_method,
    state.shared_by_all_objects,
    state.kept_between_calls,
    state.leftover_variable,
    state.shared_rows,
    repairs.slip,
    plain.refused_by_the_kit,
    names.name_error,
    positions.up_adds_to_y,
    repairs.likely_repair,
    types.type_error,
    state.builds_a_new_list,
    repairs.mismatched_comparison,
    lookups.empty_argument,
    returns.has_no_return,
    returns.ends_in_an_empty_loop,
]
# What is certain without a repair of one edit, and last the long search for two.
SEARCHED: list[Mistake] = [
    positions.square_boards_only,
    types.none_error,
    lookups.telling_lookup,
    shapes.wrong_type,
    flow.loop_runs_once,
    flow.loop_never_runs,
    flow.loop_never_ends,
    repairs.partial_repair,
    returns.no_return,
    state.unused_parameter,
    flow.one_sided_question,
    patterns.same_result_always,
    patterns.returns_what_it_was_given,
    patterns.changes_nothing,
    patterns.unknown_word,
    patterns.result_never_given,
    patterns.never_right,
    repairs.first_of_two,
]
# With no repair in sight, what is true and leads towards one.
OBSERVED: list[Mistake] = [
    names.never_stored,
    positions.off_the_board,
    lookups.lookup_error,
    plain.telling_error,
    splits.wrong_for_some_values,
    splits.wrong_for_a_kind_of_case,
    flow.wrong_turn,
    splits.wrong_for_one_result,
    positions.wrong_on_an_edge,
    positions.never_painted,
    patterns.always_off_by,
    shapes.wrong_size,
    shapes.joins_tuples,
    patterns.wrong_items,
    writes.first_wrong_cell,
    writes.first_wrong_item,
    returns.leaves_too_early,
    returns.leaves_here,
]
WITHOUT_A_RESULT: list[Mistake] = [
    plain.name_reused,
    names.name_error,
    state.unused_parameter,
    repairs.slip,
    repairs.likely_repair,
    types.type_error,
]


class Diagnosis(NamedTuple):
    kind: str  # empty where only a line is known
    explanation: str
    failure: Failure  # the one that it explains, and that the student is to see


def diagnose(
    exercise: Exercise, namespace: dict[str, Any], failure: Failure, case: Case
) -> Diagnosis | None:
    catalogue = exercise.catalogue
    with (
        # A teacher's exercise may be about files, and an edited answer may write anywhere.
        in_a_fresh_folder(catalogue.files)
        if catalogue.is_private(exercise.name)
        else nullcontext(),
        isolated(namespace, namespace[exercise.name]),
        no_collection(),  # one sweep of a big notebook can take longer than a guess may
        redirect_stdout(StringIO()),  # a class may print as it is made
        warnings.catch_warnings(action="ignore"),  # about edits that the student never made
        suppress(SILENCED, KeyboardInterrupt),  # after the stop button, the verdict still stands
    ):
        return _most_telling(Evidence(exercise, namespace, failure, case))
    return None


def _most_telling(evidence: Evidence) -> Diagnosis | None:
    """The smallest case is often an empty list, which says little if most others fail too."""
    found = _first_that_fits(evidence)
    if found and kind_of(found.explanation) in _ABOUT_EMPTINESS:
        evidence.bench.left = OBSERVING_BUDGET
        with suppress(SILENCED):
            ordinary = evidence.of_an_ordinary_case()
            if ordinary and (other := _first_that_fits(ordinary)) and other.kind:
                return other
    return found


def _first_that_fits(evidence: Evidence) -> Diagnosis | None:
    first = [*PLAIN, *evidence.exercise.mistakes, repairs.any_repair]
    stages: list[tuple[Sequence[Callable[[Evidence], str | None]], int]]
    stages = [([*first, *SEARCHED], SEARCH_BUDGET), (OBSERVED, OBSERVING_BUDGET)]
    if evidence.failure.problem.kind:  # the judge has named it, and only a cause can add to that
        stages = [(first, SEARCH_BUDGET)]
    if evidence.whole_case.may_stop:  # no result is compared, and an error may be the right thing
        stages = [(WITHOUT_A_RESULT, SEARCH_BUDGET)]
    for mistakes, budget in stages:
        evidence.bench.left = budget
        for mistake in mistakes:
            with suppress(SILENCED):
                explanation = mistake(evidence)
                if isinstance(explanation, Message) and mistake not in evidence.exercise.mistakes:
                    return Diagnosis(kind_of_mistake(explanation), explanation, evidence.failure)
                if explanation:  # a course's own is named like its function
                    return Diagnosis(mistake.__name__, explanation, evidence.failure)
    return None
