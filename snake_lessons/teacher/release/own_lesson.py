"""Makes the students' copy of a teacher's own notebook, and keeps the rest aside for marking.

The students' copy is the "handout". It carries a "declaration": the exercises as plain data, with
only their example cases, from which a student's `check` works. Cells are numbered from 1.
"""

import ast
import pprint
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from snake_lessons.engine.declared import FORMAT
from snake_lessons.engine.own_cases import Data
from snake_lessons.engine.source import Definition, definitions_in, first_line, has_no_code
from snake_lessons.locale import ENGLISH, Message, language, retold
from snake_lessons.notebook.handouts import DECLARING_IMPORT, QUESTION_ID, given_cells
from snake_lessons.notebook.notebooks import Cell, fingerprint, has_title, lesson_bytes
from snake_lessons.notebook.settings import Private
from snake_lessons.notebook.storage import UserError
from snake_lessons.teacher.release import (
    ID_LENGTH,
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
from snake_lessons.teacher.release.privacy import Privacy, cut, with_stubs
from snake_lessons.teacher.release.steps import Run, Step, Surroundings
from snake_lessons.teacher.release.tasks import Task

_PRIVATE_KEYS = ("uses", "prints_in_vain")  # of an exercise's data: they describe the solution
SUFFIX_LENGTH = 4  # characters of the checksum that makes a question's name unique

# A row of a table in Markdown, such as "| It has a wall | 2 |".
_RUBRIC_ROW = re.compile(r"\s*\|\s*(?P<text>.+?)\s*\|\s*(?P<points>[+-]?\d+(\.\d+)?)\s*\|\s*")


class OwnExercise(NamedTuple):
    task: Task
    solution_cell: int  # which defines the function
    exercise_cell: int  # which calls `exercise`


class OwnLesson:
    """One of a teacher's own notebooks: run, and split into `handout` and `private`.

    Its `mistakes` keep it from being marked, and its `leaks` only from being given out. If it has
    a built-in lesson's name, `kept` holds the built-in exercises that it still sets.
    """

    def __init__(
        self, name: str, notebook: list[Cell], surroundings: Surroundings, shows_solutions: bool
    ) -> None:
        self.name, self.surroundings = name, surroundings
        self.mistakes, self.leaks = Mistakes(f"{name}.ipynb"), Mistakes(f"{name}.ipynb")
        self.cells = source_cells(notebook, self.mistakes)
        self._built_in_cells = given_cells(surroundings.catalogue.base, name)

        # Run the notebook, find its exercises, and decide which statements are private.
        self._run = Run(self.cells, surroundings, self.mistakes)
        self.exercises = dict(self._own_exercises())
        self.kept = dict(self._kept_exercises())
        own_cells = {key: each.solution_cell for key, each in self.exercises.items()}
        self.solution_cells = self.kept | own_cells  # a cell's number, by the exercise's name
        self.privacy = Privacy(self._run.steps, self.solution_cells)

        # Make the students' cells.
        self.texts = dict(self._starters())  # of the code cells and the questions, by number
        self.questions = self._questions_by_cell()
        prompts = dict(self._prompts())
        self.texts |= {number: prompt.text for number, prompt in prompts.items()}
        known_ids = {cell.id for cell in self._built_in_cells}
        self.given = cells_for_students(self.cells, self.leaks, known_ids, self.texts, prompts)

        # Declare the work: in part for students, and in full for the grader.
        self._notes = notes_on(self.cells)
        in_full = list(self._data_of_the_exercises())
        self.question_cells = self._name_the_questions(prompts)
        titles = {key: prompts[number].title for key, number in self.question_cells.items()}
        rubrics = {key: dict(self.questions[n].rubric) for key, n in self.question_cells.items()}
        rubrics = {key: rubric for key, rubric in rubrics.items() if rubric}  # or a built-in one's
        self.project_cell = self._cell_of_the_project()
        rubrics = self._rubrics_in_the_text() | rubrics
        self.declaration = self._declaration(in_full, rubrics)
        self.declaration |= {"questions": titles, "solutions": shows_solutions}
        for_the_grader = self.declaration | {"exercises": in_full, "rubrics": rubrics}
        self.private = Private(for_the_grader, list(self._solved_code()))
        self.handout = self._handout_file()

    @property
    def sets_work(self) -> bool:
        work = self.solution_cells or self.questions or self.project_cell
        return bool(work or self.mistakes.by_cell)

    def _own_exercises(self) -> Iterator[tuple[str, OwnExercise]]:
        for step in self._run.steps:
            for task in step.tasks:
                with self.mistakes.at(step.cell.number):
                    if solution_cell := self._cell_that_solves(task.name):
                        yield task.name, OwnExercise(task, solution_cell, step.cell.number)

    def _cell_that_solves(self, name: str) -> int | None:
        """Find the one cell that defines an exercise. Return None if that cell has a mistake."""
        cells = [c for c in self.cells if c.is_code and name in definitions_in(c.answer)]
        if len(cells) != 1 or cells[0].is_solution_only:
            kind = "solved_twice" if len(cells) > 1 else "solved_nowhere"
            raise UserError(kind, name=name, cells=", ".join(str(cell.number) for cell in cells))
        [cell] = cells
        if name not in solved_in(cell):
            raise UserError("no_markers", name=name, cell=cell.number)
        return None if cell.number in self.mistakes.by_cell else cell.number

    def _students_code_cells(self) -> list[SourceCell]:
        return [cell for cell in self.cells if cell.is_code and not cell.is_solution_only]

    def _kept_exercises(self) -> Iterator[tuple[str, int]]:
        """Yield each built-in exercise that this notebook still solves, with its cell's number."""
        built_in = self.surroundings.catalogue.base.lessons.get(self.name, ())
        built_in = [name for name in built_in if name not in self.exercises]
        for cell in self._students_code_cells():
            yield from ((name, cell.number) for name in solved_in(cell) if name in built_in)

    def _starters(self) -> Iterator[tuple[int, str]]:
        """Yield each code cell as students get it. A cell that cannot be made is left empty."""
        for cell in self._students_code_cells():
            names = [name for name, number in self.solution_cells.items() if number == cell.number]
            text = ""
            with self.mistakes.at(cell.number):
                text = cut(with_stubs(cell, names), self.steps_in(cell), self.privacy.removed)
            yield cell.number, text

    def _solved_code(self) -> Iterator[tuple[int, str]]:
        """Yield the code of a perfect hand-in: with the solutions, and the functions they call."""
        helpers = {step for step in self.privacy.helpers if isinstance(step.statement, Definition)}
        removed = self.privacy.removed.keys() - helpers
        for cell in self.cells:
            steps = self.steps_in(cell)
            if cell.is_code and (steps or not cell.is_solution_only):
                yield cell.number, cut(cell.answer, steps, removed)

    def steps_in(self, cell: SourceCell) -> list[Step]:
        return [step for step in self._run.steps if step.cell is cell]

    def _questions_by_cell(self) -> dict[int, Question]:
        """Find the cells that a person marks. A call of `question` is about the cell above it."""
        questions = {cell.number: Question() for cell in self.cells if cell.is_a_written_question}
        for step in self._run.steps:
            if not step.questions:
                continue
            above = [cell for cell in self.cells[: step.cell.number - 1] if cell.answer.strip()]
            cell = above[-1] if above else step.cell
            is_taken = cell.number in self.solution_cells.values() or cell.is_solution_only
            with self.mistakes.at(step.cell.number):
                if is_taken or not cell.has_markers or step.cell.has_markers:
                    raise UserError("question_needs_a_cell")
                questions[cell.number] = step.questions[-1]
        return dict(sorted(questions.items()))

    def _prompts(self) -> Iterator[tuple[int, Prompt]]:
        for count, (number, question) in enumerate(self.questions.items(), 1):
            with self.mistakes.at(number):
                cell, starter = self.cells[number - 1], self.texts.get(number, "")
                yield number, prompt_for(question, cell, starter, self.cells, count)

    def _name_the_questions(self, prompts: dict[int, Prompt]) -> dict[str, int]:
        """Return each question's name, with its cell's number.

        Marks are stored by name, so a name comes from the question's words or id, not its place.
        """
        titles = self.surroundings.catalogue.base.questions.get(self.name, {})
        built_in_names = {
            cell.id: name
            for name, title in titles.items()
            for cell in self._built_in_cells
            if has_title(cell, retold(title))
        }
        cells: dict[str, int] = {}
        for number, prompt in prompts.items():
            name, cell_id = name_for(self.name, prompt.words), self.given[number]["id"]
            if not prompt.words or name in cells:
                name += f"_{fingerprint([cell_id])[:SUFFIX_LENGTH]}"
            cells[built_in_names.get(cell_id, name)] = number
        return cells

    def _data_of_the_exercises(self) -> Iterator[Data]:
        """Yield each exercise in full: all its cases, and its judge, hints and starter."""
        for name, (task, _, number) in self.exercises.items():
            data = self._run.data[name]
            with self.leaks.at(number):
                self.privacy.refuse_a_secret_in_the_judge(name)
                self._refuse_a_solution_in_the_versions(data["cases"][: len(task.examples)])
            with self.mistakes.at(number):
                judge = {"judge": self.privacy.judge_of(name)} if task.judge else {}
                yield data | judge | self._notes_on(name, task.hints)

    def _refuse_a_solution_in_the_versions(self, examples: list[Data]) -> None:
        """Raise if a Right or Broken example uses a solution, since students get its code."""
        solutions = {name for cell in self.cells for name in solved_in(cell)}
        for version in (case["version"] for case in examples if "version" in case):
            if used := solutions & definitions_in(version["program"]).keys():
                raise UserError("version_uses_a_secret", name=version["name"], secret=min(used))

    def _notes_on(self, name: str, hints: Sequence[str] = ()) -> Data:
        """Return an exercise's hints and starter, as they go into the declaration."""
        notes = {"hints": list(hints or self._notes.get(name, {}).get("hints", []))}
        text = self.texts[self.solution_cells[name]]
        if not (node := definitions_in(text).get(name)):
            return notes  # its cell has a mistake
        lines = text.split("\n")
        decorators = lines[first_line(node) - 1 : node.lineno - 1]
        # `def` is stored apart, or a search for "def name" would find the declaration's cell.
        keyword, _, starter = "\n".join(lines[node.lineno - 1 : node.end_lineno]).partition(" ")
        is_an_own_class = isinstance(node, ast.ClassDef) and name in self.exercises
        return notes | {
            "opening": "\n".join([*decorators, keyword]),
            "starter": starter.lstrip(),
            "is_broken": not has_no_code(node) or is_an_own_class,
        }

    def _declaration(self, exercises: list[Data], rubrics: Data) -> Data:
        """Declare the lesson for students, with no hidden case. engine/declared.py reads this."""
        public = [
            {key: value for key, value in data.items() if key not in _PRIVATE_KEYS}
            | {"cases": data["cases"][: len(self.exercises[data["name"]].task.examples)]}
            for data in exercises
        ]
        catalogue, earlier = self.surroundings.catalogue, self.surroundings.solutions
        brought = [name for name in self._run.brought if name in earlier]
        names = [*self.kept, *(data["name"] for data in exercises)]
        worth = [(name, Question(rubric=rubric).most) for name, rubric in rubrics.items()]
        worth += [(name, self.questions[n].most) for name, n in self.question_cells.items()]
        return {
            "format": FORMAT,
            "lesson": self.name,
            "exercises": public,
            "kept": {name: self._notes_on(name) for name in self.kept},
            "order": sorted(names, key=self.solution_cells.__getitem__) if self.kept else names,
            "brought": {name: catalogue.lesson_of[name] for name in brought},
            "classes": [name for name in brought if isinstance(earlier[name], type)],
            "points": {name: most for name, most in worth if most is not None},
            "files": list(self.surroundings.files),
            **({"project": True} if self.project_cell else {}),
        }

    def _cell_of_the_project(self) -> int | None:
        """The cell that sets a built-in project, if students are still given its function."""
        name = self.surroundings.catalogue.base.projects.get(self.name)
        for cell in self._students_code_cells():
            if name in definitions_in(cell.starter):
                with self.mistakes.at(cell.number):
                    for number, given in self.given.items():
                        if given["id"] == f"{QUESTION_ID}{name}":
                            return number
                    raise UserError("project_needs_its_cell", name=name)
        return None

    def _rubrics_in_the_text(self) -> dict[str, dict[str, float]]:
        """Read the rubrics that students are shown there: a table for each built-in question."""
        if not self.project_cell:
            return {}
        names = list(self.surroundings.catalogue.base.questions[self.name])
        paragraphs = self.given[self.project_cell]["source"].split("\n\n")
        tables = [
            each.strip().split("\n")[2:] for each in paragraphs if each.lstrip().startswith("|")
        ]
        rows = [list(map(_RUBRIC_ROW.fullmatch, table)) for table in tables]
        with self.mistakes.at(self.project_cell):
            if not 0 < len(rows) <= len(names) or not all(map(all, rows)):
                raise UserError("project_needs_its_rubric")
            return {
                name: {row["text"]: float(row["points"]) for row in table if row}
                for name, table in zip(names, rows, strict=False)
            }
        return {}

    def handout_cells(self) -> Iterator[tuple[int, Stored]]:
        """Yield the handout's cells, each with the number of the teacher's cell at that place.

        The declaration is added above the first code cell, and a check for any exercise with none.
        """
        unchecked = self._unchecked_exercises()
        first_code_cell = next((cell for cell in self.cells if cell.is_code), None)
        for cell in self.cells:
            if cell is first_code_cell:
                yield cell.number, _declaring_cell(self.declaration)
            if cell.number in self.given:
                yield cell.number, self.given[cell.number]
            for name, number in unchecked.items():
                if number == cell.number:
                    cell_id = f"check-{fingerprint([name])[:ID_LENGTH]}"
                    yield cell.number, new_cell("code", f'check("{name}")', cell_id)

    def _unchecked_exercises(self) -> dict[str, int]:
        """Find the exercises that no student's cell checks, with the cell that a check follows."""
        sources = {number: cell["source"] for number, cell in self.given.items()}
        checked = {
            step.checks
            for step in self._run.steps
            if step not in self.privacy.removed and "check(" in sources.get(step.cell.number, "")
        }
        places = self.kept | {name: each.exercise_cell for name, each in self.exercises.items()}
        return {name: number for name, number in places.items() if name not in checked}

    def _handout_file(self) -> bytes:
        cells = [cell for _, cell in self.handout_cells()]
        metadata = {
            "lesson": self.name,
            "fingerprint": fingerprint(cell["source"] for cell in cells),
            "declaration": self.declaration,
            "cells": cells,
            "exercises": {},  # on a site, the kit reads this in place of a built-in lesson's
        }
        if language() != ENGLISH:
            metadata["language"] = language()
        return lesson_bytes(cells, metadata)


def _declaring_cell(declaration: Data) -> Stored:
    """Make the folded cell that declares a handout's exercises to a student's kernel."""
    # The grader finds a question by its title, which therefore must be in no other cell.
    declaration = {key: value for key, value in declaration.items() if key != "questions"}
    lines = [
        f"# {Message('declaring_cell')}",
        DECLARING_IMPORT,
        f"\n_declare(\n{pprint.pformat(declaration, width=100, compact=True, sort_dicts=False)}\n)",
    ]
    folded = {"deletable": False, "editable": False, "jupyter": {"source_hidden": True}}
    return new_cell("code", "\n".join(lines), "declaration") | {"metadata": folded}
