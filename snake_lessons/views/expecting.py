"""Calls one of the functions of a live game, and makes sure that its answer can be used."""

import math
from collections.abc import Callable, Collection
from typing import Any

from snake_lessons.board import EMPTY, FOOD, HEAD, WALL, Board, Position
from snake_lessons.checking.values import plain, written
from snake_lessons.grids import MAX_SIDE, is_grid

SHORTEST_DELAY, LONGEST_DELAY = 10, 10_000
_BODY_NUMBERS = FOOD - HEAD - 1  # a longer snake starts again at 3, for its picture only


class Unplayable(Exception):
    """Its arguments are what happened, and what should have."""


def _asked(function: Any, arguments: Any, is_right: Callable[[Any], object], wanted: str) -> Any:
    value = plain(function(*arguments))
    if not is_right(value):
        name = getattr(function, "__name__", "Your function")
        raise Unplayable(f"{name} returned {written(value)}.", f"It should return {wanted}.")
    return value


def one_of(choices: Collection[str], function: Any, *arguments: Any) -> str:
    *most, last = (f'"{choice}"' for choice in choices)
    wanted = f"{', '.join(most)} or {last}"
    return str(_asked(function, arguments, lambda value: value in list(choices), wanted))


def text(function: Any, *arguments: Any) -> str:
    return str(_asked(function, arguments, lambda value: isinstance(value, str), "a text"))[:500]


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < 10**15 and math.isfinite(value)


def number(function: Any, *arguments: Any) -> Any:
    return _asked(function, arguments, _is_number, "a number")


def delay(function: Any, length: int) -> Any:
    def is_right(value: Any) -> bool:
        return _is_number(value) and SHORTEST_DELAY <= value <= LONGEST_DELAY

    wanted = f"a number of milliseconds from {SHORTEST_DELAY} to {LONGEST_DELAY}"
    return _asked(function, [length], is_right, wanted)


def _are_on(board: Board, cells: Any) -> bool:
    width, height = len(board[0]), len(board)
    return isinstance(cells, list) and all(
        isinstance(cell, tuple) and len(cell) == 2 and type(cell[0]) is type(cell[1]) is int
        and 0 <= cell[0] < width and 0 <= cell[1] < height
        for cell in cells
    )  # fmt: skip


def positions(function: Any, before: Board, after: Board) -> list[Position]:
    cells = function([row[:] for row in before], [row[:] for row in after])
    if not _are_on(after, cells):
        name = getattr(function, "__name__", "Your function")
        wanted = "It should return a list of positions on the board."
        raise Unplayable(f"{name} returned {written(plain(cells))}.", wanted)
    return list(cells)


def board_from(game: Any, function: str) -> Board:
    board = _picture_of(game) if hasattr(game, "__dict__") and not isinstance(game, list) else game
    if not is_grid(board) or len({len(row) for row in board}) != 1:
        raise Unplayable(
            f"After {function} there is no board to draw.",
            f"A board is a list of rows of equal length, {MAX_SIDE} by {MAX_SIDE} cells at most.",
        )
    if all({int}.issuperset(map(type, row)) for row in board):
        return list(board)
    for y, row in enumerate(plain(board)):
        for x, cell in enumerate(row):
            if type(cell) is not int:
                raise Unplayable(
                    f"After {function}, board[{y}][{x}] holds {written(cell)}.",
                    "Every cell should hold a whole number.",
                )
    return list(plain(board))


def _picture_of(game: Any) -> Board:
    wall, cells, food = game.wall, game.snake.cells(), game.food.position
    if not 0 < wall.width <= MAX_SIDE or not 0 < wall.height <= MAX_SIDE:
        return []
    columns, rows = range(wall.width), range(wall.height)
    board = [[WALL if wall.blocks((x, y)) else EMPTY for x in columns] for y in rows]
    if not _are_on(board, cells) or not _are_on(board, [food] if food else []):
        raise Unplayable(
            "The snake or the food cannot be drawn.",
            "`snake.cells()` should be a list of positions on the board, and `food.position` "
            "one such position, or None.",
        )
    if food:
        board[food[1]][food[0]] = FOOD
    for index, (x, y) in enumerate(cells):
        board[y][x] = HEAD + 1 + (index - 1) % _BODY_NUMBERS if index else HEAD
    return board
