"""The puzzle under a cell. The page arranges the lines, and the kernel only judges them."""

from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets as widgets
from anywidget import AnyWidget
from IPython.display import publish_display_data
from traitlets import Dict

from snake_lessons.engine.puzzles import BLANK, Piece, Puzzle
from snake_lessons.engine.verdict import Verdict
from snake_lessons.locale import Message
from snake_lessons.locale.code import static
from snake_lessons.notebook.html import render
from snake_lessons.snake.controls import CanvasKeeper, close_all, styled
from snake_lessons.snake.display import on_kernel_loop, show_widget

Rows = list[dict[str, Any]]  # each has a `text` and a `depth`, and says where it came from


class Lines(AnyWidget):
    """The puzzle's widget. It sends its `rows` when they change, with `check` for a verdict."""

    _esm = static("notebook/static/puzzle.js")
    _css = static("snake/static/style.css", "notebook/static/puzzle.css")
    puzzle = Dict().tag(sync=True)


def show_puzzle(
    name: str, puzzle: Puzzle, rows: Rows, judge: Callable[[list[Piece]], Verdict]
) -> None:
    """Show a puzzle. `rows` is kept up to date, so that it opens again as it was left."""
    rows[:] = rows or [{"text": each.text, "depth": each.depth} for each in puzzle.given]
    task = Message(f"puzzle_with_{puzzle.wrong}_wrong" if puzzle.loose else "puzzle_with_a_blank")
    lines = Lines(puzzle={"rows": list(rows), "loose": puzzle.loose, "blank": BLANK})
    report = styled(widgets.HTML(), "snake-puzzle-report")
    title = widgets.HTML(render("note", "note", Message("puzzle_for", name=name), task, ""))
    box = styled(
        widgets.VBox([title, lines, report, CanvasKeeper()]), "snake-live", "snake-puzzle-box"
    )

    def hear(message: dict[str, Any]) -> None:
        rows[:] = message["rows"]
        lines.puzzle = lines.puzzle | {"rows": list(rows)}  # for a page that is reloaded
        if message["check"]:
            report.value = ""  # so that the same verdict arrives anew
            texts = (each["text"].replace(BLANK, each.get("typed") or BLANK) for each in rows)
            pieces = [Piece(text, each["depth"]) for text, each in zip(texts, rows, strict=True)]
            report.value = render("puzzle_verdict", judge(pieces))

    later = on_kernel_loop()
    lines.on_msg(lambda _, message, buffers: later(partial(hear, message)))
    show_widget(box, on_rerun=partial(close_all, box))
    closed = Message("puzzle_is_closed", name=name)
    # With no facts, since the page would scroll to such an output, although it is hidden.
    publish_display_data({"text/html": render("paragraph", closed), "text/plain": closed})
