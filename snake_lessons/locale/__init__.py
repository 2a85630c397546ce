"""The package's sentences, in the language that is spoken just now.

english.toml has each sentence under a name, its kind: `Message("yours", name="f")` fills one in.
Code tests the kind, never the words. A catalogue is one language's gettext translations.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gettext import NullTranslations
    from typing import Self

ENGLISH = "en"
HERE = Path(__file__).parent
COMPILED = "LC_MESSAGES/snake_lessons.mo"  # in each language's folder

known: dict[str, str] = {}  # a cache of english.toml, which the grader hands to its processes
catalogues: dict[str, NullTranslations] = {}
_default_language = ENGLISH
_temporary_language = ContextVar("language", default="")  # each thread has its own


def sentences() -> dict[str, str]:
    """The English sentences, by kind."""
    if not known:
        import tomllib

        known.update(tomllib.loads((HERE / "english.toml").read_text("utf-8")))
    return known


def languages() -> list[str]:
    return [ENGLISH, *sorted(path.parents[1].name for path in HERE.glob(f"*/{COMPILED}"))]


def language() -> str:
    return _temporary_language.get() or _default_language


def speak(code: str) -> None:
    """Choose the language from now on."""
    global _default_language
    _default_language = code


@contextmanager
def speaking(code: str) -> Iterator[None]:
    """Choose the language for a while, in this thread."""
    before = _temporary_language.set(code)
    try:
        yield
    finally:
        _temporary_language.reset(before)


def _catalogue_of(code: str) -> NullTranslations:
    if code not in catalogues:
        from gettext import GNUTranslations

        with (HERE / code / COMPILED).open("rb") as file:
            catalogues[code] = GNUTranslations(file)
    return catalogues[code]


def translated(english: str, context: str = "") -> str:
    """A text in the language that is spoken. For English, no catalogue is opened."""
    if language() == ENGLISH or not english:
        return english
    catalogue = _catalogue_of(language())
    return catalogue.pgettext(context, english) if context else catalogue.gettext(english)


class Message(str):
    """A sentence from english.toml. It keeps its kind and values, so it can be translated later."""

    kind: str
    values: dict[str, Any]

    def __new__(cls, kind: str, /, **values: Any) -> Self:
        words = {name: retold(value) for name, value in values.items()}
        message = super().__new__(cls, translated(sentences()[kind], kind).format(**words))
        message.kind, message.values = kind, values
        return message

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, Any]]:
        return (self.kind,), self.values


class Phrase(str):
    """A short label or title, written in the code as `_("Before")`. It has no kind."""

    english: str

    def __new__(cls, english: str) -> Self:
        phrase = super().__new__(cls, translated(english))
        phrase.english = english
        return phrase

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, Any]]:
        return (self.english,), {}


_ = Phrase  # the name that Babel looks for


class Joined(str):
    """Several texts as one, which can still be translated later. Empty ones are left out."""

    parts: tuple[str, ...]
    between: str

    def __new__(cls, *parts: str, between: str = " ") -> Self:
        joined = super().__new__(cls, retold(between).join(map(retold, filter(None, parts))))
        joined.parts, joined.between = parts, between
        return joined

    def __getnewargs_ex__(self) -> tuple[tuple[str, ...], dict[str, Any]]:
        return self.parts, {"between": self.between}


WORDING = (Message, Phrase, Joined)


def retold(value: Any) -> Any:
    """Make a Message, Phrase or Joined again in the current language. Leave anything else."""
    if not isinstance(value, WORDING):
        return value
    arguments, options = value.__getnewargs_ex__()  # what it was made from, as pickle asks for it
    return type(value)(*arguments, **options)


def in_english(text: str) -> str:
    """A sentence's English, for a key that must be the same whatever is spoken."""
    with speaking(ENGLISH):
        return str(retold(text))


def language_tag() -> str:
    """The value for a page's `lang`, by which a browser chooses its fonts."""
    return Message("locale_code").replace("_", "-")


def kind_of(text: str) -> str:
    """A sentence's kind. It is empty for a plain text, such as one from a teacher's own judge."""
    return text.kind if isinstance(text, Message) else ""
