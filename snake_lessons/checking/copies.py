"""Tells a real merge from two copies, by comparing the lines that two calls run."""

import ast
import copy
import linecache
from collections import Counter
from collections.abc import Iterable

from snake_lessons import board
from snake_lessons.checking.source import is_students, syntax_tree
from snake_lessons.checking.tracing import Place


def describe(place: Place) -> str:
    code, number = place
    where = f"{code.co_name}, line {number}" if is_students(code) else code.co_name
    return f"{where}: {linecache.getline(code.co_filename, number).strip()}"


def twins(first: Iterable[Place], second: Iterable[Place]) -> list[tuple[Place, Place]]:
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
