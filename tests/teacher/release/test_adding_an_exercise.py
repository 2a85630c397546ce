"""Follows docs/writing-an-exercise.md to the letter, in a copy of the project."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.cells import ROOT
from tests.teacher.grade.handins import code, markdown, rows_of
from tests.teacher.release.courses import tagged


@pytest.mark.slow
def test_the_pages_example_becomes_a_graded_exercise(tmp_path):
    for folder in ("snake_lessons", "solutions", "lessons"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    page = (ROOT / "docs/writing-an-exercise.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```\w+\n(.*?)\n```", page, re.DOTALL)
    text, answer, check, hints, generator, exercise = blocks[:6]

    def snake_lessons(*arguments):
        command = [sys.executable, "-m", "snake_lessons.cli", *arguments]
        subprocess.run(command, cwd=tmp_path, check=True, env=os.environ | {"PYTHONPATH": ""})

    path = tmp_path / "solutions/02_snake.ipynb"
    notebook = json.loads(path.read_bytes())
    cells = [markdown(text), code(answer), code(check), tagged(markdown(hints), "solution-only")]
    notebook["cells"][-4:-4] = [cell | {"id": f"new-{n}"} for n, cell in enumerate(cells)]
    path.write_text(json.dumps(notebook), encoding="utf-8")
    path = tmp_path / "snake_lessons/course/snake.py"
    source = path.read_text(encoding="utf-8").replace(
        "EXERCISES = [", f"{generator}\nEXERCISES = ["
    )
    path.write_text(source.removesuffix("]\n") + exercise + "\n]\n", encoding="utf-8")
    snake_lessons("build")
    given = json.loads((tmp_path / "lessons/02_snake.ipynb").read_bytes())
    assert given["metadata"]["snake_lessons"]["exercises"]["is_corner"]["hints"][1] == "The plan."
    assert "The plan." not in str(given["cells"])

    snake_lessons("grade", "solutions/02_snake.ipynb", "lessons/02_snake.ipynb", "--out", "out")
    rows = [row for row in rows_of(tmp_path / "out/scores.csv") if row["exercise"] == "is_corner"]
    assert [(row["student"], row["status"]) for row in rows] == [
        ("lessons", "not_attempted"),
        ("solutions", "passed"),
    ]
