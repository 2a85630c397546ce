"""Runs a submitted notebook one statement at a time, so that one failure loses nothing else.

This folder is the part of the grader that shares a process with a submission. `process` starts it,
and then the `marker` judges built-in exercises, the `answerer` makes calls for a teacher's own,
`tryout` plays a student's own game, or the `pilot` plays in a tournament.

A *moment* is a snapshot of the notebook's variables. A *lost* statement has ended an earlier
process, and is not run again. *At home* means on the student's own computer.
"""

import ast
import base64
import builtins
import functools
import random
import sys
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from time import process_time
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

import snake_lessons
from snake_lessons.engine.calls import CHANGEABLE, guarded, snapshot
from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.engine.check import Calls, noting_calls
from snake_lessons.engine.exercise import Exercise
from snake_lessons.engine.faults import Fault
from snake_lessons.engine.limits import is_too_much
from snake_lessons.engine.source import (
    KERNEL_NAMES,
    Definition,
    as_python,
    compiled,
    defined_in,
    globals_used,
    has_no_code,
    names_defined,
    names_set_by,
    remember_lines,
    text_of,
)
from snake_lessons.engine.syntax_errors import causes_of
from snake_lessons.engine.verdict import Verdict
from snake_lessons.locale import Joined, Message
from snake_lessons.notebook.session import Session
from snake_lessons.teacher.grade.protocol import (
    MOST_CHECKS,
    PATIENT_MULTIPLIER,
    Channel,
    Job,
    Work,
    words_as_data,
)

# Past either of these two limits, only the statements that define or check something are run.
SHARE_FOR_ALL_STATEMENTS = 5  # times the processor time that one call is allowed
MOST_LOST = 8  # statements
SHARE_AFTER_A_LOSS = 0.2  # times that allowance, for each statement, once one has been lost
MOST_TROUBLES = 10  # messages about code that did not run
LONGEST_QUOTED_LINE = 100  # characters


def new_namespace(
    catalogue: Catalogue, work: Work, judge: Callable[[Exercise, dict[str, Any]], Verdict]
) -> dict[str, Any]:
    """Set up a submission's files and session, and return its globals. `check` calls `judge`."""
    folder = Path.cwd()
    for name, content in work.files.items():
        with suppress(OSError, ValueError):  # this system may not allow the name
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(base64.b64decode(content))
    sys.path.insert(0, str(folder))
    sys.dont_write_bytecode = True

    def lend(name: str) -> Callable[..., Any]:
        # `bring` gets the model. At home it may have got the student's function, which is allowed
        # to return the board as well as change it.
        model = catalogue.model(name)
        may_be_the_students = name in work.brought or not work.ran_in_order
        works_in_place = getattr(model, "__annotations__", {}).get("return") == "None"
        return _returning_its_list(model) if may_be_the_students and works_in_place else model

    Session.current = Session(catalogue, folder, screen=None, judge=judge)
    Session.current.saved_code.lend = lend
    vars(builtins).update(KERNEL_NAMES, exit=sys.exit, quit=sys.exit)
    for name in [name for name in sys.modules if name == "json" or name.startswith("json.")]:
        del sys.modules[name]  # a submission gets its own, and so cannot change the replies
    sys.modules["__main__"] = main = ModuleType("__main__")
    if not work.ran_in_order:  # its set-up cell may have been run, and then deleted
        exercises = catalogue.lessons[work.lesson]
        earlier = [name for name in catalogue.before(exercises[0]) if name not in exercises]
        vars(main).update({name: getattr(snake_lessons, name) for name in snake_lessons.__all__})
        vars(main).update({name: lend(name) for name in earlier}, random=random)
    random.seed(0)
    return vars(main)


def _returning_its_list(model: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(model)
    def lent(*arguments: Any, **options: Any) -> Any:
        model(*arguments, **options)
        return arguments[0] if arguments and isinstance(arguments[0], list) else None

    vars(lent)["is_lenient"] = True
    return lent


def is_lenient(function: object) -> bool:
    """Is this a substitute that returns its list, where the kit's own returns nothing?"""
    return isinstance(function, FunctionType) and "is_lenient" in vars(function)


def keep_the_kit() -> Callable[[], None]:
    """Save this package's globals and the built-ins. Return a function that restores them."""
    names = [name for name in sys.modules if name.startswith(("snake_lessons", "builtins"))]
    kept = [(vars(sys.modules[name]), dict(vars(sys.modules[name]))) for name in names]

    def restore() -> None:
        for module_globals, saved in kept:
            module_globals.update(saved)

    return restore


class Trouble(NamedTuple):
    """Code that failed or was skipped, and the names that may be unset or wrong as a result."""

    code: str
    names: set[str]
    message: str = ""  # empty if the grader left it out, to save time
    may_have_run_at_home: bool = True

    @property
    def was_skipped(self) -> bool:
        return not self.message


def cause_to_restart(fault: Fault | None) -> str:
    """Name the cause if this fault needs a fresh process, as when a call still holds memory."""
    causes = {"endless": "too_long", "stalled": "stood_still", "out_of_memory": "too_much_memory"}
    return causes.get(fault.kind, "") if fault else ""


def needs_home(fault: Fault) -> bool:
    """Whether a fault may come of lacking the student's own packages, files or keyboard."""
    return fault.kind in ("no_such_module", "no_such_file", "asks_for_input")


class Program:
    """A submitted notebook's code, and what went wrong or was skipped when it ran."""

    def __init__(
        self, catalogue: Catalogue, namespace: dict[str, Any], job: Job, channel: Channel
    ) -> None:
        self.namespace = namespace
        self.troubles: list[Trouble] = []
        # For each exercise, every definition of its answer, with the number of its cell.
        self.versions: dict[str, dict[Definition, int]] = defaultdict(dict)
        # For each answer, the moment at the end of the cell that last defined it.
        self.as_written: dict[str, dict[str, Any]] = {}
        self.calls_behind: dict[str, Calls] = {}  # for each variable, the calls that made its value
        self._catalogue, self._job, self._channel = catalogue, job, channel
        self._seconds = 0.0  # spent on statements that are not essential

    def run(self) -> None:
        for number, source in self._job.work.code:
            self._run_cell(number, source)
            for name in self._job.exercises:
                self._snapshot_if_redefined(name)
        self._channel.begin("")
        messages = [trouble.message for trouble in self.troubles if trouble.message]
        self._channel.send(troubles=list(map(words_as_data, messages[:MOST_TROUBLES])))

    def trouble_with(self, name: str) -> Trouble | None:
        """Return the last failed code that would have set or changed this name."""
        failures = (trouble for trouble in reversed(self.troubles) if not trouble.was_skipped)
        return next((trouble for trouble in failures if name in trouble.names), None)

    def later_moments(self, name: str) -> list[dict[str, Any]]:
        """Return the moments after the answer's cell and at the end, or none with no answer."""
        as_written = self.as_written.get(name, {})
        answer = as_written.get(name)
        if not self._catalogue[name].is_attempted(answer):
            return []
        return [as_written, self.namespace | {name: answer}]

    def _snapshot_if_redefined(self, name: str) -> None:
        answer = self.namespace.get(name)
        earlier = self.as_written.get(name, {}).get(name)
        if not callable(answer) or answer is earlier:
            return
        # A function that was imported or brought never replaces one that the notebook defines.
        if defined_in(self.namespace, answer) or not defined_in(self.namespace, earlier):
            self.as_written[name] = snapshot(self.namespace, answer)

    def _run_cell(self, cell: int, source: str) -> None:
        try:
            if f"{cell}" in self._job.lost:
                raise MemoryError  # merely reading it ended an earlier process
            if cell not in self._job.work.given:
                self._channel.begin(f"{cell}")
            text, tree = as_python(source)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            message = _why_unreadable(cell, source, error)
            names = set(names_defined(source))
            self.troubles.append(Trouble(source, names, message, may_have_run_at_home=False))
            return
        remember_lines(f"<cell {cell}>", text)
        for statement in tree.body:
            if not self._would_replace_an_answer(statement, cell):
                self._run_or_skip(statement, cell, text_of(statement, text))

    def _would_replace_an_answer(self, statement: ast.stmt, cell: int) -> bool:
        """Say whether this is an empty starter below an answer. Add any other to `versions`."""
        if not isinstance(statement, Definition):
            return False
        if statement.name == self._job.project:
            return has_no_code(statement) and statement.name in self.namespace
        if statement.name not in self._job.exercises:
            return False
        if has_no_code(statement) or self._catalogue[statement.name].is_starter(statement):
            return statement.name in self.namespace
        self.versions[statement.name][statement] = cell
        return False

    def _run_or_skip(self, statement: ast.stmt, cell: int, code: str) -> None:
        job, place = self._job, {"cell": cell, "line": statement.lineno}
        step = f"{cell}:{statement.lineno}:{statement.col_offset}"
        is_given = cell in job.work.given
        is_essential = _is_essential(statement, is_given)
        if step in job.lost:
            message = Message("statement_lost", **place, cause=Message(job.lost[step]))
            self.troubles.append(Trouble(code, self._names_touched(statement), message))
            return
        if not is_essential and ((is_given and not job.is_patient) or self._has_run_enough()):
            self.troubles.append(Trouble(code, set(names_set_by(statement))))
            return
        self._channel.begin(step)
        share = SHARE_AFTER_A_LOSS if job.lost else 1
        if job.is_patient and not is_given:
            share = PATIENT_MULTIPLIER
        start = process_time()
        fault = self._run(statement, cell, share)
        if not is_essential:
            self._seconds += process_time() - start
        if cause := cause_to_restart(fault):
            self._channel.leave(cause=cause)
        if fault:
            message = Message("statement_failed", **place, error=fault.summary)
            earlier = [trouble for trouble in self.troubles if fault.name in trouble.names]
            # If it lacks a name only because we skipped a statement, it counts as skipped too.
            is_our_doing = any(trouble.was_skipped for trouble in earlier)
            at_home = needs_home(fault) or any(trouble.may_have_run_at_home for trouble in earlier)
            names = self._names_touched(statement)
            self.troubles.append(Trouble(code, names, "" if is_our_doing else message, at_home))

    def _has_run_enough(self) -> bool:
        share = SHARE_FOR_ALL_STATEMENTS * (PATIENT_MULTIPLIER if self._job.is_patient else 1)
        return len(self._job.lost) >= MOST_LOST or is_too_much(self._seconds, share)

    def _run(self, statement: ast.stmt, cell: int, share: float) -> Fault | None:
        def run() -> None:
            exec(compiled(statement, f"<cell {cell}>"), self.namespace)

        if not isinstance(statement, ast.Assign) or _is_essential(statement, is_given=False):
            return guarded(run, share, may_repeat=False).fault
        # An answer must not pass by returning a value that the kit's own solution worked out.
        with noting_calls() as calls:
            self.calls_behind |= dict.fromkeys(names_set_by(statement), calls)
            return guarded(run, share, may_repeat=False).fault

    def _names_touched(self, statement: ast.stmt) -> set[str]:
        """The names that a statement sets, and the lists that it or its functions may fill."""
        mentioned = [node.id for node in ast.walk(statement) if isinstance(node, ast.Name)]
        values = {name: self.namespace.get(name) for name in mentioned}
        for value in list(values.values()):
            values |= globals_used(value)
        changeable = [name for name, value in values.items() if isinstance(value, CHANGEABLE)]
        return {*names_set_by(statement), *changeable}


def run_noting_checks(
    catalogue: Catalogue, job: Job, channel: Channel
) -> tuple[Program, dict[str, list[dict[str, Any]]]]:
    """Run a notebook without judging. Also return, by exercise, the moments of its last checks."""
    at_checks: dict[str, list[dict[str, Any]]] = {}

    def note(exercise: Exercise, names: dict[str, Any]) -> Verdict:
        moments = [*at_checks.get(exercise.name, []), snapshot(names, names.get(exercise.name))]
        at_checks[exercise.name] = moments[-MOST_CHECKS:]
        return Verdict(exercise.name, "not_attempted", "")

    program = Program(catalogue, new_namespace(catalogue, job.work, note), job, channel)
    program.run()
    return program, at_checks


def _is_essential(statement: ast.stmt, is_given: bool) -> bool:
    """Say whether a statement defines or checks something. `is_given`: the lesson wrote it."""
    match statement:
        case ast.Import([ast.alias(module), *_]) | ast.ImportFrom(str(module)):
            package = module.partition(".")[0]
            return not is_given or package in sys.stdlib_module_names or package == "snake_lessons"
        case ast.Expr(ast.Call(ast.Name("check"))) | ast.Assign(value=ast.Call(ast.Name("bring"))):
            return True
        case ast.Assign() | ast.AnnAssign():
            return not any(isinstance(node, ast.Call) for node in ast.walk(statement))
    return isinstance(statement, Definition)


def _why_unreadable(cell: int, source: str, error: BaseException) -> str:
    if not isinstance(error, SyntaxError):
        return Message("cell_unreadable", cell=cell, error=type(error).__name__)
    line = error.lineno or 1
    code = "".join(source.split("\n")[line - 1 : line]).strip()[:LONGEST_QUOTED_LINE]
    summary = f"{type(error).__name__}: {error.msg}"
    message = Message("syntax_error", cell=cell, line=line, error=summary, code=code)
    return Joined(message, *causes_of(error, source)[:1])
