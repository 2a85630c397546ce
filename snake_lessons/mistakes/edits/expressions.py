"""Guesses at a wrong sign, a wrong question, or brackets that are missing."""

import ast
from collections.abc import Iterator
from typing import Any

from snake_lessons.mistakes.draft import Change, Draft, Guesses
from snake_lessons.mistakes.program import changed, expression, is_same, names_in, statement

_ARITHMETIC = (ast.Add, ast.Sub, ast.Mult, ast.FloorDiv, ast.Mod)
_ORDERS = (ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE)
_OTHER_SIGNS: dict[type, tuple[type, ...]] = {
    **dict.fromkeys(_ORDERS, _ORDERS),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
    ast.Is: (ast.IsNot, ast.Eq),
    ast.IsNot: (ast.Is, ast.NotEq),
}
MOST_TERMS = 5


def wrong_comparison(node: Any, draft: Draft) -> Guesses:
    if isinstance(node, ast.Compare) and draft.watch.values(node):
        for index, sign in enumerate(map(type, node.ops)):
            are_numbers = draft.watch.holds(node.comparators[index], int, float)
            for other in _OTHER_SIGNS[sign]:
                is_sensible = are_numbers or other not in _ORDERS[2:] or sign in _ORDERS[2:]
                if other is not sign and is_sensible:
                    yield changed(node, ops=[*node.ops[:index], other(), *node.ops[index + 1 :]])
        if isinstance(node.ops[0], ast.Eq | ast.NotEq) and draft.watch.holds(
            node.comparators[0], list, tuple
        ):
            yield changed(node, ops=[ast.In() if isinstance(node.ops[0], ast.Eq) else ast.NotIn()])


def opposite_question(node: Any, draft: Draft) -> Guesses:
    match node:
        case ast.UnaryOp(ast.Not(), question):
            yield question
        case ast.Call() | ast.Name() | ast.BoolOp() if draft.watch.holds(node, bool):
            if not isinstance(draft.program.parents[node], ast.UnaryOp):
                yield expression("not _0", changed(node))
        case ast.Constant(bool(truth)):
            others = [
                each
                for each in draft.program.nodes
                if isinstance(each, ast.Constant) and type(each.value) is bool
            ]
            yield Change(node, {node: changed(node, value=not truth)}, "wrong_truth")
            yield Change(
                node,
                {each: changed(each, value=not each.value) for each in others},
                "truths_swapped",
            )


def and_for_or(node: Any, draft: Draft) -> Guesses:
    if isinstance(node, ast.BoolOp):
        yield changed(node, op=ast.And() if isinstance(node.op, ast.Or) else ast.Or())


def wrong_operator(node: Any, draft: Draft) -> Guesses:
    match node:
        case ast.BinOp() | ast.AugAssign() if draft.has_run(node):
            amount = node.right if isinstance(node, ast.BinOp) else node.value
            is_one = isinstance(amount, ast.Constant) and amount.value == 1  # `* 1` means nothing
            signs = _ARITHMETIC[:2] if is_one else _ARITHMETIC
            yield from (changed(node, op=op()) for op in signs if op is not type(node.op))
        case ast.UnaryOp(ast.USub(), number):
            yield number


def replaces_or_adds(node: Any, draft: Draft) -> Guesses:
    match node:
        case ast.Assign([target], value) if draft.watch.holds(value, int, str, list, tuple):
            if draft.program.nearest(node, (ast.For, ast.While, ast.If)):
                yield Change(
                    node, {node: statement("_0 += _1", target, value)}, "replaces_the_total"
                )
        case ast.AugAssign(target, _, value) if draft.has_run(node):
            yield Change(node, {node: statement("_0 = _1", target, value)}, "adds_to_the_old")


def missing_brackets(node: Any, draft: Draft) -> Guesses:
    if isinstance(node, ast.BinOp) and not isinstance(draft.program.parents[node], ast.BinOp):
        terms = _terms(node)
        if len({type(each.op) for each in terms[1::2]}) > 1 or isinstance(node.op, ast.Sub):
            if 3 < len(terms) < 2 * MOST_TERMS:
                yield from (each for each in _groupings(terms) if not is_same(each, node))
    match node:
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
    match node:
        case ast.BinOp(left, op, right):
            if not isinstance(op, ast.Add | ast.Mult) or not draft.watch.holds(node, int):
                yield changed(node, left=right, right=left)
        case ast.Call(args=arguments):
            for index in range(len(arguments) - 1):
                pair = [arguments[index + 1], arguments[index]]
                yield changed(node, args=[*arguments[:index], *pair, *arguments[index + 2 :]])
        case ast.Tuple([first, second]):
            yield changed(node, elts=[second, first])
        case ast.Assign([target], ast.Name() | ast.Subscript() | ast.Attribute() as value):
            if type(target) is type(value) and draft.has_run(node):
                yield statement("_0 = _1", value, target)


def forgotten_case(node: Any, draft: Draft) -> Guesses:
    match node:
        case ast.Compare(left, [ast.In() | ast.NotIn()], [ast.List() | ast.Tuple() as choices]):
            for value in draft.watch.values(left)[-1:]:
                if type(value) in (int, str):
                    more = changed(choices, elts=[*choices.elts, expression(repr(value))])
                    yield changed(node, comparators=[more])
        case ast.Compare(left, _, [right, *_]) if draft.watch.values(node):
            is_fixed = isinstance(left, ast.Constant) or getattr(left, "id", "").isupper()
            subject = right if is_fixed else left
            seen = [each for each in draft.watch.values(subject) if type(each) in (int, str)]
            known = [*draft.known_values, *map(draft.namespace.get, draft.named_numbers)]
            for value in [each for each in dict.fromkeys(seen) if each in known]:
                yield expression(f"_0 or _1 == {value!r}", changed(node), subject)
                yield expression(f"_0 and _1 != {value!r}", changed(node), subject)


def needless_term(node: Any, draft: Draft) -> Guesses:
    if isinstance(node, ast.BinOp) and draft.watch.holds(node, int, float, str, list, tuple):
        yield Change(node.right, {node: node.left})
        yield Change(node.left, {node: node.right})


def missing_term(node: Any, draft: Draft) -> Guesses:
    """A number that is passed on or returned, and that leaves out a parameter or a constant."""
    is_whole = isinstance(draft.program.parents[node], ast.Call | ast.Return)
    if is_whole and draft.watch.holds(node, int) and not isinstance(node, ast.Constant):
        given = zip(draft.program.parameters(node), draft.case.arguments.values(), strict=False)
        for name in [name for name, value in given if type(value) is int]:
            if name not in names_in(node):
                yield from (expression(f"_0 {sign} {name}", node) for sign in "*+-")
        for number in (
            draft.constants_like(0)[:2]
            if isinstance(draft.program.parents[node], ast.Return)
            else []
        ):
            yield from (expression(f"_0 {sign} {number}", node) for sign in "+-")


def needless_condition(node: Any, draft: Draft) -> Guesses:
    if isinstance(node, ast.BoolOp):
        for part in node.values:
            rest = [each for each in node.values if each is not part]
            yield Change(part, {node: changed(node, values=rest) if rest[1:] else rest[0]})
    elif isinstance(node, ast.If) and not node.orelse and draft.has_run(node):
        yield Change(node.test, {node: node.body})
