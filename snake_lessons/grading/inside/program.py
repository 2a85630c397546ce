"""Runs a notebook's code one statement at a time, so that one failure loses nothing else."""

import __future__

import ast
import random
import re
import time
from collections import defaultdict
from collections.abc import Callable
from typing import Any, NoReturn

from snake_lessons.checking.characters import explain, lookalikes_in
from snake_lessons.checking.faults import Fault
from snake_lessons.checking.guard import guarded
from snake_lessons.checking.source import has_no_code, remember_lines
from snake_lessons.exercises import EXERCISES
from snake_lessons.grading.inside.cells import as_python
from snake_lessons.grading.inside.kit import Kit
from snake_lessons.grading.messages import Job

# After this many seconds or lost statements, only statements that call nothing are run.
PATIENCE, MOST_LOST = 10, 8
MOST_TROUBLES = 10
_DEFINITIONS = ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom

Send = Callable[..., None]


class Spoilt(BaseException):
    """What just ran may still hold the memory, so the rest needs a fresh process."""


def spoils(fault: Fault | None) -> bool:
    return bool(fault and (fault.endless or fault.summary.startswith("MemoryError")))


class Program:
    """`lost` names the statements that ended an earlier process, each with its cause."""

    def __init__(self, kit: Kit, lost: dict[str, str], send: Send) -> None:
        self.namespace = kit.new_namespace()
        self.troubles: list[tuple[str, str]] = []  # the code that did not run, and why
        self.versions: dict[str, dict[str, int]] = defaultdict(dict)  # an answer's, by cell
        # For each answer, what the names meant at the end of the cell that last defined it.
        self.as_written: dict[str, dict[str, Any]] = {}
        self._kit, self._lost, self._send = kit, lost, send
        self._deadline = time.monotonic() + (PATIENCE if len(lost) < MOST_LOST else -1)

    def run_cell(self, number: int, source: str) -> None:
        if not self._begin(f"Cell {number}", source):
            return
        try:
            text, tree = as_python(source)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            self.troubles.append((source, _syntax_trouble(number, source, error)))
            return
        filename, lines = f"<cell {number}>", text.split("\n")
        remember_lines(filename, text)
        for statement in tree.body:
            place = f"Cell {number}, line {statement.lineno}"
            place += f", column {statement.col_offset + 1}" if statement.col_offset else ""
            code = "\n".join(lines[statement.lineno - 1 : statement.end_lineno])
            if self._is_wanted(statement, number) and self._begin(place, code):
                fault = self._run(statement, filename, code)
                if fault and spoils(fault):
                    self._give_up(fault)
                if fault:
                    self.troubles.append((code, f"{place}, stopped with {fault.summary}"))
        for name in EXERCISES.keys() & self.namespace.keys():
            answer = self.namespace[name]
            if callable(answer) and self.as_written.get(name, {}).get(name) is not answer:
                self.as_written[name] = dict(self.namespace)

    def trouble_with(self, name: str) -> tuple[str, str] | None:
        return next((each for each in reversed(self.troubles) if defines(name, each[0])), None)

    def _begin(self, place: str, code: str) -> bool:
        if place in self._lost:
            self.troubles.append((code, f"{place}, was skipped. {self._lost[place]}"))
            return False
        self._send(statement=place)
        return True

    def _is_wanted(self, statement: ast.stmt, number: int) -> bool:
        if isinstance(statement, ast.FunctionDef | ast.ClassDef) and statement.name in EXERCISES:
            if has_no_code(statement) or EXERCISES[statement.name].is_starter(statement):
                return statement.name not in self.namespace  # a starter replaces no answer
            self.versions[statement.name][ast.dump(statement)] = number
        if isinstance(statement, _DEFINITIONS) or time.monotonic() < self._deadline:
            return True
        calls = any(isinstance(node, ast.Call) for node in ast.walk(statement))
        return isinstance(statement, ast.Assign | ast.AnnAssign) and not calls

    def _run(self, statement: ast.stmt, filename: str, code: str) -> Fault | None:
        def run() -> None:
            flags = __future__.annotations.compiler_flag
            exec(compile(ast.Module([statement], []), filename, "exec", flags), self.namespace)

        self._kit.is_ready = bool(re.search(r"\b(def|class)\b", code))
        is_import = isinstance(statement, ast.Import | ast.ImportFrom)
        return guarded(run, 3 if is_import else 0.2 if self._lost else 1).fault

    def _give_up(self, fault: Fault) -> NoReturn:
        self._send(cause="It ran for too long." if fault.endless else "It used too much memory.")
        raise Spoilt


def run_notebook(job: Job, send: Send) -> tuple[Kit, Program]:
    random.seed(job.seed)
    kit = Kit(job.lesson)
    program = Program(kit, job.lost, send)
    for number, source in job.code:
        program.run_cell(number, source)
    send(troubles=[trouble for _, trouble in program.troubles[:MOST_TROUBLES]])
    return kit, program


def defines(name: str, code: str) -> bool:
    return bool(re.search(rf"\b(def|class)\s+{name}\b|^{name}\s*=", code, re.MULTILINE))


def _syntax_trouble(number: int, source: str, error: BaseException) -> str:
    if not isinstance(error, SyntaxError):
        return f"Cell {number} could not be read by Python: {type(error).__name__}."
    line = source.split("\n")[(error.lineno or 1) - 1 :][:1]
    sentences = [
        f"Cell {number} has a syntax error on line {error.lineno or 1}, so none of it ran.",
        f"{type(error).__name__}: {error.msg}, in `{''.join(line).strip()[:100]}`.",
        *(explain(*found) for found in lookalikes_in(source)[:1]),
    ]
    return " ".join(sentences)
