"""What a teacher imports to set work in their own notebook. See docs/your-own-course.md."""

import atexit
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from importlib import invalidate_caches
from pathlib import Path
from random import Random
from typing import Any

import snake_lessons
from snake_lessons.course.scenes import Case, Script
from snake_lessons.engine.exercise import Problem, Trial
from snake_lessons.engine.judges import by_changes, by_result
from snake_lessons.engine.own_judges import in_any_order
from snake_lessons.engine.values import File
from snake_lessons.notebook.handouts import SOLUTIONS
from snake_lessons.notebook.session import Session
from snake_lessons.notebook.storage import UserError
from snake_lessons.notebook.supplies import files_in, write_files
from snake_lessons.teacher.release import tasks
from snake_lessons.teacher.release.cases import (
    Broken,
    Given,
    Part,
    Question,
    Raises,
    Right,
    add_question,
)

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
    task = tasks.Task(
        solution, examples, hidden, hints, points, parts, generate, judge, pictures, unknown, place
    )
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
    add_question(Question(title, points, rubric, show_rubric))


def _supply_the_files(shell: Any, session: Callable[[], Session]) -> None:
    """Let a teacher's open notebook find the course's files, as a student's will.

    The kernel moves to a temporary folder of copies, so that nothing a cell writes is given out.
    """
    home = Path.cwd()
    if home.name != SOLUTIONS:
        return
    copied: dict[str, bytes] = {}
    scratch = tempfile.mkdtemp(prefix="snake-files-")
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)

    def before_cell(cell: object = None) -> None:
        try:
            files = files_in(home.parent)
        except UserError as error:
            print(error, file=sys.stderr)
            return
        if changed := dict(files.items() - copied.items()):
            tasks.declare(session(), files)  # before chdir, since a session notes its folder
            os.chdir(scratch)
            write_files(Path(scratch), changed)
            copied.update(changed)
            invalidate_caches()

    before_cell()
    shell.events.register("pre_run_cell", before_cell)


if snake_lessons._shell:
    _supply_the_files(snake_lessons._shell, snake_lessons._session)
