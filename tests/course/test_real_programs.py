"""Lesson 11's checks: files, errors, and tests that are judged by the bugs that they catch."""

import pytest

from snake_lessons.course import SNAKE
from snake_lessons.engine.declared import WithOwnLessons
from snake_lessons.engine.verdict import labels_of
from snake_lessons.notebook.settings import Course
from tests.cells import run_cell, solution_with, verdict_on
from tests.teacher.grade.handins import write


def test_a_check_never_touches_the_students_files(work, outputs, monkeypatch):
    monkeypatch.chdir(write(work, {"best.txt": "990", "scores.txt": "mine"}))
    for name in ("filename", '"best.txt"'):
        run_cell(
            solution_with("write_score", "open(filename", f"open({name}") + "check(write_score)"
        )
    assert [path.read_bytes() for path in sorted(work.glob("*.txt"))] == [b"990", b"mine"]


@pytest.mark.parametrize(
    ("dropped", "title"),
    [
        ("test_moving(step)", "A step that never clears the tail"),
        ('assert meal == parse_board("# 4 3 2 #")', "A step that eats without growing"),
        ('assert wall == parse_board("# . 3 2 #")', "A step that loses its tail in a crash"),
        ('assert step(neck, "left") == "crashed"', "A step that goes into the snake"),
    ],
)
def test_the_bug_that_got_through_is_pictured_and_no_right_line_is_blamed(dropped, title):
    verdict = verdict_on("test_step", solution_with("test_step", dropped, "pass"))
    before, right, broken = verdict.panels
    assert (verdict.case, verdict.mistake, verdict.diagnosis) == (title, "bug_got_through", "")
    assert broken.marks and broken.grid not in (before.grid, right.grid)
    assert labels_of(verdict) == (right.caption, broken.caption)


def test_a_test_that_expects_the_wrong_thing_is_told_what_there_was():
    verdict = verdict_on("test_moving", solution_with("test_moving", '== "moved"', '== "ate"'))
    assert (verdict.mistake, verdict.fault.advice.values["value"]) == (
        "right_version_rejected",
        '"moved"',
    )


def test_a_test_must_assert_and_not_return():
    source = solution_with("test_moving", "assert board ==", "return board ==")
    assert verdict_on("test_moving", source).kind == "test_must_assert"


def test_a_teachers_own_work_keeps_its_number_and_its_names():
    own = [{"name": "load_level", "parameters": []}, {"name": "my_game", "parameters": []}]
    catalogue = WithOwnLessons(SNAKE, {"11_quiz": {"exercises": own}})
    course = Course(catalogue)
    assert course.lesson_called(11) == catalogue.lesson_of["load_level"] == "11_quiz"
    marked = [name for lesson in catalogue.lessons for name in catalogue.marked_in(lesson)]
    assert (marked.count("load_level"), marked.count("my_game")) == (1, 1)
    assert (course.points_for("my_game"), catalogue.projects) == (1, {})
