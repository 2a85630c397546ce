"""Fills in a roster's marks. Every other cell goes back as it came."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

from snake_lessons.locale import Message, languages, speaking
from snake_lessons.teaching.grading.results.columns import Target
from snake_lessons.teaching.grading.results.matching import Register
from snake_lessons.teaching.grading.results.names import is_called
from snake_lessons.teaching.grading.results.roster import Person
from snake_lessons.teaching.grading.results.scores import Record
from snake_lessons.teaching.grading.results.sheets import number_in, number_text, sheet_text

FILE_NAME = "upload.csv"
COMMENT_START = "Snake: "


@cache
def _our_score() -> re.Pattern[str]:
    """In any language. Moodle's editor wraps it in a paragraph once it has been opened."""
    patterns = []
    for code in languages():
        with speaking(code):
            points = re.escape(COMMENT_START + Message("points_of", points="\0", most="\0"))
            adjusted = re.escape(Message("total_was_adjusted"))
            again = re.escape(Message("look_again", names="\0")).replace("\0", r"[\w, ]+")
        patterns.append(points.replace("\0", r"[\d.]+") + f"( {adjusted})?( {again})?")
    return re.compile("|".join(patterns))


@dataclass
class Upload:
    platform: str
    column: str
    maximum: float
    content: bytes = b""
    filled: int = 0
    missing: list[str] = field(default_factory=list)  # on the roster, with nothing that is theirs
    unmatched: dict[str, str] = field(default_factory=dict)  # handed in, and why it has no row
    named_otherwise: list[str] = field(default_factory=list)  # matched by their id alone
    left_alone: list[str] = field(default_factory=list)  # excused, or not given the assignment
    replaced: list[str] = field(default_factory=list)  # who had another mark before


def fill_in(register: Register, target: Target, records: Sequence[Record]) -> Upload:
    roster, out_of = register.roster, records[0].total.max_points
    header, rows = roster.sheet.header, [row for _, row in roster.sheet.rows]
    upload = Upload(roster.platform, header[target.grade], target.maximum or out_of)
    if target.maximum_row and not target.maximum_row[target.grade].strip():
        target.maximum_row[target.grade] = number_text(out_of)
    if roster.platform == "Moodle":  # unless its own language does so, it reads 7,5 as 7
        for row in (person.row for person in roster.people):
            row[target.grade] = re.sub(r"^(\d+),(\d+)$", r"\1.\2", row[target.grade])
    matches = register.matches([record.student for record in records])
    for record in records:
        student, match = record.student, matches[record.student]
        if match.problem:
            upload.unmatched[str(student)] = match.problem
        for person in match.people if record.total.points is not None else []:
            _fill_row(upload, target, person, record)
            is_by_id = student.platform == roster.platform and not match.is_a_group
            if is_by_id and not is_called(person, student):
                upload.named_otherwise.append(f"{student.name} \u2192 {person}")
    taken = {person.id for match in matches.values() for person in match.people}
    upload.missing = [str(each) for each in roster.people if each.is_real and each.id not in taken]
    # Canvas's importer does not know this header after a byte-order mark.
    encoding = "utf-8" if header[0] == "LastName" else "utf-8-sig"
    upload.content = sheet_text([header, *rows]).encode(encoding, errors="replace")
    return upload


def _fill_row(upload: Upload, target: Target, person: Person, record: Record) -> None:
    before, out_of = person.row[target.grade].strip(), record.total.max_points
    if before.upper() in ("EX", "N/A"):
        upload.left_alone.append(f"{person}: {before}")
        return
    points = record.total.points or 0
    mark = round(points / out_of * upload.maximum, 2) if out_of else 0
    if upload.platform == "Moodle":
        mark = min(mark, upload.maximum)  # it skips a grade that is out of range
    if before and number_in(before) != mark:
        upload.replaced.append(f"{person}: {before} \u2192 {number_text(mark)}")
    person.row[target.grade] = number_text(mark)
    upload.filled += 1
    if (place := target.comment) is not None:
        with speaking(record.language):
            person.row[place] = _comment(record, points, person.row[place])


def _comment(record: Record, points: float, before: str) -> str:
    """Only our own score is replaced. What the instructor has written in Moodle stays."""
    if before.strip() and not _our_score().search(before):
        return before
    most = number_text(record.total.max_points)
    score = COMMENT_START + Message("points_of", points=number_text(points), most=most)
    if record.changes:
        score += " " + Message("total_was_adjusted")
    to_do = [s.exercise for s in record.counted_scores if s.status in ("failed", "not_attempted")]
    if to_do and points < record.total.max_points:
        score += " " + Message("look_again", names=", ".join(to_do))
    comment = _our_score().sub(score, before, count=1) if before.strip() else score
    remarks = [f"{s.exercise}: {s.comment}" for s in record.scores if s.comment]
    # Moodle shows a comment as HTML.
    remarks = [html.escape(each, quote=False) for each in [*remarks, record.total.comment]]
    return " ".join([comment, *(each for each in remarks if each not in comment)])
