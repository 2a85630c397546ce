"""Reads a student's code: whose it is, what it calls, and whether it is written yet."""

import ast
import dis
import inspect
import io
import linecache
import os
import site
import sys
import textwrap
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

from snake_lessons.engine.cells import Definition, first_line, parse_cell, text_of

SAVED_CODE = "my_code"

# Homebrew's Python reports one folder for its library and loads it from another, so ask a module.
_LIBRARIES = [
    Path(__file__).parents[1],
    Path(os.__file__).parent,
    Path(ast.__file__).parent,  # in a browser, that is a zip
    *map(Path, filter(None, [site.getusersitepackages()])),
    *(Path(each) for each in [*site.getsitepackages(), *sys.path] if each.endswith("-packages")),
]
_NOT_THE_STUDENTS = (
    "<frozen",
    *(f"{each}{os.sep}" for folder in _LIBRARIES for each in (folder, folder.resolve())),
)
_LOADS = ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_FROM_DICT_OR_GLOBALS")


def is_students(code: CodeType) -> bool:
    return not code.co_filename.startswith(_NOT_THE_STUDENTS)


def signature_of(function: Callable[..., Any]) -> inspect.Signature:
    if sys.version_info >= (3, 14):  # it would work out annotations, and one may be misspelt
        from annotationlib import Format

        return inspect.signature(function, annotation_format=Format.STRING)
    return inspect.signature(function)


def syntax_tree(filename: str) -> ast.Module:
    """The cell or file that a function came from, or an empty tree if that is unknown."""
    return parse_cell("".join(linecache.getlines(filename)))


def definition_of(value: object) -> tuple[str, Definition] | None:
    """A student's function or class, as its cell's name and its statement there."""
    for code in (function.__code__ for function in functions_in(value)):
        for node in ast.walk(syntax_tree(code.co_filename)):  # which takes the top level first
            if not isinstance(node, Definition) or node.name != getattr(value, "__name__", ""):
                continue
            if first_line(node) <= code.co_firstlineno <= (node.end_lineno or 0):
                return code.co_filename, node
    return None


def source_of(value: object) -> str | None:
    # inspect looks for a class in its module's file, and a notebook has none.
    if isinstance(value, type) and (found := definition_of(value)):
        filename, node = found
        return textwrap.dedent(text_of(node, "".join(linecache.getlines(filename)))) + "\n"
    try:
        return textwrap.dedent(inspect.getsource(value))  # type: ignore[arg-type]
    except (OSError, TypeError):
        return None


def is_unwritten(value: object) -> bool:
    """Is the body nothing but a docstring, `...` or `pass`?"""
    found = definition_of(value)
    return found is not None and has_no_code(found[1])


def has_no_code(definition: Definition) -> bool:
    """Is it still unwritten? A class is, while any of its methods is."""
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


def globals_used(answer: object) -> dict[str, object]:
    """The global names that an answer mentions, itself or through the student's helpers.

    A built-in name, or one that is not defined, has the value None.
    """
    found: dict[str, object] = {}
    waiting = [answer]
    while waiting:
        for each in functions_in(waiting.pop()):
            for name in global_names(each.__code__):
                if name not in found:
                    found[name] = each.__globals__.get(name)
                    waiting.append(found[name])
    return found


def functions_in(value: object) -> list[FunctionType]:
    """The student's own functions in a value: itself, or the methods of a class."""
    if not callable(value):
        return []
    parts = list(vars(value).values()) if isinstance(value, type) else [value]
    parts += [inspect.unwrap(part) for part in parts if inspect.isroutine(part)]
    return [part for part in parts if isinstance(part, FunctionType) and is_students(part.__code__)]


@lru_cache(maxsize=512)
def global_names(code: CodeType) -> tuple[str, ...]:
    """The global names that compiled code reads, also in the functions inside it."""
    names = [each.argval for each in dis.get_instructions(code) if each.opname in _LOADS]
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
