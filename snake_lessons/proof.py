"""Makes a built-in lesson's solution notebook fail loudly when it is run as a test, by nbval.

Each begins with `begin()` and ends with `assert_all_passed`, so it cannot pass by checking nothing.
"""

import random
from dataclasses import replace
from pathlib import Path

from snake_lessons import _session
from snake_lessons.engine.verdict import Verdict, verdict_text
from snake_lessons.notebook.session import Session


def _raise_unless_passed(verdict: Verdict) -> None:
    if verdict.status != "passed":
        raise AssertionError(verdict_text(verdict))


def begin() -> None:
    """From here on a failed check raises, random food repeats, and no work or file is kept."""
    random.seed(0)
    if _session().screen:  # the grader's session has none, and is left alone
        import atexit
        import os
        import shutil
        import tempfile

        scratch = tempfile.mkdtemp(prefix="snake-lessons-")
        atexit.register(shutil.rmtree, scratch, ignore_errors=True)
        atexit.register(os.chdir, Path.cwd())  # first, or Windows would not remove the folder
        os.chdir(scratch)
        Session.current = replace(_session(), folder=Path(scratch), on_verdict=_raise_unless_passed)


def export_game() -> None:
    """Do what the button "Export game" does, and print nothing."""
    if (session := _session()).screen:
        from snake_lessons.course import terminal_game
        from snake_lessons.notebook.export import FILE_NAME, export

        folder = session.folder
        export(terminal_game, session.saved_code, session.course(), folder, folder / FILE_NAME)


def assert_all_passed(lesson: str) -> None:
    session = _session()
    names = session.catalogue.lessons[lesson]
    if unchecked := [name for name in names if name not in session.passed]:
        raise AssertionError(f"These exercises have not passed a check: {', '.join(unchecked)}.")
    print(f"All {len(names)} exercises of {lesson} passed.")
