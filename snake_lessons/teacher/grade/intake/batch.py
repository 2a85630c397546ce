"""Sorts everything that was handed in into work to mark, and files to account for."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from snake_lessons.engine.source import SAVED_CODE
from snake_lessons.locale import Message, kind_of
from snake_lessons.notebook.companions import LARGEST_COMPANION, companions
from snake_lessons.notebook.course import Course
from snake_lessons.notebook.errors import UserError
from snake_lessons.teacher.grade.cache import Cache
from snake_lessons.teacher.grade.intake.attempts import (
    File,
    with_classes_doubted,
    with_the_latest_counting,
)
from snake_lessons.teacher.grade.intake.clutter import Parts
from snake_lessons.teacher.grade.intake.files import Found, is_zip_name, name_of, walk
from snake_lessons.teacher.grade.intake.owners import Layout
from snake_lessons.teacher.grade.intake.platforms import Owner, Student
from snake_lessons.teacher.grade.intake.reader import Reader

_PAST_A_LIMIT = {"zip_too_large", "zip_too_many", "file_too_large"}
_NOT_OPENED = {*_PAST_A_LIMIT, "damaged_zip", "empty_zip", "zip_with_a_password", "unusual_zip"}


def collect(
    paths: Sequence[Path],
    course: Course,
    leave_out: Collection[Path] = (),
    student: Student | None = None,
    identify: Callable[[set[Owner]], dict[Owner, Owner]] | None = None,
    encoding: str | None = None,
    cache: Cache | None = None,
) -> list[File]:
    """Every file under the paths, with its fate. With `student`, all of them are that person's."""
    files: list[File] = []
    read = Reader(course, cache or Cache()).files_in
    for path in dict.fromkeys(path.resolve() for path in paths):
        if not path.exists():
            raise UserError("no_such_path", path=path)
        found = walk(path, leave_out, encoding)
        more = list(_files_under(path, found, course, read, say_where=len(paths) > 1))
        if student:
            files += [replace(each, owner=Owner(student)) for each in more]
        else:
            files += _under_earlier_names(with_classes_doubted(more), files)
    if identify:
        known_as = identify({file.owner for file in files if file.fate != "ignored"})
        files = [replace(file, owner=known_as.get(file.owner, file.owner)) for file in files]
    return sorted(with_the_latest_counting(files), key=lambda each: (each.student, each.name))


def refuse_an_unopened_download(paths: Sequence[Path], files: Sequence[File]) -> None:
    """A student's bad zip gets its row. The class's own is no batch at all."""
    real = [file for file in files if file.fate != "ignored"]
    if not real:
        raise UserError("nothing_to_grade", paths=", ".join(map(str, paths)))
    zips = {name_of(path) for path in paths if is_zip_name(path.name)}
    unopened = [file for file in real if kind_of(file.reason) in _NOT_OPENED]
    for file in unopened:
        is_given = file.name.rpartition("/")[2] in zips and file.name.count("/") < len(paths)
        is_all_there_is = len(real) == 1 and "/" not in file.name and is_zip_name(file.name)
        is_too_much = kind_of(file.reason) in _PAST_A_LIMIT and (is_given or is_all_there_is)
        if is_too_much and not file.student.platform:
            raise UserError("download_past_a_limit", name=file.name, why=file.reason)
    is_one_students = len(real) == 1 and real[0].name not in zips
    if len(zips) == len(paths) == 1 and unopened == real and not is_one_students:
        raise UserError("download_not_opened", name=min(zips), why=real[0].reason)


def _under_earlier_names(files: list[File], earlier: list[File]) -> Iterator[File]:
    """Between two downloads a name may change, and its id does not."""
    by_id = {(f.student.platform, f.student.id): f.student for f in earlier if f.student.id}
    for file in files:
        student = by_id.get((file.student.platform, file.student.id), file.student)
        yield replace(file, owner=file.owner._replace(student=student))


def _files_under(
    path: Path,
    everything: Iterator[Found],
    course: Course,
    read: Callable[[str, Found], list[File]],
    say_where: bool,
) -> Iterator[File]:
    own_name, parent = name_of(path), name_of(path.parent)
    files: list[tuple[Parts, File]] = []
    small: dict[Parts, bytes] = {}  # the files that a notebook might need
    for found in everything:
        is_the_path = not path.is_dir() and found.parts == (own_name,)
        name = "/".join(found.parts)
        if say_where:
            name = f"{parent if is_the_path else own_name}/{name}"
        parts = (*found.parts, "") if found.is_folder else found.parts
        if found.is_clutter or SAVED_CODE in parts:
            files.append((parts, File(name, "ignored", Message("clutter"))))
        else:
            for file in read(name, found):
                files.append((parts, replace(file, name_encoding=found.name_encoding)))
        is_readable = not (found.is_clutter or found.problem or files[-1][1].work)
        if is_readable and len(found.content) <= LARGEST_COMPANION:
            small[parts] = found.content
    root = parent if not path.is_dir() and not is_zip_name(own_name) else own_name

    def owners_now() -> dict[Parts, Owner]:
        real = [parts for parts, file in files if file.fate != "ignored"]
        ignored = [parts for parts, file in files if file.fate == "ignored"]
        return Layout(real, ignored, root, course.catalogue.lessons).owners([*real, *ignored])

    files = _with_companions(files, small, owners_now())
    owners = owners_now()
    present = {owners[parts].student for parts, file in files if file.fate != "ignored"}
    has_an_index = any(student.platform == "Brightspace" for student in present)
    for parts, file in files:
        owner = owners[parts]
        is_hidden = owner.student.name.startswith((".", "_", SAVED_CODE))
        is_in_a_folder = len(parts) > 1 and owner.student.name != parts[-1]
        is_someones = owner.student.platform or (is_in_a_folder and not is_hidden)
        if has_an_index and parts[-1] == "index.html" and not owner.student.platform:
            file = File(file.name, "ignored", Message("clutter"))
        elif owner.student not in present and is_someones and kind_of(file.reason) != "companion":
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
