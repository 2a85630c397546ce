"""`snake-lessons grade`: submissions in, marks and reports out. Start with `grader`.

intake/   finds the notebooks in a download, and whose they are
running/  starts and watches a process for each notebook, and collects the verdicts
inside/   the code that runs in that process; `protocol` and `tries` serve both sides
record/   marks.db, which holds the hand-ins, the verdicts and what people have typed
results/  works out the marks from the record, and writes the sheets and pages

All of them share this file's `Cache`, which keeps slow results under a `digest` of what they depend
on, so that a later run can skip them.
"""

import json
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import snake_lessons
from snake_lessons.notebook.storage import checksum

_KINDS_OF_SOURCE = (".py", ".json", ".toml", ".html", ".mo")


def digest(*facts: object) -> str:
    """The checksum of anything that JSON can hold."""
    return checksum(json.dumps(facts).encode())


@cache
def kit_fingerprint() -> str:
    """Return a checksum of this package's source. Line ends are ignored, as Git changes them."""
    paths = Path(snake_lessons.__file__).parent.rglob("*.*")
    sources = (path.read_bytes() for path in paths if path.suffix in _KINDS_OF_SOURCE)
    return checksum(b"".join(sorted(sources)).replace(b"\r", b""))


class Cache:
    """Results as JSON text. Only those in `used` are kept for the next run."""

    def __init__(self, known: Mapping[str, str] = {}, context: str = "") -> None:
        self._known, self._context = known, context
        self.used: dict[str, str] = {}

    def get(self, work_out: Callable[[], Any], *facts: object) -> Any:
        """Return the result that depends on `facts`. Call `work_out` only if it is not cached."""
        key = digest(self._context, *facts)
        if key not in self.used:
            self.used[key] = self._known.get(key) or json.dumps(work_out())
        return json.loads(self.used[key])
