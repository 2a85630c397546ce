"""Model-written right answers for lessons 7 to 12, unlike the solutions in style."""

# ruff: noqa: E501

from tests.cells import EXERCISES


def mended(name, old, new):
    assert old in EXERCISES[name].starter
    return EXERCISES[name].starter.replace(old, new)


def body_class(name, start, cells, grow, drop, more=""):
    return f"""
class {name}:
    def __init__(self, cells):
        {start}
    def cells(self):
        return {cells}
    def grow(self, new_head):
        {grow}
        return self
    def move(self, new_head):
        self.grow(new_head)
        {drop}
        return self
{more}"""


LOOKING = """
    def head(self):
        return self.cells()[0]
    def covers(self, position):
        return any(cell == position for cell in self.cells())"""
GAME = """
class Game:
    def __init__(self, width, height, cells):
        self.wall, self.snake = Wall(width, height), Snake(cells)
        self.inside = [(x, y) for x in range(1, width - 1) for y in range(1, height - 1)]
        self.feed()
    def feed(self):
        self.food = Food([cell for cell in self.inside if cell not in self.snake.cells()])
    def tick(self, direction):
        ahead = next_position(self.snake.cells()[0], direction)
        if ahead not in self.inside or ahead in self.snake.cells():
            return "crashed"
        {}"""
WAYS = '["right", "left", "down", "up"]'
FROM_THE_TOUR = f"""
def zigzag_pilot(board):
    tour, head = make_tour(len(board[0]), len(board)), find_cell(board, HEAD)
    ahead = (tour + tour)[tour.index(head) + 1]
    return next(way for way in {WAYS} if next_position(head, way) == ahead)"""

RIGHT_LATER = {
    "add_score": [
        'def add_score(score, result, worth):\n    return score + worth * (result in ("ate", "won"))',
        'def add_score(s, r, w):\n    if r != "moved" and r != "crashed":\n        s += w\n    return s',
    ],
    "food_worth": [
        "from random import randrange\ndef food_worth():\n    return randrange(10) + 1",
        "import secrets\ndef food_worth():\n    return secrets.choice([1, 1, 1, *range(1, 11)])",
    ],
    "delay_for": [
        "def delay_for(length):\n    return [150, 100, 50, 10][(length > 10) + (length > 20) + (length > 40)]",
        "TABLE = [(41, 10), (21, 50), (11, 100), (0, 150)]\ndef delay_for(length):\n    for least, delay in TABLE:\n        if length >= least:\n            return delay",
    ],
    "make_theme": [
        'def make_theme():\n    return dict(head="black", body="#2a2", food="rgb(220, 0, 0)", wall="gray", floor="Ivory")',
        'PARTS = "floor wall body head food".split()\ndef make_theme():\n    return dict(zip(PARTS, ["black", "slategray", "seagreen", "gold", "crimson"]))',
    ],
    "screen_text": [
        'def screen_text(state, score):\n    return "" if state == "playing" else state.upper() + " " + str(score)',
        'def screen_text(state, score):\n    words = {"start": "开始", "paused": "暂停", "playing": ""}\n    return words.get(state, "%s: %d 分" % (state, score))',
    ],
    "next_state": [
        'def next_state(state, key):\n    if key.lower() in ("q", "escape"):\n        return "quit"\n    moves = {"playing": "paused", "paused": "playing"} if key.lower() == "p" else {}\n    return (moves | {"start": "playing"}).get(state, state)',
        'def next_state(state, key):\n    match state, key.upper():\n        case _, "Q" | "ESCAPE":\n            return "quit"\n        case ("start", _) | ("paused", "P"):\n            return "playing"\n        case "playing", "P":\n            return "paused"\n    return state',
    ],
    "changed_cells": [
        "def changed_cells(before, after):\n    return [(x, y) for x in range(len(after[0])) for y in range(len(after)) if before[y][x] != after[y][x]]",
        "def changed_cells(a, b):\n    found = []\n    for y, rows in enumerate(zip(a, b)):\n        found += [(x, y) for x, (old, new) in enumerate(zip(*rows)) if old - new]\n    return found",
    ],
    "Wall": [
        "from dataclasses import dataclass\n@dataclass\nclass Wall:\n    width: int\n    height: int\n    def blocks(self, position):\n        return not (0 < position[0] < self.width - 1 and 0 < position[1] < self.height - 1)",
        "class Wall:\n    def __init__(me, w, h):\n        me.width, me.height = w, h\n    def blocks(me, p):\n        return p[0] in (0, me.width - 1) or p[1] in (0, me.height - 1)",
    ],
    "Snake": [
        body_class("Snake", "self.back = cells[::-1]", "self.back[::-1]", "self.back.append(new_head)", "del self.back[0]", LOOKING),
        body_class("Snake", "self.body = cells", "self.body[:]", "self.body = [new_head] + self.body", "self.body = self.body[:-1]", LOOKING),
    ],
    "Food": [
        "class Food:\n    position = None\n    def __init__(self, choices):\n        if choices:\n            self.position = choices[random.randrange(len(choices))]\n    def is_at(self, position):\n        return position == self.position",
        "class Food:\n    def __init__(self, choices):\n        self.position = min(choices, key=lambda _: random.random(), default=None)\n    def is_at(self, position):\n        if self.position == position:\n            return True\n        return False",
    ],
    "Game": [
        GAME.format('if ahead == self.food.position:\n            self.snake.grow(ahead)\n            self.feed()\n            return "ate" if self.food.position else "won"\n        self.snake.move(ahead)\n        return "moved"'),
        GAME.format('eats = self.food.is_at(ahead)\n        (self.snake.grow if eats else self.snake.move)(ahead)\n        if eats:\n            self.feed()\n        return ["moved", "ate", "won"][eats + (eats and not self.food.position)]'),
    ],
    "DequeSnake": [
        body_class("DequeSnake", "self.d = deque(reversed(cells))", "list(self.d)[::-1]", "self.d.append(new_head)", "self.d.popleft()"),
        "import collections" + body_class("DequeSnake", "self.d = collections.deque(cells)", "[*self.d]", "self.d.insert(0, new_head)", "del self.d[-1]"),
    ],
    "LinkedSnake": [
        body_class("LinkedSnake", "self.a = self.z = [cells[-1], None]\n        for cell in cells[-2::-1]: self.grow(cell)", "list(self.walk(self.z))[::-1]", "self.a[1] = self.a = [new_head, None]", "self.z = self.z[1]", "    def walk(self, link):\n        while link:\n            yield link[0]\n            link = link[1]"),
        body_class("LinkedSnake", "self.a = self.z = Link(cells[-1])\n        for cell in cells[-2::-1]: self.grow(cell)", "list(self.walk(self.z))[::-1]", "self.a.ahead = Link(new_head); self.a = self.a.ahead", "self.z = self.z.ahead", "    def walk(self, link):\n        while link:\n            yield link.position\n            link = link.ahead"),
    ],
    "leaping_tick": [
        "def leaping_tick(board, direction):\n    return tick(board, direction)",
        mended("leaping_tick", "        renumber(board)\n        board[y][x] = HEAD\n", ""),
    ],
    "frozen_steer": [
        mended("frozen_steer", "key.lower()", "key.lower()\n        if name not in ways:\n            continue"),
        mended("frozen_steer", "ways[name]", "ways.get(name, direction)"),
    ],
    "cramped_tick": [
        mended("cramped_tick", "        x, y = 0, 0", '        if not any(EMPTY in row for row in board):\n            return "won"\n        x, y = 0, 0'),
        mended("cramped_tick", "            y = random", '            if find_cell(board, EMPTY) is None:\n                return "won"\n            y = random'),
    ],
    "careless_food": [
        mended("careless_food", "!= WALL", "< WALL"),
        mended("careless_food", "!= WALL", "!= WALL and board[y][x] < HEAD"),
    ],
    "ghost_game": [
        mended("ghost_game", 'print("Game over")', "return score"),
        'def ghost_game(board, moves):\n    before, moves = snake_length(board), list(moves)\n    while moves and step(board, moves.pop(0)) != "crashed":\n        pass\n    return 10 * (snake_length(board) - before)',
    ],
    "boring_game": [mended("boring_game", "seed(42)", "seed()"), "boring_game = lambda: new_game()"],
    "lumpy_grow": [
        "def lumpy_grow(blocks, new_head):\n    blocks.append(dict(blocks[-2]))\n    follow_the_leader(blocks, new_head)",
        'def lumpy_grow(blocks, new_head):\n    tail = blocks[-1].copy()\n    follow_the_leader(blocks, new_head)\n    tail["colour"] = "red" if tail["colour"] == "white" else "white"\n    blocks += [tail]',
    ],
    "is_victory": [
        mended("is_victory", "324", "(len(board) - 2) * (len(board[0]) - 2)"),
        "def is_victory(board):\n    return all(0 < cell < FOOD for row in board for cell in row)",
    ],
    "safe_directions": [
        f"def safe_directions(board):\n    return [way for way in {WAYS} if not is_blocked(board, next_position(find_cell(board, HEAD), way))]",
        f'def safe_directions(board):\n    return [way for way in {WAYS} if step([row[:] for row in board], way) != "crashed"]',
    ],
    "greedy_pilot": [
        'def greedy_pilot(board):\n    head, food = find_cell(board, HEAD), find_cell(board, FOOD)\n    def far(way):\n        return sum(abs(a - b) for a, b in zip(next_position(head, way), food))\n    return min(safe_directions(board)[::-1], key=far, default="left")',
        'def greedy_pilot(board):\n    (x, y), (fx, fy) = find_cell(board, HEAD), find_cell(board, FOOD)\n    closer = {"left": fx < x, "right": fx > x, "up": fy < y, "down": fy > y}\n    safe = safe_directions(board)\n    return random.choice([way for way in safe if closer[way]] or safe or ["up"])',
    ],
    "zigzag_pilot": [
        FROM_THE_TOUR,
        'def zigzag_pilot(board):\n    x, y = find_cell(board, HEAD)\n    if x == 1:\n        return "up" if y > 1 else "right"\n    end = len(board[0]) - 2 if y % 2 else 2\n    if x == end and board[y + 1][x] != WALL:\n        return "down"\n    return "right" if y % 2 else "left"',
    ],
    "make_tour": [
        "def make_tour(width, height):\n    rows = [[(x, y) for x in range(2, width - 1)][:: 1 if y % 2 else -1] for y in range(1, height - 1)]\n    return sum(rows, [(1, 1)]) + [(1, y) for y in range(2, height - 1)][::-1]",
        "def make_tour(width, height):\n    board, tour, (x, y) = make_board(width, height), [], (1, 1)\n    while (x, y) not in tour:\n        tour.append((x, y))\n        board[y][x] = HEAD\n        way = zigzag_pilot(board)\n        board[y][x] = EMPTY\n        x, y = next_position((x, y), way)\n    return tour",
    ],
    "steps_along": [
        "def steps_along(tour, start, end):\n    return (tour + tour)[tour.index(start) :].index(end)",
        "def steps_along(tour, start, end):\n    steps = tour.index(end) - tour.index(start)\n    if steps < 0:\n        steps += len(tour)\n    return steps",
    ],
    "pilot": [
        "def pilot(board):\n    tour, head, n = make_tour(len(board[0]), len(board)), find_cell(board, HEAD), snake_length(board)\n    def far(cell):\n        return steps_along(tour, head, cell)\n    most = min(far(find_cell(board, FOOD)), far(find_cell(board, n + 1)) - 8) if 2 * n < len(tour) else 1\n    jumps = {far(next_position(head, way)): way for way in safe_directions(board)}\n    return jumps[max(jump for jump in jumps if jump <= max(most, 1))]",
        "PLACES = {}\ndef pilot(board):\n    size = len(board[0]), len(board)\n    if size not in PLACES:\n        PLACES[size] = {cell: n for n, cell in enumerate(make_tour(*size))}\n    place, head, n = PLACES[size], find_cell(board, HEAD), snake_length(board)\n    far = lambda cell: (place[cell] - place[head]) % len(place)\n    for way in sorted(safe_directions(board), key=lambda way: -far(next_position(head, way))):\n        jump = far(next_position(head, way))\n        if jump == 1 or (n < 0.4 * len(place) and jump <= far(find_cell(board, FOOD)) and jump + 4 < far(find_cell(board, n + 1))):\n            return way",
    ],
    "write_score": [
        "def write_score(filename, score):\n    file = open(filename, 'w')\n    print(score, file=file)\n    file.close()",
        "from pathlib import Path\ndef write_score(name, n):\n    return Path(name).write_text(f'{n}')",
    ],
    "read_score": [
        "def read_score(filename):\n    try:\n        return int(open(filename).readline())\n    except:\n        return 0",
        "import os\ndef read_score(filename):\n    if not os.path.exists(filename):\n        return 0\n    with open(filename) as file:\n        text = file.read().strip()\n    return int(text) if text.isdigit() else 0",
    ],
    "keep_best": [
        "def keep_best(filename, score):\n    best = max(score, read_score(filename))\n    write_score(filename, best)\n    return best",
        "def keep_best(filename, score):\n    if read_score(filename) <= score:\n        write_score(filename, score)\n    return read_score(filename)",
    ],
    "level_row": [
        "def level_row(line):\n    return ['.#'.index(letter) for letter in line]",
        "class BadLevel(ValueError):\n    pass\ndef level_row(line):\n    if set(line) - set('#.'):\n        raise BadLevel\n    return [WALL if each == '#' else EMPTY for each in line]",
    ],
    "load_level": [
        "def load_level(filename):\n    board = [level_row(line.strip()) for line in open(filename) if line.strip()]\n    if len(set(map(len, board))) != 1:\n        raise ValueError('bad level')\n    return board",
        "def load_level(filename):\n    with open(filename) as file:\n        lines = [each.strip() for each in file.read().splitlines()]\n    board = []\n    for line in filter(None, lines):\n        if board and len(line) != len(board[-1]):\n            raise ValueError(line)\n        board.append(level_row(line))\n    if board == []:\n        raise ValueError()\n    return board",
    ],
    "test_moving": [
        "def test_moving(step):\n    board = [[1, 1, 1, 1], [1, 0, 1000, 1], [1, 2, 3, 1], [1, 1, 1, 1]]\n    assert step(board, 'up') == 'moved' and board[1:3] == [[1, 2, 1000, 1], [1, 3, 0, 1]]",
        "def test_moving(function):\n    board = make_board(9, 5)\n    add_border(board)\n    place_snake(board, [(3, 2), (2, 2)])\n    board[1][7] = FOOD\n    for x in (4, 5):\n        assert function(board, 'right') == 'moved', 'the result'\n        assert find_cell(board, HEAD) == (x, 2)\n    assert snake_length(board) == 2 and board[1][7] == FOOD",
    ],
    "test_step": [
        "def test_step(step):\n    for before, way, result, after in [('2 . *', 'right', 'moved', '. 2 *'), ('2 *', 'right', 'ate', '3 2'), ('2 3', 'right', 'crashed', '2 3'), ('2 3', 'left', 'crashed', '2 3')]:\n        board = parse_board(f'# {before} #')\n        assert (step(board, way), board) == (result, parse_board(f'# {after} #'))",
        "def test_step(step):\n    test_moving(step)\n    board = parse_board('# 3 2 * #')\n    if step(board, 'right') != 'ate':\n        raise ValueError('no meal')\n    for way in ('left', 'right'):\n        assert step(board, way) == 'crashed' and snake_length(board) == 3",
    ],
    "wrapping_cases": [
        "def wrapping_cases():\n    return [[(1, 1), 'up', (1, 3)], [(1, 1), 'left', (5, 1)], [(5, 3), 'down', (5, 1)], [(5, 3), 'right', (1, 3)], [(1, 1), 'right', (2, 1)]]",
        "def wrapping_cases():\n    def lands(x, y):\n        return (x - 1) % 5 + 1, (y - 1) % 3 + 1\n    return [((x, y), way, lands(*next_position((x, y), way))) for x in range(1, 6) for y in range(1, 4) for way in ('up', 'down', 'left', 'right')]",
    ],
    "wrapping_step": [
        "def inside(n, size):\n    return (n - 1) % (size - 2) + 1\ndef wrapping_step(b, way):\n    x, y = next_position(find_cell(b, HEAD), way)\n    x, y = inside(x, len(b[0])), inside(y, len(b))\n    if b[y][x] not in (EMPTY, FOOD):\n        return 'crashed'\n    cells = [find_cell(b, n + 2) for n in range(snake_length(b))]\n    ate = b[y][x] == FOOD\n    if not ate:\n        tx, ty = cells.pop()\n        b[ty][tx] = EMPTY\n    place_snake(b, [(x, y)] + cells)\n    return 'ate' if ate else 'moved'",
        "def wrapping_step(board, direction):\n    x, y = next_position(find_cell(board, HEAD), direction)\n    w, h = len(board[0]), len(board)\n    if 0 < x < w - 1 and 0 < y < h - 1:\n        return step(board, direction)\n    far_x, far_y = {0: w - 2, w - 1: 1}.get(x, x), {0: h - 2, h - 1: 1}.get(y, y)\n    if is_blocked(board, (far_x, far_y)):\n        return 'crashed'\n    board[y][x] = board[far_y][far_x]\n    result = step(board, direction)\n    board[y][x], board[far_y][far_x] = WALL, HEAD\n    return result",
    ],
}  # fmt: skip
