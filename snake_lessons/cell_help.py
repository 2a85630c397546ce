"""Adds a plain explanation under an error in an ordinary cell. The error itself is untouched.

`snake-lessons start` loads this into every kernel, so it can speak before any set-up cell has run.
It must be quick to import, so the rest of the kit is loaded only once there is an error.
"""

import re
import time
from typing import Any

from IPython import get_ipython

# For each function, when a cell that defines it was last run, and whether that cell failed.
last_run: dict[str, tuple[float, bool]] = {}


def install() -> None:
    shell: Any = get_ipython()
    if shell and _after_cell not in shell.events.callbacks["post_run_cell"]:
        shell.events.register("post_run_cell", _after_cell)


def _after_cell(result: Any) -> None:
    if result is None:
        return
    source, error = result.info.raw_cell, result.error_before_exec or result.error_in_exec
    for name in re.findall(r"^\s*(?:def|class)\s+(\w+)", source, re.MULTILINE):
        last_run[name] = time.time(), bool(result.error_before_exec)
    if isinstance(error, Exception) and (text := explanation(source, error)):
        from snake_lessons.views.feedback import show_note

        show_note("About this error", text)


def explanation(source: str, error: Exception) -> str:
    import snake_lessons
    from snake_lessons.checking.characters import explain, lookalikes_in
    from snake_lessons.checking.faults import advice_for
    from snake_lessons.exercises import EXERCISES

    if isinstance(error, SyntaxError) and (found := lookalikes_in(source)):
        return "\n".join(explain(character, line) for character, line in found[:5])
    name = error.name if type(error) is NameError else None
    if name in (*snake_lessons.__all__, "random"):
        return (
            f"Python does not know `{name}` yet. Run the set-up cell, which is the first grey cell "
            "of this notebook. After a break, choose Run > Run All Cells."
        )
    if name in EXERCISES:
        return (
            f"Python does not know `{name}` yet. Run the set-up cell and the cell with "
            f"`{EXERCISES[name].keyword} {name}`. If it is from another lesson, "
            f'add `{name} = bring("{name}")`.'
        )
    return advice_for(f"{type(error).__name__}: {error}")
