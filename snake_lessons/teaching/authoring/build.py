"""Generates what students get, and the kit's own answers, from the solution notebooks."""

import ast
import json
from collections import defaultdict
from pathlib import Path
from typing import Any

from snake_lessons.teaching.authoring.figures import figures_in_words
from snake_lessons.teaching.authoring.markers import (
    AUTHOR,
    SOLUTION_ONLY,
    STARTER,
    placeholder_for,
    split_answer,
)
from snake_lessons.workspace.errors import UserError
from snake_lessons.workspace.notebooks import fingerprint, lesson_bytes

HINTS = "Hints for `"  # how a cell begins that lists an exercise's hints, numbered, one a line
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
    """Without a teacher's own, whose solutions must not get into the kit."""
    found = sorted((root / "solutions").glob("*.ipynb"))
    paths = [path for path in found if AUTHOR.encode() not in path.read_bytes()]
    if not paths:
        raise UserError("no_solutions", folder=root / "solutions")
    return paths


def read_notebook(path: Path) -> Notebook:
    try:
        notebook: Notebook = json.loads(path.read_bytes())
        for cell in notebook["cells"]:
            cell["source"] = "".join(cell["source"]).replace("\r\n", "\n")
    except (ValueError, KeyError, TypeError) as error:
        raise UserError("solution_unreadable", name=path.name, error=error) from error
    return notebook


def notebook_text(notebook: Notebook) -> str:
    cells = [cell | {"source": cell["source"].splitlines(True)} for cell in notebook["cells"]]
    whole = notebook | {"cells": cells}
    return json.dumps(whole, indent=1, sort_keys=True, ensure_ascii=False) + "\n"


def lesson_and_answers(path: Path) -> tuple[Notebook, dict[str, str]]:
    """The lesson, and its finished definitions by name."""
    cells, answers = [], dict[str, str]()
    notes: dict[str, dict[str, Any]] = defaultdict(dict)
    for number, cell in enumerate(read_notebook(path)["cells"], 1):
        kind = cell["cell_type"]
        if cell["source"].startswith(HINTS):
            title, *hints = filter(None, cell["source"].split("\n"))
            notes[title.split("`")[1]]["hints"] = [each.partition(". ")[2] for each in hints]
            continue
        if SOLUTION_ONLY in cell["metadata"].get("tags", []):
            continue
        try:
            starter, answer = split_answer(cell["source"], placeholder_for(kind))
            if kind == "code" and starter != answer:
                answers |= _definitions(answer)
            if STARTER in cell["source"]:
                for name, broken in _definitions(starter).items():
                    notes[name]["starter"] = f"\n{broken}\n"
        except (UserError, SyntaxError) as error:
            raise UserError(
                "cell_unbuildable", name=path.name, number=number, error=error
            ) from error
        cleared: Notebook = {"outputs": [], "execution_count": None} if kind == "code" else {}
        words = {"figures": figures} if (figures := figures_in_words(cell)) else {}
        cells.append(
            cell | cleared | {"source": starter, "metadata": {"deletable": False, **words}}
        )
    stamp = {
        "lesson": path.stem,
        "exercises": notes,
        "fingerprint": fingerprint(cell["source"] for cell in cells),
    }
    return json.loads(lesson_bytes(cells, stamp)), answers


def _definitions(source: str) -> dict[str, str]:
    return {
        node.name: ast.get_source_segment(source, node) or ""
        for node in ast.parse(source).body
        if isinstance(node, ast.FunctionDef | ast.ClassDef)
    }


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
    """Git on Windows may have changed the line ends."""

    def is_stored(path: Path, content: bytes) -> bool:
        return content in (stored := path.read_bytes(), stored.replace(b"\r\n", b"\n"))

    return [path for path in files if not (path.exists() and is_stored(path, files[path]))]


def write(files: dict[Path, bytes]) -> list[Path]:
    """Only what is out of date, whose paths are returned. Nothing is ever deleted."""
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
