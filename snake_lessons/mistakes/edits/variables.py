"""Slips about what a name stands for, and what changing it changes."""

import ast
from typing import Any

from snake_lessons.checking.values import same
from snake_lessons.mistakes.experiments.draft import Change, Draft, Guesses
from snake_lessons.mistakes.experiments.syntax import (
    changed,
    expression,
    is_same,
    names_in,
    statement,
)

SHRINKING, GROWING = ("remove", "pop"), ("insert", "append", "extend")


def not_in_place(node: Any, draft: Draft) -> Guesses:
    match node:
        case ast.Assign([ast.Name(name)], value) if draft.watch.holds(value, list):
            given = dict(zip(draft.program.parameters(node), draft.case.arguments, strict=False))
            if name in given:
                before, after = draft.case.arguments[given[name]], draft.expected.after[given[name]]
                if isinstance(before, list) and not same(before, after):
                    swaps = {node: statement(f"{name}[:] = _0", value)}
                    yield Change(node, swaps, values={"name": name})


def parameter_overwritten(node: Any, draft: Draft) -> Guesses:
    match node:
        case ast.Assign([ast.Name(name)]) if name in draft.program.parameters(node):
            block = draft.program.function_of(node).body
            so_far = block[: block.index(node) + 1] if node in block else []
            if so_far and not any(name in names_in(line, ast.Load) for line in so_far):
                yield Change(node, {node: []}, values={"name": name})


def changes_the_loop_variable(node: Any, draft: Draft) -> Guesses:
    match node:
        case ast.Assign([ast.Name(name)]) | ast.AugAssign(ast.Name(name)) if draft.has_run(node):
            for loop in draft.program.around(node):
                match loop:
                    case ast.For(ast.Name(target), items) if target == name:
                        if draft.watch.holds(items, list):
                            numbered = statement(f"for at_, {name} in enumerate(_0): pass", items)
                            stored = [node, statement(f"_0[at_] = {name}", items)]
                            swaps = {loop: changed(numbered, body=loop.body), node: stored}
                            yield Change(node, swaps, values={"name": name})


def changes_a_copy(node: Any, draft: Draft) -> Guesses:
    """As in `cell = board[y][x]`, and then `cell = cell + 1`."""
    match node:
        case ast.Assign([ast.Name(name)]) | ast.AugAssign(ast.Name(name)) if draft.has_run(node):
            for earlier in draft.program.nodes[: draft.program.nodes.index(node)]:
                match earlier:
                    case ast.Assign([ast.Name(copy)], ast.Subscript() | ast.Attribute() as place):
                        if copy == name:
                            swaps = {node: [node, statement(f"_0 = {name}", place)]}
                            yield Change(node, swaps, "changes_a_copy", {"name": name})


def changes_a_copy_in_vain(node: Any, draft: Draft) -> Guesses:
    """No later line looks at the copy, so the change can have no other purpose."""
    if isinstance(node, ast.Assign | ast.AugAssign):
        later = {each.id for each in draft.program.all_of(ast.Name) if each.lineno > node.lineno}
        if later.isdisjoint(names_in(node, ast.Store)):
            yield from changes_a_copy(node, draft)


def uses_a_method(loop: ast.AST, items: ast.expr, methods: tuple[str, ...]) -> bool:
    """Does something in the loop call one of them on this list? `del` counts as `pop`."""
    for node in ast.walk(loop):
        match node:
            case ast.Call(ast.Attribute(owner, method)) if method in methods:
                if is_same(owner, items):
                    return True
            case ast.Delete([ast.Subscript(owner)]) if is_same(owner, items):
                return True
    return False


def list_changed_in_its_loop(node: Any, draft: Draft) -> Guesses:
    match node:
        case ast.For(iter=ast.Call(ast.Name("enumerate"), [items])) | ast.For(iter=items):
            if draft.watch.holds(items, list, dict) and uses_a_method(
                node, items, SHRINKING + GROWING
            ):
                yield Change(items, {items: expression("list(_0)", changed(items))})


def first_equal_item(node: Any, draft: Draft) -> Guesses:
    """As in `row.index(cell)`, for the place that a loop has reached."""
    match node:
        case ast.Call(ast.Attribute(items, "index"), [ast.Name() as item]):
            for loop in draft.program.around(node):
                is_its_loop = isinstance(loop, ast.For) and is_same(
                    [loop.target, loop.iter], [item, items]
                )
                if is_its_loop and not uses_a_method(loop, items, SHRINKING):
                    place = f"at_{item.id}"
                    numbered = statement(f"for {place}, {item.id} in enumerate(_0): pass", items)
                    yield Change(
                        node, {loop: changed(numbered, body=loop.body), node: expression(place)}
                    )


def swap_loses_a_value(node: Any, draft: Draft) -> Guesses:
    """As in `a = b`, and then `b = a`."""
    if isinstance(node, ast.Assign) and draft.has_run(node):
        block = draft.program.block_of(node)
        for after in block[block.index(node) + 1 :][:1]:
            one, other = node.targets[0], node.value
            if isinstance(after, ast.Assign) and is_same(
                [*after.targets, after.value], [other, one]
            ):
                yield Change(node, {node: statement("_0, _1 = _1, _0", one, other), after: []})


def one_list_two_names(node: Any, draft: Draft) -> Guesses:
    match node:
        case ast.Assign([ast.Name() | ast.Attribute()], ast.Name() as value):
            if draft.watch.holds(value, list):
                yield changed(node, value=expression("list(_0)", value))
