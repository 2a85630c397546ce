"""Mistakes about classes and `self`."""

import ast
from collections import deque
from collections.abc import Iterator
from typing import Any

from snake_lessons.checking.cells import parse_cell
from snake_lessons.checking.source import source_of
from snake_lessons.locale import Message
from snake_lessons.mistakes.evidence import Evidence
from snake_lessons.mistakes.repairs import changed, line_repaired_by

_NOT_CALLABLE = (
    "missing_times_sign",
    "round_for_square_brackets",
    "text_is_no_function",
    "none_value",
)


def _through_self(node: Any) -> Iterator[ast.AST]:
    if isinstance(node, ast.Name) and node.id != "self":
        owner = ast.Name("self", ast.Load())
        yield ast.copy_location(ast.Attribute(owner, node.id, node.ctx), node)


def forgot_self(evidence: Evidence) -> Message | None:
    if not isinstance(evidence.answer, type):
        return None
    if where := line_repaired_by(evidence, _through_self):
        return Message("forgot_self", **where)
    return None


def _self_first(node: Any) -> Iterator[ast.AST]:
    if isinstance(node, ast.FunctionDef) and "self" not in [each.arg for each in node.args.args]:
        yield changed(node, args=changed(node.args, args=[ast.arg("self"), *node.args.args]))


def method_without_self(evidence: Evidence) -> Message | None:
    if not isinstance(evidence.answer, type):
        return None
    if where := line_repaired_by(evidence, _self_first, everywhere=True):
        return Message("method_without_self", **where)
    return None


def shared_by_all_objects(evidence: Evidence) -> Message | None:
    if isinstance(evidence.answer, type):
        for name, value in vars(evidence.answer).items():
            if isinstance(value, list | deque) and value:
                return Message("shared_by_all_objects", name=name)
    return None


def hides_a_method(evidence: Evidence) -> Message | None:
    if not isinstance(evidence.answer, type) or evidence.fault_kind not in _NOT_CALLABLE:
        return None
    for node in ast.walk(parse_cell(source_of(evidence.answer) or "")):
        match node:
            case ast.Attribute(ast.Name("self"), name, ast.Store()) if callable(
                vars(evidence.answer).get(name)
            ):
                return Message("hides_a_method", name=name)
    return None
