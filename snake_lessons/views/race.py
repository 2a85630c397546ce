"""A race's table, plot and side-by-side replay."""

import io
import warnings
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from snake_lessons.game.race import Entrant, Run, Track
from snake_lessons.views.look import Theme
from snake_lessons.views.pictures import BACKDROP, FAINT_INK, INK, SHARPNESS, Picture

_LINES = [("#ff9f1a", "-"), ("#5ab0ff", "--"), ("#2fbf71", "-."), ("#fff08a", ":")]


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
    return track_data(entrants[0].runs[0].track) | {"lanes": lanes}


def race_plot(entrants: Sequence[Entrant]) -> Picture:
    """A line for each game. Pilots differ in dashes as well as in colour."""
    from matplotlib.figure import Figure  # slow to import, and most lessons never need it

    figure = Figure((6.4, 3.2), dpi=100 * SHARPNESS, facecolor=BACKDROP, layout="constrained")
    axes, keys = figure.add_subplot(facecolor=BACKDROP), []
    for index, entrant in enumerate(entrants):
        colour, dashes = _LINES[index % len(_LINES)]
        for run in entrant.runs[:20]:
            moves = [0, *run.meals, len(run.moves)]
            foods = [*range(run.foods + 1), run.foods]
            [line] = axes.plot(moves, foods, color=colour, linestyle=dashes, linewidth=1.1)
            axes.plot(moves[-1], foods[-1], "o" if run.ending == "won" else "x", color=colour)
        keys.append(line)
    axes.set_xlabel("moves   (x marks a game that was lost)", color=INK)
    axes.set_ylabel("foods eaten", color=INK)
    axes.tick_params(colors=FAINT_INK)
    axes.spines[:].set_color(FAINT_INK)
    names = [each.name.replace("$", "") for each in entrants]
    axes.legend(keys, names, loc="lower right", labelcolor=INK, facecolor=BACKDROP)
    file = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # about letters that its font lacks
        figure.savefig(file, format="png")
    return Picture(file.getvalue(), 640)
