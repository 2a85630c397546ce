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
    sums,
    texts,
    values,
    variables,
)
from snake_lessons.mistakes.experiments.draft import Edit

# Such code is suspect, so it is enough that the edit brings the failing case nearer to right.
SUSPECT: list[Edit] = [
    calls.method_without_self,
    variables.list_changed_in_its_loop,
    texts.lookalike_in_a_text,
    texts.missing_comma,
    texts.misspelt_text,
    texts.needless_quotes,
    calls.never_called,
    calls.asked_twice,
]
# From here on, an edit must pass every case, or mend many and spoil none.
# These few go before the plain facts, which they would show to be harmless.
LIKELY: list[Edit] = [
    sums.decimal_division,
    calls.prints_its_answer,
    calls.forgot_self,
    calls.called_twice,
    calls.result_unused,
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
    variables.overwritten,
    blocks.wrong_order,
    lists.wrong_direction,
    places.limit_itself,
    places.off_by_one,
    questions.wrong_comparison,
    questions.and_for_or,
    omissions.missing_step,
    omissions.never_updated,
]
# These help by chance too often for anything less than a whole repair to count.
RARER: list[Edit] = [
    blocks.return_at_the_first_match,
    sums.missing_brackets,
    sums.wrong_operator,
    questions.opposite_question,
    omissions.missing_break,
    blocks.never_reset,
    blocks.elif_for_if,
    variables.one_list_two_names,
    lists.list_in_a_list,
    lists.works_on_a_copy,
    lists.wrong_end,
    sums.wrong_way_round,
    blocks.needless_branch,
    values.fixed_value,
    values.wrong_value,
    questions.forgotten_case,
    blocks.needless_line,
    values.wrong_variable,
    sums.needless_term,
]
ALL = [*SUSPECT, *LIKELY, *COMMON, *RARER]
# Where an exercise has few cases, these are all that may make part of a repair.
SAFEST = [*SUSPECT, *LIKELY, places.limit_itself]
