"""Guesses at a line that is missing."""

import ast
from typing import Any

from snake_lessons.mistakes.edits.calls import arguments_for
from snake_lessons.mistakes.experiments.draft import Change, Draft, Guesses
from snake_lessons.mistakes.experiments.syntax import (
    LOOPS,
    names_in,
    statement,
)


def missing_step(node: Any, draft: Draft) -> Guesses:
    """A call of an earlier exercise, which the model makes and the answer does not."""
    if isinstance(node, ast.stmt) and draft.has_run(node):
        used = names_in(draft.program.function_of(node))
        for helper in draft.model_names:
            if helper in draft.exercise.catalogue and helper not in used:
                arguments = arguments_for(draft.namespace[helper], draft.program.variables(node))
                call = statement(f"{helper}({arguments})")
                yield Change(node, {node: [call, node]}, values={"helper": helper})
                if node is draft.program.block_of(node)[-1] and not isinstance(node, ast.Return):
                    yield Change(node, {node: [node, call]}, values={"helper": helper})


def never_updated(node: Any, draft: Draft) -> Guesses:
    """A variable that a loop or its result depends on, but that keeps its first value."""
    if not isinstance(node, LOOPS) or not draft.has_run(node):
        return
    block, changing = draft.program.block_of(node), names_in(node, ast.Store)
    prepared = [line for line in block[: block.index(node)] if isinstance(line, ast.Assign)]
    names = [name for line in prepared for name in names_in(line.targets[0], ast.Store)]
    asked = names_in(node.test) if isinstance(node, ast.While) else []
    names += asked if {*asked}.isdisjoint(changing) else []
    simple = draft.variables_holding((int, float, str, tuple, type(None)), node)
    ends = [each.body[-1] for each in ast.walk(node) if isinstance(each, (ast.If, *LOOPS))]
    for name in [each for each in dict.fromkeys(names) if each in simple and each not in changing]:
        for last in filter(draft.has_run, ends):
            for update in [f"{name} + 1", f"{name} - 1", *changing]:
                swaps = {last: [last, statement(f"{name} = {update}")]}
                yield Change(node, swaps, values={"name": name})


def missing_break(node: Any, draft: Draft) -> Guesses:
    if isinstance(node, ast.If) and draft.program.nearest(node, LOOPS):
        last = node.body[-1]
        if draft.has_run(last) and not isinstance(last, ast.Return | ast.Break):
            yield Change(node.test, {last: [last, statement("break")]})
