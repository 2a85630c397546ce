"""Flies a submission's pilot on a copy of each game, and reports its moves to the referee.

The referee tells of each food only when the one before has been eaten. In between nothing is
hidden, so the moves need not cross between the processes one by one.
"""

from snake_lessons.board import Position
from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.engine.check import borrowed_by
from snake_lessons.engine.faults import Fault
from snake_lessons.engine.source import is_unwritten
from snake_lessons.locale import Joined, Message
from snake_lessons.snake.race import Run, Track, play
from snake_lessons.teacher.grade.inside import cause_to_restart, run_noting_checks
from snake_lessons.teacher.grade.messages import Channel, Job, words_as_data


class _Copy(Run):
    def __init__(self, channel: Channel) -> None:
        self._channel, self._reported = channel, 0
        super().__init__(Track(0))

    def new_food(self) -> Position | None:
        self._channel.send(moves=self.moves[self._reported :])
        self._reported = len(self.moves)
        food = self._channel.receive()["food"]
        return (food[0], food[1]) if food else None


def fly_for_the_referee(catalogue: Catalogue, job: Job, channel: Channel) -> None:
    [name] = job.exercises
    program, at_checks = run_noting_checks(catalogue, job, channel)
    namespace, at_its_check = program.namespace, at_checks.get(name, [{}])[-1]
    pilot = program.as_written.get(name, {}).get(name)
    if pilot is None or is_unwritten(pilot):
        trouble = program.trouble_with(name)
        why = trouble.message if trouble else Message("no_pilot", name=name)
        channel.send(no_pilot=words_as_data(why))
        return
    namespace.update(at_its_check if at_its_check.get(name) is pilot else {name: pilot})
    for _ in range(job.games):
        channel.send(new_game=True)
        kits, run = borrowed_by(catalogue[name], namespace), _Copy(channel)
        fault = Fault(Message("borrowed_answer", name=kits)) if kits else play(pilot, run)
        if run.ending != "won":
            run.new_food()  # which reports the last moves
        if fault:
            places = [
                Message("line_of", name=each.function, line=each.number) for each in fault.lines
            ]
            channel.send(stopped=words_as_data(Joined(*places[-1:], fault.summary, between=": ")))
        if cause_to_restart(fault):
            return
