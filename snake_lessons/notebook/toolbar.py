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

from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.locale import language, speak
from snake_lessons.notebook.export import FILE_NAME, export
from snake_lessons.notebook.folder import ZIP_NAME, copy_lessons, reset_lesson, update_lesson
from snake_lessons.notebook.handouts import title_of, with_handouts
from snake_lessons.notebook.history import holds_lessons, lessons_kept
from snake_lessons.notebook.language import remember
from snake_lessons.notebook.restorer import restore
from snake_lessons.notebook.session import Session
from snake_lessons.notebook.settings import Course, course_in, known_language
from snake_lessons.notebook.storage import UserError, explaining
from snake_lessons.notebook.versions import Versions

HandIn = Callable[[Path], tuple[list[str], Path | None]]


def press(
    session: Session, game: ModuleType, hand_in: HandIn, button: str, notebook: str, value: str
) -> str:
    """Do what a button asks, and answer the page in JSON: `lines`, and any `file`.

    `notebook` and `file` are paths from the folder that JupyterLab serves. `value` is the lesson,
    or a language's code, or what `_restore` or `_versions` takes.
    """
    place = PurePosixPath(notebook)
    # A notebook that was moved into a subfolder still belongs to the course above it.
    folders = dict(zip(place.parents, [session.folder, *session.folder.parents], strict=False))
    lessons = with_handouts(session.catalogue, session.folder).lessons
    homes = [key for key, each in folders.items() if holds_lessons(each, lessons)]
    home = homes[-1] if homes else place.parent
    folder, path = folders[home], session.folder / place.name
    file = None
    catalogue = with_handouts(session.catalogue, folder, session.folder)
    try:
        if button == "versions":
            return json.dumps(_versions(catalogue, folder, **json.loads(value)))
        if button == "reset":
            lines = reset_lesson(Course(catalogue), value, folder, path)
        elif button == "update":
            lines = update_lesson(catalogue, value, folder, path)
        elif button == "language":
            lines = _change_language(course_in(catalogue, folder), folder, value)
        elif button == "restore":
            lines = _restore(session, value, folder)
        elif button == "export":
            lines, file = _export(session, game, folder)
        else:
            lines, file = hand_in(folder)
    except UserError as error:
        return json.dumps({"lines": [str(error)], "failed": True})
    return json.dumps({"lines": lines, "file": file and str(home / file.name)})


def _versions(
    catalogue: Catalogue, folder: Path, lesson: str, name: str = "", place: int | None = None
) -> dict[str, object]:
    """List the versions. Or bring back the named one: whole, or only the cell at one place."""
    versions = Versions(catalogue, folder, lesson)
    if name and place is None:
        return {"lines": [versions.bring_back(versions.called(name))]}
    if name and place is not None:
        return {"lines": [versions.take(versions.called(name), place)]}
    titles = {each: title_of(catalogue, each) for each in sorted({lesson, *lessons_kept(folder)})}
    return {"versions": versions.for_the_page(), "titles": titles}


def _change_language(course: Course, folder: Path, code: str) -> list[str]:
    speak(known_language(code))
    news = copy_lessons(folder, course._replace(path=None))
    with explaining("cannot_save_lessons", folder=folder):
        remember(folder, language())
    return news


def _export(session: Session, game: ModuleType, folder: Path) -> tuple[list[str], Path | None]:
    Session.current = at_home = replace(session, folder=folder)  # saved code calls `bring`
    try:
        return export(game, at_home.saved_code, at_home.given_out(), folder, folder / FILE_NAME)
    finally:
        Session.current = session


def _restore(session: Session, upload: str, folder: Path) -> list[str]:
    """Restore an uploaded zip. `upload` is its name, a slash, and itself in base 64."""
    name, _, content = upload.partition("/")
    with tempfile.TemporaryDirectory() as scratch:
        (source := Path(scratch, name)).write_bytes(base64.b64decode(content))
        return restore(source, folder, course_in(session.catalogue, folder))


def hand_in_from_outside(folder: Path) -> tuple[list[str], Path | None]:
    """Run `submit` in a process of its own, since the grader has no place in a student's kernel."""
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
