"""show(): a picture of whatever the lessons make."""

from typing import Any

import ipywidgets as widgets

from snake_lessons.checking.source import source_of
from snake_lessons.checking.values import plain, written
from snake_lessons.grids import MAX_SIDE, Panel, as_grids, grid_text, is_grid
from snake_lessons.views.canvas import Canvas
from snake_lessons.views.controls import styled
from snake_lessons.views.feedback import show_comparison, show_note
from snake_lessons.views.kernel import show_live, show_picture
from snake_lessons.views.page import CanvasKeeper
from snake_lessons.views.pictures import picture_of


def show(*things: Any, numbers: bool = True) -> None:
    """Show a canvas; boards or striped snakes, side by side; a function, or how two differ."""
    sources = [(thing.__name__, text) for thing in things if (text := source_of(thing))]
    if len(things) == len(sources) == 1:
        show_note(f"`{sources[0][0]}`", listing=sources[0][1].rstrip())
    elif len(things) == len(sources) == 2:
        show_comparison(sources)
    elif things and all(isinstance(thing, Canvas) for thing in things):
        for canvas in things:
            box = styled(widgets.Box([canvas, CanvasKeeper()]), "snake-live")
            show_live(box, canvas.still(), f"A canvas, {canvas.width} by {canvas.height} pixels")
    else:
        _show_grids([plain(thing) for thing in things or [None]], numbers)


def _show_grids(values: list[Any], numbers: bool) -> None:
    panels = []
    for value, grid in zip(values, as_grids(*values), strict=True):
        if grid is None:
            show_note(
                "This cannot be shown as a picture.",
                f"`show` needs a canvas, a list of blocks, or a board of at most {MAX_SIDE} by "
                f"{MAX_SIDE} cells. If this came from your function, run its check. It was given:",
                written(value),
                tone="failed",
            )
            return
        panels.append(Panel(grid))
    picture = picture_of(panels, numbers=numbers and all(map(is_grid, values)))
    show_picture(picture, "\n\n".join(grid_text(panel.grid) for panel in panels))
