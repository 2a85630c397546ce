"""Carries a student's work into the latest lesson, or into another language's edition of it.

A cell is *as given* if the student has not changed it. Two cells are *twins* if they are the same
cell in two notebooks. Only cells that are as given are ever replaced or dropped:

    The student has     The update has       The result has
    not changed it      anything             the new cell
    changed an answer   anything             their answer
    changed other text  left it alone        their text
    changed other text  changed it too       the new cell, and theirs below it
    added a cell                             that cell, after the same cell as before
"""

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

MOST_TRIES = 2000  # guesses at which cells were edited, where there is no record
NOTE_ID = "both-versions"  # how the id of the note above two versions of a cell begins


def up_to_date(old: Notebook, catalogue: Catalogue, lesson: str) -> Notebook:
    """Return the latest lesson, in the current language, with the student's work in it."""
    latest = given_notebook(catalogue, lesson) if lesson in catalogue.lessons else None
    if not latest or old.is_newer or old.given_as == latest.fingerprint:
        return old
    # First it is updated in its own language, and then it is translated.
    edition = language() if lesson in catalogue.handouts else edition_of(old, catalogue, lesson)
    with speaking(edition):
        untranslated = given_notebook(catalogue, lesson) or latest
        updated = old
        if old.given_as != untranslated.fingerprint:
            updated = untranslated.with_cells(_carried_over(old, untranslated, catalogue, lesson))
        note = note_about_both()
    if edition == language():
        return updated
    # A note that a restore has left is no cell of the lesson, but is to be translated too.
    translated_note = note._replace(source=note_about_both().source)
    return in_the_other_edition(
        updated,
        untranslated.with_cells([*untranslated.cells, note]),
        latest.with_cells([*latest.cells, translated_note]),
    )


def answered_in(cell: Cell, catalogue: Catalogue, lesson: str) -> list[str]:
    """The exercises that a cell defines, or the titles of the written questions that it holds."""
    if cell.kind == "code":
        defined = {*names_defined(cell.source, variables=False)}
        return [name for name in catalogue.lessons.get(lesson, ()) if name in defined]
    titles = map(retold, catalogue.questions.get(lesson, {}).values())
    return [title for title in titles if has_title(cell, title)]


def twins_of(old: Notebook, new: Notebook, catalogue: Catalogue, lesson: str) -> dict[int, int]:
    """Match each cell's index in `old` to its twin's in `new`: by id, then text, then exercise."""
    twins: dict[int, int] = {}
    for key in (
        lambda cell: cell.id,
        lambda cell: "" if is_a_note(cell) else cell.source,  # all notes have the same text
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
    """Look up the digests of the cells that this notebook had when it was given out."""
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
        has_text = bool(cell.source.strip())
        is_typed_in = has_text and cell_digest(cell.source) not in given
        if index not in twins:  # the student added it, or the update has dropped it
            if is_typed_in or (has_text and not _belongs_to_the_lesson(cell)):
                group.append(as_their_own(cell))
            continue
        latest, group = latest_of[index], groups[twins[index] + 1]
        is_left_alone = cell_digest(latest.source) in given or latest.source in cell.source
        if cell.source == latest.source or (is_typed_in and (index in answers or is_left_alone)):
            group[0] = with_work_of(cell, latest)
        elif is_typed_in:  # and the update has changed it too
            group.append(as_their_own(cell))
    return [cell for group in groups for cell in group]


def _proved_as_given(old: Notebook, latest: dict[int, Cell], answers: Collection[int]) -> set[str]:
    """Work out the given cells' digests for a notebook of which there is no record.

    Its metadata has the fingerprint of all those cells together. So guess which cells the student
    edited, put the latest text in their place, and see whether the fingerprint then matches.
    That fails if the student and the update changed one cell. Then all that differs is kept.
    """
    indexes = [i for i, cell in enumerate(old.cells) if i in latest or _belongs_to_the_lesson(cell)]
    differing = [i for i in latest if latest[i].source != old.cells[i].source]
    # The first guess is just the answers. Then one cell more or fewer, then two, and so on.
    tries = (each for count in range(len(differing) + 1) for each in combinations(differing, count))
    for exceptions in islice(tries, MOST_TRIES):
        edited = set(answers).symmetric_difference(exceptions)
        sources = [(latest[i] if i in edited else old.cells[i]).source for i in indexes]
        if fingerprint(sources) == old.given_as:
            return set(map(cell_digest, sources))
    return set()


def _belongs_to_the_lesson(cell: Cell) -> bool:
    """Was the cell given with the lesson? Those are marked so that they cannot be deleted."""
    metadata = cell.stored.get("metadata")
    return isinstance(metadata, dict) and metadata.get("deletable") is False


def in_the_other_edition(notebook: Notebook, old: Notebook, new: Notebook) -> Notebook:
    """Translate each line that is still as in the edition `old`, to that line of `new`."""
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

    return new.with_cells(list(map(changed, notebook.cells)))


def _lines_of(pairs: Iterable[tuple[Cell, Cell]]) -> dict[str, str]:
    """Map each line of the first cells to the same line of the second."""
    return {
        line: other
        for old, new in pairs
        if old.source.count("\n") == new.source.count("\n")  # unless lessons/ was edited by hand
        for line, other in zip(old.source.split("\n"), new.source.split("\n"), strict=True)
    }


def with_work_of(other: Cell, cell: Cell) -> Cell:
    """Copy the student's text, results and pictures from `other` into the lesson's `cell`."""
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
    """Write a student's notebook. A cell keeps its id if it can, since open pages go by that."""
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
