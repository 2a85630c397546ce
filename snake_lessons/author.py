"""For a teacher's own notebook. docs/your-own-course.md is its guide."""

import sys
from collections.abc import Callable, Sequence
from random import Random
from typing import Any

import snake_lessons
from snake_lessons.checking.exercise import Case, Problem, Trial
from snake_lessons.checking.judges import by_changes, by_result
from snake_lessons.checking.own_judges import in_any_order
from snake_lessons.teaching.authoring import tasks

__all__ = ["Case", "Problem", "Trial", "by_changes", "by_result", "exercise", "in_any_order"]


def exercise(
    solution: Callable[..., Any],
    examples: Sequence[tuple[Any, ...] | Case] = (),
    hidden: Sequence[tuple[Any, ...] | Case] = (),
    hints: Sequence[str] = (),
    *,
    points: float | None = None,
    generate: Callable[[Random], tuple[Any, ...] | Case] | None = None,
    judge: Callable[[Trial], Problem | str | bool | None] | None = None,
    pictures: bool | None = None,
) -> None:
    """Make an exercise of a function. Each case is a tuple of arguments, or a Case.

    Students get the examples, the hints and the judge. The hidden cases, and those that `generate`
    makes, are used only for marking. `pictures` says whether a list of lists is a Snake board.
    """
    caller = sys._getframe(1)
    place = caller.f_code.co_filename, caller.f_lineno
    task = tasks.Task(solution, examples, hidden, hints, points, generate, judge, pictures, place)
    tasks.add(snake_lessons._session(), task, snake_lessons.__all__)
