"""Merges the versions of one row: the last run's, and that in each marker's copy of the sheet.

A row's key says what the row held when it was written. So an empty cell that was never filled
differs from one that was cleared, and an old copy of the sheet undoes nothing.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace

from snake_lessons.teaching.grading.results.entries import (
    COLUMNS,
    TYPED_IN,
    Entry,
    as_a_conflict,
    options_in,
    stamp_of,
)


def merged(
    remembered: Entry | None, versions: Sequence[Entry], seen: Collection[str]
) -> tuple[Entry, list[str]]:
    """The row, and the columns in which markers differ. `seen` has the stamps of earlier values."""
    everything = [*versions, *filter(None, [remembered])]
    values = {column: _values(column, remembered, versions, seen) for column in TYPED_IN}
    # Its key tells which answer the points were given for.
    first = next((e for e in everything if e.value("points") in values["points"]), everything[0])
    cells = dict(first.cells)
    for column, found in values.items():
        if column == "comment":
            cells[column] = " / ".join(found)
        else:
            options = {option for value in found for option in options_in(value)}
            cells[column] = as_a_conflict(options)
        same = (each for each in everything if each.value(column) == cells[column])
        cells[column] = next((each.cells[column] for each in same), cells[column])  # as typed
    for other in versions:
        own = (name for name in other.cells if name not in COLUMNS or name == "flag")
        cells |= {name: other.cells[name] for name in own if not cells.get(name, "").strip()}
    return replace(first, cells=cells), [column for column in TYPED_IN if len(values[column]) > 1]


def _values(
    column: str, remembered: Entry | None, versions: Sequence[Entry], seen: Collection[str]
) -> list[str]:
    """One value, unless markers differ. Nothing that is typed gives way to an empty cell."""
    old = remembered.value(column) if remembered else ""
    edits, others = [], []
    for version in versions:
        value, written_with = version.value(column), version.written_with(column)
        if written_with in (None, stamp_of(column, old)):
            edits += [value] if value != old else []
        elif stamp_of(column, value) != written_with or not (
            version.merged_as or written_with in seen
        ):
            others.append(value)
    found = list(dict.fromkeys(filter(None, [*(edits or [old]), *others])))
    if column == "comment":
        found = [each for each in found if not any(each in other != each for other in found)]
    return found or [""]
