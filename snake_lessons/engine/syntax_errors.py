"""Explains a SyntaxError that comes of a habit from C, a capital letter, or another keyboard.

A lookalike is a character that only resembles one of Python's, such as a curly quote.
"""

import io
import keyword
import re
import tokenize
import unicodedata
from contextlib import suppress

from snake_lessons.engine.source import as_python
from snake_lessons.locale import Message

_C_SIGNS = {"||": "or", "&&": "and", "else if": "elif", "++": "+= 1", "--": "-= 1", "!": "not"}
_C_SIGNS |= {"->": ".", "?": "a if question else b", "switch": "if"}
_C_TYPES = ("int", "float", "double", "char", "bool", "void", "long", "string", "const")
_BEFORE_A_CONDITION = ("if", "elif", "else if", "while", "return", "and", "or", "&&", "||", "(")
_JOINING_WORDS = ("and", "or", "if", "else", "in", "is", "for", "not")
_OPENINGS = ("if", "elif", "else", "else if", "for", "while", "def", "class", "do", "switch", "try")
MOST_LOOKALIKES = 5  # that are reported at once
_LOOKALIKES = dict(zip("“”‘’、。【】「」《》—–−×÷·", "\"\"'',.[][]<>---*/.", strict=True))  # noqa: RUF001


def causes_of(error: SyntaxError, source: str) -> list[Message]:
    """The sentences that explain a syntax error. There are none if only general advice is known."""
    number = error.lineno or 1
    line, below, *_ = [*source.split("\n")[number - 1 :], "", ""]  # past the end, lines are empty
    words = _words_of(line)
    lookalikes = lookalikes_in(source)
    if _has_a_comment_of_c(words):  # which may hold any character
        return [Message("comment_of_c", line=number)]
    if lookalikes:
        return [explain(character, place) for character, place in lookalikes]
    if "unterminated" in error.msg:  # after a missing quote, the rest is prose and not code
        return []
    if not words:
        return [Message("braces_of_c", line=number)] if "unmatched '}'" in error.msg else []
    if words[:2] == ["for", "("] and ";" in words[:-1]:
        return [Message("loop_of_c", line=number)]
    causes = [
        Message("sign_of_c", line=number, typed=typed, meant=meant)
        for typed, meant in _C_SIGNS.items()
        if typed in words and _is_as_in_c(typed, words)
    ]
    first = words[0]
    second = words[1] if len(words) > 1 else ""
    if first in _C_TYPES and second.isidentifier():  # as in `int total = 0`
        causes.append(Message("type_of_c", line=number, typed=first))
    if first != first.lower() and keyword.iskeyword(first.lower()) and second != "=":
        causes.append(Message("capital_keyword", line=number, typed=first, meant=first.lower()))
    has_a_brace = ("{" in words and ";" in words) or "{" in (words[-1], below.strip())
    if (first in _OPENINGS and has_a_brace) or words == ["{"]:
        causes.append(Message("braces_of_c", line=number))
    return causes


def _words_of(line: str) -> list[str]:
    """A line's names, numbers, texts and signs, as far as they can be read, without its comment."""
    words: list[str] = []
    end = None
    line = re.sub(r"(?<=\w\w)'(?=\w)", "", line)  # the apostrophe in "don't" opens no string
    with suppress(tokenize.TokenError, SyntaxError):
        for token in tokenize.generate_tokens(io.StringIO(line.strip().lstrip("}")).readline):
            if words and token.start == end and words[-1] + token.string in (*_C_SIGNS, "/*"):
                words[-1] += token.string  # Python reads `&&` as two signs
            elif words[-1:] == ["else"] and token.string == "if":
                words[-1] = "else if"
            elif token.string.strip() and token.type != tokenize.COMMENT:
                words.append(token.string)
            end = token.end
    return words


def _is_as_in_c(typed: str, words: list[str]) -> bool:
    """Is the sign used as C uses it? A few are also Python, or punctuation in an unquoted text."""
    index = words.index(typed)
    before = words[index - 1] if index else ""
    after = words[index + 1 :]
    match typed:
        case "!":
            return before in _BEFORE_A_CONDITION or (before == "=" and words[0] not in _OPENINGS)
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
    # Two plain words in a row, as in `// add one`, are prose. One alone is a divisor.
    is_prose = all(word not in _JOINING_WORDS and word.isidentifier() for word in after[:2])
    if not before or before[-1] in ":;{," or (after and not after[0].isascii()):
        return True
    return is_prose and len(after) != 1


def intended(character: str) -> str:
    """Return the ASCII character that a lookalike stands for, or "" for an invisible one.

    Any other character is returned as it is.
    """
    if unicodedata.category(character) == "Cf":  # a format character, such as a zero-width space
        return ""
    simple = _LOOKALIKES.get(character) or unicodedata.normalize("NFKC", character)
    return simple if simple.isascii() else character


def explain(character: str, line: int) -> Message:
    """Make the sentence that tells a student about one lookalike."""
    meant, code = intended(character), f"U+{ord(character):04X}"
    if meant == "":
        return Message("invisible_character", line=line, code=code)
    if meant == " ":
        return Message("special_space", line=line, code=code)
    return Message("lookalike_character", line=line, character=character, code=code, meant=meant)


def lookalikes_in(source: str) -> list[tuple[str, int]]:
    """List the first few lookalikes that Python refuses, each with its line's number."""
    lookalikes: list[tuple[str, int]] = []
    while len(lookalikes) < MOST_LOOKALIKES:
        try:
            as_python(source)
        except SyntaxError as error:
            column = (error.offset or 1) - 1
            # After a number, early releases of Python 3.11 point at its last digit instead.
            if re.fullmatch(r"invalid \w+ literal", error.msg):
                column += 1
            character = (error.text or "")[column : column + 1]
            if character and intended(character) != character:
                lines, number = source.split("\n"), error.lineno or 1
                lines[number - 1] = lines[number - 1].replace(character, intended(character))
                source = "\n".join(lines)
                lookalikes.append((character, number))
                continue
        break
    return list(dict.fromkeys(lookalikes))
