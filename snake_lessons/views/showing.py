"""Puts a student's canvas, boards or striped snakes under a cell."""

from collections.abc import Sequence
from typing import Any

import ipywidgets as widgets

from snake_lessons.checking.values import plain, written
from snake_lessons.grids import MAX_SIDE, Panel, as_grids, grid_text, is_grid
from snake_lessons.views.canvas import Canvas
from snake_lessons.views.controls import styled
from snake_lessons.views.feedback import show_note
from snake_lessons.views.kernel import show_live, show_picture
from snake_lessons.views.page import CanvasKeeper
from snake_lessons.views.pictures import picture_of


def show_canvas(canvas: Canvas) -> None:
    box = styled(widgets.Box([canvas, CanvasKeeper()]), "snake-live")
    show_live(box, canvas.still(), f"A canvas, {canvas.width} by {canvas.height} pixels")


def show_grids(things: Sequence[Any], numbers: bool) -> None:
    values, panels = [plain(thing) for thing in things], []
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
