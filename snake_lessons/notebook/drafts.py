"""Takes a function out of a saved notebook without running it, for code that no check has saved."""

import ast
from collections.abc import Container

from snake_lessons.engine.cells import (
    Definition,
    as_python,
    names_defined,
    names_set_by,
    parse_cell,
    text_of,
)
from snake_lessons.engine.source import has_no_code
from snake_lessons.notebook.notebooks import Notebook
from snake_lessons.notebook.packing import names_needed


def draft_of(name: str, notebook: Notebook, exercises: Container[str]) -> str:
    """Take a function out of a saved notebook, with the statements that it needs.

    Empty if it is not written. Raises SyntaxError if Python cannot read it.
    """
    setters: dict[str, list[tuple[int, str]]] = {}  # each name's statements, by their order
    is_written = False
    for cell in (cell for cell in notebook.code if name in names_defined(cell, variables=False)):
        as_python(cell)
    statements = ((node, cell) for cell in notebook.code for node in parse_cell(cell).body)
    for order, (node, cell) in enumerate(statements):
        for part in one_name_each(node):
            text = text_of(node, as_python(cell)[0]) if part is node else ast.unparse(part)
            for each in _names_changed_by(part):
                earlier = [] if isinstance(part, Definition) else setters.get(each, [])
                setters[each] = [*earlier, (order, text)]
        if isinstance(node, Definition) and node.name == name:
            is_written = not has_no_code(node)
    setters = {key: each for key, each in setters.items() if key == name or key not in exercises}
    wanted = [name, "*"] if is_written else []
    needed = names_needed(wanted, lambda each: (text for _, text in setters.get(each, [])))
    return "\n".join(text for _, text in sorted({s for n in needed for s in setters.get(n, [])}))


def one_name_each(node: ast.stmt) -> list[ast.stmt]:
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
    match node:
        case ast.Assign(targets=[ast.Subscript(value=ast.Name(name))]):
            return [name]
        case ast.Expr(ast.Call(func=ast.Attribute(value=ast.Name(name), attr=method))):
            return [name] if method in ("append", "extend", "insert", "update") else []
        case ast.If() | ast.For() | ast.While():
            return []  # the lessons' demonstrations
    return list(names_set_by(node))
