"""Puts a student's notebook into another language. Every edition has the same cells and lines."""

from collections.abc import Iterable

from snake_lessons.notebook.notebooks import Cell, Notebook
from snake_lessons.notebook.rewriting import with_work_of


def in_the_other_edition(theirs: Notebook, old: Notebook, new: Notebook) -> Notebook:
    """Turn a notebook that was given as `old` into `new`'s language. What they typed stays."""
    by_id = {cell.id: cell for cell in new.cells}
    pairs = [(cell, by_id[cell.id]) for cell in old.cells if cell.id in by_id]
    twins = {key: pair for pair in pairs for key in (pair[0].source, pair[0].id)}
    anywhere = _lines_of(pairs)  # for a cell that was split, or copied

    def changed(cell: Cell) -> Cell:
        twin = twins.get(cell.id) or twins.get(cell.source)
        lines = anywhere | _lines_of([twin] if twin else [])
        source = "\n".join(lines.get(line, line) for line in cell.source.split("\n"))
        if not twin:
            return cell._replace(source=source)
        given, latest = twin
        cell = cell._replace(source=latest.source if cell.source == given.source else source)
        has_pictures = "attachments" in latest.stored and cell.kind == latest.kind
        return with_work_of(cell, latest)._replace(id=cell.id) if has_pictures else cell

    return new.with_cells(list(map(changed, theirs.cells)))


def _lines_of(pairs: Iterable[tuple[Cell, Cell]]) -> dict[str, str]:
    return {
        line: other
        for old, new in pairs
        if old.source.count("\n") == new.source.count("\n")  # unless lessons/ was edited by hand
        for line, other in zip(old.source.split("\n"), new.source.split("\n"), strict=True)
    }
