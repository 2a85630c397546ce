"""Writes the CSV results: scores, gradebook and files, and the two sheets for typing in."""

from collections.abc import Iterator, Sequence

from snake_lessons.locale import Message
from snake_lessons.notebook.storage import checksum
from snake_lessons.teacher.grade.intake.attempts import File
from snake_lessons.teacher.grade.record import MISTAKE, TOTAL, SheetRow, Typed
from snake_lessons.teacher.grade.record import review_form as form
from snake_lessons.teacher.grade.record.database import Database
from snake_lessons.teacher.grade.record.edits import Taken
from snake_lessons.teacher.grade.results import Record, Score
from snake_lessons.teacher.grade.results.totals import Marks
from snake_lessons.teacher.sheets import number_text, sheet_bytes

SCORE_COLUMNS = "student lesson exercise status points max_points message file mistake".split()  # noqa: SIM905
_NOT_FOR_A_MISTAKE = ("automatic", "add_points", "days_late")

Rows = list[tuple[SheetRow, str]]  # each with its text under `answer`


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


def review_sheets(marks: Marks, database: Database, taken: Taken) -> Iterator[tuple[str, bytes]]:
    """Make review.csv and mistakes.csv, and record what their rows hold."""
    sheets, ours = _rows_by_sheet(marks), database.read("published").get("files", {})
    written = {row.key: row for rows in sheets.values() for row, _ in rows}
    database.write("sheet_rows", written)
    database.write("published", {"keys": list(written)})
    separator = taken.layouts[form.REVIEW_NAME].separator
    for name, rows in sheets.items():
        yield name, _sheet(name, rows, taken.layouts[name]._replace(separator=separator))
    # In case something was typed in a column that is not for typing in.
    earlier = taken.contents[form.REVIEW_NAME]
    if earlier and checksum(earlier) not in ours.get(form.REVIEW_NAME, []):
        yield form.BACKUP_NAME, earlier


def _rows_by_sheet(marks: Marks) -> dict[str, Rows]:
    """The rows of both sheets. Written answers come first, by question."""
    scores = [score for record in marks.records for score in [*record.scores, record.total]]
    scores.sort(key=lambda s: (0, s.lesson, s.exercise) if s.is_written else (1, "", ""))
    rows = {form.REVIEW_NAME: [(_row_of(s), _answer_in(s)) for s in scores]}
    rows[form.MISTAKES_NAME] = list(_mistake_rows(marks))
    students = {str(record.student) for record in marks.records}
    for row, typed in marks.unused.items():
        is_here = row.exercise == TOTAL and row.student in students
        why = form.OTHER_LESSONS if is_here else form.ABSENT
        sheet = form.MISTAKES_NAME if row.student.startswith(MISTAKE) else form.REVIEW_NAME
        rows[sheet].append((SheetRow(row, typed.cells, typed.last, row.lessons, warning=why), ""))
    return rows


def _answer_in(score: Score) -> str:
    if score.pictures:
        return f"{Message('answer_has_pictures')}\n{score.shown_answer}"
    return score.answer if score.is_written else score.message


def _row_of(score: Score) -> SheetRow:
    typed, most = score.typed, score.max_points
    automatic = "" if score.automatic is None else number_text(score.automatic)
    warning = _warning(typed, most, bool(score.for_other_work))
    versions = score.version, score.hand_in
    row = SheetRow(
        score.row, typed.cells, typed.last, score.lesson, *versions, automatic, most, warning
    )
    return row._replace(ticks=typed.ticked.ticks) if typed.ticked else row


def _mistake_rows(marks: Marks) -> Iterator[tuple[SheetRow, str]]:
    for mistake in marks.mistakes:
        example, typed = mistake.example, mistake.typed
        row = SheetRow(mistake.row, typed.cells, typed.last, example.lesson, "any", automatic="")
        row = row._replace(ticks=typed.ticked.ticks) if typed.ticked else row
        about = Message("made_this_mistake", count=len(mistake.members), title=mistake.title)
        yield (
            row._replace(most=example.max_points, warning=_warning(typed, example.max_points)),
            f"{about}\n\n{example.answer}".replace("\f", "\n").strip(),
        )


def _warning(typed: Typed, most: float, has_changed: bool = False) -> str:
    warnings = {
        form.CHANGED: has_changed,
        form.NEW_MAXIMUM: typed.is_out_of_another(most),
        form.DISPUTED: typed.is_disputed,
    }
    return " ".join(filter(warnings.get, warnings))


def _sheet(name: str, rows: Rows, layout: form.Layout) -> bytes:
    def local(number: str) -> str:
        return number.replace(".", ",") if layout.separator == ";" else number

    lines = [
        {
            **written.cells,
            "lesson": written.lesson,
            "exercise": written.row.exercise,
            "student": written.row.student,
            "answer": answer,
            "automatic": local(written.automatic or ""),
            "max_points": "" if written.most is None else local(number_text(written.most)),
            "flag": f"{written.warning} {written.cells.get('flag', '')}".strip(),
            "key": written.key,
        }
        for written, answer in rows
    ]
    usual = [c for c in form.COLUMNS if name == form.REVIEW_NAME or c not in _NOT_FOR_A_MISTAKE]
    typed_in = [column for written, _ in rows for column in written.cells]
    columns = dict.fromkeys([*usual, *layout.columns, *typed_in])
    table = ([line.get(column) for column in columns] for line in [*lines, *layout.notes])
    return sheet_bytes([[column.strip() for column in columns], *table], layout.separator)
