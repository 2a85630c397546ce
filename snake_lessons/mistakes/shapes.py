"""Compares the type and the shape of what came with what was expected."""

from collections import Counter
from typing import Any

from snake_lessons.checking.scripts import Script
from snake_lessons.checking.values import same, written
from snake_lessons.game.grids import is_grid
from snake_lessons.locale import Message
from snake_lessons.mistakes.evidence import Evidence
from snake_lessons.mistakes.nouns import is_a_function, noun_for, shown


def compared(evidence: Evidence) -> tuple[Any, Any, str] | None:
    """The two values that the judge set side by side, and the name of the parameter, if it is one."""
    trial, problem = evidence.failure.trial, evidence.failure.problem
    if not trial or evidence.failure.fault:
        return None
    if isinstance(trial.case, Script):
        pairs = zip(trial.expected.result, trial.got.result, strict=True)
        return next(((ours, theirs, "") for ours, theirs in pairs if not same(ours, theirs)), None)
    parts = [(trial.expected.after[name], trial.got.after[name], name) for name in trial.before]
    for expected, got, name in [(trial.expected.result, trial.got.result, ""), *parts]:
        is_shown = problem.got_text in (written(got), got) or (
            is_grid(got) and problem.got_grid == got
        )
        if (
            is_shown
            and not same(expected, got)
            and (name or expected is not None or got is not None)
        ):
            return expected, got, name
    return None


def wrong_type(evidence: Evidence) -> Message | None:
    if not (found := compared(evidence)):
        return None
    expected, got, name = found
    if expected is None or got is None:
        return None
    if is_a_function(got):
        return Message("returns_a_function")
    if type(expected) is not type(got) and not name:
        nouns = {"got": noun_for(got), "expected": noun_for(expected)}
        if isinstance(expected, str) and isinstance(got, tuple) and isinstance(got[0], str):
            return Message("commas_make_a_tuple")
        return Message("returns_another_type", **nouns)
    return _wrong_items(expected, got, name)


def _wrong_items(expected: Any, got: Any, name: str) -> Message | None:
    subject = Message("the_argument", name=name) if name else Message("your_result")
    while isinstance(expected, list | tuple) and type(got) is type(expected) and expected and got:
        kinds = {type(item) for item in expected}
        odd = [item for item in got if type(item) not in kinds]
        if odd and is_grid(expected) and not any(isinstance(item, list) for item in got):
            if not isinstance(odd[0], tuple | str):
                return Message("flat_for_rows", subject=subject)
        if odd and len(kinds) == 1:
            nouns = {"got": noun_for(odd[0]), "expected": noun_for(expected[0])}
            return Message("holds_another_type", subject=subject, value=shown(odd[0]), **nouns)
        pairs = zip(expected, got, strict=False)
        expected, got = next((pair for pair in pairs if not same(*pair)), (None, None))
    if isinstance(expected, dict) and isinstance(got, dict):
        missing, extra = (
            [key for key in a if key not in b] for a, b in [(expected, got), (got, expected)]
        )
        if missing and extra and len(expected) == len(got):
            return Message(
                "wrong_key", subject=subject, got=shown(extra[0]), expected=shown(missing[0])
            )
        for key in [
            key for key in expected if key in got and type(got[key]) is not type(expected[key])
        ]:
            nouns = {"got": noun_for(got[key]), "expected": noun_for(expected[key])}
            return Message("holds_another_type", subject=subject, value=shown(got[key]), **nouns)
    return None


def wrong_size(evidence: Evidence) -> Message | None:
    match compared(evidence):
        case (expected, got, _) if is_grid(expected) and is_grid(got):
            widths = set(map(len, got))
            if len(widths) == 1 and (len(got), *widths) != (len(expected), len(expected[0])):
                sizes = {"rows": len(got), "cells": len(got[0])}
                return Message("wrong_size", **sizes, height=len(expected), width=len(expected[0]))
    return None


def counted(items: Any) -> Counter[str]:
    return Counter(map(written, items))
