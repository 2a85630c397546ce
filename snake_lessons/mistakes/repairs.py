"""Proves a diagnosis by trying it: if one small edit makes every case pass, that was the mistake.

The edit is never shown. The student is only told its kind and its line.
"""

import ast
import copy
from collections.abc import Callable, Iterator
from typing import Any

from snake_lessons.checking.seam import guarded
from snake_lessons.checking.source import defined_in, definition_of, globals_used
from snake_lessons.mistakes.evidence import Evidence

# Given a node, the nodes that might have been meant instead.
Edit = Callable[[Any], Iterator[ast.AST]]


def changed(node: Any, **fields: Any) -> Any:
    twin = copy.copy(node)
    vars(twin).update(fields)
    return twin


def one_line_moved(node: Any) -> Iterator[ast.AST]:
    """A block with one simple statement put somewhere else in it. Nothing goes past a return."""
    if isinstance(node, ast.FunctionDef | ast.For | ast.While):
        end = len(node.body)
        if isinstance(node.body[-1], ast.Return):
            end -= 1
        for old, statement in enumerate(node.body[:end]):
            if isinstance(statement, ast.Assign | ast.AugAssign | ast.Expr):
                rest = [*node.body[:old], *node.body[old + 1 :]]
                for new in sorted(set(range(end)) - {old}):
                    yield changed(node, body=[*rest[:new], statement, *rest[new:]])


def _rebuilt(node: Any, replace: Callable[[ast.AST], ast.AST]) -> Any:
    """A copy with nodes replaced. Replacements are searched too, except at their top."""
    if isinstance(node, list):
        return [_rebuilt(each, replace) for each in node]
    if not isinstance(node, ast.AST):
        return node
    node = replace(node)
    return changed(node, **{name: _rebuilt(each, replace) for name, each in ast.iter_fields(node)})


def variants(tree: ast.AST, edit: Edit, everywhere: bool = False) -> Iterator[tuple[int, Any]]:
    """The tree with one edit, in each possible way, each with its line. Then with all at once."""
    first_choices: dict[ast.AST, ast.AST] = {}
    for node in ast.walk(tree):
        for replacement in edit(node):
            first_choices.setdefault(node, replacement)
            yield getattr(replacement, "lineno", 0), _with(tree, {node: replacement})
    if everywhere and len(first_choices) > 1:
        yield min(getattr(node, "lineno", 0) for node in first_choices), _with(tree, first_choices)


def _with(tree: ast.AST, replacements: dict[ast.AST, ast.AST]) -> Any:
    waiting = dict(replacements)
    return ast.fix_missing_locations(_rebuilt(tree, lambda node: waiting.pop(node, node)))


def _own_definitions(evidence: Evidence) -> Iterator[ast.FunctionDef | ast.ClassDef]:
    """The answer, and the helpers of its own that it calls."""
    used = globals_used(evidence.answer)
    helpers = [used[name] for name in used if name not in evidence.exercise.catalogue]
    for each in [evidence.answer, *helpers]:
        if defined_in(evidence.namespace, each) and (found := definition_of(each)):
            yield found[1]


def line_repaired_by(
    evidence: Evidence, *edits: Edit, everywhere: bool = False
) -> dict[str, Any] | None:
    """The `function` and the `line` where one of these edits makes the answer right, or None."""
    namespace = evidence.namespace
    for definition in _own_definitions(evidence):
        original = namespace.get(definition.name)
        try:
            for edit in edits:
                for line, tree in variants(definition, edit, everywhere):
                    if _defines(tree, namespace) and evidence.passes():
                        return {"function": definition.name, "line": line}
        finally:
            namespace[definition.name] = original
    return None


def _defines(definition: ast.stmt, namespace: dict[str, Any]) -> bool:
    module = ast.Module([definition], [])
    return not guarded(lambda: exec(compile(module, "<repair>", "exec"), namespace)).fault
