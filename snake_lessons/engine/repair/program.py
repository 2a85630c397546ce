"""A student's answer as a syntax tree, and the tools that read it and make edited copies.

Each node has a `cell`, the lines that it was typed in, so that a sentence can quote it. Nodes that
an edit made are on line 0.
"""

import ast
import linecache
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from itertools import takewhile
from typing import Any

from snake_lessons.engine.source import as_python, defined_in, definition_of, globals_used
from snake_lessons.locale import Message

_ANNOTATIONS = {"returns", "annotation"}
LONGEST_QUOTE = 60  # characters
LOOPS = (ast.For, ast.While)

# What takes the place of each node. A statement may give way to several, or to none.
Swaps = Mapping[Any, ast.AST | list[Any]]


def simplified(node: Any, cell: list[bytes]) -> Any:
    """Copy a tree without its annotations and docstrings, and give each node its `cell`."""
    match node:
        case list():
            items = [simplified(each, cell) for each in node]
            # Drop each `pass`, unless that would leave a block empty.
            return [item for item in items if not isinstance(item, ast.Pass)] or items[:1]
        case ast.Expr(ast.Constant()) | ast.AnnAssign(value=None):
            return changed(ast.copy_location(ast.Pass(), node), cell=cell)
        case ast.AnnAssign(target, _, ast.expr() as value):
            return simplified(ast.copy_location(ast.Assign([target], value), node), cell)
        case ast.AST():
            fields = {name: simplified(each, cell) for name, each in ast.iter_fields(node)}
            for name in fields.keys() & _ANNOTATIONS:
                fields[name] = None
            return changed(node, cell=cell, **fields)
    return node


def _lines_of(filename: str) -> list[bytes]:
    """A cell's lines as they were parsed, in bytes, since that is what a node's columns count."""
    text, _ = as_python("".join(linecache.getlines(filename)))
    return text.encode().split(b"\n")


class Program:
    """The student's helper functions, and then the answer. The tree is never changed."""

    def __init__(self, tree: ast.Module) -> None:
        self.tree = tree
        self.parents: dict[ast.AST, ast.AST] = {}  # in the order of reading
        self._adopt(tree)

    @classmethod
    def of(cls, name: str, namespace: dict[str, Any], exercises: Container[str]) -> "Program":
        """The program of the answer with this name. It is empty if the source is unknown."""
        used = globals_used(namespace[name])
        names = [*(helper for helper in used if helper not in exercises and helper != name), name]
        definitions = []
        for value in map(namespace.get, names):
            if defined_in(namespace, value) and (found := definition_of(value)):
                filename, node = found
                if node.name in names:
                    definitions.append(simplified(node, _lines_of(filename)))
        has_the_answer = definitions and definitions[-1].name == name
        return cls(ast.Module(definitions if has_the_answer else [], []))

    @property
    def answer(self) -> Any:
        """The answer's own definition, or None."""
        return self.tree.body[-1] if self.tree.body else None

    def _adopt(self, parent: ast.AST) -> None:
        for node in ast.iter_child_nodes(parent):
            if node._fields or isinstance(node, ast.stmt):  # not a sign, such as `+`
                self.parents[node] = parent
                self._adopt(node)

    @cached_property
    def nodes(self) -> list[Any]:
        """The nodes that the student wrote, leaving out any that an edit made."""
        return [node for node in self.parents if getattr(node, "lineno", 0)]

    def all_of(self, *kinds: type) -> list[Any]:
        return [node for node in self.nodes if isinstance(node, kinds)]

    def around(self, node: ast.AST) -> Iterator[Any]:
        """The node, its parent, and so on outwards."""
        yield node
        while node in self.parents:
            yield (node := self.parents[node])

    def nearest(self, node: ast.AST, kinds: Any) -> Any:
        return next((each for each in self.around(node) if isinstance(each, kinds)), None)

    @cached_property
    def statement_of(self) -> dict[ast.AST, Any]:
        return {node: self.nearest(node, ast.stmt) for node in self.parents}

    def occurrences_of(self, node: ast.AST) -> list[Any]:
        """List the nodes in this node's function that are the same code, itself included."""
        same = (each for each in self.nodes if is_same(each, node))
        return [each for each in same if self.function_of(each) is self.function_of(node)]

    def block_of(self, line: ast.stmt) -> list[Any]:
        return next((each for each in blocks_of(self.parents[line]) if line in each), [line])

    def is_an_elif(self, node: ast.AST) -> bool:
        parent = self.parents[node]
        return isinstance(node, ast.If) and isinstance(parent, ast.If) and parent.orelse == [node]

    def function_of(self, node: ast.AST) -> Any:
        return self.nearest(node, ast.FunctionDef) or self.tree

    def parameters(self, node: ast.AST) -> list[str]:
        function = self.nearest(node, ast.FunctionDef)
        return [each.arg for each in function.args.args if each.arg != "self"] if function else []

    def variables(self, node: ast.AST) -> list[str]:
        """The variables of the function that holds this node, with its parameters."""
        return self._variables.get(self.function_of(node), [])

    @cached_property
    def _variables(self) -> dict[ast.AST, list[str]]:
        return {
            node: list(dict.fromkeys([*self.parameters(node), *names_in(node, ast.Store)]))
            for node in self.parents
            if isinstance(node, ast.FunctionDef)
        }

    @cached_property
    def times_set(self) -> Counter[str]:
        """In how many places each name is set."""
        return Counter(n.id for n in self.all_of(ast.Name) if isinstance(n.ctx, ast.Store))

    def point_at(self, node: Any, kind: str, /, **values: Any) -> Message:
        """Make a sentence about a node. It may use {function}, {line}, {code} and {whole}."""
        *_, definition, _module = self.around(node)
        place = {"function": definition.name, "line": node.lineno, "code": quoted(node)}
        # `whole` is the statement. If that is too long, it is the most that fits around the node.
        around = takewhile(lambda outer: not isinstance(outer, ast.stmt), self.around(node))
        parts = [quoted(outer) for outer in around if hasattr(outer, "lineno")]
        uncut = [part for part in parts[1:] if not part.endswith(" ...")]
        whole = quoted(self.statement_of[node])
        place["whole"] = uncut[-1] if uncut and whole.endswith(" ...") else whole
        return Message(kind, **place | values)

    def edited(self, swaps: Swaps) -> ast.Module:
        """Return a tree with the swaps made. Only the swapped nodes' ancestors are copied."""
        touched = {each for node in swaps for each in self.around(node)}
        waiting = dict(swaps)

        def swapped(node: Any) -> Any:
            new = waiting.pop(node, node)
            return list(map(rebuilt, new)) if isinstance(new, list) else rebuilt(new)

        def rebuilt(node: Any) -> Any:
            """Copy the node, if any swap is still to be made among its children."""
            if not waiting:
                return node
            fields = {}
            for name, value in vars(node).items():
                if isinstance(value, ast.AST) and value in touched:
                    fields[name] = swapped(value)
                elif isinstance(value, list) and not touched.isdisjoint(value):
                    items = flattened(swapped(item) if item in touched else item for item in value)
                    fields[name] = items or ([statement("pass")] if name == "body" else [])
            return changed(node, **fields) if fields else node

        return rebuilt(self.tree)  # type: ignore[no-any-return]


def flattened(items: Iterable[Any]) -> list[Any]:
    return [each for item in items for each in (item if isinstance(item, list) else [item])]


def changed(node: Any, **fields: Any) -> Any:
    """A copy of one node, with some fields replaced."""
    copy = ast.AST.__new__(type(node))
    vars(copy).update(vars(node), **fields)
    return copy


@lru_cache(maxsize=2048)
def _parsed(text: str) -> ast.stmt:
    tree = ast.parse(text).body[0]
    for node in ast.walk(tree):
        if hasattr(node, "lineno"):
            vars(node).update(lineno=0, end_lineno=0, col_offset=0, end_col_offset=0)
    return tree


def statement(text: str, *parts: ast.AST) -> Any:
    """Parse new code, with the parts in place of `_0`, `_1`...: `statement("return _0", node)`."""
    places = {f"_{number}": part for number, part in enumerate(parts)}

    def filled(node: Any) -> Any:
        if isinstance(node, list):
            return list(map(filled, node))
        if isinstance(node, ast.Name) and (part := places.get(node.id)):
            return changed(part, ctx=node.ctx) if hasattr(part, "ctx") else changed(part)
        if not isinstance(node, ast.AST) or not node._fields:
            return node
        return changed(node, **{name: filled(getattr(node, name)) for name in node._fields})

    return filled(_parsed(text))


def expression(text: str, *parts: ast.AST) -> Any:
    return statement(text, *parts).value


def quoted(node: Any) -> str:
    """A piece of code as it was typed, without the block under it, and cut if it is long."""
    match node:
        case ast.For(iter=last) | ast.If(test=last) | ast.While(test=last):
            pass
        case _:
            last = node
    if not (getattr(node, "lineno", 0) and last.lineno):  # an edit made it
        return ast.unparse(node).partition("\n")[0]
    lines = node.cell[node.lineno - 1 : last.end_lineno]
    lines[-1] = lines[-1][: last.end_col_offset]
    lines[0] = lines[0][node.col_offset :]
    text = " ".join(line.decode().strip() for line in lines)
    if last is not node:  # in `if (x):`, the condition's node ends before its bracket
        text += ")" * (text.count("(") - text.count(")"))
    return text if len(text) <= LONGEST_QUOTE else f"{text[:LONGEST_QUOTE]} ..."


def is_same(one: Any, other: Any) -> bool:
    """Are they the same code, wherever it stands, and whether it is read or set?"""
    if type(one) is not type(other):
        return False
    if isinstance(one, list):
        return len(one) == len(other) and all(map(is_same, one, other))
    if not isinstance(one, ast.AST):
        return bool(one == other)
    fields = (name for name in one._fields if name != "ctx")
    return all(is_same(getattr(one, name), getattr(other, name)) for name in fields)


def names_in(node: ast.AST, use: type = ast.expr_context) -> list[str]:
    """The names in a node. With `ast.Load` or `ast.Store`, only those read, or only those set."""
    names = (each for each in ast.walk(node) if isinstance(each, ast.Name))
    return list(dict.fromkeys(each.id for each in names if isinstance(each.ctx, use)))


def blocks_of(node: ast.AST) -> list[list[Any]]:
    blocks = [getattr(node, "body", None), getattr(node, "orelse", None)]
    return [block for block in blocks if block and isinstance(block, list)]


def contains(node: ast.AST, *kinds: type) -> bool:
    return any(isinstance(each, kinds) for each in ast.walk(node))
