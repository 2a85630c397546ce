"""What a diagnosis may look at. Each part is worked out only if one asks for it."""

import inspect
import random
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from snake_lessons.checking.exercise import Case, Exercise
from snake_lessons.checking.runner import Failure, try_cases
from snake_lessons.checking.scripts import Script
from snake_lessons.checking.seam import guarded
from snake_lessons.checking.tracing import Moment, trace_lines
from snake_lessons.checking.values import same, written
from snake_lessons.game.grids import is_grid
from snake_lessons.mistakes.experiments.bench import Bench
from snake_lessons.mistakes.experiments.draft import Draft
from snake_lessons.mistakes.experiments.neighbours import cases_near
from snake_lessons.mistakes.experiments.program import Program
from snake_lessons.mistakes.experiments.search import Search
from snake_lessons.mistakes.experiments.watching import Watch

MOST_MOMENTS = 2000
MANY_CASES = 15
_OWN_ERRORS = ("IndexError", "KeyError", "TypeError", "ValueError", "AttributeError")


def has_an_empty_argument(case: Case) -> bool:
    return any(each in ([], (), "") for each in case.arguments.values())


class Comparison(NamedTuple):
    expected: Any = None
    got: Any = None
    parameter: str = ""  # empty for a result


class Evidence:
    """An answer that failed `case`, having passed those before it in `cases`."""

    def __init__(
        self, exercise: Exercise, namespace: dict[str, Any], failure: Failure, case: Case
    ) -> None:
        self.exercise, self.namespace, self.failure, self.case = exercise, namespace, failure, case
        self.answer = namespace[exercise.name]
        self.bench = Bench(exercise, namespace)
        self.program = Program.of(exercise.name, namespace, exercise.catalogue)
        # A judge may have cut the case short, and a grader has further cases.
        self.whole_case = failure.trial.case if failure.trial else case
        # A missing `raise` is another mistake, which need not be mended for this one to be.
        cases = (
            each
            for each in exercise.cases_for(0)
            if self.whole_case.may_stop
            or not each.may_stop
            or not try_cases(exercise, namespace, [each])
        )
        self.cases = list(dict.fromkeys([*cases, self.whole_case]))

    @property
    def fault_kind(self) -> str:
        return self.failure.fault.kind if self.failure.fault else ""

    @cached_property
    def draft(self) -> Draft:
        """The answer as it stands, watched in the case that it fails."""
        left, self.bench.left = self.bench.left, sys.maxsize  # it costs what the check did
        draft = Draft(self.bench, self.program, self.namespace, self.whole_case)
        self.bench.left = left
        return draft

    @cached_property
    def compared(self) -> Comparison:
        """What the judge set side by side. Both are None if that was no result and no argument."""
        trial, problem = self.failure.trial, self.failure.problem
        if not trial or problem.fault:
            return Comparison()
        if isinstance(trial.case, Script):
            lines = map(Comparison, trial.expected.result or [], trial.got.result or [])
            return next((each for each in lines if not same(each.expected, each.got)), Comparison())
        candidates = [Comparison(trial.expected.result, trial.got.result)]
        candidates += [
            Comparison(trial.expected.after[n], trial.got.after[n], n) for n in trial.before
        ]
        for each in candidates:
            is_in_words = problem.got_text is not None and problem.got_text in (
                written(each.got),
                each.got,
            )
            is_pictured = is_grid(each.got) and problem.got_grid == each.got
            if (is_in_words or is_pictured) and not same(each.expected, each.got):
                return each
        return Comparison()

    @cached_property
    def further_cases(self) -> list[Case]:
        """Where an exercise has few cases, a wrong guess can pass them all. These catch it."""
        return [] if self.has_many_cases else cases_near(self.exercise, self.cases)

    @property
    def is_cut_short(self) -> bool:
        """Did the judge stop in the middle of a longer trial, such as a game?"""
        return self.case is not self.whole_case

    @property
    def has_many_cases(self) -> bool:
        """With no arguments there is one case, and its judge makes many calls."""
        return len(self.cases) >= MANY_CASES or not self.case.arguments

    @cached_property
    def search(self) -> Search:
        return Search(self.bench, self.draft, [*self.cases, *self.further_cases])

    @cached_property
    def outcomes(self) -> dict[Case, Failure | None]:
        """What the answer does in every case."""
        return self._outcomes_in(self.cases)

    @cached_property
    def further_outcomes(self) -> dict[Case, Failure | None]:
        return self.outcomes | self._outcomes_in(self.further_cases)

    def _outcomes_in(self, cases: Sequence[Case]) -> dict[Case, Failure | None]:
        found = {}
        for case, failure in zip(cases, self.bench.run(self.program.tree, cases), strict=True):
            self.bench.charge(0)
            found[case] = failure
        return found

    @cached_property
    def watch_of_all(self) -> Watch:
        return Watch(self.bench, self.program, [*self.cases, *self.further_cases])

    def of_an_ordinary_case(self) -> "Evidence | None":
        """If this case has an empty argument, and half of those that have none fail as well."""
        ordinary = [case for case in self.cases if not has_an_empty_argument(case)]
        failures = list(filter(None, map(self.outcomes.get, ordinary)))
        if self.case in ordinary or not failures or 2 * len(failures) < len(ordinary):
            return None
        # The grader looks further into a missing name or file, so such a fault must not be added.
        if not failures[0].case or (
            failures[0].fault and failures[0].fault.error not in _OWN_ERRORS
        ):
            return None
        failure = try_cases(self.exercise, self.namespace, [failures[0].case])
        if not failure or not failure.case or (failure.fault and failure.fault.is_no_verdict):
            return None
        return Evidence(self.exercise, self.namespace, failure, failure.case)

    def passes(
        self, cases: Iterable[Case] | None = None, model: Callable[..., Any] | None = None
    ) -> bool:
        """Does the answer pass these cases? With `model`, does it behave like that instead?"""
        exercise = replace(self.exercise, model=model) if model else self.exercise
        cases = cases or [self.whole_case, *self.cases]
        try:
            return not any(self.bench.run(self.program.tree, cases, exercise=exercise))
        except Exception:  # the model cannot do a case that was made up
            return False

    @cached_property
    def moments(self) -> list[Moment]:
        """Each line that the answer runs in the failing case. There are none if it does not end."""
        code = getattr(inspect.unwrap(self.answer), "__code__", None)
        moments: list[Moment] = []

        def run() -> object:
            return self.case.apply(self.answer, self.case.fresh_arguments())

        random.seed(0)
        outcome = guarded(
            lambda: trace_lines(run, None, moments, lambda each: each is code, MOST_MOMENTS)
        )
        return [] if outcome.fault else moments
