"""Explains a cell that Python cannot read: another keyboard, a habit from C, or a capital."""

import io
import keyword
import re
import tokenize
import unicodedata
from contextlib import suppress

from snake_lessons.engine.source import as_python
from snake_lessons.locale import Message

_SIGNS = {"||": "or", "&&": "and", "else if": "elif", "++": "+= 1", "--": "-= 1", "!": "not"}
_SIGNS |= {"->": ".", "?": "a if question else b", "switch": "if"}
_TYPES = ("int", "float", "double", "char", "bool", "void", "long", "string", "const")
_BEFORE_A_QUESTION = ("if", "elif", "else if", "while", "return", "and", "or", "&&", "||", "(")
_JOINING = ("and", "or", "if", "else", "in", "is", "for", "not")
_OPENINGS = ("if", "elif", "else", "else if", "for", "while", "def", "class", "do", "switch", "try")
MOST_FOUND = 5
_LOOKALIKES = dict(zip("“”‘’、。【】「」《》—–−×÷·", "\"\"'',.[][]<>---*/.", strict=True))  # noqa: RUF001


def causes_of(error: SyntaxError, source: str) -> list[Message]:
    """The sentences that explain a syntax error. There are none if only general advice is known."""
    number = error.lineno or 1
    line, below = [*source.split("\n")[number - 1 : number + 1], "", ""][:2]
    words, lookalikes = _words_of(line), lookalikes_in(source)
    if _has_a_comment_of_c(words):  # which may hold any character
        return [Message("comment_of_c", line=number)]
    if lookalikes:
        return [explain(character, place) for character, place in lookalikes]
    if "unterminated" in error.msg:  # what follows a lost quote is their own words
        return []
    if not words:
        return [Message("braces_of_c", line=number)] if "unmatched '}'" in error.msg else []
    if words[:2] == ["for", "("] and ";" in words[:-1]:
        return [Message("loop_of_c", line=number)]
    found = [
        Message("sign_of_c", line=number, typed=typed, meant=meant)
        for typed, meant in _SIGNS.items()
        if typed in words and _is_as_in_c(typed, words)
    ]
    if words[0] in _TYPES and words[1:] and words[1].isidentifier():
        found.append(Message("type_of_c", line=number, typed=words[0]))
    if words[0].lower() in {*keyword.kwlist} - {words[0]} and "=" not in words[1:2]:
        found.append(
            Message("capital_keyword", line=number, typed=words[0], meant=words[0].lower())
        )
    has_a_brace = ("{" in words and ";" in words) or "{" in (words[-1], below.strip())
    if (words[0] in _OPENINGS and has_a_brace) or words == ["{"]:
        found.append(Message("braces_of_c", line=number))
    return found


def _words_of(line: str) -> list[str]:
    """A line's names, numbers, texts and signs, as far as they can be read, without its comment."""
    words: list[str] = []
    end = None
    line = re.sub(r"(?<=\w\w)'(?=\w)", "", line)  # in "don't", it opens no text
    with suppress(tokenize.TokenError, SyntaxError):
        for token in tokenize.generate_tokens(io.StringIO(line.strip().lstrip("}")).readline):
            if words and token.start == end and words[-1] + token.string in (*_SIGNS, "/*"):
                words[-1] += token.string  # Python reads `&&` as two signs
            elif words[-1:] == ["else"] and token.string == "if":
                words[-1] = "else if"
            elif token.string.strip() and token.type != tokenize.COMMENT:
                words.append(token.string)
            end = token.end
    return words


def _is_as_in_c(typed: str, words: list[str]) -> bool:
    """Is the sign used as C uses it? A few are also Python, or punctuation in an unquoted text."""
    before, after = ["", *words][words.index(typed)], words[words.index(typed) + 1 :]
    match typed:
        case "!":
            return before in _BEFORE_A_QUESTION or (before == "=" and words[0] not in _OPENINGS)
        case "->":
            return words[0] != "def"
        case "?":
            return ":" in after
    return typed != "switch" or after[:1] == ["("]


def _has_a_comment_of_c(words: list[str]) -> bool:
    """Does the line hold `/*`, or a `//` that does not divide?"""
    if "//" not in words:
        return "/*" in words
    before, after = words[: words.index("//")], words[words.index("//") + 1 :]
    # Two words in a row are prose.
    is_prose = all(word not in _JOINING and word.isidentifier() for word in after[:2])
    if not before or before[-1] in ":;{," or not "".join(after[:1]).isascii():
        return True
    return is_prose and len(after) != 1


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
    """The first few characters that Python refuses and that look like its own, with their lines."""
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
