"""Carries a student's answers and own cells from an older lesson into the latest one."""

import json
from collections.abc import Collection
from itertools import combinations, islice

from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.engine.cells import names_defined
from snake_lessons.locale import language, retold, speaking
from snake_lessons.notebook.course import given_notebook
from snake_lessons.notebook.language import edition_of
from snake_lessons.notebook.notebooks import Cell, Notebook, clean_copy_in, fingerprint, has_title
from snake_lessons.notebook.rewriting import as_their_own, is_a_note, note_about_both, with_work_of
from snake_lessons.notebook.switching import in_the_other_edition

MOST_TRIES = 2000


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
