import pytest

from snake_lessons.teacher import terminal
from snake_lessons.teacher.grade import grader
from snake_lessons.teacher.grade.running import sandbox
from tests.teacher.grade.desk import Desk
from tests.teacher.grade.stored import verdicts_on


@pytest.fixture
def checked(monkeypatch):
    """The works that were sent to be checked. They get stored verdicts, and nothing is run."""
    works = []

    def from_the_store(new, setup):
        works.extend(new)
        return verdicts_on(new)

    monkeypatch.setattr(grader, "mark_all", from_the_store)
    monkeypatch.setattr(
        terminal, "choose_protection", lambda *_, **__: sandbox.Protection(fork=False)
    )
    return works


@pytest.fixture
def desk(tmp_path, checked):
    return Desk(tmp_path)


@pytest.fixture
def real_desk(tmp_path, each_notebook_once):
    """For a test of what is shown of verdicts, which come from the real grader."""
    return Desk(tmp_path)
