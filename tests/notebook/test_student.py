import subprocess
import sys

import pytest

from tests.cells import ROOT, run_cell
from tests.wording import says


def texts(outputs):
    return [output["text/plain"] for output in outputs]


def test_hints_come_one_at_a_time_and_end_with_the_way_to_the_solution(outputs):
    run_cell("for _ in range(4): hint(safe_turn)\nsolution('safe_turn')")
    first, second, third, fourth, answer = texts(outputs)
    assert "1. " in first and "2. " not in first
    assert "2. " in second and "solution(" not in second
    assert third == fourth and 'solution("safe_turn")' in third
    assert "def safe_turn(" in answer


def test_a_misspelt_exercise_gets_a_suggestion():
    with pytest.raises(ValueError) as raised:
        run_cell("check('makeboard')")
    assert says(str(raised.value), "no_such_exercise", nearest="make_board")


def test_cells_say_which_function_they_are_waiting_for(outputs):
    namespace = run_cell(
        """
        def safe_turn(current, wanted): ...
        def steer(last_move, keys): return safe_turn(last_move, keys[0])
        answers = ready("steer"), ready("tick")
        play(new_game, steer, tick)
        check("steer")
        """
    )
    assert namespace["answers"] == (False, True)
    assert len(outputs) == 3
    assert all("`safe_turn`" in text for text in texts(outputs))


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("play(new_game())", "without brackets"),
        ("play(delay=0.5)", "milliseconds from 10"),
        ("play(delay='fast')", "milliseconds from 10"),
        ("play(colours={'haed': 'red'})", 'no part called "haed"'),
        ("play(colours={'head': 'redd'})", '"redd" is not a known colour'),
        ("play(colours='red')", "like this"),
    ],
)
def test_bad_settings_are_explained(call, words):
    with pytest.raises((TypeError, ValueError), match=words):
        run_cell(call)


@pytest.mark.parametrize("thing", ["None", "[]", "'board'", "[[0] * 101]", "[[0], 1]"])
def test_show_explains_what_it_cannot_show(thing, outputs):
    run_cell(f"show({thing})")
    assert says(outputs[0]["text/plain"], "cannot_be_shown")


def test_show_pictures_a_board_that_came_out_wrong(outputs):
    run_cell("show([[1, '#', None], [2.0], [-5, 1001, 2, 2]])")
    assert ">1001</text>" in outputs[0]["image/svg+xml"]


def test_two_functions_are_shown_with_their_difference_marked(outputs):
    run_cell("show(move_snake, grow_snake)")
    html = outputs[0]["text/html"]
    assert "▶ board[tail_y][tail_x] = EMPTY" in html
    assert html.count("  renumber(board)") == 2


def test_a_students_text_stays_text(outputs):
    run_cell(
        """
        def length_after(foods):
            print("<script>`<b>`")
            raise ValueError("<img src=x>")
        check("length_after")
        """
    )
    html = outputs[0]["text/html"]
    assert "&lt;script&gt;" in html
    assert not any(tag in html for tag in ("<script", "<img", "<b>"))


@pytest.mark.parametrize(
    ("statement", "unwanted"),
    [
        ("from snake_lessons import *", "nbformat"),
        ("import snake_lessons.course", "ipywidgets"),
        ("import snake_lessons.__main__", "PIL"),
    ],
)
def test_imports_stay_light(statement, unwanted):
    code = f"{statement}\nimport sys\nsys.exit({unwanted!r} in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0


def test_a_flood_of_prints_does_not_bury_the_verdict(outputs):
    run_cell('def length_after(n):\n    print("~\\n" * 500)\ncheck(length_after)')
    assert outputs[0]["text/html"].count("~") == 30
