"""check, hint, solution, ready and bring."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from snake_lessons.checking.exercise import Exercise
from snake_lessons.checking.source import defined_in, globals_used
from snake_lessons.checking.verdict import Verdict
from snake_lessons.exercises import LESSONS
from snake_lessons.mistakes import assess
from snake_lessons.student.session import (
    Name,
    callers_names,
    exercise_called,
    is_waiting_for,
    session,
    unwritten,
)
from snake_lessons.student.unrun import stale_code
from snake_lessons.views.feedback import (
    ASK_FOR_HELP,
    SEE_SOLUTION,
    show_note,
    show_progress,
    show_verdict,
)

SAME_CODE = (
    "This is the same code as at your last check. If you have edited it, run its cell first."
)


def check(exercise: Name | None = None) -> None:
    """Try your function, and show the smallest case that goes wrong. check() shows progress."""
    if exercise is None:
        status = session.progress.status
        lessons = session.course().lessons
        show_progress(
            {key: {each.name: status(each.name) for each in LESSONS[key]} for key in lessons}
        )
        return
    found, namespace = exercise_called(exercise), callers_names()
    name, answer = found.name, namespace.get(found.name)
    verdict, note = _verdict(found, namespace), ""
    is_theirs = defined_in(namespace, answer)
    if verdict.status == "passed" and is_theirs:
        note = session.saved_code.save(name, namespace)
    elif verdict.status == "failed":
        code_now = [answer, *filter(callable, globals_used(answer).values())]
        note = SAME_CODE if session.last_failed.get(name) == code_now else ""
        session.last_failed[name] = code_now
    show_verdict(verdict, found, note, session.course().solutions)
    if is_theirs and verdict.status != "not_attempted":
        session.progress.record(name, verdict.status)
    session.on_verdict(verdict)


def _verdict(exercise: Exercise, namespace: dict[str, Any]) -> Verdict:
    name = exercise.name
    missing = unwritten({name: namespace.get(name)})
    if missing and name not in missing:
        message = f"It calls `{missing[0]}`, which has no code yet. Write that one first."
        return Verdict(name, "failed", message, mistake="wrong_helper")
    verdict = assess(exercise, namespace)
    if verdict.status != "passed" and (stale := stale_code(name, namespace)):
        return replace(verdict, mistake=stale[0], diagnosis=stale[1])
    return verdict


def hint(exercise: Name) -> None:
    """Show a hint. Each time you ask, you get one more."""
    found = exercise_called(exercise)
    session.hints_given[found.name] += 1
    hints = found.hints[: session.hints_given[found.name]]
    if len(hints) < len(found.hints):
        ending = "Run this cell again for another hint."
    else:
        ending = SEE_SOLUTION.format(found.name) if session.course().solutions else ASK_FOR_HELP
    numbered = [f"{number}. {text}" for number, text in enumerate(hints, 1)]
    show_note(f"Hints for `{found.name}`", "\n".join([*numbered, ending]))


def solution(exercise: Name) -> None:
    """Show one way to write the function."""
    found = exercise_called(exercise)
    if not session.course().solutions:
        show_note(f'Try `hint("{found.name}")` or `replay("{found.name}")`.', ASK_FOR_HELP)
        return
    show_note(
        f"One way to write `{found.name}`",
        "Read it until each line makes sense. Then scroll it out of sight and write your own.",
        inspect.getsource(found.model).rstrip(),
    )


def ready(*exercises: Name) -> bool:
    """Are these functions written? If not, say which ones the cell is waiting for."""
    namespace = callers_names()
    names = [exercise_called(exercise).name for exercise in exercises]
    return not is_waiting_for({name: namespace.get(name) for name in names})


def bring(exercise: Name) -> Callable[..., Any]:
    """Fetch a function from an earlier lesson: yours if it passed, or else the kit's."""
    brought = session.saved_code.bring(exercise_called(exercise).name)
    if not session.saved_code.is_loading:
        print(brought.whose)
    return brought.function
