"""The race's rules and standings. A pilot is a function from a board to a direction.

The real game is kept here, in a `Run`. A pilot sees only copies of the board, so it cannot cheat.
"""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from snake_lessons.board import DIRECTIONS, EMPTY, FOOD, HEAD, WALL, Board, Position, neighbour
from snake_lessons.engine.calls import guarded
from snake_lessons.engine.faults import Fault
from snake_lessons.engine.values import plain, written
from snake_lessons.locale import Message, _

SIDE = 12
START_LENGTH = 5
LAPS_WITHOUT_FOOD = 3  # the zigzag needs at most one lap of the board

Pilot = Callable[[Board], str]


class Track(NamedTuple):
    """A game to race. The snake starts in the top row, with its tail at (1, 1), going right."""

    seed: int
    width: int = SIDE
    height: int = SIDE


class Run:
    """One game. `ending` is empty until it is "won", "crashed", "circled" or "stopped"."""

    def __init__(self, track: Track) -> None:
        self.track, self.ending, self.foods = track, "", 0
        self.moves: list[str] = []
        self.meals: list[int] = []  # after how many moves each food was eaten
        self.every_food: list[Position] = []
        length = min(START_LENGTH, track.width - 2)
        self.snake = deque((x, 1) for x in range(length, 0, -1))  # head first
        self._inside = [
            (x, y) for y in range(1, track.height - 1) for x in range(1, track.width - 1)
        ]
        self._free = set(self._inside).difference(self.snake)
        self._random, self._hungry_for = Random(track.seed), 0
        self.food = self.new_food()

    def new_food(self) -> Position | None:
        choices = [cell for cell in self._inside if cell in self._free]
        if not choices:
            return None
        self.every_food.append(self._random.choice(choices))
        return self.every_food[-1]

    def board(self) -> Board:
        width, height = self.track.width, self.track.height
        inside = [[WALL, *[EMPTY] * (width - 2), WALL] for _row in range(height - 2)]
        board = [[WALL] * width, *inside, [WALL] * width]
        for number, (x, y) in enumerate(self.snake, HEAD):
            board[y][x] = number
        if self.food:
            board[self.food[1]][self.food[0]] = FOOD
        return board

    def move(self, direction: str) -> None:
        """Make one move: crash, eat and grow, or move on."""
        self.moves.append(direction)
        ahead = neighbour(self.snake[0], direction)
        if ahead not in self._free:  # even the cell that the tail is about to leave is not
            self.ending = "crashed"
            return
        self.snake.appendleft(ahead)
        self._free.remove(ahead)
        if ahead == self.food:
            self.foods += 1
            self._hungry_for = 0
            self.food = self.new_food()
            self.meals.append(len(self.moves))
            self.ending = "" if self.food else "won"
        else:
            self._free.add(self.snake.pop())
            self._hungry_for += 1
            if self._hungry_for >= LAPS_WITHOUT_FOOD * len(self._inside):
                self.ending = "circled"


def is_direction(value: object) -> bool:
    return type(value) is str and value in DIRECTIONS


@dataclass(frozen=True)
class Entrant:
    """One pilot's results. `trouble` says why a game had to be stopped, if one had."""

    name: str
    runs: Sequence[Run]
    trouble: str = ""

    @property
    def wins(self) -> int:
        return sum(run.ending == "won" for run in self.runs)

    @property
    def mean_foods(self) -> float:
        return sum(run.foods for run in self.runs) / len(self.runs)

    @property
    def mean_moves(self) -> float | None:
        """The mean number of moves in the games that it won."""
        moves = [len(run.moves) for run in self.runs if run.ending == "won"]
        return sum(moves) / len(moves) if moves else None

    @property
    def losses(self) -> str:
        endings = [run.ending for run in self.runs if run.ending != "won"]
        counts = {each: endings.count(each) for each in sorted(set(endings))}
        return ", ".join(
            Message("games_that_ended", count=count, ending=ending_in_words(each))
            for each, count in counts.items()
        )

    @property
    def lost_seeds(self) -> list[int]:
        return [run.track.seed for run in self.runs if run.ending != "won"]

    @property
    def merit(self) -> tuple[int, float, float]:
        """A key to sort by: most wins first, then fewest moves in them, then most food."""
        return -self.wins, self.mean_moves or 0, -self.mean_foods

    @property
    def row(self) -> list[str]:
        moves = "" if self.mean_moves is None else f"{self.mean_moves:.0f}"
        wins = Message("wins", wins=self.wins, games=len(self.runs))
        return [self.name, wins, moves, f"{self.mean_foods:.1f}", self.losses]


def ending_in_words(ending: str) -> str:
    return Message(f"ending_{ending}")


def columns() -> list[str]:
    """The titles for an entrant's row."""
    return [_("Pilot"), _("Wins"), _("Mean moves to win"), _("Mean foods"), _("Other games")]


def fly(
    pilot: Pilot, tracks: Sequence[Track], before_each: Callable[[int], None] = lambda number: None
) -> tuple[list[Run], Fault | None]:
    """Let a pilot play these games, and return them with its first fault. Each move is one call.

    After it has hung once, its other games are stopped unplayed.
    """
    runs = [Run(track) for track in tracks]
    faults: list[Fault] = []
    for number, run in enumerate(runs, 1):
        before_each(number)
        has_hung = any(fault.endless or fault.is_no_verdict for fault in faults)
        if not has_hung and (fault := play(pilot, run)):
            if fault.kind == "interrupted":
                raise KeyboardInterrupt
            faults.append(fault)
        run.ending = run.ending or "stopped"
    return runs, faults[0] if faults else None


def play(pilot: Pilot, run: Run) -> Fault | None:
    """Let a pilot play one game, until that ends or the pilot gives no direction."""
    while not run.ending:
        outcome = guarded(lambda: plain(pilot(run.board())))
        if outcome.fault:
            return outcome.fault
        if not is_direction(outcome.result):
            summary = Message("pilot_returned", value=written(outcome.result))
            return Fault(summary, Message("wanted_a_direction"), kind="pilot_returned")
        run.move(outcome.result)
    return None
