"""`snake-lessons grade`: a download in, a folder of results out."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path

from snake_lessons.locale import Message
from snake_lessons.teaching.grading.intake.batch import collect
from snake_lessons.teaching.grading.results import pages, review, summary, tables
from snake_lessons.teaching.grading.results.publish import publish
from snake_lessons.teaching.grading.results.roster import read_roster
from snake_lessons.teaching.grading.results.scores import assess_files, counted_lessons
from snake_lessons.teaching.grading.results.upload import fill_in, same_people
from snake_lessons.teaching.grading.running.lanes import Setup
from snake_lessons.workspace.errors import UserError, explaining
from snake_lessons.workspace.storage import prepare_folder


def _prepare(out: Path, paths: Sequence[Path]) -> None:
    for path in (path.resolve() for path in paths):
        if path == out or path.is_relative_to(out / pages.FOLDER):
            raise UserError("out_holds_submissions", out=out)
    with explaining("cannot_write_results", out=out):
        prepare_folder(out)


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
    records = assess_files(files, setup)
    counted = counted_lessons(files, course)
    entries = review.read_review(out / review.FILE_NAME)  # it may have been saved meanwhile
    entries.apply_to(records, counted)
    upload = fill_in(roster, records) if roster else None

    lines = list(summary.about_the_class(records, files, counted))
    if unused := entries.unused(records):
        lines.append(Message("unused_entries", file=review.FILE_NAME, count=len(unused)))
    for workbook in [*out.glob("review*.xls*"), *out.glob("review*.ods")]:
        lines.append(Message("workbook_not_read", name=workbook.name, file=review.FILE_NAME))
    lines += [summary.about_the_upload(upload)] if upload else []
    lines += [Message("settings_used", path=course.path)] if course.path else []
    lines.append(Message("seed_and_protection", seed=setup.seed, protection=setup.protection))
    results = {
        review.FILE_NAME: entries.sheet(records),
        "scores.csv": tables.scores_sheet(records),
        "gradebook.csv": tables.gradebook_sheet(records, counted),
        "files.csv": tables.files_sheet(files, records),
        "report.html": pages.class_report(course.catalogue, records, counted, lines, upload),
        **({"upload.csv": upload.content} if upload else {}),
    }
    # In case something was typed in a column that is not for typing in.
    with explaining("cannot_write_results", out=out), suppress(FileNotFoundError):
        if (earlier := (out / review.FILE_NAME).read_bytes()) != results[review.FILE_NAME]:
            results = {review.BACKUP_NAME: earlier} | results
    facts = {"seed": setup.seed, "lessons": counted, "protection": str(setup.protection)}
    feedback = pages.feedback_pages(course.catalogue, records, counted)
    publish(out, chain(results.items(), feedback), facts)
    if upload:
        lines += summary.listed("missing_students", upload.missing)
        lines += summary.listed("unmatched_students", upload.unmatched)
    return [*lines, Message("start_with", path=out / "report.html")]
