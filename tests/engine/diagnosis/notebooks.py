"""Checks an answer where a student would: among all that the lesson's earlier cells have made."""

import json
from contextlib import redirect_stdout
from functools import cache
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

from snake_lessons.course import SNAKE
from snake_lessons.engine.calls import swapped
from snake_lessons.engine.check import assess
from snake_lessons.engine.source import names_defined
from snake_lessons.engine.verdict import Verdict
from snake_lessons.notebook.session import Session
from tests.cells import ROOT, run_cell


@cache
def _solved(lesson):
    """The lesson's namespace, and what it held just before each exercise."""
    cells = json.loads((ROOT / f"solutions/{lesson}.ipynb").read_bytes())["cells"]
    namespace, before, usual = {"__name__": "__main__"}, {}, Session.current
    with TemporaryDirectory() as folder, redirect_stdout(StringIO()):
        Session.current = Session(SNAKE, Path(folder), judge=lambda *_: Verdict("", "passed", ""))
        for cell in cells:
            source = "".join(cell["source"])
            if cell["cell_type"] == "code" and not cell["metadata"].get("tags"):
                for name in names_defined(source, variables=False):
                    before[name] = namespace | {"In": list(namespace.get("In", []))}
                run_cell(source, namespace)
    Session.current = usual
    return namespace, before


def verdict_in_its_lesson(name, source):
    namespace, before = _solved(SNAKE.lesson_of[name])
    with swapped(namespace, before[name] | {"In": list(before[name]["In"])}):
        with redirect_stdout(StringIO()):
            run_cell(source, namespace)
        return assess(SNAKE[name], namespace)
