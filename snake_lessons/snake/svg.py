"""Still pictures, as SVG, and the same in words for a screen reader. They need no kernel.

A `Panel` is one grid, with its caption and the cells to point out. A picture is a row of panels.
"""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import groupby
from statistics import mode
from typing import NamedTuple

from snake_lessons.board import DIRECTIONS, EMPTY, FOOD, HEAD, WALL, Board, cells_holding, neighbour
from snake_lessons.engine.pictures import MAX_SIDE, Image, Panel
from snake_lessons.locale import Message, language_tag
from snake_lessons.snake.grids import Paint
from snake_lessons.snake.look import Shape, Theme, look_at, shapes_of

BACKDROP, INK, FAINT_INK, MARK = "#1e293b", "#f1f5f9", "#a8b5c8", "#ff9f1a"
MARGIN, AXIS, CAPTION = 10, 18, 24  # the pixels that each takes
CAPTION_SIZE, SMALLEST_CELL = 14, 8  # in pixels
MARK_FRAMES = [("#000000", 0.12), (MARK, 0.085)]  # the colour and thickness of each, in cells
DEFAULT_THEME = Theme()
_KINDS = {EMPTY: "cell_empty", WALL: "cell_wall", HEAD: "cell_head", FOOD: "cell_food"}


class Picture(NamedTuple):
    shapes: list[Shape]  # bottom first, measured in pixels
    width: int
    height: int
    words: str = ""  # for those who cannot see it

    @property
    def image(self) -> Image:
        svg = svg_of(map(element_of, self.shapes), self.width, self.height)
        return Image(svg, self.width, self.words)


def svg_of(elements: Iterable[str], width: int, height: int) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'xml:lang="{language_tag()}" '
        f'viewBox="0 0 {width} {height}" font-family="Arial, sans-serif" text-anchor="middle">'
        "<style>text{dominant-baseline:central}rect{shape-rendering:crispEdges}</style>"
        f"{''.join(elements)}</svg>"
    )


def element_of(shape: Shape) -> str:
    """Write one shape as an SVG element. Its width is a circle's radius, or a text's size."""
    measures = shape.x, shape.y, shape.width, shape.height
    x, y, width, height = (f"{round(number, 1):g}" for number in measures)
    fill = f'fill="{escape(shape.colour)}"'
    if shape.kind == "rectangle":
        return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" {fill}/>'
    if shape.kind == "circle":
        return f'<circle cx="{x}" cy="{y}" r="{width}" {fill}/>'
    # One control character would make the whole picture unreadable.
    text = escape("".join(each if each.isprintable() else " " for each in shape.text))
    anchor = ' text-anchor="start"' if shape.kind == "caption" else ""
    return f'<text x="{x}" y="{y}" font-size="{width}" {fill}{anchor}>{text}</text>'


def text_width(text: str, size: float) -> int:
    """Guess how many pixels a text takes. Only the browser knows the font."""
    shares = (1 if unicodedata.east_asian_width(each) in "WF" else 0.5 for each in text)
    return round(sum(shares) * size)


def _cells(panel: Panel, numbers: bool, theme: Theme) -> Iterator[Shape]:
    """The shapes of a grid's cells, and the frames around marked ones, measured in cells."""
    rows = panel.grid
    for y, row in enumerate(rows):
        for x in range(len(row)):
            is_shaded = (x + y) % 2 == 1
            for shape in shapes_of(look_at(rows, x, y, numbers), is_shaded, theme):
                yield shape._replace(x=x + shape.x, y=y + shape.y)
    for x, y in panel.marks:
        if 0 <= y < len(rows) and 0 <= x < max(map(len, rows)):
            for colour, thickness in MARK_FRAMES:
                for far in (0, 1 - thickness):
                    yield Shape("rectangle", colour, x + far, y, thickness, 1)
                    yield Shape("rectangle", colour, x, y + far, 1, thickness)


def _axes(columns: int, rows: int, cell: int) -> Iterator[Shape]:
    """The numbers along the top and the left of a grid, measured in cells."""
    size, aside = min(12 / cell, 0.7), -AXIS * 0.55 / cell
    for x in range(columns):
        yield Shape("text", FAINT_INK, x + 0.5, aside, size, text=str(x))
    for y in range(rows):
        yield Shape("text", FAINT_INK, aside, y + 0.5, size, text=str(y))


def picture_of(
    panels: Sequence[Panel],
    *,
    numbers: bool = True,
    axes: bool = True,
    theme: Theme = DEFAULT_THEME,
    room: int = 420,
    largest_cell: int = 34,
) -> Picture:
    """Draw grids side by side. `room` is how many pixels the longest side of one may take."""
    longest = max(max(len(panel.grid), *map(len, panel.grid)) for panel in panels)
    cell = max(SMALLEST_CELL, min(largest_cell, room // longest))
    inset = MARGIN + AXIS if axes else MARGIN
    shapes: list[Shape] = []
    width = height = 0
    for panel in panels:
        columns, rows = max(map(len, panel.grid)), len(panel.grid)
        left, top = width + inset, inset + CAPTION if panel.caption else inset
        if panel.caption:
            shapes.append(Shape("caption", INK, left, MARGIN + 8, CAPTION_SIZE, text=panel.caption))
        parts = [*_cells(panel, numbers, theme), *(_axes(columns, rows, cell) if axes else [])]
        for kind, colour, x, y, across, down, text in parts:
            place = left + x * cell, top + y * cell, across * cell, down * cell
            shapes.append(Shape(kind, colour, *place, text))
        width = left + max(columns * cell, text_width(panel.caption, CAPTION_SIZE)) + MARGIN
        height = max(height, top + rows * cell + MARGIN)
    backdrop = Shape("rectangle", BACKDROP, 0, 0, width, height)
    return Picture([backdrop, *shapes], width, height, "\n".join(map(panel_in_words, panels)))


def _cell_in_words(cell: object) -> str:
    if isinstance(cell, Paint):
        return f"{cell.colour} {cell.label}".strip()
    if cell is None:
        return Message("cell_empty")
    if type(cell) is int and EMPTY <= cell <= FOOD:
        return Message(_KINDS.get(cell, "cell_snake"), number=cell)
    return repr(cell)[:20]


def panel_in_words(panel: Panel) -> str:
    """Describe a grid row by row, as in "Row 1: wall, empty 3 times, wall"."""
    size = Message("grid_size", width=max(map(len, panel.grid)), height=len(panel.grid))
    lines = [f"{panel.caption} {size}".strip()]
    for y, row in enumerate(panel.grid):
        runs = [(words, len(list(run))) for words, run in groupby(map(_cell_in_words, row))]
        cells = [
            Message("cell_repeated", cell=words, count=count) if count > 1 else words
            for words, count in runs
        ]
        lines.append(Message("grid_row", y=y, cells=", ".join(cells)))
    if panel.marks:
        lines.append(Message("grid_marks", cells=", ".join(map(str, panel.marks))))
    return "\n".join(lines)


def drawing_in_words(shapes: Iterable[Shape]) -> str:
    """Describe a canvas like a board, if it is painted in equal squares. Others get no words."""
    squares = [
        each for each in shapes if each.kind == "rectangle" and each.width == each.height > 0
    ]
    if not squares:
        return ""
    side = mode(each.width for each in squares)
    colours = {
        (round(each.x / side), round(each.y / side)): Paint(each.text or each.colour)
        for each in squares
        if each.width == side
    }
    width = min(max(x for x, _ in colours) + 1, MAX_SIDE)
    height = min(max(y for _, y in colours) + 1, MAX_SIDE)
    grid = [[colours.get((x, y)) for x in range(width)] for y in range(height)]
    return panel_in_words(Panel(grid)) if len(colours) > 1 and grid else ""


def surroundings(board: Board) -> str:
    """Say what is around the head, and where the food is: all that a player needs for a move."""
    if not (heads := cells_holding(board, HEAD)):
        return ""
    around = {}
    for way in DIRECTIONS:
        x, y = neighbour(heads[0], way)
        is_on_the_board = 0 <= y < len(board) and 0 <= x < len(board[y])
        around[way] = _cell_in_words(board[y][x] if is_on_the_board else WALL)
    food = ", ".join(map(str, cells_holding(board, FOOD))) or Message("nowhere")
    return Message("surroundings", head=heads[0], food=food, **around)
