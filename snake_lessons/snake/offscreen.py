"""Stand-ins for a canvas, where there is no page. One remembers what was painted, for a check."""

import math
from collections.abc import Callable
from functools import lru_cache
from numbers import Real
from typing import Any

from snake_lessons.locale import Message
from snake_lessons.snake.grids import Paint
from snake_lessons.snake.look import rgb

SHORTEST_WAIT = 10  # milliseconds. A shorter `sleep` shows no frame
RIM = 0.25  # the share of a cell, on each side, that need not be painted
MOST_CELLS = 40  # across and down. Paint that lies further out is left out of the picture

# Left, top, right, bottom, and the colour, which is None where the canvas was wiped.
Rectangle = tuple[float, float, float, float, str | None]
Frame = list[Rectangle]

known_colours = {"black"}  # a cache: looking colours up is half of a drawing's cost


class RecordingCanvas:
    """Records rectangles and waits. Outlines, circles and text count as decoration."""

    width = height = 10_000
    # The sentence for a method that is missing here, which a real canvas may well have.
    _when_it_lacks = "unknown_to_the_canvas"

    def __init__(self) -> None:
        self._colour = "black"
        self.painted: Frame = []
        self.frames: list[Frame] = []
        self._path: list[tuple[float, ...]] = []
        self._saved: list[str] = []

    @property
    def fill_style(self) -> str:
        return self._colour

    @fill_style.setter
    def fill_style(self, colour: str) -> None:
        if type(colour) is not str or colour not in known_colours:
            if rgb(colour) is None:
                raise ValueError(Message("not_a_colour", colour=repr(colour)))
            known_colours.add(colour := str(colour))
        self._colour = colour

    def __getstate__(self) -> dict[str, Any]:
        """What is pickled. Frames repeat most of their rectangles, so each is kept once."""
        seen: dict[Rectangle, Rectangle] = {}
        frames = [[seen.setdefault(each, each) for each in frame] for frame in self.frames]
        return vars(self) | {"frames": frames}

    def _misspelt(self, colour: str) -> None:
        raise AttributeError(Message("not_fill_style"))

    def _decorate(self, *arguments: Any, **options: Any) -> None:
        pass

    # Spelt out, since `__getattr__` or `__setattr__` would slow every use of the canvas.
    fillstyle = fillStyle = fill_colour = fill_color = fillcolor = property(fset=_misspelt)
    fillColor = colour = color = style = property(fset=_misspelt)
    stroke = stroke_rect = stroke_rects = stroke_line = stroke_lines = stroke_text = _decorate
    stroke_circle = stroke_circles = stroke_arc = stroke_arcs = stroke_line_segments = _decorate
    stroke_polygon = stroke_polygons = stroke_styled_rects = set_line_dash = flush = _decorate
    fill_text = fill_circle = fill_circles = fill_arc = fill_arcs = _decorate

    def _add(self, colour: str | None, x: float, y: float, width: float, height: Any) -> None:
        height = width if height is None else height
        for value in (x, y, width, height):
            if type(value) is not int and not (isinstance(value, Real) and math.isfinite(value)):
                raise ValueError(Message("not_a_number", value=repr(value)))
        (left, right), (top, bottom) = sorted((x, x + width)), sorted((y, y + height))
        self.painted.append((left, top, right, bottom, colour))

    def fill_rect(self, x: float, y: float, width: float, height: float | None = None) -> None:
        if type(x) is type(y) is type(width) is int and height == width > 0:
            self.painted.append((x, y, x + width, y + width, self._colour))  # a quick way for cells
        else:
            self._add(self._colour, x, y, width, height)

    def fill_rects(self, x: Any, y: Any, width: Any, height: Any = None) -> None:
        columns = [x, y, width, height]
        count = min((len(each) for each in columns if hasattr(each, "__len__")), default=1)
        for index in range(count):
            self.fill_rect(*(each[index] if hasattr(each, "__len__") else each for each in columns))

    def clear_rect(self, x: float, y: float, width: float, height: float | None = None) -> None:
        self._add(None, x, y, width, height)

    def begin_path(self) -> None:
        self._path = []

    def rect(self, x: float, y: float, width: float, height: float) -> None:
        self._path.append((x, y, width, height))

    def fill(self) -> None:
        for rectangle in self._path:
            self.fill_rect(*rectangle)

    def save(self) -> None:
        self._saved.append(self.fill_style)

    def restore(self) -> None:
        self.fill_style = self._saved.pop() if self._saved else self.fill_style

    def clear(self) -> None:
        self.painted = []

    def sleep(self, time: float) -> None:
        if time >= SHORTEST_WAIT:
            self.frames.append(list(self.painted))


class NowhereCanvas:
    """What `Canvas` makes where there is no screen. It takes every command, and keeps none."""

    def __init__(self, width: int = 400, height: int = 400) -> None:
        self.width, self.height = width, height

    def __getattr__(self, name: str) -> Callable[..., None]:
        if name.startswith("_"):
            raise AttributeError(name)
        return lambda *arguments, **options: None


def painted_cells(frame: Frame, width: int, height: int, size: int) -> list[list[Paint | None]]:
    """The colour of each cell. Its rim is ignored, so that gaps between squares are allowed."""
    colours: dict[tuple[int, int], Paint | None] = {}
    for left, top, right, bottom, colour in frame:
        columns, rows = _touched(left / size, right / size), _touched(top / size, bottom / size)
        for y, whole_height in rows:
            for x, whole_width in columns:
                label = "" if whole_width and whole_height else "part"
                colours[x, y] = Paint(colour, label) if colour else None
    # Paint that missed the board is shown too.
    width = max([width, *(x + 1 for (x, _), paint in colours.items() if paint)])
    height = max([height, *(y + 1 for (_, y), paint in colours.items() if paint)])
    return [[colours.get((x, y)) for x in range(width)] for y in range(height)]


@lru_cache(maxsize=1024)
def _touched(start: float, end: float) -> list[tuple[int, bool]]:
    """The cells that a span reaches into, and whether it covers the middle half of each."""
    cells = range(max(0, math.floor(start + RIM)), min(MOST_CELLS, math.ceil(end - RIM)))
    return [(cell, start <= cell + RIM and cell + (1 - RIM) <= end) for cell in cells]
