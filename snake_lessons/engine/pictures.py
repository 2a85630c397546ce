"""How a course shows its values as pictures.

To the engine, a picture is a grid: rows of cells, which it can compare. The course says which
values become grids, and how a grid is drawn. tests/bars_course.py draws its own as bar charts.
"""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

MAX_SIDE = 100  # the most rows or columns that a picture may have

Grid = Sequence[Sequence[Any]]
Cell = tuple[int, int]  # its column, and its row


class Image(NamedTuple):
    svg: str
    width: int  # in pixels
    words: str = ""  # for those who cannot see it

    @property
    def address(self) -> str:
        return f"data:image/svg+xml;base64,{base64.b64encode(self.svg.encode()).decode('ascii')}"


class Pictures:
    """How a course draws its values. By default nothing is drawn, so a course overrides these."""

    # The name of the main parameter, such as "bars". A case may give that argument as a drawing
    # in text, and an answer must leave it as the model solution does.
    subject = ""

    def read(self, text: str) -> Any:
        """Turn a case's drawing of the subject into its value."""
        raise NotImplementedError

    def grids(self, *values: Any) -> list[Grid | None]:
        """Turn values that are shown side by side into grids. Give None for one with no picture."""
        return [None for _ in values]

    def grids_for_a_script(self, expected: Any, got: Any) -> list[Grid | None]:
        """Like `grids`, for the expected and the actual value of one line that tests a class."""
        return self.grids(expected, got)

    def marks(self, arguments: Mapping[str, Any]) -> list[Cell]:
        """The cells to point out in the picture of a call's arguments."""
        return []

    def image(self, panel: "Panel", room: int) -> Image:
        """Draw a panel, with its marks and caption, within about `room` pixels."""
        raise NotImplementedError

    def text(self, grid: Grid) -> str:
        """Draw a grid as plain text."""
        return "\n".join(" ".join(map(str, row)) for row in grid)

    def summary(self, value: Any) -> str | None:
        """A few words for a value that is too long to quote."""
        return None

    def remark(self, expected: Any, got: Any) -> str | None:
        """A better sentence than the usual one for this wrong result."""
        return None

    def can_show(self, value: Any) -> bool:
        return self.grids(value)[0] is not None


NO_PICTURES = Pictures()


@dataclass(frozen=True)
class Panel:
    """A grid with its caption, the cells to point out, and the course's way to draw it."""

    grid: Grid
    caption: str = ""
    marks: list[Cell] = field(default_factory=list)
    pictures: Pictures = field(default=NO_PICTURES, compare=False, repr=False)

    @property
    def text(self) -> str:
        return self.pictures.text(self.grid)


def is_grid(value: object) -> bool:
    """Is it a list of rows that is small enough to draw, with at least one cell?"""
    return (
        isinstance(value, list)
        and 0 < len(value) <= MAX_SIDE
        and all(isinstance(row, list) and len(row) <= MAX_SIDE for row in value)
        and any(value)
    )


def differing_cells(first: Grid, second: Grid) -> list[Cell]:
    """List the cells that differ in value or type, as 1 and True do. A missing cell is None."""
    one = {(x, y): value for y, row in enumerate(first) for x, value in enumerate(row)}
    other = {(x, y): value for y, row in enumerate(second) for x, value in enumerate(row)}
    return sorted(cell for cell in one | other if repr(one.get(cell)) != repr(other.get(cell)))
