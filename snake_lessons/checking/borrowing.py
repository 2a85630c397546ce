"""Notices an answer that hands its work to the kit's own."""

import inspect
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count
from types import FrameType
from typing import Any

from snake_lessons.checking.exercise import Exercise, call
from snake_lessons.checking.isolation import isolated
from snake_lessons.checking.seam import guarded

WATCHED_CASES, MOST_EVENTS = 3, 50_000

Calls = set[tuple[str, str]]  # the module and the name of each function or class


@contextmanager
def noting_calls() -> Iterator[Calls]:
    """Gives a set that fills with all that is called meanwhile."""
    calls: Calls = set()
    events = count()

    def note(frame: FrameType, event: str, argument: object) -> None:
        if next(events) > MOST_EVENTS:  # watching is slow, and must not use up the call's limits
            sys.setprofile(None)
        elif event == "call":
            calls.add((frame.f_globals.get("__name__", ""), frame.f_code.co_qualname.split(".")[0]))

    previous = sys.getprofile()
    sys.setprofile(note)
    try:
        yield calls
    finally:
        sys.setprofile(previous)


def off_limits(exercise: Exercise, calls: Calls) -> str | None:
    """The first that was called of its model, its twins and later exercises' models."""
    catalogue = exercise.catalogue
    if exercise.name not in catalogue:
        return None
    own_and_later = list(catalogue)[len(catalogue.before(exercise.name)) :]
    models = [*map(catalogue.model, own_and_later), *exercise.twins]
    return next(
        (each.__name__ for each in models if (each.__module__, each.__name__) in calls), None
    )


def borrowed_by(exercise: Exercise, namespace: dict[str, Any]) -> str | None:
    """What the answer calls and may not, in the first few cases."""
    answer, cases = namespace[exercise.name], exercise.cases_for(0)
    with isolated(namespace, answer), noting_calls() as calls:
        for case in cases[:WATCHED_CASES]:
            if guarded(partial(call, answer, case)).fault:
                break
    return off_limits(exercise, calls)


def is_the_kits(exercise: Exercise, answer: Any) -> bool:
    """Is it the model itself, as `bring` lends it?"""
    return inspect.unwrap(answer) is exercise.model
