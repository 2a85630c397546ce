"""`snake-lessons submit`: packs a student's notebooks, and grades that very zip."""

import io
import zipfile
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from snake_lessons.checking.source import SAVED_CODE
from snake_lessons.locale import Message
from snake_lessons.teaching.grading.intake.batch import File, collect
from snake_lessons.teaching.grading.intake.owners import Student
from snake_lessons.teaching.grading.results.scores import Record, assess_files
from snake_lessons.teaching.grading.results.sheets import number_text
from snake_lessons.teaching.grading.running.lanes import Setup
from snake_lessons.teaching.grading.running.sandbox import choose_protection
from snake_lessons.workspace.companions import companions, files_beside
from snake_lessons.workspace.course import Course
from snake_lessons.workspace.errors import UserError, writing_to
from snake_lessons.workspace.storage import keep_copy, write_whole

ZIP_NAME = "snake-submission.zip"
_YOU = Student("you")


def submit(folder: Path, out: Path | None, course: Course) -> list[str]:
    """Returns what to tell the student."""
    out = out or folder / ZIP_NAME
    others = [path.resolve() for path in folder.iterdir() if path.suffix != ".ipynb"]
    files = collect([folder], course, leave_out=others, student=_YOU)
    begun = [file for file in files if file.work and file.work.answers_begun]
    chosen = [file for file in begun if file.fate == "graded"]
    left_out = [file for file in files if not file.work or (file in begun and file not in chosen)]
    news: list[str] = [Message("left_out", file=file.name, why=file.reason) for file in left_out]
    if not chosen:
        raise UserError("nothing_to_submit", folder=folder, left_out="\n".join(news))
    code = [source for file in chosen if file.work for _, source in file.work.code]
    needed = companions(code, files_beside(folder))
    if own := [name for name in needed if not name.startswith(f"{SAVED_CODE}/")]:
        news.append(Message("packed_too", files=", ".join(own)))
    with writing_to(out, ".zip"):
        news += _write_zip(out, folder, [*dict.fromkeys(file.name for file in chosen), *needed])
    setup = Setup(course, choose_protection([folder]))
    [record] = assess_files(collect([out], course, student=_YOU), setup)
    return [*_expected_score(record, chosen), *news, Message("hand_in", path=out.absolute())]


def _write_zip(out: Path, folder: Path, names: list[str]) -> list[str]:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name in names:
            archive.write(folder / name, name)
    news: list[str] = []
    if out.exists() and out.read_bytes() != content.getvalue():
        news.append(Message("last_zip_kept", kept=keep_copy(out, "earlier").name))
    write_whole(out, content.getvalue())
    return news


def _expected_score(record: Record, chosen: list[File]) -> Iterator[str]:
    for file in chosen:
        yield Message("last_saved", file=file.name, time=datetime.fromtimestamp(file.modified))
        for score in (score for score in record.scores if score.file == file.name):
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
    if total.message:
        yield total.message
    yield Message("only_saved_work_counts")
