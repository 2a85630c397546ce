"""Finds what has been typed in review.csv and mistakes.csv, and adds it to the record as entries.

Each row bears a *key*, under which the record holds what the row said when it was written. An
*edit* is a difference from that, unless a spreadsheet program could have made it while saving. A
*marker* is an assistant whose copy of a sheet is merged, and is known by the file's name.

Say that the grader writes 3 points. The teacher types 4, which is entered, and is then *in force*.
An assistant's copy, made before that, says 5. That is entered too, and since its row had not *seen*
the 4, both stay in force, as a conflict. A 5 that was typed over the 4 would have replaced it.

`take_sheets` is the way in. To *take* a sheet is to read it, and enter its edits.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from snake_lessons.notebook.storage import UserError, checksum
from snake_lessons.teacher.grade.record import (
    KEY_FORMAT,
    MARKS,
    MISTAKE,
    NUMBERS,
    TOTAL,
    Entry,
    Row,
    SheetRow,
    in_force,
    review_form,
    standing,
)
from snake_lessons.teacher.grade.record.actions import SUFFIXES, take_saved_actions
from snake_lessons.teacher.grade.record.database import FILE_NAME, Database
from snake_lessons.teacher.grade.record.review_form import GIVEN, Layout, Line, read_review, row_of
from snake_lessons.teacher.sheets import (
    bytes_if_present,
    may_be_thousands,
    normalised_cell,
    number_in,
    number_text,
)

ROUNDING = 0.0051  # a spreadsheet saves a number as it shows it, often to two places
EXACT_DIGITS = 15  # Excel rounds a longer number
_KEY = re.compile(r"v(?P<format>\d+)-(?P<version>\w*)")  # such as v3-VERSION-CHECKSUM
_ERROR_BY_COLUMN = {
    "points": "entry_not_a_number",
    "add_points": "odd_add_points",
    "days_late": "odd_days",
}
FOR_TYPING_IN = (review_form.REVIEW_NAME, review_form.MISTAKES_NAME)
_OTHER_RESULT_FILES = (
    FILE_NAME, review_form.BACKUP_NAME,
    "scores.csv", "gradebook.csv", "files.csv", "similar.csv", "upload.csv",
)  # fmt: skip
_SHEET_SUFFIXES = (".csv", ".tsv", ".xls", ".xlsx", ".ods", ".numbers", ".db")


class EditedSheet(NamedTuple):
    """The cells of a sheet that were edited, and those that were not."""

    layout: Layout
    edits: dict[tuple[Row, str], Entry]  # by row and column
    untouched: dict[tuple[Row, str], SheetRow]


class SheetReader:
    """Finds what was typed in a sheet, by comparing it with the rows that the record holds."""

    def __init__(self, database: Database, encoding: str | None) -> None:
        self._encoding = encoding
        self._names = database.read("names")
        self._rows_by_key = database.read("sheet_rows")
        self._published = database.read("published")  # what the last run wrote
        self._lessons = " + ".join(database.read("assignment").get("lessons", []))
        last_written = map(self._stored, self._published.get("keys", []))
        self.last = {written.row: written for written in last_written}

    def read(self, path: Path, marker: str = "") -> EditedSheet:
        layout, lines = read_review(path, self._encoding)
        sheet = EditedSheet(layout, {}, {})
        for place, line in lines:
            key, written = self._as_written(line, place, marker)
            present_name = self._names.get(written.row.student, written.row.student)
            row = written.row._replace(student=present_name)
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
        row, *rest = self._rows_by_key[key]
        return SheetRow(Row(*row), *rest)

    def _as_written(self, line: Line, place: str, marker: str) -> tuple[str, SheetRow]:
        """Find what a row held when it was written: by its key, or else by the names in it."""
        key = _KEY.match(line.get("key", ""))
        if key and int(key["format"]) > KEY_FORMAT:
            raise UserError("review_too_new", place=place)
        if key and line["key"] in self._rows_by_key:
            written = self._stored(line["key"])
        elif key and int(key["format"]) < KEY_FORMAT:
            written = row_of(line, self._names, self._published.get("old", {}))
        else:
            return self._by_name(line, place, marker, key["version"] if key else None)
        student, exercise, _ = written.row
        # The key may be beside another student's name, as when only some columns were sorted.
        is_anothers = line["student"] != student and (
            line["student"] in self._names or not _could_be_mangled(student, line["student"])
        )
        if line["exercise"] != exercise or is_anothers:
            has_marks = any(line.get(column) for column in MARKS) or written.cells
            if has_marks or _is_typed_over(line, "automatic", written.automatic):
                raise UserError("key_is_anothers", place=place, student=line["student"])
            return self._by_name(line, place, marker, version="")  # which is not to be trusted
        return line["key"], written

    def _by_name(
        self, line: Line, place: str, marker: str, version: str | None
    ) -> tuple[str, SheetRow]:
        """Find a row by its student and exercise. `version` is None if the row has no key at all.

        The teacher's row with no key is compared with the one last written. Any other is compared
        with a blank row, so that all that it holds counts as typed.
        """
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
    """Yield each column that is for typing in, with its new value, or None if it is untouched."""
    cells = {column: value for column, value in line.items() if column not in GIVEN}
    most = number_text(written.most) if written.most and written.most > 0 else None
    if _is_typed_over(line, "max_points", most):
        raise UserError("maximum_typed_over", place=place, most=most)
    if _is_typed_over(line, "automatic", written.automatic):
        if cells["points"] and _differ(cells["points"], line["automatic"]):
            raise UserError("two_points", place=place, automatic=written.automatic or "-")
        cells["points"] = line["automatic"]
    # By deleting the grader's warning, a marker confirms the row's entries for the present work.
    is_confirmed = written.version and "flag" in cells and written.warning not in cells["flag"]
    if "flag" in cells:
        cells["flag"] = cells["flag"].replace(written.warning, "").strip()
    for column, value in cells.items():
        before = written.cells.get(column, "")
        if value != before and _differ(value, _as_saved(before, encoding)):
            yield column, value
        elif before and is_confirmed and column in MARKS:
            yield column, before
        else:
            yield column, None


def _differ(one: str, other: str) -> bool:
    """Do two cells differ by more than a spreadsheet changes as it saves them?"""
    return normalised_cell(one) != normalised_cell(other)


def _as_saved(text: str, encoding: str) -> str:
    """A text as a spreadsheet saves it, with ? for each letter that its code page lacks."""
    return text.encode(encoding, errors="replace").decode(encoding) if encoding else text


def _is_typed_over(line: Line, column: str, written: str | None) -> bool:
    """Say whether a person, and not the spreadsheet, has changed a number that the grader wrote."""
    if written is None or line.get(column, "") in ("", written):
        return False
    now, before = number_in(line[column]), number_in(written)
    if now is None:
        # A person typed this text, unless Excel made a date of a number such as 1.5.
        return "." not in written
    return before is None or abs(now - before) > ROUNDING


def _refuse_an_odd_number(entry: Entry, place: str) -> None:
    if entry.value and entry.column in NUMBERS:
        number = number_in(entry.value)
        if number is None or (number < 0 and entry.column != "add_points"):
            raise UserError(_ERROR_BY_COLUMN[entry.column], place=place, points=entry.value)
        thousands_fit = entry.column != "days_late" and abs(number) * 1000 <= (entry.most or 0)
        if thousands_fit and may_be_thousands(entry.value):
            raise UserError("points_unclear", place=place, points=entry.value)
        if entry.row.student.startswith(MISTAKE) and entry.column != "points":
            raise UserError("not_for_a_mistake", place=place, column=entry.column)


def _could_be_mangled(name: str, cell: str) -> bool:
    """Say whether a spreadsheet could have made `cell` out of `name`: 7 of 007, or ?? of 吴波."""
    if re.fullmatch(r"[\d.,:/E+-]+", name, re.IGNORECASE):  # a number or a date, to Excel
        if name.isdecimal() and cell.isdecimal():
            return int(name) == int(cell) or len(name) > EXACT_DIGITS
        return bool(re.search(r"\d", cell))
    ascii_parts = re.split("[^ -~]+", name)  # the other letters may have become anything
    pattern = ".+".join(map(re.escape, ascii_parts))
    return bool(re.fullmatch(pattern, cell, re.IGNORECASE))


class Taken(NamedTuple):
    """The result of reading a folder's sheets."""

    contents: dict[str, bytes | None]  # of review.csv and mistakes.csv, as they were read
    layouts: dict[str, review_form.Layout]
    told: dict[str, list[str]]  # for the summary: by the kind of sentence, the names to list in it
    news: list[str]  # whole sentences for the summary


def take_sheets(
    database: Database, out: Path, merge: Sequence[Path], encoding: str | None
) -> Taken:
    """Enter the edits in the folder's two sheets, and in the markers' files that are in `merge`."""
    merge = list(dict.fromkeys(path.resolve() for path in merge))
    sheets = [path for path in merge if path.suffix.lower() not in SUFFIXES]
    if same_name := [path for path in sheets if sum(each.name == path.name for each in sheets) > 1]:
        raise UserError("markers_of_one_name", name=same_name[0].name)
    reader = SheetReader(database, encoding)
    contents = {name: bytes_if_present(out / name) for name in FOR_TYPING_IN}
    own = {name: reader.read(out / name) for name in contents if contents[name] is not None}
    news = [line for sheet in own.values() for line in sheet.layout.news]
    # A sheet that lacks entries is an old copy. They are put back when it is written again.
    put_back = _take_teachers_sheets(database, reader, list(own.values()))
    told = {
        "entries_put_back": list(map(str, put_back)),
        "entries_read_again": list(_read_again(database, encoding)) if encoding else [],
        "sheets_merged": [path.name for path in merge],
        "entries_withdrawn": [],
    }
    for path in merge:
        about_the_file, withdrawn = take_a_file(database, reader, path)
        news += about_the_file
        told["entries_withdrawn"] += withdrawn
    told["stray_sheets"] = list(_stray_sheets(database, out))
    layouts = {name: own[name].layout if name in own else review_form.Layout() for name in contents}
    return Taken(contents, layouts, told, news)


def is_typed_in(database: Database, out: Path) -> bool:
    """Whether one of the folder's own two sheets has been saved since it was written."""
    checksums = database.read("published").get("files", {})
    contents = {name: bytes_if_present(out / name) for name in FOR_TYPING_IN}
    return any(
        each and checksum(each) not in checksums.get(name, []) for name, each in contents.items()
    )


def take_a_file(database: Database, reader: SheetReader, path: Path) -> tuple[list[str], list[str]]:
    """Merge a marker's file. Return any warnings about its format, and the rows it takes back."""
    if path.suffix.lower() in SUFFIXES:
        take_saved_actions(database, path)
        return [], []
    sheet = reader.read(path, path.name)
    withdrawn = take_markers_sheet(database, sheet, path)
    return list(sheet.layout.news), [f"{row} ({path.name})" for row in withdrawn]


def _stray_sheets(database: Database, out: Path) -> Iterator[str]:
    """Name the folder's other spreadsheets, which may hold marks that were never merged."""
    published, roster = database.read("published"), database.read("assignment")["roster"]
    known = {*published.get("files", {}), *FOR_TYPING_IN, *_OTHER_RESULT_FILES}
    for path in sorted(out.glob("[!.~]*")):  # a spreadsheet's lock file starts with one of those
        if path.suffix.lower() in _SHEET_SUFFIXES and path.name not in known:
            as_merged = published.get(f"merged {path.name}")
            is_merged = checksum(bytes_if_present(path) or b"") == as_merged
            if not is_merged and not (roster and path == Path(roster[0])):
                yield path.name


def _identity_of(entry: Entry) -> tuple[str, str, str]:
    """A key for an edit, which is the same in every copy of the sheet that it was typed in."""
    return entry.key, entry.column, normalised_cell(entry.value or "")


def _teachers_edits(database: Database) -> set[tuple[str, str, str]]:
    return {_identity_of(e) for e in database.entries() if not e.marker and e.value is not None}


def _take_teachers_sheets(
    database: Database, reader: SheetReader, sheets: Sequence[EditedSheet]
) -> list[Row]:
    """Enter the teacher's edits, each only once. Return the rows whose entries the sheets lack."""
    entered = _teachers_edits(database)
    shown: dict[tuple[Row, str], str] = {}
    for sheet in sheets:
        database.enter(edit for edit in sheet.edits.values() if _identity_of(edit) not in entered)
        shown |= {cell: row.cells.get(cell[1], "") for cell, row in sheet.untouched.items()}
        shown |= {cell: entry.value or "" for cell, entry in sheet.edits.items()}

    def is_behind(row: Row, column: str, now: str) -> bool:
        """Does the sheet show neither the entry in force, nor what was last written there?"""
        in_the_sheet = shown.get((row, column), "")
        last_written = reader.last.get(row, SheetRow(row)).cells.get(column, "")
        return _differ(in_the_sheet, now) and _differ(in_the_sheet, last_written)

    return [
        row
        for row, typed in in_force(database.entries()).items()
        if not typed.is_disputed
        if any(is_behind(row, column, typed.text(column)) for column in MARKS)
    ]


def take_markers_sheet(database: Database, sheet: EditedSheet, path: Path) -> list[Row]:
    """Enter a marker's sheet in place of any earlier one of that name. Return the rows cleared."""
    entries = standing(database.entries())  # those that have not been taken back
    from_this_marker = {(e.row, e.column): e for e in entries if e.marker == path.name}
    teachers_edits = _teachers_edits(database)
    new = []
    for cell, edit in sheet.edits.items():
        earlier = from_this_marker.pop(cell, None)
        if earlier and (earlier.key == edit.key or earlier.number > edit.seen):
            # The same copy, sent again, or one from before their earlier entry was written in.
            is_new = _differ(earlier.value or "", edit.value or "")
        else:  # the teacher may have typed it, just before the copy was made
            is_new = _identity_of(edit) not in teachers_edits
        if is_new:
            new.append(edit)
    # The marker's other entries are taken back, unless this copy was written with them in it.
    for cell, entry in from_this_marker.items():
        seen = sheet.untouched[cell].seen if cell in sheet.untouched else 0
        if entry.number > seen:
            new.append(entry._replace(value=None, seen=seen))
    database.enter(new)
    database.write("published", {f"merged {path.name}": checksum(path.read_bytes())})
    return [entry.row for entry in new if not entry.value]


def _read_again(database: Database, encoding: str) -> Iterator[str]:
    """Correct the teacher's texts that were decoded in the wrong encoding, and yield each one."""
    rows = in_force(database.entries()).values()
    cells = [cell for row in rows for cell in row.entries.values()]
    for entry in chain.from_iterable(cells):
        if entry.value and entry.encoding and not entry.marker and entry.column not in NUMBERS:
            with suppress(UnicodeError):  # then it was never in that encoding
                if (text := entry.value.encode(entry.encoding).decode(encoding)) != entry.value:
                    taken_back = entry._replace(value=None, seen=entry.number - 1)
                    database.enter([taken_back, entry._replace(value=text, encoding=encoding)])
                    yield text
