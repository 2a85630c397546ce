"""The widgets beside a board, and the small pieces of JavaScript that run with them."""

from typing import Any

import ipywidgets as widgets
from anywidget import AnyWidget
from traitlets import Dict, Unicode

from snake_lessons.locale import Message
from snake_lessons.views.html import static

DELAYS = (1000, 500, 350, 250, 150, 100, 50, 10)


def styled(widget: Any, *classes: str) -> Any:
    for name in classes:
        widget.add_class(name)
    return widget


def close_all(widget: Any) -> None:
    for child in getattr(widget, "children", ()):
        close_all(child)
    for part in ("layout", "style"):
        if isinstance(getattr(widget, part, None), widgets.Widget):
            getattr(widget, part).close()
    widget.close()


class Controls:
    def __init__(self, delay: float, numbers: bool) -> None:
        self.score = styled(widgets.HTML(), "snake-score")
        self.status = styled(widgets.HTML(), "snake-status")
        self.report = styled(widgets.HTML(), "snake-report")
        self.screen = styled(widgets.HTML(), "snake-screen")
        self.pace = styled(widgets.HTML(), "snake-fact")
        self.painted = styled(widgets.HTML(), "snake-fact")
        self.start = widgets.Button(description="Start", button_style="primary")
        self.pause = widgets.Button(description="Pause")
        self.step = widgets.Button(description="Step", tooltip="Make one move")
        self.restart = widgets.Button(description="Restart")
        self.speed = widgets.SelectionSlider(
            description="Speed",
            options=[(f"{each:g} ms", each) for each in sorted({*DELAYS, delay}, reverse=True)],
            value=delay,
        )
        self.rewind = styled(widgets.IntSlider(description="Rewind", min=0, max=0), "snake-rewind")
        self.rewind.layout.display = "none"
        self.numbers = widgets.Checkbox(numbers, description="Show the numbers", indent=False)
        self.arrows = {
            f"Arrow{way.title()}": widgets.Button(
                icon=f"arrow-{way}", tooltip=f"Go {way}", layout=widgets.Layout(grid_area=way)
            )
            for way in ("up", "left", "down", "right")
        }
        rows = [
            self.score,
            self.status,
            widgets.HBox([self.start, self.pause, self.step, self.restart]),
            self.report,
            self.rewind,
            self.speed,
            self.pace,
            self.painted,
            self.numbers,
            styled(widgets.GridBox(list(self.arrows.values())), "snake-pad"),
            styled(widgets.HTML(Message("how_to_steer")), "snake-help"),
        ]
        self.panel = styled(widgets.VBox(rows), "snake-side")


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
