"""Tells a real merge from two copies, by comparing the lines that two calls run."""

import ast
import copy
from collections import Counter
from collections.abc import Callable, Iterable
from types import CodeType, FrameType
from typing import Any

from snake_lessons import board, reference
from snake_lessons.course.scenes import FOOD_AHEAD, FOOD_BEHIND
from snake_lessons.engine.exercise import Problem
from snake_lessons.engine.faults import line_of
from snake_lessons.engine.source import is_students, syntax_tree
from snake_lessons.engine.tracer import Place, following_lines
from snake_lessons.locale import Joined, Message

LINES_IN_A_COPY, PAIRS_SHOWN = 2, 3


def really_merged(step: Callable[..., Any]) -> Problem | None:
    """Refuse a `step` that holds one copy of the code for eating, and another for moving."""
    eating, renumbers_eating = _lines_of_a_step(step, FOOD_AHEAD)
    moving, renumbers_moving = _lines_of_a_step(step, FOOD_BEHIND)
    pairs = _twins(eating, moving)
    if len(pairs) < LINES_IN_A_COPY:
        # One repeated line is no second copy, unless each path renumbers the snake its own way.
        if not renumbers_eating or not renumbers_moving or renumbers_eating == renumbers_moving:
            return None
        pairs = [(renumbers_eating, renumbers_moving)]
    described = (Joined(*map(_describe, pair), between="\n") for pair in pairs[:PAIRS_SHOWN])
    lines = Joined(*described, between="\n\n")
    return Problem(Message("two_copies", lines=lines), kind="two_copies")


def _lines_of_a_step(step: Callable[..., Any], picture: str) -> tuple[list[Place], Place | None]:
    """The lines that one step to the left runs, and the line that renumbers the old head."""
    grid = board.parse_board(picture)
    [(x, y)] = board.cells_holding(grid, board.HEAD)
    places: dict[Place, None] = {}  # a set that keeps its order
    renumbering: list[Place] = []

    def note(place: Place, frame: FrameType) -> None:
        places[place] = None
        if not renumbering and grid[y][x : x + 1] == [board.HEAD + 1]:
            renumbering.append(place)

    with following_lines(note, _does_the_work):
        step(grid, "left")
    return list(places), next(iter(renumbering), None)


def _does_the_work(code: CodeType) -> bool:
    """Is it code to follow? The student's and the solutions' is. `show` and libraries are not."""
    return is_students(code) or code.co_filename == reference.__file__


def _describe(place: Place) -> str:
    line = line_of(*place)
    is_in_a_cell = is_students(place[0]) and not line.file
    kind = "numbered_line" if is_in_a_cell else "earlier_line"
    return Message(kind, function=line.function, line=line.number, code=line.text)


def _twins(first: Iterable[Place], second: Iterable[Place]) -> list[tuple[Place, Place]]:
    """Pairs of statements that match but for their names, each run by one call only."""
    ours, theirs = dict.fromkeys(first), dict.fromkeys(second)
    unmatched = {place: _shape(place) for place in theirs if place not in ours}
    available = Counter(unmatched.values())
    pairs = []
    for place in ours:
        shape = None if place in theirs else _shape(place)
        if shape and available[shape]:
            available[shape] -= 1
            twin = next(other for other in unmatched if unmatched[other] == shape)
            del unmatched[twin]
            pairs.append((place, twin))
    return pairs


def _shape(place: Place) -> str | None:
    """A statement with variables blanked and cell values as numbers, or None if it is trivial."""
    code, number = place
    statements = (
        node
        for node in ast.walk(syntax_tree(code.co_filename))
        if isinstance(node, ast.stmt) and node.lineno == number
    )
    part: ast.AST
    match next(statements, None):
        case ast.If(test=header) | ast.While(test=header) | ast.For(iter=header):
            part = header
        case ast.Assign(targets=[ast.Name()], value=ast.Constant() | ast.Name()):
            return None
        case ast.Expr(value=ast.Call(func=ast.Name(id="print"))):
            return None
        case ast.Assign() | ast.AugAssign() | ast.AnnAssign() | ast.Expr() as statement:
            part = statement
        case _:
            return None
    part = copy.deepcopy(part)
    called = [node.func for node in ast.walk(part) if isinstance(node, ast.Call)]
    for node in ast.walk(part):
        if isinstance(node, ast.Name) and node not in called:
            node.id = str(getattr(board, node.id, "_")) if node.id.isupper() else "_"
    return ast.unparse(part)
