"""`replay`: a slider that steps through a recorded call, as a teacher does with pen and paper."""

import copy
import inspect
from dataclasses import replace
from types import FunctionType
from typing import Any

import ipywidgets as widgets

from snake_lessons.engine.calls import isolated
from snake_lessons.engine.diagnosis import clearest
from snake_lessons.engine.exercise import Case, Exercise
from snake_lessons.engine.pictures import NO_PICTURES, Panel, differing_cells
from snake_lessons.engine.runner import first_failure, refusal
from snake_lessons.engine.source import functions_in, signature_of
from snake_lessons.engine.tracer import Moment, Recording, listing, record
from snake_lessons.engine.values import Other, written
from snake_lessons.locale import Message, _
from snake_lessons.notebook.checks import is_withholding
from snake_lessons.notebook.html import render
from snake_lessons.notebook.session import Name, Session
from snake_lessons.snake.canvas import Canvas
from snake_lessons.snake.controls import CanvasKeeper, close_all, styled
from snake_lessons.snake.display import show_live
from snake_lessons.snake.grids import BOARDS, BoardPictures
from snake_lessons.snake.look import theme_from
from snake_lessons.snake.offscreen import RecordingCanvas

STILL_PIXELS = 420


def replay(
    session: Session, namespace: dict[str, Any], function: Name, arguments: Any, colours: Any
) -> None:
    """Record a call and show it. With no arguments, the case is the one that a check would show."""
    drawn = BoardPictures(theme_from(colours)) if colours else session.catalogue.pictures
    name = session.name_of(function) if isinstance(function, str) else ""
    answer = namespace.get(name) if name else function
    name = name or getattr(function, "__name__", "")
    if session.is_waiting_for({name: answer}) or is_withholding(session, [answer]):
        return
    cases = session.catalogue[name].cases if name in session.catalogue else []
    if cases and not arguments and callable(answer):
        case = _case_to_show(session.catalogue[name], answer)
        answer, arguments = case.for_replay(answer), tuple(case.fresh_arguments().values())
    if not callable(answer) or not isinstance(inspect.unwrap(answer), FunctionType):
        raise TypeError(Message("replay_needs_a_function"))
    copies = [
        RecordingCanvas() if isinstance(each, Canvas) else copy.deepcopy(each) for each in arguments
    ]
    names = list(signature_of(answer).parameters)
    signature_of(answer).bind(*copies)  # a TypeError here names the missing argument
    names += [f"argument {number}" for number in range(len(names), len(copies))]
    others = {*session.catalogue} - {name}
    has_pictures = not cases or _is_about_pictures(session.catalogue[name])
    pictures = drawn if has_pictures else NO_PICTURES
    with isolated(namespace, answer):
        recording = record(answer, dict(zip(names, copies, strict=False)), others, pictures)
    Replay(recording).show()


def _case_to_show(given: Exercise, answer: Any) -> Case:
    """Find the failing case that a check would show. If none fails, take the first."""
    exercise = replace(given, starter="")  # so that broken code is not refused, and can be watched
    exercise.expected = given.expected
    namespace = next((each.__globals__ for each in functions_in(answer)), {given.name: answer})
    failure = None if refusal(exercise, namespace) else first_failure(exercise, namespace, seed=0)
    if failure and failure.case:
        failure = clearest(exercise, namespace, failure)
    return failure.case if failure and failure.case else exercise.cases[0]


def _is_about_pictures(exercise: Exercise) -> bool:
    """Do its cases have pictures? If not, a list of pairs that the answer makes is not drawn."""
    case = exercise.cases[0]
    values = [*case.arguments.values(), exercise.expect(case).result]
    return case.has_pictures and any(case.pictures.grids(*values))


class Replay:
    """The widget. Each position of its slider is a `Moment`: how things stood after one line."""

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
        panel = self._panel(self._last) or Panel([[None]], pictures=BOARDS)
        still = replace(panel, caption=Message("run_again_to_replay"), marks=[])
        text = f"{self._recording.call}\n{panel.text}\n{self._recording.ending}"
        image = panel.pictures.image(still, STILL_PIXELS)
        show_live(self.widget, image, text, on_rerun=lambda: close_all(self.widget))

    def _pictured(self, moment: Moment) -> Any:
        """The value to draw: the one that was passed in, or else one that is being built."""
        values = [moment.watched, *moment.variables.values()]
        return next(filter(self._recording.pictures.can_show, values), None)

    def _go(self, index: int) -> None:
        self.slider.value = max(0, min(index, self._last))

    def _next_change(self) -> int:
        later = range(self.slider.value + 1, self._last)
        return next((at for at in later if (panel := self._panel(at)) and panel.marks), self._last)

    def _panel(self, index: int) -> Panel | None:
        """Picture one moment, and mark the cells that have changed since the one before."""
        moments, pictures = self._recording.moments, self._recording.pictures
        values = map(self._pictured, [moments[max(0, index - 1)], moments[index]])
        before, now = pictures.grids(*values)
        if not now:
            return None
        return Panel(now, "", differing_cells(before, now) if before else [], pictures)

    def _draw(self) -> None:
        """Show the slider's moment: code, picture and variables, with the changes marked."""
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
