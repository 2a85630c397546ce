"""Takes a function out of a saved notebook without running it, for code that no check has saved."""

import ast
from collections.abc import Container

from snake_lessons.engine.cells import (
    Definition,
    as_python,
    first_line,
    names_defined,
    names_set_by,
    parse_cell,
)
from snake_lessons.engine.source import global_names, has_no_code
from snake_lessons.notebook.notebooks import Notebook


def draft_of(name: str, notebook: Notebook, exercises: Container[str]) -> str:
    """The function, with the statements that it needs. Empty if it is not written.

    Raises SyntaxError if Python cannot read it.
    """
    setters: dict[str, list[tuple[int, str]]] = {}  # each name's statements, by their order
    is_written = False
    cells = [cell for cell in notebook.cells if cell.kind == "code"]
    for cell in cells:
        if name in names_defined(cell.source, variables=False):
            as_python(cell.source)
    statements = (
        (node, as_python(cell.source)[0].split("\n"))
        for cell in cells
        for node in parse_cell(cell.source).body
    )
    for order, (node, lines) in enumerate(statements):
        for part in _one_name_each(node):
            text = "\n".join(lines[first_line(node) - 1 : node.end_lineno])
            entry = (order, text if part is node else ast.unparse(part))
            for each in _names_changed_by(part):
                earlier = [] if isinstance(part, Definition) else setters.get(each, [])
                setters[each] = [*earlier, entry]
        if isinstance(node, Definition) and node.name == name:
            is_written = not has_no_code(node)
    needed, wanted = set[tuple[int, str]](), [name, "*"] if is_written else []
    for each in wanted:
        for order, text in setters.get(each, []):
            needed.add((order, text))
            used = global_names(compile(text, each, "exec", dont_inherit=True))
            wanted += [other for other in used if other not in wanted and other not in exercises]
    return "\n".join(text for _, text in sorted(needed))


def _one_name_each(node: ast.stmt) -> list[ast.stmt]:
    match node:
        case ast.ImportFrom(str(module), [ast.alias("*")]) if module.startswith("snake_lessons"):
            return []
        case ast.Import(names):
            return [ast.Import([alias]) for alias in names]
        case ast.ImportFrom(module, names, level):
            return [ast.ImportFrom(module, [alias], level) for alias in names]
    return [node]


def _names_changed_by(node: ast.stmt) -> list[str]:
    """`THEME["head"] = "gold"` and `SPEEDS.append(60)` change a name too."""
    match node:
        case ast.Assign(targets=[ast.Subscript(value=ast.Name(name))]):
            return [name]
        case ast.Expr(ast.Call(func=ast.Attribute(value=ast.Name(name), attr=method))):
            return [name] if method in ("append", "extend", "insert", "update") else []
        case ast.If() | ast.For() | ast.While():
            return []  # the lessons' demonstrations
    return list(names_set_by(node))
