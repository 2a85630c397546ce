"""Tests a class with a script of a few lines, since one call cannot show what an object keeps.

A line that is an expression, such as `stack.pop()`, is a question: its value must be the model's.
"""

import ast
import builtins
import copy
import textwrap
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import CodeType
from typing import Any

from snake_lessons.engine.exercise import Case, Problem, Trial
from snake_lessons.engine.source import functions_in, names_set_by, remember_source
from snake_lessons.engine.values import plain, same, written
from snake_lessons.locale import Message

# Scripts are compiled as a file of this package, so that no error is blamed on their lines.
_SCRIPT_FILE = str(Path(__file__).with_name("example"))


@cache
def _compiled(line: str) -> CodeType:
    return compile(line, _SCRIPT_FILE, "eval" if Script.is_a_question(line) else "exec")


def _statements_in(program: str) -> list[str]:
    """A script's statements, without comments. Each keeps any semicolon that follows it."""
    lines = program.encode().split(b"\n")  # a node's columns count bytes
    statements = []
    for node in ast.parse(program).body:
        text = ast.get_source_segment(program, node) or ""
        rest_of_line = lines[(node.end_lineno or 1) - 1][node.end_col_offset :]
        statements.append(f"{text};" if rest_of_line.lstrip().startswith(b";") else text)
    return statements


class Script(Case):
    """A few lines to run. Each expression's value is compared, unless a semicolon follows it.

    `name` is the exercise's. The lines may use the other names of the answer's notebook too.
    """

    def __init__(self, title: str, program: str, name: str = "") -> None:
        super().__init__(title)
        self.name = name
        program = textwrap.dedent(program).strip()
        self.lines = _statements_in(program)
        tree = ast.parse(program)
        mentioned = {each.id for each in ast.walk(tree) if isinstance(each, ast.Name)}
        self.needs = sorted(mentioned - {*names_set_by(tree), *vars(builtins)})

    def size(self) -> tuple[int, int]:
        return 0, 0  # so scripts stay in the order in which they were written

    def _names(self, function: Callable[..., Any]) -> dict[str, Any]:
        """The names that the lines may use. A notebook's variable called `list` is left out."""
        notebook = next((each.__globals__ for each in functions_in(function)), {})
        needed = {name: notebook[name] for name in self.needs if name in notebook}
        return needed | {self.name: function}

    def apply(self, function: Callable[..., Any], arguments: dict[str, Any]) -> Any:
        names = self._names(function)
        return [plain(eval(_compiled(line), names)) for line in self.lines]

    def text(self, name: str) -> str:
        return "\n".join(line.removesuffix(";") for line in self.lines)

    @staticmethod
    def is_a_question(line: str) -> bool:
        return isinstance(ast.parse(line).body[0], ast.Expr) and not line.endswith(";")

    def with_lines(self, lines: list[str]) -> "Script":
        shorter = copy.copy(self)
        shorter.lines = lines
        shorter.may_stop = False
        return shorter

    def up_to(self, index: int) -> "Script":
        return self.with_lines(self.lines[: index + 1])

    def for_replay(self, function: Callable[..., Any]) -> Callable[..., Any]:
        *lines, last = (line.removesuffix(";") for line in self.lines)
        lines.append(f"return {last}" if isinstance(ast.parse(last).body[0], ast.Expr) else last)
        text = "def example():\n" + textwrap.indent("\n".join(lines), "    ") + "\n"
        names = self._names(function)
        exec(remember_source(f"{_SCRIPT_FILE}-{hash(text)}", text), names)
        return names["example"]  # type: ignore[no-any-return]


def by_each_line(trial: Trial) -> Problem | None:
    """Judge a script. It is shown only as far as the first line whose value is wrong."""
    assert isinstance(trial.case, Script)
    pairs = zip(trial.expected.result, trial.got.result, strict=True)
    for index, (expected, got) in enumerate(pairs):
        if not same(expected, got):
            expected_grid, got_grid = trial.case.pictures.grids_for_a_script(expected, got)
            problem = Problem(Message("wrong_last_line"), expected_grid, got_grid)
            problem.expected_text, problem.got_text = written(expected), written(got)
            problem.case = trial.case.up_to(index)
            return problem
    return None
