"""What was made with the first release, 406c707, still works. files.zip holds what it wrote."""

import csv
import json
import os
import runpy
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from typer.testing import CliRunner

from snake_lessons.cli import app
from snake_lessons.course import SNAKE
from snake_lessons.notebook.history import versions_of
from snake_lessons.notebook.notebooks import read_notebook
from tests.cells import solution_with
from tests.teacher.grade.desk import row_of, type_in
from tests.teacher.grade.handins import consent, model, write
from tests.teacher.grade.tabs import Tab

HERE, ROOT = Path(__file__).parent, Path(__file__).parents[2]
FLAGS = {
    "start": "--browser --no-browser --port --copy-only --course --language",
    "reset": "--folder",
    "restore": "--folder",
    "site": "--out --course --serve --port --browser --no-browser --language",
    "new": "",
    "edit": "--browser --no-browser --port",
    "release": "--out --language",
    "export": "--folder --out",
    "submit": "--folder --out --lesson",
    "grade": "--out --roster --assignment --lesson --course --seed --workers --no-sandbox "
    "--no-fork --encoding --zip-encoding --language",
    "arena": "--out --games --seed --hide-names --workers --no-sandbox --no-fork --roster "
    "--encoding --zip-encoding --language",
    "demo": "--out --browser --no-browser --language",
    "hub-server": "--course",
    "gradescope": "--out --lesson --course",
    "build": "--check --run",
}


@pytest.fixture
def old(tmp_path, monkeypatch):
    with zipfile.ZipFile(HERE / "files.zip") as archive:
        archive.extractall(tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def command(*arguments):
    arguments += consent() if arguments[:1] == ("grade",) and "--help" not in arguments else ()
    result = CliRunner().invoke(app, arguments, env={"COLUMNS": "200"})
    assert result.exit_code == 0, result.output
    return result.output


def python(*arguments, folder):
    environment = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONUTF8": "1"}
    result = subprocess.run(
        [sys.executable, *arguments],
        cwd=folder,
        env=environment,
        capture_output=True,
        encoding="utf-8",
    )
    assert result.returncode == 0, result.stdout[-3000:] + result.stderr
    return result.stdout


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def sheet(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def marks(folder):
    names = ("student", "lesson", "exercise", "status", "points", "max_points")
    return [[row[name] for name in names] for row in sheet(folder / "scores.csv")]


def test_a_program_that_uses_the_released_surface(tmp_path):
    assert "reached its end" in python(HERE / "program.py", folder=tmp_path)


@pytest.mark.parametrize("name", FLAGS)
def test_every_command_has_its_flags(name):
    assert set(FLAGS[name].split()) <= set(command(name, "--help").split())


def test_a_students_folder_keeps_its_work_functions_and_progress(old):
    before = contents(old / "student")
    command("start", "student", "--copy-only")
    saved = sorted(path.stem for path in old.glob("student/my_code/*.py"))
    script = f"from snake_lessons import *\nfor name in {saved}: bring(name)\ncheck()"
    printed = python("-c", script, folder=old / "student")
    assert len(saved) == printed.count(": yours") == 29
    assert "passed 29 of 31" in printed
    after = contents(old / "student")
    for path, content in before.items():
        if content != after[path] and read_notebook(path.name, content).is_changed:
            assert versions_of(old / "student", path.stem)[0].path.read_bytes() == content


def test_an_exported_game_is_known_as_ours_and_made_again_from_the_saved_functions(old):
    command("export", "--folder", "student")
    assert [path.name for path in old.glob("student/my_snake*")] == ["my_snake.py"]
    game = runpy.run_path("student/my_snake.py")
    assert "places" in game["find_cell"].__code__.co_names
    assert game["tick"](game["new_game"](), "up") in ("moved", "ate")


def test_marked_results_keep_every_mark_entry_and_column(old):
    results = old / "results"
    before, pages = marks(results), sorted(results.glob("feedback/*"))
    sheets = {path: sheet(path) for path in results.glob("*.csv") if "previous" not in path.name}
    command("grade", "class", "--out", "results")
    assert marks(results) == before
    assert sorted(results.glob("feedback/*")) == pages
    for path, rows in sheets.items():
        assert list(sheet(path)[0])[: len(rows[0])] == list(rows[0])
    for name, columns in [("review", "points comment flag"), ("gradebook", "total percent")]:
        then, now = sheets[results / f"{name}.csv"], sheet(results / f"{name}.csv")
        for column in columns.split():
            assert [row[column] for row in now] == [row[column] for row in then]
    assert json.loads((results / "run.json").read_bytes())["format"] == 1
    Tab(results).desk.write()
    assert marks(results) == before


def test_points_under_automatic_in_an_old_sheet_count(old):
    type_in(old / "results/review.csv", "ann", "crawl", automatic="0.25")
    command("grade", "class", "--out", "results")
    assert row_of(sheet(old / "results/scores.csv"), "ann", "crawl")["points"] == "0.25"


@pytest.mark.parametrize("is_updated", [False, True])
@pytest.mark.slow
def test_a_students_folder_is_handed_in_for_the_same_marks(old, is_updated):
    if is_updated:
        command("start", "student", "--copy-only")
    command("submit", "--folder", "student", "--out", "new/ann.zip")
    command("grade", "new", "--out", "marks")
    failed = [row[2] for row in marks(old / "marks") if row[3] != "passed"]
    assert failed == ["stripe_colour", "why_stripes_break"]


@pytest.mark.slow
def test_its_solutions_earn_full_marks_and_its_lessons_none(old):
    (old / "course.toml").unlink()  # it would choose the lessons
    command("grade", "solutions", "lessons", "--out", "marks")
    found = [(row[0], row[3]) for row in marks(old / "marks") if row[2] != "why_stripes_break"]
    assert found == [("lessons", "not_attempted")] * 58 + [("solutions", "passed")] * 58


def test_its_lesson_8_earns_the_same_marks_as_it_is_and_once_it_is_updated(old):
    """It imports Matplotlib, which is not installed with the course."""
    notebook = json.loads((old / "lessons/08_objects.ipynb").read_bytes())
    assert "import matplotlib" in str(notebook)
    answers = {f"answer-{name}": model(name) for name in ("Wall", "Food")}
    answers["answer-Snake"] = solution_with("Snake", "position in self.body", "False")
    for cell in notebook["cells"]:
        cell["source"] = answers.get(cell["id"], cell["source"])
    write(old, {f"{name}/08_objects.ipynb": notebook for name in ("old", "updated")})
    (old / "course.toml").unlink()  # it would choose the lessons
    command("start", "updated", "--copy-only")
    assert b"matplotlib" not in (old / "updated/08_objects.ipynb").read_bytes()
    command("grade", "old/08_objects.ipynb", "updated/08_objects.ipynb", "--out", "marks")
    found = [(row[0], row[2], row[3]) for row in marks(old / "marks")]
    expected = dict.fromkeys(SNAKE.lessons["08_objects"], "not_attempted")
    expected |= {"Wall": "passed", "Food": "passed", "Snake": "failed"}
    assert found == [(who, *each) for who in ("old", "updated") for each in expected.items()]
