"""The files beside a notebook: those that a teacher supplies, and those that its code needs.

The second kind are its *companions*, such as a student's own module. They are handed in with it.
A teacher's code is run beside the first kind, with `in_a_temporary_folder`.
"""

import ast
import builtins
import re
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import chdir, contextmanager, suppress
from fnmatch import fnmatchcase
from itertools import islice
from pathlib import Path, PurePosixPath

from snake_lessons.engine.source import SAVED_CODE, parse_cell
from snake_lessons.locale import Message
from snake_lessons.notebook.settings import FILE_NAME, Course, settings_for_students
from snake_lessons.notebook.storage import (
    UserError,
    checksum,
    decoded,
    explaining,
    keep_copy,
    read_record,
    write_record,
    write_whole,
)

FILES = "files"  # the folder, beside course.toml
MOST_FILES, MOST_MEGABYTES = 200, 10
RECORD, RECORD_FORMAT = ".supplied.json", 1  # in a student's folder: each file as it was last given

Files = Mapping[str, bytes]  # by their paths from a notebook
LARGEST_COMPANION = 2**18  # bytes
MOST_COMPANIONS, MOST_LOOKED_AT = 200, 2000
LONGEST_NAME = 255  # characters
_PLACEHOLDER = re.compile(r"\{[^{}]*\}|%\d*[ds]")  # as in "level{}.txt" or "level%d.txt"
_ENDING = re.compile(r"\.\w+$")  # of a file's name


def files_in(course_folder: Path) -> Files:
    """Read a course's files/ folder, less what editors and Python leave lying about."""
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
    """Read the files that the handouts name, where `release` or `start` has put them."""
    paths = {name: (folder / name).resolve() for name in course.catalogue.files}
    inside = {name: path for name, path in paths.items() if path.is_relative_to(folder.resolve())}
    return {name: path.read_bytes() for name, path in inside.items() if path.is_file()}


def write_files(folder: Path, files: Files) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


@contextmanager
def in_a_temporary_folder(files: Files) -> Iterator[Path]:
    """Work for a while in a folder with just these files, as in a new process of a student's.

    Afterwards the folder's modules are forgotten, and so is all that was added to the built-ins.
    """
    modules, path, built_in = dict(sys.modules), list(sys.path), set(vars(builtins))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, chdir(folder):
        write_files(Path(folder), files)
        sys.path.insert(0, folder)
        try:
            yield Path(folder)
        finally:
            for name in vars(builtins).keys() - built_in:
                delattr(builtins, name)
            for name in sys.modules.keys() - modules.keys():
                if Path(folder).name in repr(sys.modules[name]):  # which shows its path
                    del sys.modules[name]
            sys.modules.update(modules)
            sys.path[:] = path


def supply(folder: Path, course: Course) -> list[str]:
    """Put the settings and the files into a student's folder. Returns what to tell the student."""
    files, news = course.files, list[str]()
    if course.path:
        news.append(Message("settings_copied", path=course.path))
        if course.path.resolve() != (folder / FILE_NAME).resolve():  # it may be the teacher's
            _replace(folder / FILE_NAME, settings_for_students(course))
            home = course.path.parent
            # A released folder has its files beside the handouts, and a teacher's in files/.
            files = files or {**files_released_to(home, course), **files_in(home)}
    return [*news, *_supply_files(folder, files)] if files else news


def _supply_files(folder: Path, files: Files) -> Iterator[str]:
    """Write the teacher's files. A student's edit stays, until the teacher changes that file."""
    recorded = read_record(folder / RECORD).get("files")
    last = recorded if isinstance(recorded, dict) else {}
    now = {name: checksum(content, 64) for name, content in files.items()}
    for name, content in files.items():
        path = folder / name
        if not path.exists():
            write_whole(path, content)
        elif now[name] == last.get(name):
            continue  # the teacher has not changed it
        elif checksum(path.read_bytes(), 64) == last.get(name):  # the student has not changed it
            write_whole(path, content)
        elif kept := _replace(path, content):
            yield Message("file_replaced", name=name, kept=kept.name)
    write_record(folder / RECORD, format=RECORD_FORMAT, files=last | now)


def _replace(path: Path, content: bytes) -> Path | None:
    """Write a file. If something else was there, keep a copy of that, and return its path."""
    if path.exists() and path.read_bytes() == content:
        return None
    kept = keep_copy(path, "earlier") if path.exists() else None
    write_whole(path, content)
    return kept


def files_beside(folder: Path) -> dict[str, bytes]:
    """The small files of a student's folder, other than hidden ones and notebooks, by path."""
    found: dict[str, bytes] = {}
    for pattern in ("[!.]*", "[!.]*/[!.]*", "[!.]*/[!.]*/[!.]*"):  # three levels, none hidden
        for path in islice(folder.glob(pattern), MOST_LOOKED_AT):
            with suppress(OSError):
                is_small = path.is_file() and path.stat().st_size <= LARGEST_COMPANION
                if is_small and path.suffix not in (".ipynb", ".zip", ".pyc"):
                    found[path.relative_to(folder).as_posix()] = path.read_bytes()
    return found


def companions(code: Iterable[str], available: Mapping[str, bytes]) -> dict[str, bytes]:
    """Pick the saved functions, and each file that the code imports or names, and so on in turn."""
    found: dict[str, bytes] = {}
    paths = {name: PurePosixPath(name.casefold()) for name in sorted(available)}
    has_data = any(path.suffix != ".py" for path in paths.values())
    waiting = [*code, f"import {SAVED_CODE}"] if paths else []
    while waiting:
        source = waiting.pop()
        # Windows and macOS open a file however its name is capitalised.
        named = set(map(str.casefold, _named_in(source)))
        patterns = set(map(str.casefold, _patterns_in(source))) if has_data else set()
        for name, path in paths.items():
            is_python = path.suffix == ".py"
            names = {*path.with_suffix("").parts, path.name} if is_python else {path.name}
            is_needed = names & named or path.parent.name in named - {""}
            is_needed = is_needed or any(fnmatchcase(path.name, each) for each in patterns)
            if is_needed and name not in found and len(found) < MOST_COMPANIONS:
                found[name] = available[name]
                if is_python:
                    waiting.append(decoded(found[name]))
    return found


def _named_in(source: str) -> set[str]:
    """List what code may use as a file: "tools" for `import tools`, "a.txt" for "data/a.txt"."""
    named: set[str] = set()
    for node in ast.walk(parse_cell(source)):
        match node:
            case ast.ImportFrom(module=str(name)):
                named.update(name.split("."))
            case ast.Import(names=aliases):
                named.update(part for alias in aliases for part in alias.name.split("."))
            case ast.Constant(value=str(text)):
                named.add(_last_part(text))
    return named


def _last_part(path: str) -> str:
    return path.replace("\\", "/").rstrip("/").rpartition("/")[2]


def _patterns_in(source: str) -> set[str]:
    """List the file names that code makes up: "level*.txt" for `"level" + str(n) + ".txt"`."""
    patterns: set[str] = set()
    waiting: list[ast.AST] = [parse_cell(source)]
    while waiting:
        parts = _parts_of_a_text(waiting.pop())
        text = "".join(part if isinstance(part, str) else "*" for part in parts)
        pattern = _last_part(_PLACEHOLDER.sub("*", text))
        if "*" in pattern and len(pattern) <= LONGEST_NAME and _ENDING.search(pattern):
            patterns.add(pattern)
        for part in parts:
            waiting += [] if isinstance(part, str) else ast.iter_child_nodes(part)
    return patterns


def _parts_of_a_text(node: ast.AST) -> list[str | ast.AST]:
    """Take a sum or an f-string apart, into its fixed texts and the nodes that may vary."""
    parts: list[str | ast.AST] = []
    waiting = [node]
    while waiting:
        match waiting.pop():
            case ast.Constant(value=str(text)):
                parts.append(text)
            case ast.JoinedStr(values):
                waiting += reversed(values)
            case ast.BinOp(left, ast.Add(), right):
                waiting += [right, left]
            case other:
                parts.append(other)
    return parts
