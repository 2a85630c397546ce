"""04_food: placing food, growing, and merging two functions into one."""

from functools import partial
from random import Random

from snake_lessons import reference
from snake_lessons.board import EMPTY, HEAD, cells_holding, neighbour
from snake_lessons.checking.exercise import Case, Exercise
from snake_lessons.checking.judges import in_any_order
from snake_lessons.exercises import scenes
from snake_lessons.exercises.boards import GENERATED, long_snake, random_board, random_move
from snake_lessons.exercises.merge import really_merged
from snake_lessons.exercises.random_food import food_anywhere_free, food_on_a_free_cell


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
        cases=[*scenes.MEALS, *scenes.CRASHES],
        generate=any_meal,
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
            Case(
                "Food somewhere else stays where it is", board=scenes.FOOD_BEHIND, direction="left"
            ),
            *scenes.MEALS,
            *scenes.CRASHES,
            Case("A very long snake moves", board=long_snake(free=2), direction="left"),
        ],
        generate=lambda random: Case(GENERATED, **random_move(random, chance_of_food_ahead=0.5)),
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
