"""`snake-lessons submit`: packs a student's notebooks into a zip, and grades that very zip.

A folder may hold several copies of one lesson. The "live" one, which the student is working in, is
handed in, unless another copy earns more.
"""

import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path

from snake_lessons.engine.source import SAVED_CODE
from snake_lessons.locale import Message, retold
from snake_lessons.notebook import history
from snake_lessons.notebook.archives import zip_of
from snake_lessons.notebook.folder import ZIP_NAME, recover_deleted
from snake_lessons.notebook.handouts import title_of
from snake_lessons.notebook.history import live_notebooks, notebooks_under
from snake_lessons.notebook.settings import Course
from snake_lessons.notebook.storage import UserError, explaining, keep_copy, write_whole, writing_to
from snake_lessons.notebook.supplies import companions, files_beside, files_released_to
from snake_lessons.teacher.grade.intake import collect
from snake_lessons.teacher.grade.intake.attempts import File
from snake_lessons.teacher.grade.intake.platforms import Owner, Student
from snake_lessons.teacher.grade.results import StudentResult, assess_files
from snake_lessons.teacher.grade.running import Setup
from snake_lessons.teacher.grade.running.sandbox import choose_protection
from snake_lessons.teacher.sheets import number_text

_YOU = Student("you")

Earning = dict[str, dict[str, float]]  # by file and then exercise, the points that it may earn


def submit(folder: Path, out: Path | None, course: Course) -> list[str]:
    """Pack a student's work, and grade the zip. Returns what to tell the student."""
    course = course._replace(files=files_released_to(folder, course))
    out = out or folder / ZIP_NAME
    setup = Setup(course, choose_protection([folder]))
    with explaining("cannot_save_lessons", folder=folder):
        news = recover_deleted(folder, course.catalogue)
    files = _notebooks_in(folder, course)
    news += [Message("left_out", file=f.name, why=f.reason) for f in files if not f.work]
    chosen, warnings, notes = _one_copy_of_each_lesson(files, folder, setup)
    if not chosen:
        raise UserError("nothing_to_submit", folder=folder, left_out="\n".join(news))
    news += notes
    # Pack each under its lesson's name, which no grader can mistake for a person's.
    notebooks = {file.name: f"{lesson}.ipynb" for lesson, file in chosen.items()}
    needed = {n: data for file in chosen.values() for n, data in _needed_by(file, folder).items()}
    if extra := [n for n in needed if not n.startswith(f"{SAVED_CODE}/") and n not in course.files]:
        news.append(Message("packed_too", files=", ".join(extra)))
    with writing_to(out, ".zip"):
        news += _write_zip(out, folder, notebooks, needed)
    [record] = assess_files(collect([out], course, student=_YOU), setup)
    with suppress(OSError):  # a folder that is full or read-only can still be handed in
        for lesson, file in chosen.items():
            history.keep_file(folder, lesson, folder / file.name, "hand_in")
    return [
        *_expected_score(record, course),
        *warnings,
        *_passed_but_not_packed(record, folder, course),
        *_points_by_lesson(record, chosen, course),
        "",
        *news,
        Message("only_saved_work_counts"),
        Message("hand_in", path=out.absolute()),
    ]


def _one_copy_of_each_lesson(
    files: list[File], folder: Path, setup: Setup
) -> tuple[dict[str, File], list[str], list[str]]:
    """Choose what to hand in. Also return warnings of answers left behind, and lesser notes."""
    copies_of: dict[str, list[File]] = {}
    for file in files:
        if file.work and file.work.answers_begun:
            copies_of.setdefault(file.work.lesson, []).append(file)
    live = live_notebooks(folder, setup.course.catalogue.lessons)
    chosen, warnings, notes = {}, list[str](), list[str]()
    for lesson, copies in sorted(copies_of.items()):
        best, earning = _best(copies, folder, live.get(lesson), setup)
        chosen[lesson] = best
        for file in copies:
            if file is best:
                continue
            if left_behind := list(_only_in(file, best, earning, setup.course)):
                warnings += left_behind
            else:
                notes.append(Message("left_out_for_better", file=file.name, best=best.name))
    return chosen, warnings, notes


def _notebooks_in(folder: Path, course: Course) -> list[File]:
    """Read a folder's notebooks, each as if it were the only one."""
    return [
        replace(file, name=path.relative_to(folder).as_posix())
        for path in notebooks_under(folder)
        for file in collect([path], course, student=_YOU)
    ]


def _needed_by(file: File, folder: Path) -> dict[str, bytes]:
    """The files that a notebook's code needs. If it was moved, they may have stayed behind."""
    available = files_beside(folder) | files_beside((folder / file.name).parent)
    return companions([source for _, source in file.work.code] if file.work else [], available)


def _best(
    copies: list[File], folder: Path, live: Path | None, setup: Setup
) -> tuple[File, Earning]:
    """Choose the live notebook, unless a copy earns or answers more. Also give what each earns."""
    if len(copies) == 1:
        return copies[0], {}
    as_if_by_different_students = [
        replace(
            file,
            owner=Owner(Student(str(number))),
            work=file.work and file.work.with_files(_needed_by(file, folder)),
        )
        for number, file in enumerate(copies)
    ]
    records = assess_files(as_if_by_different_students, setup)
    earning = {
        file.name: {
            score.exercise: score.max_points if score.points is None else score.points
            for score in record.scores
            if score.status in ("passed", "needs_review")
        }
        for file, record in zip(copies, records, strict=True)
    }

    def merit(file: File) -> tuple[float, ...]:
        earns = earning[file.name]
        begun = file.work.answers_begun if file.work else 0
        return sum(earns.values()), len(earns), begun, folder / file.name == live, file.modified

    return max(copies, key=merit), earning


def _only_in(file: File, best: File, earning: Earning, course: Course) -> Iterator[str]:
    """Yield a warning for the answers in a copy that the chosen notebook lacks."""
    assert file.work and best.work
    written = file.work.written
    names = {"file": file.name, "best": best.name}
    earns = [name for name in earning[file.name] if name not in (*earning[best.name], *written)]
    if earns:
        yield Message("left_out_with_answers", names=", ".join(earns), **names)
    for name, text in written.items():
        if text not in best.work.written[name]:
            yield Message("left_out_writing", title=_label(name, file.work.lesson, course), **names)


def _label(name: str, lesson: str, course: Course) -> str:
    """What a student calls an exercise: its function's name, or a written question's title."""
    return str(retold(course.catalogue.questions.get(lesson, {}).get(name, name)))


def _write_zip(
    out: Path, folder: Path, notebooks: dict[str, str], others: dict[str, bytes]
) -> Iterator[str]:
    """Write the zip, and keep any earlier one. Notebooks keep their times, for `restore`."""
    dated = partial(zipfile.ZipInfo.from_file, strict_timestamps=False)
    work = [(dated(folder / p, name), (folder / p).read_bytes()) for p, name in notebooks.items()]
    content = zip_of([*work, *others.items()])
    if out.exists() and out.read_bytes() != content:
        yield Message("last_zip_kept", kept=keep_copy(out, "earlier").name)
    write_whole(out, content)


def _expected_score(record: StudentResult, course: Course) -> Iterator[str]:
    total = record.total
    earned = sum(score.points or 0 for score in record.counted_scores)
    yield Message("expect", points=number_text(earned), most=number_text(total.max_points))
    if any(score.points is None for score in record.scores):
        yield Message("instructor_adds_points")
    if any(course.catalogue.is_private(score.exercise) for score in record.scores):
        yield Message("expected_from_the_examples")
    handed_in = {score.lesson for score in record.scores}
    if missing := [lesson for lesson in record.counted if lesson not in handed_in]:
        titles = (title_of(course.catalogue, lesson) for lesson in missing)
        yield Message("not_handed_in", lessons=", ".join(titles))


def _points_by_lesson(
    record: StudentResult, chosen: dict[str, File], course: Course
) -> Iterator[str]:
    for lesson, file in chosen.items():
        title = title_of(course.catalogue, lesson)
        time = datetime.fromtimestamp(file.modified)
        yield ""
        yield Message("last_saved", title=title, file=file.name, time=time)
        for score in (score for score in record.scores if score.lesson == lesson):
            points = "?" if score.points is None else number_text(score.points)
            name, most = _label(score.exercise, lesson, course), number_text(score.max_points)
            line = Message("points_for", points=points, most=most, name=name)
            yield line if score.status == "passed" else f"{line}: {score.explanation}"


def _passed_but_not_packed(record: StudentResult, folder: Path, course: Course) -> Iterator[str]:
    """Warn of answers that have passed a check, but are in no saved notebook."""
    packed = {score.exercise for score in record.scores if score.status == "passed"}
    for lesson in course.lessons:
        names = [name for name in course.catalogue.lessons[lesson] if name not in packed]
        if missing := [name for name in names if (folder / SAVED_CODE / f"{name}.py").is_file()]:
            title = title_of(course.catalogue, lesson)
            yield Message("passed_but_not_packed", names=", ".join(missing), lesson=title)
