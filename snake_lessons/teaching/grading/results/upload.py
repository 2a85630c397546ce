"""Matches students to a roster's rows, and fills in their marks."""

import html
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from snake_lessons.locale import Message
from snake_lessons.teaching.grading.intake.owners import Student
from snake_lessons.teaching.grading.results.roster import Person, Roster
from snake_lessons.teaching.grading.results.scores import Record
from snake_lessons.teaching.grading.results.sheets import number_text, sheet_bytes

COMMENT_START = "Snake: "


@dataclass
class Upload:
    platform: str
    column: str
    maximum: float
    content: bytes = b""
    filled: int = 0
    missing: list[str] = field(default_factory=list)  # on the roster, with nothing handed in
    unmatched: list[str] = field(default_factory=list)  # handed in, but on no row of their own
    left_alone: list[str] = field(default_factory=list)  # excused, or with no total


def _plain(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name).casefold()
    return "".join(filter(str.isalnum, letters))


def _spellings(person: Person) -> set[str]:
    last, _, first = person.name.partition(",")
    words = person.name.split()
    names = [person.id, person.name, first + last, "".join([*words[-1:], *words[:-1]])]
    names += [part for alias in person.aliases for part in (alias, re.sub("@.*", "", alias))]
    return set(map(_plain, names)) - {""}


def _rows_by_student(roster: Roster, students: Collection[Student]) -> dict[Student, list[int]]:
    """The platform's own id decides where there is one. A name must fit one person only."""
    by_id, by_name = defaultdict(list), defaultdict(list)
    for index, person in enumerate(roster.people):
        by_id[person.id.lstrip("0")].append(index)
        for spelling in _spellings(person):
            by_name[spelling].append(index)
    found = {}
    for student in students:
        if student.platform == roster.platform:
            found[student] = by_id[student.id.lstrip("0")]
        else:
            rows = by_name[_plain(student.name)]
            found[student] = rows if len({roster.people[row].id for row in rows}) == 1 else []
    return found


def same_people(roster: Roster, students: Collection[Student]) -> dict[Student, Student]:
    """Where two names lead to one row, as for work that was emailed late, the platform's stands."""
    rows, first = _rows_by_student(roster, students), dict[int, Student]()
    in_order = sorted(students, key=lambda student: (not student.platform, student))
    return {each: first.setdefault(rows[each][0], each) for each in in_order if rows[each]}


def fill_in(roster: Roster, records: Sequence[Record]) -> Upload:
    out_of, column = records[0].total.max_points, roster.grade_column
    upload = Upload(roster.platform, roster.header[column], roster.maximum or out_of)
    if roster.maximum_row and not roster.maximum_row[column].strip():
        roster.maximum_row[column] = number_text(out_of)
    rows = _rows_by_student(roster, [record.student for record in records])
    for record in records:
        if not rows[record.student]:
            upload.unmatched.append(str(record.student))
        for person in (roster.people[index] for index in rows[record.student]):
            points = record.total.points
            if points is None or person.row[column].strip().upper() == "EX":
                upload.left_alone.append(str(record.student))
                continue
            mark = points / out_of * upload.maximum if out_of else 0
            if roster.platform == "Moodle":
                mark = min(mark, upload.maximum)  # it skips a grade that is out of range
            person.row[column] = number_text(round(mark, 2))
            upload.filled += 1
            if (place := roster.comment_column) is not None:
                is_ours = person.row[place].removeprefix("<p>").startswith(COMMENT_START)
                if is_ours or not person.row[place].strip():
                    person.row[place] = _comment(record, points)
    taken = {index for each in rows.values() for index in each}
    upload.missing = [
        f"{person.name} ({person.id})" for i, person in enumerate(roster.people) if i not in taken
    ]
    upload.content = sheet_bytes([roster.header, *roster.rows])
    return upload


def _comment(record: Record, points: float) -> str:
    most = number_text(record.total.max_points)
    parts = [COMMENT_START + Message("points_of", points=number_text(points), most=most)]
    if to_do := [
        s.exercise for s in record.counted_scores if s.status in ("failed", "not_attempted")
    ]:
        parts.append(Message("look_again", names=", ".join(to_do)))
    parts += [f"{s.exercise}: {s.comment}" for s in record.scores if s.comment]
    # Moodle shows a comment as HTML.
    return html.escape(" ".join([*parts, record.total.comment]).strip(), quote=False)
