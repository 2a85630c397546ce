"""What only a teacher's commands load. Each folder is named for its command.

`edit` needs no folder, and `build` is `translate` with `release/built_in.py`. The loose files are
shared: CSV `sheets`, HTML `pages`, and questions at the `terminal`. This file collects the files
of this package, the "kit", for a web site or for Gradescope.
"""

from collections.abc import Collection, Iterable
from pathlib import Path

import snake_lessons
from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.locale import ENGLISH, HERE, languages, speaking
from snake_lessons.notebook.handouts import notebook_of

PACKAGE = Path(snake_lessons.__file__).parent
EXAMPLE = PACKAGE / "teacher/release/example"  # a course for `new`; its solutions stay private
SOLVED = PACKAGE / "solutions"  # in a wheel: the built-in lessons, for a teacher to adapt


def kit_files(
    catalogue: Catalogue, codes: Collection[str], handed_out: Iterable[str] = ()
) -> dict[str, bytes]:
    """Return the kit's files by path, with only these languages, and with no solution notebook."""
    unwanted = [EXAMPLE, SOLVED, *(HERE / code for code in {*languages()} - {*codes})]
    files = {
        f"snake_lessons/{path.relative_to(PACKAGE).as_posix()}": path.read_bytes()
        for path in sorted(PACKAGE.rglob("*"))
        if path.is_file() and path.suffix not in (".pyc", ".po")
        if not any(map(path.is_relative_to, unwanted))
    }
    with speaking(ENGLISH):
        notebooks = {
            lesson: notebook_of(catalogue.base, lesson) for lesson in catalogue.base.lessons
        }
        notebooks |= {lesson: notebook_of(catalogue, lesson) for lesson in handed_out}
    return files | {f"snake_lessons/notebooks/{key}.ipynb": notebooks[key] for key in notebooks}
