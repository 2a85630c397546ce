"""One game in progress, driven by a student's functions. It knows nothing of widgets.

Each function's answer is checked before it is used. A wrong one pauses the game, and is explained.
"""

import math
from collections import deque
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from itertools import chain, cycle
from numbers import Real
from types import FunctionType
from typing import Any, NamedTuple

from snake_lessons.board import (
    DIRECTIONS,
    EMPTY,
    FOOD,
    HEAD,
    WALL,
    Board,
    Position,
    heading,
    snake_positions,
)
from snake_lessons.engine.calls import Stopped, guarded
from snake_lessons.engine.faults import Fault
from snake_lessons.engine.pictures import MAX_SIDE, is_grid
from snake_lessons.engine.source import signature_of
from snake_lessons.engine.values import plain, written
from snake_lessons.locale import Message
from snake_lessons.snake.look import Theme, theme_from

POINTS_PER_FOOD = 10
RESULTS = ("moved", "ate", "crashed", "won")
STATES = ("start", "playing", "paused", "crashed", "won", "quit")
ARROW_KEYS = ("ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight")
STEERING_LETTERS = {"up": "w", "down": "s", "left": "a", "right": "d"}
PRINTED_LINES = 6  # the latest ones are shown beside the board
MAX_KEYS = 32  # between two moves
REWIND_MOVES = 50
SHORTEST_DELAY, USUAL_DELAY, LONGEST_DELAY = 10, 500, 10_000  # milliseconds between moves
LONGEST_TEXT, LARGEST_NUMBER = 500, 10**15


class Rules(NamedTuple):
    """The functions that a game is played with. Those after `tick` are extras.

    `new_game` gives a board, or an object with a `wall`, a `snake` and a `food`.
    """

    new_game: Callable[[], Any]
    steer: Callable[[str, list[str]], str]  # from the last move and the keys, the next move
    tick: Callable[[Any, str], str]  # makes that move, and gives one of RESULTS
    score: Callable[[int, str, int], int] | None = None  # from the score, result and food's worth
    worth: Callable[[], int] | None = None  # the points for a new food
    delay: Callable[[int], float] | None = None  # from the snake's length
    screen: Callable[[str, int], str] | None = None  # the text over the board, by state and score
    control: Callable[[str, str], str] | None = None  # from one of STATES and a key, the next state
    changed: Callable[[Board, Board], list[Position]] | None = None  # the cells to repaint
    status: Callable[[Any, int], str] | None = None  # a line of text, from the board and the score
    keys: Mapping[str, Callable[[Any], object]] = {}  # what each of the student's own keys does

    @property
    def functions(self) -> list[Any]:
        return [*filter(callable, self), *self.keys.values()]

    def own_key(self, key: str) -> Callable[[Any], object] | None:
        """The function for one of the student's own keys, with Caps Lock on or off."""
        return self.keys.get(key) or self.keys.get(key.swapcase())


class Options(NamedTuple):
    """All that one call of `play` asked for."""

    rules: Rules
    theme: Theme
    delay: float
    numbers: bool = False
    wipe: bool = False


def options_from(functions: dict[str, Any], delay: Any, colours: Any, keys: Any) -> Options:
    """Check what a student has given to `play`. `functions` are fields of the Rules."""
    if callable(delay):
        functions, delay = functions | {"delay": delay}, USUAL_DELAY
    for name, function in functions.items():
        if not callable(function):
            raise TypeError(Message("play_needs_a_function", name=name))
    if not isinstance(delay, Real) or not SHORTEST_DELAY <= float(delay) <= LONGEST_DELAY:
        limits = {"least": SHORTEST_DELAY, "most": LONGEST_DELAY}
        raise ValueError(Message("wrong_delay", delay=delay, **limits))
    if not isinstance(keys, Mapping) or not all(map(callable, keys.values())):
        raise TypeError(Message("keys_not_a_table"))
    for key in keys:
        is_one_sign = isinstance(key, str) and len(key) == 1 and "!" <= key <= "~"
        if not is_one_sign and key not in ARROW_KEYS:
            raise ValueError(Message("no_such_game_key", key=written(key)))
    if "status" in functions:
        _insist_on_parameters(functions["status"], "board", "score")
    for function in keys.values():
        _insist_on_parameters(function, "board")
    return Options(Rules(**functions, keys=dict(keys)), theme_from(colours), float(delay))


def _insist_on_parameters(function: Any, *parameters: str) -> None:
    try:
        signature_of(function).bind(*parameters)
    except TypeError:
        name, listed = getattr(function, "__name__", "?"), ", ".join(parameters)
        raise TypeError(Message("play_calls_it_with", name=name, parameters=listed)) from None


def steering_key(direction: str, own_keys: Collection[str]) -> str:
    """The key that turns the snake this way: its arrow, unless the student's game has taken it."""
    arrow = f"Arrow{direction.title()}"
    return STEERING_LETTERS[direction] if arrow in own_keys else arrow


class Turn(NamedTuple):
    """A board as it stood, with the keys and the move that came next."""

    board: Board
    keys: list[str]
    direction: str


@dataclass(frozen=True)
class _Now:
    """How things stand after one move. The next move makes a new one, or else changes nothing."""

    board: Board
    direction: str = "up"
    result: str = "moved"
    score: float = 0
    worth: float = POINTS_PER_FOOD
    delay: float | None = None
    changed: list[Position] | None = None
    status: str = ""


class Game:
    """The state of one game. After an error or an endless loop, the board stays as it was."""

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
        for function in self.rules.functions:  # only those at the top of a cell count
            if isinstance(function, FunctionType) and function.__name__ == function.__qualname__:
                now = function.__globals__.get(function.__name__)
                if isinstance(now, FunctionType) and now.__code__ != function.__code__:
                    return function.__name__
        return None

    def quit(self) -> None:
        self.now = replace(self.now, result="quit")

    def advance(self) -> None:
        """Make one move, with the keys that have been pressed since the last."""
        self.fault = None
        if after := self._run(self._next):
            self.history.append(Turn(self.board, list(self.keys), after.direction))
            self.now = after
            self.keys.clear()

    def screen_for(self, state: str) -> str:
        if not (screen := self.rules.screen) or self.fault:
            return ""
        return self._run(lambda: _ask_for_text(screen, state, self.now.score)) or ""

    def state_after(self, state: str, key: str) -> str:
        return self._run(lambda: _ask_for_one_of(STATES, self.rules.control, state, key)) or state

    def _run(self, call: Callable[[], Any]) -> Any:
        """Run the student's code within the limits. After a fault, keep that and return None."""
        outcome = guarded(call, may_repeat=not self.objects)  # a board is ticked on a copy
        self.printed.extend(outcome.printed.splitlines())
        self.fault = outcome.fault or self.fault
        return None if outcome.fault else outcome.result

    def _first(self) -> _Now:
        made = self.rules.new_game()
        self.objects = made if is_an_object(made) else None
        board = board_from(made, "new_game")
        return self._with_extras(_Now(board, heading(board)), has_new_food=True)

    def _next(self) -> _Now:
        rules, now = self.rules, self.now
        game = self.objects or [row[:] for row in now.board]
        for function in filter(None, map(rules.own_key, self.keys)):
            function(game)
        steering = [key for key in self.keys if not rules.own_key(key)]
        direction = _ask_for_one_of(DIRECTIONS, rules.steer, now.direction, steering)
        result = _ask_for_one_of(RESULTS, rules.tick, game, direction)
        board = board_from(game, "tick")
        score = _ask_for_number(rules.score, now.score, result, now.worth) if rules.score else 0
        changed = _ask_for_positions(rules.changed, now.board, board) if rules.changed else None
        after = _Now(board, direction, result, score, worth=now.worth, changed=changed)
        return self._with_extras(after, has_new_food=result == "ate")

    def _with_extras(self, now: _Now, has_new_food: bool) -> _Now:
        """Add what new food is worth, the delay and the status, if there are functions for them."""
        if self.rules.worth and has_new_food:
            now = replace(now, worth=_ask_for_number(self.rules.worth))
        if self.rules.delay:
            length = len(snake_positions(now.board))
            now = replace(now, delay=_ask_for_delay(self.rules.delay, length))
        if self.rules.status:
            game = self.objects or [row[:] for row in now.board]
            now = replace(now, status=_ask_for_text(self.rules.status, game, now.score))
        return now


def unplayable(what_happened: Message, wanted: Message) -> Stopped:
    """The error that pauses a game, with what happened and what was wanted."""
    return Stopped(Fault(what_happened, wanted, kind=wanted.kind))


def _asked(
    function: Any, arguments: Any, is_right: Callable[[Any], object], wanted: Message
) -> Any:
    """Call one of the student's functions, and insist on an answer that can be used."""
    value = plain(function(*arguments))
    if not is_right(value):
        name = getattr(function, "__name__", "?")
        raise unplayable(Message("returned", name=name, value=written(value)), wanted)
    return value


def _ask_for_one_of(choices: Collection[str], function: Any, *arguments: Any) -> str:
    *most, last = (f'"{choice}"' for choice in choices)
    wanted = Message("wanted_one_of", most=", ".join(most), last=last)
    return str(_asked(function, arguments, lambda value: value in list(choices), wanted))


def _ask_for_text(function: Any, *arguments: Any) -> str:
    wanted = Message("wanted_a_text")
    text = _asked(function, arguments, lambda value: isinstance(value, str), wanted)
    return str(text)[:LONGEST_TEXT]


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < LARGEST_NUMBER and math.isfinite(value)


def _ask_for_number(function: Any, *arguments: Any) -> Any:
    return _asked(function, arguments, _is_number, Message("wanted_a_number"))


def _ask_for_delay(function: Any, length: int) -> Any:
    def is_right(value: Any) -> bool:
        return _is_number(value) and SHORTEST_DELAY <= value <= LONGEST_DELAY

    wanted = Message("wanted_a_delay", least=SHORTEST_DELAY, most=LONGEST_DELAY)
    return _asked(function, [length], is_right, wanted)


def _is_on(board: Board, cell: Any) -> bool:
    if not isinstance(cell, tuple) or list(map(type, cell)) != [int, int]:
        return False
    return bool(0 <= cell[0] < len(board[0]) and 0 <= cell[1] < len(board))


def _are_on(board: Board, cells: Any) -> bool:
    return isinstance(cells, list) and all(_is_on(board, cell) for cell in cells)


def _ask_for_positions(function: Any, before: Board, after: Board) -> list[Position]:
    wanted = Message("wanted_positions")
    copies = [row[:] for row in before], [row[:] for row in after]
    return list(_asked(function, copies, lambda cells: _are_on(after, cells), wanted))


def is_an_object(game: Any) -> bool:
    """Is it one of lesson 8's games, and not a board?"""
    return hasattr(game, "__dict__") and not isinstance(game, list)


def board_from(game: Any, function: str) -> Board:
    """The board of a game that `function` has just made or changed, if it can be drawn."""
    board = _objects_as_a_board(game) if is_an_object(game) else game
    if not is_grid(board) or len({len(row) for row in board}) != 1:
        wanted = Message("what_a_board_is", most=MAX_SIDE)
        raise unplayable(Message("no_board", function=function), wanted)
    if all({int}.issuperset(map(type, row)) for row in board):  # the quick way, for every move
        return list(board)
    for y, row in enumerate(plain(board)):
        for x, cell in enumerate(row):
            if type(cell) is not int:
                raise unplayable(
                    Message("not_a_cell", function=function, y=y, x=x, value=written(cell)),
                    Message("what_a_cell_is"),
                )
    return list(plain(board))


def _objects_as_a_board(game: Any) -> Board:
    """Draw lesson 8's game of objects as a board."""
    wall, cells, food = game.wall, game.snake.cells(), game.food.position
    if not 0 < wall.width <= MAX_SIDE or not 0 < wall.height <= MAX_SIDE:
        return []
    columns, rows = range(wall.width), range(wall.height)
    board = [[WALL if wall.blocks((x, y)) else EMPTY for x in columns] for y in rows]
    if not _are_on(board, cells) or not _are_on(board, [food] if food else []):
        raise unplayable(Message("cannot_be_drawn"), Message("what_can_be_drawn"))
    if food:
        board[food[1]][food[0]] = FOOD
    # 1000 means food, so the numbers of a very long snake start again: 998, 999, 3, 4.
    numbers = chain([HEAD], cycle(range(HEAD + 1, FOOD)))
    for (x, y), number in zip(cells, numbers, strict=False):
        board[y][x] = number
    return board
