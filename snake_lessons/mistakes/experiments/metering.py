"""Makes a program count its own work, and stop before it fills the computer's memory.

An edit easily makes a loop endless, or a text that doubles in every round.
"""

import ast
from collections.abc import Iterable
from typing import Any

from snake_lessons.mistakes.experiments.syntax import changed, statement

MOST_ITEMS = 20_000  # in one value, or bits in one number

_ROUND = statement("_kit_spend(1)")
# A `while` may never end, and its count must end it well before the clock, whatever it calls.
_DEAR_ROUND = statement("_kit_spend(12)")
_WEIGH = statement("_kit_weigh()")
_CHECKED_SIGNS = {ast.Mult: "_kit_times", ast.Pow: "_kit_power"}
_LEAVES = (ast.Name, ast.Constant, ast.expr_context, ast.operator, ast.cmpop)
_BLOCKS = {"body", "orelse", "handlers", "finalbody"}


class Overrun(BaseException):
    """Ends a call that has had its rounds, or that makes too big a value."""


def size_of(values: Iterable[Any]) -> int:
    """Roughly how many items there are, in rows too."""
    size = 0
    for value in values:
        if type(value) in (list, tuple) and value:
            size += len(value) * (len(value[0]) if type(value[0]) is list else 1)
    return size


def _weight(value: Any) -> int:
    if type(value) is int:
        return value.bit_length()
    return len(value) if type(value) in (str, list, tuple) else 0


def _weigh(*values: Any) -> None:
    if max(map(_weight, values), default=0) > MOST_ITEMS:
        raise Overrun


def _times(left: Any, right: Any) -> Any:
    if type(left) is not type(right):
        count, items = (left, right) if type(left) is int else (right, left)
        if type(count) is int and count * _weight(items) > MOST_ITEMS:
            raise Overrun
    return left * right


def _power(left: Any, right: Any) -> Any:
    if type(right) is int and right * _weight(left) > MOST_ITEMS:
        raise Overrun
    return left**right


CHECKS = {"_kit_weigh": _weigh, "_kit_times": _times, "_kit_power": _power}


class Metering:
    """Remembers a program's metered nodes, since its edited copies share most of them."""

    def __init__(self) -> None:
        self._remembered: dict[ast.AST, Any] = {}
        self._known = self._remembered

    def remember(self, tree: ast.Module) -> None:
        self._known = self._remembered
        self._block(tree.body)

    def metered(self, tree: ast.Module) -> ast.Module:
        self._known = dict(self._remembered)
        return ast.Module(self._block(tree.body), [])

    def _block(self, lines: list[Any]) -> list[ast.stmt]:
        for line in lines:
            if line not in self._known:
                self._known[line] = self._statement(line)
        return [each for line in lines for each in self._known[line]]

    def _statement(self, line: Any) -> list[ast.stmt]:
        fields = {
            name: self._block(value) if name in _BLOCKS else self._expression(value)
            for name, value in ast.iter_fields(line)
        }
        twin = changed(line, **fields)
        match line:
            case ast.FunctionDef(args=ast.arguments(args=parameters)):
                names = [changed(_WEIGH.value.func, id=each.arg) for each in parameters]
                twin.body = [_ROUND, _weighing(*names), *twin.body]
            case ast.For():
                twin.body = [_ROUND, *twin.body]
            case ast.While():
                twin.body = [_DEAR_ROUND, *twin.body]
            case ast.AugAssign(target, ast.Mult() | ast.Pow() as sign, amount):
                return [
                    statement(f"_0 = {_CHECKED_SIGNS[type(sign)]}(_0, _1)", target, amount),
                    _weighing(target),
                ]
            case ast.AugAssign(grown) | ast.Expr(ast.Call(ast.Attribute(grown, "extend"))):
                return [twin, _weighing(grown)]
            case ast.Assign([grown], ast.BinOp() | ast.Call() | ast.JoinedStr()):
                if not isinstance(grown, ast.Tuple | ast.List):
                    return [twin, _weighing(grown)]
        return [twin]

    def _expression(self, node: Any) -> Any:
        if isinstance(node, list):
            return list(map(self._expression, node))
        if not isinstance(node, ast.AST) or isinstance(node, _LEAVES):
            return node
        if node not in self._known:
            fields = {name: self._expression(each) for name, each in ast.iter_fields(node)}
            twin = changed(node, **fields)
            if isinstance(twin, ast.BinOp) and (check := _CHECKED_SIGNS.get(type(twin.op))):
                call = statement(f"{check}(_0, _1)", twin.left, twin.right).value
                twin = ast.copy_location(call, node)
            self._known[node] = twin
        return self._known[node]


def _weighing(*targets: ast.expr) -> Any:
    values = [changed(each, ctx=ast.Load()) if hasattr(each, "ctx") else each for each in targets]
    return changed(_WEIGH, value=changed(_WEIGH.value, args=values))
