"""Rehearses a handout: runs it in IPython from the top, as a student's Run All does."""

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

CELL_MULTIPLIER = 100  # times the limits of one call, since a cell may hold several checks
_MAGICS_TO_RUN = ("reset", "reset_selective", "xdel", "cd", "run", "time", "timeit", "capture")


class _Shell(InteractiveShell):
    """IPython with only the magics that bear on later cells. It installs and starts nothing."""

    def run_line_magic(self, name: str, line: str, _stack_depth: int = 1) -> Any:
        if name not in _MAGICS_TO_RUN:
            return False
        return super().run_line_magic(name, line, _stack_depth + 1)

    def run_cell_magic(self, name: str, line: str, cell: str) -> Any:
        if name not in _MAGICS_TO_RUN:
            return False
        return super().run_cell_magic(name, line, cell)  # type: ignore[no-untyped-call]

    def system(self, *command: Any, **options: Any) -> list[str]:
        return []

    getoutput = system

    def ask_yes_no(self, *question: Any, **options: Any) -> bool:
        return True


class _SolvedSession(Session):
    """A session in which every answer is written, so a cell that waits for one is a mistake."""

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
    """List the handout's code cells with their numbers, and with the solutions if `is_solved`."""
    solved = dict(lesson.private.solved) if is_solved else {}
    code = []
    for number, cell in lesson.handout_cells():
        if cell["cell_type"] == "code":
            has_an_answer = is_solved and cell is lesson.given.get(number)  # not one that we added
            code.append((number, solved.pop(number) if has_an_answer else cell["source"]))
    # What is left in `solved` are helpers of the solutions, from cells that students do not get.
    return sorted([*solved.items(), *code], key=lambda pair: pair[0])


def rehearse(lesson: OwnLesson) -> None:
    """Run the handout with the solutions in it, and add any failure to the teacher's mistakes."""
    if failure := first_error(lesson, is_solved=True):
        number, error = failure
        lesson.mistakes.by_cell[number] = error


def first_error(lesson: OwnLesson, is_solved: bool) -> tuple[int, UserError] | None:
    """Run the handout in a fresh folder. Return the first cell that goes wrong, and why."""
    with lesson.surroundings.entered(_SolvedSession if is_solved else Session) as session:
        shell = _new_shell(session.folder)
        for number, text in _code_of(lesson, is_solved):
            may_fail = FAILS_ON_PURPOSE in lesson.cells[number - 1].tags
            if (error := _run_cell(shell, text)) and not may_fail:
                return number, error
    if not is_solved:
        return None
    for name, number in lesson.solution_cells.items():
        if name not in session.passed:
            return number, UserError("handout_check_fails", name=name)
    return _check_of_a_dropped_exercise(lesson, session.passed)


def _check_of_a_dropped_exercise(lesson: OwnLesson, kept: set[str]) -> tuple[int, UserError] | None:
    """An adapted lesson may have dropped a built-in exercise, and yet still check it."""
    built_in_lessons = lesson.surroundings.catalogue.base.lessons
    dropped = set(built_in_lessons.get(lesson.name, ())) - kept
    for cell in lesson.cells:
        for step in lesson.steps_in(cell):
            if step.checks in dropped and step not in lesson.privacy.removed:
                return cell.number, UserError("waits_for_nothing", name=step.checks)
    return None


def _run_cell(shell: _Shell, text: str) -> UserError | None:
    """Run one cell. Return an error if it stops, or if it deletes a name such as `check`."""
    imported = [name for name in ALWAYS_IMPORTED if name in shell.user_ns]
    run = partial(shell.run_cell, text, silent=True)
    result, _, fault = guarded(run, CELL_MULTIPLIER, may_repeat=False)
    error = result and (result.error_before_exec or result.error_in_exec)
    if isinstance(error, KeyboardInterrupt):
        raise error
    if isinstance(error, UserError):
        return error
    if error and not fault:
        fault = fault_from_error(error)
    if fault and fault.kind != "asks_for_input":
        return UserError("handout_stops", error=fault.summary)
    deleted = [name for name in imported if name not in shell.user_ns]
    return UserError("handout_loses_a_name", name=deleted[0]) if deleted else None
