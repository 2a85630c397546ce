"""Reads the colours that students write, as a browser's canvas would."""

import colorsys
import re
from functools import lru_cache

LIGHT = 130  # the brightness above which black ink reads better

Rgb = tuple[int, int, int]

_WHOLE, _DECIMAL = r"\s*(\d+)", r"\s*(\d+\.?\d*)"


def rgb(colour: object) -> Rgb | None:
    """The red, green and blue of a colour that a canvas accepts, or None."""
    if not isinstance(colour, str) or len(colour) > 100:
        return None
    if not (parts := _parts_of(colour.lower())):
        return None
    red, green, blue = (min(int(part + 0.5), 255) for part in parts)
    return red, green, blue


@lru_cache(maxsize=512)
def _parts_of(colour: str) -> list[float]:
    """The red, green and blue of a colour in lower case, without transparency. Empty if unknown."""
    if re.fullmatch(r"#[0-9a-f]{3,4}", colour):
        return [int(digit * 2, 16) for digit in colour[1:4]]
    if re.fullmatch(r"#[0-9a-f]{6}([0-9a-f]{2})?", colour):
        return list(bytes.fromhex(colour[1:7]))
    opaque = re.sub(r"^(rgb|hsl)a(\(.*),[^,]*\)$", r"\1\2)", colour)
    if found := re.fullmatch(rf"rgb\({_WHOLE}\s*,{_WHOLE}\s*,{_WHOLE}\s*\)", opaque):
        return [int(each) for each in found.groups()]
    if found := re.fullmatch(rf"rgb\({_WHOLE}%\s*,{_WHOLE}%\s*,{_WHOLE}%\s*\)", opaque):
        return [int(each) * 255 / 100 for each in found.groups()]
    if found := re.fullmatch(rf"hsl\({_DECIMAL}\s*,{_DECIMAL}%\s*,{_DECIMAL}%\s*\)", opaque):
        hue, saturation, lightness = map(float, found.groups())
        shares = colorsys.hls_to_rgb(hue / 360, min(lightness / 100, 1), min(saturation / 100, 1))
        return [share * 255 for share in shares]
    import webcolors  # slow to load, and most checks draw nothing

    return list(webcolors.name_to_rgb(colour)) if colour in webcolors.names() else []


def ink_on(colour: str) -> str:
    """Black or white, whichever reads better on this colour."""
    return "#000000" if brightness(colour) > LIGHT else "#ffffff"


def brightness(colour: str) -> float:
    """How bright the eye finds a colour, from 0 to 255."""
    red, green, blue = rgb(colour) or (0, 0, 0)
    return 0.299 * red + 0.587 * green + 0.114 * blue
