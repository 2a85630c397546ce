"""What a diagnosis may look at. Each part is worked out only if one asks for it."""

import ast
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, NamedTuple

from snake_lessons.engine.calls import guarded
from snake_lessons.engine.exercise import Case, Exercise, call
from snake_lessons.engine.own_cases import Version
from snake_lessons.engine.pictures import is_grid
from snake_lessons.engine.repair.draft import Draft, Edit, Watch
from snake_lessons.engine.repair.evaluator import BACKSTOP, Evaluator
from snake_lessons.engine.repair.program import Program
from snake_lessons.engine.repair.search import MadeUpCase, Search, cases_near
from snake_lessons.engine.runner import Failure, try_cases
from snake_lessons.engine.scripts import Script
from snake_lessons.engine.values import plain, same, written
from snake_lessons.locale import Message

MANY_CASES = 15


def has_an_empty_argument(case: Case) -> bool:
    return any(each in ([], (), "") for each in case.arguments.values())


Mistake = Callable[["Evidence"], str | None]  # a diagnosis: its sentence, if it fits


class Additions(NamedTuple):
    """What a course adds to the engine's diagnoses, in the order in which they are asked."""

    plain: Sequence[Mistake] = ()  # causes that are plain to see
    edits: Sequence[Edit] = ()  # likely repairs
    of_its_tasks: Sequence[Mistake] = ()  # for its own exercises, and not for a teacher's
    telling_edits: Sequence[Edit] = ()  # those that count if they only help in the failing case
    late: Sequence[Mistake] = ()  # for when no one edit is a repair
    # Adds to a sentence about a number that is off by one where in the picture that shows.
    locate: Callable[["Evidence", Message], Message] = lambda evidence, sentence: sentence


class Comparison(NamedTuple):
    expected: Any = None
    got: Any = None
    parameter: str = ""  # empty for a result


class Evidence:
    """All that is known about an answer that failed `case`, having passed the ones before it."""

    def __init__(self, exercise: Exercise, namespace: dict[str, Any], failure: Failure) -> None:
        assert failure.case
        self.exercise, self.namespace, self.failure = exercise, namespace, failure
        self.case = case = failure.case
        self.answer = namespace[exercise.name]
        self.additions = (exercise.catalogue.diagnoses or Additions)()
        self.evaluator = Evaluator(exercise, namespace)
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

    @cached_property
    def draft(self) -> Draft:
        """The answer as it stands, watched in the case that it fails."""
        left, self.evaluator.left = self.evaluator.left, sys.maxsize  # it costs what the check did
        draft = Draft(self.evaluator, self.program, self.namespace, self.whole_case)
        self.evaluator.left = left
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
        """Made-up cases, to catch a wrong guess where an exercise has too few of its own."""
        return [] if self.has_many_cases else cases_near(self.exercise, self.cases)

    @property
    def is_cut_short(self) -> bool:
        """Did the judge stop in the middle of a longer trial?"""
        return self.case is not self.whole_case

    @property
    def has_many_cases(self) -> bool:
        """Are there enough to trust a repair? With no arguments, the one case makes many calls."""
        return len(self.cases) >= MANY_CASES or not self.case.arguments

    @cached_property
    def search(self) -> Search:
        return Search(self.evaluator, self.draft, [*self.cases, *self.further_cases])

    @cached_property
    def outcomes(self) -> dict[Case, Failure | None]:
        """What the answer does in every case."""
        return self._outcomes_in(self.cases)

    @cached_property
    def further_outcomes(self) -> dict[Case, Failure | None]:
        return self.outcomes | self._outcomes_in(self.further_cases)

    def _outcomes_in(self, cases: Sequence[Case]) -> dict[Case, Failure | None]:
        found = {}
        for case, failure in zip(cases, self.evaluator.run(self.program.tree, cases), strict=True):
            self.evaluator.charge(0)
            found[case] = failure
        return found

    @cached_property
    def watch_of_all(self) -> Watch:
        return Watch(self.evaluator, self.program, [*self.cases, *self.further_cases])

    def passes(
        self, cases: Iterable[Case] | None = None, model: Callable[..., Any] | None = None
    ) -> bool:
        """Does the answer pass these cases? With `model`, does it behave like that instead?"""
        exercise = replace(self.exercise, model=model) if model else self.exercise
        cases = cases or [self.whole_case, *self.cases]
        try:
            return not any(self.evaluator.run(self.program.tree, cases, exercise=exercise))
        except Exception:  # the model cannot do a case that was made up
            return False

    def has_run(self, line: ast.stmt) -> bool:
        """Did this line run in the failing case? An edited copy of a line has its number."""
        return any(each.lineno == line.lineno for each in self.draft.watch.ran)

    def their_name_for(self, parameter: str) -> str:
        names = zip(self.case.arguments, self.program.parameters(self.program.answer), strict=False)
        return dict(names).get(parameter, parameter)

    def depends_on(self, parameter: str) -> bool:
        """Does the model do something else, when only this argument is different?"""
        exercise, case = self.exercise, self.whole_case
        if isinstance(case, Version) or callable(case.arguments[parameter]):  # it is made afresh
            return True

        def effects(each: Any) -> Any:
            return plain([each.result, each.after | {parameter: None}])

        for other in self.cases[::5]:
            varied = MadeUpCase(case, {parameter: other.arguments.get(parameter)})
            outcome = guarded(partial(call, exercise.model, varied), BACKSTOP)
            if not outcome.fault and not same(
                effects(exercise.expect(case)), effects(outcome.result)
            ):
                return True
        return False

    def model_method_uses(self, method: ast.FunctionDef, parameter: str) -> bool:
        """Is it a method that has run, and whose model takes this parameter too?"""
        code = getattr(getattr(self.exercise.model, method.name, None), "__code__", None)
        is_taken = code and parameter in code.co_varnames[: code.co_argcount]
        return bool(is_taken) and self.has_run(method.body[0])
