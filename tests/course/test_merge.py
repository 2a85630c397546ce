import pytest

from tests.cells import verdict_on
from tests.course.right_answers import LOOK_AHEAD
from tests.locale.editions import english_on_a_chinese_page

CLEAR_TAIL = """
    tail_x, tail_y = find_cell(board, snake_length(board) + 1)
    board[tail_y][tail_x] = EMPTY"""
TWO_COPIES = {
    "choosing between the old functions": f"""
def step(board, direction):{LOOK_AHEAD}
    if board[y][x] == FOOD:
        return grow_snake(board, direction)
    return move_snake(board, direction)""",
    "pasted into two branches": f"""
def step(board, direction):{LOOK_AHEAD}
    if board[y][x] == FOOD:
        renumber(board)
        board[y][x] = HEAD
        return "ate"{CLEAR_TAIL}
    renumber(board)
    board[y][x] = HEAD
    return "moved" """,
    "renamed and moved into two helpers": f"""
def eat(grid, column, line):
    renumber(grid)
    grid[line][column] = 2
    return "ate"
def slide(board, x, y):{CLEAR_TAIL}
    renumber(board)
    board[y][x] = HEAD
    return "moved"
def step(board, direction):{LOOK_AHEAD}
    return (eat if board[y][x] == FOOD else slide)(board, x, y)""",
    "each copy written its own way": f"""
def step(board, direction):{LOOK_AHEAD}
    if board[y][x] == FOOD:
        place_snake(board, [(x, y)] + [find_cell(board, n + 2) for n in range(snake_length(board))])
        return "ate"
    return move_snake(board, direction)""",
}


@pytest.mark.parametrize("kind", TWO_COPIES)
def test_two_copies_are_rejected_although_they_play_correctly(kind):
    verdict = verdict_on("step", TWO_COPIES[kind])
    assert verdict.status == "failed"
    assert verdict.kind == "two_copies"
    assert "board" in verdict.message.values["lines"]
    assert english_on_a_chinese_page(verdict) == []
