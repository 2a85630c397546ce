"""The widgets beside a board, and the small pieces of JavaScript that run with them."""

from collections.abc import Collection
from typing import Any

import ipywidgets as widgets
from anywidget import AnyWidget
from traitlets import Dict, Unicode

from snake_lessons.locale import Message, _
from snake_lessons.locale.code import static

DELAYS = (1000, 500, 350, 250, 150, 100, 50, 10)  # the speed slider's milliseconds
ARROW_SIGNS = {"ArrowUp": "↑", "ArrowDown": "↓", "ArrowLeft": "←", "ArrowRight": "→"}


def styled(widget: Any, *classes: str) -> Any:
    """Give a widget classes from static/style.css."""
    for name in classes:
        widget.add_class(name)
    return widget


def close_all(widget: Any) -> None:
    """Close a widget and all its parts, which would otherwise stay in memory."""
    for child in getattr(widget, "children", ()):
        close_all(child)
    for part in ("layout", "style"):
        if isinstance(getattr(widget, part, None), widgets.Widget):
            getattr(widget, part).close()
    widget.close()


class Controls:
    """The buttons, sliders and texts beside a live game. `panel` holds them all."""

    def __init__(self, delay: float, numbers: bool, own_keys: Collection[str]) -> None:
        self.score = styled(widgets.HTML(), "snake-score")
        self.own_status = styled(widgets.HTML(), "snake-fact", "snake-own")
        self.status = styled(widgets.HTML(), "snake-status")
        self.surroundings = styled(widgets.HTML(), "snake-unseen")
        self.board = styled(widgets.HTML(), "snake-board")  # the canvas takes it as its label
        self.report = styled(widgets.HTML(), "snake-report")
        self.screen = styled(widgets.HTML(), "snake-screen")
        self.pace = styled(widgets.HTML(), "snake-fact")
        self.painted = styled(widgets.HTML(), "snake-fact")
        self.start = widgets.Button(description=_("Start"), button_style="primary")
        self.pause = widgets.Button(description=_("Pause"))
        self.step = widgets.Button(description=_("Step"), tooltip=_("Make one move"))
        self.step.add_class("snake-step")
        self.restart = widgets.Button(description=_("Restart"))
        self.speed = widgets.SelectionSlider(
            description=_("Speed"),
            options=[
                (_("{delay:g} ms").format(delay=each), each)
                for each in sorted({*DELAYS, delay}, reverse=True)
            ],
            value=delay,
        )
        self.rewind = styled(
            widgets.IntSlider(description=_("Rewind"), min=0, max=0), "snake-rewind"
        )
        self.rewind.layout.display = "none"
        self.numbers = widgets.Checkbox(numbers, description=_("Show the numbers"), indent=False)
        tips = {
            "up": _("Go up"),
            "left": _("Go left"),
            "down": _("Go down"),
            "right": _("Go right"),
        }
        self.arrows = {
            way: widgets.Button(
                icon=f"arrow-{way}", tooltip=tips[way], layout=widgets.Layout(grid_area=way)
            )
            for way in tips
        }
        # A game's own keys get buttons too, since a tablet has no keyboard.
        self.own_keys = {
            key: widgets.Button(description=ARROW_SIGNS.get(key, key.upper())) for key in own_keys
        }
        news = [self.score, self.own_status, self.status, self.surroundings]
        rows = [
            styled(widgets.VBox(news), "snake-news"),
            widgets.HBox([self.start, self.pause, self.step, self.restart]),
            self.report,
            self.rewind,
            self.speed,
            self.pace,
            self.painted,
            self.numbers,
            styled(widgets.GridBox(list(self.arrows.values())), "snake-pad"),
            styled(widgets.HBox(list(self.own_keys.values())), "snake-keys"),
            styled(widgets.HTML(Message("how_to_steer")), "snake-help"),
            self.board,
        ]
        self.panel = styled(widgets.VBox(rows), "snake-side")


class CanvasKeeper(AnyWidget):
    """A script that brings a canvas into view, labels it, and hides the still picture below it."""

    _esm = static("snake/static/canvas.js")
    _css = static("snake/static/style.css")


class Keyboard(AnyWidget):
    """Sends `key`, `pause`, `toggle`, `seen` and `shown` events to the game around it.

    Nothing may be sent to it: an anywidget that takes over 2 s to load never hears the kernel.
    So it watches another widget: a counter, by which the game asks whether the page has kept up.
    """

    _esm = static("snake/static/keyboard.js")
    counter_id = Unicode().tag(sync=True)


class RaceReplay(AnyWidget):
    """Games side by side. The page has all that it needs, so the kernel does nothing."""

    _esm = static("snake/static/stepper.js", "snake/static/race.js", "snake/static/race_widget.js")
    _css = static("snake/static/style.css", "snake/static/stepper.css")
    race = Dict().tag(sync=True)
