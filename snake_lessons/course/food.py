"""04_food: placing food, growing, and merging two functions into one."""

from dataclasses import replace
from functools import partial
from random import Random

from snake_lessons import reference
from snake_lessons.board import EMPTY, FOOD, HEAD, cells_holding, neighbour
from snake_lessons.course import scenes
from snake_lessons.course.polish import really_merged
from snake_lessons.course.scenes import GENERATED, Case, long_snake, random_board, random_move
from snake_lessons.engine.exercise import Call, Exercise, Judge, Problem, Rule, Trial
from snake_lessons.engine.judges import by_result, in_any_order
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


def any_meal(random: Random) -> Case:
    while True:
        case = Case(GENERATED, **random_move(random, chance_of_food_ahead=1))
        board = case.arguments["board"]
        x, y = neighbour(cells_holding(board, HEAD)[0], case.arguments["direction"])
        if board[y][x] != EMPTY:
            return case


FOOD_BOARDS = [
    Case("Four free cells", board=scenes.FOUR_FREE),
    Case("One free cell", board=scenes.ONE_FREE),
    Case("A full board", board=scenes.FULL),
    Case("A tall board", board="# # # #\n# . . #\n# . . #\n# 2 3 #\n# . . #\n# # # #"),
    Case("A full classic board", board=long_snake(free=0)),
]

EXERCISES = [
    Exercise(
        reference.free_cells,
        cases=[Case("A cell with food is not free", board=scenes.FOOD_AHEAD), *FOOD_BOARDS],
        generate=lambda random: Case(GENERATED, board=random_board(random, food=True)),
        judge=in_any_order,
        rules=[Rule("rule_no_free_cells", 2, result=[[]]), Rule("rule_free_cells", 2)],
    ),
    Exercise(
        reference.place_food,
        cases=[*FOOD_BOARDS, Case("One free cell on a classic board", board=long_snake(free=1))],
        generate=lambda random: Case(GENERATED, board=random_board(random)),
        judge=partial(food_anywhere_free, food_on_a_free_cell),
        rules=[Rule("rule_full_board", 2, result=None), Rule("rule_place_food", 2)],
    ),
    Exercise(
        reference.grow_snake,
        cases=[*scenes.MEALS, *scenes.CRASHES],
        generate=any_meal,
        rules=[scenes.CRASH_RULE, scenes.MEAL_RULE],
    ),
    Exercise(
        reference.step,
        cases=[
            Case(
                "Food somewhere else stays where it is", board=scenes.FOOD_BEHIND, direction="left"
            ),
            *scenes.MEALS,
            *scenes.CRASHES,
            Case("A very long snake moves", board=long_snake(free=2), direction="left"),
        ],
        generate=lambda random: Case(GENERATED, **random_move(random, chance_of_food_ahead=0.5)),
        review=really_merged,
        rules=[scenes.CRASH_RULE, scenes.MEAL_RULE, scenes.MOVE_RULE],
    ),
]
