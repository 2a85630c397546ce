"""Opens a course's folder, runs the teacher's notebooks in it, and proves their exercises.

An "own" lesson is one that the teacher wrote, as opposed to a built-in one. A "mistake" is an error
in such a notebook, which keeps it from being marked. A "leak" is something private that students
would see: it keeps the lesson from being given out, but not from being marked. To "prove" an
exercise is to have the real grader pass its solution and fail its starter.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.engine.declared import WithOwnLessons
from snake_lessons.engine.exercise import Exercise
from snake_lessons.engine.runner import try_cases
from snake_lessons.locale import Message
from snake_lessons.notebook.handouts import PROOF, SOLUTIONS
from snake_lessons.notebook.notebooks import Cell, read_notebook
from snake_lessons.notebook.settings import Course, Private, find_course
from snake_lessons.notebook.storage import Unreadable, UserError, decoded
from snake_lessons.notebook.supplies import FILES, Files, files_in, in_a_temporary_folder
from snake_lessons.teacher.grade.running import Setup
from snake_lessons.teacher.grade.running.decisions import decide_all, with_every_case, work_of
from snake_lessons.teacher.grade.running.sandbox import choose_protection
from snake_lessons.teacher.release import has_a_marker
from snake_lessons.teacher.release.own_lesson import OwnLesson
from snake_lessons.teacher.release.steps import Surroundings


class OwnCourse(NamedTuple):
    """A course with the teacher's own lessons, and whatever is wrong with them."""

    course: Course
    lessons: dict[str, OwnLesson]
    unreadable: dict[str, str]  # for each notebook that could not be read, the reason
    scratch: Sequence[str] = ()  # notebooks that set no work, and that course.toml does not name
    file_problems: Sequence[str] = ()  # the reasons why files/ cannot be given out

    def prove_for_marking(self, course: Course) -> Course:
        """Prove the lessons of `course` for marking, and return it. A mistake is a UserError."""
        _prove(course, self._lessons_of(course))
        self.refuse_mistakes_in(course.lessons)
        return course

    def prove_for_students(self) -> Course:
        """Prove the released lessons, run their handouts, and refuse any mistake or leak."""
        lessons = self._lessons_of(self.course)
        _prove(self.course, lessons)
        for lesson in lessons:
            if not lesson.mistakes.by_cell:
                from snake_lessons.teacher.release.rehearsal import rehearse  # it loads IPython

                rehearse(lesson)
        self.refuse_mistakes_in(self.course.lessons, with_leaks=True)
        return self.course

    def refuse_mistakes_in(self, names: Iterable[str], with_leaks: bool = False) -> None:
        """Raise one UserError that lists all the mistakes in these lessons, if there are any."""
        lines = list(self.file_problems) if with_leaks else []
        for name in names:
            if name in self.unreadable:
                lines.append(self.unreadable[name])
            elif lesson := self.lessons.get(name):
                lines += lesson.mistakes.lines(also=lesson.leaks if with_leaks else None)
        if lines:
            raise UserError("own_course_has_mistakes", mistakes="\n".join(lines))

    def _lessons_of(self, course: Course) -> list[OwnLesson]:
        return [lesson for name, lesson in self.lessons.items() if name in course.lessons]


class NotebookFile(NamedTuple):
    """A notebook in the teacher's solutions/ folder, read but not yet run."""

    name: str
    cells: list[Cell]
    error: str = ""  # why it could not be read


def open_course(
    base: Catalogue, settings: Path | None, folder: Path | None = None, seed: int = 1
) -> OwnCourse:
    """Run a teacher's notebooks, and add their lessons to the built-in ones of `base`.

    `settings` is the path of course.toml, and `folder` is by default the folder that holds it.
    The seed chooses the generated cases.
    """
    if settings and not folder:
        folder = settings.parent
    notebooks = list(_notebooks_in(base, folder / SOLUTIONS)) if folder else []
    # course.toml is read twice: first to learn which notebooks it names, and then in full.
    outline = _with_empty_lessons(base, [notebook.name for notebook in notebooks])
    draft = find_course(outline, settings, is_partial=True)
    files, file_problems = _files_in(folder, must_be_readable=bool(notebooks))
    catalogue, lessons = _run_in_order(notebooks, base, draft, files, seed)

    unreadable = {notebook.name: notebook.error for notebook in notebooks if notebook.error}
    scratch = [each.name for each in notebooks if not each.error and each.name not in lessons]
    has_mistakes = bool(unreadable) or any(each.mistakes.by_cell for each in lessons.values())
    course = find_course(catalogue, settings, is_partial=has_mistakes)
    private = {name: lesson.private for name, lesson in lessons.items()}
    course = course._replace(private=private, files=files)
    return OwnCourse(course, lessons, unreadable, scratch, file_problems)


def _run_in_order(
    notebooks: list[NotebookFile], catalogue: Catalogue, draft: Course, files: Files, seed: int
) -> tuple[Catalogue, dict[str, OwnLesson]]:
    """Run the notebooks, and add each lesson to the catalogue, where later ones can draw on it."""
    surely_lessons = {*draft.chosen, *draft.graded, *catalogue.lessons}
    lessons: dict[str, OwnLesson] = {}
    solutions: dict[str, Callable[..., Any]] = {}
    for name, cells, error in notebooks:
        if error:
            catalogue = _with_empty_lessons(catalogue, [name])
        elif name in surely_lessons or _may_set_work(cells):
            surroundings = Surroundings(catalogue, dict(solutions), files, seed)
            lesson = OwnLesson(name, cells, surroundings, shows_solutions=draft.solutions)
            if name in surely_lessons or lesson.sets_work:
                lessons[name] = lesson
                solutions |= {key: each.task.solution for key, each in lesson.exercises.items()}
                handout = b"" if lesson.mistakes.by_cell else lesson.handout
                catalogue = WithOwnLessons(catalogue, {name: lesson.declaration}, {name: handout})
    return catalogue, lessons


def _with_empty_lessons(catalogue: Catalogue, names: Iterable[str]) -> Catalogue:
    """Add lessons that have only a name, so that course.toml may mention them."""
    declarations: Mapping[str, Any] = {name: {"exercises": []} for name in names}
    return WithOwnLessons(catalogue, declarations, dict.fromkeys(declarations, b""))


def _files_in(folder: Path | None, must_be_readable: bool) -> tuple[Files, list[str]]:
    """Read the course's files/ folder. Also return any reasons not to give the files out."""
    try:
        files = files_in(folder) if folder else {}
    except UserError as error:
        if must_be_readable:
            raise
        return {}, [str(error)]  # a course of built-in lessons can be marked without its files
    return files, [
        Message("file_has_markers", name=f"{FILES}/{name}")
        for name, content in files.items()
        if name.endswith(".py") and has_a_marker(decoded(content))
    ]


def _imports_author_tools(text: str) -> bool:
    return "snake_lessons.author" in text or "import author" in text


def _may_set_work(cells: list[Cell]) -> bool:
    """Guess from its text whether a notebook sets work. A scratch notebook must not be run."""
    has_a_question = any(has_a_marker(cell.source) for cell in cells if cell.kind == "markdown")
    return has_a_question or any(_imports_author_tools(cell.source) for cell in cells)


def _notebooks_in(base: Catalogue, folder: Path) -> Iterator[NotebookFile]:
    """Read the teacher's notebooks. In a clone of this project, skip the built-in ones."""
    for path in sorted(folder.glob("[!.]*.ipynb")):
        name = path.stem
        try:
            notebook = read_notebook(path.name, path.read_bytes())
        except (OSError, Unreadable) as error:
            reason = Message("solution_unreadable", name=path.name, error=error)
            yield NotebookFile(name, [], reason)
            continue
        cells = notebook.cells if notebook else []
        text = "\n".join(cell.source for cell in cells)
        # PROOF is a line of code that only the built-in lessons' solutions have.
        is_built_in = PROOF in text or (name in base.lessons and not has_a_marker(text))
        if is_built_in and not _imports_author_tools(text):
            continue
        differs_only_in_case = name.lower() in base.lessons and name not in base.lessons
        looks_like_two_lessons = " + " in name  # a total is titled "quiz1 + quiz2"
        if (differs_only_in_case or looks_like_two_lessons) and _may_set_work(cells):
            raise UserError("notebook_name_is_taken", name=path.name)
        yield NotebookFile(name, cells)


def _prove(course: Course, lessons: list[OwnLesson]) -> None:
    """Grade each lesson twice, solved and as handed out, and add any surprise to its mistakes."""
    lessons = [lesson for lesson in lessons if lesson.private.declaration["exercises"]]
    works = []
    for lesson in lessons:
        starters = [(n, text) for n, text in lesson.texts.items() if lesson.cells[n - 1].is_code]
        works += [work_of(lesson.name, lesson.private.solved), work_of(lesson.name, starters)]
    private = {name: _with_starters_graded(each) for name, each in course.private.items()}
    setup = Setup(course._replace(private=private), choose_protection([], sandbox=False))
    decisions = iter(decide_all(works, setup) if works else [])
    catalogue = with_every_case(course)
    for lesson in lessons:
        solved, unsolved = next(decisions), next(decisions)
        for name, exercise in lesson.exercises.items():
            if name not in solved:
                continue
            with_its_parts = [name, *catalogue.parts(name)]
            with lesson.mistakes.at(exercise.solution_cell):
                for decision in (solved[each] for each in with_its_parts):
                    if decision.status != "passed":
                        why = {"case": decision.label, "trouble": decision.trouble}
                        raise UserError("solution_does_not_pass", name=name, **why)
                if all(unsolved[each].status == "passed" for each in with_its_parts):
                    raise UserError("starter_passes", name=name)
            with lesson.mistakes.at(exercise.exercise_cell), in_a_temporary_folder(course.files):
                _refuse_a_pass_for_doing_nothing(catalogue[name])


def _refuse_a_pass_for_doing_nothing(exercise: Exercise) -> None:
    """Try an answer that only returns None. Grading an empty starter does not: it is never run."""
    failure = try_cases(exercise, {exercise.name: lambda *arguments: None}, exercise.cases)
    if not failure:
        raise UserError("judge_passes_nothing", name=exercise.name)


def _with_starters_graded(private: Private) -> Private:
    """Clear `is_broken`. With it, the grader fails an unchanged starter without running it."""
    exercises = [each | {"is_broken": False} for each in private.declaration["exercises"]]
    return private._replace(declaration=private.declaration | {"exercises": exercises})
