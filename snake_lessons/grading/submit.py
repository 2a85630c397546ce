"""`snake-lessons submit`: packs a student's notebooks, and grades that very zip."""

import io
import zipfile
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from snake_lessons.grading.assessment import Assessment, assess_files
from snake_lessons.grading.errors import GradingError
from snake_lessons.grading.intake.batch import File, collect
from snake_lessons.grading.intake.owners import Student
from snake_lessons.grading.results.sheets import number_text
from snake_lessons.grading.running.sandbox import choose_protection
from snake_lessons.workspace.course import Course
from snake_lessons.workspace.storage import unused_name, write_whole

ZIP_NAME = "snake-submission.zip"
_YOU = Student("you")


def submit(folder: Path, out: Path | None, course: Course) -> list[str]:
    """Returns what to tell the student."""
    out = out or folder / ZIP_NAME
    if out.suffix.lower() != ".zip":
        raise GradingError(f"The name after --out must end in .zip, but it is {out.name}.")
    if not folder.is_dir():
        raise GradingError(f"There is no folder {folder}. Say where your work is, with --folder.")
    others = [path.resolve() for path in folder.iterdir() if path.suffix != ".ipynb"]
    files = collect([folder], course.lessons, leave_out=others, student=_YOU)
    begun = [file for file in files if file.work and file.work.answers_begun]
    chosen = [file for file in begun if file.fate == "graded"]
    news = [f"Left out {file.name}: {file.reason}" for file in begun if file not in chosen]
    news += [f"Left out {file.name}: {file.reason}" for file in files if not file.work]
    if not chosen:
        advice = "Save your notebooks in JupyterLab with Ctrl+S, then try again."
        raise GradingError(
            "\n".join([f"No lesson in {folder} has any work in it. {advice}", *news])
        )
    try:
        news += _write_zip(out, {file.name: folder / file.name for file in chosen})
    except OSError as error:
        raise GradingError(f"{out} cannot be written: {error.strerror}. Try --out.") from error
    packed = collect([out], course.lessons, student=_YOU)
    found = assess_files(packed, course, choose_protection([folder]))
    return [*_expected_score(found, chosen), *news, f"Hand in this file: {out.absolute()}"]


def _write_zip(out: Path, notebooks: dict[str, Path]) -> list[str]:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name, path in notebooks.items():
            archive.write(path, name)
    news = []
    if out.exists() and out.read_bytes() != content.getvalue():
        kept = unused_name(out, "earlier")
        write_whole(kept, out.read_bytes())
        news.append(f"Your last zip is kept as {kept.name}.")
    write_whole(out, content.getvalue())
    return news


def _expected_score(found: Assessment, chosen: list[File]) -> Iterator[str]:
    [record] = found.records
    for file in chosen:
        yield f"{file.name}, last saved on {datetime.fromtimestamp(file.modified):%d %B at %H:%M}"
        for score in (score for score in record.scores if score.file == file.name):
            points = "?" if score.points is None else number_text(score.points)
            line = f"  {points} of {number_text(score.max_points)}  {score.exercise}"
            yield line if score.status == "passed" else f"{line}: {score.explanation}"
    total = record.total
    yield ""
    yield f"Expect {number_text(total.points or 0)} of {number_text(total.max_points)} points."
    if any(score.points is None for score in record.scores):
        yield "Your instructor will add the points for your written answers."
    if total.message:
        yield total.message
    yield "Only saved work counts. If something is missing, press Ctrl+S there and submit again."
