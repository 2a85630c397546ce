"""The race's referee, the lesson's pilots, and the champion."""

from random import Random
from statistics import mean

import pytest

from snake_lessons import reference
from snake_lessons.board import FOOD, HEAD, cells_holding, parse_board
from snake_lessons.course.scenes import arena
from snake_lessons.pilots import make_champion
from snake_lessons.snake.race import Run, Track
from tests.cells import run_cell


def flown(pilot, track):
    run = Run(track)
    while not run.ending:
        run.move(pilot(run.board()))
    return run


def test_the_start_is_the_one_promised():
    board = Run(Track(0)).board()
    assert (len(board[0]), len(board)) == (12, 12)
    assert (cells_holding(board, HEAD), cells_holding(board, 6)) == ([(5, 1)], [(1, 1)])


@pytest.mark.parametrize("seed", range(10))
def test_the_referee_keeps_the_courses_rules(seed):
    run = Run(Track(seed))
    while not run.ending:
        board = run.board()
        direction = reference.greedy_pilot(board)
        result, foods = reference.step(board, direction), run.foods
        run.move(direction)
        assert (result == "crashed", result == "ate") == (
            run.ending == "crashed",
            run.foods > foods,
        )
        if result == "ate":
            assert run.food in reference.free_cells(board)
            board[run.food[1]][run.food[0]] = FOOD
        assert run.board() == board


def test_the_zigzag_averages_what_theory_says():
    empty = arena(12, 12)
    arrows = {}
    for x, y in reference.make_tour(12, 12):
        empty[y][x] = HEAD
        arrows[x, y], empty[y][x] = reference.zigzag_pilot(empty), 0
    runs = [Run(Track(seed)) for seed in range(300)]
    for run in runs:
        while not run.ending:
            run.move(arrows[run.snake[0]])
    assert {(run.ending, run.foods) for run in runs} == {("won", 95)}
    assert mean(len(run.moves) for run in runs) == pytest.approx(2327.5, abs=25)


@pytest.mark.parametrize(
    ("make", "games", "most"),
    [
        (lambda: reference.pilot, 40, 1500),
        pytest.param(make_champion, 20, 975, marks=pytest.mark.slow),
    ],
)
def test_a_pilot_wins_within_its_promise(make, games, most):
    runs = [flown(make(), Track(seed)) for seed in range(games)]
    assert {run.ending for run in runs} == {"won"}
    assert mean(len(run.moves) for run in runs) < most


def test_one_champion_wins_on_any_board_with_an_even_side():
    champion = make_champion()
    for size in [(4, 4), (4, 5), (7, 4), (4, 9), (5, 6), (6, 5), (9, 8), (8, 9), (8, 8), (14, 7)]:
        for seed in range(3):
            assert flown(champion, Track(seed, *size)).ending == "won", (size, seed)


@pytest.mark.parametrize("seed", range(12))
def test_the_champion_takes_over_a_straight_snake_anywhere(seed):
    choose = Random(seed)
    width, height = choose.choice([(8, 8), (9, 8), (8, 9)])
    x, y, length = choose.randint(1, 6), choose.randint(2, 3), choose.randint(1, 4)
    board, champion = arena(width, height, [(x, y + n) for n in range(length)]), make_champion()
    run_cell(f"random.seed({seed})")
    reference.place_food(board)
    results = (reference.tick(board, champion(board)) for _ in range(3000))
    assert next(result for result in results if result in ("won", "crashed")) == "won"


@pytest.mark.parametrize(
    ("board", "words"),
    [
        (arena(7, 7, [(1, 1)]), "even side"),
        (arena(6, 6), "needs a snake"),
        (parse_board("# # # #\n# 2 # #\n# . * #\n# # # #"), "no other walls"),
    ],
)
def test_the_champion_explains_a_board_that_it_cannot_play(board, words):
    with pytest.raises(ValueError, match=words):
        make_champion()(board)


def test_a_pilot_that_stalls_circles_or_fails_loses_only_its_own_games(outputs, low_limits):
    run_cell("""
        def stalls(board):
            while True:
                pass
        def circles(board):
            x, y = find_cell(board, HEAD)
            if x == 5 and y < 3:
                return "down"
            return "left" if y == 3 and x > 4 else "up" if y > 1 else "right"
        def babbles(board):
            board.clear()
            return "north"
        race(stalls, circles, babbles, zigzag_pilot, zigzag_pilot, games=2, seed=1)
    """)
    table, *rest = (each["text/plain"] for each in outputs)
    rows = [line.split(" | ") for line in table.split("\n")[1:]]
    assert rows[0] == rows[1]
    assert {row[0]: (row[1], row[4]) for row in rows} == {
        "zigzag_pilot": ("2 of 2", ""),
        "circles": ("0 of 2", "2 circled"),
        "stalls": ("0 of 2", "2 stopped"),
        "babbles": ("0 of 2", "2 stopped"),
    }
    assert "while True" in outputs[1]["text/html"]
    assert 'It returned "north"' in rest[1]
