"""Makes an error in an ordinary cell readable: only the student's lines, and a plain explanation.

`snake-lessons start` loads this into every kernel, so it can speak before any set-up cell has run.
It must be quick to import, so the rest of the kit is loaded only once there is an error.
"""

import time
from collections.abc import Callable, Collection
from itertools import takewhile
from types import TracebackType
from typing import TYPE_CHECKING, Any, NamedTuple

from snake_lessons.engine.source import names_defined

if TYPE_CHECKING:
    from snake_lessons.notebook.session import Session


class Run(NamedTuple):
    time: float
    failed: bool


last_run: dict[str, Run] = {}  # for each name, the last run of a cell that defines it


def install(shell: Any, session: Callable[[], "Session"], kit_names: Collection[str]) -> None:
    """Have IPython explain each failed cell. `session` is only called once one has failed."""

    def before_cell(cell: Any) -> None:  # for a check in the answer's own cell
        last_run.update(dict.fromkeys(names_defined(cell.raw_cell), Run(time.time(), False)))

    def after_cell(result: Any) -> None:
        if result is None:
            return
        source = result.info.raw_cell
        error = result.error_before_exec or result.error_in_exec
        for name in names_defined(source):
            last_run[name] = Run(time.time(), bool(result.error_before_exec))
        if isinstance(error, Exception | KeyboardInterrupt):
            _explain(session(), kit_names, shell.user_ns, source, error)

    shell.events.register("pre_run_cell", before_cell)
    shell.events.register("post_run_cell", after_cell)
    shell.set_custom_exc((Exception, KeyboardInterrupt), _show_their_lines)
    _keep_line_numbers(shell)


def _keep_line_numbers(shell: Any) -> None:
    """Keep IPython from dropping blank lines at the top of a cell, which the editor counts."""
    transform = shell.transform_cell

    def with_its_blank_lines(source: str) -> str:
        blank = list(takewhile(str.isspace, source.splitlines(keepends=True)))
        return "\n" * len(blank) + str(transform(source.removeprefix("".join(blank))))

    shell.transform_cell = with_its_blank_lines


def _show_their_lines(shell: Any, kind: type, error: BaseException, *_: Any, **__: Any) -> None:
    """Show a traceback with only the student's own lines in it."""
    from snake_lessons.engine.faults import students_places

    lines = None
    for place in reversed(students_places(error)):
        lines = TracebackType(lines, place.tb_frame, place.tb_lasti, place.tb_lineno)
    # An error that the kit or a library met on the way is not shown either.
    if (earlier := error.__cause__ or error.__context__) and not students_places(earlier):
        error.__cause__ = error.__context__ = None
    shell.showtraceback((kind, error, lines), tb_offset=0, running_compiled_code=bool(lines))


def _explain(
    session: "Session",
    kit_names: Collection[str],
    names: Collection[str],
    source: str,
    error: BaseException,
) -> None:
    """Add a note under a failed cell, if anything helpful is known."""
    from snake_lessons.engine.faults import fault_from_error, loop_behind
    from snake_lessons.engine.syntax_errors import causes_of
    from snake_lessons.locale import Message, kind_of
    from snake_lessons.notebook.answer_cell import lost_set_up

    fault = fault_from_error(error)
    is_in_a_module = kind_of(fault.advice) == "not_in_this_module"  # where no cell can help
    unknown = fault.name if fault.error == "NameError" and not is_in_a_module else ""
    title, listing = Message("about_this_error"), ""
    if isinstance(error, SyntaxError) and (causes := causes_of(error, source)):
        text = "\n".join(causes)
    elif unknown and (listing := lost_set_up(unknown, session.catalogue, session.folder)):
        text = Message("set_up_cell_is_gone", name=unknown)
    elif unknown in kit_names and "check" in names:  # so the set-up cell has been run
        text = Message("import_from_the_kit", name=unknown)
        listing = f"from snake_lessons import {unknown}"
    elif unknown in (*kit_names, "random"):
        text = Message("run_the_set_up_cell", name=unknown)
    elif unknown in session.catalogue:
        keyword = session.catalogue[unknown].keyword
        text = Message("run_the_answer_cell", name=unknown, keyword=keyword)
    elif fault.kind in ("interrupted", "too_much_drawing"):
        title = Message(f"title_{fault.kind}")
        loop = loop_behind(error)
        text = f"{Message('endless_loop')}\n{loop.place}" if loop else Message("run_it_again")
        listing = loop.text if loop else ""
        if error.args and kind_of(error.args[0]) == "cell_ran_too_long":
            title, text = error.args[0], text if loop else Message("see_where_it_stopped")
    else:
        text = fault.advice
    if text:
        session.note(title, text, listing)
