"""Runs a teacher's own notebook, to learn its exercises and what each statement does."""

import builtins
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from types import ModuleType
from typing import Any, NamedTuple

import snake_lessons
from snake_lessons.engine.calls import guarded
from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.engine.cells import (
    KERNEL_NAMES,
    as_python,
    compiled,
    names_defined,
    names_set_by,
)
from snake_lessons.engine.faults import Fault
from snake_lessons.engine.source import globals_used, remember_lines
from snake_lessons.engine.transport import Data, as_data
from snake_lessons.engine.values import plain
from snake_lessons.engine.verdict import Verdict
from snake_lessons.locale import kind_of
from snake_lessons.notebook.errors import UserError
from snake_lessons.notebook.handouts import ALWAYS_IMPORTED
from snake_lessons.notebook.session import Session
from snake_lessons.notebook.supplies import Files, among
from snake_lessons.teacher.grade.messages import PATIENT_SHARE
from snake_lessons.teacher.release import questions, tasks
from snake_lessons.teacher.release.markers import FAILS_ON_PURPOSE
from snake_lessons.teacher.release.source import Mistakes, SourceCell
from snake_lessons.teacher.release.steps import Step, names_read_by
from snake_lessons.teacher.release.tasks import Task

MOST_ITEMS = 20_000  # of a value, that are looked at for a change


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

        questions.asked.clear()
        refused, _, fault = guarded(refusal, PATIENT_SHARE, may_repeat=False)
        step.sets |= {name for name in names if names[name] is not before.get(name, ...)}
        now = {name: plain(before[name], MOST_ITEMS) for name in values}
        step.changes = {name for name in values if _told(values[name]) != _told(now[name])}
        step.questions = list(questions.asked)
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
