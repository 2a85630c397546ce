"""Notebooks whose verdicts are kept in verdicts.json, so that a test of marks runs none.

After a change to what the checks say: python -m tests.teacher.grade.stored
"""

import json
from functools import cache
from pathlib import Path

from snake_lessons.course import SNAKE
from snake_lessons.notebook.notebooks import read_notebook
from snake_lessons.notebook.settings import Course
from snake_lessons.teacher.grade import digest
from snake_lessons.teacher.grade.intake.reader import Lessons
from snake_lessons.teacher.grade.running import Setup
from snake_lessons.teacher.grade.running.answers import mark_all, marked_as_data, marked_from
from snake_lessons.teacher.grade.running.sandbox import choose_protection
from tests.cells import solution_with
from tests.teacher.grade.handins import as_bytes, solved
from tests.teacher.grade.messy import UP_IS_DOWN

PATH = Path(__file__).with_name("verdicts.json")
NOTEBOOKS = {}


def _stored(lesson, **changes):
    NOTEBOOKS[content := as_bytes(solved(lesson, **changes))] = lesson
    return content


FIVE = _stored("03_movement")
FOUR = _stored("03_movement", next_position=UP_IS_DOWN)
THREE = _stored("03_movement", next_position=UP_IS_DOWN, crawl=None)
OTHER_FOUR = _stored(
    "03_movement", next_position="def next_position(position, direction):\n    return None"
)
UNCHECKED = _stored(
    "03_movement",
    first=["import mine"],
    renumber=solution_with("renumber", "] + 1", "] + mine.ONE"),
)
WELCOME = _stored("00_welcome")
UNTOUCHED = _stored("00_welcome", length_after=None, room_inside=None, foods_to_win=None)
FOOD = _stored("04_food")
STRIPES = _stored("06_stripes")
WEAK_STRIPES = _stored("06_stripes", make_stripes=None, jump_tail=None, jump_and_repaint=None)


def _key(work):
    return digest([source for number, source in work.code if number not in work.given])


@cache
def stored():
    return json.loads(PATH.read_bytes())


def verdicts_on(works):
    return [marked_from(stored()[_key(work)]) for work in works]


def from_the_grader():
    lessons = Lessons(SNAKE)
    works = [
        lessons.work_in(read_notebook("a", content).cells, lesson)
        for content, lesson in NOTEBOOKS.items()
    ]
    marked = mark_all(works, Setup(Course(SNAKE), choose_protection([])))
    return {_key(work): marked_as_data(each) for work, each in zip(works, marked, strict=True)}


if __name__ == "__main__":
    lines = (f"{json.dumps(key)}: {json.dumps(each)}" for key, each in from_the_grader().items())
    PATH.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
