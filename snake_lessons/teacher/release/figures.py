"""The pictures in a lesson's text. A solution's cell describes each one in its metadata."""

import base64
import io
import re
from typing import Any

from PIL import Image, ImageDraw, ImageFont

from snake_lessons.board import parse_board
from snake_lessons.engine.pictures import Grid, Panel
from snake_lessons.snake.grids import Paint
from snake_lessons.snake.look import theme_from
from snake_lessons.snake.svg import Picture, panel_in_words, picture_of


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


def picture_from(description: dict[str, Any]) -> Picture:
    theme = theme_from(description.get("colours"))
    return picture_of(panels_of(description), theme=theme, **description.get("options", {}))


def figures_in_words(cell: dict[str, Any]) -> list[str]:
    """Describe a cell's pictures for a screen reader, in the order in which it shows them."""
    figures = cell["metadata"].get("pictures", {})
    names = sorted(figures, key=lambda name: cell["source"].find(f"attachment:{name}"))
    return ["\n".join(map(panel_in_words, panels_of(figures[name]))) for name in names]


def _font(text: str, size: float, other: str) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """Choose a font, since Pillow's own has few letters. `other` is "file" or "file,face"."""
    if text.isascii() or not other:
        return ImageFont.load_default(size)
    name, _, face = other.partition(",")
    return ImageFont.truetype(name, size, int(face or 0))


def as_png(picture: Picture, font: str = "") -> str:
    """Draw a picture at twice the page's pixels, in base 64. JupyterLab shows no SVG attachment."""
    scale = 6  # Pillow draws jagged edges, so draw large and shrink
    image = Image.new("RGB", (picture.width * scale, picture.height * scale))
    pen = ImageDraw.Draw(image)
    for shape in picture.shapes:
        x, y, width, height = (number * scale for number in shape[2:6])
        if shape.kind == "rectangle":
            pen.rectangle((x, y, x + width - 1, y + height - 1), shape.colour)
        elif shape.kind == "circle":
            pen.circle((x, y), width, shape.colour)
        else:
            face, anchor = _font(shape.text, width, font), "mm" if shape.kind == "text" else "lm"
            pen.text((x, y), shape.text, shape.colour, face, anchor, stroke_width=width / 60)
    file = io.BytesIO()
    image.reduce(3).save(file, "PNG")
    return base64.b64encode(file.getvalue()).decode("ascii")


def attach(cell: dict[str, Any], name: str, picture: Picture, png: str) -> None:
    """Put a picture, in base 64, into a text cell, and give its tag the picture's width."""
    cell.setdefault("attachments", {})[name] = {"image/png": png}
    tag = f'src="attachment:{name}"'
    with_a_width = re.escape(tag) + r'( width="\d+")?'
    cell["source"] = re.sub(with_a_width, f'{tag} width="{picture.width}"', cell["source"])
