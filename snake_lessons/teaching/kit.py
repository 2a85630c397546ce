"""The kit as files, to take where it is not installed."""

from collections.abc import Iterable
from pathlib import Path

import snake_lessons
from snake_lessons.checking.catalogue import Catalogue
from snake_lessons.workspace.course import notebook_of

PACKAGE = Path(snake_lessons.__file__).parent
EXAMPLE = PACKAGE / "teaching/authoring/example"  # a course, whose solutions a teacher may keep


def kit_files(catalogue: Catalogue, handed_out: Iterable[str] = ()) -> dict[str, bytes]:
    """By their paths in a wheel. Of a teacher's own lessons, only those that are handed out."""
    files = {
        f"snake_lessons/{path.relative_to(PACKAGE).as_posix()}": path.read_bytes()
        for path in sorted(PACKAGE.rglob("*"))
        if path.is_file() and path.suffix != ".pyc" and not path.is_relative_to(EXAMPLE)
    }
    built_in = [lesson for lesson in catalogue.lessons if lesson not in catalogue.handouts]
    for lesson in [*built_in, *handed_out]:
        files[f"snake_lessons/notebooks/{lesson}.ipynb"] = notebook_of(catalogue, lesson)
    return files
