"""Warns an author of what may be a leak, or may be unfair to students."""

import ast
from collections.abc import Iterator, Mapping

from snake_lessons.checking.cells import first_line, names_set_by, parse_cell
from snake_lessons.checking.declared import WithOwnLessons
from snake_lessons.checking.exercise import Exercise
from snake_lessons.checking.transport import from_data
from snake_lessons.locale import Message
from snake_lessons.teaching.authoring.cutting import names_used_by
from snake_lessons.teaching.authoring.handout import OwnLesson, definition_in
from snake_lessons.teaching.authoring.mutants import survivors
from snake_lessons.teaching.authoring.tasks import Task
from snake_lessons.workspace.handouts import ALWAYS_IMPORTED

MOST_SURVIVORS = 3  # that are quoted for one exercise
SHORTEST_SECRET = 4  # characters: a shorter case may be in any text by chance

Remark = tuple[int, str]  # a cell, and a sentence


def remarks_on(name: str, lesson: OwnLesson, catalogue: WithOwnLessons) -> Iterator[str]:
    """`catalogue` has the hidden cases too."""
    given = _texts_given(lesson)
    found = [*_about_the_cuts(lesson), *_about_leaks(lesson, given)]
    for exercise, (task, solution_cell, number) in lesson.exercises.items():
        compared = catalogue.data_of(exercise)["compared"]
        if compared.get("result") and compared["changes"]:
            names = ", ".join(compared["changes"])
            found.append((solution_cell, Message("changes_too", name=exercise, names=names)))
        if not (task.hidden or task.generate):
            found.append((number, Message("nothing_hidden", name=exercise)))
        found += [
            (number, text) for text in _about_mutants(catalogue[exercise], task, solution_cell)
        ]
    for number, text in sorted(found, key=lambda each: each[0]):
        yield Message("warning_about", name=f"{name}.ipynb", number=number, text=text)


def _squeezed(text: str) -> str:
    return "".join(text.replace("'", '"').split())


def _texts_given(lesson: OwnLesson) -> dict[int, str]:
    starters = dict(lesson.starter_code)
    cells = (cell for cell in lesson.cells if not cell.is_solution_only)
    return {cell.number: starters.get(cell.number, cell.starter) for cell in cells}


def _about_the_cuts(lesson: OwnLesson) -> Iterator[Remark]:
    for number, names in lesson.cut_elsewhere.items():
        yield number, Message("cut_for_the_cases", names=", ".join(sorted(names)))
    solved = {each.solution_cell for each in lesson.exercises.values()}
    code = [cell for cell in lesson.cells if cell.is_code]
    for cell in (cell for cell in code if cell.has_markers and cell.number not in solved):
        yield cell.number, Message("markers_without_an_exercise")
    lost = {name for cell in code for name in names_set_by(parse_cell(cell.answer))}
    lost -= {name for _, text in lesson.starter_code for name in names_set_by(parse_cell(text))}
    for number, text in lesson.starter_code:
        used = {name for each in parse_cell(text).body for name in names_used_by(each)}
        if missing := used & lost - {*ALWAYS_IMPORTED}:
            yield number, Message("uses_what_is_cut", names=", ".join(sorted(missing)))


def _about_leaks(lesson: OwnLesson, given: Mapping[int, str]) -> Iterator[Remark]:
    squeezed = {number: _squeezed(text) for number, text in given.items()}
    for number, text in squeezed.items():
        if "<!--" in text and not lesson.cells[number - 1].is_code:
            yield number, Message("html_comment")
    for data in lesson.private.declaration["exercises"]:
        name, (task, solution_cell, exercise_cell) = data["name"], lesson.exercises[data["name"]]
        body = _squeezed(_body_of(lesson.cells[solution_cell - 1].answer, name))
        texts = squeezed | {exercise_cell: _squeezed("".join(task.hints))}
        for number in (number for number, text in texts.items() if body in text):
            yield number, Message("solution_is_quoted", name=name)
        cases = [
            _squeezed(",".join(repr(from_data(value)) for value in each["arguments"].values()))
            for each in data["cases"][: len(task.examples) + len(task.hidden)]
        ]
        hidden = set(cases[len(task.examples) :]) - set(cases[: len(task.examples)])
        for number, text in texts.items():
            is_quoted = any(f"({each}" in text for each in hidden if len(each) >= SHORTEST_SECRET)
            if is_quoted or f"exercise({name}," in text:
                yield number, Message("hidden_case_is_quoted", name=name)


def _body_of(source: str, name: str) -> str:
    definition = definition_in(source, name)
    assert definition
    first = definition.body[
        -1 if len(definition.body) == 1 else bool(ast.get_docstring(definition))
    ]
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
