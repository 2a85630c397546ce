"""Plays a student's pilot (their autopilot function) for the tournament's referee.

The referee keeps the real game in the grader, and reveals each food when the one before is eaten.
This process plays on a copy, and so can send all the moves between two foods in one message.
"""

from snake_lessons.board import Position
from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.engine.check import borrowed_by
from snake_lessons.engine.faults import Fault
from snake_lessons.engine.source import is_unwritten
from snake_lessons.locale import Joined, Message
from snake_lessons.snake.race import Run, Track, play
from snake_lessons.teacher.grade.inside import cause_to_restart, run_noting_checks
from snake_lessons.teacher.grade.protocol import Channel, Job, words_as_data


class _CopyOfTheGame(Run):
    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._reported = 0  # how many moves the referee has been sent
        super().__init__(Track(0))

    def new_food(self) -> Position | None:
        self._channel.send(moves=self.moves[self._reported :])
        self._reported = len(self.moves)
        food = self._channel.receive()["food"]
        return (food[0], food[1]) if food else None


def fly_for_the_referee(catalogue: Catalogue, job: Job, channel: Channel) -> None:
    [name] = job.exercises
    program, at_checks = run_noting_checks(catalogue, job, channel)
    namespace = program.namespace
    at_its_check = at_checks.get(name, [{}])[-1]
    pilot = program.as_written.get(name, {}).get(name)
    if pilot is None or is_unwritten(pilot):
        trouble = program.trouble_with(name)
        why = trouble.message if trouble else Message("no_pilot", name=name)
        channel.send(no_pilot=words_as_data(why))
        return
    namespace.update(at_its_check if at_its_check.get(name) is pilot else {name: pilot})
    for _ in range(job.games):
        channel.send(new_game=True)
        borrowed_name = borrowed_by(catalogue[name], namespace)  # is it only the kit's own pilot?
        run = _CopyOfTheGame(channel)
        fault: Fault | None
        if borrowed_name:
            fault = Fault(Message("borrowed_answer", name=borrowed_name))
        else:
            fault = play(pilot, run)
        if run.ending != "won":
            run.new_food()  # which reports the last moves
        if fault:
            places = [
                Message("line_of", name=each.function, line=each.number) for each in fault.lines
            ]
            channel.send(stopped=words_as_data(Joined(*places[-1:], fault.summary, between=": ")))
        if cause_to_restart(fault):
            return
