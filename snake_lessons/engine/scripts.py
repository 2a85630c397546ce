"""A case that is a few lines of Python, for a class: one call cannot show that it remembers."""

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

_OURS = str(Path(__file__).with_name("example"))  # so that no error is blamed on these lines


@cache
def _compiled(line: str) -> CodeType:
    return compile(line, _OURS, "eval" if Script.is_a_question(line) else "exec")


def _statements_in(program: str) -> list[str]:
    """A script's statements, without comments. Each keeps any semicolon that follows it."""
    lines = program.encode().split(b"\n")  # a node's columns count bytes
    return [
        (ast.get_source_segment(program, each) or "")
        + ";" * lines[(each.end_lineno or 1) - 1][each.end_col_offset :].lstrip().startswith(b";")
        for each in ast.parse(program).body
    ]


class Script(Case):
    """A few lines to run. Each expression's value is compared, unless a semicolon follows it.

    `name` is the exercise's. The lines may use the other names of the answer's notebook too.
    """

    def __init__(self, title: str, program: str, name: str = "") -> None:
        super().__init__(title)
        self.name = name
        self.lines = _statements_in(program := textwrap.dedent(program).strip())
        tree = ast.parse(program)
        mentioned = {each.id for each in ast.walk(tree) if isinstance(each, ast.Name)}
        self.needs = sorted(mentioned - {*names_set_by(tree), *vars(builtins)})

    def size(self) -> tuple[int, int]:
        return 0, 0  # the written ones go from simple to hard, and come before generated ones

    def _names(self, function: Callable[..., Any]) -> dict[str, Any]:
        """The names that the lines may use. A notebook's variable called `list` is left out."""
        home = next((each.__globals__ for each in functions_in(function)), {})
        return {name: home[name] for name in self.needs if name in home} | {self.name: function}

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
        shorter.lines, shorter.may_stop = lines, False
        return shorter

    def up_to(self, index: int) -> "Script":
        return self.with_lines(self.lines[: index + 1])

    def for_replay(self, function: Callable[..., Any]) -> Callable[..., Any]:
        *lines, last = (line.removesuffix(";") for line in self.lines)
        lines.append(f"return {last}" if isinstance(ast.parse(last).body[0], ast.Expr) else last)
        text = "def example():\n" + textwrap.indent("\n".join(lines), "    ") + "\n"
        names = self._names(function)
        exec(remember_source(f"{_OURS}-{hash(text)}", text), names)
        return names["example"]  # type: ignore[no-any-return]


def by_each_line(trial: Trial) -> Problem | None:
    """Judge a script. It is shown only as far as the first line whose value is wrong."""
    assert isinstance(trial.case, Script)
    pairs = zip(trial.expected.result, trial.got.result, strict=True)
    for index, (expected, got) in enumerate(pairs):
        if not same(expected, got):
            message = Message("wrong_last_line")
            ours, theirs = trial.case.pictures.grids_for_a_script(expected, got)
            return Problem(
                message, ours, theirs, written(expected), written(got), case=trial.case.up_to(index)
            )
    return None
