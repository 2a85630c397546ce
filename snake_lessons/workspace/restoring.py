"""Puts a zip of a student's work into their folder. What is there already is never lost."""

import time
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from snake_lessons.locale import ENGLISH, Message, language, speaking
from snake_lessons.workspace import progress
from snake_lessons.workspace.course import FILE_NAME, Course
from snake_lessons.workspace.errors import Unreadable, UserError, explaining
from snake_lessons.workspace.folder import copy_lessons, holds_lessons
from snake_lessons.workspace.language import language_of
from snake_lessons.workspace.notebooks import read_notebook
from snake_lessons.workspace.storage import decoded, keep_copy, write_whole

MOST_BYTES, MOST_FILES = 200 * 2**20, 5000
_CLUTTER = ("__MACOSX", "__pycache__", ".ipynb_checkpoints", ".virtual_documents", ".DS_Store")


def restore(source: Path, folder: Path, course: Course) -> list[str]:
    """Returns what to tell the student."""
    files = _files_in(source)
    news, restored, is_new = [], 0, not holds_lessons(folder, course.lessons)
    with explaining("cannot_save_lessons", folder=folder):
        for name, (content, modified) in files.items():
            target = folder / name
            if target.exists():
                if not _replaces(target, content):
                    continue
                if not _is_untouched(target.name, target.read_bytes()) and not _is_progress(target):
                    kept = keep_copy(target, "before restore").relative_to(folder)
                    news.append(Message("kept_before_restoring", name=name, kept=kept.as_posix()))
            write_whole(target, content, modified)
            restored += 1
    # A new folder takes the language of the work. One with lessons in it keeps its own.
    with speaking(language_of(folder, course.lessons) or ENGLISH if is_new else language()):
        updates = copy_lessons(folder, course._replace(path=None))[1:]
    return [*news, *updates, Message("work_restored", count=restored, zip=source.name)]


def _replaces(target: Path, content: bytes) -> bool:
    """A clean lesson replaces no work, a failure no pass, and nothing the instructor's settings."""
    if _is_progress(target):
        return b"passed" in content and b"passed" not in target.read_bytes()
    if target.name == FILE_NAME or _is_untouched(target.name, content):
        return False
    return _essence(target.name, target.read_bytes()) != _essence(target.name, content)


def _is_progress(path: Path) -> bool:
    return path.parent.name == progress.FOLDER


def _essence(name: str, content: bytes) -> object:
    """Of a notebook, what was typed in it, and what it was given as. Any other file is itself."""
    try:
        notebook = read_notebook(name, content) if name.endswith(".ipynb") else None
    except Unreadable:
        return content
    return (notebook.fingerprint, notebook.given_as) if notebook else content


def _is_untouched(name: str, content: bytes) -> bool:
    match _essence(name, content):
        case (fingerprint, given_as):
            return bool(fingerprint == given_as)
    return False


def _files_in(source: Path) -> dict[PurePosixPath, tuple[bytes, float]]:
    """Each one's content and time, without any folder that was zipped around them all."""
    with explaining("cannot_read_the_zip", zip=source.name):
        try:
            with zipfile.ZipFile(source) as archive:
                members = dict(_members_of(archive, source.name))
                files = {
                    name: (archive.read(each), _time_of(each)) for name, each in members.items()
                }
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
            raise UserError("not_a_zip_of_work", zip=source.name, cause=error) from error
    if not any(name.suffix == ".ipynb" for name in files):
        raise UserError("no_work_in_the_zip", zip=source.name)
    while len({name.parts[0] for name in files}) == 1 and all(name.parts[1:] for name in files):
        files = {PurePosixPath(*name.parts[1:]): file for name, file in files.items()}
    return files


def _members_of(
    archive: zipfile.ZipFile, zip_name: str
) -> Iterator[tuple[PurePosixPath, zipfile.ZipInfo]]:
    members = archive.infolist()
    if len(members) > MOST_FILES or sum(each.file_size for each in members) > MOST_BYTES:
        raise UserError("too_much_to_restore", zip=zip_name, files=MOST_FILES, mb=MOST_BYTES >> 20)
    for member in members:
        # Windows's Explorer writes names in its own code page, which zipfile takes for cp437.
        is_utf8 = member.flag_bits & 0x800
        text = member.filename if is_utf8 else decoded(member.filename.encode("cp437"))
        text = text.replace("\\", "/")
        name = PurePosixPath(text.replace(":", "_"))  # on Windows a colon would name a drive
        if name.is_absolute() or ".." in name.parts:
            raise UserError("zip_leaves_its_folder", zip=zip_name, name=text)
        if name.parts and not text.endswith("/") and not {*name.parts} & {*_CLUTTER}:
            yield name, member


def _time_of(member: zipfile.ZipInfo) -> float:
    return time.mktime((*member.date_time, 0, 0, -1))
