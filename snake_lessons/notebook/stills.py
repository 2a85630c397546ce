"""`show` and `plot`: the functions that put a still picture or a listing under a cell."""

import math
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from snake_lessons.engine.calls import PRINT_LIMIT
from snake_lessons.engine.limits import is_metered
from snake_lessons.engine.pictures import MAX_SIDE, Panel, is_grid
from snake_lessons.engine.source import functions_in, source_of
from snake_lessons.engine.values import plain, written
from snake_lessons.locale import Message
from snake_lessons.locale.code import code_in_this_language
from snake_lessons.notebook.checks import is_withholding
from snake_lessons.notebook.excerpts import pack
from snake_lessons.notebook.session import Session
from snake_lessons.snake.grids import as_grids, grid_text


def show(session: Session, things: Sequence[Any], numbers: bool, colours: Any) -> None:
    """Show one function's code, how two functions differ, canvases, or else boards."""
    if is_metered():
        _print_grids(things)
        return
    if not session.screen or is_withholding(session, things):
        return
    from snake_lessons.snake.canvas import Canvas, show_canvas

    sources = [(thing.__name__, text) for thing in things if (text := source_of(thing))]
    if len(things) == len(sources) == 1:
        name, source = sources[0]
        listing = _with_its_helpers(session, things[0]) or code_in_this_language(source)
        session.note(f"`{name}`", listing=listing)
    elif len(things) == len(sources) == 2:
        session.screen.comparison(sources)
    elif things and all(isinstance(thing, Canvas) for thing in things):
        for canvas in things:
            show_canvas(canvas)
    else:
        _show_grids(session, things or [None], numbers, colours)


def plot(xs: Iterable[float], lines: Mapping[str, Iterable[float]], across: str, up: str) -> None:
    """Draw a student's numbers as a line plot, or say what `plot` needs."""
    from snake_lessons.snake.display import show_image
    from snake_lessons.snake.plots import STYLES, Line, plot_of

    drawn = []
    try:
        xs = list(xs)
        for name, ys in lines.items():
            points = [(float(x), float(y)) for x, y in zip(xs, ys, strict=True)]
            drawn.append(Line(str(name), points, points))
    except (TypeError, ValueError, AttributeError):
        drawn.clear()
    is_finite = all(math.isfinite(x - y) for line in drawn for x, y in line.points)
    if not is_finite or not 0 < len(drawn) <= len(STYLES):
        raise ValueError(Message("what_plot_needs", most=len(STYLES)))
    names = ", ".join(line.name for line in drawn)
    text = Message("plot_in_words", across=across, up=up, names=names)
    show_image(plot_of(drawn, str(across), str(up)), text)


def _show_grids(session: Session, things: Sequence[Any], numbers: bool, colours: Any) -> None:
    """Show boards or striped snakes side by side, or say which thing cannot be shown."""
    from snake_lessons.snake.display import show_image
    from snake_lessons.snake.look import theme_from
    from snake_lessons.snake.svg import picture_of

    values, panels = [plain(thing) for thing in things], []
    for value, grid in zip(values, as_grids(*values), strict=True):
        if grid is None:
            text = Message("what_show_needs", most=MAX_SIDE)
            session.note(Message("cannot_be_shown"), text, written(value), tone="failed")
            return
        panels.append(Panel(grid))
    numbers = numbers and all(map(is_grid, values))
    picture = picture_of(panels, numbers=numbers, theme=theme_from(colours))
    show_image(picture.image, "\n\n".join(grid_text(panel.grid) for panel in panels))


def _print_grids(things: Sequence[Any]) -> None:
    """Print boards as text, inside a check or a game, which makes hundreds of calls."""
    if not sys.stdout.seekable() or sys.stdout.tell() < PRINT_LIMIT:
        print(*map(grid_text, filter(None, as_grids(*map(plain, things)))), sep="\n\n")


def _with_its_helpers(session: Session, function: Any) -> str:
    """All that must be copied for the function to work in another notebook."""
    if not (own := functions_in(function)):
        return ""
    package = pack(function.__name__, own[0].__globals__, session.catalogue)
    return "\n\n".join([*package.imports, *package.definitions])
