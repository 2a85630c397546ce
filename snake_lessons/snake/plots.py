"""Line plots as SVG, and what is shown of a race: its plot, and the data for its replay."""

import math
from collections.abc import Iterator, Sequence
from itertools import cycle, groupby
from typing import Any, NamedTuple

from snake_lessons.engine.pictures import Image
from snake_lessons.locale import Message
from snake_lessons.snake.look import PARTS, Shape, Theme
from snake_lessons.snake.race import Entrant, Run, Track, ending_in_words
from snake_lessons.snake.svg import BACKDROP, FAINT_INK, INK, element_of, svg_of, text_width

WIDTH, HEIGHT = 760, 320
LEFT, TOP, BOTTOM = 72, 16, 266  # the edges of the area between the axes, in pixels
MOST_TICKS = 6  # roughly, on each axis
LONGEST_NAME = 30
CROSS = "M-4-4L4 4M-4 4L4-4"

Point = tuple[float, float]


class Style(NamedTuple):
    """How one line is drawn. Dashes and marks differ too, so none depends on colour vision."""

    colour: str
    dashes: str
    mark: str  # a path around a point


STYLES = [
    Style("#ff9f1a", "none", "M-4 0A4 4 0 1 0 4 0A4 4 0 1 0-4 0"),  # circle
    Style("#5ab0ff", "6 3", "M-4-4H4V4H-4Z"),  # square
    Style("#2fbf71", "9 3 2 3", "M0-5L5 4H-5Z"),  # triangle
    Style("#fff08a", "2 3", "M0-5L5 0L0 5L-5 0Z"),  # diamond
    Style("#ff7eb6", "15 5", "M0 5L5-4H-5Z"),  # triangle, down
    Style("#f1f5f9", "8 3 2 3 2 3", "M0-6L3 5L-5-2H5L-3 5Z"),  # star
    Style("#b794ff", "2 6", "M-1-5H1V-1H5V1H1V5H-1V1H-5V-1H-1Z"),  # plus
    Style("#4de1d2", "12 3 5 3", "M-5 0L4-5V5Z"),  # triangle, left
]


class Line(NamedTuple):
    name: str  # lines of one name share a style
    points: Sequence[Point]
    marked: Sequence[Point]
    is_crossed: bool = False  # whether its marks are crosses


class _Axis:
    """Round numbers that span the values and zero, laid between two pixels."""

    def __init__(self, values: Sequence[float], start: float, end: float) -> None:
        least, most = min([0, *values]), max([0, *values])
        rough = (most - least or 1) / MOST_TICKS
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(each * power for each in (1, 2, 5, 10) if each * power >= rough)
        first = math.floor(least / step)
        last = max(math.ceil(most / step), first + 1)
        self.ticks = [number * step for number in range(first, last + 1)]
        self._start, self._end = start, end

    def place(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(self._start + share * (self._end - self._start), 1)


def _drawn(points: Sequence[Point], marked: Sequence[Point], style: Style) -> Iterator[str]:
    """Draw one line and its marks as SVG elements. The points are in pixels."""
    path = " ".join(f"{x:g},{y:g}" for x, y in points)
    stroke = f'stroke="{style.colour}" stroke-width="1.6"'
    yield f'<polyline points="{path}" fill="none" {stroke} stroke-dasharray="{style.dashes}"/>'
    for x, y in marked:
        place = f'transform="translate({x} {y})"'
        yield f'<path {place} d="{style.mark}" fill="{style.colour}" {stroke}/>'


def plot_of(lines: Sequence[Line], across: str, up: str) -> Image:
    """Draw the lines, with a key. `across` and `up` name the axes. Later lines lie on top."""
    styles = dict(zip(dict.fromkeys(line.name for line in lines), cycle(STYLES)))
    right = WIDTH - 96 - max(text_width(name[:LONGEST_NAME], 14) for name in styles)
    xs = _Axis([x for line in lines for x, _ in line.points], LEFT, right)
    ys = _Axis([y for line in lines for _, y in line.points], BOTTOM, TOP)

    def placed(points: Sequence[Point]) -> list[Point]:
        return [(xs.place(x), ys.place(y)) for x, y in points]

    shapes = [Shape("rectangle", BACKDROP, 0, 0, WIDTH, HEIGHT)]
    for x in xs.ticks:
        shapes.append(Shape("text", FAINT_INK, xs.place(x), BOTTOM + 14, 12, text=f"{x:g}"))
    for y in ys.ticks:
        shapes.append(Shape("rectangle", "#3b4a61", LEFT, ys.place(y), right - LEFT, 1))
        shapes.append(Shape("text", FAINT_INK, LEFT - 22, ys.place(y), 12, text=f"{y:g}"))
    shapes.append(Shape("text", INK, (LEFT + right) / 2, HEIGHT - 16, 14, text=across))
    sideways = element_of(Shape("text", INK, -(TOP + BOTTOM) / 2, 16, 14, text=up))
    elements = [*map(element_of, shapes), f'<g transform="rotate(-90)">{sideways}</g>']
    # A crossed line is the one to see.
    for line in sorted(lines, key=lambda line: line.is_crossed):
        style = styles[line.name]._replace(mark=CROSS) if line.is_crossed else styles[line.name]
        elements += _drawn(placed(line.points), placed(line.marked), style)
    for row, (name, style) in enumerate(styles.items()):
        y = TOP + 8 + 24 * row
        elements += _drawn([(right + 20, y), (right + 72, y)], [(right + 46, y)], style)
        key = Shape("caption", INK, right + 80, y, 13, text=name[:LONGEST_NAME])
        elements.append(element_of(key))
    return Image(svg_of(elements, WIDTH, HEIGHT), WIDTH)


def seeds_text(seeds: Sequence[int]) -> str:
    """Write a list of seeds briefly, as in "2, 5 to 9, 14"."""
    parts: list[str] = []
    # In a run of seeds, each is the same distance from its index.
    for _, pairs in groupby(enumerate(seeds), key=lambda pair: pair[1] - pair[0]):
        run = [seed for _, seed in pairs]
        if len(run) > 2:
            parts.append(Message("seed_range", first=run[0], last=run[-1]))
        else:
            parts += map(str, run)
    return ", ".join(parts)


def lane_data(name: str, run: Run) -> dict[str, Any]:
    """One game, for a replay: the first letter of each move, and where each food was."""
    made = run.moves[:-1] if run.ending == "crashed" else run.moves
    moves = "".join(direction[0] for direction in made)
    ending = ending_in_words(run.ending)
    return {"name": name, "ending": ending, "moves": moves, "foods": run.every_food}


def track_data(track: Track) -> dict[str, Any]:
    start = list(Run(track).snake)
    theme = {part: getattr(Theme(), part) for part in PARTS}
    return {"width": track.width, "height": track.height, "start": start, "theme": theme}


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
        namesakes = sum(other.name == entrant.name for other in entrants[:index])
        name = entrant.name + " " * namesakes
        for run in entrant.runs:
            end = len(run.moves), run.foods
            points = [(move, foods) for foods, move in enumerate([0, *run.meals])]
            lines.append(Line(name, [*points, end], [end], is_crossed=run.ending != "won"))
    return plot_of(lines, Message("race_across"), Message("race_up"))
