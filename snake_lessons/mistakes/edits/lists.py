"""Guesses about lists: the wrong end, the wrong way, an item for its place, a layer too many."""

import ast
from collections import deque
from typing import Any

from snake_lessons.mistakes.experiments.draft import Change, Draft, Guesses, Worded
from snake_lessons.mistakes.experiments.syntax import (
    changed,
    contains,
    expression,
    is_same,
)

_CONVERSIONS = ("list", "tuple", "str", "set", "sorted", "reversed", "abs")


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


def place_for_item(node: Any, draft: Draft) -> Guesses:
    """An index or a position, where what is there belongs."""
    if isinstance(node, ast.Name) and node.id in draft.program.variables(node):
        for name in draft.variables_holding((list, tuple, str, dict), node):
            if draft.watch.holds(node, int):
                yield expression(f"{name}[{node.id}]")
            elif draft.watch.holds(node, tuple) and name != node.id:
                yield expression(f"{name}[{node.id}[1]][{node.id}[0]]")


def item_for_place(node: Any, draft: Draft) -> Guesses:
    match node:
        case ast.Subscript(items, ast.Name() as index, ast.Load()):
            loops = draft.program.all_of(ast.For)
            if not any(is_same([loop.target, loop.iter], [index, items]) for loop in loops):
                yield index
        case ast.For(iter=items) if draft.watch.holds(items, list, tuple, str):
            yield Change(items, {items: expression("range(len(_0))", items)}, "loops_over_items")


def whole_for_part(node: Any, draft: Draft) -> Guesses:
    """A list or a dictionary, where one of its items belongs."""
    parent = draft.program.parents[node]
    if isinstance(parent, ast.Compare | ast.BinOp) and draft.watch.holds(node, list, tuple, dict):
        yield Worded(expression("len(_0)", node), "list_for_its_length")
        for index in [*draft.variables_holding((int, str), node), "0", "1"]:
            yield expression(f"_0[{index}]", node)
            if isinstance(parent, ast.Compare) and node is parent.left:
                sides = (node, *parent.comparators)
                yield Change(node, {side: expression(f"_0[{index}]", side) for side in sides})


def wrong_wrapping(node: Any, draft: Draft) -> Guesses:
    match node:
        case ast.List([ast.Name() | ast.Attribute() as item]) if draft.watch.holds(
            item, list, deque
        ):
            yield Worded(expression("list(_0)", item), "list_in_a_list")
        case ast.List([]) | ast.Tuple([]):
            yield Worded(expression("()" if isinstance(node, ast.List) else "[]"), "list_or_tuple")
        case ast.List([first, second], ast.Load()):
            yield Worded(expression("_0, _1", first, second), "list_for_a_tuple")
        case ast.Call(ast.Attribute(_, "extend"), [item]) | ast.AugAssign(_, ast.Add(), item):
            if draft.watch.holds(item, list, tuple, str):
                yield Change(node, {item: expression("[_0]", item)}, "adds_the_parts")
        case (
            ast.Call(ast.Name("list"), [items])
            | ast.Call(ast.Attribute(items, "copy"))
            | ast.Subscript(items, ast.Slice(None, None, None), ast.Load())
        ) if draft.watch.holds(items, list):
            yield Worded(items, "works_on_a_copy")
        case ast.Call(ast.Name(name), [item]) if name in _CONVERSIONS:
            yield Worded(item, "needless_conversion")
