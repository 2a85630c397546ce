"""Finds a teacher's own lessons among notebooks. Each carries a clean copy of itself."""

from pathlib import Path

from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.notebook.notebooks import Notebook, lesson_bytes, notebook_at

SOLUTIONS = "solutions"  # the folder of a teacher's own notebooks, beside their course.toml
PROOF = "proof.begin()"  # which is in the solutions of the built-in lessons, and nowhere else
QUESTION_ID = "question-"  # how the id of a written question's cell begins
ALWAYS_IMPORTED = ("check", "hint", "replay")
DECLARING_IMPORT = f"from snake_lessons import _declare, {', '.join(ALWAYS_IMPORTED)}"


def lesson_declared_by(notebook: Notebook | None) -> str:
    """The name of the teacher's own lesson that a notebook is. Empty for any other."""
    match notebook and notebook.stamp:
        case {
            "declaration": {"format": 1 | 2, "lesson": str(name), "exercises": [*_]},
            "cells": [*_],
        }:
            return name if Path(name).name == name else ""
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
    """Add the handouts in these folders, and a site's. A later folder's copy is the newer."""
    from snake_lessons.notebook.history import gone_from

    kept = [notebook for folder in folders for notebook in gone_from(folder)]  # moved, or deleted
    found = {lesson: each for each in kept if (lesson := lesson_declared_by(each))}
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
