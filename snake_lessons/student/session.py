"""What the kit remembers while one notebook is open, and how it reads that notebook's names."""

import difflib
import sys
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from snake_lessons.checking.exercise import Exercise
from snake_lessons.checking.source import globals_used, is_unwritten
from snake_lessons.checking.verdict import Verdict
from snake_lessons.exercises import EXERCISES
from snake_lessons.views.feedback import show_note
from snake_lessons.workspace.course import Course, CourseError, find_course
from snake_lessons.workspace.progress import Progress
from snake_lessons.workspace.saved_code import SavedCode

Name = str | Callable[..., Any]


class Session:
    def __init__(self) -> None:
        self.move_to(Path.cwd())  # a kernel starts in its notebook's folder

    def move_to(self, folder: Path) -> None:
        self.folder = folder
        self.progress = Progress(folder, show_note)
        self.saved_code = SavedCode(folder, show_note)
        self.hints_given: Counter[str] = Counter()
        self.last_failed: dict[str, object] = {}
        self.on_verdict: Callable[[Verdict], None] = lambda verdict: None

    def course(self) -> Course:
        try:
            return find_course(None, self.folder)
        except CourseError as error:
            show_note("Please tell your instructor about this. Checks still work.", str(error))
            return Course(solutions=False)


session = Session()


def callers_names() -> dict[str, Any]:
    """The names of the cell that called the function that calls this."""
    return sys._getframe(2).f_globals


def exercise_called(name: Name) -> Exercise:
    wanted = str(getattr(name, "__name__", name))
    if wanted in EXERCISES:
        return EXERCISES[wanted]
    [nearest] = difflib.get_close_matches(wanted, EXERCISES, n=1, cutoff=0)
    raise ValueError(f'There is no exercise called "{wanted}". Did you mean "{nearest}"?')


def unwritten(functions: Mapping[str, object]) -> list[str]:
    """Those of the functions, and of the exercises that they call, that have no code yet."""
    used = dict(functions)
    for function in functions.values():
        used |= {name: each for name, each in globals_used(function).items() if name in EXERCISES}
    return [name for name, function in used.items() if function is None or is_unwritten(function)]


def is_waiting_for(functions: Mapping[str, object]) -> bool:
    """If any of them is unwritten, say so under the cell."""
    missing = unwritten(functions)
    if missing:
        names = ", ".join(f"`{name}`" for name in missing)
        text = "Write that code and run its cell. Then run this cell again."
        show_note(f"This cell is waiting for {names}.", text, tone="not_attempted")
    return bool(missing)
