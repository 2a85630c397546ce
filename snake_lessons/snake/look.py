"""What each cell looks like: its colours, and the shapes that pictures and the live game paint.

`look_at` turns a cell into a `Look`, and `shapes_of` turns that into rectangles and circles.
A race's replay is drawn in the page, with the same `Theme` but its own shapes: see static/race.js.
"""

import colorsys
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from snake_lessons.board import DIRECTIONS, EMPTY, FOOD, HEAD, WALL, Position
from snake_lessons.engine.pictures import Grid
from snake_lessons.locale import Message
from snake_lessons.snake.grids import Paint

# Sizes are shares of one cell, whose centre is at 0.5.
BODY_WIDTH, HEAD_RADIUS = 0.75, 0.48
EYE_RADIUS, EYE_FORWARD, EYE_ASIDE = 0.09, 0.15, 0.21
LABELLED_EYE_RADIUS, LABELLED_EYE_FORWARD = 0.06, 0.29  # these leave room for the head's number
FOOD_RADIUS, LABELLED_FOOD_RADIUS = 0.37, 0.44
WALL_GAP, WALL_SIDE = 0.045, 0.91
LABEL_SIZES, SMALLEST_LABEL = {1: 0.52, 2: 0.5, 3: 0.42}, 0.34  # by the number of characters
LONGEST_LABEL = 5

FLOOR_TINT, FLOOR_INK = 0.05, 0.45  # how far these stand out from the floor, from 0 to 1
STALK_COLOUR = "#b7f7c8"
INVALID_CELL_COLOUR = "#8b5cf6"
LIGHT = 130  # the brightness above which black ink reads better
LONGEST_MARK = 2  # characters, on a cell of a student's own
PARTS = ("floor", "wall", "body", "head", "food")
_SCENERY = {EMPTY: "floor", WALL: "wall", FOOD: "food"}


class OwnCell(NamedTuple):
    """A kind of cell that a student has added, such as poison."""

    value: int
    colour: str
    mark: str = ""


@dataclass(frozen=True)
class Theme:
    """The colours. The parts also differ in shape, so that none depends on colour vision."""

    floor: str = "#111c2e"
    wall: str = "#52627a"
    body: str = "#2fbf71"
    head: str = "#fff08a"
    food: str = "#ff6b6b"
    own_cells: tuple[OwnCell, ...] = ()


def theme_from(colours: Mapping[Any, Any] | None) -> Theme:
    """The usual theme with a student's colours, as in {"head": "gold", -1: ("purple", "!")}."""
    if colours is not None and not isinstance(colours, Mapping):
        raise ValueError(Message("colours_not_a_dict"))
    parts, own_cells = {}, []
    for key, look in (colours or {}).items():
        if type(key) is int:
            own_cells.append(_own_cell(key, look))
        elif key in PARTS:
            parts[key] = _checked_colour(look)
        else:
            raise ValueError(Message("no_such_part", part=key, parts=", ".join(PARTS)))
    return Theme(**parts, own_cells=tuple(own_cells))


def _own_cell(value: int, look: object) -> OwnCell:
    if EMPTY <= value <= FOOD:
        raise ValueError(Message("number_is_taken", value=value))
    match look:
        case [colour, str(mark)] if len(mark) <= LONGEST_MARK:
            return OwnCell(value, _checked_colour(colour), mark)
        case [*_]:
            raise ValueError(Message("what_a_look_is", value=value, most=LONGEST_MARK))
    return OwnCell(value, _checked_colour(look))


def _checked_colour(colour: object) -> str:
    if rgb(colour) is None:
        raise ValueError(Message("no_such_colour", colour=colour))
    return str(colour)


class Look(NamedTuple):
    """All that decides a cell's appearance. Equal looks need no repainting."""

    part: str  # one of PARTS, or "paint" for a square of `colour`
    label: str = ""
    ahead: Position | None = None  # the step to the snake's next cell towards its head
    behind: Position | None = None  # and towards its tail
    colour: str = ""
    own_value: int | None = None  # in a cell of the student's own, whose colour the theme may have


class Shape(NamedTuple):
    """One thing to paint. x and y are a corner, but for a circle or a text they are its centre.

    For a circle, `width` is the radius. For a text or a caption, it is the size of the letters.
    A canvas's rectangle has its colour's name as its `text`, for a screen reader.
    """

    kind: str
    colour: str
    x: float
    y: float
    width: float
    height: float = 0
    text: str = ""


def look_at(grid: Grid, x: int, y: int, numbers: bool) -> Look:
    """Decide how one cell looks, from its own value and those of its four neighbours."""
    cell = grid[y][x]
    if cell is None:
        return Look("floor")
    if isinstance(cell, Paint):
        if rgb(cell.colour):
            return Look("paint", cell.label, colour=cell.colour)
        return Look("paint", "?", colour=INVALID_CELL_COLOUR)
    if type(cell) is not int:
        return Look("paint", repr(cell)[:LONGEST_LABEL], colour=INVALID_CELL_COLOUR)
    label = str(cell)[:LONGEST_LABEL] if numbers else ""
    if not EMPTY <= cell <= FOOD:
        return Look("paint", label, own_value=cell)
    if cell in _SCENERY:
        return Look(_SCENERY[cell], label)
    step_to = _snake_beside(grid, x, y)
    ahead, behind = step_to.get(cell - 1), step_to.get(cell + 1)
    # 1000 means food, so the numbers of a very long snake start again: 998, 999, 3, 4.
    if cell == FOOD - 1:
        behind = step_to.get(HEAD + 1)
    elif cell == HEAD + 1:
        ahead = ahead or step_to.get(FOOD - 1)
    return Look("head" if cell == HEAD else "body", label, ahead, behind)


def _snake_beside(grid: Grid, x: int, y: int) -> dict[int, Position]:
    """Find the snake's numbers next to a cell, each with the step that leads to it."""
    step_to = {}
    for across, down in DIRECTIONS.values():
        if 0 <= y + down < len(grid) and 0 <= x + across < len(grid[y + down]):
            value = grid[y + down][x + across]
            if type(value) is int and value not in _SCENERY:
                step_to[value] = across, down
    return step_to


@lru_cache(maxsize=2048)
def shapes_of(look: Look, shaded: bool, theme: Theme) -> tuple[Shape, ...]:
    """List one cell's shapes, bottom first. Every other cell is `shaded`, as on a chessboard."""
    if look.own_value is not None:
        own = own_cell_in(theme, look.own_value)
        look = look._replace(colour=own.colour, label=look.label or own.mark)
    floor = _blend(theme.floor, ink_on(theme.floor), FLOOR_TINT if shaded else 0)
    shapes = [Shape("rectangle", floor, 0, 0, 1, 1)]
    colour = as_hex(look.colour or getattr(theme, look.part))
    if look.part in ("wall", "paint"):
        shapes.append(Shape("rectangle", colour, WALL_GAP, WALL_GAP, WALL_SIDE, WALL_SIDE))
    elif look.part == "food":
        radius = LABELLED_FOOD_RADIUS if look.label else FOOD_RADIUS
        shapes.append(Shape("circle", colour, x=0.5, y=0.54, width=radius))
        shapes.append(Shape("rectangle", STALK_COLOUR, x=0.46, y=0.04, width=0.1, height=0.24))
    elif look.part == "body":
        shapes += [*_joints(look, theme), Shape("circle", colour, 0.5, 0.5, BODY_WIDTH / 2)]
    elif look.part == "head":
        shapes += [*_joints(look, theme), Shape("circle", colour, 0.5, 0.5, HEAD_RADIUS)]
        shapes += _eyes(look, ink_on(colour))
    if look.label:
        ink = _blend(floor, ink_on(floor), FLOOR_INK) if look.part == "floor" else ink_on(colour)
        size = LABEL_SIZES.get(len(look.label), SMALLEST_LABEL)
        shapes.append(Shape("text", ink, x=0.5, y=0.53, width=size, text=look.label))
    return tuple(shapes)


def own_cell_in(theme: Theme, value: int) -> OwnCell:
    """How a student's own cell looks. One that was given no colour shows its number."""
    unknown = OwnCell(value, INVALID_CELL_COLOUR, str(value)[:LONGEST_LABEL])
    return next((each for each in theme.own_cells if each.value == value), unknown)


def _joints(look: Look, theme: Theme) -> Iterator[Shape]:
    """Join a cell of the snake to the next on each side, by a bar from its centre to its edge."""
    margin = (1 - BODY_WIDTH) / 2
    for across, down in filter(None, (look.ahead, look.behind)):
        x, width = (max(across, 0) / 2, 0.5) if across else (margin, BODY_WIDTH)
        y, height = (max(down, 0) / 2, 0.5) if down else (margin, BODY_WIDTH)
        yield Shape("rectangle", as_hex(theme.body), x, y, width, height)


def _eyes(look: Look, colour: str) -> Iterator[Shape]:
    """Put two eyes on the head, on the side that is away from the neck."""
    across, down = look.behind or DIRECTIONS["down"]
    forward = LABELLED_EYE_FORWARD if look.label else EYE_FORWARD
    radius = LABELLED_EYE_RADIUS if look.label else EYE_RADIUS
    for aside in (-EYE_ASIDE, EYE_ASIDE):
        x, y = 0.5 - across * forward + down * aside, 0.5 - down * forward + across * aside
        yield Shape("circle", colour, x, y, radius)


# ---- Colours ----

Rgb = tuple[int, int, int]
LONGEST_COLOUR = 100  # characters
_WHOLE, _DECIMAL = r"\s*(\d+)", r"\s*(\d+\.?\d*)"


def rgb(colour: object) -> Rgb | None:
    """Read "teal", "#f80", "rgb(255, 128, 0)" or "hsl(30, 100%, 50%)". None if it is no colour."""
    if not isinstance(colour, str) or len(colour) > LONGEST_COLOUR:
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
    opaque = re.sub(r"^(rgb|hsl)a(\(.*),[^,]*\)$", r"\1\2)", colour)  # rgba as rgb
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


def as_hex(colour: str) -> str:
    return "#" + bytes(rgb(colour) or (0, 0, 0)).hex()


def _blend(colour: str, other: str, share: float) -> str:
    """Move a colour towards another by that share, and write it like #ff8800."""
    pairs = zip(rgb(colour) or (0, 0, 0), rgb(other) or (0, 0, 0), strict=True)
    return "#" + bytes(round(one + (two - one) * share) for one, two in pairs).hex()
