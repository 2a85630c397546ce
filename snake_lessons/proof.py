"""Makes a solution notebook fail loudly, so that nbval cannot pass while checking nothing."""

import logging
import random
import tempfile
from pathlib import Path

from snake_lessons.checking.verdict import Verdict
from snake_lessons.exercises import LESSONS
from snake_lessons.student.session import session
from snake_lessons.views.text import verdict_text

_passed: set[str] = set()
_scratch = tempfile.TemporaryDirectory(prefix="snake-lessons-")


def _insist(verdict: Verdict) -> None:
    if verdict.status != "passed":
        raise AssertionError(verdict_text(verdict))
    _passed.add(verdict.exercise)


def begin() -> None:
    """From here on a failed check raises, food repeats from run to run, and nothing is kept."""
    random.seed(0)
    logging.getLogger("matplotlib").setLevel(logging.ERROR)  # it may mention its font cache
    session.move_to(Path(_scratch.name))
    session.on_verdict = _insist


def assert_all_passed(lesson: str) -> None:
    unchecked = [exercise.name for exercise in LESSONS[lesson] if exercise.name not in _passed]
    if unchecked:
        raise AssertionError(f"These exercises have not passed a check: {', '.join(unchecked)}.")
    print(f"All {len(LESSONS[lesson])} exercises of {lesson} passed.")
