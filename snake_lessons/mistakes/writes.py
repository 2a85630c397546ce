"""The line that first wrote something wrong. That is a place, and not yet a cause."""

import ast
from typing import Any

from snake_lessons.checking.values import same, written
from snake_lessons.game.grids import differing_cells, is_grid
from snake_lessons.locale import Message
from snake_lessons.mistakes.edits.variables import SHRINKING
from snake_lessons.mistakes.evidence import Evidence


def first_wrong_cell(evidence: Evidence) -> Message | None:
    expected, got, _ = evidence.compared
    if not is_grid(got) or evidence.failure.problem.expected_grid != expected:
        return None
    before: Any = next(filter(is_grid, evidence.case.arguments.values()), [])
    wrong = [
        at
        for at in differing_cells(expected, got)
        if _cell(got, at) not in (None, _cell(before, at)) and _cell(expected, at) is not None
    ]
    for moment in evidence.moments if evidence.program.answer else []:
        for board in filter(is_grid, moment.variables.values()):
            for at in [each for each in wrong if same(_cell(got, each), _cell(board, each))]:
                values = {"got": written(_cell(got, at)), "expected": _cell(expected, at)}
                place = {"function": evidence.exercise.name, "line": moment.place[1]}
                return Message("first_wrong_cell", position=at, **values, **place)
    return None


def first_wrong_item(evidence: Evidence) -> Message | None:
    """The line after which a list first holds an item that has no place in the result."""
    expected, got, _ = evidence.compared
    if type(expected) is not list or type(got) is not list or is_grid(expected):
        return None
    if any(each.attr in SHRINKING for each in evidence.program.all_of(ast.Attribute)):
        return None  # the item may be one that was to be taken out later
    given = [each for each in evidence.case.arguments.values() if isinstance(each, list | tuple)]
    innocent = {written(item) for items in [expected, *given] for item in items}
    wrong = {written(item) for item in got} - innocent
    for moment in evidence.moments if evidence.program.answer else []:
        lists = {name: each for name, each in moment.variables.items() if type(each) is list}
        for name, items in lists.items():
            for item in [each for each in map(written, items) if each in wrong]:
                place = {"function": evidence.exercise.name, "line": moment.place[1]}
                return Message("first_wrong_item", name=name, item=item, **place)
    return None


def _cell(board: Any, position: tuple[int, int]) -> Any:
    x, y = position
    return board[y][x] if y < len(board) and x < len(board[y]) else None
