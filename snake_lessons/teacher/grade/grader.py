"""One run of `grade`: read a download, check the new notebooks, and write the results folder.

The *record* is that folder's marks.db. It keeps each notebook's verdicts under a checksum, their
*key*, so that a later run checks only the notebooks that have changed.
"""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from snake_lessons.locale import Message, language
from snake_lessons.notebook.storage import UserError, checksum, explaining, prepare_folder
from snake_lessons.teacher.grade import Cache, digest, kit_fingerprint
from snake_lessons.teacher.grade.intake import collect, refuse_an_unopened_download
from snake_lessons.teacher.grade.intake.attempts import File
from snake_lessons.teacher.grade.protocol import Work, words_as_data
from snake_lessons.teacher.grade.record import Row, in_force, upgrade
from snake_lessons.teacher.grade.record.assignment import (
    Assignment,
    differences,
    lessons_named,
    path_from,
    settle,
    unknown_handouts,
)
from snake_lessons.teacher.grade.record.database import Database, keep_files, keep_names, opened
from snake_lessons.teacher.grade.record.edits import Taken, take_sheets
from snake_lessons.teacher.grade.results import alike, late, points_of
from snake_lessons.teacher.grade.results.feedback import FEEDBACK_FOLDER
from snake_lessons.teacher.grade.results.publisher import write_results
from snake_lessons.teacher.grade.results.register import Register
from snake_lessons.teacher.grade.results.roster import Roster, read_roster, roster_from
from snake_lessons.teacher.grade.results.upload import choose_column
from snake_lessons.teacher.grade.running import Setup
from snake_lessons.teacher.grade.running.answers import mark_all, marked_as_data
from snake_lessons.teacher.release.own_course import OwnCourse
from snake_lessons.teacher.sheets import bytes_if_present


class Options(NamedTuple):
    """The command line's options. The record supplies the lessons, roster and column if absent."""

    lessons: Sequence[str] = ()
    roster: Path | None = None
    column: str | None = None
    merge: Sequence[Path] = ()
    encoding: str | None = None
    zip_encoding: str | None = None
    shows_private_code: bool = False


def last_assignment(out: Path) -> Assignment:
    with opened(out) as database:
        return upgrade.last_assignment(database, out)


def grade(
    paths: Sequence[Path], out: Path, own: OwnCourse, setup: Setup, options: Options
) -> list[str]:
    """Grade the submissions under `paths` into the folder `out`, and return the summary's lines.

    The record is closed while any student's code runs.
    """
    out = out.resolve()
    _prepare_results_folder(out, paths)
    rule = late.rule_of(own.course)
    with opened(out) as database:
        last = upgrade.last_assignment(database, out)
        unchecked = unchecked_by_key(database)
        cache = Cache(database.texts("cache"), kit_fingerprint())
    roster, assignment = _with_the_roster(last, options)
    files, assignment = _collect(paths, out, own, options, assignment, roster, cache)
    assignment = _with_the_course(assignment, setup, out)
    assignment = assignment._replace(
        late=rule,
        paths=[path_from(out, path) for path in paths],
        shows_private_code=options.shows_private_code,
    )
    if options.roster:
        assignment = assignment._replace(on_the_roster=[file.hand_in for file in files])
    keys = verdict_keys(files, setup)

    def take_in(database: Database) -> Taken:
        if not database.read("assignment"):
            upgrade.take_in(database, out)
        database.write("assignment", assignment._asdict())
        keep_names(database, files)
        return take_sheets(database, out, options.merge, options.encoding)

    works = {}
    if any(key not in unchecked or unchecked[key] for key in keys.values()):
        with opened(out) as database:
            take_in(database)  # not committed: it reports a bad sheet before the long wait
            works = still_to_check(files, keys, database)
    verdicts = _check(works, own, setup) if works else {}
    with opened(out, create=True) as database:
        taken = take_in(database)
        database.write("verdicts", verdicts)
        keep_files(database, files, keys)
        if roster:
            taken.news.extend(roster.sheet.news)
        if changes := " ".join(differences(last, assignment)):
            taken.news.append(Message("run_differs", differences=changes))
        summary = write_results(database, out, taken, cache)
    return [*summary, Message("start_with", path=out / "report.html"), Message("to_mark", out=out)]


def _check(works: Mapping[str, Work], own: OwnCourse, setup: Setup) -> dict[str, Any]:
    own.prove_for_marking(own.course.with_lessons({work.lesson for work in works.values()}))
    marked = mark_all(list(works.values()), setup)
    return dict(zip(works, map(marked_as_data, marked), strict=True))


def _prepare_results_folder(out: Path, paths: Sequence[Path]) -> None:
    overwritten = [out / FEEDBACK_FOLDER, out / alike.FOLDER]
    for path in map(Path.resolve, paths):
        if path == out or any(path.is_relative_to(folder) for folder in overwritten):
            raise UserError("out_holds_submissions", out=out)
    with explaining("cannot_write_results", out=out):
        prepare_folder(out)


def _with_the_roster(last: Assignment, options: Options) -> tuple[Roster | None, Assignment]:
    """Read the given roster, or else the recorded one, and put it in the assignment.

    If it is another assignment's roster, forget which lessons the teacher said would count.
    """
    if options.roster:
        roster = read_roster(options.roster.resolve(), options.encoding)
        last = last._replace(roster_checksum=checksum(roster.path.read_bytes()))
    elif last.roster:
        roster = roster_from(*last.roster)
        if (content := bytes_if_present(roster.path)) and checksum(content) != last.roster_checksum:
            raise UserError("roster_has_changed", path=roster.path)
    else:
        return None, last
    target = choose_column(roster, options.column or last.column)
    column = roster.sheet.header[target.grade] if roster.platform == "Canvas" else None
    if last.roster:
        # Moodle gives each assignment ids of its own, and Canvas a column.
        ids = {person.id for person in roster_from(*last.roster).people}
        shares_an_id = any(person.id in ids for person in roster.people)
        if not shares_an_id or not (column or "").startswith(last.column or ""):
            last = last._replace(named=(), listed=())
    stored = [str(roster.path), roster.sheet.header, roster.sheet.rows]
    return roster, last._replace(roster=stored, column=column)


def _collect(
    paths: Sequence[Path],
    out: Path,
    own: OwnCourse,
    options: Options,
    last: Assignment,
    roster: Roster | None,
    cache: Cache,
) -> tuple[list[File], Assignment]:
    """Read the files, and settle which of their lessons count."""
    course, encoding = own.course, options.zip_encoding or options.encoding
    not_work = [
        out,
        roster and roster.path,
        course.path,
        course.solutions_folder,
        *options.merge,
    ]
    leave_out = [path.resolve() for path in not_work if path]
    identify = Register(roster).identify if roster else None

    def files_of(lessons: Sequence[str]) -> list[File]:
        only = course._replace(chosen=tuple(lessons))
        own.refuse_mistakes_in(only.lessons)
        return collect(paths, only, leave_out, identify=identify, encoding=encoding, cache=cache)

    named = lessons_named(course, options.lessons, last)
    files = files_of(named)
    refuse_an_unopened_download(paths, files)
    if named and unknown_handouts(files) and not (options.lessons or last.named):
        named = ()  # the course.toml that named the lessons may be the wrong one
        files = files_of(named)
    assignment = settle(course, named, files, last)
    if not named and assignment.named and assignment.is_settled:
        files = files_of(assignment.named)
    return files, assignment


def _with_the_course(assignment: Assignment, setup: Setup, out: Path) -> Assignment:
    """Record the course's points and rubrics, and how this run was made."""
    course, earlier = setup.course, assignment.earlier_rubrics
    questions, rubrics = {}, dict(course.catalogue.rubrics)
    for titles in course.catalogue.questions.values():
        questions.update({name: words_as_data(title) for name, title in titles.items()})
    for lesson in course.private.values():
        rubrics.update(lesson.declaration["rubrics"])
    # Where course.toml weighs a built-in question anew, its whole rubric must still earn it all.
    for name in course.catalogue.rubrics.keys() & course.points.keys():
        if earned := sum(points for points in rubrics[name].values() if points > 0):
            scale = course.points[name] / earned
            rubrics[name] = {text: points * scale for text, points in rubrics[name].items()}
    return assignment._replace(
        points=points_of(course),
        questions=questions,
        rubrics=rubrics,
        earlier_rubrics={
            name: {**earlier.get(name, {}), **rubrics.get(name, {})}
            for name in {**earlier, **rubrics}
        },
        private=list(filter(course.catalogue.is_private, course.catalogue)),
        course=path_from(out, course.path) if course.path else "",
        seed=setup.seed,
        kit=kit_fingerprint(),
        protection=str(setup.protection),
        language=language(),
    )


def verdict_keys(files: Sequence[File], setup: Setup) -> dict[int, str]:
    """Return, by each graded file's index, a checksum of everything that its verdicts depend on."""
    course, is_sandboxed = setup.course, bool(setup.protection.wrapper)
    supplied = {name: checksum(content) for name, content in course.files.items()}
    kit = digest(kit_fingerprint(), sys.version_info[:2], setup.seed, is_sandboxed, supplied)
    teachers_cases = digest(course.private, course.show_hidden)
    return {
        index: digest(file.work, kit, file.work.lesson in course.private and teachers_cases)
        for index, file in enumerate(files)
        if file.work and file.fate == "graded"
    }


def unchecked_by_key(database: Database) -> dict[str, list[str]]:
    """For each notebook that has verdicts, list the answers that could not be checked."""
    unchecked = {}
    for key, marked in database.read("verdicts").items():
        statuses = {name: verdict["status"] for name, (verdict, *_) in marked["answers"].items()}
        unchecked[key] = [name for name in statuses if statuses[name] == "needs_review"]
    return unchecked


def still_to_check(
    files: Sequence[File], keys: Mapping[int, str], database: Database
) -> dict[str, Work]:
    """Return the notebooks that are new, or have an unchecked answer that nobody has marked."""
    marked = {row for row, typed in in_force(database.entries()).items() if typed.text("points")}
    unchecked = unchecked_by_key(database)
    works = {}
    for index, key in keys.items():
        student, work = str(files[index].student), files[index].work
        waiting = {Row(student, name) for name in unchecked.get(key, [])} - marked
        if work and (key not in unchecked or waiting):
            works[key] = work
    return works
