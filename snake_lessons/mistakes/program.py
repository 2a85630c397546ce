"""A student's answer as a syntax tree, of which edited copies are quick to make."""

import ast
from collections.abc import Container, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

from snake_lessons.checking.source import defined_in, definition_of, globals_used
from snake_lessons.locale import Message

LONGEST_QUOTE = 60
LOOPS = (ast.For, ast.While)

# What takes the place of each node. A statement may give way to several, or to none.
Swaps = Mapping[Any, ast.AST | list[Any]]


def changed(node: Any, **fields: Any) -> Any:
    """A copy of one node, with some fields replaced."""
    twin = type(node).__new__(type(node))
    vars(twin).update(vars(node), **fields)
    return twin


def statement(text: str, *parts: ast.AST) -> Any:
    """New code, on no line. `_0`, `_1` and so on stand for the parts."""
    places = {f"_{number}": part for number, part in enumerate(parts)}

    def filled(node: Any) -> Any:
        if isinstance(node, list):
            return list(map(filled, node))
        if isinstance(node, ast.Name) and (part := places.get(node.id)):
            return changed(part, ctx=node.ctx) if hasattr(part, "ctx") else part
        if isinstance(node, ast.AST):
            vars(node).update({name: filled(each) for name, each in ast.iter_fields(node)})
        if hasattr(node, "lineno"):
            node.lineno = node.end_lineno = node.col_offset = node.end_col_offset = 0
        return node

    return filled(ast.parse(text).body[0])


def expression(text: str, *parts: ast.AST) -> Any:
    return statement(text, *parts).value


def quoted(node: ast.AST) -> str:
    """The start of a piece of code, as the lessons would write it."""
    text = ast.unparse(node).partition("\n")[0].removesuffix(":")
    text = text if '"' in text else text.replace("'", '"')
    return text if len(text) <= LONGEST_QUOTE else f"{text[:LONGEST_QUOTE]} ..."


def is_same(one: ast.AST, other: ast.AST) -> bool:
    return type(one) is type(other) and ast.unparse(one) == ast.unparse(other)


def names_in(node: ast.AST, use: type = ast.expr_context) -> list[str]:
    """With `ast.Load` or `ast.Store`, only those that are read, or only those that are set."""
    names = (each for each in ast.walk(node) if isinstance(each, ast.Name))
    return list(dict.fromkeys(each.id for each in names if isinstance(each.ctx, use)))


def blocks_of(node: ast.AST) -> list[list[Any]]:
    blocks = [getattr(node, "body", None), getattr(node, "orelse", None)]
    return [block for block in blocks if block and isinstance(block, list)]


def _bare(node: Any) -> Any:
    """A private copy without annotations and docstrings, which no edit should touch."""
    match node:
        case list():
            return list(map(_bare, node))
        case ast.Expr(ast.Constant()):
            return ast.copy_location(ast.Pass(), node)
        case ast.AnnAssign(target, _, ast.expr() as value):
            return ast.copy_location(ast.Assign([_bare(target)], _bare(value)), node)
        case ast.stmt() | ast.expr() | ast.arguments() | ast.arg() | ast.comprehension():
            fields = {name: _bare(each) for name, each in ast.iter_fields(node)}
            for name in fields.keys() & {"returns", "annotation"}:
                fields[name] = None if not isinstance(node, ast.AnnAssign) else fields[name]
            for name in fields.keys() & {"body", "orelse"}:
                if isinstance(block := fields[name], list):
                    fields[name] = [s for s in block if not isinstance(s, ast.Pass)] or block[:1]
            return changed(node, **fields)
    return node


class Program:
    """The answer, after the helpers of its own that it uses. Its tree is never changed."""

    def __init__(self, tree: ast.Module) -> None:
        self.tree = tree
        self.parents: dict[ast.AST, ast.AST] = {}  # in the order of reading
        self._adopt(tree)

    @classmethod
    def of(cls, name: str, namespace: dict[str, Any], exercises: Container[str]) -> "Program":
        """It is empty where the answer's source is unknown."""
        used = globals_used(namespace[name])
        names = [*(each for each in used if each not in exercises and each != name), name]
        found = [definition_of(namespace[n]) for n in names if defined_in(namespace, namespace.get(n))]
        definitions = [_bare(each[1]) for each in found if each and each[1].name in names]
        has_the_answer = definitions and definitions[-1].name == name
        return cls(ast.Module(definitions if has_the_answer else [], []))

    def _adopt(self, parent: ast.AST) -> None:
        for node in ast.iter_child_nodes(parent):
            if node._fields or isinstance(node, ast.stmt):  # not a sign, such as `+`
                self.parents[node] = parent
                self._adopt(node)

    @cached_property
    def nodes(self) -> list[Any]:
        """Those that the student wrote, and no edit."""
        return [node for node in self.parents if getattr(node, "lineno", 0)]

    def around(self, node: ast.AST) -> Iterator[Any]:
        """The node, its parent, and so on outwards."""
        yield node
        while node in self.parents:
            yield (node := self.parents[node])

    def nearest(self, node: ast.AST, kinds: Any) -> Any:
        return next((each for each in self.around(node) if isinstance(each, kinds)), None)

    def block_of(self, line: ast.stmt) -> list[Any]:
        return next((each for each in blocks_of(self.parents[line]) if line in each), [line])

    def function_of(self, node: ast.AST) -> Any:
        return self.nearest(node, ast.FunctionDef) or self.tree

    def parameters(self, node: ast.AST) -> list[str]:
        function = self.nearest(node, ast.FunctionDef)
        return [each.arg for each in function.args.args if each.arg != "self"] if function else []

    def variables(self, node: ast.AST) -> list[str]:
        """Those of the function that holds this node, with its parameters."""
        return self._variables.get(self.function_of(node), [])

    @cached_property
    def _variables(self) -> dict[ast.AST, list[str]]:
        return {
            node: list(dict.fromkeys([*self.parameters(node), *names_in(node, ast.Store)]))
            for node in self.parents
            if isinstance(node, ast.FunctionDef)
        }

    def point_at(self, node: Any, kind: str, /, **values: Any) -> Message:
        """A sentence that may quote this node, and give its function and its line."""
        *_, definition, _ = self.around(node)
        place = {"function": definition.name, "line": node.lineno, "code": quoted(node)}
        return Message(kind, **place | values)

    def edited(self, swaps: Swaps) -> ast.Module:
        """A tree that shares with this one all that the swaps leave alone."""
        touched = {each for node in swaps for each in self.around(node)}
        waiting = dict(swaps)

        def rebuilt(node: Any) -> Any:
            if isinstance(node, list):
                return list(_flat(map(rebuilt, node)))
            if not isinstance(node, ast.AST) or node not in touched:
                return node
            new = waiting.pop(node, node)
            return list(map(searched, new)) if isinstance(new, list) else searched(new)

        def searched(node: Any) -> Any:
            if not waiting:
                return node
            fields = {name: rebuilt(each) for name, each in ast.iter_fields(node)}
            if fields.get("body") == []:
                fields["body"] = [statement("pass")]
            return changed(node, **fields)

        return rebuilt(self.tree)  # type: ignore[no-any-return]


def _flat(items: Iterable[Any]) -> Iterator[Any]:
    for item in items:
        yield from item if isinstance(item, list) else [item]
