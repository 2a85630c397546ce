"""Reads an instructor's Canvas gradebook or Moodle grading worksheet, and finds its columns."""

import re
from pathlib import Path
from typing import NamedTuple

from snake_lessons.teaching.grading.results.sheets import Row, Sheet, number_in, read_sheet
from snake_lessons.workspace.errors import UserError

NEW_ASSIGNMENT = "Snake"
_PARTICIPANT = re.compile(r"[^\W\d][^\d,;\t|]*(\d+)")  # "Participant 12", in any language
_ASSIGNMENT = re.compile(r"(.*)\s\((\d+)\)")


class Person(NamedTuple):
    """`row` is the very list that is in the roster's rows."""

    row: Row
    name: str
    id: str
    aliases: list[str]  # logins, school numbers and addresses


class Roster(NamedTuple):
    platform: str
    header: Row
    rows: list[Row]
    people: list[Person]
    grade_column: int
    maximum: float | None  # None where the roster does not say
    comment_column: int | None = None
    maximum_row: Row | None = None


def _column(header: Row, *names: str) -> int | None:
    return next((index for index, name in enumerate(header) if name.lower() in names), None)


def _is_canvas(header: Row) -> bool:
    names = set(map(str.lower, header))
    return "id" in names and bool(names & {"student", "lastname"})


def _is_moodle(header: Row, first_row: Row) -> bool:
    if {"identifier", "grade"} <= set(map(str.lower, header)):
        return True
    is_a_header = sum(map(bool, header)) > 4 and not _PARTICIPANT.fullmatch(header[0])
    return is_a_header and bool(first_row and _PARTICIPANT.fullmatch(first_row[0].strip()))


def read_roster(path: Path, assignment: str | None = None) -> Roster:
    if sheet := read_sheet(path, lambda header, _: _is_canvas(header)):
        return _canvas(path, sheet, assignment)
    if sheet := read_sheet(path, _is_moodle):
        return _moodle(path, sheet)
    raise UserError("unknown_roster", path=path)


def _with_decimal_points(rows: list[Row], columns: range, separator: str) -> None:
    # In a file of commas, 1,000 may be a thousand.
    decimal = r"-?\d+,\d{1,2}" if separator == "," else r"-?\d+,\d+"
    for row in rows:
        for index in columns:
            if re.fullmatch(decimal, row[index].strip()):
                row[index] = row[index].strip().replace(",", ".")


def _canvas(path: Path, sheet: Sheet, assignment: str | None) -> Roster:
    header, rows = list(sheet.header), [row for _, row in sheet.rows]
    id_column = _column(header, "id") or 0
    name_columns = [
        i for i, name in enumerate(header) if name.lower() in ("student", "lastname", "firstname")
    ]
    alias_columns = [i for i, name in enumerate(header) if name.lower().startswith("sis ")]
    first_score = max(id_column, _column(header, "section") or 0, *alias_columns) + 1
    _with_decimal_points(rows, range(first_score, len(header)), sheet.separator)
    people = []
    for (number, _), row in zip(sheet.rows, rows, strict=True):
        name = ", ".join(row[index].strip() for index in name_columns)
        if own_id := re.sub(r"[.,]0+$", "", row[id_column].strip()):
            if re.fullmatch(r"[\d.,]+E\+\d+", own_id, re.IGNORECASE):
                raise UserError("rounded_id", path=path, number=number, own_id=own_id)
            people.append(Person(row, name, own_id, [row[index] for index in alias_columns]))
    points_row = next(
        (row for row in rows if not row[id_column].strip() and _holds_points(row)), None
    )
    column = _assignment_column(path, header, people, assignment)
    if column is None:
        # Canvas reads assignments from just after the students' own columns.
        column = first_score
        header.insert(column, assignment or NEW_ASSIGNMENT)
        for row in rows:
            row.insert(column, "")
    maximum = number_in(points_row[column]) if points_row else None
    return Roster("Canvas", header, rows, people, column, maximum or None, None, points_row)


def _holds_points(row: Row) -> bool:
    return any(number_in(cell) is not None or "possible" in cell.lower() for cell in row)


def _assignment_column(
    path: Path, header: Row, people: list[Person], wanted: str | None
) -> int | None:
    """None if a new column is needed. Marks that belong to other work are never written over."""
    titles = dict(enumerate(header))
    existing = {index: match for index in titles if (match := _ASSIGNMENT.fullmatch(titles[index]))}
    if wanted:
        wanted = wanted.strip().lower()
        exact = [i for i in titles if wanted == titles[i].lower()]
        exact += [i for i, match in existing.items() if wanted in (match[1].lower(), match[2])]
        choices = exact or [i for i in existing if wanted in titles[i].lower()]
    else:
        snakes = [i for i in titles if "snake" in titles[i].lower()]
        snakes = [i for i in snakes if i in existing or not titles[i].endswith(("Score", "Points"))]
        empty = [i for i in snakes or existing if not any(p.row[i].strip() for p in people)]
        choices = snakes if len(snakes) == 1 else empty
    if len(choices) == 1:
        return choices[0]
    if not choices and not existing:
        return None
    listing = ", ".join(f'"{match[0]}"' for match in existing.values())
    raise UserError("which_column", path=path, listing=listing)


def _moodle(path: Path, sheet: Sheet) -> Roster:
    header, rows = sheet.header, [row for _, row in sheet.rows]
    id_column = _column(header, "identifier") or 0
    rows = [row for row in rows if _PARTICIPANT.fullmatch(row[id_column].strip())]
    grade, maximum = _column(header, "grade"), _column(header, "maximum grade")
    if grade is None:
        maximum = _maximum_column(rows)
        grade = maximum - 1 if maximum else None
    most = number_in(rows[0][maximum]) if rows and maximum else None
    if grade is None or _column(header, "scale") or (maximum and rows and not most):
        raise UserError("no_maximum_grade", path=path)
    _with_decimal_points(rows, range(grade, (maximum or grade) + 1), ";")
    comment = _column(header, "feedback comments")
    # In any language, the comments come last, after "Last modified (grade)".
    is_bracketed = [bool(re.search("[(\uff08]", name)) for name in header[-2:]]
    if comment is None and is_bracketed == [True, False] and _column(header, "grade") is None:
        comment = len(header) - 1
    people = [
        Person(
            row,
            row[_column(header, "full name") or 1].strip(),
            re.sub(r"\D", "", row[id_column]),
            row[id_column + 2 : grade],
        )
        for row in rows
    ]
    return Roster("Moodle", header, rows, people, grade, most, comment)


def _maximum_column(rows: list[Row]) -> int | None:
    """Headers are translated, but the maximum is the same number in every row, after the grade."""
    columns = list(zip(*rows, strict=True))
    candidates = [
        index
        for index in range(2, len(columns))
        if len(set(map(number_in, columns[index]))) == 1 and number_in(columns[index][0])
        if all(not cell.strip() or number_in(cell) is not None for cell in columns[index - 1])
    ]
    return max(candidates, default=None)
