"""Chooses the column of a roster that gets the marks. Where two might, it asks."""

import re
from typing import NamedTuple

from snake_lessons.notebook.errors import UserError
from snake_lessons.teacher.grade.results.roster import Roster, column_of, moodle_grade_column
from snake_lessons.teacher.grade.sheets import Row, number_in

NEW_ASSIGNMENT = "Snake"
_ASSIGNMENT = re.compile(r"(.*)\s\((\d+)\)")
# What Canvas's importer takes for no assignment.
_CANVAS_TOTAL = re.compile(r"(current|final|override) (score|points|grade)")
_CANVAS_PERSON = re.compile(
    r"student|lastname|firstname|(sis .*|integration )?id|root account|section"
)


class Target(NamedTuple):
    """Where in a roster the marks go, and what they are out of."""

    grade: int
    maximum: float | None  # None where the roster does not say
    comment: int | None = None
    maximum_row: Row | None = None
    locks: tuple[int, ...] = ()  # the columns that may be Moodle's "Grade can be changed"


def choose_column(roster: Roster, wanted: str | None) -> Target:
    """Find the place for the marks. A Canvas gradebook with no assignments gets a new column."""
    return _in_canvas(roster, wanted) if roster.platform == "Canvas" else _in_moodle(roster)


def _in_canvas(roster: Roster, wanted: str | None) -> Target:
    sheet, id_column = roster.sheet, column_of(roster.sheet, "id") or 0
    rows, titles = [row for _, row in sheet.rows], sheet.titles
    points = next((row for row in rows if not row[id_column].strip() and _holds_points(row)), None)
    totals = [index for index, title in enumerate(titles) if _CANVAS_TOTAL.search(title)]
    assignments = {
        index: title
        for index, title in enumerate(titles)
        if index not in totals and not _CANVAS_PERSON.fullmatch(title)
        # The others are the instructor's own, such as Notes.
        if _ASSIGNMENT.fullmatch(title)
        or (points and number_in(points[index]) is not None)
        or title == (wanted or NEW_ASSIGNMENT).strip().lower()
    }
    choices = _called(wanted, assignments) if wanted else _evident(roster, assignments)
    if len(choices) == 1:
        [column] = choices
    elif assignments:
        listing = ", ".join(f'"{sheet.header[index]}"' for index in assignments)
        raise UserError("which_column", path=roster.path, listing=listing)
    else:
        # Canvas wants the instructor's own columns straight after Section.
        after = max(i for i, title in enumerate(titles) if _CANVAS_PERSON.fullmatch(title))
        column = min((index for index in totals if index > after), default=len(titles))
        sheet.header.insert(column, wanted or NEW_ASSIGNMENT)
        for row in rows:
            row.insert(column, "")
    return Target(column, _maximum_in(roster, points[column]) if points else None, None, points)


def _maximum_in(roster: Roster, cell: str) -> float | None:
    if cell.strip() and (number_in(cell) is None or re.fullmatch(r"\d,\d00", cell.strip())):
        raise UserError("maximum_unclear", path=roster.path, cell=cell)
    return number_in(cell) or None


def _holds_points(row: Row) -> bool:
    return any(number_in(cell) is not None or "possible" in cell.lower() for cell in row)


def _called(wanted: str, assignments: dict[int, str]) -> list[int]:
    """Find the columns that are meant: by their title, by their id, or by whole words."""
    wanted = wanted.strip().lower()
    parts = {index: _ASSIGNMENT.fullmatch(title) for index, title in assignments.items()}
    names = {i: match[1] if match else assignments[i] for i, match in parts.items()}
    exact = [i for i in assignments if wanted in (assignments[i], names[i])]
    by_id = [i for i, match in parts.items() if match and wanted == match[2]]
    words = re.compile(rf"(?<![a-z0-9]){re.escape(wanted)}(?![a-z0-9])")
    return exact or by_id or [index for index, name in names.items() if words.search(name)]


def _evident(roster: Roster, assignments: dict[int, str]) -> list[int]:
    """The column that is plainly meant, if any. An empty one need not be: the exam's is too."""
    marks = {
        index: sum(
            person.row[index].strip().upper() not in ("", "N/A", "EX") for person in roster.people
        )
        for index in assignments
    }
    snakes = [index for index, title in assignments.items() if "snake" in title]
    if len(snakes) != 1:
        return [] if len(marks) > 1 or any(marks.values()) else list(assignments)
    may_be_last_weeks = marks[snakes[0]] > len(roster.people) / 2 and 0 in marks.values()
    return [] if may_be_last_weeks else snakes


def _in_moodle(roster: Roster) -> Target:
    sheet, rows = roster.sheet, [person.row for person in roster.people]
    grade, is_english = moodle_grade_column(sheet, rows), column_of(sheet, "grade") is not None
    if grade is None or column_of(sheet, "scale"):
        raise UserError("no_maximum_grade", path=roster.path)
    maximum = column_of(sheet, "maximum grade") if is_english else grade + 1
    most = _maximum_in(roster, rows[0][maximum]) if rows and maximum else None
    if maximum and rows and not most:
        raise UserError("no_maximum_grade", path=roster.path)
    comment = column_of(sheet, "feedback comments")
    # In any language, the comments come last, after "Last modified (grade)".
    is_bracketed = [bool(re.search("[(\uff08]", name)) for name in sheet.header[-2:]]
    if not is_english and is_bracketed == [True, False]:
        comment = len(sheet.header) - 1
    # In any language, it follows the maximum, or the state of the marking workflow.
    lock = column_of(sheet, "grade can be changed")
    locks = (lock,) if lock else tuple(range(len(sheet.header))[grade + 2 : grade + 4])
    return Target(grade, most, comment, None, locks)
