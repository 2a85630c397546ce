"""Runs edited copies of an answer, within a budget of work that is counted, never timed.

The unit is one round of a loop, and whatever else takes time has a fixed price in rounds. An edit
easily makes a loop endless. `limits` would take a second to end each, so here the counting is
compiled into the copy, and ends it in a millisecond.
"""

import ast
import random
from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import deepcopy
from typing import Any

from snake_lessons.engine.calls import CHANGEABLE, Stopped
from snake_lessons.engine.exercise import Case, Exercise
from snake_lessons.engine.faults import Fault, classes_of
from snake_lessons.engine.repair.program import changed, statement
from snake_lessons.engine.runner import Failure, try_cases
from snake_lessons.engine.source import globals_used
from snake_lessons.engine.values import File

PRICE_OF_A_STATEMENT, PRICE_OF_A_CALL = 100, 500  # to compile the one, and to judge the other
PRICE_OF_AN_OVERRUN, PRICE_OF_A_FOLDER = 2000, 3000
MOST_ROUNDS, MORE_FOR_EACH_ITEM = 50_000, 400  # in one call
HIGHEST_PRICE = 100_000  # of what one call gives back
# Of the check's limits. It ends what makes no rounds, such as a loop in an earlier exercise.
BACKSTOP, PRICE_OF_THE_BACKSTOP = 0.5, 1_000_000

_OVERRUN = Fault("Overrun", kind="overrun")


class OutOfWork(Exception):
    """The budget is spent."""


def _price_of(values: Iterable[Any]) -> int:
    """The price of copying and comparing these values. A list may hold itself, so it is capped."""
    price, waiting = 0, list(values)
    while waiting:
        value = waiting.pop()
        items = list(value.values()) if type(value) is dict else value
        if type(items) in (list, tuple):
            is_a_row = type(value) is list and set(map(type, items)) == {int}
            price += 5 + 3 * len(items) if is_a_row else 25 + 5 * len(items)
            waiting += [] if is_a_row else items
        if price > HIGHEST_PRICE:
            raise Overrun
    return price


class Evaluator:
    """Judges programs in a namespace of its own, and counts what that costs."""

    def __init__(self, exercise: Exercise, namespace: dict[str, Any]) -> None:
        self.exercise = exercise
        self.left = 0  # of the budget
        self.longest_call = 0  # of the last program that was run
        self._rounds = self._allowed = 0
        self._globals: dict[str, Any] = {}
        self.metering = Metering()
        used = globals_used(namespace[exercise.name])
        self._data = {name: value for name, value in used.items() if isinstance(value, CHANGEABLE)}
        self._names = namespace | CHECKS | {"_kit_spend": self._spend}
        for name, value in namespace.items():
            if name in exercise.catalogue and name != exercise.name:
                self._names[name] = self._charged(value)

    def charge(self, work: int) -> None:
        if self.left < 0:
            raise OutOfWork
        self.left -= work

    def run(
        self,
        tree: ast.Module,
        cases: Iterable[Case],
        rounds: int | None = None,
        exercise: Exercise | None = None,
        **tools: Any,
    ) -> Iterator[Failure | None]:
        """What comes of each case, for as long as it is asked. `rounds` limits the first."""
        exercise = exercise or self.exercise
        self._rounds, self._allowed, self.longest_call = 0, MOST_ROUNDS, 0
        names = self._defined(tree, tools)
        random.seed(0)
        for case in cases:
            usual = MOST_ROUNDS + MORE_FOR_EACH_ITEM * size_of(case.arguments.values())
            self._rounds, self._allowed, rounds = 0, rounds or usual, None
            if isinstance(names[exercise.name], type):  # its calls cannot be seen
                self.left -= 4 * PRICE_OF_A_CALL
            if any(isinstance(each, File) for each in case.arguments.values()):
                self.left -= PRICE_OF_A_FOLDER
            failure = try_cases(exercise, names, [case], BACKSTOP)
            self.longest_call = max(self.longest_call, self._rounds)
            if failure and (fault := failure.fault):
                if fault.kind == "interrupted":
                    raise KeyboardInterrupt
                if fault.kind in ("endless", "stalled"):
                    self.left -= PRICE_OF_THE_BACKSTOP
            yield failure

    def _defined(self, tree: ast.Module, tools: dict[str, Any]) -> dict[str, Any]:
        """Run a program's definitions, and return the names that the judge sees."""
        self.charge(PRICE_OF_A_STATEMENT * _count_statements(tree.body))
        names, name = self._globals, self.exercise.name
        names.clear()
        names.update(self._names, **tools)
        with suppress(Exception):  # a list of widgets, say, cannot be copied
            names |= deepcopy(self._data) if self._data else {}
        try:
            exec(compile(self.metering.metered(tree), "<edited>", "exec"), names)
        except (Exception, Overrun):
            return {name: None}  # so it fails every case
        answer = names[name]

        def judged(*arguments: Any, **options: Any) -> Any:
            """Its faults have no lines, since reading a traceback costs more than most calls."""
            self.longest_call, self._rounds = max(self.longest_call, self._rounds), 0
            self.left -= PRICE_OF_A_CALL
            try:
                result = answer(*arguments, **options)
                self.left -= _price_of([result, *arguments])
            except (Overrun, RecursionError):
                self.left -= PRICE_OF_AN_OVERRUN
                raise Stopped(_OVERRUN) from None
            except Exception as error:
                kind = type(error).__name__
                raise Stopped(
                    Fault(f"{kind}: {error}", error=kind, classes=classes_of(error))
                ) from None
            return result

        judged.__wrapped__ = answer  # type: ignore[attr-defined]
        return names if isinstance(answer, type) else names | {name: judged}

    def _spend(self, rounds: int) -> None:
        self.left -= rounds
        self._rounds += rounds
        if self._rounds > self._allowed:
            raise Overrun

    def _charged(self, helper: Any) -> Any:
        """Wrap an earlier exercise, so that a call costs as much as its arguments are big."""
        if isinstance(helper, type) or not callable(helper):
            return helper

        def charged(*arguments: Any, **options: Any) -> Any:
            self._spend(3 + size_of(arguments))
            return helper(*arguments, **options)

        charged.__wrapped__ = helper  # type: ignore[attr-defined]
        return charged


def _count_statements(block: list[Any]) -> int:
    inner = (getattr(line, part, []) for line in block for part in ("body", "orelse"))
    return len(block) + sum(_count_statements(each) for each in inner if each)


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
    """Makes a program count its own work. It remembers nodes, since edited copies share most."""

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
