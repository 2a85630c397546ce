"""Runs edited copies of an answer, within a budget of work that is counted, never timed.

The unit is one round of a loop. Whatever else takes time has a fixed price in rounds.
"""

import ast
import random
from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import deepcopy
from typing import Any

from snake_lessons.checking.exercise import Case, Exercise
from snake_lessons.checking.faults import Fault, classes_of
from snake_lessons.checking.isolation import CHANGEABLE
from snake_lessons.checking.runner import Failure, try_cases
from snake_lessons.checking.seam import Stopped
from snake_lessons.checking.source import globals_used
from snake_lessons.checking.values import File
from snake_lessons.mistakes.experiments.metering import CHECKS, Metering, Overrun, size_of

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
    """To copy and compare them. An edit can put a list inside itself, so there is a limit."""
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


class Bench:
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
        """The names that the judge sees. Each program starts from the same data."""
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
        """An earlier exercise is not edited, and costs a look at all that it is given."""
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
