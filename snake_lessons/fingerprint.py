"""Tells whether a notebook's cells are still as they were given out."""

import hashlib
import json
from typing import Any

FORMAT = 1


def fingerprint(cells: list[dict[str, Any]]) -> str:
    """Outputs do not count, nor do empty cells, which Shift+Enter adds at the end."""
    sources = ["".join(cell["source"]).replace("\r\n", "\n") for cell in cells]
    return hashlib.sha256(json.dumps(list(filter(str.strip, sources))).encode()).hexdigest()
