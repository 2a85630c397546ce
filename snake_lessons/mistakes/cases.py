"""Chooses the failing case that a student is shown. It never changes whether an answer passes."""

from contextlib import suppress
from typing import Any

from snake_lessons.checking.exercise import Exercise
from snake_lessons.checking.runner import Failure, try_cases
from snake_lessons.checking.scripts import Script
from snake_lessons.mistakes.evidence import Evidence, has_an_empty_argument

# The grader looks further into a missing name or file, so such a fault must not be brought in.
_OWN_ERRORS = ("IndexError", "KeyError", "TypeError", "ValueError", "AttributeError")


def ordinary_failure(evidence: Evidence) -> Failure | None:
    """The smallest case is often an empty list, which says little if most others fail too."""
    if not has_an_empty_argument(evidence.case) or evidence.whole_case.may_stop:
        return None
    if (fault := evidence.failure.fault) and fault.error not in (*_OWN_ERRORS, "UnboundLocalError"):
        return None
    ordinary = [case for case in evidence.cases if not has_an_empty_argument(case)]
    failures = list(filter(None, map(evidence.outcomes.get, ordinary)))
    if 2 * len(failures) < len(ordinary):
        return None
    usable = [each for each in failures if not each.fault or each.fault.error in _OWN_ERRORS]
    cases = [each.case for each in usable[:1] if each.case]
    failure = try_cases(evidence.exercise, evidence.namespace, cases)
    return None if failure and failure.fault and failure.fault.is_no_verdict else failure


def shortened(exercise: Exercise, namespace: dict[str, Any], failure: Failure) -> Failure:
    """A class's script, without the lines that its failure does not need."""
    script = failure.case
    if not isinstance(script, Script) or (failure.fault and not failure.fault.error):
        return failure

    def fails_alike(lines: list[str]) -> Failure | None:
        with suppress(Exception):  # the model cannot do without those lines, or is private
            found = try_cases(exercise, namespace, [script.with_lines(lines)])
            is_whole = found and getattr(found.case, "lines", []) == lines
            return found if found and is_whole and _error_of(found) == _error_of(failure) else None
        return None

    # Only its end is cut, since a move that is left out would make the later ones jump.
    lines, last = script.lines, [] if failure.fault else script.lines[-1:]
    tries = ([*lines[:count], *last] for count in range(1, len(lines) - len(last)))
    failure = next(filter(None, map(fails_alike, tries)), failure)
    assert isinstance(failure.case, Script)
    lines = failure.case.lines
    needed = [line for line in lines[:-1] if not Script.is_a_question(line)]
    return fails_alike([*needed, lines[-1]]) or failure


def _error_of(failure: Failure) -> object:
    return failure.fault and (failure.fault.summary, failure.fault.lines)
