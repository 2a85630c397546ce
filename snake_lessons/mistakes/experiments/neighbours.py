"""Makes more cases from an exercise's own. They can refute a guess, and never decide a verdict."""

import random
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from snake_lessons.checking.exercise import Case, Exercise, call
from snake_lessons.checking.seam import guarded
from snake_lessons.game.grids import is_grid
from snake_lessons.mistakes.experiments.bench import BACKSTOP, MadeUpCase

MOST_CASES, MOST_ITEMS = 40, 20


def _values_near(value: Any, others: list[Any]) -> Iterator[Any]:
    """A part of a list is still sorted, or still has no repeats, as a task may promise."""
    if type(value) in (list, tuple) and len(value) <= MOST_ITEMS and not is_grid(value):
        for index in range(len(value) if len(value) > 1 else 0):
            yield value[:index] + value[index + 1 :]
            yield value[: index + 1]
            yield value[index:]
    for other in others:
        if type(value) in (int, str) and type(other) in (list, tuple):
            for item in other[:MOST_ITEMS]:
                parts = item if type(item) is tuple else [item]
                yield from (part for part in parts if type(part) is type(value))


def cases_near(exercise: Exercise, cases: Sequence[Case]) -> list[Case]:
    """Each differs from a real case in one argument, and the model can do it."""
    near: dict[str, Case] = {}
    for case in cases:
        for name, value in case.arguments.items():
            for other in _values_near(value, list(case.arguments.values())):
                arguments = case.arguments | {name: other}
                near[repr(arguments)] = MadeUpCase(case.title, **arguments)
    chosen = random.Random(0).sample(list(near.values()), min(len(near), MOST_CASES))
    return [c for c in chosen if not guarded(partial(call, exercise.model, c), BACKSTOP).fault]
