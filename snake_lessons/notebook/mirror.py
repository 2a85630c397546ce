"""The web site's kernel works on a copy of the student's folder. This keeps the two in step."""

import base64
import os
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from snake_lessons.notebook.history import FOLDER as HISTORY

Stamp = tuple[int, int]  # a file's time and size


class Mirror:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._agreed: dict[str, Stamp] = {}  # the files as the page has them too
        self._offered: dict[str, Stamp] = {}  # as they were at the last call of `changes`
        folder.mkdir(parents=True, exist_ok=True)

    def take(self, entries: Mapping[str, Mapping[str, Any] | None]) -> None:
        """Copy the page's changes. A file has `text` or `base64`, a folder is {}, None is gone."""
        for name, entry in sorted(entries.items()):
            path = self.folder / name
            is_folder = entry == {}
            if not (is_folder and path.is_dir()):
                self._remove(name)
            if is_folder:
                path.mkdir(parents=True, exist_ok=True)
            elif entry:
                path.parent.mkdir(parents=True, exist_ok=True)
                text = entry.get("text", "").encode(errors="replace")
                path.write_bytes(text or base64.b64decode(entry.get("base64", "")))
                os.utime(path, (entry["modified"], entry["modified"]))
                self._agreed[name] = _stamp(path.stat())

    def changes(self, only_new: bool = False) -> dict[str, str | None]:
        """List the files that Python has written, in base 64. One that it removed is None.

        `only_new` leaves out what the page has refused before, since it may have newer work.
        """
        refused = self._offered if only_new else {}
        self._offered = now = dict(self._stamps_in(""))
        written = [n for n in now if now[n] not in (self._agreed.get(n), refused.get(n))]
        removed = [] if only_new else self._agreed.keys() - now.keys()
        # The history goes first, so that an old version is safe before its file is replaced.
        changes: dict[str, str | None] = {
            name: base64.b64encode((self.folder / name).read_bytes()).decode()
            for name in sorted(written, key=lambda name: (not name.startswith(HISTORY), now[name]))
        }
        return changes | dict.fromkeys(removed)

    def settle(self, name: str) -> None:
        """Note that the page has this file as it was offered. Until then, it is offered again."""
        self._agreed.pop(name, None)
        if name in self._offered:
            self._agreed[name] = self._offered[name]

    def _remove(self, name: str) -> None:
        if (path := self.folder / name).is_dir():
            shutil.rmtree(path)
        path.unlink(missing_ok=True)
        for gone in [each for each in self._agreed if f"{each}/".startswith(f"{name}/")]:
            del self._agreed[gone]

    def _stamps_in(self, inside: str) -> Iterator[tuple[str, Stamp]]:
        for entry in os.scandir(self.folder / inside):
            if entry.is_file(follow_symlinks=False):
                yield inside + entry.name, _stamp(entry.stat())
            elif entry.is_dir(follow_symlinks=False) and entry.name != "__pycache__":
                yield from self._stamps_in(f"{inside}{entry.name}/")


def _stamp(facts: os.stat_result) -> Stamp:
    return facts.st_mtime_ns, facts.st_size
