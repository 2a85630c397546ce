"""The errors that a user can mend. They are shown as a sentence, with no traceback."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

REINSTALL = "Install snake-lessons again. In a clone, delete the .venv folder and start again."


class UserError(Exception):
    """Its message says what is wrong, and what to do."""


class Unreadable(Exception):
    """One file cannot be read. The message gives the cause, and the other files go on."""


def require_folder(folder: Path) -> None:
    if not folder.is_dir():
        raise UserError(f"There is no folder {folder}. Say where your work is, with --folder.")


@contextmanager
def writing_to(out: Path, *suffixes: str) -> Iterator[None]:
    """Around the writing of the file that was named with --out."""
    if suffixes and out.suffix.lower() not in suffixes:
        raise UserError(f"The name after --out must end in {suffixes[0]}, but it is {out.name}.")
    try:
        yield
    except OSError as error:
        advice = "Choose another place with --out."
        raise UserError(f"{out} cannot be written: {error.strerror}. {advice}") from error
