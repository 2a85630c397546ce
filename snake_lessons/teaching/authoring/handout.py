"""Makes the students' copy of a teacher's own notebook, and keeps the rest aside for marking."""

import ast
import copy
import pprint
import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from snake_lessons.checking.catalogue import Catalogue
from snake_lessons.checking.cells import as_python, parse_cell
from snake_lessons.checking.declared import FORMAT
from snake_lessons.checking.source import has_no_code
from snake_lessons.checking.transport import Data
from snake_lessons.locale import ENGLISH, Message, language
from snake_lessons.teaching.authoring import source
from snake_lessons.teaching.authoring.cutting import Cutter, checked_by
from snake_lessons.teaching.authoring.markers import placeholder_for, split_answer
from snake_lessons.teaching.authoring.source import SourceCell, in_cell
from snake_lessons.teaching.authoring.tasks import Task
from snake_lessons.workspace.course import Private
from snake_lessons.workspace.errors import UserError
from snake_lessons.workspace.handouts import DECLARING_IMPORT, QUESTION_ID
from snake_lessons.workspace.notebooks import Cell, fingerprint, lesson_bytes

Stored = dict[str, Any]


class OwnExercise(NamedTuple):
    task: Task
    solution_cell: int
    exercise_cell: int


class OwnLesson(NamedTuple):
    handout: bytes
    declaration: Data  # as the handout has it
    private: Private
    exercises: dict[str, OwnExercise]
    starter_code: list[tuple[int, str]]
    cells: list[SourceCell]
    cut_elsewhere: dict[int, set[str]]


def own_lesson(
    lesson: str,
    notebook: list[Cell],
    catalogue: Catalogue,
    earlier: Mapping[str, Callable[..., Any]],
    seed: int,
) -> OwnLesson:
    """`catalogue` has the course so far, and `earlier` its private solutions."""
    file = f"{lesson}.ipynb"
    cells = source.source_cells(file, notebook)
    ran = source.run(file, cells, catalogue, earlier, seed)
    exercises = {}
    for number, task in ran.tasks:
        with in_cell(file, number):
            exercises[task.solution.__name__] = OwnExercise(task, _cell_of(task, cells), number)
    cutter = Cutter(cells, ran.tasks)
    starters = {}
    for cell in (cell for cell in cells if cell.is_code and not cell.is_solution_only):
        with in_cell(file, cell.number):
            starters[cell.number] = cutter.cut(cell, _starter_of(cell, exercises))
    whole = []
    for name, (task, solution_cell, exercise_cell) in exercises.items():
        with in_cell(file, exercise_cell):
            judge = {"judge": cutter.judge_of(name)} if task.judge else {}
            whole.append(ran.data[name] | judge | _starter_in(starters[solution_cell], name))
    public = [
        data | {"cases": data["cases"][: len(exercises[data["name"]].task.examples)]}
        for data in whole
    ]
    brought = {name: catalogue.lesson_of[name] for name in ran.brought if name in earlier}
    declaration = {"format": FORMAT, "lesson": lesson, "exercises": public, "brought": brought}
    given, questions = _given_cells(lesson, cells, starters, exercises, declaration)
    declaration |= {"questions": questions}
    stamp = {
        "lesson": lesson,
        "fingerprint": fingerprint(cell["source"] for cell in given),
        "declaration": declaration,
        "cells": given,
        **({} if language() == ENGLISH else {"language": language()}),
    }
    solved = [(each.number, cutter.solved(each)) for each in cells if each.is_code]
    return OwnLesson(
        lesson_bytes(given, stamp),
        declaration,
        Private(declaration | {"exercises": whole}, solved),
        exercises,
        list(starters.items()),
        cells,
        cutter.cut_elsewhere(),
    )


def definition_in(text: str, name: str) -> ast.FunctionDef | None:
    functions = (each for each in parse_cell(text).body if isinstance(each, ast.FunctionDef))
    return {each.name: each for each in functions}.get(name)


def _cell_of(task: Task, cells: list[SourceCell]) -> int:
    """Where its solution is. It must be defined once, and at least partly between the markers."""
    name = task.solution.__name__
    homes = [cell for cell in cells if cell.is_code and definition_in(cell.answer, name)]
    if len(homes) != 1 or homes[0].is_solution_only:
        numbers = ", ".join(str(cell.number) for cell in homes)
        raise UserError("solved_twice" if homes[1:] else "solved_nowhere", name=name, cells=numbers)
    [home] = homes
    texts = (home.starter, home.answer)
    starter, answer = (definition_in(text, name) for text in texts)
    if starter and answer and ast.dump(starter) == ast.dump(answer):
        raise UserError("no_markers", name=name, cell=home.number)
    return home.number


def _starter_of(cell: SourceCell, exercises: Mapping[str, OwnExercise]) -> str:
    """Where a whole function is between the markers, students still get its first line."""
    if not cell.has_markers:
        return cell.starter
    try:
        as_python(cell.starter)
    except SyntaxError as error:
        raise UserError("starter_is_not_python", error=error.msg) from error
    placeholder, stubs = placeholder_for("code"), []
    for name in (name for name, each in exercises.items() if each.solution_cell == cell.number):
        if not definition_in(cell.starter, name) and (whole := definition_in(cell.answer, name)):
            bare = copy.copy(whole)
            bare.decorator_list, bare.body = [], [ast.Pass()]
            stubs.append("\n    ".join([ast.unparse(bare).partition("\n")[0], *placeholder]))
    if not stubs:
        return cell.starter
    before, *after = re.split("(?m)^" + re.escape("\n".join(placeholder)), cell.starter)
    return "".join([before, "\n\n\n".join(stubs), *after]).rstrip()


def _starter_in(text: str, name: str) -> Data:
    """Without its `def`, so that only the answer's cell seems to define the function."""
    if not (definition := definition_in(text, name)):
        raise UserError("solved_nowhere", name=name)
    lines = text.split("\n")[definition.lineno - 1 : definition.end_lineno]
    starter = "\n".join(lines).removeprefix("def").lstrip()
    return {"starter": starter, "is_broken": not has_no_code(definition)}


def _given_cells(
    lesson: str,
    cells: list[SourceCell],
    starters: Mapping[int, str],
    exercises: Mapping[str, OwnExercise],
    declaration: Data,
) -> tuple[list[Stored], dict[str, str]]:
    """The handout's cells, and the titles of its written questions."""
    given: dict[str, Stored] = {}
    questions: dict[str, str] = {}
    checked = {checked_by(each) for text in starters.values() for each in parse_cell(text).body}
    for cell in cells:
        text = "" if cell.is_solution_only else starters.get(cell.number, cell.starter)
        is_a_question = cell.cell.kind == "markdown" and cell.has_markers and text
        own_id = (QUESTION_ID if is_a_question else "") + fingerprint([cell.cell.id or text])[:8]
        own_id += f"-{cell.number}" if own_id in given else ""
        if cell.is_code and "declaration" not in given:
            given["declaration"] = _declaring_cell(declaration)
        if is_a_question:
            title, text = _question_in(cell, cells, len(questions) + 1)
            words = re.findall(r"\w+", title.lower())[:5] if title in cell.starter else ["question"]
            name = re.sub(r"\W+", "_", "_".join([lesson, *words]))[:60]
            # Marks are kept under its name, which must not pass to another when one is removed.
            is_plain = title in cell.starter and name not in questions
            questions[name if is_plain else f"{name}_{fingerprint([own_id])[:4]}"] = title
        if text.strip():
            given[own_id] = _stored(cell.cell.kind, text, cell.cell.stored)
        for name, each in exercises.items():
            if each.exercise_cell == cell.number and name not in checked:
                given[f"check-{fingerprint([name])[:8]}"] = _stored("code", f'check("{name}")')
    return [cell | {"id": own_id} for own_id, cell in given.items()], questions


def _stored(kind: str, text: str, original: Mapping[str, Any] = {}) -> Stored:
    """No outputs and no metadata, and only the pictures that its text still shows."""
    stored: Stored = {"cell_type": kind, "source": text, "metadata": {"deletable": False}}
    if kind == "code":
        return stored | {"outputs": [], "execution_count": None}
    shown = text.replace("%20", " ")
    attached = (original.get("attachments") or {}).items()
    pictures = {name: each for name, each in attached if f"attachment:{name}" in shown}
    return stored | ({"attachments": pictures} if pictures else {})


def _declaring_cell(declaration: Data) -> Stored:
    lines = [
        f"# {Message('declaring_cell')}",
        DECLARING_IMPORT,
        f"\n_declare(\n{pprint.pformat(declaration, width=100, compact=True, sort_dicts=False)}\n)",
    ]
    folded = {"deletable": False, "editable": False, "jupyter": {"source_hidden": True}}
    return _stored("code", "\n".join(lines)) | {"metadata": folded}


def _question_in(cell: SourceCell, cells: list[SourceCell], number: int) -> tuple[str, str]:
    """Its title and its text. The grader finds the answer by the title, so no other may have it."""
    prompt = split_answer(cell.cell.source, [])[0].strip()
    title = prompt.partition("\n")[0].strip("#*_: ")
    is_unique = sum(title in each.starter for each in cells) == 1
    if len(title) < len("Question") or not is_unique:
        title = str(Message("your_answer_to", number=number))
        prompt = f"{prompt}\n\n**{title}:**".strip()
    return title, "\n\n".join([prompt, *placeholder_for("markdown")])
