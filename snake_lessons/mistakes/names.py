"""An answer that is there, but under nearly the right name."""

from typing import Any

from snake_lessons.checking.exercise import Exercise
from snake_lessons.checking.source import defined_in, is_unwritten
from snake_lessons.locale import Message


def misspelling(exercise: Exercise, namespace: dict[str, Any]) -> Message | None:
    import difflib

    name, taken = exercise.name, exercise.catalogue
    written = {
        other.lower(): other
        for other, value in namespace.items()
        if other not in taken and defined_in(namespace, value) and not is_unwritten(value)
    }
    for near in difflib.get_close_matches(name, written, 1, 0.85):
        return Message("misspelt_name", written=written[near], name=name)
    return None
