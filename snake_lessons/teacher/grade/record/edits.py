"""Finds what the teacher, or another marker, has changed in a sheet, and adds it to the record."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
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
from snake_lessons.teacher.sheets import content_of, number_in, number_text, plain_cell

ROUNDING = 0.0051  # a spreadsheet saves a number as it shows it, often to two places
EXACT_DIGITS = 15  # Excel rounds a longer number
_KEY = re.compile(r"v(?P<format>\d+)-(?P<version>\w*)")
_ODD = {"points": "entry_not_a_number", "add_points": "odd_add_points", "days_late": "odd_days"}
FOR_TYPING_IN = (review_form.REVIEW_NAME, review_form.MISTAKES_NAME)
_OUR_OTHERS = (
    *(FILE_NAME, review_form.BACKUP_NAME),
    *("scores.csv", "gradebook.csv", "files.csv", "similar.csv", "upload.csv"),
)
_KINDS_OF_SHEET = (".csv", ".tsv", ".xls", ".xlsx", ".ods", ".numbers", ".db")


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
            written = row_of(line, self._names, self._published.get("old", {}))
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


class Taken(NamedTuple):
    """What came of reading a folder's sheets."""

    contents: dict[str, bytes | None]  # of review.csv and mistakes.csv, as they were read
    layouts: dict[str, review_form.Layout]
    told: dict[str, list[str]]  # by the kind of sentence, what it names
    news: list[str]


def take_sheets(
    database: Database, out: Path, merge: Sequence[Path], encoding: str | None
) -> Taken:
    """Reads the folder's own two sheets, and those that are named. Others are pointed out."""
    merge = list(dict.fromkeys(path.resolve() for path in merge))
    sheets = [path for path in merge if path.suffix.lower() not in SUFFIXES]
    if twins := [path for path in sheets if sum(each.name == path.name for each in sheets) > 1]:
        raise UserError("markers_of_one_name", name=twins[0].name)
    reader = SheetReader(database, encoding)
    contents = {name: content_of(out / name) for name in FOR_TYPING_IN}
    own = {name: reader.read(out / name) for name in contents if contents[name] is not None}
    news = [line for sheet in own.values() for line in sheet.layout.news]
    told = {
        "entries_put_back": list(map(str, _take_own(database, reader, list(own.values())))),
        "entries_read_again": list(_read_again(database, encoding)) if encoding else [],
        "sheets_merged": [path.name for path in merge],
        "entries_withdrawn": [],
    }
    for path in merge:
        about_the_file, withdrawn = take_a_file(database, reader, path)
        news += about_the_file
        told["entries_withdrawn"] += withdrawn
    told["stray_sheets"] = list(_strays(database, out))
    layouts = {name: own[name].layout if name in own else review_form.Layout() for name in contents}
    return Taken(contents, layouts, told, news)


def is_typed_in(database: Database, out: Path) -> bool:
    """Whether one of the folder's own two sheets has been saved since it was written."""
    written = database.read("published").get("files", {})
    contents = {name: content_of(out / name) for name in FOR_TYPING_IN}
    return any(
        each and checksum(each) not in written.get(name, []) for name, each in contents.items()
    )


def take_a_file(database: Database, reader: SheetReader, path: Path) -> tuple[list[str], list[str]]:
    """Merges a marker's file. Gives any news of its form, and the rows that it takes back."""
    if path.suffix.lower() in SUFFIXES:
        take_saved_actions(database, path)
        return [], []
    sheet = reader.read(path, path.name)
    withdrawn = take_markers(database, sheet, path)
    return list(sheet.layout.news), [f"{row} ({path.name})" for row in withdrawn]


def _strays(database: Database, out: Path) -> Iterator[str]:
    published, roster = database.read("published"), database.read("assignment")["roster"]
    known = {*published.get("files", {}), *FOR_TYPING_IN, *_OUR_OTHERS}
    for path in sorted(out.glob("[!.~]*")):  # a spreadsheet's lock file starts with one of those
        if path.suffix.lower() in _KINDS_OF_SHEET and path.name not in known:
            is_merged = checksum(content_of(path) or b"") == published.get(f"merged {path.name}")
            if not is_merged and not (roster and path == Path(roster[0])):
                yield path.name


def _edit_of(entry: Entry) -> tuple[str, str, str]:
    """A key for an edit, which is the same in every copy of the sheet that it was typed in."""
    return entry.key, entry.column, plain_cell(entry.value or "")


def _teachers_edits(database: Database) -> set[tuple[str, str, str]]:
    return {_edit_of(e) for e in database.entries() if not e.marker and e.value is not None}


def _take_own(database: Database, reader: SheetReader, sheets: Sequence[Returned]) -> list[Row]:
    """Enter the teacher's edits, each only once. Gives the rows where the sheet was an old copy."""
    taken = _teachers_edits(database)
    shown: dict[tuple[Row, str], str] = {}
    for sheet in sheets:
        database.enter(edit for edit in sheet.edits.values() if _edit_of(edit) not in taken)
        shown |= {place: row.cells.get(place[1], "") for place, row in sheet.untouched.items()}
        shown |= {place: entry.value or "" for place, entry in sheet.edits.items()}

    def is_behind(row: Row, column: str, now: str) -> bool:
        """Does the sheet lack an entry? One made at the desk since it was written is no sign."""
        written = reader.last.get(row, SheetRow(row)).cells.get(column, "")
        return plain_cell(shown.get((row, column), "")) not in map(plain_cell, (now, written))

    return [
        row
        for row, typed in in_force(database.entries()).items()
        if not typed.is_disputed
        if any(is_behind(row, column, typed.text(column)) for column in MARKS)
    ]


def take_markers(database: Database, sheet: Returned, path: Path) -> list[Row]:
    """Enter a marker's sheet, in place of an earlier one of its name. Gives the rows taken back."""
    theirs = {(e.row, e.column): e for e in standing(database.entries()) if e.marker == path.name}
    teachers, new = _teachers_edits(database), []
    for place, edit in sheet.edits.items():
        earlier = theirs.pop(place, None)
        if earlier and (earlier.key == edit.key or earlier.number > edit.seen):
            is_new = plain_cell(earlier.value or "") != plain_cell(edit.value or "")
        else:  # the teacher may have typed it, just before the copy was made
            is_new = _edit_of(edit) not in teachers
        new += [edit] if is_new else []
    for place, entry in theirs.items():
        # What a newer copy already showed is still the marker's, though it is no edit there.
        seen = sheet.untouched[place].seen if place in sheet.untouched else 0
        new += [entry._replace(value=None, seen=seen)] if entry.number > seen else []
    database.enter(new)
    database.write("published", {f"merged {path.name}": checksum(path.read_bytes())})
    return [entry.row for entry in new if not entry.value]


def _read_again(database: Database, encoding: str) -> Iterator[str]:
    """Corrects the teacher's words that were read in another encoding, and gives them."""
    rows = in_force(database.entries()).values()
    for entry in (entry for typed in rows for cell in typed.entries.values() for entry in cell):
        if entry.value and entry.encoding and not entry.marker and entry.column not in NUMBERS:
            with suppress(UnicodeError):  # then it was never in that encoding
                if (text := entry.value.encode(entry.encoding).decode(encoding)) != entry.value:
                    taken_back = entry._replace(value=None, seen=entry.number - 1)
                    database.enter([taken_back, entry._replace(value=text, encoding=encoding)])
                    yield text
