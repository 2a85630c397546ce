"""The usual judges. A judge looks at one `Trial`, and returns a `Problem`, or None if all is well.

A trial holds the arguments `before` the call, and the model's call (`expected`) beside the
student's (`got`). An exercise that has many right results brings a judge of its own.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from snake_lessons.engine.exercise import Problem, Trial
from snake_lessons.engine.pictures import is_grid
from snake_lessons.engine.values import same, written
from snake_lessons.locale import Message, kind_of


def difference(trial: Trial, message: str, expected: Any, got: Any) -> Problem:
    """Make a problem that shows two values side by side, as pictures where the course has them."""
    expected_grid, got_grid = trial.case.pictures.grids(expected, got)
    if not expected_grid:  # then `got` only looks like a grid, as a list of pairs may
        got_grid = None
    if got_grid and is_grid(expected) and is_grid(got):  # the pictures show all that there is
        return Problem(message, expected_grid, got_grid)
    return Problem(message, expected_grid, got_grid, written(expected), written(got))


def problem_in_words(message: str, wanted: str, got: Any) -> Problem:
    """Make a problem that describes the right result in words, such as "an even number"."""
    return Problem(message, expected_text=wanted, got_text=written(got))


def nothing_returned(wanted: str) -> Problem:
    """Make the problem for an answer that returned None. `wanted` describes a right result."""
    return problem_in_words(Message("returned_none"), wanted, None)


def named(problem: Problem) -> Problem:
    """Mark a problem as already diagnosed, because its message tells the cause."""
    return replace(problem, kind=kind_of(problem.message))


def _problem_with_result(trial: Trial) -> Problem | None:
    """Return a problem if the answer's result is not the model's, and otherwise None."""
    expected, got = trial.expected.result, trial.got.result
    if same(expected, got):
        return None
    if got is None:
        return difference(trial, Message("returned_none"), expected, got)
    message = trial.case.pictures.remark(expected, got) or Message("wrong_result")
    return difference(trial, message, expected, got)


def problem_with_arguments(trial: Trial, names: Iterable[str] | None = None) -> Problem | None:
    """Return a problem if a list argument was not left as the model leaves it, or else None."""
    for name in trial.before if names is None else names:
        before = trial.before[name]
        expected, got = trial.expected.after[name], trial.got.after[name]
        if not isinstance(before, list | dict | set) or same(expected, got):
            continue
        if same(before, expected):
            message = Message("argument_changed", name=name)
        elif same(before, got):
            message = Message("argument_unchanged", name=name)
        else:
            message = Message("wrong_argument", name=name)
        return difference(trial, message, expected, got)
    return None


def by_changes(trial: Trial) -> Problem | None:
    """Judge a function that changes its first list in place. It may return anything."""
    changeable = [name for name, value in trial.before.items() if isinstance(value, list)]
    return problem_with_arguments(trial, changeable[:1])


def by_result(trial: Trial) -> Problem | None:
    """The usual judge: the right result, and the pictured argument left as the model leaves it."""
    subject = trial.case.pictures.subject
    bad_change = problem_with_arguments(trial, trial.before.keys() & {subject})
    bad_result = _problem_with_result(trial)
    if bad_change and bad_result and bad_change.got_text is None:  # there is room to show both
        expected, got = bad_result.expected_text, bad_result.got_text
        return replace(bad_change, expected_text=expected, got_text=got)
    if bad_result and not bad_change and not same(trial.before, trial.expected.after):
        after = trial.expected.after.get(subject)  # show that the change itself was right
        return replace(bad_result, expected_grid=after, got_grid=after)
    return bad_change or bad_result


def in_any_order(trial: Trial) -> Problem | None:
    """Judge a function that returns a list whose order is free."""
    expected, got = trial.expected.result, trial.got.result
    if isinstance(got, list) and same(sorted(expected, key=repr), sorted(got, key=repr)):
        return problem_with_arguments(trial)  # since the result is right
    return by_result(trial)
