"""Three of lesson 12's suggestions, model-written as a student might write them."""

from tests.teacher.grade.handins import code, solved

LESSON = "12_own_game"

POISON = {
    "own-rule": """
POISON = -1
state = {"antidotes": 2}


def scatter(board):
    x, y = random.choice(free_cells(board))
    board[y][x] = POISON


def start():
    state["antidotes"] = 2
    board = new_game()
    for each in range(3):
        scatter(board)
    return board


def cure(board):
    # An antidote clears one poison.
    place = find_cell(board, POISON)
    if place is not None and state["antidotes"] > 0:
        board[place[1]][place[0]] = EMPTY
        state["antidotes"] = state["antidotes"] - 1


def poison_tick(board, direction):
    x, y = next_position(find_cell(board, HEAD), direction)
    if board[y][x] != POISON:
        return wrapping_tick(board, direction)
    if snake_length(board) <= 2:
        return "crashed"
    board[y][x] = EMPTY
    step(board, direction)
    x, y = find_cell(board, snake_length(board) + 1)
    board[y][x] = EMPTY
    scatter(board)
    return "moved"


def line(board, score):
    return f"<b>Antidotes</b>: {state['antidotes']}"


show(start(), colours={POISON: "purple"})""",
    "own-tests": """
def test_it_shrinks():
    board = parse_board("# 4 3 2 -1 #")
    poison_tick(board, "right")
    assert snake_length(board) == 2


def test_it_kills():
    assert poison_tick(parse_board("# 3 2 -1 #"), "right") == "crashed"


def test_with_a_mistake():
    assert poison_tick(parse_board("# 3 2 -1 #"), "right") == "moved"
""",
    "own-game": """
def my_game():
    colours = {POISON: ("rgb(160, 32, 240)", "x"), "head": "white"}
    play(start, steer, poison_tick, delay=150, colours=colours, keys={"q": cure}, status=line)""",
}

LEVELS = {
    "own-rule": """
import mazes

progress = {"level": 1, "foods": 0}
keep_best = bring("keep_best")


def first_level():
    progress["level"] = 1
    progress["foods"] = 0
    return mazes.level(1)


def level_tick(board, direction):
    result = tick(board, direction)
    if result == "ate":
        progress["foods"] += 1
    if progress["foods"] == 2:
        if progress["level"] == 2:
            return "won"
        progress["level"] += 1
        progress["foods"] = 0
        board[:] = mazes.level(progress["level"])
    return result


def line(board, score):
    return f"Level {progress['level']}, best {keep_best('best.txt', score)}"
""",
    "own-tests": """
def test_two_foods_end_a_level():
    progress.update(level=1, foods=1)
    board = parse_board("# 3 2 * . #")
    level_tick(board, "right")
    assert len(board) == 7""",
    "own-game": """
def my_game():
    play(first_level, steer, level_tick, delay=200, status=line)""",
}
LEVEL_FILES = {
    "mazes.py": """from snake_lessons import bring
from snake_lessons.board import (
    WALL,
)

load_level = bring("load_level")
put_snake = bring("place_snake")
place_food = bring("place_food")


def level(number):
    board = load_level("levels/level" + str(number) + ".txt")
    put_snake(board, [(5, 3), (4, 3)])
    place_food(board)
    return board


def test_a_level_has_a_wall():
    assert level(2)[0][0] == WALL
""",
    "levels/level1.txt": "#" * 20 + "\n" + f"#{'.' * 18}#\n" * 7 + "#" * 20,
    "levels/level2.txt": "#" * 16 + "\r\n" + f"#{'.' * 14}#\r\n" * 5 + "#" * 16,
}

SECOND_PLAYER = {
    "own-rule": """
RIVAL = -3
RIVAL_HEAD = -4
rival = {}
LOOKS = {RIVAL_HEAD: ("white", "蛇")}
for number in [RIVAL]:
    LOOKS[number] = "royalblue"


def paint(board):
    for x, y in rival["cells"]:
        board[y][x] = RIVAL
    x, y = rival["cells"][0]
    board[y][x] = RIVAL_HEAD


def two_snakes():
    board = new_game()
    rival.update(cells=[(14, 16), (14, 17)], way="up", news="Arrows steer blue")
    paint(board)
    if find_cell(board, FOOD) is None:
        place_food(board)
    return board


def turn(way):
    def press(board):
        rival["way"] = steer(rival["way"], ["Arrow" + way.title()])

    return press


def both_tick(board, direction):
    x, y = next_position(rival["cells"][0], rival["way"])
    if board[y][x] not in [EMPTY, FOOD]:
        rival["news"] = "Green wins"
        return "won"
    has_eaten = board[y][x] == FOOD
    rival["cells"].insert(0, (x, y))
    if not has_eaten:
        x, y = rival["cells"].pop()
        board[y][x] = EMPTY
    paint(board)
    if has_eaten:
        place_food(board)
    x, y = next_position(find_cell(board, HEAD), direction)
    if board[y][x] < 0:
        rival["news"] = "Blue wins"
        return "crashed"
    return tick(board, direction)
""",
    "own-tests": """
def test_blue_loses_at_a_wall():
    rival.update(cells=[(5, 0)], way="right")
    assert both_tick(parse_board("# 3 2 . . -4 #"), "right") == "won"
""",
    "own-game": """
def my_game():
    keys = {}
    for way in ["up", "down", "left", "right"]:
        keys["Arrow" + way.title()] = turn(way)
    status = lambda board, score: rival["news"]
    play(two_snakes, steer, both_tick, delay=250, colours=LOOKS, keys=keys, status=status)""",
}


def with_a_game(cells, words="Model-written: I chose a crash, since it is fairer.", more=()):
    """Lesson 12, with its exercises solved, and these cells of the project filled in."""
    notebook = solved(LESSON)
    for cell in notebook["cells"]:
        if cell["id"] in cells:
            cell["source"] = cells[cell["id"]].strip("\n")
        elif cell["id"] == "question-my_choice" and words:
            cell["source"] = [cell["source"][0], "\n", words]
    notebook["cells"] += map(code, more)
    return notebook
