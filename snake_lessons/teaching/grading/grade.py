"""`snake-lessons grade`: a download in, a folder of results out."""

import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from snake_lessons.teaching.grading.assessment import DEFAULT_SEED, assess_files
from snake_lessons.teaching.grading.intake.batch import collect
from snake_lessons.teaching.grading.results import pages, review, summary, tables
from snake_lessons.teaching.grading.results.publish import explaining_write_errors, publish
from snake_lessons.teaching.grading.results.roster import read_roster
from snake_lessons.teaching.grading.results.upload import fill_in, same_people
from snake_lessons.teaching.grading.running.lanes import Progress
from snake_lessons.teaching.grading.running.sandbox import choose_protection
from snake_lessons.workspace.course import Course
from snake_lessons.workspace.errors import UserError


@dataclass(frozen=True)
class Options:
    course: Course
    roster: Path | None = None
    assignment: str | None = None
    seed: int = DEFAULT_SEED
    workers: int | None = None
    sandbox: bool = True
    fork: bool = True


def _prepare(out: Path, paths: Sequence[Path]) -> None:
    for path in (path.resolve() for path in paths):
        if not path.exists():
            raise UserError(f"There is no file or folder {path}.")
        if path == out or path.is_relative_to(out / pages.FOLDER):
            raise UserError(f"{out} holds the submissions. Choose another folder for --out.")
    with explaining_write_errors(out):
        out.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=out).close()


def grade(paths: Sequence[Path], out: Path, options: Options, progress: Progress) -> list[str]:
    """Returns the summary. The instructor's own files are tried first, to fail before the wait."""
    out, course = out.resolve(), options.course
    _prepare(out, paths)
    roster = read_roster(options.roster, options.assignment) if options.roster else None
    review.read_review(out / review.FILE_NAME)
    own = [path.resolve() for path in (out, options.roster, course.path) if path]
    files = collect(
        paths,
        course,
        own,
        same_people=lambda them: same_people(roster, them) if roster else {},
    )
    if all(file.fate == "ignored" for file in files):
        raise UserError(f"There is nothing to grade in {', '.join(map(str, paths))}.")
    protection = choose_protection([*paths, *own], options.sandbox, options.fork)
    found = assess_files(files, course, protection, options.seed, options.workers, progress)
    records, counted = found.records, found.counted
    entries = review.read_review(out / review.FILE_NAME)  # it may have been saved meanwhile
    entries.apply_to(records, counted)
    upload = fill_in(roster, records) if roster else None

    lines = list(summary.about_the_class(records, files, counted))
    if unused := entries.unused(records):
        lines.append(
            f"Entries in {review.FILE_NAME} that match no answer, and are kept: {len(unused)}."
        )
    for workbook in [*out.glob("review*.xls*"), *out.glob("review*.ods")]:
        lines.append(f"{workbook.name} was not read. Save your entries as {review.FILE_NAME}.")
    lines += [summary.about_the_upload(upload)] if upload else []
    lines += [f"Settings: {course.path}."] if course.path else []
    lines.append(f"Seed: {options.seed}. Protection: {protection}")
    students = {record.student for record in records}
    fates = [
        (f.name, str(f.student) if f.student in students else "", f.fate, f.reason) for f in files
    ]
    results = {
        review.FILE_NAME: entries.sheet(records),
        "scores.csv": tables.scores_sheet(records),
        "gradebook.csv": tables.gradebook_sheet(records, counted),
        "files.csv": tables.files_sheet(fates),
        "report.html": pages.class_report(course.catalogue, records, counted, lines, upload),
        **({"upload.csv": upload.content} if upload else {}),
    }
    # In case something was typed in a column that is not for typing in.
    with explaining_write_errors(out), suppress(FileNotFoundError):
        if (earlier := (out / review.FILE_NAME).read_bytes()) != results[review.FILE_NAME]:
            results = {review.BACKUP_NAME: earlier} | results
    facts = {"seed": options.seed, "lessons": counted, "protection": str(protection)}
    publish(
        out, chain(results.items(), pages.feedback_pages(course.catalogue, records, counted)), facts
    )
    if upload:
        lines += summary.listed("On the roster, but missing", upload.missing)
        lines += summary.listed("Handed in, but unmatched on the roster", upload.unmatched)
    return [*lines, f"Start with {out / 'report.html'}"]
