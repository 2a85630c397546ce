"""What an exercise is made of."""

import ast
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from snake_lessons.board import parse_board
from snake_lessons.checking.faults import Fault
from snake_lessons.checking.source import parse_cell, source_of
from snake_lessons.checking.values import plain, written
from snake_lessons.grids import Grid, is_blocks, is_grid


def call_text(name: str, arguments: dict[str, Any]) -> str:
    shown = (
        parameter if callable(value) or is_grid(value) or is_blocks(value) else written(value, 160)
        for parameter, value in arguments.items()
    )
    return f"{name}({', '.join(shown)})"


class Case:
    """One call to try. Arguments are in call order, and a board may be a text picture.

    An argument that is a class or a function is called to make a fresh value each time.
    """

    def __init__(self, title: str, **arguments: Any) -> None:
        if isinstance(arguments.get("board"), str):
            arguments["board"] = parse_board(arguments["board"])
        self.title = title
        self.arguments = arguments

    def fresh_arguments(self) -> dict[str, Any]:
        return {
            name: value() if callable(value) else plain(value)
            for name, value in self.arguments.items()
        }

    def apply(self, function: Callable[..., Any], arguments: dict[str, Any]) -> Any:
        return function(*arguments.values())

    def text(self, name: str) -> str:
        return call_text(name, self.arguments)

    def for_replay(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """The function that takes this case's arguments."""
        return function

    def size(self) -> tuple[int, int]:
        """Orders cases from the easiest to read: by board area, then by the other arguments."""
        area = rest = 0
        for value in self.arguments.values():
            if is_grid(value):
                area += len(value) * len(value[0])
            elif isinstance(value, list):
                rest += len(value)
            elif isinstance(value, int | tuple) and "board" not in self.arguments:
                rest += sum(value) if isinstance(value, tuple) else value
        return area, rest


@dataclass(frozen=True)
class Call:
    """What a function returned, and its arguments as it left them."""

    result: Any
    after: dict[str, Any]


def call(function: Callable[..., Any], case: Case) -> Call:
    arguments = case.fresh_arguments()
    result = case.apply(function, arguments)
    after = {
        name: value if callable(case.arguments[name]) else plain(value)
        for name, value in arguments.items()
    }
    return Call(plain(result), after)


@dataclass(frozen=True)
class Trial:
    """One case, run by the student's answer and by the model."""

    case: Case
    answer: Callable[..., Any]
    namespace: dict[str, Any]
    got: Call
    expected: Call

    @property
    def before(self) -> dict[str, Any]:
        return self.case.arguments


@dataclass(frozen=True)
class Problem:
    """What was wrong, with what to set side by side: two grids, two texts, or both."""

    message: str
    expected_grid: Grid | None = None
    got_grid: Grid | None = None
    expected_text: str | None = None
    got_text: str | None = None
    kind: str = ""  # set by a judge that has already named the mistake in its message
    case: Case | None = None  # a smaller case than the one tried, which shows it better
    fault: Fault | None = None  # an error in one of the judge's own calls, on that case


Judge = Callable[[Trial], Problem | None]


@dataclass(frozen=True)
class Exercise:
    """`judge` sees every case. `review` looks once more at an answer that passed them all."""

    model: Callable[..., Any]
    cases: Sequence[Case]
    generate: Callable[[Random], Case] | None
    judge: Judge
    hints: Sequence[str]
    review: Callable[[Callable[..., Any]], Problem | None] | None = None
    starter: str = ""  # where the student is given broken code to mend, and not `...`

    @property
    def name(self) -> str:
        return self.model.__name__

    @property
    def keyword(self) -> str:
        return "class" if isinstance(self.model, type) else "def"

    def is_starter(self, definition: ast.AST) -> bool:
        given = parse_cell(self.starter).body
        return bool(given) and ast.dump(definition) == ast.dump(given[0])

    def is_still_broken(self, answer: object) -> bool:
        return bool(self.starter) and any(
            map(self.is_starter, parse_cell(source_of(answer) or "").body)
        )
