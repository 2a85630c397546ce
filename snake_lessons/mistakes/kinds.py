"""A mistake's kind, by which a class's mistakes are counted, from the sentence that tells of it."""

from snake_lessons.locale import Message

# Most kinds are named like their sentence. These have others too.
_SENTENCES = {
    "": "first_wrong_cell first_wrong_item leaves_here wrong_line",  # only a line is known
    "swapped": "x_and_y_swapped sides_swapped wrong_side square_boards_only",
    "returns_nothing": """prints_its_answer prints_the_result no_return has_no_return none_for_false
        no_return_after_the_loop ends_in_an_empty_loop bare_return returns_none
        return_out_of_reach""",
    "return_inside_loop": "break_too_soon loop_runs_once",
    "off_by_one": """off_by_one_at_an_edge off_by_one_by_then off_the_board limit_itself
        starts_too_early result_off_by_one""",
    "name_reused": "hidden_function replaced_function replaced_module replaced_builtin",
    "not_in_place": "builds_a_new_list builds_a_copy",
    "changes_a_copy": "works_on_a_copy",
    "items_repeated": "one_item_throughout",
    "shared_rows": "shared_blocks",
    "leftover_variable": "made_only_once kept_between_calls",
    "lookalike_in_a_text": "lookalike_character special_space invisible_character",
    "indentation": "inside_the_loop inside_the_if outside_the_loop outside_the_if",
    "never_called": "is_a_function returns_a_function",
    "misspelling": "misspelt_text misspelt_variable misspelt_attribute misspelt_key",
    "no_value_yet": """not_set_yet set_by_an_empty_loop no_first_value never_made never_stored
        object_lacks helper_not_run""",
    "unexpected_none": "none_here none_from_this_call none_from_a_call keeps_none",
    "wrong_type": """mixed_types has_no_items adds_no_list cannot_be_indexed cannot_be_changed
        not_an_index not_a_key has_no_such_part cannot_be_unpacked items_cannot_be_unpacked
        wrong_argument_type number_called value_called called_to_set never_equal never_none
        tuple_changed""",
    "wrong_arguments": "wrong_count wrong_count_of called_on_the_class append_takes_one",
    "wrong_shape": """returns_another_type holds_another_type flat_for_rows commas_make_a_tuple
        wrong_size list_in_a_list list_for_a_tuple list_or_tuple
        unpacks_other_count adds_the_parts wrong_key joins_tuples""",
    "wrong_value": "wrong_truth unknown_word refused_by_the_kit",
    "forgotten_case": "only_one_value",
    "empty_case": "nothing_in_it wrong_when_empty",
    "index_too_far": "index_from_another_line index_in_a_shrunk_list stored_in_an_empty_list",
    "item_for_place": "item_as_an_index loops_over_items",
    "loop_never_runs": "while_never_runs range_counts_up",
    "one_sided_question": "always_true never_true always_yes",
    "wrong_turn": "wrongly_true wrongly_false",
    "wrong_for_some_cases": """right_and_wrong_values wrong_values wrong_only_when
        wrong_for_one_result wrong_on_an_edge never_painted""",
    "always_off": "always_too_big always_too_small",
}
KINDS = {sentence: kind for kind, names in _SENTENCES.items() for sentence in names.split()}
# Two answers of such a kind need not have the same bug, so a report does not put them together.
BROAD_KINDS = frozenset(
    """wrong_value wrong_variable wrong_comparison wrong_operator wrong_function wrong_turn
    wrong_for_some_cases fixed_value forgotten_case unused_parameter same_result_always always_off
    one_sided_question needless_line needless_branch needless_condition needless_term missing_term
    missing_items extra_items items_repeated""".split()  # noqa: SIM905
)


def plain_title(kind: str) -> str:
    """Where its own name is clear enough."""
    return kind.replace("_", " ").capitalize()


def kind_of_mistake(explanation: Message) -> str:
    if explanation.kind == "one_of_two":
        explanation = explanation.values["explanation"]
    return KINDS.get(explanation.kind, explanation.kind)
