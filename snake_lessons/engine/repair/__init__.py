"""The edits that a search for a repair tries, the likelier ones first.

An edit is a function that is named for the mistake which it would undo. It is given one node of
the answer's syntax tree, and yields what might have been meant there. If the edited answer
passes, the sentence of that name in locale/english.toml is told. Nothing here decides a verdict.

Read `program` (the tree), `draft` (what it did when it ran), `search` and `evaluator`, in order.
"""

from snake_lessons.engine.repair import constants, operators, statements, uses
from snake_lessons.engine.repair.constants import limit_itself, off_by_one
from snake_lessons.engine.repair.draft import Edit

# Such code is suspect, so it is enough that the edit brings the failing case nearer to right.
SUSPECT: list[Edit] = [
    uses.method_without_self,
    uses.list_changed_in_its_loop,
    constants.lookalike_in_a_text,
    constants.missing_comma,
    constants.misspelt_text,
    constants.needless_quotes,
    uses.never_called,
    uses.asked_twice,
]
# From here on, an edit must pass every case, or mend many and spoil none.
# These few are tried before diagnosis/facts.py, which might blame a harmless unused value.
LIKELY: list[Edit] = [
    operators.decimal_division,
    uses.prints_its_answer,
    uses.forgot_self,
    uses.called_twice,
    uses.result_unused,
    uses.not_stripped,
    statements.return_inside_loop,
]
MISPLACED: list[Edit] = [
    statements.reset_in_the_loop,
    statements.branch_order,
    statements.if_for_elif,
    statements.indented_too_far,
    statements.not_indented,
]
COMMON: list[Edit] = [
    *MISPLACED,
    uses.overwritten,
    statements.wrong_order,
    uses.wrong_direction,
    limit_itself,
    off_by_one,
    operators.wrong_comparison,
    operators.and_for_or,
    statements.missing_step,
    statements.never_updated,
]
# These help by chance too often for anything less than a whole repair to count.
RARER: list[Edit] = [
    statements.return_at_the_first_match,
    operators.missing_brackets,
    operators.wrong_operator,
    operators.opposite_question,
    statements.missing_break,
    statements.never_reset,
    statements.elif_for_if,
    uses.one_list_two_names,
    uses.list_in_a_list,
    uses.works_on_a_copy,
    uses.wrong_end,
    operators.wrong_way_round,
    statements.needless_branch,
    constants.fixed_value,
    constants.wrong_value,
    operators.forgotten_case,
    statements.needless_line,
    constants.wrong_variable,
    operators.needless_term,
]
