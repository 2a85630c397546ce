"""What people have typed about the marks, and which of it is in force. marks.db keeps it all.

An entry is one change to one cell. An answer that is marked by a rubric holds only its ticks, so it
follows any change of the items' points.

    database  opens marks.db; `assignment` is what it says of lessons, points and roster
    edits     finds new entries in the sheets, whose columns are in `review_form`
    actions   takes new entries from the marking desk
    upgrade   takes in a folder from before marks.db
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from snake_lessons.teacher.grade.cache import digest
from snake_lessons.teacher.sheets import number_in, number_text, plain_cell

TOTAL = "total"
MISTAKE = "mistake "  # how the name of a mistake begins, where a student's would stand
NUMBERS = ("points", "add_points", "days_late")
MARKS = (*NUMBERS, "comment")  # any other column holds a marker's own notes
KEY_FORMAT = 3
# Columns that only the desk fills, and that no sheet shows, begin with @.
UNDO = "@undo"  # holds the number of the entry that it undoes
APART = "@apart"  # holds the name of a mistake whose mark this answer does not share
LINE = "@line "  # a comment. After this come the line's place in the answer, a space, and its text
AT_THE_DESK = "desk "  # begins a key. After it come the page, the step and the action
# An item's row is Row(ITEM + its id, the exercise, RUBRIC).
ITEM, RUBRIC = "item ", "rubric"
TEXT, WORTH, REMOVED = "@text", "@worth", "@removed"
COUNTS_DOWN = "@down"  # is about the whole rubric, and so is in the row of an item with no id
_TICKS = "ticks "  # stored under points, where otherwise only a number can be


def group_name(facts: str) -> str:
    """Name the group of answers of which these facts are true, such as their kind of mistake."""
    return f"{MISTAKE}{digest(facts)[:6]}"


class Row(NamedTuple):
    """What an entry is about: an answer, a total or a mistake."""

    student: str
    exercise: str
    lessons: str = ""  # of a total, which must not count for other lessons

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
    value: str | None  # "" clears the cell. None takes back what its marker did after `seen`
    marker: str = ""  # an assistant, or the name of a merged sheet. Empty for the teacher
    key: str = ""  # of the sheet's row that it was typed in, or of the action at the desk
    seen: int = 0  # the number of the last entry that this row showed
    version: str = ""  # of the work that this row showed
    most: float | None = None  # the maximum that it showed
    encoding: str = ""  # in which the sheet was read, unless that was Unicode
    number: int = 0
    time: str = ""  # in UTC
    ticks: str = ""  # of points from a rubric: the points to add to, and then the items' ids
    items: Sequence[Item] = ()  # those items, as they are now

    @property
    def hand(self) -> str:
        """Who typed it, and so has seen their own earlier entries: a page, or a marker's sheet."""
        return self.key.split()[1] if self.key.startswith(AT_THE_DESK) else self.marker


class SheetRow(NamedTuple):
    """What a row of review.csv or mistakes.csv held when it was written."""

    row: Row
    cells: Mapping[str, str] = {}  # those for typing in
    seen: int = 0
    lesson: str = ""
    version: str = ""  # of the answer
    hand_in: str = ""  # the version of its whole notebook, to which lateness belongs
    automatic: str | None = None
    most: float | None = None
    warning: str = ""  # our part of its flag
    ticks: str = ""  # from which its points came

    @property
    def key(self) -> str:
        return f"v{KEY_FORMAT}-{self.version}-{digest(*self)}"

    def entry(self, column: str, value: str) -> Entry:
        version = self.hand_in if column == "days_late" else self.version
        entry = Entry(self.row, column, value, seen=self.seen, version=version, most=self.most)
        is_confirmed = column == "points" and value == self.cells.get(column)
        return entry._replace(ticks=self.ticks) if is_confirmed else entry


@dataclass
class Typed:
    """The entries that are in force in one row, by column. Several in a cell may disagree."""

    entries: dict[str, list[Entry]] = field(default_factory=dict)
    last: int = 0  # the number of its latest entry

    def values(self, column: str) -> list[str]:
        found = (entry.value for entry in self.entries.get(column, []))
        return list({plain_cell(value): value for value in found if value}.values())

    def text(self, column: str) -> str:
        if not (values := self.entries.get(column) and self.values(column)):
            return ""
        if column in NUMBERS and len(values) > 1:
            return " or ".join(sorted(map(plain_cell, values), key=float)) + "?"
        return " / ".join(one for one in values if not any(one in o != one for o in values))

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
        entries = [] if len(self.values("points")) > 1 else self.entries.get("points", [])
        return next((entry for entry in reversed(entries) if entry.ticks), None)

    @property
    def is_disputed(self) -> bool:
        return any(len(self.values(column)) > 1 for column in self.entries if column in NUMBERS)

    def for_other_work(self, *versions: str) -> list[str]:
        """The columns that were typed in for none of these versions."""
        made_for = {c: {e.version for e in self.entries[c]} for c in MARKS if self.entries.get(c)}
        return [column for column, found in made_for.items() if found.isdisjoint({*versions, ""})]

    def is_out_of_another(self, most: float) -> bool:
        """Were its points given out of another maximum? A typed 0 is the same out of any."""
        entries = self.entries.get("points", []) if self.number("points") or self.ticked else []
        return bool(entries) and all(entry.most not in (None, most) for entry in entries)


def undone_among(entries: Sequence[Entry]) -> dict[int, Entry]:
    """For each entry that is undone, the one that undid it. An undoing can itself be undone."""
    undone: dict[int, Entry] = {}
    for entry in reversed(entries):
        if entry.column == UNDO and entry.value and entry.number not in undone:
            undone[int(entry.value)] = entry
    return undone


def standing(entries: Sequence[Entry]) -> list[Entry]:
    """The entries, less those that were undone, or that their marker has taken back."""
    undone, taken_back = undone_among(entries), defaultdict(list)
    entries = [each for each in entries if each.column != UNDO and each.number not in undone]
    for each in (each for each in entries if each.value is None):
        taken_back[each.row, each.column, each.marker].append(range(each.seen + 1, each.number + 1))
    return [
        e
        for e in entries
        if not any(e.number in span for span in taken_back[e.row, e.column, e.marker])
    ]


def in_force(entries: Sequence[Entry]) -> dict[Row, Typed]:
    """What now counts in each row.

    An entry replaces those that its row showed, and its marker's own. Others stay beside it.
    """
    rows = {entry.row: Typed(last=entry.number) for entry in entries}
    for entry in standing(entries):
        cells = rows[entry.row].entries
        unseen = [each for each in cells.get(entry.column, []) if each.number > entry.seen]
        others = [each for each in unseen if not entry.hand or each.hand != entry.hand]
        cells[entry.column] = [*others, entry] if entry.value else others
    return rows


@dataclass
class Rubric:
    items: dict[str, Item] = field(default_factory=dict)  # by id
    counts_down: bool = False  # whether a page starts from the maximum. Ticks record their start


def rubrics_of(assignment: Mapping[str, Any], entries: Sequence[Entry]) -> Mapping[str, Rubric]:
    """Each exercise's rubric: the notebook's items, and over them the changes made at the desk."""
    rubrics: dict[str, Rubric] = defaultdict(Rubric)
    for name, ever in assignment.get("earlier_rubrics", {}).items():
        now = assignment["rubrics"].get(name, {})
        for text, points in (now | ever).items():
            rubrics[name].items[digest(text)] = Item(digest(text), text, points, text not in now)
    made = [each for each in entries if each.row.lessons == RUBRIC]
    # The teacher has the last word, on an assistant's item too.
    for entry in sorted(standing(made), key=lambda each: not each.marker):
        _change(rubrics[entry.row.exercise], entry)
    # An item whose making was undone still counts for anyone who has it.
    undone: dict[str, Rubric] = defaultdict(Rubric)
    for entry in (each for each in made if each.column in (TEXT, WORTH)):
        _change(undone[entry.row.exercise], entry)
    for name, rubric in undone.items():
        for item in rubric.items.values():
            rubrics[name].items.setdefault(item.id, item._replace(is_removed=True))
    return rubrics


def _change(rubric: Rubric, entry: Entry) -> None:
    own_id, value = entry.row.student.removeprefix(ITEM), entry.value or ""
    item = rubric.items.get(own_id, Item(own_id, "", 0))
    if entry.column == COUNTS_DOWN:
        rubric.counts_down = bool(value)
    elif entry.column == WORTH:
        rubric.items[own_id] = item._replace(points=float(value))
    elif entry.column == TEXT:
        rubric.items[own_id] = item._replace(text=value)
    else:
        rubric.items[own_id] = item._replace(is_removed=bool(value))


def value_to_store(entry: Entry) -> str | None:
    return _TICKS + entry.ticks if entry.ticks else entry.value


def scored(entry: Entry, rubrics: Mapping[str, Rubric]) -> Entry:
    """Give an entry that holds ticks the points that they now add up to."""
    if entry.column != "points" or not entry.value or not entry.value.startswith(_TICKS):
        return entry
    rubric, ticks = rubrics[entry.row.exercise], entry.value.removeprefix(_TICKS)
    start, *ids = ticks.split()
    if not rubric.items.keys() >= {*ids}:  # in a copy of the record from before it was made
        return entry._replace(value="")
    items = [item for item in rubric.items.values() if item.id in ids]
    points = max(0, float(start) + sum(item.points for item in items))
    return entry._replace(value=number_text(points), ticks=ticks, items=items)
