"""A case that is a few lines of Python, for a class: one call cannot show that it remembers."""

import ast
import textwrap
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import CodeType
from typing import Any

from snake_lessons.checking.exercise import Case, Problem, Trial
from snake_lessons.checking.source import remember_source
from snake_lessons.checking.values import plain, same, written
from snake_lessons.game.grids import as_grids, is_blocks
from snake_lessons.locale import Message

_OURS = str(Path(__file__).with_name("example"))  # so that no error is blamed on these lines


@cache
def _compiled(line: str) -> CodeType:
    is_a_question = isinstance(ast.parse(line).body[0], ast.Expr) and not line.endswith(";")
    return compile(line, _OURS, "eval" if is_a_question else "exec")


class Script(Case):
    """The value of each expression is compared, unless its line ends with a semicolon."""

    def __init__(self, title: str, name: str, program: str) -> None:
        super().__init__(title)
        self._name = name
        self.lines = textwrap.dedent(program).strip().split("\n")

    def size(self) -> tuple[int, int]:
        return 0, 0  # the written ones go from simple to hard, and come before generated ones

    def apply(self, function: Callable[..., Any], arguments: dict[str, Any]) -> Any:
        names = {self._name: function}
        return [plain(eval(_compiled(line), names)) for line in self.lines]

    def text(self, name: str) -> str:
        return "\n".join(line.removesuffix(";") for line in self.lines)

    def up_to(self, index: int) -> "Script":
        return Script(self.title, self._name, "\n".join(self.lines[: index + 1]))

    def for_replay(self, function: Callable[..., Any]) -> Callable[..., Any]:
        *lines, last = self.text(self._name).split("\n")
        lines.append(f"return {last}" if isinstance(ast.parse(last).body[0], ast.Expr) else last)
        text = "def example():\n" + textwrap.indent("\n".join(lines), "    ") + "\n"
        names = {self._name: function}
        exec(remember_source(f"{_OURS}-{hash(text)}", text), names)
        return names["example"]


def _as_blocks(value: Any) -> Any:
    cells = value if isinstance(value, list) else []
    blocks = [{"position": cell, "colour": "seagreen"} for cell in cells]
    return blocks if is_blocks(blocks) else None


def by_each_line(trial: Trial) -> Problem | None:
    assert isinstance(trial.case, Script)
    pairs = zip(trial.expected.result, trial.got.result, strict=True)
    for index, (expected, got) in enumerate(pairs):
        if not same(expected, got):
            message = Message("wrong_last_line")
            ours, theirs = as_grids(_as_blocks(expected), _as_blocks(got))
            return Problem(
                message, ours, theirs, written(expected), written(got), case=trial.case.up_to(index)
            )
    return None
