"""The stumbles that docs/teaching.md lists, in its order. All the programs are model-written.

Those that happen outside an answer are in tests/notebook/test_cell_help.py and tests/views.
"""

# ruff: noqa: E501

import pytest

from snake_lessons.engine.check import assess
from tests.cells import EXERCISES, run_cell, solution_with, verdict_on
from tests.locale.editions import english_on_a_chinese_page

TAIL = "board[tail_y][tail_x] = EMPTY"
HEAD = "board[ahead_y][ahead_x] = HEAD"
STUMBLES = [
    ("prints_its_answer", "length_after", "return 4 + foods", "print(4 + foods)"),
    ("x_and_y_swapped", "draw_walls", "board[y][x]", "board[x][y]"),
    ("shared_rows", "make_board", "return board", "return [[EMPTY] * width] * height"),
    ("at_an_edge", "add_border", "board[height - 1]", "board[height]"),
    ("keeps_none", "new_game", "add_border(board)", "board = add_border(board)"),
    ("return_inside_loop", "find_cell", "    return None", "        return None"),
    ("x_and_y_swapped", "find_cell", "return (x, y)", "return (y, x)"),
    ("forgotten_case", "snake_length", " < FOOD", ""),
    ("up_adds_to_y", "next_position", "y - 1", "y + 1"),
    ("changes_the_loop_variable", "renumber", "y in range(len(board))", "row in board", "x in range(len(board[y]))", "cell in row", "board[y][x]", "cell"),
    ("changed_before_the_crash", "move_snake", f"    {TAIL}\n", "", "    ahead = ", f"    {TAIL}\n    ahead = "),
    ("called_twice", "crawl", "canvas.clear()", "move_snake(board, direction)"),
    ("called_twice", "place_food", "return (x, y)", "return random.choice(choices)"),
    ("nothing_in_it", "place_food", "    if len(choices) == 0:\n        return None\n", ""),
    ("food_overwritten", "step", f"    {HEAD}\n", "", "    renumber(board)\n", "", "    if board[ahead_y]", f"    renumber(board)\n    {HEAD}\n    if board[ahead_y]"),
    ("two_copies", "step", "    head = find", "    x, y = next_position(find_cell(board, HEAD), direction)\n    return (grow_snake if board[y][x] == FOOD else move_snake)(board, direction)\n    head = find"),
    ("half_a_comparison", "key_to_direction", 'key in ["w", "W", "ArrowUp"]', 'key == "w" or "W" or "ArrowUp"'),
    ("unused_parameter", "key_to_direction", "    return current", ""),
    ("two_quick_keys", "steer", "safe_turn(last_move,", "safe_turn(direction,"),
    ("called_twice", "tick", 'result = step(board, direction)\n    if result == "ate"', 'if step(board, direction) == "ate"', "return result", "return step(board, direction)"),
    ("wrong_direction", "follow_the_leader", "len(blocks) - 1, 0, -1", "1, len(blocks)"),
    ("misspelt_text", "jump_and_repaint", '"colour"', '"color"'),
    ("not_in_place", "jump_tail", "blocks.pop()", "blocks[-1]", "blocks.insert(0, jumper)", "blocks = [jumper] + blocks[:-1]"),
    ("forgotten_case", "add_score", 'in ["ate", "won"]', '== "ate"'),
    ("limit_itself", "delay_for", "<=", "<"),
    ("text_without_an_f", "screen_text", 'f"', '"'),
    ("needs_self", "Wall", "self.width - 1", "width - 1", "self.height - 1", "height - 1"),
    ("wrong_init", "Wall", "__init__", "_init_"),
    ("hides_a_method", "Snake", "self.body", "self.cells"),
    ("never_called", "Game", "self.snake.head()", "self.snake.head"),
    ("wrong_order", "Game", "        self.snake.grow(ahead)\n", "", "        if self.food.position", "        self.snake.grow(ahead)\n        if self.food.position"),
    ("rule_even_rows", "zigzag_pilot", " and y != len(board) - 2", ""),
    ("range_counts_up", "make_tour", "2, 1, -1)", "2, 1)"),
    ("wrong_way_round", "steps_along", "index(end) - tour.index(start)", "index(start) - tour.index(end)"),
    ("pilot_too_slow", "pilot", "    if length >= len(tour) / 2:\n        return best\n", ""),
]  # fmt: skip


@pytest.mark.parametrize("stumble", STUMBLES, ids=lambda each: f"{each[1]}-{each[0]}")
def test_a_listed_stumble_is_named(stumble):
    sentence, name, *changes = stumble
    verdict = verdict_on(name, solution_with(name, *changes))
    told = verdict.diagnosis or (verdict.message if verdict.mistake else verdict.rule)
    assert told.kind == sentence, told
    assert english_on_a_chinese_page(verdict) == []


def test_an_earlier_answer_that_python_does_not_know_is_not_called_a_misspelling():
    namespace = run_cell(solution_with("foods_to_win"))
    del namespace["room_inside"]
    told = assess(EXERCISES["foods_to_win"], namespace).diagnosis
    assert (told.kind, told.values["opening"]) == ("helper_not_run", "def room_inside")


def test_a_position_appended_without_its_brackets_is_told_so():
    verdict = verdict_on("free_cells", solution_with("free_cells", "((x, y))", "(x, y)"))
    assert (verdict.mistake, verdict.diagnosis.kind) == ("wrong_arguments", "append_takes_one")
