"""Edits of what is written out: a wrong number, text or variable, or a slip with quotes.

Each yields what might have been meant at one node. This folder's `__init__` says more.
"""

import ast
import difflib
import re
from typing import Any

from snake_lessons.engine.pictures import is_grid
from snake_lessons.engine.repair.draft import Change, Draft, Guesses
from snake_lessons.engine.repair.program import changed, expression, is_same, quoted
from snake_lessons.engine.syntax_errors import explain, intended

LIKENESS = 0.7  # from 0 to 1, of a text and its misspelling
SHORT = 12  # characters: a longer result is no constant that was forgotten
SMALLEST_SIZE = 3  # a smaller number is a step or a first index, and not a size
_TWO_TEXTS = re.compile(r"""("\w+"|'\w+')\s*("\w+"|'\w+')""")


def _here_or_throughout(node: ast.expr, others: list[str], draft: Draft) -> Guesses:
    """Try each of the others in this one place, and then in every place like it."""
    twins = draft.program.twins_of(node) if others else []
    for other in dict.fromkeys(others):
        yield expression(other)
        if node is twins[0] and twins[1:]:
            yield Change(node, {each: expression(other) for each in twins})


def wrong_value(node: Any, draft: Draft) -> Guesses:
    if not draft.is_fixed(node):
        return
    others: list[str] = []
    if isinstance(node, ast.Constant) and type(node.value) in (int, str):
        others += map(repr, draft.constants_like(node.value))
    if draft.watch.holds(node, int):
        others += [name for name in draft.named_numbers if name != quoted(node)]
    expected = repr(draft.expected.result)
    if isinstance(draft.program.parents[node], ast.Return | ast.Assign) and len(expected) < SHORT:
        others += [] if "<" in expected else [expected]
    yield from _here_or_throughout(node, others, draft)


def fixed_value(node: Any, draft: Draft) -> Guesses:
    """A number that the task does not have, perhaps from an example, where a size belongs."""
    if not isinstance(node, ast.Constant) or type(node.value) is not int:
        return
    if node.value >= SMALLEST_SIZE and node.value not in draft.numbers_of_the_task:
        lists = draft.variables_holding((list, tuple), node)
        sizes = [f"len({name})" for name in lists]
        sizes += [f"len({name}[0])" for name in lists if is_grid(draft.last_values.get(name))]
        others = [f"{size} - {less}" for size in sizes for less in (0, 1, 2)]
        yield from _here_or_throughout(node, others + draft.variables_holding(int, node), draft)


def _is_bound_to_its_type(node: ast.Name, draft: Draft) -> bool:
    """Would a value of another type only raise an error here, as it would for an index?"""
    parent = draft.program.parents[node]
    is_given_to_an_exercise = isinstance(parent, ast.Call) and draft.is_an_exercise(parent.func)
    is_strict = is_given_to_an_exercise or isinstance(parent, ast.Subscript | ast.BinOp)
    return is_strict and bool(draft.watch.values(node)) and not draft.watch.error


def wrong_variable(node: Any, draft: Draft) -> Guesses:
    parent, variables = draft.program.parents[node], draft.program.variables(node)
    if getattr(parent, "func", None) is node:
        return
    match node:
        case ast.Name(name, ast.Load()) if name in variables:
            if _is_bound_to_its_type(node, draft):
                variables = draft.variables_holding(type(draft.watch.values(node)[-1]), node)
            yield from (changed(node, id=other) for other in variables if other != name)
        case ast.Attribute(ast.Name("self") as owner, name):
            attributes = draft.program.all_of(ast.Attribute)
            stored = [each.attr for each in attributes if is_same(each.value, owner)]
            yield from (changed(node, attr=each) for each in dict.fromkeys(stored) if each != name)


def lookalike_in_a_text(node: Any, draft: Draft) -> Guesses:
    """Replace a lookalike character in one word, or in a text of the task's."""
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
    for near in difflib.get_close_matches(typed, known, 1, LIKENESS):
        yield Change(node, {each: changed(each, value=known[near]) for each in twins})


def needless_quotes(node: Any, draft: Draft) -> Guesses:
    match node:
        case ast.Constant(str(text)):
            names = ["True", "False", "None", *draft.named_numbers, *draft.program.variables(node)]
            is_a_number = text.isdecimal() and text == str(int(text))
            if (text in names or is_a_number) and text not in draft.known_values:
                yield expression(text)
