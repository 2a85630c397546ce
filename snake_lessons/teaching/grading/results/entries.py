"""Reads what an instructor has typed in review.csv, and refuses to lose or guess at any of it."""

import hashlib
import json
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from itertools import starmap
from pathlib import Path
from typing import NamedTuple

from snake_lessons.locale import Message
from snake_lessons.teaching.grading.results import sheets
from snake_lessons.teaching.grading.results.scores import TOTAL
from snake_lessons.workspace.errors import UserError

FORMAT = 2
COLUMNS = [
    "lesson", "exercise", "student", "answer", "automatic", "max_points",
    "points", "comment", "flag", "key", "add_points", "days_late",
]  # fmt: skip
TYPED_IN = ("points", "comment", "add_points", "days_late")  # in the order of a key's stamps
NUMBERS = ("points", "add_points", "days_late")
# Part of the stored format: a later run reads these back from the flag column.
CHANGED = "The answer has changed since this entry. Look again, then clear this cell."
NEW_MAXIMUM = "The maximum has changed since this entry. Check the points, then clear this cell."
ABSENT = "This entry is kept, but not used: its answer is not among the files."
OTHER_LESSONS = "This total is kept, but not used: it was entered for other lessons."
MISTAKE = "mistake "  # how a row of mistakes.csv begins, under student
DISPUTED = "Two markers differ. Type the one number that counts."
# The format, digests of whose answer it is and of what it said, and from format 2 the two numbers
# that the row was written with. Stamps follow, if it was written with anything typed in it.
# A spreadsheet changes none of it, as it may turn 007 into 7.
KEY = re.compile(
    r"v(?P<format>\d+)-(?P<identity>\w+)-(?P<content>\w+)"
    r"(-(?P<automatic>[\d.]*)of(?P<max_points>[\d.]+)(-(?P<stamps>\w+))?)?"
)
STAMP = 5  # its length
_CONFLICT = re.compile(r"-?[\d.]+( or -?[\d.]+)+\?")
ROUNDING = 0.0051  # a spreadsheet saves a number as it shows it, often to two places


def digest(*texts: str) -> str:
    return hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:12]


def stamp_of(column: str, value: str) -> str:
    return digest(column, value)[:STAMP]


def as_a_conflict(options: Collection[str]) -> str:
    """Several numbers, for the instructor to choose from. One is itself."""
    return " or ".join(sorted(options, key=float)) + "?" if len(options) > 1 else "".join(options)


def options_in(value: str) -> list[str]:
    return value.rstrip("?").split(" or ") if value else []


def identity(student: object, lesson: str, exercise: str) -> str:
    # A total that was entered for one week's lessons must not count for the next week's.
    lessons = [lesson.strip()] if exercise.strip() == TOTAL else []
    return digest(str(student).strip(), exercise.strip(), *lessons)


@dataclass
class Entry:
    """A row that was typed in."""

    cells: dict[str, str]
    place: str = field(compare=False)
    was_under_automatic: bool = False
    is_in_a_copy: bool = False  # of the sheet, from another marker
    merged_as: str = ""  # its stamps when an earlier version of that copy was merged

    @property
    def key(self) -> re.Match[str] | None:
        return KEY.match(self.cells["key"].strip())

    @property
    def student(self) -> str:
        return self.cells["student"].strip()

    @property
    def exercise(self) -> str:
        return self.cells["exercise"].strip()

    @property
    def points(self) -> float | None:
        return sheets.number_in(self.cells["points"])

    def value(self, column: str) -> str:
        """In a form that a spreadsheet does not change."""
        number = None if column == "comment" else sheets.number_in(self.cells[column])
        return (
            " ".join(self.cells[column].split()) if number is None else sheets.number_text(number)
        )

    @property
    def stamps(self) -> str:
        """Empty if nothing is typed under those columns."""
        values = {column: self.value(column) for column in TYPED_IN}
        return "".join(starmap(stamp_of, values.items())) if any(values.values()) else ""

    @property
    def is_edited(self) -> bool:
        """Since its row was written."""
        return self.stamps != ((self.key and self.key["stamps"]) or "")

    def written_with(self, column: str) -> str | None:
        """The stamp of what that cell held. None where the instructor has cleared the key."""
        if not self.key and not self.is_in_a_copy:
            return None
        start = TYPED_IN.index(column) * STAMP
        stamps = self.merged_as or (self.key and self.key["stamps"]) or ""
        return stamps[start : start + STAMP] or stamp_of(column, "")

    @property
    def is_for_a_mistake(self) -> bool:
        return self.student.startswith(MISTAKE)

    @property
    def is_disputed(self) -> bool:
        return any(_CONFLICT.fullmatch(self.value(name)) for name in NUMBERS)

    @property
    def is_empty(self) -> bool:
        own = [value for name, value in self.cells.items() if name not in COLUMNS]
        return not (self.stamps or self.own_flag or "".join(own).strip())

    def is_keyed_for(self, name: str) -> bool:
        own = identity(name, self.cells["lesson"], self.exercise)
        return not self.key or self.key["identity"] == own

    @property
    def own_flag(self) -> str:
        ours = "|".join(map(re.escape, (CHANGED, NEW_MAXIMUM, ABSENT, OTHER_LESSONS, DISPUTED)))
        return re.sub(ours, "", self.cells["flag"]).strip()


class Typed(NamedTuple):
    entries: list[Entry]
    own_columns: list[str]
    separator: str = ","
    news: tuple[str, ...] = ()


def read_entries(
    path: Path, marks: Mapping[tuple[str, str], str], encoding: str | None, is_a_copy: bool = False
) -> Typed:
    """`marks` are the last run's. They show what was typed over, where a key does not."""
    if not path.exists():
        return Typed([], [])
    needed = {"student", "exercise", "points"}
    if not (sheet := sheets.read_sheet(path, lambda titles, _: needed <= set(titles), encoding)):
        if is_a_copy:  # it may be about something else altogether
            return Typed([], [], news=(Message("sheet_not_merged", name=path.name),))
        raise UserError("review_header_missing", path=path)
    names = [name.replace("add points", "add_points") for name in sheet.titles]
    if "add_points" in names:
        names = [name.replace("days late", "days_late") for name in names]
    else:  # in a sheet from before those two columns, it is the instructor's own
        names = [name.replace("days_late", "days late") for name in names]
    # The instructor's own columns may have no name, or the same one, so each gets its number.
    columns = [
        name if name in COLUMNS and name not in names[:index] else f"{sheet.header[index]}\0{index}"
        for index, name in enumerate(names)
    ]
    own_columns = [name for name in columns if name not in COLUMNS]
    entries = []
    for number, row in sheet.rows:
        cells = dict(zip(columns, map(sheets.as_typed, row), strict=True))
        entry = Entry(dict.fromkeys(COLUMNS, "") | cells, f"{path}, row {number}")
        entry.is_in_a_copy = is_a_copy
        if entry.key and int(entry.key["format"]) > FORMAT:
            raise UserError("review_too_new", place=entry.place)
        _take_what_was_typed_over(entry, marks)
        if entry.exercise == TOTAL:  # its empty `answer` invites a note
            ours = re.escape(Message("not_handed_in", lessons="@")).replace(
                "@", r".*?(?=\.(?: |$))"
            )
            entry.cells["flag"] += " " + re.sub(ours, "", entry.cells["answer"])
            entry.cells["answer"] = ""
        _refuse_odd_numbers(entry)
        # An empty row matters where it may have been cleared.
        if not entry.is_empty or not entry.key or entry.key["stamps"] or is_a_copy:
            entries.append(entry)
    twice = [Message("two_points_columns", path=path)] if names.count("points") > 1 else []
    return Typed(entries, own_columns, sheet.separator, (*sheet.news, *twice))


def _refuse_odd_numbers(entry: Entry) -> None:
    kinds = {
        "points": "entry_not_a_number",
        "add_points": "odd_add_points",
        "days_late": "odd_days",
    }
    for column, kind in kinds.items():
        typed, number = entry.cells[column].strip(), sheets.number_in(entry.cells[column])
        is_odd = number is None or (number < 0 and column != "add_points")
        is_odd |= column == "days_late" and entry.exercise != TOTAL
        if typed and is_odd and not _CONFLICT.fullmatch(typed):
            raise UserError(kind, place=entry.place, points=entry.cells[column])


def _take_what_was_typed_over(entry: Entry, marks: Mapping[tuple[str, str], str]) -> None:
    key, cells = entry.key, entry.cells
    has_points = bool(cells["points"].strip())
    automatic = None if has_points else marks.get((entry.student, entry.exercise))
    if key and key["max_points"]:
        automatic = key["automatic"]
    # Where the key is another row's, that is the trouble to name.
    is_its_own = entry.is_keyed_for(entry.student)
    if key and is_its_own and _is_typed_over(cells["max_points"], key["max_points"]):
        raise UserError("maximum_typed_over", place=entry.place, most=key["max_points"])
    if _is_typed_over(cells["automatic"], automatic):
        if not key:  # it may have come with a copied row, or been left behind by a sort
            raise UserError("automatic_unclear", place=entry.place, automatic=automatic or "-")
        if not has_points:
            cells["points"], entry.was_under_automatic = cells["automatic"], True
        elif is_its_own and entry.points != sheets.number_in(cells["automatic"]):
            raise UserError("two_points", place=entry.place, automatic=automatic or "-")


def _is_typed_over(cell: str, written: str | None) -> bool:
    if written is None or not cell.strip():
        return False
    now, before = sheets.number_in(cell), sheets.number_in(written)
    if now is None:
        return "." not in written  # where commas are decimal, Excel makes a date of 1.5
    return before is None or abs(now - before) > ROUNDING
