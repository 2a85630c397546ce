"""`snake-lessons arena`: races a class's pilots, and writes a page with the table and replays.

A "pilot" is a student's function that steers the snake, and a "track" is one game's sequence of
food. Each pilot runs in a sandbox (../grade/inside/pilot.py), and only reports its moves. The real
games are kept here, so that it cannot cheat. A `Lane` is the connection to one such process.
"""

import hashlib
import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from snake_lessons.locale import Message, _, kind_of
from snake_lessons.notebook.storage import UserError, prepare_folder, write_whole, writing_to
from snake_lessons.snake.plots import lane_data, track_data
from snake_lessons.snake.race import Entrant, Pilot, Run, Track, columns, fly, is_direction
from snake_lessons.teacher.grade.intake import collect, refuse_an_unopened_download
from snake_lessons.teacher.grade.intake.attempts import File
from snake_lessons.teacher.grade.protocol import Job, Work, words_from
from snake_lessons.teacher.grade.results.register import Register
from snake_lessons.teacher.grade.results.roster import read_roster
from snake_lessons.teacher.grade.results.summary import about_the_names
from snake_lessons.teacher.grade.running import RETRYABLE_CAUSES, Lane, Setup, in_lanes
from snake_lessons.teacher.pages import projector_html
from snake_lessons.teacher.sheets import sheet_bytes

LONGEST_REASON = 300  # characters that a pilot's process may send to say why it stopped
LEADERS_SHOWN, COLUMNS_SHOWN = 3, 3  # of the table, in the terminal


class Options(NamedTuple):
    pilot: str  # the exercise that races
    pacesetters: Mapping[str, Pilot]  # built-in pilots, shown for comparison
    games: int
    seed: int
    hide_names: bool
    roster: Path | None = None
    encoding: str | None = None
    zip_encoding: str | None = None


def tracks_from(seed: int, games: int) -> list[Track]:
    """Make the games. Their seeds are hashed, so that one tells a pilot nothing of the next."""
    digests = (hashlib.sha256(f"{seed}/{game}".encode()).digest() for game in range(games))
    return [Track(int.from_bytes(digest)) for digest in digests]


class _Referee:
    """Keeps one pilot's real games, and makes each move that its process reports."""

    def __init__(self, lane: Lane, tracks: Sequence[Track]) -> None:
        self.lane, self.tracks = lane, tracks
        self.runs: list[Run] = []
        self.troubles: list[str] = []
        self.has_a_pilot = True

    def hear(self, reply: dict[str, Any]) -> None:
        match reply:
            case {"no_pilot": reason} if not self.runs:
                self.has_a_pilot = False
                self.troubles = [words_from(reason, LONGEST_REASON)]
            case {"new_game": True}:
                self.stop_the_game(Message("gave_up"))
                self.runs.append(Run(self.tracks[len(self.runs)]))
            case {"moves": [*moves]}:
                self._make(moves)
            case {"stopped": reason}:
                self.stop_the_game(words_from(reason, LONGEST_REASON))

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
    """Fly one notebook's pilot. The entrant has no name yet, and no games if there is no pilot."""
    games = _Referee(lane, tracks)
    runs = games.runs
    tried_again: set[int] = set()
    job = Job(work, [pilot], games=len(tracks))
    for cause in lane.run(job, games.hear):  # each time that the process dies or hangs
        is_cut_short = runs and not runs[-1].ending and cause in RETRYABLE_CAUSES
        if is_cut_short and len(runs) not in tried_again:
            tried_again.add(len(runs))
            runs.pop()
        games.stop_the_game(Message(cause))
        lane.close()  # a message that it never read must not reach the next student's process
        job.games = len(tracks) - len(runs)
        if not job.games or not games.has_a_pilot:
            break
    if runs:  # the games that it never reached are lost
        for track in tracks[len(runs) :]:
            runs.append(Run(track))
            games.stop_the_game(Message("ended_python"))
    return Entrant("", runs, games.troubles[0] if games.troubles else "")


def hold_tournament(paths: Sequence[Path], out: Path, setup: Setup, options: Options) -> list[str]:
    """Race a class's pilots, and write the page. Return the lines to print."""
    out = out.resolve()
    names_sheet = out.with_name(f"{out.stem} (names).csv")
    lesson = setup.course.catalogue.lesson_of[options.pilot]
    with writing_to(out, ".html", ".htm"):
        prepare_folder(out.parent)
    register = Register(read_roster(options.roster, options.encoding)) if options.roster else None
    files = collect(
        paths,
        setup.course.with_lessons([lesson]),
        leave_out=[path.resolve() for path in (out, names_sheet, options.roster) if path],
        identify=register.identify if register else None,
        encoding=options.zip_encoding or options.encoding,
    )
    refuse_an_unopened_download(paths, files)
    ranked, absent = _race(files, lesson, setup, options)

    shown = _anonymous(ranked, options.seed) if options.hide_names else ranked
    with writing_to(out):
        if options.hide_names:
            pairs = [[alias.name, each.name] for alias, each in zip(shown, ranked, strict=True)]
            write_whole(names_sheet, sheet_bytes([["pilot", "student"], *pairs]))
        write_whole(out, _page(shown, {} if options.hide_names else absent, options))

    lines = [Message("pilots_raced", pilots=len(ranked), games=options.games), *_leaders(ranked)]
    lines += [Message("not_raced", name=name, why=reason) for name, reason in absent.items()]
    if register:
        lines += register.roster.sheet.news
    lines += about_the_names(files)
    if len(paths) > 1 and not register:
        lines.append(Message("may_race_twice"))
    lines.append(Message("to_repeat_the_games", seed=options.seed, protection=setup.protection))
    if options.hide_names:
        lines.append(Message("who_is_who", path=names_sheet))
    return [*lines, Message("open", path=out)]


def _race(
    files: Sequence[File], lesson: str, setup: Setup, options: Options
) -> tuple[list[Entrant], dict[str, str]]:
    """Fly every pilot. Return the entrants, best first, and why each other student is absent."""
    graded = [(file, file.work) for file in files if file.work and file.fate == "graded"]
    if not graded:
        raise UserError("no_pilots", lesson=lesson, pilot=options.pilot)
    works = [work for file, work in graded if not file.owner.doubt]
    names = [file.student.shown for file, _work in graded if not file.owner.doubt]
    tracks = tracks_from(options.seed, options.games)
    flown = in_lanes(partial(referee, pilot=options.pilot, tracks=tracks), works, setup)
    named = [replace(each, name=name) for each, name in zip(flown, names, strict=True)]
    ranked = sorted((each for each in named if each.runs), key=lambda each: each.merit)
    absent = {each.name: each.trouble for each in named if not each.runs}
    absent |= {file.student.shown: file.owner.doubt for file, _work in graded if file.owner.doubt}
    return ranked, absent | _without_the_lesson(files, lesson)


def _anonymous(ranked: list[Entrant], seed: int) -> list[Entrant]:
    """Give the entrants random numbers for names. Error messages go too: they may quote a name."""
    numbers = random.Random(seed).sample(range(1, len(ranked) + 1), len(ranked))
    aliases = (_("Pilot {number}").format(number=number) for number in numbers)
    return [Entrant(alias, each.runs) for alias, each in zip(aliases, ranked, strict=True)]


def _leaders(ranked: list[Entrant]) -> Iterator[str]:
    if ranked:
        yield "   " + " | ".join(columns()[:COLUMNS_SHOWN])
    for place, entrant in _places(ranked)[:LEADERS_SHOWN]:
        yield f"{place}. " + " | ".join(cell for cell in entrant.row[:COLUMNS_SHOWN] if cell)


def _without_the_lesson(files: Sequence[File], lesson: str) -> dict[str, str]:
    """For each student who handed in only other files, say why they do not race."""
    entered = {file.student for file in files if file.fate == "graded"}
    others = [file for file in files if file.student not in entered and file.fate != "ignored"]
    others.sort(key=lambda file: file.fate == "unreadable")  # last, so that this reason wins
    return {
        file.student.shown: Message("not_handed_in", lessons=lesson)
        if kind_of(file.reason) == "lesson_not_graded"
        else f"{file.name}: {file.reason}"
        for file in others
    }


def _places(ranked: list[Entrant]) -> list[tuple[str, Entrant]]:
    """Number the entrants. Equals share a place."""
    merits = [each.merit for each in ranked]
    return [(str(merits.index(each.merit) + 1), each) for each in ranked]


def _page(ranked: list[Entrant], absent: dict[str, str], options: Options) -> bytes:
    tracks = tracks_from(options.seed, options.games)
    pilots = options.pacesetters
    pacesetters = [Entrant(name, fly(pilots[name], tracks)[0]) for name in pilots]
    rows = _places(ranked)
    rows = sorted([*rows, *(("", each) for each in pacesetters)], key=lambda row: row[1].merit)
    games = [[lane_data(each.name, run) for run in each.runs] for _place, each in rows]
    return projector_html(
        "tournament",
        columns=columns(),
        rows=rows,
        absent=absent,
        seed=options.seed,
        data={"track": track_data(tracks[0]), "games": games},
    )
