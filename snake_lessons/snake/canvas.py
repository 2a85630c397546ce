"""The canvas that students draw on. It is crisp, survives a reload, and breaks no other canvas.

It is the ipycanvas library's canvas, which sends each drawing command to the page. Students get
`Canvas`, near the end of this file. All that comes before it works around that library, and only
this module touches the library's private names.
"""

import json
import math
import numbers
import re
import sys
from array import array
from collections.abc import Callable, Iterable
from importlib.util import find_spec
from types import ModuleType
from typing import TYPE_CHECKING, Any

import ipywidgets as widgets
from traitlets import CInt

from snake_lessons.board import Position
from snake_lessons.locale import Message
from snake_lessons.snake.controls import CanvasKeeper, styled
from snake_lessons.snake.display import on_kernel_loop, show_live
from snake_lessons.snake.look import Shape, rgb

if TYPE_CHECKING:
    from snake_lessons.snake.svg import Picture


def _pack(value: Any, values: list[Any], buffers: list[Any]) -> None:
    """Adds one argument to a command, as `ipycanvas.utils.populate_args` does."""
    if not isinstance(value, list):
        values.append(value)
        return
    shape = [len(value)]
    while value and isinstance(value[0], list | tuple):
        shape.append(len(value[0]))
        value = [number for part in value for number in part]
    values.append({"shape": shape, "dtype": "float64", "idx": len(buffers)})
    buffers.append(memoryview(array("d", value)))


# ipycanvas imports NumPy and Pillow, which Python in a browser lacks. So empty modules stand in
# while it is imported, and `_pack` replaces the one function that needs NumPy.
_absent = [name for name in ("numpy", "PIL") if not find_spec(name)]
for _name in _absent:
    sys.modules[_name] = ModuleType(_name)
    vars(sys.modules[_name]).update(Image=None)
try:
    import ipycanvas
finally:
    for _name in _absent:
        del sys.modules[_name]
if "numpy" in _absent:
    ipycanvas.canvas.populate_args = _pack


COMMANDS = ipycanvas.canvas.COMMANDS
SHARPNESS = 2  # the canvas's pixels for each pixel of the page
MOST_PIXELS = 2000  # on each side
MAX_COMMANDS = 300_000
_TAKE_TEXT = {
    COMMANDS[name]
    for name in ("set", "fill", "fillPath", "strokePath", "fillText", "strokeText", "drawImage")
}

Command = tuple[list[Any], list[Any]]  # its number with its arguments, and any lists as bytes


class _Manager(ipycanvas.canvas._CanvasManager):  # type: ignore[misc]
    """Collects one canvas's commands, and sends them as one message when told to.

    ipycanvas shares a manager between all canvases, and one bad command stops it for good.
    """

    def __init__(self, on_command: Callable[[Command], None]) -> None:
        super().__init__()
        self._on_command = on_command

    def send_command(self, canvas: Any, command: list[Any], buffers: Any = ()) -> None:
        self._on_command((command, list(buffers)))

    def send_batch(self, canvas: Any, commands: list[Command]) -> None:
        # A reloaded page has forgotten the canvas and the scale, so every batch repeats them.
        opening = [
            [COMMANDS["switchCanvas"], [f"IPY_MODEL_{canvas.model_id}"]],
            [COMMANDS["setTransform"], [SHARPNESS, 0, 0, SHARPNESS, 0, 0]],
        ]
        buffers = [buffer for _, each in commands for buffer in each]
        content = json.dumps(opening + [command for command, _ in commands]).encode()
        self.send({"shape": [len(content)], "dtype": "uint8"}, buffers=[content, *buffers])


def _doubled() -> Any:
    """A width or a height in the page's pixels, of which the browser is told twice as many."""
    return CInt(400, min=1, max=MOST_PIXELS).tag(
        sync=True,
        to_json=lambda pixels, _: pixels * SHARPNESS,
        from_json=lambda pixels, _: pixels // SHARPNESS,
    )


class BatchedCanvas(ipycanvas.Canvas):  # type: ignore[misc]
    """A canvas that draws nothing until `flush`, which sends one message."""

    width = _doubled()
    height = _doubled()

    def __init__(self, width: int = 400, height: int = 400) -> None:
        self._unsent: list[Command] = []
        super().__init__(width=width, height=height, _canvas_manager=_Manager(self._collect))
        self.fit()

    def fit(self) -> None:
        self.layout.width, self.layout.height = f"{self.width}px", "auto"
        self.layout.max_width = "100%"

    def _collect(self, command: Command) -> None:
        self._unsent.append(command)

    def paint_cell(self, shapes: Iterable[Shape], place: Position, side: int) -> None:
        """Paint one cell's shapes. It writes commands itself: ipycanvas's setters are slow."""

        def add(name: str, *values: object) -> None:
            self._unsent.append(([COMMANDS[name], list(values)], []))

        for shape in shapes:
            x, y = round((place[0] + shape.x) * side, 2), round((place[1] + shape.y) * side, 2)
            width = round(shape.width * side, 2)
            add("set", self.ATTRS["fill_style"], shape.colour)
            if shape.kind == "rectangle":
                add("fillRect", x, y, width, round(shape.height * side, 2))
            elif shape.kind == "circle":
                add("fillCircle", x, y, width)
            else:
                add("set", self.ATTRS["font"], f"bold {width}px sans-serif")
                add("fillText", shape.text, x, y, side * 0.9)

    def flush(self) -> None:
        commands, self._unsent = self._unsent, []
        if commands and self.comm:
            self._canvas_manager.send_batch(self, commands)

    def close(self) -> None:
        if self.comm:
            self._canvas_manager.close()
            self.layout.close()
        super().close()


class Canvas(BatchedCanvas):
    """A surface to draw on, `width` by `height` pixels. Draw first, then call show(canvas)."""

    def __init__(self, width: int = 400, height: int = 400) -> None:
        self._history: list[Command] = []
        self._page_is_ready = False
        self._later = on_kernel_loop()
        super().__init__(width, height)
        self.on_client_ready(lambda: self._later(self._draw_everything))

    def _collect(self, command: Command) -> None:
        """Check a command, keep it for a page that reloads, and send it when the cell has ended."""
        name, values = command[0][:2]
        values[:] = [_checked(value, name in _TAKE_TEXT) for value in values]
        if len(self._history) >= MAX_COMMANDS:
            raise RuntimeError(Message("canvas_full", most=MAX_COMMANDS, advice="too_much_drawing"))
        self._history.append(command)
        if self._page_is_ready:
            if not self._unsent:
                self._later(self.flush)
            super()._collect(command)

    def _draw_everything(self) -> None:
        self._page_is_ready = True
        self._unsent = [([COMMANDS["clear"], []], []), *self._history]
        self.flush()

    def still(self) -> "Picture":
        """Picture how the drawing ends. Only plain rectangles, circles and text are shown."""
        from snake_lessons.snake.svg import Picture, drawing_in_words  # not for a set-up cell

        # Of the shapes that were painted in one place, only the last can be seen.
        on_top = dict[Shape, Shape]()
        for shape in reversed(self._last_frame()):
            place = shape._replace(colour="", text="") if shape.kind == "rectangle" else shape
            on_top.setdefault(place, shape)
        shapes = list(reversed(on_top.values()))
        return Picture(shapes, self.width, self.height, drawing_in_words(shapes))

    def _last_frame(self) -> list[Shape]:
        """Go through the commands, and list the shapes that were drawn since the last `clear`."""
        shapes: list[Shape] = []
        colour = its_name = "black"
        font_size = 12.0
        for (name, values, *_), _buffers in self._history:
            if name == COMMANDS["clear"]:
                shapes.clear()
            elif name == COMMANDS["set"] and values[0] == self.ATTRS["fill_style"]:
                its_name = str(values[1])
                colour = "rgb({}, {}, {})".format(*rgb(values[1]) or (0, 0, 0))
            elif name == COMMANDS["set"] and values[0] == self.ATTRS["font"]:
                font_size = float(size[1]) if (size := re.search(r"(\d+)px", values[1])) else 12
            elif name == COMMANDS["fillRect"] and len(values) == 4:
                shapes.append(Shape("rectangle", colour, *values)._replace(text=its_name))
            elif name == COMMANDS["fillCircle"]:
                shapes.append(Shape("circle", colour, *values))
            elif name == COMMANDS["fillText"]:
                text, x, y = values[:3]
                shapes.append(Shape("text", colour, x, y, font_size, text=str(text)))
        return shapes


def show_canvas(canvas: Canvas) -> None:
    box = styled(widgets.Box([canvas, CanvasKeeper()]), "snake-live")
    show_live(
        box, canvas.still().image, Message("a_canvas", width=canvas.width, height=canvas.height)
    )


def _checked(value: Any, may_be_text: bool) -> Any:
    """Refuse a bad value on the student's own line, before it can stop the browser drawing."""
    if isinstance(value, bool | dict) or (may_be_text and isinstance(value, str)):
        return value
    if isinstance(value, numbers.Real) and math.isfinite(value):
        return int(value) if isinstance(value, numbers.Integral) else float(value)
    if isinstance(value, list):
        return json.loads(json.dumps(value, allow_nan=False))
    raise ValueError(Message("not_a_number", value=repr(value)))
