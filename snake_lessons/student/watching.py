"""show, replay and play."""

import copy
import inspect
import numbers as number_types
from collections.abc import Callable, Mapping
from types import FunctionType
from typing import Any

from snake_lessons import reference
from snake_lessons.board import Board
from snake_lessons.checking.isolation import isolated
from snake_lessons.checking.packing import pack
from snake_lessons.checking.paper import Paper
from snake_lessons.checking.recording import record
from snake_lessons.checking.runner import first_failure, refusal
from snake_lessons.checking.source import is_students, source_of
from snake_lessons.exercises import EXERCISES
from snake_lessons.student.session import Name, callers_names, exercise_called, is_waiting_for
from snake_lessons.views.canvas import Canvas
from snake_lessons.views.feedback import show_comparison, show_note
from snake_lessons.views.game import Rules
from snake_lessons.views.look import theme_from
from snake_lessons.views.player import Player
from snake_lessons.views.replay import Replay
from snake_lessons.views.showing import show_canvas, show_grids

SHORTEST_DELAY, LONGEST_DELAY = 10, 10_000


def show(*things: Any, numbers: bool = True) -> None:
    """Show a canvas; boards or striped snakes, side by side; a function, or how two differ."""
    sources = [(thing.__name__, text) for thing in things if (text := source_of(thing))]
    if len(things) == len(sources) == 1:
        show_note(f"`{sources[0][0]}`", listing=_with_its_helpers(things[0]) or sources[0][1])
    elif len(things) == len(sources) == 2:
        show_comparison(sources)
    elif things and all(isinstance(thing, Canvas) for thing in things):
        for canvas in things:
            show_canvas(canvas)
    else:
        show_grids(things or [None], numbers)


def _with_its_helpers(function: Any) -> str:
    """All that must be copied for the function to work in another notebook."""
    if not isinstance(function, FunctionType) or not is_students(function.__code__):
        return ""
    package = pack(function.__name__, function.__globals__, EXERCISES)
    return "\n\n".join([*package.imports, *package.definitions])


def replay(function: Name, *arguments: Any) -> None:
    """Step through a call, line by line. With no arguments, use a case from its check."""
    namespace = callers_names()
    name = exercise_called(function).name if isinstance(function, str) else ""
    answer = namespace.get(name) if name else function
    name = name or getattr(function, "__name__", "")
    if is_waiting_for({name: answer}):
        return
    if not callable(answer) or not isinstance(inspect.unwrap(answer), FunctionType):
        raise TypeError('replay needs a function, as in replay(move_snake, board, "up").')
    if name in EXERCISES and not arguments:
        exercise, home = EXERCISES[name], inspect.unwrap(answer).__globals__
        failure = None if refusal(exercise, home) else first_failure(exercise, home, seed=0)
        case = failure.case if failure and failure.case else exercise.cases[0]
        arguments = tuple(case.fresh_arguments().values())
    copies = [Paper() if isinstance(each, Canvas) else copy.deepcopy(each) for each in arguments]
    names = list(inspect.signature(answer).parameters)
    inspect.signature(answer).bind(*copies)  # a TypeError here names the missing argument
    names += [f"argument {number}" for number in range(len(names), len(copies))]
    with isolated(namespace, answer, seed=0):
        recording = record(answer, dict(zip(names, copies, strict=False)), EXERCISES)
    Replay(recording).show()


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
    if not is_waiting_for(functions):
        Player(Rules(new_game, steer, tick), theme, delay, bool(numbers)).show()
