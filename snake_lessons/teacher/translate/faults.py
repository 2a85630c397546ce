"""Says what is amiss with a translation: whatever would make it crash, mislead or go unseen."""

import re
import string
from collections import Counter

from babel.messages import Message as Entry

from snake_lessons.locale.code import CONTEXT
from snake_lessons.teacher.translate.prose import PICTURE

FORMATTED = "python-brace-format"  # the flag of an entry whose placeholders are filled in
_CODE = re.compile(r"`([^`\n]+)`|<code>(.*?)</code>")
_FILLED_IN = re.compile(r"\{.*?\}")  # in an f-string
_TAG = re.compile(r"</?[a-z]+[^<>]*>")
_LINK = re.compile(r"\]\(([^)]*)\)")
_CLOSES_NO_BOLD = re.compile(r"[^\w\s`*]\*\*\w")


def fault_in(entry: Entry) -> str | None:
    """Name what would make a translation crash, mislead or go unseen, as a kind of sentence."""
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
    return "bold_not_closed" if any(map(_CLOSES_NO_BOLD.search, _bold_ends(text))) else None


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
    """What could end the text's own quotes, or change their meaning."""
    return Counter(re.findall(r'["\\{}]', text))


def _markup(text: str) -> Counter[str]:
    tags = _TAG.findall(_CODE.sub("", text))
    return Counter([*tags, *_LINK.findall(text)])


def _code(text: str) -> set[str]:
    return {ticked or tagged for ticked, tagged in _CODE.findall(text)}


def _bold_ends(text: str) -> list[str]:
    """Where bold type ends. Markdown does not close it between a punctuation mark and a letter."""
    return re.findall(r"\*\*[^*\n]*?([^*\n]\*\*.?)", _CODE.sub("``", text))
