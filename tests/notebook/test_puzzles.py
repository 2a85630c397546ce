"""Every exercise has a puzzle that its check judges, and a failed check offers the next step."""

import pytest

from snake_lessons import hint, puzzle
from snake_lessons.course import SNAKE
from snake_lessons.engine.check import assess
from snake_lessons.engine.puzzles import BLANK, Piece, puzzle_for, solved, verdict_on_pieces
from snake_lessons.locale import speaking
from tests.cells import EXERCISES, open_notebook, run_cell, solution_with
from tests.tiny_course import WORDS
from tests.wording import says


def judged(name, pieces):
    return verdict_on_pieces(EXERCISES[name], pieces, assess)


@pytest.mark.parametrize("name", EXERCISES)
def test_a_puzzle_holds_the_solution_out_of_order_and_a_wrong_line_or_has_a_blank(name):
    made, pieces = puzzle_for(EXERCISES[name]), solved(EXERCISES[name])
    right = [each.text for each in pieces if not each.is_given]
    assert judged(name, pieces).status == "passed"
    if len(right) == 1:
        assert (made.loose, made.given[-1].text.count(BLANK)) == ([], 1)
        assert judged(name, made.given).status == "failed"
    else:
        offered = [each for each in made.loose if each in right]
        assert sorted(offered) == sorted(right)
        assert offered != right
        assert len(made.loose) - len(offered) == made.wrong in (1, 2)


def test_another_right_order_passes():
    opening, height, width, *rest = solved(EXERCISES["add_border"])
    assert judged("add_border", [opening, width, height, *rest[3:], *rest[:3]]).status == "passed"


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_method_that_the_cell_has_is_given(language):
    with speaking(language):
        [game] = [each for each in SNAKE.load("08_objects") if each.name == "Game"]
        assert Piece("return free", 2, is_given=True) in solved(game)
        assert judged("screen_text", solved(EXERCISES["screen_text"])).status == "passed"


@pytest.mark.parametrize(
    ("name", "line", "kind"),
    [
        ("make_board", Piece("for y in range(height):", 1), "puzzle_empty_block"),
        ("length_after", Piece(f"return 4 + {BLANK}", 1), "puzzle_is_blank"),
        ("make_board", Piece("else:", 1), "puzzle_unreadable"),
        ("length_after", Piece("return 4 + foods++", 1), "sign_of_c"),
        ("Wall", Piece("self.width = width", 1), "stopped_with_an_error"),
    ],
)
def test_lines_that_python_refuses_get_a_next_step(name, line, kind):
    verdict = judged(name, [solved(EXERCISES[name])[0], line])
    assert verdict.status == "failed"
    assert says(verdict.message, kind)


def test_a_course_that_is_not_snake_has_puzzles():
    assert BLANK in puzzle_for(WORDS["letters"]).given[-1].text


def test_the_puzzle_is_offered_under_a_failure_and_after_the_last_hint(tmp_path, outputs):
    open_notebook(tmp_path)
    run_cell(solution_with("make_board", "* width", "* 2") + "check(make_board)")
    assert says(outputs[-1]["text/plain"], "see_puzzle", name="make_board")
    for _ in range(3):
        hint("make_board")
    assert ["puzzle(" in each["text/plain"] for each in outputs[1:]] == [False, False, True]


def test_there_is_no_puzzle_where_solutions_are_off(tmp_path, outputs):
    (tmp_path / "course.toml").write_text("solutions = false", encoding="utf-8")
    open_notebook(tmp_path)
    run_cell(solution_with("make_board", "* width", "* 2") + "check(make_board)")
    puzzle("make_board")
    hint("make_board")
    assert says(outputs[1]["text/plain"], "ask_for_help")
    assert [each for each in outputs if "puzzle" in str(each) or "widget" in str(each)] == []


def test_a_rule_comes_with_its_own_hint(tmp_path, outputs):
    open_notebook(tmp_path)
    run_cell(solution_with("tick", 'return "won"', "pass") + "check(tick)")
    fold = outputs[-1]["text/html"].partition("A hint for this rule")[2].partition("</details>")[0]
    assert says(outputs[-1]["text/plain"], "rule_won")
    assert "What does that return when the board is full?" in fold


def test_a_half_written_class_is_unfinished_and_counts_as_tried(tmp_path, outputs):
    session, starter = open_notebook(tmp_path), EXERCISES["Wall"].cell
    run_cell(f"{starter}\ncheck(Wall)")
    assert says(outputs[-1]["text/plain"], "title_not_attempted")
    run_cell(f"{starter.replace('...', 'self.width = width', 1)}\ncheck(Wall)")
    assert says(outputs[-1]["text/plain"], "title_unfinished")
    assert says(outputs[-1]["text/plain"], "methods_left", methods="blocks")
    assert session.progress.status("Wall") == "failed"
