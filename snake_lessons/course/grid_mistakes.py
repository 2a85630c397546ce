"""Mistakes about x, y and the edges of the board."""

from functools import wraps
from typing import Any

from snake_lessons.board import EMPTY, WALL
from snake_lessons.engine.diagnosis.evidence import Evidence
from snake_lessons.engine.exercise import Case
from snake_lessons.locale import Message
from snake_lessons.snake.grids import differing_cells, is_grid


def up_adds_to_y(evidence: Evidence) -> Message | None:
    names = list(evidence.case.arguments)
    if evidence.failure.fault or evidence.case.arguments.get("direction") not in ("up", "down"):
        return None
    vertical = [c for c in evidence.cases if c.arguments["direction"] in ("up", "down")]
    for mix_up in ({"up": "down", "down": "up"}, {"up": "down"}):

        @wraps(evidence.exercise.model)
        def upside_down(*values: Any, mix_up: dict[str, str] = mix_up) -> Any:
            arguments = dict(zip(names, values, strict=True))
            arguments["direction"] = mix_up.get(arguments["direction"], arguments["direction"])
            return evidence.exercise.model(**arguments)

        if evidence.passes([evidence.whole_case, *vertical], model=upside_down):
            return Message("up_adds_to_y")
    return None


def _squared(case: Case) -> Case:
    """The same case, with its boards padded out to squares."""
    squares = {}
    for name, board in case.arguments.items():
        if is_grid(board):
            side, filler = max(len(board), len(board[0])), WALL if board[0][0] == WALL else EMPTY
            rows: list[list[int]] = [*board, *[[]] * (side - len(board))]
            squares[name] = [row + [filler] * (side - len(row)) for row in rows]
    return Case(case.title, **case.arguments | squares)


def _passes_on_squares(evidence: Evidence) -> bool:
    exercise, case = evidence.exercise, evidence.whole_case
    # Padding can change the question, as when it matters which row is the last.
    results = [exercise.expect(each).result for each in (case, _squared(case))]
    is_the_same_question = not isinstance(results[0], str | bool) or results[0] == results[1]
    return is_the_same_question and evidence.passes(map(_squared, [case, *evidence.cases]))


def square_boards_only(evidence: Evidence) -> Message | None:
    has_a_board = evidence.case.has_pictures and any(map(is_grid, evidence.case.arguments.values()))
    if has_a_board and _passes_on_squares(evidence):
        return Message("square_boards_only")
    return None


def edge_of_the_failure(evidence: Evidence) -> str | None:
    """The edge past which an index went, or along which the wrong cells lie."""
    problem, watch = evidence.failure.problem, evidence.draft.watch
    board = problem.expected_grid or evidence.case.arguments.get("board")
    if owner := problem.fault and board and getattr(watch.culprit, "value", None):
        is_a_row = watch.holds_a_board(getattr(owner, "value", owner))
        return "bottom" if watch.holds_a_board(owner) else "right" if is_a_row else None
    if not board or not problem.got_grid:
        return None
    cells = differing_cells(board, problem.got_grid)
    distances = {
        "bottom": [len(board) - 1 - y for _, y in cells],
        "right": [len(board[0]) - 1 - x for x, _ in cells],
        "top": [y for _, y in cells],
        "left": [x for x, _ in cells],
    }
    near = [edge for edge, each in distances.items() if each and min(each) <= 0 and max(each) <= 1]
    return min(near, key=lambda edge: max(distances[edge]), default=None)
