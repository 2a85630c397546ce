"""What several lessons' cases are made of: boards drawn by hand, big ones, and random ones.

In a drawing, `#` is a wall, `*` food and `.` an empty cell. The snake's head is 2, and its neck 3.
Here and in the lessons' files, a function called `any_...` makes one `Case` at random.
"""

from random import Random
from typing import Any

from snake_lessons import reference
from snake_lessons.board import (
    DIRECTIONS,
    EMPTY,
    FOOD,
    HEAD,
    Board,
    Position,
    cells_holding,
    neighbour,
)
from snake_lessons.engine import exercise, scripts
from snake_lessons.engine.exercise import Rule
from snake_lessons.locale import _
from snake_lessons.snake.grids import BOARDS
from snake_lessons.snake.offscreen import RecordingCanvas

GENERATED = _("A case made at random")


class Case(exercise.Case):
    """One call to try: a title, and the arguments in order. A `board` may be drawn as text."""

    pictures = BOARDS


class Script(scripts.Script):
    """A few lines of Python to try, for a class. The value of each expression is compared."""

    pictures = BOARDS


def arena(width: int, height: int, snake: list[Position] | None = None) -> Board:
    """A board with its border, and perhaps a snake, head first."""
    board = reference.make_board(width, height)
    reference.add_border(board)
    reference.place_snake(board, snake or [])
    return board


def zigzag(width: int, height: int) -> list[Position]:
    """Every cell inside the border, each next to the one before."""
    columns = range(1, width - 1)
    return [(x, y) for y in range(1, height - 1) for x in (columns if y % 2 else columns[::-1])]


def long_snake(free: int, food: bool = False) -> Board:
    """A 20x20 board that the snake fills, but for `free` cells to the left of its head."""
    from_the_bottom = zigzag(20, 20)[::-1]
    board = arena(20, 20, from_the_bottom[free:])
    if food:
        x, y = from_the_bottom[free - 1]
        board[y][x] = FOOD
    return board


def big_board() -> Board:
    """Lesson 8's size, with a snake that is too long for the classic board, and far from (0, 0)."""
    return arena(40, 40, zigzag(40, 40)[::-1][:400])


def random_size(random: Random) -> tuple[int, int]:
    width, height = random.sample(range(6, 13), 2)
    return width, height


def random_snake(random: Random, width: int, height: int) -> list[Position]:
    """The cells of a snake that wanders inside the border, head first."""
    free = set(zigzag(width, height))
    snake = [random.choice(sorted(free))]
    for _turn in range(random.randint(1, len(free) // 2)):
        free.remove(snake[-1])
        ways = [cell for way in DIRECTIONS if (cell := neighbour(snake[-1], way)) in free]
        if not ways:
            break
        snake.append(random.choice(ways))
    return snake


def random_board(random: Random, food: bool = False) -> Board:
    width, height = random_size(random)
    board = arena(width, height, random_snake(random, width, height))
    if food:
        x, y = random.choice(cells_holding(board, EMPTY))
        board[y][x] = FOOD
    return board


def random_direction(random: Random) -> str:
    return random.choice(list(DIRECTIONS))


def random_move(random: Random, chance_of_food_ahead: float) -> dict[str, Any]:
    """A board with one food, and a direction, which may well lead to a crash."""
    board = random_board(random, food=True)
    direction = random_direction(random)
    x, y = neighbour(cells_holding(board, HEAD)[0], direction)
    if board[y][x] == EMPTY and random.random() < chance_of_food_ahead:
        [(food_x, food_y)] = cells_holding(board, FOOD)
        board[food_y][food_x], board[y][x] = EMPTY, FOOD
    return {"board": board, "direction": direction}


SNAKE_AND_FOOD = """
    # # # # # #
    # . . 3 2 #
    # * . 4 . #
    # # # # # #"""
ROOM_TO_TURN = """
    # # # # # #
    # . . . . #
    # 4 3 2 . #
    # . . . . #
    # # # # # #"""
CURLED_UP = """
    # # # # # #
    # . 2 5 . #
    # . 3 4 . #
    # . . . . #
    # # # # # #"""
IN_THE_CORNER = """
    # # # # # #
    # . . . . #
    # . . . . #
    # . . 3 2 #
    # # # # # #"""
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
CRASHES = [
    Case("Into the top wall", board=CURLED_UP, direction="up"),
    Case("Into the bottom wall", board=IN_THE_CORNER, direction="down"),
    Case("Into the right wall", board=IN_THE_CORNER, direction="right"),
    Case("Into the left wall", board=arena(6, 5, [(1, 2), (2, 2)]), direction="left"),
    Case("Back into its own neck", board=CURLED_UP, direction="down"),
    Case("Into its own tail", board=CURLED_UP, direction="right"),
]
MEALS = [
    Case("The snake grows when it eats", board=FOOD_AHEAD, direction="left"),
    Case("Room to spare", board=FOUR_FREE.replace(". 2", "* 2"), direction="left"),
    Case("The last free cell", board=ONE_FREE.replace(".", "*"), direction="down"),
    Case("A very long snake eats", board=long_snake(free=2, food=True), direction="left"),
]


def any_size(random: Random) -> Case:
    width, height = random_size(random)
    return Case(GENERATED, width=width, height=height)


def any_drawing(random: Random, board: Board) -> Case:
    return Case(GENERATED, canvas=RecordingCanvas, board=board, size=random.randint(10, 40))


def random_cells(random: Random, fewest: int = 6) -> list[Position]:
    """The cells of a snake that is not too short, on a small board."""
    while True:
        cells = random_snake(random, width=9, height=7)
        if len(cells) >= fewest:
            return cells


CRASH_RULE = Rule("rule_crash", hint=3, result="crashed")
MOVE_RULE = Rule("rule_move", hint=3)
MEAL_RULE = Rule("rule_meal", hint=3, result="ate")
