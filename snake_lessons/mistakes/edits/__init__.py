"""The edits that a search for a repair tries. Each is named for the mistake that it would undo.

The likelier ones come first, since the first that works is told.
"""

from snake_lessons.mistakes.edits import (
    blocks,
    calls,
    lists,
    omissions,
    places,
    questions,
    slips,
    sums,
    values,
    variables,
)
from snake_lessons.mistakes.experiments.draft import Edit

# Such code is wrong in itself, so it is enough that the edit changes what the failing case does.
CERTAIN: list[Edit] = [
    slips.reseeds,
    slips.compares_instead_of_setting,
    slips.plus_after_equals,
    slips.half_a_comparison,
    slips.chained_question,
    variables.swap_loses_a_value,
    calls.method_without_self,
    variables.list_changed_in_its_loop,
]
# Such code is suspect, so it is enough that the edit brings the failing case nearer to right.
SUSPECT: list[Edit] = [
    slips.lookalike_in_a_text,
    slips.missing_comma,
    slips.misspelt_text,
    slips.needless_quotes,
    slips.always_yes,
    calls.never_called,
    calls.keeps_none,
    calls.forgot_the_owner,
    calls.asked_twice,
    variables.first_equal_item,
    variables.not_in_place,
    variables.parameter_overwritten,
    variables.changes_the_loop_variable,
    variables.changes_a_copy_in_vain,
]
# From here on, an edit must pass every case, or mend many and spoil none.
# These few go before a course's own diagnoses.
LIKELY: list[Edit] = [
    slips.decimal_division,
    calls.prints_its_answer,
    calls.forgot_self,
    calls.called_twice,
    calls.result_unused,
    variables.changes_a_copy,
    blocks.return_inside_loop,
    places.x_and_y_swapped,
    places.mirrored,
    places.sides_swapped,
]
MISPLACED: list[Edit] = [
    blocks.reset_in_the_loop,
    blocks.branch_order,
    blocks.if_for_elif,
    blocks.indented_too_far,
    blocks.not_indented,
]
COMMON: list[Edit] = [
    *MISPLACED,
    blocks.wrong_order,
    lists.wrong_direction,
    places.off_by_one,
    questions.wrong_comparison,
    questions.and_for_or,
    omissions.missing_step,
    omissions.never_updated,
]
# These help by chance too often for anything less than a whole repair to count.
RARER: list[Edit] = [
    sums.missing_brackets,
    sums.wrong_operator,
    sums.replaces_or_adds,
    questions.opposite_question,
    omissions.bare_return,
    omissions.missing_break,
    blocks.never_reset,
    variables.one_list_two_names,
    lists.wrong_wrapping,
    lists.wrong_end,
    values.wrong_function,
    sums.wrong_way_round,
    blocks.needless_branch,
    values.wrong_value,
    questions.forgotten_case,
    blocks.elif_for_if,
    blocks.needless_line,
    questions.needless_condition,
    values.missing_conversion,
    values.wrong_variable,
    values.fixed_value,
    sums.needless_term,
    sums.missing_term,
    lists.whole_for_part,
    lists.place_for_item,
    lists.item_for_place,
    values.wrong_target,
]
ALL = [*CERTAIN, *SUSPECT, *LIKELY, *COMMON, *RARER]

# Where an exercise has few cases, these are all that may make part of a repair.
SAFEST = [*CERTAIN, *SUSPECT, *LIKELY, *MISPLACED, places.off_by_one, omissions.never_updated]
# These are told only where they repair alone, and the exercise has many cases.
WILDEST = [values.fixed_value, values.wrong_target, sums.missing_term]
