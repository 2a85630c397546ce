"""Diagnoses that an edit confirms."""

from snake_lessons.locale import Message
from snake_lessons.mistakes import edits
from snake_lessons.mistakes.edits.blocks import needless_branch, wrong_order
from snake_lessons.mistakes.edits.places import off_by_one
from snake_lessons.mistakes.edits.slips import never_equal
from snake_lessons.mistakes.evidence import Evidence
from snake_lessons.mistakes.experiments.draft import Edit
from snake_lessons.mistakes.positions import edge_of_the_failure

FEWEST_MADE_UP = 20


def slip(evidence: Evidence) -> Message | None:
    search = evidence.search
    if repair := search.repair([*edits.CERTAIN, *edits.SUSPECT]):
        return repair.explanation
    found = [each for each in search.attempts(edits.CERTAIN) if each.makes_a_difference]
    found += [each for each in search.attempts(edits.SUSPECT) if each.helps]
    return found[0].explanation if found else None


def mismatched_comparison(evidence: Evidence) -> Message | None:
    for attempt in evidence.search.attempts([never_equal]):
        if attempt.passed or (attempt.helps and not evidence.failure.fault):
            return attempt.explanation
    return None


def likely_repair(evidence: Evidence) -> Message | None:
    repair = evidence.search.repair(edits.LIKELY)
    return repair.explanation if repair else None


def any_repair(evidence: Evidence) -> Message | None:
    rarer = [each for each in edits.RARER if evidence.has_many_cases or each not in edits.WILDEST]
    if not (repair := evidence.search.repair([*edits.COMMON, *rarer])):
        return None
    if repair.edit is wrong_order and (other := evidence.search.repair([off_by_one])):
        return Message("off_by_one_by_then", **other.explanation.values)  # either would do
    if repair.edit is wrong_order and (other := evidence.search.repair([needless_branch])):
        return other.explanation  # the new order only puts that branch out of the way
    if repair.edit is off_by_one and (edge := edge_of_the_failure(evidence)):
        return Message("off_by_one_at_an_edge", **repair.explanation.values, edge=Message(edge))
    return repair.explanation


def _as_part_of_a_repair(allowed: list[Edit], evidence: Evidence) -> list[Edit]:
    """Among thousands of guesses, some pass a handful of cases by luck."""
    if evidence.has_many_cases:
        return [edit for edit in allowed if edit not in edits.WILDEST]
    has_enough = len(evidence.further_cases) >= FEWEST_MADE_UP
    return [edit for edit in allowed if edit in edits.SAFEST and has_enough]


def partial_repair(evidence: Evidence) -> Message | None:
    if evidence.failure.fault and not evidence.has_many_cases:
        return None  # whatever gets past an error mends many cases
    trusted = _as_part_of_a_repair([*edits.LIKELY, *edits.COMMON], evidence)
    if not any(attempt.passed for attempt in evidence.search.attempts(trusted)):
        return None
    failing = {case for case, failure in evidence.further_outcomes.items() if failure}
    attempt = evidence.search.partial_repair(trusted, failing)
    return Message("one_of_two", explanation=attempt.explanation) if attempt else None


def first_of_two(evidence: Evidence) -> Message | None:
    told = _as_part_of_a_repair(edits.ALL, evidence)
    both = evidence.search.two_edits(told, edits.ALL if evidence.has_many_cases else told)
    if not both:
        return None
    first, second = both
    if first.edit is wrong_order and not first.passed:
        return None  # enough shuffling gets round many a fault that is not about order
    line = evidence.program.statement_of[first.change.at]
    if first.edit in edits.RARER and not first.passed and second.change.at.lineno == line.lineno:
        # Two guesses can rewrite a line between them. That proves the place, but neither idea.
        return evidence.program.point_at(line, "wrong_line")
    return Message("one_of_two", explanation=first.explanation)
