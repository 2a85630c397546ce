"""Guesses at a calculation that is wrong."""

import ast
from collections.abc import Iterator
from typing import Any

from snake_lessons.mistakes.experiments.draft import Change, Draft, Guesses
from snake_lessons.mistakes.experiments.syntax import (
    changed,
    is_same,
)

MOST_TERMS = 5
_SIGNS = (ast.Add, ast.Sub, ast.Mult, ast.FloorDiv, ast.Mod)


def wrong_operator(node: Any, draft: Draft) -> Guesses:
    match node:
        case ast.BinOp(_, sign, amount) | ast.AugAssign(_, sign, amount) if draft.has_run(node):
            is_one = isinstance(amount, ast.Constant) and amount.value == 1  # `* 1` means nothing
            others = _SIGNS[:2] if is_one else _SIGNS
            yield from (changed(node, op=other()) for other in others if other is not type(sign))
        case ast.UnaryOp(ast.USub(), number):
            yield number


def decimal_division(node: Any, draft: Draft) -> Guesses:
    if isinstance(node, ast.BinOp | ast.AugAssign) and isinstance(node.op, ast.Div):
        yield changed(node, op=ast.FloorDiv())


def missing_brackets(node: Any, draft: Draft) -> Guesses:
    match node:
        case ast.BinOp() if not isinstance(draft.program.parents[node], ast.BinOp):
            if len(terms := _terms(node)) < 2 * MOST_TERMS:
                yield from (each for each in _groupings(terms) if not is_same(each, node))
        case ast.BoolOp(ast.Or(), [*first, ast.BoolOp(ast.And(), [second, *rest]) as both]):
            yield changed(both, values=[changed(node, values=[*first, second]), *rest])
        case ast.BoolOp(ast.Or(), [ast.BoolOp(ast.And(), [*first, second]) as both, *rest]):
            yield changed(both, values=[*first, changed(node, values=[second, *rest])])


def _terms(node: ast.expr) -> list[Any]:
    """The terms of a sum from left to right, with the operation between each two."""
    if isinstance(node, ast.BinOp):
        return [*_terms(node.left), node, *_terms(node.right)]
    return [node]


def _groupings(terms: list[Any]) -> Iterator[Any]:
    if len(terms) == 1:
        yield terms[0]
    for middle in range(1, len(terms), 2):
        for left in _groupings(terms[:middle]):
            for right in _groupings(terms[middle + 1 :]):
                yield changed(terms[middle], left=left, right=right)


def wrong_way_round(node: Any, draft: Draft) -> Guesses:
    match node:
        case ast.BinOp(left, op, right):
            if not isinstance(op, ast.Add | ast.Mult) or not draft.watch.holds(node, int):
                yield changed(node, left=right, right=left)
        case ast.Call(args=arguments):
            for index in range(len(arguments) - 1):
                pair = [arguments[index + 1], arguments[index]]
                kinds = {type(value) for each in pair for value in draft.watch.values(each)[-1:]}
                if len(kinds) == 1 or draft.watch.error or not draft.is_an_exercise(node.func):
                    yield changed(node, args=[*arguments[:index], *pair, *arguments[index + 2 :]])


def needless_term(node: Any, draft: Draft) -> Guesses:
    if isinstance(node, ast.BinOp) and draft.watch.holds(node, int, float, str, list, tuple):
        yield Change(node.right, {node: node.left})
        yield Change(node.left, {node: node.right})
        sums = draft.program.all_of(ast.BinOp)
        alike = [each for each in sums if is_same([each.op, each.right], [node.op, node.right])]
        if node is alike[0] and alike[1:]:
            yield Change(node.right, {each: each.left for each in alike})
