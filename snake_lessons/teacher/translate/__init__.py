"""`snake-lessons build`: makes the built-in lessons, and each language's edition of them.

From solutions/ it writes lessons/ and reference/. From those and a language's .po files, it writes
that language's lessons, its compiled sentences and its students' guide.

An "edition" is a lesson with its text translated, and the same cells and code. `texts` finds the
English to translate, and `catalogues` keeps the translations, in gettext's .po files.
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
    rerun_solution,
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

MOST_FAULTS_LISTED = 20
RECORD = Path("snake_lessons/course/editions.json")
EXTENSION = Path("snake_lessons/notebook/jupyter/labextensions/snake-lessons/static")


def build_everything(root: Path, only_check: bool, rerun: bool, new: str | None) -> Iterator[str]:
    """Bring every generated file up to date, or only check them. Yield the lines to print.

    `rerun` runs the solutions too, and `new` begins a language. A faulty translation is an error
    only in a check.
    """
    if new and not re.fullmatch("[a-z]{2,3}(_[A-Za-z]{2,4})?", new):  # such as zh or pt_BR
        raise UserError("not_a_language_code", code=new)
    try:
        changed = [] if only_check else build_lessons(root)
        if rerun and not only_check:
            for path in solution_paths(root):
                yield Message("running_a_solution", name=path.name)
                rerun_solution(path)
            changed += build_lessons(root)
        editions = Editions(root, new)
        if not only_check:
            changed += editions.build()
            changed += write_changed(record_of(root))
    except OSError as error:
        raise UserError("cannot_build", cause=error) from error
    yield from (Message("wrote", path=path.relative_to(root)) for path in dict.fromkeys(changed))
    faults = editions.faults()
    yield from faults[:MOST_FAULTS_LISTED]
    stale = [*stale_lessons(root), *editions.stale_files(), *differing(record_of(root))]
    if stale:
        raise UserError("out_of_date", files=", ".join(str(p.relative_to(root)) for p in stale))
    if faults and only_check:
        raise UserError("translations_unfinished", count=len(faults))
    yield Message("translations_unfinished", count=len(faults)) if faults else Message("up_to_date")


def record_of(root: Path) -> dict[Path, bytes]:
    """Return editions.json with today's lessons added. It has the checksums of each one's cells.

    An update uses them to tell the cells that a student was given from those that they typed.
    """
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
        codes = {path.parents[1].name for path in (root / LOCALE).glob("*/LC_MESSAGES/*.po")}
        if new:
            codes.add(new)
        codes.discard(locale.ENGLISH)
        self._templates = templates(root, self._lessons) if codes else {}
        self._catalogues = {code: Catalogues(root, code, self._templates) for code in sorted(codes)}
        self._missing_fonts: list[str] = []
        self._files = {
            path: content for code in self._catalogues for path, content in self._files_of(code)
        }

    def faults(self) -> list[str]:
        faults = [fault for each in self._catalogues.values() for fault in each.faults()]
        return [*faults, *self._missing_fonts]

    def stale_files(self) -> list[Path]:
        catalogues = [path for each in self._catalogues.values() for path in each.out_of_step()]
        return [*catalogues, *differing(self._files)]

    def build(self) -> list[Path]:
        """Write what is out of date, and return those paths."""
        catalogues = [path for each in self._catalogues.values() for path in each.update()]
        return [*catalogues, *write_changed(self._files)]

    def _files_of(self, code: str) -> Iterator[tuple[Path, bytes]]:
        """Yield the path and content of each file that is generated for one language."""
        root, catalogues = self._root, self._catalogues[code]
        compiled = catalogues.compiled()
        yield root / LOCALE / code / locale.COMPILED, compiled
        yield root / EXTENSION / f"words/{code}.json", self._for_the_extension(catalogues)
        if (root / GUIDE).is_file():
            yield root / GUIDE.parent / code / GUIDE.name, self._guide(catalogues)
        # Use the new catalogue: this code may be an installed copy, which has an older one.
        locale.catalogues[code] = GNUTranslations(io.BytesIO(compiled))
        for name in self._lessons:
            path = root / LOCALE / code / "lessons" / name
            yield path, self._lesson(code, path)
        del locale.catalogues[code]

    def _lesson(self, code: str, path: Path) -> bytes:
        translate = partial(self._catalogues[code].translate, "lessons")
        with locale.speaking(code):
            lesson = translated_lesson(self._lessons[path.name], translate)
            last_built = stored_notebook(path)["cells"] if path.exists() else []
            font = Message("figure_font")  # the one that this language asks for
            undrawn = draw_pictures(lesson, last_built)
        if undrawn:
            self._missing_fonts.append(Message("font_missing", font=str(font), file=path))
        return notebook_text(lesson).encode()

    def _guide(self, catalogues: Catalogues) -> bytes:
        english = (self._root / GUIDE).read_text("utf-8")
        text = in_markdown(english, partial(catalogues.translate, "guide"))
        # The translation lies one folder deeper, so [a link](page.md) becomes (../page.md).
        return re.sub(r"\]\((?!#|http)", "](../", text).encode()

    def _for_the_extension(self, catalogues: Catalogues) -> bytes:
        """Write the JupyterLab extension's sentences as JSON, from English to the translation."""
        place = ((EXTENSION / "words.js").as_posix(), NO_LINE)  # as a .po file says where a text is
        english = [str(each.id) for each in self._templates["messages"] if place in each.locations]
        words = {text: catalogues.translate("messages", text, "") for text in english}
        return (json.dumps(words, indent=1, ensure_ascii=False) + "\n").encode()
