"""Runs a handout in IPython from the top, as a student's Run All does."""

import atexit
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from snake_lessons.engine.calls import guarded
from snake_lessons.engine.faults import fault_from_error
from snake_lessons.notebook.handouts import ALWAYS_IMPORTED
from snake_lessons.notebook.session import Session
from snake_lessons.notebook.storage import UserError
from snake_lessons.teacher.release import FAILS_ON_PURPOSE
from snake_lessons.teacher.release.own_lesson import OwnLesson

CELL_SHARE = 100  # of the limits: a cell may hold several checks
_CHANGE_THE_NAMES = ("reset", "reset_selective", "xdel", "cd", "run", "time", "timeit", "capture")


class _Shell(InteractiveShell):
    """IPython with only the magics that bear on later cells. It installs and starts nothing."""

    def run_line_magic(self, name: str, line: str, _stack_depth: int = 1) -> Any:
        return name in _CHANGE_THE_NAMES and super().run_line_magic(name, line, _stack_depth + 1)

    def run_cell_magic(self, name: str, line: str, cell: str) -> Any:
        return name in _CHANGE_THE_NAMES and super().run_cell_magic(name, line, cell)  # type: ignore[no-untyped-call]

    def system(self, *command: Any, **options: Any) -> list[str]:
        return []

    getoutput = system

    def ask_yes_no(self, *question: Any, **options: Any) -> bool:
        return True


class _Solved(Session):
    def is_waiting_for(self, functions: Mapping[str, object]) -> bool:
        if missing := [name for name, each in functions.items() if each is None]:
            raise UserError("waits_for_nothing", name=missing[0])
        return False


def _new_shell(folder: Path) -> _Shell:
    config = Config(HistoryManager={"enabled": False}, InteractiveShell={"warn_venv": False})
    shell = _Shell(config=config, ipython_dir=str(folder / ".ipython"))  # type: ignore[no-untyped-call]
    atexit.unregister(shell.atexit_operations)
    return shell


def _code_of(lesson: OwnLesson, is_solved: bool) -> list[tuple[int, str]]:
    solved = dict(lesson.private.solved) if is_solved else {}
    texts = []
    for number, cell in lesson.with_its_own_cells():
        if cell["cell_type"] == "code":
            has_an_answer = is_solved and cell is lesson.given.get(number)
            texts.append((number, solved.pop(number) if has_an_answer else cell["source"]))
    return sorted([*solved.items(), *texts], key=lambda each: each[0])  # those left are helpers


def first_trouble(lesson: OwnLesson, is_solved: bool) -> tuple[int, UserError] | None:
    """Where Run All would stop, or where a solution's check would not pass."""
    with lesson.setting.entered(_Solved if is_solved else Session) as session:
        shell = _new_shell(session.folder)
        for number, text in _code_of(lesson, is_solved):
            may_fail = FAILS_ON_PURPOSE in lesson.cells[number - 1].tags
            if (trouble := _trouble_in(shell, text)) and not may_fail:
                return number, trouble
    for name, number in lesson.homes.items() if is_solved else ():
        if name not in session.passed:
            return number, UserError("handout_check_fails", name=name)
    dropped = {*lesson.setting.catalogue.base.lessons.get(lesson.name, ())} - session.passed
    for step in (step for cell in lesson.cells for step in lesson.steps_in(cell) if is_solved):
        if step.checks in dropped and step not in lesson.privacy.gone:
            return step.cell.number, UserError("waits_for_nothing", name=step.checks)
    return None


def _trouble_in(shell: _Shell, text: str) -> UserError | None:
    had = [name for name in ALWAYS_IMPORTED if name in shell.user_ns]
    result, _, fault = guarded(partial(shell.run_cell, text, silent=True), CELL_SHARE, False)
    error = result and (result.error_before_exec or result.error_in_exec)
    if isinstance(error, KeyboardInterrupt):
        raise error
    if isinstance(error, UserError):
        return error
    fault = fault or (error and fault_from_error(error))
    if fault and fault.kind != "asks_for_input":
        return UserError("handout_stops", error=fault.summary)
    gone = [name for name in had if name not in shell.user_ns]
    return UserError("handout_loses_a_name", name=gone[0]) if gone else None
