"""Reads a teacher's own notebook, and runs it to learn its exercises."""

import __future__

import ast
import builtins
import difflib
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import snake_lessons
from snake_lessons.checking.catalogue import Catalogue
from snake_lessons.checking.cells import as_python
from snake_lessons.checking.seam import guarded
from snake_lessons.checking.source import remember_lines
from snake_lessons.checking.transport import Data
from snake_lessons.checking.verdict import Verdict
from snake_lessons.locale import kind_of
from snake_lessons.student.session import Session
from snake_lessons.teaching.authoring import tasks
from snake_lessons.teaching.authoring.markers import (
    BEGIN,
    END,
    SOLUTION_ONLY,
    placeholder_for,
    split_answer,
)
from snake_lessons.teaching.grading.messages import PATIENT_SHARE
from snake_lessons.workspace.errors import UserError
from snake_lessons.workspace.handouts import ALWAYS_IMPORTED
from snake_lessons.workspace.notebooks import Cell

NEARLY = 0.88  # the likeness of a misspelt marker
_FAILS_ON_PURPOSE = "raises-exception"  # Jupyter's tag


class SourceCell(NamedTuple):
    """Cells are numbered from 1. Neither text has the markers."""

    number: int
    cell: Cell
    starter: str
    answer: str

    @property
    def tags(self) -> list[object]:
        match self.cell.stored:
            case {"metadata": {"tags": [*tags]}}:
                return tags
        return []

    @property
    def is_code(self) -> bool:
        return self.cell.kind == "code"

    @property
    def is_solution_only(self) -> bool:
        return SOLUTION_ONLY in self.tags

    @property
    def has_markers(self) -> bool:
        return self.answer != self.cell.source


class Run(NamedTuple):
    tasks: list[tuple[int, tasks.Task]]  # each with its cell
    data: dict[str, Data]  # worked out at that cell, since a later one may change a constant
    brought: list[str]


@contextmanager
def in_cell(notebook: str, number: int) -> Iterator[None]:
    """Adds the place to an author's mistake."""
    try:
        yield
    except (UserError, SyntaxError) as error:
        raise UserError("cell_unbuildable", name=notebook, number=number, error=error) from error


def source_cells(notebook: str, cells: list[Cell]) -> list[SourceCell]:
    found = []
    for number, cell in enumerate(cells, 1):
        with in_cell(notebook, number):
            texts = split_answer(cell.source, placeholder_for(cell.kind))
            _refuse_what_would_leak(SourceCell(number, cell, *texts))
        found.append(SourceCell(number, cell, *texts))
    return found


def _refuse_what_would_leak(cell: SourceCell) -> None:
    """A mark that is nearly right marks nothing, and students would get what it was to hide."""
    for line in (line.strip() for line in cell.answer.split("\n") if line.lstrip().startswith("#")):
        if line.upper().strip("# ").startswith("BEGIN HIDDEN TESTS"):
            raise UserError("nbgraders_marker")
        for marker in difflib.get_close_matches(line.upper(), [BEGIN, END], 1, NEARLY):
            raise UserError("unexpected_marker", expected=marker, found=line)
    for tag in (str(tag) for tag in cell.tags if tag != SOLUTION_ONLY):
        if tag.lower().startswith("solution"):
            raise UserError("misspelt_tag", found=tag, expected=SOLUTION_ONLY)
    if not cell.is_code and cell.cell.source.count(BEGIN) > 1:
        raise UserError("two_questions_in_a_cell")


def compiled(statement: ast.stmt, filename: str = "") -> Any:
    flags = __future__.annotations.compiler_flag
    return compile(ast.Module([statement], []), filename, "exec", flags)


def run(
    notebook: str,
    cells: list[SourceCell],
    catalogue: Catalogue,
    earlier: Mapping[str, Callable[..., Any]],
    seed: int,
) -> Run:
    """`earlier` are the solutions of the course's notebooks before this one."""
    found = Run([], {}, [])
    names = {name: getattr(snake_lessons, name) for name in ALWAYS_IMPORTED}
    names |= {"__name__": "__main__", "__builtins__": vars(builtins) | _OF_A_KERNEL}

    def lend(name: str) -> Callable[..., Any]:
        found.brought.append(name)
        return earlier.get(name) or catalogue.model(name)

    with _session_in_an_empty_folder(catalogue) as session:
        session.saved_code.lend = lend
        for each in (each for each in cells if each.is_code):
            with in_cell(notebook, each.number):
                _run_cell(each, f"<{notebook}, cell {each.number}>", names)
                for task in (data["task"] for data in tasks.being_written(session)):
                    if any(task is old for _, old in found.tasks):
                        continue
                    if (name := task.solution.__name__) in found.data:
                        raise UserError("declared_twice", name=name)
                    found.tasks.append((each.number, task))
                    found.data[name] = tasks.data_of(task, seed)
    return found


_OF_A_KERNEL = dict.fromkeys(["display", "get_ipython", "help"], lambda *things, **options: None)


@contextmanager
def _session_in_an_empty_folder(catalogue: Catalogue) -> Iterator[Session]:
    """A student gets only the notebook, so it must work with no other file."""
    usual = Session.current
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, chdir(folder):
        Session.current = Session(
            catalogue, Path(folder), judge=lambda exercise, _: Verdict(exercise.name, "passed", "")
        )
        try:
            yield Session.current
        finally:
            Session.current = usual


def _run_cell(cell: SourceCell, filename: str, names: dict[str, Any]) -> None:
    may_fail = _FAILS_ON_PURPOSE in cell.tags
    try:
        text, tree = as_python(cell.cell.source)
    except SyntaxError as error:
        if may_fail:
            return
        raise UserError("cell_stopped", line=error.lineno, error=error.msg) from error
    remember_lines(filename, text)
    for statement in tree.body:

        def refusal(statement: ast.stmt = statement) -> UserError | None:
            try:
                exec(compiled(statement, filename), names)
            except UserError as error:
                return error
            except ValueError as error:
                if error.args and kind_of(error.args[0]) == "no_such_exercise":
                    return UserError("not_an_exercise_yet", name=error.args[0].values["name"])
                raise
            return None

        refused, _, fault = guarded(refusal, PATIENT_SHARE, may_repeat=False)
        if refused:
            raise refused
        if fault and fault.kind == "interrupted":
            raise KeyboardInterrupt
        if fault and (may_fail or fault.kind == "asks_for_input"):
            return
        if fault:
            kind = "cell_needs_a_file" if fault.kind == "no_such_file" else "cell_stopped"
            raise UserError(kind, line=statement.lineno, error=fault.summary)
