"""Warns an author of what may be a leak, may be unfair, or may let a wrong answer pass."""

import ast
import re
from collections.abc import Callable, Iterator, Sequence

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
from snake_lessons.teacher.release.rehearsal import first_trouble
from snake_lessons.teacher.release.tasks import Task

MOST_SURVIVORS = 3  # that are quoted for one exercise
SHORTEST_SECRET = 4  # characters: a shorter case may be in any text by chance

Remark = tuple[int, str]  # a cell, and a sentence
ARITHMETIC = [ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod]
COMPARISONS = [ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE]
OPPOSITES = {ast.In: ast.NotIn, ast.NotIn: ast.In, ast.Is: ast.IsNot, ast.IsNot: ast.Is}
_WIDER = {ast.Eq: (ast.LtE, ast.GtE), ast.NotEq: (ast.Lt, ast.Gt)}
MOST_MUTANTS = 300
SHARE = 0.1  # of the limits: many a mutant loops for ever


def remarks_on(lesson: OwnLesson, catalogue: WithOwnLessons) -> Iterator[str]:
    """Warn of all that may be amiss in a lesson. `catalogue` has the hidden cases too."""
    found = [*_about_the_cells(lesson), *_about_the_cuts(lesson), *_about_leaks(lesson)]
    for name, (task, solution_cell, number) in lesson.exercises.items():
        found += [(solution_cell, text) for text in _about_the_solution(catalogue.data_of(name))]
        if not (task.hidden or task.generate or (task.parts and task.points == 0)):
            found.append((number, Message("nothing_hidden", name=name)))
        for part in (p for p in task.parts if all(isinstance(each, Raises) for each in p.cases)):
            found.append((number, Message("part_only_raises", title=part.title)))
        if not task.is_a_test:  # whose broken versions do that job
            with lesson.setting.entered():
                found += [(number, t) for t in _about_mutants(catalogue[name], task, solution_cell)]
    for number, text in sorted(found, key=lambda each: each[0]):
        yield Message("warning_about", name=f"{lesson.name}.ipynb", number=number, text=text)


def _squeezed(text: str) -> str:
    return "".join(text.replace("'", '"').split())


def _about_the_solution(data: Data) -> Iterator[str]:
    """Warn that beside a result, a change counts and a print does not."""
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
    marked = {*lesson.homes.values(), *lesson.questions}
    for cell in (cell for cell in lesson.cells if cell.number not in marked):
        if cell.is_code and cell.has_markers and cell.number in lesson.given:
            yield cell.number, Message("markers_without_an_exercise")
        match cell.cell.stored:
            case {"metadata": {"nbgrader": {"points": int(points) | float(points)}}} if points:
                yield cell.number, Message("nbgraders_points", points=points)
    if trouble := first_trouble(lesson, is_solved=False):
        number, error = trouble
        yield number, Message("stops_until_solved", error=error.args[0].values.get("error", ""))


def _about_the_cuts(lesson: OwnLesson) -> Iterator[Remark]:
    """Warn of a text that tells students to use what they do not get."""
    privacy, texts = lesson.privacy, {n: cell["source"] for n, cell in lesson.given.items()}
    steps = (step for step in privacy.gone if step.cell.number not in privacy.teachers_cells)
    cut = {name for step in steps for name in step.sets}
    cut -= {name for text in texts.values() for name in names_set_by(parse_cell(text))}
    for number, text in texts.items():
        if names := sorted(cut.intersection(re.findall(r"`(\w+)", text))):
            yield number, Message("names_what_is_cut", names=", ".join(names))


def _about_leaks(lesson: OwnLesson) -> Iterator[Remark]:
    squeezed = {number: _squeezed(cell["source"]) for number, cell in lesson.given.items()}
    for data in lesson.private.declaration["exercises"]:
        name, (task, solution_cell, exercise_cell) = data["name"], lesson.exercises[data["name"]]
        body = _squeezed(_body_of(lesson.cells[solution_cell - 1].answer, name))
        texts = squeezed | {exercise_cell: _squeezed("".join(task.hints))}
        for number in (number for number, text in texts.items() if body in text):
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
    definition = definitions_in(source)[name]
    has_a_docstring = len(definition.body) > 1 and bool(ast.get_docstring(definition))
    first = definition.body[has_a_docstring]
    return "\n".join(source.split("\n")[first_line(first) - 1 : definition.end_lineno])


def _about_mutants(exercise: Exercise, task: Task, cell: int) -> Iterator[str]:
    if found := list(survivors(exercise, task.solution)):
        by_line = {line: (old, new) for line, old, new in reversed(found)}
        changes = [
            Message(
                "line_dropped" if new == "pass" else "line_changed", line=line, old=old, new=new
            )
            for line, (old, new) in sorted(by_line.items())[:MOST_SURVIVORS]
        ]
        values = {"count": len(found), "cell": cell, "changes": "; ".join(changes)}
        yield Message("mutants_survive", name=exercise.name, **values)


def mutations(node: ast.AST, families: Sequence[Sequence[str]] = ()) -> Iterator[ast.AST]:
    """What may take the node's place. A name may give way to another of its family."""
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


def survivors(
    exercise: Exercise, solution: Callable[..., object]
) -> Iterator[tuple[int, str, str]]:
    """For each mutant that passes every case: its line, what was there, and what came instead."""
    names = functions_in(solution)[0].__globals__
    program = Program.of(exercise.name, names, exercise.catalogue)
    nodes = [node for node in program.nodes if node.cell == program.answer.cell]  # no given helper
    errors = (each.exc for each in nodes if isinstance(each, ast.Raise) and each.exc)
    words = {part for each in errors for part in ast.walk(each)}  # which are never compared
    nodes = [node for node in nodes if node not in words]
    swaps = [(old, new) for old in nodes for new in mutations(old)]
    swaps = [swap for swap in swaps if not _only_widens_an_equality(*swap)]
    for old, new in swaps[:: 1 + len(swaps) // MOST_MUTANTS]:
        text, namespace = ast.unparse(program.edited({old: new})), dict(names)
        if guarded(lambda text=text, names=namespace: exec(text, names)).fault:  # type: ignore[misc]
            continue
        with isolated(namespace, namespace[exercise.name]):
            failure = try_cases(exercise, namespace, exercise.cases, SHARE)
        if not failure:
            pairs = zip(ast.unparse(program.tree).split("\n"), text.split("\n"), strict=False)
            before, after = next((pair for pair in pairs if pair[0] != pair[1]), ("", ""))
            yield old.lineno, before.strip(), after.strip()


def _only_widens_an_equality(old: ast.AST, new: ast.AST) -> bool:
    """Is it like `>=` for `==`? Mostly no case can tell, and so a warning would be noise."""
    signs = [[type(sign) for sign in getattr(each, "ops", [])] for each in (old, new)]
    return tuple(signs) in [([one], [other]) for one in _WIDER for other in _WIDER[one]]
