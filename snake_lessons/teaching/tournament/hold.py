"""From a download to one web page, with a leaderboard and replays."""

import secrets
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from snake_lessons.checking.flying import fly
from snake_lessons.game.race import Pilot, Track
from snake_lessons.game.standings import COLUMNS, Entrant
from snake_lessons.teaching.grading.intake.batch import File, collect
from snake_lessons.teaching.grading.results.pages import render_page
from snake_lessons.teaching.grading.results.sheets import sheet_bytes
from snake_lessons.teaching.grading.running.lanes import Progress, Setup, in_lanes
from snake_lessons.teaching.grading.running.sandbox import choose_protection
from snake_lessons.teaching.tournament.referee import referee, tracks_from
from snake_lessons.views.html import static
from snake_lessons.views.race import lane_data, track_data
from snake_lessons.workspace.course import Course
from snake_lessons.workspace.errors import UserError, writing_to
from snake_lessons.workspace.storage import write_whole


@dataclass(frozen=True)
class Options:
    course: Course
    pilot: str  # the exercise that races
    pacesetters: Mapping[str, Pilot]
    games: int = 10
    seed: int | None = None
    hide_names: bool = False
    workers: int | None = None
    sandbox: bool = True
    fork: bool = True


def hold_tournament(
    paths: Sequence[Path], out: Path, options: Options, progress: Progress
) -> list[str]:
    """Returns the summary."""
    out = out.resolve()
    key = out.with_name(f"{out.stem} (names).csv")
    catalogue, pilot = options.course.catalogue, options.pilot
    lesson = catalogue.lesson_of[pilot]
    with writing_to(out, ".html", ".htm"):
        out.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=out.parent).close()
    files = collect(paths, options.course.with_lessons([lesson]), leave_out=[out, key])
    entries = [(file, file.work) for file in files if file.work and file.fate == "graded"]
    if not entries:
        raise UserError(f"None of the files is {lesson}, where `{pilot}` is written.")
    # A seed that could be known in advance would give away every food.
    seed = secrets.randbits(62) if options.seed is None else options.seed
    tracks = tracks_from(seed, options.games)
    protection = choose_protection([*paths, out, key], options.sandbox, options.fork)
    task, works = partial(referee, pilot=pilot, tracks=tracks), [work for _, work in entries]
    flown = in_lanes(task, works, Setup(catalogue, protection, workers=options.workers), progress)
    named = [
        replace(each, name=str(f.student)) for each, (f, _) in zip(flown, entries, strict=True)
    ]
    ranked = sorted((each for each in named if each.runs), key=lambda each: each.merit)
    absent = {each.name: each.trouble for each in named if not each.runs}
    absent |= _without_the_lesson(files)

    shown = ranked
    if options.hide_names:
        # A message may quote their code, and code may hold a name.
        shown = [Entrant(f"Pilot {number}", each.runs) for number, each in enumerate(ranked, 1)]
    with writing_to(out):
        if options.hide_names:
            pairs = [[alias.name, each.name] for alias, each in zip(shown, ranked, strict=True)]
            write_whole(key, sheet_bytes([["pilot", "student"], *pairs]))
        write_whole(out, _page(shown, {} if options.hide_names else absent, options, tracks, seed))
    return [
        f"Pilots raced: {len(ranked)}, on {len(tracks)} games each.",
        *(
            f"{place}. {' | '.join(filter(None, e.row[:3]))}"
            for place, e in enumerate(ranked[:3], 1)
        ),
        *(f"Not raced: {name}. {reason}" for name, reason in absent.items()),
        f"To repeat these games, use --seed {seed}. Protection: {protection}",
        *([f"Who is who is in {key}, which is for you alone."] if options.hide_names else []),
        f"Open {out}",
    ]


def _without_the_lesson(files: Sequence[File]) -> dict[str, str]:
    entered = {file.student for file in files if file.fate == "graded"}
    others = [file for file in files if file.student not in entered and file.fate != "ignored"]
    others.sort(key=lambda file: file.fate == "unreadable")  # that reason is the one to keep
    return {str(file.student): f"{file.name}: {file.reason}" for file in others}


def _page(
    ranked: list[Entrant],
    absent: dict[str, str],
    options: Options,
    tracks: Sequence[Track],
    seed: int,
) -> bytes:
    pacesetters = [
        Entrant(name, fly(each, tracks)[0]) for name, each in options.pacesetters.items()
    ]
    merits = [each.merit for each in ranked]
    rows = [(str(merits.index(each.merit) + 1), each) for each in ranked]
    rows = sorted([*rows, *(("", each) for each in pacesetters)], key=lambda row: row[1].merit)
    games = [[lane_data(each.name, run) for run in each.runs] for _, each in rows]
    return render_page(
        "tournament.html",
        columns=COLUMNS,
        rows=rows,
        absent=absent,
        seed=seed,
        data={"track": track_data(tracks[0]), "games": games},
        script=static("stepper.js", "race.js", "tournament.js"),
        style=static("stepper.css"),
    )
