"""Edits for one too many or too few: `<` for `<=`, and a count, index or limit that is off by one.

Each yields what might have been meant at one node. This folder's `__init__` says more.
"""

import ast
from typing import Any

from snake_lessons.engine.repair.draft import Draft, Guesses, Worded
from snake_lessons.engine.repair.program import changed, expression, names_in, quoted

_LIMITS = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}


def limit_itself(node: Any, draft: Draft) -> Guesses:
    for index, sign in enumerate(node.ops if isinstance(node, ast.Compare) else []):
        if other := _LIMITS.get(type(sign)):
            yield changed(node, ops=[*node.ops[:index], other(), *node.ops[index + 1 :]])


def off_by_one(node: Any, draft: Draft) -> Guesses:
    parent = draft.program.parents[node]
    if not draft.watch.holds(node, int) or not _may_be_off(node, parent, draft):
        return
    if isinstance(parent, ast.Subscript) and not (draft.knows_the_model or draft.watch.error):
        return  # with no cases to be made up, the item next door is too often right by luck
    if _is_a_call_of("randint", node) or _is_a_call_of("randrange", node):
        return  # it is their limits that may be off
    is_a_result = isinstance(parent, ast.Return) and isinstance(node, ast.Name)
    # A variable or a call may be right in itself, and only not what this line needs.
    is_a_number = isinstance(node, ast.Constant | ast.BinOp | ast.UnaryOp)
    subject = "result" if is_a_result else "number" if is_a_number else "value"
    # From 0 to -1 is to the other end of a list, or to a count that only hides a fault.
    is_an_index = _takes_an_item(parent, draft)
    if not is_an_index or quoted(node) != "-1":
        yield Worded(expression("_0 + 1", node), f"{subject}_too_small")
    if not (is_an_index or isinstance(parent, ast.Assign)) or quoted(node) != "0":
        yield Worded(expression("_0 - 1", node), f"{subject}_too_big")


def _names_an_end(name: str) -> bool:
    """Does the name say "last"? Then `items[-1]` is right for it, and `len(items)` is not."""
    return any(word in name.lower() for word in ("last", "end", "tail", "max", "bottom", "right"))


def _is_a_call_of(name: str, node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and ast.unparse(node.func).split(".")[-1] == name


def _takes_an_item(node: ast.AST, draft: Draft) -> bool:
    """Does it take a whole item from a list? In a grid of numbers, -1 is just off the edge."""
    is_an_item = isinstance(node, ast.Subscript) and draft.watch.holds(node, tuple, dict, str)
    return is_an_item or _is_a_call_of("pop", node)


def _is_a_length(name: str, draft: Draft) -> bool:
    lines = (line for line in draft.program.all_of(ast.Assign) if _is_a_call_of("len", line.value))
    return name in ("width", "height") or any(names_in(line, ast.Store) == [name] for line in lines)


def _is_only_passed_on(node: ast.expr, draft: Draft) -> bool:
    """Is it a variable that is set once and read once? Then the line that sets it is to blame."""
    if not isinstance(node, ast.Name) or draft.program.times_set[node.id] != 1:
        return False
    [first, *reads] = draft.program.twins_of(node)
    setter = draft.program.parents[first]
    is_worked_out = isinstance(setter, ast.Assign) and _may_be_off(setter.value, setter, draft)
    return reads == [node] and is_worked_out


def _may_be_off(node: ast.expr, parent: ast.AST, draft: Draft) -> bool:
    """Is it a count, an index or a limit? One more for anything else could only pass by luck."""
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mod):
        return False
    if _is_only_passed_on(node, draft) or getattr(parent, "test", None) is node:
        return False
    is_named = isinstance(node, ast.Name) and node.id in draft.named_numbers
    match parent:
        case ast.BinOp(op=ast.Add() | ast.Sub()) | ast.UnaryOp() | ast.List():
            return False  # one more for a part of a sum is one more for the whole
        case ast.Compare(ops=[sign, *_]):
            is_a_length = isinstance(node, ast.Name) and _is_a_length(node.id, draft)
            is_an_item = isinstance(node, ast.Name | ast.Subscript) and not is_a_length
            return type(sign) in _LIMITS if is_named else not is_an_item
        case ast.Subscript() if quoted(node) == "-1":
            return not any(
                map(_names_an_end, names_in(draft.program.statement_of[node], ast.Store))
            )
        case ast.BinOp():
            return not isinstance(node, ast.Name | ast.Subscript)
        case ast.Assign([ast.Name(name)]):
            is_measured = _is_a_call_of("len", node) or draft.is_an_exercise(
                getattr(node, "func", node)
            )
            is_as_named = is_measured and not _names_an_end(name)
            return not isinstance(node, ast.Subscript | ast.Name) and not is_as_named
    return not is_named and not isinstance(node, ast.Subscript)
