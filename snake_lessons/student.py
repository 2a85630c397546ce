"""The functions that a lesson's cells call."""

import difflib
import inspect
import numbers as number_types
import sys
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

from snake_lessons import reference
from snake_lessons.board import Board
from snake_lessons.checking.exercise import Exercise
from snake_lessons.checking.runner import judge_answer
from snake_lessons.checking.source import globals_used, is_unwritten
from snake_lessons.checking.verdict import Verdict
from snake_lessons.exercises import EXERCISES, LESSON_OF
from snake_lessons.views.canvas import Canvas
from snake_lessons.views.feedback import SEE_SOLUTION, show_note, show_verdict
from snake_lessons.views.game import Rules
from snake_lessons.views.look import theme_from
from snake_lessons.views.player import Player
from snake_lessons.views.showing import show

__all__ = ["Canvas", "bring", "check", "hint", "play", "ready", "show", "solution"]

Name = str | Callable[..., Any]

SHORTEST_DELAY, LONGEST_DELAY = 10, 10_000

verdict_listeners: list[Callable[[Verdict], None]] = []
_hints_given: Counter[str] = Counter()


def _notebook() -> dict[str, Any]:
    """The names of the cell that called the function that calls this."""
    return sys._getframe(2).f_globals


def _exercise(name: Name) -> Exercise:
    wanted = str(getattr(name, "__name__", name))
    if wanted in EXERCISES:
        return EXERCISES[wanted]
    [nearest] = difflib.get_close_matches(wanted, EXERCISES, n=1, cutoff=0)
    raise ValueError(f'There is no exercise called "{wanted}". Did you mean "{nearest}"?')


def _unwritten(functions: Mapping[str, object]) -> list[str]:
    """Those of the functions, and of the exercises that they call, that have no code yet."""
    used = dict(functions)
    for function in functions.values():
        used |= {name: each for name, each in globals_used(function).items() if name in EXERCISES}
    return [name for name, function in used.items() if function is None or is_unwritten(function)]


def _waiting_for(functions: Mapping[str, object]) -> bool:
    missing = _unwritten(functions)
    if missing:
        names = ", ".join(f"`{name}`" for name in missing)
        text = "Write that code and run its cell. Then run this cell again."
        show_note(f"This cell is waiting for {names}.", text, tone="not_attempted")
    return bool(missing)


def check(exercise: Name) -> None:
    """Try your function on many cases, and show the smallest one that goes wrong."""
    found, notebook = _exercise(exercise), _notebook()
    name = found.name
    missing = _unwritten({name: notebook.get(name)})
    if missing and name not in missing:
        message = f"It calls `{missing[0]}`, which has no code yet. Write that one first."
        verdict = Verdict(name, "failed", message)
    else:
        verdict = judge_answer(found, notebook)
    show_verdict(verdict, found.hints)
    for listener in verdict_listeners:
        listener(verdict)


def hint(exercise: Name) -> None:
    """Show a hint. Each time you ask, you get one more."""
    found = _exercise(exercise)
    _hints_given[found.name] += 1
    hints = found.hints[: _hints_given[found.name]]
    if len(hints) < len(found.hints):
        ending = "Run this cell again for another hint."
    else:
        ending = SEE_SOLUTION.format(found.name)
    numbered = [f"{number}. {text}" for number, text in enumerate(hints, 1)]
    show_note(f"Hints for `{found.name}`", "\n".join([*numbered, ending]))


def solution(exercise: Name) -> None:
    """Show one way to write the function."""
    found = _exercise(exercise)
    show_note(
        f"One way to write `{found.name}`",
        "Read it until each line makes sense. Then scroll it out of sight and write your own.",
        inspect.getsource(found.model).rstrip(),
    )


def ready(*exercises: Name) -> bool:
    """Are these functions written? If not, say which ones the cell is waiting for."""
    notebook = _notebook()
    names = [_exercise(exercise).name for exercise in exercises]
    return not _waiting_for({name: notebook.get(name) for name in names})


def bring(exercise: Name) -> Callable[..., Any]:
    """Fetch a function from an earlier lesson."""
    found = _exercise(exercise)
    print(f"{found.name}: borrowed from the kit (lesson {LESSON_OF[found.name]})")
    return found.model


def play(
    new_game: Callable[[], Board] = reference.new_game,
    steer: Callable[[str, list[str]], str] = reference.steer,
    tick: Callable[[Board, str], str] = reference.tick,
    *,
    delay: float = 500,
    colours: Mapping[str, str] | None = None,
    numbers: bool = False,
) -> None:
    """Play Snake, with your own functions or the kit's. `delay` is milliseconds per move."""
    functions = {"new_game": new_game, "steer": steer, "tick": tick}
    for name, function in functions.items():
        if not callable(function):
            raise TypeError(f"play needs the function {name} itself. Write it without brackets.")
    if not isinstance(delay, number_types.Real) or not SHORTEST_DELAY <= delay <= LONGEST_DELAY:
        raise ValueError(
            f"delay should be a number of milliseconds from {SHORTEST_DELAY} to {LONGEST_DELAY}, "
            f"such as 200, but it is {delay!r}."
        )
    theme = theme_from(colours)
    if not _waiting_for(functions):
        Player(Rules(new_game, steer, tick), theme, delay, bool(numbers)).show()
