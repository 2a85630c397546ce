"""Boards in words, for a screen reader."""

from collections.abc import Iterable
from itertools import groupby
from statistics import mode

from snake_lessons.board import DIRECTIONS, EMPTY, FOOD, HEAD, WALL, Board, cells_holding, neighbour
from snake_lessons.game.grids import MAX_SIDE, Paint, Panel
from snake_lessons.locale import Message
from snake_lessons.views.look import Shape

_KINDS = {EMPTY: "cell_empty", WALL: "cell_wall", HEAD: "cell_head", FOOD: "cell_food"}


def _cell(cell: object) -> str:
    if isinstance(cell, Paint):
        return f"{cell.colour} {cell.label}".strip()
    if cell is None:
        return Message("cell_empty")
    if type(cell) is int and EMPTY <= cell <= FOOD:
        return Message(_KINDS.get(cell, "cell_snake"), number=cell)
    return repr(cell)[:20]


def panel_in_words(panel: Panel) -> str:
    """Row by row, with equal neighbours counted, as in "Row 1: wall, empty 3 times, wall."."""
    size = Message("grid_size", width=max(map(len, panel.grid)), height=len(panel.grid))
    lines = [f"{panel.caption} {size}".strip()]
    for y, row in enumerate(panel.grid):
        runs = [(words, len(list(run))) for words, run in groupby(map(_cell, row))]
        cells = [
            Message("cell_repeated", cell=words, count=count) if count > 1 else words
            for words, count in runs
        ]
        lines.append(Message("grid_row", y=y, cells=", ".join(cells)))
    if panel.marks:
        lines.append(Message("grid_marks", cells=", ".join(map(str, panel.marks))))
    return "\n".join(lines)


def drawing_in_words(shapes: Iterable[Shape]) -> str:
    """A canvas that is painted in equal squares is read like a board. Others have no words."""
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
    width, height = (min(max(ends) + 1, MAX_SIDE) for ends in zip(*colours, strict=True))
    grid = [[colours.get((x, y)) for x in range(width)] for y in range(height)]
    return panel_in_words(Panel(grid)) if len(colours) > 1 and grid else ""


def surroundings(board: Board) -> str:
    """All that a player needs to choose the next move."""
    for head in cells_holding(board, HEAD)[:1]:
        around = {}
        for way in DIRECTIONS:
            x, y = neighbour(head, way)
            is_on_it = 0 <= y < len(board) and 0 <= x < len(board[y])
            around[way] = _cell(board[y][x] if is_on_it else WALL)
        food = ", ".join(map(str, cells_holding(board, FOOD))) or Message("nowhere")
        return Message("surroundings", head=head, food=food, **around)
    return ""
