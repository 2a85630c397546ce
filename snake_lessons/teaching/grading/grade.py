"""`snake-lessons grade`: a download in, a folder of results out."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from snake_lessons.locale import Message
from snake_lessons.teaching.grading.intake.batch import collect, refuse_an_unopened_download
from snake_lessons.teaching.grading.results import (
    alike,
    late,
    memory,
    pages,
    returning,
    review,
    runs,
    summary,
    tables,
    upload,
)
from snake_lessons.teaching.grading.results.columns import choose_column
from snake_lessons.teaching.grading.results.matching import Register
from snake_lessons.teaching.grading.results.pooling import Pool
from snake_lessons.teaching.grading.results.publish import publish
from snake_lessons.teaching.grading.results.review_sheets import ReviewSheets
from snake_lessons.teaching.grading.results.roster import read_roster
from snake_lessons.teaching.grading.results.scores import Record, assess_files, counted_lessons
from snake_lessons.teaching.grading.running.lanes import Setup
from snake_lessons.workspace.errors import UserError, explaining
from snake_lessons.workspace.storage import prepare_folder


def _prepare(out: Path, paths: Sequence[Path]) -> None:
    for path in (path.resolve() for path in paths):
        if path == out or any(map(path.is_relative_to, [out / pages.FOLDER, out / alike.FOLDER])):
            raise UserError("out_holds_submissions", out=out)
    with explaining("cannot_write_results", out=out):
        prepare_folder(out)


def _code_files(records: Sequence[Record]) -> Iterator[tuple[str, bytes]]:
    for record in records:
        folder = f"{alike.FOLDER}/{pages.file_name_for(record.student)}"
        yield from ((f"{folder}/{name}", code) for name, code in alike.code_of(record))


def grade(
    paths: Sequence[Path],
    out: Path,
    setup: Setup,
    roster_file: Path | None,
    assignment: str | None,
    encoding: str | None = None,
    zip_encoding: str | None = None,
) -> list[str]:
    """Returns the summary. The instructor's own files are tried first, to fail before the wait."""
    out, course = out.resolve(), setup.course
    rule = late.rule_of(course)
    _prepare(out, paths)
    register = Register(read_roster(roster_file, encoding)) if roster_file else None
    target = choose_column(register.roster, assignment) if register else None
    last_facts, last_marks = runs.last_facts(out), runs.last_marks(out)
    own = [
        path.resolve() for path in (out, roster_file, course.path, course.solutions_folder) if path
    ]
    identify = register.identify if register else None
    files = collect(paths, course, own, identify=identify, encoding=zip_encoding or encoding)
    refuse_an_unopened_download(paths, files)
    counted = counted_lessons(files, course)

    def read_review() -> review.Review:
        students = {file.student for file in files if file.fate != "ignored"}
        gathered = memory.gather(out, last_facts, last_marks, encoding)
        return review.Review(Pool(gathered, students, counted))

    read_review()
    records = assess_files(files, setup)
    entries = read_review()  # it may have been saved meanwhile
    lateness = late.Lateness(rule, records, register) if rule else None
    entries.apply_to(records, lateness)
    filled = upload.fill_in(register, target, records) if register and target else None
    sheets, remembered = ReviewSheets(entries).written(records)
    facts = runs.facts_of(setup, counted) | {"entries": remembered}
    feedback = dict(pages.feedback_pages(course.catalogue, records, counted))
    feedback_zip, not_returned = returning.feedback_zip(records, feedback, register)
    similar = alike.rarely_alike(records)

    lines = [
        *summary.about_the_class(records, files, counted),
        *summary.about_the_names(files, register),
        *summary.about_the_entries(entries, out),
        *(summary.about_late_work(lateness) if lateness else []),
        *summary.about_the_rest(similar, not_returned),
        *summary.about_the_last_run(last_facts, facts, last_marks, records),
        *(summary.about_the_upload(filled) if filled else []),
        *([Message("settings_used", path=course.path)] if course.path else []),
        Message("seed_and_protection", seed=setup.seed, protection=setup.protection),
    ]
    results = {
        **feedback,
        **dict(_code_files(records)),
        **sheets,
        returning.FILE_NAME: feedback_zip,
        alike.SHEET: alike.alike_sheet(similar),
        "report.html": pages.class_report(
            course.catalogue, records, counted, lines, filled, similar
        ),
        "files.csv": tables.files_sheet(files, records),
        "scores.csv": tables.scores_sheet(records),
        "gradebook.csv": tables.gradebook_sheet(records, counted),
        **({upload.FILE_NAME: filled.content} if filled else {}),
    }
    # In case something was typed in a column that is not for typing in.
    with explaining("cannot_write_results", out=out), suppress(FileNotFoundError):
        earlier = (out / memory.FILE_NAME).read_bytes()
        is_untouched = runs.checksum(earlier) == last_facts.get("sheets", {}).get(memory.FILE_NAME)
        if earlier != results[memory.FILE_NAME] and not is_untouched:
            results[memory.BACKUP_NAME] = earlier
    lines += publish(out, results.items(), facts)
    lines += summary.about_the_roster(filled) if filled else []
    return [*lines, Message("start_with", path=out / "report.html")]
