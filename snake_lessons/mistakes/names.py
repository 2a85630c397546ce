"""An answer that exists, but under nearly the right name."""

import difflib
from typing import Any

from snake_lessons.checking.source import defined_in, is_unwritten
from snake_lessons.exercises import EXERCISES


def misspelling(name: str, namespace: dict[str, Any]) -> str | None:
    written = {
        other.lower(): other
        for other, value in namespace.items()
        if other not in EXERCISES and defined_in(namespace, value) and not is_unwritten(value)
    }
    for near in difflib.get_close_matches(name, written, 1, 0.85):
        return (
            f"You wrote a function called `{written[near]}`. Did you mean `{name}`? "
            "The name must match exactly."
        )
    return None
