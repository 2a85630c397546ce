"""Turns a student's values into grids, which are rows of cells that can be drawn.

A board is a grid already, even a wrong one. Lesson 6's list of blocks becomes a grid of `Paint`.
The checker knows nothing of Snake, so it asks the object `BOARDS` for its pictures.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from snake_lessons.board import SYMBOLS, Position, parse_board
from snake_lessons.engine.pictures import MAX_SIDE, Grid, Image, Panel, Pictures, is_grid
from snake_lessons.locale import Message

if TYPE_CHECKING:
    from snake_lessons.snake.look import Theme


class Paint(NamedTuple):
    """A cell of flat colour, where a board would hold a number."""

    colour: str
    label: str = ""


def is_blocks(value: object) -> bool:
    """Is it lesson 6's snake: a list of dictionaries, each with a position and a colour?"""
    return isinstance(value, list) and bool(value) and all(map(_is_block, value))


def _is_block(block: object) -> bool:
    if not isinstance(block, dict) or not isinstance(block.get("colour"), str):
        return False
    position = block.get("position")
    return (
        isinstance(position, tuple)
        and len(position) == 2
        and all(type(part) is int and 0 <= part < MAX_SIDE - 1 for part in position)  # one is spare
    )


def as_grids(*values: Any) -> list[Grid | None]:
    """Make a grid of each value, or None. Lists of blocks get one size, to compare side by side."""
    places = [block["position"] for value in values if is_blocks(value) for block in value]
    # There is one spare column, and one spare row.
    width = max((x for x, _ in places), default=0) + 2
    height = max((y for _, y in places), default=0) + 2
    grids: list[Grid | None] = []
    for value in values:
        if is_blocks(value):
            grid: list[list[Paint | None]] = [[None] * width for _ in range(height)]
            for index, block in reversed(list(enumerate(value))):  # so that the head is on top
                x, y = block["position"]
                grid[y][x] = Paint(block["colour"], str(index))
            grids.append(grid)
        else:
            grids.append(value if is_grid(value) else None)
    return grids


def grid_text(grid: Grid) -> str:
    """Write a grid as text. For a board, that is the form that `parse_board` reads."""
    words = [[_word(cell) for cell in row] for row in grid]
    width = max((len(word) for row in words for word in row), default=1)
    return "\n".join(" ".join(word.rjust(width) for word in row) for row in words)


def _word(cell: object) -> str:
    if isinstance(cell, Paint):
        return f"{cell.colour}{cell.label}"
    if type(cell) is int:
        return SYMBOLS.get(cell, str(cell))
    return "-" if cell is None else repr(cell)


class BoardPictures(Pictures):
    """Snake's answers to the questions that `Pictures`, in ../engine/pictures.py, asks a course."""

    subject = "board"

    def __init__(self, theme: "Theme | None" = None) -> None:
        self.theme = theme

    def read(self, text: str) -> Any:
        return parse_board(text)

    def grids(self, *values: Any) -> list[Grid | None]:
        return as_grids(*values)

    def grids_for_a_script(self, expected: Any, got: Any) -> list[Grid | None]:
        """Picture what a line of a class's check gave. Positions are drawn as a green snake."""
        wanted = _board_or_blocks(expected)
        return as_grids(wanted, _board_or_blocks(got) if wanted else None)

    def marks(self, arguments: Mapping[str, Any]) -> list[Position]:
        """Point out the cell that an argument called `position` names."""
        match arguments.get("position"):
            case (int(x), int(y)):
                return [(x, y)]
        return []

    def image(self, panel: Panel, room: int) -> Image:
        # Imported here, since a check that passes draws nothing.
        from snake_lessons.snake.svg import DEFAULT_THEME, picture_of

        is_painted = any(isinstance(cell, Paint | None) for row in panel.grid for cell in row)
        theme = self.theme or DEFAULT_THEME
        return picture_of([panel], numbers=not is_painted, theme=theme, room=room).image

    def text(self, grid: Grid) -> str:
        return grid_text(grid)

    def summary(self, value: Any) -> str | None:
        if is_grid(value):
            return Message("a_board_of", rows=len(value), cells=len(value[0]))
        return None

    def remark(self, expected: Any, got: Any) -> str | None:
        if isinstance(expected, tuple) and isinstance(got, list):
            return Message("list_for_a_position")
        return None


BOARDS = BoardPictures()


def _board_or_blocks(value: Any) -> Any:
    """A board as it is, a list of positions as green blocks, or else None."""
    if is_grid(value):
        return value
    cells = value if isinstance(value, list) else []
    blocks = [{"position": cell, "colour": "seagreen"} for cell in cells]
    return blocks if is_blocks(blocks) else None
