"""What of the site needs no browser. tests/browser/test_site*.py build it and use it."""

import json
import sys
import tomllib

import pytest

from snake_lessons.teacher import site as build
from snake_lessons.teacher.grade import running
from snake_lessons.teacher.site import runtime
from tests.cells import ROOT, solution_with
from tests.teacher.grade.handins import run, solved, write
from tests.wording import says


@pytest.fixture
def quick_build(monkeypatch):
    """Gives the files that the next build makes, in place of JupyterLite's."""
    files = {"index.html": "new", "service-worker.js": "", "build/one.js": ""}
    monkeypatch.setattr(build, "require_tools", lambda: None)
    monkeypatch.setattr(build.runtime, "fetch_pyodide", lambda work, python: python.mkdir())
    monkeypatch.setattr(build.runtime, "fetch_libraries", lambda *_: None)
    monkeypatch.setattr(build.runtime, "pack", lambda *_: None)
    monkeypatch.setattr(build, "build_lite", lambda *given: write(given[-1], files))
    monkeypatch.setattr(build, "write_pages", lambda *_: None)
    return files


def test_a_newer_build_replaces_only_its_own_files(tmp_path, quick_build):
    out = write(tmp_path / "站 点", {"CNAME": "mine", "build/notes.txt": "mine"})
    assert says(run("site", "--out", out).output, "site_step", number=5, steps=5)
    quick_build["build/two.js"] = quick_build.pop("build/one.js")
    assert says(run("site", "--out", out).output, "site_written", lessons=13)
    assert sorted(path.name for path in (out / "build").iterdir()) == ["notes.txt", "two.js"]
    assert (out / "CNAME").read_bytes() == b"mine"


@pytest.mark.parametrize("name", ["index.html", "build/one.js"])
def test_a_teachers_own_page_is_never_replaced(tmp_path, quick_build, name):
    out = write(tmp_path / "out", {name: "mine"})
    assert says(run("site", "--out", out).output, "site_would_replace")
    assert [path.read_bytes() for path in out.rglob("*.*")] == [b"mine"]


def test_a_record_that_points_outside_removes_nothing(tmp_path, quick_build):
    record = json.dumps({"format": 1, "files": ["../mine.txt"]})
    write(tmp_path, {"mine.txt": "mine", f"out/{build.RECORD}": record})
    assert run("site", "--out", tmp_path / "out").exit_code == 0
    assert (tmp_path / "mine.txt").exists()


def test_missing_tools_are_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert says(run("site", "--out", tmp_path).output, "site_needs_node")
    monkeypatch.setattr(runtime, "version", lambda name: "0.1")
    [found] = says(run("site", "--out", tmp_path).output + "\n", "site_needs_its_extra")
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    wanted = " ".join(extras["optional-dependencies"]["site"])
    assert found["python"] == sys.executable
    assert wanted in run("site", "--out", tmp_path).output


def test_a_failed_download_names_its_cause_and_leaves_the_site(tmp_path, quick_build, monkeypatch):
    run("site", "--out", tmp_path / "out")
    fails = [sys.executable, "-c", "exit('no route to host')"]
    monkeypatch.setattr(
        build.runtime,
        "fetch_libraries",
        lambda *_: runtime.run("download_failed", tmp_path, *fails),
    )
    result = run("site", "--out", tmp_path / "out")
    assert says(result.output, "download_failed") and "no route to host" in result.output
    assert (tmp_path / "out/index.html").read_bytes() == b"new"


@pytest.mark.slow
def test_marking_in_one_process_expects_what_the_grader_does(tmp_path, monkeypatch, low_limits):
    endless = solution_with("renumber", "for y in range(len(board)):", "while not (y := 0):")
    files = {
        "03_movement.ipynb": solved(first=["import helper", "while True: pass"], renumber=endless),
        "helper.py": "import builtins\nbuiltins.left_behind = 1",
        "04_food.ipynb": solved("04_food", step="def step(board, way):\n    return left_behind"),
    }
    folder = write(tmp_path / "work", files)
    in_processes = says(run("submit", folder).output, "points_for")
    monkeypatch.setattr(running, "IN_A_BROWSER", True)
    main = sys.modules["__main__"]
    assert says(run("submit", folder).output, "points_for") == in_processes
    assert {each["points"] for each in in_processes} >= {"0", "1"}
    assert sys.modules["__main__"] is main and "helper" not in sys.modules
