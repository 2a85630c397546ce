"""Keeps slow results under a digest of what they depend on, so that a later run can skip them."""

import hashlib
import json
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import snake_lessons

_KINDS_OF_SOURCE = (".py", ".json", ".toml", ".html", ".mo")


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


def digest(*facts: object) -> str:
    """The checksum of anything that JSON can hold."""
    return checksum(json.dumps(facts).encode())


@cache
def kit_fingerprint() -> str:
    """Tells apart two clones that have one version number. Git on Windows changes line ends."""
    paths = Path(snake_lessons.__file__).parent.rglob("*.*")
    sources = (path.read_bytes() for path in paths if path.suffix in _KINDS_OF_SOURCE)
    return checksum(b"".join(sorted(sources)).replace(b"\r", b""))


class Cache:
    """Holds JSON, as text. `used` is the part that the next run should be given."""

    def __init__(self, known: Mapping[str, str] = {}, context: str = "") -> None:
        self._known, self._context = known, context
        self.used: dict[str, str] = {}

    def get(self, work_out: Callable[[], Any], *facts: object) -> Any:
        """What `work_out` gives. It is called only if these facts are new."""
        key = digest(self._context, *facts)
        if key not in self.used:
            self.used[key] = self._known.get(key) or json.dumps(work_out())
        return json.loads(self.used[key])
