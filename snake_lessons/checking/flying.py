"""Flies a pilot through some games in this process. Each move is one call, with its own limits."""

from collections.abc import Callable, Sequence

from snake_lessons.checking.faults import Fault
from snake_lessons.checking.seam import guarded
from snake_lessons.checking.values import plain, written
from snake_lessons.game.race import Pilot, Run, Track, is_direction
from snake_lessons.locale import Message


def fly(
    pilot: Pilot, tracks: Sequence[Track], before_each: Callable[[int], None] = lambda number: None
) -> tuple[list[Run], Fault | None]:
    """Every game, and the first fault. A pilot that hangs is not made to hang again."""
    runs, faults = list(map(Run, tracks)), list[Fault]()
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
    """Go on until the game ends, or the pilot gives no direction."""
    while not run.ending:
        outcome = guarded(lambda: plain(pilot(run.board())))
        if outcome.fault:
            return outcome.fault
        if not is_direction(outcome.result):
            summary = Message("pilot_returned", value=written(outcome.result))
            return Fault(summary, Message("wanted_a_direction"), kind="pilot_returned")
        run.move(outcome.result)
    return None
