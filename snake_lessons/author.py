"""For a teacher's own notebook. docs/your-own-course.md is its guide."""

import sys
from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any

import snake_lessons
from snake_lessons.course.scenes import Case, Script
from snake_lessons.engine.exercise import Problem, Trial
from snake_lessons.engine.judges import by_changes, by_result
from snake_lessons.engine.own_judges import in_any_order
from snake_lessons.engine.values import File
from snake_lessons.teacher.release import editing, questions, tasks
from snake_lessons.teacher.release.cases import Broken, Given, Part, Raises, Right

__all__ = [
    "Broken",
    "Case",
    "File",
    "Part",
    "Problem",
    "Raises",
    "Right",
    "Script",
    "Trial",
    "by_changes",
    "by_result",
    "exercise",
    "in_any_order",
    "question",
]


def exercise(
    solution: Callable[..., Any],
    examples: Sequence[Given] = (),
    hidden: Sequence[Given] = (),
    hints: Sequence[str] = (),
    *,
    points: float | None = None,
    parts: Sequence[Part] = (),
    generate: Callable[[Random], Given] | None = None,
    judge: Callable[[Trial], Problem | str | bool | None] | None = None,
    pictures: bool | None = None,
    **unknown: object,
) -> None:
    """Make an exercise of a function or a class. A plain case is a tuple of arguments.

    Students get the examples, the hints and the judge. The hidden cases, the parts' cases and those
    that `generate` makes are only for marking. `pictures` says whether a list of lists is a board.
    """
    caller = sys._getframe(1)
    place = tasks.Place(caller.f_code.co_filename, caller.f_lineno, caller.f_globals)
    options = hints, points, parts, generate, judge, pictures, unknown
    task = tasks.Task(solution, examples, hidden, *options, place)
    tasks.add(snake_lessons._session(), task, snake_lessons.__all__)


def question(
    title: str = "",
    *,
    points: float | None = None,
    rubric: Mapping[str, float] = {},
    show_rubric: bool = False,
) -> None:
    """Have a person mark the cell above: code, which needs a title, or a written answer.

    `rubric` gives the points for each thing to look for. Students see it only with `show_rubric`.
    """
    questions.ask(questions.Question(title, points, rubric, show_rubric))


if snake_lessons._shell:
    editing.supply_the_files(snake_lessons._shell, snake_lessons._session)
