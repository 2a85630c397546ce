"""Runs a teacher's own notebook, to learn its exercises and what each statement does.

Each statement becomes a `Step`, which records the names that it set and the values that it changed
in place. privacy.py decides from that record what students may see.
"""

import ast
import builtins
import dis
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import takewhile
from types import ModuleType
from typing import Any, NamedTuple

import snake_lessons
from snake_lessons.engine.calls import guarded
from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.engine.exercise import Exercise
from snake_lessons.engine.faults import Fault
from snake_lessons.engine.own_cases import Data, as_data
from snake_lessons.engine.source import (
    KERNEL_NAMES,
    as_python,
    compiled,
    global_names,
    globals_used,
    names_defined,
    names_set_by,
    remember_lines,
)
from snake_lessons.engine.values import plain
from snake_lessons.engine.verdict import Verdict
from snake_lessons.locale import kind_of
from snake_lessons.notebook.handouts import ALWAYS_IMPORTED
from snake_lessons.notebook.session import Session
from snake_lessons.notebook.storage import UserError
from snake_lessons.notebook.supplies import Files, in_a_temporary_folder
from snake_lessons.teacher.grade.protocol import PATIENT_MULTIPLIER
from snake_lessons.teacher.release import AUTHOR, FAILS_ON_PURPOSE, Mistakes, SourceCell, tasks
from snake_lessons.teacher.release.cases import Question, new_questions
from snake_lessons.teacher.release.tasks import Task

_BY_POSITION = ("solution", "examples", "hidden", "hints")  # the first parameters of `exercise`
_UNSET = ...  # stands for a missing variable, since None is a value
MOST_ITEMS_COMPARED = 20_000  # of one value, to see whether a statement changed it


@dataclass(eq=False)
class Step:
    """One statement of a teacher's notebook, with what it was seen to do."""

    cell: SourceCell
    filename: str  # under which its cell was compiled
    statement: ast.stmt
    sets: set[str]  # the names that it assigned or defined
    changes: set[str] = field(default_factory=set)  # the names whose values it changed in place
    values: Data = field(default_factory=dict)  # copies of the variables it uses, before it ran
    tasks: list[Task] = field(default_factory=list)  # its calls of `exercise`
    questions: list[Question] = field(default_factory=list)  # its calls of `question`

    @property
    def sets_work(self) -> bool:
        return bool(self.tasks or self.questions)

    @property
    def checks(self) -> str | None:
        """The exercise that it checks, if it is a call of `check`."""
        match self.statement:
            case ast.Expr(ast.Call(ast.Name("check"), [ast.Constant(str(name)) | ast.Name(name)])):
                return name
        return None

    @property
    def imports_author_tools(self) -> bool:
        match self.statement:
            case ast.ImportFrom(module, aliases):
                return module == AUTHOR or AUTHOR in [f"{module}.{each.name}" for each in aliases]
            case ast.Import(aliases):
                return AUTHOR in [each.name for each in aliases]
        return False

    @property
    def is_an_import(self) -> bool:
        """Is it `x = bring(...)`, or an import of anything but the author's tools?"""
        match self.statement:
            case ast.Import() | ast.ImportFrom() | ast.Assign(value=ast.Call(ast.Name("bring"))):
                return not self.imports_author_tools
        return False

    def options_of(self, task: Task) -> dict[str | None, ast.expr]:
        """Return the arguments of a call of `exercise` as written, if the call is in this step."""
        if task.place.file != self.filename:
            return {}
        calls = (node for node in ast.walk(self.statement) if isinstance(node, ast.Call))
        for call in calls:  # the outermost comes first
            if call.lineno <= task.place.line <= (call.end_lineno or 0):
                by_place = takewhile(lambda each: not isinstance(each, ast.Starred), call.args)
                by_name = {each.arg: each.value for each in call.keywords}
                return dict(zip(_BY_POSITION, by_place, strict=False)) | by_name
        return {}


def names_read_by(node: ast.stmt | ast.expr) -> set[str]:
    """Return the global names that code reads, but none that it sets first, as a `for` does."""
    statement = node if isinstance(node, ast.stmt) else ast.copy_location(ast.Expr(node), node)
    try:
        code = compiled(statement)
    except SyntaxError:  # in a cell that fails on purpose
        return set()
    first_use: dict[str, str] = {}
    for instruction in dis.get_instructions(code):
        if instruction.opname in ("LOAD_NAME", "STORE_NAME"):
            first_use.setdefault(instruction.argval, instruction.opname)
    return {name for name in global_names(code) if first_use.get(name) != "STORE_NAME"}


class Surroundings(NamedTuple):
    """What one of a course's notebooks can draw on."""

    catalogue: Catalogue  # with the lessons of the earlier notebooks
    solutions: Mapping[str, Callable[..., Any]]  # of those lessons, for `bring`
    files: Files
    seed: int

    @contextmanager
    def entered(self, kind: type[Session] = Session, **options: Any) -> Iterator[Session]:
        """Work for a while in a new session with no screen, in a folder like a student's."""
        previous = Session.current
        with in_a_temporary_folder(self.files) as folder:
            Session.current = session = kind(self.catalogue, folder, **options)
            session.saved_code.lend = lambda n: self.solutions.get(n) or self.catalogue.model(n)
            try:
                yield session
            finally:
                Session.current = previous


def _differ(before: object, after: object) -> bool:
    """Compare two copies of a value by their contents. An opaque object never seems to change."""
    return repr(as_data(before)) != repr(as_data(after))


def _pass_every_check(exercise: Exercise, names: object) -> Verdict:
    return Verdict(exercise.name, "passed", "")


class Run:
    """One run of a teacher's notebook. It goes on after a mistake, but skips follow-on errors."""

    def __init__(
        self, cells: list[SourceCell], surroundings: Surroundings, mistakes: Mistakes
    ) -> None:
        self.steps: list[Step] = []
        self.data: dict[str, Data] = {}  # by exercise; made at once, before a later cell interferes
        self.brought: list[str] = []  # the names that were given to `bring`
        self._seed = surroundings.seed
        self._mistakes = mistakes
        self._names = {name: getattr(snake_lessons, name) for name in ALWAYS_IMPORTED}
        self._names |= {"__name__": "__main__", "__builtins__": vars(builtins) | KERNEL_NAMES}
        self._in_doubt: set[str] = set()  # the names in statements that failed
        self._after_input: set[str] = set()  # names left unset because input() ended their cell
        self._tasks: list[Task] = []
        with surroundings.entered(judge=_pass_every_check) as self._session:
            tasks.declare(self._session, surroundings.files)
            self._note_what_is_brought()
            for cell in cells:
                if cell.is_code:
                    with mistakes.at(cell.number):
                        self._run_cell(cell)

    def _note_what_is_brought(self) -> None:
        """Wrap `lend`, the function from which `bring` gets a solution, to record each name."""
        lend = self._session.saved_code.lend

        def noting(name: str) -> Callable[..., Any]:
            self.brought.append(name)
            return lend(name)

        self._session.saved_code.lend = noting

    def _run_cell(self, cell: SourceCell) -> None:
        may_fail = FAILS_ON_PURPOSE in cell.tags
        try:
            text, tree = as_python(cell.cell.source)
        except SyntaxError as error:
            if may_fail:
                return
            self._in_doubt.update(names_defined(cell.cell.source))
            raise UserError("cell_stopped", line=error.lineno, error=error.msg) from error
        filename = f"<{self._mistakes.notebook}, cell {cell.number}>"
        remember_lines(filename, text)
        steps = [Step(cell, filename, each, set(names_set_by(each))) for each in tree.body]
        self.steps += steps
        for index, step in enumerate(steps):
            still_to_set = {name for each in steps[index:] for name in each.sets}
            try:
                fault = self._run_step(step)
                if fault and fault.kind == "asks_for_input":
                    self._after_input |= still_to_set
                    return
                if fault and may_fail:
                    return
                if fault:
                    self._raise_if_new(step, fault)
            except UserError as error:
                self._mistakes.by_cell.setdefault(cell.number, error)
                self._in_doubt |= step.sets | names_read_by(step.statement)

    def _run_step(self, step: Step) -> Fault | None:
        """Run a statement, and record what it did. Return its fault, if it crashed or hung."""
        before = dict(self._names)
        step.values = self._values_within_reach(step)
        code = compiled(step.statement, step.filename)

        def run() -> UserError | None:
            """Run the code. A UserError is returned, or `guarded` would take it for a crash."""
            try:
                exec(code, self._names)
            except UserError as error:
                return error
            except ValueError as error:
                if error.args and kind_of(error.args[0]) == "no_such_exercise":
                    return self._about_an_unknown_exercise(error.args[0].values["name"])
                raise
            return None

        new_questions.clear()
        mistake, _, fault = guarded(run, PATIENT_MULTIPLIER, may_repeat=False)
        step.sets |= {n for n, value in self._names.items() if value is not before.get(n, _UNSET)}
        step.changes = {
            name
            for name, copy in step.values.items()
            if _differ(copy, plain(before[name], MOST_ITEMS_COMPARED))
        }
        step.questions = list(new_questions)
        self._take_new_tasks(step)
        if mistake:
            raise mistake
        if fault and fault.kind == "interrupted":
            raise KeyboardInterrupt
        return fault

    def _values_within_reach(self, step: Step) -> Data:
        """Copy the variables that a step reads, directly or through the notebook's functions."""
        values = {name: self._names.get(name) for name in names_read_by(step.statement)}
        for value in list(values.values()):
            values |= globals_used(value)
        return {
            name: plain(value, MOST_ITEMS_COMPARED)
            for name, value in values.items()
            if self._names.get(name, _UNSET) is value
            if not callable(value) and not isinstance(value, ModuleType)
        }

    def _take_new_tasks(self, step: Step) -> None:
        """Give a step the exercises that were declared while it ran, and work out their cases."""
        for name, data in tasks.declared_so_far(self._session).items():
            task = data["task"]
            if not any(task is old for old in self._tasks):
                self._tasks.append(task)
                if name in self.data:
                    raise UserError("declared_twice", name=name)
                self.data[name] = tasks.data_of(task, self._session.catalogue, self._seed)
                step.tasks.append(task)

    def _about_an_unknown_exercise(self, name: str) -> UserError | None:
        """Explain a `check` of something that is no exercise, unless an earlier mistake is why."""
        if name in self._in_doubt:
            return None
        is_a_variable = name in self._names and not callable(self._names[name])
        if is_a_variable or not name.isidentifier():
            return UserError("variables_cannot_be_set", given=name)
        return UserError("not_an_exercise_yet", name=name)

    def _raise_if_new(self, step: Step, fault: Fault) -> None:
        """Raise an error that says why a step stopped, unless an earlier mistake is the cause."""
        read = names_read_by(step.statement)
        if fault.error == "NameError" and fault.name in self._in_doubt:
            self._in_doubt |= step.sets | read
        elif fault.name in self._after_input or read & self._after_input:
            raise UserError("input_cannot_be_set")
        elif fault.name == "numpy":
            raise UserError("arrays_cannot_be_set", name="numpy")
        elif fault.kind in ("no_such_file", "no_such_module"):
            raise UserError("cell_needs_a_file", line=step.statement.lineno, error=fault.summary)
        else:
            sets_work = read & {"exercise", "question"} or step.cell.has_markers
            kind = "line_stopped" if sets_work else "cell_stopped"
            raise UserError(kind, line=step.statement.lineno, error=fault.summary)
