"""Reads a student's code: whose it is, what it calls, and whether it is written yet."""

import ast
import dis
import inspect
import io
import linecache
import site
import sysconfig
import textwrap
from functools import lru_cache
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

SAVED_CODE = "my_code"

_NOT_THE_STUDENTS = (
    "<frozen",
    str(Path(__file__).parents[1] / "_")[:-1],  # with its final separator
    sysconfig.get_path("stdlib"),
    *(folder for folder in site.getsitepackages() if folder.endswith("-packages")),
    site.getusersitepackages(),
)


def is_students(code: CodeType) -> bool:
    return not code.co_filename.startswith(_NOT_THE_STUDENTS)


def syntax_tree(filename: str) -> ast.Module:
    """The cell or file that a function came from, or an empty tree if that is unknown."""
    return parse_cell("".join(linecache.getlines(filename)))


@lru_cache(maxsize=256)
def parse_cell(text: str) -> ast.Module:
    # The cached text of a cell still holds its magics and shell lines, which are not Python.
    lines = text.split("\n")
    without_magics = "\n".join("" if line.startswith(("%", "!")) else line for line in lines)
    try:
        return ast.parse(without_magics)
    except (SyntaxError, ValueError):
        return ast.Module([], [])


def definition_of(value: object) -> tuple[str, ast.FunctionDef | ast.ClassDef] | None:
    """A student's function or class, as its cell's name and its statement there."""
    for function in functions_in(value):
        code = function.__code__
        for node in syntax_tree(code.co_filename).body:
            if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name == getattr(
                value, "__name__", ""
            ):
                first = min(each.lineno for each in [node, *node.decorator_list])
                if first <= code.co_firstlineno <= (node.end_lineno or 0):
                    return code.co_filename, node
    return None


def source_of(function: object) -> str | None:
    # inspect looks for a class in its module's file, and a notebook has none.
    if isinstance(function, type) and (found := definition_of(function)):
        filename, node = found
        first = min(each.lineno for each in [node, *node.decorator_list])
        return "".join(linecache.getlines(filename)[first - 1 : node.end_lineno])
    try:
        return textwrap.dedent(inspect.getsource(function))  # type: ignore[arg-type]
    except (OSError, TypeError):
        return None


def is_unwritten(function: object) -> bool:
    """Is the body nothing but a docstring, `...` or `pass`?"""
    tree = parse_cell(source_of(function) or "")
    match tree.body:
        case [ast.FunctionDef() | ast.ClassDef() as definition]:
            return has_no_code(definition)
    return False


def has_no_code(definition: ast.FunctionDef | ast.ClassDef) -> bool:
    """A class may come with some methods written, so it counts while any other is still a gap."""
    if isinstance(definition, ast.ClassDef):
        return bool(gaps_in(definition))
    return all(
        isinstance(line, ast.Pass)
        or (isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant))
        for line in definition.body
    )


def gaps_in(definition: ast.stmt) -> list[str]:
    """The methods of a class that have no code yet."""
    parts = definition.body if isinstance(definition, ast.ClassDef) else []
    return [each.name for each in parts if isinstance(each, ast.FunctionDef) and has_no_code(each)]


def globals_used(function: object) -> dict[str, object]:
    """The global names that a function mentions, itself or through the student's helpers."""
    found: dict[str, object] = {}
    waiting = [function]
    while waiting:
        for each in functions_in(waiting.pop()):
            for name in global_names(each.__code__):
                if name in each.__globals__ and name not in found:
                    found[name] = each.__globals__[name]
                    waiting.append(found[name])
    return found


def functions_in(value: object) -> list[FunctionType]:
    parts = list(vars(value).values()) if isinstance(value, type) else [value]
    parts += [inspect.unwrap(part) for part in parts if inspect.isroutine(part)]
    return [part for part in parts if isinstance(part, FunctionType) and is_students(part.__code__)]


@lru_cache(maxsize=512)
def global_names(code: CodeType) -> tuple[str, ...]:
    loads = ("LOAD_GLOBAL", "LOAD_NAME")
    names = [each.argval for each in dis.get_instructions(code) if each.opname in loads]
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            names += global_names(constant)
    return tuple(names)


def defined_in(namespace: dict[str, Any], value: object) -> bool:
    """Is this a function that was written in this notebook, rather than brought into it?"""
    return any(function.__globals__ is namespace for function in functions_in(value))


def remember_lines(filename: str, text: str) -> None:
    # str.splitlines would also break at characters that Python does not count as line ends.
    linecache.cache[filename] = (len(text), None, io.StringIO(text).readlines(), filename)


def remember_source(filename: str, text: str) -> CodeType:
    """Compile text so that its lines can be shown later, as a cell's can."""
    remember_lines(filename, text)
    return compile(text, filename, "exec", dont_inherit=True)
