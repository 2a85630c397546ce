"""run.json: how the marks in a folder were made, so that the next run can tell what it changes."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import snake_lessons
from snake_lessons.locale import Message
from snake_lessons.teaching.grading.results.scores import TOTAL, Record
from snake_lessons.teaching.grading.results.sheets import (
    as_typed,
    number_in,
    number_text,
    read_sheet,
)
from snake_lessons.teaching.grading.running.lanes import Setup
from snake_lessons.workspace.errors import UserError

FILE_NAME = "run.json"
FORMAT = 1
_TYPES = {
    "seed": int, "lessons": list, "points": dict, "kit": str,
    "files": list, "sheets": dict, "entries": dict,
}  # fmt: skip

Facts = dict[str, Any]
Marks = dict[tuple[str, str], str]  # by student and exercise


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


def kit_fingerprint() -> str:
    """Two clones may differ under one version number. Git on Windows changes line ends."""
    sources = Path(snake_lessons.__file__).parent.rglob("*.py")
    return checksum(b"".join(sorted(path.read_bytes().replace(b"\r", b"") for path in sources)))


def facts_of(setup: Setup, counted: Sequence[str]) -> Facts:
    course = setup.course
    names = [name for lesson in counted for name in course.catalogue.marked_in(lesson)]
    return {
        "format": FORMAT,
        "seed": setup.seed,
        "lessons": list(counted),
        "protection": str(setup.protection),
        "kit": kit_fingerprint(),
        "points": {name: course.points_for(name) for name in names},
    }


def last_facts(out: Path) -> Facts:
    """Empty if there was no run, or its file is damaged."""
    with suppress(OSError, ValueError, AttributeError, TypeError):
        facts = json.loads((out / FILE_NAME).read_bytes())
        if facts.get("format", FORMAT) > FORMAT:
            raise UserError("review_too_new", place=out / FILE_NAME)
        return {name: facts[name] for name in _TYPES if isinstance(facts.get(name), _TYPES[name])}
    return {}


def last_marks(out: Path) -> Marks:
    def rows(name: str, *titles: str) -> Iterator[list[str]]:
        with suppress(UserError):  # these sheets only serve for comparing
            if sheet := read_sheet(out / name, lambda found, _: set(titles) <= set(found)):
                columns = list(map(sheet.titles.index, titles))
                yield from ([as_typed(row[i]) for i in columns] for _, row in sheet.rows)

    scores = rows("scores.csv", "student", "exercise", "points")
    totals = ([who, TOTAL, total] for who, total in rows("gradebook.csv", "student", TOTAL))
    return {(who, exercise): points for who, exercise, points in [*scores, *totals]}


def differences(last: Facts, now: Facts) -> Iterator[str]:
    if last and last.get("kit") != now["kit"]:
        yield Message("other_kit")
    if last.get("seed", now["seed"]) != now["seed"]:
        yield Message("other_seed", before=last["seed"], now=now["seed"])
    if last.get("lessons", now["lessons"]) != now["lessons"]:
        before, after = (", ".join(map(str, each["lessons"])) for each in (last, now))
        yield Message("other_lessons", before=before, now=after)
    points = last.get("points", {})
    changed = [name for name, most in now["points"].items() if points.get(name, most) != most]
    if changed:
        name = changed[0]
        values = {"before": points[name], "now": now["points"][name], "count": len(changed)}
        yield Message("other_points", name=name, **values)


def changed_totals(last: Marks, records: Sequence[Record]) -> Iterator[str]:
    for record in records:
        before, points = last.get((str(record.student), TOTAL)), record.total.points
        now = "" if points is None else number_text(points)
        if before is not None and number_in(before) != number_in(now):
            yield f"{record.student.shown}: {before or '-'} \u2192 {now or '-'}"
