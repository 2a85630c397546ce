"""Makes upload.csv: the roster from Canvas or Moodle, with the marks filled in.

Every other cell goes back as it came. If the column for the marks is uncertain, the run stops.
"""

import html
import re
from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from snake_lessons.locale import Message, speaking
from snake_lessons.notebook.storage import UserError
from snake_lessons.teacher.grade.record.database import Database
from snake_lessons.teacher.grade.record.review_form import moodle_comment
from snake_lessons.teacher.grade.results import StudentResult
from snake_lessons.teacher.grade.results.roster import (
    Person,
    Roster,
    column_of,
    is_called,
    moodle_grade_column,
)
from snake_lessons.teacher.grade.results.totals import Marks
from snake_lessons.teacher.sheets import Row, number_in, number_text, sheet_text

FILE_NAME = "upload.csv"
# Under "Grade can be changed", in some of Moodle's languages. In any other, Moodle skips the row.
_NO = "no non nein nee nej nei não nie ne ei hayır нет ні όχι 否 いいえ 아니오".split()  # noqa: RUF001, SIM905
NEW_ASSIGNMENT = "Snake"
_ASSIGNMENT = re.compile(r"(.*)\s\((\d+)\)")  # a column's title, such as "Snake (1234)"
_NOT_TO_BE_MARKED = ("EX", "N/A")  # Canvas's cells for excused, and for not assigned
# The titles of Canvas's columns that are not assignments.
_CANVAS_TOTAL = re.compile(r"(current|final|override) (score|points|grade)")
_CANVAS_PERSON = re.compile(
    r"student|lastname|firstname|(sis .*|integration )?id|root account|section"
)


class Upload:
    """A roster, while its marks are filled in."""

    def __init__(self, roster: Roster, column: str | None, out_of: float) -> None:
        self._sheet, self._people, self._out_of = roster.sheet, roster.people, out_of
        self.target = target = choose_column(roster, column)
        self.platform = roster.platform
        self.column = roster.sheet.header[target.grade]
        self.maximum = target.maximum or out_of
        self.filled = 0  # how many marks have been written
        self.unmatched: dict[str, str] = {}  # by student, why no row was found
        self.told: dict[str, list[str]] = defaultdict(list)  # names, by the kind of sentence
        if target.maximum_row and not target.maximum_row[target.grade].strip():
            target.maximum_row[target.grade] = number_text(out_of)
        if roster.platform == "Moodle":  # in most languages, Moodle would read 7,5 as 7
            for row in (each.row for each in roster.people if not self._is_locked(each)):
                row[target.grade] = re.sub(r"^(\d+),(\d+)$", r"\1.\2", row[target.grade])

    def _is_locked(self, person: Person) -> bool:
        return any(person.row[column].strip().lower() in _NO for column in self.target.locks)

    def fill(self, person: Person, points: float) -> bool:
        """Write a person's mark, scaled to the roster's maximum. False if their row is locked."""
        before = person.row[self.target.grade].strip()
        if before.upper() in _NOT_TO_BE_MARKED or self._is_locked(person):
            self.told["left_alone"].append(f"{person}: {before or '-'}")
            return False
        mark = round(points / self._out_of * self.maximum, 2) if self._out_of else 0
        if self.platform == "Moodle":
            mark = min(mark, self.maximum)  # it skips a grade that is out of range
        if before and number_in(before) != mark:
            self.told["replaced_marks"].append(f"{person}: {before} \u2192 {number_text(mark)}")
        person.row[self.target.grade] = number_text(mark)
        self.filled += 1
        return True

    def note_the_missing(self, ids: Collection[str]) -> None:
        """Name those on the roster whose ids are not among these."""
        missing = (each for each in self._people if each.is_real and each.id not in ids)
        self.told["missing_students"] = list(map(str, missing))

    @property
    def content(self) -> bytes:
        header, rows = self._sheet.header, [row for _, row in self._sheet.rows]
        # Canvas's importer does not know this header after a byte-order mark.
        encoding = "utf-8" if header[0] == "LastName" else "utf-8-sig"
        return sheet_text([header, *rows]).encode(encoding, errors="replace")


def fill_in(marks: Marks, database: Database) -> Upload | None:
    """Fill in the assignment's roster. None without one, or until its lessons are settled."""
    if not (register := marks.register) or not marks.assignment.is_settled:
        return None
    roster, records, comments = register.roster, marks.records, _Comments(database)
    upload = Upload(roster, marks.assignment.column, records[0].total.max_points)
    matches = register.matches([record.student for record in records])
    for record in records:
        student, match, points = record.student, matches[record.student], record.total.points
        if match.problem:
            upload.unmatched[str(student)] = match.problem
        if points is None:
            continue
        for person in match.people:
            if upload.fill(person, points) and (place := upload.target.comment) is not None:
                with speaking(record.language):
                    person.row[place] = comments.put_in(person.row[place], _comment(record, points))
            is_by_id = student.platform == roster.platform and not match.is_a_group
            if is_by_id and not is_called(person, student):
                upload.told["named_otherwise"].append(f"{student.name} \u2192 {person}")
    upload.note_the_missing({person.id for match in matches.values() for person in match.people})
    database.write("published", {"comments": sorted(comments.written)})
    return upload


class _Comments:
    """Every comment that was written for Moodle, so as to recognise one in a later worksheet."""

    def __init__(self, database: Database) -> None:
        self.written: set[str] = set(database.read("published").get("comments", []))
        self._forms = {*self.written, *map(html.unescape, self.written)}
        self._unrecorded = moodle_comment(database.entries())

    def put_in(self, cell: str, comment: str) -> str:
        """Return the cell with `comment` in place of our earlier one. The teacher's words stay."""
        self.written.add(comment)
        if not cell.strip():
            return comment
        earlier = [each for each in self._forms if each in cell]
        earlier += [match[0] for match in self._unrecorded.finditer(cell)]
        return cell.replace(max(earlier, key=len), comment, 1) if earlier else cell


def _comment(record: StudentResult, points: float) -> str:
    total = record.total
    parts = [
        "Snake:",
        Message("points_of", points=number_text(points), most=number_text(total.max_points)),
    ]
    if record.changes:
        parts.append(Message("total_was_adjusted"))
    to_do = [s.exercise for s in record.counted_scores if s.status in ("failed", "not_attempted")]
    if to_do and points < total.max_points:
        parts.append(Message("look_again", names=", ".join(to_do)))
    for score in [*record.scores, total]:
        if remark := score.remarks:
            parts.append(remark if score is total else f"{score.exercise}: {remark}")
    return html.escape(" ".join(" ".join(parts).split()), quote=False)  # Moodle shows it as HTML


class Target(NamedTuple):
    """Where in a roster the marks go, and what they are out of."""

    grade: int  # the index of the marks' column
    maximum: float | None  # None where the roster does not say
    comment: int | None = None  # the index of Moodle's column for feedback
    maximum_row: Row | None = None  # Canvas's "Points Possible" row
    locks: tuple[int, ...] = ()  # the columns that may be Moodle's "Grade can be changed"


def choose_column(roster: Roster, wanted: str | None) -> Target:
    """Find the place for the marks. A Canvas gradebook with no assignments gets a new column."""
    return _in_canvas(roster, wanted) if roster.platform == "Canvas" else _in_moodle(roster)


def _in_canvas(roster: Roster, wanted: str | None) -> Target:
    sheet, id_column = roster.sheet, column_of(roster.sheet, "id") or 0
    rows, titles = [row for _, row in sheet.rows], sheet.titles
    maximums = next(
        (row for row in rows if not row[id_column].strip() and _holds_points(row)), None
    )
    totals = [index for index, title in enumerate(titles) if _CANVAS_TOTAL.search(title)]
    assignments = {
        index: title
        for index, title in enumerate(titles)
        if index not in totals and not _CANVAS_PERSON.fullmatch(title)
        # The others are the instructor's own, such as Notes.
        if _ASSIGNMENT.fullmatch(title)
        or (maximums and number_in(maximums[index]) is not None)
        or title == (wanted or NEW_ASSIGNMENT).strip().lower()
    }
    choices = (
        _columns_called(wanted, assignments) if wanted else _obvious_columns(roster, assignments)
    )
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
    maximum = _maximum_in(roster, maximums[column]) if maximums else None
    return Target(column, maximum, maximum_row=maximums)


def _maximum_in(roster: Roster, cell: str) -> float | None:
    """Read the maximum points. Refuse one such as 1,000, which may be one or a thousand."""
    if cell.strip() and (number_in(cell) is None or re.fullmatch(r"\d,\d00", cell.strip())):
        raise UserError("maximum_unclear", path=roster.path, cell=cell)
    return number_in(cell) or None


def _holds_points(row: Row) -> bool:
    return any(number_in(cell) is not None or "possible" in cell.lower() for cell in row)


def _columns_called(wanted: str, assignments: dict[int, str]) -> list[int]:
    """Find the columns that are meant: by their title, by their id, or by whole words."""
    wanted = wanted.strip().lower()
    parts = {index: _ASSIGNMENT.fullmatch(title) for index, title in assignments.items()}
    names = {i: match[1] if match else assignments[i] for i, match in parts.items()}
    exact = [i for i in assignments if wanted in (assignments[i], names[i])]
    by_id = [i for i, match in parts.items() if match and wanted == match[2]]
    words = re.compile(rf"(?<![a-z0-9]){re.escape(wanted)}(?![a-z0-9])")
    return exact or by_id or [index for index, name in names.items() if words.search(name)]


def _obvious_columns(roster: Roster, assignments: dict[int, str]) -> list[int]:
    """Guess the column: the only one with "snake" in its title, or a lone one with no marks.

    Being the only empty column among several is not enough, since the exam's is empty too.
    """
    unmarked = ("", *_NOT_TO_BE_MARKED)
    marks = {
        index: sum(person.row[index].strip().upper() not in unmarked for person in roster.people)
        for index in assignments
    }
    snakes = [index for index, title in assignments.items() if "snake" in title]
    if len(snakes) != 1:
        return [] if len(marks) > 1 or any(marks.values()) else list(assignments)
    may_be_last_weeks = marks[snakes[0]] > len(roster.people) / 2 and 0 in marks.values()
    return [] if may_be_last_weeks else snakes


def _in_moodle(roster: Roster) -> Target:
    sheet, rows = roster.sheet, [person.row for person in roster.people]
    grade = moodle_grade_column(sheet, rows)
    is_english = column_of(sheet, "grade") is not None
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
    # In any language, the lock is just after the maximum, or one later if there is a workflow.
    lock = column_of(sheet, "grade can be changed")
    locks = (lock,) if lock else tuple(range(len(sheet.header))[grade + 2 : grade + 4])
    return Target(grade, most, comment, locks=locks)
