"""Diagnoses about the results alone: their type, and what they have in common in all cases."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from snake_lessons.engine.diagnosis.evidence import Evidence
from snake_lessons.engine.exercise import Call, Case
from snake_lessons.engine.repair.search import is_a_sequence
from snake_lessons.engine.values import noun_for, same, shown, written
from snake_lessons.locale import Message, kind_of

FEWEST_CASES = 4


def counted(items: Iterable[Any]) -> Counter[str]:
    """How often each item occurs. They need not be hashable."""
    return Counter(map(written, items))


def _calls(evidence: Evidence) -> dict[Case, Call]:
    """What the answer did, wherever it came back. Where it passed, it did what the model does."""
    calls = {}
    for case, failure in evidence.outcomes.items():
        if failure is None:
            calls[case] = evidence.exercise.expect(case)
        elif failure.trial:
            calls[case] = failure.trial.got
    return calls


def _results(evidence: Evidence) -> list[tuple[Any, Any]]:
    """What was expected and what came, in each case. Empty unless only results are wrong."""
    failures = filter(None, evidence.outcomes.values())
    kinds = {kind_of(failure.problem.message) for failure in failures}
    if not kinds or not kinds <= {"wrong_result", "returned_none"}:
        return []
    return [
        (evidence.exercise.expect(case).result, got.result)
        for case, got in _calls(evidence).items()
    ]


def same_result_always(evidence: Evidence) -> Message | None:
    results = _results(evidence)
    ours, theirs = (counted(pair[side] for pair in results) for side in (0, 1))
    if len(results) >= FEWEST_CASES and len(theirs) == 1 < len(ours):
        return Message("same_result_always", value=shown(results[0][1]))
    for name in evidence.case.arguments if len(results) >= FEWEST_CASES else []:
        if all(same(case.arguments[name], got.result) for case, got in _calls(evidence).items()):
            return Message("returns_what_it_was_given", name=evidence.their_name_for(name))
    return None


def always_off_by(evidence: Evidence) -> Message | None:
    results = _results(evidence)
    if not all(type(each) is int for pair in results for each in pair):
        return None
    gaps = [got - expected for expected, got in results if got != expected]
    if len(gaps) >= FEWEST_CASES and len(set(gaps)) == 1:
        kind = "always_too_big" if gaps[0] > 0 else "always_too_small"
        return Message(kind, amount=abs(gaps[0]), wrong=len(gaps), cases=len(results))
    return None


def wrong_items(evidence: Evidence) -> Message | None:
    """Every list that is wrong is wrong in the same way."""
    pairs = [pair for pair in _results(evidence) if not same(*pair)]
    if not pairs or not all(is_a_sequence(each) for pair in pairs for each in pair):
        return None
    expected, got = map(counted, evidence.compared[:2])
    counts = [(counted(ours), counted(theirs)) for ours, theirs in pairs]
    if all(ours == theirs for ours, theirs in counts):
        return Message("items_out_of_order")
    if all(ours < theirs for ours, theirs in counts):
        [extra, *_] = got - expected
        return Message("items_repeated" if extra in expected else "extra_items", value=extra)
    if all(ours > theirs for ours, theirs in counts):
        [missing, *_] = expected - got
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
    """Follows the first difference inwards."""
    if type(expected) is not type(got):
        nouns = {"got": noun_for(got), "expected": noun_for(expected)}
        return Message("holds_another_type", subject=subject, value=shown(got), **nouns)
    if isinstance(expected, dict):
        pairs = [(expected[key], got[key]) for key in expected if key in got]
    elif isinstance(expected, list | tuple) and len({*map(type, expected)}) == 1:
        odd = [(expected[0], item) for item in got if type(item) is not type(expected[0])]
        pairs = odd or list(zip(expected, got, strict=False))
    else:
        return None
    return next((_wrong_part(*pair, subject) for pair in pairs if not same(*pair)), None)
