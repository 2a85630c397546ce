import compileall
import copy
import gc
from functools import cache

import pytest
from hypothesis import settings

from snake_lessons.engine import diagnosis, limits
from snake_lessons.engine.repair.evaluator import OutOfWork
from snake_lessons.notebook import handouts
from snake_lessons.notebook.session import Session
from snake_lessons.teacher.grade import grader, results
from snake_lessons.teacher.grade.running.answers import mark_all
from tests.cells import ROOT, open_notebook

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")
_marked = {}


def pytest_addoption(parser):
    parser.addoption(
        "--all", action="store_true", help="Also run browsers, mutants, other Pythons."
    )


def pytest_sessionstart():
    # A sandboxed process cannot keep its bytecode, so each would compile the kit again.
    compileall.compile_dir(ROOT / "snake_lessons", quiet=1)


def pytest_collection_modifyitems(config, items):
    for item in items:
        if item.path.parent.name == "browser":
            item.add_marker(pytest.mark.slow)
    if not config.getoption("--all"):
        config.hook.pytest_deselected(items=[i for i in items if i.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]


def pytest_collection_finish():
    gc.freeze()  # or else every full collection walks all the tests and their data


@pytest.fixture(scope="session", autouse=True)
def lessons_read_once():
    """Every run of the grader reads each lesson in each language. Its bytes are the key."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(handouts, "read_notebook", cache(handouts.read_notebook))
        yield


@pytest.fixture(autouse=True)
def work(tmp_path, monkeypatch):
    """The student's folder."""
    monkeypatch.setattr(Session, "current", None)
    return open_notebook(tmp_path / "我的 snake").folder


@pytest.fixture
def each_notebook_once(monkeypatch):
    """For a test of what is done with verdicts. The real grader gives them, but only once."""

    def remembered(works, setup):
        if setup.course.private:  # two tests' own courses may share a name
            return mark_all(works, setup)
        keys = [repr((work, setup.seed)) for work in works]
        new = {key: work for key, work in zip(keys, works, strict=True) if key not in _marked}
        if new:
            _marked.update(zip(new, mark_all(list(new.values()), setup), strict=True))
        return [copy.deepcopy(_marked[key]) for key in keys]

    monkeypatch.setattr(results, "mark_all", remembered)
    monkeypatch.setattr(grader, "mark_all", remembered)


@pytest.fixture
def low_limits(monkeypatch):
    monkeypatch.setattr(limits, "MOST_STEPS", 50_000)
    monkeypatch.setattr(limits, "ALARM", 0.05)


@pytest.fixture
def loud_diagnoses(monkeypatch):
    """A student never sees a diagnosis trip, so a test has to."""
    monkeypatch.setattr(diagnosis, "SILENCED", OutOfWork)


@pytest.fixture
def outputs(monkeypatch):
    """What would appear under the cell, as a list of MIME bundles."""
    shown = []
    target = "snake_lessons.snake.display.publish_display_data"
    monkeypatch.setattr(target, lambda data, *_, **more: more or shown.append(data))
    return shown


@pytest.fixture
def verdicts(outputs):
    """Those that `check` has shown."""
    shown = []
    Session.current.on_verdict = shown.append
    return shown
