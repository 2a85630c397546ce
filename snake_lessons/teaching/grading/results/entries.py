"""Reads what an instructor has typed in review.csv, and refuses to lose or guess at any of it."""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from snake_lessons.locale import Message
from snake_lessons.teaching.grading.results import sheets
from snake_lessons.teaching.grading.results.scores import TOTAL
from snake_lessons.workspace.errors import UserError

FORMAT = 2
COLUMNS = [
    "lesson", "exercise", "student", "answer", "automatic", "max_points",
    "points", "comment", "flag", "key",
]  # fmt: skip
# Part of the stored format: a later run reads these back from the flag column.
CHANGED = "The answer has changed since this entry. Look again, then clear this cell."
NEW_MAXIMUM = "The maximum has changed since this entry. Check the points, then clear this cell."
ABSENT = "This entry is kept, but not used: its answer is not among the files."
OTHER_LESSONS = "This total is kept, but not used: it was entered for other lessons."
# The format, digests of whose answer it is and of what it said, and from format 2 the two numbers
# that the row was written with. A spreadsheet changes none of it, as it may turn 007 into 7.
KEY = re.compile(
    r"v(?P<format>\d+)-(?P<identity>\w+)-(?P<content>\w+)"
    r"(-(?P<automatic>[\d.]*)of(?P<max_points>[\d.]+))?"
)
ROUNDING = 0.0051  # a spreadsheet saves a number as it shows it, often to two places


def digest(*texts: str) -> str:
    return hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:12]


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

    def is_keyed_for(self, name: str) -> bool:
        own = identity(name, self.cells["lesson"], self.exercise)
        return not self.key or self.key["identity"] == own

    @property
    def own_flag(self) -> str:
        ours = "|".join(map(re.escape, (CHANGED, NEW_MAXIMUM, ABSENT, OTHER_LESSONS)))
        return re.sub(ours, "", self.cells["flag"]).strip()


class Typed(NamedTuple):
    entries: list[Entry]
    own_columns: list[str]
    separator: str = ","
    news: tuple[str, ...] = ()


def read_entries(path: Path, marks: Mapping[tuple[str, str], str], encoding: str | None) -> Typed:
    """`marks` are the last run's. They show what was typed over, where a key does not."""
    if not path.exists():
        return Typed([], [])
    needed = {"student", "exercise", "points"}
    if not (sheet := sheets.read_sheet(path, lambda titles, _: needed <= set(titles), encoding)):
        raise UserError("review_header_missing", path=path)
    names = sheet.titles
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
        if entry.key and int(entry.key["format"]) > FORMAT:
            raise UserError("review_too_new", place=entry.place)
        _take_what_was_typed_over(entry, marks)
        if entry.exercise == TOTAL:  # its empty `answer` invites a note
            ours = re.escape(Message("not_handed_in", lessons="@")).replace("@", ".*?")
            entry.cells["flag"] += " " + re.sub(ours, "", entry.cells["answer"])
            entry.cells["answer"] = ""
        if entry.cells["points"].strip() and (entry.points is None or entry.points < 0):
            raise UserError("entry_not_a_number", place=entry.place, points=entry.cells["points"])
        typed = [entry.cells[name] for name in ("points", "comment", *own_columns)]
        if entry.own_flag or "".join(typed).strip() or not (entry.exercise or entry.key):
            entries.append(entry)
    twice = [Message("two_points_columns", path=path)] if names.count("points") > 1 else []
    return Typed(entries, own_columns, sheet.separator, (*sheet.news, *twice))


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
