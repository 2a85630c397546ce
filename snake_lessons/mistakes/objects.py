"""Mistakes about classes and `self`."""

import ast
from collections import deque
from collections.abc import Iterator
from typing import Any

from snake_lessons.checking.source import parse_cell, source_of
from snake_lessons.mistakes.evidence import Evidence, mistake
from snake_lessons.mistakes.repairs import changed, line_repaired_by

_FOOD = """
class Food:
    def __init__(self, choices):
        {}position = random.choice(choices) if choices else None
    def is_at({}position):
        return self.position == position
"""


def _through_self(node: Any) -> Iterator[ast.AST]:
    if isinstance(node, ast.Name) and node.id != "self":
        owner = ast.Name("self", ast.Load())
        yield ast.copy_location(ast.Attribute(owner, node.id, node.ctx), node)


@mistake(_FOOD.format("", "self, "))
def forgot_self(evidence: Evidence) -> str | None:
    if not isinstance(evidence.answer, type):
        return None
    if where := line_repaired_by(evidence, _through_self):
        return (
            "A plain name lives only until its method ends. What belongs to the object, whether a "
            f"value or another method, needs `self.` in front. Look at {where}."
        )
    return None


def _self_first(node: Any) -> Iterator[ast.AST]:
    if isinstance(node, ast.FunctionDef) and "self" not in [each.arg for each in node.args.args]:
        yield changed(node, args=changed(node.args, args=[ast.arg("self"), *node.args.args]))


@mistake(_FOOD.format("self.", ""))
def method_without_self(evidence: Evidence) -> str | None:
    if not isinstance(evidence.answer, type):
        return None
    if where := line_repaired_by(evidence, _self_first, everywhere=True):
        return (
            "Python hands the object itself to every method, so the first parameter must be "
            f"`self`. Look at {where}."
        )
    return None


@mistake("""
class Snake:
    body = []
    def __init__(self, cells):
        self.body.extend(cells)
    def head(self):
        return self.body[0]
    def cells(self):
        return self.body
""")
def shared_by_all_objects(evidence: Evidence) -> str | None:
    if isinstance(evidence.answer, type):
        for name, value in vars(evidence.answer).items():
            if isinstance(value, list | deque) and value:
                return (
                    f"`{name}` is made once, for the whole class, so all of its objects share "
                    f"that one list. Give each its own, by setting `self.{name}` in `__init__`."
                )
    return None


@mistake("""
class Food:
    def __init__(self, choices):
        self.is_at = self.position = random.choice(choices) if choices else None
    def is_at(self, position):
        return self.position == position
""")
def hides_a_method(evidence: Evidence) -> str | None:
    if not isinstance(evidence.answer, type) or "not callable" not in evidence.error:
        return None
    for node in ast.walk(parse_cell(source_of(evidence.answer) or "")):
        match node:
            case ast.Attribute(ast.Name("self"), name, ast.Store()) if callable(
                vars(evidence.answer).get(name)
            ):
                return (
                    f"`self.{name} = ...` stores a value under the name of the method `{name}`, "
                    "and hides that method. Give the value another name."
                )
    return None
