"""Still pictures of grids, as PNG files. They need no kernel once they are on the page."""

import base64
import io
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from snake_lessons.game.grids import Panel
from snake_lessons.views.look import Look, Shape, Theme, look_at, shapes_of
from snake_lessons.views.words import panel_in_words

SHARPNESS = 2  # picture pixels for each pixel of the page
BACKDROP, INK, FAINT_INK, MARK = "#1e293b", "#f1f5f9", "#a8b5c8", "#ff9f1a"
MARGIN, AXIS, CAPTION = 10, 18, 24
DEFAULT_THEME = Theme()


class Picture(NamedTuple):
    png: bytes
    width: int  # on the page
    height: int
    words: str = ""  # for those who cannot see it

    @property
    def address(self) -> str:
        return f"data:image/png;base64,{base64.b64encode(self.png).decode('ascii')}"


@lru_cache(maxsize=64)
def _font(size: float) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(max(size, 1))


def paint(image: Image.Image, shapes: Iterable[Shape], scale: float) -> None:
    pen = ImageDraw.Draw(image)
    for shape in shapes:
        x, y, width, height = (number * scale for number in shape[2:6])
        if shape.kind == "text":
            pen.text((x, y), shape.text, shape.colour, _font(width), "mm", stroke_width=width / 60)
        elif shape.kind == "circle":
            pen.circle((x, y), abs(width), shape.colour)
        elif width >= 1 and height >= 1:
            pen.rectangle((x, y, x + width - 1, y + height - 1), shape.colour)


@lru_cache(maxsize=1024)
def _tile(look: Look, shaded: bool, theme: Theme, side: int) -> Image.Image:
    # Pillow draws jagged edges, so draw large and shrink.
    image = Image.new("RGB", (side * 3, side * 3))
    paint(image, shapes_of(look, shaded, theme), side * 3)
    return image.reduce(3)


def _panel_image(panel: Panel, cell: int, numbers: bool, axes: bool, theme: Theme) -> Image.Image:
    side, rows = cell * SHARPNESS, panel.grid
    columns = max(map(len, rows))
    left = (MARGIN + AXIS if axes else MARGIN) * SHARPNESS
    top = left + CAPTION * SHARPNESS if panel.caption else left
    caption_width = int(_font(14 * SHARPNESS).getlength(panel.caption))
    width = max(columns * side, caption_width) + left + MARGIN * SHARPNESS
    image = Image.new("RGB", (width, top + len(rows) * side + MARGIN * SHARPNESS), BACKDROP)
    pen = ImageDraw.Draw(image)
    pen.text((left, MARGIN * SHARPNESS), panel.caption, INK, _font(14 * SHARPNESS))
    for y, row in enumerate(rows):
        for x in range(len(row)):
            tile = _tile(look_at(rows, x, y, numbers), (x + y) % 2 == 1, theme, side)
            image.paste(tile, (left + x * side, top + y * side))
    if axes:
        font = _font(min(12, cell * 0.7) * SHARPNESS)
        gap = AXIS * SHARPNESS * 0.55
        for x in range(columns):
            pen.text((left + (x + 0.5) * side, top - gap), str(x), FAINT_INK, font, "mm")
        for y in range(len(rows)):
            pen.text((left - gap, top + (y + 0.5) * side), str(y), FAINT_INK, font, "mm")
    for x, y in panel.marks:
        if y >= len(rows) or x >= columns:
            continue
        box = (left + x * side, top + y * side, left + (x + 1) * side - 1, top + (y + 1) * side - 1)
        pen.rectangle(box, outline="black", width=side // 12 + 2)
        pen.rectangle(box, outline=MARK, width=side // 12)
    return image


def picture_of(
    panels: Sequence[Panel],
    *,
    numbers: bool = True,
    axes: bool = True,
    theme: Theme = DEFAULT_THEME,
    room: int = 420,
    largest_cell: int = 34,
) -> Picture:
    """The panels side by side. `room` is how many pixels the longest side of a grid may take."""
    longest = max(max(len(panel.grid), *map(len, panel.grid)) for panel in panels)
    cell = max(8, min(largest_cell, room // longest))
    parts = [_panel_image(panel, cell, numbers, axes, theme) for panel in panels]
    size = sum(part.width for part in parts), max(part.height for part in parts)
    image, left = Image.new("RGB", size, BACKDROP), 0
    for part in parts:
        image.paste(part, (left, 0))
        left += part.width
    return encoded(image, "\n".join(map(panel_in_words, panels)))


def encoded(image: Image.Image, words: str = "") -> Picture:
    file = io.BytesIO()
    image.save(file, "PNG")
    return Picture(file.getvalue(), image.width // SHARPNESS, image.height // SHARPNESS, words)
