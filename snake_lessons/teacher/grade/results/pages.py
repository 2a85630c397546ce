"""The class report and the feedback pages. Each is one file that loads nothing else."""

import re
from collections.abc import Iterator, Sequence

from snake_lessons.locale import speaking
from snake_lessons.notebook.storage import checksum
from snake_lessons.teacher.grade.intake.platforms import Student
from snake_lessons.teacher.grade.messages import words_from
from snake_lessons.teacher.grade.results import difficulties
from snake_lessons.teacher.grade.results.alike import Alike
from snake_lessons.teacher.grade.results.summary import Summary
from snake_lessons.teacher.grade.results.totals import Marks
from snake_lessons.teacher.slides import environment, render_page

FOLDER = "feedback"
SYMBOLS = {"passed": "✓", "partial": "◐", "failed": "✗", "not_attempted": "…", "needs_review": "?"}


def page_of(student: Student) -> str:
    return f"{FOLDER}/{file_name_for(student)}.html"


def file_name_for(student: Student) -> str:
    """A safe name for a student's file. Its digest keeps apart names that Windows would not."""
    readable = re.sub(r"\W+", "-", str(student)).strip("-")[:50]
    return readable + "-" + checksum(f"{student.platform}/{student}".encode(), 8)


environment.filters["page"] = page_of


def feedback_pages(marks: Marks) -> Iterator[tuple[Student, bytes]]:
    titles = {name: words_from(title) for name, title in marks.assignment.questions.items()}
    for record in marks.records:
        with speaking(record.language):
            page = render_page("student.html", record=record, questions=titles, symbols=SYMBOLS)
        yield record.student, page


def class_report(
    marks: Marks, summary: Summary, missing: Sequence[str], alike: Sequence[Alike]
) -> bytes:
    records = marks.records
    lessons = sorted({score.lesson for record in records for score in record.scores})
    return render_page(
        "class.html",
        records=sorted(records, key=lambda record: record.student.shown.casefold()),
        counted=records[0].counted,
        summary=summary,
        symbols=SYMBOLS,
        missing=missing,
        alike=alike,
        lessons={lesson: list(marks.assignment.points[lesson]) for lesson in lessons},
        scores={r.student: {score.exercise: score for score in r.scores} for r in records},
        hardest=difficulties.hardest_first(records),
        mistakes=difficulties.commonest_first(marks.mistakes),
        named={record.total.row.student: record for record in records},
        stragglers=difficulties.weakest_first(records),
        keeping_up=difficulties.KEEPING_UP,
    )
