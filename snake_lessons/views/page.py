"""The small pieces of JavaScript that run beside a canvas."""

from importlib.resources import files

from anywidget import AnyWidget
from traitlets import Unicode


def _static(name: str) -> str:
    return (files("snake_lessons.views") / "static" / name).read_text(encoding="utf-8")


class CanvasKeeper(AnyWidget):
    """Brings a canvas into view, stops it swallowing keys, and hides the still picture under it."""

    _esm = _static("canvas.js")
    _css = _static("style.css")


class Keyboard(AnyWidget):
    """Sends `key`, `pause`, `toggle`, `alive` and `shown` events to the game around it."""

    _esm = _static("keyboard.js")
    status = Unicode("ready").tag(sync=True)
