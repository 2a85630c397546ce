"""The diagnoses that are about Snake: each explains one way to fail a check.

Most take the `Evidence` about a failure, and return their sentence from locale/english.toml, or
None if they do not fit. Three are edits, which yield what the student might have meant at one node
of their code's syntax tree. An edit's sentence is told if the edited answer passes.
List a new one in DIAGNOSES, at the end of this file.
"""

import ast
from collections.abc import Callable
from functools import wraps
from itertools import takewhile
from typing import Any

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
from snake_lessons.engine.diagnosis.evidence import Additions, Evidence
from snake_lessons.engine.exercise import Case
from snake_lessons.engine.pictures import differing_cells, is_grid
from snake_lessons.engine.repair.draft import Draft, Guesses, Worded
from snake_lessons.engine.repair.program import changed, expression, names_in
from snake_lessons.engine.repair.search import MadeUpCase
from snake_lessons.locale import Message
from snake_lessons.snake.grids import is_blocks

_OTHER_SIDE = {"width": "height", "height": "width"}
_ABOUT_PLACES = {"board", "before", "position", "width", "cells", "blocks"}


def up_adds_to_y(evidence: Evidence) -> Message | None:
    """The answer goes down for "up": it agrees with a model that is given the wrong direction."""
    if evidence.failure.fault or evidence.case.arguments.get("direction") not in ("up", "down"):
        return None
    vertical = [case for case in evidence.cases if case.arguments["direction"] in ("up", "down")]
    exchanged, always_down = {"up": "down", "down": "up"}, {"up": "down"}
    for mix_up in (exchanged, always_down):
        if evidence.passes([evidence.whole_case, *vertical], model=_misled(evidence, mix_up)):
            return Message("up_adds_to_y")
    return None


def _misled(evidence: Evidence, mix_up: dict[str, str]) -> Callable[..., Any]:
    """Make a copy of the model that takes one direction for another."""

    @wraps(evidence.exercise.model)  # to keep its name and parameters
    def model(*values: Any) -> Any:
        arguments = dict(zip(evidence.case.arguments, values, strict=True))
        arguments["direction"] = mix_up.get(arguments["direction"], arguments["direction"])
        return evidence.exercise.model(**arguments)

    return model


def _squared(case: Case) -> Case:
    """The same case, with its boards padded out to squares."""
    squares = {}
    for name, board in case.arguments.items():
        if is_grid(board):
            side = max(len(board), len(board[0]))
            filler = WALL if board[0][0] == WALL else EMPTY
            rows: Board = [board[y] if y < len(board) else [] for y in range(side)]
            squares[name] = [row + [filler] * (side - len(row)) for row in rows]
    return MadeUpCase(case, squares)


def _passes_on_squares(evidence: Evidence) -> bool:
    exercise, case = evidence.exercise, evidence.whole_case
    # Padding can change the question, as when it matters which row is the last.
    results = [exercise.expect(each).result for each in (case, _squared(case))]
    is_the_same_question = not isinstance(results[0], str | bool) or results[0] == results[1]
    return is_the_same_question and evidence.passes(map(_squared, [case, *evidence.cases]))


def square_boards_only(evidence: Evidence) -> Message | None:
    """The answer fails here, but passes once every board is padded out to a square."""
    has_a_board = evidence.case.has_pictures and any(map(is_grid, evidence.case.arguments.values()))
    if has_a_board and _passes_on_squares(evidence):
        return Message("square_boards_only")
    return None


def _edge_of_the_failure(evidence: Evidence) -> str | None:
    """The edge past which an index went, or along which the wrong cells lie."""
    problem, watch = evidence.failure.problem, evidence.draft.watch
    board = problem.expected_grid or evidence.case.arguments.get("board")
    # If `board[y][x]` raised the error, then `board[y]` is what was indexed.
    if indexed := problem.fault and board and getattr(watch.culprit, "value", None):
        if watch.holds_a_grid(indexed):
            return "bottom"
        is_a_row = watch.holds_a_grid(getattr(indexed, "value", indexed))
        return "right" if is_a_row else None
    if not board or not problem.got_grid:
        return None
    cells = differing_cells(board, problem.got_grid)
    distances = {
        "bottom": [len(board) - 1 - y for _, y in cells],
        "right": [len(board[0]) - 1 - x for x, _ in cells],
        "top": [y for _, y in cells],
        "left": [x for x, _ in cells],
    }
    # Some wrong cell must be on that edge, and none further in than the next row or column.
    near = [edge for edge, away in distances.items() if away and min(away) <= 0 and max(away) <= 1]
    return min(near, key=lambda edge: max(distances[edge]), default=None)


def _mirror(node: Any, draft: Draft) -> tuple[ast.expr, ast.expr, ast.AST] | None:
    """In `board[y][x]`, `(x, y)` or `fill_rect(x, y, ...)`: find x and y, and swap them."""
    arguments = draft.case.arguments
    match node:
        case ast.Subscript(ast.Subscript(board, down) as row, across):
            is_a_cell = not isinstance(across, ast.Slice) and not isinstance(down, ast.Slice)
            if is_a_cell and draft.watch.holds_a_grid(board):
                return across, down, changed(node, value=changed(row, slice=across), slice=down)
        case ast.Tuple([across, down]) if arguments.keys() & _ABOUT_PLACES or not arguments:
            if isinstance(node.ctx, ast.Store) or draft.watch.holds(across, int):
                return across, down, changed(node, elts=[down, across])
        case ast.Call(ast.Attribute(attr="fill_rect"), [across, down, *rest]):
            return across, down, changed(node, args=[down, across, *rest])
    return None


def x_and_y_swapped(node: Any, draft: Draft) -> Guesses:
    """Exchange x and y where the student's own names give the mistake away.

    Two swaps undo each other, so this is tried before `mirrored`.
    """
    match _mirror(node, draft):
        case across, _, swapped if any(name.endswith(("y", "row")) for name in names_in(across)):
            yield swapped


def mirrored(node: Any, draft: Draft) -> Guesses:
    """Exchange x and y anywhere."""
    if found := _mirror(node, draft):
        yield Worded(found[2], "x_and_y_swapped")


def sides_swapped(node: Any, draft: Draft) -> Guesses:
    """Use the height for the width, or the width for the height."""
    named = names_in(draft.program.statement_of[node], ast.Store)
    match node:
        case ast.Name("width" | "height" as side, ast.Load()):
            if _OTHER_SIDE[side] in draft.program.variables(node):
                yield changed(node, id=_OTHER_SIDE[side])
        case ast.Attribute(_, "width" | "height" as side, ast.Load()):
            yield changed(node, attr=_OTHER_SIDE[side])
        case ast.Call(ast.Name("len"), [board]) if draft.watch.holds_a_grid(board):
            if named not in (["height"], ["rows"], ["h"]):  # then it is right as it reads
                yield Worded(expression("len(_0[0])", board), "wrong_side")
        case ast.Call(ast.Name("len"), [ast.Subscript(board)]) if draft.watch.holds_a_grid(board):
            if named not in (["width"], ["columns"], ["cols"], ["w"]):
                yield Worded(changed(node, args=[board]), "wrong_side")


def at_an_edge(evidence: Evidence, sentence: Message) -> Message:
    """Add to a sentence the edge of the board at which its mistake shows, if there is one."""
    edge = _edge_of_the_failure(evidence)
    return Message("at_an_edge", explanation=sentence, edge=Message(edge)) if edge else sentence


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
    # Each is now a snake's cells, head first.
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
    names_in_the_model = () if isinstance(model, type) else model.__code__.co_names
    if not boards or {"place_food", "random"}.isdisjoint(names_in_the_model):
        return None  # this exercise places no food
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
    there = neighbour((0, 0), trial.before["last_move"])
    if neighbour(there, trial.got.result) == (0, 0):  # and back again
        return Message("two_quick_keys")
    return None


DIAGNOSES = Additions(
    plain=[up_adds_to_y],
    edits=[x_and_y_swapped, mirrored, sides_swapped],
    of_its_tasks=[
        endless_search,
        renumbered_scenery,
        misplaced_food,
        wrong_length,
        changes_then_crashes,
        two_quick_keys,
    ],
    telling_edits=[x_and_y_swapped],
    late=[square_boards_only],
    locate=at_an_edge,
)
