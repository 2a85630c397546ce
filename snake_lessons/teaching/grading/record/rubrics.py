"""Each question's rubric. An answer holds only its ticks, so it follows any change of points."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from snake_lessons.teaching.grading.cache import digest
from snake_lessons.teaching.grading.record.entries import Entry, Item, standing
from snake_lessons.teaching.grading.sheets import number_text

# An item's row is Row(ITEM + its id, the exercise, RUBRIC).
ITEM, RUBRIC = "item ", "rubric"
TEXT, WORTH, REMOVED = "@text", "@worth", "@removed"
COUNTS_DOWN = "@down"  # is about the whole rubric, and so is in the row of an item with no id
_TICKS = "ticks "  # stored under points, where otherwise only a number can be


@dataclass
class Rubric:
    items: dict[str, Item] = field(default_factory=dict)  # by id
    counts_down: bool = False  # from the maximum. If not, items add to the points that were there


def rubrics_of(assignment: Mapping[str, Any], entries: Sequence[Entry]) -> Mapping[str, Rubric]:
    """By exercise: the notebook's items, and over them all that was changed at the desk."""
    rubrics: dict[str, Rubric] = defaultdict(Rubric)
    for name, ever in assignment.get("earlier_rubrics", {}).items():
        now = assignment["rubrics"].get(name, {})
        for text, points in (now | ever).items():
            rubrics[name].items[digest(text)] = Item(digest(text), text, points, text not in now)
    for entry in standing([each for each in entries if each.row.lessons == RUBRIC]):
        rubric, value = rubrics[entry.row.exercise], entry.value or ""
        if entry.column == COUNTS_DOWN:
            rubric.counts_down = bool(value)
            continue
        own_id = entry.row.student.removeprefix(ITEM)
        item = rubric.items.get(own_id, Item(own_id, "", 0))
        if entry.column == WORTH:
            item = item._replace(points=float(value))
        elif entry.column == TEXT:
            item = item._replace(text=value)
        else:
            item = item._replace(is_removed=bool(value))
        rubric.items[own_id] = item
    return rubrics


def value_to_store(entry: Entry) -> str | None:
    return _TICKS + entry.ticks if entry.ticks else entry.value


def scored(entry: Entry, rubrics: Mapping[str, Rubric]) -> Entry:
    """With its ticks added up. If the making of an item was undone, the answer has no mark."""
    if entry.column != "points" or not entry.value or not entry.value.startswith(_TICKS):
        return entry
    rubric, ticks = rubrics[entry.row.exercise], entry.value.removeprefix(_TICKS)
    before, *ids = ticks.split()
    if not rubric.items.keys() >= {*ids}:
        return entry._replace(value="")
    items = [item for item in rubric.items.values() if item.id in ids]
    start = (entry.most or 0) if rubric.counts_down else float(before)
    points = max(0, start + sum(item.points for item in items))
    return entry._replace(value=number_text(points), ticks=ticks, items=items)
