"""What is shown of a race: the plot of food against moves, and the data for its replay."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import groupby
from typing import Any

from snake_lessons.engine.pictures import Image
from snake_lessons.locale import Message
from snake_lessons.snake.look import Theme
from snake_lessons.snake.plots import Line, plot_of
from snake_lessons.snake.race import Entrant, Run, Track, ending_in_words


def seeds_text(seeds: Sequence[int]) -> str:
    """Write a list of seeds briefly, as in "2, 5 to 9, 14"."""
    parts: list[str] = []
    for _, pairs in groupby(enumerate(seeds), key=lambda pair: pair[1] - pair[0]):
        run = [seed for _, seed in pairs]
        parts += [Message("seed_range", first=run[0], last=run[-1])] if run[2:] else map(str, run)
    return ", ".join(parts)


def lane_data(name: str, run: Run) -> dict[str, Any]:
    """One game, for a replay: the first letter of each move, and where each food was."""
    made = run.moves[:-1] if run.ending == "crashed" else run.moves
    moves = "".join(direction[0] for direction in made)
    ending = ending_in_words(run.ending)
    return {"name": name, "ending": ending, "moves": moves, "foods": run.every_food}


def track_data(track: Track) -> dict[str, Any]:
    start = list(Run(track).snake)
    return {"width": track.width, "height": track.height, "start": start, "theme": asdict(Theme())}


def race_data(entrants: Sequence[Entrant]) -> dict[str, Any]:
    """Each entrant's first game, for static/race.js to replay."""
    lanes = [lane_data(each.name, each.runs[0]) for each in entrants]
    for lane, each in zip(lanes, entrants, strict=True):
        if not each.wins:
            lane["note"] = Message("lost_every_seed", seeds=seeds_text(each.lost_seeds))
    return track_data(entrants[0].runs[0].track) | {"lanes": lanes}


def race_plot(entrants: Sequence[Entrant]) -> Image:
    """Plot food against moves, with a line for each game and a mark at its end."""
    lines = []
    for index, entrant in enumerate(entrants):
        # Two pilots may have one name, and each needs a style of its own.
        name = entrant.name + " " * [each.name for each in entrants[:index]].count(entrant.name)
        for run in entrant.runs:
            end = len(run.moves), run.foods
            points = [(move, foods) for foods, move in enumerate([0, *run.meals])]
            lines.append(Line(name, [*points, end], [end], is_crossed=run.ending != "won"))
    return plot_of(lines, Message("race_across"), Message("race_up"))
