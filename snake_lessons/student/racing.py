"""race."""

from functools import partial
from typing import Any

from snake_lessons.checking.faults import Fault
from snake_lessons.grids import Panel
from snake_lessons.piloting import fly
from snake_lessons.racing import Pilot, Track
from snake_lessons.standings import COLUMNS, Entrant
from snake_lessons.student.session import is_waiting_for
from snake_lessons.views.controls import close_all, styled
from snake_lessons.views.feedback import show_fault, show_table
from snake_lessons.views.kernel import show_live, show_picture
from snake_lessons.views.page import RaceReplay
from snake_lessons.views.pictures import picture_of
from snake_lessons.views.race import race_data, race_plot

MOST_PILOTS, MOST_GAMES = 8, 1000


def race(*pilots: Pilot, games: int = 10, seed: int = 0) -> None:
    """Let pilots play the same games on the 12 by 12 board. The replay is of the first game."""
    if not 0 < len(pilots) <= MOST_PILOTS or not all(map(callable, pilots)):
        raise TypeError(
            f"race needs 1 to {MOST_PILOTS} pilots, without brackets, as in race(greedy_pilot)."
        )
    if type(games) is not int or not 0 < games <= MOST_GAMES or type(seed) is not int:
        raise ValueError(
            f"games should be a whole number from 1 to {MOST_GAMES}, and so should seed."
        )
    names = [getattr(pilot, "__name__", "a pilot") for pilot in pilots]
    if is_waiting_for(dict(zip(names, pilots, strict=True))):
        return
    entrants, faults = [], list[tuple[str, Fault]]()
    for name, pilot in zip(names, pilots, strict=True):
        runs, fault = fly(pilot, [Track(seed + number) for number in range(games)])
        entrants.append(Entrant(name, runs))
        faults += [(name, fault)] if fault else []
    show_table(COLUMNS, [each.row for each in sorted(entrants, key=lambda each: each.merit)])
    for name, fault in faults:
        show_fault(f"`{name}` had to be stopped.", fault)
    show_picture(race_plot(entrants), "A plot of foods against moves, with a line for each game")
    _show_replay(entrants)


def _show_replay(entrants: list[Entrant]) -> None:
    replay: Any = styled(RaceReplay(race=race_data(entrants)), "snake-live")
    panels = [Panel(each.runs[0].board(), each.name) for each in entrants]
    still = picture_of(panels, numbers=False, axes=False, room=150)
    show_live(replay, still, "How the first game ended", on_rerun=partial(close_all, replay))
