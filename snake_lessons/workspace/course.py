"""course.toml: an instructor's choice of lessons and points, and whether solutions are shown."""

import math
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from snake_lessons.checking.catalogue import Catalogue, nearest
from snake_lessons.workspace.errors import UserError
from snake_lessons.workspace.storage import read_text

FILE_NAME = "course.toml"
FORMAT = 1


class Course(NamedTuple):
    """A catalogue, with the instructor's settings."""

    catalogue: Catalogue
    chosen: tuple[str, ...] = ()  # empty if nobody has chosen
    points: Mapping[str, float] = {}
    solutions: bool = True
    path: Path | None = None

    @property
    def lessons(self) -> tuple[str, ...]:
        return self.chosen or tuple(self.catalogue.lessons)

    def points_for(self, name: str) -> float:
        return self.points.get(name, self.points.get("default", 1))

    def with_lessons(self, names: Iterable[object]) -> "Course":
        chosen = tuple(sorted(set(map(self.lesson_called, names))))
        return self._replace(chosen=chosen or self.chosen)

    def lesson_called(self, name: object) -> str:
        wanted = Path(str(name).strip()).name.lower().removesuffix(".ipynb")
        for lesson in self.catalogue.lessons:
            number, _, topic = lesson.partition("_")
            if wanted in (lesson, number, number.removeprefix("0"), topic):
                return lesson
        names = ", ".join(self.catalogue.lessons)
        raise UserError("no_such_lesson", name=name, names=names)


def notebook_of(catalogue: Catalogue, lesson: str) -> Path:
    """The lesson as students are given it."""
    path = catalogue.notebooks / f"{lesson}.ipynb"
    if not path.is_file():
        raise UserError("notebooks_missing")
    return path


def find_course(catalogue: Catalogue, given: Path | None, *folders: Path) -> Course:
    """The file that was given, or else the first that is in one of the folders, or the defaults."""
    import tomllib  # a submission's process does without it

    usual = filter(Path.is_file, (folder / FILE_NAME for folder in folders))
    if not (path := given or next(usual, None)):
        return Course(catalogue)
    try:
        return _course_from(catalogue, tomllib.loads(read_text(path)))._replace(path=path)
    except OSError as error:
        raise UserError("settings_unreadable", path=path, cause=error.strerror) from error
    except (ValueError, UserError) as error:
        raise UserError("settings_unusable", path=path, error=error) from error


def _course_from(catalogue: Catalogue, settings: dict[str, Any]) -> Course:
    if settings.get("format", FORMAT) != FORMAT:
        raise UserError("settings_too_new", format=FORMAT)
    _refuse_unknown(settings, ("format", "lessons", "solutions", "points"), "unknown_setting")
    lessons = settings.get("lessons", [])
    points = settings.get("points", {})
    if not isinstance(lessons, list) or ("lessons" in settings and not lessons):
        raise UserError("lessons_not_a_list")
    if not isinstance(settings.get("solutions", True), bool):
        raise UserError("solutions_not_a_boolean")
    if not isinstance(points, dict):
        raise UserError("points_not_a_table")
    if misplaced := points.keys() & {"lessons", "solutions"}:
        raise UserError("setting_misplaced", name=min(misplaced))
    marked = [name for lesson in catalogue.lessons for name in catalogue.marked_in(lesson)]
    _refuse_unknown(points, ["default", *marked], "no_such_exercise")
    for name, value in points.items():
        if type(value) not in (int, float) or not 0 <= value < math.inf:
            raise UserError("points_not_a_number", name=name, value=value)
    return Course(catalogue, (), points, settings.get("solutions", True)).with_lessons(lessons)


def _refuse_unknown(names: Iterable[str], known: Collection[str], kind: str) -> None:
    for name in names:
        if name not in known:
            raise UserError(kind, name=name, nearest=nearest(name, known))
