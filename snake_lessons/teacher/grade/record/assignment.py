"""The assignment that a results folder is for: its lessons, points, late rule and roster.

An assignment is *settled* once it is certain which lessons count. Until then, there is no upload.
"""

import json
import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from snake_lessons.locale import Message, kind_of
from snake_lessons.notebook.settings import Course, settings_file
from snake_lessons.notebook.storage import UserError
from snake_lessons.teacher.grade import digest
from snake_lessons.teacher.grade.intake.attempts import File, works_begun
from snake_lessons.teacher.terminal import ask, tell

RUN_NAME, RUN_FORMAT = "run.json", 1
MOST_UNKNOWN_HANDOUTS = 5  # listed in the question about which lessons count


class Assignment(NamedTuple):
    """An assignment as marks.db holds it. What a command line leaves out is taken from here."""

    lessons: Sequence[str] = ()  # the lessons that count. If empty, all that anybody has begun
    is_settled: bool = False  # whether the totals may be uploaded
    named: Sequence[str] = ()  # the lessons that the teacher has said should count
    listed: Sequence[str] = ()  # the lessons that course.toml listed at that time
    points: Mapping[str, Mapping[str, float]] = {}  # by lesson and exercise
    questions: Mapping[str, Any] = {}  # each written question's title, from words_as_data
    rubrics: Mapping[str, Mapping[str, float]] = {}  # by question, the points of each item
    earlier_rubrics: Mapping[str, Mapping[str, float]] = {}  # the same, with items since removed
    private: Sequence[str] = ()  # the teacher's own exercises
    shows_private_code: bool = False  # whether the slides may show answers to those exercises
    late: Any = None  # the fields of a late.Rule
    course: str = ""  # the path of course.toml, from the results folder
    roster: Any = None  # the roster's path, header and rows
    roster_checksum: str = ""
    on_the_roster: Sequence[str] = ()  # each File.hand_in of the run that was given the roster
    column: str | None = None  # the title of the Canvas column that takes the marks
    paths: Sequence[str] = ()  # the paths of the submissions, from the results folder
    seed: int = 1
    kit: str = ""  # the checksum of the version of this package that did the grading
    protection: str = ""  # a sentence about the sandbox
    language: str = ""  # the teacher's language


def run_facts(assignment: Assignment) -> bytes:
    """Make run.json, which is only for people to read."""
    points = {
        name: most for key in assignment.lessons for name, most in assignment.points[key].items()
    }
    facts = {name: getattr(assignment, name) for name in ("seed", "lessons", "protection", "kit")}
    return json.dumps({"format": RUN_FORMAT, **facts, "points": points}, indent=1).encode()


def settings_for(out: Path, given: Path | None, last: Assignment) -> Path | None:
    """Choose a course.toml: the one given, the last run's, or the one in the current folder."""
    remembered = (out / last.course).resolve()
    if not given and last.course and remembered.is_file():
        return remembered
    if not (path := settings_file(given, Path.cwd())) and last.course:
        raise UserError("settings_gone", path=remembered)
    return path


def path_from(out: Path, path: Path) -> str:
    """Make a path relative to the results folder, so that the two can be moved together."""
    path = path.resolve()
    return Path(os.path.relpath(path, out) if path.drive == out.drive else path).as_posix()


def lessons_named(course: Course, flags: Sequence[str], last: Assignment) -> Sequence[str]:
    """Return the lessons that the teacher has named: by flags, in the last run, or in course.toml.

    If course.toml and the last run now disagree, return none, so that the teacher is asked.
    """
    if flags:
        return course.with_lessons(flags).chosen
    if last.named and course.graded and list(course.graded) not in (last.listed, last.named):
        return ()
    return course._replace(chosen=course.graded).with_lessons(last.named).chosen


def unknown_handouts(files: Sequence[File]) -> list[File]:
    return [file for file in files if kind_of(file.reason) == "lesson_of_another_course"]


def settle(
    course: Course, named: Sequence[str], files: Sequence[File], last: Assignment
) -> Assignment:
    """Decide which lessons count. If the submissions leave that open, ask the teacher."""
    students_by_lesson = Counter(sorted(work.lesson for work in works_begun(files)))
    if not (named or last.named or unknown_handouts(files)):
        private = set(course.private)
        is_a_quiz = len(private) == 1 and private.isdisjoint(course.catalogue.base.lessons)
        if is_a_quiz and {*course.chosen, *last.lessons} <= private <= set(students_by_lesson):
            named = list(private)  # a course that is one quiz, in a folder that is for nothing else
        elif len(students_by_lesson) <= 1:
            return last._replace(lessons=list(students_by_lesson), is_settled=True)
    if named := list(named or _ask_which(course, students_by_lesson, files)):
        return last._replace(lessons=named, is_settled=True, named=named, listed=course.graded)
    so_far = [lesson for lesson in last.lessons if lesson in course.catalogue.lessons]
    return last._replace(lessons=so_far, is_settled=False)


def _ask_which(course: Course, counts: Counter[str], files: Sequence[File]) -> Sequence[str]:
    known = [Message("lesson_takers", lesson=name, count=count) for name, count in counts.items()]
    unknown = sorted({file.reason for file in unknown_handouts(files)})
    lines = [*known, *unknown[:MOST_UNKNOWN_HANDOUTS]]
    question = Message("which_lessons", lessons="\n".join(f"  {line}" for line in lines))
    while answer := ask(question):
        names = [answer] if answer in counts else re.findall(r"[^\s,;、]+", answer)
        with suppress(UserError):
            chosen = course._replace(chosen=()).with_lessons(names).chosen
            if all(lesson in counts for lesson in chosen):
                return chosen
        tell(Message("not_among_the_lessons", answer=answer))
    return ()


def differences(last: Assignment, now: Assignment) -> Iterator[str]:
    """What has changed since the last run, and may change a mark."""
    if last.kit not in ("", now.kit):
        yield Message("other_kit")
    if last.kit and last.seed != now.seed:
        yield Message("other_seed", before=last.seed, now=now.seed)
    if last.lessons and list(last.lessons) != list(now.lessons):
        yield Message("other_lessons", before=", ".join(last.lessons), now=", ".join(now.lessons))
    if last.paths and digest(last.late) != digest(now.late):
        yield Message("other_late_rule")
    if set(now.paths) < set(last.paths):
        yield Message("paths_left_out", paths=", ".join(sorted({*last.paths} - {*now.paths})))
    before = {name: most for lesson in last.points.values() for name, most in lesson.items()}
    points = {name: most for lesson in now.lessons for name, most in now.points[lesson].items()}
    changed = [name for name in points if name in before and before[name] != points[name]]
    if changed:
        name = changed[0]
        yield Message(
            "other_points", name=name, before=before[name], now=points[name], count=len(changed)
        )
