"""Runs a teacher's own notebook, to learn its exercises and what each statement does."""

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
from snake_lessons.notebook.supplies import Files, among
from snake_lessons.teacher.grade.messages import PATIENT_SHARE
from snake_lessons.teacher.release import AUTHOR, FAILS_ON_PURPOSE, Mistakes, SourceCell, tasks
from snake_lessons.teacher.release.cases import Question, asked
from snake_lessons.teacher.release.tasks import Task

_BY_POSITION = ("solution", "examples", "hidden", "hints")  # the options of `exercise`
MOST_ITEMS = 20_000  # of a value, that are looked at for a change


@dataclass(eq=False)
class Step:
    """One statement of a teacher's notebook, with what it was seen to do."""

    cell: SourceCell
    filename: str  # which its cell's code was given
    statement: ast.stmt
    sets: set[str]
    changes: set[str] = field(default_factory=set)  # in place
    values: Data = field(default_factory=dict)  # of the data within its reach, before it ran
    tasks: list[Task] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)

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
    def imports_the_author(self) -> bool:
        match self.statement:
            case ast.ImportFrom(module, aliases):
                return module == AUTHOR or AUTHOR in [f"{module}.{each.name}" for each in aliases]
            case ast.Import(aliases):
                return AUTHOR in [each.name for each in aliases]
        return False

    @property
    def only_fetches(self) -> bool:
        match self.statement:
            case ast.Import() | ast.ImportFrom() | ast.Assign(value=ast.Call(ast.Name("bring"))):
                return not self.imports_the_author
        return False

    def options_of(self, task: Task) -> dict[str | None, ast.expr]:
        """The expressions in its call of `exercise`. There are none, if a helper made the call."""
        calls = (node for node in ast.walk(self.statement) if isinstance(node, ast.Call))
        for call in calls if task.place.file == self.filename else ():  # the widest first
            if call.lineno <= task.place.line <= (call.end_lineno or 0):
                by_place = takewhile(lambda each: not isinstance(each, ast.Starred), call.args)
                by_name = {each.arg: each.value for each in call.keywords}
                return dict(zip(_BY_POSITION, by_place, strict=False)) | by_name
        return {}


def names_read_by(node: ast.stmt | ast.expr) -> set[str]:
    """The global names that code reads, less those that it sets first, as a loop does."""
    statement = node if isinstance(node, ast.stmt) else ast.copy_location(ast.Expr(node), node)
    try:
        code = compiled(statement)
    except SyntaxError:  # in a cell that fails on purpose
        return set()
    first: dict[str, str] = {}
    for each in dis.get_instructions(code):
        if each.opname in ("LOAD_NAME", "STORE_NAME"):
            first.setdefault(each.argval, each.opname)
    return {name for name in global_names(code) if first.get(name) != "STORE_NAME"}


class Setting(NamedTuple):
    """What one of a course's notebooks can draw on."""

    catalogue: Catalogue  # with the notebooks before it
    solutions: Mapping[str, Callable[..., Any]]  # theirs
    files: Files
    seed: int

    @contextmanager
    def entered(self, kind: type[Session] = Session, **options: Any) -> Iterator[Session]:
        """A session with no screen, in a folder that holds what a student's would."""
        usual = Session.current
        with among(self.files) as folder:
            Session.current = session = kind(self.catalogue, folder, **options)
            session.saved_code.lend = lambda n: self.solutions.get(n) or self.catalogue.model(n)
            try:
                yield session
            finally:
                Session.current = usual


def _told(value: object) -> str:
    """A value as text, with what its objects hold. One that cannot be looked into never changes."""
    return repr(as_data(value))


class Run:
    """One run of a teacher's notebook. It goes on after a mistake, and tells only of new ones."""

    def __init__(self, cells: list[SourceCell], setting: Setting, mistakes: Mistakes) -> None:
        self.steps: list[Step] = []
        self.data: dict[str, Data] = {}  # worked out at once, since a later cell may change a name
        self.brought: list[str] = []
        self._setting, self._mistakes = setting, mistakes
        self._names = {name: getattr(snake_lessons, name) for name in ALWAYS_IMPORTED}
        self._names |= {"__name__": "__main__", "__builtins__": vars(builtins) | KERNEL_NAMES}
        self._in_doubt: set[str] = set()  # the names in statements that failed
        self._typed: set[str] = set()  # those that were to come from input()
        self._tasks: list[Task] = []
        passed = lambda exercise, _: Verdict(exercise.name, "passed", "")  # noqa: E731
        with setting.entered(judge=passed) as self._session:
            tasks.begin(self._session, setting.files)
            self._note_what_is_brought()
            for cell in (cell for cell in cells if cell.is_code):
                with mistakes.at(cell.number):
                    self._run_cell(cell)

    def _note_what_is_brought(self) -> None:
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
        remember_lines(filename := f"<{self._mistakes.notebook}, cell {cell.number}>", text)
        steps = [Step(cell, filename, each, set(names_set_by(each))) for each in tree.body]
        self.steps += steps
        for index, step in enumerate(steps):
            unset = {name for each in steps[index:] for name in each.sets}
            try:
                fault = self._run_step(step)
                if fault and fault.kind == "asks_for_input":
                    self._typed |= unset
                    return
                if fault and may_fail:
                    return
                if fault:
                    self._refuse(step, fault)
            except UserError as error:
                self._mistakes.by_cell.setdefault(cell.number, error)
                self._in_doubt |= step.sets | names_read_by(step.statement)

    def _run_step(self, step: Step) -> Fault | None:
        names, before = self._names, dict(self._names)
        step.values = values = self._values_within_reach(step)
        code = compiled(step.statement, step.filename)

        def refusal() -> Exception | None:
            try:
                exec(code, names)
            except UserError as error:
                return error
            except ValueError as error:
                if error.args and kind_of(error.args[0]) == "no_such_exercise":
                    return self._about_an_unknown_exercise(error.args[0].values["name"])
                raise
            return None

        asked.clear()
        refused, _, fault = guarded(refusal, PATIENT_SHARE, may_repeat=False)
        step.sets |= {name for name in names if names[name] is not before.get(name, ...)}
        now = {name: plain(before[name], MOST_ITEMS) for name in values}
        step.changes = {name for name in values if _told(values[name]) != _told(now[name])}
        step.questions = list(asked)
        self._take_new_tasks(step)
        if refused:
            raise refused
        if fault and fault.kind == "interrupted":
            raise KeyboardInterrupt
        return fault

    def _values_within_reach(self, step: Step) -> Data:
        """Copies of the data that a step mentions, itself or through the notebook's functions."""
        values = {name: self._names.get(name) for name in names_read_by(step.statement)}
        for value in list(values.values()):
            values |= globals_used(value)
        return {
            name: plain(value, MOST_ITEMS)
            for name, value in values.items()
            if self._names.get(name, ...) is value
            if not callable(value) and not isinstance(value, ModuleType)
        }

    def _take_new_tasks(self, step: Step) -> None:
        for name, data in tasks.being_written(self._session).items():
            if not any(data["task"] is old for old in self._tasks):
                self._tasks.append(task := data["task"])
                if name in self.data:
                    raise UserError("declared_twice", name=name)
                self.data[name] = tasks.data_of(task, self._session.catalogue, self._setting.seed)
                step.tasks.append(task)

    def _about_an_unknown_exercise(self, name: str) -> UserError | None:
        if name in self._in_doubt:
            return None
        if not name.isidentifier() or not callable(self._names.get(name, print)):
            return UserError("variables_cannot_be_set", given=name)
        return UserError("not_an_exercise_yet", name=name)

    def _refuse(self, step: Step, fault: Fault) -> None:
        """Explain why a step stopped, unless that only follows from an earlier mistake."""
        read = names_read_by(step.statement)
        if fault.error == "NameError" and fault.name in self._in_doubt:
            self._in_doubt |= step.sets | read
        elif fault.name in self._typed or read & self._typed:
            raise UserError("input_cannot_be_set")
        elif fault.name == "numpy":
            raise UserError("arrays_cannot_be_set", name="numpy")
        else:
            sets_work = read & {"exercise", "question"} or step.cell.has_markers
            kind = "line_stopped" if sets_work else "cell_stopped"
            kind = "cell_needs_a_file" if fault.kind in ("no_such_file", "no_such_module") else kind
            raise UserError(kind, line=step.statement.lineno, error=fault.summary)
