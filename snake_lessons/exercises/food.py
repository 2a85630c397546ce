"""04_food: placing food, growing, and merging two functions into one."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any

from snake_lessons import reference
from snake_lessons.board import EMPTY, FOOD, HEAD, cells_holding, neighbour, parse_board
from snake_lessons.checking.copies import describe, twins
from snake_lessons.checking.exercise import Call, Case, Exercise, Judge, Problem, Trial, call
from snake_lessons.checking.judges import by_result, in_any_order
from snake_lessons.checking.tracing import Moment, Place, trace_lines
from snake_lessons.checking.values import plain, same, written
from snake_lessons.exercises.boards import GENERATED, long_snake, random_board, random_move
from snake_lessons.exercises.movement import CRASHES

# Enough that a right answer which favours some cells still reaches them all.
DRAWS = 1000
FEW_CELLS = 6

FULL = """
    # # # # #
    # 2 3 4 #
    # 7 6 5 #
    # # # # #"""
ONE_FREE = """
    # # # # #
    # 4 3 2 #
    # 5 6 . #
    # # # # #"""
FOUR_FREE = """
    # # # # #
    # . 2 . #
    # . 3 . #
    # # # # #"""
FOOD_AHEAD = """
    # # # # # #
    # * 2 3 . #
    # # # # # #"""
FOOD_BEHIND = """
    # # # # # #
    # . 2 3 * #
    # # # # # #"""
MEALS = [
    Case("The snake grows when it eats", board=FOOD_AHEAD, direction="left"),
    Case("Room to spare", board=FOUR_FREE.replace(". 2", "* 2"), direction="left"),
    Case("The last free cell", board=ONE_FREE.replace(".", "*"), direction="down"),
    Case("A very long snake eats", board=long_snake(free=2, food=True), direction="left"),
]


def with_their_food(trial: Trial) -> Trial:
    """Where food may go on any free cell, expect it where the answer put it."""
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
    trial = with_their_food(trial)
    places = cells_holding(trial.expected.after["board"], FOOD)
    problem = by_result(
        replace(trial, expected=Call(places[0] if places else None, trial.expected.after))
    )
    if problem and places and not same(trial.expected.after, trial.got.after):
        message = "One free cell should now hold food, and nothing else should have changed."
        return replace(problem, message=f"{message} Any free cell is right: Expected shows one.")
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
        if not never and draw >= (20 if len(free) <= FEW_CELLS else 2):
            return None
        trial = replace(trial, got=call(trial.answer, trial.case))
    expected, got = plain(board), plain(board)
    for x, y in free:
        expected[y][x], got[y][x] = FOOD, EMPTY if (x, y) in never else FOOD
    message = (
        f"The check asked for food {DRAWS} times, and it never landed on {written(sorted(never))}. "
        "Every free cell should have a chance. The pictures show all the places together."
    )
    return Problem(message, expected, got, kind="misplaced_food")


def lines_of_a_step(step: Callable[..., Any], picture: str) -> tuple[list[Place], Place | None]:
    """The lines that one step to the left runs, and the line that renumbers the old head."""
    board = parse_board(picture)
    [(x, y)] = cells_holding(board, HEAD)
    moments: list[Moment] = []
    trace_lines(lambda: step(board, "left"), board, moments)
    renumbering = (each.place for each in moments if each.watched[y][x : x + 1] == [HEAD + 1])
    return [each.place for each in moments], next(renumbering, None)


def really_merged(step: Callable[..., Any]) -> Problem | None:
    eating, renumbers_eating = lines_of_a_step(step, FOOD_AHEAD)
    moving, renumbers_moving = lines_of_a_step(step, FOOD_BEHIND)
    pairs = twins(eating, moving)
    if len(pairs) < 2:
        # One repeated line is no second copy, unless each path renumbers the snake its own way.
        if not renumbers_eating or not renumbers_moving or renumbers_eating == renumbers_moving:
            return None
        pairs = [(renumbers_eating, renumbers_moving)]
    listing = "\n".join(f"{describe(one)}\n{describe(other)}\n" for one, other in pairs[:3])
    return Problem(
        "Your `step` plays correctly, but eating and moving still run two copies of the same "
        "work. Write the shared lines once, with an `if` around only the line that differs. "
        f"These lines do the same job:\n\n{listing}".rstrip(),
        kind="two_copies",
    )


def any_meal(random: Random) -> Case:
    while True:
        case = Case(GENERATED, **random_move(random, chance_of_food_ahead=1))
        board = case.arguments["board"]
        x, y = neighbour(cells_holding(board, HEAD)[0], case.arguments["direction"])
        if board[y][x] != EMPTY:
            return case


FOOD_BOARDS = [
    Case("Four free cells", board=FOUR_FREE),
    Case("One free cell", board=ONE_FREE),
    Case("A full board", board=FULL),
    Case("A tall board", board="# # # #\n# . . #\n# . . #\n# 2 3 #\n# . . #\n# # # #"),
    Case("A full classic board", board=long_snake(free=0)),
]

EXERCISES = [
    Exercise(
        reference.free_cells,
        cases=[Case("A cell with food is not free", board=FOOD_AHEAD), *FOOD_BOARDS],
        generate=lambda random: Case(GENERATED, board=random_board(random, food=True)),
        judge=in_any_order,
        hints=[
            "It is like `find_cell`, but it collects every match instead of stopping at the first.",
            "Start with an empty list. Visit every x and y, and append the position of each EMPTY "
            "cell. Return the list after both loops.",
            "Inside both loops: `if board[y][x] == EMPTY:` append `(x, y)` to your list. That "
            "takes two pairs of brackets, one for `append` and one for the position.",
        ],
    ),
    Exercise(
        reference.place_food,
        cases=[*FOOD_BOARDS, Case("One free cell on a classic board", board=long_snake(free=1))],
        generate=lambda random: Case(GENERATED, board=random_board(random)),
        judge=partial(food_anywhere_free, food_on_a_free_cell),
        hints=[
            "`free_cells` gives you the choices, and `random.choice` picks one.",
            "Deal with the full board first: if the list of free cells is empty, return None. "
            "Otherwise choose a position, write FOOD there, and return the position.",
            "After the `if`, use `x, y = random.choice(...)` on your list. Choose only once, so "
            "that the cell you write to and the position you return are the same.",
        ],
    ),
    Exercise(
        reference.grow_snake,
        cases=[*MEALS, *CRASHES],
        generate=any_meal,
        judge=by_result,
        hints=[
            "Start from a copy of `move_snake`. Which of its five steps makes the snake shorter?",
            "Leave out the line that clears the tail. Then you need not find the tail either.",
            'Find the head and the cell ahead, and return `"crashed"` if that is blocked. Then '
            'call `renumber(board)`, write HEAD ahead, and return `"ate"`.',
        ],
    ),
    Exercise(
        reference.step,
        cases=[
            Case("Food somewhere else stays where it is", board=FOOD_BEHIND, direction="left"),
            *MEALS,
            *CRASHES,
            Case("A very long snake moves", board=long_snake(free=2), direction="left"),
        ],
        generate=lambda random: Case(GENERATED, **random_move(random, chance_of_food_ahead=0.5)),
        judge=by_result,
        review=really_merged,
        hints=[
            "Start from a copy of `move_snake`. Which line must be skipped when food is ahead?",
            "Look at the cell ahead before you write the new head over it, and remember what you "
            'saw in a variable: `result` is `"ate"` or `"moved"`.',
            'After the crash test: if the cell ahead is FOOD, set `result` to `"ate"`. Otherwise '
            'set it to `"moved"` and clear the tail. After the `if` and `else`, renumber once, '
            "write the head once, and return `result`.",
        ],
    ),
]
