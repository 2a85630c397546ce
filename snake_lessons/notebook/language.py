"""Which language a folder is in, and which a notebook is."""

import json
import locale as system
import os
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.locale import ENGLISH, Message, languages, speaking
from snake_lessons.notebook.course import given_notebook
from snake_lessons.notebook.notebooks import Notebook, notebook_at
from snake_lessons.notebook.settings import language_set_in
from snake_lessons.notebook.storage import write_whole

FILE_NAME, FORMAT = ".language.json", 1  # it holds a student's own choice
OF_THE_SITE = "SNAKE_LESSONS_LANGUAGE"  # in the environment of a browser's kernels


def remember(folder: Path, code: str) -> None:
    write_whole(folder / FILE_NAME, json.dumps({"format": FORMAT, "language": code}).encode())


def _remembered(folder: Path) -> object:
    with suppress(OSError, ValueError, LookupError, TypeError):
        return json.loads((folder / FILE_NAME).read_bytes())["language"]
    return None


def _stamped(path: Path) -> object:
    notebook = notebook_at(path)
    return notebook and notebook.stamp.get("language")


def _first_known(codes: Iterable[object]) -> str | None:
    return next((code for code in codes if isinstance(code, str) and code in languages()), None)


def language_of(folder: Path, lessons: Iterable[str], settings: Path | None = None) -> str | None:
    """The student's choice, or the instructor's, or that of its lessons. None if nobody chose."""

    def choices() -> Iterator[object]:
        yield _remembered(folder)
        yield language_set_in(settings, folder)
        paths = (folder / f"{lesson}.ipynb" for lesson in lessons)
        yield next(map(_stamped, filter(Path.is_file, paths)), None)

    return _first_known(choices())


def language_of_a_kernel(folder: Path, lessons: Iterable[str]) -> str:
    """A site has one language. Elsewhere, a translated notebook takes its own along."""
    own = folder / Path(os.environ.get("JPY_SESSION_NAME", "")).name
    return (
        _first_known([os.environ.get(OF_THE_SITE), _stamped(own)])
        or language_of(folder, lessons)
        or ENGLISH
    )


def edition_of(notebook: Notebook, catalogue: Catalogue, lesson: str) -> str:
    """Some editors drop the metadata. Then it is the edition with which it shares most cells."""
    if notebook.stamp:
        return _first_known([notebook.stamp.get("language")]) or ENGLISH
    theirs = {cell.source.strip() for cell in notebook.cells}

    def shared_with(code: str) -> int:
        with speaking(code):
            given = given_notebook(catalogue, lesson)
        return sum(cell.source.strip() in theirs for cell in given.cells) if given else 0

    return max(languages(), key=shared_with)


def offer_of_the_systems_language() -> Iterator[str]:
    """In that language, if the course has it."""
    with warnings.catch_warnings(action="ignore"), suppress(ValueError):
        code = (system.getdefaultlocale()[0] or "").partition("_")[0]
        if code != ENGLISH and code in languages():
            with speaking(code):
                offer = Message("language_offer", code=code)
            yield offer
