"""Runs edited copies of an answer, within a budget of work that is counted, never timed.

The unit is one round of a loop. Whatever else takes time has a fixed price in rounds.
"""

import ast
import random
from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import deepcopy
from functools import cache
from typing import Any

from snake_lessons.checking.exercise import Case, Exercise
from snake_lessons.checking.isolation import CHANGEABLE
from snake_lessons.checking.runner import Failure, try_cases
from snake_lessons.checking.seam import guarded
from snake_lessons.checking.source import globals_used
from snake_lessons.mistakes.program import LOOPS, changed, statement

BUDGET = 2_000_000  # for all that is tried on one answer
PRICE_OF_A_STATEMENT, PRICE_OF_A_CALL = 60, 400  # to compile the one, and to judge the other
MOST_ROUNDS = 100_000  # in one call
MOST_ITEMS = 20_000  # in one value: an edit can make a text that doubles in every round
# Of the check's limits. It ends what makes no rounds, such as a loop in an earlier exercise.
BACKSTOP = 0.25

_ROUND = statement("_kit_spend(1)")


class Overrun(BaseException):
    """Ends a call that has had its rounds."""


class OutOfWork(Exception):
    """The budget is spent."""


def size_of(values: Iterable[Any]) -> int:
    """Roughly how many items there are, in rows too."""
    size = 0
    for value in values:
        if type(value) in (list, tuple) and value:
            size += len(value) * (len(value[0]) if type(value[0]) in (list, dict) else 1)
    return size


class Bench:
    def __init__(self, exercise: Exercise, namespace: dict[str, Any]) -> None:
        self.exercise = exercise
        self.work = 0
        self.longest_call = 0  # of the last program that was run
        self._rounds = self._allowed = 0
        self._metered_statements: dict[ast.stmt, list[ast.stmt]] = {}
        used = globals_used(namespace[exercise.name])
        self._data = {name: value for name, value in used.items() if isinstance(value, CHANGEABLE)}
        self._names = namespace | {"_kit_spend": self._spend, "_kit_weigh": self._weigh}
        for name, value in namespace.items():
            if name in exercise.catalogue and name != exercise.name:
                self._names[name] = self._charged(value)

    def charge(self, work: int) -> None:
        if self.work > BUDGET:
            raise OutOfWork
        self.work += work

    def run(
        self,
        tree: ast.Module,
        cases: Iterable[Case],
        rounds: int = MOST_ROUNDS,
        exercise: Exercise | None = None,
        **tools: Any,
    ) -> Iterator[Failure | None]:
        """What comes of each case, for as long as it is asked. `rounds` limits the first."""
        exercise = exercise or self.exercise
        self._rounds, self._allowed, self.longest_call = 0, rounds, 0
        names = self._defined(tree, self._names | tools)
        random.seed(0)
        for case in cases:
            self._rounds = 0
            self.work += 2 * size_of(case.arguments.values())
            failure = try_cases(exercise, names, [case], BACKSTOP)
            self.longest_call = max(self.longest_call, self._rounds)
            if failure and failure.fault and failure.fault.kind in ("endless", "stalled"):
                self.work += BUDGET // 4
            if failure and failure.fault and failure.fault.kind == "interrupted":
                raise KeyboardInterrupt
            yield failure
            self._allowed = MOST_ROUNDS

    def _defined(self, tree: ast.Module, names: dict[str, Any]) -> dict[str, Any]:
        self.charge(PRICE_OF_A_STATEMENT * _count_statements(tree.body))
        with suppress(Exception):  # a list of widgets, say, cannot be copied
            names |= deepcopy(self._data)
        metered = ast.Module(self._metered(tree.body), [])
        name = self.exercise.name
        if guarded(lambda: exec(compile(metered, "<edited>", "exec"), names), BACKSTOP).fault:
            return {name: None}  # so it fails every case
        answer = names[name]

        def judged(*arguments: Any, **options: Any) -> Any:
            self.longest_call, self._rounds = max(self.longest_call, self._rounds), 0
            self.work += PRICE_OF_A_CALL
            return answer(*arguments, **options)

        if isinstance(answer, type):
            self.work += PRICE_OF_A_CALL
            return names
        return names | {name: judged}

    def _spend(self, rounds: int) -> None:
        self.work += rounds
        self._rounds += rounds
        if self._rounds > self._allowed:
            raise Overrun

    def _weigh(self, *values: Any) -> None:
        for value in values:
            if type(value) is int and value.bit_length() > MOST_ITEMS:
                raise Overrun
            if type(value) in (str, list, tuple) and len(value) > MOST_ITEMS:
                raise Overrun

    def _charged(self, helper: Any) -> Any:
        """An earlier exercise is not edited, and costs a look at all that it is given."""
        if isinstance(helper, type) or not callable(helper):
            return helper

        def charged(*arguments: Any, **options: Any) -> Any:
            self._spend(3 + size_of(arguments))
            return helper(*arguments, **options)

        charged.__wrapped__ = helper  # type: ignore[attr-defined]
        return charged

    def _metered(self, block: list[ast.stmt]) -> list[ast.stmt]:
        """The same code, but it pays for each round, and for each call of a function."""
        known = self._metered_statements
        for line in block:
            if line not in known:
                known[line] = self._with_its_meter(line)
        return [each for line in block for each in known[line]]

    def _with_its_meter(self, line: Any) -> list[ast.stmt]:
        match line:
            case ast.AugAssign(grown) | ast.Assign([grown], ast.BinOp() | ast.Call()):
                if not isinstance(grown, ast.Tuple | ast.List):
                    return [line, statement("_kit_weigh(_0)", grown)]
            case ast.Expr(ast.Call(ast.Attribute(ast.Name() as grown, "extend"))):
                return [line, statement("_kit_weigh(_0)", grown)]
        parts = vars(line).keys() & {"body", "orelse", "handlers", "finalbody"}
        blocks = {part: self._metered(getattr(line, part)) for part in parts}
        if isinstance(line, ast.FunctionDef):
            blocks["body"].insert(0, _weighing(", ".join(each.arg for each in line.args.args)))
        if isinstance(line, (ast.FunctionDef, *LOOPS)):
            blocks["body"].insert(0, _ROUND)
        return [changed(line, **blocks) if blocks else line]


@cache
def _weighing(names: str) -> Any:
    return statement(f"_kit_weigh({names})")


def _count_statements(block: list[Any]) -> int:
    inner = (getattr(line, part, []) for line in block for part in ("body", "orelse"))
    return len(block) + sum(_count_statements(each) for each in inner if each)
