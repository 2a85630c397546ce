import json
import shutil

import pytest
from typer.testing import CliRunner

from snake_lessons.cli import app
from snake_lessons.notebook.storage import UserError
from snake_lessons.teacher.release import split_answer
from snake_lessons.teacher.release.built_in import stale_lessons
from tests.cells import ROOT
from tests.wording import says


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    for folder in ("solutions", "lessons", "snake_lessons/reference"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_lessons_and_the_reference_are_up_to_date():
    assert stale_lessons(ROOT) == [], "Run: snake-lessons build"


@pytest.mark.parametrize(
    ("old", "new", "stale"),
    [
        ("Today you build", "Now you build", "01_border.ipynb"),
        ("board.append([EMPTY] * width)", "board += [[EMPTY] * width]", "__init__.py"),
    ],
)
def test_an_edit_makes_the_build_stale_until_it_is_run(checkout, old, new, stale):
    path = checkout / "solutions/01_border.ipynb"
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))
    refusal = CliRunner().invoke(app, ["build", "--check"])
    assert refusal.exit_code == 1
    assert stale in refusal.output
    assert CliRunner().invoke(app, ["build"]).exit_code == 0
    assert stale_lessons(checkout) == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_solution_saved_on_windows_builds_the_same(checkout, encoding):
    path = checkout / "solutions/02_snake.ipynb"
    notebook = json.loads(path.read_bytes())
    for cell in notebook["cells"]:
        cell["source"] = "".join(cell["source"]).replace("\n", "\r\n")
    path.write_text(json.dumps(notebook, indent=4), encoding=encoding, newline="\r\n")
    assert stale_lessons(checkout) == []


def test_a_damaged_solution_is_named_and_nothing_is_written(checkout):
    (checkout / "solutions/06_stripes.ipynb").write_bytes(b'{"cells": [')
    (checkout / "lessons/00_welcome.ipynb").unlink()
    result = CliRunner().invoke(app, ["build"])
    assert result.exit_code == 1
    assert says(result.output, "solution_unreadable", name="06_stripes.ipynb")
    assert not (checkout / "lessons/00_welcome.ipynb").exists()


@pytest.mark.parametrize(
    "source",
    [
        "### BEGIN SOLUTION\nsecret",
        "secret\n### END SOLUTION",
        "## begin solution\nsecret\n## end solution",
        "### BEGIN SOLUTION\n### BEGIN SOLUTION\n### END SOLUTION",
    ],
)
def test_a_wrong_marker_stops_the_build_instead_of_leaking(source):
    with pytest.raises(UserError):
        split_answer(source, ["..."])
