"""Flies a pilot through some games in this process, under the watchdog."""

from collections.abc import Sequence
from functools import partial
from time import monotonic

from snake_lessons.checking.faults import Fault
from snake_lessons.checking.guard import guarded
from snake_lessons.checking.values import plain, written
from snake_lessons.racing import SECONDS_A_GAME, Pilot, Run, Track, is_direction

TOO_SLOW = Fault(
    f"One game took more than {SECONDS_A_GAME} seconds.",
    "A pilot is asked for every move, so each answer must be quick.",
    endless=True,
)


def fly(pilot: Pilot, tracks: Sequence[Track]) -> tuple[list[Run], Fault | None]:
    """Every game, and the first fault. A pilot that stalls is not made to stall again."""
    runs, faults = list(map(Run, tracks)), list[Fault]()
    for run in runs:
        if not any(fault.endless for fault in faults) and (fault := play(pilot, run)):
            faults.append(fault)
        run.ending = run.ending or "stopped"
    return runs, faults[0] if faults else None


def play(pilot: Pilot, run: Run) -> Fault | None:
    deadline = monotonic() + SECONDS_A_GAME
    while not run.ending:
        outcome = guarded(partial(pilot, run.board()))
        if outcome.fault and outcome.fault.summary == "KeyboardInterrupt":
            raise KeyboardInterrupt
        if outcome.fault or monotonic() > deadline:
            return outcome.fault or TOO_SLOW
        if not is_direction(direction := plain(outcome.result)):
            advice = 'It should return "up", "down", "left" or "right".'
            return Fault(f"It returned {written(direction)}.", advice)
        run.move(direction)
    return None
