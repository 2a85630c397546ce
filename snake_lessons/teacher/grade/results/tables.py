"""Makes the five CSV files of a results folder.

scores.csv     a row for each answer
gradebook.csv  a row for each student, with their total
files.csv      what became of each file that was handed in
review.csv     for typing in: a row for each answer and each total
mistakes.csv   for typing in: a row for each group of answers that share a mistake
"""

from collections.abc import Iterator, Mapping, Sequence

from snake_lessons.locale import Message
from snake_lessons.notebook.storage import checksum
from snake_lessons.teacher.grade.intake.attempts import File
from snake_lessons.teacher.grade.record import MISTAKE, TOTAL, RowEntries, SheetRow
from snake_lessons.teacher.grade.record import review_form as form
from snake_lessons.teacher.grade.record.edits import Taken
from snake_lessons.teacher.grade.results import Score, StudentResult
from snake_lessons.teacher.grade.results.totals import Marks, SameMistake
from snake_lessons.teacher.sheets import number_text, sheet_bytes

SCORE_COLUMNS = "student lesson exercise status points max_points message file mistake".split()  # noqa: SIM905
_NOT_FOR_A_MISTAKE = ("automatic", "add_points", "days_late")  # columns that mistakes.csv lacks
_ANY_VERSION = "any"  # a mistake's row is about many answers, and so has no checksum of one

Rows = list[tuple[SheetRow, str]]  # each row, with the text for its `answer` column


def _score_rows(record: StudentResult) -> Iterator[list[object]]:
    for score in record.scores:
        points = [score.points, score.max_points]
        about = [score.explanation, score.file, score.mistake]
        yield [score.lesson, score.exercise, score.status, *points, *about]
    for file in record.files:
        if file.fate in ("unreadable", "not_a_lesson"):
            yield ["", "", file.fate, None, None, file.reason, file.name, ""]


def scores_sheet(records: Sequence[StudentResult]) -> bytes:
    rows = [[record.student, *row] for record in records for row in _score_rows(record)]
    return sheet_bytes([SCORE_COLUMNS, *rows])


def percent(record: StudentResult) -> str:
    points, most = record.total.points, record.total.max_points
    return "" if points is None or not most else number_text(round(100 * points / most, 1))


def gradebook_sheet(records: Sequence[StudentResult]) -> bytes:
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


def files_sheet(files: Sequence[File], records: Sequence[StudentResult]) -> bytes:
    names = {record.student: str(record.student) for record in records}
    rows = [[file.name, names.get(file.student), file.fate, file.reason] for file in files]
    return sheet_bytes([["file", "student", "fate", "reason"], *rows])


def review_sheets(
    rows: Mapping[str, Rows], taken: Taken, checksums: Mapping[str, list[str]]
) -> Iterator[tuple[str, bytes]]:
    """Yield the name and content of each sheet for typing in, in the layout it was last saved in.

    `checksums` are those of the files that earlier runs wrote.
    """
    separator = taken.layouts[form.REVIEW_NAME].separator
    for name in rows:
        yield name, _sheet(name, rows[name], taken.layouts[name]._replace(separator=separator))
    # Back up an edited review.csv, in case something was typed in a column that is not read.
    earlier = taken.contents[form.REVIEW_NAME]
    if earlier and checksum(earlier) not in checksums.get(form.REVIEW_NAME, []):
        yield form.BACKUP_NAME, earlier


def review_rows(marks: Marks) -> dict[str, Rows]:
    """Return the rows of review.csv and of mistakes.csv, by file name."""
    scores = [score for record in marks.records for score in [*record.scores, record.total]]
    # Answers that a person marks come first, question by question. The rest stay by student.
    to_mark = [score for score in scores if score.is_written]
    to_mark.sort(key=lambda score: (score.lesson, score.exercise))
    others = [score for score in scores if not score.is_written]
    rows = {
        form.REVIEW_NAME: [(_row_of(score), _answer_in(score)) for score in to_mark + others],
        form.MISTAKES_NAME: list(map(_mistake_row, marks.mistakes)),
    }
    # Entries that fit nothing in this run keep their rows, with a warning.
    students = {str(record.student) for record in marks.records}
    for row, typed in marks.unused.items():
        is_an_old_total = row.exercise == TOTAL and row.student in students
        why = form.OTHER_LESSONS if is_an_old_total else form.ABSENT
        sheet = form.MISTAKES_NAME if row.student.startswith(MISTAKE) else form.REVIEW_NAME
        unused = SheetRow(row, typed.cells, seen=typed.last, lesson=row.lessons, warning=why)
        rows[sheet].append((unused, ""))
    return rows


def _answer_in(score: Score) -> str:
    if score.pictures:
        return f"{Message('answer_has_pictures')}\n{score.shown_answer}"
    return score.answer if score.is_written and not score.tryout else score.message


def _row_of(score: Score) -> SheetRow:
    typed = score.typed
    return SheetRow(
        score.row,
        typed.cells,
        seen=typed.last,
        lesson=score.lesson,
        version=score.version,
        hand_in=score.hand_in,
        automatic="" if score.automatic is None else number_text(score.automatic),
        most=score.max_points,
        warning=_warning(typed, score.max_points, has_changed=bool(score.for_other_work)),
        ticks=typed.ticked.ticks if typed.ticked else "",
    )


def _mistake_row(mistake: SameMistake) -> tuple[SheetRow, str]:
    example, typed = mistake.example, mistake.typed
    row = SheetRow(
        mistake.row,
        typed.cells,
        seen=typed.last,
        lesson=example.lesson,
        version=_ANY_VERSION,
        automatic="",
        most=example.max_points,
        warning=_warning(typed, example.max_points),
        ticks=typed.ticked.ticks if typed.ticked else "",
    )
    about = Message("made_this_mistake", count=len(mistake.members), title=mistake.title)
    text = f"{about}\n\n{example.answer}"
    return row, text.replace("\f", "\n").strip()  # a form feed separates an answer's cells


def _warning(typed: RowEntries, most: float, has_changed: bool = False) -> str:
    warnings = {
        form.CHANGED: has_changed,
        form.NEW_MAXIMUM: typed.is_out_of_another(most),
        form.DISPUTED: typed.is_disputed,
    }
    return " ".join(warning for warning, applies in warnings.items() if applies)


def _sheet(name: str, rows: Rows, layout: form.Layout) -> bytes:
    def local(number: str) -> str:
        """Use a decimal comma, if the spreadsheet separates its columns with semicolons."""
        return number.replace(".", ",") if layout.separator == ";" else number

    lines = [
        {
            **row.cells,
            "lesson": row.lesson,
            "exercise": row.row.exercise,
            "student": row.row.student,
            "answer": answer,
            "automatic": local(row.automatic or ""),
            "max_points": "" if row.most is None else local(number_text(row.most)),
            "flag": f"{row.warning} {row.cells.get('flag', '')}".strip(),
            "key": row.key,
        }
        for row, answer in rows
    ]
    usual = [c for c in form.COLUMNS if name == form.REVIEW_NAME or c not in _NOT_FOR_A_MISTAKE]
    typed_in = [column for row, _ in rows for column in row.cells]
    columns = dict.fromkeys([*usual, *layout.columns, *typed_in])  # the teacher's own come last
    table = ([line.get(column) for column in columns] for line in [*lines, *layout.notes])
    return sheet_bytes([[column.strip() for column in columns], *table], layout.separator)
