"""Generates what students get, and the kit's own answers, from the solution notebooks."""

import ast
import json
from pathlib import Path
from typing import Any

from snake_lessons.engine.cells import Definition
from snake_lessons.notebook import notebooks
from snake_lessons.notebook.errors import Unreadable, UserError
from snake_lessons.notebook.notebooks import fingerprint, lesson_bytes, notebook_bytes
from snake_lessons.teacher.release import source
from snake_lessons.teacher.release.markers import AUTHOR
from snake_lessons.teacher.release.source import Mistakes

REFERENCE = Path("snake_lessons/reference/__init__.py")
REFERENCE_HEADER = '''\
"""The finished functions. `snake-lessons build` writes this file from solutions/: do not edit."""

# Beginners' code leaves out the None tests and list annotations that strict typing asks for.
# mypy: disable-error-code="arg-type, assignment, misc"

from __future__ import annotations

import random
from collections import deque
from typing import TYPE_CHECKING

from snake_lessons.board import EMPTY, FOOD, HEAD, WALL, Block, Board, Position

if TYPE_CHECKING:
    from ipycanvas import Canvas
'''
CONTENTS = "# Each lesson's exercises, in order.\nCONTENTS = {{\n{}}}  # fmt: skip"

Notebook = dict[str, Any]


def solution_paths(root: Path) -> list[Path]:
    """The built-in lessons' solutions. A teacher's own must not get into the kit."""
    found = sorted((root / "solutions").glob("*.ipynb"))
    paths = [path for path in found if AUTHOR.encode() not in path.read_bytes()]
    if not paths:
        raise UserError("no_solutions", folder=root / "solutions")
    return paths


def _read(path: Path) -> notebooks.Notebook:
    try:
        return notebooks.read_notebook(path.name, path.read_bytes()) or notebooks.Notebook([], None)
    except Unreadable as error:
        raise UserError("solution_unreadable", name=path.name, error=error) from error


def read_notebook(path: Path) -> Notebook:
    """Read a notebook as its file has it, but with each cell's source as one text."""
    cells, *_, metadata = _read(path)
    stored = [cell.stored | {"source": cell.source} for cell in cells]
    return {"cells": stored, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def notebook_text(notebook: Notebook) -> str:
    cells = [cell | {"source": cell["source"].splitlines(True)} for cell in notebook["cells"]]
    return notebook_bytes(cells, notebook["metadata"]).decode()


def lesson_and_answers(path: Path) -> tuple[Notebook, dict[str, str]]:
    """The lesson, and its finished definitions by name."""
    mistakes, notebook = Mistakes(path.name), _read(path).cells
    cells = source.source_cells(notebook, mistakes)
    given = list(source.cells_for_students(cells, mistakes, [c.id for c in notebook]).values())
    answers: dict[str, str] = {}
    for cell in (cell for cell in cells if cell.is_code and cell.has_markers):
        with mistakes.at(cell.number):
            nodes = [each for each in ast.parse(cell.answer).body if isinstance(each, Definition)]
            answers |= {n.name: ast.get_source_segment(cell.answer, n) or "" for n in nodes}
    if lines := mistakes.lines():
        raise UserError("own_course_has_mistakes", mistakes="\n".join(lines))
    stamp = {
        "lesson": path.stem,
        "exercises": source.notes_on(cells),
        "fingerprint": fingerprint(cell["source"] for cell in given),
    }
    return json.loads(lesson_bytes(given, stamp)), answers


def generated_files(root: Path) -> dict[Path, bytes]:
    files, definitions, contents = {}, list[str](), ""
    for path in solution_paths(root):
        lesson, answers = lesson_and_answers(path)
        files[root / "lessons" / path.name] = notebook_text(lesson)
        definitions += answers.values()
        sources = [cell["source"] for cell in lesson["cells"]]
        checked = [name for name in answers if f'check("{name}")' in sources]
        contents += f'''    "{path.stem}": "{" ".join(checked)}",\n'''
    definitions.append(CONTENTS.format(contents))
    files[root / REFERENCE] = "\n\n\n".join([REFERENCE_HEADER.rstrip(), *definitions]) + "\n"
    return {path: text.encode() for path, text in files.items()}


def differing(files: dict[Path, bytes]) -> list[Path]:
    """The files that are not on disk as given here. Git on Windows may have changed line ends."""

    def is_stored(path: Path, content: bytes) -> bool:
        return content in (stored := path.read_bytes(), stored.replace(b"\r\n", b"\n"))

    return [path for path in files if not (path.exists() and is_stored(path, files[path]))]


def write(files: dict[Path, bytes]) -> list[Path]:
    """Write what is out of date, and return those paths. Nothing is ever deleted."""
    changed = differing(files)
    for path in changed:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(files[path])
    return changed


def stale_files(root: Path) -> list[Path]:
    """Generated files that are missing or out of date, and lessons that have no solution."""
    files = generated_files(root)
    return differing(files) + sorted(set((root / "lessons").glob("*.ipynb")) - files.keys())


def build(root: Path) -> list[Path]:
    return write(generated_files(root))
