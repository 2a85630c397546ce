"""Reads a cell as plain Python, line for line. Importing IPython for this would take too long."""

import __future__

import ast
from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile
from types import CodeType

_RUN_THEIR_BODY = ("%%time", "%%timeit", "%%capture", "%%prun")
_SHELL_COMMANDS = ("pip", "pip3", "conda", "cd", "ls", "cat", "mkdir")
_OPTIONS_OF_RUN = "nidtN:b:pD:l:rs:T:em:G"  # a colon follows each that takes a value

Definition = ast.FunctionDef | ast.ClassDef
# What a kernel adds to the built-ins, for where there is none. Each does nothing.
KERNEL_NAMES = dict.fromkeys(["display", "get_ipython", "help"], lambda *things, **options: None)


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
            if (python := _in_place_of(code)) is None:
                raise
            indent = lines[index].removesuffix(code)
            while python == "pass" and lines[index].endswith("\\") and index + 1 < len(lines):
                lines[index] = indent + python
                index += 1
            lines[index] = indent + python


def _as_ipython_reads_them(lines: list[str]) -> list[str]:
    """Take off a cell magic, or the prompt or indent that the first line shows."""
    first = next(filter(str.strip, lines), "")
    if first.lstrip().startswith("%%"):
        if first.split()[0] not in _RUN_THEIR_BODY:
            return []
        return _as_ipython_reads_them(["" if line == first else line for line in lines])
    if first.startswith(">>> "):
        return [line[4:] if line[:4].rstrip() in (">>>", "...") else line for line in lines]
    indent = first.removesuffix(first.lstrip(" \t"))
    return [line.removeprefix(indent) for line in lines]


def _in_place_of(code: str) -> str | None:
    """The Python for a line that only IPython knows, or None if it is simply wrong."""
    command, _, rest = code.partition(" ")
    target, _, value = (part.strip() for part in code.partition("="))
    if command == "%time":
        return rest.lstrip()
    if command == "%run" and rest.strip():
        return _in_place_of_run(rest)
    if value.startswith(("%", "!")) and all(
        map(str.isidentifier, target.replace(",", " ").split())
    ):
        return f"{target} = {value[6:]}" if value.startswith("%time ") else "pass"
    asks_for_help = code.rstrip().endswith("?") and code.strip("? ").replace(".", "").isidentifier()
    is_a_command = command in _SHELL_COMMANDS and rest.strip()[:1] not in ("", "=", "(")
    return "pass" if code.startswith(("%", "!", "?")) or asks_for_help or is_a_command else None


def _in_place_of_run(command: str) -> str:
    """The Python for `%run OPTIONS FILE ARGUMENTS`, which gives the file its `sys.argv`."""
    import getopt
    import shlex

    try:
        words = [word.strip("'\"") for word in shlex.split(command, comments=True, posix=False)]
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
    """What a text seems to define, by the look of its lines, since it may not be Python."""
    for line in text.split("\n"):
        keyword, _, rest = line.lstrip(" \t>`\u00a0\u3000").partition(" ")
        if keyword in ("def", "class"):
            yield "".join(takewhile(lambda letter: f"_{letter}".isidentifier(), rest.lstrip()))
        elif variables and "=" in line and (name := line.partition("=")[0].rstrip()).isidentifier():
            yield name


def names_set_by(node: ast.AST) -> Iterator[str]:
    """The global names that a statement may set. A star stands for whatever it imports."""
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
    """Compile one statement. Its annotations are not worked out, since one may be misspelt."""
    flags = __future__.annotations.compiler_flag
    code: CodeType = compile(ast.Module([statement], []), filename, "exec", flags)
    return code
