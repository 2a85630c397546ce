"""scores.csv, gradebook.csv and files.csv."""

from collections.abc import Iterator, Sequence

from snake_lessons.teacher.grade.intake.attempts import File
from snake_lessons.teacher.grade.results.scores import Record
from snake_lessons.teacher.grade.sheets import number_text, sheet_bytes

SCORE_COLUMNS = "student lesson exercise status points max_points message file mistake".split()  # noqa: SIM905


def _score_rows(record: Record) -> Iterator[list[object]]:
    for each in record.scores:
        points = [each.points, each.max_points]
        about = [each.explanation, each.file, each.mistake]
        yield [each.lesson, each.exercise, each.status, *points, *about]
    for file in record.files:
        if file.fate in ("unreadable", "not_a_lesson"):
            yield ["", "", file.fate, None, None, file.reason, file.name, ""]


def scores_sheet(records: Sequence[Record]) -> bytes:
    rows = [[record.student, *row] for record in records for row in _score_rows(record)]
    return sheet_bytes([SCORE_COLUMNS, *rows])


def percent(record: Record) -> str:
    points, most = record.total.points, record.total.max_points
    return "" if points is None or not most else number_text(round(100 * points / most, 1))


def gradebook_sheet(records: Sequence[Record]) -> bytes:
    counted = records[0].counted
    lessons = sorted({*counted, *(score.lesson for record in records for score in record.scores)})
    titles = [lesson if lesson in counted else f"{lesson} (not counted)" for lesson in lessons]
    header = ["student", *titles, "total", "max_points", "percent", "to_review", "notes", "name"]
    rows = [
        [
            record.student,
            *map(record.points_in, lessons),
            record.total.points,
            record.total.max_points,
            percent(record),
            sum(score.status == "needs_review" for score in record.scores),
            " ".join(record.notes),
            record.student.roster_name,
        ]
        for record in records
    ]
    return sheet_bytes([header, *rows])


def files_sheet(files: Sequence[File], records: Sequence[Record]) -> bytes:
    names = {record.student: str(record.student) for record in records}
    rows = [[file.name, names.get(file.student), file.fate, file.reason] for file in files]
    return sheet_bytes([["file", "student", "fate", "reason"], *rows])
