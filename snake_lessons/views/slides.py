"""A page of slides for a projector. It needs no server and no network."""

from collections.abc import Mapping, Sequence
from typing import Any

from snake_lessons.game.grids import Panel, grid_text
from snake_lessons.views.html import static, templates
from snake_lessons.views.pictures import picture_of

LARGEST_CELL = 60


def panel_data(panel: Panel, numbers: bool) -> dict[str, str]:
    bare = Panel(panel.grid, marks=panel.marks)
    picture = picture_of([bare], numbers=numbers, axes=False, room=600, largest_cell=LARGEST_CELL)
    return {"caption": panel.caption, "src": picture.address, "alt": grid_text(panel.grid)}


def slide_show(demos: Sequence[Mapping[str, Any]], is_of_mistakes: bool = False) -> bytes:
    """Each demo has a title and slides. A slide has words, code, lit lines and panels."""
    page = templates.get_template("demos.html").render(
        demos=demos,
        is_of_mistakes=is_of_mistakes,
        script=static("stepper.js", "presenter.js", "race.js", "demos.js"),
        style=static("stepper.css"),
    )
    return page.encode(errors="replace")
