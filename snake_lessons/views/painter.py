"""Keeps a canvas showing a board, by repainting only the cells that changed."""

from collections.abc import Iterable

from snake_lessons.board import Board, Position
from snake_lessons.views.canvas import BatchedCanvas
from snake_lessons.views.look import FLOOR, NUMBERED_FLOOR, Look, Theme, looks_of, shapes_of

BOARD_PIXELS = 440


class Painter:
    def __init__(self, theme: Theme) -> None:
        self.canvas = BatchedCanvas(BOARD_PIXELS, BOARD_PIXELS)
        self._theme = theme
        self._cell = 1
        self._looks: dict[Position, Look] = {}
        self._layout: tuple[int, int, bool] | None = None

    def forget(self) -> None:
        """Make the next frame a whole one."""
        self._layout = None

    def draw(self, board: Board, numbers: bool) -> None:
        """Send one message, or none if nothing changed."""
        width, height = len(board[0]), len(board)
        looks, before = looks_of(board, numbers), self._looks
        changed: Iterable[Position]
        if self._layout == (width, height, numbers):
            changed = {place for place, _ in looks.items() ^ before.items()}
        else:
            self._resize(width, height)
            changed = [(x, y) for y in range(height) for x in range(width)]
        self._looks, self._layout = looks, (width, height, numbers)
        floor = NUMBERED_FLOOR if numbers else FLOOR
        for place in changed:
            self._paint(place, looks.get(place, floor))
        self.canvas.flush()

    def _resize(self, width: int, height: int) -> None:
        canvas = self.canvas
        self._cell = min(40, BOARD_PIXELS // max(width, height))
        canvas.width, canvas.height = width * self._cell, height * self._cell
        canvas.fit()
        canvas.text_align, canvas.text_baseline = "center", "middle"

    def _paint(self, place: Position, look: Look) -> None:
        canvas, cell = self.canvas, self._cell
        for shape in shapes_of(look, sum(place) % 2 == 1, self._theme):
            x, y = (place[0] + shape.x) * cell, (place[1] + shape.y) * cell
            canvas.fill_style = shape.colour
            if shape.kind == "rectangle":
                canvas.fill_rect(x, y, shape.width * cell, shape.height * cell)
            elif shape.kind == "circle":
                canvas.fill_circle(x, y, shape.width * cell)
            else:
                canvas.font = f"bold {shape.width * cell:.1f}px sans-serif"
                canvas.fill_text(shape.text, x, y, cell * 0.9)
