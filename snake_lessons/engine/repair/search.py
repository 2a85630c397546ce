"""Looks for a repair: one edit, or else two, after which the student's answer passes every case.

An edit is a small change to the answer's syntax tree, and a draft is that tree with a record of its
failing case. The repair is never shown: the student is told only its line and its idea.
"""

import ast
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise, zip_longest
from typing import Any, NamedTuple

from snake_lessons.engine.calls import guarded
from snake_lessons.engine.exercise import Case, Exercise, call
from snake_lessons.engine.pictures import is_grid
from snake_lessons.engine.repair.draft import Change, Draft, Edit, Guess, Worded
from snake_lessons.engine.repair.evaluator import BACKSTOP, Evaluator
from snake_lessons.engine.repair.program import Program, Swaps
from snake_lessons.engine.runner import Failure
from snake_lessons.locale import Message

PRICE_OF_A_NODE = 3  # what the budget is charged for considering one edit at one node
FEWEST_MENDED = 3  # cases that a partial repair must mend; it must also mend a quarter of them
MOST_FIRST_EDITS = 16  # after which a second edit is looked for
DISTANCE_OF_A_CRASH = 1_000_000  # further from right than any wrong result
MOST_CASES = 60  # that are made up
LONGEST_LIST = 20  # items, in an argument from which cases are made up


class Attempt(NamedTuple):
    """One edit of a draft, and how far it got."""

    draft: Draft
    edit: Edit
    change: Change
    passed: int  # cases before its first failure, starting with the draft's own
    case: Case | None  # in which it failed
    failure: Failure | None

    @property
    def tree(self) -> ast.Module:
        return self.draft.program.edited(self.change.swaps)

    @property
    def explanation(self) -> Message:
        kind = self.change.sentence or self.edit.__name__
        return self.draft.program.point_at(self.change.at, kind, **self.change.values)

    @property
    def makes_a_difference(self) -> bool:
        return bool(self.passed) or outline(self.failure) != outline(self.draft.failure)

    @property
    def helps(self) -> bool:
        """Does the draft's case come out right, or nearer to it?"""
        return bool(self.passed) or distance(self.failure) < distance(self.draft.failure)


def outline(failure: Failure | None) -> str:
    """A text that is enough to tell two failures of one case apart."""
    if failure is None:
        return ""
    if failure.fault:
        return failure.fault.summary
    problem = failure.problem
    return repr((problem.message, problem.got_text, problem.got_grid))


def distance(failure: Failure | None) -> int:
    """Measure how wrong an outcome is: 0 for a pass, and more for each difference."""
    if failure is None:
        return 0
    if failure.fault:
        return DISTANCE_OF_A_CRASH
    problem = failure.problem
    rows = zip_longest(problem.expected_grid or [], problem.got_grid or [], fillvalue=())
    cells = sum(one != other for pair in rows for one, other in zip_longest(*pair))
    # Texts are compared by their pairs of neighbouring characters, so one extra shifts nothing.
    expected = Counter(pairwise(f" {problem.expected_text} "))
    got = Counter(pairwise(f" {problem.got_text} "))
    return 1 + cells + (expected - got).total() + (got - expected).total()


def changes(draft: Draft, edit: Edit) -> Iterator[Change]:
    """Yield the edit in each possible place, and then in all at once, for a repeated mistake."""
    first_choices: dict[str, dict[ast.AST, Change]] = defaultdict(dict)
    for node in draft.students_nodes:
        for guess in edit(node, draft):
            change = _as_a_change(node, guess)
            if change.swaps.keys() == {node}:
                first_choices[change.sentence].setdefault(node, change)
            # An expression that never ran cannot matter here. Where a statement stands can.
            if isinstance(node, ast.stmt) or draft.has_run(node):
                yield change
    for alike in first_choices.values():
        if len(alike) > 1:
            [first, *_] = alike.values()
            yield first._replace(swaps={node: each.swaps[node] for node, each in alike.items()})


def _as_a_change(node: ast.AST, guess: Guess) -> Change:
    match guess:
        case Change():
            return guess
        case Worded(replacement, sentence):
            return Change(node, {node: replacement}, sentence)
        case _:
            return Change(node, {node: guess})


class Search:
    """Tries edits of one draft on these cases."""

    def __init__(self, evaluator: Evaluator, draft: Draft, cases: Sequence[Case]) -> None:
        self._evaluator, self._draft, self._cases = evaluator, draft, cases
        self._tried: dict[Edit, list[Attempt]] = {}

    def repair(self, edits: Sequence[Edit]) -> Attempt | None:
        """The first of these edits that makes the answer right."""
        return next((each for each in self.attempts(edits) if not each.failure), None)

    def attempts(self, edits: Sequence[Edit]) -> Iterator[Attempt]:
        """The attempts at these edits. Each is made only once, and none after one that repairs."""
        for edit in edits:
            if edit not in self._tried:
                self._tried[edit] = list(self._attempts(self._draft, [edit]))
            yield from self._tried[edit]

    def two_edits(self, firsts: Sequence[Edit], seconds: Sequence[Edit]) -> list[Attempt]:
        """Find two edits that together repair the answer, from the most promising first edits."""
        for first in _most_promising(list(self.attempts(firsts)))[:MOST_FIRST_EDITS]:
            assert first.case
            draft = Draft(self._evaluator, Program(first.tree), self._draft.namespace, first.case)
            for second in self._attempts(draft, seconds):
                if not second.failure:
                    return [first, second]
        return []

    def partial_repair(self, edits: Sequence[Edit], failing: set[Case]) -> Attempt | None:
        """The edit that mends most of the failing cases, if it spoils no other case."""
        best = None
        needed = max(FEWEST_MENDED, len(failing) // 4)
        working = [case for case in self._cases if case not in failing]
        broken = [case for case in self._cases if case in failing]
        for attempt in self.attempts(edits):
            may_be_harmless = attempt.passed and attempt.case in failing
            if may_be_harmless and not any(self._evaluator.run(attempt.tree, working)):
                mended = list(self._evaluator.run(attempt.tree, broken)).count(None)
                if mended >= needed:
                    best = attempt
                    needed = mended + 1
                if self._evaluator.budget < 0:
                    break
        return best

    def _attempts(self, draft: Draft, edits: Sequence[Edit]) -> Iterator[Attempt]:
        if not draft.failure:
            return
        for edit in edits:
            self._evaluator.charge(PRICE_OF_A_NODE * len(draft.program.nodes))
            tried: list[Attempt] = []
            for change in changes(draft, edit):
                tree = draft.program.edited(change.swaps)
                attempt = Attempt(draft, edit, change, *self._first_failure(draft, tree))
                yield _pointing_where_it_helps(attempt, tried)
                if not attempt.failure:
                    return
                tried.append(attempt)

    def _first_failure(
        self, draft: Draft, tree: ast.Module
    ) -> tuple[int, Case | None, Failure | None]:
        """Run an edited tree. Return how many cases passed, the next case, and its failure."""
        cases = [draft.case, *(case for case in self._cases if case is not draft.case)]
        for index, failure in enumerate(self._evaluator.run(tree, cases, draft.rounds)):
            has_raised = failure and failure.fault and failure.fault.error
            if failure and not (has_raised and isinstance(cases[index], MadeUpCase)):
                return index, cases[index], failure._replace(trial=None)  # to save memory
        return len(cases), None, None


def _is_part_of(some: Swaps, swaps: Swaps) -> bool:
    return len(some) < len(swaps) and all(swaps.get(node) is some[node] for node in some)


def _pointing_where_it_helps(attempt: Attempt, tried: list[Attempt]) -> Attempt:
    """For an edit that was made in several places, point at one where it mattered."""
    swaps = attempt.change.swaps
    parts = [each for each in tried if _is_part_of(each.change.swaps, swaps)]
    parts = [each for each in parts if each.makes_a_difference]
    if not parts:
        return attempt
    best = max(parts, key=lambda each: each.helps)
    return attempt._replace(change=best.change._replace(swaps=swaps))


def _most_promising(attempts: list[Attempt]) -> list[Attempt]:
    """Sort attempts by how far they got. Of those that come out alike, only one goes early."""
    attempts = [each for each in attempts if each.makes_a_difference]
    seen: Counter[object] = Counter()
    ranked = []
    for attempt in attempts:
        outcome = (attempt.passed, outline(attempt.failure))
        rank = (not attempt.helps, seen[outcome], -attempt.passed, distance(attempt.failure))
        ranked.append((rank, attempt))
        seen[outcome] += 1
    return [attempt for _, attempt in sorted(ranked, key=lambda pair: pair[0])]


class MadeUpCase(Case):
    """A real case with some arguments changed.

    It may break a promise of the task, such as "never empty", so an error in it proves nothing.
    """

    def __init__(self, real: Case, changes: dict[str, Any]) -> None:
        self.title, self.pictures = real.title, real.pictures
        self.arguments = real.arguments | changes


def is_a_sequence(value: object) -> bool:
    return type(value) in (list, tuple) and not is_grid(value)


def _parts_of(value: Any) -> Iterator[Any]:
    """Shorter versions of a list. They stay sorted, or free of repeats, as a task may promise."""
    if type(value) is dict:
        yield from map(dict, _parts_of(list(value.items())))
    elif (type(value) is str or is_a_sequence(value)) and 1 < len(value) <= LONGEST_LIST:
        for index in range(len(value)):
            yield value[:index] + value[index + 1 :]
            yield value[: index + 1]
            yield value[index:]


def _items_like(value: Any, others: Iterable[Any]) -> Iterator[Any]:
    """Other values to search for, taken from the lists that are searched."""
    if type(value) not in (int, str):
        return
    for other in filter(is_a_sequence, others):
        for item in other[:LONGEST_LIST]:
            parts = item if type(item) is tuple else [item]
            yield from (part for part in parts if type(part) is type(value))


def _values_near(case: Case, name: str, cases: Sequence[Case]) -> Iterator[Any]:
    """Yield other values that one argument of a case might have had."""
    value = case.arguments[name]
    usual = [other.arguments.get(name) for other in cases]
    yield from _items_like(value, case.arguments.values())
    is_a_choice = type(value) is str and (usual.count(value) > 1 or len(case.arguments) > 1)
    if not is_a_choice:  # a part of a word such as "left" would be no valid argument
        yield from _parts_of(value)
    if is_a_sequence(value) and not all(map(_is_in_order, usual)):
        yield from _parts_of(value[::-1])


def _is_in_order(items: Any) -> bool:
    try:
        return list(items) in (sorted(items), sorted(items, reverse=True))
    except TypeError:
        return False


def cases_near(exercise: Exercise, cases: Sequence[Case]) -> list[Case]:
    """Make up cases that differ from a real one in one argument, and that the model can do.

    They can show that an edit is no repair. They never decide whether a student passes.
    """
    near: dict[str, Case] = {}
    for case in cases:
        for name in case.arguments:
            for other in _values_near(case, name, cases):
                made_up = MadeUpCase(case, {name: other})
                near[repr(made_up.arguments)] = made_up
    chosen = random.Random(0).sample(list(near.values()), min(len(near), MOST_CASES))
    model = exercise.model
    return [case for case in chosen if not guarded(partial(call, model, case), BACKSTOP).fault]
