"""Makes the students' copy of a teacher's own notebook, and keeps the rest aside for marking."""

import ast
import pprint
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from snake_lessons.engine.declared import FORMAT
from snake_lessons.engine.own_cases import Data
from snake_lessons.engine.source import Definition, definitions_in, first_line, has_no_code
from snake_lessons.locale import ENGLISH, Message, language, retold
from snake_lessons.notebook.handouts import DECLARING_IMPORT, given_cells
from snake_lessons.notebook.notebooks import Cell, fingerprint, has_title, lesson_bytes
from snake_lessons.notebook.settings import Private
from snake_lessons.notebook.storage import UserError
from snake_lessons.teacher.release import (
    Mistakes,
    SourceCell,
    Stored,
    cells_for_students,
    new_cell,
    notes_on,
    solved_in,
    source_cells,
)
from snake_lessons.teacher.release.cases import Prompt, Question, name_for, prompt_for
from snake_lessons.teacher.release.privacy import Privacy, cut, with_first_lines
from snake_lessons.teacher.release.steps import Run, Setting, Step
from snake_lessons.teacher.release.tasks import Task

_OF_THE_SOLUTION = ("uses", "prints_in_vain")  # an exercise's facts that students do without


class OwnExercise(NamedTuple):
    task: Task
    solution_cell: int
    exercise_cell: int


class OwnLesson:
    """One of a teacher's own notebooks: run, and split into a handout and what stays private.

    `mistakes` keep it from being marked, and `leaks` only from being given out. Under a built-in
    lesson's name, it keeps those of that lesson's exercises that it still sets.
    """

    def __init__(self, name: str, notebook: list[Cell], setting: Setting, solutions: bool) -> None:
        self.name, self.setting = name, setting
        self.mistakes, self.leaks = Mistakes(f"{name}.ipynb"), Mistakes(f"{name}.ipynb")
        self.cells = source_cells(notebook, self.mistakes)
        base = setting.catalogue.base
        self._built_in_cells = given_cells(base, name)

        self._ran = Run(self.cells, setting, self.mistakes)
        self.exercises = dict(self._own_exercises())
        self.kept = dict(self._kept_among(base.lessons.get(name, ())))  # each with its cell
        self.homes = self.kept | {key: each.solution_cell for key, each in self.exercises.items()}
        self.privacy = Privacy(self._ran.steps, self.homes)
        self.texts = dict(self._starters())
        self.questions = self._questions_by_cell()
        prompts = dict(self._prompts())
        self.texts |= {number: prompt.text for number, prompt in prompts.items()}
        known = {cell.id for cell in self._built_in_cells}
        self.given = cells_for_students(self.cells, self.leaks, known, self.texts, prompts)

        self._notes = notes_on(self.cells)
        whole, asked = list(self._data_of_the_exercises()), self._named(prompts)
        self.asked = asked  # the cell of each question, by its name
        self.declaration: Data = self._declaration(whole, asked) | {
            "questions": {key: prompts[number].title for key, number in asked.items()},
            "solutions": solutions,
        }
        rubrics = {key: dict(self.questions[number].rubric) for key, number in asked.items()}
        unseen = {"exercises": whole, "rubrics": rubrics}
        self.private = Private(self.declaration | unseen, list(self._solved()))
        self.handout = self._as_a_file()

    @property
    def sets_work(self) -> bool:
        return bool(self.homes or self.questions or self.mistakes.by_cell)

    def _own_exercises(self) -> Iterator[tuple[str, OwnExercise]]:
        for step in self._ran.steps:
            for task in step.tasks:
                with self.mistakes.at(step.cell.number):
                    if home := self._cell_that_solves(task.name):
                        yield task.name, OwnExercise(task, home, step.cell.number)

    def _cell_that_solves(self, name: str) -> int | None:
        """Find the one cell that defines an exercise, at least partly between the markers."""
        homes = [
            cell for cell in self.cells if cell.is_code and name in definitions_in(cell.answer)
        ]
        if len(homes) != 1 or homes[0].is_solution_only:
            numbers = ", ".join(str(cell.number) for cell in homes)
            raise UserError(
                "solved_twice" if homes[1:] else "solved_nowhere", name=name, cells=numbers
            )
        if name not in solved_in(home := homes[0]):
            raise UserError("no_markers", name=name, cell=home.number)
        return None if home.number in self.mistakes.by_cell else home.number

    def _kept_among(self, names: Sequence[str]) -> Iterator[tuple[str, int]]:
        for cell in (cell for cell in self.cells if cell.is_code and not cell.is_solution_only):
            yield from ((name, cell.number) for name in solved_in(cell) if name in names)

    def _starters(self) -> Iterator[tuple[int, str]]:
        for cell in (cell for cell in self.cells if cell.is_code and not cell.is_solution_only):
            names = [name for name, number in self.homes.items() if number == cell.number]
            text = ""
            with self.mistakes.at(cell.number):
                text = cut(with_first_lines(cell, names), self.steps_in(cell), self.privacy.gone)
            yield cell.number, text

    def _solved(self) -> Iterator[tuple[int, str]]:
        """The code of a student who wrote the solutions, and the functions that those call."""
        functions = {
            step for step in self.privacy.helpers if isinstance(step.statement, Definition)
        }
        for cell in (cell for cell in self.cells if cell.is_code):
            if (steps := self.steps_in(cell)) or not cell.is_solution_only:
                yield cell.number, cut(cell.answer, steps, self.privacy.gone.keys() - functions)

    def steps_in(self, cell: SourceCell) -> list[Step]:
        return [step for step in self._ran.steps if step.cell is cell]

    def _questions_by_cell(self) -> dict[int, Question]:
        found = {cell.number: Question() for cell in self.cells if cell.is_a_written_question}
        for step in (step for step in self._ran.steps if step.questions):
            above = [cell for cell in self.cells[: step.cell.number - 1] if cell.answer.strip()]
            with self.mistakes.at(step.cell.number):
                cell = above[-1] if above else step.cell
                is_free = cell.number not in self.homes.values() and not cell.is_solution_only
                if not (cell.has_markers and is_free) or step.cell.has_markers:
                    raise UserError("question_needs_a_cell")
                found[cell.number] = step.questions[-1]
        return dict(sorted(found.items()))

    def _prompts(self) -> Iterator[tuple[int, Prompt]]:
        for count, (number, question) in enumerate(self.questions.items(), 1):
            with self.mistakes.at(number):
                cell, starter = self.cells[number - 1], self.texts.get(number, "")
                yield number, prompt_for(question, cell, starter, self.cells, count)

    def _named(self, prompts: dict[int, Prompt]) -> dict[str, int]:
        """Name each question. Marks are kept by name, so none may pass to another question."""
        titles = self.setting.catalogue.base.questions.get(self.name, {})
        kept = {
            cell.id: name
            for name, title in titles.items()
            for cell in self._built_in_cells
            if has_title(cell, retold(title))
        }
        named: dict[str, int] = {}
        for number, prompt in prompts.items():
            name, own_id = name_for(self.name, prompt.words), self.given[number]["id"]
            if not prompt.words or name in named:
                name += f"_{fingerprint([own_id])[:4]}"
            named[kept.get(own_id, name)] = number
        return named

    def _data_of_the_exercises(self) -> Iterator[Data]:
        for name, (task, _, number) in self.exercises.items():
            data = self._ran.data[name]
            with self.leaks.at(number):
                self.privacy.refuse_a_secret_in_the_judge(name)
                self._refuse_a_solution_in_the_versions(data["cases"][: len(task.examples)])
            with self.mistakes.at(number):
                judge = {"judge": self.privacy.judge_of(name)} if task.judge else {}
                yield data | judge | self._notes_on(name, task.hints)

    def _refuse_a_solution_in_the_versions(self, examples: list[Data]) -> None:
        """Stop if an example version uses a solution: a student's check runs it, so it goes out."""
        private = {name for cell in self.cells for name in solved_in(cell)}
        for version in (each["version"] for each in examples if "version" in each):
            for name in private & definitions_in(version["program"]).keys():
                raise UserError("version_uses_a_secret", name=version["name"], secret=name)

    def _notes_on(self, name: str, hints: Sequence[str] = ()) -> Data:
        """An exercise's hints and starter. `def` is split off, lest this seem to define it."""
        notes = {"hints": list(hints or self._notes.get(name, {}).get("hints", []))}
        text = self.texts[self.homes[name]]
        if not (node := definitions_in(text).get(name)):
            return notes  # its cell has a mistake
        lines, is_a_class = text.split("\n"), isinstance(node, ast.ClassDef)
        keyword, _, starter = "\n".join(lines[node.lineno - 1 : node.end_lineno]).partition(" ")
        opening = "\n".join([*lines[first_line(node) - 1 : node.lineno - 1], keyword])
        is_broken = not has_no_code(node) or (is_a_class and name in self.exercises)
        return notes | {"opening": opening, "starter": starter.lstrip(), "is_broken": is_broken}

    def _declaration(self, exercises: list[Data], asked: dict[str, int]) -> Data:
        """What a student's kernel is told. engine/declared.py reads it."""
        public = [
            {key: value for key, value in data.items() if key not in _OF_THE_SOLUTION}
            | {"cases": data["cases"][: len(self.exercises[data["name"]].task.examples)]}
            for data in exercises
        ]
        catalogue, earlier = self.setting.catalogue, self.setting.solutions
        brought = [name for name in self._ran.brought if name in earlier]
        names = [*self.kept, *(data["name"] for data in exercises)]
        worth = {name: self.questions[number].most for name, number in asked.items()}
        return {
            "format": FORMAT,
            "lesson": self.name,
            "exercises": public,
            "kept": {name: self._notes_on(name) for name in self.kept},
            "order": sorted(names, key=self.homes.__getitem__) if self.kept else names,
            "brought": {name: catalogue.lesson_of[name] for name in brought},
            "classes": [name for name in brought if isinstance(earlier[name], type)],
            "points": {name: most for name, most in worth.items() if most is not None},
            "files": list(self.setting.files),
        }

    def with_its_own_cells(self) -> Iterator[tuple[int, Stored]]:
        """The given cells, the one that declares the exercises, and any check that was missing."""
        given = {number: cell["source"] for number, cell in self.given.items()}
        steps = [step for step in self._ran.steps if step.checks and step not in self.privacy.gone]
        checked = {step.checks for step in steps if "check(" in given.get(step.cell.number, "")}
        last = self.kept | {name: each.exercise_cell for name, each in self.exercises.items()}
        unchecked = {name: number for name, number in last.items() if name not in checked}
        first = next((cell for cell in self.cells if cell.is_code), None)
        for cell in self.cells:
            if cell is first:
                yield cell.number, _declaring_cell(self.declaration)
            if cell.number in self.given:
                yield cell.number, self.given[cell.number]
            for name in (name for name in unchecked if unchecked[name] == cell.number):
                own_id = f"check-{fingerprint([name])[:8]}"
                yield cell.number, new_cell("code", f'check("{name}")', own_id)

    def _as_a_file(self) -> bytes:
        cells = [cell for _, cell in self.with_its_own_cells()]
        stamp = {
            "lesson": self.name,
            "fingerprint": fingerprint(cell["source"] for cell in cells),
            "declaration": self.declaration,
            "cells": cells,
            "exercises": {},  # on a site, the kit reads this in place of its own notebook's
            **({} if language() == ENGLISH else {"language": language()}),
        }
        return lesson_bytes(cells, stamp)


def _declaring_cell(whole: Data) -> Stored:
    """Make a handout's first cell. It has no questions, since their titles must be unique."""
    declaration = {key: value for key, value in whole.items() if key != "questions"}
    lines = [
        f"# {Message('declaring_cell')}",
        DECLARING_IMPORT,
        f"\n_declare(\n{pprint.pformat(declaration, width=100, compact=True, sort_dicts=False)}\n)",
    ]
    folded = {"deletable": False, "editable": False, "jupyter": {"source_hidden": True}}
    return new_cell("code", "\n".join(lines), "declaration") | {"metadata": folded}
