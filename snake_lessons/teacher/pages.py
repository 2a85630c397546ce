"""Makes a teacher's web pages from templates. Each is one file that needs no server or network."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from jinja2 import FileSystemBytecodeCache, FileSystemLoader

from snake_lessons.engine.pictures import Panel
from snake_lessons.engine.verdict import title_of
from snake_lessons.locale import Joined
from snake_lessons.locale.code import static
from snake_lessons.notebook.html import templates
from snake_lessons.snake.grids import grid_text
from snake_lessons.snake.svg import picture_of
from snake_lessons.teacher.sheets import number_text

LARGEST_CELL = 60  # pixels
PICTURE_ROOM = 600  # pixels
_HERE = Path(__file__).parent
_FOLDERS = (".", "grade/results", "mark", "../notebook")  # each has templates/

environment = templates.overlay(
    loader=FileSystemLoader([_HERE / folder / "templates" for folder in _FOLDERS])
)
with suppress(RuntimeError):  # raised if another user owns the cache's folder
    environment.bytecode_cache = FileSystemBytecodeCache()  # which speeds up a rerun of `grade`
environment.globals = {**templates.globals, "Joined": Joined}
environment.filters = templates.filters | {
    "points": lambda number: "\N{EN DASH}" if number is None else number_text(number),
    "signed": lambda number: f"{number:+g}".replace("-", "\N{MINUS SIGN}"),
    "title_of": title_of,
}


def render_page(template: str, **values: Any) -> bytes:
    """Fill a template with these values, and return the page's file."""
    page = environment.get_template(template).render(**values)
    return page.encode(errors="replace")


def projector_html(name: str, **values: Any) -> bytes:
    """Make a page for a projector, from the template and the script that have this name."""
    shared = ("snake/static/stepper.js", "teacher/static/presenter.js", "snake/static/race.js")
    script = static(*shared, f"teacher/static/{name}.js")  # the text of those files
    style = static("snake/static/stepper.css")
    return render_page(f"{name}.html", script=script, style=style, **values)


def panel_data(panel: Panel, numbers: bool) -> dict[str, str]:
    """Turn one board into the caption, image and alt text that a slide needs."""
    bare = Panel(panel.grid, marks=panel.marks)
    picture = picture_of(
        [bare], numbers=numbers, axes=False, room=PICTURE_ROOM, largest_cell=LARGEST_CELL
    )
    return {"caption": panel.caption, "src": picture.image.address, "alt": grid_text(panel.grid)}


def slide_show(demos: Sequence[Mapping[str, Any]], is_of_mistakes: bool = False) -> bytes:
    """Make a page of slides: the demos, or a class's mistakes. Each has a title and slides."""
    return projector_html("demos", demos=demos, is_of_mistakes=is_of_mistakes)
