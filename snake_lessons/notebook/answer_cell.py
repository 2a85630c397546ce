"""Notices when the code that Python knows is not what the student sees in their cell.

The cell may have been edited and not run again, have failed, or have been deleted.
"""

import ast
from pathlib import Path
from typing import Any

from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.engine.check import misspelling
from snake_lessons.engine.exercise import Exercise
from snake_lessons.engine.source import (
    Definition,
    defined_in,
    definition_of,
    is_unwritten,
    names_defined,
    names_set_by,
    parse_cell,
    source_of,
)
from snake_lessons.engine.verdict import Rescue
from snake_lessons.locale import Message
from snake_lessons.notebook.cell_help import last_run
from snake_lessons.notebook.handouts import given_notebook
from snake_lessons.notebook.notebooks import clean_copy_in, kernels_notebook, notebook_at
from snake_lessons.notebook.saved_work import SavedCode


def stale_code(
    exercise: Exercise, namespace: dict[str, Any], folder: Path
) -> tuple[str, str] | None:
    """Name and explain the trouble, if the answer's cell failed, is misspelt, or was not rerun."""
    name, answer = exercise.name, namespace.get(exercise.name)
    opening = f"{exercise.keyword} {name}"
    if name in last_run and last_run[name].failed:
        return "not_run", Message("cell_failed", opening=opening)
    if (answer is None or is_unwritten(answer)) and (text := misspelling(exercise, namespace)):
        return "misspelt_name", text
    saved = {
        ast.dump(node)
        for source in _saved_since_it_ran(name, folder)
        for node in parse_cell(source).body
        if isinstance(node, Definition) and node.name == name
    }
    if saved and (running := definition_of(answer)) and ast.dump(running[1]) not in saved:
        return "not_run", Message("cell_not_run", opening=opening)
    return None


def rescue_for(
    exercise: Exercise, namespace: dict[str, Any], folder: Path, saved_code: SavedCode
) -> Rescue | None:
    """Offer code to paste back if the answer's cell is gone: the starter, and their own."""
    name, answer = exercise.name, namespace.get(exercise.name)
    if not exercise.cell or (callable(answer) and not defined_in(namespace, answer)):
        return None
    opening = f"{exercise.keyword} {name}"
    if name in namespace or name in last_run:
        cells = _saved_since_it_ran(name, folder)
        is_needed = bool(cells) and name not in names_defined("\n".join(cells))
        advice = Message("cell_is_gone", opening=opening)
        kind = "code_last_run"
        own_code = None if is_unwritten(answer) else source_of(answer)
    else:
        is_needed, advice = True, Message("put_back_the_starter", opening=opening)
        kind, own_code = "code_last_passed", saved_code.as_last_passed(name)
    offers: list[tuple[str, str]] = [(advice, exercise.cell)]
    if own_code:
        offers.append((Message(kind), own_code.rstrip()))
    return Rescue(name, offers, is_needed)


def lost_set_up(name: str, catalogue: Catalogue, folder: Path) -> str:
    """Return the lesson's set-up cell, if that defines this name and the student has lost it."""

    def gives_it(source: str) -> bool:
        return not {name, "*"}.isdisjoint(names_set_by(parse_cell(source)))

    saved = notebook_at(kernels_notebook(folder))
    if not saved or any(map(gives_it, saved.code)):
        return ""
    given = saved.with_cells(clean_copy_in(saved))
    if not given.cells and saved.lesson in catalogue.lessons:
        given = given_notebook(catalogue, saved.lesson) or given
    return next((code for code in given.code if "snake_lessons" in code and gives_it(code)), "")


def _saved_since_it_ran(name: str, folder: Path) -> list[str]:
    """The notebook's code cells, if JupyterLab has saved it since this name's cell was run."""
    path = kernels_notebook(folder)
    if name not in last_run or not path.is_file() or path.stat().st_mtime <= last_run[name].time:
        return []
    notebook = notebook_at(path)
    return notebook.code if notebook else []
