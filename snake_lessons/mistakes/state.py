"""Mistakes about what is shared, what is left over, and what is never looked at."""

import ast
from collections import deque
from functools import partial
from typing import Any

from snake_lessons.checking.exercise import Case, call
from snake_lessons.checking.own_cases import Version
from snake_lessons.checking.seam import guarded
from snake_lessons.checking.values import plain, same
from snake_lessons.locale import Message
from snake_lessons.mistakes.evidence import Evidence
from snake_lessons.mistakes.experiments.bench import BACKSTOP
from snake_lessons.mistakes.experiments.syntax import (
    names_in,
    quoted,
)

_NOT_CALLABLE = (
    "missing_times_sign",
    "round_for_square_brackets",
    "text_is_no_function",
    "none_value",
)


def shared_rows(evidence: Evidence) -> Message | None:
    def repeated_part(answer: Any) -> object:
        result = evidence.case.apply(answer, evidence.case.fresh_arguments())
        parts = result if type(result) is list else []
        places = [id(part) for part in parts if isinstance(part, list | dict)]
        return parts[0] if len(set(places)) < len(places) else None

    trial = evidence.failure.trial
    if not trial or type(trial.got.result) is not list or evidence.exercise.keyword == "class":
        return None
    if (part := trial.probe(repeated_part)) is None:
        return None
    return Message("shared_blocks" if isinstance(part, dict) else "shared_rows")


def builds_a_new_list(evidence: Evidence) -> Message | None:
    trial = evidence.failure.trial
    for name, before in evidence.case.arguments.items():
        if not trial or not isinstance(before, list | dict | set):
            continue
        expected = trial.expected.after[name]
        if same(before, expected) or not same(before, trial.got.after[name]):
            continue
        variables = evidence.moments[-1].variables if evidence.moments else {}
        rebound = type(variables.get(name)) is type(before) and not same(before, variables[name])
        if rebound or any(same(expected, each) for each in [trial.got.result, *variables.values()]):
            return Message(
                "builds_a_new_list" if type(before) is list else "builds_a_copy", name=name
            )
    return None


def _matters(name: str, evidence: Evidence) -> bool:
    """Does the model do something else, when only this argument is different?"""
    exercise, case = evidence.exercise, evidence.whole_case
    if isinstance(case, Version):  # a test is about nothing else
        return True
    for other in evidence.cases[::5]:
        varied = Case("", **case.arguments | {name: other.arguments.get(name)})
        outcome = guarded(partial(call, exercise.model, varied), BACKSTOP)
        if not outcome.fault:
            ours, theirs = (
                plain([each.result, each.after | {name: None}])
                for each in (exercise.expect(case), outcome.result)
            )
            if not same(ours, theirs):
                return True
    return False


def unused_parameter(evidence: Evidence) -> Message | None:
    """One whose value the answer never reads, although the right result depends on it."""
    program, answer = evidence.program, evidence.program.answer
    parameters = program.parameters(answer) if answer else []
    for theirs, name in zip(parameters, evidence.case.arguments, strict=False):
        uses = (node for node in program.all_of(ast.Name) if node.id == theirs)
        first = next((node for node in uses if answer in program.around(node)), None)
        if not first and _matters(name, evidence):
            return Message("unused_parameter", name=theirs)
        loop = first and program.statement_of[first]
        if isinstance(loop, ast.For) and evidence.draft.has_run(loop.body[0]):
            is_replaced = theirs in names_in(loop.target) and theirs not in names_in(loop.iter)
            if is_replaced and _matters(name, evidence):
                return program.point_at(loop, "parameter_overwritten", name=theirs)
    return None


def leftover_variable(evidence: Evidence) -> Message | None:
    """A global one, which the answer changes, or reads in place of a parameter."""
    program, draft = evidence.program, evidence.draft
    for node in program.all_of(ast.Name):
        is_global = node.id in evidence.namespace and node.id not in program.variables(node)
        if not is_global or node.id.isupper() or node.id in draft.model_names:
            continue
        now, before = draft.watch.values(node)[-1:], [evidence.namespace[node.id]]
        if draft.watch.holds(node, list, dict, set) and not same(plain(now), plain(before)):
            return program.point_at(node, "made_only_once")
        if draft.watch.holds(node, int, str, tuple, list) and unused_parameter(evidence):
            return Message("leftover_variable", name=node.id)
    return None


def kept_between_calls(evidence: Evidence) -> Message | None:
    """A parameter's default began as an empty list or dictionary, and has filled up."""
    taken: Any = getattr(evidence.program.answer, "args", None)
    defaults = getattr(evidence.answer, "__defaults__", None) or ()
    for index in range(-len(defaults), 0) if taken else []:
        if quoted(taken.defaults[index]) in ("[]", "{}") and defaults[index]:
            return evidence.program.point_at(taken.args[index], "kept_between_calls")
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
    for node in evidence.program.nodes if evidence.fault_kind in _NOT_CALLABLE else []:
        match node:
            case ast.Attribute(ast.Name("self"), name, ast.Store()):
                if callable(getattr(evidence.answer, name, None)) and evidence.draft.has_run(node):
                    return Message("hides_a_method", name=name)
    return None
