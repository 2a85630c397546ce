"""Adds to the record what the teacher or an assistant has done on the marking page.

An *action* is a list of changes to cells, or an undo. Each has a unique key, so an action that is
sent twice counts once, and an assistant's files can be merged in any order.
"""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from snake_lessons.notebook.storage import UserError
from snake_lessons.teacher.grade.record import (
    APART,
    AT_THE_DESK,
    COUNTS_DOWN,
    LINE,
    REMOVED,
    RUBRIC,
    TEXT,
    UNDO,
    WORTH,
    Entry,
    Row,
    undone_among,
)
from snake_lessons.teacher.grade.record.database import Database
from snake_lessons.teacher.sheets import text_of_a_file

FORMAT = 1  # of the file that a page saves
SUFFIXES = (".json", ".html")  # the page itself may be sent back, by mistake
_AMOUNT, _WORDS = r"\d{1,9}(\.\d+)?", "(?s:.*)"
# Patterns for the columns that a page may fill, each with the pattern for its values.
_COLUMNS = {
    "points|days_late": f"({_AMOUNT})?",
    "add_points": f"(-?{_AMOUNT})?",
    rf"comment|{APART}|{LINE}\d{{1,9}} .*": _WORDS,
}
_COLUMNS_OF_A_RUBRIC = {
    WORTH: f"-?{_AMOUNT}",
    f"{TEXT}|{REMOVED}|{COUNTS_DOWN}": _WORDS,
}
_TICKS = rf"({_AMOUNT}( \w+)+)?"  # such as "5 a1 b2": the starting points, and the items' ids


def step_of(key: str) -> str:
    """Return an action's key without its last word. One Undo takes back a whole such step."""
    return key.rpartition(" ")[0] if key.startswith(AT_THE_DESK) else ""


def keys_taken(entries: Sequence[Entry]) -> set[str]:
    """Return the keys of the actions in the record.

    An action that somebody else has undone is left out, so that its file can be merged again.
    """
    undone = undone_among(entries)
    return {e.key for e in entries if e.number not in undone or undone[e.number].marker == e.marker}


def take_actions(database: Database, actions: Any, marker: str = "") -> None:
    """Enter a page's new actions. Raises ValueError for anything that no page would send."""
    taken = keys_taken(database.entries())
    for action in actions:
        match action:
            case {"key": str(key)} if key in taken:
                pass
            case {"key": str(key), "changes": [*changes]} if step_of(key):
                database.enter([_entry_for(change, marker, key) for change in changes])
            case {"key": str(key), "undoes": [*targets]} if step_of(key):
                database.enter(list(_undoing(database.entries(), targets, marker, key)))
            case _:
                raise ValueError(action)


def _entry_for(change: Any, marker: str, key: str) -> Entry:
    """Turn one change from a page into an entry. Raise ValueError if it is malformed."""
    match change:
        case {
            "row": [str(), str(), str()] as row,
            "column": str(column),
            "value": str(value),
            "ticks": str(ticks),
            "seen": int(seen),
            "version": str(version),
            "most": int() | float() as most,
        }:
            columns = _COLUMNS_OF_A_RUBRIC if Row(*row).lessons == RUBRIC else _COLUMNS
            forms = [form for names, form in columns.items() if re.fullmatch(names, column)]
            ticks_fit = re.fullmatch(_TICKS if column == "points" else "", ticks)
            if forms and re.fullmatch(forms[0], value) and ticks_fit:
                return Entry(
                    Row(*row), column, value, marker, key, seen, version, most, ticks=ticks
                )
    raise ValueError(change)


def _undoing(
    entries: Sequence[Entry], targets: list[Any], marker: str, key: str
) -> Iterator[Entry]:
    """Yield entries that undo these steps or entry numbers. Assistants undo only their own."""
    for entry in entries:
        step = step_of(entry.key)
        is_meant = (step and step in targets) or entry.number in targets
        if is_meant and marker in ("", entry.marker):
            yield Entry(entry.row, UNDO, str(entry.number), marker, key)


def take_saved_actions(database: Database, path: Path) -> None:
    """Enter the file that an assistant's page has saved. The file holds the assistant's name."""
    text, _ = text_of_a_file(path, "utf-8")
    try:
        match json.loads(text):
            case {"format": int(number)} if number > FORMAT:
                raise UserError("review_too_new", place=path.name)
            case {"record": record, "lessons": lessons, "marker": str(marker), "actions": [*done]}:
                if record != database.read("published").get("id"):
                    raise UserError("actions_of_another_folder", name=path.name, lessons=lessons)
                take_actions(database, done, marker)
            case _:
                raise ValueError(path)
    except (ValueError, OverflowError, RecursionError) as error:
        raise UserError("not_saved_actions", name=path.name) from error
