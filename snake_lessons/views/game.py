"""One game in progress, driven by a student's functions. It knows nothing of widgets."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from snake_lessons.board import DIRECTIONS, Board, heading
from snake_lessons.checking.faults import Fault
from snake_lessons.checking.guard import guarded
from snake_lessons.checking.values import plain, written
from snake_lessons.grids import MAX_SIDE, is_grid

POINTS_PER_FOOD = 10
RESULTS = ("moved", "ate", "crashed", "won")
PRINTED_LINES = 6
MAX_KEYS = 32
REWIND_MOVES = 50


@dataclass(frozen=True)
class Rules:
    new_game: Callable[[], Board]
    steer: Callable[[str, list[str]], str]
    tick: Callable[[Board, str], str]


@dataclass(frozen=True)
class Turn:
    """A board as it stood, with the keys and the move that came next."""

    board: Board
    keys: list[str]
    direction: str


class Game:
    """After a fault the game is as it was before the tick, so that it can be looked at."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.board: Board = []
        self.direction = "up"
        self.result = "moved"
        self.score = 0
        self.keys: deque[str] = deque(maxlen=MAX_KEYS)
        self.printed: deque[str] = deque(maxlen=PRINTED_LINES)
        self.history: deque[Turn] = deque(maxlen=REWIND_MOVES)
        self.fault: Fault | None = None
        board = self._run(self._first_board)
        if board:
            self.board, self.direction = board, heading(board)

    @property
    def over(self) -> bool:
        return self.result in ("crashed", "won")

    def advance(self) -> None:
        if after := self._run(self._next_state):
            self.history.append(Turn(self.board, list(self.keys), after[1]))
            self.board, self.direction, self.result = after
            self.keys.clear()
            if self.result in ("ate", "won"):
                self.score += POINTS_PER_FOOD

    def _run(self, call: Callable[[], Any]) -> Any:
        outcome = guarded(call)
        self.printed.extend(outcome.printed.splitlines())
        self.fault = outcome.result if isinstance(outcome.result, Fault) else outcome.fault
        return None if self.fault else outcome.result

    def _first_board(self) -> Board | Fault:
        return _drawable(self.rules.new_game(), "new_game")

    def _next_state(self) -> tuple[Board, str, str] | Fault:
        direction = plain(self.rules.steer(self.direction, list(self.keys)))
        if direction not in list(DIRECTIONS):
            return Fault(
                f"steer returned {written(direction)}.",
                'It should return "up", "down", "left" or "right".',
            )
        copy = [row[:] for row in self.board]
        result = plain(self.rules.tick(copy, direction))
        if result not in RESULTS:
            return Fault(
                f"tick returned {written(result)}.",
                'It should return "moved", "ate", "crashed" or "won".',
            )
        board = _drawable(copy, "tick")
        return board if isinstance(board, Fault) else (board, direction, result)


def _drawable(board: Any, function: str) -> Board | Fault:
    if not is_grid(board) or len({len(row) for row in board}) != 1:
        return Fault(
            f"After {function} there is no board to draw.",
            f"A board is a list of rows of equal length, {MAX_SIDE} by {MAX_SIDE} cells at most.",
        )
    if all({int}.issuperset(map(type, row)) for row in board):
        return list(board)
    for y, row in enumerate(plain(board)):
        for x, cell in enumerate(row):
            if type(cell) is not int:
                return Fault(
                    f"After {function}, board[{y}][{x}] holds {written(cell)}.",
                    "Every cell should hold a whole number.",
                )
    return list(plain(board))
