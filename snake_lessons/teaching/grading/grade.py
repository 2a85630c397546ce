"""`snake-lessons grade`: a download in, a folder of results out."""

import tempfile
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path

from snake_lessons.locale import Message
from snake_lessons.teaching.grading.intake.batch import collect
from snake_lessons.teaching.grading.results import pages, review, summary, tables
from snake_lessons.teaching.grading.results.publish import explaining_write_errors, publish
from snake_lessons.teaching.grading.results.roster import read_roster
from snake_lessons.teaching.grading.results.scores import assess_files, counted_lessons
from snake_lessons.teaching.grading.results.upload import fill_in, same_people
from snake_lessons.teaching.grading.running.lanes import Setup
from snake_lessons.workspace.errors import UserError


def _prepare(out: Path, paths: Sequence[Path]) -> None:
    for path in (path.resolve() for path in paths):
        if path == out or path.is_relative_to(out / pages.FOLDER):
            raise UserError("out_holds_submissions", out=out)
    with explaining_write_errors(out):
        out.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=out).close()


def grade(
    paths: Sequence[Path], out: Path, setup: Setup, roster_file: Path | None, assignment: str | None
) -> list[str]:
    """Returns the summary. The instructor's own files are tried first, to fail before the wait."""
    out, course = out.resolve(), setup.course
    _prepare(out, paths)
    roster = read_roster(roster_file, assignment) if roster_file else None
    review.read_review(out / review.FILE_NAME)
    own = [path.resolve() for path in (out, roster_file, course.path) if path]
    files = collect(
        paths, course, own, same_people=partial(same_people, roster) if roster else None
    )
    if all(file.fate == "ignored" for file in files):
        raise UserError("nothing_to_grade", paths=", ".join(map(str, paths)))
    records, counted = assess_files(files, setup), counted_lessons(files, course)
    entries = review.read_review(out / review.FILE_NAME)  # it may have been saved meanwhile
    entries.apply_to(records, counted)
    upload = fill_in(roster, records) if roster else None

    lines = list(summary.about_the_class(records, files, counted))
    if unused := entries.unused(records):
        lines.append(Message("unused_entries", file=review.FILE_NAME, count=len(unused)))
    for workbook in [*out.glob("review*.xls*"), *out.glob("review*.ods")]:
        lines.append(f"{workbook.name} was not read. Save your entries as {review.FILE_NAME}.")
    lines += [summary.about_the_upload(upload)] if upload else []
    lines += [f"Settings: {course.path}."] if course.path else []
    lines.append(f"Seed: {setup.seed}. Protection: {setup.protection}")
    results = {
        review.FILE_NAME: entries.sheet(records),
        "scores.csv": tables.scores_sheet(records),
        "gradebook.csv": tables.gradebook_sheet(records, counted),
        "files.csv": tables.files_sheet(files, records),
        "report.html": pages.class_report(course.catalogue, records, counted, lines, upload),
        **({"upload.csv": upload.content} if upload else {}),
    }
    # In case something was typed in a column that is not for typing in.
    with explaining_write_errors(out), suppress(FileNotFoundError):
        if (earlier := (out / review.FILE_NAME).read_bytes()) != results[review.FILE_NAME]:
            results = {review.BACKUP_NAME: earlier} | results
    facts = {"seed": setup.seed, "lessons": counted, "protection": str(setup.protection)}
    feedback = pages.feedback_pages(course.catalogue, records, counted)
    publish(out, chain(results.items(), feedback), facts)
    if upload:
        lines += summary.listed("On the roster, but missing", upload.missing)
        lines += summary.listed("Handed in, but unmatched on the roster", upload.unmatched)
    return [*lines, f"Start with {out / 'report.html'}"]
