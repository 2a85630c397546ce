"""Takes a function out of a notebook, with the helpers, constants and imports that it needs.

`pack` reads a running notebook, so a constant has its present value. `draft_of` reads a saved one
that must not be run. Both follow the names with `names_needed`.
"""

import ast
import inspect
import linecache
import pprint
import sys
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from types import FunctionType, ModuleType
from typing import Any

import snake_lessons
from snake_lessons.engine.source import (
    Definition,
    as_python,
    defined_in,
    definitions_in,
    global_names,
    has_no_code,
    names_defined,
    names_set_by,
    parse_cell,
    source_of,
    text_of,
)
from snake_lessons.notebook.notebooks import Notebook

_SHOWING = (
    "check",
    "hint",
    "play",
    "plot",
    "puzzle",
    "race",
    "ready",
    "replay",
    "show",
    "solution",
)
_CHANGING = ("append", "extend", "insert", "update", "add", "remove", "pop", "sort", "reverse")


@dataclass(eq=False, repr=False)
class Package:
    """A function with all that it needs, sorted into the parts of a program."""

    imports: list[str] = field(default_factory=list)
    from_the_kit: list[str] = field(default_factory=list)
    exercises: list[str] = field(default_factory=list)
    definitions: list[str] = field(default_factory=list)  # each after those that it needs

    @property
    def program(self) -> str:
        kit = sorted({*self.from_the_kit, *(["bring"] if self.exercises else [])})
        opening = [
            sorted(self.imports),
            [f"from snake_lessons import {', '.join(kit)}"] if kit else [],
            [f'{other} = bring("{other}")' for other in self.exercises],
        ]
        top = "\n\n".join("\n".join(lines) for lines in opening if lines)
        return "\n" + "\n\n\n".join(filter(None, [top, *self.definitions])) + "\n"


def is_an_import(text: str) -> bool:
    return text.startswith(("import ", "from "))


def names_needed(names: Iterable[str], texts_for: Callable[[str], Iterable[str]]) -> list[str]:
    """List these names and all that they need in turn. `texts_for` gives a name's statements."""
    seen, needed = set[str](), list[str]()

    def add(name: str) -> None:
        if name not in seen:
            seen.add(name)
            for text in texts_for(name):
                for used in global_names(compile(text, name, "exec", dont_inherit=True)):
                    add(used)
            needed.append(name)

    for name in names:
        add(name)
    return needed


def pack(
    name: str, namespace: dict[str, Any], exercises: Container[str], also: Iterable[str] = ()
) -> Package:
    """Write out a running function, with its constants as they are now, and the names in `also`.

    Other exercises are only named, since each is kept on its own.
    """
    package, texts = Package(), dict[str, str]()

    def texts_for(wanted: str) -> list[str]:
        if wanted not in namespace or wanted.startswith("__"):
            return []
        value = namespace[wanted]
        if wanted in exercises and wanted != name:
            package.exercises.append(wanted)
        elif wanted in snake_lessons.__all__ and value is getattr(snake_lessons, wanted):
            package.from_the_kit.append(wanted)
        elif text := _definition(wanted, value, namespace, namespace[name]):
            return [texts.setdefault(wanted, text)]
        return []

    needed = names_needed([*also, name], texts_for)
    for text in dict.fromkeys(texts[each] for each in needed if each in texts):
        (package.imports if is_an_import(text) else package.definitions).append(text)
    # `import os.path` leaves only the name `os` behind.
    for node in ast.walk(ast.parse("\n".join(package.definitions))):
        if isinstance(node, ast.Attribute) and (module := ast.unparse(node)) in sys.modules:
            is_imported = f"import {module.partition('.')[0]}" in package.imports
            if is_imported and f"import {module}" not in package.imports:
                package.imports.append(f"import {module}")
    return package


def _definition(name: str, value: Any, namespace: dict[str, Any], root: Any) -> str | None:
    """Write a statement that defines a name: its source, its present value, or what once set it."""
    if isinstance(value, ModuleType):
        return f"import {value.__name__}" + ("" if value.__name__ == name else f" as {name}")
    function = inspect.unwrap(value) if callable(value) else value
    is_plain_def = isinstance(function, FunctionType) and function.__qualname__ == name
    if is_plain_def and function.__globals__ is namespace and (source := source_of(function)):
        return source.rstrip()
    if isinstance(value, type) and value.__name__ == name and defined_in(namespace, value):
        return (source_of(value) or "").rstrip() or None
    with suppress(ValueError, SyntaxError, RecursionError, MemoryError):
        text = pprint.pformat(value, width=max(40, 90 - len(name)), sort_dicts=False, compact=True)
        if type(ast.literal_eval(text)) is type(value):
            return f"{name} = " + text.replace("\n", "\n" + " " * (len(name) + 3))
    return _statement_that_set(name, namespace, root) or _import_of(name, value)


def _statement_that_set(name: str, namespace: dict[str, Any], root: Any) -> str | None:
    """Search the cells that have been run, last first, and then the cell of the function `root`."""
    code = getattr(inspect.unwrap(root), "__code__", None)
    own_cell = "".join(linecache.getlines(code.co_filename)) if code else ""
    for cell in reversed([own_cell, *namespace.get("In", [])]):
        for statement in reversed(list(_simple_statements(parse_cell(cell).body))):
            if isinstance(statement, ast.ImportFrom):
                module = statement.module or ""
                for alias in statement.names:
                    if name in names_set_by(alias):
                        return f"from {module} import {ast.unparse(alias)}"
                    if alias.name == "*" and hasattr(sys.modules.get(module), name):
                        return f"from {module} import {name}"
            elif name in names_set_by(statement):
                return ast.unparse(statement)
    return None


def _import_of(name: str, value: Any) -> str | None:
    """The import for a name whose cell is not in the history, as when a tool runs the notebook."""
    home = getattr(value, "__module__", None)
    if home and home != "__main__" and getattr(sys.modules.get(home), name, None) is value:
        return f"from {home} import {name}"
    return None


def _simple_statements(block: list[ast.stmt]) -> Iterator[ast.stmt]:
    """The statements that can be copied out alone, even from under an `if`."""
    for statement in block:
        if isinstance(statement, ast.If | ast.Try):
            yield from _simple_statements(statement.body)
        elif isinstance(statement, Definition | ast.ImportFrom | ast.Assign | ast.AnnAssign):
            yield statement


def draft_of(name: str, notebook: Notebook, exercises: Container[str], between: str = "\n") -> str:
    """Take a function out of a saved notebook, with the statements that it needs.

    Empty if it is not written. Raises SyntaxError if Python cannot read it.
    """
    setters: dict[str, list[tuple[int, str]]] = {}  # each name's statements, numbered in order
    is_written = False
    for cell in notebook.code:
        if name in names_defined(cell, variables=False):
            as_python(cell)  # to raise its SyntaxError, which `parse_cell` would pass over
    statements = ((node, cell) for cell in notebook.code for node in parse_cell(cell).body)
    for order, (node, cell) in enumerate(statements):
        for part in one_name_each(node):
            text = text_of(node, as_python(cell)[0]) if part is node else ast.unparse(part)
            for changed in _names_changed_by(part):
                if changed == name or changed not in exercises:
                    earlier = setters.get(changed, [])
                    if isinstance(part, Definition):  # it replaces any earlier `def`
                        earlier = [each for each in earlier if not definitions_in(each[1])]
                    setters[changed] = [*earlier, (order, text)]
        if isinstance(node, Definition) and node.name == name:
            is_written = not has_no_code(node)
    if not is_written:
        return ""
    needed = names_needed([name, "*"], lambda each: (text for _, text in setters.get(each, [])))
    in_order = sorted({statement for each in needed for statement in setters.get(each, [])})
    return between.join(text for _, text in in_order)


def one_name_each(node: ast.stmt) -> list[ast.stmt]:
    """Split an import of several names into one import for each. Other statements stay whole."""
    match node:
        case ast.ImportFrom(str(module), [ast.alias("*")]) if module.startswith("snake_lessons"):
            return []
        case ast.Import(names):
            return [ast.Import([alias]) for alias in names]
        case ast.ImportFrom(module, names, level):
            return [ast.ImportFrom(module, [alias], level) for alias in names]
    return [node]


def _names_changed_by(node: ast.stmt) -> list[str]:
    """The names that a statement sets or changes, as `SPEEDS.append(60)` does."""
    if isinstance(node, Definition):
        return [node.name]
    names = list(names_set_by(node))
    for part in ast.walk(node):
        match part:
            case ast.Call(ast.Name(called)) if called in _SHOWING:
                return []  # a demonstration
            case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                names += _root_of(part)
            case ast.Expr(ast.Call(ast.Attribute(value, method))) if method in _CHANGING:
                names += _root_of(value)
            case ast.Expr(ast.Call(ast.Name(called), [first, *_])) if called != "print":
                names += _root_of(first)  # as in `add_border(LEVEL)`
    return list(dict.fromkeys(names))


def _root_of(node: ast.expr) -> list[str]:
    """The variable that an expression reaches into, if any: `LEVEL` for `LEVEL[3][4]`."""
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return [node.id] if isinstance(node, ast.Name) else []
