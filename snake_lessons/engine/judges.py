"""The usual judges. A judge looks at one `Trial`, and returns a `Problem`, or None if all is well.

An exercise with many right results brings its own.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from snake_lessons.engine.exercise import Problem, Trial
from snake_lessons.engine.pictures import is_grid
from snake_lessons.engine.values import same, written
from snake_lessons.locale import Message, kind_of


def difference(trial: Trial, message: str, expected: Any, got: Any) -> Problem:
    """Set two values side by side, as pictures where the course can picture them."""
    expected_grid, got_grid = trial.case.pictures.grids(expected, got)
    if not expected_grid:  # then what came only looks like a picture, as a list of pairs does
        got_grid = None
    if got_grid and is_grid(expected) and is_grid(got):  # the pictures show all that there is
        return Problem(message, expected_grid, got_grid)
    return Problem(message, expected_grid, got_grid, written(expected), written(got))


def unwanted(message: str, wanted: str, got: Any) -> Problem:
    """A problem that sets words for what is wanted beside the value that came."""
    return Problem(message, expected_text=wanted, got_text=written(got))


def nothing_returned(wanted: str) -> Problem:
    """The problem when no result came, and many would have been right."""
    return unwanted(Message("returned_none"), wanted, None)


def named(problem: Problem) -> Problem:
    """Count a problem as a kind of mistake, since its own sentence tells the cause."""
    return replace(problem, kind=kind_of(problem.message))


def wrong_result(trial: Trial) -> Problem | None:
    """Compare what the answer and the model returned."""
    expected, got = trial.expected.result, trial.got.result
    if same(expected, got):
        return None
    if got is None:
        return difference(trial, Message("returned_none"), expected, got)
    message = trial.case.pictures.remark(expected, got) or Message("wrong_result")
    return difference(trial, message, expected, got)


def wrong_arguments(trial: Trial, names: Iterable[str] | None = None) -> Problem | None:
    """Compare the lists that were passed in, as the answer and the model left them."""
    for name in trial.before if names is None else names:
        before, expected, got = (
            each[name] for each in (trial.before, trial.expected.after, trial.got.after)
        )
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
    return wrong_arguments(trial, changeable[:1])


def by_result(trial: Trial) -> Problem | None:
    """The usual judge: the right result, and the course's subject left as the model leaves it."""
    subject = trial.case.pictures.subject
    change, result = wrong_arguments(trial, trial.before.keys() & {subject}), wrong_result(trial)
    if change and result and change.got_text is None:
        return replace(change, expected_text=result.expected_text, got_text=result.got_text)
    if result and not change and not same(trial.before, trial.expected.after):
        after = trial.expected.after.get(subject)
        return replace(result, expected_grid=after, got_grid=after)
    return change or result


def in_any_order(trial: Trial) -> Problem | None:
    """Judge a function that returns a list whose order is free."""
    expected, got = trial.expected.result, trial.got.result
    if isinstance(got, list) and same(sorted(expected, key=repr), sorted(got, key=repr)):
        return wrong_arguments(trial)
    return by_result(trial)
