"""Reads and writes files safely. Also `UserError`, for any trouble that a user can mend."""

import json
import os
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from snake_lessons.locale import Message

RETRIES, RETRY_SECONDS = 5, 0.05


class UserError(Exception):
    """An error that a user can mend. Its sentence says how, and no traceback is shown."""

    def __init__(self, kind: str, /, **values: object) -> None:
        super().__init__(Message(kind, **values))
        self.kind = kind


class Unreadable(Exception):
    """One file cannot be read. The message gives the cause, and the other files go on."""


@contextmanager
def explaining(kind: str, /, **values: object) -> Iterator[None]:
    """Turn an OSError into a UserError of this kind, with the system's words as its `cause`."""
    try:
        yield
    except OSError as error:
        raise UserError(kind, cause=error.strerror, **values) from error


def writing_to(out: Path, *suffixes: str) -> AbstractContextManager[None]:
    """Check the name that was given with --out, and explain any error in writing it."""
    if suffixes and out.suffix.lower() not in suffixes:
        raise UserError("wrong_suffix", suffix=suffixes[0], name=out.name)
    return explaining("cannot_write", out=out)


def write_whole(path: Path, content: bytes, modified: float | None = None) -> None:
    """Write a temporary file and then rename it, so that a crash never leaves half a file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # A name of its own, so that two notebooks never share one. The dot hides a leftover.
    scratch = path.with_name(f".{os.urandom(16).hex()}.part")
    try:
        with scratch.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if modified is not None:
            os.utime(scratch, (modified, modified))
        for _ in range(RETRIES):
            with suppress(PermissionError):  # Windows refuses while another program is reading
                scratch.replace(path)
                return
            time.sleep(RETRY_SECONDS)
        scratch.replace(path)
    finally:
        with suppress(OSError):
            scratch.unlink()


def prepare_folder(folder: Path) -> None:
    """Make a folder and try it, so that one which cannot be saved to fails before any work."""
    import tempfile

    folder.mkdir(parents=True, exist_ok=True)
    tempfile.TemporaryFile(dir=folder).close()


def checksum(content: bytes, length: int = 12) -> str:
    """The first `length` of the 64 hexadecimal digits of the content's SHA-256."""
    import hashlib

    return hashlib.sha256(content).hexdigest()[:length]


def stamped(header: str, text: str) -> str:
    """Put a header line above a text, with the text's checksum in its `{}`, so that edits show."""
    return header.format(checksum(text.encode(errors="replace"), 8)) + text


def is_as_stamped(header: str, text: str) -> bool:
    return text == stamped(header, text.partition("\n")[2])


def unused_name(path: Path, label: str) -> Path:
    """`name (label).ext` beside the path, numbered if that is taken."""
    labels = (label if number == 1 else f"{label} {number}" for number in count(1))
    names = (path.with_stem(f"{path.stem} ({each})") for each in labels)
    return next(name for name in names if not os.path.lexists(name))


def keep_copy(path: Path, label: str) -> Path:
    write_whole(kept := unused_name(path, label), path.read_bytes(), path.stat().st_mtime)
    return kept


def set_aside(path: Path, label: str) -> Path:
    return path.rename(unused_name(path, label))


def read_text(path: Path) -> str:
    return decoded(path.read_bytes())


def read_record(path: Path) -> dict[str, Any]:
    """The facts in a small JSON file. There are none if it is missing or damaged."""
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads(path.read_bytes()))
    return {}


def write_record(path: Path, **facts: object) -> None:
    write_whole(path, json.dumps(facts).encode())


def decoded(content: bytes) -> str:
    text = content.decode(encoding_of(content), errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def encoding_of(content: bytes, given: str | None = None) -> str:
    """Name a file's encoding: Unicode if it is valid, or else the `given` one, or else a guess."""
    if (declared := json.detect_encoding(content)) != "utf-8":  # by a byte order mark, or by zeros
        return declared
    try:
        text = content.decode()
    except UnicodeDecodeError:
        import chardet  # it takes a tenth of a second, which a student's kernel is spared

        return given or chardet.detect(content, prefer_superset=True)["encoding"] or "ascii"
    # A few Chinese names in GBK are valid UTF-8 too. Real UTF-8 has 3 bytes for a character where
    # GBK has 2, so it would come out longer if it were read as GBK.
    if given and not text.isascii() and len(content.decode(given, errors="replace")) <= len(text):
        return given
    return "utf-8"
