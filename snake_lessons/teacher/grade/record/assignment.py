"""What a results folder is for: its lessons, points, due dates and roster."""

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
from snake_lessons.teacher.grade.cache import digest
from snake_lessons.teacher.grade.intake.attempts import File, works_begun
from snake_lessons.teacher.terminal import ask, tell

RUN_NAME, RUN_FORMAT = "run.json", 1


class Assignment(NamedTuple):
    """An assignment as marks.db holds it. What a command line leaves out is taken from here."""

    lessons: Sequence[str] = ()  # those that the totals are for. With none, all that were begun
    is_settled: bool = False  # whether the totals may be uploaded
    named: Sequence[str] = ()  # the teacher's answer, to which lessons count
    listed: Sequence[str] = ()  # what course.toml said to that, at the time
    points: Mapping[str, Mapping[str, float]] = {}  # by lesson and exercise
    questions: Mapping[str, Any] = {}  # the title of each written one, as words_as_data has it
    rubrics: Mapping[str, Mapping[str, float]] = {}  # by question, the points of each item
    earlier_rubrics: Mapping[str, Mapping[str, float]] = {}  # with all that a notebook ever had
    private: Sequence[str] = ()  # the teacher's own exercises
    shows_private_code: bool = False  # on the projector
    late: Any = None  # the fields of the rule
    course: str = ""  # the path of course.toml, from the results folder
    roster: Any = None  # its file's name, its header and its rows
    roster_checksum: str = ""
    on_the_roster: Sequence[str] = ()  # the hand-ins that there were when it was given
    column: str | None = None  # in a Canvas roster
    paths: Sequence[str] = ()  # of the work, from the results folder
    seed: int = 1
    kit: str = ""
    protection: str = ""
    language: str = ""  # that the teacher was spoken to in


def run_facts(assignment: Assignment) -> bytes:
    """Make run.json, which is only for people to read."""
    points = {
        name: most for key in assignment.lessons for name, most in assignment.points[key].items()
    }
    facts = {name: getattr(assignment, name) for name in ("seed", "lessons", "protection", "kit")}
    return json.dumps({"format": RUN_FORMAT, **facts, "points": points}, indent=1).encode()


def settings_for(out: Path, given: Path | None, last: Assignment) -> Path | None:
    """The course.toml that was given, or else the folder's own, or else the one that is here."""
    remembered = (out / last.course).resolve()
    if not given and last.course and remembered.is_file():
        return remembered
    if not (path := settings_file(given, Path.cwd())) and last.course:
        raise UserError("settings_gone", path=remembered)
    return path


def path_from(out: Path, path: Path) -> str:
    """A path from the results folder, so that the two can move together."""
    path = path.resolve()
    return Path(os.path.relpath(path, out) if path.drive == out.drive else path).as_posix()


def lessons_named(course: Course, flags: Sequence[str], last: Assignment) -> Sequence[str]:
    """The lessons that the teacher has named, unless course.toml has since moved on to others."""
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
    """Decides which lessons count. Where the work allows two answers, only the teacher can."""
    takers = Counter(sorted(work.lesson for work in works_begun(files)))
    if not (named or last.named or unknown_handouts(files)):
        own = set(course.private)
        is_a_quiz = len(own) == 1 and own.isdisjoint(course.catalogue.base.lessons)
        if is_a_quiz and {*course.chosen, *last.lessons} <= own <= set(takers):
            named = list(own)  # a course that is one quiz, in a folder that is for nothing else
        elif len(takers) <= 1:
            return last._replace(lessons=list(takers), is_settled=True)
    if named := list(named or _ask_which(course, takers, files)):
        return last._replace(lessons=named, is_settled=True, named=named, listed=course.graded)
    so_far = [lesson for lesson in last.lessons if lesson in course.catalogue.lessons]
    return last._replace(lessons=so_far, is_settled=False)


def _ask_which(course: Course, takers: Counter[str], files: Sequence[File]) -> Sequence[str]:
    known = [Message("lesson_takers", lesson=name, count=count) for name, count in takers.items()]
    lines = [*known, *sorted({file.reason for file in unknown_handouts(files)})[:5]]
    question = Message("which_lessons", lessons="\n".join(f"  {line}" for line in lines))
    while answer := ask(question):
        names = [answer] if answer in takers else re.findall(r"[^\s,;、]+", answer)
        with suppress(UserError):
            if {*(chosen := course._replace(chosen=()).with_lessons(names).chosen)} <= {*takers}:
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
    for name in (changed := [n for n in points if before.get(n, points[n]) != points[n]])[:1]:
        yield Message(
            "other_points", name=name, before=before[name], now=points[name], count=len(changed)
        )
