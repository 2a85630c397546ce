"""Model-written right answers, two or more for each exercise, unlike the solutions in style."""

from tests.course.right_answers_later import RIGHT_LATER

LOOK_AHEAD = """
    x, y = next_position(find_cell(board, HEAD), direction)
    if is_blocked(board, (x, y)):
        return "crashed"
"""
BODY = """
def body(board):
    return [find_cell(board, n + HEAD) for n in range(snake_length(board))]
"""

RIGHT = {
    "length_after": [
        "length_after = lambda foods: foods + 4",
        """
def length_after(eaten):
    length = 4
    for _ in range(eaten):
        length += 1
    return length""",
    ],
    "room_inside": [
        "def room_inside(w, h): return w * h - 2 * w - 2 * h + 4",
        "def room_inside(w, h): return sum(1 for x in range(2, w) for y in range(2, h))",
    ],
    "foods_to_win": [
        "def foods_to_win(w, h): return (w - 2) * (h - 2) - length_after(0)",
        """
def foods_to_win(width, height):
    foods = 0
    while length_after(foods) < room_inside(width, height):
        foods += 1
    return foods""",
    ],
    "make_board": [
        "def make_board(w, h): return [[0 for _ in range(w)] for _ in range(h)]",
        "import numpy\ndef make_board(w, h): return [list(r) for r in numpy.zeros((h, w), int)]",
    ],
    "add_border": [
        """
def add_border(grid):
    for row in grid:
        row[0] = row[-1] = WALL
    grid[0] = [WALL] * len(grid[0])
    grid[-1] = [WALL] * len(grid[0])
    return grid""",
        """
def add_border(board):
    for y, row in enumerate(board):
        for x in range(len(row)):
            if x in (0, len(row) - 1) or y in (0, len(board) - 1):
                print("wall at", x, y)
                row[x] = 1""",
    ],
    "board_to_text": [
        r"""
def board_to_text(board):
    return "\n".join("".join(["..", "##"][cell] for cell in row) for row in board)""",
        r"""
def board_to_text(board):
    text = ""
    for row in board:
        text += "".join(map(str, row)).replace("0", "..").replace("1", "##") + "\n"
    return text""",
    ],
    "draw_walls": [
        """
def draw_walls(canvas, board, size):
    for y, row in enumerate(board):
        for x, cell in enumerate(row):
            if cell:
                canvas.fill_style = random.choice(["red", "blue"])
                canvas.fill_rect(x * size + 1, y * size + 1, size - 2)
                canvas.stroke_rect(x * size, y * size, size)""",
        """
def draw_walls(canvas, board, size):
    for y, row in enumerate(board):
        canvas.fill_rects([x * size for x, cell in enumerate(row) if cell], y * size, size)""",
    ],
    "place_snake": [
        """
def place_snake(board, cells):
    for n, cell in enumerate(cells, 2):
        board[cell[1]][cell[0]] = n
    return board""",
        """
def place_snake(board, cells):
    while cells:
        x, y = cells.pop()
        board[y][x] = len(cells) + HEAD""",
    ],
    "find_cell": [
        """
def find_cell(board, value):
    for y, row in enumerate(board):
        if value in row:
            return row.index(value), y""",
        """
from collections import namedtuple
Point = namedtuple("Point", "x y")
def find_cell(board, value):
    found = None
    for x in range(len(board[0])):
        for y in range(len(board)):
            if board[y][x] == value:
                found = Point(x, y)
    return found""",
    ],
    "snake_length": [
        "def snake_length(b): return sum(c not in (0, 1, FOOD) for row in b for c in row)",
        """
def snake_length(board):
    n = HEAD
    while find_cell(board, n):
        n += 1
    return n - HEAD""",
    ],
    "cell_colour": [
        """
def cell_colour(value):
    colours = {EMPTY: "#000", WALL: "Grey", HEAD: "rgba(255, 255, 0, 0.9)", FOOD: "red"}
    return colours.get(value, "lime")""",
        """
def cell_colour(value):
    if HEAD < value < FOOD:
        return "rgb(0, " + str(max(60, 255 - value)) + ", 80)"
    return ["white", "black", "navy", "orange"][min(value, 3)]""",
    ],
    "draw_board": [
        """
def cell_colour(value):
    return ["white", "black", "navy", "orange", "red"][min(value, 3) + (value == FOOD)]
def draw_board(canvas, board, size):
    canvas.fill_style = cell_colour(EMPTY)
    canvas.fill_rect(0, 0, len(board[0]) * size, len(board) * size)
    for y, row in enumerate(board):
        for x, cell in enumerate(row):
            if cell:
                canvas.fill_style = cell_colour(cell)
                canvas.fill_rect(x * size, y * size, size - 1, size - 1)""",
        """
def draw_board(canvas, board, size):
    canvas.clear()
    for x in range(len(board[0])):
        for y in range(len(board)):
            canvas.fill_style = cell_colour(board[y][x])
            canvas.begin_path()
            canvas.rect(x * size, y * size, size, size)
            canvas.fill()
            canvas.fill_text(str(board[y][x]), x * size, y * size)""",
    ],
    "next_position": [
        """
STEPS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
def next_position(p, d): return tuple(a + b for a, b in zip(p, STEPS[d]))""",
        """
def next_position(p, d):
    return p[0] + (d == "right") - (d == "left"), p[1] + (d == "down") - (d == "up")""",
    ],
    "is_blocked": [
        "def is_blocked(board, p): return WALL <= board[p[1]][p[0]] < FOOD",
        "def is_blocked(board, p): return board[p[1]][p[0]] not in {EMPTY, FOOD}",
    ],
    "renumber": [
        "def renumber(b): b[:] = [[c + (1 < c < FOOD) for c in row] for row in b]",
        """
def renumber(board):
    for n in range(snake_length(board) + 1, 1, -1):
        x, y = find_cell(board, n)
        board[y][x] = n + 1""",
    ],
    "move_snake": [
        f"""{BODY}
def move_snake(board, direction):{LOOK_AHEAD}
    *cells, (tail_x, tail_y) = body(board)
    board[tail_y][tail_x] = EMPTY
    place_snake(board, [(x, y)] + cells)
    return "moved" """,
        f"""
def move_snake(board, direction):{LOOK_AHEAD}
    last = max(max(row) for row in board)
    for row in board:
        for i, cell in enumerate(row):
            if cell >= HEAD:
                row[i] = 0 if cell == last else cell + 1
    board[y][x] = HEAD
    return "moved" """,
    ],
    "crawl": [
        """
def crawl(canvas, board, direction, size):
    moves = 0
    while True:
        canvas.clear()
        result = move_snake(board, direction)
        draw_board(canvas, board, size)
        canvas.sleep(100)
        if result == "crashed":
            return moves
        moves += 1""",
        """
def crawl(canvas, board, direction, size):
    draw_board(canvas, board, size)
    canvas.sleep(50)
    if move_snake(board, direction) == "crashed":
        return 0
    return 1 + crawl(canvas, board, direction, size)""",
    ],
    "free_cells": [
        """
def free_cells(b):
    return [(x, y) for x in range(len(b[0])) for y in range(len(b)) if not b[y][x]]""",
        """
def free_cells(b):
    cells = {(x, y) for y, row in enumerate(b) for x, cell in enumerate(row) if cell == 0}
    return sorted(cells, reverse=True)""",
    ],
    "place_food": [
        """
import secrets
def place_food(board):
    if cells := free_cells(board):
        x, y = secrets.choice(cells)
        board[y][x] = FOOD
        return x, y""",
        """
def place_food(board):
    while any(EMPTY in row for row in board):
        x, y = random.randrange(len(board[0])), random.randrange(len(board))
        if board[y][x] == EMPTY:
            board[y][x] = FOOD
            return (x, y)""",
        """
import numpy
def place_food(board):
    cells = numpy.argwhere(numpy.array(board) == 0)
    if len(cells):
        y, x = numpy.random.default_rng().choice(cells)
        board[y][x] = FOOD
        return x, y""",
        """
def place_food(board):
    width, size = len(board[0]), len(board[0]) * len(board)
    start = random.SystemRandom().randrange(size)
    for offset in range(size):
        y, x = divmod((start + offset) % size, width)
        if board[y][x] == EMPTY:
            board[y][x] = FOOD
            return x, y""",
    ],
    "grow_snake": [
        f"""{BODY}
def grow_snake(board, direction):{LOOK_AHEAD}
    place_snake(board, [(x, y)] + body(board))
    return "ate" """,
        """
def grow_snake(board, direction):
    last = snake_length(board) + 1
    x, y = find_cell(board, last)
    if move_snake(board, direction) == "crashed":
        return "crashed"
    board[y][x] = last + 1
    return "ate" """,
    ],
    "step": [
        f"""
def advance(board, x, y):
    renumber(board)
    board[y][x] = HEAD
def step(board, direction):{LOOK_AHEAD}
    if board[y][x] == FOOD:
        advance(board, x, y)
        return "ate"
    tail_x, tail_y = find_cell(board, snake_length(board) + 1)
    board[tail_y][tail_x] = EMPTY
    advance(board, x, y)
    return "moved" """,
        f"""{BODY}
def step(board, direction):{LOOK_AHEAD}
    cells, ate = body(board), board[y][x] == FOOD
    if not ate:
        tail_x, tail_y = cells.pop()
        board[tail_y][tail_x] = EMPTY
    place_snake(board, [(x, y)] + cells)
    return "ate" if ate else "moved" """,
        f"""
def step(board, direction):{LOOK_AHEAD}
    ate = board[y][x] == FOOD
    grow_snake(board, direction)
    if ate:
        return "ate"
    tail_x, tail_y = find_cell(board, snake_length(board) + 1)
    board[tail_y][tail_x] = EMPTY
    return "moved" """,
    ],
    "key_to_direction": [
        """
def key_to_direction(key, current):
    if key.startswith("Arrow"):
        return key[5:].lower()
    return dict(w="up", a="left", s="down", d="right").get(key.lower(), current)""",
        """
def key_to_direction(key, current):
    for letter, way in zip("wasd", ["up", "left", "down", "right"]):
        if key.lower() in (letter, "arrow" + way):
            current = way
    return current""",
    ],
    "safe_turn": [
        'def safe_turn(a, b): return a if {a, b} in ({"up", "down"}, {"left", "right"}) else b',
        """
def safe_turn(current, wanted):
    if next_position(next_position((0, 0), current), wanted) == (0, 0):
        return current
    return wanted""",
    ],
    "steer": [
        """
def steer(last_move, keys):
    for key in reversed(keys):
        wanted = key_to_direction(key, None)
        if wanted and safe_turn(last_move, wanted) == wanted:
            return wanted
    return last_move""",
        """
def steer(last_move, keys):
    ways = [last_move]
    while keys:
        ways.append(key_to_direction(keys.pop(0), ""))
    return [way for way in ways if way and safe_turn(last_move, way) == way][-1]""",
    ],
    "new_game": [
        """
def new_game():
    board = [[int(x in (0, 19) or y in (0, 19)) for x in range(20)] for y in range(20)]
    for n in range(4):
        board[7 + n][8] = HEAD + n
    place_food(board)
    return board""",
        """
SIDE = 20
START = [(8, y) for y in range(7, 11)]
def new_game(side=SIDE):
    board = make_board(side, side)
    place_snake(board, START)
    add_border(board)
    x, y = random.Random().choice(free_cells(board))
    board[y][x] = FOOD
    return board""",
    ],
    "tick": [
        """
def tick(board, direction):
    result = step(board, direction)
    return "won" if result == "ate" and not place_food(board) else result""",
        """
def tick(board, direction):
    result = step(board, direction)
    if find_cell(board, FOOD) is None:
        if not free_cells(board):
            return "won"
        place_food(board)
    return result""",
    ],
    "stripe_colour": [
        'def stripe_colour(i): return ["red", "white"][i % 2]',
        'def stripe_colour(i): return "white" if i & 1 else "red"',
    ],
    "make_stripes": [
        """
def make_stripes(cells):
    return [dict(colour=stripe_colour(i), position=cell) for i, cell in enumerate(cells)]""",
        """
def make_stripes(cells):
    blocks, colour = [], "red"
    for cell in cells:
        blocks += [{"position": cell, "colour": colour}]
        colour = "white" if colour == "red" else "red"
    return blocks""",
    ],
    "follow_the_leader": [
        """
def follow_the_leader(blocks, new_head):
    for block in blocks:
        block["position"], new_head = new_head, block["position"]""",
        """
def follow_the_leader(blocks, new_head):
    places = [new_head] + [block["position"] for block in blocks]
    blocks[:] = [block | {"position": place} for block, place in zip(blocks, places)]
    return blocks""",
    ],
    "jump_tail": [
        'def jump_tail(b, head): b[:] = [b[-1] | {"position": head}] + b[:-1]',
        """
def jump_tail(blocks, new_head):
    blocks[-1]["position"] = new_head
    blocks.insert(0, blocks[-1])
    del blocks[-1]""",
    ],
    "jump_and_repaint": [
        """
def jump_and_repaint(blocks, new_head):
    colour = {"red": "white", "white": "red"}[blocks[0]["colour"]]
    blocks.pop()
    blocks.insert(0, {"position": new_head, "colour": colour})""",
        """
def jump_and_repaint(blocks, new_head):
    blocks[-1]["colour"] = blocks[1]["colour"]
    jump_tail(blocks, new_head)""",
    ],
    **RIGHT_LATER,
}
