"""Edits of whole lines: one that stands in the wrong place, should not be there, or is missing.

An edit is named for a mistake. Given one node of the student's syntax tree, it yields what might
have been meant there. In a `Change`, {node: [lines]} replaces a statement, and {node: []} drops it.
"""

import ast
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from snake_lessons.engine.repair.draft import Change, Draft, Guesses
from snake_lessons.engine.repair.program import (
    LOOPS,
    blocks_of,
    changed,
    names_in,
    quoted,
    statement,
)
from snake_lessons.engine.repair.uses import arguments_for

MOST_LINES_INDENTED = 3  # by one edit
_STEPS = (ast.Assign, ast.AugAssign, ast.Expr)
_EXITS = (ast.Return, ast.Break, ast.Continue)
_COMPOUND = (ast.If, *LOOPS)


def _blocks_around(node: ast.stmt, draft: Draft) -> Iterator[Any]:
    """Yield the ifs and loops around a line, innermost first. An `elif` is part of its `if`."""
    for outer in list(draft.program.around(node))[1:]:
        if not isinstance(outer, _COMPOUND):
            return
        if not draft.program.is_an_elif(outer):
            yield outer


def _chain_from(node: ast.If, draft: Draft) -> list[Any]:
    """An `if`, and each `elif` that follows it."""
    chain: list[Any] = [node]
    while chain[-1].orelse and draft.program.is_an_elif(chain[-1].orelse[0]):
        chain.append(chain[-1].orelse[0])
    return chain


def _moved(lines: list[Any], after: ast.stmt) -> dict[Any, list[Any]]:
    """Return the swaps that move these lines to just after another statement."""
    return {line: [] for line in lines} | {after: [after, *map(changed, lines)]}


def return_inside_loop(node: Any, draft: Draft) -> Guesses:
    """Let a loop go on past a `return` that stands in the loop itself, or under an `else`."""
    if not _is_under_an_if(node, draft):
        yield from _loop_goes_on(node, draft)


def return_at_the_first_match(node: Any, draft: Draft) -> Guesses:
    """Let a loop go on past a `return` under an `if`. That `if` is more often to blame."""
    if _is_under_an_if(node, draft):
        yield from _loop_goes_on(node, draft)


def _is_under_an_if(node: Any, draft: Draft) -> bool:
    parent = draft.program.parents[node]
    return isinstance(parent, ast.If) and node in parent.body


def _loop_goes_on(node: Any, draft: Draft) -> Guesses:
    """The ways to go on past a `return` or a `break` that did cut a loop short."""
    if not isinstance(node, ast.Return | ast.Break) or not draft.has_run(node):
        return
    sentence = "break_too_soon" if isinstance(node, ast.Break) else "return_inside_loop"
    for loop in (each for each in _blocks_around(node, draft) if isinstance(each, LOOPS)):
        yield Change(node, {node: statement("continue")}, sentence)
        if isinstance(node, ast.Return):
            yield Change(node, _moved([node], after=loop), sentence)
        match node, draft.program.function_of(node).body[-1]:
            case ast.Return(ast.expr() as found), ast.Return(ast.Name() as kept):
                yield Change(node, {node: statement("_0 = _1", kept, found)}, sentence)


def indented_too_far(node: Any, draft: Draft) -> Guesses:
    """Move the last lines of a block to the left."""
    if not isinstance(node, ast.stmt) or draft.program.is_an_elif(node):
        return
    block = draft.program.block_of(node)
    rest = block[block.index(node) :]
    is_a_return = any(isinstance(each, ast.Return) for each in rest)
    if rest == block or (is_a_return and draft.has_run(node)):
        return
    for outer in _blocks_around(node, draft):
        if outer.end_lineno == rest[-1].end_lineno:
            sentence = "inside_the_loop" if isinstance(outer, LOOPS) else "inside_the_if"
            if isinstance(node, ast.Return):
                sentence = "return_out_of_reach"
            yield Change(node, _moved(rest, after=outer), sentence, {"opening": quoted(outer)})


def not_indented(node: Any, draft: Draft) -> Guesses:
    """Move a few lines to the right, into the block above them."""
    if not isinstance(node, (*_STEPS, ast.Break, ast.If)) or not draft.has_run(node):
        return
    block = draft.program.block_of(node)
    index = block.index(node)
    above = block[index - 1] if index else None
    while isinstance(above, _COMPOUND):
        last = blocks_of(above)[-1][-1]
        if isinstance(last, _EXITS):
            return  # a line after that would never run, which is no more than taking it out
        for count in range(1, min(MOST_LINES_INDENTED, len(block) - index) + 1):
            moved = block[index : index + count]
            if isinstance(moved[-1], ast.Return):
                break
            swaps = _moved(moved, after=last)
            sentence = "outside_the_loop" if isinstance(above, LOOPS) else "outside_the_if"
            yield Change(node, swaps, sentence, {"opening": quoted(above)})
        above = last


def reset_in_the_loop(node: Any, draft: Draft) -> Guesses:
    """Move a line such as `total = 0` out of its loop, to just before it."""
    match node:
        case ast.Assign([ast.Name(name)], value) if draft.has_run(node):
            for loop in _blocks_around(node, draft):
                is_constant = set(names_in(value)).isdisjoint(names_in(loop, ast.Store))
                if isinstance(loop, LOOPS) and is_constant:
                    swaps = {node: [], loop: [changed(node), loop]}
                    yield Change(node, swaps, values={"name": name})


def never_reset(node: Any, draft: Draft) -> Guesses:
    """Move a line that stands before a loop into it."""
    if isinstance(node, _STEPS) and draft.has_run(node):
        block = draft.program.block_of(node)
        for loop in block[block.index(node) + 1 :]:
            if isinstance(loop, LOOPS):
                first, last = loop.body[0], loop.body[-1]
                yield Change(node, {node: [], first: [changed(node), first]})
                yield Change(node, {last: [last, changed(node)]})


def wrong_order(node: Any, draft: Draft) -> Guesses:
    """Move a line up or down, but not past its block's `return`, or a line that it needs."""
    if not isinstance(node, (*_STEPS, *_COMPOUND)):
        return
    block = [each for each in draft.program.block_of(node) if not isinstance(each, _EXITS)]
    index = block.index(node)
    earlier = takewhile(lambda other: not _needs(node, other, draft), block[:index][::-1])
    for other in reversed(list(earlier)[1:]):  # not its neighbour, which gets its turn to move down
        if draft.has_run(other):
            yield _reordered(node, other, [changed(node), other])
    if draft.has_run(node):
        for other in takewhile(lambda other: not _needs(other, node, draft), block[index + 1 :]):
            yield _reordered(node, other, [other, changed(node)])


def _needs(line: ast.stmt, earlier: ast.stmt, draft: Draft) -> bool:
    """Does the line read a variable that nothing but the earlier one sets?"""
    if not isinstance(earlier, ast.Assign):
        return False
    made = {*names_in(earlier.targets[0], ast.Store)} - {*draft.program.parameters(line)}
    return any(draft.program.times_set[name] == 1 for name in made & {*names_in(line, ast.Load)})


def _reordered(node: Any, other: Any, pair: list[Any]) -> Change:
    """Move a line beside another, where `pair` is the two in their new order."""
    first, second = sorted([node, other], key=lambda line: line.lineno)
    values = {"first": first.lineno, "second": second.lineno}
    values |= {"one": quoted(first), "other": quoted(second)}
    swaps = {node: [], other: pair}
    if isinstance(node, ast.If) and isinstance(other, ast.If):
        return Change(first.test, swaps, "branch_order", values)
    return Change(node, swaps, values=values)


def branch_order(node: Any, draft: Draft) -> Guesses:
    """Test the conditions of an `if` and its `elif`s in another order."""
    if not isinstance(node, ast.If) or draft.program.is_an_elif(node) or not draft.has_run(node):
        return
    chain = _chain_from(node, draft)
    taken = [each for each in chain[:-1] if draft.has_run(each.body[0])]
    orders = [(taken[0], chain[::-1])] if taken else []  # the branch to blame, and the new order
    for branch in taken:
        index = chain.index(branch)
        for later in chain[index + 1 :]:
            rest = [each for each in chain[index:] if each is not later]
            orders.append((branch, [*chain[:index], later, *rest]))
    for branch, order in reversed(orders):
        block = chain[-1].orelse
        for each in reversed(order):
            block = [changed(each, orelse=block)]
        yield Change(branch.test, {node: block})


def if_for_elif(node: Any, draft: Draft) -> Guesses:
    """Join separate `if`s into one chain with `elif`."""
    if not isinstance(node, ast.If) or draft.program.is_an_elif(node) or not draft.has_run(node):
        return
    block = draft.program.block_of(node)
    joined = [node]
    for later in block[block.index(node) + 1 :]:
        if not isinstance(later, ast.If) or joined[-1].orelse:
            break
        joined.append(later)
        chain = changed(later)
        for branch in reversed(joined[:-1]):
            chain = changed(branch, orelse=[chain])
        yield Change(later.test, {each: [] for each in joined[1:]} | {node: chain})


def elif_for_if(node: Any, draft: Draft) -> Guesses:
    """Split a chain of `elif`s into separate `if`s."""
    if isinstance(node, ast.If) and not draft.program.is_an_elif(node) and draft.has_run(node):
        *chain, last = _chain_from(node, draft)
        if chain:
            separate = [*(changed(each, orelse=[]) for each in chain), changed(last)]
            yield Change(chain[0].orelse[0], {node: separate})


def needless_branch(node: Any, draft: Draft) -> Guesses:
    if isinstance(node, ast.If) and draft.has_run(node.body[0]):
        yield Change(node, {node: list(map(changed, node.orelse))})


def needless_line(node: Any, draft: Draft) -> Guesses:
    if isinstance(node, (*_STEPS, *_EXITS, *LOOPS)) and draft.has_run(node):
        if isinstance(node, ast.Expr) and len(draft.program.occurrences_of(node.value)) > 1:
            yield Change(node.value, {node: []}, "called_twice")
        else:
            yield []  # nothing in its place


def missing_step(node: Any, draft: Draft) -> Guesses:
    """Add a call of an earlier exercise, which the model makes and the answer does not."""
    if isinstance(node, ast.stmt) and draft.has_run(node):
        used = names_in(draft.program.function_of(node))
        for helper in draft.model_names:
            if helper in draft.exercise.catalogue and helper not in used:
                arguments = arguments_for(draft.namespace[helper], draft.program.variables(node))
                call = statement(f"{helper}({arguments})")
                yield Change(node, {node: [call, node]}, values={"helper": helper})
                if node is draft.program.block_of(node)[-1] and not isinstance(node, ast.Return):
                    yield Change(node, {node: [node, call]}, values={"helper": helper})


def never_updated(node: Any, draft: Draft) -> Guesses:
    """Update, inside a loop, a variable that the loop needs but that keeps its first value."""
    if not isinstance(node, LOOPS) or not draft.has_run(node):
        return
    block = draft.program.block_of(node)
    changing = names_in(node, ast.Store)
    prepared = [line for line in block[: block.index(node)] if isinstance(line, ast.Assign)]
    names = [name for line in prepared for name in names_in(line.targets[0], ast.Store)]
    if isinstance(node, ast.While) and set(names_in(node.test)).isdisjoint(changing):
        names += names_in(node.test)
    simple = draft.variables_holding((int, float, str, tuple, type(None)), node)
    ends = [each.body[-1] for each in ast.walk(node) if isinstance(each, (ast.If, *LOOPS))]
    for name in [each for each in dict.fromkeys(names) if each in simple and each not in changing]:
        for last in filter(draft.has_run, ends):
            for update in [f"{name} + 1", f"{name} - 1", *changing]:
                swaps = {last: [last, statement(f"{name} = {update}")]}
                yield Change(node, swaps, values={"name": name})


def missing_break(node: Any, draft: Draft) -> Guesses:
    if isinstance(node, ast.If) and draft.program.nearest(node, LOOPS):
        last = node.body[-1]
        if draft.has_run(last) and not isinstance(last, ast.Return | ast.Break):
            yield Change(node.test, {last: [last, statement("break")]})
