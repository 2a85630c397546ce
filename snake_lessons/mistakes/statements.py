"""Lines that Python accepts, but that do not do what they seem to say, in classes too."""

import ast
from collections import deque
from collections.abc import Iterator
from typing import Any

from snake_lessons.checking.cells import parse_cell
from snake_lessons.checking.source import source_of
from snake_lessons.checking.values import same
from snake_lessons.locale import Message
from snake_lessons.mistakes.evidence import (
    Evidence,
    changed,
    line_repaired_by,
    one_line_moved,
    proved_by_this_edit,
)


@proved_by_this_edit
def half_a_comparison(node: Any) -> Iterator[ast.AST]:
    match node:
        case ast.BoolOp(values=[ast.Compare(comparators=[_]) as first, *rest]):
            bare = ast.Constant | ast.Name
            if any(isinstance(each, bare) for each in rest):
                whole = [
                    changed(first, comparators=[each]) if isinstance(each, bare) else each
                    for each in rest
                ]
                yield changed(node, values=[first, *whole])


@proved_by_this_edit
def compares_instead_of_setting(node: Any) -> Iterator[ast.AST]:
    match node:
        case ast.Expr(ast.Compare(ast.Name() | ast.Subscript() as left, [ast.Eq()], [right])):
            yield ast.copy_location(ast.Assign([changed(left, ctx=ast.Store())], right), node)


def changes_the_loop_variable(evidence: Evidence) -> Message | None:
    trial = evidence.failure.trial
    if not trial or same(trial.before, trial.expected.after):
        return None
    if not same(trial.before, trial.got.after):
        return None
    nodes = list(ast.walk(parse_cell(source_of(evidence.answer) or "")))
    stored = [node for node in nodes if isinstance(getattr(node, "ctx", None), ast.Store)]
    if any(isinstance(node, ast.Subscript) for node in stored):
        return None
    names = [node.id for node in stored if isinstance(node, ast.Name)]
    for loop in nodes:
        match loop:
            case ast.For(target=ast.Name(id=name)) if names.count(name) > 1:
                return Message("changes_the_loop_variable", name=name)
    return None


def wrong_order(evidence: Evidence) -> Message | None:
    if line_repaired_by(evidence, one_line_moved):
        return Message("wrong_order")
    return None


@proved_by_this_edit
def reseeds(node: Any) -> Iterator[ast.AST]:
    match node:
        case ast.Expr(ast.Call(ast.Attribute(attr="seed") | ast.Name("seed"))):
            yield ast.copy_location(ast.Pass(), node)


_NOT_CALLABLE = (
    "missing_times_sign",
    "round_for_square_brackets",
    "text_is_no_function",
    "none_value",
)


@proved_by_this_edit
def forgot_self(node: Any) -> Iterator[ast.AST]:
    if isinstance(node, ast.Name) and node.id != "self":
        owner = ast.Name("self", ast.Load())
        yield ast.copy_location(ast.Attribute(owner, node.id, node.ctx), node)


@proved_by_this_edit
def method_without_self(node: Any) -> Iterator[ast.AST]:
    if isinstance(node, ast.FunctionDef) and "self" not in [each.arg for each in node.args.args]:
        parameters = [ast.copy_location(ast.arg("self"), node), *node.args.args]
        yield changed(node, args=changed(node.args, args=parameters))


def shared_by_all_objects(evidence: Evidence) -> Message | None:
    for name, value in vars(evidence.answer).items():
        if isinstance(value, list | deque) and value:
            return Message("shared_by_all_objects", name=name)
    return None


def hides_a_method(evidence: Evidence) -> Message | None:
    if evidence.fault_kind not in _NOT_CALLABLE:
        return None
    parts = vars(evidence.answer)
    for node in ast.walk(parse_cell(source_of(evidence.answer) or "")):
        match node:
            case ast.Attribute(ast.Name("self"), name, ast.Store()) if callable(parts.get(name)):
                return Message("hides_a_method", name=name)
    return None
