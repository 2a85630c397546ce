"""A function that passes follows the student into later notebooks."""

import errno
import os

import pytest

from snake_lessons import reference
from snake_lessons.course import SNAKE
from snake_lessons.locale import Message
from tests.cells import EXERCISES, LESSONS, open_notebook, run_cell, solution_with
from tests.course.right_answers import RIGHT
from tests.wording import says

WITH_HELPERS = """
import math as maths
from dataclasses import dataclass
from functools import cache
from random import Random

UNUSED = "left behind"
STEPS = {"up": (0, -1), "down": (0, 1)}
STEPS.update(left=(-1, 0), right=(1, 0))
dice = Random()

@dataclass
class Step:
    across: int
    down: int

@cache
def step_for(direction):
    dice.random()
    return Step(*STEPS[direction])

def next_position(position: Position, direction: str) -> Position:
    # 下一个位置
    move = step_for(direction)
    return (maths.floor(position[0] + move.across), position[1] + move.down)
"""


def check(name, source):
    run_cell(f"check({name!r})", run_cell(source))


@pytest.fixture
def bring(work, capsys):
    def in_a_new_notebook(name):
        open_notebook(work)
        capsys.readouterr()
        namespace = run_cell(f"from snake_lessons import bring\n{name} = bring({name!r})", {})
        assert namespace.keys() == {"In", "__builtins__", "bring", name}
        return namespace[name], capsys.readouterr().out.strip()

    return in_a_new_notebook


def test_a_function_is_saved_with_what_it_needs_and_no_more(work, bring):
    check("next_position", WITH_HELPERS)
    text = (work / "my_code/next_position.py").read_text(encoding="utf-8")
    assert "# 下一个位置" in text
    assert "UNUSED" not in text
    function, whose = bring("next_position")
    assert whose == "next_position: yours"
    assert function((3, 3), "left") == (2, 3)
    assert "step_for" in function.__code__.co_names


@pytest.mark.parametrize("name", EXERCISES)
@pytest.mark.slow
def test_every_style_of_right_answer_is_carried_over(name, bring, outputs):
    for source in RIGHT[name]:
        others = [each.name for each in LESSONS[SNAKE.lesson_of[name]] if each.name != name]
        later = [solution_with(each) for each in others if f"{each}(" in source]
        check(name, "".join(["import random\n", *later, source]))
        assert says(outputs[-1]["text/plain"], "saved"), source
        assert "Compare with our solution" in outputs[-1]["text/html"]
        assert bring(name)[1] == f"{name}: yours"


def test_a_brought_function_uses_the_students_own_helpers(bring):
    check("move_snake", solution_with("move_snake"))
    check("next_position", WITH_HELPERS)
    move_snake, whose = bring("move_snake")
    assert whose == "move_snake: yours"
    assert "step_for" in move_snake.__globals__["next_position"].__code__.co_names
    assert move_snake.__globals__["renumber"] is reference.renumber


def test_showing_a_brought_function_lists_the_helpers_to_copy(bring, outputs):
    check("next_position", WITH_HELPERS)
    run_cell('show(bring("next_position"))')
    assert "def step_for" in outputs[-1]["text/plain"]


def test_functions_that_call_each_other_still_load(bring):
    check(
        "room_inside",
        "def foods_to_win(w, h): return (w - 2) * (h - 2) - 4\n"
        "def room_inside(w, h): return foods_to_win(w, h) + 4",
    )
    check("foods_to_win", solution_with("foods_to_win"))
    for name, result in [("room_inside", 324), ("foods_to_win", 320)]:
        function, whose = bring(name)
        assert (function(20, 20), whose) == (result, f"{name}: yours")


def test_a_failure_does_not_replace_a_saved_pass(bring):
    function, whose = bring("length_after")
    assert function is reference.length_after
    assert whose == Message("borrowed", name="length_after")
    check("length_after", "def length_after(n): return n + 4")
    check("length_after", "def length_after(n): return n")
    assert bring("length_after")[0](1) == 5


def test_a_function_that_cannot_leave_its_notebook_is_not_saved(work, outputs):
    check("length_after", "def length_after(n): return globals()['START'] + n\nSTART = 4")
    assert "passed" in outputs[0]["text/plain"]
    assert says(outputs[0]["text/plain"], "not_saved_alone")
    assert not (work / "my_code").exists()


@pytest.fixture
def saved(work):
    check("length_after", "def length_after(n): return n + 4  # 长度")
    return work / "my_code/length_after.py"


@pytest.mark.parametrize("new", [b"n + 5", b"n + 4\nimport missing", b"n + 4\nwhile True: pass"])
def test_one_that_no_longer_passes_is_borrowed(saved, bring, new, low_limits):
    saved.write_bytes(saved.read_bytes().replace(b"n + 4", new))
    function, whose = bring("length_after")
    assert function is reference.length_after
    assert says(whose, "borrowed_for_a_failing_file")


@pytest.mark.parametrize("content", [b"", b"\0" * 99, b"def length_after(n", b"\xff\xfe\x00"])
def test_a_damaged_file_is_set_aside(saved, bring, content):
    saved.write_bytes(content)
    assert says(
        bring("length_after")[1], "borrowed_and_set_aside", kept="length_after (damaged).py"
    )
    assert saved.with_stem("length_after (damaged)").read_bytes() == content


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_again_by_notepad_is_the_same_file(saved, bring, encoding):
    saved.write_text(saved.read_text(encoding="utf-8"), encoding=encoding, newline="\r\n")
    assert bring("length_after")[1] == "length_after: yours"
    check("length_after", "def length_after(n): return 4 + n")
    assert list(saved.parent.iterdir()) == [saved]


def test_a_file_saved_again_in_a_code_page_is_still_theirs_and_is_kept(saved, bring):
    saved.write_bytes(legacy := saved.read_text(encoding="utf-8").encode("gbk"))
    assert bring("length_after")[1] == "length_after: yours"
    check("length_after", "def length_after(n): return 4 + n")
    assert legacy in [path.read_bytes() for path in saved.parent.iterdir()]


def test_a_file_edited_by_hand_is_kept(saved):
    edited = saved.read_bytes() + b"# my notes\n"
    saved.write_bytes(edited)
    check("length_after", "def length_after(n): return 4 + n")
    assert saved.with_stem("length_after (edited)").read_bytes() == edited


def test_a_file_from_a_newer_version_is_left_alone(saved, bring):
    newer = saved.read_bytes().replace(b"format 1", b"format 2")
    saved.write_bytes(newer)
    check("length_after", "def length_after(n): return 4 + n")
    assert "newer version" in bring("length_after")[1]
    assert saved.read_bytes() == newer


def test_format_1_opens(work, bring):
    (work / "my_code").mkdir(parents=True)
    (work / "my_code/foods_to_win.py").write_bytes(
        b"# Saved by snake-lessons when its check passed (format 1, checksum 0a1b2c3d).\n\n"
        b'from snake_lessons import bring\n\nroom_inside = bring("room_inside")\n\n\n'
        b"def foods_to_win(width, height):\n    return room_inside(width, height) - 4\n"
    )
    assert bring("foods_to_win")[1] == "foods_to_win: yours"


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
def test_checks_work_on_a_full_or_read_only_disk(saved, outputs, monkeypatch, code):
    def refuse(descriptor):
        raise OSError(code, os.strerror(code))

    before = saved.read_bytes()
    monkeypatch.setattr(os, "fsync", refuse)
    check("length_after", "def length_after(n): return 4 + n")
    check("room_inside", solution_with("room_inside"))
    run_cell("check()")
    text = "\n".join(output["text/plain"] for output in outputs)
    assert "`room_inside` passed" in text
    assert says(text, "not_saved_on_disk", cause=os.strerror(code))
    assert says(text, "progress", passed=2)
    assert [path.read_bytes() for path in saved.parent.iterdir()] == [before]
