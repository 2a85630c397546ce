"""What people have typed about the marks, and which of it counts now. marks.db keeps it all.

An *entry* is one person's change to one cell, such as the points for Ann's `move_snake`. Entries
are only ever added. Those that no later entry has replaced or undone are *in force*. A *version* is
a checksum of a student's work. The *desk* is the marking page. Points from a rubric are stored as
*ticks* (which items apply), so they follow any change in what an item is worth.

    database  opens marks.db; `assignment` is what it says of lessons, points and roster
    edits     finds new entries in the sheets, whose columns are in `review_form`
    actions   takes new entries from the desk
    upgrade   takes in a folder from before marks.db
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from snake_lessons.teacher.grade import digest
from snake_lessons.teacher.sheets import normalised_cell, number_in, number_text

TOTAL = "total"
MISTAKE = "mistake "  # a group of answers has a name such as "mistake 3fa9c1" in the student column
GROUP_DIGITS = 6
NUMBERS = ("points", "add_points", "days_late")
MARKS = (*NUMBERS, "comment")  # any other column holds a marker's own notes
KEY_FORMAT = 3
# Columns that only the desk fills, and that no sheet shows, begin with @.
UNDO = "@undo"  # holds the number of the entry that it undoes
APART = "@apart"  # holds the name of a mistake whose mark this answer does not share
LINE = "@line "  # a comment on a line of the answer. The column is "@line INDEX CODE"
AT_THE_DESK = "desk "  # an entry from the desk has the key "desk PAGE STEP ACTION"
# A rubric's item is edited in Row(ITEM + its id, the exercise, RUBRIC), in these three columns.
ITEM, RUBRIC = "item ", "rubric"
TEXT, WORTH, REMOVED = "@text", "@worth", "@removed"
COUNTS_DOWN = "@down"  # is about the whole rubric, and so is in the row of an item with no id
_TICKS = "ticks "  # "ticks 5 a1 b2" under points means 5 plus the points of items a1 and b2


def group_name(facts: str) -> str:
    """Name the group of answers of which these facts are true, such as their kind of mistake."""
    return f"{MISTAKE}{digest(facts)[:GROUP_DIGITS]}"


class Row(NamedTuple):
    """What an entry is about: an answer, a total or a mistake."""

    student: str
    exercise: str
    lessons: str = ""  # for a total, the lessons that it adds up

    def __str__(self) -> str:
        return f"{self.student}, {self.exercise}"


class Item(NamedTuple):
    """One line of a rubric."""

    id: str
    text: str
    points: float
    is_removed: bool = False  # it is no longer offered, but counts for any who have it


class Entry(NamedTuple):
    """One person's change to one cell."""

    row: Row
    column: str
    value: str | None  # "" clears the cell. None takes back its marker's entries after `seen`
    marker: str = ""  # an assistant, or the name of a merged sheet. Empty for the teacher
    key: str = ""  # identifies the sheet's row that it was typed in, or the action at the desk
    # What the person was looking at:
    seen: int = 0  # the number of the row's last entry
    version: str = ""  # the version of the work
    most: float | None = None  # the maximum points
    encoding: str = ""  # the encoding in which the sheet was read, unless that was Unicode
    number: int = 0  # entries are numbered from 1, as they are recorded
    time: str = ""  # in UTC
    ticks: str = ""  # for points from a rubric: the starting points, and then the items' ids
    items: Sequence[Item] = ()  # those items, as they are now

    @property
    def source(self) -> str:
        """The desk's page, or the marker's sheet, in which the entry was made."""
        return self.key.split()[1] if self.key.startswith(AT_THE_DESK) else self.marker


class SheetRow(NamedTuple):
    """What a row of review.csv or mistakes.csv held when it was written, for finding edits."""

    row: Row
    cells: Mapping[str, str] = {}  # by column, the cells that are for typing in
    seen: int = 0  # the number of the row's last entry
    lesson: str = ""
    version: str = ""  # the version of the answer
    hand_in: str = ""  # the version of its whole notebook, to which lateness belongs
    automatic: str | None = None  # the grader's points, as text. None if they are not known
    most: float | None = None  # the maximum points
    warning: str = ""  # the grader's words in the flag column
    ticks: str = ""  # as in Entry

    @property
    def key(self) -> str:
        return f"v{KEY_FORMAT}-{self.version}-{digest(*self)}"

    def entry(self, column: str, value: str) -> Entry:
        """Make the entry for a value typed in this row. Unchanged points keep their ticks."""
        version = self.hand_in if column == "days_late" else self.version
        entry = Entry(self.row, column, value, seen=self.seen, version=version, most=self.most)
        is_confirmed = column == "points" and value == self.cells.get(column)
        return entry._replace(ticks=self.ticks) if is_confirmed else entry


@dataclass
class RowEntries:
    """The entries that are in force in one row, by column. Several in a cell may disagree."""

    entries: dict[str, list[Entry]] = field(default_factory=dict)
    last: int = 0  # the number of its latest entry

    def values(self, column: str) -> list[str]:
        """List a cell's distinct values. Two spellings of one number count once."""
        values = (entry.value for entry in self.entries.get(column, []))
        return list({normalised_cell(value): value for value in values if value}.values())

    def text(self, column: str) -> str:
        """Return a cell as a sheet shows it. Markers who differ give "2 or 3?" or "Good / Neat"."""
        if not self.entries.get(column):
            return ""
        values = self.values(column)
        if column in NUMBERS and len(values) > 1:
            return " or ".join(sorted(map(normalised_cell, values), key=float)) + "?"
        repeated = {part for part in values for whole in values if part != whole and part in whole}
        return " / ".join(value for value in values if value not in repeated)

    def number(self, column: str, otherwise: float | None = None) -> float | None:
        number = number_in(self.text(column)) if self.entries.get(column) else None
        return otherwise if number is None else number

    @property
    def cells(self) -> dict[str, str]:
        """The row's values, as a sheet shows them."""
        columns = (column for column in self.entries if not column.startswith("@"))
        return {column: self.text(column) for column in columns if self.entries[column]}

    @property
    def ticked(self) -> Entry | None:
        """The entry that gives its points, if those are from a rubric."""
        if len(self.values("points")) > 1:
            return None
        latest_first = reversed(self.entries.get("points", []))
        return next((entry for entry in latest_first if entry.ticks), None)

    @property
    def is_disputed(self) -> bool:
        return any(len(self.values(column)) > 1 for column in self.entries if column in NUMBERS)

    def for_other_work(self, *versions: str) -> list[str]:
        """List the columns whose entries were all made for other versions of the work."""
        current = {*versions, ""}  # an entry with no version is for any work
        filled = (column for column in MARKS if self.entries.get(column))
        return [c for c in filled if all(entry.version not in current for entry in self.entries[c])]

    def is_out_of_another(self, most: float) -> bool:
        """Say whether the points were given out of another maximum. A typed 0 suits any."""
        if not (self.number("points") or self.ticked):
            return False
        return all(entry.most not in (None, most) for entry in self.entries["points"])


def undone_among(entries: Sequence[Entry]) -> dict[int, Entry]:
    """For each entry that is undone, the one that undid it. An undoing can itself be undone."""
    undone: dict[int, Entry] = {}
    for entry in reversed(entries):
        if entry.column == UNDO and entry.value and entry.number not in undone:
            undone[int(entry.value)] = entry
    return undone


def standing(entries: Sequence[Entry]) -> list[Entry]:
    """Return the entries that have been neither undone nor taken back by their marker."""
    undone = undone_among(entries)
    entries = [entry for entry in entries if entry.column != UNDO and entry.number not in undone]
    taken_back = defaultdict(list)  # for each marker's cell, ranges of entry numbers
    for entry in entries:
        if entry.value is None:
            numbers = range(entry.seen + 1, entry.number + 1)
            taken_back[entry.row, entry.column, entry.marker].append(numbers)
    return [
        entry
        for entry in entries
        if not any(entry.number in gap for gap in taken_back[entry.row, entry.column, entry.marker])
    ]


def in_force(entries: Sequence[Entry]) -> dict[Row, RowEntries]:
    """Work out which entries count now in each row.

    An entry replaces the earlier ones that its author could see, and those from the same source.
    Any others stay beside it, so that two markers who differ give a conflict.
    """
    rows = {entry.row: RowEntries(last=entry.number) for entry in entries}
    for entry in standing(entries):
        cells = rows[entry.row].entries
        unseen = [each for each in cells.get(entry.column, []) if each.number > entry.seen]
        others = [each for each in unseen if not entry.source or each.source != entry.source]
        cells[entry.column] = [*others, entry] if entry.value else others
    return rows


@dataclass
class Rubric:
    items: dict[str, Item] = field(default_factory=dict)  # by id
    counts_down: bool = False  # whether marking starts from the maximum, and not from 0


def rubrics_of(assignment: Mapping[str, Any], entries: Sequence[Entry]) -> Mapping[str, Rubric]:
    """Build each exercise's rubric: the notebook's items, with the changes made at the desk."""
    rubrics: dict[str, Rubric] = defaultdict(Rubric)
    for name, all_time in assignment.get("earlier_rubrics", {}).items():
        now = assignment["rubrics"].get(name, {})
        for text, points in (now | all_time).items():
            item = Item(digest(text), text, points, is_removed=text not in now)
            rubrics[name].items[item.id] = item
    changes = [entry for entry in entries if entry.row.lessons == RUBRIC]
    # The teacher's changes are applied last, so that they outrank an assistant's.
    for entry in sorted(standing(changes), key=lambda entry: not entry.marker):
        _change(rubrics[entry.row.exercise], entry)
    # An item whose creation was undone still counts for any answer that has it ticked.
    undone: dict[str, Rubric] = defaultdict(Rubric)
    for entry in changes:
        if entry.column in (TEXT, WORTH):
            _change(undone[entry.row.exercise], entry)
    for name, rubric in undone.items():
        for item in rubric.items.values():
            rubrics[name].items.setdefault(item.id, item._replace(is_removed=True))
    return rubrics


def _change(rubric: Rubric, entry: Entry) -> None:
    item_id, value = entry.row.student.removeprefix(ITEM), entry.value or ""
    item = rubric.items.get(item_id, Item(item_id, "", 0))
    if entry.column == COUNTS_DOWN:
        rubric.counts_down = bool(value)
    elif entry.column == WORTH:
        rubric.items[item_id] = item._replace(points=float(value))
    elif entry.column == TEXT:
        rubric.items[item_id] = item._replace(text=value)
    else:
        rubric.items[item_id] = item._replace(is_removed=bool(value))


def value_to_store(entry: Entry) -> str | None:
    return _TICKS + entry.ticks if entry.ticks else entry.value


def scored(entry: Entry, rubrics: Mapping[str, Rubric]) -> Entry:
    """Give an entry that holds ticks the points that they now add up to."""
    if entry.column != "points" or not entry.value or not entry.value.startswith(_TICKS):
        return entry
    rubric, ticks = rubrics[entry.row.exercise], entry.value.removeprefix(_TICKS)
    start, *ids = ticks.split()
    if any(item_id not in rubric.items for item_id in ids):  # the record is older than the item
        return entry._replace(value="")
    items = [item for item in rubric.items.values() if item.id in ids]
    points = max(0, float(start) + sum(item.points for item in items))
    return entry._replace(value=number_text(points), ticks=ticks, items=items)
