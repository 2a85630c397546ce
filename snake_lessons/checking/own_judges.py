"""The judges of a teacher's own exercises, whose tasks are known only by what a solution does."""

import math
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from snake_lessons.checking.exercise import Case, Problem, Trial
from snake_lessons.checking.judges import by_changes, by_result, wrong_arguments, wrong_result
from snake_lessons.checking.values import same
from snake_lessons.locale import Message, kind_of


def by_what_it_does(
    trial: Trial,
    result: bool = True,
    changes: Collection[str] = (),
    keeps: Collection[str] = ("board",),
    prints: bool = False,
    tolerance: float | None = None,
) -> Problem | None:
    """The options say what the solution was seen to do. With no tolerance, numbers are exact."""
    expected, got = trial.expected, trial.got
    if tolerance is not None:
        got = got._replace(result=_rounded_to(expected.result, got.result, tolerance))
        got = got._replace(after=_rounded_to(expected.after, got.after, tolerance))
    changeable = [name for name in trial.before if name in changes or name in keeps]
    if problem := wrong_arguments(replace(trial, got=got), changeable):
        return problem
    if result and (problem := wrong_result(expected.result, got.result)):
        is_misworded = kind_of(problem.message) == "list_for_a_position"
        return replace(problem, message=Message("wrong_result")) if is_misworded else problem
    if prints and _lines(expected.printed) != _lines(got.printed):
        message = Message("wrong_print" if got.printed.strip() else "printed_nothing")
        return Problem(message, None, None, expected.printed, got.printed)
    return None


def in_any_order(trial: Trial) -> Problem | None:
    """For a list whose order is free."""
    expected, got = trial.expected.result, trial.got.result
    are_lists = isinstance(expected, list) and isinstance(got, list)
    is_shuffled = are_lists and same(sorted(expected, key=repr), sorted(got, key=repr))
    return by_what_it_does(trial, result=not is_shuffled)


def _lines(printed: str) -> list[str]:
    """Without the spaces that nobody can see."""
    return [line.rstrip() for line in printed.rstrip().splitlines()]


def _rounded_to(expected: Any, got: Any, tolerance: float) -> Any:
    """Adding in another order changes a float's last digits, and is no mistake."""
    if {type(expected), type(got)} in ({float}, {int, float}):
        is_in_range = max(abs(expected), abs(got)) < 1e308  # a whole number may be far beyond
        return expected if is_in_range and math.isclose(expected, got, abs_tol=tolerance) else got
    if type(expected) is type(got) and type(got) in (list, tuple) and len(expected) == len(got):
        pairs = zip(expected, got, strict=True)
        return type(got)(_rounded_to(*pair, tolerance) for pair in pairs)
    if type(expected) is type(got) is dict:
        return {key: _rounded_to(expected.get(key), got[key], tolerance) for key in got}
    return got


# What `snake_lessons.author` offers for a judge, which therefore needs no import in a handout.
JUDGES_TOOLS = {
    each.__name__: each for each in (Case, Problem, Trial, by_changes, by_result, in_any_order)
}
