"""What a diagnosis may look at, and try."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from time import process_time
from typing import Any

from snake_lessons.checking.exercise import Case, Exercise
from snake_lessons.checking.limits import is_too_much
from snake_lessons.checking.runner import Failure, try_cases
from snake_lessons.checking.seam import guarded
from snake_lessons.checking.tracing import Moment, trace_lines

# Shares of the limits: for all diagnoses, and for one call, which an edit may make endless.
ALL_GUESSES, ONE_GUESS = 0.6, 0.05
MOST_LINES = 20_000


class OutOfGuesses(Exception):
    """The search for a diagnosis has done all the work that it may."""


@dataclass(frozen=True)
class Evidence:
    """An answer that failed `case`, having passed those before it in `cases`."""

    exercise: Exercise
    namespace: dict[str, Any]
    failure: Failure
    case: Case
    cases: Sequence[Case]
    begun: float = field(default_factory=process_time)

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
