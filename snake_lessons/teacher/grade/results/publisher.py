"""Writes every file of a results folder from the record, marks.db.

New files are first written to a scratch folder, and then swapped in together. So an interrupted run
never leaves a mixture of old and new results. A sheet that was edited by hand is set aside.
"""

import os
import re
import shutil
import signal
import tempfile
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import partial
from pathlib import Path

from snake_lessons.locale import Message
from snake_lessons.notebook.storage import UserError, checksum, explaining, unused_name
from snake_lessons.teacher.grade import Cache
from snake_lessons.teacher.grade.record import review_form
from snake_lessons.teacher.grade.record.assignment import RUN_NAME, run_facts
from snake_lessons.teacher.grade.record.database import Database
from snake_lessons.teacher.grade.record.edits import Taken
from snake_lessons.teacher.grade.results import alike, projector, tables, upload
from snake_lessons.teacher.grade.results.feedback import (
    FEEDBACK_FOLDER,
    FEEDBACK_ZIP,
    class_report,
    feedback_pages,
    file_name_for,
    names_to_return,
    with_their_zip,
)
from snake_lessons.teacher.grade.results.summary import summary_of
from snake_lessons.teacher.grade.results.totals import Marks, marks_in
from snake_lessons.teacher.sheets import bytes_if_present

UNFINISHED_NOTE = "UNFINISHED - run grade again.txt"
MOST_FILES_NAMED = 5  # in the message about files that are open
_SCRATCH = ".new-"
_STUDENTS_FILE = re.compile(rf"{FEEDBACK_FOLDER}/[\w-]+\.html|{alike.FOLDER}/[\w-]+/[^/\\]+\.py")
# These hold the teacher's typing, so each is replaced in one step, and never removed.
_FOR_TYPING_IN = (review_form.BACKUP_NAME, review_form.MISTAKES_NAME, review_form.REVIEW_NAME)
ENDING_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]


def write_results(database: Database, out: Path, taken: Taken, cache: Cache) -> list[str]:
    """Write all the results from the record. Returns the summary."""
    marks = marks_in(database)
    records, assignment = marks.records, marks.assignment
    filled = upload.fill_in(marks, database)
    similar = alike.rarely_alike(records, cache)
    returned = names_to_return(records, marks.register)
    names = database.read("names")
    totals = database.read("published").get("totals", {})
    totals_before = {names.get(name, name): total for name, total in totals.items()}
    summary = summary_of(marks, taken, filled, returned, totals_before)
    if similar:
        summary.rest.append(Message("answers_alike", count=len(similar), file=alike.SHEET))

    def files() -> Iterator[tuple[str, bytes]]:
        """Make the files one at a time, so that a class's pages need not fit in memory."""
        yield from _code_files(marks, cache)
        yield projector.FILE_NAME, projector.projector_page(marks, cache)
        database.write_texts("cache", cache.used, only=True)  # now that its last user is done
        yield from tables.review_sheets(rows, taken, database.read("published").get("files", {}))
        yield alike.SHEET, alike.alike_sheet(similar)
        yield RUN_NAME, run_facts(assignment)
        yield "files.csv", tables.files_sheet(marks.files, records)
        yield "scores.csv", tables.scores_sheet(records)
        yield "gradebook.csv", tables.gradebook_sheet(records)
        missing = filled.told["missing_students"] if filled else []
        yield "report.html", class_report(marks, summary, missing, similar)
        for name, content in with_their_zip(feedback_pages(marks), returned):
            if assignment.is_settled or name != FEEDBACK_ZIP:
                yield name, content
        if filled:
            yield upload.FILE_NAME, filled.content

    rows = tables.review_rows(marks)
    by_key = {row.key: row for sheet in rows.values() for row, _ in sheet}
    database.write("sheet_rows", by_key)  # the next run finds edits by comparing with these
    database.write("published", {"keys": list(by_key)})
    signs = {sign: mistake.row.student for mistake in marks.mistakes for sign in mistake.signs}
    database.write("mistakes", signs | database.read("mistakes"))
    database.write("published", {"totals": {str(r.student): r.total.points for r in records}})
    database.write("published", {"entries": len(database.entries())})
    summary.to_do += publish(out, files(), database, taken.contents)
    return summary.printed()


def _code_files(marks: Marks, cache: Cache) -> Iterator[tuple[str, bytes]]:
    """Yield each student's code as a .py file, for tools that look for copying."""
    for file in marks.files:
        work = file.work if file.fate == "graded" else None
        if work and (code := cache.get(partial(alike.code_of, work), "code", work)):
            folder = f"{alike.FOLDER}/{file_name_for(file.student)}"
            yield f"{folder}/{work.lesson}.py", code.encode(errors="replace")
    for record in marks.records:
        folder = f"{alike.FOLDER}/{file_name_for(record.student)}"
        for score in record.scores:
            if score.tryout and score.tryout.modules:
                yield f"{folder}/{score.lesson}_modules.py", score.tryout.modules.encode()


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Ignore Ctrl+C and the like for a while. Only the main thread is able to."""
    is_main = threading.current_thread() is threading.main_thread()
    handlers = {each: signal.signal(each, signal.SIG_IGN) for each in ENDING_SIGNALS if is_main}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


def publish(
    out: Path,
    files: Iterable[tuple[str, bytes]],
    database: Database,
    as_read: Mapping[str, bytes | None],
) -> list[str]:
    """Commit the record, and only then replace the files. Return a message for each set aside.

    `as_read` holds the sheets as this run read them. If one was saved since, nothing is changed.
    The only files that are removed are those that an earlier run wrote.
    """
    with tempfile.TemporaryDirectory(prefix=_SCRATCH, dir=out) as scratch:
        published: dict[str, list[str]] = database.read("published").get("files", {})
        written, changed = _write_what_differs(Path(scratch), out, files)
        unwanted = (name for name in published if name not in written)
        gone = [name for name in unwanted if _STUDENTS_FILE.fullmatch(name) or name == FEEDBACK_ZIP]
        aside = dict(_to_set_aside(out, written, changed, published))
        _refuse_files_in_use(out, [*aside, *changed, *gone])
        if saved := [name for name in as_read if bytes_if_present(out / name) != as_read[name]]:
            raise UserError("saved_meanwhile", name=saved[0])
        checksums = {name: sorted({*published.get(name, []), *written[name]}) for name in written}
        checksums |= {
            kept.name: [checksum((out / name).read_bytes())] for name, kept in aside.items()
        }
        database.write("published", {"files": published | checksums, "time": str(datetime.now())})
        with _uninterrupted():
            database.commit()
            with explaining("results_unfinished", out=out):
                _swap(Path(scratch), out, changed, gone, aside)
    for leftover in out.glob(f"{_SCRATCH}????????"):  # from runs that were killed
        shutil.rmtree(leftover, ignore_errors=True)
    return [
        Message(
            "edited_sheet_kept" if name in written else "upload_out_of_date",
            name=name,
            kept=kept.name,
        )
        for name, kept in aside.items()
    ]


def _write_what_differs(
    scratch: Path, out: Path, files: Iterable[tuple[str, bytes]]
) -> tuple[dict[str, list[str]], list[str]]:
    """Write into `scratch` each file that differs from the one in `out`.

    Return all the names, each with its checksum if it is a sheet, and the names that differ.
    """
    written, changed = {}, []
    for name, content in files:
        written[name] = [checksum(content)] if name.endswith(".csv") else []
        if content != bytes_if_present(out / name):
            changed.append(name)
            (scratch / name).parent.mkdir(parents=True, exist_ok=True)
            with (scratch / name).open("wb") as file:
                file.write(content)
                if name in _FOR_TYPING_IN:
                    file.flush()
                    os.fsync(file.fileno())
    return written, changed


def _to_set_aside(
    out: Path, written: Mapping[str, object], changed: list[str], published: Mapping[str, list[str]]
) -> Iterator[tuple[str, Path]]:
    """The files to rename and keep: an outdated upload, and any result that was edited by hand."""
    if upload.FILE_NAME not in written and (out / upload.FILE_NAME).is_file():
        yield upload.FILE_NAME, unused_name(out / upload.FILE_NAME, "out of date")
    for name in (name for name in changed if published.get(name) and name not in _FOR_TYPING_IN):
        if (content := bytes_if_present(out / name)) and checksum(content) not in published[name]:
            yield name, unused_name(out / name, "edited")


def _refuse_files_in_use(out: Path, names: list[str]) -> None:
    """Stop if a file is open. On Windows, that makes either writing to it or renaming it fail."""
    causes = []
    for name in dict.fromkeys(names):
        try:
            with suppress(FileNotFoundError):
                (out / name).open("r+b").close()
                (out / name).rename(out / name)
        except OSError as error:
            causes.append(f"{name} ({error.strerror})")
    if causes:
        cause = ", ".join(causes[:MOST_FILES_NAMED])
        raise UserError("cannot_write_results", out=out, cause=cause)


def _swap(
    scratch: Path, out: Path, changed: list[str], gone: list[str], aside: Mapping[str, Path]
) -> None:
    """Move the new files into place. A note lies in the folder until that is complete."""
    (out / UNFINISHED_NOTE).write_text(Message("unfinished_results"), encoding="utf-8")
    for name, kept in aside.items():
        (out / name).rename(kept)
    others = [name for name in changed if name not in _FOR_TYPING_IN]
    # What is uploaded goes first and comes back last, so it is never beside another run's files.
    for name in [*reversed(others), *gone]:
        (out / name).unlink(missing_ok=True)
    for folder in {(out / name).parent for name in gone if name.startswith(alike.FOLDER)}:
        with suppress(OSError):  # a student who has gone
            folder.rmdir()
    typed_in = [name for name in _FOR_TYPING_IN if name in changed]
    for name in typed_in + others:
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (scratch / name).replace(out / name)
    (out / UNFINISHED_NOTE).unlink()
