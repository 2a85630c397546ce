"""Keeps the real games, outside the pilot's process, and believes nothing but its moves."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from snake_lessons.grading.intake.batch import Work
from snake_lessons.grading.messages import Job, text_from
from snake_lessons.grading.running.lanes import MOST_PROCESSES, Lane
from snake_lessons.racing import SECONDS_A_GAME, Run, Track, is_direction
from snake_lessons.standings import Entrant

GRACE = 2  # seconds, so that the pilot's own process notices a slow game first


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
                self.stop_the_game("It gave up.")
                self.runs.append(Run(self.tracks[len(self.runs)]))
                self.lane.allow(SECONDS_A_GAME + GRACE)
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


def referee(lane: Lane, work: Work, tracks: Sequence[Track]) -> Entrant:
    """The entrant has no name yet, and no games if the notebook holds no pilot."""
    games = _Referee(lane, tracks)
    job = Job("", work.lesson, 0, work.code, work.code_in_prose, [], {})
    for _ in range(MOST_PROCESSES + len(tracks)):
        left = len(tracks) - len(games.runs)
        if not left or not games.has_a_pilot or lane.cancelled.is_set():
            break
        games.stop_the_game(lane.run(replace(job, games=left), games.hear))
        lane.close()  # a message that it never read must not reach the next student's process
    runs = games.runs
    for track in tracks[len(runs) :] if runs else []:
        runs.append(Run(track))
        games.stop_the_game("It stopped Python again and again.")
    return Entrant("", runs, games.troubles[0] if games.troubles else "")
