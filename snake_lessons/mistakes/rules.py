"""Mistakes about the rules of Snake. Each states only what the boards show."""

from itertools import takewhile

from snake_lessons.board import (
    DIRECTIONS,
    EMPTY,
    FOOD,
    HEAD,
    WALL,
    Board,
    cells_holding,
    neighbour,
    snake_positions,
)
from snake_lessons.grids import differing_cells, is_blocks
from snake_lessons.mistakes.evidence import Evidence, mistake

_LOOK_AHEAD = """
    x, y = next_position(find_cell(board, HEAD), direction)
    if is_blocked(board, (x, y)):
        return "crashed"
"""


def _boards(evidence: Evidence) -> tuple[Board, Board] | None:
    """The expected board and the student's, if both are boards of numbers, of one size."""
    problem = evidence.failure.problem
    boards = [list(map(list, grid or [])) for grid in (problem.expected_grid, problem.got_grid)]
    expected, got = boards
    numbers = all(type(cell) is int for board in boards for row in board for cell in row)
    if expected and numbers and list(map(len, expected)) == list(map(len, got)):
        return expected, got
    return None


@mistake("""
def renumber(board):
    for row in board:
        for x in range(len(row)):
            if row[x] >= HEAD:
                row[x] += 1
""")
def renumbered_scenery(evidence: Evidence) -> str | None:
    boards, before = _boards(evidence), evidence.case.arguments.get("board")
    if not boards or not before or list(map(len, before)) != list(map(len, boards[0])):
        return None
    expected, got = boards
    messages = {
        WALL: "The walls went up by 1 too, such as the one at {}. Only snake numbers should.",
        FOOD: "The food at {} went up by 1 too. 1000 is a big number, but it is not snake.",
        EMPTY: "Empty cells went up by 1 too, such as the one at {}. Only snake numbers should.",
    }
    for value, message in messages.items():
        unchanging = [(x, y) for x, y in cells_holding(before, value) if expected[y][x] == value]
        has_snake = bool(cells_holding(before, HEAD))
        if has_snake and unchanging and all(got[y][x] == value + 1 for x, y in unchanging):
            return message.format(unchanging[0])
    return None


@mistake(f"""
def move_snake(board, direction):{_LOOK_AHEAD}
    renumber(board)
    board[y][x] = HEAD
    return "moved"
""")
def wrong_length(evidence: Evidence) -> str | None:
    trial, boards = evidence.failure.trial, _boards(evidence)
    if trial and boards and "direction" in trial.before:
        before, expected, got = (
            [place for _, place in sorted(snake_positions(board).items())]
            for board in (trial.before["board"], *boards)
        )
    elif trial and is_blocks(trial.before.get("blocks")) and is_blocks(trial.got.after["blocks"]):
        before, expected, got = (
            [block["position"] for block in each["blocks"]]
            for each in (trial.before, trial.expected.after, trial.got.after)
        )
    else:
        return None
    if len(expected) == len(before) and expected != before and got == [*expected, before[-1]]:
        return (
            f"The snake grew from {len(before)} to {len(got)} without eating. "
            "Its head moved on, but its old tail is still there."
        )
    if len(expected) > len(before) and got == expected[:-1]:
        if trial.got.result == "moved":
            return (
                f"There was food ahead, so the snake should grow from {len(before)} to "
                f"{len(expected)}. Yours made an ordinary move, as if there were no food."
            )
        return (
            f"The snake ate, so it should grow from {len(before)} to {len(expected)}. "
            "Yours stayed the same length, because its tail was cleared."
        )
    return None


@mistake(f"""
def move_snake(board, direction):
    tail_x, tail_y = find_cell(board, snake_length(board) + 1)
    board[tail_y][tail_x] = EMPTY{_LOOK_AHEAD}
    renumber(board)
    board[y][x] = HEAD
    return "moved"
""")
def changes_then_crashes(evidence: Evidence) -> str | None:
    trial = evidence.failure.trial
    if not trial or trial.expected.result != "crashed":
        return None
    board = trial.before["board"]
    if trial.got.result == "crashed":
        return (
            "Your function sees the crash, but it has changed the board as well. "
            "Look ahead first, and change nothing unless the way is free."
        )
    snake = snake_positions(board)
    into_tail = neighbour(snake[HEAD], trial.before["direction"]) == snake[max(snake)]
    if into_tail and len(snake) > 2 and trial.got.result == "moved":
        return (
            "Your snake moved into the cell where its tail was, and that is a crash. "
            "Look ahead first, while the tail is still there."
        )
    return None


@mistake("""
def place_food(board):
    x, y = random.randint(1, len(board[0]) - 2), random.randint(1, len(board) - 2)
    board[y][x] = FOOD
    return (x, y)
""")
def misplaced_food(evidence: Evidence) -> str | None:
    boards, model = _boards(evidence), evidence.exercise.model
    if not boards or not {"place_food", "random"} & {*model.__code__.co_names}:
        return None
    expected, got = boards
    wrong = [(x, y) for x, y in differing_cells(expected, got) if expected[y][x] != FOOD]
    if len(wrong) != 1 or wrong[0] not in cells_holding(got, FOOD):
        return None
    [(x, y)] = wrong
    if expected[y][x] == WALL:
        return f"The food landed at {(x, y)}, in the wall. Only an empty cell will do."
    if expected[y][x] != EMPTY:
        return f"The food landed at {(x, y)}, on the snake. Only an empty cell will do."
    return None


@mistake("""
def place_food(board):
    while True:
        x, y = random.randrange(len(board[0])), random.randrange(len(board))
        if board[y][x] == EMPTY:
            board[y][x] = FOOD
            return (x, y)
""")
def endless_search(evidence: Evidence) -> str | None:
    fault, board = evidence.failure.fault, evidence.case.arguments.get("board")
    if not fault or not fault.endless or not board or cells_holding(board, EMPTY):
        return None
    earlier = takewhile(lambda case: case is not evidence.case, evidence.cases)
    if not any(cells_holding(case.arguments["board"], EMPTY) for case in earlier):
        return None  # it has not passed a board with room, so any loop might be the cause
    return (
        "This board has no free cell, so a loop that searches for one can never end. "
        "Find out whether there is any room before you search."
    )


@mistake("""
def steer(last_move, keys):
    direction = last_move
    for key in keys:
        direction = safe_turn(direction, key_to_direction(key, direction))
    return direction
""")
def two_quick_keys(evidence: Evidence) -> str | None:
    trial = evidence.failure.trial
    if not trial or len(trial.before.get("keys", [])) < 2 or trial.got.result not in [*DIRECTIONS]:
        return None
    if neighbour(neighbour((0, 0), trial.before["last_move"]), trial.got.result) == (0, 0):
        return (
            "Two quick keys turn your snake right round, into its own neck. It has not moved "
            "between them, so compare each key with the last move that it really made."
        )
    return None
