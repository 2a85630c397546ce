"""Writes every sheet and page of a results folder from its record."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from snake_lessons.locale import Message
from snake_lessons.teacher.grade.cache import Cache
from snake_lessons.teacher.grade.record.assignment import RUN_NAME, run_facts
from snake_lessons.teacher.grade.record.database import Database
from snake_lessons.teacher.grade.record.markers import Taken
from snake_lessons.teacher.grade.results import (
    alike,
    pages,
    projector,
    returning,
    review,
    tables,
    upload,
)
from snake_lessons.teacher.grade.results.publish import publish
from snake_lessons.teacher.grade.results.summary import summary_of
from snake_lessons.teacher.grade.results.totals import Marks, marks_in


def write_results(database: Database, out: Path, taken: Taken, cache: Cache) -> list[str]:
    """Write all the results from the record. Returns the summary."""
    marks = marks_in(database)
    records, assignment = marks.records, marks.assignment
    filled, similar = upload.fill_in(marks, database), alike.rarely_alike(records, cache)
    returned = returning.names_to_return(records, marks.register)
    names, totals = database.read("names"), database.read("published").get("totals", {})
    totals_before = {names.get(name, name): total for name, total in totals.items()}
    summary = summary_of(marks, taken, filled, returned, totals_before)
    if similar:
        summary.rest.append(Message("answers_alike", count=len(similar), file=alike.SHEET))

    def files() -> Iterator[tuple[str, bytes]]:
        """Make the files one at a time, so that a class's pages need not fit in memory."""
        yield from _code_files(marks, cache)
        yield projector.FILE_NAME, projector.projector_page(marks, cache)
        database.write_texts("cache", cache.used, only=True)
        yield from review.review_sheets(marks, database, taken)
        yield alike.SHEET, alike.alike_sheet(similar)
        yield RUN_NAME, run_facts(assignment)
        yield "files.csv", tables.files_sheet(marks.files, records)
        yield "scores.csv", tables.scores_sheet(records)
        yield "gradebook.csv", tables.gradebook_sheet(records)
        missing = filled.told["missing_students"] if filled else []
        yield "report.html", pages.class_report(marks, summary, missing, similar)
        for name, content in returning.with_their_zip(pages.feedback_pages(marks), returned):
            if assignment.is_settled or name != returning.FILE_NAME:
                yield name, content
        if filled:
            yield upload.FILE_NAME, filled.content

    signs = {sign: mistake.row.student for mistake in marks.mistakes for sign in mistake.signs}
    database.write("mistakes", signs | database.read("mistakes"))
    database.write("published", {"totals": {str(r.student): r.total.points for r in records}})
    database.write("published", {"entries": len(database.entries())})
    summary.to_do += publish(out, files(), database, taken.contents)
    return summary.printed()


def _code_files(marks: Marks, cache: Cache) -> Iterator[tuple[str, bytes]]:
    for file in marks.files:
        work = file.work if file.fate == "graded" else None
        if work and (code := cache.get(partial(alike.code_of, work), "code", work)):
            folder = f"{alike.FOLDER}/{pages.file_name_for(file.student)}"
            yield f"{folder}/{work.lesson}.py", code.encode(errors="replace")
