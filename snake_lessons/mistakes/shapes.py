"""Compares the type and the shape of what came with what was expected."""

from typing import Any

from snake_lessons.checking.nouns import noun_for, shown
from snake_lessons.checking.values import same
from snake_lessons.locale import Message
from snake_lessons.mistakes.evidence import Evidence


def wrong_type(evidence: Evidence) -> Message | None:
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
