"""Keeps the real games, outside the pilot's process, and believes nothing but its moves."""

import hashlib
from collections.abc import Sequence
from typing import Any

from snake_lessons.game.race import Run, Track, is_direction
from snake_lessons.game.standings import Entrant
from snake_lessons.locale import Message
from snake_lessons.teaching.grading.messages import Job, Work, text_from
from snake_lessons.teaching.grading.running.lanes import MAY_BE_CHANCE, Lane


def tracks_from(seed: int, games: int) -> list[Track]:
    """Hashed, so that what a pilot sees of one game tells it nothing of the next."""
    digests = (hashlib.sha256(f"{seed}/{game}".encode()).digest() for game in range(games))
    return [Track(int.from_bytes(digest)) for digest in digests]


class _Referee:
    def __init__(self, lane: Lane, tracks: Sequence[Track]) -> None:
        self.lane, self.tracks = lane, tracks
        self.runs: list[Run] = []
        self.troubles: list[str] = []
        self.has_a_pilot = True

    def hear(self, reply: dict[str, Any]) -> None:
        match reply:
            case {"no_pilot": reason} if not self.runs:
                self.has_a_pilot, self.troubles = False, [text_from(reason, 300)]
            case {"new_game": _}:
                self.stop_the_game(Message("gave_up"))
                self.runs.append(Run(self.tracks[len(self.runs)]))
            case {"moves": [*moves]}:
                self._make(moves)
            case {"stopped": reason}:
                self.stop_the_game(text_from(reason, 300))

    def _make(self, moves: list[Any]) -> None:
        run = self.runs[-1]
        for direction in moves:
            if run.ending or not is_direction(direction):
                raise ValueError("no such move")
            run.move(direction)
        self.lane.tell(food=run.food)

    def stop_the_game(self, reason: str) -> None:
        if self.runs and not self.runs[-1].ending:
            self.runs[-1].ending = "stopped"
            self.troubles.append(reason)


def referee(lane: Lane, work: Work, pilot: str, tracks: Sequence[Track]) -> Entrant:
    """The entrant has no name yet, and no games if the notebook holds no pilot."""
    games, tried_again = _Referee(lane, tracks), set[int]()
    job, runs = Job(work, [pilot], games=len(tracks)), games.runs
    for cause in lane.run(job, games.hear):
        is_cut_short = runs and not runs[-1].ending and cause in MAY_BE_CHANCE
        if is_cut_short and len(runs) not in tried_again:
            tried_again.add(len(runs))
            runs.pop()
        games.stop_the_game(Message(cause))
        lane.close()  # a message that it never read must not reach the next student's process
        job.games = len(tracks) - len(runs)
        if not job.games or not games.has_a_pilot:
            break
    for track in tracks[len(runs) :] if runs else []:
        runs.append(Run(track))
        games.stop_the_game(Message("ended_python"))
    return Entrant("", runs, games.troubles[0] if games.troubles else "")
