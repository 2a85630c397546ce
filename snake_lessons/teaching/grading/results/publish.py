"""Replaces the results, so that however a run ends, the folder never holds files of two."""

import json
import os
import re
import shutil
import signal
import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from snake_lessons.locale import Message
from snake_lessons.teaching.grading.results import alike, memory, runs, upload
from snake_lessons.teaching.grading.results.pages import FOLDER
from snake_lessons.workspace.errors import UserError, explaining
from snake_lessons.workspace.storage import set_aside, write_whole

MARKER = "UNFINISHED - run grade again.txt"
_SCRATCH = ".new-"
_PAGE = re.compile(rf"{FOLDER}/[\w-]+\.html|{alike.FOLDER}/[\w-]+/[^/\\]+\.py")
# Each is replaced in one step, and never removed.
_ENTRIES = (memory.BACKUP_NAME, memory.MISTAKES_NAME, memory.FILE_NAME)
_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]


@contextmanager
def _uninterrupted() -> Iterator[None]:
    is_main = threading.current_thread() is threading.main_thread()
    handlers = {each: signal.signal(each, signal.SIG_IGN) for each in _SIGNALS if is_main}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


def publish(out: Path, files: Iterable[tuple[str, bytes]], facts: runs.Facts) -> list[str]:
    """Returns what was set aside. Of the files there, only an earlier run's own are removed."""
    with (
        explaining("cannot_write_results", out=out),
        tempfile.TemporaryDirectory(prefix=_SCRATCH, dir=out) as scratch,
    ):
        new, last = Path(scratch), runs.last_facts(out)
        names = _write(new, files, facts)
        (out / FOLDER).mkdir(exist_ok=True)
        old_pages = list(filter(_PAGE.fullmatch, map(str, last.get("files", []))))
        _refuse_files_in_use(out, [upload.FILE_NAME, runs.FILE_NAME, *names, *old_pages])
        made = [name for name in names if name not in _ENTRIES]
        with _uninterrupted(), explaining("results_unfinished", out=out):
            write_whole(out / MARKER, Message("unfinished_results").encode())
            news = list(_set_aside(out, made, last))
            # What is uploaded goes first and comes back last, so it is never beside half a run.
            for name in [*reversed(made), *old_pages]:
                (out / name).unlink(missing_ok=True)
            for folder in {(out / name).parent for name in old_pages} - {out / FOLDER}:
                with suppress(OSError):  # a student who has gone
                    folder.rmdir()
            for name in [*filter(names.__contains__, _ENTRIES), runs.FILE_NAME, *made]:
                (out / name).parent.mkdir(parents=True, exist_ok=True)
                (new / name).replace(out / name)
            (out / MARKER).unlink()
    for leftover in out.glob(f"{_SCRATCH}????????"):
        shutil.rmtree(leftover, ignore_errors=True)
    return news


def _refuse_files_in_use(out: Path, names: list[str]) -> None:
    """Excel lets nobody write to its file. Most other programs on Windows let nobody move it."""
    causes = []
    for name in dict.fromkeys(names):
        try:
            with suppress(FileNotFoundError):
                (out / name).open("r+b").close()
                (out / name).rename(out / name)
        except OSError as error:
            causes.append(f"{name} ({error.strerror})")
    if causes:
        raise UserError("cannot_write_results", out=out, cause=", ".join(causes[:5]))


def _write(new: Path, files: Iterable[tuple[str, bytes]], facts: runs.Facts) -> list[str]:
    names, sheets = [], {}
    for name, content in files:
        names.append(name)
        (new / name).parent.mkdir(parents=True, exist_ok=True)
        with (new / name).open("wb") as file:
            file.write(content)
            if name.endswith(".csv"):  # one of them holds the instructor's own entries
                sheets[name] = runs.checksum(content)
                file.flush()
                os.fsync(file.fileno())
    manifest = json.dumps(facts | {"files": names, "sheets": sheets}, indent=1)
    write_whole(new / runs.FILE_NAME, manifest.encode())
    return names


def _set_aside(out: Path, made: list[str], last: runs.Facts) -> Iterator[str]:
    if upload.FILE_NAME not in made and (out / upload.FILE_NAME).is_file():
        kept = set_aside(out / upload.FILE_NAME, "out of date")
        yield Message("upload_out_of_date", kept=kept.name)
    for name, written in last.get("sheets", {}).items():
        path = out / name
        if name in made and path.is_file() and runs.checksum(path.read_bytes()) != written:
            kept = set_aside(path, "edited")
            yield Message("edited_sheet_kept", name=name, kept=kept.name, file=memory.FILE_NAME)
