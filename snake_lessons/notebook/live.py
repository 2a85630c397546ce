"""Which file is each lesson's live notebook. It says so itself, so a rename does not matter."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from snake_lessons.notebook import history
from snake_lessons.notebook.notebooks import Notebook, notebook_at

# The first two releases left these beside the lessons.
_BACKUP = re.compile(r"\(before (update|reset|restore)( \d+)?\)")


def is_a_backup(name: str) -> bool:
    return bool(_BACKUP.search(name))


def holds_lessons(folder: Path, lessons: Iterable[str]) -> bool:
    names = [history.FOLDER, *(f"{lesson}.ipynb" for lesson in lessons)]
    return any((folder / name).exists() for name in names)


def notebooks_under(folder: Path) -> list[Path]:
    """All of a folder's notebooks, but not those in hidden folders or in an installation."""
    found: list[Path] = []
    for place, folders, files in os.walk(folder):
        is_installed = {"pyvenv.cfg", "pyproject.toml"} & {*files} and Path(place) != folder
        folders[:] = [] if is_installed else [name for name in folders if not name.startswith(".")]
        names = [name for name in files if name.lower().endswith(".ipynb") and name[0] != "."]
        found += [Path(place, name) for name in names]
    return sorted(found)


def _copies_in(folder: Path, lessons: Iterable[str]) -> list[tuple[str, Path, Notebook]]:
    """Each notebook with its lesson, oldest first. One that does not say goes by its name."""
    # Below a folder that is not yet a student's, the notebooks may be other people's.
    paths = notebooks_under(folder) if holds_lessons(folder, lessons) else folder.glob("*.ipynb")
    found = []
    for path in paths:
        notebook = None if is_a_backup(path.name) else notebook_at(path)
        if notebook and (notebook.lesson or path.parent == folder):
            found.append((notebook.lesson or path.stem, path, notebook))
    return sorted(found, key=lambda copy: copy[1].stat().st_mtime)


def live_notebooks(folder: Path, lessons: Iterable[str]) -> dict[str, Path]:
    """Each lesson's live notebook: the one under its own name, or else the one saved last."""
    copies = [(lesson, path) for lesson, path, _ in _copies_in(folder, lessons)]
    named = {lesson: path for lesson, path in copies if path == folder / f"{lesson}.ipynb"}
    return dict(copies) | named


def last_worked_on(folder: Path, lessons: Sequence[str]) -> str:
    """The path of the lesson saved last, of those that were run or changed. Or else the first."""
    worked_on = [
        path
        for lesson, path, notebook in _copies_in(folder, lessons)
        if lesson in lessons and (notebook.is_changed or any(cell.turn for cell in notebook.cells))
    ]
    first = live_notebooks(folder, lessons).get(lessons[0], folder / f"{lessons[0]}.ipynb")
    return [first, *worked_on][-1].relative_to(folder).as_posix()
