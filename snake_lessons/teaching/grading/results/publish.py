"""Replaces the results all at once, so that an interrupted run leaves the earlier ones whole."""

import json
import os
import re
import signal
import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from snake_lessons.teaching.grading.results.pages import FOLDER
from snake_lessons.workspace.errors import explaining

MANIFEST = "run.json"
FORMAT = 1
_OURS = re.compile(rf"upload\.csv|{FOLDER}/[\w-]+\.html")


@contextmanager
def _uninterrupted() -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _written_before(out: Path) -> set[str]:
    try:
        return set(filter(_OURS.fullmatch, json.loads((out / MANIFEST).read_bytes())["files"]))
    except (OSError, ValueError, KeyError, TypeError):
        return set()


def publish(out: Path, files: Iterable[tuple[str, bytes]], facts: dict[str, Any]) -> None:
    """Only files that an earlier run wrote, and that are now out of date, are removed."""
    with (
        explaining("cannot_write_results", out=out),
        tempfile.TemporaryDirectory(prefix=".new-", dir=out) as scratch,
    ):
        new, names = Path(scratch), []
        (new / FOLDER).mkdir()
        for name, content in files:
            names.append(name)
            with (new / name).open("wb") as file:
                file.write(content)
                if name.endswith(".csv"):  # one of them holds the instructor's own entries
                    file.flush()
                    os.fsync(file.fileno())
        manifest = {"format": FORMAT, **facts, "files": names}
        (new / MANIFEST).write_text(json.dumps(manifest, indent=1), encoding="utf-8")
        (out / FOLDER).mkdir(exist_ok=True)
        for name in names:
            with suppress(FileNotFoundError):  # Windows refuses this for a file that Excel has open
                (out / name).open("r+b").close()
        with _uninterrupted():
            for name in _written_before(out) - set(names):
                (out / name).unlink(missing_ok=True)
            for name in [*names, MANIFEST]:
                (new / name).replace(out / name)
