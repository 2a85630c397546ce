"""Walks folders and zips, and yields each file with its content. No zip is unpacked into a folder.

*Clutter* is what no student meant to send, such as .git or a Python environment. It is listed, but
never read. A zip's *allowance* limits what it may unpack to, so that none can fill the memory.
"""

import os
import re
import stat
import tempfile
import unicodedata
import zipfile
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from shutil import copyfileobj
from typing import IO, NamedTuple

from snake_lessons.locale import Message
from snake_lessons.notebook.archives import DAMAGE, decoded_names, members_of, time_of
from snake_lessons.notebook.storage import Unreadable

MEGABYTE = 2**20
LARGEST_FILE = 50 * MEGABYTE
DEEPEST_ZIP = 5
DEEPEST_FOLDER = 50
# How much a zip may unpack to, and into how many files. A zip inside it has its own allowance,
# which all deeper zips share, so that one student's cannot use up the class's.
DOWNLOAD_ALLOWANCE = (4096 * MEGABYTE, 50_000)
INNER_ALLOWANCE = (500 * MEGABYTE, 5_000)

_ENCRYPTED = 0x1  # the flag of a member that needs a password
_ZIP_START = b"PK\x03\x04"  # the first bytes of any zip
_DOCUMENTS = (".docx", ".xlsx", ".pptx", ".odt", ".pages")  # these are zips inside, and stay shut
Parts = tuple[str, ...]  # a path, as in ("ann", "week3.zip", "03_movement.ipynb")

_CLUTTER = re.compile(
    r"__MACOSX|\.ipynb_checkpoints|\.DS_Store|\._.*|Thumbs\.db|desktop\.ini|__pycache__|\.git"
    r"|\.venv|site-packages|node_modules|\.virtual_documents|\.progress|course\.toml"
    r"|\.snake-history|\.language\.json"
    r"|.*_\d{4}(-\d\d){5}\.txt"  # Blackboard's receipt
)
_ENVIRONMENT = {
    "bin", "scripts", "lib", "lib64", "libs", "library", "dlls", "include", "share", "etc",
}  # fmt: skip
# A Python environment, or a clone of the course, may have any name and also hold a student's work.
# Each is known by one file (its sign), and then these folders beside that file are clutter.
_CLUTTER_BY_SIGN = {
    "pyvenv.cfg": _ENVIRONMENT,
    "conda-meta": _ENVIRONMENT,
    "pyproject.toml": {"tests"},
}
SIGNS = set(_CLUTTER_BY_SIGN)


@dataclass(frozen=True)
class Found:
    """A file that was found. `parts` is its path below the download."""

    parts: Parts
    modified: float = 0
    content: bytes = b""
    problem: str = ""  # why it could not be read
    is_clutter: bool = False
    is_folder: bool = False
    name_encoding: str = "utf-8"  # the encoding in which its name was decoded


class _Nesting(NamedTuple):
    """How many zips deep a file lies, and the allowance that it shares with them."""

    encoding: str | None  # of names, if the instructor has said
    depth: int = 0
    allowance: "_Allowance | None" = None


@dataclass
class _Allowance:
    """What a zip may still unpack to, in bytes and in files."""

    size: int
    files: int

    def spend(self, members: Collection[zipfile.ZipInfo], unread: int) -> None:
        """Charge for these members, and count `unread` clutter. Raise Unreadable if it is over."""
        # A file that is too large is refused by itself, and never read.
        size = sum(m.file_size for m in members if m.file_size <= _size_limit(m.filename))
        if size > self.size:
            raise Unreadable(Message("zip_too_large", most=self.size // MEGABYTE))
        if (files := len(members) + unread) > self.files:
            raise Unreadable(Message("zip_too_many", most=self.files))
        self.size -= size
        self.files -= files


def is_zip_name(name: str) -> bool:
    return name.lower().endswith(".zip")


def _size_limit(name: str) -> int:
    largest_zip, _ = DOWNLOAD_ALLOWANCE
    return largest_zip if is_zip_name(name) else LARGEST_FILE


def walk(
    path: Path, leave_out: Collection[Path] = (), encoding: str | None = None
) -> Iterator[Found]:
    """Every file in or under `path`. A zip that is given directly adds no name of its own."""
    if path.is_dir():
        yield from _walk_folder(path, (), leave_out, encoding)
        return
    for found in _read_from_disk(path, Found((name_of(path),)), encoding):
        yield replace(found, parts=found.parts[1:] or found.parts)


def name_of(path: Path) -> str:
    """A path's own name, readable even if a zip left it in an old code page."""
    [name], _ = decoded_names([os.fsencode(path.name)])
    return name


def _walk_folder(
    folder: Path, parts: Parts, leave_out: Collection[Path], encoding: str | None
) -> Iterator[Found]:
    try:
        children = sorted(folder.iterdir())
    except OSError as error:
        yield Found(
            parts, problem=Message("folder_unreadable", cause=error.strerror), is_folder=True
        )
        return
    if not children and parts:
        yield Found(parts, is_clutter=True, is_folder=True)
    signs = SIGNS.intersection(child.name for child in children)
    # After unzipping on Linux, a name may not be UTF-8. Python shows its bytes as \udc80 to \udcff.
    garbled = [child for child in children if re.search("[\udc80-\udcff]", child.name)]
    mended, encoding_used = decoded_names([os.fsencode(child.name) for child in garbled], encoding)
    names = dict(zip(garbled, mended, strict=True))
    for child in children:
        found = Found((*parts, names.get(child) or unicodedata.normalize("NFC", child.name)))
        if child in leave_out:
            continue
        if is_clutter(child.name, signs):
            below: Iterable[Found] = [replace(found, is_clutter=True)]
        elif os.path.islink(child):  # noqa: PTH114 - Path's own tests can raise
            below = [replace(found, problem=Message("link"))]
        elif not os.path.isdir(child):  # noqa: PTH112
            below = _read_from_disk(child, found, encoding)
        elif len(found.parts) > DEEPEST_FOLDER:
            below = [replace(found, problem=Message("folder_too_deep", most=DEEPEST_FOLDER))]
        else:
            below = _walk_folder(child, found.parts, leave_out, encoding)
        for file in below:
            yield replace(file, name_encoding=encoding_used) if child in names else file


def _read_from_disk(path: Path, found: Found, encoding: str | None) -> Iterator[Found]:
    try:
        status = path.stat()
    except OSError as error:
        yield replace(found, problem=Message("file_unreadable", cause=error.strerror))
        return
    if stat.S_ISREG(status.st_mode):
        found = replace(found, modified=status.st_mtime)
        yield from _read_file(found, status.st_size, lambda: path.open("rb"), _Nesting(encoding))
    else:
        yield replace(found, problem=Message("special_file"))


def _read_file(
    found: Found, size: int, opener: Callable[[], IO[bytes]], nesting: _Nesting
) -> Iterator[Found]:
    """Read one file, or all that is in it if it is a zip. A problem is noted, and not raised."""
    name = found.parts[-1]
    try:
        if size > _size_limit(name):
            raise Unreadable(Message("file_too_large", most=_size_limit(name) // MEGABYTE))
        with opener() as file:
            start = file.read(len(_ZIP_START))
            if name.lower().endswith(_DOCUMENTS) or not (is_zip_name(name) or start == _ZIP_START):
                yield replace(found, content=start + file.read(LARGEST_FILE))
            elif nesting.depth == 0:
                yield from _walk_zip(found, file, nesting)
            elif nesting.depth < DEEPEST_ZIP:
                with tempfile.SpooledTemporaryFile(LARGEST_FILE) as copy:
                    copy.write(start)
                    copyfileobj(file, copy)  # seeking inside a zip would unpack it again and again
                    yield from _walk_zip(found, copy, nesting)
            else:
                raise Unreadable(Message("zip_too_deep", most=DEEPEST_ZIP))
    except Unreadable as error:
        yield replace(found, problem=error.args[0])
    except OSError as error:
        yield replace(found, problem=Message("file_unreadable", cause=error.strerror or error))
    except DAMAGE as error:
        yield replace(found, problem=Message("damaged_zip", cause=error))


def _walk_zip(found: Found, file: IO[bytes], nesting: _Nesting) -> Iterator[Found]:
    """Read a zip's files. Its clutter is listed, and never unpacked."""
    with zipfile.ZipFile(file) as archive:
        names, encoding = members_of(archive, nesting.encoding)
        if not names:
            raise Unreadable(Message("empty_zip"))
        paths = {member: _parts_of(name) for member, name in names.items()}
        if encoding != "utf-8":
            found = replace(found, name_encoding=encoding)
        clutter = clutter_among(paths.values())
        wanted = {member: path for member, path in paths.items() if path not in clutter}
        listed = dict.fromkeys(clutter.values())
        most = INNER_ALLOWANCE if nesting.depth else DOWNLOAD_ALLOWANCE
        allowance = nesting.allowance or _Allowance(*most)
        allowance.spend(wanted, len(listed))
        for path in listed:
            yield Found((*found.parts, *path), is_clutter=True)
        inside = _Nesting(nesting.encoding, nesting.depth + 1, allowance if nesting.depth else None)
        for member, path in wanted.items():
            inner = replace(found, parts=(*found.parts, *path), modified=time_of(member))
            opener = partial(_open_member, archive, member)
            yield from _read_file(inner, member.file_size, opener, inside)


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    if member.flag_bits & _ENCRYPTED:
        raise Unreadable(Message("zip_with_a_password"))
    # Python cannot bound how much the other methods unpack at once.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Unreadable(Message("unusual_zip"))
    return archive.open(member)


def _parts_of(name: str) -> Parts:
    return tuple(each for each in name.split("/") if each not in ("", ".", "..")) or ("(no name)",)


def is_clutter(name: str, signs_beside_it: Collection[str]) -> bool:
    is_beside_its_sign = any(name.lower() in _CLUTTER_BY_SIGN[sign] for sign in signs_beside_it)
    return is_beside_its_sign or name in SIGNS or bool(_CLUTTER.fullmatch(name))


def clutter_among(paths: Collection[Parts]) -> dict[Parts, Parts]:
    """Map each path that is clutter, or lies in some, to the outermost clutter on that path."""
    signs = defaultdict(set)
    for path in paths:
        for sign in SIGNS.intersection(path):
            signs[path[: path.index(sign)]].add(sign)
    clutter = {}
    for path in paths:
        for depth, name in enumerate(path):
            if is_clutter(name, signs.get(path[:depth], ())):
                clutter[path] = path[: depth + 1]
                break
    return clutter
