"""An instructor's choice of lessons and points, and the course.toml that holds it."""

import json
import math
import tomllib
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from snake_lessons.engine.catalogue import Catalogue, nearest
from snake_lessons.locale import languages
from snake_lessons.notebook.handouts import SOLUTIONS, with_handouts
from snake_lessons.notebook.storage import UserError, read_text

FILE_NAME = "course.toml"
FORMAT = 1
_FOR_EVERYONE = ("format", "lessons", "solutions", "points", "handed_out", "language")
_FOR_THE_INSTRUCTOR = ("released", "graded", "show_hidden", "late")


class Private(NamedTuple):
    """What students are not given of a teacher's own lesson."""

    declaration: dict[str, Any]  # with the hidden cases after the examples
    solved: list[tuple[int, str]]  # the handout's code, with the solutions in it


class Course(NamedTuple):
    """A catalogue, with the instructor's settings."""

    catalogue: Catalogue
    chosen: tuple[str, ...] = ()  # the released lessons; empty if nobody has chosen
    points: Mapping[str, float] = {}
    solutions: bool = True
    path: Path | None = None
    graded: tuple[str, ...] = ()
    show_hidden: bool = False
    late: Any = None  # as it was written: only the grader reads it
    private: Mapping[str, Private] = {}  # by lesson
    is_for_everyone: bool = True  # whether students may have the file as it is
    language: str | None = None
    files: Mapping[str, bytes] = {}  # for everyone, by their paths from a notebook
    takes_adapted: bool = False  # whether any teacher's version of a built-in lesson counts as that

    @property
    def lessons(self) -> tuple[str, ...]:
        return self.chosen or tuple(self.catalogue.lessons)

    @property
    def solutions_folder(self) -> Path | None:
        return self.path.parent / SOLUTIONS if self.path and self.private else None

    def may_give(self, lesson: str) -> bool:
        """May this lesson be given? With solutions off, a later one could give answers away."""
        return self.solutions or lesson in self.lessons

    def points_for(self, name: str) -> float:
        usual = self.catalogue.points.get(name, self.points.get("default", 1))
        return self.points.get(name, usual)

    def with_lessons(self, names: Iterable[object]) -> "Course":
        chosen = tuple(sorted(set(map(self.lesson_called, names))))
        return self._replace(chosen=chosen or self.chosen)

    def for_grading(self, names: Iterable[object]) -> "Course":
        """The course with its graded lessons chosen, or else those that are named."""
        return self._replace(chosen=self.graded).with_lessons(names)

    def lesson_called(self, name: object) -> str:
        if lesson := lesson_called(self.catalogue, name):
            return lesson
        raise UserError("no_such_lesson", name=name, names=", ".join(self.catalogue.lessons))


def lesson_called(catalogue: Catalogue, name: object) -> str | None:
    """Find a lesson by its name, number or topic: "03_movement", "03", "3" or "movement"."""
    wanted = Path(str(name).strip()).name.lower().removesuffix(".ipynb")
    in_order = sorted(catalogue.lessons, key=lambda lesson: lesson in catalogue.optional)
    names = {lesson.lower(): lesson for lesson in in_order}
    for own_name, lesson in list(names.items()):
        number, _, topic = own_name.partition("_")
        if number.isdigit():
            for short in (number, number.removeprefix("0"), topic):
                names.setdefault(short, lesson)
    return names.get(wanted)


def settings_file(given: Path | None, *folders: Path) -> Path | None:
    """The file that was given, or else the first that is in one of the folders."""
    if given:
        return given / FILE_NAME if given.is_dir() else given
    return next(filter(Path.is_file, (folder / FILE_NAME for folder in folders)), None)


def find_course(
    catalogue: Catalogue, given: Path | None, *folders: Path, is_partial: bool = False
) -> Course:
    """Read course.toml, or give the defaults. If `is_partial`, it may name unknown exercises."""
    if not (path := settings_file(given, *folders)):
        return Course(catalogue)
    try:
        settings = tomllib.loads(read_text(path))
        return _course_from(catalogue, settings, is_partial)._replace(path=path)
    except OSError as error:
        raise UserError("settings_unreadable", path=path, cause=error.strerror) from error
    except (ValueError, UserError) as error:
        raise UserError("settings_unusable", path=path, error=error) from error


def language_set_in(given: Path | None, *folders: Path) -> str | None:
    """Read only the language, so that even what is wrong with the file is said in that."""
    with suppress(OSError, ValueError, KeyError, UserError):
        if path := settings_file(given, *folders):
            return known_language(tomllib.loads(read_text(path))["language"])
    return None


def known_language(name: object) -> str:
    """The code of a language, however it is typed: zh-CN and ZH are zh."""
    spelt = str(name).strip().replace("-", "_").lower()
    codes = {code.lower(): code for code in languages()}
    if not (code := codes.get(spelt) or codes.get(spelt.partition("_")[0])):
        raise UserError("no_such_language", name=name, codes=", ".join(languages()))
    return code


def course_in(catalogue: Catalogue, folder: Path) -> Course:
    """The course of a student's folder, with any lessons of their teacher's own."""
    return find_course(with_handouts(catalogue, folder), None, folder)


def _course_from(catalogue: Catalogue, settings: dict[str, Any], is_partial: bool) -> Course:
    """Check each setting of a course.toml, and make a Course of them."""
    if settings.get("format", FORMAT) != FORMAT:
        raise UserError("settings_too_new", format=FORMAT)
    refuse_unknown(settings, (*_FOR_EVERYONE, *_FOR_THE_INSTRUCTOR), "unknown_setting")
    for name in ("solutions", "show_hidden"):
        if not isinstance(settings.get(name, True), bool):
            raise UserError("not_a_boolean", name=name)
    # A student's kernel knows only those of a teacher's own lessons that it has met.
    is_handed_out = settings.get("handed_out") is True
    has_secrets = catalogue.handouts or not settings.keys().isdisjoint(_FOR_THE_INSTRUCTOR)

    def lessons_under(key: str) -> tuple[str, ...]:
        names = settings.get(key, [])
        if not isinstance(names, list) or (key in settings and not names):
            raise UserError("lessons_not_a_list", name=key)
        known = [name for name in names if not is_handed_out or lesson_called(catalogue, name)]
        return Course(catalogue).with_lessons(known).chosen

    both = lessons_under("lessons")
    return Course(
        catalogue,
        chosen=lessons_under("released") or both,
        graded=lessons_under("graded") or both,
        points=_points_from(catalogue, settings.get("points", {}), is_partial or is_handed_out),
        solutions=settings.get("solutions", True),
        show_hidden=settings.get("show_hidden", False),
        late=settings.get("late"),
        language=known_language(settings["language"]) if "language" in settings else None,
        is_for_everyone=is_handed_out or not has_secrets,
    )


def _points_from(catalogue: Catalogue, points: object, is_partial: bool) -> dict[str, float]:
    if not isinstance(points, dict):
        raise UserError("points_not_a_table")
    marked = [name for lesson in catalogue.lessons for name in catalogue.marked_in(lesson)]
    if misplaced := (points.keys() - marked) & {*_FOR_EVERYONE, *_FOR_THE_INSTRUCTOR}:
        raise UserError("setting_misplaced", name=min(misplaced))
    if not is_partial:
        refuse_unknown(points, ["default", *marked], "no_such_exercise")
    for name, value in points.items():
        if not is_an_amount(value):
            raise UserError("points_not_a_number", name=name, value=value)
    return points


def is_an_amount(value: Any) -> bool:
    return type(value) in (int, float) and 0 <= value < math.inf


def refuse_unknown(names: Iterable[str], known: Collection[str], kind: str) -> None:
    for name in names:
        if name not in known:
            raise UserError(kind, name=name, nearest=nearest(name, known))


def settings_for_students(course: Course) -> bytes:
    """The students' course.toml, with nothing on unreleased lessons or on anybody's extension."""
    if course.path and course.is_for_everyone:
        return course.path.read_bytes()
    return settings_text(course, handed_out=True, solutions=course.solutions)


def settings_text(course: Course, **switches: bool) -> bytes:
    """Write a course.toml with the chosen lessons, and their points."""

    def line(name: str, value: object) -> str:
        key = name if name.isascii() else f'"{name}"'
        return f"{key} = {json.dumps(value, ensure_ascii=False)}\n"

    chosen: dict[str, object] = {"lessons": course.chosen} if course.chosen else {}
    chosen |= {"language": course.language} if course.language else {}
    marked = [name for lesson in course.lessons for name in course.catalogue.marked_in(lesson)]
    lines = [line(*each) for each in {"format": FORMAT, **chosen, **switches}.items()]
    points = [line(*each) for each in course.points.items() if each[0] in ("default", *marked)]
    return "".join([*lines, "\n[points]\n", *points]).encode()
