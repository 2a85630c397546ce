"""Adds a plain explanation under an error in an ordinary cell. The error itself is untouched.

`snake-lessons start` loads this into every kernel, so it can speak before any set-up cell has run.
It must be quick to import, so the rest of the kit is loaded only once there is an error.
"""

import time
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, Any, NamedTuple

from snake_lessons.checking.cells import names_defined

if TYPE_CHECKING:
    from snake_lessons.student.session import Session


class Run(NamedTuple):
    time: float
    failed: bool


last_run: dict[str, Run] = {}  # for each name, the last run of a cell that defines it


def install(shell: Any, session: Callable[[], "Session"], kit_names: Collection[str]) -> None:
    def after_cell(result: Any) -> None:
        if result is None:
            return
        source = result.info.raw_cell
        error = result.error_before_exec or result.error_in_exec
        for name in names_defined(source):
            last_run[name] = Run(time.time(), bool(result.error_before_exec))
        if isinstance(error, Exception):
            _explain(session(), kit_names, source, error)

    shell.events.register("post_run_cell", after_cell)


def _explain(session: "Session", kit_names: Collection[str], source: str, error: Exception) -> None:
    from snake_lessons.checking.characters import explain, lookalikes_in
    from snake_lessons.checking.faults import fault_from_error
    from snake_lessons.locale import Message

    fault = fault_from_error(error)
    unknown = fault.name if fault.error == "NameError" else ""
    if isinstance(error, SyntaxError) and (found := lookalikes_in(source)):
        text = "\n".join(explain(character, line) for character, line in found)
    elif unknown in (*kit_names, "random"):
        text = Message("run_the_set_up_cell", name=unknown)
    elif unknown in session.catalogue:
        keyword = session.catalogue[unknown].keyword
        text = Message("run_the_answer_cell", name=unknown, keyword=keyword)
    else:
        text = fault.advice
    if text:
        session.note(Message("about_this_error"), text)
