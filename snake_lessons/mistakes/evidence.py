"""What a diagnosis may look at, and how it is proved: one small edit makes every case pass.

The edit is never shown. The student is only told its kind and its line.
"""

import ast
import copy
import inspect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import wraps
from time import process_time
from typing import Any, NamedTuple

from snake_lessons.checking.exercise import Case, Exercise
from snake_lessons.checking.limits import is_too_much
from snake_lessons.checking.runner import Failure, try_cases
from snake_lessons.checking.seam import guarded
from snake_lessons.checking.source import defined_in, definition_of, globals_used
from snake_lessons.checking.tracing import Moment, trace_lines
from snake_lessons.locale import Message

# Shares of the limits: for all diagnoses, and for one call, which an edit may make endless.
ALL_GUESSES, ONE_GUESS = 0.6, 0.05
MOST_LINES = 20_000


class OutOfGuesses(Exception):
    """The search for a diagnosis has done all the work that it may."""


class Evidence(NamedTuple):
    """An answer that failed `case`, having passed those before it in `cases`."""

    exercise: Exercise
    namespace: dict[str, Any]
    failure: Failure
    case: Case
    cases: Sequence[Case]
    begun: float  # in processor time

    @property
    def answer(self) -> Any:
        return self.namespace[self.exercise.name]

    @property
    def fault_kind(self) -> str:
        return self.failure.fault.kind if self.failure.fault else ""

    def passes(
        self, cases: Sequence[Case] | None = None, model: Callable[..., Any] | None = None
    ) -> bool:
        """Does the answer pass these cases? With `model`, does it behave like that instead?"""
        if is_too_much(process_time() - self.begun, ALL_GUESSES):
            raise OutOfGuesses
        exercise = replace(self.exercise, model=model) if model else self.exercise
        try:
            return not try_cases(
                exercise, self.namespace, cases or [self.case, *self.cases], ONE_GUESS
            )
        except Exception:  # the model cannot do a case that was made up
            return False

    def last_moment(self) -> Moment | None:
        """The last line that the answer runs in the failing case, and its variables then."""
        code = getattr(inspect.unwrap(self.answer), "__code__", None)
        moments: list[Moment] = []

        def run() -> object:
            return self.case.apply(self.answer, self.case.fresh_arguments())

        outcome = guarded(
            lambda: trace_lines(run, None, moments, lambda each: each is code, MOST_LINES)
        )
        return moments[-1] if moments and not outcome.fault else None


# Given a node, the nodes that might have been meant instead.
Edit = Callable[[Any], Iterator[ast.AST]]


def changed(node: Any, **fields: Any) -> Any:
    twin = copy.copy(node)
    vars(twin).update(fields)
    return twin


def one_line_moved(node: Any) -> Iterator[ast.AST]:
    """A block with one simple statement put somewhere else in it. Nothing goes past a return."""
    if isinstance(node, ast.FunctionDef | ast.For | ast.While):
        end = len(node.body)
        if isinstance(node.body[-1], ast.Return):
            end -= 1
        for old, statement in enumerate(node.body[:end]):
            if isinstance(statement, ast.Assign | ast.AugAssign | ast.Expr):
                rest = [*node.body[:old], *node.body[old + 1 :]]
                for new in sorted(set(range(end)) - {old}):
                    yield changed(node, body=[*rest[:new], statement, *rest[new:]])


def _rebuilt(node: Any, waiting: dict[ast.AST, ast.AST]) -> Any:
    """A copy with nodes replaced. Replacements are searched too, except at their top."""
    if isinstance(node, list):
        return [_rebuilt(each, waiting) for each in node]
    if not waiting or not isinstance(node, ast.AST):
        return node
    node = waiting.pop(node, node)
    return changed(node, **{name: _rebuilt(each, waiting) for name, each in ast.iter_fields(node)})


def variants(tree: ast.AST, edit: Edit, everywhere: bool = False) -> Iterator[tuple[int, Any]]:
    """The tree with one edit, in each possible way, each with its line. Then with all at once."""
    first_choices: dict[ast.AST, ast.AST] = {}
    for node in ast.walk(tree):
        for replacement in edit(node):
            if not isinstance(replacement, ast.FunctionDef | ast.For | ast.While):
                ast.fix_missing_locations(replacement)
            first_choices.setdefault(node, replacement)
            yield getattr(replacement, "lineno", 0), _rebuilt(tree, {node: replacement})
    if everywhere and len(first_choices) > 1:
        first_line = min(getattr(node, "lineno", 0) for node in first_choices)
        yield first_line, _rebuilt(tree, first_choices)


def _own_definitions(evidence: Evidence) -> Iterator[ast.FunctionDef | ast.ClassDef]:
    """The answer, and the helpers of its own that it calls."""
    used = globals_used(evidence.answer)
    helpers = [used[name] for name in used if name not in evidence.exercise.catalogue]
    for each in [evidence.answer, *helpers]:
        if defined_in(evidence.namespace, each) and (found := definition_of(each)):
            yield found[1]


def line_repaired_by(
    evidence: Evidence, *edits: Edit, everywhere: bool = False
) -> dict[str, Any] | None:
    """The `function` and the `line` where one of these edits makes the answer right, or None."""
    namespace = evidence.namespace
    for definition in _own_definitions(evidence):
        original = namespace.get(definition.name)
        try:
            for edit in edits:
                for line, tree in variants(definition, edit, everywhere):
                    if _defines(tree, namespace) and evidence.passes():
                        return {"function": definition.name, "line": line}
        finally:
            namespace[definition.name] = original
    return None


def _defines(definition: ast.stmt, namespace: dict[str, Any]) -> bool:
    module = ast.Module([definition], [])
    return not guarded(lambda: exec(compile(module, "<repair>", "exec"), namespace)).fault


def proved_by_this_edit(edit: Edit) -> Callable[[Evidence], Message | None]:
    """Turns an edit into the diagnosis of the same name."""

    @wraps(edit)
    def recognise(evidence: Evidence) -> Message | None:
        where = line_repaired_by(evidence, edit, everywhere=True)
        return Message(edit.__name__, **where) if where else None

    return recognise
