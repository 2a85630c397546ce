"""Tries out a student's own game: runs their tests, and has an automatic player play it.

No check can say whether a new rule is right, so a person marks it. `check("my_game")` shows the
student how the tryout goes, and the grader makes the same one for the marker.
"""

import inspect
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from time import process_time
from typing import Any, NamedTuple

from snake_lessons.board import (
    DIRECTIONS,
    EMPTY,
    FOOD,
    HEAD,
    Board,
    Position,
    cells_holding,
    neighbour,
)
from snake_lessons.engine.calls import guarded, isolated
from snake_lessons.engine.faults import Fault
from snake_lessons.engine.limits import is_too_much
from snake_lessons.engine.own_cases import in_a_fresh_folder
from snake_lessons.engine.pictures import Panel
from snake_lessons.engine.source import functions_in, is_unwritten, signature_of
from snake_lessons.locale import Joined, Message, kind_of
from snake_lessons.notebook.session import Session
from snake_lessons.notebook.supplies import files_beside
from snake_lessons.snake.game import Game, Options, steering_key
from snake_lessons.snake.grids import grid_text
from snake_lessons.snake.look import Theme

TEST_PREFIX, MOST_TESTS = "test_", 50
MOST_MOVES, MOST_GAMES = 200, 3  # in one film
STRAIGHT_MOVES = 25  # the last ones, which show what a wall does
MOVES_BETWEEN_KEYS = 12  # of the student's own
SHARE_FOR_A_FILM = 10  # times the processor time that one call is allowed
ROOM = 260  # pixels, for the picture under a check


class Frame(NamedTuple):
    """One moment of a game, and the student's own key that led to it, if any."""

    board: Board
    score: float
    status: str
    result: str
    key: str = ""
    moves: int = 0  # since this game began


class Film(NamedTuple):
    """What the automatic player saw. After a fault, the frames before it stay."""

    frames: list[Frame]
    theme: Theme = Theme()
    fault: Fault | None = None

    @property
    def moves(self) -> int:
        return sum(frame.moves > 0 for frame in self.frames)


@contextmanager
def _apart(namespace: dict[str, Any]) -> Iterator[None]:
    """Work on copies of the student's files, so that a tryout never sets their best score."""
    with in_a_fresh_folder(list(files_beside(Path.cwd()))), isolated(namespace, None):
        yield


def tests_in(namespace: dict[str, Any]) -> dict[str, Callable[..., Any]]:
    """The student's functions whose names begin with test_, here and in the modules they import."""
    homes = [namespace, *(vars(each) for each in namespace.values() if inspect.ismodule(each))]
    tests: dict[str, Callable[..., Any]] = {}
    for home in homes:
        prefix = "" if home is namespace else f"{home.get('__name__')}."
        for name, value in home.items():
            is_a_test = name.startswith(TEST_PREFIX) and inspect.isfunction(value)
            if is_a_test and functions_in(value) and value not in tests.values():
                tests[prefix + name] = value
    return dict(list(tests.items())[:MOST_TESTS])


def run_test(namespace: dict[str, Any], test: Callable[..., Any]) -> Fault | None:
    """Run one test, and return why it fails, or None if it passes."""
    if is_unwritten(test):
        return Fault(Message("test_is_empty"))
    if any(each.default is each.empty for each in signature_of(test).parameters.values()):
        return Fault(Message("test_has_parameters"))
    with _apart(namespace):
        outcome = guarded(test)
    return Fault(Message("test_returned_false")) if outcome.result is False else outcome.fault


def film_of(session: Session, namespace: dict[str, Any], name: str) -> Film:
    """Call the function that starts the student's game, and play what it hands to `play`."""
    start = namespace.get(name)
    if not callable(start) or is_unwritten(start):
        return Film([], fault=Fault(Message("no_game_yet", name=name)))
    given: list[Options] = []
    with _apart(namespace):
        session.on_play = given.append
        fault = guarded(start, may_repeat=False).fault
        session.on_play = None
        if fault or len(given) != 1:
            return Film([], fault=fault or Fault(Message("play_once", name=name, count=len(given))))
        return _filmed(given[0])


def _filmed(options: Options) -> Film:
    """Play until there are enough moves, with a new game after each of the first few ends."""
    frames: list[Frame] = []
    own_keys, began = cycle(options.rules.keys or [""]), process_time()
    for _ in range(MOST_GAMES):
        game, player, key = Game(options.rules), _AutomaticPlayer(), ""
        while not game.fault:
            now = game.now
            frames.append(Frame(now.board, now.score, now.status, now.result, key, player.moves))
            if len(frames) > MOST_MOVES or is_too_much(process_time() - began, SHARE_FOR_A_FILM):
                return Film(frames, options.theme)
            if game.over:
                break
            way = player.choose(game.board) or now.direction
            if len(frames) > MOST_MOVES - STRAIGHT_MOVES:
                way = now.direction
            key = "" if len(frames) % MOVES_BETWEEN_KEYS else next(own_keys)
            game.keys.extend(filter(None, [key, steering_key(way, options.rules.keys)]))
            game.advance()
        if game.fault:
            break
    return Film(frames, options.theme, game.fault)


class _AutomaticPlayer:
    """Knows only the usual rules. It goes for a food, then for a new kind of cell, and so on."""

    def __init__(self) -> None:
        self.moves = 0
        self._wants_food = True

    def choose(self, board: Board) -> str | None:
        self.moves += 1
        cells = {(x, y): cell for y, row in enumerate(board) for x, cell in enumerate(row)}
        food = {place for place in cells if cells[place] == FOOD}
        new = {place for place in cells if not EMPTY <= cells[place] <= FOOD}
        free = {place for place in cells if cells[place] == EMPTY}
        for head in cells_holding(board, HEAD)[:1]:
            for goals in (food, new, free) if self._wants_food else (new, food, free):
                if route := _shortest_route(head, goals, free):
                    if len(route) == 1 and goals is not free:
                        self._wants_food = goals is new
                    return route[0]
        return None


def _shortest_route(start: Position, goals: set[Position], free: set[Position]) -> list[str]:
    """The directions that lead over free cells to the nearest goal. Empty if there is no way."""
    routes: dict[Position, list[str]] = {start: []}
    waiting = deque([start] if goals else [])
    while waiting:
        here = waiting.popleft()
        for way in DIRECTIONS:
            there = neighbour(here, way)
            if there in goals:
                return [*routes[here], way]
            if there in free and there not in routes:
                routes[there] = [*routes[here], way]
                waiting.append(there)
    return []


def check(session: Session, namespace: dict[str, Any], name: str) -> None:
    """Show a student how their tests go, and how the automatic player got on."""
    if not session.screen or not session.can_display:
        return
    results = {key: run_test(namespace, test) for key, test in tests_in(namespace).items()}
    film = film_of(session, namespace, name)
    for key, fault in results.items():
        if fault:
            session.screen.fault(Message("test_fails", name=key), fault)
    if film.fault and kind_of(film.fault.summary) == "no_game_yet":
        title = Message("title_not_attempted", name=name)
        session.note(title, Message("write_your_game", name=name), tone="not_attempted")
        return
    if film.fault:
        session.screen.fault(Message("game_stopped", name=name, moves=film.moves), film.fault)
    else:
        passed = [key for key, fault in results.items() if not fault]
        lines = [Message("game_was_played", moves=film.moves)]
        lines.append(Message("tests_passed", passed=len(passed), count=len(results)))
        lines.append(Message("a_person_marks_it" if results else "no_tests_yet"))
        tone = "passed" if results and len(passed) == len(results) else "note"
        listing = "\n".join(f"✓ {key}" for key in passed)
        session.note(Message("game_runs", name=name), Joined(*lines, between="\n"), listing, tone)
    if film.frames:
        _show_last_board(film)


def _show_last_board(film: Film) -> None:
    from snake_lessons.snake.display import show_image  # the grader has no page
    from snake_lessons.snake.svg import picture_of

    panel = Panel(film.frames[-1].board, Message("last_board"))
    picture = picture_of([panel], numbers=False, axes=False, theme=film.theme, room=ROOM)
    show_image(picture.image, grid_text(panel.grid))
