"""Updates, checks and compiles one language's translations, which are in gettext's .po files.

There is a file for each "domain": messages, lessons and guide. A domain's "template" lists all its
English. A translation is "fuzzy" if the English has changed since it was written.
"""

import io
import re
import string
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from babel.messages import Catalog
from babel.messages import Message as Entry
from babel.messages.mofile import write_mo
from babel.messages.pofile import PoFileError, read_po, write_po

from snake_lessons.locale import Message
from snake_lessons.locale.code import CONTEXT
from snake_lessons.notebook.storage import UserError
from snake_lessons.teacher.translate.texts import FORMATTED, PICTURE

LOCALE = Path("snake_lessons/locale")
LONGEST_QUOTE = 60  # characters of the English, in a report of a fault
_CODE = re.compile(r"`([^`\n]+)`|<code>(.*?)</code>")
_FILLED_IN = re.compile(r"\{.*?\}")  # {score}, in an f-string
_TAG = re.compile(r"</?[a-z]+[^<>]*>")  # <b> or </b>
_LINK = re.compile(r"\]\(([^)]*)\)")  # the address in [text](address)
_UNCLOSED_BOLD = re.compile(r"[^\w\s`*]\*\*\w")  # the end of **Note:**text


class Catalogues:
    """One language's .po files, beside the English that they should translate."""

    def __init__(self, root: Path, code: str, templates: dict[str, Catalog]) -> None:
        self.folder = root / LOCALE / code / "LC_MESSAGES"
        self._templates = templates
        self._stored = {domain: _read(self._path(domain), code) for domain in templates}
        self._usable = {
            (domain, entry.context or "", entry.id): str(entry.string)
            for domain, entry in self._entries()
            if not fault_in(entry)
        }

    def _path(self, domain: str) -> Path:
        return self.folder / f"{domain}.po"

    def _entries(self) -> Iterator[tuple[str, Entry]]:
        """An entry for each English text, with any translation that is stored for it."""
        for domain, template in self._templates.items():
            for entry in (entry.clone() for entry in template if entry.id):
                if stored := self._stored[domain].get(entry.id, entry.context):
                    entry.string = stored.string
                    entry.flags |= stored.flags & {"fuzzy"}
                yield domain, entry

    def translate(self, domain: str, english: str, context: str) -> str:
        """Translate a text. Whatever has no sound translation stays English."""
        return self._usable.get((domain, context, english), english)

    def faults(self) -> Iterator[str]:
        for domain, entry in self._entries():
            if kind := fault_in(entry):
                yield Message(kind, file=self._path(domain), text=str(entry.id)[:LONGEST_QUOTE])

    def out_of_step(self) -> list[Path]:
        """The files that lack some of the English, or hold some that has moved or gone."""
        return [
            self._path(domain)
            for domain, template in self._templates.items()
            if _keys(template) != _keys(self._stored[domain]) or not self._path(domain).exists()
        ]

    def update(self) -> list[Path]:
        """Rewrite the files that are out of step. Changed English keeps a fuzzy translation."""
        paths = self.out_of_step()
        for path in paths:
            catalogue, template = self._stored[path.stem], self._templates[path.stem]
            catalogue.update(template, update_creation_date=False)
            for entry in (entry for entry in catalogue if entry.id):
                source = template.get(entry.id, entry.context)
                entry.flags = (source.flags if source else set()) | (entry.flags & {"fuzzy"})
            content = io.BytesIO()
            write_po(content, catalogue, width=100, include_previous=True)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.getvalue())
        return paths

    def compiled(self) -> bytes:
        """Compile what the kit says while it runs. The same catalogues give the same bytes."""
        compiled = _WithAPlainHeader(fuzzy=False)
        for (domain, context, english), text in self._usable.items():
            if domain == "messages" or context == CONTEXT:
                compiled.add(english, text, context=context or None)
        write_mo(content := io.BytesIO(), compiled)
        return content.getvalue()


class _WithAPlainHeader(Catalog):
    """A catalogue without the usual header, which holds the time and Babel's version."""

    mime_headers: Any = (("Content-Type", "text/plain; charset=utf-8"),)


def _keys(catalogue: Catalog) -> set[object]:
    """Each English text, with each file that a translator is told it comes from."""
    entries = (entry for entry in catalogue if entry.id)
    return {(entry.context, entry.id, file) for entry in entries for file, _ in entry.locations}


def _read(path: Path, code: str) -> Catalog:
    if not path.exists():
        return Catalog(code, project="snake-lessons", header_comment="#", fuzzy=False)
    try:
        return read_po(io.StringIO(path.read_text("utf-8-sig")), abort_invalid=True)
    except (PoFileError, ValueError) as error:
        raise UserError("catalogue_unreadable", file=path, cause=error) from error


def fault_in(entry: Entry) -> str | None:
    """Find what would make a translation crash, mislead or go unused. Return the message's kind."""
    english, text = str(entry.id), str(entry.string or "")
    if not text:
        return "translation_missing"
    if entry.fuzzy:
        return "translation_stale"
    if FORMATTED in entry.flags and _placeholders(text) != _placeholders(english):
        return "placeholders_differ"
    if entry.context == CONTEXT and {*_FILLED_IN.findall(text)} != {*_FILLED_IN.findall(english)}:
        return "placeholders_differ"
    if text.count("\n") != english.count("\n"):
        return "lines_differ"
    if entry.context in (CONTEXT, PICTURE):
        return "quotes_differ" if _delimiters(text) - _delimiters(english) else None
    if _markup(text) != _markup(english) or _code(english) - _code(text):
        return "markup_differs"
    return "bold_not_closed" if any(map(_UNCLOSED_BOLD.search, _bold_ends(text))) else None


def _placeholders(text: str) -> set[tuple[str, str | None, str]] | None:
    """A text's placeholders with their formats. A date may be laid out in any way."""
    try:
        fields = list(string.Formatter().parse(text))
    except ValueError:
        return None
    return {
        (name, conversion, "" if not style or style.startswith("%") else style)
        for _, name, style, conversion in fields
        if name is not None
    }


def _delimiters(text: str) -> Counter[str]:
    """Count the characters that could end a string in code, or change its meaning."""
    return Counter(re.findall(r'["\\{}]', text))


def _markup(text: str) -> Counter[str]:
    tags = _TAG.findall(_CODE.sub("", text))
    return Counter([*tags, *_LINK.findall(text)])


def _code(text: str) -> set[str]:
    return {ticked or tagged for ticked, tagged in _CODE.findall(text)}


def _bold_ends(text: str) -> list[str]:
    """Return each closing ** with its neighbours. Markdown ignores it in `**Note:**text`."""
    return re.findall(r"\*\*[^*\n]*?([^*\n]\*\*.?)", _CODE.sub("``", text))
