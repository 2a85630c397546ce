"""What the buttons above a lesson do, once the page has saved every open notebook."""

import base64
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path, PurePosixPath
from types import ModuleType

from snake_lessons.locale import language
from snake_lessons.student.session import Session
from snake_lessons.workspace.course import Course, course_in
from snake_lessons.workspace.errors import UserError
from snake_lessons.workspace.export import FILE_NAME, export
from snake_lessons.workspace.folder import ZIP_NAME, holds_lessons, reset_lesson, update_lesson
from snake_lessons.workspace.handouts import with_handouts
from snake_lessons.workspace.restoring import restore

HandIn = Callable[[Path], tuple[list[str], Path | None]]


def press(
    session: Session, game: ModuleType, hand_in: HandIn, button: str, notebook: str, value: str
) -> str:
    """JSON for the page: `lines`, and any `file`. Paths start from the folder that it serves.

    `value` is the lesson, or else the zip to restore: its name, a slash, and itself in base 64.
    """
    place = PurePosixPath(notebook)
    # A notebook that was moved into a subfolder still belongs to the course above it.
    folders = dict(zip(place.parents, [session.folder, *session.folder.parents], strict=False))
    catalogue = with_handouts(session.catalogue, session.folder)
    homes = [key for key, each in folders.items() if holds_lessons(each, catalogue.lessons)]
    home = homes[-1] if homes else place.parent
    try:
        if button == "reset":
            course, target = Course(catalogue), session.folder / place.name
            lines, file = reset_lesson(target, course, value), None
        elif button == "update":
            lines, file = [update_lesson(catalogue, value, session.folder) or ""], None
        elif button == "restore":
            lines, file = _restore(session, value, folders[home]), None
        elif button == "export":
            lines, file = _export(session, game, folders[home])
        else:
            lines, file = hand_in(folders[home])
    except UserError as error:
        return json.dumps({"lines": [str(error)], "failed": True})
    return json.dumps({"lines": lines, "file": file and str(home / file.name)})


def _export(session: Session, game: ModuleType, folder: Path) -> tuple[list[str], Path | None]:
    Session.current = at_home = replace(session, folder=folder)  # saved code calls `bring`
    try:
        return export(game, at_home.saved_code, folder, folder / FILE_NAME)
    finally:
        Session.current = session


def _restore(session: Session, upload: str, folder: Path) -> list[str]:
    name, _, content = upload.partition("/")
    with tempfile.TemporaryDirectory() as scratch:
        (source := Path(scratch, name)).write_bytes(base64.b64decode(content))
        return restore(source, folder, course_in(session.catalogue, folder))


def hand_in_from_outside(folder: Path) -> tuple[list[str], Path | None]:
    """In a process of its own, since the grader has no place in a student's kernel."""
    spoken = ["--language", language()]
    done = subprocess.run(
        [sys.executable, "-P", "-m", "snake_lessons.cli", "submit", folder, *spoken],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        env=os.environ | {"PYTHONIOENCODING": "utf-8"},
    )
    if done.returncode:
        return done.stderr.splitlines(), None
    return done.stdout.splitlines(), folder / ZIP_NAME
