"""Where a lesson's work is: its live notebook, and its earlier versions in a hidden folder.

The live notebook is the one that the student works in. Its metadata names its lesson, so a rename
does not matter. A version is kept for a reason, such as "work" or "reset". It is the file
`.snake-history/v1/LESSON/TIME REASON.ipynb`, which the page writes too (`history.js`).
"""

import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from snake_lessons.notebook.notebooks import Notebook, notebook_at
from snake_lessons.notebook.storage import write_whole

FOLDER, FORMAT = ".snake-history", "v1"
MOST_VERSIONS = 20  # for each reason, so that ordinary work never pushes out what a reset kept
WORK = "work"  # the reason for a version of ordinary work
WERE_LIVE = (WORK, "delete", "rename")  # the reasons for versions that a lesson comes back from
FOREIGN = ("zip", "elsewhere", "merge")  # and for those that may never have been the live file
_TIME = "%Y%m%dT%H%M%S.%fZ"
# The first two releases left these beside the lessons.
_BACKUP = re.compile(r"\(before (update|reset|restore)( \d+)?\)")


class Version(NamedTuple):
    time: datetime
    reason: str
    path: Path


def _place_of(folder: Path, lesson: str) -> Path:
    """The folder of a lesson's versions. A notebook that is no lesson goes by its own name."""
    return folder / FOLDER / FORMAT / re.sub(r'^\.|[/\\:*?"<>|]', "_", lesson)


def lessons_kept(folder: Path) -> list[str]:
    return sorted({path.parent.name for path in folder.glob(f"{FOLDER}/{FORMAT}/*/*.ipynb")})


def versions_of(folder: Path, lesson: str) -> list[Version]:
    """A lesson's versions, oldest first."""
    found = []
    for path in _place_of(folder, lesson).glob("*.ipynb"):
        with suppress(ValueError):  # such as a sync program's copy
            time, reason = path.stem.split(" ")
            found.append(Version(datetime.strptime(time, _TIME).replace(tzinfo=UTC), reason, path))
    return sorted(found)


def last_saved(folder: Path, lesson: str) -> tuple[Path, Notebook] | None:
    """The newest version that was the live notebook as it stood, and can be read."""
    for version in reversed(versions_of(folder, lesson)):
        if version.reason in WERE_LIVE and (notebook := notebook_at(version.path)):
            return version.path, notebook
    return None


def gone_from(folder: Path) -> list[Notebook]:
    """Find the last saved work of each lesson whose file has been deleted, renamed or moved."""
    gone = [name for name in lessons_kept(folder) if not (folder / f"{name}.ipynb").exists()]
    found = (last_saved(folder, name) for name in gone)
    return [notebook for _, notebook in filter(None, found) if notebook.is_changed]


def keep(folder: Path, lesson: str, content: bytes, reason: str) -> Path:
    """Add a version. It takes the place of the last for that reason, if they are the same."""
    versions = versions_of(folder, lesson)
    # After all the others, even if the clock has been put back.
    time = max([datetime.now(UTC), *(each.time + timedelta(milliseconds=1) for each in versions)])
    path = _place_of(folder, lesson) / f"{time:{_TIME}} {reason}.ipynb"
    write_whole(path, content)
    alike = [version.path for version in versions if version.reason == reason]
    if alike and alike[-1].read_bytes() == content:
        alike[-1].unlink()
    prune(folder, lesson)
    return path


def prune(folder: Path, lesson: str) -> None:
    """Drop the oldest versions, for each reason that has too many."""
    versions = versions_of(folder, lesson)
    for reason in {each.reason for each in versions}:
        for version in [each for each in versions if each.reason == reason][:-MOST_VERSIONS]:
            version.path.unlink(missing_ok=True)


def keep_file(folder: Path, lesson: str, path: Path, reason: str) -> None:
    """Add a file to the history before it is replaced, unless it holds no work."""
    notebook = notebook_at(path)
    if not notebook or notebook.is_changed:
        keep(folder, lesson, path.read_bytes(), reason)


def keep_work(folder: Path, lesson: str, path: Path) -> None:
    """Keep the live notebook if it has changed, in case another program deletes it."""
    notebook, last = notebook_at(path), last_saved(folder, lesson)
    if notebook and not (last and last[1].fingerprint == notebook.fingerprint):
        keep_file(folder, lesson, path, WORK)


def is_a_backup(name: str) -> bool:
    return bool(_BACKUP.search(name))


def holds_lessons(folder: Path, lessons: Iterable[str]) -> bool:
    names = [FOLDER, *(f"{lesson}.ipynb" for lesson in lessons)]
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
    return (worked_on[-1] if worked_on else first).relative_to(folder).as_posix()
