"""Makes the students' copy of a teacher's own notebook, and keeps the rest aside for marking."""

import ast
import copy
import pprint
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from snake_lessons.checking.cells import Definition, as_python, first_line, parse_cell
from snake_lessons.checking.declared import FORMAT
from snake_lessons.checking.source import has_no_code
from snake_lessons.checking.transport import Data
from snake_lessons.locale import ENGLISH, Message, language, retold
from snake_lessons.teaching.authoring import source
from snake_lessons.teaching.authoring.cutting import Cutter, checked_by
from snake_lessons.teaching.authoring.markers import placeholder_for
from snake_lessons.teaching.authoring.questions import Prompt, Question, name_for, prompt_for
from snake_lessons.teaching.authoring.running import Run, Setting
from snake_lessons.teaching.authoring.source import Mistakes, SourceCell, Stored, definitions_in
from snake_lessons.teaching.authoring.tasks import Task
from snake_lessons.workspace.course import Private, given_notebook
from snake_lessons.workspace.errors import UserError
from snake_lessons.workspace.handouts import DECLARING_IMPORT
from snake_lessons.workspace.notebooks import Cell, fingerprint, has_title, lesson_bytes


class OwnExercise(NamedTuple):
    task: Task
    solution_cell: int
    exercise_cell: int


class OwnLesson:
    """`mistakes` keep it from being marked. `leaks` only keep it from being given out.

    Under a built-in lesson's name, it keeps those of that lesson's exercises that it still sets.
    """

    def __init__(self, name: str, notebook: list[Cell], setting: Setting, solutions: bool) -> None:
        self.name, self.setting = name, setting
        self.mistakes, self.leaks = Mistakes(f"{name}.ipynb"), Mistakes(f"{name}.ipynb")
        self.cells = source.source_cells(notebook, self.mistakes)
        base = setting.catalogue.base
        built_in = given_notebook(base, name) if name in base.lessons else None
        self._built_in_cells = built_in.cells if built_in else []

        ran = Run(self.cells, setting, self.mistakes)
        self.exercises = dict(self._exercises_in(ran))
        self.kept = self._kept_among(base.lessons.get(name, ()))  # each with its cell
        self.homes = self.kept | {key: each.solution_cell for key, each in self.exercises.items()}
        self.cutter = Cutter(self.mistakes.notebook, ran.steps, self.homes)
        self.texts = dict(self._starters())
        self.questions = self._questions_in(ran)  # by cell
        prompts = dict(self._prompts())
        self.texts |= {number: prompt.text for number, prompt in prompts.items()}
        known_ids = {cell.id for cell in self._built_in_cells}
        self.given = source.cells_for_students(
            self.cells, self.leaks, known_ids, self.texts, prompts
        )

        notes = source.notes_on(self.cells)
        whole = list(self._data_of_the_exercises(ran, notes))
        asked = self._named(prompts)
        worth = {key: self.questions[number].most for key, number in asked.items()}
        self.declaration: Data = {
            "format": FORMAT,
            "lesson": name,
            "exercises": [self._with_only_the_examples(data) for data in whole],
            "brought": {
                n: setting.catalogue.lesson_of[n] for n in ran.brought if n in setting.solutions
            },
            "questions": {key: prompts[number].title for key, number in asked.items()},
            "points": {key: most for key, most in worth.items() if most is not None},
            "files": list(setting.files),
            "classes": [n for n in ran.brought if isinstance(setting.solutions.get(n), type)],
            "solutions": solutions,
        }
        if built_in:
            self.declaration["order"] = sorted(self.homes, key=self.homes.__getitem__)
            self.declaration["kept"] = {
                key: {"hints": notes.get(key, {}).get("hints", []), **self._starter_of(key)}
                for key in self.kept
            }
        rubrics = {key: dict(self.questions[number].rubric) for key, number in asked.items()}
        code = [cell for cell in self.cells if cell.is_code]
        solved = [(cell.number, self.cutter.cut(cell, cell.answer, True)) for cell in code]
        self.private = Private(self.declaration | {"exercises": whole, "rubrics": rubrics}, solved)
        self.handout = self._as_a_file({key: notes.get(key, {}) for key in self.kept})

    @property
    def sets_work(self) -> bool:
        return bool(self.homes or self.questions or self.mistakes.by_cell)

    def _exercises_in(self, ran: Run) -> Iterator[tuple[str, OwnExercise]]:
        for step in ran.steps:
            for task in step.tasks:
                with self.mistakes.at(step.cell.number):
                    if home := self._cell_that_solves(task.name):
                        yield task.name, OwnExercise(task, home, step.cell.number)

    def _cell_that_solves(self, name: str) -> int | None:
        """It must be defined once, and at least partly between the markers."""
        homes = [
            cell for cell in self.cells if cell.is_code and name in definitions_in(cell.answer)
        ]
        if len(homes) != 1 or homes[0].is_solution_only:
            numbers = ", ".join(str(cell.number) for cell in homes)
            raise UserError(
                "solved_twice" if homes[1:] else "solved_nowhere", name=name, cells=numbers
            )
        if name not in source.solved_in(home := homes[0]):
            raise UserError("no_markers", name=name, cell=home.number)
        return None if home.number in self.mistakes.by_cell else home.number

    def _kept_among(self, names: Sequence[str]) -> dict[str, int]:
        cells = (cell for cell in self.cells if cell.is_code and not cell.is_solution_only)
        return {
            key: cell.number for cell in cells for key in source.solved_in(cell) if key in names
        }

    def _starters(self) -> Iterator[tuple[int, str]]:
        for cell in (cell for cell in self.cells if cell.is_code and not cell.is_solution_only):
            names = [name for name, number in self.homes.items() if number == cell.number]
            text = ""
            with self.mistakes.at(cell.number):
                text = self.cutter.cut(cell, _with_first_lines(cell, names))
            yield cell.number, text

    def _questions_in(self, ran: Run) -> dict[int, Question]:
        found = {cell.number: Question() for cell in self.cells if cell.is_a_written_question}
        for step in (step for step in ran.steps if step.questions):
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
                starter = self.texts.get(number, "")
                yield (
                    number,
                    prompt_for(question, self.cells[number - 1], starter, self.cells, count),
                )

    def _named(self, prompts: dict[int, Prompt]) -> dict[str, int]:
        """Marks are kept under a name, which must not pass to another when one is removed."""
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
            is_plain = prompt.words and name not in named
            named[kept.get(own_id, name if is_plain else f"{name}_{fingerprint([own_id])[:4]}")] = (
                number
            )
        return named

    def _data_of_the_exercises(self, ran: Run, notes: dict[str, Stored]) -> Iterator[Data]:
        for name, (task, _, number) in self.exercises.items():
            with self.leaks.at(number):
                self.cutter.refuse_a_secret_in_the_judge(name)
                self._refuse_a_solution_in_the_versions(
                    ran.data[name]["cases"][: len(task.examples)]
                )
            with self.mistakes.at(number):
                judge = {"judge": self.cutter.judge_of(name)} if task.judge else {}
                hints = {"hints": list(task.hints or notes.get(name, {}).get("hints", []))}
                yield ran.data[name] | judge | hints | self._starter_of(name)

    def _refuse_a_solution_in_the_versions(self, examples: list[Data]) -> None:
        """A student's check runs them, so their code goes out."""
        private = {name for cell in self.cells for name in source.solved_in(cell)}
        for version in (each["version"] for each in examples if "version" in each):
            for name in private & definitions_in(version["program"]).keys():
                raise UserError("version_uses_a_secret", name=version["name"], secret=name)

    def _starter_of(self, name: str) -> Data:
        """Apart from its opening, so that only the answer's cell seems to define it."""
        text = self.texts[self.homes[name]]
        if not (node := definitions_in(text).get(name)):
            return {}  # its cell has a mistake
        lines, is_a_class = text.split("\n"), isinstance(node, ast.ClassDef)
        keyword, _, starter = "\n".join(lines[node.lineno - 1 : node.end_lineno]).partition(" ")
        opening = "\n".join([*lines[first_line(node) - 1 : node.lineno - 1], keyword])
        is_broken = not has_no_code(node) or (is_a_class and name in self.exercises)
        return {"opening": opening, "starter": starter.lstrip(), "is_broken": is_broken}

    def _with_only_the_examples(self, data: Data) -> Data:
        public = {
            key: value for key, value in data.items() if key not in ("uses", "prints_in_vain")
        }
        return public | {"cases": data["cases"][: len(self.exercises[data["name"]].task.examples)]}

    def with_its_own_cells(self) -> Iterator[tuple[int, Stored]]:
        """The given cells, the one that declares the exercises, and any check that was missing."""
        code = [each["source"] for each in self.given.values() if each["cell_type"] == "code"]
        checked = {checked_by(each) for text in code for each in parse_cell(text).body}
        last = self.kept | {name: each.exercise_cell for name, each in self.exercises.items()}
        first = next((cell for cell in self.cells if cell.is_code), None)
        for cell in self.cells:
            if cell is first:
                yield cell.number, _declaring_cell(self.declaration)
            if cell.number in self.given:
                yield cell.number, self.given[cell.number]
            for name in (
                name for name in last if last[name] == cell.number and name not in checked
            ):
                own_id = f"check-{fingerprint([name])[:8]}"
                yield cell.number, source.new_cell("code", f'check("{name}")', own_id)

    def _as_a_file(self, notes: dict[str, Stored]) -> bytes:
        cells = [cell for _, cell in self.with_its_own_cells()]
        stamp = {
            "lesson": self.name,
            "fingerprint": fingerprint(cell["source"] for cell in cells),
            "declaration": self.declaration,
            "cells": cells,
            "exercises": notes,  # on a site, this notebook stands in for the kit's own
            **({} if language() == ENGLISH else {"language": language()}),
        }
        return lesson_bytes(cells, stamp)


def _with_first_lines(cell: SourceCell, names: list[str]) -> str:
    """Where a whole definition is between the markers, students still get its first line."""
    if not cell.has_markers:
        return cell.starter
    try:
        as_python(cell.starter)
    except SyntaxError as error:
        raise UserError("starter_is_not_python", error=error.msg) from error
    placeholder, whole = placeholder_for("code"), definitions_in(cell.answer)
    missing = [name for name in names if name not in definitions_in(cell.starter)]
    if not (stubs := ["\n    ".join([_first_line(whole[name]), *placeholder]) for name in missing]):
        return cell.starter
    before, *after = re.split("(?m)^" + re.escape("\n".join(placeholder)), cell.starter)
    return "".join([before, "\n\n\n".join(stubs), *after]).rstrip()


def _first_line(definition: Definition) -> str:
    bare = copy.copy(definition)
    bare.decorator_list, bare.body = [], [ast.Pass()]
    return ast.unparse(bare).partition("\n")[0]


def _declaring_cell(whole: Data) -> Stored:
    """Without the questions, since an answer is found by its question's title."""
    declaration = {key: value for key, value in whole.items() if key != "questions"}
    lines = [
        f"# {Message('declaring_cell')}",
        DECLARING_IMPORT,
        f"\n_declare(\n{pprint.pformat(declaration, width=100, compact=True, sort_dicts=False)}\n)",
    ]
    folded = {"deletable": False, "editable": False, "jupyter": {"source_hidden": True}}
    return source.new_cell("code", "\n".join(lines), "declaration") | {"metadata": folded}
