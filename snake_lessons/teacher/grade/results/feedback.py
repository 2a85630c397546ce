"""Makes the class report, a feedback page for each student, and feedback.zip.

Canvas and Moodle hand out the pages in that zip, if each is named as the platform names a student's
files. intake/platforms.py describes those names.
"""

import io
import json
import math
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath

from snake_lessons.locale import speaking
from snake_lessons.notebook.archives import zip_of
from snake_lessons.notebook.storage import checksum
from snake_lessons.teacher.grade.intake.platforms import Student, by_canvas
from snake_lessons.teacher.grade.protocol import words_from
from snake_lessons.teacher.grade.results import StudentResult
from snake_lessons.teacher.grade.results.alike import Alike
from snake_lessons.teacher.grade.results.register import Register
from snake_lessons.teacher.grade.results.summary import Summary
from snake_lessons.teacher.grade.results.totals import (
    KEEPING_UP,
    Marks,
    commonest_first,
    hardest_first,
    weakest_first,
)
from snake_lessons.teacher.pages import environment, render_page

FEEDBACK_FOLDER = "feedback"
SYMBOLS = {"passed": "✓", "partial": "◐", "failed": "✗", "not_attempted": "…", "needs_review": "?"}
FEEDBACK_ZIP = "feedback.zip"
PAGE = "feedback.html"
LONGEST_NAME, CHECKSUM_DIGITS = 50, 8  # the two parts of a page's file name
_WRAPPABLE_SUFFIXES = (".ipynb", ".zip", ".html", ".htm")


def page_of(student: Student) -> str:
    return f"{FEEDBACK_FOLDER}/{file_name_for(student)}.html"


def file_name_for(student: Student) -> str:
    """Return a safe file name for a student. A checksum keeps Ann and ann apart on Windows."""
    readable = re.sub(r"\W+", "-", str(student)).strip("-")[:LONGEST_NAME]
    return readable + "-" + checksum(f"{student.platform}/{student}".encode(), CHECKSUM_DIGITS)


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
        hardest=hardest_first(records),
        mistakes=commonest_first(marks.mistakes),
        named={record.total.row.student: record for record in records},
        stragglers=weakest_first(records),
        keeping_up=KEEPING_UP,
    )


def names_to_return(
    records: Sequence[StudentResult], register: Register | None
) -> dict[Student, list[str]]:
    """Return the names that each student's page needs in feedback.zip. A group may need several.

    Moodle's names are made only from its worksheet, since a group's id may also be a person's.
    """
    if register and register.roster.platform == "Moodle":
        matches = register.matches([record.student for record in records])
        return {
            student: [_for_moodle(p.name or p.title, p.id) for p in match.people]
            for student, match in matches.items()
        }
    return {record.student: list(_for_canvas(record)) for record in records}


def with_their_zip(
    pages: Iterable[tuple[Student, bytes]], names: Mapping[Student, list[str]]
) -> Iterator[tuple[str, bytes]]:
    """Yield each page, and then the zip. If no platform gives names, it uses the pages' own."""
    content, has_a_platform = io.BytesIO(), any(names.values())
    with zipfile.ZipFile(content, "w") as archive:
        for student, page in pages:
            yield page_of(student), page
            for name in names[student] if has_a_platform else [Path(page_of(student)).name]:
                data = _wrapped_as(PurePosixPath(name).suffix.lower(), page)
                archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, compresslevel=1)
    yield FEEDBACK_ZIP, content.getvalue()


def _for_moodle(name: str, participant_id: str) -> str:
    """A page's name for Moodle, which splits it at underscores to find the participant."""
    name = re.sub(r"""[\x00-\x1f_/\\:*?"<>|]""", " ", name).strip(". ")
    return f"{name}_{participant_id}_assignsubmission_file_/{PAGE}"


def _for_canvas(record: StudentResult) -> Iterator[str]:
    """Yield at most one name for Canvas: that of an upload which a page can be wrapped as."""
    student = record.student
    if not student.platform.startswith("Canvas"):
        return
    # The attempt is 0 for a link or a typed answer, and infinite for work that the teacher added.
    files = [file for file in record.files if 0 < file.owner.attempt < math.inf]
    for file in sorted(files, key=lambda f: (f.fate == "graded", f.owner.attempt), reverse=True):
        ids = f"_{student.id}_{file.owner.attempt}_"
        for part in file.name.split("/"):
            if ids in part and by_canvas(part, ()) and part.lower().endswith(_WRAPPABLE_SUFFIXES):
                name, _, file_name = part.partition(ids)
                # Canvas reads the first two numbers as the ids, so team_1 must become team-1.
                yield re.sub(r"(^|_)(?=\d+(_|$))", "-", name) + ids + file_name
                return


def _wrapped_as(suffix: str, page: bytes) -> bytes:
    """Wrap a page as a file of this kind."""
    if suffix == ".zip":
        return zip_of([(PAGE, page)])
    if suffix != ".ipynb":
        return page
    body = page.decode().partition("<body>")[2].rpartition("</body>")[0]
    output = {"output_type": "display_data", "metadata": {}, "data": {"text/html": body}}
    cell = {"cell_type": "code", "source": "", "execution_count": None, "outputs": [output]}
    folded = {"metadata": {"editable": False, "jupyter": {"source_hidden": True}}}
    kernel = {"kernelspec": {"display_name": "Python 3", "name": "python3"}}
    whole = {"cells": [cell | folded], "metadata": kernel, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(whole).encode()
