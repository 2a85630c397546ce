"""The kit as files, to take where it is not installed."""

from pathlib import Path

import snake_lessons
from snake_lessons.checking.catalogue import Catalogue
from snake_lessons.workspace.course import notebook_of

PACKAGE = Path(snake_lessons.__file__).parent


def kit_files(catalogue: Catalogue) -> dict[str, bytes]:
    """By their paths in a wheel."""
    files = {
        f"snake_lessons/{path.relative_to(PACKAGE).as_posix()}": path.read_bytes()
        for path in sorted(PACKAGE.rglob("*"))
        if path.is_file() and path.suffix != ".pyc"
    }
    for lesson in catalogue.lessons:
        notebook = notebook_of(catalogue, lesson)
        files[f"snake_lessons/notebooks/{notebook.name}"] = notebook.read_bytes()
    return files
