"""Runs a program with a probe on every statement and value, to see what it really does."""

import ast
import sys
from collections.abc import Sequence
from typing import Any

from snake_lessons.checking.exercise import Case
from snake_lessons.game.grids import is_grid
from snake_lessons.mistakes.experiments.bench import Bench
from snake_lessons.mistakes.experiments.metering import Overrun
from snake_lessons.mistakes.experiments.program import Program
from snake_lessons.mistakes.experiments.syntax import changed, statement

PRICE_OF_A_PROBE, PRICE_OF_WATCHING = 80, 8  # to put one in, and for each statement that runs
_UNPROBED = (ast.Constant, ast.Starred, ast.Slice, ast.FormattedValue)
_NOTING_ERRORS = statement("try: pass\nexcept Exception: _kit_raised(); raise")


class Watch:
    """What a program did in some cases. `failure`, `error` and `culprit` are of the last one."""

    def __init__(
        self, bench: Bench, program: Program, cases: Sequence[Case], rounds: int | None = None
    ) -> None:
        self.path: list[Any] = []  # the statements, as each one began
        self.error: BaseException | None = None
        self._bench, self._program = bench, program
        self._nodes: list[Any] = [None, *program.parents]
        self._numbers = {node: number for number, node in enumerate(self._nodes)}
        self._values: list[list[Any]] = [[] for _ in self._nodes]
        tree = self._probed(program.tree, 0)
        probes = {"_kit_saw": self._saw, "_kit_at": self._at, "_kit_raised": self._raised}
        self.failure = None
        for self.failure in bench.run(tree, cases, rounds, None, **probes):
            bench.charge(0)
        bench.charge(PRICE_OF_A_PROBE * len(self._nodes))
        self.ran = set(self.path)
        fault = self.failure.fault if self.failure else None
        if not fault or fault.error != type(self.error).__name__:
            self.error = None  # the program caught it

    def values(self, node: ast.AST) -> list[Any]:
        """All that an expression came to. A list is as it is now, not as it was then."""
        if isinstance(node, ast.Constant):
            is_reached = self._program.statement_of.get(node) in self.ran
            return [node.value] if is_reached else []
        return self._values[self._numbers.get(node, 0)]

    def holds(self, node: ast.AST, *kinds: type) -> bool:
        """Did it last come to a value of one of these very types?"""
        values = self.values(node)
        return bool(values) and type(values[-1]) in kinds

    def holds_a_board(self, node: ast.AST) -> bool:
        return any(map(is_grid, self.values(node)[-1:]))

    @property
    def culprit(self) -> Any:
        """The program's innermost node that the error passed through."""
        node, place = None, self.error.__traceback__ if self.error else None
        while place:
            if place.tb_frame.f_code.co_filename == "<edited>" and place.tb_lineno:
                node = self._nodes[place.tb_lineno]
            place = place.tb_next
        # Python's versions differ on which part of a comprehension fails.
        return self._program.parents[node] if isinstance(node, ast.comprehension) else node

    def _saw(self, number: int, value: Any) -> Any:
        self._values[number].append(value)
        return value

    def _at(self, number: int) -> None:
        self.path.append(self._nodes[number])
        self._bench.left -= PRICE_OF_WATCHING
        if self._bench.left < 0:
            raise Overrun

    def _raised(self) -> None:
        self.error = sys.exception()

    def _probed(self, node: Any, outer: int) -> Any:
        """In the copy, a node's line is its number, so that a traceback tells which one failed."""
        if isinstance(node, list):
            parts = [self._probed(each, outer) for each in node]
            return [each for part in parts for each in (part if type(part) is list else [part])]
        if not isinstance(node, ast.AST) or isinstance(node, ast.pattern):
            return node
        number = self._numbers.get(node, 0)
        fields = {name: self._probed(each, number) for name, each in ast.iter_fields(node)}
        twin = changed(node, **fields, **_on_line(number))
        if isinstance(twin, ast.FunctionDef):
            twin.body = [changed(_NOTING_ERRORS, body=twin.body)]
        elif isinstance(node, ast.stmt) and not isinstance(node, ast.ClassDef):
            return [ast.Expr(_probe("_kit_at", number, number), **_on_line(number)), twin]
        elif isinstance(node, ast.expr) and not isinstance(node, _UNPROBED):
            is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
            if is_read and not isinstance(self._nodes[outer], ast.FormattedValue):
                return _probe("_kit_saw", number, outer, twin)
        return twin


def _on_line(number: int) -> dict[str, Any]:
    return {"lineno": number, "end_lineno": number, "col_offset": 0, "end_col_offset": 0}


def _probe(name: str, number: int, line: int, *values: ast.expr) -> ast.Call:
    place = _on_line(line)
    arguments = [ast.Constant(number, **place), *values]
    return ast.Call(ast.Name(name, ast.Load(), **place), arguments, [], **place)
