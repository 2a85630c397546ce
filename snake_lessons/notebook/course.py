"""A course: an instructor's choice of lessons and points, and of what students are shown."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.locale import language, languages, speaking
from snake_lessons.notebook.errors import UserError
from snake_lessons.notebook.handouts import SOLUTIONS
from snake_lessons.notebook.notebooks import Cell, Notebook, read_notebook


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
    wanted = Path(str(name).strip()).name.lower().removesuffix(".ipynb")
    names = {lesson.lower(): lesson for lesson in catalogue.lessons}
    for own_name, lesson in list(names.items()):
        number, _, topic = own_name.partition("_")
        for short in (number, number.removeprefix("0"), topic) if number.isdigit() else ():
            names.setdefault(short, lesson)
    return names.get(wanted)


def notebook_of(catalogue: Catalogue, lesson: str) -> bytes:
    """The lesson as students are given it, in the language that is spoken."""
    if lesson in catalogue.handouts:
        return catalogue.handouts[lesson]
    path = catalogue.notebook_in(language(), lesson)
    if not path.is_file():
        raise UserError("notebooks_missing")
    return path.read_bytes()


def given_notebook(catalogue: Catalogue, lesson: str) -> Notebook | None:
    """Read a lesson as it is given. None for a teacher's own that has a mistake, and no handout."""
    content = notebook_of(catalogue, lesson)
    return read_notebook(f"{lesson}.ipynb", content) if content else None


def given_cells(catalogue: Catalogue, lesson: str) -> list[Cell]:
    """The cells of a lesson as it is given. A name that is no lesson's has none."""
    notebook = given_notebook(catalogue, lesson) if lesson in catalogue.lessons else None
    return notebook.cells if notebook else []


def editions_of(catalogue: Catalogue, lesson: str) -> dict[str, list[Cell]]:
    """The cells of a lesson in each language."""
    editions = {}
    for code in languages():
        with speaking(code):
            editions[code] = given_cells(catalogue, lesson)
    return editions


def title_of(catalogue: Catalogue, lesson: str) -> str:
    """The heading that a lesson begins with, or else its name."""
    is_given = lesson in catalogue.handouts or catalogue.notebook_in(language(), lesson).is_file()
    notebook = given_notebook(catalogue, lesson) if is_given else None
    texts = [cell.source for cell in notebook.cells if cell.kind != "code"] if notebook else []
    headings = (text.partition("\n")[0].strip("# ") for text in texts[:1] if text[:1] == "#")
    return next(headings, lesson)
