"""Joins programs that were saved apart, renaming a name that two of them use differently."""

import ast
import sys
from collections.abc import Collection, Iterator
from typing import NamedTuple

from snake_lessons import board
from snake_lessons.engine.cells import first_line, names_set_by


class NeedsMore(Exception):
    """A program uses something that plain Python does not have. The argument names it."""


class Statement(NamedTuple):
    names: tuple[str, ...]  # those that it defines
    text: str

    @property
    def is_import(self) -> bool:
        return self.text.startswith(("import ", "from "))

    @property
    def mentions(self) -> list[str]:
        return [node.id for node in ast.walk(ast.parse(self.text)) if isinstance(node, ast.Name)]


def statements_of(program: str) -> Iterator[Statement]:
    """Without the lines that only fetch the kit's constants, or another exercise."""
    lines = program.split("\n")
    for node in ast.parse(program).body:
        match node:
            case ast.Import() | ast.ImportFrom():
                yield from _imports(node)
            case ast.Assign(
                [ast.Name(name)], ast.Call(ast.Name("bring"), [ast.Constant(brought)])
            ) if name == brought:
                pass
            case _:
                text = "\n".join(lines[first_line(node) - 1 : node.end_lineno])
                yield Statement(tuple(names_set_by(node)), text)


def _imports(node: ast.Import | ast.ImportFrom) -> Iterator[Statement]:
    module = getattr(node, "module", None)
    for alias in node.names:
        package = (module or alias.name).split(".")[0]
        if package == "snake_lessons" and alias.name in (*vars(board), "bring"):
            continue
        if package not in sys.stdlib_module_names:
            raise NeedsMore(alias.name if package == "snake_lessons" else package)
        text = f"import {ast.unparse(alias)}"
        yield Statement(tuple(names_set_by(alias)), f"from {module} {text}" if module else text)


def _renamed(statement: Statement, new: dict[str, str]) -> Statement:
    if new.keys().isdisjoint([*statement.names, *statement.mentions]):
        return statement
    [tree] = ast.parse(statement.text).body
    for node in ast.walk(tree):
        match node:
            case ast.Name(id=name) if name in new:
                node.id = new[name]
            case ast.arg(arg=name) if name in new:
                node.arg = new[name]
            case ast.FunctionDef() | ast.ClassDef() if node is tree and node.name in new:
                node.name = new[node.name]
            case ast.alias():
                node.asname = new[statement.names[0]]
            case ast.Global():
                node.names = [new.get(name, name) for name in node.names]
    return Statement(tuple(new.get(name, name) for name in statement.names), ast.unparse(tree))


class Merger:
    def __init__(self, taken: Collection[str], given: Collection[Statement]) -> None:
        self._defined: dict[str, Statement | None] = dict.fromkeys(taken)
        self._defined |= {name: each for each in given for name in each.names}

    def add(self, owner: str, statements: list[Statement]) -> list[Statement]:
        """Those of a program's statements that are new. `owner` keeps its name."""
        new_names: dict[str, str] = {}
        while True:
            now = [_renamed(each, new_names) for each in statements]
            clashes = [
                name
                for old, each in zip(statements, now, strict=True)
                for name in old.names
                if name not in (owner, *new_names) and self._defined.get(name, each) != each
            ]
            if not clashes:
                break
            new_names |= {name: f"{name}_for_{owner}" for name in clashes}
        fresh = [each for each in now if each not in self._defined.values()]
        self._defined |= {name: each for each in fresh for name in each.names}
        return fresh
