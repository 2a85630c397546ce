"""Grids: all that can be pictured cell by cell, even a board that is wrong."""

from collections.abc import Sequence
from dataclasses import dataclass, field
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
