"""Adds to the record what the teacher, and each other marker, has changed in a sheet."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from snake_lessons.notebook.errors import UserError
from snake_lessons.notebook.storage import checksum
from snake_lessons.teacher.grade.record import review_form
from snake_lessons.teacher.grade.record.actions import SUFFIXES, take_saved_actions
from snake_lessons.teacher.grade.record.database import FILE_NAME, Database
from snake_lessons.teacher.grade.record.edits import Returned, SheetReader
from snake_lessons.teacher.grade.record.entries import (
    MARKS,
    NUMBERS,
    Entry,
    Row,
    SheetRow,
    in_force,
    standing,
)
from snake_lessons.teacher.grade.sheets import content_of, plain_cell

FOR_TYPING_IN = (review_form.FILE_NAME, review_form.MISTAKES_NAME)
_OUR_OTHERS = (
    *(FILE_NAME, review_form.BACKUP_NAME),
    *("scores.csv", "gradebook.csv", "files.csv", "similar.csv", "upload.csv"),
)
_KINDS_OF_SHEET = (".csv", ".tsv", ".xls", ".xlsx", ".ods", ".numbers", ".db")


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
