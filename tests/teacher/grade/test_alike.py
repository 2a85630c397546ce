"""Answers that are alike, and the code for a closer search."""

import ast

import pytest

from tests.teacher.grade.desk import FIVE
from tests.teacher.grade.handins import model, rows_of, solved
from tests.wording import says


@pytest.fixture
def desk(real_desk):
    return real_desk


UNUSUAL = """def renumber(board):
    for row in board:
        x = 0
        while x < len(row):
            row[x] += int(HEAD <= row[x] < FOOD)
            x += 1
"""


def test_rare_likeness_is_flagged_and_changes_no_mark(desk):
    disguised = (
        UNUSUAL.replace("row", "line")
        .replace("x", "i")
        .replace("d):", "d: Board):\n    'Mine.'  # honest")
    )
    answers = {"ann": UNUSUAL, "bo": disguised, "cy": UNUSUAL.replace("+= int", "+= bool")}
    answers |= {f"s{n}": model("renumber") for n in range(5)}
    desk.grade({f"{who}.ipynb": solved(renumber=answer) for who, answer in answers.items()})
    assert says(desk.report(), "answers_alike", count=1)
    [row] = rows_of(desk.out / "similar.csv")
    assert (row["students"], row["exercises"]) == ("ann; bo", "renumber")
    assert set(desk.points()) == {"5"}
    assert "alike" not in desk.feedback("ann")


def test_each_students_own_code_is_written_as_python(desk):
    desk.grade(
        {"ann.ipynb": solved(last=["%pip install x\nmine = 1", "def broken(:"]), "bo.ipynb": FIVE}
    )
    [path] = desk.out.glob("code/ann*/03_movement.py")
    text = path.read_text(encoding="utf-8")
    ast.parse(text)
    assert ("mine = 1" in text, "# def broken" in text, "check(" in text) == (True, True, False)
    desk.grade({"bo.ipynb": FIVE})
    assert [each.name[:2] for each in (desk.out / "code").iterdir()] == ["bo"]
