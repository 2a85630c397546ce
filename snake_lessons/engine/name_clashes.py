"""Notices that a function's name has been given to something else, as in `check = 1`."""

import ast
import builtins
import linecache
import sys
from collections.abc import Iterator
from types import FrameType, ModuleType
from typing import TYPE_CHECKING, Any

from snake_lessons.engine.source import Definition, names_set_by, parse_cell, syntax_tree
from snake_lessons.locale import Message, kind_of

if TYPE_CHECKING:
    from snake_lessons.engine.explanations import Crash


def replacement_behind(crash: "Crash") -> Message | None:
    """Explain a crash that came of using a name after it was given to something else."""
    frame, error = crash.frame, crash.error
    is_from_the_kit = bool(error.args and kind_of(error.args[0]))  # its text is one of ours
    match crash.node, error:
        case ast.Call(func=ast.Name(name)), TypeError() if "not callable" in str(error):
            names = [name]  # len = 3; len(words)
        case ast.Call() as call, _ if is_from_the_kit:  # total = 3; replay(total)
            given = [*call.args, *(keyword.value for keyword in call.keywords)]
            names = [each.id for each in given if isinstance(each, ast.Name)]
        case ast.Attribute(value=ast.Name(name)), AttributeError() if name in sys.modules:
            names = [name]  # random = 4; random.choice(words)
        case ast.Name(name), UnboundLocalError():
            names = [name]  # inside a function: max = max(numbers)
        case _:
            names = []
    for name in names:
        is_local = name in (*frame.f_code.co_varnames, *frame.f_code.co_cellvars)  # its variables
        message = _hidden(name, frame) if is_local else replacement_of(name, frame.f_globals)
        if message:
            return message
    return None


def replacement_of(name: str, namespace: dict[str, Any]) -> Message | None:
    """Say which line reused a function's or a module's name, and how to get the original back."""
    if name not in namespace or _is_a_function_or_module(namespace[name]):
        return None
    kind = "replaced_builtin" if callable(getattr(builtins, name, None)) else ""
    origin = culprit = ""  # the line that last defined the name, and the first that then took it
    for cell in namespace.get("In", []):  # IPython's list of the cells that have been run
        for statement in _statements(parse_cell(cell)):
            line = ast.unparse(statement).partition("\n")[0]
            if _provides(statement, name):
                kind = "replaced_module" if name in sys.modules else "replaced_function"
                origin = line.partition("(")[0] if line.endswith(":") else line  # "def total"
                culprit = ""
            elif _sets(statement, name):
                culprit = culprit or line
    if not kind or not culprit:
        return None
    return Message(kind, name=name, line=culprit, origin=origin)


def _hidden(name: str, frame: FrameType) -> Message | None:
    """Say which line of a function made a variable that hides a function of the same name."""
    code = frame.f_code
    if not _is_a_function_or_module(frame.f_globals.get(name, getattr(builtins, name, None))):
        return None
    last = max(line or 0 for _, _, line in code.co_lines())  # the function's last line
    numbers = [
        statement.lineno
        for statement in ast.walk(syntax_tree(code.co_filename))
        if isinstance(statement, ast.stmt) and code.co_firstlineno < statement.lineno <= last
        if _sets(statement, name)
    ]
    is_a_parameter = name in code.co_varnames[: code.co_argcount]
    number = code.co_firstlineno if is_a_parameter or not numbers else min(numbers)
    line = linecache.getline(code.co_filename, number).strip()
    return Message("hidden_function", name=name, line=line, function=code.co_name)


def _is_a_function_or_module(value: object) -> bool:
    return callable(value) or isinstance(value, ModuleType)


def _statements(node: ast.AST) -> Iterator[ast.stmt]:
    """The statements in order, also those under an `if` or a loop, but not those in a function."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.stmt):
            yield child
            if not isinstance(child, Definition):
                yield from _statements(child)


def _sets(statement: ast.stmt, name: str) -> bool:
    """Does the statement set the name on its own line, and not in a block under it?"""
    parts = (part for part in ast.iter_child_nodes(statement) if not isinstance(part, ast.stmt))
    return any(name in names_set_by(part) for part in parts)


def _provides(statement: ast.stmt, name: str) -> bool:
    """Does the statement define or import the name, or `bring` it from an earlier lesson?"""
    match statement:
        case ast.ImportFrom(module=str(module)) if {name, "*"} & {*names_set_by(statement)}:
            return _is_a_function_or_module(getattr(sys.modules.get(module), name, None))
        case ast.FunctionDef() | ast.ClassDef() | ast.Import():
            return name in names_set_by(statement)
        case ast.Assign(value=ast.Call(func=ast.Name("bring")) | ast.Lambda()):
            return name in names_set_by(statement)
    return False
