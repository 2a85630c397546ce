"""What a diagnosis may look at. Each part is worked out only if one asks for it."""

import inspect
import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from snake_lessons.checking.exercise import Case, Exercise
from snake_lessons.checking.runner import Failure
from snake_lessons.checking.seam import guarded
from snake_lessons.checking.tracing import Moment, trace_lines
from snake_lessons.mistakes.bench import Bench
from snake_lessons.mistakes.draft import Draft
from snake_lessons.mistakes.neighbours import cases_near
from snake_lessons.mistakes.program import Program
from snake_lessons.mistakes.search import Search
from snake_lessons.mistakes.watching import Watch

MOST_MOMENTS = 2000
MANY_CASES = 20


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
        self.cases = list(dict.fromkeys([*exercise.cases_for(0), self.whole_case]))

    @property
    def fault_kind(self) -> str:
        return self.failure.fault.kind if self.failure.fault else ""

    @cached_property
    def draft(self) -> Draft:
        """The answer as it stands, watched in the case that it fails."""
        return Draft(self.bench, self.program, self.namespace, self.whole_case)

    @cached_property
    def further_cases(self) -> list[Case]:
        """Where an exercise has few cases, a wrong guess can pass them all. These catch it."""
        return cases_near(self.exercise, self.cases) if len(self.cases) < MANY_CASES else []

    @cached_property
    def search(self) -> Search:
        return Search(self.bench, self.draft, [*self.cases, *self.further_cases])

    @cached_property
    def outcomes(self) -> dict[Case, Failure | None]:
        """What the answer does in every case."""
        return self.outcomes_in(self.cases)

    @cached_property
    def further_outcomes(self) -> dict[Case, Failure | None]:
        return self.outcomes | self.outcomes_in(self.further_cases)

    def outcomes_in(self, cases: Sequence[Case]) -> dict[Case, Failure | None]:
        found = {}
        for case, failure in zip(cases, self.bench.run(self.program.tree, cases), strict=True):
            self.bench.charge(0)
            found[case] = failure
        return found

    @cached_property
    def watch_of_all(self) -> Watch:
        return Watch(self.bench, self.program, [*self.cases, *self.further_cases])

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
