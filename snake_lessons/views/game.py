"""One game in progress, driven by a student's functions. It knows nothing of widgets."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from types import FunctionType
from typing import Any, NamedTuple

from snake_lessons.board import DIRECTIONS, Board, Position, heading, snake_positions
from snake_lessons.checking.faults import Fault
from snake_lessons.checking.seam import guarded
from snake_lessons.views import expecting

POINTS_PER_FOOD = 10
RESULTS = ("moved", "ate", "crashed", "won")
STATES = ("start", "playing", "paused", "crashed", "won", "quit")
PRINTED_LINES = 6
MAX_KEYS = 32
REWIND_MOVES = 50


class Rules(NamedTuple):
    """`new_game` gives a board, or an object with a `wall`, a `snake` and a `food`."""

    new_game: Callable[[], Any]
    steer: Callable[[str, list[str]], str]
    tick: Callable[[Any, str], str]
    score: Callable[[int, str, int], int] | None = None
    worth: Callable[[], int] | None = None
    delay: Callable[[int], float] | None = None
    screen: Callable[[str, int], str] | None = None
    control: Callable[[str, str], str] | None = None
    changed: Callable[[Board, Board], list[Position]] | None = None


class Turn(NamedTuple):
    """A board as it stood, with the keys and the move that came next."""

    board: Board
    keys: list[str]
    direction: str


@dataclass(frozen=True)
class _Now:
    board: Board
    direction: str = "up"
    result: str = "moved"
    score: float = 0
    worth: float = POINTS_PER_FOOD
    delay: float | None = None
    changed: list[Position] | None = None


class Game:
    """After a fault the picture is as it was before the tick, so that it can be looked at."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.keys: deque[str] = deque(maxlen=MAX_KEYS)
        self.printed: deque[str] = deque(maxlen=PRINTED_LINES)
        self.history: deque[Turn] = deque(maxlen=REWIND_MOVES)
        self.fault: Fault | None = None
        self.objects: Any = None  # the student's own game, if it is not a board
        self.now: _Now = self._run(self._first) or _Now([])

    @property
    def board(self) -> Board:
        return self.now.board

    @property
    def over(self) -> bool:
        return self.now.result in ("crashed", "won", "quit")

    @property
    def outdated(self) -> str | None:
        """The name of a function that has been changed and run since the game was made."""
        for function in self.rules:
            if isinstance(function, FunctionType) and function.__name__ == function.__qualname__:
                now = function.__globals__.get(function.__name__)
                if isinstance(now, FunctionType) and now.__code__ != function.__code__:
                    return function.__name__
        return None

    def quit(self) -> None:
        self.now = replace(self.now, result="quit")

    def advance(self) -> None:
        self.fault = None
        if after := self._run(self._next):
            self.history.append(Turn(self.board, list(self.keys), after.direction))
            self.now = after
            self.keys.clear()

    def screen_for(self, state: str) -> str:
        if not (screen := self.rules.screen) or self.fault:
            return ""
        return self._run(lambda: expecting.text(screen, state, self.now.score)) or ""

    def state_after(self, state: str, key: str) -> str:
        return self._run(lambda: expecting.one_of(STATES, self.rules.control, state, key)) or state

    def _run(self, call: Callable[[], Any]) -> Any:
        outcome = guarded(call, may_repeat=not self.objects)  # a board is ticked on a copy
        self.printed.extend(outcome.printed.splitlines())
        self.fault = outcome.fault or self.fault
        return None if outcome.fault else outcome.result

    def _first(self) -> _Now:
        made = self.rules.new_game()
        self.objects = made if expecting.is_an_object(made) else None
        board = expecting.board_from(made, "new_game")
        return self._with_extras(_Now(board, heading(board)), has_new_food=True)

    def _next(self) -> _Now:
        rules, now = self.rules, self.now
        direction = expecting.one_of(DIRECTIONS, rules.steer, now.direction, list(self.keys))
        game = self.objects or [row[:] for row in now.board]
        result = expecting.one_of(RESULTS, rules.tick, game, direction)
        board = expecting.board_from(game, "tick")
        score = expecting.number(rules.score, now.score, result, now.worth) if rules.score else 0
        changed = expecting.positions(rules.changed, now.board, board) if rules.changed else None
        after = _Now(board, direction, result, score, now.worth, None, changed)
        return self._with_extras(after, has_new_food=result == "ate")

    def _with_extras(self, now: _Now, has_new_food: bool) -> _Now:
        if self.rules.worth and has_new_food:
            now = replace(now, worth=expecting.number(self.rules.worth))
        if self.rules.delay:
            length = len(snake_positions(now.board))
            now = replace(now, delay=expecting.delay(self.rules.delay, length))
        return now
