"""Reads the colours that students write."""

import re
from functools import lru_cache

Rgb = tuple[int, int, int]


def rgb(colour: object) -> Rgb | None:
    """The red, green and blue of a colour that a canvas accepts, or None."""
    if not isinstance(colour, str) or colour.lower().startswith(("hsv", "hsb")):
        return None
    return _parsed(colour)


@lru_cache(maxsize=512)
def _parsed(colour: str) -> Rgb | None:
    from PIL import ImageColor  # slow to load, and most checks draw nothing

    # Pillow reads transparency differently from a browser, so leave it out.
    opaque = re.sub(r"^(rgb|hsl)a(\(.*),[^,]*\)$", r"\1\2)", colour)
    try:
        red, green, blue, *_ = ImageColor.getrgb(opaque)
    except ValueError:
        return None
    return red, green, blue


def ink_on(colour: str) -> str:
    """Black or white, whichever reads better on this colour."""
    return "#000000" if brightness(colour) > 130 else "#ffffff"


def brightness(colour: str) -> float:
    """From 0 to 255, as the eye sees it."""
    red, green, blue = rgb(colour) or (0, 0, 0)
    return 0.299 * red + 0.587 * green + 0.114 * blue
