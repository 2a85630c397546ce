"""The solutions against games recorded from the original C program, and against the rules."""

import json
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from snake_lessons import FOOD, HEAD, reference
from snake_lessons.board import DIRECTIONS, cells_holding, snake_positions
from snake_lessons.course.scenes import arena, random_board
from snake_lessons.course.stripes import blocks
from tests.cells import ROOT

GAMES = json.loads((ROOT / "tests/data/tutorial_games.json").read_text(encoding="utf-8"))
WAYS = {direction[0]: direction for direction in DIRECTIONS}


def snake_of(board):
    return [list(position) for _, position in sorted(snake_positions(board).items())]


def test_all_the_recorded_games_are_here():
    assert (len(GAMES), sum(len(game["moves"]) for game in GAMES)) == (14, 30_683)


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game["name"])
def test_the_solutions_reproduce_a_recorded_game(game):
    board = reference.make_board(20, 20)
    reference.add_border(board)
    reference.place_snake(board, [(8, 7), (8, 8), (8, 9), (8, 10)])
    for number, (move, result) in enumerate(zip(game["moves"], game["results"], strict=True), 1):
        assert reference.step(board, WAYS[move])[0] == result
        if food := game["food_after"].get(str(number)):
            assert tuple(food) in reference.free_cells(board)
            board[food[1]][food[0]] = FOOD
        if snake := game["snake_after"].get(str(number)):
            assert snake_of(board) == snake
    if game["name"] == "full-1":
        assert reference.place_food(board) is None


@given(st.integers(), st.lists(st.sampled_from(list(DIRECTIONS)), max_size=30))
def test_a_tick_keeps_the_rules(seed, directions):
    board = random_board(Random(seed), food=True)
    for direction in directions:
        before, snake = [row[:] for row in board], snake_of(board)
        result = reference.tick(board, direction)
        if result == "crashed":
            assert board == before
        else:
            assert snake_of(board)[1:] == (snake[:-1] if result == "moved" else snake)
            assert len(cells_holding(board, FOOD)) == (result != "won")


def test_a_new_game_is_the_classic_one():
    board = reference.new_game()
    [(x, y)] = cells_holding(board, FOOD)
    board[y][x] = 0
    assert board == arena(20, 20, [(8, 7), (8, 8), (8, 9), (8, 10)])
    assert board[7][8] == HEAD


@pytest.mark.parametrize(
    ("keys", "direction"),
    [("", "right"), ("a", "right"), ("wa", "up"), ("ws", "down"), ("wx", "up"), ("Wd", "right")],
)
def test_quick_keys_while_going_right(keys, direction):
    assert reference.steer("right", list(keys)) == direction


@pytest.mark.parametrize(
    ("move", "before", "after"),
    [
        (reference.follow_the_leader, "RWRWR", "RWRWR"),
        (reference.jump_tail, "RWRW", "WRWR"),
        (reference.jump_tail, "RWRWR", "RRWRW"),
        (reference.jump_and_repaint, "RWRWR", "WRWRW"),
        (reference.jump_and_repaint, "WRWR", "RWRW"),
    ],
)
def test_the_stripes_are_as_the_lesson_says(move, before, after):
    snake = blocks(before)
    move(snake, (len(before) + 1, 1))
    assert snake == blocks(after, [(x, 1) for x in range(len(before) + 1, 1, -1)])
