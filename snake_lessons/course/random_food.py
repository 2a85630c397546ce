"""Judges for food, which is right on any free cell."""

from dataclasses import replace

from snake_lessons.board import EMPTY, FOOD, cells_holding
from snake_lessons.engine.exercise import Call, Judge, Problem, Trial
from snake_lessons.engine.judges import by_result
from snake_lessons.engine.values import plain, same, written
from snake_lessons.locale import Message

# Enough that a right answer which favours some cells still reaches them all.
DRAWS = 1000
FEW_CELLS = 6
SMALL_BOARD_DRAWS, FEWEST_DRAWS = 20, 2  # that are judged, even once every cell has been reached


def with_their_food(trial: Trial) -> Trial:
    """The trial, with food expected where the answer put it, if that is a free cell."""
    expected, got = plain(trial.expected.after["board"]), trial.got.after["board"]
    for x, y in cells_holding(expected, FOOD):
        expected[y][x] = EMPTY
    free = cells_holding(expected, EMPTY)
    theirs = cells_holding(got, FOOD) if all(isinstance(row, list) for row in got) else []
    for x, y in [cell for cell in theirs if cell in free][:1] or free[:1]:
        expected[y][x] = FOOD
    after = trial.expected.after | {"board": expected}
    return replace(trial, expected=Call(trial.expected.result, after))


def food_on_a_free_cell(trial: Trial) -> Problem | None:
    """Judge one call that places food and returns its position."""
    trial = with_their_food(trial)
    places = cells_holding(trial.expected.after["board"], FOOD)
    problem = by_result(
        replace(trial, expected=Call(places[0] if places else None, trial.expected.after))
    )
    if problem and places and not same(trial.expected.after, trial.got.after):
        wanted = problem.expected_text and Message("expected_its_position")
        return replace(problem, message=Message("wrong_food"), expected_text=wanted)
    return problem


def food_anywhere_free(judge_one: Judge, trial: Trial) -> Problem | None:
    """Judge many calls, and where few cells are free, see that the food reaches them all."""
    board = plain(trial.expected.after["board"])
    for x, y in cells_holding(board, FOOD):
        board[y][x] = EMPTY
    free = cells_holding(board, EMPTY)
    never = set(free) if len(free) <= FEW_CELLS else set()
    for draw in range(DRAWS):
        if problem := judge_one(trial):
            return problem
        never.difference_update(cells_holding(trial.got.after["board"], FOOD))
        if not never and draw >= (SMALL_BOARD_DRAWS if len(free) <= FEW_CELLS else FEWEST_DRAWS):
            return None
        trial = trial.again()
    expected, got = plain(board), plain(board)
    for x, y in free:
        expected[y][x], got[y][x] = FOOD, EMPTY if (x, y) in never else FOOD
    message = Message("food_never_there", draws=DRAWS, cells=written(sorted(never)))
    return Problem(message, expected, got, kind="misplaced_food")
