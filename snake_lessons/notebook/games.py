"""`play` and `race`: they hand the functions that a student has written to the `snake` package."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from snake_lessons.engine.faults import Fault
from snake_lessons.engine.pictures import Panel
from snake_lessons.locale import Message
from snake_lessons.notebook.html import render
from snake_lessons.notebook.session import Session
from snake_lessons.snake.controls import RaceReplay, close_all, styled
from snake_lessons.snake.display import passing_line, show_image, show_live
from snake_lessons.snake.game import Options
from snake_lessons.snake.player import Player
from snake_lessons.snake.plots import race_data, race_plot, seeds_text
from snake_lessons.snake.race import Entrant, Pilot, Track, columns, fly
from snake_lessons.snake.svg import picture_of

MOST_PILOTS, MOST_GAMES = 8, 1000
MOST_REPORTS = 100  # for each pilot: the server drops messages that come too fast


def play(session: Session, options: Options) -> None:
    """Show a game, once its functions are written."""
    by_name = {getattr(each, "__qualname__", repr(each)): each for each in options.rules.functions}
    if not session.is_waiting_for(by_name):
        Player(options, render).show()


def race(session: Session, pilots: Sequence[Pilot], games: int, seed: int) -> None:
    """Let each pilot play the same games, and show the table, any faults, a plot and a replay."""
    if not 0 < len(pilots) <= MOST_PILOTS or not all(map(callable, pilots)):
        raise TypeError(Message("race_needs_pilots", most=MOST_PILOTS))
    if type(games) is not int or not 0 < games <= MOST_GAMES or type(seed) is not int:
        raise ValueError(Message("wrong_games", most=MOST_GAMES))
    names = [getattr(pilot, "__name__", "a pilot") for pilot in pilots]
    if session.is_waiting_for(dict(zip(names, pilots, strict=True))):
        return
    entrants, faults = [], list[tuple[str, Fault]]()
    tracks = [Track(seed + number) for number in range(games)]
    with passing_line() as say:
        for name, pilot in zip(names, pilots, strict=True):
            runs, fault = fly(pilot, tracks, partial(_say_how_far, say, name, games))
            entrants.append(Entrant(name, runs))
            if fault:
                faults.append((name, fault))
    assert session.screen
    session.screen.table(
        columns(), [each.row for each in sorted(entrants, key=lambda each: each.merit)]
    )
    for name, fault in faults:
        session.screen.fault(Message("pilot_stopped", name=name), fault)
    for each in entrants:
        if each.wins and (lost := each.lost_seeds):
            title = Message("lost_seeds", name=each.name, seeds=seeds_text(lost))
            session.note(title, Message("watch_a_seed", name=each.name, seed=lost[0]))
    show_image(race_plot(entrants), Message("race_plot"))
    _show_replay(entrants)


def _say_how_far(say: Callable[[str], None], name: str, games: int, number: int) -> None:
    if (number - 1) % math.ceil(games / MOST_REPORTS) == 0:
        say(Message("racing", name=name, number=number, games=games))


def _show_replay(entrants: list[Entrant]) -> None:
    replay: Any = styled(RaceReplay(race=race_data(entrants)), "snake-live")
    panels = [Panel(each.runs[0].board(), each.name) for each in entrants]
    still = picture_of(panels, numbers=False, axes=False, room=150)
    show_live(replay, still.image, Message("first_game"), on_rerun=partial(close_all, replay))
