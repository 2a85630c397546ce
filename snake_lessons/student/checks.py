"""check, hint, solution, ready and bring."""

import ast
import inspect
import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from snake_lessons.checking.borrowing import borrowed_by, is_the_kits
from snake_lessons.checking.cells import Definition, parse_cell
from snake_lessons.checking.exercise import Exercise
from snake_lessons.checking.limits import is_metered, off_the_meter
from snake_lessons.checking.source import defined_in, definition_of, globals_used, is_unwritten
from snake_lessons.checking.verdict import Verdict
from snake_lessons.locale import Message
from snake_lessons.mistakes import assess
from snake_lessons.mistakes.functions import misspelling
from snake_lessons.student.cell_help import last_run
from snake_lessons.student.session import Name, Session
from snake_lessons.workspace.notebooks import notebook_at


def check(session: Session, namespace: dict[str, Any], wanted: Name) -> None:
    """Judge an answer, keep what came of it, and show that."""
    exercise = session.catalogue[session.name_of(wanted)]
    name, answer = exercise.name, namespace.get(exercise.name)
    if session.screen and is_metered():  # this call of check has slipped into an answer
        return
    verdict = (session.judge or verdict_for)(exercise, namespace)
    if verdict.status == "passed":
        session.passed.add(name)
    if not session.screen:
        return

    note = ""
    is_theirs = defined_in(namespace, answer)
    if verdict.status == "passed" and is_theirs:
        note = session.saved_code.save(name, namespace)
    elif verdict.status == "passed" and is_the_kits(exercise, answer):
        note = Message("the_kits_own")
    elif verdict.status == "failed":
        code_now = [answer, *filter(callable, globals_used(answer).values())]
        note = Message("same_code") if session.last_failed.get(name) == code_now else ""
        session.last_failed[name] = code_now
    if is_theirs and verdict.status in ("passed", "failed"):
        session.progress.record(name, verdict.status)

    if verdict.status != "passed" and (stale := _stale_code(exercise, namespace, session.folder)):
        verdict = replace(verdict, mistake=stale[0], diagnosis=stale[1])
    session.screen.verdict(verdict, exercise, note, session.course().solutions)
    session.on_verdict(verdict)


def verdict_for(exercise: Exercise, namespace: dict[str, Any], seed: int = 0) -> Verdict:
    """The one road to a verdict. The grader takes it too, with a seed that adds further cases."""
    verdict = assess(exercise, namespace, seed)
    if verdict.status != "passed" or is_the_kits(exercise, namespace[exercise.name]):
        return verdict
    if name := borrowed_by(exercise, namespace):
        return borrowed(exercise, name)
    return verdict


def borrowed(exercise: Exercise, name: str) -> Verdict:
    message = Message("borrowed_answer", name=name)
    return Verdict(exercise.name, "failed", message, mistake="borrowed_answer")


def show_progress(session: Session) -> None:
    if session.screen:
        names, status = session.catalogue.lessons, session.progress.status
        lessons = session.course().lessons
        session.screen.progress(
            {key: {name: status(name) for name in names[key]} for key in lessons}
        )


def hint(session: Session, wanted: Name) -> None:
    name = session.name_of(wanted)
    session.hints_given[name] += 1
    hints = session.catalogue[name].hints
    given = hints[: session.hints_given[name]]
    if len(given) < len(hints):
        ending = Message("another_hint")
    else:
        ending = Message(
            "see_solution" if session.course().solutions else "ask_for_help", name=name
        )
    numbered = [f"{number}. {text}" for number, text in enumerate(given, 1)]
    session.note(Message("hints_for", name=name), "\n".join([*numbered, ending]))


def solution(session: Session, wanted: Name) -> None:
    name = session.name_of(wanted)
    if session.course().solutions:
        source = inspect.getsource(session.catalogue.model(name)).rstrip()
        session.note(Message("one_way", name=name), Message("read_then_write"), source)
    else:
        session.note(Message("try_a_hint", name=name), Message("ask_for_help"))


def ready(session: Session, namespace: dict[str, Any], wanted: Iterable[Name]) -> bool:
    names = map(session.name_of, wanted)
    return not session.is_waiting_for({name: namespace.get(name) for name in names})


def bring(session: Session, wanted: Name) -> Callable[..., Any]:
    with off_the_meter():
        brought = session.saved_code.bring(session.name_of(wanted))
    if not session.saved_code.loading:
        print(brought.whose)
    return brought.function


def _stale_code(
    exercise: Exercise, namespace: dict[str, Any], folder: Path
) -> tuple[str, str] | None:
    """The mistake and its explanation, if Python knows other code than the student thinks."""
    name, answer = exercise.name, namespace.get(exercise.name)
    opening = f"{exercise.keyword} {name}"
    if name in last_run and last_run[name].failed:
        return "not_run", Message("cell_failed", opening=opening)
    if (answer is None or is_unwritten(answer)) and (text := misspelling(exercise, namespace)):
        return "misspelt_name", text
    if name in last_run and _edited_since_it_ran(name, answer, folder):
        return "not_run", Message("cell_not_run", opening=opening)
    return None


def _edited_since_it_ran(name: str, answer: object, folder: Path) -> bool:
    """The kernel cannot see the page, but it can read what JupyterLab has saved."""
    path = folder / Path(os.environ.get("JPY_SESSION_NAME", "")).name
    running, notebook = definition_of(answer), notebook_at(path)
    if not running or not notebook or path.stat().st_mtime <= last_run[name].time:
        return False
    saved = {
        ast.dump(node)
        for cell in notebook.cells
        for node in parse_cell(cell.source).body
        if cell.kind == "code" and isinstance(node, Definition) and node.name == name
    }
    return bool(saved) and ast.dump(running[1]) not in saved
