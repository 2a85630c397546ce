"""Edits of what is written out: a wrong number, text or variable, or one too many or too few.

An edit is named for a mistake. Given one node of the student's syntax tree, it yields what might
have been meant there. `draft.watch` has the values that each node had in the failing case.
"""

import ast
import difflib
import re
from typing import Any

from snake_lessons.engine.pictures import is_grid
from snake_lessons.engine.repair.draft import Change, Draft, Guesses, Worded
from snake_lessons.engine.repair.program import changed, expression, is_same, names_in, quoted
from snake_lessons.engine.syntax_errors import explain, intended

LIKENESS = 0.7  # how alike, from 0 to 1, a text and a misspelling of it must be
SHORT_RESULT = 12  # characters: only a shorter expected result is tried as a constant
SMALLEST_SIZE = 3  # a smaller number is a step or a first index, and not a size
_TWO_TEXTS = re.compile(r"""("\w+"|'\w+')\s*("\w+"|'\w+')""")  # as in ["up" "down"]
_STRICT_AND_LOOSE = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}


def _here_or_throughout(node: ast.expr, others: list[str], draft: Draft) -> Guesses:
    """Try each of the others in this one place, and then in every place like it."""
    alike = draft.program.occurrences_of(node) if others else []
    for other in dict.fromkeys(others):
        yield expression(other)
        if node is alike[0] and len(alike) > 1:
            yield Change(node, {each: expression(other) for each in alike})


def wrong_value(node: Any, draft: Draft) -> Guesses:
    """Replace a constant by another of the task's, or by the expected result."""
    if not draft.is_fixed(node):
        return
    others: list[str] = []
    if isinstance(node, ast.Constant) and type(node.value) in (int, str):
        others += map(repr, draft.constants_like(node.value))
    if draft.watch.holds(node, int):
        others += [name for name in draft.named_numbers if name != quoted(node)]
    expected = repr(draft.expected.result)
    can_be_typed = len(expected) < SHORT_RESULT and "<" not in expected  # unlike "<Stack>"
    if isinstance(draft.program.parents[node], ast.Return | ast.Assign) and can_be_typed:
        others.append(expected)
    yield from _here_or_throughout(node, others, draft)


def fixed_value(node: Any, draft: Draft) -> Guesses:
    """Replace a number that the task does not have, perhaps from an example, by a list's length."""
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
    """Replace a character that only looks like ASCII, such as a full-width letter, in a text."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        plain = "".join(map(intended, node.value))
        meant = plain.strip().replace("\\n", "\n") or plain
        odd = [character for character in node.value if intended(character) != character]
        if odd and (meant in draft.known_values or (meant.isascii() and meant.isalpha())):
            message = explain(odd[0], node.lineno)
            yield Change(node, {node: changed(node, value=meant)}, message.kind, message.values)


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
        return  # `startswith` and `endswith` are meant to get only a part of a word
    known = {text.lower(): text for text in draft.constants_like(node.value)}
    typed = node.value.lower().replace("/n", "\n").replace("\\n", "\n")
    alike = [each for each in draft.program.nodes if is_same(each, node)]
    for near in difflib.get_close_matches(typed, known, n=1, cutoff=LIKENESS):
        yield Change(node, {each: changed(each, value=known[near]) for each in alike})


def needless_quotes(node: Any, draft: Draft) -> Guesses:
    match node:
        case ast.Constant(str(text)):
            names = ["True", "False", "None", *draft.named_numbers, *draft.program.variables(node)]
            is_a_number = text.isdecimal() and text == str(int(text))
            if (text in names or is_a_number) and text not in draft.known_values:
                yield expression(text)


def limit_itself(node: Any, draft: Draft) -> Guesses:
    """Include the limit or leave it out: swap `<` with `<=`, or `>` with `>=`."""
    if isinstance(node, ast.Compare):
        for index, sign in enumerate(node.ops):
            if other := _STRICT_AND_LOOSE.get(type(sign)):
                yield changed(node, ops=[*node.ops[:index], other(), *node.ops[index + 1 :]])


def off_by_one(node: Any, draft: Draft) -> Guesses:
    """Add 1 to a whole number, or take 1 away."""
    parent = draft.program.parents[node]
    if not draft.watch.holds(node, int) or not _may_be_off(node, parent, draft):
        return
    if isinstance(parent, ast.Subscript) and not (draft.knows_the_model or draft.watch.error):
        return  # with no model to make up more cases, the next item is too often right by luck
    if _is_a_call_of("randint", node) or _is_a_call_of("randrange", node):
        return  # a random number is not off, though its limits may be
    is_a_result = isinstance(parent, ast.Return) and isinstance(node, ast.Name)
    # A variable or a call may be right in itself, and only not what this line needs.
    is_a_number = isinstance(node, ast.Constant | ast.BinOp | ast.UnaryOp)
    subject = "result" if is_a_result else "number" if is_a_number else "value"
    # Never step between 0 and -1: that jumps to the other end of a list, or only hides a mistake.
    is_an_index = _takes_an_item(parent, draft)
    if not is_an_index or quoted(node) != "-1":
        yield Worded(expression("_0 + 1", node), f"{subject}_too_small")
    if not (is_an_index or isinstance(parent, ast.Assign)) or quoted(node) != "0":
        yield Worded(expression("_0 - 1", node), f"{subject}_too_big")


def _names_an_end(name: str) -> bool:
    """Does the name say "last"? Then `items[-1]` is right for it, and `len(items)` is not."""
    return any(word in name.lower() for word in ("last", "end", "tail", "max", "bottom", "right"))


def _is_a_call_of(name: str, node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and ast.unparse(node.func).split(".")[-1] == name


def _takes_an_item(node: ast.AST, draft: Draft) -> bool:
    """Does it take a whole item from a list? In a grid of numbers, -1 is just off the edge."""
    is_an_item = isinstance(node, ast.Subscript) and draft.watch.holds(node, tuple, dict, str)
    return is_an_item or _is_a_call_of("pop", node)


def _is_a_length(name: str, draft: Draft) -> bool:
    lines = (line for line in draft.program.all_of(ast.Assign) if _is_a_call_of("len", line.value))
    return name in ("width", "height") or any(names_in(line, ast.Store) == [name] for line in lines)


def _is_only_passed_on(node: ast.expr, draft: Draft) -> bool:
    """Is it a variable that is set once and read once? Then the line that sets it is to blame."""
    if not isinstance(node, ast.Name) or draft.program.times_set[node.id] != 1:
        return False
    [first, *reads] = draft.program.occurrences_of(node)
    setter = draft.program.parents[first]
    is_worked_out = isinstance(setter, ast.Assign) and _may_be_off(setter.value, setter, draft)
    return reads == [node] and is_worked_out


def _may_be_off(node: ast.expr, parent: ast.AST, draft: Draft) -> bool:
    """Is it a count, an index or a limit? One more for anything else could only pass by luck."""
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mod):
        return False
    if _is_only_passed_on(node, draft) or getattr(parent, "test", None) is node:
        return False
    is_named = isinstance(node, ast.Name) and node.id in draft.named_numbers
    match parent:
        case ast.BinOp(op=ast.Add() | ast.Sub()) | ast.UnaryOp() | ast.List():
            return False  # one more for a part of a sum is one more for the whole
        case ast.Compare(ops=[sign, *_]):
            is_a_length = isinstance(node, ast.Name) and _is_a_length(node.id, draft)
            is_an_item = isinstance(node, ast.Name | ast.Subscript) and not is_a_length
            return type(sign) in _STRICT_AND_LOOSE if is_named else not is_an_item
        case ast.Subscript() if quoted(node) == "-1":
            targets = names_in(draft.program.statement_of[node], ast.Store)
            return not any(map(_names_an_end, targets))
        case ast.BinOp():
            return not isinstance(node, ast.Name | ast.Subscript)
        case ast.Assign([ast.Name(name)]):
            called = getattr(node, "func", node)
            is_measured = _is_a_call_of("len", node) or draft.is_an_exercise(called)
            is_as_named = is_measured and not _names_an_end(name)  # `size = len(items)` is right
            return not isinstance(node, ast.Subscript | ast.Name) and not is_as_named
    return not is_named and not isinstance(node, ast.Subscript)
