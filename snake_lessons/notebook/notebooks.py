"""Reads a notebook, however an editor has reshaped the file, and writes one.

A *fingerprint* is a checksum of a notebook's cells. A lesson's *stamp*, which is the kit's part of
its metadata, holds the fingerprint that it was given out with. So any change to it can be seen.
"""

import json
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from snake_lessons.locale import Message
from snake_lessons.notebook.storage import Unreadable, checksum, decoded

FORMAT = 1  # of a lesson's metadata
MOST_TEXT = 2_000_000  # characters of code and prose; outputs do not count
MOST_CELLS = 5_000

_NOT_NOTEBOOKS = {
    rb"%PDF": "pdf_file",
    rb"Rar!|7z\xbc\xaf|\x1f\x8b": "other_archive",
}
_HTML = re.compile(r"\s*<(!doctype|html|head|body|\?xml|!--|meta|div|p>)", re.IGNORECASE)


class Cell(NamedTuple):
    kind: str
    source: str
    id: str = ""
    turn: int | None = None  # the [number] beside a cell that has been run
    printed: str = ""
    stored: dict[str, Any] = {}  # noqa: RUF012 - the cell as its file has it; never changed


class Notebook(NamedTuple):
    cells: list[Cell]
    given_as: str | None  # the fingerprint of the cells that the student was given
    is_newer: bool = False  # it was made by a newer version of the kit
    stamp: Mapping[str, Any] = {}
    metadata: Any = None

    @property
    def fingerprint(self) -> str:
        return fingerprint(cell.source for cell in self.cells)

    @property
    def is_changed(self) -> bool:
        return self.fingerprint != self.given_as

    @property
    def code(self) -> list[str]:
        return [cell.source for cell in self.cells if cell.kind == "code"]

    @property
    def lesson(self) -> str:
        """The lesson that it says it is, or else nothing."""
        name = self.stamp.get("lesson")
        return name if isinstance(name, str) and Path(name).name == name else ""

    def with_cells(self, cells: list[Cell]) -> "Notebook":
        return self._replace(cells=cells)


def fingerprint(sources: Iterable[str]) -> str:
    """A digest of cells' texts. Empty cells do not count, since Shift+Enter adds them."""
    return checksum(json.dumps(list(filter(str.strip, sources))).encode(), 64)


def clean_copy_in(notebook: Notebook) -> list[Cell]:
    """The cells of a teacher's own lesson, as handed out. Any other notebook has none."""
    return list(map(_cell, dictionaries_in(notebook.stamp.get("cells"))[:MOST_CELLS]))


def has_title(cell: Cell, title: str) -> bool:
    """Does a cell hold a question's title? Question 1 is not question 10."""
    return bool(re.search(rf"{re.escape(title)}(?!\d)", cell.source))


def read_notebook(name: str, content: bytes) -> Notebook | None:
    """Read a notebook, or raise Unreadable. None for what never was one, such as a picture."""
    for start, kind in _NOT_NOTEBOOKS.items():
        if re.match(start, content):
            raise Unreadable(Message(kind))
    text = decoded(content).lstrip("\ufeff").rstrip("\0\x1a")
    if not text.strip():
        raise Unreadable(Message("empty_file"))
    if _HTML.match(text):
        raise Unreadable(Message("html_file"))
    should_be_one = ".ipynb" in name.lower() or bool(re.match(r'\s*\{\s*"(cells|nbformat)', text))
    try:
        cells = _cells_in(whole := json.loads(text, strict=False))
    except (ValueError, RecursionError) as error:
        if should_be_one:
            raise Unreadable(_cause(text, error)) from error
        return None
    if cells is None:
        if should_be_one:
            raise Unreadable(Message("no_cells"))
        return None
    if len(cells) > MOST_CELLS:
        raise Unreadable(Message("too_many_cells", most=MOST_CELLS))
    found = list(map(_cell, dictionaries_in(cells)))
    if sum(len(cell.source) for cell in found) > MOST_TEXT:
        raise Unreadable(Message("too_much_text", most=MOST_TEXT))
    match metadata := whole.get("metadata"):
        case {"snake_lessons": dict(stamp)} if stamp.get("format") == FORMAT:
            return Notebook(found, stamp.get("fingerprint"), stamp=stamp, metadata=metadata)
        case {"snake_lessons": {"format": int(number)}} if number > FORMAT:
            return Notebook(found, None, is_newer=True, metadata=metadata)
    return Notebook(found, None, metadata=metadata)


def notebook_at(path: Path) -> Notebook | None:
    """Read the notebook at a path. None if it cannot be read, for whatever reason."""
    try:
        return read_notebook(path.name, path.read_bytes())
    except (OSError, Unreadable):
        return None


def kernels_notebook(folder: Path) -> Path:
    """The path of the notebook that this kernel was started for."""
    return folder / Path(os.environ.get("JPY_SESSION_NAME", "")).name


def lesson_bytes(cells: list[dict[str, Any]], stamp: Mapping[str, Any]) -> bytes:
    """Write a lesson's file, as students are given it."""
    metadata = {
        "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
        "language_info": {"name": "python"},
        "snake_lessons": {"format": FORMAT, **stamp},
    }
    return notebook_bytes(cells, metadata)


def notebook_bytes(cells: Iterable[dict[str, Any]], metadata: object) -> bytes:
    """A notebook's file, laid out as Jupyter would."""
    whole = {"cells": list(cells), "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    text = json.dumps(whole, indent=1, sort_keys=True, ensure_ascii=False) + "\n"
    return text.encode(errors="replace")


def _cause(text: str, error: Exception) -> str:
    """Say why a file is not valid JSON. An error in its last word means that it was cut short."""
    if not text.lstrip().startswith(("{", "[")):
        return Message("not_json")
    if not isinstance(error, json.JSONDecodeError):
        return Message("impossible_json")
    if error.pos >= len(text.rstrip()) - len("false") or error.msg.startswith("Unterminated"):
        return Message("truncated")
    return Message("damaged_json", line=error.lineno, cause=error.msg)


def _cells_in(notebook: Any) -> list[Any] | None:
    match notebook:
        case {"cells": [*cells]} | {"worksheets": [{"cells": [*cells]}, *_]}:
            return cells
        case {"worksheets": []}:
            return []
    return None


def joined(value: Any) -> str:
    """Make one clean text of what a notebook stores as a text, or as a list of lines."""
    lines = value if isinstance(value, list) else [value]
    text = "".join(line for line in lines if isinstance(line, str))
    return text.replace("\r\n", "\n").replace("\r", "\n").encode(errors="replace").decode()


def dictionaries_in(value: Any) -> list[dict[str, Any]]:
    """The items of what should be a list of dictionaries. A damaged file may have anything."""
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _cell(cell: dict[str, Any]) -> Cell:
    metadata, turn, outputs = map(cell.get, ("metadata", "execution_count", "outputs"))
    colab_id = metadata.get("id") if isinstance(metadata, dict) else None
    return Cell(
        kind=str(cell.get("cell_type", "code"))[:20],
        source=joined(cell.get("source", cell.get("input"))),
        id=str(cell.get("id") or colab_id or "")[:64],
        turn=turn if isinstance(turn, int) else None,
        printed="".join(joined(each.get("text")) for each in dictionaries_in(outputs)),
        stored=cell,
    )
