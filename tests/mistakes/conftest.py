import pytest

from snake_lessons.mistakes import diagnosing
from snake_lessons.mistakes.experiments.bench import OutOfWork


@pytest.fixture(autouse=True)
def loud_diagnoses(monkeypatch):
    """A student never sees a diagnosis trip, so a test has to."""
    monkeypatch.setattr(diagnosing, "SILENCED", OutOfWork)
