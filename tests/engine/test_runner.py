import random

import pytest

from snake_lessons.board import parse_board
from snake_lessons.engine.runner import judge_answer
from tests.cells import EXERCISES, run_cell, solution_with, verdict_on


def changed(name, old, new):
    return verdict_on(name, solution_with(name, old, new))


def test_a_failure_shows_the_smallest_case_with_its_differences():
    verdict = changed("move_snake", "board[tail_y][tail_x] = EMPTY", "pass")
    assert verdict.call == 'move_snake(board, "right")'
    rows = {"Before": "# 3 2 . #", "Expected": "# . 3 2 #", "Yours": "# 4 3 2 #"}
    assert {panel.caption: panel.grid[1] for panel in verdict.panels} == {
        caption: parse_board(row)[0] for caption, row in rows.items()
    }
    assert [panel.marks for panel in verdict.panels] == [[], [(1, 1)], [(1, 1)]]


def test_an_error_shows_only_the_students_lines():
    verdict = verdict_on(
        "snake_length",
        """
        def helper(board):
            return is_blocked(board, (99, 99))
        def snake_length(board):
            print("here")
            return helper(board)
        """,
    )
    assert [(line.function, line.number, line.text) for line in verdict.fault.lines] == [
        ("snake_length", 5, "return helper(board)"),
        ("helper", 2, "return is_blocked(board, (99, 99))"),
    ]
    assert verdict.fault.error == "IndexError"
    assert verdict.printed == "here\n"


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("make_board", "return board", "return [board[0]] * height"),
        ("make_board", "return board", "return globals().setdefault((width, height), board)"),
        ("add_border", "width = len(board[0])", "width = len(board)"),
        ("snake_length", "< FOOD", "< 100"),
        ("snake_length", "return length", "return length / 1"),
        ("is_blocked", "return False", "return None"),
        ("place_food", "random.choice(choices)", "choices[0]"),
        ("place_food", "random.choice(choices)", "random.choice(choices[1:] or choices)"),
        ("place_food", "return (x, y)", "return (y, x)"),
        ("place_food", "if len(choices) == 0", "if False"),
        ("cell_colour", '"gold"', '"seagreen"'),
        ("cell_colour", '"gold"', '"golden"'),
        ("draw_walls", "x * size, y * size", "y * size, x * size"),
        ("draw_walls", "size, size)", "20, 20)"),
        ("draw_board", "size, size)", "size, size / 2)"),
        ("crawl", "canvas.sleep(300)", "pass"),
        ("crawl", "draw_board(canvas, board, size)", "pass"),
        ("steer", "safe_turn(last_move", "safe_turn(direction"),
        ("new_game", "place_food(board)", "board[3][3] = FOOD"),
        ("new_game", "add_border(board)\n", "add_border(board); place_food(board)\n"),
        ("new_game", "10)])\n    place_food(board)", "10)] * bool(place_food(board)))"),
        ("draw_walls", "fill_style", "fillstyle"),
        ("draw_walls", "slategray", "slate gray"),
        ("crawl", "sleep(300)", "sleep(0.3)"),
        ("tick", '"won"', '"ate"'),
        ("next_position", "x + 1", "(x + 1) % 20"),
        ("next_position", "y - 1", "(y - 1) % 20"),
        ("find_cell", "range(len(board))", "range(min(20, len(board)))"),
        ("snake_length", "< FOOD", "< 326"),
        ("Wall", "self.width = width", "self.width = min(width, 20)"),
        ("follow_the_leader", "len(blocks) - 1, 0, -1", "1, len(blocks)"),
    ],
)
def test_a_nearly_right_answer_fails(name, old, new):
    assert changed(name, old, new).status == "failed"


def test_the_students_own_state_is_left_alone():
    namespace = run_cell(
        """
        board = alias = [[2, 3]]
        calls = 0
        def helper():
            board[0][0] = 99
        def renumber(other):
            global calls, fresh
            calls = fresh = random.random()
            helper()
        """
    )
    before, state = dict(namespace), random.getstate()
    assert judge_answer(EXERCISES["renumber"], namespace).status == "failed"
    assert namespace == before
    assert namespace["board"] is namespace["alias"]
    assert namespace["board"] == [[2, 3]]
    assert random.getstate() == state


@pytest.mark.parametrize(
    ("source", "status", "kind"),
    [
        ("del length_after", "not_attempted", "not_defined"),
        ("def length_after(foods):\n    'Soon.'\n    pass", "not_attempted", "not_written"),
        ("length_after = 7", "failed", "not_a_function"),
        ("def length_after(): return 4", "failed", "wrong_parameters"),
        ("def length_after(foods):\n    ...\n    return foods + 4", "passed", "passed"),
    ],
)
def test_answers_that_cannot_be_tried(source, status, kind):
    verdict = verdict_on("length_after", source)
    assert (verdict.status, verdict.kind) == (status, kind)


@pytest.mark.parametrize(
    ("line", "kind"),
    [("exit()", "exit"), ("input()", "asks_for_input"), ("length_after(1)", "endless_recursion")],
)
def test_calls_that_would_end_or_block_the_kernel(line, kind):
    assert verdict_on("length_after", f"def length_after(n): {line}").fault.kind == kind


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("[].append(1, 2)", "append_takes_one"),
        ("(n + 1)(n + 2)", "number_called"),
        ("{'a': 1}('a')", "value_called"),
        ("make_board(1, 1)[n, n]", "tuple_as_index"),
        ("[0, 1][n / 2]", "needs_a_whole_number"),
        ("range(n / 2)", "needs_a_whole_number"),
        ("room_inside - 4", "is_a_function"),
        ("random.choice([])", "nothing_in_it"),
        ("len([].append(1))", "none_here"),
        ("random.choice(free_cells([[1]]))", "nothing_in_it"),
        ("n(abs)", "function_inside_the_brackets"),
        ("[1, 2](abs)", "function_inside_the_brackets"),
        ("[1, 2]('a', n)", "no_function"),
        ("[[1], [2]].copy()[n, 1][1]", "tuple_as_index"),
        ("[1, 2][1:'a']", "wrong_type"),
        ("[0] * (n / 2)", "needs_a_whole_number"),
        ("Wall(20)", "wrong_count_of"),
        ("sum(list([n, None]))", "wrong_type"),
        ("copy.append(n)", "never_made"),
        ("n == 'w' | 'W'", "sign_of_c"),
        ("return true", "word_of_c"),
        ("return n // grown", "name_after_slashes"),
    ],
)
@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_a_common_error_comes_with_a_next_step(line, kind):
    namespace = run_cell(f"def length_after(n): {line}")
    assert judge_answer(EXERCISES["length_after"], namespace).fault.advice.kind == kind
