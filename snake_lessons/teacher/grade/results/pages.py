"""The class report and the feedback pages. Each is one file that loads nothing else."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from jinja2 import ChoiceLoader, FileSystemBytecodeCache, PackageLoader

from snake_lessons.engine.verdict import title_of
from snake_lessons.locale import Joined, speaking
from snake_lessons.notebook.html import templates
from snake_lessons.teacher.grade.intake.platforms import Student
from snake_lessons.teacher.grade.messages import words_from
from snake_lessons.teacher.grade.results import difficulties
from snake_lessons.teacher.grade.results.alike import Alike
from snake_lessons.teacher.grade.results.summary import Summary
from snake_lessons.teacher.grade.results.totals import Marks
from snake_lessons.teacher.grade.sheets import number_text

FOLDER = "feedback"
SYMBOLS = {"passed": "✓", "partial": "◐", "failed": "✗", "not_attempted": "…", "needs_review": "?"}


def page_of(student: Student) -> str:
    return f"{FOLDER}/{file_name_for(student)}.html"


def file_name_for(student: Student) -> str:
    """The digest keeps apart names that a file system would not, and defuses names like CON."""
    readable = re.sub(r"\W+", "-", str(student)).strip("-")[:50]
    digest = hashlib.sha256(f"{student.platform}/{student}".encode()).hexdigest()[:8]
    return f"{readable}-{digest}"


environment = templates.overlay(
    loader=ChoiceLoader(
        [
            PackageLoader(each)
            for each in ("snake_lessons.teacher.grade.results", "snake_lessons.notebook")
        ]
    )
)
with suppress(RuntimeError):  # its folder is somebody else's
    environment.bytecode_cache = (
        FileSystemBytecodeCache()
    )  # compiling is much of a small class's rerun
environment.filters = templates.filters | {
    "points": lambda number: "\u2013" if number is None else number_text(number),
    "signed": lambda number: f"{number:+g}".replace("-", "\u2212"),
    "page": page_of,
    "title_of": title_of,
}


def render_page(template: str, **values: Any) -> bytes:
    return (
        environment.get_template(template)
        .render(symbols=SYMBOLS, Joined=Joined, **values)
        .encode(errors="replace")
    )


def feedback_pages(marks: Marks) -> Iterator[tuple[Student, bytes]]:
    titles = {name: words_from(title) for name, title in marks.assignment.questions.items()}
    for record in marks.records:
        with speaking(record.language):
            page = render_page("student.html", record=record, questions=titles)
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
