"""race."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from snake_lessons.checking.faults import Fault
from snake_lessons.checking.flying import fly
from snake_lessons.game.grids import Panel
from snake_lessons.game.race import Pilot, Track
from snake_lessons.game.standings import COLUMNS, Entrant
from snake_lessons.locale import Message
from snake_lessons.student.session import Session
from snake_lessons.views.controls import close_all, styled
from snake_lessons.views.kernel import show_live, show_picture
from snake_lessons.views.pictures import picture_of
from snake_lessons.views.race import race_data, race_plot
from snake_lessons.views.scripts import RaceReplay

MOST_PILOTS, MOST_GAMES = 8, 1000


def race(session: Session, pilots: Sequence[Pilot], games: int, seed: int) -> None:
    if not 0 < len(pilots) <= MOST_PILOTS or not all(map(callable, pilots)):
        raise TypeError(Message("race_needs_pilots", most=MOST_PILOTS))
    if type(games) is not int or not 0 < games <= MOST_GAMES or type(seed) is not int:
        raise ValueError(Message("wrong_games", most=MOST_GAMES))
    names = [getattr(pilot, "__name__", "a pilot") for pilot in pilots]
    if session.is_waiting_for(dict(zip(names, pilots, strict=True))):
        return
    entrants, faults = [], list[tuple[str, Fault]]()
    for name, pilot in zip(names, pilots, strict=True):
        runs, fault = fly(pilot, [Track(seed + number) for number in range(games)])
        entrants.append(Entrant(name, runs))
        faults += [(name, fault)] if fault else []
    assert session.screen
    session.screen.table(
        COLUMNS, [each.row for each in sorted(entrants, key=lambda each: each.merit)]
    )
    for name, fault in faults:
        session.screen.fault(Message("pilot_stopped", name=name), fault)
    show_picture(race_plot(entrants), Message("race_plot"))
    _show_replay(entrants)


def _show_replay(entrants: list[Entrant]) -> None:
    replay: Any = styled(RaceReplay(race=race_data(entrants)), "snake-live")
    panels = [Panel(each.runs[0].board(), each.name) for each in entrants]
    still = picture_of(panels, numbers=False, axes=False, room=150)
    show_live(replay, still, Message("first_game"), on_rerun=partial(close_all, replay))
