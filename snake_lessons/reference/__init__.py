"""The finished functions. `snake-lessons build` writes this file from solutions/: do not edit."""

# Beginners' code leaves out the None tests and list annotations that strict typing asks for.
# mypy: disable-error-code="arg-type, misc"

from __future__ import annotations

import random
from typing import TYPE_CHECKING

from snake_lessons.board import EMPTY, FOOD, HEAD, WALL, Block, Board, Position

if TYPE_CHECKING:
    from ipycanvas import Canvas


def length_after(foods: int) -> int:
    """Return the snake's length after it has eaten this many foods."""
    return 4 + foods


def room_inside(width: int, height: int) -> int:
    """Return how many cells are inside the wall."""
    return (width - 2) * (height - 2)


def foods_to_win(width: int, height: int) -> int:
    """Return how many foods fill the board."""
    return room_inside(width, height) - 4


def make_board(width: int, height: int) -> Board:
    """Return a new board in which every cell is EMPTY."""
    board = []
    for y in range(height):
        board.append([EMPTY] * width)
    return board


def add_border(board: Board) -> None:
    """Turn the cells along all four edges into WALL."""
    height = len(board)
    width = len(board[0])
    for x in range(width):
        board[0][x] = WALL
        board[height - 1][x] = WALL
    for y in range(height):
        board[y][0] = WALL
        board[y][width - 1] = WALL


def board_to_text(board: Board) -> str:
    """Return the board as text, with two characters for each cell."""
    text = ""
    for row in board:
        for cell in row:
            if cell == WALL:
                text = text + "##"
            else:
                text = text + ".."
        text = text + "\n"
    return text


def draw_walls(canvas: Canvas, board: Board, size: int) -> None:
    """Paint a square for each WALL on the board."""
    canvas.fill_style = "slategray"
    for y in range(len(board)):
        for x in range(len(board[y])):
            if board[y][x] == WALL:
                canvas.fill_rect(x * size, y * size, size, size)


def place_snake(board: Board, cells: list[Position]) -> None:
    """Number these cells from HEAD upwards."""
    number = HEAD
    for x, y in cells:
        board[y][x] = number
        number = number + 1


def find_cell(board: Board, value: int) -> Position | None:
    """Return the position (x, y) of this value, or None if it is not on the board."""
    for y in range(len(board)):
        for x in range(len(board[y])):
            if board[y][x] == value:
                return (x, y)
    return None


def snake_length(board: Board) -> int:
    """Return how many cells the snake covers."""
    length = 0
    for row in board:
        for cell in row:
            if HEAD <= cell < FOOD:
                length = length + 1
    return length


def cell_colour(value: int) -> str:
    """Return the colour for a cell that holds this value."""
    if value == EMPTY:
        return "black"
    elif value == WALL:
        return "slategray"
    elif value == HEAD:
        return "gold"
    elif value == FOOD:
        return "hotpink"
    else:
        return "seagreen"


def draw_board(canvas: Canvas, board: Board, size: int) -> None:
    """Paint every cell of the board in its own colour."""
    for y in range(len(board)):
        for x in range(len(board[y])):
            canvas.fill_style = cell_colour(board[y][x])
            canvas.fill_rect(x * size, y * size, size, size)


def next_position(position: Position, direction: str) -> Position:
    """Return the position one cell away in this direction."""
    x, y = position
    if direction == "up":
        return (x, y - 1)
    elif direction == "down":
        return (x, y + 1)
    elif direction == "left":
        return (x - 1, y)
    else:
        return (x + 1, y)


def is_blocked(board: Board, position: Position) -> bool:
    """Return True if a wall or the snake is at this position."""
    x, y = position
    if board[y][x] == EMPTY or board[y][x] == FOOD:
        return False
    return True


def renumber(board: Board) -> None:
    """Add 1 to every snake number."""
    for y in range(len(board)):
        for x in range(len(board[y])):
            if HEAD <= board[y][x] < FOOD:
                board[y][x] = board[y][x] + 1


def move_snake(board: Board, direction: str) -> str:
    """Move the snake one cell. Return "moved" or "crashed"."""
    head = find_cell(board, HEAD)
    tail_x, tail_y = find_cell(board, snake_length(board) + 1)
    ahead = next_position(head, direction)
    if is_blocked(board, ahead):
        return "crashed"
    ahead_x, ahead_y = ahead
    board[tail_y][tail_x] = EMPTY
    renumber(board)
    board[ahead_y][ahead_x] = HEAD
    return "moved"


def crawl(canvas: Canvas, board: Board, direction: str, size: int) -> int:
    """Show the snake crawling until it crashes. Return how many moves it made."""
    moves = 0
    while move_snake(board, direction) == "moved":
        moves = moves + 1
        canvas.clear()
        draw_board(canvas, board, size)
        canvas.sleep(300)
    return moves


def free_cells(board: Board) -> list[Position]:
    """Return the positions of all the EMPTY cells."""
    cells = []
    for y in range(len(board)):
        for x in range(len(board[y])):
            if board[y][x] == EMPTY:
                cells.append((x, y))
    return cells


def place_food(board: Board) -> Position | None:
    """Put FOOD on a random free cell and return its position, or None if there is no room."""
    choices = free_cells(board)
    if len(choices) == 0:
        return None
    x, y = random.choice(choices)
    board[y][x] = FOOD
    return (x, y)


def grow_snake(board: Board, direction: str) -> str:
    """Move the head on to the food and keep the tail. Return "ate" or "crashed"."""
    head = find_cell(board, HEAD)
    ahead = next_position(head, direction)
    if is_blocked(board, ahead):
        return "crashed"
    ahead_x, ahead_y = ahead
    renumber(board)
    board[ahead_y][ahead_x] = HEAD
    return "ate"


def step(board: Board, direction: str) -> str:
    """Move the snake, eating any food ahead. Return "moved", "ate" or "crashed"."""
    head = find_cell(board, HEAD)
    ahead = next_position(head, direction)
    if is_blocked(board, ahead):
        return "crashed"
    ahead_x, ahead_y = ahead
    if board[ahead_y][ahead_x] == FOOD:
        result = "ate"
    else:
        result = "moved"
        tail_x, tail_y = find_cell(board, snake_length(board) + 1)
        board[tail_y][tail_x] = EMPTY
    renumber(board)
    board[ahead_y][ahead_x] = HEAD
    return result


def key_to_direction(key: str, current: str) -> str:
    """Return the direction that this key asks for, or current for any other key."""
    if key in ["w", "W", "ArrowUp"]:
        return "up"
    if key in ["a", "A", "ArrowLeft"]:
        return "left"
    if key in ["s", "S", "ArrowDown"]:
        return "down"
    if key in ["d", "D", "ArrowRight"]:
        return "right"
    return current


def safe_turn(current: str, wanted: str) -> str:
    """Return wanted, unless that would reverse the snake."""
    opposite = {"up": "down", "down": "up", "left": "right", "right": "left"}
    if wanted == opposite[current]:
        return current
    return wanted


def steer(last_move: str, keys: list[str]) -> str:
    """Return the direction of the next move, given the keys pressed since the last one."""
    direction = last_move
    for key in keys:
        wanted = key_to_direction(key, direction)
        if safe_turn(last_move, wanted) == wanted:
            direction = wanted
    return direction


def new_game() -> Board:
    """Return a new board with its border, the snake and one food."""
    board = make_board(20, 20)
    add_border(board)
    place_snake(board, [(8, 7), (8, 8), (8, 9), (8, 10)])
    place_food(board)
    return board


def tick(board: Board, direction: str) -> str:
    """Play one tick. Return "moved", "ate", "crashed" or "won"."""
    result = step(board, direction)
    if result == "ate":
        food = place_food(board)
        if food is None:
            return "won"
    return result


def stripe_colour(index: int) -> str:
    """Return "red" for an even index and "white" for an odd one."""
    if index % 2 == 0:
        return "red"
    return "white"


def make_stripes(cells: list[Position]) -> list[Block]:
    """Return a block for each position, red and white in turn."""
    blocks = []
    for index in range(len(cells)):
        blocks.append({"position": cells[index], "colour": stripe_colour(index)})
    return blocks


def follow_the_leader(blocks: list[Block], new_head: Position) -> None:
    """Move every block to the place of the block in front."""
    for index in range(len(blocks) - 1, 0, -1):
        blocks[index]["position"] = blocks[index - 1]["position"]
    blocks[0]["position"] = new_head


def jump_tail(blocks: list[Block], new_head: Position) -> None:
    """Move the last block to the front of the snake."""
    jumper = blocks.pop()
    jumper["position"] = new_head
    blocks.insert(0, jumper)


def jump_and_repaint(blocks: list[Block], new_head: Position) -> None:
    """Make the tail jump, and repaint it so that the stripes stay whole."""
    jump_tail(blocks, new_head)
    if blocks[1]["colour"] == "red":
        blocks[0]["colour"] = "white"
    else:
        blocks[0]["colour"] = "red"
