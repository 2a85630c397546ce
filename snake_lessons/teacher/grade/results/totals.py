"""Works out every mark from the record, and from nothing else."""

from collections.abc import Mapping
from typing import NamedTuple

from snake_lessons.locale import Message
from snake_lessons.teacher.grade.intake.attempts import File
from snake_lessons.teacher.grade.record.assignment import Assignment
from snake_lessons.teacher.grade.record.database import Database
from snake_lessons.teacher.grade.record.entries import NUMBERS, Row, Typed, in_force
from snake_lessons.teacher.grade.record.hand_ins import Graded, files_in
from snake_lessons.teacher.grade.results.difficulties import SameMistake, same_mistakes
from snake_lessons.teacher.grade.results.late import Lateness
from snake_lessons.teacher.grade.results.matching import Register
from snake_lessons.teacher.grade.results.roster import roster_from
from snake_lessons.teacher.grade.results.scores import Record, records_of


class Marks(NamedTuple):
    """All that is known of one assignment, worked out."""

    assignment: Assignment
    files: list[File]
    records: list[Record]
    mistakes: list[SameMistake]
    unused: dict[Row, Typed]  # entries that fit nothing in these files
    register: Register | None
    lateness: Lateness


def marks_in(database: Database, work: Graded | None = None) -> Marks:
    """Work out every mark. `work` saves reading the record's files again."""
    assignment = Assignment(**database.read("assignment"))
    files, marked = work or files_in(database)
    records = records_of(files, marked, assignment.points, assignment.lessons)
    register = Register(roster_from(*assignment.roster)) if assignment.roster else None
    lateness = Lateness(assignment, records, register)
    # Each row takes its own entries out of these, which leaves those that are of no use.
    typed = in_force(database.entries())
    for score in (score for record in records for score in [*record.scores, record.total]):
        score.typed = typed.pop(score.row, Typed())
    mistakes = same_mistakes(records, database.read("mistakes"))
    for mistake in mistakes:
        mistake.typed = typed.pop(mistake.row, Typed())
        for score in mistake.members:
            score.credit = mistake.typed
    unused = {row: each for row, each in typed.items() if each.cells}
    for record in records:
        lateness.apply_to(record)
        record.doubts += _doubts(record, unused)
        if not assignment.is_settled:
            record.total.flags.append(Message("lessons_not_named"))
        record.add_up()
    return Marks(assignment, files, records, mistakes, unused, register, lateness)


def _doubts(record: Record, unused: Mapping[Row, Typed]) -> list[str]:
    """What was typed for this student, and leaves their total open."""
    total = record.total
    doubts = [
        Message("markers_differ", name=each.exercise)
        for each in [*record.counted_scores, total]
        if each.is_disputed
    ]
    if total.is_outgrown:  # it may have meant that many points, or that share
        doubts.append(Message("total_of_another_maximum"))
    for row, typed in unused.items():
        shares_a_lesson = {*row.lessons.split(" + ")} & {*record.counted}
        if row.student == total.row.student and shares_a_lesson and any(map(typed.text, NUMBERS)):
            doubts.append(Message("total_for_other_lessons", before=row.lessons, now=total.lesson))
    return list(doubts)
