"""Imports, once, a results folder from the first two releases, which had no marks.db.

Those releases kept their state in run.json, in the sheets, and in the `key` of each sheet's row.
"""

from contextlib import suppress
from pathlib import Path
from typing import Any

from snake_lessons.notebook.storage import UserError, checksum, read_record
from snake_lessons.teacher.grade import digest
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
from snake_lessons.teacher.grade.record.edits import SheetReader, take_markers_sheet
from snake_lessons.teacher.grade.record.review_form import row_of, versions_in
from snake_lessons.teacher.sheets import as_typed, number_in, read_sheet

_DEFAULT_FACTS = dict(seed=1, lessons=[], points={}, kit="", files=[], sheets={}, entries={})
_TYPED_COLUMNS = (*MARKS, "flag")


def _facts_in(out: Path) -> dict[str, Any]:
    """Read run.json, with a default for whatever is damaged. review.csv has the entries anyway."""
    facts = read_record(out / RUN_NAME)
    if isinstance(number := facts.get("format"), int) and number > RUN_FORMAT:
        raise UserError("review_too_new", place=out / RUN_NAME)
    sound = {key: facts[key] for key in facts if type(facts[key]) is type(_DEFAULT_FACTS.get(key))}
    return _DEFAULT_FACTS | sound


def last_assignment(database: Database, out: Path) -> Assignment:
    """Return the folder's assignment. An old folder's lessons were a guess, and not settled."""
    if recorded := database.read("assignment"):
        return Assignment(**recorded)
    facts = _facts_in(out)
    return Assignment(
        facts["lessons"], points={"": facts["points"]}, seed=facts["seed"], kit=facts["kit"]
    )


def take_in(database: Database, out: Path) -> None:
    """Record what the old release's last run knew. Later typing is read afterwards, as edits."""
    facts = _facts_in(out)
    totals = {
        who: number_in(total) for who, total in _cells(out / "gradebook.csv", "student", "total")
    }
    scores = _cells(out / "scores.csv", "student", "exercise", "points")
    old = {
        "stamps": facts["entries"].get("seen", {}),
        "points": {digest(student, exercise): points for student, exercise, points in scores},
    }
    # With review.csv moved away, those releases began the marking afresh.
    remembered = facts["entries"] if (out / review_form.REVIEW_NAME).exists() else {}
    files: dict[str, list[str]] = {str(name): [] for name in facts["files"]}
    files |= {name: [written] for name, written in facts["sheets"].items()}
    database.write("mistakes", _groups_in(out))
    database.write("names", {name: name for name in totals})
    database.write("published", {"files": files, "totals": totals, "old": old})
    for name, merged in remembered.get("merged", {}).items():
        with suppress(OSError, UserError):  # its entries are among the rows below in any case
            path = out / name
            if checksum(path.read_bytes()) == merged["checksum"]:
                take_markers_sheet(database, SheetReader(database, None).read(path, name), path)
    _take_rows(database, remembered.get("rows", []))


def _groups_in(out: Path) -> dict[str, str]:
    """Map checksums that identify answers to the names of their old groups in mistakes.csv.

    `_old_name`, in results/totals.py, looks them up, so that a group keeps its points.
    A group was named after its kind of mistake, which scores.csv has, or else its wrong result.
    """
    sheet = out / review_form.MISTAKES_NAME
    groups = _cells(sheet, "exercise", "student")
    versions = versions_in(key for [key] in _cells(out / review_form.REVIEW_NAME, "key"))
    signs = {digest(exercise, name): name for exercise, name in groups}
    for exercise, name, text in _cells(sheet, "exercise", "student", "answer"):
        signs[digest(exercise, text.partition("\n\n")[2].split())] = name  # its example's code
    for student, exercise, kind in _cells(out / "scores.csv", "student", "exercise", "mistake"):
        who = digest(student, exercise)
        if [exercise, group_name(kind)] in groups and who in versions:
            signs[digest(who, versions[who])] = group_name(kind)
    return signs


def _cells(path: Path, *titles: str) -> list[list[str]]:
    """Read these columns of an old sheet. One that is missing or damaged has no rows."""
    with suppress(UserError):
        if sheet := read_sheet(path, lambda found, _: {*titles} <= {*found}):
            return [[as_typed(row[sheet.titles.index(t)]) for t in titles] for _, row in sheet.rows]
    return []


def _take_rows(database: Database, lines: list[review_form.Line]) -> None:
    """Add entries until the record agrees with these old rows, which outrank markers' copies."""
    merged, seen = in_force(database.entries()), len(database.entries())
    old_rows = {}
    for line in lines:
        written = row_of(line)
        cells = line | {"flag": line["flag"].replace(written.warning, "")}
        typed = {column: cells[column].strip() for column in _TYPED_COLUMNS}
        old_rows[line["key"]] = written._replace(cells=typed)
    wanted = {row: SheetRow(row) for row in merged}  # blank, unless an old row says otherwise
    wanted |= {written.row: written for written in old_rows.values()}
    for row, written in wanted.items():
        for column in _TYPED_COLUMNS:
            value = written.cells.get(column, "")
            if value != (merged[row].text(column) if row in merged else ""):
                values = value.rstrip("?").split(" or ") if column in NUMBERS else [value]
                database.enter(written._replace(seen=seen).entry(column, each) for each in values)
    # What is typed in such a row from now on is for the work and the maximum that its key has.
    seen = len(database.entries())
    for line in lines:
        now, then = row_of(line | {"flag": ""}), old_rows[line["key"]]
        old_rows[line["key"]] = now._replace(cells=then.cells, seen=seen, warning=then.warning)
    database.write("sheet_rows", old_rows)
