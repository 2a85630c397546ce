"""show, replay and play."""

import copy
import inspect
import numbers as number_types
from collections.abc import Callable, Mapping
from dataclasses import replace
from types import FunctionType
from typing import Any

from snake_lessons import reference
from snake_lessons.board import Board, Position
from snake_lessons.checking.isolation import isolated
from snake_lessons.checking.packing import pack
from snake_lessons.checking.paper import Paper
from snake_lessons.checking.recording import record
from snake_lessons.checking.runner import first_failure, refusal
from snake_lessons.checking.source import functions_in, source_of
from snake_lessons.exercises import EXERCISES
from snake_lessons.student.session import Name, callers_names, exercise_called, is_waiting_for
from snake_lessons.views.canvas import Canvas
from snake_lessons.views.expecting import LONGEST_DELAY, SHORTEST_DELAY
from snake_lessons.views.feedback import show_comparison, show_note
from snake_lessons.views.game import Rules
from snake_lessons.views.look import theme_from
from snake_lessons.views.player import Player
from snake_lessons.views.replay import Replay
from snake_lessons.views.showing import show_canvas, show_grids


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
    if not (own := functions_in(function)):
        return ""
    package = pack(function.__name__, own[0].__globals__, EXERCISES)
    return "\n\n".join([*package.imports, *package.definitions])


def replay(function: Name, *arguments: Any) -> None:
    """Step through a call, line by line. With no arguments, use a case from its check."""
    namespace = callers_names()
    name = exercise_called(function).name if isinstance(function, str) else ""
    answer = namespace.get(name) if name else function
    name = name or getattr(function, "__name__", "")
    if is_waiting_for({name: answer}):
        return
    if name in EXERCISES and not arguments and callable(answer):
        exercise = replace(EXERCISES[name], starter="")  # broken code can be watched as it is
        home = next((each.__globals__ for each in functions_in(answer)), {name: answer})
        failure = None if refusal(exercise, home) else first_failure(exercise, home, seed=0)
        case = failure.case if failure and failure.case else exercise.cases[0]
        answer, arguments = case.for_replay(answer), tuple(case.fresh_arguments().values())
    if not callable(answer) or not isinstance(inspect.unwrap(answer), FunctionType):
        raise TypeError('replay needs a function, as in replay(move_snake, board, "up").')
    copies = [Paper() if isinstance(each, Canvas) else copy.deepcopy(each) for each in arguments]
    names = list(inspect.signature(answer).parameters)
    inspect.signature(answer).bind(*copies)  # a TypeError here names the missing argument
    names += [f"argument {number}" for number in range(len(names), len(copies))]
    with isolated(namespace, answer, seed=0):
        recording = record(
            answer, dict(zip(names, copies, strict=False)), EXERCISES.keys() - {name}
        )
    Replay(recording).show()


def play(
    new_game: Callable[[], Any] = reference.new_game,
    steer: Callable[[str, list[str]], str] = reference.steer,
    tick: Callable[[Any, str], str] = reference.tick,
    *,
    delay: float | Callable[[int], float] = 500,
    colours: Mapping[str, str] | None = None,
    numbers: bool = False,
    score: Callable[[int, str, int], int] | None = reference.add_score,
    worth: Callable[[], int] | None = None,
    screen: Callable[[str, int], str] | None = None,
    control: Callable[[str, str], str] | None = None,
    changed: Callable[[Board, Board], list[Position]] | None = None,
    wipe: bool = False,
) -> None:
    """Play Snake, with your own functions or the kit's. `delay` is milliseconds per move.

    Lesson 7 explains the other options, and lesson 8 how a game can be an object.
    """
    extras: dict[str, Any] = {"score": score, "worth": worth, "screen": screen, "control": control}
    extras |= {"changed": changed, "delay": delay if callable(delay) else None}
    functions: dict[str, Any] = {"new_game": new_game, "steer": steer, "tick": tick}
    functions |= {name: each for name, each in extras.items() if each is not None}
    for name, function in functions.items():
        if not callable(function):
            raise TypeError(f"play needs the function {name} itself. Write it without brackets.")
    delay = 500 if callable(delay) else delay
    if not isinstance(delay, number_types.Real) or not SHORTEST_DELAY <= delay <= LONGEST_DELAY:
        raise ValueError(
            f"delay should be a number of milliseconds from {SHORTEST_DELAY} to {LONGEST_DELAY}, "
            f"such as 200, but it is {delay!r}."
        )
    theme = theme_from(colours)
    by_name = {getattr(each, "__qualname__", name): each for name, each in functions.items()}
    if not is_waiting_for(by_name):
        Player(Rules(**{"score": None} | functions), theme, delay, bool(numbers), bool(wipe)).show()
