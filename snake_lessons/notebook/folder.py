"""Copies, updates and resets the lessons in a student's folder, without losing any work.

A lesson's *live* notebook is the one that the student works in. `history` keeps its old versions.
"""

import os
from collections.abc import Iterable
from pathlib import Path

from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.locale import Message, language
from snake_lessons.notebook import history
from snake_lessons.notebook.handouts import given_notebook, handouts_in, notebook_of
from snake_lessons.notebook.history import holds_lessons, live_notebooks
from snake_lessons.notebook.language import edition_of
from snake_lessons.notebook.notebooks import notebook_at
from snake_lessons.notebook.settings import Course
from snake_lessons.notebook.storage import (
    UserError,
    explaining,
    prepare_folder,
    unused_name,
    write_whole,
)
from snake_lessons.notebook.supplies import supply
from snake_lessons.notebook.updates import file_of, up_to_date

ZIP_NAME = "snake-submission.zip"


def default_folder() -> Path:
    # Not under the current folder: a student must find their work wherever they start from.
    return Path.home() / "my-snake"


def work_folder(given: Path | None, lessons: Iterable[str], may_be_new: bool = False) -> Path:
    """The student's folder: the named one, or this one if it has lessons, or else the usual."""
    here = Path.cwd()
    is_the_courses_own = (here.parent / "snake_lessons").is_dir()
    has_lessons = (holds_lessons(here, lessons) or handouts_in(here)) and not is_the_courses_own
    folder = given or (here if has_lessons else default_folder())
    if not may_be_new and not folder.expanduser().is_dir():
        raise UserError("no_such_folder", folder=folder)
    return folder.expanduser()


def place_for(folder: Path, lesson: str) -> Path:
    """A path for a lesson with no live notebook. Its name may be taken, as by a damaged file."""
    path = folder / f"{lesson}.ipynb"
    return unused_name(path, "new version") if os.path.lexists(path) else path


def _put_back(folder: Path, lesson: str, content: bytes) -> tuple[Path, list[str]]:
    """Give a lesson a live notebook. Also gives what to tell the student."""
    usual, path = folder / f"{lesson}.ipynb", place_for(folder, lesson)
    write_whole(path, content)
    is_damaged = path != usual and not notebook_at(usual)
    news = Message("lesson_unreadable", name=usual.name, newer=path.name)
    return path, [news] if is_damaged else []


def recover_deleted(folder: Path, catalogue: Catalogue) -> list[str]:
    """Bring back each lesson that has gone, as it was last saved. Returns what to tell."""
    live, news = live_notebooks(folder, catalogue.lessons), list[str]()
    for lesson in history.lessons_kept(folder):
        if lesson in live or not (last := history.last_saved(folder, lesson)):
            continue
        version, notebook = last
        if notebook.is_changed and (notebook.lesson == lesson or lesson in catalogue.lessons):
            path, damage = _put_back(folder, lesson, version.read_bytes())
            news += [*damage, Message("lesson_is_back", name=path.name)]
    return news


def update_lesson(catalogue: Catalogue, lesson: str, folder: Path, path: Path) -> list[str]:
    """Bring one notebook up to date. Returns what to tell the student."""
    old, new = notebook_at(path), given_notebook(catalogue, lesson)
    if not old or not new or old.is_newer or new.fingerprint in (old.fingerprint, old.given_as):
        return []
    modified = path.stat().st_mtime  # which says when the student last worked on it
    if not old.is_changed:
        write_whole(path, notebook_of(catalogue, lesson), modified)
        return [Message("lesson_updated", name=path.name)]
    is_switched = edition_of(old, catalogue, lesson) != language()
    content = file_of(up_to_date(old, catalogue, lesson))
    history.keep_file(folder, lesson, path, "language" if is_switched else "update")
    write_whole(path, content, modified)
    return [Message("language_changed" if is_switched else "work_carried_over", name=path.name)]


def copy_lessons(folder: Path, course: Course) -> list[str]:
    """Add missing lessons and update the others. Returns what to tell the student."""
    news: list[str] = []
    added = 0
    lessons = {name: notebook_of(course.catalogue, name) for name in course.lessons}
    if folder.exists() and not folder.is_dir():
        raise UserError("not_a_folder", folder=folder)
    with explaining("cannot_save_lessons", folder=folder):
        prepare_folder(folder)
        news += supply(folder, course)
        news += recover_deleted(folder, course.catalogue)
        live = live_notebooks(folder, lessons)
        for lesson, content in lessons.items():
            if path := live.get(lesson):
                news += update_lesson(course.catalogue, lesson, folder, path)
                history.keep_work(folder, lesson, path)
            else:
                news += _put_back(folder, lesson, content)[1]
                added += 1
        (folder / history.FOLDER).mkdir(exist_ok=True)  # which marks it as a student's folder
    return [Message("lessons_copied", folder=folder, added=added), *news]


def reset_lesson(course: Course, name: str, folder: Path, path: Path | None = None) -> list[str]:
    """Make a lesson's notebook clean, keeping the old one. Returns what to tell the student."""
    lesson = course.lesson_called(name)
    content = notebook_of(course.catalogue, lesson)
    path = path or live_notebooks(folder, course.catalogue.lessons).get(lesson)
    if not path:
        if not course.may_give(lesson):
            raise UserError("lesson_is_not_out", lesson=lesson)
        usual = folder / f"{lesson}.ipynb"
        path = place_for(folder, lesson) if notebook_at(usual) else usual  # it may be damaged
    with explaining("cannot_reset", target=path):
        if path.exists():
            history.keep_file(folder, lesson, path, "reset")
        write_whole(path, content)
    return [Message("lesson_reset", target=path), Message("old_notebook_kept")]
