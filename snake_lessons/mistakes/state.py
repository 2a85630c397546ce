"""Mistakes about what is shared, and about what a change reaches."""

import ast
from collections import deque
from typing import Any

from snake_lessons.checking.values import plain, same
from snake_lessons.locale import Message
from snake_lessons.mistakes.edits import MISPLACED
from snake_lessons.mistakes.evidence import Evidence


def shared_rows(evidence: Evidence) -> Message | None:
    def repeated_part(answer: Any) -> object:
        result = evidence.case.apply(answer, evidence.case.fresh_arguments())
        parts = result if type(result) is list else []
        places = [id(part) for part in parts if isinstance(part, list | dict)]
        return parts[0] if len(set(places)) < len(places) else None

    trial = evidence.failure.trial
    if not trial or type(trial.got.result) is not list or evidence.exercise.keyword == "class":
        return None
    if (part := trial.probe(repeated_part)) is None or evidence.search.repair(MISPLACED):
        return None  # a line in the wrong place is the cause, and the sharing only follows
    return Message("shared_blocks" if isinstance(part, dict) else "shared_rows")


def not_in_place(evidence: Evidence) -> Message | None:
    """A list that was to be changed is replaced inside the function, or a new one is returned."""
    trial, program = evidence.failure.trial, evidence.program
    if not trial or not (name := evidence.compared.parameter) or not program.answer:
        return None
    expected, theirs = trial.expected.after[name], evidence.their_name_for(name)
    if same(trial.before[name], expected):
        return None
    made = [trial.got.result, *evidence.draft.last_values.values()]
    for line in filter(evidence.draft.has_run, program.all_of(ast.Assign)):
        is_replaced = getattr(line.targets[0], "id", "") == theirs
        for new in evidence.draft.watch.values(line.value)[-1:] if is_replaced else []:
            # A new list of the same blocks still reaches those blocks.
            is_untouched = type(new) is type(expected) and same(
                trial.before[name], trial.got.after[name]
            )
            if is_untouched or same(expected, plain(new)):
                return program.point_at(line, "not_in_place", name=theirs)
    is_made = any(same(expected, plain(each)) for each in made)
    return Message("builds_a_copy", name=theirs) if is_made else None


def made_only_once(evidence: Evidence) -> Message | None:
    """A list of the notebook's, which the answer changes."""
    program, watch = evidence.program, evidence.draft.watch
    for node in program.all_of(ast.Name):
        before = None if node.id in program.variables(node) else evidence.namespace.get(node.id)
        is_a_collection = before is not None and watch.holds(node, list, dict, set)
        if is_a_collection and not same(*map(plain, [watch.values(node)[-1], before])):
            return program.point_at(node, "made_only_once")
    return None


def shared_by_all_objects(evidence: Evidence) -> Message | None:
    for node in evidence.program.all_of(ast.Assign):
        match node, evidence.program.parents[node]:
            case ast.Assign([ast.Name(name)], ast.List([]) | ast.Call(args=[])), ast.ClassDef():
                items = getattr(evidence.answer, name, None)
                if isinstance(items, list | deque) and items:
                    return Message("shared_by_all_objects", name=name)
    return None


def hides_a_method(evidence: Evidence) -> Message | None:
    for node in evidence.program.nodes if evidence.failure.fault else []:
        match node:
            case ast.Attribute(ast.Name("self"), name, ast.Store()):
                if callable(getattr(evidence.answer, name, None)) and evidence.draft.has_run(node):
                    return Message("hides_a_method", name=name)
    return None
