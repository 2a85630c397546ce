"""Decides which statements of a teacher's own notebook students get.

They get none that the hidden cases are made from, and none that uses one of those. The exception
is what the solutions need, since a student's answer needs it too.
"""

import ast
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice, product
from typing import Any

from snake_lessons.checking.cells import Definition, as_python, first_line, names_set_by, parse_cell
from snake_lessons.teaching.authoring.cases import Broken, Raises, Right
from snake_lessons.teaching.authoring.markers import AUTHOR
from snake_lessons.teaching.authoring.running import Step, filename_of, names_read_by
from snake_lessons.teaching.authoring.source import SourceCell
from snake_lessons.teaching.authoring.tasks import MOST_CASES, Task
from snake_lessons.workspace.errors import UserError

_BY_POSITION = ("solution", "examples", "hidden", "hints")
_PUBLIC = ("solution", "examples", "hints", "points", "judge", "pictures")


def imports_the_author(statement: ast.stmt) -> bool:
    match statement:
        case ast.ImportFrom(module, aliases):
            return module == AUTHOR or AUTHOR in [f"{module}.{each.name}" for each in aliases]
        case ast.Import(aliases):
            return AUTHOR in [each.name for each in aliases]
    return False


def _only_fetches(statement: ast.stmt) -> bool:
    match statement:
        case ast.Import() | ast.ImportFrom() | ast.Assign(value=ast.Call(ast.Name("bring"))):
            return not imports_the_author(statement)
    return False


def checked_by(statement: ast.stmt) -> str | None:
    match statement:
        case ast.Expr(ast.Call(ast.Name("check"), [ast.Constant(str(name)) | ast.Name(name)])):
            return name
    return None


class Cutter:
    """`answers` are the names of the functions and classes that students write."""

    def __init__(self, notebook: str, steps: list[Step], answers: Collection[str]) -> None:
        self._notebook, self._steps = notebook, steps
        self._answers = {s for s in steps if getattr(s.statement, "name", "") in answers}
        self._teachers_cells = {s.cell.number for s in steps if s.tasks or s.questions}
        self._makers: dict[str, list[Step]] = {}  # of each name's value, at the step in hand
        self._behind: dict[Step, set[Step]] = {}
        self._judges: dict[str, tuple[ast.expr, set[Step]]] = {}
        self._secret, self._shared = set[Step](), set[Step]()
        self._listed = set[Step]()  # the secret ones that no judge may share
        self._holders = set[Step]()  # of the arguments with which a hidden case is tried
        self._for_the_answers = set[Step]()
        for step in steps:
            self._follow(step)
        self._note_what_the_answers_need()
        self.gone = self._steps_to_cut()

    def _follow(self, step: Step) -> None:
        self._behind[step] = self._made_from(names_read_by(step.statement))
        if step.tasks or checked_by(step.statement):
            self._note_what_the_answers_need()
        for task in step.tasks:
            self._note_the_options(step, task)
        if step.questions:
            self._secret |= self._behind[step]
        for name in step.changes:
            self._makers[name] = [*self._makers.get(name, []), step]
        self._makers |= {name: [step] for name in step.sets}

    def _made_from(self, names: Iterable[str]) -> set[Step]:
        """The steps behind these names, as things stand. What is behind an answer stays its own."""
        found, waiting = set[Step](), [s for name in names for s in self._makers.get(name, [])]
        while waiting:
            if (step := waiting.pop()) in found:
                continue
            found.add(step)
            if step not in self._answers:
                waiting += self._behind[step]
                if any(isinstance(n, Definition | ast.Lambda) for n in ast.walk(step.statement)):
                    late = names_read_by(step.statement)  # which are looked up when it is called
                    waiting += [each for name in late for each in self._makers.get(name, [])]
        return found

    def _note_what_the_answers_need(self) -> None:
        names = (name for step in self._answers for name in names_read_by(step.statement))
        self._for_the_answers |= self._made_from(names)

    def _note_the_options(self, step: Step, task: Task) -> None:
        options = self._options_of(step, task)
        behind = {key: self._made_from(names_read_by(each)) for key, each in options.items()}
        public = {each for key in _PUBLIC for each in behind.get(key, ())}
        self._secret |= self._behind[step] - public
        for key in options.keys() - {*_PUBLIC}:
            self._secret |= behind[key]
            self._listed |= self._makers_of(options[key]) if key == "generate" else behind[key]
        versions = [each.function for each in task.examples if isinstance(each, Right | Broken)]
        self._shared |= self._made_from(each.__name__ for each in versions)
        if judge := options.get("judge"):
            self._judges[task.name] = judge, behind["judge"]
            self._secret |= self._makers_of(judge) if isinstance(judge, ast.Name) else set()

    def _makers_of(self, node: ast.expr) -> set[Step]:
        return {step for name in names_read_by(node) for step in self._makers.get(name, [])}

    def _options_of(self, step: Step, task: Task) -> dict[str | None, ast.expr]:
        """The expressions in its call: the widest on its line. None, if a helper made the call."""
        is_here = task.place.file == filename_of(self._notebook, step.cell)
        for node in ast.walk(step.statement) if is_here else ():
            if isinstance(node, ast.Call) and node.lineno <= task.place.line <= (
                node.end_lineno or 0
            ):
                if any(isinstance(each, ast.Starred) for each in node.args):
                    return {each.arg: each.value for each in node.keywords}
                named = {each.arg: each.value for each in node.keywords}
                return dict(zip(_BY_POSITION, node.args, strict=False)) | named
        return {}

    def _steps_to_cut(self) -> dict[Step, set[str]]:
        """Each with the private names that are the reason."""
        needed = self._answers | self._for_the_answers
        secret = self._secret - needed - self._shared
        tries = {step for step in self._steps if self._tries_a_hidden_case(step)}
        tries |= {step for step in self._steps if self._behind[step] & secret and not step.tasks}
        others = (step for step in self._steps if step not in tries and not step.tasks)
        # Such as a second solution, to compare with. What holds a hidden case goes in any event.
        for_the_tries = {each for step in tries for each in self._behind[step]}
        for_the_tries -= {
            each
            for step in others
            if step not in for_the_tries | secret
            for each in self._behind[step]
        }
        secret |= (tries | for_the_tries | self._holders) - needed - self._shared
        private = {step for step in self._steps if self._is_private(step, secret)}
        gone = {step: step.sets | step.changes for step in private}
        for step in self._steps:
            reasons = (
                set()
                if step in needed or checked_by(step.statement)
                else self._behind[step] & private
            )
            if reasons or step.cell.is_solution_only:
                names = {name for each in reasons for name in each.sets}
                gone[step] = names & names_read_by(step.statement) or names
        return gone

    def _is_private(self, step: Step, secret: set[Step]) -> bool:
        statement = step.statement
        if step in self._answers or _only_fetches(statement) or checked_by(statement):
            return False
        if step.cell.is_solution_only or imports_the_author(statement):
            return True
        if step.cell.number in self._teachers_cells:
            is_a_helper = isinstance(statement, Definition) and not step.cell.has_markers
            return step not in self._for_the_answers or is_a_helper
        return step in secret

    def _tries_a_hidden_case(self, step: Step) -> bool:
        """With arguments that are written out, there or in a variable or a loop."""
        names = {name for each in self._answers for name in each.sets}
        found = False
        for call in (node for node in ast.walk(step.statement) if isinstance(node, ast.Call)):
            if (name := getattr(call.func, "id", "")) not in names:
                continue
            arguments = [*call.args, *(each.value for each in call.keywords)]
            tried = islice(product(*(_values_of(each, step) for each in arguments)), MOST_CASES)
            if any(_call_text(name, values) in self._hidden_calls for values in tried):
                found = True
                self._holders |= {s for s in self._behind[step] if s.sets & step.values.keys()}
        return found

    @cached_property
    def _hidden_calls(self) -> set[str]:
        tasks = [task for step in self._steps for task in step.tasks]
        hidden = {
            call
            for task in tasks
            for cases in [task.hidden, *(part.cases for part in task.parts)]
            for call in _calls_in(task, cases)
        }
        return hidden - {call for task in tasks for call in _calls_in(task, task.examples)}

    def cut(self, cell: SourceCell, text: str, with_helpers: bool = False) -> str:
        """What is left of its starter or its answer. Comments go too, since one may tell."""
        steps = [step for step in self._steps if step.cell is cell]
        gone = [step for step in steps if step in self.gone]
        if with_helpers:  # as a student might have written them
            gone = [
                s
                for s in gone
                if s not in self._for_the_answers or not isinstance(s.statement, Definition)
            ]
        if not gone:
            return "" if cell.is_solution_only and not steps else text
        stays = {ast.dump(step.statement) for step in steps if step not in gone}
        goes = {ast.dump(step.statement) for step in gone}
        names = {name for step in gone for name in step.sets}
        statements = parse_cell(text).body
        kept = [
            each
            for each in statements
            if ast.dump(each) in stays
            or not (ast.dump(each) in goes or names & {*names_set_by(each)})
        ]
        if not all(imports_the_author(step.statement) for step in gone):
            kept = [each for each in kept if not isinstance(each, ast.Pass)]  # which was a magic
            python = as_python(text)[0] if kept else ""
            return "\n".join(_text_of(each, python) for each in kept).rstrip()
        lines = text.split("\n")
        for each in reversed([each for each in statements if each not in kept]):
            place = slice(each.lineno - 1, each.end_lineno)
            lines[place] = [ast.unparse(other) for other in kept if other.lineno == each.lineno]
        return "\n".join(lines).strip("\n")

    def judge_of(self, name: str) -> str:
        """A program that sets `judge`."""
        if name not in self._judges:
            raise UserError("judge_not_named", name=name)
        judge, parts = self._judges[name]
        statements = [step.statement for step in self._steps if step in parts]
        lines = [ast.unparse(each) for each in statements if not imports_the_author(each)]
        return "\n".join(
            ["from __future__ import annotations", *lines, f"judge = {ast.unparse(judge)}"]
        )

    def refuse_a_secret_in_the_judge(self, name: str) -> None:
        """It goes to students."""
        for step in filter(self._judges.get(name, (None, set()))[1].__contains__, self._steps):
            if _only_fetches(step.statement) or imports_the_author(step.statement):
                continue
            is_given = ast.dump(step.statement) in map(ast.dump, parse_cell(step.cell.starter).body)
            if not is_given or step.tasks or step in self._listed - self._for_the_answers:
                secret = min(step.sets | step.changes)
                raise UserError("judge_uses_a_secret", name=name, secret=secret)

    def is_teachers(self, cell: SourceCell) -> bool:
        return cell.number in self._teachers_cells


def _values_of(argument: ast.expr, step: Step) -> list[Any]:
    """Those that it is known to have in this statement."""
    with suppress(ValueError, TypeError):
        return [ast.literal_eval(argument)]
    name = getattr(argument, "id", None)
    for node in ast.walk(step.statement):
        if isinstance(node, ast.For | ast.comprehension) and getattr(node.target, "id", "") == name:
            lists = _values_of(node.iter, step) if getattr(node.iter, "id", "") != name else []
            return [
                item
                for each in lists
                if isinstance(each, list | tuple)
                for item in each[:MOST_CASES]
            ]
    return [step.values[name]] if name in step.values else []


def _calls_in(task: Task, cases: Iterable[object]) -> Iterator[str]:
    for case in (each.case if isinstance(each, Raises) else each for each in cases):
        values = case if isinstance(case, tuple) else getattr(case, "arguments", {}).values()
        if values:
            yield _call_text(task.name, values)


def _call_text(name: str, values: Iterable[object]) -> str:
    return f"{name}({', '.join(map(repr, values))})"


def _text_of(statement: ast.stmt, python: str) -> str:
    """A definition as it was typed. Any other line might end in a comment, or hold two."""
    if not isinstance(statement, Definition):
        return ast.get_source_segment(python, statement) or ast.unparse(statement)
    return "\n".join([*python.split("\n")[first_line(statement) - 1 : statement.end_lineno], ""])
