"""Makes more cases from an exercise's own. They can refute a guess, and never decide a verdict."""

import random
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from snake_lessons.checking.exercise import Case, Exercise, call
from snake_lessons.checking.seam import guarded
from snake_lessons.game.grids import is_grid
from snake_lessons.mistakes.experiments.bench import BACKSTOP

MOST_CASES, MOST_ITEMS = 60, 20


class MadeUpCase(Case):
    """It may break a promise that the task makes, so an error in it refutes no repair."""


def is_a_sequence(value: object) -> bool:
    return type(value) in (list, tuple) and not is_grid(value)


def _parts_of(value: Any) -> Iterator[Any]:
    """A part of a list is still sorted, or still has no repeats, as a task may promise."""
    if type(value) is dict:
        yield from map(dict, _parts_of(list(value.items())))
    elif type(value) in (list, tuple, str) and 1 < len(value) <= MOST_ITEMS and not is_grid(value):
        for index in range(len(value)):
            yield value[:index] + value[index + 1 :]
            yield value[: index + 1]
            yield value[index:]


def _items_like(value: Any, others: Iterable[Any]) -> Iterator[Any]:
    """What a search may be asked for is best taken from what it searches."""
    for other in filter(is_a_sequence, others) if type(value) in (int, str) else []:
        for item in other[:MOST_ITEMS]:
            parts = item if type(item) is tuple else [item]
            yield from (part for part in parts if type(part) is type(value))


def _values_near(case: Case, name: str, cases: Sequence[Case]) -> Iterator[Any]:
    value, usual = case.arguments[name], [each.arguments.get(name) for each in cases]
    yield from _items_like(value, case.arguments.values())
    is_a_choice = type(value) is str and (usual.count(value) > 1 or len(case.arguments) > 1)
    if not is_a_choice:
        yield from _parts_of(value)
    if is_a_sequence(value) and not all(map(_is_in_order, usual)):
        yield from _parts_of(value[::-1])


def _is_in_order(items: Any) -> bool:
    try:
        return list(items) in (sorted(items), sorted(items, reverse=True))
    except TypeError:
        return False


def cases_near(exercise: Exercise, cases: Sequence[Case]) -> list[Case]:
    """Each differs from a real case in one argument, and the model can do it."""
    near: dict[str, Case] = {}
    for case in cases:
        for name in case.arguments:
            for other in _values_near(case, name, cases):
                arguments = case.arguments | {name: other}
                near[repr(arguments)] = MadeUpCase(case.title, **arguments)
    chosen = random.Random(0).sample(list(near.values()), min(len(near), MOST_CASES))
    return [c for c in chosen if not guarded(partial(call, exercise.model, c), BACKSTOP).fault]
