"""Asks each way of explaining a failure in turn. The first that fits is told."""

from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from io import StringIO
from typing import Any, NamedTuple

from snake_lessons.checking.exercise import Case, Exercise
from snake_lessons.checking.isolation import isolated
from snake_lessons.checking.limits import no_collection
from snake_lessons.checking.runner import Failure
from snake_lessons.locale import Message, kind_of
from snake_lessons.mistakes import errors, flow, patterns, positions, repairs, shapes, state
from snake_lessons.mistakes.evidence import Evidence

SEARCH_BUDGET, OBSERVING_BUDGET = 1_300_000, 500_000  # in rounds of a loop

SILENCED: type[Exception] = Exception

# Each gives an explanation, or None.
Mistake = Callable[[Evidence], str | None]

# Causes that are plain to see. A course's own diagnoses follow them.
PLAIN: list[Mistake] = [
    errors.name_reused,
    state.hides_a_method,
    state.shared_by_all_objects,
    state.leftover_variable,
    state.shared_rows,
    repairs.slip,
    errors.refused_by_the_kit,
    errors.name_error,
    errors.type_error,
    state.builds_a_new_list,
    repairs.mismatched_comparison,
    errors.empty_argument,
    flow.has_no_return,
    flow.ends_in_an_empty_loop,
    positions.up_adds_to_y,
    repairs.likely_repair,
]
SEARCHED: list[Mistake] = [
    repairs.any_repair,
    positions.square_boards_only,
    errors.none_error,
    shapes.wrong_type,
    state.unused_parameter,
    flow.loop_runs_once,
    flow.loop_never_runs,
    flow.loop_never_ends,
    repairs.partial_repair,
    flow.no_return,
    patterns.same_result_always,
    patterns.returns_what_it_was_given,
    patterns.changes_nothing,
    patterns.result_never_given,
    repairs.first_of_two,
]
# With no repair in sight, what is true and leads towards one.
OBSERVED: list[Mistake] = [
    errors.never_stored,
    positions.off_the_board,
    errors.lookup_error,
    errors.telling_error,
    patterns.unknown_word,
    flow.one_sided_question,
    patterns.wrong_for_some_values,
    patterns.wrong_for_a_kind_of_case,
    flow.wrong_turn,
    patterns.wrong_for_one_result,
    positions.wrong_on_an_edge,
    positions.never_painted,
    patterns.always_off_by,
    shapes.wrong_size,
    patterns.wrong_items,
    flow.first_wrong_cell,
    flow.first_wrong_item,
    flow.leaves_here,
]

# A mistake's kind is that of its sentence, unless several sentences tell of one mistake.
_SENTENCES = {
    "": "first_wrong_cell first_wrong_item leaves_here",
    "swapped": "x_and_y_swapped sides_swapped wrong_side square_boards_only",
    "returns_nothing": "prints_its_answer prints_the_result no_return has_no_return none_for_false"
    " no_return_after_the_loop ends_in_an_empty_loop bare_return returns_none"
    " return_out_of_reach",
    "return_inside_loop": "break_too_soon loop_runs_once",
    "off_by_one": "off_by_one_at_an_edge off_the_board limit_itself starts_too_early",
    "name_reused": "hidden_function replaced_function replaced_module replaced_builtin",
    "not_in_place": "builds_a_new_list",
    "shared_rows": "shared_blocks",
    "leftover_variable": "made_only_once",
    "lookalike_in_a_text": "lookalike_character special_space invisible_character",
    "indentation": "inside_the_loop inside_the_if outside_the_loop outside_the_if",
    "never_called": "is_a_function returns_a_function",
    "misspelling": "misspelt_text misspelt_variable misspelt_attribute misspelt_key",
    "no_value_yet": "not_set_yet set_by_an_empty_loop no_first_value never_made never_stored object_lacks",
    "unexpected_none": "none_here none_from_this_call none_from_a_call keeps_none",
    "wrong_type": "mixed_types has_no_items adds_no_list cannot_be_indexed cannot_be_changed"
    " not_an_index not_a_key has_no_such_part cannot_be_unpacked items_cannot_be_unpacked"
    " wrong_argument_type number_called value_called never_equal never_none",
    "wrong_arguments": "wrong_count wrong_count_of called_on_the_class",
    "wrong_shape": "returns_another_type holds_another_type flat_for_rows commas_make_a_tuple"
    " wrong_size list_in_a_list list_for_a_tuple unpacks_other_count adds_the_parts wrong_key",
    "empty_case": "nothing_in_it wrong_when_empty",
    "index_too_far": "index_in_a_shrunk_list stored_in_an_empty_list",
    "item_for_place": "item_as_an_index loops_over_items",
    "loop_never_runs": "while_never_runs range_counts_up",
    "one_sided_question": "always_true never_true always_yes",
    "wrong_turn": "wrongly_true wrongly_false",
    "wrong_for_some_cases": "right_and_wrong_values wrong_values wrong_only_when"
    " wrong_for_one_result wrong_on_an_edge never_painted",
    "always_off": "always_too_big always_too_small",
}
KINDS = {sentence: kind for kind, names in _SENTENCES.items() for sentence in names.split()}


class Diagnosis(NamedTuple):
    kind: str  # empty where only a line is known
    explanation: str


def diagnose(
    exercise: Exercise, namespace: dict[str, Any], failure: Failure, case: Case
) -> Diagnosis | None:
    # One sweep of a big notebook can take longer than a guess may. A class may print as it is made.
    with (
        isolated(namespace, namespace[exercise.name]),
        no_collection(),
        redirect_stdout(StringIO()),
    ):
        try:
            return _first_that_fits(exercise, namespace, failure, case)
        except KeyboardInterrupt:  # the verdict stands, and only its explanation is given up
            return None


def _first_that_fits(
    exercise: Exercise, namespace: dict[str, Any], failure: Failure, case: Case
) -> Diagnosis | None:
    evidence = Evidence(exercise, namespace, failure, case)
    stages = [([*PLAIN, *exercise.mistakes, *SEARCHED], SEARCH_BUDGET)]
    if not failure.problem.kind:  # otherwise the judge has already said what can be seen
        stages.append((OBSERVED, OBSERVING_BUDGET))
    for mistakes, budget in stages:
        evidence.bench.left = budget
        for mistake in mistakes:
            # One that runs out of work, or trips over an odd answer, stays silent.
            with suppress(SILENCED):
                if explanation := mistake(evidence):
                    is_the_courses = mistake in exercise.mistakes
                    kind = mistake.__name__ if is_the_courses else _kind_of(explanation)
                    return Diagnosis(kind, explanation)
    return None


def _kind_of(explanation: str) -> str:
    if isinstance(explanation, Message) and explanation.kind == "one_of_two":
        explanation = explanation.values["explanation"]
    return KINDS.get(kind_of(explanation), kind_of(explanation))
