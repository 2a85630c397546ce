"""Edits of how a function, a variable or a list is used: a call that is missing, the wrong end.

An edit is named for a mistake. Given one node of the student's syntax tree, it yields what might
have been meant there. `draft.watch` has the values that each node had in the failing case. In new
code, `_0` and `_1` stand for the nodes that follow it: `statement("return _0", node)`.
"""

import ast
import inspect
from typing import Any

from snake_lessons.engine.repair.draft import Change, Draft, Guesses, Worded
from snake_lessons.engine.repair.program import (
    changed,
    contains,
    expression,
    is_same,
    names_in,
    statement,
)
from snake_lessons.engine.values import File

SHRINKING, GROWING = ("remove", "pop"), ("insert", "append", "extend")


def arguments_for(function: Any, variables: list[str]) -> str:
    """Arguments for a call: the variables named like its parameters, or else the first ones."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return ""
    needed = [each.name for each in parameters if each.default is each.empty]
    return ", ".join(needed if {*needed} <= {*variables} else variables[: len(needed)])


def not_stripped(node: Any, draft: Draft) -> Guesses:
    """A line of a file is used with its line break still on it."""
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
        lines = [each for each in draft.watch.values(node) if type(each) is str]
        is_bare = not isinstance(draft.program.parents[node], ast.Attribute)
        has_a_file = any(isinstance(each, File) for each in draft.case.arguments.values())
        if has_a_file and is_bare and any(each.endswith("\n") for each in lines):
            yield expression("_0.strip()", node)


def never_called(node: Any, draft: Draft) -> Guesses:
    """Add the brackets to a function that is only named, as in `if is_empty:`."""
    parent = draft.program.parents[node]
    if getattr(parent, "func", None) is node or isinstance(parent, ast.keyword | ast.Attribute):
        return
    is_a_variable = getattr(node, "id", None) in draft.program.variables(node)
    if isinstance(node, ast.Name | ast.Attribute) and not is_a_variable:
        values = draft.watch.values(node)
        if values and inspect.isroutine(values[0]):
            arguments = arguments_for(values[0], draft.program.variables(node))
            yield expression(f"_0({arguments})", node)


def prints_its_answer(node: Any, draft: Draft) -> Guesses:
    """`print(total)` becomes `return total`."""
    if not isinstance(node, ast.Expr | ast.Return):
        return
    trial = draft.failure.trial if draft.failure else None
    lacks_a_result = trial and trial.got.result is None and trial.expected.result is not None
    function = draft.program.function_of(node)
    is_a_silent_helper = function is not draft.program.answer and not contains(function, ast.Return)
    if not lacks_a_result and not is_a_silent_helper:
        return
    match node.value:
        case ast.Call(ast.Name("print" | "show"), [*_, last] as shown):
            yield statement("return _0", last)
            if len(shown) > 1:
                yield statement("return _0, _1", *shown[-2:])


def result_unused(node: Any, draft: Draft) -> Guesses:
    """Store or return a value that a line works out and throws away."""
    if not isinstance(node, ast.Expr):
        return
    if any(value is not None for value in draft.watch.values(node.value)):
        variables = draft.program.variables(node)
        names = [each for each in names_in(node) if each in variables]
        if missing := getattr(draft.watch.error, "name", None):
            names.append(missing)
        attributes = draft.program.all_of(ast.Attribute)
        stored = [attribute for attribute in attributes if isinstance(attribute.ctx, ast.Store)]
        for name in dict.fromkeys([*names, *map(ast.unparse, stored)]):
            yield statement(f"{name} = _0", node.value)
        yield statement("return _0", node.value)


def called_twice(node: Any, draft: Draft) -> Guesses:
    """Reuse the first call's result in place of a second call, which may have had an effect."""
    if isinstance(node, ast.Call) and draft.watch.values(node):
        [first, *later] = draft.program.occurrences_of(node)
        if node is first and later:
            swaps = {each: expression("kept_") for each in later}
            swaps[node] = expression("(kept_ := _0)", node)
            yield Change(later[0], swaps, "called_twice")


def asked_twice(node: Any, draft: Draft) -> Guesses:
    """An earlier exercise is called in a condition, and again in the next, or on its own."""
    if isinstance(node, ast.Call) and draft.is_an_exercise(node.func):
        lines = [draft.program.statement_of[each] for each in draft.program.occurrences_of(node)]
        if all(isinstance(line, ast.If | ast.While | ast.Expr) for line in lines):
            yield from called_twice(node, draft)


def method_without_self(node: Any, draft: Draft) -> Guesses:
    """`def grow():` in a class becomes `def grow(self):`."""
    match node, draft.program.parents[node]:
        case ast.FunctionDef(args=taken, decorator_list=[]), ast.ClassDef():
            if "self" not in [each.arg for each in taken.args]:
                parameters = [ast.copy_location(ast.arg("self"), node), *taken.args]
                yield changed(node, args=changed(taken, args=parameters))


def forgot_self(node: Any, draft: Draft) -> Guesses:
    """Put `self.` before a name that is one of the class's attributes or methods."""
    if not isinstance(node, ast.Name) or not draft.program.nearest(node, ast.ClassDef):
        return
    attributes = [each.attr for each in draft.program.all_of(ast.Attribute)]
    methods = [each.name for each in draft.program.all_of(ast.FunctionDef)]
    is_used_by_the_case = f".{node.id}" in draft.case.text("")
    if node.id in [*attributes, *methods] or is_used_by_the_case:
        with_self = expression(f"self.{node.id}")
        uses = draft.program.occurrences_of(node)
        # One edit mends all the uses at once, and points to the first. But `size = self.size` is
        # right, so after that line it points to the next one that sets `size`.
        setters = [each for each in uses[1:] if isinstance(each.ctx, ast.Store)]
        is_a_copy = ast.unparse(draft.program.parents[uses[0]]) == f"{node.id} = self.{node.id}"
        place = setters[0] if is_a_copy and setters else uses[0]
        if node is place and len(uses) > 1 and node.id not in draft.program.parameters(node):
            yield Change(node, {each: changed(with_self, ctx=each.ctx) for each in uses})
        yield changed(with_self, ctx=node.ctx)


def overwritten(node: Any, draft: Draft) -> Guesses:
    """Save variables such as `x, y` that a later line reuses, and restore them where needed."""
    if not isinstance(node, ast.Tuple) or not isinstance(node.ctx, ast.Store):
        return
    lines = [draft.program.statement_of[each] for each in draft.program.occurrences_of(node)]
    earlier = [each for each in lines if each.lineno < node.lineno and type(each) is ast.Assign]
    if not earlier:
        return
    names = ast.unparse(node)
    for line in draft.program.all_of(ast.Assign, ast.Expr, ast.Return):
        if node.lineno < line.lineno and {*names_in(node)} <= {*names_in(line, ast.Load)}:
            first = earlier[-1]
            save, restore = statement(f"kept_ = {names}"), statement(f"{names} = kept_")
            values = {"first": first.lineno, "needed": line.lineno}
            yield Change(node, {first: [first, save], line: [restore, line]}, values=values)


def uses_a_method(loop: ast.AST, items: ast.expr, methods: tuple[str, ...]) -> list[ast.AST]:
    """Find where a loop calls one of these methods on this list. A `del` always counts."""
    places: list[ast.AST] = []
    for node in ast.walk(loop):
        match node:
            case ast.Call(ast.Attribute(owner, name)) if name in methods and is_same(owner, items):
                places.append(node)
            case ast.Delete([ast.Subscript(owner)]) if is_same(owner, items):
                places.append(node)
    return places


def list_changed_in_its_loop(node: Any, draft: Draft) -> Guesses:
    """`for cell in cells:` becomes `for cell in list(cells):`, if the loop changes `cells`."""
    match node:
        case ast.For(iter=ast.Call(ast.Name("enumerate"), [items])) | ast.For(iter=items):
            is_a_collection = draft.watch.holds(items, list, dict)
            if is_a_collection and uses_a_method(node, items, SHRINKING + GROWING):
                yield Change(items, {items: expression("list(_0)", changed(items))})


def one_list_two_names(node: Any, draft: Draft) -> Guesses:
    """`new = old` becomes `new = list(old)`."""
    match node:
        case ast.Assign([ast.Name() | ast.Attribute()], ast.Name() as value):
            if draft.watch.holds(value, list):
                yield changed(node, value=expression("list(_0)", value))


def wrong_end(node: Any, draft: Draft) -> Guesses:
    """Use a list's other end: `cells[0]` becomes `cells[-1]`, and `append` an `insert`."""
    match node:
        case ast.Subscript(slice=ast.Constant(0)):
            yield changed(node, slice=expression("-1"))
        case ast.Subscript(slice=ast.UnaryOp(ast.USub(), ast.Constant(1))):
            yield changed(node, slice=expression("0"))
        case ast.Call(ast.Attribute(owner, "append"), [item]):
            yield expression("_0.insert(0, _1)", owner, item)
        case ast.Call(ast.Attribute(owner, "insert"), [_, item]):
            yield expression("_0.append(_1)", owner, item)
        case ast.Call(ast.Attribute(owner, "pop"), arguments):
            yield expression("_0.pop()" if arguments else "_0.pop(0)", owner)


def wrong_direction(node: Any, draft: Draft) -> Guesses:
    """Run a loop backwards, or make a range that was empty, such as `range(5, 0)`, count down."""
    match node:
        case ast.Call(ast.Name("range"), [start, stop]) if range(0) in draft.watch.values(node):
            yield Worded(expression("range(_0, _1, -1)", start, stop), "range_counts_up")
        # Where a loop chooses, running it backwards only trades the first match for the last.
        case ast.For(iter=items) if draft.has_run(node) and not contains(node, ast.If, ast.Return):
            yield Change(node, {items: expression("list(_0)[::-1]", items)})


def list_in_a_list(node: Any, draft: Draft) -> Guesses:
    """`[cells]` becomes `list(cells)`."""
    match node:
        case ast.List([ast.Name() | ast.Attribute() as item]) if draft.watch.holds(item, list):
            yield expression("list(_0)", item)


def works_on_a_copy(node: Any, draft: Draft) -> Guesses:
    """`list(cells)`, `cells.copy()` or `cells[:]` becomes `cells`."""
    match node:
        case (
            ast.Call(ast.Name("list"), [items])
            | ast.Call(ast.Attribute(items, "copy"))
            | ast.Subscript(items, ast.Slice(None, None, None), ast.Load())
        ) if draft.watch.holds(items, list):
            yield items
