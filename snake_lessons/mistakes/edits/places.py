"""Across for down, and one too many or too few."""

import ast
from typing import Any

from snake_lessons.game.grids import is_grid
from snake_lessons.mistakes.draft import Change, Draft, Guesses
from snake_lessons.mistakes.program import changed, expression

_LIMITS = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}
_AXES = {"x": "y", "y": "x", "width": "height", "height": "width"}


def x_and_y_swapped(node: Any, draft: Draft) -> Guesses:
    match node:
        case ast.Subscript(ast.Subscript(board, first) as inner, second):
            if any(map(is_grid, draft.watch.values(board)[-1:])):
                yield changed(node, value=changed(inner, slice=second), slice=first)
        case ast.Tuple([first, second]) if _is_about_places(draft):
            if isinstance(node.ctx, ast.Store) or draft.watch.holds(first, int):
                yield changed(node, elts=[second, first])
        case ast.Call(ast.Attribute(attr="fill_rect"), [first, second, *rest]):
            yield changed(node, args=[second, first, *rest])


def _is_about_places(draft: Draft) -> bool:
    arguments = draft.case.arguments
    has_places = arguments.keys() & {"board", "before", "position", "width", "cells", "blocks"}
    return bool(has_places) or (not arguments and bool(draft.exercise.catalogue.lessons))


def sides_swapped(node: Any, draft: Draft) -> Guesses:
    match node:
        case ast.FunctionDef() if {"width", "height"} <= {*draft.program.parameters(node)}:
            sides = [n for n in ast.walk(node) if getattr(n, "id", "") in ("width", "height")]
            swaps = {each: changed(each, id=_AXES[each.id]) for each in sides}  # type: ignore[attr-defined]
            if sides:
                yield Change(min(sides, key=lambda each: each.lineno), swaps)  # type: ignore[attr-defined]
        case ast.Name("width" | "height" as side, ast.Load()):
            if _AXES[side] in draft.program.variables(node):
                yield changed(node, id=_AXES[side])
        case ast.Attribute(_, "width" | "height" as side, ast.Load()):
            yield changed(node, attr=_AXES[side])
        case ast.Call(ast.Name("len"), [ast.Subscript(board, ast.Constant(0) | ast.Name())]):
            if any(map(is_grid, draft.watch.values(board)[-1:])):
                yield Change(node, {node: changed(node, args=[board])}, "wrong_side")
        case ast.Call(ast.Name("len"), [board]) if any(
            map(is_grid, draft.watch.values(board)[-1:])
        ):
            yield Change(node, {node: expression("len(_0[0])", board)}, "wrong_side")


def off_by_one(node: Any, draft: Draft) -> Guesses:
    parent = draft.program.parents[node]
    if isinstance(node, ast.Compare):
        for index, sign in enumerate(node.ops):
            if other := _LIMITS.get(type(sign)):
                ops = [*node.ops[:index], other(), *node.ops[index + 1 :]]
                yield Change(node, {node: changed(node, ops=ops)}, "limit_itself")
    if draft.watch.holds(node, int) and _may_be_off(node, parent, draft):
        is_a_start = isinstance(parent, ast.Assign) and getattr(node, "value", None) == 0
        for sign in "+" if is_a_start else "-+":  # a count that starts at -1 only hides a fault
            yield expression(f"_0 {sign} 1", node)
    match node:
        case ast.Call(ast.Name("range"), [stop]):
            yield Change(node, {node: expression("range(1, _0)", stop)}, "starts_too_early")


def _may_be_off(node: ast.expr, parent: ast.AST, draft: Draft) -> bool:
    """Is it a count, an index or a limit? One more for anything else could only pass by luck."""
    is_named = isinstance(node, ast.Name) and node.id in draft.named_numbers
    match parent:
        case ast.BinOp(op=ast.Add() | ast.Sub()) | ast.UnaryOp() | ast.If() | ast.While():
            return False  # one more for a part of a sum is one more for the whole
        case ast.Compare(ops=[sign, *_]):
            is_an_item = isinstance(node, ast.Name | ast.Subscript)
            return type(sign) in _LIMITS if is_named else not is_an_item
        case ast.Assign([ast.Name()]):
            return not isinstance(node, ast.Subscript)
    return not is_named and not isinstance(node, ast.Subscript)
