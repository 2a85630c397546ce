"""What a teacher supplies beside the lessons: the settings, and the files/ folder."""

import json
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import chdir, contextmanager, suppress
from hashlib import sha256
from pathlib import Path

from snake_lessons.locale import Message
from snake_lessons.notebook.course import Course
from snake_lessons.notebook.errors import UserError, explaining
from snake_lessons.notebook.settings import FILE_NAME, settings_for_students
from snake_lessons.notebook.storage import keep_copy, write_whole

FILES = "files"  # the folder, beside course.toml
MOST_FILES, MOST_MEGABYTES = 200, 10
RECORD, RECORD_FORMAT = ".supplied.json", 1  # in a student's folder: each file as it was last given

Files = Mapping[str, bytes]  # by their paths from a notebook


def files_in(course_folder: Path) -> Files:
    """Those of its files/ folder, less what editors and Python leave lying about."""
    folder, found, size = course_folder / FILES, dict[str, Path](), 0
    for path in filter(Path.is_file, folder.rglob("*")):
        name = path.relative_to(folder)
        if any(part.startswith((".", "~$", "__pycache__")) for part in name.parts):
            continue
        if path.suffix.lower() == ".ipynb" or str(name).lower() == FILE_NAME:
            raise UserError("not_for_the_files", path=path)
        found[name.as_posix()], size = path, size + path.stat().st_size
        if len(found) > MOST_FILES or size > MOST_MEGABYTES * 2**20:
            raise UserError("too_many_files", folder=folder, most=MOST_FILES, size=MOST_MEGABYTES)
    with explaining("files_unreadable", folder=folder):
        return {name: found[name].read_bytes() for name in sorted(found)}


def files_released_to(folder: Path, course: Course) -> Files:
    """Those that the course's handouts name, where `release` or `start` has put them."""
    paths = {name: (folder / name).resolve() for name in course.catalogue.files}
    inside = {name: path for name, path in paths.items() if path.is_relative_to(folder.resolve())}
    return {name: path.read_bytes() for name, path in inside.items() if path.is_file()}


def write_files(folder: Path, files: Files) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


@contextmanager
def among(files: Files) -> Iterator[Path]:
    """Meanwhile, code finds just these files to open and to import, as in a student's folder."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, chdir(folder):
        write_files(Path(folder), files)
        sys.path.insert(0, folder)
        modules = set(sys.modules)
        try:
            yield Path(folder)
        finally:
            sys.path.remove(folder)
            for name in sys.modules.keys() - modules:
                if Path(folder).name in repr(sys.modules[name]):
                    del sys.modules[name]


def supply(folder: Path, course: Course) -> list[str]:
    """Put both into a student's folder. Returns what to tell the student."""
    files, news = course.files, list[str]()
    if course.path:
        news.append(Message("settings_copied", path=course.path))
        if course.path.resolve() != (folder / FILE_NAME).resolve():  # it may be the teacher's
            _replace(folder / FILE_NAME, settings_for_students(course))
            home = course.path.parent
            files = files or {**files_released_to(home, course), **files_in(home)}
    return [*news, *_supply_files(folder, files)] if files else news


def _supply_files(folder: Path, files: Files) -> Iterator[str]:
    """A file that the student has changed stays, until the teacher changes it too."""
    last: dict[str, str] = {}
    with suppress(OSError, ValueError, LookupError, TypeError):
        last = dict(json.loads((folder / RECORD).read_bytes())["files"])
    now = {name: sha256(content).hexdigest() for name, content in files.items()}
    for name, content in files.items():
        path = folder / name
        if (
            not path.exists()
            or sha256(path.read_bytes()).hexdigest() == last.get(name) != now[name]
        ):
            write_whole(path, content)
        elif now[name] != last.get(name) and (kept := _replace(path, content)):
            yield Message("file_replaced", name=name, kept=kept.name)
    record = {"format": RECORD_FORMAT, "files": last | now}
    write_whole(folder / RECORD, json.dumps(record).encode())


def _replace(path: Path, content: bytes) -> Path | None:
    """Returns the copy that keeps what was there, if that was something else."""
    if path.exists() and path.read_bytes() == content:
        return None
    kept = keep_copy(path, "earlier") if path.exists() else None
    write_whole(path, content)
    return kept
