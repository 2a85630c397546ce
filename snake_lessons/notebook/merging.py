"""Joins programs that were saved apart, renaming a name that two of them use differently."""

import ast
import dis
import sys
from collections.abc import Collection, Iterator
from types import CodeType
from typing import Any, NamedTuple

from snake_lessons import board
from snake_lessons.engine.cells import names_set_by, text_of
from snake_lessons.notebook.drafts import one_name_each
from snake_lessons.notebook.packing import is_an_import

_GLOBAL_STEPS = ("_GLOBAL", "_GLOBALS", "LOAD_NAME", "STORE_NAME")  # how their opcodes end


class NeedsMore(Exception):
    """A program uses something that plain Python does not have. The argument names it."""


class Statement(NamedTuple):
    names: tuple[str, ...]  # those that it defines
    text: str

    @property
    def is_import(self) -> bool:
        return is_an_import(self.text)

    @property
    def mentions(self) -> list[str]:
        return [node.id for node in ast.walk(ast.parse(self.text)) if isinstance(node, ast.Name)]


def statements_of(program: str) -> Iterator[Statement]:
    """A program's statements, less those that fetch the kit's constants or another exercise."""
    for node in (part for each in ast.parse(program).body for part in one_name_each(each)):
        match node:
            case ast.Import([alias]) | ast.ImportFrom(names=[alias]):
                package = (getattr(node, "module", None) or alias.name).split(".")[0]
                if package in sys.stdlib_module_names:
                    yield Statement(tuple(names_set_by(node)), ast.unparse(node))
                elif package != "snake_lessons" or alias.name not in (*vars(board), "bring"):
                    raise NeedsMore(alias.name if package == "snake_lessons" else package)
            case ast.Assign(
                [ast.Name(name)], ast.Call(ast.Name("bring"), [ast.Constant(brought)])
            ) if name == brought:
                pass
            case _:
                yield Statement(tuple(names_set_by(node)), text_of(node, program))


def _renamed(statement: Statement, new: dict[str, str]) -> Statement:
    """Give global names new ones. A parameter or an attribute that is spelt the same stays."""
    [tree] = ast.parse(statement.text).body
    code = compile(statement.text, "", "exec", dont_inherit=True)
    places = {place for place in _global_places(code) if place[0] in new}
    if not places:
        return statement
    for node in ast.walk(tree):
        match node:
            case ast.Name(name) if (name, node.lineno, node.col_offset) in places:
                node.id = new[name]
            case ast.FunctionDef(name) | ast.ClassDef(name) if node is tree:
                node.name = new.get(name, name)
            case ast.alias() if statement.is_import:
                node.asname = new[statement.names[0]]
            case ast.Global():
                node.names = [new.get(name, name) for name in node.names]
    return Statement(tuple(new.get(name, name) for name in statement.names), ast.unparse(tree))


def _global_places(code: CodeType, is_outermost: bool = True) -> Iterator[tuple[Any, ...]]:
    """Each use of a global name, with its line and column. Python's compiler has decided which."""
    of_a_class = set()
    for step in dis.get_instructions(code):
        if step.opname == "STORE_NAME" and not is_outermost:
            of_a_class.add(step.argval)
        elif step.opname.endswith(_GLOBAL_STEPS) and step.argval not in of_a_class:
            yield step.argval, *(step.positions or ())[::2]
    for inner in (each for each in code.co_consts if isinstance(each, CodeType)):
        yield from _global_places(inner, is_outermost=False)


class Merger:
    """Joins programs that were saved apart, and renames a name that two use differently."""

    def __init__(self, taken: Collection[str], given: Collection[Statement]) -> None:
        self._defined: dict[str, Statement | None] = dict.fromkeys(taken)
        self._defined |= {name: each for each in given for name in each.names}

    def add(self, owner: str, statements: list[Statement]) -> list[Statement]:
        """Add a program, and return its statements that are new. `owner` keeps its name."""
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
