"""Grids and their colours: all that can be pictured cell by cell, even a board that is wrong."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from snake_lessons.board import SYMBOLS, Position

MAX_SIDE = 100

Grid = Sequence[Sequence[Any]]


class Paint(NamedTuple):
    """A cell of flat colour, where a board would hold a number."""

    colour: str
    label: str = ""


@dataclass(frozen=True)
class Panel:
    """A grid with a caption and the cells to point out."""

    grid: Grid
    caption: str = ""
    marks: list[Position] = field(default_factory=list)


def is_grid(value: object) -> bool:
    return (
        isinstance(value, list)
        and 0 < len(value) <= MAX_SIDE
        and all(isinstance(row, list) and len(row) <= MAX_SIDE for row in value)
        and any(value)
    )


def is_blocks(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(map(_is_block, value))


def _is_block(block: object) -> bool:
    if not isinstance(block, dict) or not isinstance(block.get("colour"), str):
        return False
    position = block.get("position")
    return (
        isinstance(position, tuple)
        and len(position) == 2
        and all(type(part) is int and 0 <= part < MAX_SIDE - 1 for part in position)
    )


def as_grids(*values: Any) -> list[Grid | None]:
    """Picture each value, or give None. Block snakes share a size, so that they compare."""
    places = [block["position"] for value in values if is_blocks(value) for block in value]
    width = max((x for x, _ in places), default=0) + 2
    height = max((y for _, y in places), default=0) + 2
    grids: list[Grid | None] = []
    for value in values:
        if is_blocks(value):
            grid: list[list[Paint | None]] = [[None] * width for _ in range(height)]
            for index, block in reversed(list(enumerate(value))):
                x, y = block["position"]
                grid[y][x] = Paint(block["colour"], str(index))
            grids.append(grid)
        else:
            grids.append(value if is_grid(value) else None)
    return grids


def differing_cells(first: Grid, second: Grid) -> list[Position]:
    """Cells that differ in value or type, or that only one grid has."""
    ours, theirs = (
        {(x, y): cell for y, row in enumerate(grid) for x, cell in enumerate(row)}
        for grid in (first, second)
    )
    return sorted(at for at in ours | theirs if repr(ours.get(at)) != repr(theirs.get(at)))


def grid_text(grid: Grid) -> str:
    """The grid in the form that `parse_board` reads."""
    words = [[_word(cell) for cell in row] for row in grid]
    width = max((len(word) for row in words for word in row), default=1)
    return "\n".join(" ".join(word.rjust(width) for word in row) for row in words)


def _word(cell: object) -> str:
    if isinstance(cell, Paint):
        return f"{cell.colour}{cell.label}"
    if type(cell) is int:
        return SYMBOLS.get(cell, str(cell))
    return "-" if cell is None else repr(cell)


Rgb = tuple[int, int, int]


def rgb(colour: object) -> Rgb | None:
    """The red, green and blue of a colour that a canvas accepts, or None."""
    if not isinstance(colour, str) or colour.lower().startswith(("hsv", "hsb")):
        return None
    return _parsed(colour)


@lru_cache(maxsize=512)
def _parsed(colour: str) -> Rgb | None:
    from PIL import ImageColor  # slow to load, and most checks draw nothing

    # Pillow reads transparency differently from a browser, so leave it out.
    opaque = re.sub(r"^(rgb|hsl)a(\(.*),[^,]*\)$", r"\1\2)", colour)
    try:
        red, green, blue, *_ = ImageColor.getrgb(opaque)
    except ValueError:
        return None
    return red, green, blue


def ink_on(colour: str) -> str:
    """Black or white, whichever reads better on this colour."""
    return "#000000" if brightness(colour) > 130 else "#ffffff"


def brightness(colour: str) -> float:
    """From 0 to 255, as the eye sees it."""
    red, green, blue = rgb(colour) or (0, 0, 0)
    return 0.299 * red + 0.587 * green + 0.114 * blue
