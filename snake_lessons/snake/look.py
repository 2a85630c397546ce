"""What each cell looks like: its colours, and the shapes that pictures and the live game paint."""

import colorsys
import re
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from functools import lru_cache
from typing import NamedTuple

from snake_lessons.board import DIRECTIONS, EMPTY, FOOD, HEAD, WALL, Position
from snake_lessons.engine.pictures import Grid
from snake_lessons.locale import Message
from snake_lessons.snake.grids import Paint

LIGHT = 130  # the brightness above which black ink reads better

Rgb = tuple[int, int, int]

_WHOLE, _DECIMAL = r"\s*(\d+)", r"\s*(\d+\.?\d*)"
UNKNOWN = "#8b5cf6"
_PARTS = {EMPTY: "floor", WALL: "wall", FOOD: "food"}


def rgb(colour: object) -> Rgb | None:
    """The red, green and blue of a colour that a canvas accepts, or None."""
    if not isinstance(colour, str) or len(colour) > 100:
        return None
    if not (parts := _parts_of(colour.lower())):
        return None
    red, green, blue = (min(int(part + 0.5), 255) for part in parts)
    return red, green, blue


@lru_cache(maxsize=512)
def _parts_of(colour: str) -> list[float]:
    """The red, green and blue of a colour in lower case, without transparency. Empty if unknown."""
    if re.fullmatch(r"#[0-9a-f]{3,4}", colour):
        return [int(digit * 2, 16) for digit in colour[1:4]]
    if re.fullmatch(r"#[0-9a-f]{6}([0-9a-f]{2})?", colour):
        return list(bytes.fromhex(colour[1:7]))
    opaque = re.sub(r"^(rgb|hsl)a(\(.*),[^,]*\)$", r"\1\2)", colour)
    if found := re.fullmatch(rf"rgb\({_WHOLE}\s*,{_WHOLE}\s*,{_WHOLE}\s*\)", opaque):
        return [int(each) for each in found.groups()]
    if found := re.fullmatch(rf"rgb\({_WHOLE}%\s*,{_WHOLE}%\s*,{_WHOLE}%\s*\)", opaque):
        return [int(each) * 255 / 100 for each in found.groups()]
    if found := re.fullmatch(rf"hsl\({_DECIMAL}\s*,{_DECIMAL}%\s*,{_DECIMAL}%\s*\)", opaque):
        hue, saturation, lightness = map(float, found.groups())
        shares = colorsys.hls_to_rgb(hue / 360, min(lightness / 100, 1), min(saturation / 100, 1))
        return [share * 255 for share in shares]
    import webcolors  # slow to load, and most checks draw nothing

    return list(webcolors.name_to_rgb(colour)) if colour in webcolors.names() else []


def ink_on(colour: str) -> str:
    """Black or white, whichever reads better on this colour."""
    return "#000000" if brightness(colour) > LIGHT else "#ffffff"


def brightness(colour: str) -> float:
    """How bright the eye finds a colour, from 0 to 255."""
    red, green, blue = rgb(colour) or (0, 0, 0)
    return 0.299 * red + 0.587 * green + 0.114 * blue


@dataclass(frozen=True)
class Theme:
    """The colours. Parts differ in brightness and in shape, so none depends on colour vision."""

    floor: str = "#111c2e"
    wall: str = "#52627a"
    body: str = "#2fbf71"
    head: str = "#fff08a"
    food: str = "#ff6b6b"


def theme_from(colours: Mapping[str, str] | None) -> Theme:
    """The usual theme, with the colours that a student gave to `play`."""
    parts = [part.name for part in fields(Theme)]
    if colours is not None and not isinstance(colours, Mapping):
        raise ValueError(Message("colours_not_a_dict"))
    for part, colour in (colours or {}).items():
        if part not in parts:
            raise ValueError(Message("no_such_part", part=part, parts=", ".join(parts)))
        if rgb(colour) is None:
            raise ValueError(Message("no_such_colour", colour=colour))
    return replace(Theme(), **(colours or {}))


class Look(NamedTuple):
    """All that decides a cell's appearance. Equal looks need no repainting."""

    part: str
    label: str = ""
    ahead: Position | None = None  # the way to the next cell of the snake, on each side
    behind: Position | None = None
    colour: str = ""


class Shape(NamedTuple):
    """One thing to paint. x and y are a corner, but for a circle or a text they are its centre.

    For a circle, `width` is the radius. For a text or a caption, it is the size of the letters.
    """

    kind: str
    colour: str
    x: float
    y: float
    width: float
    height: float = 0
    text: str = ""


def look_at(grid: Grid, x: int, y: int, numbers: bool) -> Look:
    """How one cell looks. That depends only on its own value, and on its four neighbours."""
    cell = grid[y][x]
    if cell is None:
        return Look("floor")
    if isinstance(cell, Paint):
        known = rgb(cell.colour)
        return Look("paint", cell.label if known else "?", colour=cell.colour if known else UNKNOWN)
    if type(cell) is not int or not EMPTY <= cell <= FOOD:
        return Look("paint", repr(cell)[:5], colour=UNKNOWN)
    label = str(cell) if numbers else ""
    if cell in _PARTS:
        return Look(_PARTS[cell], label)
    way_to = {
        grid[y + down][x + across]: (across, down)
        for across, down in DIRECTIONS.values()
        if 0 <= y + down < len(grid) and 0 <= x + across < len(grid[y + down])
        if type(grid[y + down][x + across]) is int and grid[y + down][x + across] not in _PARTS
    }
    part = "head" if cell == HEAD else "body"
    # The picture of a very long snake of objects counts 998, 999, 3, 4.
    ahead = way_to.get(cell - 1) or (way_to.get(FOOD - 1) if cell == HEAD + 1 else None)
    return Look(part, label, ahead, way_to.get(cell + 1 if cell < FOOD - 1 else HEAD + 1))


@lru_cache(maxsize=2048)
def shapes_of(look: Look, shaded: bool, theme: Theme) -> tuple[Shape, ...]:
    """The shapes of one cell, bottom first and measured in cells. They cover just that cell."""
    floor = _blend(theme.floor, ink_on(theme.floor), 0.05 if shaded else 0)
    shapes = [Shape("rectangle", floor, 0, 0, 1, 1)]
    colour = _blend(look.colour or getattr(theme, look.part), "black", 0)
    if look.part in ("wall", "paint"):
        shapes.append(Shape("rectangle", colour, 0.045, 0.045, 0.91, 0.91))
    elif look.part == "food":
        shapes.append(Shape("circle", colour, 0.5, 0.54, 0.44 if look.label else 0.37))
        shapes.append(Shape("rectangle", "#b7f7c8", 0.46, 0.04, 0.1, 0.24))
    elif look.part != "floor":
        shapes += _segment(look, colour, _blend(theme.body, "black", 0))
    if look.label:
        ink = _blend(floor, ink_on(floor), 0.45) if look.part == "floor" else ink_on(colour)
        size = {1: 0.52, 2: 0.5, 3: 0.42}.get(len(look.label), 0.34)
        shapes.append(Shape("text", ink, 0.5, 0.53, size, text=look.label))
    return tuple(shapes)


def _segment(look: Look, colour: str, body: str) -> list[Shape]:
    """One cell of the snake: bars towards its neighbours, a disc, and on the head two eyes."""
    shapes = []
    for across, down in filter(None, (look.ahead, look.behind)):
        x, width = (0.25 + across / 4, 0.5) if across else (0.125, 0.75)
        y, height = (0.25 + down / 4, 0.5) if down else (0.125, 0.75)
        shapes.append(Shape("rectangle", body, x, y, width, height))
    shapes.append(Shape("circle", colour, 0.5, 0.5, 0.48 if look.part == "head" else 0.375))
    if look.part == "head":
        across, down = look.behind or (0, 1)
        forward, radius = (0.29, 0.06) if look.label else (0.15, 0.09)
        for side in (-0.21, 0.21):
            x, y = 0.5 - across * forward + down * side, 0.5 - down * forward + across * side
            shapes.append(Shape("circle", ink_on(colour), x, y, radius))
    return shapes


def _blend(colour: str, other: str, amount: float) -> str:
    """A colour that is moved towards another by that share, written like #ff8800."""
    pairs = zip(rgb(colour) or (0, 0, 0), rgb(other) or (0, 0, 0), strict=True)
    return "#" + "".join(f"{round(one + (two - one) * amount):02x}" for one, two in pairs)
