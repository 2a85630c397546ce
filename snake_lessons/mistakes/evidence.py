"""What a diagnosis may look at, and how a mistake is declared."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from snake_lessons.checking.exercise import Case, Exercise
from snake_lessons.checking.runner import Failure, try_case
from snake_lessons.checking.tracing import Moment, trace_lines


@dataclass(frozen=True)
class Evidence:
    """An answer that failed `case`, having passed those before it in `cases`."""

    exercise: Exercise
    namespace: dict[str, Any]
    failure: Failure
    case: Case
    cases: Sequence[Case]

    @property
    def answer(self) -> Any:
        return self.namespace[self.exercise.name]

    @property
    def error(self) -> str:
        return self.failure.fault.summary if self.failure.fault else ""

    def passes(
        self, cases: Sequence[Case] | None = None, model: Callable[..., Any] | None = None
    ) -> bool:
        """Does the answer pass these cases? With `model`, does it behave like that instead?"""
        exercise = replace(self.exercise, model=model) if model else self.exercise
        try:
            return not any(
                try_case(exercise, case, self.answer, self.namespace)[1]
                for case in cases or [self.case, *self.cases]
            )
        except Exception:
            return False

    def last_moment(self) -> Moment | None:
        """The last line that the answer runs in the failing case, and its variables then."""
        code = getattr(inspect.unwrap(self.answer), "__code__", None)
        arguments = self.case.fresh_arguments().values()
        moments: list[Moment] = []
        try:
            trace_lines(lambda: self.answer(*arguments), None, moments, lambda each: each is code)
        except Exception:
            return None
        return moments[-1] if moments else None


Recogniser = Callable[[Evidence], str | None]


@dataclass(frozen=True)
class Mistake:
    """`recognise` gives the explanation, or None. `example` is a program that triggers it."""

    kind: str
    recognise: Recogniser
    example: str


def mistake(example: str) -> Callable[[Recogniser], Mistake]:
    return lambda recognise: Mistake(recognise.__name__, recognise, example)
