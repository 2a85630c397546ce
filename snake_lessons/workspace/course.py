"""course.toml: an instructor's choice of lessons and points, and whether solutions are shown."""

import difflib
import math
import tomllib
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from snake_lessons.errors import UserError
from snake_lessons.workspace.packaged import packaged_lessons
from snake_lessons.workspace.storage import read_text

FILE_NAME = "course.toml"
FORMAT = 1


class CourseError(UserError):
    """A course.toml or a lesson's name cannot be used. The message says why."""


@dataclass(frozen=True)
class Course:
    chosen: tuple[str, ...] = ()  # empty if nobody has chosen
    points: dict[str, float] = field(default_factory=dict)
    solutions: bool = True
    path: Path | None = None

    @property
    def lessons(self) -> tuple[str, ...]:
        return self.chosen or _every_lesson()

    def points_for(self, name: str) -> float:
        return self.points.get(name, self.points.get("default", 1))

    def with_lessons(self, names: Iterable[object]) -> "Course":
        return replace(self, chosen=tuple(sorted(set(map(lesson_called, names)))) or self.chosen)


def _every_lesson() -> tuple[str, ...]:
    return tuple(path.stem for path in packaged_lessons())


def lesson_called(name: object) -> str:
    wanted = Path(str(name).strip()).name.lower().removesuffix(".ipynb")
    for lesson in _every_lesson():
        number, topic = lesson.split("_", 1)
        if wanted in (lesson, number, str(int(number)), topic):
            return lesson
    names = ", ".join(_every_lesson())
    raise CourseError(f'There is no lesson called "{name}". The lessons are: {names}.')


def find_course(given: Path | None, *folders: Path) -> Course:
    """The file that was given, or else the first that is in one of the folders, or the defaults."""
    usual = filter(Path.is_file, (folder / FILE_NAME for folder in folders))
    if not (path := given or next(usual, None)):
        return Course()
    try:
        return replace(_course_from(tomllib.loads(read_text(path))), path=path)
    except OSError as error:
        raise CourseError(f"{path} cannot be read: {error.strerror}.") from error
    except (ValueError, CourseError) as error:
        raise CourseError(f"{path} cannot be used. {error}") from error


def _course_from(settings: dict[str, Any]) -> Course:
    # Not at the top: `start` must load even where it has to explain a broken installation.
    from snake_lessons.exercises import EXERCISES, QUESTIONS

    if settings.get("format", FORMAT) != FORMAT:
        raise CourseError(f"This version of the course reads only format {FORMAT}.")
    _refuse_unknown(settings, ("format", "lessons", "solutions", "points"), "There is no setting")
    lessons, points = settings.get("lessons", []), settings.get("points", {})
    if not isinstance(lessons, list) or ("lessons" in settings and not lessons):
        raise CourseError('Write lessons as a list, such as lessons = ["03_movement", "04_food"].')
    if not isinstance(settings.get("solutions", True), bool):
        raise CourseError("Write solutions = true or solutions = false, without quotes.")
    if not isinstance(points, dict):
        raise CourseError("Write points under a line [points], such as step = 3.")
    if misplaced := points.keys() & {"lessons", "solutions"}:
        raise CourseError(f"Move {min(misplaced)} above the line [points].")
    questions = [name for each in QUESTIONS.values() for name in each]
    _refuse_unknown(points, ["default", *EXERCISES, *questions], "There is no exercise")
    for name, value in points.items():
        if type(value) not in (int, float) or not 0 <= value < math.inf:
            raise CourseError(f"The points for {name} must be a number, 0 or more, not {value!r}.")
    return Course((), points, settings.get("solutions", True)).with_lessons(lessons)


def _refuse_unknown(names: Iterable[str], known: Collection[str], opening: str) -> None:
    for name in names:
        if name not in known:
            [nearest] = difflib.get_close_matches(name, known, n=1, cutoff=0)
            raise CourseError(f'{opening} called "{name}". Did you mean "{nearest}"?')
