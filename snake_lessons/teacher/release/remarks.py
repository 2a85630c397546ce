"""Warns an author of what may be a leak, or may be unfair to students."""

import ast
import re
from collections.abc import Iterator

from snake_lessons.engine.cells import definitions_in, first_line, names_set_by, parse_cell
from snake_lessons.engine.declared import WithOwnLessons
from snake_lessons.engine.exercise import Exercise
from snake_lessons.engine.transport import Data, arguments_from, from_data
from snake_lessons.engine.values import File
from snake_lessons.locale import Message
from snake_lessons.teacher.release.cases import Raises
from snake_lessons.teacher.release.handout import OwnLesson
from snake_lessons.teacher.release.mutants import survivors
from snake_lessons.teacher.release.rehearsal import first_trouble
from snake_lessons.teacher.release.tasks import Task

MOST_SURVIVORS = 3  # that are quoted for one exercise
SHORTEST_SECRET = 4  # characters: a shorter case may be in any text by chance

Remark = tuple[int, str]  # a cell, and a sentence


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
