"""From a download to one web page, with a leaderboard and replays."""

import secrets
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from snake_lessons import reference
from snake_lessons.exercises import LESSON_OF
from snake_lessons.grading.arena.referee import referee, tracks_from
from snake_lessons.grading.errors import GradingError
from snake_lessons.grading.inside.flying import PILOT
from snake_lessons.grading.intake.batch import File, collect
from snake_lessons.grading.results.pages import render_page
from snake_lessons.grading.results.sheets import sheet_bytes
from snake_lessons.grading.running.lanes import Progress, in_lanes
from snake_lessons.grading.running.sandbox import choose_protection
from snake_lessons.piloting import fly
from snake_lessons.pilots import make_champion
from snake_lessons.racing import Track
from snake_lessons.standings import COLUMNS, Entrant
from snake_lessons.views.html import static
from snake_lessons.views.race import lane_data, track_data
from snake_lessons.workspace.storage import write_whole


@dataclass(frozen=True)
class Options:
    games: int = 10
    seed: int | None = None
    hide_names: bool = False
    workers: int | None = None
    sandbox: bool = True
    fork: bool = True


def _cannot_write(out: Path, error: OSError) -> GradingError:
    return GradingError(f"{out} cannot be written: {error.strerror}.")


def hold_tournament(
    paths: Sequence[Path], out: Path, options: Options, progress: Progress
) -> list[str]:
    """Returns the summary."""
    out = out.resolve()
    key = out.with_name(f"{out.stem} (names).csv")
    if out.suffix.lower() not in (".html", ".htm"):
        raise GradingError(f"The name after --out must end in .html, but it is {out.name}.")
    files = collect(paths, [LESSON_OF[PILOT]], leave_out=[out, key])
    entries = [(file, file.work) for file in files if file.work and file.fate == "graded"]
    if not entries:
        raise GradingError(f"None of the files is {LESSON_OF[PILOT]}, where `{PILOT}` is written.")
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=out.parent).close()
    except OSError as error:
        raise _cannot_write(out, error) from error
    # A seed that could be known in advance would give away every food.
    seed = secrets.randbits(62) if options.seed is None else options.seed
    tracks = tracks_from(seed, options.games)
    protection = choose_protection([*paths, out, key], options.sandbox, options.fork)
    task, works = partial(referee, tracks=tracks), [work for _, work in entries]
    flown = in_lanes(task, works, protection, {"lessons": []}, options.workers, progress)
    named = [
        replace(each, name=str(f.student)) for each, (f, _) in zip(flown, entries, strict=True)
    ]
    ranked = sorted((each for each in named if each.runs), key=lambda each: each.merit)
    absent = {each.name: each.trouble for each in named if not each.runs} | _without_the_lesson(
        files
    )

    shown = ranked
    if options.hide_names:
        # A message may quote their code, and code may hold a name.
        shown = [Entrant(f"Pilot {number}", each.runs) for number, each in enumerate(ranked, 1)]
    try:
        if options.hide_names:
            pairs = [[alias.name, each.name] for alias, each in zip(shown, ranked, strict=True)]
            write_whole(key, sheet_bytes([["pilot", "student"], *pairs]))
        write_whole(out, _page(shown, {} if options.hide_names else absent, tracks, seed))
    except OSError as error:
        raise _cannot_write(out, error) from error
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
    ranked: list[Entrant], absent: dict[str, str], tracks: Sequence[Track], seed: int
) -> bytes:
    pacesetters = [
        Entrant(name, fly(pilot, tracks)[0])
        for name, pilot in [
            ("The champion", make_champion()),
            ("The zigzag", reference.zigzag_pilot),
        ]
    ]
    merits = [each.merit for each in ranked]
    rows = [(str(merits.index(each.merit) + 1), each) for each in ranked]
    rows = sorted([*rows, *(("", each) for each in pacesetters)], key=lambda row: row[1].merit)
    games = [[lane_data(each.name, run) for run in each.runs] for _, each in rows]
    return render_page(
        "arena.html",
        columns=COLUMNS,
        rows=rows,
        absent=absent,
        seed=seed,
        data={"track": track_data(tracks[0]), "games": games},
        script=static("stepper.js", "race.js", "arena.js"),
        style=static("stepper.css"),
    )
