"""Opens a course, with any notebooks of the teacher's own, and proves their exercises."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.engine.declared import WithOwnLessons
from snake_lessons.engine.runner import try_cases
from snake_lessons.locale import Message
from snake_lessons.notebook.handouts import PROOF, SOLUTIONS
from snake_lessons.notebook.notebooks import Cell, read_notebook
from snake_lessons.notebook.settings import Course, Private, find_course
from snake_lessons.notebook.storage import Unreadable, UserError, decoded
from snake_lessons.notebook.supplies import FILES, Files, among, files_in
from snake_lessons.teacher.grade.running import Setup
from snake_lessons.teacher.grade.running.decisions import decide_all, with_every_case, work_of
from snake_lessons.teacher.grade.running.sandbox import choose_protection
from snake_lessons.teacher.release import has_a_marker
from snake_lessons.teacher.release.own_lesson import OwnLesson
from snake_lessons.teacher.release.steps import Setting

_SIGNS_OF_AN_AUTHOR = ("snake_lessons.author", "import author")


class OwnCourse(NamedTuple):
    """A course with the teacher's own notebooks, and what is wrong with any of them."""

    course: Course
    lessons: dict[str, OwnLesson]
    unreadable: dict[str, str]  # by lesson, the reason
    scratch: Sequence[str] = ()  # notebooks that set no work, and that course.toml does not name
    about_the_files: Sequence[str] = ()  # why they cannot be given out

    def refuse_mistakes_in(self, lessons: Iterable[str], is_giving: bool = False) -> None:
        """Stop if these lessons have mistakes. A leak matters only if they are being given out."""
        lines = list(self.about_the_files if is_giving else ())
        for name in lessons:
            lines += [self.unreadable[name]] if name in self.unreadable else []
            if lesson := self.lessons.get(name):
                lines += lesson.mistakes.lines(*[lesson.leaks] * is_giving)
        if lines:
            raise UserError("own_course_has_mistakes", mistakes="\n".join(lines))

    def ready(self, course: Course, is_giving: bool = False) -> Course:
        """Prove a course's lessons. Work that is already out is marked, even if it leaked."""
        needed = [each for name, each in self.lessons.items() if name in course.lessons]
        prove(course, needed)
        for lesson in (each for each in needed if is_giving and not each.mistakes.by_cell):
            from snake_lessons.teacher.release.rehearsal import first_trouble  # it loads IPython

            lesson.mistakes.by_cell.update(filter(None, [first_trouble(lesson, is_solved=True)]))
        self.refuse_mistakes_in(course.lessons, is_giving)
        return course


def open_course(
    base: Catalogue, settings: Path | None, folder: Path | None = None, seed: int = 1
) -> OwnCourse:
    """Runs the notebooks of `folder`, or of the settings' own. The seed is for their generators."""
    folder = folder or (settings and settings.parent)
    notebooks = dict(_notebooks_in(base, folder / SOLUTIONS)) if folder else {}
    catalogue, lessons, scratch = base, dict[str, OwnLesson](), list[str]()
    unreadable = {name: each for name, each in notebooks.items() if isinstance(each, str)}
    wishes = find_course(_with_empty(base, notebooks), settings, is_partial=True)
    named = {*wishes.chosen, *wishes.graded}
    files, about_the_files = _files_of(folder, are_needed=bool(notebooks))
    solutions: dict[str, Callable[..., Any]] = {}
    for name, cells in notebooks.items():
        if isinstance(cells, str):
            catalogue = _with_empty(catalogue, [name])
            continue
        lesson = None
        if name in named or name in base.lessons or _may_set_work(cells):
            setting = Setting(catalogue, dict(solutions), files, seed)
            lesson = OwnLesson(name, cells, setting, wishes.solutions)
        if not lesson or not (lesson.sets_work or name in named or name in base.lessons):
            scratch.append(name)
            continue
        lessons[name] = lesson
        solutions |= {key: each.task.solution for key, each in lesson.exercises.items()}
        handout = b"" if lesson.mistakes.by_cell else lesson.handout
        catalogue = WithOwnLessons(catalogue, {name: lesson.declaration}, {name: handout})
    is_partial = bool(unreadable) or any(each.mistakes.by_cell for each in lessons.values())
    course = find_course(catalogue, settings, is_partial=is_partial)
    private = {name: each.private for name, each in lessons.items()}
    course = course._replace(private=private, files=files)
    return OwnCourse(course, lessons, unreadable, scratch, about_the_files)


def _with_empty(catalogue: Catalogue, lessons: Iterable[str]) -> Catalogue:
    declared: Mapping[str, Any] = {name: {"exercises": []} for name in lessons}
    return WithOwnLessons(catalogue, declared, dict.fromkeys(declared, b""))


def _files_of(folder: Path | None, are_needed: bool) -> tuple[Files, list[str]]:
    """Read the course's files/. With only built-in lessons, that folder may hold anything."""
    try:
        files = files_in(folder) if folder else {}
    except UserError as error:
        if are_needed:
            raise
        return {}, [str(error)]
    solved = (name for name in files if name.endswith(".py") and has_a_marker(decoded(files[name])))
    return files, [Message("file_has_markers", name=f"{FILES}/{name}") for name in solved]


def _may_set_work(cells: list[Cell]) -> bool:
    """Might it set work? This only looks, since a scratch notebook may do anything when run."""
    has_an_author = any(sign in cell.source for cell in cells for sign in _SIGNS_OF_AN_AUTHOR)
    return has_an_author or any(has_a_marker(c.source) for c in cells if c.kind == "markdown")


def _notebooks_in(base: Catalogue, folder: Path) -> Iterator[tuple[str, list[Cell] | str]]:
    """Read a teacher's notebooks, or say why not. A clone's built-in lessons are passed over."""
    for path in sorted(folder.glob("[!.]*.ipynb")):
        try:
            notebook = read_notebook(path.name, path.read_bytes())
        except (OSError, Unreadable) as error:
            yield path.stem, Message("solution_unreadable", name=path.name, error=error)
            continue
        cells = notebook.cells if notebook else []
        text = "\n".join(cell.source for cell in cells)
        has_an_author = any(sign in text for sign in _SIGNS_OF_AN_AUTHOR)
        is_the_kits = PROOF in text or (path.stem in base.lessons and not has_a_marker(text))
        if is_the_kits and not has_an_author:
            continue
        is_nearly_built_in = path.stem.lower() in base.lessons and path.stem not in base.lessons
        if (is_nearly_built_in or " + " in path.stem) and _may_set_work(cells):
            raise UserError("notebook_name_is_taken", name=path.name)
        yield path.stem, cells


def prove(course: Course, lessons: list[OwnLesson]) -> None:
    """Have the real grader pass each solution and fail each starter, or note a mistake."""
    lessons = [lesson for lesson in lessons if lesson.private.declaration["exercises"]]
    works = [
        work_of(lesson.name, code)
        for lesson in lessons
        for code in (lesson.private.solved, _starters_of(lesson))
    ]
    # The grader would not even try a starter that it knows.
    private = {name: _with_no_starters(each) for name, each in course.private.items()}
    setup = Setup(course._replace(private=private), choose_protection([], sandbox=False))
    decided, whole = iter(decide_all(works, setup) if works else []), with_every_case(course)
    for lesson in lessons:
        solved, unsolved = next(decided), next(decided)
        for name, cells in (each for each in lesson.exercises.items() if each[0] in solved):
            with lesson.mistakes.at(cells.solution_cell):
                for decision in (solved[each] for each in [name, *whole.parts(name)]):
                    if decision.status != "passed":
                        why = {"case": decision.label, "trouble": decision.trouble}
                        raise UserError("solution_does_not_pass", name=name, **why)
                if all(unsolved[each].status == "passed" for each in [name, *whole.parts(name)]):
                    raise UserError("starter_passes", name=name)
            # An empty starter is never tried, but one line that does nothing would be.
            with lesson.mistakes.at(cells.exercise_cell), among(course.files):
                if not try_cases(whole[name], {name: lambda *arguments: None}, whole[name].cases):
                    raise UserError("judge_passes_nothing", name=name)


def _starters_of(lesson: OwnLesson) -> list[tuple[int, str]]:
    return [(n, text) for n, text in lesson.texts.items() if lesson.cells[n - 1].is_code]


def _with_no_starters(private: Private) -> Private:
    exercises = [each | {"is_broken": False} for each in private.declaration["exercises"]]
    return private._replace(declaration=private.declaration | {"exercises": exercises})
