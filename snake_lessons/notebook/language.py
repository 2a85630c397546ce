"""Decides which language a folder, a notebook or a kernel is in.

A lesson in one language is called an *edition* of it.
"""

import locale as system
import os
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.locale import ENGLISH, Message, languages, speaking
from snake_lessons.notebook.handouts import editions_of
from snake_lessons.notebook.notebooks import Notebook, kernels_notebook, notebook_at
from snake_lessons.notebook.settings import language_set_in
from snake_lessons.notebook.storage import read_record, write_record

FILE_NAME, FORMAT = ".language.json", 1  # it holds a student's own choice
OF_THE_SITE = "SNAKE_LESSONS_LANGUAGE"  # in the environment of a browser's kernels


def remember(folder: Path, code: str) -> None:
    write_record(folder / FILE_NAME, format=FORMAT, language=code)


def _stated_in(path: Path) -> object:
    """The language that a notebook's metadata gives, if any."""
    notebook = notebook_at(path)
    return notebook and notebook.stamp.get("language")


def _first_known(codes: Iterable[object]) -> str | None:
    return next((code for code in codes if isinstance(code, str) and code in languages()), None)


def language_of(folder: Path, lessons: Iterable[str], settings: Path | None = None) -> str | None:
    """A folder's language: the student's choice, the instructor's, or its lessons'. Or None."""

    def choices() -> Iterator[object]:
        yield read_record(folder / FILE_NAME).get("language")
        yield language_set_in(settings, folder)
        paths = (folder / f"{lesson}.ipynb" for lesson in lessons)
        yield next(map(_stated_in, filter(Path.is_file, paths)), None)

    return _first_known(choices())


def language_of_a_kernel(folder: Path, lessons: Iterable[str]) -> str:
    """The language for a kernel: its site's, or its notebook's own, or else its folder's."""
    its_own = _first_known([os.environ.get(OF_THE_SITE), _stated_in(kernels_notebook(folder))])
    return its_own or language_of(folder, lessons) or ENGLISH


def edition_of(notebook: Notebook, catalogue: Catalogue, lesson: str) -> str:
    """A notebook's language. With no metadata, that of the edition that shares most cells."""
    if notebook.stamp:
        return _first_known([notebook.stamp.get("language")]) or ENGLISH
    texts = {cell.source.strip() for cell in notebook.cells}
    editions = editions_of(catalogue, lesson)
    return max(editions, key=lambda code: sum(c.source.strip() in texts for c in editions[code]))


def offer_of_the_systems_language() -> Iterator[str]:
    """Offer the computer's own language, in that language, if the course has it."""
    with warnings.catch_warnings(action="ignore"), suppress(ValueError):
        code = (system.getdefaultlocale()[0] or "").partition("_")[0]
        if code != ENGLISH and code in languages():
            with speaking(code):
                offer = Message("language_offer", code=code)
            yield offer
