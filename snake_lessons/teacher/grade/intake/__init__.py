"""Sorts all that was handed in into work to mark, and files to account for. Nothing is run.

A *download* is a folder or zip that the teacher has named. *Clutter* is what no student meant to
send, such as __MACOSX. A *companion* is a module or data file that a notebook's code needs.

downloads  walks folders and zips, and passes over clutter
reader     says which lesson a notebook is, and takes out its code and `written_answers`
platforms  the file names of Canvas, Moodle, Blackboard and Brightspace
layout     whose each file is, by those names or by its place
attempts   which of a student's several notebooks counts
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from snake_lessons.engine.source import SAVED_CODE
from snake_lessons.locale import Message, kind_of
from snake_lessons.notebook.settings import Course
from snake_lessons.notebook.storage import UserError
from snake_lessons.notebook.supplies import LARGEST_COMPANION, companions
from snake_lessons.teacher.grade import Cache
from snake_lessons.teacher.grade.intake.attempts import (
    File,
    with_classes_doubted,
    with_the_latest_counting,
)
from snake_lessons.teacher.grade.intake.downloads import Found, Parts, is_zip_name, name_of, walk
from snake_lessons.teacher.grade.intake.layout import Layout
from snake_lessons.teacher.grade.intake.platforms import Owner, Student
from snake_lessons.teacher.grade.intake.reader import Reader

_PAST_A_LIMIT = {"zip_too_large", "zip_too_many", "file_too_large"}
_NOT_OPENED = {*_PAST_A_LIMIT, "damaged_zip", "empty_zip", "zip_with_a_password", "unusual_zip"}

Placed = list[tuple[Parts, File]]  # each file, with its path as a tuple of names


def collect(
    paths: Sequence[Path],
    course: Course,
    leave_out: Collection[Path] = (),
    student: Student | None = None,
    identify: Callable[[set[Owner]], dict[Owner, Owner]] | None = None,
    encoding: str | None = None,
    cache: Cache | None = None,
) -> list[File]:
    """List every file under the paths, with its owner and its fate.

    With `student`, all of them are that person's. `identify` looks the owners up on a roster.
    """
    files: list[File] = []
    reader = Reader(course, cache or Cache())
    for path in dict.fromkeys(path.resolve() for path in paths):
        if not path.exists():
            raise UserError("no_such_path", path=path)
        placed, small = _read(path, walk(path, leave_out, encoding), reader, len(paths) > 1)
        # A companion is ignored as a file, which can change the layout, so owners are found twice.
        placed = _with_companions(placed, small, _owners_of(placed, path, course))
        owned = list(_with_owners(placed, _owners_of(placed, path, course)))
        if student:
            files += [replace(each, owner=Owner(student)) for each in owned]
        else:
            files += _under_earlier_names(with_classes_doubted(owned), files)
    if identify:
        known_as = identify({file.owner for file in files if file.fate != "ignored"})
        files = [replace(file, owner=known_as.get(file.owner, file.owner)) for file in files]
    return sorted(with_the_latest_counting(files), key=lambda each: (each.student, each.name))


def _read(
    path: Path, everything: Iterator[Found], reader: Reader, say_where: bool
) -> tuple[Placed, dict[Parts, bytes]]:
    """Say what each file of one download is. Also keep the small ones that a notebook may need."""
    placed, small = Placed(), {}
    for found in everything:
        name = "/".join(found.parts)
        if say_where:  # there are several downloads
            is_the_path = not path.is_dir() and found.parts == (name_of(path),)
            name = f"{name_of(path.parent if is_the_path else path)}/{name}"
        parts = (*found.parts, "") if found.is_folder else found.parts
        if found.is_clutter or SAVED_CODE in parts:
            files = [File(name, "ignored", Message("clutter"))]
        else:
            files = reader.files_in(name, found)
        placed += [(parts, file) for file in files]
        may_be_a_companion = not (found.is_clutter or found.problem or files[-1].work)
        if may_be_a_companion and len(found.content) <= LARGEST_COMPANION:
            small[parts] = found.content
    return placed, small


def _owners_of(placed: Placed, path: Path, course: Course) -> dict[Parts, Owner]:
    """Work out whose each file is, from the layout of those that are not ignored."""
    holds_files = path.is_dir() or is_zip_name(path.name)
    real = [parts for parts, file in placed if file.fate != "ignored"]
    ignored = [parts for parts, file in placed if file.fate == "ignored"]
    root = name_of(path if holds_files else path.parent)
    return Layout(real, ignored, root, course.catalogue.lessons).owners([*real, *ignored])


def _with_owners(placed: Placed, owners: dict[Parts, Owner]) -> Iterator[File]:
    """Give each file its owner. A student who sent only clutter gets a row that says so."""
    present = {owners[parts].student for parts, file in placed if file.fate != "ignored"}
    is_from_brightspace = any(student.platform == "Brightspace" for student in present)
    for parts, file in placed:
        student = owners[parts].student
        is_hidden = student.name.startswith((".", "_", SAVED_CODE))
        has_a_folder = len(parts) > 1 and student.name != parts[-1] and not is_hidden
        # With nothing but ignored files, this student would be in no result.
        would_vanish = student not in present and (student.platform or has_a_folder)
        if is_from_brightspace and parts[-1] == "index.html" and not student.platform:
            file = File(file.name, "ignored", Message("clutter"))
        elif would_vanish and kind_of(file.reason) != "companion":
            present.add(student)
            file = File(file.name, "not_a_lesson", Message("only_clutter"))
        yield replace(file, owner=owners[parts])


def refuse_an_unopened_download(paths: Sequence[Path], files: Sequence[File]) -> None:
    """Stop if the download itself cannot be read. One student's bad zip only gets its row."""
    real = [file for file in files if file.fate != "ignored"]
    if not real:
        raise UserError("nothing_to_grade", paths=", ".join(map(str, paths)))
    zips = {name_of(path) for path in paths if is_zip_name(path.name)}
    unopened = [file for file in real if kind_of(file.reason) in _NOT_OPENED]
    for file in unopened:
        is_a_download = file.name.rpartition("/")[2] in zips and file.name.count("/") < len(paths)
        is_all_there_is = len(real) == 1 and "/" not in file.name and is_zip_name(file.name)
        is_too_much = kind_of(file.reason) in _PAST_A_LIMIT and (is_a_download or is_all_there_is)
        if is_too_much and not file.student.platform:
            raise UserError("download_past_a_limit", name=file.name, why=file.reason)
    is_one_students = len(real) == 1 and real[0].name not in zips
    if len(zips) == len(paths) == 1 and unopened == real and not is_one_students:
        raise UserError("download_not_opened", name=min(zips), why=real[0].reason)


def _under_earlier_names(files: list[File], earlier: list[File]) -> Iterator[File]:
    """Give each student the name that their id had in an earlier download."""
    by_id = {(f.student.platform, f.student.id): f.student for f in earlier if f.student.id}
    for file in files:
        student = by_id.get((file.student.platform, file.student.id), file.student)
        yield replace(file, owner=file.owner._replace(student=student))


def _with_companions(
    placed: Placed, small: dict[Parts, bytes], owners: dict[Parts, Owner]
) -> Placed:
    """Give each notebook the files that its code needs, where its folder is one student's."""
    students: dict[Parts, set[Student]] = defaultdict(set)  # by each folder that has a notebook
    for parts, file in placed:
        if file.work:
            students[parts[:-1]].add(owners[parts].student)
    beside: dict[Parts, dict[str, bytes]] = defaultdict(dict)  # by such a folder, and by path
    for parts, content in small.items():
        # The depth of the nearest folder above this file that has a notebook.
        nearest = max((n for n in range(len(parts)) if parts[:n] in students), default=0)
        if len(students.get(parts[:nearest], ())) == 1:
            beside[parts[:nearest]]["/".join(parts[nearest:])] = content
    supplied, used = Placed(), set[Parts]()
    for parts, file in placed:
        folder = parts[:-1]
        if file.work and (available := beside.get(folder)):
            needed = companions([source for _, source in file.work.code], available)
            used.update((*folder, *name.split("/")) for name in needed)
            file = replace(file, work=file.work.with_files(needed))
        supplied.append((parts, file))
    return [
        (parts, File(file.name, "ignored", Message("companion")) if parts in used else file)
        for parts, file in supplied
    ]
