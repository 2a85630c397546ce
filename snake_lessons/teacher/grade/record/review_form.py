"""The form of review.csv and mistakes.csv, the two sheets that are for typing in."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from snake_lessons.locale import Message
from snake_lessons.notebook.errors import UserError
from snake_lessons.teacher.grade import sheets

FILE_NAME, MISTAKES_NAME, BACKUP_NAME = "review.csv", "mistakes.csv", "review (previous).csv"
COLUMNS = [
    "lesson", "exercise", "student", "answer", "automatic", "max_points",
    "points", "comment", "flag", "key", "add_points", "days_late",
]  # fmt: skip
GIVEN = ("lesson", "exercise", "student", "answer", "automatic", "max_points", "key")
# Under `flag`. Earlier releases wrote the same, and old_formats.py knows them by these words.
CHANGED = "The answer has changed since this entry. Look again, then clear this cell."
NEW_MAXIMUM = "The maximum has changed since this entry. Check the points, then clear this cell."
ABSENT = "This entry is kept, but not used: its answer is not among the files."
OTHER_LESSONS = "This total is kept, but not used: it was entered for other lessons."
DISPUTED = "Two markers differ. Type the one number that counts."

Line = dict[str, str]  # by column


class Layout(NamedTuple):
    """How a sheet was saved. The next one keeps its separator, added columns and rows of notes."""

    separator: str = ","
    columns: Sequence[str] = ()
    notes: Sequence[Line] = ()
    encoding: str = ""  # unless it is Unicode
    news: Sequence[str] = ()


def read_review(path: Path, encoding: str | None) -> tuple[Layout, list[tuple[str, Line]]]:
    """Read a sheet's lines, each with its place for a message, and how the sheet was saved."""
    needed = {"student", "exercise", "points"}
    if not (sheet := sheets.read_sheet(path, lambda titles, _: needed <= set(titles), encoding)):
        raise UserError("review_header_missing", path=path)
    ours = {name.replace("_", gap): name for name in COLUMNS for gap in "_ "}
    if "add_points" not in sheet.titles and any("v1-" in "".join(row) for _, row in sheet.rows[:1]):
        del ours["days_late"], ours["days late"]  # in the first release, it was the teacher's own
    columns: list[str] = []
    for title, given in zip(sheet.titles, sheet.header, strict=True):
        # The teacher's own columns may have no name, or the same one. Spaces tell them apart.
        name = ours.get(title, given.strip() + " ")
        while name in columns:
            name += " "
        columns.append(name)
    lines, notes = [], []
    for number, row in sheet.rows:
        line = {
            name: sheets.as_typed(cell).strip() for name, cell in zip(columns, row, strict=True)
        }
        if line["student"] or line["exercise"] or line.get("key"):
            lines.append((f"{path}, row {number}", line))
        else:
            notes.append(line)
    twice = [Message("two_points_columns", path=path)] if "points " in columns else []
    return Layout(sheet.separator, columns, notes, sheet.code_page, [*sheet.news, *twice]), lines
