"""The lesson notebooks that came with this installation."""

from pathlib import Path

from snake_lessons.errors import UserError

FIRST_LESSON = "00_welcome.ipynb"
REINSTALL = "Install snake-lessons again. In a clone, delete the .venv folder and start again."


class StartError(UserError):
    """The folder or the installation cannot be used. The message says why, and what to do."""


def packaged_lessons() -> list[Path]:
    package = Path(__file__).parents[1]
    for folder in (package / "notebooks", package.parent / "lessons"):  # a wheel, or a checkout
        if (folder / FIRST_LESSON).is_file():
            return sorted(folder.glob("*.ipynb"))
    raise StartError(f"This installation is broken: its lesson notebooks are missing. {REINSTALL}")
