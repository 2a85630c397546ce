"""Calls one of the functions of a live game, and makes sure that its answer can be used."""

import math
from collections.abc import Callable, Collection
from typing import Any

from snake_lessons.board import EMPTY, FOOD, HEAD, WALL, Board, Position
from snake_lessons.checking.faults import Fault
from snake_lessons.checking.seam import Stopped
from snake_lessons.checking.values import plain, written
from snake_lessons.game.grids import MAX_SIDE, is_grid
from snake_lessons.locale import Message

SHORTEST_DELAY, LONGEST_DELAY = 10, 10_000
_BODY_NUMBERS = FOOD - HEAD - 1  # a longer snake starts again at 3, for its picture only


def unplayable(what_happened: Message, wanted: Message) -> Stopped:
    return Stopped(Fault(what_happened, wanted, kind=wanted.kind))


def _asked(
    function: Any, arguments: Any, is_right: Callable[[Any], object], wanted: Message
) -> Any:
    value = plain(function(*arguments))
    if not is_right(value):
        name = getattr(function, "__name__", "?")
        raise unplayable(Message("returned", name=name, value=written(value)), wanted)
    return value


def one_of(choices: Collection[str], function: Any, *arguments: Any) -> str:
    *most, last = (f'"{choice}"' for choice in choices)
    wanted = Message("wanted_one_of", most=", ".join(most), last=last)
    return str(_asked(function, arguments, lambda value: value in list(choices), wanted))


def text(function: Any, *arguments: Any) -> str:
    wanted = Message("wanted_a_text")
    return str(_asked(function, arguments, lambda value: isinstance(value, str), wanted))[:500]


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < 10**15 and math.isfinite(value)


def number(function: Any, *arguments: Any) -> Any:
    return _asked(function, arguments, _is_number, Message("wanted_a_number"))


def delay(function: Any, length: int) -> Any:
    def is_right(value: Any) -> bool:
        return _is_number(value) and SHORTEST_DELAY <= value <= LONGEST_DELAY

    wanted = Message("wanted_a_delay", least=SHORTEST_DELAY, most=LONGEST_DELAY)
    return _asked(function, [length], is_right, wanted)


def _is_on(board: Board, cell: Any) -> bool:
    if not isinstance(cell, tuple) or list(map(type, cell)) != [int, int]:
        return False
    return bool(0 <= cell[0] < len(board[0]) and 0 <= cell[1] < len(board))


def _are_on(board: Board, cells: Any) -> bool:
    return isinstance(cells, list) and all(_is_on(board, cell) for cell in cells)


def positions(function: Any, before: Board, after: Board) -> list[Position]:
    wanted = Message("wanted_positions")
    copies = [row[:] for row in before], [row[:] for row in after]
    return list(_asked(function, copies, lambda cells: _are_on(after, cells), wanted))


def is_an_object(game: Any) -> bool:
    return hasattr(game, "__dict__") and not isinstance(game, list)


def board_from(game: Any, function: str) -> Board:
    board = _picture_of(game) if is_an_object(game) else game
    if not is_grid(board) or len({len(row) for row in board}) != 1:
        wanted = Message("what_a_board_is", most=MAX_SIDE)
        raise unplayable(Message("no_board", function=function), wanted)
    if all({int}.issuperset(map(type, row)) for row in board):
        return list(board)
    for y, row in enumerate(plain(board)):
        for x, cell in enumerate(row):
            if type(cell) is not int:
                raise unplayable(
                    Message("not_a_cell", function=function, y=y, x=x, value=written(cell)),
                    Message("what_a_cell_is"),
                )
    return list(plain(board))


def _picture_of(game: Any) -> Board:
    wall, cells, food = game.wall, game.snake.cells(), game.food.position
    if not 0 < wall.width <= MAX_SIDE or not 0 < wall.height <= MAX_SIDE:
        return []
    columns, rows = range(wall.width), range(wall.height)
    board = [[WALL if wall.blocks((x, y)) else EMPTY for x in columns] for y in rows]
    if not _are_on(board, cells) or not _are_on(board, [food] if food else []):
        raise unplayable(Message("cannot_be_drawn"), Message("what_can_be_drawn"))
    if food:
        board[food[1]][food[0]] = FOOD
    for index, (x, y) in enumerate(cells):
        board[y][x] = HEAD + 1 + (index - 1) % _BODY_NUMBERS if index else HEAD
    return board
