"""From handed-in files to each student's points: the part that every grading command shares."""

from collections.abc import Sequence
from dataclasses import dataclass

from snake_lessons.teaching.grading.intake.batch import File
from snake_lessons.teaching.grading.results.scores import Record, counted_lessons, records_from
from snake_lessons.teaching.grading.running.lanes import Progress, Setup, in_lanes
from snake_lessons.teaching.grading.running.marking import mark
from snake_lessons.teaching.grading.running.sandbox import Protection
from snake_lessons.workspace.course import Course

DEFAULT_SEED = 1  # a notebook's own check uses 0


@dataclass(frozen=True)
class Assessment:
    records: list[Record]
    counted: list[str]


def assess_files(
    files: Sequence[File],
    course: Course,
    protection: Protection,
    seed: int = DEFAULT_SEED,
    workers: int | None = None,
    progress: Progress = lambda done, total: None,
) -> Assessment:
    works = {i: file.work for i, file in enumerate(files) if file.work and file.fate == "graded"}
    setup = Setup(course.catalogue, protection, seed, workers)
    marked = in_lanes(mark, list(works.values()), setup, progress)
    counted = counted_lessons(files, course)
    by_file = dict(zip(works, marked, strict=True))
    # Clutter that is nobody's, such as a zip's __MACOSX folder, makes no student.
    students = {file.student for file in files if file.fate != "ignored"}
    records = records_from(files, by_file, course, counted)
    return Assessment([record for record in records if record.student in students], counted)
