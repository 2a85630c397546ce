"""The form of review.csv and mistakes.csv, the sheets for typing in, now and in old releases."""

import html
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from snake_lessons.locale import Message
from snake_lessons.notebook.storage import UserError
from snake_lessons.teacher.grade.cache import digest
from snake_lessons.teacher.grade.record import TOTAL, Entry, Row, SheetRow
from snake_lessons.teacher.sheets import as_typed, number_in, plain_cell, read_sheet

REVIEW_NAME, MISTAKES_NAME, BACKUP_NAME = "review.csv", "mistakes.csv", "review (previous).csv"
COLUMNS = [
    "lesson", "exercise", "student", "answer", "automatic", "max_points",
    "points", "comment", "flag", "key", "add_points", "days_late",
]  # fmt: skip
GIVEN = ("lesson", "exercise", "student", "answer", "automatic", "max_points", "key")
# Under `flag`. Earlier releases wrote the same, and their sheets are read by these words.
CHANGED = "The answer has changed since this entry. Look again, then clear this cell."
NEW_MAXIMUM = "The maximum has changed since this entry. Check the points, then clear this cell."
ABSENT = "This entry is kept, but not used: its answer is not among the files."
OTHER_LESSONS = "This total is kept, but not used: it was entered for other lessons."
DISPUTED = "Two markers differ. Type the one number that counts."

Line = dict[str, str]  # by column
# Digests of whose answer it is and of what it said. Format 2 adds the automatic points and maximum.
_KEY = re.compile(r"v\d-(?P<who>\w*)-?(?P<version>\w*)(-(?P<automatic>[\d.]*)of(?P<most>[\d.]+))?")
_WARNING = re.compile(
    "|".join(map(re.escape, (ABSENT, OTHER_LESSONS, CHANGED, NEW_MAXIMUM, DISPUTED)))
)
_SCORE = (
    r"Snake: ([\d.]+ of [\d.]+ points\.|得 [\d.]+ 分，满分 [\d.]+ 分。)"  # noqa: RUF001
    r"( It includes a late penalty or an adjustment\.| 其中已计入迟交扣分或分数调整。)?"
    r"( Look again at: [\w, ]+\.| 请再看看这几题：[\w, ]+。)?"  # noqa: RUF001
)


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
    if not (sheet := read_sheet(path, lambda titles, _: needed <= set(titles), encoding)):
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
        line = {name: as_typed(cell).strip() for name, cell in zip(columns, row, strict=True)}
        if line["student"] or line["exercise"] or line.get("key"):
            lines.append((f"{path}, row {number}", line))
        else:
            notes.append(line)
    twice = [Message("two_points_columns", path=path)] if "points " in columns else []
    return Layout(sheet.separator, columns, notes, sheet.code_page, [*sheet.news, *twice]), lines


def row_of(line: Line, students: Collection[str] = (), old: Mapping[str, Any] = {}) -> SheetRow:
    """Work out from an old key what its row held. Under a warning, entries were for other work."""
    key, lesson, exercise = _KEY.match(line["key"]), line.get("lesson", ""), line["exercise"]
    assert key
    lessons = [lesson] if exercise == TOTAL else []
    names = (n for n in (line["student"], *students) if digest(n, exercise, *lessons) == key["who"])
    warning = " ".join(_WARNING.findall(line.get("flag", "")))
    version = "earlier" if CHANGED in warning else key["version"]
    most = -1 if NEW_MAXIMUM in warning else number_in(key["most"] or "")
    cells = {}
    for column, value in line.items():  # a key ends with a short digest of each entry that it had
        stamp = digest(column, plain_cell(value))[:5]
        if stamp in old.get("stamps", {}).get(key["who"], ()) and stamp in line["key"][key.end() :]:
            cells[column] = value
    automatic = key["automatic"]
    if automatic is None and not line["points"]:  # format 1 left that to scores.csv
        automatic = old.get("points", {}).get(key["who"])
    row = Row(next(names, ""), exercise, *lessons)
    return SheetRow(row, cells, 0, lesson, version, version, automatic, most, warning)


def versions_in(keys: Sequence[Sequence[str]]) -> Iterator[tuple[str, str]]:
    """From old keys, the digests of whose answer each is, and of what it said."""
    for key in filter(None, (_KEY.match(text) for [text] in keys)):
        yield key["who"], key["version"]


def moodle_comment(entries: Sequence[Entry]) -> re.Pattern[str]:
    """Finds a comment of ours of which there is no record: a score, then any of these remarks."""
    texts = {
        html.escape(e.value, quote=False) for e in entries if e.value and e.column == "comment"
    }
    remarks = "|".join(map(re.escape, sorted(texts, key=len, reverse=True)))
    return re.compile(rf"{_SCORE}( (\w+: )?({remarks}))*" if texts else _SCORE)
