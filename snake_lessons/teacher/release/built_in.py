"""Generates lessons/, the lessons' figures and snake_lessons/reference/ from solutions/.

A figure is described in the metadata of its text cell, under "pictures", as a list of panels. Each
panel is a board or a grid of colours. `rerun_solution` draws it, and attaches it as a PNG.
"""

import ast
import base64
import io
import json
import re
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from PIL import Image, ImageDraw, ImageFont

from snake_lessons.board import parse_board
from snake_lessons.engine.pictures import Grid, Panel
from snake_lessons.engine.source import Definition
from snake_lessons.notebook.notebooks import (
    Notebook,
    fingerprint,
    lesson_bytes,
    notebook_bytes,
    read_notebook,
)
from snake_lessons.notebook.storage import Unreadable, UserError
from snake_lessons.snake.grids import Paint
from snake_lessons.snake.look import PARTS, theme_from
from snake_lessons.snake.svg import Picture, panel_in_words, picture_of
from snake_lessons.teacher.release import (
    AUTHOR,
    Mistakes,
    Stored,
    cells_for_students,
    notes_on,
    source_cells,
)

REFERENCE = Path("snake_lessons/reference/__init__.py")
REFERENCE_HEADER = '''\
"""The finished functions. `snake-lessons build` writes this file from solutions/: do not edit."""

# Beginners' code leaves out the None tests and list annotations that strict typing asks for.
# mypy: disable-error-code="arg-type, assignment, misc, type-arg"

from __future__ import annotations

import random
from collections import deque
from typing import TYPE_CHECKING

from snake_lessons.board import EMPTY, FOOD, HEAD, WALL, Block, Board, Position, parse_board

if TYPE_CHECKING:
    from collections.abc import Callable

    from ipycanvas import Canvas
'''
CONTENTS = "# Each lesson's exercises, in order.\nCONTENTS = {{\n{}}}  # fmt: skip"


def solution_paths(root: Path) -> list[Path]:
    """List the built-in lessons' solutions. A teacher's own must not get into the package."""
    notebooks = sorted((root / "solutions").glob("*.ipynb"))
    paths = [path for path in notebooks if AUTHOR.encode() not in path.read_bytes()]
    if not paths:
        raise UserError("no_solutions", folder=root / "solutions")
    return paths


def _read(path: Path) -> Notebook:
    try:
        return read_notebook(path.name, path.read_bytes()) or Notebook([], None)
    except Unreadable as error:
        raise UserError("solution_unreadable", name=path.name, error=error) from error


def stored_notebook(path: Path) -> Stored:
    """Read a notebook as its file has it, but with each cell's source as one text."""
    notebook = _read(path)
    cells = [cell.stored | {"source": cell.source} for cell in notebook.cells]
    return {"cells": cells, "metadata": notebook.metadata, "nbformat": 4, "nbformat_minor": 5}


def notebook_text(notebook: Stored) -> str:
    cells = [cell | {"source": cell["source"].splitlines(True)} for cell in notebook["cells"]]
    return notebook_bytes(cells, notebook["metadata"]).decode()


def lesson_and_answers(path: Path) -> tuple[Stored, dict[str, str]]:
    """Split a solution notebook into the students' lesson, and each answer's source by name."""
    mistakes = Mistakes(path.name)
    notebook = _read(path).cells
    cells = source_cells(notebook, mistakes)
    given = list(cells_for_students(cells, mistakes, [c.id for c in notebook]).values())
    answers: dict[str, str] = {}
    for cell in (cell for cell in cells if cell.is_code and cell.has_markers):
        with mistakes.at(cell.number):
            nodes = [each for each in ast.parse(cell.answer).body if isinstance(each, Definition)]
            answers |= {n.name: ast.get_source_segment(cell.answer, n) or "" for n in nodes}
    if lines := mistakes.lines():
        raise UserError("own_course_has_mistakes", mistakes="\n".join(lines))
    stamp = {
        "lesson": path.stem,
        "exercises": notes_on(cells),
        "fingerprint": fingerprint(cell["source"] for cell in given),
    }
    return json.loads(lesson_bytes(given, stamp)), answers


def generated_files(root: Path) -> dict[Path, bytes]:
    """Work out the content of each lesson, and of the module of reference answers."""
    files = {}
    definitions: list[str] = []
    contents = ""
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
    """List the files that are missing from the disk, or have other content there."""
    return [path for path, content in files.items() if not _is_on_disk(path, content)]


def _is_on_disk(path: Path, content: bytes) -> bool:
    if not path.exists():
        return False
    stored = path.read_bytes()
    return content in (stored, stored.replace(b"\r\n", b"\n"))  # Git on Windows changes line ends


def write_changed(files: dict[Path, bytes]) -> list[Path]:
    """Write what is out of date, and return those paths. Nothing is ever deleted."""
    changed = differing(files)
    for path in changed:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(files[path])
    return changed


def stale_lessons(root: Path) -> list[Path]:
    """Generated files that are missing or out of date, and lessons that have no solution."""
    files = generated_files(root)
    return differing(files) + sorted(set((root / "lessons").glob("*.ipynb")) - files.keys())


def build_lessons(root: Path) -> list[Path]:
    return write_changed(generated_files(root))


def rerun_solution(path: Path) -> None:
    """Redraw a solution's figures, run it, and save it with the new outputs."""
    notebook = nbformat.from_dict(stored_notebook(path))
    for cell in notebook.cells:
        for name, description in cell["metadata"].get("pictures", {}).items():
            picture = picture_from(description)
            attach(cell, name, picture, as_png(picture))
    try:
        NotebookClient(notebook, record_timing=False, store_widget_state=False).execute()
    except CellExecutionError as error:
        raise UserError("solution_failed", name=path.name, error=error) from error
    notebook.metadata["language_info"] = {"name": "python"}
    path.write_text(notebook_text(notebook), encoding="utf-8", newline="\n")


def _grid(description: dict[str, Any]) -> Grid:
    """Read a panel: the rows of a board, or rows of colours such as "red gold:head"."""
    if "board" in description:
        return parse_board("\n".join(description["board"]))
    return [
        [None if word == "." else Paint(*word.split(":")) for word in row.split()]
        for row in description["paint"]
    ]


def panels_of(description: dict[str, Any]) -> list[Panel]:
    return [
        Panel(_grid(each), each.get("caption", ""), [(x, y) for x, y in each.get("marks", [])])
        for each in description["panels"]
    ]


def picture_from(description: dict[str, Any]) -> Picture:
    colours = description.get("colours", {})  # JSON's keys are texts, even a cell's number
    theme = theme_from({key if key in PARTS else int(key): colours[key] for key in colours})
    return picture_of(panels_of(description), theme=theme, **description.get("options", {}))


def figures_in_words(text: str, figures: dict[str, Any]) -> list[str]:
    """Describe a cell's figures for a screen reader, in the order in which its text shows them."""
    names = sorted(figures, key=lambda name: text.find(f"attachment:{name}"))
    return ["\n".join(map(panel_in_words, panels_of(figures[name]))) for name in names]


def _font(text: str, size: float, fallback: str) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """Use Pillow's font for ASCII, and otherwise `fallback`, which is "file" or "file,face"."""
    if text.isascii() or not fallback:
        return ImageFont.load_default(size)
    name, _, face = fallback.partition(",")
    return ImageFont.truetype(name, size, int(face or 0))


def as_png(picture: Picture, font: str = "") -> str:
    """Draw a picture at twice the page's pixels, in base 64. JupyterLab shows no SVG attachment."""
    scale = 6  # Pillow draws jagged edges, so draw large and shrink
    image = Image.new("RGB", (picture.width * scale, picture.height * scale))
    pen = ImageDraw.Draw(image)
    for shape in picture.shapes:
        x, y, width, height = (n * scale for n in (shape.x, shape.y, shape.width, shape.height))
        if shape.kind == "rectangle":
            pen.rectangle((x, y, x + width - 1, y + height - 1), shape.colour)
        elif shape.kind == "circle":
            pen.circle((x, y), width, shape.colour)
        else:
            face = _font(shape.text, width, font)
            anchor = "mm" if shape.kind == "text" else "lm"  # centred, or starting at the left
            pen.text((x, y), shape.text, shape.colour, face, anchor, stroke_width=width / 60)
    file = io.BytesIO()
    image.reduce(scale // 2).save(file, "PNG")
    return base64.b64encode(file.getvalue()).decode("ascii")


def attach(cell: dict[str, Any], name: str, picture: Picture, png: str) -> None:
    """Put a picture, in base 64, into a text cell, and give its tag the picture's width."""
    cell.setdefault("attachments", {})[name] = {"image/png": png}
    tag = f'src="attachment:{name}"'
    with_a_width = re.escape(tag) + r'( width="\d+")?'
    cell["source"] = re.sub(with_a_width, f'{tag} width="{picture.width}"', cell["source"])
