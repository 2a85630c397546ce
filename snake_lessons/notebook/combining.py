"""Joins a notebook from a zip with the live one, cell by cell. The later work in each cell wins."""

from itertools import takewhile
from typing import NamedTuple

from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.notebook.course import editions_of
from snake_lessons.notebook.notebooks import Cell, Notebook
from snake_lessons.notebook.rewriting import as_their_own, is_a_note, note_about_both, with_work_of
from snake_lessons.notebook.updating import twins_of

Typed = tuple[str, ...]  # a cell's lines, less the lesson's own in any language


class Side(NamedTuple):
    """A notebook when it was last saved, and its history, oldest first. Times are in seconds."""

    notebook: Notebook
    modified: float
    earlier: list[tuple[float, Notebook]]
    passing: str  # the saved functions of its folder


class _Past:
    """What one side's cell has held, and since when it has been as it is."""

    def __init__(self, side: Side, cell: Cell, given_lines: set[str]) -> None:
        def typed(cell: Cell) -> Typed:
            return tuple(line for line in cell.source.split("\n") if line not in given_lines)

        self.text = typed(cell)
        self._held = [
            (time, typed(each))
            for time, notebook in side.earlier
            for each in notebook.cells
            if cell.id and each.id == cell.id
        ]
        unchanged = list(takewhile(lambda held: held[1] == self.text, reversed(self._held)))
        self.is_recorded = bool(unchanged)
        self.has_passed = bool(self.text) and all(line in side.passing for line in self.text)
        self.since = min([side.modified, *(time for time, _ in unchanged)])

    def went_on_from(self, other: "_Past") -> bool:
        return any(text == other.text and time >= other.since for time, text in self._held)

    def replaces(self, other: "_Past") -> bool:
        """Whether the other can go without loss."""
        return self.went_on_from(other) or {*other.text} <= {*self.text}

    def is_later_than(self, other: "_Past") -> bool:
        """Is this the later work? The histories say, or else the clock does."""
        if self.went_on_from(other) != other.went_on_from(self):
            return self.went_on_from(other)
        return self.since > other.since


def combined(
    live: Side, zipped: Side, catalogue: Catalogue, lesson: str
) -> tuple[Notebook, list[Cell]]:
    """Join two notebooks cell by cell. Also give the zip's cells that were left out as older."""
    editions = {cell.source for cells in editions_of(catalogue, lesson).values() for cell in cells}
    given_lines = {line for source in editions for line in source.split("\n")}
    present = {cell.source for cell in live.notebook.cells} | editions
    twins = twins_of(zipped.notebook, live.notebook, catalogue, lesson)
    groups: list[list[Cell]] = [[], *([cell] for cell in live.notebook.cells)]
    group, left_out = groups[0], []
    for index, cell in enumerate(zipped.notebook.cells):
        group = groups[twins[index] + 1] if index in twins else group
        is_here = index in twins if is_a_note(cell) else cell.source in present
        if is_here or not cell.source.strip():
            continue
        if index not in twins:
            group.append(as_their_own(cell))
            continue
        [own] = group
        here, there = _Past(live, own, given_lines), _Past(zipped, cell, given_lines)
        is_blank = own.source in editions or not own.source.strip()
        is_later = there.is_later_than(here)
        if is_blank or (is_later and there.replaces(here)):
            group[:] = [with_work_of(cell, own)]
        elif is_later and there.has_passed >= here.has_passed:
            group[:] = [*_set_above(own), with_work_of(cell, own)]
        elif here.replaces(there):
            continue
        elif is_later or there.is_recorded:  # each has work that the other lacks
            group[:0] = _set_above(cell)
        else:
            left_out.append(cell)
    return live.notebook.with_cells([cell for group in groups for cell in group]), left_out


def _set_above(spare: Cell) -> list[Cell]:
    """A spare version with its note, to go above the other, which Run All then leaves in force."""
    return [note_about_both(), as_their_own(spare)._replace(id="")]
