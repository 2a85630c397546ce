"""`snake-lessons submit`: packs a student's best work, and grades that very zip."""

import io
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path, PurePosixPath

from snake_lessons.checking.source import SAVED_CODE
from snake_lessons.locale import Message
from snake_lessons.teaching.grading.intake.attempts import File, is_a_backup
from snake_lessons.teaching.grading.intake.batch import collect
from snake_lessons.teaching.grading.intake.platforms import Owner, Student
from snake_lessons.teaching.grading.results.scores import Record, assess_files
from snake_lessons.teaching.grading.results.sheets import number_text
from snake_lessons.teaching.grading.running.lanes import Setup
from snake_lessons.teaching.grading.running.sandbox import choose_protection
from snake_lessons.workspace.companions import companions, files_beside
from snake_lessons.workspace.course import Course
from snake_lessons.workspace.errors import UserError, writing_to
from snake_lessons.workspace.folder import ZIP_NAME, notebooks_under
from snake_lessons.workspace.storage import keep_copy, write_whole

_YOU = Student("you")


def submit(folder: Path, out: Path | None, course: Course) -> list[str]:
    """Returns what to tell the student."""
    out, setup = out or folder / ZIP_NAME, Setup(course, choose_protection([folder]))
    news: list[str] = []
    rivals: dict[str, list[File]] = {}
    for file in _notebooks_in(folder, course):
        if not file.work:
            news.append(Message("left_out", file=file.name, why=file.reason))
        elif file.work.answers_begun:
            rivals.setdefault(file.work.lesson, []).append(file)
    if not rivals:
        raise UserError("nothing_to_submit", folder=folder, left_out="\n".join(news))
    chosen = [_best(rivals[lesson], folder, setup, news) for lesson in sorted(rivals)]
    notebooks = _names_in_the_zip(chosen)
    needed = {name: data for file in chosen for name, data in _needed_by(file, folder).items()}
    if own := [name for name in needed if not name.startswith(f"{SAVED_CODE}/")]:
        news.append(Message("packed_too", files=", ".join(own)))
    with writing_to(out, ".zip"):
        news += _write_zip(out, folder, notebooks, needed)
    [record] = assess_files(collect([out], course, student=_YOU), setup)
    return [
        *_expected_score(record, chosen, course),
        *_passed_but_not_packed(record, folder, course),
        *news,
        Message("hand_in", path=out.absolute()),
    ]


def _notebooks_in(folder: Path, course: Course) -> list[File]:
    """Each as if it were the only one."""
    return [
        replace(file, name=path.relative_to(folder).as_posix())
        for path in notebooks_under(folder)
        for file in collect([path], course, student=_YOU)
    ]


def _needed_by(file: File, folder: Path) -> dict[str, bytes]:
    """A notebook that was moved may have left them behind."""
    available = files_beside(folder) | files_beside((folder / file.name).parent)
    return companions([source for _, source in file.work.code] if file.work else [], available)


def _best(rivals: list[File], folder: Path, setup: Setup, news: list[str]) -> File:
    """The one that can earn most. Then the fuller, one that is no backup, and the newer."""
    if len(rivals) == 1:
        return rivals[0]
    apart = [
        replace(
            file,
            owner=Owner(Student(str(number))),
            work=file.work and file.work.with_files(_needed_by(file, folder)),
        )
        for number, file in enumerate(rivals)
    ]
    earning = {
        file.name: {
            score.exercise: score.max_points if score.points is None else score.points
            for score in record.scores
            if score.status in ("passed", "needs_review")
        }
        for file, record in zip(rivals, assess_files(apart, setup), strict=True)
    }

    def merit(file: File) -> tuple[float, ...]:
        earns, begun = earning[file.name], file.work.answers_begun if file.work else 0
        return sum(earns.values()), len(earns), begun, not is_a_backup(file.name), file.modified

    best = max(rivals, key=merit)
    for file in (file for file in rivals if file is not best):
        only_there = [name for name in earning[file.name] if name not in earning[best.name]]
        kind = "left_out_with_answers" if only_there else "left_out_for_better"
        news.append(Message(kind, file=file.name, best=best.name, names=", ".join(only_there)))
    return best


def _names_in_the_zip(chosen: list[File]) -> dict[str, str]:
    """With no folders, which a grader could take for students."""
    names: dict[str, str] = {}
    for path in dict.fromkeys(file.name for file in chosen):
        name = PurePosixPath(path).name
        names[path] = path.replace("/", " - ") if name in names.values() else name
    return names


def _write_zip(
    out: Path, folder: Path, notebooks: dict[str, str], others: dict[str, bytes]
) -> list[str]:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path, name in notebooks.items():
            archive.write(folder / path, name)
        for name, data in others.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    news: list[str] = []
    if out.exists() and out.read_bytes() != content.getvalue():
        news.append(Message("last_zip_kept", kept=keep_copy(out, "earlier").name))
    write_whole(out, content.getvalue())
    return news


def _expected_score(record: Record, chosen: list[File], course: Course) -> Iterator[str]:
    for file in chosen:
        yield Message("last_saved", file=file.name, time=datetime.fromtimestamp(file.modified))
        for score in record.scores:
            if file.work and score.lesson == file.work.lesson:
                points = "?" if score.points is None else number_text(score.points)
                most = number_text(score.max_points)
                line = Message("points_for", points=points, most=most, name=score.exercise)
                yield line if score.status == "passed" else f"{line}: {score.explanation}"
    total = record.total
    earned = sum(score.points or 0 for score in record.counted_scores)
    yield ""
    yield Message("expect", points=number_text(earned), most=number_text(total.max_points))
    if any(score.points is None for score in record.scores):
        yield Message("instructor_adds_points")
    if any(course.catalogue.is_private(score.exercise) for score in record.scores):
        yield Message("expected_from_the_examples")
    if total.message:
        yield total.message


def _passed_but_not_packed(record: Record, folder: Path, course: Course) -> Iterator[str]:
    """A check saves its function at once, so it shows up a notebook that was not saved."""
    packed = {score.exercise for score in record.scores if score.status == "passed"}
    for lesson in course.lessons:
        names = [name for name in course.catalogue.lessons[lesson] if name not in packed]
        if missing := [name for name in names if (folder / SAVED_CODE / f"{name}.py").is_file()]:
            yield Message("passed_but_not_packed", names=", ".join(missing), lesson=lesson)
    yield Message("only_saved_work_counts")
