"""The names that a student meets."""

from importlib import import_module
from typing import TYPE_CHECKING

from snake_lessons.board import EMPTY, FOOD, HEAD, WALL, Block, Board, Position

if TYPE_CHECKING:
    from snake_lessons.student import (
        Canvas,
        bring,
        check,
        hint,
        play,
        race,
        ready,
        replay,
        show,
        solution,
    )

__all__ = [
    "EMPTY",
    "FOOD",
    "HEAD",
    "WALL",
    "Block",
    "Board",
    "Canvas",
    "Position",
    "bring",
    "check",
    "hint",
    "play",
    "race",
    "ready",
    "replay",
    "show",
    "solution",
]


def __getattr__(name: str) -> object:
    # Loaded on first use, so that the checker and the installer run without any widgets.
    if name in __all__:
        return getattr(import_module("snake_lessons.student"), name)
    raise AttributeError(f"module 'snake_lessons' has no attribute {name!r}")
