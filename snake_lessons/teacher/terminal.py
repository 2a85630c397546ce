"""Asks the teacher questions, if there is a terminal, and shows the progress of a long run."""

import functools
import sys
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TextIO

from snake_lessons.locale import Message
from snake_lessons.notebook.storage import UserError
from snake_lessons.teacher.grade.running.sandbox import Protection, choose_protection


def _screen() -> TextIO:
    return next((each for each in (sys.stderr, sys.stdout) if each.isatty()), sys.stderr)


def tell(*lines: str) -> None:
    print(*lines, sep="\n", file=_screen(), flush=True)


def ask(question: str) -> str:
    """Return the typed answer, with full-width letters made plain. It is empty with no terminal."""
    if not (_screen().isatty() and sys.stdin and sys.stdin.isatty()):
        return ""
    print(question, end=" ", file=_screen(), flush=True)
    return unicodedata.normalize("NFKC", sys.stdin.readline()).strip()


@contextmanager
def running_students_code(
    title: str, private: Iterable[Path | None], sandbox: bool, fork: bool
) -> Iterator[tuple[Protection, Callable[[int, int], None]]]:
    """Choose a sandbox that hides the `private` paths. Yield it, and a function to show progress.

    Where there is no sandbox, and it was not switched off, the teacher is warned and must agree.
    """
    protection = choose_protection(private, sandbox, fork)
    if protection.cure:  # advice on how to get the sandbox that is missing
        tell(Message("warn_no_sandbox", reason=protection.why_not), protection.cure)
        if ask(Message("go_on_without")).lower() not in ("y", "yes"):
            raise UserError("nothing_was_run")

    # The bar is made on first use, so that it does not cover a question that is asked earlier.
    @functools.cache
    def bar() -> Callable[..., None]:
        from rich.progress import MofNCompleteColumn, Progress

        shown = stack.enter_context(Progress(*Progress.get_default_columns(), MofNCompleteColumn()))
        return functools.partial(shown.update, shown.add_task(title))

    try:
        with ExitStack() as stack:
            yield protection, lambda done, total: bar()(completed=done, total=total)
    except KeyboardInterrupt:
        print(Message("stopped"), file=sys.stderr)
        raise SystemExit(130) from None  # the usual exit status after Ctrl+C
