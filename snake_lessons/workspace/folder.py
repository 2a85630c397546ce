"""Copies, updates and resets the lessons in a student's folder, without losing any work."""

import glob
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from snake_lessons.checking.catalogue import Catalogue
from snake_lessons.locale import Message, language, retold, speaking
from snake_lessons.workspace.course import (
    FILE_NAME,
    Course,
    given_notebook,
    notebook_of,
    settings_for_students,
)
from snake_lessons.workspace.errors import UserError, explaining
from snake_lessons.workspace.handouts import handouts_in
from snake_lessons.workspace.language import edition_of
from snake_lessons.workspace.notebooks import Notebook, notebook_at, read_notebook
from snake_lessons.workspace.storage import keep_copy, prepare_folder, unused_name, write_whole
from snake_lessons.workspace.switching import in_the_other_edition
from snake_lessons.workspace.updating import carried_over

ZIP_NAME = "snake-submission.zip"


def default_folder() -> Path:
    # Not under the current folder: a student must find their work wherever they start from.
    return Path.home() / "my-snake"


def holds_lessons(folder: Path, lessons: Iterable[str]) -> bool:
    return any((folder / f"{lesson}.ipynb").exists() for lesson in lessons)


def work_folder(given: Path | None, lessons: Iterable[str], may_be_new: bool = False) -> Path:
    """The one that was named, or else this one if it holds lessons, or else the usual one."""
    here = Path.cwd()
    is_the_courses_own = (here.parent / "snake_lessons").is_dir()
    is_theirs = (holds_lessons(here, lessons) or handouts_in(here)) and not is_the_courses_own
    folder = given or (here if is_theirs else default_folder())
    if not may_be_new and not folder.expanduser().is_dir():
        raise UserError("no_such_folder", folder=folder)
    return folder.expanduser()


def notebooks_under(folder: Path) -> list[Path]:
    """In subfolders too, but not in hidden ones, such as JupyterLab's checkpoints."""
    found: list[Path] = []
    for place, folders, files in os.walk(folder):
        is_installed = {"pyvenv.cfg", "pyproject.toml"} & {*files} and Path(place) != folder
        folders[:] = [] if is_installed else [name for name in folders if not name.startswith(".")]
        names = [name for name in files if name.lower().endswith(".ipynb") and name[0] != "."]
        found += [Path(place, name) for name in names]
    return sorted(found)


def last_worked_on(folder: Path, lessons: Sequence[str]) -> str:
    """The lesson saved last, of those that were run or changed. Failing that, the first."""
    paths = [path for lesson in lessons if (path := folder / f"{lesson}.ipynb").is_file()]
    for path in sorted(paths, key=lambda path: path.stat().st_mtime, reverse=True):
        notebook = notebook_at(path)
        if notebook and (_is_changed(notebook) or any(cell.turn for cell in notebook.cells)):
            return path.stem
    return lessons[0]


def _is_changed(notebook: Notebook) -> bool:
    return notebook.fingerprint != notebook.given_as


def update_lesson(catalogue: Catalogue, name: str, folder: Path) -> str | None:
    """Bring one notebook up to date. Returns what to tell the student, if anything."""
    lesson, target = notebook_of(catalogue, name), folder / f"{name}.ipynb"
    old, new = notebook_at(target), read_notebook(target.name, lesson)
    if not new or (old and (old.is_newer or new.fingerprint in (old.fingerprint, old.given_as))):
        return None
    if not old:
        if any(target.parent.glob(f"{glob.escape(target.stem)} (new version*).ipynb")):
            return None
        write_whole(newer := unused_name(target, "new version"), lesson)
        return Message("lesson_unreadable", name=target.name, newer=newer.name)
    modified = target.stat().st_mtime  # which says when the student last worked on it
    if not _is_changed(old):
        write_whole(target, lesson, modified)
        return Message("lesson_updated", name=target.name)
    edition = language() if name in catalogue.handouts else edition_of(old, catalogue, name)
    with speaking(edition):
        merged = _up_to_date(old, catalogue, name, target.read_bytes())
        given = given_notebook(catalogue, name)
    if edition != language() and given and (theirs := read_notebook(target.name, merged)):
        merged = in_the_other_edition(theirs, given, new, lesson)
    kept = keep_copy(target, "before update")
    write_whole(target, merged, modified)
    kind = "work_carried_over" if edition == language() else "language_changed"
    return Message(kind, name=target.name, kept=kept.name)


def _up_to_date(old: Notebook, catalogue: Catalogue, name: str, content: bytes) -> bytes:
    lesson, new = notebook_of(catalogue, name), given_notebook(catalogue, name)
    if not new or old.given_as == new.fingerprint:
        return content
    titles = [retold(title) for title in catalogue.questions.get(name, {}).values()]
    return carried_over(old, lesson, new, catalogue.lessons[name], titles)


def _copy_settings(content: bytes, folder: Path) -> None:
    """The notebooks read course.toml from their own folder."""
    target = folder / FILE_NAME
    if target.exists():
        if target.read_bytes() == content:
            return
        keep_copy(target, "earlier")
    write_whole(target, content)


def copy_lessons(folder: Path, course: Course) -> list[str]:
    """Add missing lessons and update the others. Returns what to tell the student."""
    news: list[str] = []
    added = 0
    lessons = {name: notebook_of(course.catalogue, name) for name in course.lessons}
    if folder.exists() and not folder.is_dir():
        raise UserError("not_a_folder", folder=folder)
    with explaining("cannot_save_lessons", folder=folder):
        prepare_folder(folder)
        if course.path:
            if course.path.resolve() != (folder / FILE_NAME).resolve():  # it may be the teacher's
                _copy_settings(settings_for_students(course), folder)
            news.append(Message("settings_copied", path=course.path))
        for name, lesson in lessons.items():
            target = folder / f"{name}.ipynb"
            if not os.path.lexists(target):
                write_whole(target, lesson)
                added += 1
            elif message := update_lesson(course.catalogue, name, folder):
                news.append(message)
    return [Message("lessons_copied", folder=folder, added=added), *news]


def reset_lesson(target: Path, course: Course, name: str) -> list[str]:
    """Give a clean copy of a lesson, keeping the old one. Returns what to tell the student."""
    lesson = notebook_of(course.catalogue, course.lesson_called(name))
    news = []
    with explaining("cannot_reset", target=target):
        if target.exists():
            news.append(Message("old_notebook_kept", kept=keep_copy(target, "before reset").name))
        write_whole(target, lesson)
    return [Message("lesson_reset", target=target), *news]
