"""Guesses at the wrong variable, constant, method or shape of value."""

import ast
from typing import Any

from snake_lessons.mistakes.draft import Change, Draft, Guesses
from snake_lessons.mistakes.program import changed, expression, is_same, names_in

_ALIKE = [
    ("min", "max"),
    ("any", "all"),
    ("lower", "upper"),
    ("append", "appendleft", "extend"),
    ("pop", "popleft", "remove"),
    ("randint", "randrange"),
    ("keys", "values", "items"),
]


def _is_read(node: Any) -> bool:
    return isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)


def _is_written_out(node: Any) -> bool:
    return isinstance(node, ast.Constant | ast.List | ast.Tuple) and not names_in(node)


def wrong_value(node: Any, draft: Draft) -> Guesses:
    if _is_read(node) and node.id in draft.named_numbers:
        others = [name for name in draft.named_numbers if name != node.id]
    elif isinstance(node, ast.Constant) and type(node.value) in (int, str):
        others = list(map(repr, draft.constants_like(node.value)))
        others += draft.named_numbers if type(node.value) is int else []
    else:
        others = []
    is_a_result = isinstance(draft.program.parents[node], ast.Return | ast.Assign)
    if is_a_result and _is_written_out(node) and len(expected := repr(draft.expected.result)) < 12:
        others = list(dict.fromkeys([*others, expected])) if expected[0] != "<" else others
    if not others:
        return
    twins = [each for each in draft.program.nodes if is_same(each, node)]
    for other in others:
        yield expression(other)
        if node is twins[0] and twins[1:]:
            yield Change(node, {each: expression(other) for each in twins})


def fixed_value(node: Any, draft: Draft) -> Guesses:
    """A constant, perhaps from the example, where a variable belongs."""
    if _is_written_out(node) or (_is_read(node) and node.id in draft.named_numbers):
        for value in draft.watch.values(node)[:1]:
            others = _others_like(node, type(value), draft)
            if type(value) is int:
                for sized in _others_like(node, (list, tuple), draft):
                    others += [f"len({sized})"]
            twins = [each for each in draft.program.nodes if is_same(each, node)]
            for other in others:
                yield expression(other)
                if node is twins[0] and twins[1:]:
                    yield Change(node, {each: expression(other) for each in twins})


def _others_like(node: ast.AST, kinds: Any, draft: Draft) -> list[str]:
    """The variables that held such a value, or that were never looked at."""
    held = {
        each.id: draft.watch.values(each)[-1]
        for each in draft.program.nodes
        if _is_read(each) and draft.watch.values(each)
    }
    variables = draft.program.variables(node)
    return [name for name in variables if name not in held or isinstance(held[name], kinds)]


def wrong_variable(node: Any, draft: Draft) -> Guesses:
    variables = draft.program.variables(node)
    if isinstance(node, ast.Name) and (node.id in variables or node.id not in draft.model_names):
        is_called = getattr(draft.program.parents[node], "func", None) is node
        if _is_read(node) and not is_called and not node.id.isupper() and node.id != "self":
            yield from (changed(node, id=name) for name in variables if name != node.id)
        elif isinstance(draft.program.parents[node], ast.Assign | ast.AugAssign):
            yield from (changed(node, id=name) for name in variables if name != node.id)
    match node:
        case ast.Attribute(ast.Name("self") as owner, name) if not draft.watch.holds(
            node, type(len)
        ):
            stored = [
                each.attr
                for each in draft.program.nodes
                if isinstance(each, ast.Attribute) and is_same(each.value, owner)
            ]
            yield from (changed(node, attr=each) for each in dict.fromkeys(stored) if each != name)


def wrong_index(node: Any, draft: Draft) -> Guesses:
    """The wrong end of a list."""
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


def wrong_function(node: Any, draft: Draft) -> Guesses:
    if isinstance(node, ast.Call) and isinstance(function := node.func, ast.Name | ast.Attribute):
        field = "id" if isinstance(function, ast.Name) else "attr"
        name = getattr(function, field)
        others = [other for family in _ALIKE if name in family for other in family]
        if name in draft.exercise.catalogue:
            others += [each for each in draft.model_names if each in draft.exercise.catalogue]
        others += {"move": ["grow"], "grow": ["move"]}.get(name, [])
        for other in others:
            if other != name:
                yield Change(function, {function: changed(function, **{field: other})})


def place_for_item(node: Any, draft: Draft) -> Guesses:
    """An index or a position, where what is there belongs."""
    if _is_read(node) and node.id in draft.program.variables(node):
        for name in _others_like(node, (list, tuple, str, dict), draft):
            if draft.watch.holds(node, int) and name != node.id:
                yield expression(f"{name}[{node.id}]")
            elif draft.watch.holds(node, tuple) and name != node.id:
                yield expression(f"{name}[{node.id}[1]][{node.id}[0]]")


def item_for_place(node: Any, draft: Draft) -> Guesses:
    match node:
        case ast.Subscript(_, ast.Name() as index, ast.Load()):
            yield index
        case ast.For(iter=items) if draft.watch.holds(items, list, tuple, str):
            yield Change(
                items, {items: expression("range(len(_0))", changed(items))}, "loops_over_items"
            )


def whole_for_part(node: Any, draft: Draft) -> Guesses:
    """A list or a dictionary, where one of its items belongs."""
    parent = draft.program.parents[node]
    if isinstance(parent, ast.Compare | ast.BinOp) and draft.watch.holds(node, list, tuple, dict):
        yield Change(node, {node: expression("len(_0)", changed(node))}, "list_for_its_length")
        for index in [*_others_like(node, (int, str), draft), "0", "1"]:
            yield expression(f"_0[{index}]", changed(node))
            if isinstance(parent, ast.Compare) and node is parent.left and len(parent.ops) == 1:
                sides = (node, *parent.comparators)
                yield Change(node, {s: expression(f"_0[{index}]", changed(s)) for s in sides})


def wrong_wrapping(node: Any, draft: Draft) -> Guesses:
    match node:
        case ast.List([ast.Name() as item], ast.Load()) if draft.watch.holds(item, list):
            yield Change(node, {node: item}, "list_in_a_list")
        case ast.List(items, ast.Load()) if len(items) > 1:
            yield Change(
                node,
                {node: ast.copy_location(ast.Tuple(items, ast.Load()), node)},
                "list_for_a_tuple",
            )
        case ast.Call(ast.Attribute(owner, "extend"), [item]) | ast.AugAssign(
            owner, ast.Add(), item
        ):
            if not draft.watch.holds(item, int) and draft.has_run(node):
                yield Change(node, {item: expression("[_0]", changed(item))}, "adds_the_parts")
        case ast.Call(
            ast.Name("list" | "tuple" | "str" | "set" | "sorted" | "reversed" | "abs"), [item]
        ):
            yield Change(node, {node: item}, "needless_conversion")


def missing_conversion(node: Any, draft: Draft) -> Guesses:
    match node:
        case ast.BinOp(op=ast.Sub()) if draft.watch.holds(node, int):
            yield Change(node, {node: expression("abs(_0)", changed(node))}, "may_be_negative")
        case ast.Name(name, ast.Load()) if name in draft.program.parameters(node):
            if draft.watch.holds(node, str):
                twins = [each for each in draft.program.nodes if is_same(each, node)]
                if node is twins[0]:
                    yield Change(
                        node,
                        {each: expression(f"{name}.lower()") for each in twins},
                        "capitals_matter",
                    )


def wrong_direction(node: Any, draft: Draft) -> Guesses:
    match node:
        case ast.Call(ast.Name("range"), [start, stop]) if draft.watch.values(node)[-1:] == [
            range(0)
        ]:
            yield Change(
                node, {node: expression("range(_0, _1, -1)", start, stop)}, "range_counts_up"
            )
        case ast.For(iter=items) if draft.watch.values(items):
            if not any(isinstance(each, ast.Return | ast.Break) for each in ast.walk(node)):
                if not any(isinstance(each, ast.If) for each in ast.walk(node)):
                    yield Change(node, {items: expression("list(_0)[::-1]", items)})
