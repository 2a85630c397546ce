"""Keeps a canvas showing a board, by repainting only the cells that changed."""

from snake_lessons.board import DIRECTIONS, FOOD, HEAD, Board, Position, cells_holding, neighbour
from snake_lessons.snake.canvas import BatchedCanvas
from snake_lessons.snake.look import Look, Theme, look_at, shapes_of

BOARD_PIXELS, LARGEST_CELL_PIXELS = 440, 40


class Painter:
    """A canvas, and the board that it shows just now."""

    def __init__(self, theme: Theme) -> None:
        self.canvas = BatchedCanvas(BOARD_PIXELS, BOARD_PIXELS)
        self._theme = theme
        self._cell = 1
        self._food_label = ""
        self._shown: Board = []
        self._layout: tuple[int, int, bool] | None = None

    def forget(self) -> None:
        """Make the next frame a whole one."""
        self._layout = None

    def fits(self, board: Board) -> bool:
        """Is the canvas the size for this board? A new level may have another."""
        return list(map(len, board)) == list(map(len, self._shown))

    def draw(self, board: Board, numbers: bool, food_label: str = "") -> None:
        """Show this board. That takes one message, or none if nothing changed."""
        width, height = len(board[0]), len(board)
        if self._layout == (width, height, numbers):
            changed = [] if board == self._shown else _changed_cells(self._shown, board, numbers)
            if food_label != self._food_label:
                changed += cells_holding(board, FOOD)
        else:
            self._resize(width, height)
            changed = [(x, y) for y in range(height) for x in range(width)]
        self._layout = width, height, numbers
        self._paint_cells(board, changed, numbers, food_label)

    def repaint(
        self, board: Board, cells: list[Position] | None, numbers: bool, food_label: str, wipe: bool
    ) -> int:
        """Paint just the cells that a student chose, or else all, and say how many.

        After a wipe each row is sent as it is painted, as a console shows text, so it flickers.
        """
        if cells is None:
            cells = [(x, y) for y in range(len(board)) for x in range(len(board[0]))]
        if wipe:
            self.canvas.clear()
            self.canvas.flush()
            for row in sorted({y for _, y in cells}):
                in_row = [(x, y) for x, y in cells if y == row]
                self._paint_cells(board, in_row, numbers, food_label)
        self._paint_cells(board, [] if wipe else cells, numbers, food_label)  # and note the board
        return len(cells)

    def _paint_cells(
        self, board: Board, cells: list[Position], numbers: bool, food_label: str
    ) -> None:
        self._shown, self._food_label = [row[:] for row in board], food_label
        for x, y in cells:
            look = look_at(board, x, y, numbers)
            is_labelled = food_label and look.part == "food" and not numbers
            self._paint((x, y), look._replace(label=food_label) if is_labelled else look)
        self.canvas.flush()

    def _resize(self, width: int, height: int) -> None:
        canvas = self.canvas
        self._cell = min(LARGEST_CELL_PIXELS, BOARD_PIXELS // max(width, height))
        canvas.width, canvas.height = width * self._cell, height * self._cell
        canvas.fit()
        canvas.text_align, canvas.text_baseline = "center", "middle"

    def _paint(self, place: Position, look: Look) -> None:
        is_shaded = sum(place) % 2 == 1
        self.canvas.paint_cell(shapes_of(look, is_shaded, self._theme), place, self._cell)


def _changed_cells(before: Board, after: Board, numbers: bool) -> list[Position]:
    """The cells that look different.

    Most of a moving snake only counts up by one, which changes nothing on the screen. Skipping
    those cells keeps a long snake cheap to draw.
    """
    suspects = set()
    for y, (old_row, new_row) in enumerate(zip(before, after, strict=True)):
        if old_row == new_row and max(new_row) < HEAD:
            continue
        for x, old in enumerate(old_row):
            counted_on = old + 1 if HEAD <= old < FOOD else old
            if new_row[x] != counted_on or old in (HEAD, FOOD - 1):  # 999 is followed by 3
                suspects |= {(x, y), *(neighbour((x, y), way) for way in DIRECTIONS)}
            elif numbers and counted_on != old:
                suspects.add((x, y))
    return [
        (x, y)
        for x, y in suspects
        if 0 <= y < len(after) and 0 <= x < len(after[y])
        if look_at(before, x, y, numbers) != look_at(after, x, y, numbers)
    ]
