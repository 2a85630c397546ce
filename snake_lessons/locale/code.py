"""Translates the prose in Python code: its comments, its docstrings and the texts that it shows."""

import ast
import io
import json
import re
import tokenize
from collections.abc import Callable, Iterator

from snake_lessons.locale import ENGLISH, HERE, Phrase, language, translated

CONTEXT = "code"  # the gettext context of these translations
_QUOTED = re.compile(r"""(?s)f?("{3}|")(.*)\1""")  # "text", f"text" or a docstring
_MARKED = re.compile(r'\b_\(\s*("[^"]*"),?\s*\)')  # _("text"), in JavaScript
_WORD = re.compile("[A-Za-z]{2}")
_SEVERAL_WORDS = re.compile("[A-Za-z]{2}:? | [A-Za-z]{2}")  # a word beside a space: "Score: "
_NOT_WORDS = re.compile(r"\{.*?\}|.*\dpx .*")  # "{score}", or a font such as "16px serif"


def code_in_this_language(source: str) -> str:
    if language() == ENGLISH:
        return source
    return with_prose_replaced(source, lambda text: translated(text, CONTEXT))


def with_prose_replaced(source: str, replace: Callable[[str], str]) -> str:
    """Replace each comment and text by `replace(text)`, which gets it without quotes or #."""
    done, pieces = 0, []
    for start, end in sorted([*_comments(source), *_texts(source)]):
        pieces += [source[done:start], replace(source[start:end])]
        done = end
    return "".join([*pieces, source[done:]])


def _comments(source: str) -> Iterator[tuple[int, int]]:
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if token.type == tokenize.COMMENT and _WORD.search(token.string):
            start = _line_start(source, token.start[0]) + token.start[1]
            yield start + len("# "), start + len(token.string)


def _texts(source: str) -> Iterator[tuple[int, int]]:
    """Yield where each text starts and ends. One word, such as "up", counts only if shown."""
    for node, is_shown in _literals(ast.parse(source)):
        typed = ast.get_source_segment(source, node) or ""
        quoted = _QUOTED.fullmatch(typed)
        words = _WORD if is_shown else _SEVERAL_WORDS
        if quoted and words.search(_NOT_WORDS.sub("", quoted[2])):
            line = _line_start(source, node.lineno)
            start = line + len(source[line:].encode()[: node.col_offset].decode())
            yield start + quoted.start(2), start + quoted.end(2)


def _literals(parent: ast.AST) -> Iterator[tuple[ast.expr, bool]]:
    """Yield each literal, and whether it is only shown: printed, or in a dict with f-strings."""
    is_printing = isinstance(parent, ast.Call) and ast.unparse(parent.func) == "print"
    values = parent.values if isinstance(parent, ast.Dict) else []
    is_a_table_of_texts = any(isinstance(each, ast.JoinedStr) for each in values)
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, ast.Constant | ast.JoinedStr):
            yield node, is_printing or (is_a_table_of_texts and node in values)
        else:
            yield from _literals(node)


def _line_start(source: str, number: int) -> int:
    return sum(len(line) + 1 for line in source.split("\n")[: number - 1])


def static(*paths: str) -> str:
    """Scripts or styles of the package, as one text, with each `_("...")` in them translated."""
    from jinja2.utils import htmlsafe_json_dumps

    text = "\n".join((HERE.parent / path).read_text(encoding="utf-8") for path in paths)
    return _MARKED.sub(lambda match: htmlsafe_json_dumps(Phrase(json.loads(match[1]))), text)
