"""`snake-lessons build`: makes the built-in lessons, and each language's edition of them.

`texts` finds the English to translate, and `catalogues` keeps the translations.
"""

import io
import json
import re
from collections.abc import Iterator
from functools import partial
from gettext import GNUTranslations
from pathlib import Path

from snake_lessons import locale
from snake_lessons.locale import Message
from snake_lessons.notebook.notebooks import notebook_at
from snake_lessons.notebook.storage import UserError
from snake_lessons.notebook.updates import cell_digest
from snake_lessons.teacher.release.built_in import (
    build_lessons,
    differing,
    lesson_and_answers,
    notebook_text,
    solution_paths,
    stale_lessons,
    stored_notebook,
    write_changed,
)
from snake_lessons.teacher.translate.catalogues import LOCALE, Catalogues
from snake_lessons.teacher.translate.texts import (
    GUIDE,
    NO_LINE,
    Source,
    draw_pictures,
    in_markdown,
    templates,
    translated_lesson,
)

MOST_FAULTS = 20  # to list
RECORD = Path("snake_lessons/course/editions.json")
EXTENSION = Path("snake_lessons/notebook/jupyter/labextensions/snake-lessons/static")


def build_everything(root: Path, only_check: bool, rerun: bool, new: str | None) -> Iterator[str]:
    """`snake-lessons build`. A fault in a translation fails only the check."""
    if new and not re.fullmatch("[a-z]{2,3}(_[A-Za-z]{2,4})?", new):
        raise UserError("not_a_language_code", code=new)
    try:
        changed = [] if only_check else build_lessons(root)
        if rerun and not only_check:
            from snake_lessons.teacher.release.built_in import refresh

            for path in solution_paths(root):
                yield Message("running_a_solution", name=path.name)
                refresh(path)
            changed += build_lessons(root)
        editions = Editions(root, new)
        changed += [] if only_check else [*editions.build(), *write_changed(record_of(root))]
    except OSError as error:
        raise UserError("cannot_build", cause=error) from error
    yield from (Message("wrote", path=path.relative_to(root)) for path in dict.fromkeys(changed))
    yield from (faults := editions.faults())[:MOST_FAULTS]
    stale = [*stale_lessons(root), *editions.stale_files(), *differing(record_of(root))]
    if stale:
        raise UserError("out_of_date", files=", ".join(str(p.relative_to(root)) for p in stale))
    if faults and only_check:
        raise UserError("translations_unfinished", count=len(faults))
    yield Message("translations_unfinished", count=len(faults)) if faults else Message("up_to_date")


def record_of(root: Path) -> dict[Path, bytes]:
    """The record of every lesson ever built, by which an update tells what a student typed."""
    record = json.loads((root / RECORD).read_bytes()) if (root / RECORD).is_file() else {}
    paths = [*root.glob("lessons/*.ipynb"), *(root / LOCALE).glob("*/lessons/*.ipynb")]
    for lesson in filter(None, map(notebook_at, paths)):
        record[lesson.fingerprint] = " ".join(cell_digest(cell.source) for cell in lesson.cells)
    return {root / RECORD: (json.dumps(record, indent=0, sort_keys=True) + "\n").encode()}


class Editions:
    """The translated files of a checkout. `new` is the code of a language to begin."""

    def __init__(self, root: Path, new: str | None = None) -> None:
        self._root = root
        self._lessons = {
            path.name: Source(stored_notebook(path), *lesson_and_answers(path))
            for path in solution_paths(root)
        }
        codes = {path.parents[1].name for path in (root / LOCALE).glob("*/*/*.po")} | {new or ""}
        codes -= {"", locale.ENGLISH}
        self._templates = templates(root, self._lessons) if codes else {}
        self._catalogues = {code: Catalogues(root, code, self._templates) for code in sorted(codes)}
        self._undrawn: list[str] = []
        self._files = {
            path: content for code in self._catalogues for path, content in self._files_of(code)
        }

    def faults(self) -> list[str]:
        faults = [fault for each in self._catalogues.values() for fault in each.faults()]
        return [*faults, *self._undrawn]

    def stale_files(self) -> list[Path]:
        catalogues = [path for each in self._catalogues.values() for path in each.out_of_step()]
        return [*catalogues, *differing(self._files)]

    def build(self) -> list[Path]:
        """Write what is out of date, and return those paths."""
        catalogues = [path for each in self._catalogues.values() for path in each.update()]
        return [*catalogues, *write_changed(self._files)]

    def _files_of(self, code: str) -> Iterator[tuple[Path, bytes]]:
        root, catalogues = self._root, self._catalogues[code]
        yield root / LOCALE / code / locale.COMPILED, (compiled := catalogues.compiled())
        yield root / EXTENSION / f"words/{code}.json", self._for_the_extension(catalogues)
        if (root / GUIDE).is_file():
            yield root / GUIDE.parent / code / GUIDE.name, self._guide(catalogues)
        # This kit may be an installed copy, whose own catalogue is older than the checkout's.
        locale.catalogues[code] = GNUTranslations(io.BytesIO(compiled))
        for name in self._lessons:
            yield (path := root / LOCALE / code / "lessons" / name), self._lesson(code, path)
        del locale.catalogues[code]

    def _lesson(self, code: str, path: Path) -> bytes:
        translate = partial(self._catalogues[code].translate, "lessons")
        with locale.speaking(code):
            lesson = translated_lesson(self._lessons[path.name], translate)
            last_built = stored_notebook(path)["cells"] if path.exists() else []
            font, undrawn = Message("figure_font"), draw_pictures(lesson, last_built)
        self._undrawn += [Message("font_missing", font=str(font), file=path)] if undrawn else []
        return notebook_text(lesson).encode()

    def _guide(self, catalogues: Catalogues) -> bytes:
        english = (self._root / GUIDE).read_text("utf-8")
        text = in_markdown(english, partial(catalogues.translate, "guide"))
        return re.sub(r"\]\((?!#|http)", "](../", text).encode()  # it lies one folder deeper

    def _for_the_extension(self, catalogues: Catalogues) -> bytes:
        place = (EXTENSION / "words.js").as_posix(), NO_LINE
        english = [str(each.id) for each in self._templates["messages"] if place in each.locations]
        words = {text: catalogues.translate("messages", text, "") for text in english}
        return (json.dumps(words, indent=1, ensure_ascii=False) + "\n").encode()
