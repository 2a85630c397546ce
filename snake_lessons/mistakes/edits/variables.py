"""Slips about what a name stands for, and what changing it changes."""

import ast
from typing import Any

from snake_lessons.mistakes.experiments.draft import Change, Draft, Guesses
from snake_lessons.mistakes.experiments.syntax import (
    changed,
    expression,
    is_same,
    names_in,
    statement,
)

SHRINKING, GROWING = ("remove", "pop"), ("insert", "append", "extend")


def overwritten(node: Any, draft: Draft) -> Guesses:
    """The same names are used for a second thing, while the first is still needed."""
    if not isinstance(node, ast.Tuple) or not isinstance(node.ctx, ast.Store):
        return
    lines = [draft.program.statement_of[each] for each in draft.program.twins_of(node)]
    earlier = [each for each in lines if each.lineno < node.lineno and type(each) is ast.Assign]
    names = ast.unparse(node)
    for line in draft.program.all_of(ast.Assign, ast.Expr, ast.Return) if earlier else []:
        if node.lineno < line.lineno and {*names_in(node)} <= {*names_in(line, ast.Load)}:
            first = earlier[-1]
            kept, back = statement(f"kept_ = {names}"), statement(f"{names} = kept_")
            values = {"first": first.lineno, "needed": line.lineno}
            yield Change(node, {first: [first, kept], line: [back, line]}, values=values)


def uses_a_method(loop: ast.AST, items: ast.expr, methods: tuple[str, ...]) -> list[ast.AST]:
    """The places in the loop that call one of them on this list. `del` counts as `pop`."""
    found: list[ast.AST] = []
    for node in ast.walk(loop):
        match node:
            case ast.Call(ast.Attribute(owner, method)) if method in methods:
                found += [node] if is_same(owner, items) else []
            case ast.Delete([ast.Subscript(owner)]) if is_same(owner, items):
                found.append(node)
    return found


def list_changed_in_its_loop(node: Any, draft: Draft) -> Guesses:
    match node:
        case ast.For(iter=ast.Call(ast.Name("enumerate"), [items])) | ast.For(iter=items):
            if draft.watch.holds(items, list, dict) and uses_a_method(
                node, items, SHRINKING + GROWING
            ):
                yield Change(items, {items: expression("list(_0)", changed(items))})


def one_list_two_names(node: Any, draft: Draft) -> Guesses:
    match node:
        case ast.Assign([ast.Name() | ast.Attribute()], ast.Name() as value):
            if draft.watch.holds(value, list):
                yield changed(node, value=expression("list(_0)", value))
