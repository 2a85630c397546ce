"""The pictures in a lesson's text. A solution's cell describes each one in its metadata."""

from typing import Any

from snake_lessons.board import parse_board
from snake_lessons.game.grids import Grid, Paint, Panel
from snake_lessons.views.words import panel_in_words


def _grid(description: dict[str, Any]) -> Grid:
    if "board" in description:
        return parse_board("\n".join(description["board"]))
    return [
        [None if word == "." else Paint(*word.split(":")) for word in row.split()]
        for row in description["paint"]
    ]


def panels_of(description: dict[str, Any]) -> list[Panel]:
    return [
        Panel(_grid(each), each.get("caption", ""), [(x, y) for x, y in each.get("marks", [])])
        for each in description["panels"]
    ]


def figures_in_words(cell: dict[str, Any]) -> list[str]:
    """For a screen reader, in the order in which the cell shows them."""
    figures = cell["metadata"].get("pictures", {})
    names = sorted(figures, key=lambda name: cell["source"].find(f"attachment:{name}"))
    return ["\n".join(map(panel_in_words, panels_of(figures[name]))) for name in names]
