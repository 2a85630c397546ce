"""Guesses at the wrong constant, variable or function."""

import ast
import inspect
from typing import Any

from snake_lessons.mistakes.experiments.draft import Change, Draft, Guesses, Worded
from snake_lessons.mistakes.experiments.syntax import (
    changed,
    expression,
    is_same,
    names_in,
    quoted,
)

SHORT = 12  # characters: a longer result is no constant that was forgotten
_ALIKE = [
    ("min", "max"),
    ("sum", "len"),
    ("any", "all"),
    ("lower", "upper"),
    ("append", "appendleft", "extend"),
    ("pop", "popleft", "remove"),
    ("randint", "randrange"),
    ("keys", "values", "items"),
]


def _is_fixed(node: Any, draft: Draft) -> bool:
    if isinstance(node, ast.Name):
        return node.id in draft.named_numbers and isinstance(node.ctx, ast.Load)
    return isinstance(node, ast.Constant | ast.List | ast.Tuple) and not names_in(node)


def _here_or_throughout(node: ast.expr, others: list[str], draft: Draft) -> Guesses:
    twins = draft.program.twins_of(node) if others else []
    for other in dict.fromkeys(others):
        yield expression(other)
        if node is twins[0] and twins[1:]:
            yield Change(node, {each: expression(other) for each in twins})


def wrong_value(node: Any, draft: Draft) -> Guesses:
    if not _is_fixed(node, draft):
        return
    others: list[str] = []
    if isinstance(node, ast.Constant) and type(node.value) in (int, str):
        others += map(repr, draft.constants_like(node.value))
    if draft.watch.holds(node, int):
        others += [name for name in draft.named_numbers if name != quoted(node)]
    expected = repr(draft.expected.result)
    if isinstance(draft.program.parents[node], ast.Return | ast.Assign) and len(expected) < SHORT:
        others += [] if "<" in expected else [expected]
    yield from _here_or_throughout(node, others, draft)


def fixed_value(node: Any, draft: Draft) -> Guesses:
    """A constant, perhaps from the example, where a variable belongs."""
    if not _is_fixed(node, draft) or isinstance(draft.program.parents[node], ast.Dict):
        return
    for value in draft.watch.values(node)[:1]:
        others = draft.variables_holding(type(value), node)
        if type(value) is int:
            others += [f"len({name})" for name in draft.variables_holding((list, tuple), node)]
        yield from _here_or_throughout(node, others, draft)


def _is_bound_to_its_type(node: ast.Name, draft: Draft) -> bool:
    """An index, or a list that is looked into, would only raise an error as anything else."""
    parent = draft.program.parents[node]
    is_given_to_an_exercise = isinstance(parent, ast.Call) and draft.is_an_exercise(parent.func)
    is_strict = is_given_to_an_exercise or isinstance(parent, ast.Subscript | ast.BinOp)
    return is_strict and bool(draft.watch.values(node)) and not draft.watch.error


def wrong_variable(node: Any, draft: Draft) -> Guesses:
    parent, variables = draft.program.parents[node], draft.program.variables(node)
    if getattr(parent, "func", None) is node:
        return
    match node:
        case ast.Name(name, ast.Load()) if name in variables:
            if _is_bound_to_its_type(node, draft):
                variables = draft.variables_holding(type(draft.watch.values(node)[-1]), node)
            yield from (changed(node, id=other) for other in variables if other != name)
        case ast.Attribute(ast.Name("self") as owner, name):
            attributes = draft.program.all_of(ast.Attribute)
            stored = [each.attr for each in attributes if is_same(each.value, owner)]
            yield from (changed(node, attr=each) for each in dict.fromkeys(stored) if each != name)


def wrong_target(node: Any, draft: Draft) -> Guesses:
    match node, draft.program.parents[node]:
        case ast.Name(name, ast.Store()), ast.Assign() | ast.AugAssign():
            others = [other for other in draft.program.variables(node) if other != name]
            yield from (Worded(changed(node, id=other), "wrong_variable") for other in others)


def wrong_function(node: Any, draft: Draft) -> Guesses:
    if not isinstance(node, ast.Call) or not isinstance(node.func, ast.Name | ast.Attribute):
        return
    field = "id" if isinstance(node.func, ast.Name) else "attr"
    name = getattr(node.func, field)
    others = [other for family in _ALIKE if name in family for other in family]
    if draft.is_an_exercise(node.func):
        unused = {*draft.model_names} - {each.id for each in draft.program.all_of(ast.Name)}
        others += [each for each in draft.exercise.catalogue if each in unused]
    for method in filter(inspect.ismethod, draft.watch.values(node.func)[:1]):
        if type(method.__self__).__name__ in draft.exercise.catalogue:
            others += [each for each in vars(type(method.__self__)) if each[0] != "_"]
    for other in [each for each in others if each != name]:
        yield Change(node.func, {node.func: changed(node.func, **{field: other})})


def missing_conversion(node: Any, draft: Draft) -> Guesses:
    match node:
        case ast.BinOp(op=ast.Sub()) if draft.watch.holds(node, int):
            yield Worded(expression("abs(_0)", node), "may_be_negative")
        case ast.Name(name) if name in draft.program.parameters(node):
            twins = draft.program.twins_of(node)
            if node is twins[0] and draft.watch.holds(node, str):
                swaps = {each: expression(f"{name}.lower()") for each in twins}
                yield Change(node, swaps, "capitals_matter")
