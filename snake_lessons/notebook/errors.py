"""The errors that a user can mend. They are shown as a sentence, with no traceback."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from snake_lessons.locale import Message


class UserError(Exception):
    """An error that a user can mend. Its sentence says how, and no traceback is shown."""

    def __init__(self, kind: str, /, **values: object) -> None:
        super().__init__(Message(kind, **values))
        self.kind = kind


class Unreadable(Exception):
    """One file cannot be read. The message gives the cause, and the other files go on."""


@contextmanager
def explaining(kind: str, /, **values: object) -> Iterator[None]:
    """Turns the system's refusal into a UserError of this kind, with its `cause`."""
    try:
        yield
    except OSError as error:
        raise UserError(kind, cause=error.strerror, **values) from error


def writing_to(out: Path, *suffixes: str) -> AbstractContextManager[None]:
    """Check the name that was given with --out, and explain any error in writing it."""
    if suffixes and out.suffix.lower() not in suffixes:
        raise UserError("wrong_suffix", suffix=suffixes[0], name=out.name)
    return explaining("cannot_write", out=out)
