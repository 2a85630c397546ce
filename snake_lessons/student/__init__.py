"""The functions that a lesson's cells call."""

from snake_lessons import cell_help
from snake_lessons.student.checks import bring, check, hint, ready, solution
from snake_lessons.student.racing import race
from snake_lessons.student.watching import play, replay, show
from snake_lessons.views.canvas import Canvas

__all__ = [
    "Canvas",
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

cell_help.install()
