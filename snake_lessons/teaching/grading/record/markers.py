"""Adds to the record what the teacher, and each other marker, has changed in a sheet."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from snake_lessons.teaching.grading.cache import checksum
from snake_lessons.teaching.grading.record import review_form
from snake_lessons.teaching.grading.record.database import FILE_NAME, Database
from snake_lessons.teaching.grading.record.edits import Returned, SheetReader
from snake_lessons.teaching.grading.record.entries import MARKS, NUMBERS, Row, in_force, standing
from snake_lessons.teaching.grading.sheets import content_of, plain_cell
from snake_lessons.workspace.errors import UserError

_OURS = (
    *(FILE_NAME, review_form.FILE_NAME, review_form.MISTAKES_NAME, review_form.BACKUP_NAME),
    *("scores.csv", "gradebook.csv", "files.csv", "similar.csv", "upload.csv"),
)
_KINDS_OF_SHEET = (".csv", ".tsv", ".xls", ".xlsx", ".ods", ".numbers", ".db")


class Taken(NamedTuple):
    contents: dict[str, bytes | None]  # of review.csv and mistakes.csv, as they were read
    layouts: dict[str, review_form.Layout]
    told: dict[str, list[str]]  # by the kind of sentence, what it names
    news: list[str]


def take_sheets(
    database: Database, out: Path, merge: Sequence[Path], encoding: str | None
) -> Taken:
    """Reads the folder's own two sheets, and those that are named. Others are pointed out."""
    merge, reader = (
        list(dict.fromkeys(path.resolve() for path in merge)),
        SheetReader(database, encoding),
    )
    if twins := [path for path in merge if sum(each.name == path.name for each in merge) > 1]:
        raise UserError("markers_of_one_name", name=twins[0].name)
    contents = {
        name: content_of(out / name) for name in (review_form.FILE_NAME, review_form.MISTAKES_NAME)
    }
    own = {name: reader.read(out / name) for name in contents if contents[name] is not None}
    news = [line for sheet in own.values() for line in sheet.layout.news]
    told = {
        "entries_put_back": list(map(str, _take_own(database, list(own.values())))),
        "entries_read_again": list(_read_again(database, encoding)) if encoding else [],
        "sheets_merged": [path.name for path in merge],
        "entries_withdrawn": [],
    }
    for path in merge:
        news += (sheet := reader.read(path, path.name)).layout.news
        told["entries_withdrawn"] += [
            f"{row} ({path.name})" for row in take_markers(database, sheet, path)
        ]
    told["stray_sheets"] = list(_strays(database, out))
    layouts = {name: own[name].layout if name in own else review_form.Layout() for name in contents}
    return Taken(contents, layouts, told, news)


def _strays(database: Database, out: Path) -> Iterator[str]:
    published, roster = database.read("published"), database.read("assignment")["roster"]
    known = {*published.get("files", {}), *_OURS}
    for path in sorted(out.iterdir()):
        if (
            path.suffix.lower() in _KINDS_OF_SHEET
            and path.name not in known
            and path.name[0] not in ".~"
        ):
            is_merged = checksum(content_of(path) or b"") == published.get(f"merged {path.name}")
            if not is_merged and not (roster and path == Path(roster[0])):
                yield path.name


def _take_own(database: Database, sheets: Sequence[Returned]) -> list[Row]:
    """A sheet may be an old copy, so no edit counts twice. Gives the rows where it was behind."""
    taken = {(each.key, each.column, each.value) for each in database.entries() if not each.marker}
    shown: dict[tuple[Row, str], str] = {}
    for sheet in sheets:
        edits = sheet.edits.values()
        database.enter(each for each in edits if (each.key, each.column, each.value) not in taken)
        shown |= {place: row.cells.get(place[1], "") for place, row in sheet.untouched.items()}
        shown |= {place: entry.value or "" for place, entry in sheet.edits.items()}
    return [
        row
        for row, typed in in_force(database.entries()).items()
        if not typed.is_disputed
        if any(plain_cell(shown.get((row, c), "")) != plain_cell(typed.text(c)) for c in MARKS)
    ]


def take_markers(database: Database, sheet: Returned, path: Path) -> list[Row]:
    """The file replaces all that an earlier one of its name gave. Gives the rows taken back."""
    theirs = {(e.row, e.column): e for e in standing(database.entries()) if e.marker == path.name}
    cleared = []
    for place, edit in sheet.edits.items():
        earlier = theirs.pop(place, None)
        is_repeated = earlier and (earlier.key == edit.key or earlier.number > edit.seen)
        if not (earlier and is_repeated and earlier.value == edit.value):
            database.enter([edit])
            cleared += [] if edit.value else [edit]
    # What a newer copy already showed is still the marker's, though it is no edit in that copy.
    seen = {place: row.seen for place, row in sheet.untouched.items()}
    gone = [entry for place, entry in theirs.items() if entry.number > seen.get(place, 0)]
    database.enter(e._replace(value=None, seen=seen.get((e.row, e.column), 0)) for e in gone)
    database.write("published", {f"merged {path.name}": checksum(path.read_bytes())})
    return list(dict.fromkeys(entry.row for entry in [*gone, *cleared]))


def _read_again(database: Database, encoding: str) -> Iterator[str]:
    """Corrects the teacher's words that were read in another encoding, and gives them."""
    for typed in in_force(database.entries()).values():
        for entry in (entry for cell in typed.entries.values() for entry in cell):
            if entry.value and entry.encoding and not entry.marker and entry.column not in NUMBERS:
                with suppress(UnicodeError):  # then it was never in that encoding
                    text = entry.value.encode(entry.encoding).decode(encoding)
                    if text != entry.value:
                        database.enter(
                            [entry._replace(value=text, seen=entry.number, encoding=encoding)]
                        )
                        yield text
