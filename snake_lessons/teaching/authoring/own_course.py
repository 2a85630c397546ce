"""Opens a course: its course.toml, and any notebooks of the teacher's own in solutions/."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from snake_lessons.checking.catalogue import Catalogue
from snake_lessons.checking.declared import WithOwnLessons
from snake_lessons.teaching.authoring.handout import OwnLesson, own_lesson
from snake_lessons.teaching.authoring.markers import BEGIN
from snake_lessons.teaching.authoring.proving import prove
from snake_lessons.workspace.course import Course, find_course
from snake_lessons.workspace.errors import Unreadable, UserError
from snake_lessons.workspace.handouts import SOLUTIONS
from snake_lessons.workspace.notebooks import Cell, read_notebook

_SIGNS_OF_AN_AUTHOR = ("snake_lessons.author", "import author")


class OwnCourse(NamedTuple):
    course: Course
    lessons: dict[str, OwnLesson]
    broken: dict[str, UserError]

    def refuse_mistakes_in(self, lessons: Iterable[str]) -> None:
        """A mistake stops only a command that needs that notebook."""
        if errors := [self.broken[lesson] for lesson in lessons if lesson in self.broken]:
            raise UserError("own_course_has_mistakes", mistakes="\n".join(map(str, errors)))

    def ready(self, course: Course) -> Course:
        """Proves its lessons."""
        self.refuse_mistakes_in(course.lessons)
        if needed := {name: each for name, each in self.lessons.items() if name in course.lessons}:
            prove(course, needed)
        return course


def open_course(
    base: Catalogue, settings: Path | None, folder: Path | None = None, seed: int = 1
) -> OwnCourse:
    """Runs the notebooks of `folder`, or of the settings' own. The seed is for their generators."""
    folder = folder or (settings and settings.parent)
    catalogue, lessons, broken = base, dict[str, OwnLesson](), dict[str, UserError]()
    solutions: dict[str, Callable[..., Any]] = {}
    for path, cells in _own_notebooks(base, folder / SOLUTIONS) if folder else ():
        lesson = path.stem
        try:
            if isinstance(cells, UserError):
                raise cells
            own = lessons[lesson] = own_lesson(lesson, cells, catalogue, solutions, seed)
        except UserError as error:
            broken[lesson] = error
            catalogue = WithOwnLessons(catalogue, {lesson: {"exercises": []}}, {lesson: b""})
            continue
        solutions |= {name: each.task.solution for name, each in own.exercises.items()}
        catalogue = WithOwnLessons(catalogue, {lesson: own.declaration}, {lesson: own.handout})
    course = find_course(catalogue, settings, is_partial=bool(broken))
    private = {lesson: each.private for lesson, each in lessons.items()}
    return OwnCourse(course._replace(private=private), lessons, broken)


def _own_notebooks(base: Catalogue, folder: Path) -> Iterator[tuple[Path, list[Cell] | UserError]]:
    """In a clone, solutions/ holds the built-in lessons. Elsewhere it may be no course at all."""
    found: dict[Path, list[Cell] | UserError] = {}
    is_a_course = False
    for path in sorted(folder.glob("[!.]*.ipynb")):
        try:
            notebook = read_notebook(path.name, path.read_bytes())
        except (OSError, Unreadable) as error:
            if path.stem not in base.lessons:
                is_a_course = True  # it may have been, and its lesson must not go missing unsaid
                found[path] = UserError("solution_unreadable", name=path.name, error=error)
            continue
        cells = notebook.cells if notebook else []
        text = "\n".join(cell.source for cell in cells)
        has_an_author = any(sign in text for sign in _SIGNS_OF_AN_AUTHOR)
        if not has_an_author and (path.stem in base.lessons or "proof.begin()" in text):
            continue
        if path.stem.lower() in base.lessons or " + " in path.stem:
            raise UserError("notebook_name_is_taken", name=path.name)
        is_a_course |= has_an_author or BEGIN in text
        found[path] = cells
    yield from found.items() if is_a_course else ()
