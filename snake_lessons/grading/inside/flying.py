"""Flies a submission's pilot on a copy of each game, and reports its moves to the referee.

The referee tells of each food only when the one before has been eaten. In between nothing is
hidden, so the moves need not cross between the processes one by one.
"""

from collections.abc import Callable
from typing import Any

from snake_lessons.board import Position
from snake_lessons.checking.source import is_unwritten
from snake_lessons.exercises import EXERCISES
from snake_lessons.grading.inside.program import Send, Spoilt, run_notebook, spoils
from snake_lessons.grading.messages import Job
from snake_lessons.piloting import play
from snake_lessons.racing import Run, Track

PILOT = "pilot"

Receive = Callable[[], dict[str, Any]]


class _Copy(Run):
    def __init__(self, send: Send, receive: Receive) -> None:
        self._send, self._receive, self._reported = send, receive, 0
        super().__init__(Track(0))

    def report(self) -> None:
        self._send(moves=self.moves[self._reported :])
        self._reported = len(self.moves)

    def new_food(self) -> Position | None:
        self.report()
        food = self._receive()["food"]
        return (food[0], food[1]) if food else None


def fly_for_the_referee(job: Job, send: Send, receive: Receive) -> None:
    kit, program = run_notebook(job, send)
    pilot = program.namespace.get(PILOT)
    if not callable(pilot):
        pilot = program.as_written.get(PILOT, {}).get(PILOT)
    if pilot is None or is_unwritten(pilot):
        trouble = program.trouble_with(PILOT)
        send(no_pilot=trouble[1] if trouble else f"`{PILOT}` is not written.")
        return
    kit.on_loan = set(EXERCISES) - {PILOT}
    for _ in range(job.games):
        send(new_game=True)
        run = _Copy(send, receive)
        fault = play(pilot, run)
        if run.ending != "won":
            run.report()
            receive()
        if fault:
            place = "".join(f"{each.function}, line {each.number}: " for each in fault.lines[-1:])
            send(stopped=place + fault.summary)
        if spoils(fault):
            raise Spoilt
