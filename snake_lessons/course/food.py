"""04_food: placing food, growing, and merging two functions into one."""

from functools import partial
from random import Random

from snake_lessons import reference
from snake_lessons.board import EMPTY, HEAD, cells_holding, neighbour
from snake_lessons.course import scenes
from snake_lessons.course.merge import really_merged
from snake_lessons.course.random_food import food_anywhere_free, food_on_a_free_cell
from snake_lessons.course.scenes import GENERATED, Case, long_snake, random_board, random_move
from snake_lessons.engine.exercise import Exercise, Rule
from snake_lessons.engine.judges import in_any_order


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
