"""Diagnoses about the results alone: their type, and what they have in common in all cases.

Each looks at the `Evidence` about a failed answer, and returns a sentence, or None.
"""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from snake_lessons.engine.diagnosis.evidence import Evidence
from snake_lessons.engine.exercise import Call, Case
from snake_lessons.engine.repair.search import is_a_sequence
from snake_lessons.engine.values import noun_for, same, shown, written
from snake_lessons.locale import Message, kind_of

CASES_FOR_A_PATTERN = 4  # fewer results could be alike by chance


def counted(items: Iterable[Any]) -> Counter[str]:
    """How often each item occurs. They need not be hashable."""
    return Counter(map(written, items))


def _calls(evidence: Evidence) -> dict[Case, Call]:
    """Return the student's call in each case that did not crash. A pass matches the model's."""
    calls = {}
    for case, failure in evidence.outcomes.items():
        if failure is None:
            calls[case] = evidence.exercise.expect(case)
        elif failure.trial:
            calls[case] = failure.trial.got
    return calls


def _results(evidence: Evidence) -> list[tuple[Any, Any]]:
    """List each case's expected and actual result, or nothing if more than results are wrong."""
    failures = filter(None, evidence.outcomes.values())
    kinds = {kind_of(failure.problem.message) for failure in failures}
    if not kinds or not kinds <= {"wrong_result", "returned_none"}:
        return []
    return [
        (evidence.exercise.expect(case).result, got.result)
        for case, got in _calls(evidence).items()
    ]


def same_result_always(evidence: Evidence) -> Message | None:
    """The answer returns one value in every case, although the right results differ."""
    results = _results(evidence)
    expected_values = {written(expected) for expected, _ in results}
    got_values = {written(got) for _, got in results}
    if len(results) >= CASES_FOR_A_PATTERN and len(got_values) == 1 and len(expected_values) > 1:
        _, got = results[0]
        return Message("same_result_always", value=shown(got))
    return None


def returns_what_it_was_given(evidence: Evidence) -> Message | None:
    """The answer returns one of its arguments, unchanged, in every case."""
    if len(_results(evidence)) < CASES_FOR_A_PATTERN:
        return None
    for name in evidence.case.arguments:
        if all(same(case.arguments[name], got.result) for case, got in _calls(evidence).items()):
            return Message("returns_what_it_was_given", name=evidence.students_name_for(name))
    return None


def always_off_by(evidence: Evidence) -> Message | None:
    """Every wrong result is a whole number that is off by the same amount."""
    results = _results(evidence)
    if not all(type(each) is int for pair in results for each in pair):
        return None
    gaps = [got - expected for expected, got in results if got != expected]
    if len(gaps) >= CASES_FOR_A_PATTERN and len(set(gaps)) == 1:
        kind = "always_too_big" if gaps[0] > 0 else "always_too_small"
        return Message(kind, amount=abs(gaps[0]), wrong=len(gaps), cases=len(results))
    return None


def wrong_items(evidence: Evidence) -> Message | None:
    """Every wrong list is wrong in one way: in its order, by extra items, or by missing ones."""
    pairs = [pair for pair in _results(evidence) if not same(*pair)]
    if not pairs or not all(is_a_sequence(each) for pair in pairs for each in pair):
        return None
    counts = [(counted(expected), counted(got)) for expected, got in pairs]
    wanted, given = counted(evidence.compared.expected), counted(evidence.compared.got)
    if all(got == expected for expected, got in counts):
        return Message("items_out_of_order")
    if all(got > expected for expected, got in counts):  # all the right items, and more
        [extra, *_] = given - wanted
        return Message("items_repeated" if extra in wanted else "extra_items", value=extra)
    if all(got < expected for expected, got in counts):
        [missing, *_] = wanted - given
        return Message("missing_items", value=missing)
    return None


def wrong_type(evidence: Evidence) -> Message | None:
    """The result, or a part of it, has another type than the expected one."""
    expected, got, parameter = evidence.compared
    if expected is None or got is None or (type(expected), type(got)) == (float, int):
        return None  # a whole number would do for a decimal, if it were the right one
    if type(expected) is type(got):
        subject = Message("the_argument", name=parameter) if parameter else Message("your_result")
        return _wrong_part(expected, got, subject)
    if type(expected) is str and type(got) is tuple and any(type(each) is str for each in got):
        return Message("commas_make_a_tuple")
    return Message("returns_another_type", got=noun_for(got), expected=noun_for(expected))


def _wrong_part(expected: Any, got: Any, subject: str) -> Message | None:
    """Look inside for an item of the wrong type, such as "2" in [1, "2"] where [1, 2] is right."""
    if type(expected) is not type(got):
        nouns = {"got": noun_for(got), "expected": noun_for(expected)}
        return Message("holds_another_type", subject=subject, value=shown(got), **nouns)
    if isinstance(expected, dict):
        pairs = [(expected[key], got[key]) for key in expected if key in got]
    elif isinstance(expected, list | tuple) and len(set(map(type, expected))) == 1:
        odd = [(expected[0], item) for item in got if type(item) is not type(expected[0])]
        pairs = odd or list(zip(expected, got, strict=False))
    else:
        return None
    return next((_wrong_part(*pair, subject) for pair in pairs if not same(*pair)), None)
