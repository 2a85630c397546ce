"""Takes in, once, a results folder from before marks.db. Its run.json was its memory."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from snake_lessons.notebook.storage import UserError, checksum, read_record
from snake_lessons.teacher.grade.cache import digest
from snake_lessons.teacher.grade.record import (
    MARKS,
    NUMBERS,
    SheetRow,
    group_name,
    in_force,
    review_form,
)
from snake_lessons.teacher.grade.record.assignment import RUN_FORMAT, RUN_NAME, Assignment
from snake_lessons.teacher.grade.record.database import Database
from snake_lessons.teacher.grade.record.edits import SheetReader, take_markers
from snake_lessons.teacher.grade.record.review_form import row_of, versions_in
from snake_lessons.teacher.sheets import as_typed, number_in, read_sheet

_BLANK = dict(seed=1, lessons=[], points={}, kit="", files=[], sheets={}, entries={})
_TYPED = (*MARKS, "flag")


def _facts_in(out: Path) -> dict[str, Any]:
    """Read run.json, with a blank for whatever is damaged. review.csv has the entries anyway."""
    facts = read_record(out / RUN_NAME)
    if isinstance(number := facts.get("format"), int) and number > RUN_FORMAT:
        raise UserError("review_too_new", place=out / RUN_NAME)
    return _BLANK | {key: facts[key] for key in facts if type(facts[key]) is type(_BLANK.get(key))}


def last_assignment(database: Database, out: Path) -> Assignment:
    """The folder's assignment so far. An old folder's lessons were a guess, and are not settled."""
    if recorded := database.read("assignment"):
        return Assignment(**recorded)
    facts = _facts_in(out)
    return Assignment(
        facts["lessons"], points={"": facts["points"]}, seed=facts["seed"], kit=facts["kit"]
    )


def take_in(database: Database, out: Path) -> None:
    """Records what the last run knew. What was typed since then is read as any edit is."""
    facts = _facts_in(out)
    totals = {
        who: number_in(total) for who, total in _cells(out / "gradebook.csv", "student", "total")
    }
    scores = _cells(out / "scores.csv", "student", "exercise", "points")
    old = {
        "stamps": facts["entries"].get("seen", {}),
        "points": {digest(*row[:2]): row[2] for row in scores},
    }
    # With review.csv moved away, those releases began the marking afresh.
    memory = facts["entries"] if (out / review_form.REVIEW_NAME).exists() else {}
    files: dict[str, list[str]] = {str(name): [] for name in facts["files"]}
    files |= {name: [written] for name, written in facts["sheets"].items()}
    database.write("mistakes", _groups_in(out))
    database.write("names", {name: name for name in totals})
    database.write("published", {"files": files, "totals": totals, "old": old})
    for name, merged in memory.get("merged", {}).items():
        with suppress(OSError, UserError):  # its entries are among the rows below in any case
            if checksum((path := out / name).read_bytes()) == merged["checksum"]:
                take_markers(database, SheetReader(database, None).read(path, name), path)
    _take_rows(database, memory.get("rows", []))


def _groups_in(out: Path) -> dict[str, str]:
    """Signs by which an old group's members are known again, although their kind may have gone.

    A group was named after its kind, which scores.csv has, or else after its wrong result.
    """
    sheet = out / review_form.MISTAKES_NAME
    groups = _cells(sheet, "exercise", "student")
    versions = dict(versions_in(_cells(out / review_form.REVIEW_NAME, "key")))
    signs = {digest(exercise, name): name for exercise, name in groups}
    for exercise, name, text in _cells(sheet, "exercise", "student", "answer"):
        signs[digest(exercise, text.partition("\n\n")[2].split())] = name  # its example's code
    for student, exercise, kind in _cells(out / "scores.csv", "student", "exercise", "mistake"):
        who = digest(student, exercise)
        if [exercise, group_name(kind)] in groups and who in versions:
            signs[digest(who, versions[who])] = group_name(kind)
    return signs


def _cells(path: Path, *titles: str) -> list[list[str]]:
    with suppress(UserError):  # these sheets only serve for comparing
        if sheet := read_sheet(path, lambda found, _: {*titles} <= {*found}):
            return [[as_typed(row[sheet.titles.index(t)]) for t in titles] for _, row in sheet.rows]
    return []


def _take_rows(database: Database, lines: list[review_form.Line]) -> None:
    """Makes the record say what these rows did, over all that the markers' copies have given."""
    merged, seen = in_force(database.entries()), len(database.entries())
    rows = {line["key"]: row_of(line) for line in lines}
    for line in lines:
        cells = line | {"flag": line["flag"].replace(rows[line["key"]].warning, "")}
        rows[line["key"]] = rows[line["key"]]._replace(cells={c: cells[c].strip() for c in _TYPED})
    wanted = {row: SheetRow(row) for row in merged} | {each.row: each for each in rows.values()}
    for row, written in wanted.items():
        for column in _TYPED:
            value = written.cells.get(column, "")
            if value != (merged[row].text(column) if row in merged else ""):
                values = value.rstrip("?").split(" or ") if column in NUMBERS else [value]
                database.enter(written._replace(seen=seen).entry(column, each) for each in values)
    # What is typed in such a row from now on is for the work and the maximum that its key has.
    seen = len(database.entries())
    for line in lines:
        now, then = row_of(line | {"flag": ""}), rows[line["key"]]
        rows[line["key"]] = now._replace(cells=then.cells, seen=seen, warning=then.warning)
    database.write("sheet_rows", rows)
