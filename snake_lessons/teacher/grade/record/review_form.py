"""The format of review.csv and mistakes.csv, the two sheets that a teacher types marks into.

The first two releases had no marks.db, so a row's `key` cell had to describe the row. `row_of`
decodes such an *old key*.
"""

import html
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from snake_lessons.locale import Message
from snake_lessons.notebook.storage import UserError
from snake_lessons.teacher.grade import digest
from snake_lessons.teacher.grade.record import TOTAL, Entry, Row, SheetRow
from snake_lessons.teacher.sheets import as_typed, normalised_cell, number_in, read_sheet

REVIEW_NAME, MISTAKES_NAME, BACKUP_NAME = "review.csv", "mistakes.csv", "review (previous).csv"
COLUMNS = [
    "lesson", "exercise", "student", "answer", "automatic", "max_points",
    "points", "comment", "flag", "key", "add_points", "days_late",
]  # fmt: skip
# The columns that the grader fills. The others are for typing in.
GIVEN = ("lesson", "exercise", "student", "answer", "automatic", "max_points", "key")
# Warnings for the flag column. Old sheets are recognised by these exact words, so never edit them.
CHANGED = "The answer has changed since this entry. Look again, then clear this cell."
NEW_MAXIMUM = "The maximum has changed since this entry. Check the points, then clear this cell."
ABSENT = "This entry is kept, but not used: its answer is not among the files."
OTHER_LESSONS = "This total is kept, but not used: it was entered for other lessons."
DISPUTED = "Two markers differ. Type the one number that counts."

Line = dict[str, str]  # by column
# An old key is v1-WHO-VERSION, where both are checksums. v2-WHO-VERSION-1of2 adds the grader's
# points and the maximum. After that may come a stamp (a short checksum) of each entry in the row.
STAMP_DIGITS = 5
_OLD_KEY = re.compile(
    r"v\d-(?P<who>\w*)-?(?P<version>\w*)(-(?P<automatic>[\d.]*)of(?P<most>[\d.]+))?"
)
_WARNING = re.compile(
    "|".join(map(re.escape, (ABSENT, OTHER_LESSONS, CHANGED, NEW_MAXIMUM, DISPUTED)))
)
# How a comment for Moodle begins, in English or Chinese: "Snake: 4 of 5 points. Look again at: x."
_SCORE_COMMENT = (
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
    news: Sequence[str] = ()  # warnings for the summary


def read_review(path: Path, encoding: str | None) -> tuple[Layout, list[tuple[str, Line]]]:
    """Return a sheet's layout, and its lines, each after a place such as "review.csv, row 7"."""
    needed = {"student", "exercise", "points"}
    if not (sheet := read_sheet(path, lambda titles, _: needed <= set(titles), encoding)):
        raise UserError("review_header_missing", path=path)
    known = {name.replace("_", gap): name for name in COLUMNS for gap in "_ "}
    first_row = "".join(sheet.rows[0][1]) if sheet.rows else ""
    if "add_points" not in sheet.titles and "v1-" in first_row:
        del known["days_late"], known["days late"]  # in the first release, the teacher added it
    columns: list[str] = []
    for title, given in zip(sheet.titles, sheet.header, strict=True):
        # The teacher's own columns may have no name, or the same one. Spaces tell them apart.
        name = known.get(title, given.strip() + " ")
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
    """Work out what a row held when it was written, from its old key.

    `old` is what upgrade.py kept of that release's files. If the row bears a warning, it gets a
    version or a maximum that matches nothing, so that the warning stays.
    """
    key = _OLD_KEY.match(line["key"])
    lesson, exercise = line.get("lesson", ""), line["exercise"]
    assert key
    lessons = [lesson] if exercise == TOTAL else []
    names = (n for n in (line["student"], *students) if digest(n, exercise, *lessons) == key["who"])
    warning = " ".join(_WARNING.findall(line.get("flag", "")))
    version = "earlier" if CHANGED in warning else key["version"]
    most = -1 if NEW_MAXIMUM in warning else number_in(key["most"] or "")
    cells = {}
    for column, value in line.items():
        stamp = digest(column, normalised_cell(value))[:STAMP_DIGITS]
        if stamp in old.get("stamps", {}).get(key["who"], ()) and stamp in line["key"][key.end() :]:
            cells[column] = value
    automatic = key["automatic"]
    if automatic is None and not line["points"]:  # format 1 left that to scores.csv
        automatic = old.get("points", {}).get(key["who"])
    return SheetRow(
        Row(next(names, ""), exercise, *lessons),
        cells,
        lesson=lesson,
        version=version,
        hand_in=version,
        automatic=automatic,
        most=most,
        warning=warning,
    )


def versions_in(keys: Iterable[str]) -> dict[str, str]:
    """From old keys, map the checksum of each student and exercise to the answer's version."""
    return {key["who"]: key["version"] for key in map(_OLD_KEY.match, keys) if key}


def moodle_comment(entries: Sequence[Entry]) -> re.Pattern[str]:
    """Make a pattern for a comment that an old release sent to Moodle: a score, then remarks."""
    texts = {
        html.escape(e.value, quote=False) for e in entries if e.value and e.column == "comment"
    }
    remarks = "|".join(map(re.escape, sorted(texts, key=len, reverse=True)))
    return re.compile(rf"{_SCORE_COMMENT}( (\w+: )?({remarks}))*" if texts else _SCORE_COMMENT)
