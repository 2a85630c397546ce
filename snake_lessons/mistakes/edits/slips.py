"""Code that Python accepts, but that does not do what it seems to say."""

import ast
import difflib
import re
from itertools import cycle
from typing import Any

from snake_lessons.checking.characters import explain, intended
from snake_lessons.mistakes.experiments.draft import Change, Draft, Guesses
from snake_lessons.mistakes.experiments.syntax import (
    changed,
    expression,
    is_same,
    quoted,
    statement,
)
from snake_lessons.mistakes.nouns import (
    can_be_equal,
    noun_for,
)

_TWO_TEXTS = re.compile(r"""("\w+"|'\w+')\s*("\w+"|'\w+')""")


def lookalike_in_a_text(node: Any, draft: Draft) -> Guesses:
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        for odd in [each for each in node.value if intended(each) != each][:1]:
            told, meant = explain(odd, node.lineno), "".join(map(intended, node.value)).strip()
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


def reseeds(node: Any, draft: Draft) -> Guesses:
    match node:
        case ast.Expr(ast.Call(ast.Attribute(attr="seed") | ast.Name("seed"))):
            yield []


def compares_instead_of_setting(node: Any, draft: Draft) -> Guesses:
    match node:
        case ast.Expr(ast.Compare(left, [ast.Eq()], [right])):
            yield statement("_0 = _1", left, right)


def plus_after_equals(node: Any, draft: Draft) -> Guesses:
    match node:
        case ast.Assign([target], ast.UnaryOp(ast.UAdd(), amount)):
            yield statement("_0 += _1", target, amount)


def half_a_comparison(node: Any, draft: Draft) -> Guesses:
    def is_bare(part: ast.expr) -> bool:
        is_a_question = isinstance(part, ast.Compare | ast.BoolOp | ast.UnaryOp | ast.Call)
        return not is_a_question and not draft.watch.holds(part, bool)

    match node:
        case ast.BoolOp(_, [ast.Compare(comparators=[_]) as whole, *rest]):  # x == 1 or 2
            parts: list[ast.expr] = [whole]
            for part in rest:
                whole = part if isinstance(part, ast.Compare) else whole
                parts.append(changed(whole, comparators=[part]) if is_bare(part) else part)
            if any(map(is_bare, rest)):
                yield changed(node, values=parts)
        case ast.BoolOp(_, [*rest, ast.Compare() as whole]):  # x or y == 0
            if all(is_bare(part) and draft.watch.holds(part, int, str) for part in rest):
                yield changed(node, values=[*(changed(whole, left=part) for part in rest), whole])
        case ast.Compare(_, [_], [ast.BoolOp(_, choices) as either]):  # x == (1 or 2)
            parts = [changed(node, comparators=[choice]) for choice in choices]
            yield from (changed(either, op=op(), values=parts) for op in (ast.Or, ast.And))


def chained_question(node: Any, draft: Draft) -> Guesses:
    match node:
        case ast.Compare(_, [sign, ast.Eq() | ast.Is()], [right, ast.Constant(bool()) as truth]):
            yield expression("_0 == _1", changed(node, ops=[sign], comparators=[right]), truth)


def never_equal(node: Any, draft: Draft) -> Guesses:
    """This is no repair. It only shows that the comparison's other answer would have helped."""
    match node:
        case ast.Compare(left, [ast.Eq() | ast.NotEq() | ast.Is() | ast.IsNot()], [right]):
            pairs = list(zip(draft.watch.values(left), cycle(draft.watch.values(right))))
            if pairs and not any(can_be_equal(*pair) for pair in pairs):
                one, other = pairs[-1]
                values = {"one": noun_for(one), "other": noun_for(other)}
                sides = {"left": quoted(left), "right": quoted(right)}
                words = "never_none" if other is None else ""
                yield Change(node, {node: expression("not _0", node)}, words, values | sides)


def always_yes(node: Any, draft: Draft) -> Guesses:
    """A call that gives a word is used as a question, and every word counts as yes."""
    if isinstance(node, ast.If | ast.While) and isinstance(test := node.test, ast.Call):
        words = draft.watch.values(test)
        if words and all(type(word) is str and word for word in words):
            for other in [*draft.program.variables(node), *map(repr, draft.constants_like(""))]:
                yield Change(test, {test: expression(f"_0 == {other}", test)})


def decimal_division(node: Any, draft: Draft) -> Guesses:
    if isinstance(node, ast.BinOp | ast.AugAssign) and isinstance(node.op, ast.Div):
        yield changed(node, op=ast.FloorDiv())
