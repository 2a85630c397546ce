"""A draft: a student's program, with a record of what it did in the case that it fails."""

import ast
import dis
import inspect
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from types import CodeType
from typing import Any, NamedTuple

from snake_lessons.engine.exercise import Case
from snake_lessons.engine.pictures import is_grid
from snake_lessons.engine.repair.evaluator import Evaluator, Overrun, size_of
from snake_lessons.engine.repair.program import (
    Program,
    Swaps,
    bare,
    changed,
    is_same,
    names_in,
    statement,
)
from snake_lessons.engine.source import global_names, parse_cell

ROUNDS_FOR_A_CASE, ROUNDS_FOR_AN_ITEM = 2000, 50  # enough for any sensible answer
ENDLESS = 10  # times enough
LONGEST_WORD, MOST_CONSTANTS = 20, 16
PRICE_OF_A_PROBE, PRICE_OF_WATCHING = 80, 8  # to put one in, and for each statement that runs
_UNPROBED = (ast.Constant, ast.Starred, ast.Slice, ast.FormattedValue)
_NOTING_ERRORS = statement("try: pass\nexcept Exception: _kit_raised(); raise")


class Change(NamedTuple):
    """One edit. `words` is the kind of its sentence, where that is not the edit's name."""

    at: Any  # the node to point at
    swaps: Swaps
    words: str = ""
    values: dict[str, Any] = {}  # noqa: RUF012


class Worded(NamedTuple):
    """Something in a node's place, with another sentence than the edit's own."""

    replacement: ast.AST | list[Any]
    words: str


# Given a node, what might have been meant: something in its place, or any other change.
Guess = ast.AST | list[Any] | Worded | Change
Guesses = Iterator[Guess]
Edit = Callable[[Any, "Draft"], Guesses]


class Draft:
    """A program and its failing case. It is watched once, so that edits can go by real values."""

    def __init__(
        self, evaluator: Evaluator, program: Program, namespace: dict[str, Any], case: Case
    ) -> None:
        self.program, self.namespace, self.case = program, namespace, case
        self.exercise = evaluator.exercise
        self.expected = evaluator.exercise.expect(case)
        # An edit often makes a loop endless, so it gets little more than the case can need.
        enough = ROUNDS_FOR_A_CASE + ROUNDS_FOR_AN_ITEM * size_of(
            [*case.arguments.values(), self.expected.result]
        )
        self.watch = Watch(evaluator, program, [case], ENDLESS * enough)
        evaluator.metering.remember(program.tree)
        self.failure = self.watch.failure
        self.is_endless = evaluator.longest_call > ENDLESS * enough
        self.rounds = enough + (0 if self.is_endless else 3 * evaluator.longest_call)

    def has_run(self, node: ast.AST) -> bool:
        return self.program.statement_of[node] in self.watch.ran

    @cached_property
    def own_nodes(self) -> list[Any]:
        """The nodes that may be blamed: first those on an error's line, then those that ran."""
        lines = self.program.statement_of
        failed = lines.get(self.watch.culprit)
        nodes = [node for node in self.program.nodes if not self.is_given(node)]
        return sorted(nodes, key=lambda n: (lines[n] is not failed, not self.has_run(n)))

    def is_given(self, node: ast.AST) -> bool:
        """Is it in a function that came with the exercise, and is still as it came?"""
        return self.program.function_of(node) in self._given

    @cached_property
    def _given(self) -> list[ast.FunctionDef]:
        cell = "" if self.exercise.is_to_be_mended else self.exercise.cell
        given = bare(parse_cell(cell), [])
        functions = self.program.all_of(ast.FunctionDef)
        return [one for one in functions if any(is_same(one, other) for other in ast.walk(given))]

    def is_fixed(self, node: Any) -> bool:
        """Is it a value that is written out, or a named constant?"""
        if isinstance(node, ast.Name):
            return node.id in self.named_numbers and isinstance(node.ctx, ast.Load)
        return isinstance(node, ast.Constant | ast.List | ast.Tuple) and not names_in(node)

    def gives_nothing(self, call: Any) -> bool:
        """Is it a call of an exercise that works in place?"""
        model = self.is_an_exercise(call.func) and self.exercise.catalogue.model(call.func.id)
        return getattr(model, "__annotations__", {}).get("return") == "None"

    def variables_holding(self, kinds: Any, beside: ast.AST) -> list[str]:
        """The variables of that node's function that held such a value, or were never looked at."""
        held, variables = self.last_values, self.program.variables(beside)
        return [name for name in variables if name not in held or isinstance(held[name], kinds)]

    @cached_property
    def last_values(self) -> dict[str, Any]:
        names = self.program.all_of(ast.Name)
        return {name.id: value for name in names for value in self.watch.values(name)[-1:]}

    def is_an_exercise(self, node: ast.AST) -> bool:
        """Does the node name another exercise of the course?"""
        name = getattr(node, "id", "")
        return name in self.exercise.catalogue and name != self.exercise.name

    @property
    def knows_the_model(self) -> bool:
        return not self.exercise.is_private

    @cached_property
    def _model_code(self) -> list[CodeType]:
        if not self.knows_the_model:
            return []
        model = inspect.unwrap(self.exercise.model)
        parts = vars(model).values() if isinstance(model, type) else [model]
        return [part.__code__ for part in parts if hasattr(part, "__code__")]

    @cached_property
    def model_names(self) -> list[str]:
        """The global names that the model uses, and that the student has too."""
        names = (name for code in self._model_code for name in global_names(code))
        return [name for name in dict.fromkeys(names) if name in self.namespace]

    @cached_property
    def named_numbers(self) -> list[str]:
        """The names in capitals that the model or the answer uses for whole numbers."""
        used = [node.id for node in self.program.all_of(ast.Name)]
        names = dict.fromkeys([*self.model_names, *used])
        return [name for name in names if name.isupper() and type(self.namespace.get(name)) is int]

    @cached_property
    def known_values(self) -> list[Any]:
        """The numbers and short texts in this case and in the model: those of the task."""
        written = [list(_constants_in(code)) for code in self._model_code]
        texts = [each for each in _simple_values(self.case.arguments) if type(each) is str]
        found = [*_simple_values(written), *texts, *_simple_values([self.expected.result])]
        return list(dict.fromkeys(found))

    @cached_property
    def numbers_of_the_task(self) -> set[int]:
        """The numbers in the model and its constants, and their neighbours, as in `size < 11`."""
        written = _simple_values([list(_constants_in(code)) for code in self._model_code])
        named = [self.namespace[name] for name in self.named_numbers]
        numbers = [each for each in [*written, *named] if type(each) is int]
        return {number + step for number in numbers for step in (-1, 0, 1)}

    def constants_like(self, value: Any) -> list[Any]:
        same_type = [each for each in self.known_values if type(each) is type(value)]
        return [each for each in same_type if each != value][:MOST_CONSTANTS]


def _constants_in(code: CodeType) -> Iterator[Any]:
    """The constants that code loads. From Python 3.14, `co_consts` lacks small numbers."""
    for step in dis.get_instructions(code):
        if isinstance(step.argval, CodeType):
            yield from _constants_in(step.argval)
        elif step.opname in ("LOAD_CONST", "RETURN_CONST", "LOAD_SMALL_INT"):
            yield step.argval


def _simple_values(value: Any) -> Iterator[int | str]:
    if type(value) is int or (type(value) is str and len(value) <= LONGEST_WORD):
        yield value
    elif isinstance(value, dict):
        yield from _simple_values(list(value.values()))
    elif isinstance(value, list | tuple | frozenset):
        items = sorted(value, key=repr) if isinstance(value, frozenset) else value
        for item in items[: MOST_CONSTANTS * 4]:
            yield from _simple_values(item)


class Watch:
    """Runs a program with a probe on every statement and value, and keeps what they saw.

    `failure`, `error` and `culprit` are those of the last case.
    """

    def __init__(
        self,
        evaluator: Evaluator,
        program: Program,
        cases: Sequence[Case],
        rounds: int | None = None,
    ) -> None:
        self.path: list[Any] = []  # the statements, as each one began
        self.error: BaseException | None = None
        self._evaluator, self._program = evaluator, program
        self._nodes: list[Any] = [None, *program.parents]
        self._numbers = {node: number for number, node in enumerate(self._nodes)}
        self._values: list[list[Any]] = [[] for _ in self._nodes]
        tree = self._probed(program.tree, 0)
        probes = {"_kit_saw": self._saw, "_kit_at": self._at, "_kit_raised": self._raised}
        self.failure = None
        for self.failure in evaluator.run(tree, cases, rounds, None, **probes):
            evaluator.charge(0)
        evaluator.charge(PRICE_OF_A_PROBE * len(self._nodes))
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

    def holds_a_grid(self, node: ast.AST) -> bool:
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
        self._evaluator.left -= PRICE_OF_WATCHING
        if self._evaluator.left < 0:
            raise Overrun

    def _raised(self) -> None:
        self.error = sys.exception()

    def _probed(self, node: Any, outer: int) -> Any:
        """A copy with probes. Each node's line is its number, so a traceback tells which failed."""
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
