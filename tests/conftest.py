import pytest
from hypothesis import settings

from snake_lessons.checking import limits
from snake_lessons.student.session import Session
from tests.cells import open_notebook

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption(
        "--all", action="store_true", help="Also run browsers, mutants, other Pythons."
    )


def pytest_collection_modifyitems(config, items):
    for item in items:
        if item.path.parent.name == "browser":
            item.add_marker(pytest.mark.slow)
    if not config.getoption("--all"):
        config.hook.pytest_deselected(items=[i for i in items if i.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]


@pytest.fixture(autouse=True)
def work(tmp_path, monkeypatch):
    """The student's folder."""
    monkeypatch.setattr(Session, "current", None)
    return open_notebook(tmp_path / "我的 snake").folder


@pytest.fixture
def low_limits(monkeypatch):
    monkeypatch.setattr(limits, "MOST_STEPS", 50_000)
    monkeypatch.setattr(limits, "ALARM", 0.05)


@pytest.fixture
def outputs(monkeypatch):
    """What would appear under the cell, as a list of MIME bundles."""
    shown = []
    target = "snake_lessons.views.kernel.publish_display_data"
    monkeypatch.setattr(target, lambda data, *_, **more: more or shown.append(data))
    return shown


@pytest.fixture
def verdicts(outputs):
    """Those that `check` has shown."""
    shown = []
    Session.current.on_verdict = shown.append
    return shown
