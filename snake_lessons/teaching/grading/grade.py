"""`snake-lessons grade`: a download goes into the folder's record, and the results come out."""

import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from snake_lessons.locale import Message
from snake_lessons.teaching.grading.cache import Cache, digest, kit_fingerprint
from snake_lessons.teaching.grading.intake.attempts import File
from snake_lessons.teaching.grading.intake.batch import collect, refuse_an_unopened_download
from snake_lessons.teaching.grading.messages import Work, words_as_data
from snake_lessons.teaching.grading.record import hand_ins, upgrade
from snake_lessons.teaching.grading.record.assignment import (
    Assignment,
    differences,
    path_from,
    settle,
)
from snake_lessons.teaching.grading.record.database import Database, opened
from snake_lessons.teaching.grading.record.entries import Row, in_force
from snake_lessons.teaching.grading.record.markers import Taken, take_sheets
from snake_lessons.teaching.grading.results import alike, late, pages
from snake_lessons.teaching.grading.results.columns import choose_column
from snake_lessons.teaching.grading.results.matching import Register
from snake_lessons.teaching.grading.results.roster import Roster, read_roster, roster_from
from snake_lessons.teaching.grading.results.scores import points_of
from snake_lessons.teaching.grading.results.writing import write_results
from snake_lessons.teaching.grading.running.lanes import Setup
from snake_lessons.teaching.grading.running.marking import marked_as_data
from snake_lessons.teaching.grading.running.private import mark_all
from snake_lessons.workspace.course import Course
from snake_lessons.workspace.errors import UserError, explaining
from snake_lessons.workspace.storage import prepare_folder


class Options(NamedTuple):
    lessons: Sequence[str] = ()  # those that the teacher has named
    roster: Path | None = None
    column: str | None = None
    merge: Sequence[Path] = ()
    encoding: str | None = None
    zip_encoding: str | None = None
    prove: Callable[[Course], object] = lambda course: None  # before its own lessons mark anybody


def last_assignment(out: Path) -> Assignment:
    with opened(out) as database:
        return upgrade.last_assignment(database, out)


def grade(
    paths: Sequence[Path], out: Path, setup: Setup, options: Options, last: Assignment
) -> list[str]:
    """Returns the summary. The record is closed while any student's code runs."""
    _prepare(out := out.resolve(), paths)
    rule = late.rule_of(setup.course)
    roster, assignment = _with_the_roster(last, options)
    with opened(out) as database:
        cache, verdicts = (
            Cache(database.texts("cache"), kit_fingerprint()),
            database.read("verdicts"),
        )
    files, assignment = _collect(paths, out, setup.course, options, assignment, roster, cache)
    assignment = _with_the_course(assignment, setup, out)._replace(late=rule)
    course = setup.course._replace(chosen=tuple(sorted({f.work.lesson for f in files if f.work})))
    keys = _verdict_keys(files, setup)

    def take_in(database: Database) -> Taken:
        if not database.read("assignment"):
            upgrade.take_in(database, out)
        database.write("assignment", assignment._asdict())
        hand_ins.keep_names(database, files)
        return take_sheets(database, out, options.merge, options.encoding)

    new = {}
    with explaining("cannot_write_results", out=out):
        if any(key not in verdicts or _unchecked(verdicts[key]) for key in keys.values()):
            with opened(out) as database:
                take_in(database)  # a trial, so that a slip in a sheet is told before the wait
                works = _still_to_check(files, keys, verdicts, database)
            if works:
                options.prove(course)
                new = dict(
                    zip(works, map(marked_as_data, mark_all([*works.values()], setup)), strict=True)
                )
        del verdicts
        with opened(out, create=True) as database:
            taken = take_in(database)
            database.write("verdicts", new)
            hand_ins.keep_files(database, files, keys)
            taken.news.extend(roster.sheet.news if roster else [])
            if changes := " ".join(differences(last, assignment)):
                taken.news.append(Message("run_differs", differences=changes))
            return write_results(database, out, taken, cache)


def _prepare(out: Path, paths: Sequence[Path]) -> None:
    for path in (path.resolve() for path in paths):
        if path == out or any(map(path.is_relative_to, [out / pages.FOLDER, out / alike.FOLDER])):
            raise UserError("out_holds_submissions", out=out)
    with explaining("cannot_write_results", out=out):
        prepare_folder(out)


def _with_the_roster(last: Assignment, options: Options) -> tuple[Roster | None, Assignment]:
    """The one that was given, or else the folder's own."""
    if options.roster:
        roster = read_roster(options.roster.resolve(), options.encoding)
    elif last.roster:
        roster = roster_from(*last.roster)
    else:
        return None, last
    target = choose_column(roster, options.column or last.column)
    column = roster.sheet.header[target.grade] if roster.platform == "Canvas" else None
    held = [str(roster.path), roster.sheet.header, roster.sheet.rows]
    return roster, last._replace(roster=held, column=column)


def _collect(
    paths: Sequence[Path],
    out: Path,
    course: Course,
    options: Options,
    last: Assignment,
    roster: Roster | None,
    cache: Cache,
) -> tuple[list[File], Assignment]:
    """The files, and which of their lessons count."""
    own = [out, roster and roster.path, course.path, course.solutions_folder, *options.merge]
    leave_out, identify = (
        [path.resolve() for path in own if path],
        roster and Register(roster).identify,
    )

    def files_of(lessons: Sequence[str]) -> list[File]:
        only, encoding = (
            course._replace(chosen=tuple(lessons)),
            options.zip_encoding or options.encoding,
        )
        return collect(paths, only, leave_out, identify=identify, encoding=encoding, cache=cache)

    files = files_of(named := options.lessons)
    refuse_an_unopened_download(paths, files)
    assignment = settle(course, named, files, last)
    if not named and assignment.named and assignment.is_settled:
        files = files_of(assignment.named)
    return files, assignment


def _with_the_course(assignment: Assignment, setup: Setup, out: Path) -> Assignment:
    course, asked = setup.course, setup.course.catalogue.questions.values()
    return assignment._replace(
        points=points_of(course),
        questions={name: words_as_data(each[name]) for each in asked for name in each},
        course=path_from(out, course.path) if course.path else "",
        seed=setup.seed,
        kit=kit_fingerprint(),
        protection=str(setup.protection),
    )


def _verdict_keys(files: Sequence[File], setup: Setup) -> dict[int, str]:
    """For each file that is graded, a digest of all that its verdicts depend on."""
    course, is_sandboxed = setup.course, bool(setup.protection.wrapper)
    kit = digest(kit_fingerprint(), sys.version_info[:2], setup.seed, is_sandboxed)
    own_cases = digest(course.private, course.show_hidden)
    return {
        index: digest(file.work, kit, file.work.lesson in course.private and own_cases)
        for index, file in enumerate(files)
        if file.work and file.fate == "graded"
    }


def _unchecked(marked: Mapping[str, Any]) -> list[str]:
    return [
        name
        for name, (verdict, *_) in marked["answers"].items()
        if verdict["status"] == "needs_review"
    ]


def _still_to_check(
    files: Sequence[File], keys: Mapping[int, str], verdicts: Mapping[str, Any], database: Database
) -> dict[str, Work]:
    """What is new, and what could not be checked before, unless a person has marked it since."""
    marked = {row for row, typed in in_force(database.entries()).items() if typed.text("points")}
    works = {}
    for index, key in keys.items():
        student, work = str(files[index].student), files[index].work
        if work and (
            key not in verdicts
            or {Row(student, name) for name in _unchecked(verdicts[key])} - marked
        ):
            works[key] = work
    return works
