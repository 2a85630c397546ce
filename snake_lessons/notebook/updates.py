"""Carries a student's work into the latest lesson, or into another language's edition of it."""

import json
import os
import re
from collections.abc import Collection, Iterable
from itertools import combinations, islice
from typing import Any

from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.engine.source import names_defined
from snake_lessons.locale import Message, language, retold, speaking
from snake_lessons.notebook.handouts import given_notebook
from snake_lessons.notebook.language import edition_of
from snake_lessons.notebook.notebooks import (
    Cell,
    Notebook,
    clean_copy_in,
    fingerprint,
    has_title,
    notebook_bytes,
)

MOST_TRIES = 2000
NOTE_ID = "both-versions"  # how the id of the note above two versions of a cell begins


def up_to_date(old: Notebook, catalogue: Catalogue, lesson: str) -> Notebook:
    """The latest lesson, in the language that is spoken, with the student's work in it."""
    latest = given_notebook(catalogue, lesson) if lesson in catalogue.lessons else None
    if not latest or old.is_newer or old.given_as == latest.fingerprint:
        return old
    edition = language() if lesson in catalogue.handouts else edition_of(old, catalogue, lesson)
    with speaking(edition):
        given = given_notebook(catalogue, lesson) or latest
        if old.given_as != given.fingerprint:
            old = given.with_cells(_carried_over(old, given, catalogue, lesson))
        note = note_about_both()
    if edition == language():
        return old
    translated = note._replace(source=note_about_both().source)
    return in_the_other_edition(
        old, given.with_cells([*given.cells, note]), latest.with_cells([*latest.cells, translated])
    )


def answered_in(cell: Cell, catalogue: Catalogue, lesson: str) -> list[str]:
    """The exercises that a cell defines, or the titles of the written questions that it holds."""
    if cell.kind == "code":
        defined = {*names_defined(cell.source, variables=False)}
        return [name for name in catalogue.lessons.get(lesson, ()) if name in defined]
    titles = map(retold, catalogue.questions.get(lesson, {}).values())
    return [title for title in titles if has_title(cell, title)]


def twins_of(old: Notebook, new: Notebook, catalogue: Catalogue, lesson: str) -> dict[int, int]:
    """For a cell of one notebook, its place in the other: by id, then text, then exercise."""
    twins: dict[int, int] = {}
    for key in (
        lambda cell: cell.id,
        lambda cell: not is_a_note(cell) and cell.source,  # which all notes share
        lambda cell: answered_in(cell, catalogue, lesson),
    ):
        taken = {*twins.values()}
        free = {place: key(cell) for place, cell in enumerate(new.cells) if place not in taken}
        for index, wanted in enumerate(map(key, old.cells)):
            same = [place for place in free if wanted and free[place] == wanted]
            if same and index not in twins:
                twins[index] = same[0]
                del free[same[0]]
    return twins


def cell_digest(source: str) -> str:
    """A short digest of one cell's text."""
    return fingerprint([source])[:10]


def cells_as_given(notebook: Notebook, catalogue: Catalogue) -> set[str]:
    """The digests of the given cells, from a handout's clean copy or the record of editions."""
    if clean := clean_copy_in(notebook):
        return {cell_digest(cell.source) for cell in clean}
    record = json.loads(catalogue.record.read_bytes()) if catalogue.record else {}
    return {*record.get(str(notebook.given_as), "").split()}


def _carried_over(old: Notebook, new: Notebook, catalogue: Catalogue, lesson: str) -> list[Cell]:
    """The new lesson's cells, with the student's answers in them and their own cells between."""
    twins = twins_of(old, new, catalogue, lesson)
    latest_of = {index: new.cells[place] for index, place in twins.items()}
    answers = {index for index, cell in latest_of.items() if answered_in(cell, catalogue, lesson)}
    given = cells_as_given(old, catalogue) or _proved_as_given(old, latest_of, answers)

    # Each of the lesson's cells, with the student's that follow it. The first group is above all.
    groups: list[list[Cell]] = [[], *([cell] for cell in new.cells)]
    group = groups[0]
    for index, cell in enumerate(old.cells):
        is_typed_in = bool(cell.source.strip()) and cell_digest(cell.source) not in given
        if not (latest := latest_of.get(index)):
            is_a_copy = cell.source.strip() and not _is_the_lessons(cell)
            group += [as_their_own(cell)] if is_typed_in or is_a_copy else []
            continue
        group = groups[twins[index] + 1]
        is_as_it_was = cell_digest(latest.source) in given or latest.source in cell.source
        if cell.source == latest.source or (is_typed_in and (index in answers or is_as_it_was)):
            group[0] = with_work_of(cell, latest)
        elif is_typed_in:  # and the update has changed it too
            group.append(as_their_own(cell))
    return [cell for group in groups for cell in group]


def _proved_as_given(old: Notebook, latest: dict[int, Cell], answers: Collection[int]) -> set[str]:
    """Find the given cells with no record: undo edits until the fingerprint matches.

    That fails if the student and the update changed one cell. Then all that differs is kept.
    """
    lessons = [i for i, cell in enumerate(old.cells) if i in latest or _is_the_lessons(cell)]
    differing = [i for i in latest if latest[i].source != old.cells[i].source]
    tries = (each for count in range(len(differing) + 1) for each in combinations(differing, count))
    for exceptions in islice(tries, MOST_TRIES):
        edited = {*answers} ^ {*exceptions}  # the answers alone are likeliest
        sources = [(latest[i] if i in edited else old.cells[i]).source for i in lessons]
        if fingerprint(sources) == old.given_as:
            return set(map(cell_digest, sources))
    return set()


def _is_the_lessons(cell: Cell) -> bool:
    metadata = cell.stored.get("metadata")
    return isinstance(metadata, dict) and metadata.get("deletable") is False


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
