"""Slips with calls, and with what they give back."""

import ast
import inspect
from collections import deque
from typing import Any

from snake_lessons.mistakes.draft import Change, Draft, Guesses
from snake_lessons.mistakes.program import changed, expression, is_same, names_in, statement


def arguments_for(function: Any, variables: list[str]) -> str:
    """The variables that are named like its parameters, or else the first ones."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return ""
    needed = [each.name for each in parameters if each.default is each.empty]
    return ", ".join(needed if {*needed} <= {*variables} else variables[: len(needed)])


def never_called(node: Any, draft: Draft) -> Guesses:
    parent = draft.program.parents[node]
    is_used_as_it_is = (
        isinstance(parent, ast.keyword | ast.Attribute) or getattr(parent, "func", None) is node
    )
    if isinstance(node, ast.Name | ast.Attribute) and not is_used_as_it_is:
        for function in filter(inspect.isroutine, draft.watch.values(node)[:1]):
            arguments = arguments_for(function, draft.program.variables(node))
            yield expression(f"_0({arguments})", node)


def prints_its_answer(node: Any, draft: Draft) -> Guesses:
    match node:
        case ast.Expr(call) | ast.Return(call) if draft.expected.result is not None:
            match call:
                case ast.Call(ast.Name("print" | "show"), [*_, last] as shown):
                    yield statement("return _0", last)
                    if len(shown) > 1:
                        yield statement("return _0, _1", *shown[-2:])


def keeps_none(node: Any, draft: Draft) -> Guesses:
    """As in `cells = cells.append(cell)`."""
    match node:
        case ast.Assign([_], ast.Call() as call) | ast.Return(ast.Call() as call):
            changed_in_place = [*call.args[:1], getattr(call.func, "value", None)]
            lists = [
                each for each in changed_in_place if each and draft.watch.holds(each, list, deque)
            ]
            if not draft.watch.holds(call, type(None)) or _is_their_own(call, draft):
                return
            alone = statement("_0", call)
            for each in lists:
                if isinstance(node, ast.Return):
                    yield Change(call, {node: [alone, changed(node, value=each)]})
                elif is_same(each, node.targets[0]):
                    yield Change(call, {node: alone})


def _is_their_own(call: ast.Call, draft: Draft) -> bool:
    """Such a function may simply lack its `return`."""
    return (
        isinstance(call.func, ast.Name)
        and call.func.id not in draft.exercise.catalogue
        or draft.exercise.name == getattr(call.func, "id", "")
    )


def result_unused(node: Any, draft: Draft) -> Guesses:
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call | ast.BinOp | ast.Compare):
        if any(value is not None for value in draft.watch.values(node.value)):
            variables = draft.program.variables(node)
            for name in [each for each in names_in(node) if each in variables]:
                yield statement(f"{name} = _0", node.value)
            yield statement("return _0", node.value)


def called_twice(node: Any, draft: Draft) -> Guesses:
    """Keeps the first call's result for the second. That matters if a call does something."""
    if isinstance(node, ast.Call) and draft.watch.values(node):
        [first, *later] = draft.program.twins_of(node)
        if node is first and later:
            swaps = {each: expression("kept_") for each in later}
            yield Change(
                later[0], swaps | {node: expression("(kept_ := _0)", node)}, "called_twice"
            )


def asked_twice(node: Any, draft: Draft) -> Guesses:
    """An earlier exercise is called in a question, and again in the next or on a line of its own."""
    if isinstance(node, ast.Call) and getattr(node.func, "id", "") in draft.exercise.catalogue:
        lines = [draft.program.statement_of[each] for each in draft.program.twins_of(node)]
        if all(isinstance(line, ast.If | ast.While | ast.Expr) for line in lines):
            yield from called_twice(node, draft)


def method_without_self(node: Any, draft: Draft) -> Guesses:
    is_a_method = isinstance(draft.program.parents[node], ast.ClassDef)
    if isinstance(node, ast.FunctionDef) and is_a_method and not node.decorator_list:
        if "self" not in [each.arg for each in node.args.args]:
            parameters = [ast.copy_location(ast.arg("self"), node), *node.args.args]
            yield changed(node, args=changed(node.args, args=parameters))


def forgot_self(node: Any, draft: Draft) -> Guesses:
    if isinstance(node, ast.Name) and draft.program.nearest(node, ast.ClassDef):
        attributes = [each.attr for each in draft.program.nodes if isinstance(each, ast.Attribute)]
        asked_for = f".{node.id}" in draft.case.text("")
        if node.id in attributes or asked_for:
            owned = expression(f"self.{node.id}")
            twins = draft.program.twins_of(node)
            if node is twins[0] and twins[1:] and node.id not in draft.program.parameters(node):
                yield Change(node, {each: changed(owned, ctx=each.ctx) for each in twins})
            yield changed(owned, ctx=node.ctx)
