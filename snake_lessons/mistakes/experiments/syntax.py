"""Small tools for reading and making pieces of a syntax tree."""

import ast
from functools import lru_cache
from typing import Any

LONGEST_QUOTE = 60
LOOPS = (ast.For, ast.While)


def changed(node: Any, **fields: Any) -> Any:
    """A copy of one node, with some fields replaced."""
    twin = ast.AST.__new__(type(node))
    vars(twin).update(vars(node), **fields)
    return twin


@lru_cache(maxsize=2048)
def _parsed(text: str) -> ast.stmt:
    tree = ast.parse(text).body[0]
    for node in ast.walk(tree):
        if hasattr(node, "lineno"):
            vars(node).update(lineno=0, end_lineno=0, col_offset=0, end_col_offset=0)
    return tree


def statement(text: str, *parts: ast.AST) -> Any:
    """New code, on no line. `_0`, `_1` and so on stand for the parts."""
    places = {f"_{number}": part for number, part in enumerate(parts)}

    def filled(node: Any) -> Any:
        if isinstance(node, list):
            return list(map(filled, node))
        if isinstance(node, ast.Name) and (part := places.get(node.id)):
            return changed(part, ctx=node.ctx) if hasattr(part, "ctx") else changed(part)
        if not isinstance(node, ast.AST) or not node._fields:
            return node
        return changed(node, **{name: filled(getattr(node, name)) for name in node._fields})

    return filled(_parsed(text))


def expression(text: str, *parts: ast.AST) -> Any:
    return statement(text, *parts).value


def quoted(node: Any) -> str:
    """A piece of code as it was typed, without the block under it, and cut if it is long."""
    match node:
        case ast.For(iter=last) | ast.If(test=last) | ast.While(test=last):
            pass
        case _:
            last = node
    if not (getattr(node, "lineno", 0) and last.lineno):  # an edit made it
        return ast.unparse(node).partition("\n")[0]
    lines = node.cell[node.lineno - 1 : last.end_lineno]
    lines[-1] = lines[-1][: last.end_col_offset]
    lines[0] = lines[0][node.col_offset :]
    text = " ".join(line.decode().strip() for line in lines)
    text += ")" * (text.count("(") - text.count(")")) if last is not node else ""  # as in `if (x):`
    return text if len(text) <= LONGEST_QUOTE else f"{text[:LONGEST_QUOTE]} ..."


def is_same(one: Any, other: Any) -> bool:
    """The same code, wherever it stands, and whether it is read or set."""
    if type(one) is not type(other):
        return False
    if isinstance(one, list):
        return len(one) == len(other) and all(map(is_same, one, other))
    if not isinstance(one, ast.AST):
        return bool(one == other)
    fields = (name for name in one._fields if name != "ctx")
    return all(is_same(getattr(one, name), getattr(other, name)) for name in fields)


def names_in(node: ast.AST, use: type = ast.expr_context) -> list[str]:
    """With `ast.Load` or `ast.Store`, only those that are read, or only those that are set."""
    names = (each for each in ast.walk(node) if isinstance(each, ast.Name))
    return list(dict.fromkeys(each.id for each in names if isinstance(each.ctx, use)))


def blocks_of(node: ast.AST) -> list[list[Any]]:
    blocks = [getattr(node, "body", None), getattr(node, "orelse", None)]
    return [block for block in blocks if block and isinstance(block, list)]


def contains(node: ast.AST, *kinds: type) -> bool:
    return any(isinstance(each, kinds) for each in ast.walk(node))
