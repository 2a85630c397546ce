"""Each kind of mistake is named wherever it occurs, and nothing else is. All are model-written."""

# One wrong program a line reads better than wrapped ones.
# ruff: noqa: E501

import pytest

from tests.cells import EXERCISES, solution_with, verdict_on
from tests.course.right_answers import RIGHT
from tests.locale.editions import english_on_a_chinese_page

CLEAR_TAIL = "board[tail_y][tail_x] = EMPTY"
NEW_HEAD = "board[ahead_y][ahead_x] = HEAD"
COPY = '"""\n    board = [row[:] for row in board]\n'
ADD_TO_ALL = "for row in board: row[:] = [cell + bool(cell) for cell in row]"
ADD_TO_FOOD = "for row in board: row[:] = [cell + (cell > 1) for cell in row]"
OWN_WAYS = '(head[0] + (direction == "right") - (direction == "left"), head[1] {} (direction == "up") {} (direction == "down"))'
UPSIDE_DOWN = OWN_WAYS.format("+", "-")
EARLY_HEAD = "board[ahead[1]][ahead[0]] = HEAD\n        return"
GUESS = "x, y = random.randint(1, len(board[0]) - 2), random.randint(1, len(board) - 2)"

# For each kind: the exercise, then pairs of old and new text in its solution.
WRONG = {
    "shared_rows": [
        ("make_board", "board = []", "board, row = [], [0] * width", "[EMPTY] * width)", "row)"),
        ("new_game", "make_board(20, 20)", "[[EMPTY] * 20] * 20"),
        ("make_stripes", "blocks = []", "blocks, b = [], {}", "blocks.append({", "b.update({", "})", "}); blocks.append(b)"),
    ],
    "swapped": [
        ("changed_cells", "append((x, y))", "append((y, x))"), ("Wall", "x, y = position", "y, x = position"), ("zigzag_pilot", "x, y = find", "y, x = find"),
        ("make_board", "range(height)", "range(width)", "* width", "* height"),
        ("add_border", "height = len(board)", "height = len(board[0])", "width = len(board[0])", "width = len(board)"),
        ("add_border", "width = len(board[0])", "width = height"),
        ("draw_walls", "x * size, y * size", "y * size, x * size"),
        ("draw_walls", "board[y][x]", "board[x][y]"),
        ("draw_board", "x * size, y * size", "y * size, x * size"),
        ("place_snake", "for x, y", "for y, x"),
        ("find_cell", "return (x, y)", "return (y, x)"),
        ("find_cell", "board[y][x]", "board[x][y]"),
        ("next_position", "x, y = position", "y, x = position"),
        ("is_blocked", "board[y][x]", "board[x][y]"),
        ("renumber", "len(board[y])", "len(board)"),
        ("move_snake", NEW_HEAD, "board[ahead_x][ahead_y] = HEAD"),
        ("move_snake", NEW_HEAD, "board[ahead_x][ahead_y] = HEAD", "[tail_y][tail_x]", "[tail_x][tail_y]"),
        ("free_cells", "append((x, y))", "append((y, x))"),
        ("place_food", "return (x, y)", "return (y, x)"),
        ("place_food", "board[y][x]", "board[x][y]"),
        ("grow_snake", "ahead_x, ahead_y =", "ahead_y, ahead_x ="),
        ("step", "if board[ahead_y][ahead_x]", "if board[ahead_x][ahead_y]"),
        ("new_game", "(8, 7), (8, 8), (8, 9), (8, 10)", "(7, 8), (8, 8), (9, 8), (10, 8)"),
    ],
    "returns_nothing": [
        ("add_score", "    return score\n", ""), ("screen_text", "return screens[state]", "print(screens[state])"),
        ("room_inside", "return ", "area = "),
        ("make_board", "return board", "print(board)"),
        ("board_to_text", "return text", "return print(text)"),
        ("find_cell", "return (x, y)", "print(x, y)"),
        ("is_blocked", "return False", "pass", "return True", "else: return True"),
        ("cell_colour", 'return "seagreen"', "pass"),
        ("move_snake", 'return "moved"', "pass"),
        ("crawl", "return moves", "print(moves)"),
        ("place_food", "return (x, y)", "pass"),
        ("safe_turn", "    return wanted", ""),
        ("new_game", "return board", "pass"),
        ("tick", "    return result", "        return result"),
    ],
    "return_inside_loop": [
        ("safe_directions", "    return safe", "        return safe"), ("changed_cells", "    return cells", "        return cells"),
        ("make_board", "    return board", "        return board"),
        ("board_to_text", "    return text", "        return text"),
        ("find_cell", "    return None", "            else:\n                return None"),
        ("snake_length", "    return length", "                return length"),
        ("renumber", "board[y][x] + 1", "board[y][x] + 1\n        return board"),
        ("crawl", "    return moves", "        return moves"),
        ("free_cells", "    return cells", "        return cells"),
        ("steer", "direction = wanted", "return wanted"),
        ("steer", "    return direction", "        return direction"),
        ("make_stripes", "    return blocks", "        return blocks"),
    ],
    "not_in_place": [
        *[(name, '"""\n', COPY) for name in ("add_border", "place_snake", "move_snake")],
        *[(name, '"""\n', COPY) for name in ("place_food", "grow_snake", "step", "tick")],
        ("jump_tail", "jumper = blocks.pop()", "*blocks, jumper = map(dict, blocks)"),
    ],
    "off_by_one": [
        ("delay_for", "<= 20", "< 20"), ("food_worth", "1, 10", "0, 10"), ("make_tour", "2, width - 1", "2, width"),
        ("make_board", "range(height)", "range(1, height)"),
        ("add_border", "board[y][width - 1]", "board[y][width]"),
        ("add_border", "board[height - 1]", "board[height - 2]"),
        ("add_border", "board[y][0]", "board[y][-1]"),
        ("place_snake", "number = HEAD", "number = 1"),
        ("find_cell", "range(len(board))", "range(len(board) - 1)"),
        ("snake_length", "HEAD <= cell", "HEAD < cell"),
        ("draw_walls", "range(len(board[y]))", "range(1, len(board[y]))"),
        ("move_snake", "snake_length(board) + 1", "snake_length(board)"),
        ("follow_the_leader", "len(blocks) - 1, 0", "len(blocks), 0"),
        ("follow_the_leader", "1, 0, -1", "1, 1, -1"),
    ],
    "up_adds_to_y": [
        ("next_position", "y - 1", "y + 1"),
        *[(name, "next_position(head, direction)", UPSIDE_DOWN) for name in ("move_snake", "step")],
        ("grow_snake", "next_position(head, direction)", UPSIDE_DOWN),
    ],
    "renumbered_scenery": [
        ("renumber", "HEAD <= board", "WALL <= board"),
        ("renumber", "HEAD <= board[y][x] < FOOD", "True"),
        ("move_snake", "renumber(board)", ADD_TO_ALL),
        ("grow_snake", "renumber(board)", ADD_TO_ALL),
        ("step", "renumber(board)", ADD_TO_FOOD),
    ],
    "wrong_length": [
        ("grow_snake", "renumber(board)", "move_snake(board, direction)"),
        ("step", CLEAR_TAIL, "pass"),
        ("step", '"ate"\n    else:\n        result = "moved"\n', '"ate"\n    else:\n        result = "moved"\n    if True:\n'),
        ("jump_tail", "blocks.pop()", "dict(blocks[-1])"),
    ],
    "changes_then_crashes": [
        *[(name, 'return "crashed"', f'{EARLY_HEAD} "crashed"') for name in ("move_snake", "step")],
        ("grow_snake", "    if is_blocked", "    renumber(board)\n    if is_blocked", "    renumber(board)\n    board", "    board"),
        ("tick", 'if result == "ate"', 'if result != "moved"'),
    ],
    "misplaced_food": [
        ("place_food", "x, y = random.choice(choices)", GUESS),
        ("place_food", "random.choice(choices)", "0, 0"),
        ("place_food", "random.choice(choices)", "choices[-1]"),
        ("tick", "food = place_food(board)", f"{GUESS}; food = board[y][x] = FOOD"),
        ("new_game", "place_food(board)", "board[8][8] = FOOD"),
    ],
    "endless_search": [
        ("place_food", "if len(choices) == 0:\n        return None", "while not choices:\n        pass"),
        ("tick", 'if food is None:\n            return "won"', "while food is None:\n            food = place_food(board)"),
    ],
    "two_quick_keys": [("steer", "safe_turn(last_move, wanted) == wanted", "safe_turn(direction, wanted) == wanted")],
    "decimal_division": [
        ("room_inside", "(height - 2)", "(height * 2 - 4) / 2"),
        ("is_blocked", "x, y = position", "x, y = position[0] * 2 / 2, position[1]"),
        ("make_board", "range(height)", "range(width * height / width)"),
    ],
    "lookalike_in_a_text": [("board_to_text", '"##"', '"\uff03\uff03"'), ("move_snake", 'return "moved"', 'return "moved\u200b"')],
    "leftover_variable": [("make_board", "def make", "board = [[1]]\ndef make", "    board = []\n", "")],
    "half_a_comparison": [("key_to_direction", 'key in ["w", "W", "ArrowUp"]', 'key == "w" or "W" or "ArrowUp"')],
    "compares_instead_of_setting": [("add_border", "] = WALL", "] == WALL")],
    "wrong_order": [
        ("follow_the_leader", '= new_head', "", "    for", '    blocks[0]["position"] = new_head\n    for'),
        ("step", "renumber(board)", "pass", NEW_HEAD, f"{NEW_HEAD}; renumber(board)"),
    ],
    "forgot_self": [("Wall", "self.height = height", "height = height"), ("Snake", "in self.body", "in body"), ("Game", "Food(self.free_cells())\n        if", "Food(free_cells())\n        if")],
    "method_without_self": [("Snake", "head(self)", "head()"), ("LinkedSnake", "move(self, ", "move(")],
    "reseeds": [("boring_game", "    return board", "    random.seed(1)\n    return board"), ("place_food", "    choices = free", "    random.seed(3)\n    choices = free"), ("boring_game", "    place_food", "    random.seed(1)\n    place_food")],
    "hides_a_method": [("Snake", "return self.body[0]", "self.head = self.body[0]\n        return self.head"), ("Snake", "self.body", "self.cells")],
    "circles": [("pilot", " <= to_food", " <= 9 * to_food")],
    "slow_pilot": [("pilot", "length >= len(tour) / 2", "True")],
    "wrong_operator": [("length_after", "4 + foods", "4 * foods"), ("next_position", "x - 1", "x + 1")],
    "wrong_value": [("add_border", "WALL", "HEAD"), ("add_border", "board[0][x] = WALL", "board[0][x] = FOOD")],
    "missing_step": [("new_game", "add_border(board)", "pass"), ("move_snake", "renumber(board)", "pass")],
    "forgotten_case": [("is_blocked", " or board[y][x] == FOOD", ""), ("key_to_direction", '"W", ', ""), ("snake_length", "HEAD <= cell < FOOD", "cell != EMPTY")],
    "needless_branch": [("cramped_tick", '    if result == "ate":', '    if not free_cells(board):\n        return "won"\n    if result == "ate":')],
    "deque_rebuilt": [("DequeSnake", "self.body.appendleft(new_head)", "self.body = deque([new_head]) + self.body")],
    "wrong_type": [("find_cell", "if board[y][x] == value", 'print("looking at", x, y)\n            if board[y] == value')],
    "misspelling": [("step", 'result = "ate"', 'result = "eaten"')],
    "needless_line": [("place_food", "    choices = free", "    while True: pass\n    choices = free")],
    # Wrong, but in no way that has a name.
    "": [("room_inside", "(width - 2) * (height - 2)", "max(width, height) + min(height, width)")],
}  # fmt: skip


@pytest.mark.parametrize(
    ("kind", "edit"),
    [pytest.param(kind, edit, id=f"{kind}-{edit[0]}") for kind in WRONG for edit in WRONG[kind]],
)
@pytest.mark.slow
def test_a_kind_is_named_wherever_it_occurs(kind, edit):
    verdict = verdict_on(edit[0], solution_with(*edit))
    assert (verdict.status, verdict.mistake) == ("failed", kind), verdict.diagnosis
    assert english_on_a_chinese_page(verdict) == []


@pytest.mark.parametrize("name", EXERCISES)
def test_no_right_answer_gets_a_diagnosis(name):
    for source in RIGHT[name]:
        verdict = verdict_on(name, source)
        assert (verdict.status, verdict.mistake, verdict.diagnosis) == ("passed", "", ""), source


@pytest.mark.parametrize(
    ("old", "new", "edge"),
    [
        ("board[0][x]", "board[1][x]", "top"),
        ("board[height - 1]", "board[height]", "bottom"),
        ("board[y][0]", "board[y][-1]", "left"),
        ("[width - 1]", "[width]", "right"),
    ],
)
def test_an_off_by_one_names_its_edge(old, new, edge):
    diagnosis = verdict_on("add_border", solution_with("add_border", old, new)).diagnosis
    assert diagnosis.values["edge"].kind == edge


@pytest.mark.parametrize(
    "helper",
    [
        ("next_position", "y - 1", "y + 1"),
        ("next_position", "x, y = position", "x, y, z = position"),
        ("next_position", "x, y = position", "while True: pass"),
        ("renumber", "HEAD <= board", "WALL <= board"),
    ],
)
@pytest.mark.parametrize("name", ["move_snake", "crawl"])
def test_a_wrong_helper_is_pointed_at(helper, name):
    source = solution_with(*helper) + solution_with("move_snake") + solution_with("crawl")
    verdict = verdict_on(name, source)
    assert verdict.mistake == "wrong_helper"
    assert verdict.diagnosis.values["helper"] == helper[0]


def test_a_wrong_helper_that_does_not_matter_is_not_blamed():
    helper = solution_with("is_blocked", " or board[y][x] == FOOD", "")
    verdict = verdict_on("move_snake", helper + solution_with("move_snake", CLEAR_TAIL, "pass"))
    assert verdict.mistake == "wrong_length"


@pytest.mark.parametrize(
    ("edit", "kind"),
    [
        (("length_after", "return 4 + foods", 'print("It is", 4 + foods)'), "prints_its_answer"),
        (("find_cell", "return (x, y)", "print(x, y)"), "prints_its_answer"),
        (("make_board", "range(height)", "range(width)", "* width", "* height"), "sides_swapped"),
        (("step", "[ahead_x] == FOOD", '[ahead_x] == WALL'), "food_ignored"),
        (("place_snake", "number = number + 1", "pass", "in cells:", "in cells:\n        number += 1"), "wrong_order"),
    ],
)  # fmt: skip
def test_a_diagnosis_is_worded_for_what_was_seen(edit, kind):
    assert verdict_on(edit[0], solution_with(*edit)).diagnosis.kind == kind


def test_what_a_model_prints_stays_off_the_page(capsys):
    assert verdict_on("ghost_game", solution_with("ghost_game", "+ 10", "+ 11")).status == "failed"
    verdict_on("ghost_game", solution_with("ghost_game", "break", "score = 5"))
    assert capsys.readouterr().out == ""
