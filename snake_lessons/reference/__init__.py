"""The finished functions. `snake-lessons build` writes this file from solutions/: do not edit."""

# Beginners' code leaves out the None tests and list annotations that strict typing asks for.
# mypy: disable-error-code="arg-type, assignment, misc, type-arg"

from __future__ import annotations

import random
from collections import deque
from typing import TYPE_CHECKING

from snake_lessons.board import EMPTY, FOOD, HEAD, WALL, Block, Board, Position, parse_board

if TYPE_CHECKING:
    from collections.abc import Callable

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


def add_score(score: int, result: str, worth: int) -> int:
    """Return the score after one tick."""
    if result in ["ate", "won"]:
        return score + worth
    return score


def food_worth() -> int:
    """Return the points for a new food."""
    return random.randint(1, 10)


def delay_for(length: int) -> int:
    """Return the milliseconds between moves, for a snake of this length."""
    if length <= 10:
        return 150
    elif length <= 20:
        return 100
    elif length <= 40:
        return 50
    else:
        return 10


def make_theme() -> dict[str, str]:
    """Return a colour for each part of the game."""
    return {
        "floor": "midnightblue",
        "wall": "slateblue",
        "body": "darkorange",
        "head": "white",
        "food": "springgreen",
    }


def screen_text(state: str, score: int) -> str:
    """Return the words to show in this state."""
    screens = {
        "start": "SNAKE\nSteer with W A S D",
        "playing": "",
        "paused": "Paused",
        "crashed": f"Game over\nScore: {score}",
        "won": f"You win!\nScore: {score}",
        "quit": f"Goodbye\nScore: {score}",
    }
    return screens[state]


def next_state(state: str, key: str) -> str:
    """Return the state of the game after this key."""
    if key in ["q", "Q", "Escape"]:
        return "quit"
    if state == "start":
        return "playing"
    if state == "playing" and key in ["p", "P"]:
        return "paused"
    if state == "paused" and key in ["p", "P"]:
        return "playing"
    return state


def changed_cells(before: Board, after: Board) -> list[Position]:
    """Return the positions where the two boards differ."""
    cells = []
    for y in range(len(before)):
        for x in range(len(before[y])):
            if before[y][x] != after[y][x]:
                cells.append((x, y))
    return cells


class Wall:
    """The border of a board."""

    def __init__(self, width: int, height: int) -> None:
        self.width = width
        self.height = height

    def blocks(self, position: Position) -> bool:
        """Return True if the wall is at this position."""
        x, y = position
        return x == 0 or x == self.width - 1 or y == 0 or y == self.height - 1


class Snake:
    """A snake whose body is a list."""

    def __init__(self, cells: list[Position]) -> None:
        self.body = list(cells)

    def head(self) -> Position:
        return self.body[0]

    def cells(self) -> list[Position]:
        return self.body

    def covers(self, position: Position) -> bool:
        return position in self.body

    def grow(self, new_head: Position) -> None:
        self.body.insert(0, new_head)

    def move(self, new_head: Position) -> None:
        self.grow(new_head)
        self.body.pop()


class Food:
    """One food, on a random cell."""

    def __init__(self, choices: list[Position]) -> None:
        if len(choices) == 0:
            self.position = None
        else:
            self.position = random.choice(choices)

    def is_at(self, position: Position) -> bool:
        return self.position == position


class Game:
    """The rules of Snake."""

    def __init__(self, width: int, height: int, cells: list[Position]) -> None:
        self.wall = Wall(width, height)
        self.snake = Snake(cells)
        self.food = Food(self.free_cells())

    def free_cells(self) -> list[Position]:
        """Return every position that is neither wall nor snake."""
        free = []
        for y in range(self.wall.height):
            for x in range(self.wall.width):
                if not self.wall.blocks((x, y)) and not self.snake.covers((x, y)):
                    free.append((x, y))
        return free

    def tick(self, direction: str) -> str:
        """Play one tick. Return "moved", "ate", "crashed" or "won"."""
        ahead = next_position(self.snake.head(), direction)
        if self.wall.blocks(ahead) or self.snake.covers(ahead):
            return "crashed"
        if not self.food.is_at(ahead):
            self.snake.move(ahead)
            return "moved"
        self.snake.grow(ahead)
        self.food = Food(self.free_cells())
        if self.food.position is None:
            return "won"
        return "ate"


class DequeSnake:
    """A snake whose body is a deque."""

    def __init__(self, cells: list[Position]) -> None:
        self.body = deque(cells)

    def cells(self) -> list[Position]:
        return list(self.body)

    def grow(self, new_head: Position) -> None:
        self.body.appendleft(new_head)

    def move(self, new_head: Position) -> None:
        self.grow(new_head)
        self.body.pop()


class Link:
    """One cell of a snake, and the way to the next."""

    def __init__(self, position: Position) -> None:
        self.position = position
        self.ahead: Link | None = None


class LinkedSnake:
    """A snake whose body is a chain of links."""

    def __init__(self, cells: list[Position]) -> None:
        self.back = Link(cells[-1])  # start with only the tail, and grow the rest
        self.front = self.back
        for position in reversed(cells[:-1]):
            self.grow(position)

    def cells(self) -> list[Position]:
        positions = []
        link = self.back
        while link is not None:
            positions.append(link.position)
            link = link.ahead
        return list(reversed(positions))

    def grow(self, new_head: Position) -> None:
        link = Link(new_head)
        self.front.ahead = link
        self.front = link

    def move(self, new_head: Position) -> None:
        self.grow(new_head)
        self.back = self.back.ahead


def leaping_tick(board: Board, direction: str) -> str:
    """Play one tick. Return "moved", "ate", "crashed" or "won"."""
    result = step(board, direction)
    if result == "ate":
        if place_food(board) is None:
            return "won"
    return result


def cramped_tick(board: Board, direction: str) -> str:
    """Play one tick. Return "moved", "ate", "crashed" or "won"."""
    result = step(board, direction)
    if result == "ate":
        if len(free_cells(board)) == 0:
            return "won"
        x, y = 0, 0
        while board[y][x] != EMPTY:
            y = random.randrange(len(board))
            x = random.randrange(len(board[y]))
        board[y][x] = FOOD
    return result


def frozen_steer(last_move: str, keys: list[str]) -> str:
    """Return the direction of the next move, given the keys pressed since the last one."""
    ways = {"w": "up", "a": "left", "s": "down", "d": "right"}
    for way in ["up", "left", "down", "right"]:
        ways["arrow" + way] = way
    direction = last_move
    for key in keys:
        name = key.lower()
        if name in ways:
            if safe_turn(last_move, ways[name]) == ways[name]:
                direction = ways[name]
    return direction


def careless_food(board: Board) -> Position | None:
    """Put FOOD on a random free cell and return its position, or None if there is no room."""
    choices = []
    for y in range(len(board)):
        for x in range(len(board[y])):
            if board[y][x] == EMPTY:
                choices.append((x, y))
    if len(choices) == 0:
        return None
    x, y = random.choice(choices)
    board[y][x] = FOOD
    return (x, y)


def ghost_game(board: Board, moves: list[str]) -> int:
    """Make the moves until the snake crashes, and return the score."""
    score = 0
    for direction in moves:
        result = step(board, direction)
        if result == "ate":
            score = score + 10
        if result == "crashed":
            print("Game over")
            break
    return score


def boring_game() -> Board:
    """Return a new board with its border, the snake and one food."""
    board = make_board(20, 20)
    add_border(board)
    place_snake(board, [(8, 7), (8, 8), (8, 9), (8, 10)])
    place_food(board)
    return board


def lumpy_grow(blocks: list[Block], new_head: Position) -> None:
    """Move the snake, and add a block at its tail."""
    spot = blocks[-1]["position"]
    follow_the_leader(blocks, new_head)
    blocks.append({"position": spot, "colour": blocks[-2]["colour"]})


def is_victory(board: Board) -> bool:
    """Return True if the snake fills the board."""
    return snake_length(board) == room_inside(len(board[0]), len(board))


def safe_directions(board: Board) -> list[str]:
    """Return the directions that do not crash at once."""
    head = find_cell(board, HEAD)
    safe = []
    for direction in ["up", "down", "left", "right"]:
        if not is_blocked(board, next_position(head, direction)):
            safe.append(direction)
    return safe


def greedy_pilot(board: Board) -> str:
    """Return the safe direction that ends nearest to the food."""
    head = find_cell(board, HEAD)
    food_x, food_y = find_cell(board, FOOD)
    best = "up"
    nearest = None
    for direction in safe_directions(board):
        x, y = next_position(head, direction)
        distance = abs(x - food_x) + abs(y - food_y)
        if nearest is None or distance < nearest:
            best = direction
            nearest = distance
    return best


def zigzag_pilot(board: Board) -> str:
    """Return the direction that follows the tour."""
    x, y = find_cell(board, HEAD)
    if x == 1 and y != 1:
        return "up"
    if y % 2 == 1:
        if x == len(board[0]) - 2:
            return "down"
        return "right"
    if x == 2 and y != len(board) - 2:
        return "down"
    return "left"


def make_tour(width: int, height: int) -> list[Position]:
    """Return every position inside the wall, in the zigzag's order."""
    tour = [(1, 1)]
    for y in range(1, height - 1):
        if y % 2 == 1:
            columns = range(2, width - 1)
        else:
            columns = range(width - 2, 1, -1)
        for x in columns:
            tour.append((x, y))
    for y in range(height - 2, 1, -1):
        tour.append((1, y))
    return tour


def steps_along(tour: list[Position], start: Position, end: Position) -> int:
    """Return the number of steps forwards along the tour."""
    return (tour.index(end) - tour.index(start)) % len(tour)


def pilot(board: Board) -> str:
    """Return a direction that follows the tour, but takes safe shortcuts."""
    tour = make_tour(len(board[0]), len(board))
    length = snake_length(board)
    best = zigzag_pilot(board)
    if length >= len(tour) / 2:
        return best
    head = find_cell(board, HEAD)
    to_food = steps_along(tour, head, find_cell(board, FOOD))
    to_tail = steps_along(tour, head, find_cell(board, length + 1))
    longest = 1
    for direction in safe_directions(board):
        jump = steps_along(tour, head, next_position(head, direction))
        if longest < jump <= to_food and jump + 5 < to_tail:
            best = direction
            longest = jump
    return best


def write_score(filename: str, score: int) -> None:
    """Make the file hold this score."""
    with open(filename, "w", encoding="utf-8") as file:
        file.write(str(score))


def read_score(filename: str) -> int:
    """Return the score in the file, or 0 if the file is missing or damaged."""
    try:
        with open(filename, encoding="utf-8") as file:
            text = file.read()
        return int(text)
    except FileNotFoundError:
        return 0
    except ValueError:
        return 0


def keep_best(filename: str, score: int) -> int:
    """Keep this score if it beats the file's, and return the best one."""
    best = read_score(filename)
    if score > best:
        write_score(filename, score)
        best = score
    return best


def level_row(line: str) -> list[int]:
    """Return one row of a board, or raise ValueError for a strange character."""
    row = []
    for letter in line:
        if letter == "#":
            row.append(WALL)
        elif letter == ".":
            row.append(EMPTY)
        else:
            raise ValueError(f"A level cannot have '{letter}' in it: {line}")
    return row


def load_level(filename: str) -> Board:
    """Return the board that is drawn in the file, or raise ValueError if it is a bad one."""
    board = []
    with open(filename, encoding="utf-8") as file:
        for line in file:
            if line.strip() != "":
                board.append(level_row(line.strip()))
    if len(board) == 0:
        raise ValueError("The level is empty.")
    for y in range(len(board)):
        if len(board[y]) != len(board[0]):
            raise ValueError(f"Row {y} is not as long as row 0.")
    return board


def test_moving(step: Callable) -> None:
    """Stop with an error if this step gets an ordinary move wrong."""
    board = parse_board("# 4 3 2 . * #")
    result = step(board, "right")
    assert result == "moved"
    assert board == parse_board("# . 4 3 2 * #")


def test_step(step: Callable) -> None:
    """Stop with an error if this step gets a move, a meal or a crash wrong."""
    test_moving(step)
    meal = parse_board("# 3 2 * #")
    assert step(meal, "right") == "ate"
    assert meal == parse_board("# 4 3 2 #")
    wall = parse_board("# . 3 2 #")
    assert step(wall, "right") == "crashed"
    assert wall == parse_board("# . 3 2 #")
    neck = parse_board("# 4 3 2 #")
    assert step(neck, "left") == "crashed"


def wrapping_cases() -> list[tuple]:
    """Return examples of where the head lands, on a board 7 wide and 5 high."""
    cases = [((5, 2), "right", (1, 2))]
    cases.append(((1, 3), "left", (5, 3)))
    cases.append(((4, 1), "up", (4, 3)))
    cases.append(((2, 3), "down", (2, 1)))
    cases.append(((2, 2), "up", (2, 1)))
    return cases


def wrapping_step(board: Board, direction: str) -> str:
    """Move the snake like step, but let it go through the outer wall."""
    x, y = next_position(find_cell(board, HEAD), direction)
    if x == 0:
        x = len(board[0]) - 2
    elif x == len(board[0]) - 1:
        x = 1
    if y == 0:
        y = len(board) - 2
    elif y == len(board) - 1:
        y = 1
    if is_blocked(board, (x, y)):
        return "crashed"
    result = "ate"
    if board[y][x] != FOOD:
        result = "moved"
        tail_x, tail_y = find_cell(board, snake_length(board) + 1)
        board[tail_y][tail_x] = EMPTY
    renumber(board)
    board[y][x] = HEAD
    return result


# Each lesson's exercises, in order.
CONTENTS = {
    "00_welcome": "length_after room_inside foods_to_win",
    "01_border": "make_board add_border board_to_text draw_walls",
    "02_snake": "place_snake find_cell snake_length cell_colour draw_board",
    "03_movement": "next_position is_blocked renumber move_snake crawl",
    "04_food": "free_cells place_food grow_snake step",
    "05_input": "key_to_direction safe_turn steer new_game tick",
    "06_stripes": "stripe_colour make_stripes follow_the_leader jump_tail jump_and_repaint",
    "07_polish": "add_score food_worth delay_for make_theme screen_text next_state changed_cells",
    "08_objects": "Wall Snake Food Game DequeSnake LinkedSnake",
    "09_bug_hunt": "leaping_tick cramped_tick frozen_steer careless_food ghost_game boring_game lumpy_grow is_victory",
    "10_autopilot": "safe_directions greedy_pilot zigzag_pilot make_tour steps_along pilot",
    "11_real_programs": "write_score read_score keep_best level_row load_level test_moving test_step",
    "12_own_game": "wrapping_cases wrapping_step",
}  # fmt: skip
