"""Groups the diagnoses' sentences into kinds of mistake, by which a class's are counted."""

from snake_lessons.locale import Message

# Most kinds have one sentence, of the same name. Each of these covers the listed sentences too.
_SENTENCES = {
    "swapped": "x_and_y_swapped sides_swapped wrong_side square_boards_only",
    "returns_nothing": """prints_its_answer prints_the_result no_return has_no_return none_for_false
        no_return_after_the_loop ends_in_an_empty_loop bare_return returns_none
        return_out_of_reach not_written_yet""",
    "return_inside_loop": "break_too_soon loop_runs_once",
    "off_by_one": """number_too_big number_too_small result_too_big result_too_small limit_itself
        value_too_big value_too_small""",
    "name_reused": "hidden_function replaced_function replaced_module replaced_builtin",
    "not_in_place": "builds_a_copy",
    "changes_a_copy": "works_on_a_copy",
    "shared_rows": "shared_blocks",
    "leftover_variable": "made_only_once",
    "unused_parameter": "unused_in_a_method",
    "unused_value": "changed_in_vain never_read",
    "fixed_value": "fixed_size fixed_list",
    "lookalike_in_a_text": """lookalike_character special_space invisible_character
        wide_curly_brackets""",
    "screen_without_an_f": "text_without_an_f",
    "habit_from_c": "sign_of_c word_of_c name_after_slashes",
    "indentation": "inside_the_loop inside_the_if outside_the_loop outside_the_if",
    "never_called": "is_a_function holds_a_function",
    "forgot_self": "needs_self",
    "and_for_or": "always_one_or_the_other",
    "decimal_division": "needs_a_whole_number",
    "misspelling": "misspelt_text misspelt_variable misspelt_attribute misspelt_key",
    "no_value_yet": """not_set_yet set_by_an_empty_loop no_first_value never_made never_stored
        object_lacks helper_not_run needs_its_module""",
    "unexpected_none": "none_here keeps_none",
    "wrong_type": """mixed_types has_no_items adds_no_list cannot_be_indexed cannot_be_changed
        not_an_index tuple_as_index has_no_such_part cannot_be_unpacked items_cannot_be_unpacked
        wrong_argument_type number_called value_called called_to_set no_function never_equal
        never_none function_inside_the_brackets""",
    "wrong_arguments": """wrong_count wrong_count_of called_on_the_class append_takes_one
        called_too_soon wrong_argument_place""",
    "wrong_shape": """returns_another_type holds_another_type commas_make_a_tuple
        list_in_a_list""",
    "wrong_value": "wrong_truth refused_by_the_kit unknown_to_the_canvas",
    "forgotten_case": "only_one_value",
    "empty_case": "nothing_in_it given_empty",
    "index_too_far": "index_in_a_shrunk_list stored_in_an_empty_list",
    "item_for_place": "item_as_an_index",
    "loop_never_runs": "range_counts_up",
    "one_sided_question": "always_true never_true always_yes compared_with_itself",
    "always_off": "always_too_big always_too_small",
}
KINDS = {sentence: kind for kind, names in _SENTENCES.items() for sentence in names.split()}
# Two answers of such a kind need not have the same bug, so a report does not put them together.
BROAD_KINDS = frozenset(
    """wrong_value wrong_variable wrong_comparison wrong_operator fixed_value
    forgotten_case unused_parameter unused_value same_result_always always_off one_sided_question
    needless_line needless_branch needless_term missing_items extra_items items_repeated""".split()  # noqa: SIM905
)


def plain_title(kind: str) -> str:
    """A title for a kind of mistake whose own name is clear enough."""
    return kind.replace("_", " ").capitalize()


def kind_of_mistake(explanation: Message) -> str:
    # "One of two mistakes" wraps another sentence, which is the one that counts.
    explanation = explanation.values.get("explanation", explanation)
    return KINDS.get(explanation.kind, explanation.kind)
