"""A written answer that is not under its question still goes before a person."""

import pytest

from snake_lessons.course import SNAKE
from snake_lessons.teacher.grade.intake.reader import Lessons
from tests.locale.editions import given
from tests.teacher.grade.handins import markdown
from tests.teacher.grade.test_intake import cells_of

LESSON, WORDS = "06_stripes", "Each block keeps its place, so the colours swap."


@pytest.mark.parametrize("place", [0, 3, 1000])
def test_words_in_a_new_cell_anywhere_are_the_answer(place):
    notebook, lessons = given(LESSON), Lessons(SNAKE)
    assert lessons.work_in(cells_of(notebook), LESSON).written == {"why_stripes_break": ""}
    notebook["cells"].insert(place, markdown(WORDS))
    assert lessons.work_in(cells_of(notebook), LESSON).written == {"why_stripes_break": WORDS}
