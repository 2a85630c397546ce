"""A page of slides for a projector. It needs no server and no network."""

from collections.abc import Mapping, Sequence
from typing import Any

from jinja2 import PackageLoader

from snake_lessons.engine.pictures import Panel
from snake_lessons.locale.code import static
from snake_lessons.notebook.html import templates
from snake_lessons.snake.grids import grid_text
from snake_lessons.snake.svg import picture_of

LARGEST_CELL = 60


def panel_data(panel: Panel, numbers: bool) -> dict[str, str]:
    bare = Panel(panel.grid, marks=panel.marks)
    picture = picture_of([bare], numbers=numbers, axes=False, room=600, largest_cell=LARGEST_CELL)
    return {"caption": panel.caption, "src": picture.image.address, "alt": grid_text(panel.grid)}


def slide_show(demos: Sequence[Mapping[str, Any]], is_of_mistakes: bool = False) -> bytes:
    """Each demo has a title and slides. A slide has words, code, lit lines and panels."""
    ours = templates.overlay(loader=PackageLoader("snake_lessons.teacher"))
    page = ours.get_template("demos.html").render(
        demos=demos,
        is_of_mistakes=is_of_mistakes,
        script=static(
            "snake/static/stepper.js",
            "teacher/static/presenter.js",
            "snake/static/race.js",
            "teacher/static/demos.js",
        ),
        style=static("snake/static/stepper.css"),
    )
    return page.encode(errors="replace")
