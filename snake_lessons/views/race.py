"""A race's table, plot and side-by-side replay."""

import io
import warnings
from collections.abc import Sequence
from dataclasses import asdict
from itertools import groupby
from typing import Any

from snake_lessons.game.race import Entrant, Run, Track
from snake_lessons.locale import Message
from snake_lessons.views.look import Theme
from snake_lessons.views.pictures import BACKDROP, FAINT_INK, INK, SHARPNESS, Picture

# A colour, dashes, and the mark at the end of a game that was won, for each pilot.
_STYLES: list[tuple[str, Any, str]] = [
    ("#ff9f1a", "-", "o"),
    ("#5ab0ff", "--", "s"),
    ("#2fbf71", "-.", "^"),
    ("#fff08a", ":", "D"),
    ("#ff7eb6", (0, (10, 3)), "v"),
    ("#f1f5f9", (0, (5, 2, 1, 2, 1, 2)), "*"),
    ("#b794ff", (0, (1, 4)), "P"),
    ("#4de1d2", (0, (8, 2, 3, 2)), "<"),
]


def seeds_text(seeds: Sequence[int]) -> str:
    """As in "2, 5 to 9, 14"."""
    parts: list[str] = []
    for _, pairs in groupby(enumerate(seeds), key=lambda pair: pair[1] - pair[0]):
        run = [seed for _, seed in pairs]
        parts += [Message("seed_range", first=run[0], last=run[-1])] if run[2:] else map(str, run)
    return ", ".join(parts)


def lane_data(name: str, run: Run) -> dict[str, Any]:
    made = run.moves[:-1] if run.ending == "crashed" else run.moves
    moves = "".join(direction[0] for direction in made)
    return {"name": name, "ending": run.ending, "moves": moves, "foods": run.every_food}


def track_data(track: Track) -> dict[str, Any]:
    start = list(Run(track).snake)
    return {"width": track.width, "height": track.height, "start": start, "theme": asdict(Theme())}


def race_data(entrants: Sequence[Entrant]) -> dict[str, Any]:
    """The first game of each."""
    lanes = [lane_data(each.name, each.runs[0]) for each in entrants]
    for lane, each in zip(lanes, entrants, strict=True):
        if not each.wins:
            lane["note"] = Message("lost_every_seed", seeds=seeds_text(each.lost_seeds))
    return track_data(entrants[0].runs[0].track) | {"lanes": lanes}


def race_plot(entrants: Sequence[Entrant]) -> Picture:
    """A line for each game. Pilots differ in dashes as well as in colour."""
    from matplotlib.figure import Figure  # slow to import, and most lessons never need it
    from matplotlib.lines import Line2D

    figure = Figure((7.6, 3.2), dpi=100 * SHARPNESS, facecolor=BACKDROP, layout="constrained")
    axes, keys = figure.add_subplot(facecolor=BACKDROP), []
    for entrant, (colour, dashes, mark) in zip(entrants, _STYLES, strict=False):
        style: dict[str, Any] = dict(color=colour, linestyle=dashes, linewidth=1.1)
        for run in entrant.runs:
            moves = [0, *run.meals, len(run.moves)]
            foods = [*range(run.foods + 1), run.foods]
            # A lost game is the one to see, so it lies on top.
            end, layer = (mark, 2) if run.ending == "won" else ("x", 3)
            axes.plot(moves, foods, marker=end, markevery=[-1], zorder=layer, **style)
        keys.append(Line2D([], [], marker=mark, **style))
    axes.set_xlabel("moves   (x marks a game that was lost)", color=INK)
    axes.set_ylabel("foods eaten", color=INK)
    axes.tick_params(colors=FAINT_INK)
    axes.spines[:].set_color(FAINT_INK)
    names = [each.name.replace("$", "")[:30] for each in entrants]
    figure.legend(
        keys, names, loc="outside right upper", handlelength=4, labelcolor=INK, facecolor=BACKDROP
    )
    file = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # about letters that its font lacks
        figure.savefig(file, format="png")
    return Picture(file.getvalue(), 760, 320)
