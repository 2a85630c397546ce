"""Pictures and cases that several lessons use."""

from random import Random

from snake_lessons.board import Board, Position
from snake_lessons.checking.canvas import RecordingCanvas
from snake_lessons.checking.exercise import Case
from snake_lessons.exercises.boards import GENERATED, arena, long_snake, random_size, random_snake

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


def any_cells(random: Random) -> list[Position]:
    while len(cells := random_snake(random, 9, 7)) < 6:
        pass
    return cells
