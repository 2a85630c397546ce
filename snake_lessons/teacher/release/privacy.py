"""Decides which statements of a teacher's notebook are private, and cuts them out of the handout.

A "step" is one statement, with what it was seen to do when it ran. Its "sources" are the earlier
steps that made the values which it reads. A step is private if hidden cases are made from it, or if
it uses a private step. But what the solutions need stays, since a student's answer needs it too.
Unlike notebook/excerpts.py, this goes by a recorded run: a text may hide a change made in place.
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
from snake_lessons.teacher.release import STARTER, SourceCell, placeholder_for
from snake_lessons.teacher.release.cases import Broken, Raises, Right
from snake_lessons.teacher.release.steps import Step, names_read_by
from snake_lessons.teacher.release.tasks import MOST_CASES, Task

# The options of `exercise` that hold no hidden case.
_PUBLIC_OPTIONS = ("solution", "examples", "hints", "points", "judge", "pictures")


class Lineage:
    """Traces values back to the steps that made them. A trail ends at a solution's definition.

    In the methods, `at` is the step that reads the names, or None for the end of the notebook.
    """

    def __init__(self, steps: list[Step], exercises: Collection[str]) -> None:
        self.solutions = {s for s in steps if getattr(s.statement, "name", "") in exercises}
        self.sources: dict[Step, set[Step]] = {}
        self._reads = {step: names_read_by(step.statement) for step in steps}
        self._makers_at: dict[Step | None, dict[str, list[Step]]] = {}
        makers: dict[str, list[Step]] = {}
        for step in steps:
            self._makers_at[step] = makers
            self.sources[step] = self.sources_of(self._reads[step], step)
            changed = {name: [*makers.get(name, []), step] for name in step.changes}
            makers = makers | changed | {name: [step] for name in step.sets}
        self._makers_at[None] = makers

    def makers_of(self, names: Iterable[str], at: Step | None) -> set[Step]:
        """Return the step that last set each name, and those that have changed its value since."""
        return {step for name in names for step in self._makers_at[at].get(name, [])}

    def sources_of(
        self, names: Iterable[str], at: Step | None, skip: Collection[Step] = ()
    ) -> set[Step]:
        """Return the makers of these names, their makers and so on, never passing by `skip`."""
        sources: set[Step] = set()
        waiting = self.makers_of(names, at).difference(skip)
        while waiting:
            step = waiting.pop()
            sources.add(step)
            if step not in self.solutions:
                makers = self.makers_of(self._reads[step], step)
                if _defines_a_function(step):  # which looks its names up only when it is called
                    makers |= self.makers_of(self._reads[step], at)
                waiting |= makers.difference(sources, skip)
        return sources

    def needed_by_the_solutions(self) -> set[Step]:
        """Return the steps that each solution depends on when it is first checked or declared."""
        read_by_any = {name for step in self.solutions for name in self._reads[step]}
        # Trying a solution out may change a list that it reads, such as a log. Skip such steps.
        trial_calls = {
            step
            for step, sources in self.sources.items()
            if step.changes and sources & self.solutions and not step.sets & read_by_any
        }
        needed: set[Step] = set()
        read_so_far: set[str] = set()
        untried: set[str] = set()  # solutions that are defined, but not yet checked or declared
        for step in self.sources:
            if step in self.solutions:
                read_so_far |= self._reads[step]
                untried |= step.sets
            if tried := untried & {step.checks, *(task.name for task in step.tasks)}:
                needed |= self.sources_of(read_so_far, step, skip=trial_calls)
                untried -= tried
        if untried:
            needed |= self.sources_of(read_so_far, None, skip=trial_calls)
        return needed


def _defines_a_function(step: Step) -> bool:
    return any(isinstance(node, Definition | ast.Lambda) for node in ast.walk(step.statement))


class Privacy:
    """Sorts a notebook's steps into those that students get, and those that are `removed`.

    `removed` gives each such step the private names that are the reason. `helpers` are the steps
    that the solutions need.
    """

    def __init__(self, steps: list[Step], exercises: Collection[str]) -> None:
        self._steps = steps
        self._lineage = Lineage(steps, exercises)
        self._declarations = {task.name: (step, task) for step in steps for task in step.tasks}
        self.work_setting_cells = {step.cell.number for step in steps if step.sets_work}

        # What students need is no secret, even if a hidden case is made from it too.
        self.helpers = self._lineage.needed_by_the_solutions()
        needed = self._lineage.solutions | self.helpers
        self._public = needed | set(self._sources_of_example_versions())
        self._public |= {step for step in steps if step.is_an_import or step.checks}

        secret = set(self._sources_of_hidden_cases()) - self._public
        secret |= self._trials_of_hidden_cases(secret) - self._public
        private = {step for step in steps if step in secret or self._is_for_the_teacher(step)}
        self.removed = {step: step.sets | step.changes for step in private}

        # A step that uses a private one goes too, since it could not run without it.
        for step in steps:
            must_stay = step in needed or step.checks
            private_sources = set() if must_stay else self._lineage.sources[step] & private
            if private_sources or step.cell.is_solution_only:
                names = {name for source in private_sources for name in source.sets}
                self.removed[step] = (names & names_read_by(step.statement)) or names

    def _sources_of(self, step: Step, task: Task, options: Iterable[str | None]) -> set[Step]:
        """Return the sources of some options in a call of `exercise`. None stands for `**more`."""
        written = step.options_of(task)
        names = (name for key in options if key in written for name in names_read_by(written[key]))
        return self._lineage.sources_of(names, step)

    def _sources_of_example_versions(self) -> Iterator[Step]:
        """Yield the steps that make the Right and Broken examples, which students test."""
        for step, task in self._declarations.values():
            names = [e.function.__name__ for e in task.examples if isinstance(e, Right | Broken)]
            yield from self._lineage.sources_of(names, step)

    def _sources_of_hidden_cases(self) -> Iterator[Step]:
        """Yield the sources of each question, and of each exercise's private options."""
        sources = self._lineage.sources
        for step in self._steps:
            if step.questions:
                yield from sources[step]
        for step, task in self._declarations.values():
            options = step.options_of(task)
            yield from sources[step] - self._sources_of(step, task, _PUBLIC_OPTIONS)
            yield from self._sources_of(step, task, options.keys() - set(_PUBLIC_OPTIONS))
            # The judge reaches students inside the declaration, and not as a cell.
            yield from self._lineage.makers_of([_name_in(options.get("judge"))], step)

    def _trials_of_hidden_cases(self, secret: set[Step]) -> set[Step]:
        """Return the steps in which the teacher tries a hidden case out, such as `print(f(77))`.

        Also return the steps that serve only such trials, such as a second solution to compare.
        """
        sources = self._lineage.sources
        tasks = [task for _, task in self._declarations.values()]
        steps = [step for step in self._steps if not step.sets_work]
        hidden_calls = _hidden_calls(tasks)
        retyped = {step for step in steps if hidden_calls.intersection(_calls_made_by(step, tasks))}
        their_variables = {
            source
            for step in retyped
            for source in sources[step]
            if source.sets & step.values.keys()
        }
        secret = {step for step in secret if not step.imports_author_tools}
        trials = retyped | {step for step in steps if sources[step] & secret}
        serving_trials = {source for step in trials for source in sources[step]}
        for_students = set(steps) - trials - serving_trials - secret
        serving_students = {source for step in for_students for source in sources[step]}
        return trials | their_variables | (serving_trials - serving_students)

    def _is_for_the_teacher(self, step: Step) -> bool:
        """Is the step private because of where it stands, whatever is made from it?"""
        if step in self._lineage.solutions or step.is_an_import or step.checks:
            return False
        if step.cell.is_solution_only or step.imports_author_tools:
            return True
        # Beside a call of `exercise`, only code that a solution needs stays. A helper function
        # counts as a part of the solution, unless the cell's markers show what is given.
        may_be_given = not isinstance(step.statement, Definition) or step.cell.has_markers
        stays = step in self.helpers and may_be_given
        return step.cell.number in self.work_setting_cells and not stays

    def _steps_of_the_judge(self, name: str) -> list[Step]:
        sources = self._sources_of(*self._declarations[name], ["judge"])
        return [step for step in self._steps if step in sources and not step.imports_author_tools]

    def judge_of(self, name: str) -> str:
        """Write an exercise's judge as a program that sets the variable `judge`."""
        step, task = self._declarations[name]
        if not (judge := step.options_of(task).get("judge")):
            raise UserError("judge_not_named", name=name)
        lines = [ast.unparse(each.statement) for each in self._steps_of_the_judge(name)]
        return "\n".join(
            ["from __future__ import annotations", *lines, f"judge = {ast.unparse(judge)}"]
        )

    def refuse_a_secret_in_the_judge(self, name: str) -> None:
        """Raise if a judge uses a solution or a hidden case, since students get its code."""
        secret: set[Step] = set()
        for step, task in self._declarations.values():
            secret |= self._sources_of(step, task, ["hidden", "parts", None]) | {step}
            # A generator is secret, but the judge may share its helpers.
            generator = _name_in(step.options_of(task).get("generate"))
            secret |= self._lineage.makers_of([generator], step)
        for step in self._steps_of_the_judge(name):
            in_the_starter = map(ast.dump, parse_cell(step.cell.starter).body)
            is_between_markers = ast.dump(step.statement) not in in_the_starter
            if not step.is_an_import and (is_between_markers or step in secret - self._public):
                secret_name = min(step.sets | step.changes)
                raise UserError("judge_uses_a_secret", name=name, secret=secret_name)


def _name_in(node: ast.AST | None) -> str:
    """Return the name, if the expression is a bare variable, and otherwise ""."""
    return node.id if isinstance(node, ast.Name) else ""


def _hidden_calls(tasks: list[Task]) -> set[str]:
    """Write each hidden case as a call, such as "add(2, 3)", unless it is an example too."""
    calls: set[str] = set()
    for task in tasks:
        calls |= set(_as_calls(task, task.all_hidden)) - set(_as_calls(task, task.examples))
    return calls


def _as_calls(task: Task, cases: Iterable[object]) -> Iterator[str]:
    for case in cases:
        if isinstance(case, Raises):
            case = case.case
        arguments = case if isinstance(case, tuple) else getattr(case, "arguments", {}).values()
        if arguments:
            yield f"{task.name}{tuple(arguments)}"


def _calls_made_by(step: Step, tasks: list[Task]) -> Iterator[str]:
    """Write a step's calls of the solutions as `_as_calls` does, where the arguments are known."""
    for node in ast.walk(step.statement):
        match node:
            case ast.Call(ast.Name(name), by_place, by_name) if any(t.name == name for t in tasks):
                arguments = [*by_place, *(each.value for each in by_name)]
                tried = product(*(_values_of(each, step) for each in arguments))
                yield from (f"{name}{values}" for values in islice(tried, MOST_CASES))


def _values_of(argument: ast.expr, step: Step, may_loop: bool = True) -> list[Any]:
    """Return the values that an argument takes, if it is a literal, loop variable or variable."""
    with suppress(ValueError, TypeError):
        return [ast.literal_eval(argument)]
    if not (name := _name_in(argument)):
        return []
    if may_loop:
        for node in ast.walk(step.statement):
            if isinstance(node, ast.For | ast.comprehension) and _name_in(node.target) == name:
                lists = _values_of(node.iter, step, may_loop=False)
                return [item for each in lists if isinstance(each, list | tuple) for item in each]
    return [step.values[name]] if name in step.values else []


def cut(text: str, steps: list[Step], removed: Collection[Step]) -> str:
    """Take the removed steps out of a cell's text. `steps` are all the steps of that cell."""
    going = [step for step in steps if step in removed]
    if not going:
        return text
    is_removed = {ast.dump(step.statement): step in removed for step in steps}
    removed_names = {name for step in going for name in step.sets}

    def stays(statement: ast.stmt) -> bool:
        if (code := ast.dump(statement)) in is_removed:
            return not is_removed[code]
        # It had markers inside, so it differs from what ran. Know it by the names that it sets.
        return removed_names.isdisjoint(names_set_by(statement))

    statements = parse_cell(text).body
    kept = list(filter(stays, statements))
    if all(step.imports_author_tools for step in going):  # only an import goes: keep the comments
        lines = text.split("\n")
        for gone in reversed([each for each in statements if each not in kept]):
            on_its_line = [ast.unparse(each) for each in kept if each.lineno == gone.lineno]
            lines[gone.lineno - 1 : gone.end_lineno] = on_its_line
        return "\n".join(lines).strip("\n")
    # Comments go too, since one may give a secret away. So do magics, which are read as `pass`.
    kept = [each for each in kept if not isinstance(each, ast.Pass)]
    return "\n".join(_text_of_a_statement(each, as_python(text)[0]) for each in kept).rstrip()


def _text_of_a_statement(statement: ast.stmt, python: str) -> str:
    """Return a definition's whole lines, or another statement without the comment after it."""
    if isinstance(statement, Definition):
        return text_of(statement, python) + "\n"
    return ast.get_source_segment(python, statement) or ast.unparse(statement)


def with_stubs(cell: SourceCell, names: list[str]) -> str:
    """Return a cell's starter, with a `def` line for each exercise that is all between markers."""
    if not cell.has_markers:
        return cell.starter
    try:
        as_python(cell.starter)
    except SyntaxError as error:
        raise UserError("starter_is_not_python", error=error.msg) from error
    placeholder = placeholder_for("code")
    solutions = definitions_in(cell.answer)
    missing = [name for name in names if name not in definitions_in(cell.starter)]
    if not missing or STARTER in cell.cell.source:  # then the teacher has said what stands there
        return cell.starter
    stubs = ["\n    ".join([_first_line(solutions[name]), *placeholder]) for name in missing]
    # The stubs replace the first placeholder that is not indented, and any others are dropped.
    before, *after = re.split("(?m)^" + re.escape("\n".join(placeholder)), cell.starter)
    return "".join([before, "\n\n\n".join(stubs), *after]).rstrip()


def _first_line(definition: Definition) -> str:
    bare = copy.copy(definition)
    bare.decorator_list, bare.body = [], [ast.Pass()]
    return ast.unparse(bare).partition("\n")[0]
