"""Notices when the code that Python knows is not the code that the student thinks it knows."""

import ast
import os
from pathlib import Path
from typing import Any

from snake_lessons.checking.cells import Definition, parse_cell
from snake_lessons.checking.exercise import Exercise
from snake_lessons.checking.source import definition_of, is_unwritten
from snake_lessons.locale import Message
from snake_lessons.mistakes.functions import misspelling
from snake_lessons.student.cell_help import last_run
from snake_lessons.workspace.notebooks import notebook_at


def stale_code(
    exercise: Exercise, namespace: dict[str, Any], folder: Path
) -> tuple[str, str] | None:
    """The kind of mistake and its explanation, for an answer that did not pass."""
    name, answer = exercise.name, namespace.get(exercise.name)
    opening = f"{exercise.keyword} {name}"
    if name in last_run and last_run[name].failed:
        return "not_run", Message("cell_failed", opening=opening)
    if (answer is None or is_unwritten(answer)) and (text := misspelling(exercise, namespace)):
        return "misspelt_name", text
    if name in last_run and _edited_since_it_ran(name, answer, folder):
        return "not_run", Message("cell_not_run", opening=opening)
    return None


def _edited_since_it_ran(name: str, answer: object, folder: Path) -> bool:
    """The kernel cannot see the page, but it can read what JupyterLab has saved."""
    path = folder / Path(os.environ.get("JPY_SESSION_NAME", "")).name
    running, notebook = definition_of(answer), notebook_at(path)
    if not running or not notebook or path.stat().st_mtime <= last_run[name].time:
        return False
    saved = {
        ast.dump(node)
        for cell in notebook.cells
        for node in parse_cell(cell.source).body
        if cell.kind == "code" and isinstance(node, Definition) and node.name == name
    }
    return bool(saved) and ast.dump(running[1]) not in saved
