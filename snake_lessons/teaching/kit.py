"""The kit as files, to take where it is not installed."""

from collections.abc import Collection, Iterable
from pathlib import Path

import snake_lessons
from snake_lessons.checking.catalogue import Catalogue
from snake_lessons.locale import ENGLISH, HERE, languages, speaking
from snake_lessons.workspace.course import notebook_of

PACKAGE = Path(snake_lessons.__file__).parent
EXAMPLE = PACKAGE / "teaching/authoring/example"  # a course, whose solutions a teacher may keep


def kit_files(
    catalogue: Catalogue, codes: Collection[str], handed_out: Iterable[str] = ()
) -> dict[str, bytes]:
    """By their paths in a wheel: these languages, and a teacher's lessons that are handed out."""
    unwanted = [
        EXAMPLE,
        *(HERE / code for code in {*languages()} - {*codes}),
    ]
    files = {
        f"snake_lessons/{path.relative_to(PACKAGE).as_posix()}": path.read_bytes()
        for path in sorted(PACKAGE.rglob("*"))
        if path.is_file() and path.suffix not in (".pyc", ".po")
        if not any(map(path.is_relative_to, unwanted))
    }
    built_in = [lesson for lesson in catalogue.lessons if lesson not in catalogue.handouts]
    with speaking(ENGLISH):
        for lesson in [*built_in, *handed_out]:
            files[f"snake_lessons/notebooks/{lesson}.ipynb"] = notebook_of(catalogue, lesson)
    return files
