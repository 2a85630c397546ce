"""Each question's rubric. An answer holds only its ticks, so it follows any change of points."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from snake_lessons.teacher.grade.cache import digest
from snake_lessons.teacher.grade.record.entries import Entry, Item, standing
from snake_lessons.teacher.grade.sheets import number_text

# An item's row is Row(ITEM + its id, the exercise, RUBRIC).
ITEM, RUBRIC = "item ", "rubric"
TEXT, WORTH, REMOVED = "@text", "@worth", "@removed"
COUNTS_DOWN = "@down"  # is about the whole rubric, and so is in the row of an item with no id
_TICKS = "ticks "  # stored under points, where otherwise only a number can be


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
