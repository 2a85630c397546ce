"""Takes Markdown apart into the paragraphs that a translator is given, and joins it again."""

import re
from collections.abc import Callable

from snake_lessons.locale.code import CONTEXT, with_prose_replaced

Translate = Callable[[str, str], str]  # takes the English and its context

PICTURE = "picture"  # the context of the words in a picture, and of those that describe it
_FENCED = re.compile(r"(?ms)(^```.*?^```$)")
_PYTHON = re.compile(r"(?s)(```python\n)(.*)(```)")
_IMAGE = re.compile(r'(<img [^>]*alt=")([^"]*)("[^>]*>)')


def in_code(source: str, translate: Translate) -> str:
    return with_prose_replaced(source, lambda text: translate(text, CONTEXT))


def in_markdown(text: str, translate: Translate) -> str:
    pieces = []
    for part in _FENCED.split(text):
        if part.startswith("```"):
            pieces.append(_listing(part, translate))
        else:
            between_and_paragraphs = re.split(r"(^\n+|\n\n+|\n+$)", part)
            pieces += [_paragraph(each, translate) for each in between_and_paragraphs]
    return "".join(pieces)


def _listing(text: str, translate: Translate) -> str:
    if not (python := _PYTHON.fullmatch(text)):
        return text
    try:
        return python[1] + in_code(python[2], translate) + python[3]
    except SyntaxError:  # such as two functions side by side
        return translate(text, "")


def _paragraph(text: str, translate: Translate) -> str:
    if image := _IMAGE.fullmatch(text):
        return image[1] + translate(image[2], PICTURE) + image[3]
    return translate(text, "") if text.strip() else text
