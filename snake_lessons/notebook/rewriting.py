"""Makes a student's notebook out of cells that come from several, and turns it into a file."""

import os
import re
from typing import Any

from snake_lessons.locale import Message
from snake_lessons.notebook.notebooks import Cell, Notebook, notebook_bytes

NOTE_ID = "both-versions"  # how the id of the note above two versions of a cell begins


def with_work_of(other: Cell, cell: Cell) -> Cell:
    """A lesson's cell, with the other's text, results and pictures in it."""
    pictures = (other.stored.get("attachments") or {}) | (cell.stored.get("attachments") or {})
    its_own = {"metadata": cell.stored.get("metadata"), "attachments": pictures}
    return other._replace(id=cell.id, stored=other.stored | its_own)


def as_their_own(cell: Cell) -> Cell:
    """A copy that the student can delete, as they cannot a lesson's cell."""
    return cell._replace(stored=cell.stored | {"metadata": {}})


def note_about_both() -> Cell:
    return Cell("markdown", Message("both_versions"), f"{NOTE_ID}-{os.urandom(4).hex()}")


def is_a_note(cell: Cell) -> bool:
    return cell.id.startswith(NOTE_ID)


def file_of(notebook: Notebook) -> bytes:
    """Write a student's notebook. A cell keeps the id by which a tab knows it, if that is free."""
    cells: dict[str, dict[str, Any]] = {}
    for cell in notebook.cells:
        name = cell.id if re.fullmatch(r"[\w-]+", cell.id, re.ASCII) else ""
        if not name or name in cells:
            name = f"{name[:40] or 'own'}-{os.urandom(4).hex()}"
        cells[name] = {"id": name, **_stored(cell)}
    return notebook_bytes(cells.values(), notebook.metadata or {})


def _stored(cell: Cell) -> dict[str, Any]:
    kind = cell.kind if cell.kind in ("code", "raw") else "markdown"
    metadata = cell.stored.get("metadata") or {}
    stored = {"cell_type": kind, "metadata": metadata, "source": cell.source}
    if kind == "code":
        stored |= {"outputs": cell.stored.get("outputs") or [], "execution_count": cell.turn}
    elif pictures := cell.stored.get("attachments"):
        stored |= {"attachments": pictures}
    return stored
