"""A name that Python does not know, or that has no value yet."""

import ast
import builtins
from typing import Any

from snake_lessons.locale import Message
from snake_lessons.mistakes.edits.calls import result_unused
from snake_lessons.mistakes.errors.crash import Crash, nearest
from snake_lessons.mistakes.evidence import Evidence
from snake_lessons.mistakes.experiments.syntax import (
    names_in,
)

_USUAL_MODULES = ("random", "math", "time", "copy", "collections", "itertools")


def name_error(evidence: Evidence) -> Message | None:
    crash = Crash.of(evidence, NameError)
    node = crash and getattr(crash.node, "target", crash.node)
    if not crash or not isinstance(node, ast.Name):
        return None
    owner = crash.program.nearest(node, ast.ClassDef)
    if owner and node.id in _members_of(owner):
        return crash.say("forgot_self", code=node.id)
    if not isinstance(crash.error, UnboundLocalError):
        if node.id in evidence.exercise.catalogue:  # its own cell failed, or was never run
            opening = f"{evidence.exercise.catalogue[node.id].keyword} {node.id}"
            return Message("helper_not_run", name=node.id, opening=opening)
        if unknown := _unknown(crash, node, evidence):
            return unknown
        repair = evidence.search.repair([result_unused])
        return repair.explanation if repair else crash.say("never_made", name=node.id)
    if setter := _first_setter(crash, node):
        is_a_loop = isinstance(setter, ast.For) and crash.draft.has_run(setter)
        kind = "set_by_an_empty_loop" if is_a_loop else "not_set_yet"
        return crash.say(kind, name=node.id, setter=setter.lineno)
    if node.id in evidence.namespace:
        return crash.say("changes_a_global", name=node.id)
    return _unknown(crash, node, evidence) or crash.say("no_first_value", name=node.id)


def _members_of(owner: ast.ClassDef) -> list[str]:
    used = [node for node in ast.walk(owner) if isinstance(node, ast.Attribute)]
    methods = [each.name for each in owner.body if isinstance(each, ast.FunctionDef)]
    return methods + [each.attr for each in used if getattr(each.value, "id", "") == "self"]


def _first_setter(crash: Crash, name: ast.Name) -> Any:
    """The first line that gives it a value without building on an earlier one."""
    for twin in crash.program.twins_of(name):
        line = crash.program.statement_of[twin]
        if isinstance(twin.ctx, ast.Store) and not isinstance(line, ast.AugAssign):
            builds_on_it = isinstance(line, ast.Assign) and name.id in names_in(line.value)
            if not builds_on_it:
                return line
    return None


def _unknown(crash: Crash, node: ast.Name, evidence: Evidence) -> Message | None:
    name, parent = node.id, crash.program.parents[node]
    if isinstance(parent, ast.Attribute) and name in _USUAL_MODULES:
        return crash.say("not_imported", name=name)
    given = [value for case in evidence.cases for value in case.arguments.values()]
    if name in [*crash.draft.known_values, *given]:
        return crash.say("missing_quotes", name=name)
    is_called = getattr(parent, "func", None) is node
    names = vars(builtins) | evidence.namespace
    alike = [each for each in names if callable(names[each]) is is_called and each[0] != "_"]
    if near := nearest(name, crash.program.variables(node)) or nearest(name, alike):
        return crash.say("misspelt_variable", name=name, near=near)
    return None


def never_stored(evidence: Evidence) -> Message | None:
    """The check's own lines ask an object for something that it lacks."""
    fault = evidence.failure.fault
    if fault and fault.kind == "no_such_attribute" and not fault.lines:
        owner, name = fault.summary.split("'")[1::2][:2]
        if owner == evidence.exercise.name:
            return Message("object_lacks", name=name)
    return None
