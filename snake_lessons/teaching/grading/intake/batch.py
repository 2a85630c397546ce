"""Sorts everything that was handed in into work to mark, and files to account for."""

import math
import os
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from snake_lessons.checking.source import SAVED_CODE
from snake_lessons.locale import Message, kind_of
from snake_lessons.teaching.grading.intake.files import Found, is_zip_name, readable_name, walk
from snake_lessons.teaching.grading.intake.lessons import Lessons
from snake_lessons.teaching.grading.intake.owners import Owner, Parts, Student, owners_of
from snake_lessons.teaching.grading.messages import Work
from snake_lessons.workspace.companions import LARGEST_COMPANION, companions
from snake_lessons.workspace.course import Course
from snake_lessons.workspace.errors import Unreadable, UserError
from snake_lessons.workspace.notebooks import read_notebook

SAME_MOMENT = 2  # seconds: copying a folder spreads its files' times by about this much


@dataclass(frozen=True)
class File:
    """`fate` is graded, replaced, ignored, unreadable or not_a_lesson."""

    name: str
    fate: str
    reason: str = ""
    work: Work | None = None
    modified: float = 0
    owner: Owner = field(default=Owner(Student("")))

    @property
    def student(self) -> Student:
        return self.owner.student


def collect(
    paths: Sequence[Path],
    course: Course,
    leave_out: Collection[Path] = (),
    student: Student | None = None,
    same_people: Callable[[set[Student]], dict[Student, Student]] | None = None,
) -> list[File]:
    """Every file under the paths, with its fate. With `student`, all of them are that person's."""
    files: list[File] = []
    lessons = Lessons(course.catalogue)
    for path in dict.fromkeys(path.resolve() for path in paths):
        if not path.exists():
            raise UserError("no_such_path", path=path)
        found = _files_under(path, course, lessons, leave_out, say_where=len(paths) > 1)
        files += [replace(each, owner=Owner(student)) if student else each for each in found]
    known_as = same_people({file.student for file in files}) if same_people else {}
    for index, file in enumerate(files):
        if (usual := known_as.get(file.student, file.student)) != file.student:
            # What the instructor has added by hand comes after all that the platform has.
            added = usual.platform and not file.student.platform
            attempt = math.inf if added else file.owner.attempt
            files[index] = replace(file, owner=Owner(usual, attempt, file.owner.late))
    return sorted(_with_the_latest_counting(files), key=lambda each: (each.student, each.name))


def _files_under(
    path: Path, course: Course, lessons: Lessons, leave_out: Collection[Path], say_where: bool
) -> Iterator[File]:
    own_name, parent = (readable_name(os.fsencode(each.name)) for each in (path, path.parent))
    files: list[tuple[Parts, File]] = []
    small: dict[Parts, bytes] = {}  # the files that a notebook might need
    for found in walk(path, leave_out):
        is_the_path = not path.is_dir() and found.parts == (own_name,)
        name = "/".join(found.parts)
        if say_where:
            name = f"{parent if is_the_path else own_name}/{name}"
        parts = (*found.parts, "") if found.is_folder else found.parts
        if found.is_clutter or SAVED_CODE in parts:
            files.append((parts, File(name, "ignored", Message("clutter"))))
        else:
            files += [(parts, file) for file in _read(name, found, course, lessons)]
        is_readable = not (found.is_clutter or found.problem or files[-1][1].work)
        if is_readable and len(found.content) <= LARGEST_COMPANION:
            small[parts] = found.content
    root = parent if not path.is_dir() and not is_zip_name(own_name) else own_name

    def owners_now() -> dict[Parts, Owner]:
        real = [parts for parts, file in files if file.fate != "ignored"]
        return owners_of(real, [parts for parts, _ in files], root, course.catalogue.lessons)

    files = _with_companions(files, small, owners_now())
    owners = owners_now()
    present = {owners[parts].student for parts, file in files if file.fate != "ignored"}
    for parts, file in files:
        owner = owners[parts]
        is_hidden = owner.student.name.startswith((".", "_", SAVED_CODE))
        is_someones = owner.student.platform or (len(parts) > 1 and not is_hidden)
        if owner.student not in present and is_someones and kind_of(file.reason) != "companion":
            present.add(owner.student)  # so that a student with nothing else does not vanish
            file = File(file.name, "not_a_lesson", Message("only_clutter"))
        yield replace(file, owner=owner)


def _with_companions(
    files: list[tuple[Parts, File]], small: dict[Parts, bytes], owners: dict[Parts, Owner]
) -> list[tuple[Parts, File]]:
    """Give each notebook the files that it needs, where its folder is one student's."""
    students: dict[Parts, set[Student]] = defaultdict(set)
    for parts, file in files:
        if file.work:
            students[parts[:-1]].add(owners[parts].student)
    below: dict[Parts, dict[str, Parts]] = defaultdict(dict)
    for parts in small:
        # It belongs to the nearest folder above it that holds a notebook.
        depth = next((n for n in range(len(parts))[::-1] if parts[:n] in students), 0)
        if len(students.get(parts[:depth], ())) == 1:
            below[parts[:depth]]["/".join(parts[depth:])] = parts
    result, used = [], set[Parts]()
    for parts, file in files:
        if file.work and (beside := below.get(parts[:-1])):
            code = [source for _, source in file.work.code]
            needed = companions(code, {name: small[each] for name, each in beside.items()})
            used.update(beside[name] for name in needed)
            file = replace(file, work=file.work.with_files(needed))
        result.append((parts, file))
    reason = Message("companion")
    return [
        (parts, File(file.name, "ignored", reason) if parts in used else file)
        for parts, file in result
    ]


def _read(name: str, found: Found, course: Course, lessons: Lessons) -> Iterator[File]:
    try:
        if found.problem:
            raise Unreadable(found.problem)
        notebook = read_notebook(found.parts[-1], found.content)
    except Unreadable as error:
        yield File(name, "unreadable", error.args[0])
        return
    if notebook is None:
        yield File(name, "not_a_lesson", Message("not_a_notebook"))
    elif not (recognised := lessons.found_in(notebook.cells, found.parts[-1])):
        yield File(name, "not_a_lesson", Message("no_lesson"))
    else:
        for lesson in recognised:
            if lesson in course.lessons:
                work = lessons.work_in(notebook.cells, lesson)
                yield File(name, "graded", "", work, found.modified)
            else:
                yield File(name, "not_a_lesson", Message("lesson_not_graded", lesson=lesson))


def _with_the_latest_counting(files: list[File]) -> Iterator[File]:
    attempts: dict[tuple[Student, str], list[File]] = defaultdict(list)
    for file in files:
        if file.work:
            attempts[file.student, file.work.lesson].append(file)
        else:
            yield file
    for rivals in attempts.values():
        latest = _latest(rivals)
        fullest = max(rivals, key=_begun)
        kind = "earlier_attempt_is_fuller" if _begun(fullest) > _begun(latest) else "latest_attempt"
        reason = Message(kind, count=len(rivals), file=fullest.name)
        yield replace(latest, reason=reason) if len(rivals) > 1 else latest
        for file in rivals:
            if file is not latest:
                yield replace(file, fate="replaced", reason=Message("replaced", file=latest.name))


def is_a_backup(name: str) -> bool:
    return "(before reset" in name or "(before update" in name


def _begun(file: File) -> int:
    return file.work.answers_begun if file.work else 0


def _latest(attempts: list[File]) -> File:
    """A starter never replaces work. Then the platform, the clock and the name decide."""

    def rank(file: File) -> tuple[bool, float]:
        return bool(_begun(file)), file.owner.attempt

    def by_name(file: File) -> tuple[bool, list[int], str]:
        numbers = [int(digits) for digits in re.findall(r"\d{1,30}", file.name)]
        return not is_a_backup(file.name), numbers, file.name

    highest = max(map(rank, attempts))
    best = [file for file in attempts if rank(file) == highest]
    newest = max(file.modified for file in best)
    return max((file for file in best if file.modified > newest - SAME_MOMENT), key=by_name)
