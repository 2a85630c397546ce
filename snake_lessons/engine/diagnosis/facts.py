"""Diagnoses about an answer's values: unused, left over, fixed, shared, or changed in vain.

Each looks at the `Evidence` about a failed answer, and returns a sentence, or None. The `program`
is the answer's syntax tree, and `draft.watch` has each expression's values in the failing case.
"""

import ast
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

from snake_lessons.engine.diagnosis import repairs
from snake_lessons.engine.diagnosis.evidence import Evidence
from snake_lessons.engine.repair import MISPLACED
from snake_lessons.engine.repair.constants import SMALLEST_SIZE
from snake_lessons.engine.repair.program import LOOPS, Program, names_in, quoted
from snake_lessons.engine.source import names_set_by, parse_cell
from snake_lessons.engine.values import plain, same
from snake_lessons.locale import Message

Facts = Callable[[Program, Evidence], Iterator[Message]]


def plain_fact(evidence: Evidence) -> Message | None:
    """The answer reads a notebook's variable, ignores a parameter, or has a list from an example.

    That may do no harm, so it is not told if it is still true after an edit repairs the answer.
    """
    for facts in (_notebook_variables, _unused_parameters, _fixed_lists):
        for fact in facts(evidence.program, evidence):
            if not _is_harmless(fact, facts, evidence):
                return fact
    return None


def _is_harmless(fact: Message, facts: Facts, evidence: Evidence) -> bool:
    if not (repair := repairs.whole_repair(evidence)):
        return False
    remaining = facts(Program(repair.tree), evidence)
    return any(each.values["name"] == fact.values["name"] for each in remaining)


def _unused_parameters(program: Program, evidence: Evidence) -> Iterator[Message]:
    """The parameters that are never read, although the right result depends on them."""
    for function in program.all_of(ast.FunctionDef):
        parameters = program.parameters(function)
        model_name_of = dict(zip(parameters, evidence.case.arguments, strict=False))
        for name in parameters:
            mentions = [node for node in program.all_of(ast.Name) if node.id == name]
            uses = [node for node in mentions if function in program.around(node)]
            line = program.statement_of[uses[0]] if uses else None
            if line and not (line in function.body and _replaces(line, name)):
                continue  # the parameter is read
            is_an_argument = function is program.answer and name in model_name_of
            if is_an_argument and evidence.depends_on(model_name_of[name]):
                kind = "parameter_overwritten" if line else "unused_parameter"
                yield program.point_at(line or function, kind, name=name)
            elif evidence.model_method_uses(function, name):
                kind = "unused_in_a_method"
                yield program.point_at(function, kind, name=name, method=function.name)


def _replaces(line: Any, name: str) -> bool:
    """Does the line set the name without reading it, as `total = 0` does?"""
    match line:
        case ast.Assign([target], value) | ast.For(target, value):
            return name in names_in(target, ast.Store) and name not in names_in(value)
    return False


def _notebook_variables(program: Program, evidence: Evidence) -> Iterator[Message]:
    """The notebook's variables that the answer reads, where that is unlikely to be meant."""
    ignores_a_parameter = any(_unused_parameters(program, evidence))
    draft = evidence.draft
    for node in program.all_of(ast.Name):
        value = evidence.namespace.get(node.id)
        is_local = any(node.id in program.variables(each) for each in program.around(node))
        is_data = type(value) in (int, str, tuple, list) and not node.id.isupper()
        if is_data and not is_local and draft.watch.values(node) and not draft.is_given(node):
            is_from_its_cell = node.id in names_set_by(parse_cell(b"\n".join(node.cell).decode()))
            is_a_word_list = type(value) in (list, tuple) and {*map(type, value or ())} == {str}
            may_be_the_tasks = not draft.knows_the_model or node.id in draft.model_names
            if ignores_a_parameter or not (is_from_its_cell or is_a_word_list or may_be_the_tasks):
                yield program.point_at(node, "leftover_variable", name=node.id)


def _fixed_lists(program: Program, evidence: Evidence) -> Iterator[Message]:
    """The lists of numbers that the task does not have, as when one is copied from an example."""
    draft = evidence.draft
    if not draft.knows_the_model:
        return
    for node in filter(draft.is_fixed, program.all_of(ast.List)):
        values = {each.value for each in ast.walk(node) if isinstance(each, ast.Constant)}
        sizes = {each for each in values if type(each) is not int or each > SMALLEST_SIZE}
        is_made_up = {*map(type, sizes)} == {int} and sizes.isdisjoint(draft.numbers_of_the_task)
        if is_made_up and evidence.case.arguments and evidence.has_run(program.statement_of[node]):
            yield program.point_at(node, "fixed_list", name=quoted(node))


def idle_change(evidence: Evidence) -> Message | None:
    """A variable is changed and never read again, as if that changed the list that it came from."""
    program = evidence.program
    for line, name in _never_read(evidence):
        first = program.statement_of[program.occurrences_of(name)[0]]
        match first:
            case ast.For(ast.Name(name.id), items) if evidence.draft.watch.holds(items, list):
                return program.point_at(line, "changes_the_loop_variable", name=name.id)
            case ast.Assign([ast.Name()], ast.Subscript() | ast.Attribute() as place):
                if first is not line and not evidence.draft.watch.holds(place, list, dict):
                    return program.point_at(line, "changes_a_copy", name=name.id)
        is_in_one_loop = program.nearest(line, LOOPS) in list(program.around(first))[1:]
        if is_in_one_loop and first is not line and not _replaces(line, name.id):
            return program.point_at(first, "reset_in_the_loop", name=name.id)
        if first is not line or name.id in program.parameters(line):
            return program.point_at(line, "changed_in_vain", name=name.id)
    return None


def unused_value(evidence: Evidence) -> Message | None:
    """A value is never read. It is a weak sign, since a line that is left over does no harm."""
    for line, name in _never_read(evidence):
        return evidence.program.point_at(line, "never_read", name=name.id)
    return None


def _never_read(evidence: Evidence) -> Iterator[tuple[Any, ast.Name]]:
    """The assignments that ran, and whose value no later line reads."""
    program = evidence.program
    if program.all_of(ast.Global, ast.Nonlocal):
        return
    for line in program.all_of(ast.Assign, ast.AugAssign):
        name = line.targets[0] if isinstance(line, ast.Assign) else line.target
        is_a_list = evidence.draft.watch.holds(line.value, list)
        is_in_place = is_a_list and isinstance(line, ast.AugAssign)
        is_in_a_function = isinstance(program.function_of(line), ast.FunctionDef)
        if isinstance(name, ast.Name) and is_in_a_function and not is_in_place:
            readers = _lines_after(line, name, program)
            is_read = any(name.id in names_in(each, ast.Load) for each in readers)
            if not is_read and evidence.draft.has_run(line):
                yield line, name


def _lines_after(line: ast.stmt, name: ast.Name, program: Program) -> Iterator[ast.AST]:
    """Yield the code that may read what this line stores, including its loop's next round."""
    for outer in program.around(line):
        if isinstance(outer, ast.FunctionDef):
            inner = (each for part in outer.body for each in ast.walk(part))
            yield from (each for each in inner if isinstance(each, ast.FunctionDef))
            return
        if isinstance(outer, LOOPS):
            uses = program.occurrences_of(name)
            first = next(use for use in uses if outer in program.around(use))
            if not _replaces(program.statement_of[first], name.id):
                yield outer
            yield getattr(outer, "test", ast.Pass())
        block = program.block_of(outer)
        yield from block[block.index(outer) + 1 :]


def shared_rows(evidence: Evidence) -> Message | None:
    """The result holds the very same list or dictionary more than once."""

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
    before, expected = trial.before[name], trial.expected.after[name]
    students_name = evidence.students_name_for(name)
    if same(before, expected):
        return None
    draft = evidence.draft
    for line in filter(draft.has_run, program.all_of(ast.Assign)):
        if getattr(line.targets[0], "id", "") == students_name and draft.watch.values(line.value):
            new = draft.watch.last_value(line.value)
            # If the argument did change, the new list may hold the same rows, and so be harmless.
            is_untouched = type(new) is type(expected) and same(before, trial.got.after[name])
            if is_untouched or same(expected, plain(new)):
                return program.point_at(line, "not_in_place", name=students_name)
    made = [trial.got.result, *draft.last_values.values()]
    is_made = any(same(expected, plain(value)) for value in made)
    return Message("builds_a_copy", name=students_name) if is_made else None


def made_only_once(evidence: Evidence) -> Message | None:
    """The answer changes a list that the notebook made once, outside it."""
    program, watch = evidence.program, evidence.draft.watch
    for node in program.all_of(ast.Name):
        before = None if node.id in program.variables(node) else evidence.namespace.get(node.id)
        is_a_collection = before is not None and watch.holds(node, list, dict, set)
        if is_a_collection and not same(plain(watch.last_value(node)), plain(before)):
            return program.point_at(node, "made_only_once")
    return None


def shared_by_all_objects(evidence: Evidence) -> Message | None:
    """A list was made in the class's body, so all its objects share it."""
    for node in evidence.program.all_of(ast.Assign):
        match node, evidence.program.parents[node]:
            case ast.Assign([ast.Name(name)], ast.List([]) | ast.Call(args=[])), ast.ClassDef():
                items = getattr(evidence.answer, name, None)
                if isinstance(items, list | deque) and items:
                    return Message("shared_by_all_objects", name=name)
    return None


def hides_a_method(evidence: Evidence) -> Message | None:
    """An attribute has been given the name of a method."""
    if not evidence.failure.fault:
        return None
    for node in evidence.program.nodes:
        match node:
            case ast.Attribute(ast.Name("self"), name, ast.Store()):
                if callable(getattr(evidence.answer, name, None)) and evidence.draft.has_run(node):
                    return Message("hides_a_method", name=name)
    return None
