"""Finds characters that look like Python's punctuation or spaces, but are not."""

import unicodedata

from snake_lessons.checking.cells import as_python
from snake_lessons.locale import Message

MOST_FOUND = 5
_LOOKALIKES = dict(zip("“”‘’、。【】「」《》—–−×÷·", "\"\"'',.[][]<>---*/.", strict=True))  # noqa: RUF001


def intended(character: str) -> str:
    """The plain character that was probably meant: itself, another, or nothing."""
    if unicodedata.category(character) == "Cf":
        return ""
    simple = _LOOKALIKES.get(character) or unicodedata.normalize("NFKC", character)
    return simple if simple.isascii() else character


def explain(character: str, line: int) -> Message:
    meant, code = intended(character), f"U+{ord(character):04X}"
    if meant == "":
        return Message("invisible_character", line=line, code=code)
    if meant == " ":
        return Message("special_space", line=line, code=code)
    return Message("lookalike_character", line=line, character=character, code=code, meant=meant)


def lookalikes_in(source: str) -> list[tuple[str, int]]:
    """The first few that Python refuses, with their lines. Comments and texts may hold any."""
    found: list[tuple[str, int]] = []
    while len(found) < MOST_FOUND:
        try:
            as_python(source)
        except SyntaxError as error:
            column = (error.offset or 1) - 1
            character = (error.text or "")[column : column + 1]
            if character and intended(character) != character:
                lines, number = source.split("\n"), error.lineno or 1
                lines[number - 1] = lines[number - 1].replace(character, intended(character))
                source = "\n".join(lines)
                found.append((character, number))
                continue
        break
    return list(dict.fromkeys(found))
