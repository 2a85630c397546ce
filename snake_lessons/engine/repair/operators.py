"""Edits of a condition or a calculation: its sign, its brackets, its order, a term too many.

An edit is named for a mistake. Given one node of the student's syntax tree, it yields what might
have been meant there. `draft.watch` has the values that each node had in the failing case.
"""

import ast
from collections.abc import Iterator
from itertools import cycle
from typing import Any

from snake_lessons.engine.repair.draft import Change, Draft, Guesses, Worded
from snake_lessons.engine.repair.program import changed, expression, is_same, quoted
from snake_lessons.engine.values import noun_for, plain, same

_EQUALITIES = (ast.Eq, ast.NotEq)
_COMPARISONS = (*_EQUALITIES, ast.Lt, ast.LtE, ast.Gt, ast.GtE)
_OTHER_SIGNS: dict[type, tuple[type, ...]] = {
    ast.Eq: (ast.NotEq, ast.In),
    ast.NotEq: (ast.Eq, ast.NotIn),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
    ast.Is: (ast.IsNot, ast.Eq),
    ast.IsNot: (ast.Is, ast.NotEq),
}
MOST_TERMS = 5  # a longer calculation can be bracketed in too many ways
_ARITHMETIC = (ast.Add, ast.Sub, ast.Mult, ast.FloorDiv, ast.Mod)


def wrong_comparison(node: Any, draft: Draft) -> Guesses:
    if not isinstance(node, ast.Compare) or not draft.watch.values(node):
        return
    for index, sign in enumerate(map(type, node.ops)):
        others = _OTHER_SIGNS.get(sign, _COMPARISONS)
        if sign in _EQUALITIES and draft.watch.holds(node.comparators[index], int, float):
            others = _COMPARISONS
        elif sign in _EQUALITIES and draft.watch.holds(node.comparators[index], str):
            others = _EQUALITIES
        for other in [each for each in others if each is not sign]:
            compared = changed(node, ops=[*node.ops[:index], other(), *node.ops[index + 1 :]])
            is_widened = sign is ast.Eq and other in (ast.LtE, ast.GtE)
            yield Worded(compared, "only_one_value" if is_widened else "")


def opposite_question(node: Any, draft: Draft) -> Guesses:
    """Add or remove a `not`, or swap True and False."""
    parent = draft.program.parents[node]
    match node:
        case ast.UnaryOp(ast.Not(), question):
            yield question
        case ast.Call() | ast.Name() | ast.BoolOp() if draft.watch.holds(node, bool):
            if not isinstance(parent, ast.UnaryOp):
                yield expression("not _0", node)
        case ast.BinOp() | ast.Name() if (
            isinstance(parent, ast.If | ast.IfExp) and parent.test is node
        ):
            yield expression("not _0", node)
        case ast.Constant(bool(truth)) if not isinstance(parent, ast.While):
            yield Worded(changed(node, value=not truth), "wrong_truth")


def and_for_or(node: Any, draft: Draft) -> Guesses:
    if isinstance(node, ast.BoolOp):
        yield changed(node, op=ast.And() if isinstance(node.op, ast.Or) else ast.Or())


def forgotten_case(node: Any, draft: Draft) -> Guesses:
    """Allow for one more value: add it to `in [...]`, or add `or x == value` to a comparison."""
    match node:
        case ast.Compare(left, [ast.In() | ast.NotIn()], [ast.List() | ast.Tuple() as choices]):
            if draft.watch.holds(left, int, str):
                seen_last = expression(repr(draft.watch.last_value(left)))
                yield changed(node, comparators=[changed(choices, elts=[*choices.elts, seen_last])])
        case ast.Compare(left, _, [right, *_]) if draft.watch.values(node):
            is_fixed = isinstance(left, ast.Constant) or getattr(left, "id", "").isupper()
            subject = right if is_fixed else left
            seen = [each for each in draft.watch.values(subject) if type(each) in (int, str)]
            known = [*draft.known_values, *map(draft.namespace.get, draft.named_numbers)]
            for value in [each for each in dict.fromkeys(seen) if each in known]:
                yield expression(f"_0 or _1 == {value!r}", node, subject)
                yield expression(f"_0 and _1 != {value!r}", node, subject)


def never_equal(node: Any, draft: Draft) -> Guesses:
    """Reverse a comparison of unlike types. It is no repair, but shows that this one matters."""
    match node:
        case ast.Compare(left, [ast.Eq() | ast.NotEq() | ast.Is() | ast.IsNot()], [right]):
            pairs = list(zip(draft.watch.values(left), cycle(draft.watch.values(right))))
            if pairs and not any(_can_be_equal(*pair) for pair in pairs):
                one, other = pairs[-1]
                values = {"one": noun_for(one), "other": noun_for(other)}
                sides = {"left": quoted(left), "right": quoted(right)}
                sentence = "never_none" if other is None else ""
                yield Change(node, {node: expression("not _0", node)}, sentence, values | sides)


def _can_be_equal(one: Any, other: Any) -> bool:
    """Could two values of these types ever be equal?"""
    kinds = {type(one), type(other)}
    if len(kinds) == 1 or kinds <= {bool, int, float}:
        return True
    if kinds == {list, tuple}:
        return not same(plain(list(one)), plain(list(other)))  # then their items keep them apart
    return type(None) in kinds and bool(kinds & {int, str, tuple, bool, float})


def wrong_operator(node: Any, draft: Draft) -> Guesses:
    match node:
        case ast.BinOp(_, sign, amount) | ast.AugAssign(_, sign, amount) if draft.has_run(node):
            is_one = isinstance(amount, ast.Constant) and amount.value == 1  # `* 1` means nothing
            others = (ast.Add, ast.Sub) if is_one else _ARITHMETIC
            yield from (changed(node, op=other()) for other in others if other is not type(sign))
        case ast.UnaryOp(ast.USub(), number):
            yield number


def decimal_division(node: Any, draft: Draft) -> Guesses:
    if isinstance(node, ast.BinOp | ast.AugAssign) and isinstance(node.op, ast.Div):
        yield changed(node, op=ast.FloorDiv())


def missing_brackets(node: Any, draft: Draft) -> Guesses:
    """Group a calculation in another way: `a + b * c` as `(a + b) * c`. Likewise `and` and `or`."""
    match node:
        case ast.BinOp() if not isinstance(draft.program.parents[node], ast.BinOp):
            if len(terms := _terms(node)) < 2 * MOST_TERMS:  # the list has the operations too
                yield from (each for each in _groupings(terms) if not is_same(each, node))
        case ast.BoolOp(ast.Or(), [*first, ast.BoolOp(ast.And(), [second, *rest]) as both]):
            yield changed(both, values=[changed(node, values=[*first, second]), *rest])
        case ast.BoolOp(ast.Or(), [ast.BoolOp(ast.And(), [*first, second]) as both, *rest]):
            yield changed(both, values=[*first, changed(node, values=[second, *rest])])


def _terms(node: ast.expr) -> list[Any]:
    """The terms of a sum from left to right, with the operation between each two."""
    if isinstance(node, ast.BinOp):
        return [*_terms(node.left), node, *_terms(node.right)]
    return [node]


def _groupings(terms: list[Any]) -> Iterator[Any]:
    if len(terms) == 1:
        yield terms[0]
    for middle in range(1, len(terms), 2):
        for left in _groupings(terms[:middle]):
            for right in _groupings(terms[middle + 1 :]):
                yield changed(terms[middle], left=left, right=right)


def wrong_way_round(node: Any, draft: Draft) -> Guesses:
    """Swap the two sides of an operator, or two neighbouring arguments of a call."""
    match node:
        case ast.BinOp(left, op, right):
            if not isinstance(op, ast.Add | ast.Mult) or not draft.watch.holds(node, int):
                yield changed(node, left=right, right=left)
        case ast.Call(args=arguments):
            for index in range(len(arguments) - 1):
                pair = [arguments[index + 1], arguments[index]]
                seen = [argument for argument in pair if draft.watch.values(argument)]
                kinds = {type(draft.watch.last_value(argument)) for argument in seen}
                if len(kinds) == 1 or draft.watch.error or not draft.is_an_exercise(node.func):
                    yield changed(node, args=[*arguments[:index], *pair, *arguments[index + 2 :]])


def needless_term(node: Any, draft: Draft) -> Guesses:
    """Drop one side of a calculation. Then drop the same term, such as `+ 1`, everywhere."""
    if isinstance(node, ast.BinOp) and draft.watch.holds(node, int, float, str, list, tuple):
        yield Change(node.right, {node: node.left})
        yield Change(node.left, {node: node.right})
        sums = draft.program.all_of(ast.BinOp)
        alike = [each for each in sums if is_same([each.op, each.right], [node.op, node.right])]
        if node is alike[0] and len(alike) > 1:
            yield Change(node.right, {each: each.left for each in alike})
