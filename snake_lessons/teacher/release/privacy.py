"""Decides which statements of a teacher's notebook are made for marking, and cuts them out.

Those are the ones that hidden cases are made from, and the ones that use them. The exception is
what the solutions need, since a student's answer needs it too. Unlike notebook/excerpts.py, this
goes by a recorded run: a value that is changed in place, unseen in the text, must not leak.
"""

import ast
import copy
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import islice, product
from typing import Any

from snake_lessons.engine.source import (
    Definition,
    as_python,
    definitions_in,
    names_set_by,
    parse_cell,
    text_of,
)
from snake_lessons.notebook.storage import UserError
from snake_lessons.teacher.release import SourceCell, placeholder_for
from snake_lessons.teacher.release.cases import Broken, Raises, Right
from snake_lessons.teacher.release.steps import Step, names_read_by
from snake_lessons.teacher.release.tasks import MOST_CASES, Task

_PUBLIC_OPTIONS = ("solution", "examples", "hints", "points", "judge", "pictures")


class Lineage:
    """Which steps each value was made from. The trail ends at `answers`, which students write."""

    def __init__(self, steps: list[Step], answers: Collection[str]) -> None:
        self.answers = {step for step in steps if getattr(step.statement, "name", "") in answers}
        self._reads = {step: names_read_by(step.statement) for step in steps}
        self.behind: dict[Step, set[Step]] = {}
        self._makers_at: dict[Step | None, dict[str, list[Step]]] = {}  # None is the end
        makers: dict[str, list[Step]] = {}
        for step in steps:
            self._makers_at[step] = makers
            self.behind[step] = self.of(self._reads[step], step)
            changed = {name: [*makers.get(name, []), step] for name in step.changes}
            makers = makers | changed | {name: [step] for name in step.sets}
        self._makers_at[None] = makers

    def makers_of(self, names: Iterable[str], at: Step | None) -> set[Step]:
        """The step that last set each name before that one, and any that changed its value."""
        return {step for name in names for step in self._makers_at[at].get(name, [])}

    def of(self, names: Iterable[str], at: Step | None, but: Collection[Step] = ()) -> set[Step]:
        """The steps that these names were made from, at any remove, but not by way of `but`."""
        found, waiting = set[Step](), self.makers_of(names, at).difference(but)
        while waiting:
            found.add(step := waiting.pop())
            if step not in self.answers:
                used = self.makers_of(self._reads[step], step) | self._called_for(step, at)
                waiting |= used.difference(found, but)
        return found

    def needed_by_the_answers(self) -> set[Step]:
        """The steps that each answer needs when first tried. One that only fills a log is not."""
        read = {name for step in self.answers for name in self._reads[step]}
        uses = {s for s in self.behind if self.behind[s] & self.answers and not s.sets & read}
        uses = {step for step in uses if step.changes}
        needed, names, untried = set[Step](), set[str](), set[str]()
        for step in self.behind:
            if step in self.answers:
                names, untried = names | self._reads[step], untried | step.sets
            if tried := untried & {step.checks, *(task.name for task in step.tasks)}:
                needed, untried = needed | self.of(names, step, but=uses), untried - tried
        return needed | self.of(names if untried else (), None, but=uses)

    def _called_for(self, step: Step, at: Step | None) -> set[Step]:
        """The steps that a function's names stand for when it is called, and not when defined."""
        is_late = any(
            isinstance(each, Definition | ast.Lambda) for each in ast.walk(step.statement)
        )
        return self.makers_of(self._reads[step], at) if is_late else set()


class Privacy:
    """Sorts a notebook's steps. `gone` has those that students do not get, with the reason."""

    def __init__(self, steps: list[Step], answers: Collection[str]) -> None:
        self._steps, self._lineage = steps, Lineage(steps, answers)
        self._calls = {task.name: (step, task) for step in steps for task in step.tasks}
        self.teachers_cells = {step.cell.number for step in steps if step.sets_work}

        self.helpers = self._lineage.needed_by_the_answers()
        self._open = self._lineage.answers | self.helpers | {*self._behind_the_example_versions()}
        self._open |= {step for step in steps if step.only_fetches or step.checks}

        secret = {*self._behind_the_hidden_cases()} - self._open
        secret |= self._with_what_tries(secret) - self._open
        private = {step for step in steps if step in secret or self._is_the_teachers(step)}
        self.gone = {step: step.sets | step.changes for step in private}
        for step in steps:
            is_needed = step in self._lineage.answers | self.helpers or step.checks
            reasons = set() if is_needed else self._lineage.behind[step] & private
            if reasons or step.cell.is_solution_only:
                names = {name for each in reasons for name in each.sets}
                self.gone[step] = names & names_read_by(step.statement) or names

    def _behind(self, step: Step, task: Task, options: Iterable[str | None]) -> set[Step]:
        written = step.options_of(task)
        names = (name for key in options if key in written for name in names_read_by(written[key]))
        return self._lineage.of(names, step)

    def _behind_the_example_versions(self) -> Iterator[Step]:
        for step, task in self._calls.values():
            versions = [each for each in task.examples if isinstance(each, Right | Broken)]
            yield from self._lineage.of((each.function.__name__ for each in versions), step)

    def _behind_the_hidden_cases(self) -> Iterator[Step]:
        """The steps behind each call of `exercise`, unless only its public options need them."""
        for step in (step for step in self._steps if step.questions):
            yield from self._lineage.behind[step]
        for step, task in self._calls.values():
            options = step.options_of(task)
            yield from self._lineage.behind[step] - self._behind(step, task, _PUBLIC_OPTIONS)
            yield from self._behind(step, task, options.keys() - {*_PUBLIC_OPTIONS})
            yield from self._lineage.makers_of([getattr(options.get("judge"), "id", "")], step)

    def _with_what_tries(self, secret: set[Step]) -> set[Step]:
        """The steps that try hidden cases out, and what serves only them, as a second solution."""
        behind, tasks = self._lineage.behind, [task for _, task in self._calls.values()]
        others = [step for step in self._steps if not step.sets_work]
        hidden = _hidden_calls(tasks)
        spelt_out = {step for step in others if hidden.intersection(_calls_made_by(step, tasks))}
        holders = {e for step in spelt_out for e in behind[step] if e.sets & step.values.keys()}
        secret = {step for step in secret if not step.imports_the_author}
        tries = spelt_out | {step for step in others if behind[step] & secret}
        serving = {each for step in tries for each in behind[step]}
        for_students = (step for step in others if step not in tries | serving | secret)
        return tries | holders | serving.difference(*map(behind.__getitem__, for_students))

    def _is_the_teachers(self, step: Step) -> bool:
        if step in self._lineage.answers or step.only_fetches or step.checks:
            return False
        if step.cell.is_solution_only or step.imports_the_author:
            return True
        is_given_code = not isinstance(step.statement, Definition) or step.cell.has_markers
        return step.cell.number in self.teachers_cells and not (
            step in self.helpers and is_given_code
        )

    def _parts_of_the_judge(self, name: str) -> list[Step]:
        found = self._behind(*self._calls[name], ["judge"])
        return [step for step in self._steps if step in found and not step.imports_the_author]

    def judge_of(self, name: str) -> str:
        """Write an exercise's judge as a program that sets `judge`."""
        step, task = self._calls[name]
        if not (judge := step.options_of(task).get("judge")):
            raise UserError("judge_not_named", name=name)
        lines = [ast.unparse(each.statement) for each in self._parts_of_the_judge(name)]
        return "\n".join(
            ["from __future__ import annotations", *lines, f"judge = {ast.unparse(judge)}"]
        )

    def refuse_a_secret_in_the_judge(self, name: str) -> None:
        """Stop if a judge, which students get, uses a secret. It may share a generator's helper."""
        secret = set[Step]()
        for step, task in self._calls.values():
            generator = getattr(step.options_of(task).get("generate"), "id", "")
            secret |= self._behind(step, task, ["hidden", "parts", None]) | {step}
            secret |= self._lineage.makers_of([generator], step)
        for step in self._parts_of_the_judge(name):
            given = map(ast.dump, parse_cell(step.cell.starter).body)
            if not step.only_fetches and (
                ast.dump(step.statement) not in given or step in secret - self._open
            ):
                raise UserError(
                    "judge_uses_a_secret", name=name, secret=min(step.sets | step.changes)
                )


def _hidden_calls(tasks: list[Task]) -> set[str]:
    """The hidden cases that are no example too, written as calls."""

    def calls_in(task: Task, cases: Iterable[object]) -> set[str]:
        calls = (each.case if isinstance(each, Raises) else each for each in cases)
        values = (
            e if isinstance(e, tuple) else getattr(e, "arguments", {}).values() for e in calls
        )
        return {f"{task.name}{tuple(each)}" for each in values if each}

    return {
        call
        for task in tasks
        for cases in [task.hidden, *(part.cases for part in task.parts)]
        for call in calls_in(task, cases) - calls_in(task, task.examples)
    }


def _calls_made_by(step: Step, tasks: list[Task]) -> Iterator[str]:
    """A step's calls of the solutions whose arguments are written out, there or in a variable."""
    for node in ast.walk(step.statement):
        match node:
            case ast.Call(ast.Name(name), by_place, by_name) if any(t.name == name for t in tasks):
                arguments = [*by_place, *(each.value for each in by_name)]
                tried = product(*(_values_of(each, step) for each in arguments))
                yield from (f"{name}{values}" for values in islice(tried, MOST_CASES))


def _values_of(argument: ast.expr, step: Step, may_loop: bool = True) -> list[Any]:
    with suppress(ValueError, TypeError):
        return [ast.literal_eval(argument)]
    name = getattr(argument, "id", None)
    for node in ast.walk(step.statement) if may_loop else ():
        if isinstance(node, ast.For | ast.comprehension) and getattr(node.target, "id", "") == name:
            lists = _values_of(node.iter, step, may_loop=False)
            return [item for each in lists if isinstance(each, list | tuple) for item in each]
    return [step.values[name]] if name in step.values else []


def cut(text: str, steps: list[Step], gone: Collection[Step]) -> str:
    """Take the steps that are `gone` out of a cell's starter or answer."""
    if not (going := [step for step in steps if step in gone]):
        return text
    fates = {ast.dump(step.statement): step in gone for step in steps}
    names = {name for step in going for name in step.sets}
    statements = parse_cell(text).body
    # A statement with markers in it is not as it ran, and so is known by what it sets.
    kept = [s for s in statements if not fates.get(ast.dump(s), names & {*names_set_by(s)})]
    if all(step.imports_the_author for step in going):
        lines = text.split("\n")
        for each in reversed([each for each in statements if each not in kept]):
            place = slice(each.lineno - 1, each.end_lineno)
            lines[place] = [ast.unparse(other) for other in kept if other.lineno == each.lineno]
        return "\n".join(lines).strip("\n")
    # The comments go too, since one may tell. So do the magics, which are read as `pass`.
    kept = [each for each in kept if not isinstance(each, ast.Pass)]
    return "\n".join(_without_a_comment(each, as_python(text)[0]) for each in kept).rstrip()


def _without_a_comment(statement: ast.stmt, python: str) -> str:
    """A statement's text. Only a definition keeps its lines: another's may end in a comment."""
    if not isinstance(statement, Definition):
        return ast.get_source_segment(python, statement) or ast.unparse(statement)
    return text_of(statement, python) + "\n"


def with_first_lines(cell: SourceCell, names: list[str]) -> str:
    """A cell's starter, with the first line of each definition that is all between the markers."""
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
