"""Puts a student's notebook into another language. Every edition has the same cells and lines."""

import json
from collections.abc import Iterable
from typing import Any

from snake_lessons.workspace.notebooks import Cell, Notebook


def in_the_other_edition(theirs: Notebook, old: Notebook, new: Notebook, lesson: bytes) -> bytes:
    """`theirs` was given as `old`, and `lesson` is the file of `new`. What they typed stays."""
    by_id = {cell.id: cell for cell in new.cells}
    pairs = [(cell, by_id[cell.id]) for cell in old.cells if cell.id in by_id]
    twins = {key: pair for pair in pairs for key in (pair[0].source, pair[0].id)}
    anywhere = _lines_of(pairs)  # for a cell that was split, or copied

    def changed(cell: Cell) -> dict[str, Any]:
        twin = twins.get(cell.id) or twins.get(cell.source)
        lines = anywhere | _lines_of([twin] if twin else [])
        source = "\n".join(lines.get(line, line) for line in cell.source.split("\n"))
        if not twin:
            return cell.stored | {"source": source}
        given, latest = twin
        stored = cell.stored | {"source": latest.source if cell.source == given.source else source}
        if "attachments" in latest.stored and cell.kind == latest.kind:
            pictures = (cell.stored.get("attachments") or {}) | latest.stored["attachments"]
            stored |= {"attachments": pictures, "metadata": latest.stored["metadata"]}
        return stored

    whole = json.loads(lesson) | {"cells": list(map(changed, theirs.cells))}
    return json.dumps(whole, indent=1, ensure_ascii=False).encode(errors="replace")


def _lines_of(pairs: Iterable[tuple[Cell, Cell]]) -> dict[str, str]:
    return {
        line: other
        for old, new in pairs
        if old.source.count("\n") == new.source.count("\n")  # unless lessons/ was edited by hand
        for line, other in zip(old.source.split("\n"), new.source.split("\n"), strict=True)
    }
