"""The usual mistakes that can be made in one line, for a puzzle to offer beside the right lines."""

import ast
from collections.abc import Callable, Iterator
from typing import Any

Mistake = Callable[[Any, str], str | None]  # from a node and its source, the text in its place

_SIGNS = {ast.LtE: "<", ast.Lt: "<=", ast.GtE: ">", ast.Eq: "!=", ast.NotEq: "==", ast.In: "=="}
# What makes a whole statement of a line that opens a block.
_BEFORE, _AFTER = "if 0: pass\n", " pass"


def wrong_versions(line: str, mistake: Mistake) -> Iterator[str]:
    """The line, with that mistake made in each place where it can be."""
    source, typed = _BEFORE + line + _AFTER * line.endswith(":"), line.encode()
    nodes: list[Any] = list(ast.walk(ast.parse(source))) if "\n" not in line else []
    for node in nodes:
        if getattr(node, "lineno", 0) == 2 and (text := mistake(node, source)):
            yield typed[: node.col_offset].decode() + text + typed[node.end_col_offset :].decode()


def _mirrored(node: Any, source: str) -> str | None:
    """The two parts of a pair, or two indexes, the wrong way round."""
    match node:
        case ast.Subscript(ast.Subscript(rows, ast.Name() as down), ast.Name() as across):
            return _written("{}[{}][{}]", source, rows, across, down)
        case ast.Tuple([ast.Name() as across, ast.Name() as down], ast.Load()):
            return _written("({}, {})", source, down, across)
    return None


def _misunderstood(node: Any, source: str) -> str | None:
    match node:
        case ast.Expr(ast.Call(ast.Attribute(items, "append" | "insert" | "appendleft")) as call):
            return _written("{} = {}", source, items, call)
        case ast.Expr(ast.Call(ast.Name(), [ast.Name() as changed, *_]) as call):
            return _written("{} = {}", source, changed, call)
        case ast.Assign([ast.Attribute(ast.Name("self"), name)], value):
            return _written(name + " = {}", source, value)
        case ast.Compare(left, [ast.In()], [ast.List(choices)]):
            return _written("{} == " + " or ".join(["{}"] * len(choices)), source, left, *choices)
        case ast.Assign([ast.Subscript() as place], value):
            return _written("{} == {}", source, place, value)
    return None


def _off_by_one(node: Any, source: str) -> str | None:
    match node:
        case ast.BinOp(
            ast.Name() | ast.Call() | ast.Attribute() as size, ast.Sub(), ast.Constant()
        ):
            return _written("{}", source, size)
        case ast.Call(ast.Name("range"), [stop]):
            return _written("range(1, {})", source, stop)
    return None


def _printed(node: Any, source: str) -> str | None:
    is_a_result = isinstance(node, ast.Return) and node.value
    return _written("print({})", source, node.value) if is_a_result else None


def _wrong_sign(node: Any, source: str) -> str | None:
    match node:
        case ast.Compare(left, [sign], [right]) if type(sign) in _SIGNS:
            return _written(f"{{}} {_SIGNS[type(sign)]} {{}}", source, left, right)
    return None


def _written(pattern: str, source: str, *parts: Any) -> str:
    return pattern.format(*(ast.get_source_segment(source, each) for each in parts))


# The more telling ones come first.
USUAL_MISTAKES: list[Mistake] = [_mirrored, _misunderstood, _off_by_one, _printed, _wrong_sign]
