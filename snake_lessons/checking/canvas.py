"""A stand-in for a canvas that remembers what was painted, so that a check can look at it."""

import math
from collections.abc import Callable
from functools import lru_cache
from numbers import Real
from typing import Any

from snake_lessons.game.colours import rgb
from snake_lessons.game.grids import Paint

SHORTEST_WAIT = 10
_NEAR_FILL_STYLE = ("fillstyle", "fillcolour", "fillcolor", "colour", "color", "style")
_DECORATIONS = ("stroke", "fill_text", "fill_circle", "fill_arc", "flush", "set_line_dash")


# Left, top, right, bottom, and the colour, which is None where the canvas was wiped.
Rectangle = tuple[float, float, float, float, str | None]
Frame = list[Rectangle]


class RecordingCanvas:
    """Understands rectangles and waits. Outlines, circles and text count as decoration."""

    width = height = 10_000

    def __init__(self) -> None:
        self.fill_style = "black"
        self.painted: Frame = []
        self.frames: list[Frame] = []
        self._path: list[tuple[float, ...]] = []
        self._saved: list[str] = []

    def __getattr__(self, name: str) -> Callable[..., None]:
        if name.startswith(_DECORATIONS):
            return lambda *arguments, **options: None
        raise AttributeError(f"The check knows no canvas.{name}. Paint with canvas.fill_rect.")

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "fill_style" and rgb(value) is None:
            raise ValueError(f"A canvas does not know the colour {value!r}.")
        if name != "fill_style" and name.lower().replace("_", "") in _NEAR_FILL_STYLE:
            raise AttributeError(f"A canvas has no {name}. Did you mean fill_style?")
        self.__dict__[name] = value

    def _add(self, colour: str | None, x: float, y: float, width: float, height: Any) -> None:
        height = width if height is None else height
        if type(x) is type(y) is type(width) is type(height) is int and width > 0 < height:
            self.painted.append((x, y, x + width, y + height, colour))  # nearly always, so be quick
            return
        for value in (x, y, width, height):
            if type(value) is not int and not (isinstance(value, Real) and math.isfinite(value)):
                raise ValueError(f"A canvas needs ordinary numbers, but it was given {value!r}.")
        (left, right), (top, bottom) = sorted((x, x + width)), sorted((y, y + height))
        self.painted.append((left, top, right, bottom, colour))

    def fill_rect(self, x: float, y: float, width: float, height: float | None = None) -> None:
        self._add(str(self.fill_style), x, y, width, height)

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
    cells = range(max(0, math.floor(start + 0.25)), min(40, math.ceil(end - 0.25)))
    return [(cell, start <= cell + 0.25 and cell + 0.75 <= end) for cell in cells]
