"""The earlier versions of a student's notebooks: plain notebooks, in a hidden folder.

A version is `.snake-history/v1/LESSON/TIME REASON.ipynb`. The page writes them too (`history.js`).
"""

import re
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
    """The last saved work of each lesson that no file is named after any more."""
    gone = [name for name in lessons_kept(folder) if not (folder / f"{name}.ipynb").exists()]
    found = (last_saved(folder, name) for name in gone)
    return [last[1] for last in found if last and last[1].is_changed]


def keep(folder: Path, lesson: str, content: bytes, reason: str) -> Path:
    """Add a version. It takes the place of the last for that reason, if they are the same."""
    versions = versions_of(folder, lesson)
    # After all the others, even if the clock has been put back.
    time = max([datetime.now(UTC), *(each.time + timedelta(milliseconds=1) for each in versions)])
    path = _place_of(folder, lesson) / f"{time:{_TIME}} {reason}.ipynb"
    write_whole(path, content)
    for last in [each.path for each in versions if each.reason == reason][-1:]:
        if last.read_bytes() == content:
            last.unlink()
    prune(folder, lesson)
    return path


def prune(folder: Path, lesson: str) -> None:
    """Drop the oldest versions, for each reason that has too many."""
    versions = versions_of(folder, lesson)
    for reason in {each.reason for each in versions}:
        for version in [each for each in versions if each.reason == reason][:-MOST_VERSIONS]:
            version.path.unlink(missing_ok=True)


def keep_file(folder: Path, lesson: str, path: Path, reason: str) -> None:
    """Keep what is about to be replaced, unless it is a lesson as it was given."""
    notebook = notebook_at(path)
    if not notebook or notebook.is_changed:
        keep(folder, lesson, path.read_bytes(), reason)


def keep_work(folder: Path, lesson: str, path: Path) -> None:
    """Keep the live notebook if it has changed, in case another program deletes it."""
    notebook, last = notebook_at(path), last_saved(folder, lesson)
    if notebook and not (last and last[1].fingerprint == notebook.fingerprint):
        keep_file(folder, lesson, path, WORK)
