"""Warns a teacher of what may be a leak, may be unfair, or may let a wrong answer pass.

A warning never stops a release. To find weak cases, the solution is changed in one small way at a
time, such as `<` for `<=`. Each result is a "mutant", and one that passes every case "survives".
"""

import ast
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from snake_lessons.engine.calls import guarded, isolated
from snake_lessons.engine.declared import WithOwnLessons
from snake_lessons.engine.exercise import Exercise
from snake_lessons.engine.own_cases import Data, arguments_from, from_data
from snake_lessons.engine.repair.program import Program, changed
from snake_lessons.engine.runner import try_cases
from snake_lessons.engine.source import (
    definitions_in,
    first_line,
    functions_in,
    names_set_by,
    parse_cell,
)
from snake_lessons.engine.values import File
from snake_lessons.locale import Message
from snake_lessons.teacher.release.cases import Raises
from snake_lessons.teacher.release.own_lesson import OwnLesson
from snake_lessons.teacher.release.rehearsal import first_error

MOST_SURVIVORS_QUOTED = 3  # for one exercise
SHORTEST_SECRET = 4  # characters: a shorter case may be in any text by chance

Remark = tuple[int, str]  # a cell's number, and a sentence
ARITHMETIC = [ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod]
COMPARISONS = [ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE]
OPPOSITES = {ast.In: ast.NotIn, ast.NotIn: ast.In, ast.Is: ast.IsNot, ast.IsNot: ast.Is}
_NEARLY_THE_SAME = {ast.Eq: (ast.LtE, ast.GtE), ast.NotEq: (ast.Lt, ast.Gt)}
MOST_MUTANTS = 300
MUTANTS_SHARE = 0.1  # of the usual limits, since many mutants loop for ever


def remarks_on(lesson: OwnLesson, catalogue: WithOwnLessons) -> Iterator[str]:
    """Warn of all that may be amiss in a lesson. `catalogue` has the hidden cases too."""
    remarks = [*_about_the_cells(lesson), *_about_the_cuts(lesson), *_about_leaks(lesson)]
    for name in lesson.exercises:
        remarks += _about_an_exercise(lesson, name, catalogue)
    for number, text in sorted(remarks, key=lambda remark: remark[0]):
        yield Message("warning_about", name=f"{lesson.name}.ipynb", number=number, text=text)


def _about_an_exercise(lesson: OwnLesson, name: str, catalogue: WithOwnLessons) -> Iterator[Remark]:
    task, solution_cell, exercise_cell = lesson.exercises[name]
    for text in _about_the_solution(catalogue.data_of(name)):
        yield solution_cell, text
    if not (task.hidden or task.generate or (task.parts and task.points == 0)):
        yield exercise_cell, Message("nothing_hidden", name=name)
    for part in task.parts:
        if all(isinstance(case, Raises) for case in part.cases):
            yield exercise_cell, Message("part_only_raises", title=part.title)
    if not task.is_a_test:  # a test's Broken versions do the job of mutants
        with lesson.surroundings.entered():
            if mutants := list(_survivors(catalogue[name], task.solution)):
                yield exercise_cell, _about_survivors(mutants, name, solution_cell)


def _squeezed(text: str) -> str:
    """Drop the spaces and unify the quotes, so that code is found however it is laid out."""
    return "".join(text.replace("'", '"').split())


def _about_the_solution(data: Data) -> Iterator[str]:
    """Warn if a solution that returns a result also changes an argument, or prints in vain."""
    compared, name = data["compared"], data["name"]
    arguments = (
        each for case in data["cases"] for each in arguments_from(case["arguments"]).items()
    )
    files = {parameter for parameter, value in arguments if isinstance(value, File)}
    changes = [each for each in compared["changes"] if each not in files]
    if compared["result"] and changes and not data.get("judge"):
        yield Message("changes_too", name=name, names=", ".join(changes))
    if data["prints_in_vain"]:
        yield Message("prints_too", name=name)


def _about_the_cells(lesson: OwnLesson) -> Iterator[Remark]:
    """Warn of cells that seem to set work but earn nothing, and of a handout that stops."""
    earning = {*lesson.solution_cells.values(), *lesson.questions}
    for cell in lesson.cells:
        if cell.number in earning:
            continue
        if cell.is_code and cell.has_markers and cell.number in lesson.given:
            yield cell.number, Message("markers_without_an_exercise")
        match cell.cell.stored:
            case {"metadata": {"nbgrader": {"points": int(points) | float(points)}}} if points:
                yield cell.number, Message("nbgraders_points", points=points)
    if failure := first_error(lesson, is_solved=False):
        number, error = failure
        yield number, Message("stops_until_solved", error=error.args[0].values.get("error", ""))


def _about_the_cuts(lesson: OwnLesson) -> Iterator[Remark]:
    """Warn of a text that tells students to use what they do not get."""
    privacy = lesson.privacy
    texts = {number: cell["source"] for number, cell in lesson.given.items()}
    steps = (step for step in privacy.removed if step.cell.number not in privacy.work_setting_cells)
    cut = {name for step in steps for name in step.sets}
    cut -= {name for text in texts.values() for name in names_set_by(parse_cell(text))}
    for number, text in texts.items():
        in_backticks = re.findall(r"`(\w+)", text)
        if names := sorted(cut.intersection(in_backticks)):
            yield number, Message("names_what_is_cut", names=", ".join(names))


def _about_leaks(lesson: OwnLesson) -> Iterator[Remark]:
    """Warn where a cell for students, or a hint, quotes a solution or a hidden case."""
    squeezed = {number: _squeezed(cell["source"]) for number, cell in lesson.given.items()}
    for data in lesson.private.declaration["exercises"]:
        name = data["name"]
        task, solution_cell, exercise_cell = lesson.exercises[name]
        body = _squeezed(_body_of(lesson.cells[solution_cell - 1].answer, name))
        texts = squeezed | {exercise_cell: _squeezed("".join(task.hints))}
        for number, text in texts.items():
            if body in text:
                yield number, Message("solution_is_quoted", name=name)
        cases = [
            _squeezed(",".join(repr(from_data(value)) for value in each["arguments"].values()))
            for each in data["cases"]
            if each["numbered"][0] != "generated_number"
        ]
        hidden = set(cases[len(task.examples) :]) - set(cases[: len(task.examples)])
        for number, text in texts.items():
            is_quoted = any(f"({each}" in text for each in hidden if len(each) >= SHORTEST_SECRET)
            if is_quoted or f"exercise({name}," in text:
                yield number, Message("hidden_case_is_quoted", name=name)


def _body_of(source: str, name: str) -> str:
    """Return the source of a function's body, without its docstring."""
    definition = definitions_in(source)[name]
    has_a_docstring = len(definition.body) > 1 and bool(ast.get_docstring(definition))
    first = definition.body[1 if has_a_docstring else 0]
    return "\n".join(source.split("\n")[first_line(first) - 1 : definition.end_lineno])


def _about_survivors(mutants: list[tuple[int, str, str]], name: str, cell: int) -> str:
    """Word the warning. It quotes the first surviving change on each of the first few lines."""
    by_line = {line: (old, new) for line, old, new in reversed(mutants)}
    changes = "; ".join(
        Message("line_dropped" if new == "pass" else "line_changed", line=line, old=old, new=new)
        for line, (old, new) in sorted(by_line.items())[:MOST_SURVIVORS_QUOTED]
    )
    return Message("mutants_survive", name=name, count=len(mutants), cell=cell, changes=changes)


def mutations(node: ast.AST, families: Sequence[Sequence[str]] = ()) -> Iterator[ast.AST]:
    """Yield small changes to a node. A name is swapped only for another in the same family."""
    match node:
        case ast.BinOp(op=sign):
            yield from (changed(node, op=each()) for each in ARITHMETIC if each is not type(sign))
        case ast.BoolOp():
            yield changed(node, op=ast.And() if isinstance(node.op, ast.Or) else ast.Or())
        case ast.Compare(ops=signs):
            for index, kind in enumerate(map(type, signs)):
                for other in [OPPOSITES[kind]] if kind in OPPOSITES else COMPARISONS:
                    if other is not kind:
                        yield changed(node, ops=[*signs[:index], other(), *signs[index + 1 :]])
        case ast.Constant(value=bool(value)):
            yield changed(node, value=not value)
        case ast.Constant(value=int(value)):
            yield from (changed(node, value=value + step) for step in (-1, 1))
        case ast.Constant(value=str(text)):
            yield changed(node, value=text + "x")
        case ast.Constant(value=None):
            yield changed(node, value=0)
        case ast.Name(id=name, ctx=ast.Load()):
            others = next((family for family in families if name in family), [])
            yield from (changed(node, id=other) for other in others if other != name)
        case ast.Call(func=ast.Name(id="range"), args=[stop]):
            one = ast.Constant(1)
            yield changed(node, args=[one, stop])
            for sign in (ast.Add(), ast.Sub()):
                yield changed(node, args=[ast.BinOp(stop, sign, one)])
        case ast.stmt() if not isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Pass):
            yield ast.copy_location(ast.Pass(), node)


def _survivors(
    exercise: Exercise, solution: Callable[..., object]
) -> Iterator[tuple[int, str, str]]:
    """For each mutant that passes every case, yield the line's number, old text and new text."""
    names = functions_in(solution)[0].__globals__
    program = Program.of(exercise.name, names, exercise.catalogue)
    for old, new in _changes_to_try(program):
        text, namespace = ast.unparse(program.edited({old: new})), dict(names)
        if guarded(partial(exec, text, namespace)).fault:
            continue
        with isolated(namespace, namespace[exercise.name]):
            failure = try_cases(exercise, namespace, exercise.cases, MUTANTS_SHARE)
        if not failure:
            pairs = zip(ast.unparse(program.tree).split("\n"), text.split("\n"), strict=False)
            before, after = next((pair for pair in pairs if pair[0] != pair[1]), ("", ""))
            yield old.lineno, before.strip(), after.strip()


def _changes_to_try(program: Program) -> list[tuple[Any, ast.AST]]:
    """Pair nodes of the solution's cell with replacements. If there are too many, take a sample."""
    nodes = [node for node in program.nodes if node.cell == program.answer.cell]
    errors = (node.exc for node in nodes if isinstance(node, ast.Raise) and node.exc)
    in_errors = {part for error in errors for part in ast.walk(error)}  # no case checks a message
    changes = [(old, new) for old in nodes if old not in in_errors for new in mutations(old)]
    changes = [(old, new) for old, new in changes if not _is_nearly_the_same(old, new)]
    stride = 1 + len(changes) // MOST_MUTANTS
    return changes[::stride]


def _is_nearly_the_same(old: ast.AST, new: ast.AST) -> bool:
    """Is the change like `>=` for `==`? Mostly no case can tell, so a warning would be noise."""
    match old, new:
        case ast.Compare(ops=[before]), ast.Compare(ops=[after]):
            return type(after) in _NEARLY_THE_SAME.get(type(before), ())
    return False
