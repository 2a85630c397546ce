"""The small pieces of JavaScript that run beside a canvas."""

from anywidget import AnyWidget
from traitlets import Dict, Unicode

from snake_lessons.views.html import static


class CanvasKeeper(AnyWidget):
    """Brings a canvas into view, stops it swallowing keys, and hides the still picture under it."""

    _esm = static("canvas.js")
    _css = static("style.css")


class Keyboard(AnyWidget):
    """Sends `key`, `pause`, `toggle`, `alive` and `shown` events to the game around it."""

    _esm = static("keyboard.js")
    status = Unicode("ready").tag(sync=True)


class RaceReplay(AnyWidget):
    """Games side by side. The page has all that it needs, so the kernel does nothing."""

    _esm = static("stepper.js", "race.js", "race_widget.js")
    _css = static("style.css", "stepper.css")
    race = Dict().tag(sync=True)
