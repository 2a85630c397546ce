import pytest

from tests.teaching.grading.desk import Desk


@pytest.fixture
def desk(tmp_path, each_notebook_once):
    return Desk(tmp_path)
