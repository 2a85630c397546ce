"""Edits of whole lines: one that stands in the wrong place, should not be there, or is missing.

Each yields what might have been meant at one node. This folder's `__init__` says more.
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

_STEPS = (ast.Assign, ast.AugAssign, ast.Expr)
_EXITS = (ast.Return, ast.Break, ast.Continue)
_COMPOUND = (ast.If, *LOOPS)


def _blocks_around(node: ast.stmt, draft: Draft) -> Iterator[Any]:
    """The ifs and loops that it could be moved out of, innermost first. An `elif` is none."""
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
    return {line: [] for line in lines} | {after: [after, *map(changed, lines)]}


def return_inside_loop(node: Any, draft: Draft) -> Guesses:
    """Let a loop go on past a `return` that stands in the loop itself, or under an `else`."""
    if not _is_under_a_question(node, draft):
        yield from _loop_goes_on(node, draft)


def return_at_the_first_match(node: Any, draft: Draft) -> Guesses:
    """Let a loop go on past a `return` under an `if`. That `if` is more often to blame."""
    if _is_under_a_question(node, draft):
        yield from _loop_goes_on(node, draft)


def _is_under_a_question(node: Any, draft: Draft) -> bool:
    parent = draft.program.parents[node]
    return isinstance(parent, ast.If) and node in parent.body


def _loop_goes_on(node: Any, draft: Draft) -> Guesses:
    """The ways to go on past a `return` or a `break` that did cut a loop short."""
    if not isinstance(node, ast.Return | ast.Break) or not draft.has_run(node):
        return
    words = "break_too_soon" if isinstance(node, ast.Break) else "return_inside_loop"
    for loop in (each for each in _blocks_around(node, draft) if isinstance(each, LOOPS)):
        yield Change(node, {node: statement("continue")}, words)
        if isinstance(node, ast.Return):
            yield Change(node, _moved([node], after=loop), words)
        match node, draft.program.function_of(node).body[-1]:
            case ast.Return(ast.expr() as found), ast.Return(ast.Name() as kept):
                yield Change(node, {node: statement("_0 = _1", kept, found)}, words)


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
            words = "inside_the_loop" if isinstance(outer, LOOPS) else "inside_the_if"
            words = "return_out_of_reach" if isinstance(node, ast.Return) else words
            swaps = _moved(rest, after=outer)
            yield Change(node, swaps, words, {"opening": quoted(outer)})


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
        for count in range(1, min(3, len(block) - index) + 1):
            moved = block[index : index + count]
            if isinstance(moved[-1], ast.Return):
                break
            swaps = _moved(moved, after=last)
            words = "outside_the_loop" if isinstance(above, LOOPS) else "outside_the_if"
            yield Change(node, swaps, words, {"opening": quoted(above)})
        above = last


def reset_in_the_loop(node: Any, draft: Draft) -> Guesses:
    match node:
        case ast.Assign([ast.Name(name)], value) if draft.has_run(node):
            for loop in _blocks_around(node, draft):
                if isinstance(loop, LOOPS) and not {*names_in(value)} & {
                    *names_in(loop, ast.Store)
                }:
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
    for other in list(earlier)[:0:-1]:  # its neighbour moves past it in its own turn
        if draft.has_run(other):
            yield _reordered(node, other, [changed(node), other])
    later = takewhile(lambda other: not _needs(other, node, draft), block[index + 1 :])
    for other in later if draft.has_run(node) else []:
        yield _reordered(node, other, [other, changed(node)])


def _needs(line: ast.stmt, earlier: ast.stmt, draft: Draft) -> bool:
    """Does the line read a variable that nothing but the earlier one sets?"""
    if not isinstance(earlier, ast.Assign):
        return False
    made = {*names_in(earlier.targets[0], ast.Store)} - {*draft.program.parameters(line)}
    return any(draft.program.times_set[name] == 1 for name in made & {*names_in(line, ast.Load)})


def _reordered(node: ast.stmt, other: ast.stmt, pair: list[Any]) -> Change:
    words = "branch_order" if isinstance(node, ast.If) and isinstance(other, ast.If) else ""
    first, second = sorted([node, other], key=lambda each: each.lineno)
    values: dict[str, object] = {"first": first.lineno, "second": second.lineno}
    values |= {"one": quoted(first), "other": quoted(second)}
    return Change(
        first.test if isinstance(first, ast.If) and words else node,
        {node: [], other: pair},
        words,
        values,
    )


def branch_order(node: Any, draft: Draft) -> Guesses:
    """Ask the questions of an `if` and its `elif`s in another order."""
    if not isinstance(node, ast.If) or draft.program.is_an_elif(node) or not draft.has_run(node):
        return
    chain = _chain_from(node, draft)
    taken = [each for each in chain[:-1] if draft.has_run(each.body[0])]
    orders = [(each, chain[::-1]) for each in taken[:1]]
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
    if not isinstance(node, ast.If) or draft.program.is_an_elif(node) or not draft.has_run(node):
        return
    block = draft.program.block_of(node)
    run = [node]
    for later in block[block.index(node) + 1 :]:
        if not isinstance(later, ast.If) or run[-1].orelse:
            break
        run.append(later)
        chain = changed(later)
        for branch in reversed(run[:-1]):
            chain = changed(branch, orelse=[chain])
        yield Change(later.test, {each: [] for each in run[1:]} | {node: chain})


def elif_for_if(node: Any, draft: Draft) -> Guesses:
    """A chain of branches becomes so many separate `if`s."""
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
        if isinstance(node, ast.Expr) and draft.program.twins_of(node.value)[1:]:
            yield Change(node.value, {node: []}, "called_twice")
        else:
            yield []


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
    block, changing = draft.program.block_of(node), names_in(node, ast.Store)
    prepared = [line for line in block[: block.index(node)] if isinstance(line, ast.Assign)]
    names = [name for line in prepared for name in names_in(line.targets[0], ast.Store)]
    asked = names_in(node.test) if isinstance(node, ast.While) else []
    names += asked if {*asked}.isdisjoint(changing) else []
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
