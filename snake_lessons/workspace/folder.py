"""Copies the lessons into a student's folder."""

import os
import tempfile
from pathlib import Path

FIRST_LESSON = "00_welcome.ipynb"
REINSTALL = "Install snake-lessons again. In a clone, delete the .venv folder and start again."


class StartError(Exception):
    """The course cannot start. The message says why, and what to do."""


def default_folder() -> Path:
    # Not under the current folder: a student must find their work wherever they start from.
    return Path.home() / "my-snake"


def packaged_lessons() -> list[Path]:
    package = Path(__file__).parents[1]
    for folder in (package / "notebooks", package.parent / "lessons"):  # a wheel, or a checkout
        if (folder / FIRST_LESSON).is_file():
            return sorted(folder.glob("*.ipynb"))
    raise StartError(f"This installation is broken: its lesson notebooks are missing. {REINSTALL}")


def copy_lessons(folder: Path) -> list[Path]:
    """Add the lessons that are not there yet, and return those."""
    lessons, copied = packaged_lessons(), []
    if folder.exists() and not folder.is_dir():
        raise StartError(f"{folder} is a file, not a folder. Choose another name.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # Even with nothing to copy, work done in a folder that cannot be saved to would be lost.
        with tempfile.TemporaryDirectory(prefix=".copying-", dir=folder) as scratch:
            for lesson in lessons:
                target = folder / lesson.name
                if not os.path.lexists(target):
                    whole = Path(scratch, lesson.name)
                    whole.write_bytes(lesson.read_bytes())
                    whole.rename(target)
                    copied.append(target)
    except OSError as error:
        raise StartError(
            f"The lessons cannot be saved in {folder}: {error.strerror}. "
            "Name a folder that you can write to after the word start."
        ) from error
    return copied
