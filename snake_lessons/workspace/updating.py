"""Carries a student's answers and own cells from an older lesson into the latest one."""

import ast
import json
from collections.abc import Collection
from itertools import combinations, islice
from typing import Any

from snake_lessons.checking.cells import names_defined, parse_cell
from snake_lessons.checking.source import has_no_code
from snake_lessons.workspace.notebooks import Cell, Notebook, fingerprint, has_title

MOST_GUESSES = 2000

Stored = dict[str, Any]


def carried_over(
    old: Notebook, lesson: bytes, new: Notebook, exercises: Collection[str], titles: Collection[str]
) -> bytes:
    """The lesson's file with the student's work in it. `titles` are its written questions'."""

    def answered_in(cell: Cell) -> set[str]:
        if cell.kind == "code":
            return {*names_defined(cell.source, variables=False)} & {*exercises}
        return {title for title in titles if has_title(cell, title)}

    twins: dict[int, int] = {}  # for a cell of the old notebook, its place in the new one
    for key in (lambda cell: cell.id, lambda cell: cell.source, answered_in):
        for index, cell in enumerate(old.cells):
            free = (place for place in range(len(new.cells)) if place not in twins.values())
            same = [place for place in free if key(cell) and key(new.cells[place]) == key(cell)]
            if same and index not in twins:
                twins[index] = same[0]
    answers = {index for index, place in twins.items() if answered_in(new.cells[place])}
    edited = _edited_by_the_student(
        old, {i: new.cells[place] for i, place in twins.items()}, answers
    )

    # Each of the lesson's cells, with the student's that follow it. The first group is above all.
    groups: list[list[Stored]] = [[], *([cell.stored] for cell in new.cells)]
    group = groups[0]
    for index, cell in enumerate(old.cells):
        if index not in twins:
            is_outdated = _is_the_lessons(cell) and cell.kind != "code"
            group += [_as_their_own(cell, index)] if cell.source.strip() and not is_outdated else []
            continue
        latest, group = new.cells[twins[index]], groups[twins[index] + 1]
        is_answered = index in answers and not _is_blank(cell)
        if cell.source == latest.source or is_answered or index in (edited or ()):
            group[0] = _with_its_work(latest, cell)
        elif edited is None and index not in answers and _may_hold_work(cell, latest):
            group.append(_as_their_own(cell, index))
    whole = json.loads(lesson) | {"cells": [cell for group in groups for cell in group]}
    return json.dumps(whole, indent=1, ensure_ascii=False).encode(errors="replace")


def _edited_by_the_student(
    old: Notebook, latest: dict[int, Cell], answers: Collection[int]
) -> Collection[int] | None:
    """Where a cell differs from the latest, either the student changed it or the update did.

    The fingerprint of what they were given tells which: undo their edits, and it matches. It
    cannot tell if both changed the same cell, and then the result is None.
    """
    given = [i for i, cell in enumerate(old.cells) if i in latest or _is_the_lessons(cell)]
    differing = [i for i in latest if i not in answers and latest[i].source != old.cells[i].source]
    guesses = (
        each for count in range(len(differing) + 1) for each in combinations(differing, count)
    )
    for edited in islice(guesses, MOST_GUESSES):
        undone = {*edited, *(i for i in answers if not _is_blank(old.cells[i]))}
        cells = (latest[i] if i in undone else old.cells[i] for i in given)
        if fingerprint(cell.source for cell in cells) == old.given_as:
            return edited
    return None


def _is_the_lessons(cell: Cell) -> bool:
    """A split cell has this mark too, but its id is JupyterLab's, which is longer."""
    metadata = cell.stored.get("metadata")
    return isinstance(metadata, dict) and metadata.get("deletable") is False and len(cell.id) < 36


def _is_blank(cell: Cell) -> bool:
    """Is it a starter with nothing added, not even a comment?"""
    body = parse_cell(cell.source).body if cell.kind == "code" else []
    comments = [line for line in cell.source.split("\n") if "#" in line]
    return (
        bool(body)
        and all(isinstance(each, ast.FunctionDef) and has_no_code(each) for each in body)
        and len(comments) <= 1
    )


def _may_hold_work(cell: Cell, latest: Cell) -> bool:
    return bool(cell.source.strip()) and (cell.kind == "code" or latest.source in cell.source)


def _with_its_work(latest: Cell, cell: Cell) -> Stored:
    stored = latest.stored | {"source": cell.source}
    if latest.kind == "code":
        return stored | _results(cell)
    pictures = cell.stored.get("attachments", {}) | latest.stored.get("attachments", {})
    return stored | ({"attachments": pictures} if pictures else {})


def _as_their_own(cell: Cell, index: int) -> Stored:
    kind = cell.kind if cell.kind in ("code", "raw") else "markdown"
    name = f"own-{fingerprint([cell.id, cell.source])[:8]}-{index}"
    stored: Stored = {"cell_type": kind, "id": name, "metadata": {}, "source": cell.source}
    if kind == "code":
        return stored | _results(cell)
    return stored | {key: cell.stored[key] for key in ["attachments"] if key in cell.stored}


def _results(cell: Cell) -> Stored:
    return {"outputs": cell.stored.get("outputs") or [], "execution_count": cell.turn}
