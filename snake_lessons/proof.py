"""Makes a solution notebook fail loudly, so that nbval cannot pass while checking nothing."""

import random
from dataclasses import replace
from pathlib import Path

from snake_lessons import _session
from snake_lessons.engine.verdict import Verdict, verdict_text
from snake_lessons.notebook.session import Session


def _insist(verdict: Verdict) -> None:
    if verdict.status != "passed":
        raise AssertionError(verdict_text(verdict))


def begin() -> None:
    """From here on a failed check raises, food repeats from run to run, and nothing is kept."""
    random.seed(0)
    if _session().screen:
        import atexit
        import shutil
        import tempfile

        scratch = tempfile.mkdtemp(prefix="snake-lessons-")
        atexit.register(shutil.rmtree, scratch, ignore_errors=True)
        Session.current = replace(_session(), folder=Path(scratch), on_verdict=_insist)


def assert_all_passed(lesson: str) -> None:
    session = _session()
    names = session.catalogue.lessons[lesson]
    if unchecked := [name for name in names if name not in session.passed]:
        raise AssertionError(f"These exercises have not passed a check: {', '.join(unchecked)}.")
    print(f"All {len(names)} exercises of {lesson} passed.")
