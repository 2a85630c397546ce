"""`snake-lessons grade`: a download goes into the folder's record, and the results come out."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from snake_lessons.locale import Message, language
from snake_lessons.notebook.errors import UserError, explaining
from snake_lessons.notebook.storage import checksum, prepare_folder
from snake_lessons.teacher.grade.cache import Cache, kit_fingerprint
from snake_lessons.teacher.grade.intake.attempts import File
from snake_lessons.teacher.grade.intake.batch import collect, refuse_an_unopened_download
from snake_lessons.teacher.grade.messages import Work, words_as_data
from snake_lessons.teacher.grade.record import hand_ins, upgrade
from snake_lessons.teacher.grade.record.assignment import (
    Assignment,
    differences,
    lessons_named,
    path_from,
    settle,
    unknown_handouts,
)
from snake_lessons.teacher.grade.record.database import Database, opened
from snake_lessons.teacher.grade.record.markers import Taken, take_sheets
from snake_lessons.teacher.grade.record.verdicts import (
    still_to_check,
    unchecked_by_key,
    verdict_keys,
)
from snake_lessons.teacher.grade.results import alike, late, pages
from snake_lessons.teacher.grade.results.columns import choose_column
from snake_lessons.teacher.grade.results.matching import Register
from snake_lessons.teacher.grade.results.roster import Roster, read_roster, roster_from
from snake_lessons.teacher.grade.results.scores import points_of
from snake_lessons.teacher.grade.results.writing import write_results
from snake_lessons.teacher.grade.running.lanes import Setup
from snake_lessons.teacher.grade.running.marking import marked_as_data
from snake_lessons.teacher.grade.running.private import mark_all
from snake_lessons.teacher.grade.sheets import content_of
from snake_lessons.teacher.release.own_course import OwnCourse


class Options(NamedTuple):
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
    """Read, check, record and write out a download. Returns the summary.

    The record is closed while any student's code runs.
    """
    _prepare(out := out.resolve(), paths)
    rule = late.rule_of(own.course)
    with opened(out) as database:
        last, unchecked = upgrade.last_assignment(database, out), unchecked_by_key(database)
        cache = Cache(database.texts("cache"), kit_fingerprint())
    roster, assignment = _with_the_roster(last, options)
    files, assignment = _collect(paths, out, own, options, assignment, roster, cache)
    assignment = _with_the_course(assignment, setup, out)
    assignment = assignment._replace(late=rule, paths=[path_from(out, path) for path in paths])
    assignment = assignment._replace(shows_private_code=options.shows_private_code)
    if options.roster:
        assignment = assignment._replace(on_the_roster=[file.hand_in for file in files])
    keys, works = verdict_keys(files, setup), {}

    def take_in(database: Database) -> Taken:
        if not database.read("assignment"):
            upgrade.take_in(database, out)
        database.write("assignment", assignment._asdict())
        hand_ins.keep_names(database, files)
        return take_sheets(database, out, options.merge, options.encoding)

    if any(unchecked.get(key, True) for key in keys.values()):
        with opened(out) as database:
            take_in(database)  # a trial, so that a slip in a sheet is told before the wait
            works = still_to_check(files, keys, database)
    verdicts = _check(works, own, setup) if works else {}
    with opened(out, create=True) as database:
        taken = take_in(database)
        database.write("verdicts", verdicts)
        hand_ins.keep_files(database, files, keys)
        taken.news.extend(roster.sheet.news if roster else [])
        if changes := " ".join(differences(last, assignment)):
            taken.news.append(Message("run_differs", differences=changes))
        summary = write_results(database, out, taken, cache)
    return [*summary, Message("start_with", path=out / "report.html"), Message("to_mark", out=out)]


def _check(works: Mapping[str, Work], own: OwnCourse, setup: Setup) -> dict[str, Any]:
    own.ready(own.course.with_lessons({work.lesson for work in works.values()}))
    marked = mark_all(list(works.values()), setup)
    return dict(zip(works, map(marked_as_data, marked), strict=True))


def _prepare(out: Path, paths: Sequence[Path]) -> None:
    for path in (path.resolve() for path in paths):
        if path == out or any(map(path.is_relative_to, [out / pages.FOLDER, out / alike.FOLDER])):
            raise UserError("out_holds_submissions", out=out)
    with explaining("cannot_write_results", out=out):
        prepare_folder(out)


def _with_the_roster(last: Assignment, options: Options) -> tuple[Roster | None, Assignment]:
    """Take the given roster, or else the folder's. With another assignment's, ask anew."""
    if options.roster:
        roster = read_roster(options.roster.resolve(), options.encoding)
        last = last._replace(roster_checksum=checksum(roster.path.read_bytes()))
    elif last.roster:
        roster = roster_from(*last.roster)
        if (content := content_of(roster.path)) and checksum(content) != last.roster_checksum:
            raise UserError("roster_has_changed", path=roster.path)
    else:
        return None, last
    target = choose_column(roster, options.column or last.column)
    column = roster.sheet.header[target.grade] if roster.platform == "Canvas" else None
    if last.roster:
        # Moodle gives each assignment ids of its own, and Canvas a column.
        ids = {person.id for person in roster_from(*last.roster).people}
        is_the_same = any(person.id in ids for person in roster.people)
        if not is_the_same or not (column or "").startswith(last.column or ""):
            last = last._replace(named=(), listed=())
    held = [str(roster.path), roster.sheet.header, roster.sheet.rows]
    return roster, last._replace(roster=held, column=column)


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
    teachers = [out, roster and roster.path, course.path, course.solutions_folder, *options.merge]
    leave_out = [path.resolve() for path in teachers if path]
    identify = Register(roster).identify if roster else None

    def files_of(lessons: Sequence[str]) -> list[File]:
        only = course._replace(chosen=tuple(lessons))
        own.refuse_mistakes_in(only.lessons)
        return collect(paths, only, leave_out, identify=identify, encoding=encoding, cache=cache)

    files = files_of(named := lessons_named(course, options.lessons, last))
    refuse_an_unopened_download(paths, files)
    if named and unknown_handouts(files) and not (options.lessons or last.named):
        files = files_of(named := ())  # the course.toml that named them may be the wrong one
    assignment = settle(course, named, files, last)
    if not named and assignment.named and assignment.is_settled:
        files = files_of(assignment.named)
    return files, assignment


def _with_the_course(assignment: Assignment, setup: Setup, out: Path) -> Assignment:
    """Record the course's points and rubrics, and how this run was made."""
    course, asked = setup.course, setup.course.catalogue.questions.values()
    declared, earlier = course.private.values(), assignment.earlier_rubrics
    rubrics = {name: r for each in declared for name, r in each.declaration["rubrics"].items()}
    return assignment._replace(
        points=points_of(course),
        questions={name: words_as_data(each[name]) for each in asked for name in each},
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
