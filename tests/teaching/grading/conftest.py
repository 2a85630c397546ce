import pytest

from tests.teaching.grading.desk import Desk


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path)
