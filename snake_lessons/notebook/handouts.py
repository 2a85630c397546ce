"""The lessons as students are given them: built in, translated, or a teacher's own.

A *handout* is the students' copy of a teacher's own lesson. Its metadata declares its exercises,
and holds a clean copy of its cells. So it is recognised even if it is renamed, and can be reset.
"""

from pathlib import Path

from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.locale import language, languages, speaking
from snake_lessons.notebook.notebooks import (
    Cell,
    Notebook,
    lesson_bytes,
    notebook_at,
    read_notebook,
)
from snake_lessons.notebook.storage import UserError

SOLUTIONS = "solutions"  # the folder of a teacher's own notebooks, beside their course.toml
PROOF = "proof.begin()"  # a line by which the solutions of the built-in lessons are recognised
QUESTION_ID = "question-"  # how the id of a written question's cell begins
ALWAYS_IMPORTED = ("check", "hint", "replay")
DECLARING_IMPORT = f"from snake_lessons import _declare, {', '.join(ALWAYS_IMPORTED)}"


def notebook_of(catalogue: Catalogue, lesson: str) -> bytes:
    """The lesson's file as students are given it, in the current language."""
    if lesson in catalogue.handouts:
        return catalogue.handouts[lesson]
    path = catalogue.notebook_in(language(), lesson)
    if not path.is_file():
        raise UserError("notebooks_missing")
    return path.read_bytes()


def given_notebook(catalogue: Catalogue, lesson: str) -> Notebook | None:
    """Read a lesson as it is given. None for a teacher's own that could not be made a handout."""
    content = notebook_of(catalogue, lesson)
    return read_notebook(f"{lesson}.ipynb", content) if content else None


def given_cells(catalogue: Catalogue, lesson: str) -> list[Cell]:
    """The cells of a lesson as it is given. A name that is no lesson's has none."""
    notebook = given_notebook(catalogue, lesson) if lesson in catalogue.lessons else None
    return notebook.cells if notebook else []


def editions_of(catalogue: Catalogue, lesson: str) -> dict[str, list[Cell]]:
    """The cells of a lesson in each language."""
    editions = {}
    for code in languages():
        with speaking(code):
            editions[code] = given_cells(catalogue, lesson)
    return editions


def title_of(catalogue: Catalogue, lesson: str) -> str:
    """The heading that a lesson begins with, or else its name."""
    is_given = lesson in catalogue.handouts or catalogue.notebook_in(language(), lesson).is_file()
    notebook = given_notebook(catalogue, lesson) if is_given else None
    texts = [cell.source for cell in notebook.cells if cell.kind != "code"] if notebook else []
    if texts and texts[0].startswith("#"):
        return texts[0].partition("\n")[0].strip("# ")
    return lesson


def lesson_declared_by(notebook: Notebook | None) -> str:
    """If a notebook is a handout, return the name of its lesson. Otherwise return ""."""
    match notebook and notebook.stamp:
        case {
            "declaration": {"format": 1 | 2, "lesson": str(name), "exercises": [*_]},
            "cells": [*_],
        }:
            return name if Path(name).name == name else ""  # it is used as a file's name
    return ""


def handouts_in(folder: Path) -> dict[str, Notebook]:
    """A folder's handouts, by lesson. Of several copies, the one under the lesson's name counts."""
    found = {}
    for path in sorted(folder.glob("*.ipynb")):
        notebook = notebook_at(path)
        lesson = lesson_declared_by(notebook)
        if notebook and lesson and (lesson not in found or path.stem == lesson):
            found[lesson] = notebook
    return found


def with_handouts(catalogue: Catalogue, *folders: Path) -> Catalogue:
    """Extend a catalogue with the handouts in these folders. A later folder's copy wins."""
    from snake_lessons.notebook.history import gone_from

    deleted = [notebook for folder in folders for notebook in gone_from(folder)]  # in the history
    found = {lesson: each for each in deleted if (lesson := lesson_declared_by(each))}
    for folder in [*folders, catalogue.notebooks]:
        found |= handouts_in(folder)
    if not found:
        return catalogue
    from snake_lessons.engine.declared import WithOwnLessons

    stamps = {lesson: found[lesson].stamp for lesson in sorted(found)}
    return WithOwnLessons(
        catalogue,
        {lesson: stamp["declaration"] for lesson, stamp in stamps.items()},
        {lesson: lesson_bytes(stamp["cells"], stamp) for lesson, stamp in stamps.items()},
    )
