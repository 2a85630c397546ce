"""A slider that steps through a recorded call, as a teacher does with pen and paper."""

from typing import Any

import ipywidgets as widgets

from snake_lessons.engine.recording import Moment, Recording, listing
from snake_lessons.engine.values import Other, written
from snake_lessons.locale import Message, _
from snake_lessons.notebook.html import render
from snake_lessons.snake.controls import CanvasKeeper, close_all, styled
from snake_lessons.snake.display import show_live
from snake_lessons.snake.grids import (
    Panel,
    as_grids,
    differing_cells,
    grid_text,
    is_blocks,
    is_grid,
)
from snake_lessons.snake.pictures import picture_of


def _is_picture(value: Any) -> bool:
    return is_grid(value) or is_blocks(value)


class Replay:
    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        self._last = len(recording.moments) - 1
        self.slider = widgets.IntSlider(max=self._last, description=Message("replay_step"))
        self.frame = widgets.HTML()
        labels = [_("Back"), _("Next"), _("Next change")]
        self.buttons = {label.english: widgets.Button(description=label) for label in labels}
        self.buttons["Back"].on_click(lambda event: self._go(self.slider.value - 1))
        self.buttons["Next"].on_click(lambda event: self._go(self.slider.value + 1))
        self.buttons["Next change"].on_click(lambda event: self._go(self._next_change()))
        self.slider.observe(lambda event: self._draw(), "value")
        bar = widgets.HBox([*self.buttons.values(), self.slider])
        parts = [bar, self.frame, CanvasKeeper()]
        self.widget = styled(widgets.VBox(parts), "snake-replay", "snake-live")
        self._draw()

    def show(self) -> None:
        panel = self._panel(self._last) or Panel([[None]])
        still = picture_of([Panel(panel.grid, Message("run_again_to_replay"))])
        text = f"{self._recording.call}\n{grid_text(panel.grid)}\n{self._recording.ending}"
        show_live(self.widget, still, text, on_rerun=lambda: close_all(self.widget))

    def _pictured(self, moment: Moment) -> Any:
        """The board that was passed in, or else one that the function is building."""
        values = [moment.watched, *moment.variables.values()]
        return next(filter(_is_picture, values), None) if self._recording.has_pictures else None

    def _go(self, index: int) -> None:
        self.slider.value = max(0, min(index, self._last))

    def _next_change(self) -> int:
        later = range(self.slider.value + 1, self._last)
        return next((at for at in later if (panel := self._panel(at)) and panel.marks), self._last)

    def _panel(self, index: int) -> Panel | None:
        moments = self._recording.moments
        before, now = as_grids(*map(self._pictured, [moments[max(0, index - 1)], moments[index]]))
        return Panel(now, marks=differing_cells(before, now) if before else []) if now else None

    def _draw(self) -> None:
        index, recording = self.slider.value, self._recording
        moment, previous = recording.moments[index], recording.moments[max(0, index - 1)]
        code, number = moment.place
        variables = [
            (name, written(value, 60), repr(previous.variables.get(name, ...)) != repr(value))
            for name, value in moment.variables.items()
            if (not isinstance(value, Other) and value != self._pictured(moment)) or value is None
        ]
        self.frame.value = render(
            "replay_frame",
            recording.call,
            listing(code),
            number,
            index,
            self._panel(index),
            variables,
            recording if index == self._last else None,
        )
