"""Diagnoses that are confirmed by an edit: a small change to a copy of the student's answer.

An edit repairs the answer if every case then passes, and helps if the failing case comes nearer to
right. The edits, and the search that tries them, are in `repair`.
"""

import ast

from snake_lessons.engine import repair as edits
from snake_lessons.engine.diagnosis.evidence import Evidence
from snake_lessons.engine.repair.constants import fixed_value, limit_itself, off_by_one
from snake_lessons.engine.repair.draft import Edit
from snake_lessons.engine.repair.operators import never_equal, wrong_comparison
from snake_lessons.engine.repair.program import names_in
from snake_lessons.engine.repair.search import Attempt
from snake_lessons.engine.repair.statements import needless_branch, needless_line, wrong_order
from snake_lessons.engine.repair.uses import list_in_a_list
from snake_lessons.locale import Message


def suspect_line(evidence: Evidence) -> Message | None:
    """Some code is suspect in itself, such as a misspelt text, and mending it helps."""
    helpful = (each for each in evidence.search.attempts(edits.SUSPECT) if each.helps)
    attempt = evidence.search.repair(edits.SUSPECT) or next(helpful, None)
    return attempt.explanation if attempt else None


def telling_edit(evidence: Evidence) -> Message | None:
    """No edit repairs the answer, but one of a few that seldom help by chance does help."""
    telling = [*evidence.additions.telling_edits, list_in_a_list]
    if evidence.draft.knows_the_model:  # without it, any number may be one that the task gives
        telling.append(fixed_value)
    for attempt in evidence.search.attempts(telling):
        # A first value or a limit may well be the student's choice, as in `nearest = 9999`.
        parent = evidence.program.parents[attempt.change.at]
        is_chosen = attempt.edit is fixed_value and isinstance(parent, ast.Assign | ast.Compare)
        if attempt.helps and not is_chosen:
            return attempt.explanation
    return None


def mismatched_comparison(evidence: Evidence) -> Message | None:
    """Two values are compared whose types keep them from ever being equal."""
    for attempt in evidence.search.attempts([never_equal]):
        if attempt.passed or (attempt.helps and not evidence.failure.fault):
            return attempt.explanation
    return None


def _likely(evidence: Evidence) -> list[Edit]:
    return [*edits.LIKELY, *evidence.additions.edits]


def _safest(evidence: Evidence) -> list[Edit]:
    """The only edits to trust as part of a repair, where an exercise has few cases."""
    return [*edits.SUSPECT, *_likely(evidence), limit_itself]


def likely_repair(evidence: Evidence) -> Message | None:
    repair = evidence.search.repair(_likely(evidence))
    return repair.explanation if repair else None


def whole_repair(evidence: Evidence) -> Attempt | None:
    return evidence.search.repair([*edits.COMMON, *edits.RARER])


def any_repair(evidence: Evidence) -> Message | None:
    """One edit makes every case pass."""
    if not (repair := whole_repair(evidence)):
        return None
    if repair.edit is wrong_order:  # moving a line may work only because that line is needless
        repair = evidence.search.repair([needless_branch, needless_line]) or repair
    if repair.edit is wrong_order:  # or because a number that is written out is off by one
        other = evidence.search.repair([off_by_one])
        if other and not names_in(other.change.at):
            repair = other
    if repair.edit in (off_by_one, limit_itself):
        return evidence.additions.locate(evidence, repair.explanation)
    return repair.explanation


def partial_repair(evidence: Evidence) -> Message | None:
    """One edit mends many cases and spoils none, so it is one of two mistakes."""
    trusted = [*_likely(evidence), *edits.COMMON] if evidence.has_many_cases else _safest(evidence)
    if not any(attempt.passed for attempt in evidence.search.attempts(trusted)):
        return None
    failing = {case for case, failure in evidence.further_outcomes.items() if failure}
    attempt = evidence.search.partial_repair(trusted, failing)
    return Message("one_of_two", explanation=attempt.explanation) if attempt else None


def first_of_two(evidence: Evidence) -> Message | None:
    """Two edits make every case pass, and the first is told."""
    every = [*edits.SUSPECT, *_likely(evidence), *edits.COMMON, *edits.RARER]
    allowed = every if evidence.has_many_cases else _safest(evidence)
    # Another comparison often hides a mistake that is elsewhere, so it is never told first.
    firsts = [edit for edit in allowed if edit is not wrong_comparison]
    if not (both := evidence.search.two_edits(firsts, allowed)):
        return None
    first, second = both
    if first.edit is wrong_order and not first.passed:
        return None  # moving lines can get round a mistake that is not about their order
    line = evidence.program.statement_of[first.change.at]
    if first.edit in edits.RARER and not first.passed and second.change.at.lineno == line.lineno:
        return None  # two guesses can rewrite a line between them, which proves neither
    return Message("one_of_two", explanation=first.explanation)
