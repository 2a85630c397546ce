"""Finds characters that look like Python's punctuation or spaces, but are not."""

import re
import unicodedata

_LOOKALIKES = dict(zip("“”‘’、。【】「」《》—–−×÷·", "\"\"'',.[][]<>---*/.", strict=True))  # noqa: RUF001
_TEXT_OR_COMMENT = re.compile(
    r'""".*?"""|\'\'\'.*?\'\'\'|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])*\'|#[^\n]*', re.DOTALL
)


def intended(character: str) -> str:
    """The plain character that was probably meant: itself, another, or nothing."""
    if unicodedata.category(character) == "Cf":
        return ""
    simple = _LOOKALIKES.get(character) or unicodedata.normalize("NFKC", character)
    return simple if simple.isascii() else character


def explain(character: str, line: int) -> str:
    meant, code = intended(character), f"U+{ord(character):04X}"
    if meant == "":
        return f"Line {line} holds an invisible character ({code}). Delete the line, and retype it."
    if meant == " ":
        return (
            f"Line {line} holds a special space ({code}), often from copying or from an input "
            "method. Delete its spaces, and type them again with an English keyboard."
        )
    return (
        f"Line {line} holds `{character}` ({code}), but Python needs `{meant}`. "
        "Switch your keyboard to English, and type it again."
    )


def lookalikes_in(source: str, inside_texts: bool = False) -> list[tuple[str, int]]:
    """Each kind of lookalike in each line. Comments, and usually texts, may hold anything."""

    def blank(match: re.Match[str]) -> str:
        is_prose = match[0].startswith(("#", '"""', "'''"))
        return match[0] if inside_texts and not is_prose else "\n" * match[0].count("\n")

    found = [
        (character, number)
        for number, line in enumerate(_TEXT_OR_COMMENT.sub(blank, source).split("\n"), 1)
        for character in line
        if intended(character) != character
    ]
    return list(dict.fromkeys(found))
