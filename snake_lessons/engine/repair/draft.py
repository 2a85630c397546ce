"""A draft: a student's program, with a record of what it did in the case that it fails.

A `Watch` makes that record, by running a copy with probes: added calls that note each statement and
value. An `Edit` looks at the draft, and guesses what was meant. The model is the exercise's
solution. Work is counted in rounds of a loop, as `evaluator` explains.
"""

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
    changed,
    flattened,
    is_same,
    names_in,
    simplified,
    statement,
)
from snake_lessons.engine.source import global_names, parse_cell

ROUNDS_FOR_A_CASE, ROUNDS_FOR_AN_ITEM = 2000, 50  # enough for any sensible answer
ENDLESS_FACTOR = 10  # a call that takes so many times what is enough is taken to be endless
EDIT_FACTOR = 3  # an edited copy may take so many times the answer's own rounds, as well
LONGEST_WORD = 20  # characters of a text that an edit may try
MOST_CONSTANTS = 16  # that are tried in place of one
MOST_ITEMS_SEARCHED = 64  # of one list, for such constants
PRICE_OF_A_PROBE = 80  # to put one in
PRICE_OF_WATCHING = 8  # for each statement that runs
_UNPROBED = (ast.Constant, ast.Starred, ast.Slice, ast.FormattedValue)
_NOTING_ERRORS = statement("try: pass\nexcept Exception: _kit_raised(); raise")


class Change(NamedTuple):
    """What one edit changes, and what the student is told if that repairs the answer."""

    at: Any  # the node to point at
    swaps: Swaps
    sentence: str = ""  # its name in english.toml, if that is not the edit's name
    values: dict[str, Any] = {}  # noqa: RUF012


class Worded(NamedTuple):
    """A replacement for a node, with the name of another sentence than the edit's own."""

    replacement: ast.AST | list[Any]
    sentence: str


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
        items = size_of([*case.arguments.values(), self.expected.result])
        enough = ROUNDS_FOR_A_CASE + ROUNDS_FOR_AN_ITEM * items
        self.watch = Watch(evaluator, program, [case], ENDLESS_FACTOR * enough)
        evaluator.metering.remember(program.tree)
        self.failure = self.watch.failure
        self.is_endless = evaluator.longest_call > ENDLESS_FACTOR * enough
        self.rounds = enough + (0 if self.is_endless else EDIT_FACTOR * evaluator.longest_call)

    def has_run(self, node: ast.AST) -> bool:
        return self.program.statement_of[node] in self.watch.ran

    @cached_property
    def students_nodes(self) -> list[Any]:
        """The nodes that may be blamed: first those on an error's line, then those that ran."""
        lines = self.program.statement_of
        failed = lines.get(self.watch.culprit)
        nodes = [node for node in self.program.nodes if not self.is_given(node)]
        return sorted(nodes, key=lambda node: (lines[node] is not failed, not self.has_run(node)))

    def is_given(self, node: ast.AST) -> bool:
        """Is it in a function that came with the exercise, and is still as it came?"""
        return self.program.function_of(node) in self._given

    @cached_property
    def _given(self) -> list[ast.FunctionDef]:
        cell = "" if self.exercise.is_to_be_mended else self.exercise.cell
        given = simplified(parse_cell(cell), [])
        functions = self.program.all_of(ast.FunctionDef)
        return [one for one in functions if any(is_same(one, other) for other in ast.walk(given))]

    def is_fixed(self, node: Any) -> bool:
        """Is it a value that is written out, or a named constant?"""
        if isinstance(node, ast.Name):
            return node.id in self.named_numbers and isinstance(node.ctx, ast.Load)
        return isinstance(node, ast.Constant | ast.List | ast.Tuple) and not names_in(node)

    def gives_nothing(self, call: Any) -> bool:
        """Is it a call of an exercise that changes its argument, and returns None?"""
        model = self.is_an_exercise(call.func) and self.exercise.catalogue.model(call.func.id)
        return getattr(model, "__annotations__", {}).get("return") == "None"

    def variables_holding(self, kinds: Any, beside: ast.AST) -> list[str]:
        """List the variables near a node whose value had one of these types, or is unknown."""
        held, variables = self.last_values, self.program.variables(beside)
        return [name for name in variables if name not in held or isinstance(held[name], kinds)]

    @cached_property
    def last_values(self) -> dict[str, Any]:
        seen = [name for name in self.program.all_of(ast.Name) if self.watch.values(name)]
        return {name.id: self.watch.last_value(name) for name in seen}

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
        texts = [value for value in _simple_values(self.case.arguments) if type(value) is str]
        in_the_result = _simple_values([self.expected.result])
        return list(dict.fromkeys([*self._model_constants(), *texts, *in_the_result]))

    def _model_constants(self) -> Iterator[int | str]:
        return _simple_values([list(_constants_in(code)) for code in self._model_code])

    @cached_property
    def numbers_of_the_task(self) -> set[int]:
        """The model's numbers, each with its neighbours, since `size < 11` means `size <= 10`."""
        named = [self.namespace[name] for name in self.named_numbers]
        numbers = [value for value in [*self._model_constants(), *named] if type(value) is int]
        return {number + step for number in numbers for step in (-1, 0, 1)}

    def constants_like(self, value: Any) -> list[Any]:
        """List the task's other values of the same type, to try in place of this one."""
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
    """Yield the whole numbers and short texts that a value holds."""
    if type(value) is int or (type(value) is str and len(value) <= LONGEST_WORD):
        yield value
    elif isinstance(value, dict):
        yield from _simple_values(list(value.values()))
    elif isinstance(value, list | tuple | frozenset):
        items = sorted(value, key=repr) if isinstance(value, frozenset) else value
        for item in items[:MOST_ITEMS_SEARCHED]:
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
        for failure in evaluator.run(tree, cases, rounds, None, **probes):
            self.failure = failure
            evaluator.charge(0)  # raises if the budget is spent
        evaluator.charge(PRICE_OF_A_PROBE * len(self._nodes))
        self.ran = set(self.path)
        fault = self.failure.fault if self.failure else None
        if not fault or fault.error != type(self.error).__name__:
            self.error = None  # the program caught it

    def values(self, node: ast.AST) -> list[Any]:
        """List every value that an expression had. A list among them may have changed since."""
        if isinstance(node, ast.Constant):
            is_reached = self._program.statement_of.get(node) in self.ran
            return [node.value] if is_reached else []
        return self._values[self._numbers.get(node, 0)]

    def last_value(self, node: ast.AST) -> Any:
        """The expression's latest value, or None if it never had one."""
        values = self.values(node)
        return values[-1] if values else None

    def holds(self, node: ast.AST, *kinds: type) -> bool:
        """Was the expression's latest value of exactly one of these types?"""
        values = self.values(node)
        return bool(values) and type(values[-1]) in kinds

    def holds_a_grid(self, node: ast.AST) -> bool:
        return is_grid(self.last_value(node))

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
        self._evaluator.budget -= PRICE_OF_WATCHING
        if self._evaluator.budget < 0:
            raise Overrun

    def _raised(self) -> None:
        self.error = sys.exception()

    def _probed(self, node: Any, outer: int) -> Any:
        """Copy a node with probes. Its line number is set to its index, so a traceback names it."""
        if isinstance(node, list):
            return flattened(self._probed(item, outer) for item in node)
        if not isinstance(node, ast.AST) or isinstance(node, ast.pattern):
            return node
        number = self._numbers.get(node, 0)
        fields = {name: self._probed(each, number) for name, each in ast.iter_fields(node)}
        copy = changed(node, **fields, **_on_line(number))
        if isinstance(copy, ast.FunctionDef):
            copy.body = [changed(_NOTING_ERRORS, body=copy.body)]
        elif isinstance(node, ast.stmt) and not isinstance(node, ast.ClassDef):
            return [ast.Expr(_probe("_kit_at", number, number), **_on_line(number)), copy]
        elif isinstance(node, ast.expr) and not isinstance(node, _UNPROBED):
            is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
            if is_read and not isinstance(self._nodes[outer], ast.FormattedValue):
                return _probe("_kit_saw", number, outer, copy)
        return copy


def _on_line(number: int) -> dict[str, Any]:
    return {"lineno": number, "end_lineno": number, "col_offset": 0, "end_col_offset": 0}


def _probe(name: str, number: int, line: int, *values: ast.expr) -> ast.Call:
    place = _on_line(line)
    arguments = [ast.Constant(number, **place), *values]
    return ast.Call(ast.Name(name, ast.Load(), **place), arguments, [], **place)
