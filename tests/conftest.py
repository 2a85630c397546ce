import pytest
from hypothesis import settings

from snake_lessons.checking import guard
from snake_lessons.student.session import session

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def work(tmp_path):
    """The student's folder."""
    folder = tmp_path / "我的 snake"
    session.move_to(folder)
    return folder


@pytest.fixture
def short_time_limit(monkeypatch):
    monkeypatch.setattr(guard, "TIME_LIMIT", 0.3)


@pytest.fixture
def outputs(monkeypatch):
    """What would appear under the cell, as a list of MIME bundles."""
    shown = []
    for module in ("feedback", "kernel"):
        target = f"snake_lessons.views.{module}.publish_display_data"
        monkeypatch.setattr(target, lambda data, metadata=None: shown.append(data))
    return shown
