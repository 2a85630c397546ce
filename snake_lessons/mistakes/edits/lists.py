"""Guesses about lists: the wrong end, the wrong way, a layer too many."""

import ast
from typing import Any

from snake_lessons.mistakes.experiments.draft import Change, Draft, Guesses, Worded
from snake_lessons.mistakes.experiments.syntax import (
    changed,
    contains,
    expression,
)


def wrong_end(node: Any, draft: Draft) -> Guesses:
    match node:
        case ast.Subscript(slice=ast.Constant(0)):
            yield changed(node, slice=expression("-1"))
        case ast.Subscript(slice=ast.UnaryOp(ast.USub(), ast.Constant(1))):
            yield changed(node, slice=expression("0"))
        case ast.Call(ast.Attribute(owner, "append"), [item]):
            yield expression("_0.insert(0, _1)", owner, item)
        case ast.Call(ast.Attribute(owner, "insert"), [_, item]):
            yield expression("_0.append(_1)", owner, item)
        case ast.Call(ast.Attribute(owner, "pop"), arguments):
            yield expression("_0.pop()" if arguments else "_0.pop(0)", owner)


def wrong_direction(node: Any, draft: Draft) -> Guesses:
    match node:
        case ast.Call(ast.Name("range"), [start, stop]) if range(0) in draft.watch.values(node):
            yield Worded(expression("range(_0, _1, -1)", start, stop), "range_counts_up")
        # Where a loop chooses, running it backwards only trades the first match for the last.
        case ast.For(iter=items) if draft.has_run(node) and not contains(node, ast.If, ast.Return):
            yield Change(node, {items: expression("list(_0)[::-1]", items)})


def list_in_a_list(node: Any, draft: Draft) -> Guesses:
    match node:
        case ast.List([ast.Name() | ast.Attribute() as item]) if draft.watch.holds(item, list):
            yield expression("list(_0)", item)


def works_on_a_copy(node: Any, draft: Draft) -> Guesses:
    match node:
        case (
            ast.Call(ast.Name("list"), [items])
            | ast.Call(ast.Attribute(items, "copy"))
            | ast.Subscript(items, ast.Slice(None, None, None), ast.Load())
        ) if draft.watch.holds(items, list):
            yield items
