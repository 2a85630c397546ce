"""Puts pictures and widgets under a cell, and lets a widget use the kernel's event loop.

Every output also has a plain-text form. That is what nbval compares, when it tests the lessons.
"""

import asyncio
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from IPython import get_ipython
from IPython.display import publish_display_data

from snake_lessons.engine.pictures import Image
from snake_lessons.locale import Message

Action = Callable[[], object]

# By cell: the id of its last run, and how to close the widgets which that run showed.
_shown: dict[str, tuple[str, list[Action]]] = {}


def on_kernel_loop() -> Callable[[Action], object]:
    """Return a function that schedules an action on the kernel's loop, from any thread."""
    try:
        return asyncio.get_running_loop().call_soon_threadsafe
    except RuntimeError:
        return lambda action: None  # outside a kernel there is no page to answer


def show_html(html: str, text: str, **facts: object) -> None:
    """Show HTML. `facts` go into its metadata, for the course's JupyterLab extension."""
    publish_display_data({"text/html": html, "text/plain": text}, {"snake_lessons": facts})


def show_image(image: Image, text: str) -> None:
    """Show an image. A screen reader gets its words, or else the text."""
    data = {"image/svg+xml": image.svg, "text/plain": text}
    publish_display_data(data, {"image/svg+xml": {"alt": image.words or text}})


@contextmanager
def passing_line() -> Iterator[Callable[[str], None]]:
    """A line of text that can be rewritten, and that leaves nothing behind."""
    place = {"display_id": os.urandom(8).hex()}
    publish_display_data({}, transient=place)
    try:
        yield lambda text: publish_display_data({"text/plain": text}, transient=place, update=True)
    finally:
        publish_display_data({}, transient=place, update=True)


def show_live(widget: Any, still: Image, text: str, on_rerun: Action | None = None) -> None:
    """Show a widget, then a still picture that stays hidden for as long as the widget lives."""
    show_widget(widget, on_rerun)
    show_image(still, text)


def show_widget(widget: Any, on_rerun: Action | None) -> None:
    """Show a widget. The output that follows it takes its place once the kernel is gone."""
    if on_rerun:
        _when_this_cell_runs_again(on_rerun)
    view = {"model_id": widget.model_id, "version_major": 2, "version_minor": 0}
    publish_display_data(
        {
            "application/vnd.jupyter.widget-view+json": view,
            "text/plain": Message("run_for_the_widget"),
        }
    )


def _when_this_cell_runs_again(action: Action) -> None:
    """Keep an action for the cell's next run, and do those that its last run left."""
    shell: Any = get_ipython()
    # The page's request to run the cell names both the cell and the run.
    request = shell.kernel.get_parent() if hasattr(shell, "kernel") else {}
    cell = request.get("metadata", {}).get("cellId", "")
    run = request.get("header", {}).get("msg_id", "")
    earlier_run, actions = _shown.get(cell, (run, []))
    if earlier_run != run:
        while actions:
            actions.pop()()
    _shown[cell] = (run, [*actions, action])
