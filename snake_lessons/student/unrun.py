"""Notices when the code that Python knows is not the code that the student thinks it knows."""

import ast
import json
import os
from pathlib import Path
from typing import Any

from snake_lessons.cell_help import last_run
from snake_lessons.checking.source import is_unwritten, parse_cell, source_of
from snake_lessons.exercises import EXERCISES
from snake_lessons.mistakes.names import misspelling
from snake_lessons.student.session import session
from snake_lessons.workspace.storage import read_text


def stale_code(name: str, namespace: dict[str, Any]) -> tuple[str, str] | None:
    """The kind of mistake and its explanation, for an answer that did not pass."""
    answer, opening = namespace.get(name), f"{EXERCISES[name].keyword} {name}"
    if last_run.get(name, (0, False))[1]:
        return "not_run", (
            f"The cell with `{opening}` stopped with an error, so Python has not learnt your new "
            "code. Fix that error, and run the cell again."
        )
    if (answer is None or is_unwritten(answer)) and (text := misspelling(name, namespace)):
        return "misspelt_name", text
    if answer is not None and _edited_since_it_ran(name, answer):
        return "not_run", (
            f"You have edited the cell with `{opening}`, but not run it, so this check saw the "
            "old code. Click in that cell, and press Shift+Enter."
        )
    return None


def _edited_since_it_ran(name: str, answer: object) -> bool:
    """The kernel cannot see the page, but it can read what JupyterLab has saved."""
    path = session.folder / Path(os.environ.get("JPY_SESSION_NAME", "")).name
    try:
        if name not in last_run or path.stat().st_mtime <= last_run[name][0]:
            return False
        cells = json.loads(read_text(path))["cells"]
        sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (OSError, ValueError, KeyError, TypeError):
        return False
    saved = {
        ast.dump(node)
        for source in sources
        for node in parse_cell(source).body
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name == name
    }
    running = {ast.dump(node) for node in parse_cell(source_of(answer) or "").body}
    return bool(saved and running and not saved & running)
