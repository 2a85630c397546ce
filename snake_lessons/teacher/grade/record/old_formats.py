"""Reads what the first two releases wrote in a sheet's rows, and in Moodle's comments."""

import html
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from snake_lessons.teacher.grade.cache import digest
from snake_lessons.teacher.grade.record.entries import TOTAL, Entry, Row, SheetRow
from snake_lessons.teacher.grade.record.review_form import (
    ABSENT,
    CHANGED,
    DISPUTED,
    NEW_MAXIMUM,
    OTHER_LESSONS,
    Line,
)
from snake_lessons.teacher.grade.sheets import number_in, plain_cell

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
