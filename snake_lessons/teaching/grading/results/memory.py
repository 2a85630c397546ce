"""Gathers the sheets that markers have typed in, and what run.json remembers of their entries."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from snake_lessons.teaching.grading.results import runs
from snake_lessons.teaching.grading.results.entries import (
    COLUMNS,
    TYPED_IN,
    Entry,
    Typed,
    read_entries,
    stamp_of,
)

FILE_NAME = "review.csv"
BACKUP_NAME = "review (previous).csv"
MISTAKES_NAME = "mistakes.csv"


class Gathered(NamedTuple):
    sheets: dict[str, Typed]  # by file name, starting with the two that the grader wrote
    remembered: list[Entry]
    seen: Mapping[str, list[str]]  # for each row, the stamps of all that it has held
    merged: dict[str, Any]  # the other markers' copies, each with its checksum and its edits

    @property
    def newly_merged(self) -> list[str]:
        return [name for name in self.merged if name in self.sheets and self.sheets[name].entries]


def gather(out: Path, last: runs.Facts, marks: runs.Marks, encoding: str | None) -> Gathered:
    """A copy is merged once. With review.csv moved away, the marking starts afresh."""
    sheets = {
        name: read_entries(out / name, marks, encoding) for name in (FILE_NAME, MISTAKES_NAME)
    }
    memory = last.get("entries", {}) if (out / FILE_NAME).exists() else {}
    merged = dict(memory.get("merged", {}))
    for path in sorted(filter(_is_a_copy, out.iterdir())):
        checksum = runs.checksum(path.read_bytes())
        if checksum not in [each["checksum"] for each in merged.values()]:
            sheet = read_entries(path, {}, encoding, is_a_copy=True)
            edits = {_row_of(each): each.stamps for each in sheet.entries if each.is_edited}
            _take_up_from(merged.get(path.name, {}).get("edits", {}), edits, sheet.entries)
            typed = [e for e in sheet.entries if e.is_edited or e.merged_as or not e.is_empty]
            sheets[path.name] = sheet._replace(entries=typed)
            merged[path.name] = {"checksum": checksum, "edits": edits}
    remembered = [
        Entry(dict.fromkeys(COLUMNS, "") | cells, str(out / runs.FILE_NAME))
        for cells in memory.get("rows", [])
    ]
    return Gathered(sheets, remembered, memory.get("seen", {}), merged)


def _row_of(entry: Entry) -> str:
    return entry.key["identity"] if entry.key else f"{entry.student} {entry.exercise}"


def _take_up_from(before: dict[str, str], now: dict[str, str], entries: list[Entry]) -> None:
    """A marker may go on in a copy that was merged. Another's of that name lacks its edits."""
    if 3 * sum(now.get(row) == stamps for row, stamps in before.items()) >= len(before):
        for entry in (entry for entry in entries if _row_of(entry) in before):
            entry.merged_as = before[_row_of(entry)] or "".join(stamp_of(c, "") for c in TYPED_IN)


def _is_a_copy(path: Path) -> bool:
    name = path.name.lower()
    is_named_so = "review" in name or "mistakes" in name
    is_ours = name in (FILE_NAME, BACKUP_NAME, MISTAKES_NAME) or name.startswith((".", "~"))
    return is_named_so and name.endswith(".csv") and path.is_file() and not is_ours
