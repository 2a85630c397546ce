"""What a board is: a list of rows of numbers, so the cell at position (x, y) is `board[y][x]`.

The snake's head is 2, the cell behind it 3, and so on. Here is a snake going left, at its food:

    # # # # # #
    # * 2 3 4 #
    # # # # # #
"""

from typing import Any

EMPTY = 0
WALL = 1
HEAD = 2
FOOD = 1000

Board = list[list[int]]
Position = tuple[int, int]
Block = dict[str, Any]

DIRECTIONS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
SYMBOLS = {EMPTY: ".", WALL: "#", FOOD: "*"}


def parse_board(picture: str) -> Board:
    """Read rows of `.` (empty), `#` (wall), `*` (food) and snake numbers, split by spaces."""
    values = {symbol: value for value, symbol in SYMBOLS.items()}
    rows = [line.split() for line in picture.strip().splitlines()]
    try:
        return [[values[word] if word in values else int(word) for word in row] for row in rows]
    except ValueError:
        raise ValueError('Draw a board like "# 3 2 . * #", with a space between cells.') from None


def cells_holding(board: Board, value: int) -> list[Position]:
    return [(x, y) for y, row in enumerate(board) for x, cell in enumerate(row) if cell == value]


def snake_positions(board: Board) -> dict[int, Position]:
    """Where each snake number is."""
    return {
        value: (x, y)
        for y, row in enumerate(board)
        for x, value in enumerate(row)
        if HEAD <= value < FOOD
    }


def neighbour(position: Position, direction: str) -> Position:
    across, down = DIRECTIONS[direction]
    return position[0] + across, position[1] + down


def heading(board: Board) -> str:
    """The way the snake last moved, or "up" if the board does not tell."""
    snake = snake_positions(board)
    for direction in DIRECTIONS:
        if HEAD + 1 in snake and neighbour(snake[HEAD + 1], direction) == snake.get(HEAD):
            return direction
    return "up"
