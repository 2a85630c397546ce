"""Runs edited copies of a student's answer, within a budget of work that is counted, never timed.

The unit is one round of a loop. Whatever else takes time has a fixed price in rounds, which is
roughly how long it takes. So every computer tries the same edits, and gives the same diagnosis.

An edit easily makes a loop endless, and the usual limits, in ../limits.py, take a second to end
one. So `Metering` adds the counting to the copy's own code, which ends it in a millisecond:

    for n in numbers:           for n in numbers:
        text += "#" * n             _kit_spend(1)
                                    text += _kit_times("#", n)
                                    _kit_check_sizes(text)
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

PRICE_OF_A_STATEMENT = 100  # to compile it
PRICE_OF_A_CALL = 500  # to judge it
PRICE_OF_A_SCRIPT = 4 * PRICE_OF_A_CALL  # that tests a class, whose calls cannot be counted
PRICE_OF_AN_OVERRUN = 2000
PRICE_OF_A_FOLDER = 3000  # a temporary one, for a case with files
MOST_ROUNDS, MORE_FOR_EACH_ITEM = 50_000, 400  # in one call, and for each item in its arguments
PRICE_OF_A_HELPER = 3  # to call an earlier exercise, and one more for each item that it is given
PRICE_OF_A_LIST, PRICE_OF_AN_ITEM = 25, 5  # to copy and compare them
PRICE_OF_A_ROW, PRICE_OF_A_NUMBER = 5, 3  # the same, for a list of whole numbers
HIGHEST_PRICE = 100_000  # a call whose result would cost more is ended
LARGEST_VALUE = 20_000  # items in one value, or bits in one number
# The usual limits still apply, at this share. They end code that is not metered, such as a loop
# in an earlier exercise.
BACKSTOP = 0.5
PRICE_OF_THE_BACKSTOP = 1_000_000

_OVERRUN = Fault("Overrun", kind="overrun")


class OutOfWork(Exception):
    """The budget is spent, so the whole search ends."""


class Overrun(BaseException):
    """Ends one call that is too long or too large. A student's `except Exception` misses it."""


def _price_of(values: Iterable[Any]) -> int:
    """The price of copying and comparing these values. A list may hold itself, so it is capped."""
    price, waiting = 0, list(values)
    while waiting:
        value = waiting.pop()
        items = list(value.values()) if type(value) is dict else value
        if type(items) in (list, tuple):
            if type(value) is list and set(map(type, items)) == {int}:  # quick to copy
                price += PRICE_OF_A_ROW + PRICE_OF_A_NUMBER * len(items)
            else:
                price += PRICE_OF_A_LIST + PRICE_OF_AN_ITEM * len(items)
                waiting += items
        if price > HIGHEST_PRICE:
            raise Overrun
    return price


class Evaluator:
    """Judges programs in a namespace of its own, and counts what that costs."""

    def __init__(self, exercise: Exercise, namespace: dict[str, Any]) -> None:
        self.exercise = exercise
        self.budget = 0  # the rounds that may still be spent
        self.longest_call = 0  # in rounds, of the last program that was run
        self._rounds = self._allowed = 0  # used by the running call, and allowed to it
        self._globals: dict[str, Any] = {}
        self.metering = Metering()
        used = globals_used(namespace[exercise.name])
        self._data = {name: value for name, value in used.items() if isinstance(value, CHANGEABLE)}
        self._names = namespace | CHECKS | {"_kit_spend": self._spend}
        for name, value in namespace.items():
            if name in exercise.catalogue and name != exercise.name:
                self._names[name] = self._charged(value)

    def charge(self, work: int) -> None:
        """Take work from the budget. Raises OutOfWork if the budget was already spent."""
        if self.budget < 0:
            raise OutOfWork
        self.budget -= work

    def run(
        self,
        tree: ast.Module,
        cases: Iterable[Case],
        rounds: int | None = None,
        exercise: Exercise | None = None,
        **tools: Any,
    ) -> Iterator[Failure | None]:
        """Run a program, and yield the failure in each case, or None for a pass.

        `rounds` limits the first case only. `tools` are further names for the program to use.
        """
        exercise = exercise or self.exercise
        self._rounds = self.longest_call = 0
        self._allowed = MOST_ROUNDS
        names = self._defined(tree, tools)
        random.seed(0)
        for case in cases:
            usual = MOST_ROUNDS + MORE_FOR_EACH_ITEM * size_of(case.arguments.values())
            self._rounds = 0
            self._allowed = rounds or usual
            rounds = None
            if isinstance(names[exercise.name], type):
                self.budget -= PRICE_OF_A_SCRIPT
            if any(isinstance(each, File) for each in case.arguments.values()):
                self.budget -= PRICE_OF_A_FOLDER
            failure = try_cases(exercise, names, [case], BACKSTOP)
            self.longest_call = max(self.longest_call, self._rounds)
            if failure and (fault := failure.fault):
                if fault.kind == "interrupted":
                    raise KeyboardInterrupt
                if fault.kind in ("endless", "stalled"):
                    self.budget -= PRICE_OF_THE_BACKSTOP
            yield failure

    def _defined(self, tree: ast.Module, tools: dict[str, Any]) -> dict[str, Any]:
        """Run a program's definitions, and return the names that the judge sees."""
        self.charge(PRICE_OF_A_STATEMENT * _count_statements(tree.body))
        names, name = self._globals, self.exercise.name
        names.clear()
        names.update(self._names, **tools)
        with suppress(Exception):  # a list of widgets, say, cannot be copied
            if self._data:
                names |= deepcopy(self._data)
        try:
            exec(compile(self.metering.metered(tree), "<edited>", "exec"), names)
        except (Exception, Overrun):
            return {name: None}  # so it fails every case
        answer = names[name]

        def judged(*arguments: Any, **options: Any) -> Any:
            """Call the answer, and charge for it. For speed, an error is not traced to its line."""
            self.longest_call = max(self.longest_call, self._rounds)
            self._rounds = 0
            self.budget -= PRICE_OF_A_CALL
            try:
                result = answer(*arguments, **options)
                self.budget -= _price_of([result, *arguments])
            except (Overrun, RecursionError):
                self.budget -= PRICE_OF_AN_OVERRUN
                raise Stopped(_OVERRUN) from None
            except Exception as error:
                kind = type(error).__name__
                fault = Fault(f"{kind}: {error}", error=kind, classes=classes_of(error))
                raise Stopped(fault) from None
            return result

        judged.__wrapped__ = answer  # type: ignore[attr-defined]
        return names if isinstance(answer, type) else names | {name: judged}

    def _spend(self, rounds: int) -> None:
        """Count rounds for the running call, and end it if it has had too many."""
        self.budget -= rounds
        self._rounds += rounds
        if self._rounds > self._allowed:
            raise Overrun

    def _charged(self, helper: Any) -> Any:
        """Wrap an earlier exercise, so that a call costs as much as its arguments are big."""
        if isinstance(helper, type) or not callable(helper):
            return helper

        def charged(*arguments: Any, **options: Any) -> Any:
            self._spend(PRICE_OF_A_HELPER + size_of(arguments))
            return helper(*arguments, **options)

        charged.__wrapped__ = helper  # type: ignore[attr-defined]
        return charged


def _count_statements(block: list[Any]) -> int:
    inner = (getattr(line, part, []) for line in block for part in ("body", "orelse"))
    return len(block) + sum(_count_statements(each) for each in inner if each)


_ROUND = statement("_kit_spend(1)")
# A `while` may never end. Its rounds cost more, so that counting ends it before the backstop does.
_WHILE_ROUND = statement("_kit_spend(12)")
_SIZE_CHECK = statement("_kit_check_sizes()")
_CHECKED_SIGNS = {ast.Mult: "_kit_times", ast.Pow: "_kit_power"}
_LEAVES = (ast.Name, ast.Constant, ast.expr_context, ast.operator, ast.cmpop)
_BLOCKS = {"body", "orelse", "handlers", "finalbody"}


def size_of(values: Iterable[Any]) -> int:
    """Roughly how many items there are, in rows too."""
    size = 0
    for value in values:
        if type(value) in (list, tuple) and value:
            size += len(value) * (len(value[0]) if type(value[0]) is list else 1)
    return size


def _length(value: Any) -> int:
    if type(value) is int:
        return value.bit_length()
    return len(value) if type(value) in (str, list, tuple) else 0


def _check_sizes(*values: Any) -> None:
    if max(map(_length, values), default=0) > LARGEST_VALUE:
        raise Overrun


def _times(left: Any, right: Any) -> Any:
    """`left * right`, unless that would make a huge list or text, as `[0] * 10**9` would."""
    if type(left) is not type(right):
        count, items = (left, right) if type(left) is int else (right, left)
        if type(count) is int and count * _length(items) > LARGEST_VALUE:
            raise Overrun
    return left * right


def _power(left: Any, right: Any) -> Any:
    if type(right) is int and right * _length(left) > LARGEST_VALUE:
        raise Overrun
    return left**right


CHECKS = {"_kit_check_sizes": _check_sizes, "_kit_times": _times, "_kit_power": _power}


class Metering:
    """Adds calls to a program that count its rounds, and that refuse huge values.

    Metered nodes are cached, since an edited copy shares most of its nodes with the original.
    """

    def __init__(self) -> None:
        self._of_the_original: dict[ast.AST, Any] = {}
        self._cache = self._of_the_original

    def remember(self, tree: ast.Module) -> None:
        """Cache an unedited program's nodes for good. Those of a copy are dropped after use."""
        self._cache = self._of_the_original
        self._block(tree.body)

    def metered(self, tree: ast.Module) -> ast.Module:
        self._cache = dict(self._of_the_original)
        return ast.Module(self._block(tree.body), [])

    def _block(self, lines: list[Any]) -> list[ast.stmt]:
        for line in lines:
            if line not in self._cache:
                self._cache[line] = self._statement(line)
        return [each for line in lines for each in self._cache[line]]

    def _statement(self, line: Any) -> list[ast.stmt]:
        """Copy one statement, with the calls that meter it."""
        fields = {
            name: self._block(value) if name in _BLOCKS else self._expression(value)
            for name, value in ast.iter_fields(line)
        }
        copy = changed(line, **fields)
        match line:
            case ast.FunctionDef(args=ast.arguments(args=parameters)):
                names = [changed(_SIZE_CHECK.value.func, id=each.arg) for each in parameters]
                copy.body = [_ROUND, _size_check(*names), *copy.body]
            case ast.For():
                copy.body = [_ROUND, *copy.body]
            case ast.While():
                copy.body = [_WHILE_ROUND, *copy.body]
            case ast.AugAssign(target, ast.Mult() | ast.Pow() as sign, amount):  # x *= 2
                return [
                    statement(f"_0 = {_CHECKED_SIGNS[type(sign)]}(_0, _1)", target, amount),
                    _size_check(target),
                ]
            case ast.AugAssign(grown) | ast.Expr(ast.Call(ast.Attribute(grown, "extend"))):
                return [copy, _size_check(grown)]  # after x += ..., or x.extend(...)
            case ast.Assign([grown], ast.BinOp() | ast.Call() | ast.JoinedStr()):  # x = a + b
                if not isinstance(grown, ast.Tuple | ast.List):
                    return [copy, _size_check(grown)]
        return [copy]

    def _expression(self, node: Any) -> Any:
        """Copy an expression, with each `*` and `**` turned into a call that checks its size."""
        if isinstance(node, list):
            return list(map(self._expression, node))
        if not isinstance(node, ast.AST) or isinstance(node, _LEAVES):
            return node
        if node not in self._cache:
            fields = {name: self._expression(each) for name, each in ast.iter_fields(node)}
            copy = changed(node, **fields)
            if isinstance(copy, ast.BinOp) and (check := _CHECKED_SIGNS.get(type(copy.op))):
                call = statement(f"{check}(_0, _1)", copy.left, copy.right).value
                copy = ast.copy_location(call, node)
            self._cache[node] = copy
        return self._cache[node]


def _size_check(*targets: ast.expr) -> Any:
    values = [changed(each, ctx=ast.Load()) if hasattr(each, "ctx") else each for each in targets]
    return changed(_SIZE_CHECK, value=changed(_SIZE_CHECK.value, args=values))
