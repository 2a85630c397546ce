"""What an exercise is made of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from snake_lessons.board import parse_board
from snake_lessons.checking.values import plain
from snake_lessons.grids import Grid, is_grid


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
    result = function(*arguments.values())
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

    @property
    def name(self) -> str:
        return self.model.__name__
