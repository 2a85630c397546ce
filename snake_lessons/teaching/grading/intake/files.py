"""Walks folders and zips. Zips are read in place, so no name in one ever becomes a path."""

import os
import re
import stat
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from shutil import copyfileobj
from typing import IO

from snake_lessons.locale import Message
from snake_lessons.workspace.errors import Unreadable

MEGABYTE = 2**20
LARGEST_FILE = 50 * MEGABYTE
DEEPEST_ZIP = 5
DEEPEST_FOLDER = 50
# How much a zip may unpack to, and into how many files. A zip inside it has its own allowance,
# which all deeper zips share, so that one student's cannot use up the class's.
DOWNLOAD_ALLOWANCE = (4096 * MEGABYTE, 50_000)
INNER_ALLOWANCE = (500 * MEGABYTE, 5_000)

_CLUTTER = re.compile(
    r"__MACOSX|\.ipynb_checkpoints|\.DS_Store|\._.*|Thumbs\.db|desktop\.ini|__pycache__|\.git"
    r"|\.venv|\.virtual_documents|\.progress|course\.toml"
    r"|.*_attempt_\d{4}(-\d\d){5}\.txt"  # Blackboard's receipt
)
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError)
_UTF8_NAME, _ENCRYPTED = 0x800, 0x1


@dataclass(frozen=True)
class Found:
    """A file, by its names below the path that was given."""

    parts: tuple[str, ...]
    modified: float = 0
    content: bytes = b""
    problem: str = ""  # why it could not be read
    is_clutter: bool = False
    is_folder: bool = False


@dataclass
class _Allowance:
    size: int
    files: int

    def spend(self, members: list[zipfile.ZipInfo]) -> None:
        # A file that is too large is refused by itself, and never read.
        size = sum(each.file_size for each in members if each.file_size <= _limit(each.filename))
        if size > self.size:
            raise Unreadable(Message("zip_too_large", most=self.size // MEGABYTE))
        if len(members) > self.files:
            raise Unreadable(Message("zip_too_many", most=self.files))
        self.size, self.files = self.size - size, self.files - len(members)


def is_zip_name(name: str) -> bool:
    return name.lower().endswith(".zip")


def _limit(name: str) -> int:
    return DOWNLOAD_ALLOWANCE[0] if is_zip_name(name) else LARGEST_FILE


def walk(path: Path, leave_out: Collection[Path] = ()) -> Iterator[Found]:
    """Every file in or under `path`. A zip that is given directly adds no name of its own."""
    if path.is_dir():
        yield from _folder(path, (), leave_out)
        return
    for found in _on_disk(path, (readable_name(os.fsencode(path.name)),)):
        yield replace(found, parts=found.parts[1:] or found.parts)


def _folder(folder: Path, parts: tuple[str, ...], leave_out: Collection[Path]) -> Iterator[Found]:
    try:
        children = sorted(folder.iterdir())
    except OSError as error:
        yield Found(
            parts, problem=Message("folder_unreadable", cause=error.strerror), is_folder=True
        )
        return
    if not children and parts:
        yield Found(parts, is_clutter=True, is_folder=True)
    for child in children:
        below = (*parts, readable_name(os.fsencode(child.name)))
        if child in leave_out:
            continue
        if _CLUTTER.fullmatch(child.name):
            yield Found(below, is_clutter=True)
        elif os.path.islink(child):  # noqa: PTH114 - Path's own tests can raise
            yield Found(below, problem=Message("link"))
        elif not os.path.isdir(child):  # noqa: PTH112
            yield from _on_disk(child, below)
        elif len(below) > DEEPEST_FOLDER:
            yield Found(below, problem=Message("folder_too_deep", most=DEEPEST_FOLDER))
        else:
            yield from _folder(child, below, leave_out)


def _on_disk(path: Path, parts: tuple[str, ...]) -> Iterator[Found]:
    try:
        status = path.stat()
    except OSError as error:
        yield Found(parts, problem=Message("file_unreadable", cause=error.strerror))
        return
    if stat.S_ISREG(status.st_mode):
        yield from _file(Found(parts, status.st_mtime), status.st_size, lambda: path.open("rb"))
    else:
        yield Found(parts, problem=Message("special_file"))


def _file(
    found: Found,
    size: int,
    opener: Callable[[], IO[bytes]],
    depth: int = 0,
    allowance: _Allowance | None = None,
) -> Iterator[Found]:
    name = found.parts[-1]
    try:
        if size > _limit(name):
            raise Unreadable(Message("file_too_large", most=_limit(name) // MEGABYTE))
        with opener() as file:
            start = file.read(4)
            is_document = name.lower().endswith((".docx", ".xlsx", ".pptx", ".odt", ".pages"))
            if is_document or not (is_zip_name(name) or start == b"PK\x03\x04"):
                yield replace(found, content=start + file.read(LARGEST_FILE))
            elif depth == 0:
                yield from _zip(found, file, depth, allowance)
            elif depth < DEEPEST_ZIP:
                with tempfile.SpooledTemporaryFile(LARGEST_FILE) as copy:
                    copy.write(start)
                    copyfileobj(file, copy)  # seeking inside a zip would unpack it again and again
                    yield from _zip(found, copy, depth, allowance)
            else:
                raise Unreadable(Message("zip_too_deep", most=DEEPEST_ZIP))
    except Unreadable as error:
        yield replace(found, problem=error.args[0])
    except OSError as error:
        yield replace(found, problem=Message("file_unreadable", cause=error.strerror or error))
    except _DAMAGE as error:
        yield replace(found, problem=Message("damaged_zip", cause=error))


def _zip(found: Found, file: IO[bytes], depth: int, shared: _Allowance | None) -> Iterator[Found]:
    with zipfile.ZipFile(file) as archive:
        members = [each for each in archive.infolist() if each.filename[-1:] not in "/\\"]
        if not members:
            raise Unreadable(Message("empty_zip"))
        allowance = shared or _Allowance(*(INNER_ALLOWANCE if depth else DOWNLOAD_ALLOWANCE))
        allowance.spend(members)
        for member in members:
            names = _names_of(member)
            inner = Found((*found.parts, *names), _time_of(member))
            if any(map(_CLUTTER.fullmatch, names)):
                yield replace(inner, is_clutter=True)
            else:
                opener = partial(_open_member, archive, member)
                passed_on = allowance if depth else None
                yield from _file(inner, member.file_size, opener, depth + 1, passed_on)


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    if member.flag_bits & _ENCRYPTED:
        raise Unreadable(Message("zip_with_a_password"))
    # Python cannot bound how much the other methods unpack at once.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Unreadable(Message("unusual_zip"))
    return archive.open(member)


def _names_of(member: zipfile.ZipInfo) -> list[str]:
    name = member.filename
    if not member.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):  # newer Pythons may have found the true name already
            name = readable_name(member.orig_filename.encode("cp437"))
    names = re.split(r"[/\\]", unicodedata.normalize("NFC", name))
    return [each for each in names if each not in ("", ".", "..")] or ["(no name)"]


def readable_name(name: bytes) -> str:
    """macOS writes UTF-8 without saying so, and Chinese Windows writes GBK."""
    for encoding in ("utf-8", "gbk"):
        with suppress(UnicodeError):
            return unicodedata.normalize("NFC", name.decode(encoding))
    return name.decode("cp437")


def _time_of(member: zipfile.ZipInfo) -> float:
    try:
        return datetime(*member.date_time).timestamp()
    except (ValueError, OSError, OverflowError):
        return 0
