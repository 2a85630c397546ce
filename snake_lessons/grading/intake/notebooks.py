"""Reads a notebook's cells, however an editor has reshaped the file."""

import json
import re
from typing import Any, NamedTuple

from snake_lessons.grading.errors import Unreadable
from snake_lessons.workspace.storage import decoded

MOST_TEXT = 2_000_000  # characters of code and prose; outputs do not count
MOST_CELLS = 5_000

_NOT_NOTEBOOKS = {
    rb"%PDF": "It is a PDF export, which cannot be run. The .ipynb file is needed.",
    rb"Rar!|7z\xbc\xaf|\x1f\x8b": "It is a rar, 7z or gzip archive. Only zips can be opened.",
}
_HTML = re.compile(r"\s*<(!doctype|html|head|body|\?xml|!--|meta|div|p>)", re.IGNORECASE)


class Cell(NamedTuple):
    kind: str
    source: str
    id: str = ""


def read_cells(name: str, content: bytes) -> list[Cell] | None:
    """None for a file that never was a notebook, such as a picture."""
    for start, cause in _NOT_NOTEBOOKS.items():
        if re.match(start, content):
            raise Unreadable(cause)
    text = decoded(content).lstrip("\ufeff").rstrip("\0\x1a")
    if not text.strip():
        raise Unreadable("The file is empty.")
    if _HTML.match(text):
        raise Unreadable("It is an HTML export, which cannot be run. The .ipynb file is needed.")
    should_be_one = ".ipynb" in name.lower() or bool(re.match(r'\s*\{\s*"(cells|nbformat)', text))
    try:
        cells = _cells_in(json.loads(text, strict=False))
    except (ValueError, RecursionError) as error:
        if should_be_one:
            raise Unreadable(_cause(text, error)) from error
        return None
    if cells is None:
        if should_be_one:
            raise Unreadable("It is JSON, but it has no list of cells, so it is no notebook.")
        return None
    if len(cells) > MOST_CELLS:
        raise Unreadable(f"It has more than {MOST_CELLS} cells.")
    found = [_cell(each) for each in cells if isinstance(each, dict)]
    if sum(len(cell.source) for cell in found) > MOST_TEXT:
        raise Unreadable(f"Its cells hold more than {MOST_TEXT} characters.")
    return found


def _cause(text: str, error: Exception) -> str:
    if not text.lstrip().startswith(("{", "[")):
        return "It is named like a notebook, but holds something else: it is not JSON."
    if not isinstance(error, json.JSONDecodeError):
        return "Its JSON is nested too deeply, or holds an impossible number."
    if error.pos >= len(text.rstrip()) - 5 or error.msg.startswith("Unterminated"):
        return "The file is truncated: its JSON stops in the middle."
    return f"Its JSON is damaged at line {error.lineno}: {error.msg}."


def _cells_in(notebook: Any) -> list[Any] | None:
    match notebook:
        case {"cells": [*cells]} | {"worksheets": [{"cells": [*cells]}, *_]}:
            return cells
        case {"worksheets": []}:
            return []
    return None


def _cell(cell: dict[str, Any]) -> Cell:
    source = cell.get("source", cell.get("input"))
    lines = source if isinstance(source, list) else [source]
    text = "".join(line for line in lines if isinstance(line, str))
    text = re.sub(r"\r\n?", "\n", text).encode(errors="replace").decode()
    metadata = cell.get("metadata")
    colab_id = metadata.get("id") if isinstance(metadata, dict) else None
    return Cell(str(cell.get("cell_type", "code"))[:20], text, str(cell.get("id") or colab_id)[:64])
