"""The diagnoses that are about Snake. Each states only what the boards show.

A diagnosis returns its sentence, from locale/english.toml, or None if it does not fit. List a new
one in DIAGNOSES, at the end of this file.
"""

import ast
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
from snake_lessons.course import xy_mistakes
from snake_lessons.engine.diagnosis.evidence import Additions, Evidence
from snake_lessons.engine.pictures import differing_cells
from snake_lessons.locale import Message
from snake_lessons.snake.grids import is_blocks


def _boards(evidence: Evidence) -> tuple[Board, Board] | None:
    """The expected board and the student's, if both are boards of numbers, of one size."""
    problem = evidence.failure.problem
    boards = [list(map(list, grid or [])) for grid in (problem.expected_grid, problem.got_grid)]
    expected, got = boards
    numbers = all(type(cell) is int for board in boards for row in board for cell in row)
    if expected and numbers and list(map(len, expected)) == list(map(len, got)):
        return expected, got
    return None


def renumbered_scenery(evidence: Evidence) -> Message | None:
    """Walls, food or empty cells were counted up along with the snake."""
    boards, before = _boards(evidence), evidence.case.arguments.get("board")
    if not boards or not before or list(map(len, before)) != list(map(len, boards[0])):
        return None
    expected, got = boards
    kinds = {WALL: "walls_renumbered", FOOD: "food_renumbered", EMPTY: "floor_renumbered"}
    for value, kind in kinds.items():
        unchanging = [(x, y) for x, y in cells_holding(before, value) if expected[y][x] == value]
        has_snake = bool(cells_holding(before, HEAD))
        if has_snake and unchanging and all(got[y][x] == value + 1 for x, y in unchanging):
            return Message(kind, position=unchanging[0])
    return None


def _food_overwritten(evidence: Evidence) -> Message | None:
    """A cell is asked whether it holds food, and holds the head by then."""
    for question in evidence.program.all_of(ast.Compare):
        sides = [evidence.draft.watch.values(n) for n in (question.left, *question.comparators)]
        if sides in ([[HEAD], [FOOD]], [[FOOD], [HEAD]]):
            return evidence.program.point_at(question, "food_overwritten")
    return None


def wrong_length(evidence: Evidence) -> Message | None:
    """The tail was kept in a plain move, or cleared in a meal."""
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
        return Message("tail_kept", before=len(before), got=len(got))
    if len(expected) > len(before) and got == expected[:-1]:
        if trial.got.result == "moved":
            if overwritten := _food_overwritten(evidence):
                return overwritten
            return Message("food_ignored", before=len(before), expected=len(expected))
        return Message("tail_cleared", before=len(before), expected=len(expected))
    return None


def changes_then_crashes(evidence: Evidence) -> Message | None:
    """The board was changed before a crash, or the snake was let into its own tail."""
    trial = evidence.failure.trial
    if not trial or trial.expected.result != "crashed" or "board" not in trial.before:
        return None
    board = trial.before["board"]
    if trial.got.result == "crashed":
        return Message("changed_before_the_crash")
    snake = snake_positions(board)
    into_tail = neighbour(snake[HEAD], trial.before["direction"]) == snake[max(snake)]
    if into_tail and len(snake) > 2 and trial.got.result == "moved":
        return Message("moved_into_the_tail")
    return None


def misplaced_food(evidence: Evidence) -> Message | None:
    """The food was put in the wall, or on the snake."""
    boards, model = _boards(evidence), evidence.exercise.model
    if (
        not boards
        or isinstance(model, type)
        or not {"place_food", "random"} & {*model.__code__.co_names}
    ):
        return None
    expected, got = boards
    wrong = [(x, y) for x, y in differing_cells(expected, got) if expected[y][x] != FOOD]
    if len(wrong) != 1 or wrong[0] not in cells_holding(got, FOOD):
        return None
    [(x, y)] = wrong
    if expected[y][x] == WALL:
        return Message("food_in_the_wall", position=(x, y))
    if expected[y][x] != EMPTY:
        return Message("food_on_the_snake", position=(x, y))
    return None


def endless_search(evidence: Evidence) -> Message | None:
    """It looks for a free cell for ever, on a board that has none."""
    fault = evidence.failure.fault
    board = evidence.case.arguments.get("board")
    if not fault or not fault.endless or not board or cells_holding(board, EMPTY):
        return None
    earlier = takewhile(lambda case: case is not evidence.case, evidence.cases)
    if not any(cells_holding(case.arguments["board"], EMPTY) for case in earlier):
        return None  # it has not passed a board with room, so any loop might be the cause
    return Message("endless_search")


def two_quick_keys(evidence: Evidence) -> Message | None:
    """Two keys in one move have turned the snake back on itself."""
    trial = evidence.failure.trial
    if not trial or len(trial.before.get("keys", [])) < 2 or trial.got.result not in [*DIRECTIONS]:
        return None
    if neighbour(neighbour((0, 0), trial.before["last_move"]), trial.got.result) == (0, 0):
        return Message("two_quick_keys")
    return None


DIAGNOSES = Additions(
    plain=[xy_mistakes.up_adds_to_y],
    edits=[xy_mistakes.x_and_y_swapped, xy_mistakes.mirrored, xy_mistakes.sides_swapped],
    of_its_tasks=[
        endless_search,
        renumbered_scenery,
        misplaced_food,
        wrong_length,
        changes_then_crashes,
        two_quick_keys,
    ],
    telling_edits=[xy_mistakes.x_and_y_swapped],
    late=[xy_mistakes.square_boards_only],
    locate=xy_mistakes.at_an_edge,
)
