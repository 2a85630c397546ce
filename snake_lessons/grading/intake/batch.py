"""Sorts everything that was handed in into work to mark, and files to account for."""

import math
import os
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from snake_lessons.grading.errors import GradingError, Unreadable
from snake_lessons.grading.intake.files import Found, is_zip_name, readable_name, walk
from snake_lessons.grading.intake.lessons import answers_begun, lessons_in, written_answers
from snake_lessons.grading.intake.notebooks import Cell, read_cells
from snake_lessons.grading.intake.owners import Owner, Student, owners_of

SAME_MOMENT = 2  # seconds: copying a folder spreads its files' times by about this much
CLUTTER = "It is a backup, a receipt, an empty folder or a program's own file."


@dataclass(frozen=True)
class Work:
    """One notebook, as an attempt at one lesson. Cells are numbered from 1."""

    lesson: str
    code: list[tuple[int, str]]
    code_in_prose: list[tuple[int, str]]
    written: dict[str, str]
    answers_begun: int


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
    lessons: Collection[str],
    leave_out: Collection[Path] = (),
    student: Student | None = None,
    same_people: Callable[[set[Student]], dict[Student, Student]] = lambda students: {},
) -> list[File]:
    """Every file under the paths, with its fate. With `student`, all of them are that person's."""
    files: list[File] = []
    for path in dict.fromkeys(path.resolve() for path in paths):
        if not path.exists():
            raise GradingError(f"There is no file or folder {path}.")
        found = _files_under(path, lessons, leave_out, say_where=len(paths) > 1)
        files += [replace(each, owner=Owner(student)) if student else each for each in found]
    known_as = same_people({file.student for file in files})
    for index, file in enumerate(files):
        if (usual := known_as.get(file.student, file.student)) != file.student:
            # What the instructor has added by hand comes after all that the platform has.
            added = usual.platform and not file.student.platform
            attempt = math.inf if added else file.owner.attempt
            files[index] = replace(file, owner=Owner(usual, attempt, file.owner.late))
    return sorted(_with_the_latest_counting(files), key=lambda each: (each.student, each.name))


def _files_under(
    path: Path, lessons: Collection[str], leave_out: Collection[Path], say_where: bool
) -> Iterator[File]:
    own_name, parent = (readable_name(os.fsencode(each.name)) for each in (path, path.parent))
    real, clutter = [], []
    for found in walk(path, leave_out):
        is_the_path = not path.is_dir() and found.parts == (own_name,)
        outer = [parent if is_the_path else own_name] * say_where
        name = "/".join([*outer, *found.parts])
        parts = (*found.parts, "") if found.is_folder else found.parts
        if found.is_clutter:
            clutter.append((parts, File(name, "ignored", CLUTTER)))
        else:
            real += [(parts, file) for file in _read(name, found, lessons)]
    is_loose = not path.is_dir() and not is_zip_name(own_name)
    owners = owners_of(
        [parts for parts, _ in real],
        [parts for parts, _ in clutter],
        parent if is_loose else own_name,
    )
    present = {owners[parts].student for parts, _ in real}
    for parts, file in [*real, *clutter]:
        owner = owners[parts]
        is_in_a_folder = len(parts) > 1 and not re.match(r"[._]|my_code", owner.student.name)
        if owner.student not in present and (is_in_a_folder or owner.student.platform):
            present.add(owner.student)  # so that a student with nothing else does not vanish
            file = File(file.name, "not_a_lesson", f"No notebook was handed in. {CLUTTER}")
        yield replace(file, owner=owner)


def _read(name: str, found: Found, lessons: Collection[str]) -> Iterator[File]:
    try:
        if found.problem:
            raise Unreadable(found.problem)
        cells = read_cells(found.parts[-1], found.content)
    except Unreadable as error:
        yield File(name, "unreadable", str(error))
        return
    if cells is None:
        yield File(name, "not_a_lesson", "It is not a notebook. Only .ipynb files are graded.")
    elif not (recognised := lessons_in(cells, found.parts[-1])):
        yield File(name, "not_a_lesson", "It is a notebook, but no lesson, so it was not run.")
    else:
        for lesson in recognised:
            if lesson in lessons:
                yield File(name, "graded", "", _work(lesson, cells), found.modified)
            else:
                yield File(name, "not_a_lesson", f"It is {lesson}, which is not being graded.")


def _work(lesson: str, cells: list[Cell]) -> Work:
    numbered = list(enumerate(cells, 1))
    return Work(
        lesson,
        [(number, cell.source) for number, cell in numbered if cell.kind == "code"],
        [(n, cell.source) for n, cell in numbered if cell.kind != "code" and "def " in cell.source],
        written_answers(cells, lesson),
        answers_begun(cells, lesson),
    )


def _with_the_latest_counting(files: list[File]) -> Iterator[File]:
    attempts: dict[tuple[Student, str], list[File]] = defaultdict(list)
    for file in files:
        if file.work:
            attempts[file.student, file.work.lesson].append(file)
        else:
            yield file
    for rivals in attempts.values():
        latest = _latest(rivals)
        reason = f"There are {len(rivals)} attempts at this lesson, and the latest counts."
        if _begun(fullest := max(rivals, key=_begun)) > _begun(latest):
            reason += f" But {fullest.name} has more answers in it."
        yield replace(latest, reason=reason) if len(rivals) > 1 else latest
        for file in rivals:
            if file is not latest:
                yield replace(file, fate="replaced", reason=f"{latest.name} counts instead.")


def _begun(file: File) -> int:
    return file.work.answers_begun if file.work else 0


def _latest(attempts: list[File]) -> File:
    """A starter never replaces work. Then the platform, the clock and the name decide."""

    def rank(file: File) -> tuple[bool, float]:
        return bool(_begun(file)), file.owner.attempt

    def by_name(file: File) -> tuple[bool, list[int], str]:
        numbers = [int(digits) for digits in re.findall(r"\d{1,30}", file.name)]
        return "(before reset" not in file.name, numbers, file.name

    highest = max(map(rank, attempts))
    best = [file for file in attempts if rank(file) == highest]
    newest = max(file.modified for file in best)
    return max((file for file in best if file.modified > newest - SAME_MOMENT), key=by_name)
