"""Explains a cell that Python cannot read: a character from another keyboard, or a habit from C."""

import io
import tokenize
from contextlib import suppress

from snake_lessons.checking.characters import explain, lookalikes_in
from snake_lessons.locale import Message

_SIGNS = {"||": "or", "&&": "and", "else if": "elif", "++": "+= 1", "--": "-= 1", "!": "not"}
_TYPES = ("int", "float", "double", "char", "bool", "void", "long", "string", "const")
_OPENINGS = ("if", "elif", "else", "for", "while", "def", "class", "do", "switch", "try")


def causes_of(error: SyntaxError, source: str) -> list[Message]:
    """Empty if there is only the general advice to give."""
    number = error.lineno or 1
    line, below = [*source.split("\n")[number - 1 : number + 1], "", ""][:2]
    words, lookalikes = _words_of(line), lookalikes_in(source)
    if _has_a_comment_of_c(words):  # which may hold any character
        return [Message("comment_of_c", line=number)]
    if lookalikes:
        return [explain(character, place) for character, place in lookalikes]
    if not words:
        return [Message("braces_of_c", line=number)] if "unmatched '}'" in error.msg else []
    if words[0] == "for" and ";" in words:
        return [Message("loop_of_c", line=number)]
    found = [
        Message("sign_of_c", line=number, typed=typed, meant=meant)
        for typed, meant in _SIGNS.items()
        if _holds(words, typed)
    ]
    if words[0] in _TYPES and words[1:] and words[1].isidentifier():
        found.append(Message("type_of_c", line=number, typed=words[0]))
    has_a_brace = words[-1] == "{" or _words_of(below) == ["{"]
    if (words[0] in _OPENINGS and has_a_brace) or words == ["{"]:
        found.append(Message("braces_of_c", line=number))
    return found


def _words_of(line: str) -> list[str]:
    """Its names, numbers, texts and signs, as far as they can be read. A comment is left out."""
    words = []
    with suppress(tokenize.TokenError, SyntaxError):
        for token in tokenize.generate_tokens(io.StringIO(line.strip().lstrip("}")).readline):
            if token.string.strip() and token.type != tokenize.COMMENT:
                words.append(token.string)
    return words


def _holds(words: list[str], typed: str) -> bool:
    """Python reads `&&` as two signs."""
    parts = typed.split() if " " in typed else list(typed)
    return any(words[start : start + len(parts)] == parts for start in range(len(words)))


def _has_a_comment_of_c(words: list[str]) -> bool:
    """`//` also divides. Then a value stands before it, and what follows is no prose."""
    if "//" not in words:
        return _holds(words, "/*")
    before, after = words[: words.index("//")], words[words.index("//") + 1 :]
    names = [word.isidentifier() and word not in ("and", "or", "if", "else") for word in after]
    is_prose = all(names[:2]) and after[1:2] not in (["in"], ["is"], ["for"]) and len(after) != 1
    return not before or before[-1] in ":;{," or is_prose or not "".join(after[:1]).isascii()
