"""Guesses at a slip inside a text, or with its quotes."""

import ast
import difflib
import re
from typing import Any

from snake_lessons.checking.characters import explain, intended
from snake_lessons.mistakes.experiments.draft import Change, Draft, Guesses
from snake_lessons.mistakes.experiments.syntax import (
    changed,
    expression,
    is_same,
    quoted,
)

_TWO_TEXTS = re.compile(r"""("\w+"|'\w+')\s*("\w+"|'\w+')""")


def lookalike_in_a_text(node: Any, draft: Draft) -> Guesses:
    """In a text of the task's, or one word. In a student's own sentence, it may well be meant."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        plain = "".join(map(intended, node.value))
        meant = plain.strip().replace("\\n", "\n") or plain
        if meant in draft.known_values or (meant.isascii() and meant.isalpha()):
            for odd in [each for each in node.value if intended(each) != each][:1]:
                told = explain(odd, node.lineno)
                yield Change(node, {node: changed(node, value=meant)}, told.kind, told.values)


def missing_comma(node: Any, draft: Draft) -> Guesses:
    match node, draft.program.parents[node]:
        case ast.Constant(str()), ast.List() | ast.Tuple():
            if texts := _TWO_TEXTS.fullmatch(quoted(node)):
                yield [*map(expression, texts.groups())]


def misspelt_text(node: Any, draft: Draft) -> Guesses:
    if not isinstance(node, ast.Constant) or type(node.value) is not str:
        return
    if node.value in draft.known_values or not node.value.isascii() or "{" in node.value:
        return
    if getattr(getattr(draft.program.parents[node], "func", None), "attr", "").endswith("swith"):
        return  # a text's start or end
    known = {text.lower(): text for text in draft.constants_like(node.value)}
    typed = node.value.lower().replace("/n", "\n").replace("\\n", "\n")
    twins = [each for each in draft.program.nodes if is_same(each, node)]
    for near in difflib.get_close_matches(typed, known, 1, 0.7):
        yield Change(node, {each: changed(each, value=known[near]) for each in twins})


def needless_quotes(node: Any, draft: Draft) -> Guesses:
    match node:
        case ast.Constant(str(text)):
            names = ["True", "False", "None", *draft.named_numbers, *draft.program.variables(node)]
            is_a_number = text.isdecimal() and text == str(int(text))
            if (text in names or is_a_number) and text not in draft.known_values:
                yield expression(text)
