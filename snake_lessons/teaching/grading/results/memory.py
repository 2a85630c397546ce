"""Gathers the sheets that markers have typed in, and what run.json remembers of their entries."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from snake_lessons.teaching.grading.results import runs
from snake_lessons.teaching.grading.results.entries import COLUMNS, Entry, Typed, read_entries

FILE_NAME = "review.csv"
BACKUP_NAME = "review (previous).csv"
MISTAKES_NAME = "mistakes.csv"


class Gathered(NamedTuple):
    sheets: dict[str, Typed]  # by file name, starting with the two that the grader wrote
    remembered: list[Entry]
    seen: Mapping[str, list[str]]  # for each row, the stamps of all that it has held
    merged: dict[str, str]  # the other markers' copies, each with its checksum

    @property
    def newly_merged(self) -> list[str]:
        return [name for name in self.merged if name in self.sheets and self.sheets[name].entries]


def gather(out: Path, last: runs.Facts, marks: runs.Marks, encoding: str | None) -> Gathered:
    """A copy is merged once. With review.csv moved away, the marking starts afresh."""
    sheets = {
        name: read_entries(out / name, marks, encoding) for name in (FILE_NAME, MISTAKES_NAME)
    }
    memory = last.get("entries", {}) if (out / FILE_NAME).exists() else {}
    merged = {}
    for path in sorted(filter(_is_a_copy, out.iterdir())):
        merged[path.name] = runs.checksum(path.read_bytes())
        if merged[path.name] not in memory.get("merged", {}).values():
            sheets[path.name] = read_entries(path, {}, encoding, is_a_copy=True)
    remembered = [
        Entry(dict.fromkeys(COLUMNS, "") | cells, str(out / runs.FILE_NAME))
        for cells in memory.get("rows", [])
    ]
    return Gathered(sheets, remembered, memory.get("seen", {}), merged)


def _is_a_copy(path: Path) -> bool:
    name = path.name.lower()
    is_named_so = "review" in name or "mistakes" in name
    is_ours = name in (FILE_NAME, BACKUP_NAME, MISTAKES_NAME) or name.startswith((".", "~"))
    return is_named_so and name.endswith(".csv") and path.is_file() and not is_ours
