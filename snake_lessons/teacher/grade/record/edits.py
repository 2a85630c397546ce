"""Compares a sheet that has come back with what it held when it was written."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from snake_lessons.notebook.errors import UserError
from snake_lessons.teacher.grade.record import old_formats
from snake_lessons.teacher.grade.record.database import Database
from snake_lessons.teacher.grade.record.entries import (
    KEY_FORMAT,
    MARKS,
    MISTAKE,
    NUMBERS,
    TOTAL,
    Entry,
    Row,
    SheetRow,
)
from snake_lessons.teacher.grade.record.review_form import GIVEN, Layout, Line, read_review
from snake_lessons.teacher.grade.sheets import number_in, number_text, plain_cell

ROUNDING = 0.0051  # a spreadsheet saves a number as it shows it, often to two places
EXACT_DIGITS = 15  # Excel rounds a longer number
_KEY = re.compile(r"v(?P<format>\d+)-(?P<version>\w*)")
_ODD = {"points": "entry_not_a_number", "add_points": "odd_add_points", "days_late": "odd_days"}


class Returned(NamedTuple):
    """A sheet, as it came back."""

    layout: Layout
    edits: dict[tuple[Row, str], Entry]  # by row and column
    untouched: dict[tuple[Row, str], SheetRow]


class SheetReader:
    """Finds what was typed in a sheet, by comparing it with the rows that the record holds."""

    def __init__(self, database: Database, encoding: str | None) -> None:
        self._encoding, self._names = encoding, database.read("names")
        self._written, self._published = database.read("sheet_rows"), database.read("published")
        self._lessons = " + ".join(database.read("assignment").get("lessons", []))
        self.last = {each.row: each for each in map(self._stored, self._published.get("keys", []))}

    def read(self, path: Path, marker: str = "") -> Returned:
        layout, lines = read_review(path, self._encoding)
        sheet = Returned(layout, {}, {})
        for place, line in lines:
            key, written = self._as_written(line, place, marker)
            row = written.row._replace(
                student=self._names.get(written.row.student, written.row.student)
            )
            for column, value in _cells_of(line, written, place, layout.encoding):
                if value is None:
                    sheet.untouched[row, column] = written
                    continue
                entry = written.entry(column, value)._replace(row=row, marker=marker, key=key)
                _refuse_an_odd_number(entry, place)
                entry = entry._replace(encoding=layout.encoding)
                if sheet.edits.setdefault((row, column), entry).value != value:
                    raise UserError("two_entries", place=place, **row._asdict())
        return sheet

    def _stored(self, key: str) -> SheetRow:
        row, *rest = self._written[key]
        return SheetRow(Row(*row), *rest)

    def _as_written(self, line: Line, place: str, marker: str) -> tuple[str, SheetRow]:
        """Find what a row held when it was written: by its key, or else by the names in it."""
        key = _KEY.match(line.get("key", ""))
        if key and int(key["format"]) > KEY_FORMAT:
            raise UserError("review_too_new", place=place)
        if key and line["key"] in self._written:
            written = self._stored(line["key"])
        elif key and int(key["format"]) < KEY_FORMAT:
            written = old_formats.row_of(line, self._names, self._published.get("old", {}))
        else:
            return self._by_name(line, place, marker, key["version"] if key else None)
        student, exercise, _ = written.row
        is_anothers = line["student"] in self._names or not _may_become(student, line["student"])
        if line["exercise"] != exercise or (line["student"] != student and is_anothers):
            is_typed_in = any(line.get(column) for column in MARKS) or written.cells
            if is_typed_in or _is_typed_over(line, "automatic", written.automatic):
                raise UserError("key_is_anothers", place=place, student=line["student"])
            return self._by_name(line, place, marker, "")
        return line["key"], written

    def _by_name(
        self, line: Line, place: str, marker: str, version: str | None
    ) -> tuple[str, SheetRow]:
        """Find a row without a key of ours. One with another folder's `version` starts blank."""
        lessons = (line.get("lesson") or self._lessons) if line["exercise"] == TOTAL else ""
        row = Row(self._names.get(line["student"], line["student"]), line["exercise"], lessons)
        last = self.last.get(row, SheetRow(row))
        if version is None and _is_typed_over(line, "automatic", last.automatic):
            # It may be a mark, or have come with a copied row, or have been left behind by a sort.
            raise UserError("automatic_unclear", place=place, automatic=last.automatic or "-")
        if version is None and not marker:
            return last.key, last
        blank = last._replace(cells={}, seen=0, version=version or last.version, automatic=None)
        blank = blank._replace(most=number_in(line.get("max_points", "")) or last.most)
        return line.get("key", ""), blank


def _cells_of(
    line: Line, written: SheetRow, place: str, encoding: str
) -> Iterator[tuple[str, str | None]]:
    """Each column that is for typing in, with what was typed there. None if it is untouched."""
    cells = {column: value for column, value in line.items() if column not in GIVEN}
    most = number_text(written.most) if written.most and written.most > 0 else None
    if _is_typed_over(line, "max_points", most):
        raise UserError("maximum_typed_over", place=place, most=most)
    if _is_typed_over(line, "automatic", written.automatic):
        if cells["points"] and plain_cell(cells["points"]) != plain_cell(line["automatic"]):
            raise UserError("two_points", place=place, automatic=written.automatic or "-")
        cells["points"] = line["automatic"]
    # To clear our warning is to say that the entry holds for the work as it is now.
    is_confirmed = written.version and written.warning not in cells.get("flag", written.warning)
    if "flag" in cells:
        cells["flag"] = cells["flag"].replace(written.warning, "").strip()
    for column, value in cells.items():
        before = written.cells.get(column, "")
        if value != before and plain_cell(value) != plain_cell(_as_saved(before, encoding)):
            yield column, value
        else:
            yield column, before if before and is_confirmed and column in MARKS else None


def _as_saved(text: str, encoding: str) -> str:
    """A text as a spreadsheet saves it, with ? for each letter that its code page lacks."""
    return text.encode(encoding, errors="replace").decode(encoding) if encoding else text


def _is_typed_over(line: Line, column: str, written: str | None) -> bool:
    if written is None or line.get(column, "") in ("", written):
        return False
    now, before = number_in(line[column]), number_in(written)
    if now is None:
        return "." not in written  # where commas are decimal, Excel makes a date of 1.5
    return before is None or abs(now - before) > ROUNDING


def _refuse_an_odd_number(entry: Entry, place: str) -> None:
    if entry.value and entry.column in NUMBERS:
        number = number_in(entry.value)
        if number is None or (number < 0 and entry.column != "add_points"):
            raise UserError(_ODD[entry.column], place=place, points=entry.value)
        if entry.row.student.startswith(MISTAKE) and entry.column != "points":
            raise UserError("not_for_a_mistake", place=place, column=entry.column)


def _may_become(name: str, cell: str) -> bool:
    """Whether a spreadsheet could have made that of a name: 7 of 007, or ?? of 吴波."""
    if re.fullmatch(r"[\d.,:/E+-]+", name, re.IGNORECASE):  # a number or a date, to Excel
        is_whole = name.isdecimal() and cell.isdecimal()
        return (
            int(name) == int(cell) or len(name) > EXACT_DIGITS
            if is_whole
            else bool(re.search(r"\d", cell))
        )
    pattern = ".+".join(map(re.escape, re.split("[^ -~]+", name)))
    return bool(re.fullmatch(pattern, cell, re.IGNORECASE))
