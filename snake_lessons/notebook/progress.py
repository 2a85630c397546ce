"""How each exercise last went. One file each, so two notebooks never write the same one."""

import json
from collections.abc import Callable
from pathlib import Path

from snake_lessons.locale import Message
from snake_lessons.notebook.storage import read_text, set_aside, write_record

FOLDER = ".progress"
FORMAT = 1


class Progress:
    """How each exercise has gone: "passed" once any check has, "failed", or "not_attempted".

    Each has a file of its own, so that two notebooks never write the same one.
    """

    def __init__(self, folder: Path, tell: Callable[[str], None]) -> None:
        self._folder, self._tell = folder / FOLDER, tell
        self._unsaved: dict[str, str] = {}

    def status(self, name: str) -> str:
        return self._unsaved.get(name) or self._stored(name) or "not_attempted"

    def record(self, name: str, status: str) -> None:
        if self.status(name) in ("passed", status) and name not in self._unsaved:
            return
        status = "passed" if self.status(name) == "passed" else status
        self._unsaved[name] = status
        if self._stored(name) is None:
            return
        try:
            write_record(self._folder / f"{name}.json", format=FORMAT, status=status)
            del self._unsaved[name]
        except OSError as error:
            self._tell(Message("progress_not_saved", cause=error.strerror))

    def _stored(self, name: str) -> str | None:
        """Read a status. None for a file that must be left alone, such as a newer version's."""
        path = self._folder / f"{name}.json"
        try:
            record = json.loads(read_text(path))
            if record["format"] > FORMAT:
                return None
            if record["status"] in ("passed", "failed"):
                return str(record["status"])
        except OSError:
            return "not_attempted"
        except (ValueError, KeyError, TypeError, RecursionError):
            pass
        try:
            kept = set_aside(path, "damaged")
        except OSError:
            return None
        self._tell(Message("progress_damaged", name=name, folder=FOLDER, kept=kept.name))
        return "not_attempted"
