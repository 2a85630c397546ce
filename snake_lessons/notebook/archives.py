"""Reads the members of a zip, whichever system made it, and writes zips."""

import io
import unicodedata
import zlib
from collections.abc import Iterable
from datetime import datetime
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

from snake_lessons.notebook.storage import encoding_of

# What zipfile raises for a damaged zip.
DAMAGE = (BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError)
_UTF8_NAME = 0x800  # a member's flag


def decoded_names(names: list[bytes], given: str | None = None) -> tuple[list[str], str]:
    """Decode file names, and say in which encoding. One program wrote them, so they share one."""
    encoding = encoding_of(b"\n".join(names), given)
    texts = (name.decode(encoding, errors="replace") for name in names)
    return [unicodedata.normalize("NFC", text) for text in texts], encoding


def members_of(archive: ZipFile, given: str | None = None) -> tuple[dict[ZipInfo, str], str]:
    """Each file in a zip with its path, and the encoding in which the paths were read.

    A name that is not flagged as UTF-8 may still be that (macOS), or be in a code page (Windows).
    """
    members = [each for each in archive.infolist() if each.filename[-1:] not in "/\\"]
    unflagged = [each for each in members if not each.flag_bits & _UTF8_NAME]
    texts, encoding = decoded_names([m.orig_filename.encode("cp437") for m in unflagged], given)
    names = {each: unicodedata.normalize("NFC", each.filename) for each in members}
    names |= zip(unflagged, texts, strict=True)
    return {member: name.replace("\\", "/") for member, name in names.items()}, encoding


def time_of(member: ZipInfo) -> float:
    """When a member was last changed, in seconds. 0 if the zip gives an impossible date."""
    try:
        return datetime(*member.date_time).timestamp()
    except (ValueError, OSError, OverflowError):
        return 0


def zip_of(files: Iterable[tuple[str | ZipInfo, bytes]]) -> bytes:
    """Pack files. One that is given by name has no time, so the same files make the same zip."""
    with ZipFile(content := io.BytesIO(), "w") as archive:
        for name, data in files:
            archive.writestr(ZipInfo(name) if isinstance(name, str) else name, data, ZIP_DEFLATED)
    return content.getvalue()
