"""Mistakes about x, y and the edges of the board."""

import ast
from collections.abc import Iterator
from functools import partial, wraps
from typing import Any

from snake_lessons.board import EMPTY, WALL
from snake_lessons.checking.exercise import Case
from snake_lessons.checking.seam import guarded
from snake_lessons.game.grids import differing_cells
from snake_lessons.locale import Message
from snake_lessons.mistakes.evidence import (
    ONE_GUESS,
    Evidence,
    changed,
    line_repaired_by,
    one_line_moved,
)


def up_adds_to_y(evidence: Evidence) -> Message | None:
    names = list(evidence.case.arguments)
    if evidence.case.arguments.get("direction") not in ("up", "down"):
        return None
    for mix_up in ({"up": "down", "down": "up"}, {"up": "down"}):

        @wraps(evidence.exercise.model)
        def upside_down(*values: Any, mix_up: dict[str, str] = mix_up) -> Any:
            arguments = dict(zip(names, values, strict=True))
            arguments["direction"] = mix_up.get(arguments["direction"], arguments["direction"])
            return evidence.exercise.model(**arguments)

        if evidence.passes(model=upside_down):
            return Message("up_adds_to_y")
    return None


def _swapped_indexes(node: Any) -> Iterator[ast.AST]:
    match node:
        case ast.Subscript(value=ast.Subscript(slice=first) as inner, slice=second):
            yield changed(node, value=changed(inner, slice=second), slice=first)


def _swapped_pair(node: Any) -> Iterator[ast.AST]:
    match node:
        case ast.Tuple(elts=[first, second]):
            yield changed(node, elts=[second, first])


def _swapped_sides(node: Any) -> Iterator[ast.AST]:
    match node:
        case ast.FunctionDef(args=ast.arguments(args=[first, second]) as parameters):
            yield changed(node, args=changed(parameters, args=[second, first]))
        case ast.Call(func=ast.Attribute(attr="fill_rect"), args=[first, second, *rest]):
            yield changed(node, args=[second, first, *rest])


def _squared(case: Case) -> Case:
    """The same case, with its board padded out to a square."""
    board = case.arguments["board"]
    side = max(len(board), len(board[0]))
    filler = WALL if board[0][0] == WALL else EMPTY
    rows: list[list[int]] = [*board, *[[]] * (side - len(board))]
    square = [row + [filler] * (side - len(row)) for row in rows]
    return Case(case.title, **case.arguments | {"board": square})


def _passes_on_squares(evidence: Evidence) -> bool:
    exercise, case = evidence.exercise, evidence.case
    # Padding can change the question, as when it matters which row is the last.
    results = [exercise.expect(each).result for each in (case, _squared(case))]
    is_the_same_question = not isinstance(results[0], str | bool) or results[0] == results[1]
    return is_the_same_question and evidence.passes(list(map(_squared, evidence.cases)))


def swapped(evidence: Evidence) -> Message | None:
    arguments = evidence.case.arguments
    edits = [_swapped_indexes, _swapped_pair]
    if "width" in arguments or "canvas" in arguments:
        edits.append(_swapped_sides)
    about_places = arguments.keys() & {"board", "before", "position", "width"} or not arguments
    if about_places and (where := line_repaired_by(evidence, *edits, everywhere=True)):
        if "width" in arguments:
            return Message("sides_swapped", **where)
        return Message("x_and_y_swapped", **where)
    if "board" in arguments and _passes_on_squares(evidence):
        return Message("square_boards_only")
    return None


def _one_more_or_less(node: Any) -> Iterator[ast.AST]:
    def nudged(value: ast.expr) -> list[ast.expr]:
        return [ast.BinOp(value, sign, ast.Constant(1)) for sign in (ast.Sub(), ast.Add())]

    match node:
        case ast.Call(func=ast.Name(id="range") | ast.Attribute(attr="randint" | "randrange")):
            for index, bound in enumerate(node.args[:2]):
                for other in nudged(bound):
                    yield changed(node, args=[*node.args[:index], other, *node.args[index + 1 :]])
        case ast.Call(args=[*others, ast.Call() | ast.BinOp() as last]):
            yield from (changed(node, args=[*others, other]) for other in nudged(last))
        case ast.Subscript(slice=index) if not isinstance(index, ast.Slice):
            yield from (changed(node, slice=other) for other in nudged(index))
        case ast.Assign([ast.Name()], ast.Name() | ast.Constant(int()) | ast.BinOp() as value):
            yield from (changed(node, value=other) for other in nudged(value))
        case ast.Compare(ops=signs):
            toggles = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}
            for index, sign in enumerate(signs):
                if toggled := toggles.get(type(sign)):
                    yield changed(node, ops=[*signs[:index], toggled(), *signs[index + 1 :]])


def _edge_overrun(evidence: Evidence) -> str | None:
    """The edge past which the answer reads or writes by exactly one, on a square board."""
    overruns: list[str] = []

    class Watched(list[Any]):
        def _note(self, index: Any) -> None:
            if index == len(self):
                overruns.append("bottom" if self is board else "right")

        def __getitem__(self, index: Any) -> Any:
            self._note(index)
            return super().__getitem__(index)

        def __setitem__(self, index: Any, value: Any) -> None:
            self._note(index)
            super().__setitem__(index, value)

    for _ in range(20):  # an answer that guesses at random may need a few tries
        arguments = _squared(evidence.case).fresh_arguments()
        board = arguments["board"] = Watched(map(Watched, arguments["board"]))
        fault = guarded(partial(evidence.answer, *arguments.values()), ONE_GUESS).fault
        if overruns or (fault and fault.endless):
            break
    return overruns[0] if overruns else None


def _edge_of_the_difference(evidence: Evidence) -> str | None:
    problem, trial = evidence.failure.problem, evidence.failure.trial
    grid = problem.expected_grid or evidence.case.arguments.get("board")
    if not grid or not trial:
        return None
    cells = differing_cells(grid, problem.got_grid) if problem.got_grid else []
    if not cells and isinstance(trial.expected.result, tuple):
        cells = [trial.expected.result]
    last_x, last_y = len(grid[0]) - 1, len(grid) - 1
    distances = {
        "bottom": [last_y - y for _, y in cells],
        "right": [last_x - x for x, _ in cells],
        "top": [y for _, y in cells],
        "left": [x for x, _ in cells],
    }
    near = [edge for edge, each in distances.items() if each and min(each) <= 0 and max(each) <= 1]
    return min(near, key=lambda edge: max(distances[edge]), default=None)


def off_by_one(evidence: Evidence) -> Message | None:
    overran = "board" in evidence.case.arguments and evidence.fault_kind == "index_out_of_range"
    edge = _edge_overrun(evidence) if overran else _edge_of_the_difference(evidence)
    if overran and edge:
        return Message("off_the_board", edge=Message(edge))
    if where := line_repaired_by(evidence, _one_more_or_less):
        if line_repaired_by(evidence, one_line_moved):
            return Message("off_by_one_by_then")
        if edge:
            return Message("off_by_one_at_an_edge", **where, edge=Message(edge))
        return Message("off_by_one", **where)
    return None
