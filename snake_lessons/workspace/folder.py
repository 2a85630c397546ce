"""Copies, updates and resets the lessons in a student's folder, without losing any work."""

import glob
import os
from collections.abc import Iterable
from pathlib import Path

from snake_lessons.locale import Message
from snake_lessons.workspace.course import FILE_NAME, Course, notebook_of
from snake_lessons.workspace.errors import UserError, explaining
from snake_lessons.workspace.notebooks import fingerprint, notebook_at
from snake_lessons.workspace.storage import keep_copy, prepare_folder, unused_name, write_whole


def default_folder() -> Path:
    # Not under the current folder: a student must find their work wherever they start from.
    return Path.home() / "my-snake"


def work_folder(given: Path | None, lessons: Iterable[str]) -> Path:
    """The one that was named, or else this one if it holds lessons, or else the usual one."""
    here = Path.cwd()
    holds_lessons = any((here / f"{lesson}.ipynb").exists() for lesson in lessons)
    is_the_courses_own = (here.parent / "snake_lessons").is_dir()
    folder = given or (here if holds_lessons and not is_the_courses_own else default_folder())
    if not folder.expanduser().is_dir():
        raise UserError("no_such_folder", folder=folder)
    return folder.expanduser()


def _versions(path: Path) -> tuple[str | None, str | None]:
    """The fingerprints of a notebook's cells as they are, and as they were given out."""
    if not (notebook := notebook_at(path)):
        return None, None
    return fingerprint(cell.source for cell in notebook.cells), notebook.given_as


def _update(lesson: Path, target: Path) -> str | None:
    """Bring one notebook up to date. Returns what to tell the student, if anything."""
    latest, _ = _versions(lesson)
    now, given = _versions(target)
    if latest in (now, given):
        return None
    if now and now == given:
        write_whole(target, lesson.read_bytes())
        return Message("lesson_updated", name=target.name)
    beside = target.parent.glob(f"{glob.escape(target.stem)} (new version*).ipynb")
    if any(latest in _versions(path) for path in beside):
        return None
    newer = unused_name(target, "new version")
    write_whole(newer, lesson.read_bytes())
    kind = "lesson_unreadable" if now is None else "lesson_holds_work"
    return Message(kind, name=target.name, newer=newer.name)


def _copy_settings(source: Path, folder: Path) -> None:
    """The notebooks read course.toml from their own folder."""
    target, content = folder / FILE_NAME, source.read_bytes()
    if target.exists():
        if target.read_bytes() == content:
            return
        keep_copy(target, "earlier")
    write_whole(target, content)


def copy_lessons(folder: Path, course: Course) -> list[str]:
    """Add missing lessons and update the others. Returns what to tell the student."""
    news: list[str] = []
    added = 0
    lessons = [notebook_of(course.catalogue, lesson) for lesson in course.lessons]
    if folder.exists() and not folder.is_dir():
        raise UserError("not_a_folder", folder=folder)
    with explaining("cannot_save_lessons", folder=folder):
        prepare_folder(folder)
        if course.path:
            _copy_settings(course.path, folder)
            news.append(Message("settings_copied", path=course.path))
        for lesson in lessons:
            target = folder / lesson.name
            if not os.path.lexists(target):
                write_whole(target, lesson.read_bytes())
                added += 1
            elif message := _update(lesson, target):
                news.append(message)
    return [Message("lessons_copied", folder=folder, added=added), *news]


def reset_lesson(folder: Path, course: Course, name: str) -> list[str]:
    """Give a clean copy of a lesson, keeping the old one. Returns what to tell the student."""
    lesson = notebook_of(course.catalogue, course.lesson_called(name))
    target, news = folder / lesson.name, []
    with explaining("cannot_reset", target=target):
        if target.exists():
            news.append(Message("old_notebook_kept", kept=keep_copy(target, "before reset").name))
        write_whole(target, lesson.read_bytes())
    return [Message("lesson_reset", target=target), *news]
