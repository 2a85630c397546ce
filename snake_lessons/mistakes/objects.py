"""Mistakes about classes and `self`."""

import ast
from collections import deque
from collections.abc import Iterator
from typing import Any

from snake_lessons.checking.cells import parse_cell
from snake_lessons.checking.source import source_of
from snake_lessons.locale import Message
from snake_lessons.mistakes.evidence import Evidence, changed, proved_by_this_edit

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
        yield changed(node, args=changed(node.args, args=[ast.arg("self"), *node.args.args]))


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
