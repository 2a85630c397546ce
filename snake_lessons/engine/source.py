"""Reads a student's code: a cell's text as plain Python, and a running function's source.

A magic is a line that only IPython knows, such as `%time` or `!pip`. Magics are replaced here,
line for line, since importing IPython to do that would take too long.
"""

import __future__

import ast
import dis
import inspect
import io
import linecache
import os
import site
import sys
import textwrap
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import takewhile
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

_MAGICS_THAT_RUN_THE_CELL = ("%%time", "%%timeit", "%%capture", "%%prun")
_SHELL_COMMANDS = ("pip", "pip3", "conda", "cd", "ls", "cat", "mkdir")
_OPTIONS_OF_RUN = "nidtN:b:pD:l:rs:T:em:G"  # a colon follows each that takes a value

Definition = ast.FunctionDef | ast.ClassDef
# Stand-ins that do nothing, for the built-in names that a Jupyter kernel provides.
KERNEL_NAMES = dict.fromkeys(["display", "get_ipython", "help"], lambda *things, **options: None)
SAVED_CODE = "my_code"  # the folder in which a student's passing functions are saved

# Homebrew's Python reports one folder for its library and loads it from another, so ask a module.
_LIBRARIES = [
    Path(__file__).parents[1],
    Path(os.__file__).parent,
    Path(ast.__file__).parent,  # in a browser, that is a zip
    *(Path(each) for each in [*site.getsitepackages(), *sys.path] if each.endswith("-packages")),
]
if _user_packages := site.getusersitepackages():
    _LIBRARIES.append(Path(_user_packages))
_NOT_THE_STUDENTS = (
    "<frozen",
    *(f"{each}{os.sep}" for folder in _LIBRARIES for each in (folder, folder.resolve())),
)
_GLOBAL_READS = ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_FROM_DICT_OR_GLOBALS")


def as_python(source: str) -> tuple[str, ast.Module]:
    """The cell without magics and shell lines, and its tree. Raises SyntaxError as Python does."""
    lines = _as_ipython_reads_them(source.split("\n"))
    while True:
        text = "\n".join(lines) + "\n"
        try:
            return text, ast.parse(text)
        except SyntaxError as error:
            # Only a line that Python refuses is changed, so `% 2` on a continued line is safe.
            index = min(error.lineno or 1, len(lines)) - 1
            code = lines[index].lstrip()
            if (python := _python_for_magic(code)) is None:
                raise
            indent = lines[index].removesuffix(code)
            while python == "pass" and lines[index].endswith("\\") and index + 1 < len(lines):
                lines[index] = indent + python
                index += 1
            lines[index] = indent + python


def _as_ipython_reads_them(lines: list[str]) -> list[str]:
    """Remove a `%%` magic, pasted `>>>` prompts or a shared indent, as the first line suggests."""
    first = next(filter(str.strip, lines), "")
    if first.lstrip().startswith("%%"):
        if first.split()[0] not in _MAGICS_THAT_RUN_THE_CELL:
            return []
        return _as_ipython_reads_them(["" if line == first else line for line in lines])
    if first.startswith(">>> "):
        return [line[4:] if line[:4].rstrip() in (">>>", "...") else line for line in lines]
    indent = first.removesuffix(first.lstrip(" \t"))
    return [line.removeprefix(indent) for line in lines]


def _python_for_magic(code: str) -> str | None:
    """The Python for a line that only IPython knows, or None if it is simply wrong."""
    command, _, rest = code.partition(" ")
    target, _, value = (part.strip() for part in code.partition("="))
    if command == "%time":
        return rest.lstrip()
    if command == "%run" and rest.strip():
        return _python_for_run(rest)
    sets_names = all(name.isidentifier() for name in target.replace(",", " ").split())
    if sets_names and value.startswith("%time "):
        return f"{target} = {value.removeprefix('%time ')}"
    if sets_names and value.startswith(("%", "!")):  # as in `files = !ls`
        return "pass"
    asks_for_help = code.rstrip().endswith("?") and code.strip("? ").replace(".", "").isidentifier()
    is_a_command = command in _SHELL_COMMANDS and rest.strip()[:1] not in ("", "=", "(")
    return "pass" if code.startswith(("%", "!", "?")) or asks_for_help or is_a_command else None


def _python_for_run(command: str) -> str:
    """The Python for `%run OPTIONS FILE ARGUMENTS`, which gives the file its `sys.argv`."""
    import getopt
    import shlex

    try:
        words = [word.strip("'\"") for word in shlex.split(command, posix=False)]
        options, arguments = getopt.getopt(words, _OPTIONS_OF_RUN)
        name, *arguments = [value for option, value in options if option == "-m"] + arguments
    except (ValueError, getopt.GetoptError):  # IPython would run nothing either
        return "pass"
    file = name.removesuffix(".py") + ".py"
    run = f"exec(compile(open({file!r}, 'rb').read(), {file!r}, 'exec'))"
    return f"setattr(__import__('sys'), 'argv', {[file, *arguments]!r}), {run}"


@lru_cache(maxsize=256)
def parse_cell(text: str) -> ast.Module:
    """A cell's syntax tree, which is empty if Python cannot read it."""
    try:
        return as_python(text)[1]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ast.Module([], [])


def names_defined(text: str, variables: bool = True) -> Iterator[str]:
    """Guess the names that a text defines from the look of its lines, since it may not parse."""
    for line in text.split("\n"):
        keyword, _, rest = line.lstrip(" \t>`\u00a0\u3000").partition(" ")
        if keyword in ("def", "class"):
            yield "".join(takewhile(lambda letter: f"_{letter}".isidentifier(), rest.lstrip()))
        elif variables and "=" in line and (name := line.partition("=")[0].rstrip()).isidentifier():
            yield name


def names_set_by(node: ast.AST) -> Iterator[str]:
    """Yield the global names that a statement may set. `from x import *` yields "*"."""
    match node:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name) | ast.Name(name, ast.Store()):
            yield name
        case ast.alias():
            yield node.asname or node.name.partition(".")[0]
        case ast.comprehension() | ast.Lambda():
            pass
        case _:
            for child in ast.iter_child_nodes(node):
                yield from names_set_by(child)


def first_line(statement: ast.stmt) -> int:
    """Where a statement starts, with its decorators."""
    return min(each.lineno for each in [statement, *getattr(statement, "decorator_list", [])])


def text_of(statement: ast.stmt, python: str) -> str:
    """The whole lines of a statement, as they were typed."""
    return "\n".join(python.split("\n")[first_line(statement) - 1 : statement.end_lineno])


def definitions_in(text: str) -> dict[str, Definition]:
    """A cell's functions and classes, by name."""
    return {each.name: each for each in parse_cell(text).body if isinstance(each, Definition)}


def compiled(statement: ast.stmt, filename: str = "") -> CodeType:
    """Compile one statement. Its annotations are not evaluated, since one may be misspelt."""
    flags = __future__.annotations.compiler_flag
    code: CodeType = compile(ast.Module([statement], []), filename, "exec", flags)
    return code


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
    """Find a student's function or class. Return its cell's file name, and its syntax tree."""
    for code in (function.__code__ for function in functions_in(value)):
        for node in ast.walk(syntax_tree(code.co_filename)):  # top-level statements come first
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
    used: dict[str, object] = {}
    waiting = [answer]
    while waiting:
        for function in functions_in(waiting.pop()):
            for name in global_names(function.__code__):
                if name not in used:
                    used[name] = function.__globals__.get(name)
                    waiting.append(used[name])
    return used


def functions_in(value: object) -> list[FunctionType]:
    """List the functions that a student wrote in a value: the value itself, or its methods."""
    if not callable(value):
        return []
    parts = list(vars(value).values()) if isinstance(value, type) else [value]
    parts += [inspect.unwrap(part) for part in parts if inspect.isroutine(part)]
    return [part for part in parts if isinstance(part, FunctionType) and is_students(part.__code__)]


@lru_cache(maxsize=512)
def global_names(code: CodeType) -> tuple[str, ...]:
    """The global names that compiled code reads, also in the functions inside it."""
    names = [each.argval for each in dis.get_instructions(code) if each.opname in _GLOBAL_READS]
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
