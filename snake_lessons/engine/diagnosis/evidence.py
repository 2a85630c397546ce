"""What a diagnosis may look at. Each part is worked out only when a diagnosis asks for it.

The `program` is the student's answer as a syntax tree, and the `draft` adds what it did in the
failing case. The `search` tries edits: small changes to a copy, which may repair it.
"""

import ast
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, NamedTuple

from snake_lessons.engine.calls import guarded
from snake_lessons.engine.exercise import Call, Case, Exercise, call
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

MANY_CASES = 15  # with fewer, a wrong edit passes them all too often by luck
CASES_TO_A_SAMPLE = 5  # `depends_on` tries one case in so many


def empty_arguments(case: Case) -> list[str]:
    """Name the arguments that are an empty list, tuple or text."""
    return [name for name, value in case.arguments.items() if value in ([], (), "")]


Mistake = Callable[["Evidence"], str | None]  # a diagnosis: its sentence, if it fits


class Additions(NamedTuple):
    """What a course adds to the engine's diagnoses, in the order in which they are asked."""

    plain: Sequence[Mistake] = ()  # causes that are plain to see
    edits: Sequence[Edit] = ()  # likely repairs
    of_its_tasks: Sequence[Mistake] = ()  # for its own exercises, and not for a teacher's
    telling_edits: Sequence[Edit] = ()  # edits that are told even if they only help a little
    late: Sequence[Mistake] = ()  # for when no one edit is a repair
    # Extends a sentence about an off-by-one mistake, to say where it shows in the picture.
    locate: Callable[["Evidence", Message], Message] = lambda evidence, sentence: sentence


class Comparison(NamedTuple):
    """The two values that differed: the results, or one argument after the call."""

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
        # A judge may show a shorter case than the one that it tried.
        self.whole_case = failure.trial.case if failure.trial else case
        cases = [other for other in exercise.cases_for(0) if not self._lacks_a_raise(other)]
        self.cases = list(dict.fromkeys([*cases, self.whole_case]))  # a grader's may be new

    def _lacks_a_raise(self, case: Case) -> bool:
        """Does the answer also fail this case, which expects an error? That is another mistake."""
        if self.whole_case.may_stop or not case.may_stop:
            return False
        return bool(try_cases(self.exercise, self.namespace, [case]))

    @cached_property
    def draft(self) -> Draft:
        """The answer as it stands, watched in the case that it fails."""
        budget = self.evaluator.budget
        self.evaluator.budget = sys.maxsize  # free, since it is only the check's own call again
        draft = Draft(self.evaluator, self.program, self.namespace, self.whole_case)
        self.evaluator.budget = budget
        return draft

    @cached_property
    def compared(self) -> Comparison:
        """The values that the judge showed side by side, or Nones if it showed something else."""
        trial, problem = self.failure.trial, self.failure.problem
        if not trial or problem.fault:
            return Comparison()
        if isinstance(trial.case, Script):
            lines = map(Comparison, trial.expected.result or [], trial.got.result or [])
            return next((each for each in lines if not same(each.expected, each.got)), Comparison())
        candidates = [Comparison(trial.expected.result, trial.got.result)]
        for name in trial.before:
            candidates.append(Comparison(trial.expected.after[name], trial.got.after[name], name))
        text = problem.got_text
        for pair in candidates:
            is_in_words = text is not None and text in (written(pair.got), pair.got)
            is_pictured = is_grid(pair.got) and problem.got_grid == pair.got
            if (is_in_words or is_pictured) and not same(pair.expected, pair.got):
                return pair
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
        """The answer's failure in each case, or None where it passes."""
        return self._outcomes_in(self.cases)

    @cached_property
    def further_outcomes(self) -> dict[Case, Failure | None]:
        return self.outcomes | self._outcomes_in(self.further_cases)

    def _outcomes_in(self, cases: Sequence[Case]) -> dict[Case, Failure | None]:
        outcomes = {}
        for case, failure in zip(cases, self.evaluator.run(self.program.tree, cases), strict=True):
            self.evaluator.charge(0)  # raises if the budget is spent
            outcomes[case] = failure
        return outcomes

    @cached_property
    def watch_of_all_cases(self) -> Watch:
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

    def students_name_for(self, parameter: str) -> str:
        """What the student calls one of the model's parameters."""
        names = zip(self.case.arguments, self.program.parameters(self.program.answer), strict=False)
        return dict(names).get(parameter, parameter)

    def depends_on(self, parameter: str) -> bool:
        """Does the model do something else, when only this argument is different?"""
        exercise, case = self.exercise, self.whole_case
        if isinstance(case, Version) or callable(case.arguments[parameter]):  # it is made afresh
            return True

        def effects(made: Call) -> Any:
            return plain([made.result, made.after | {parameter: None}])

        for other in self.cases[::CASES_TO_A_SAMPLE]:
            varied = MadeUpCase(case, {parameter: other.arguments.get(parameter)})
            outcome = guarded(partial(call, exercise.model, varied), BACKSTOP)
            if outcome.fault:
                continue
            if not same(effects(exercise.expect(case)), effects(outcome.result)):
                return True
        return False

    def model_method_uses(self, method: ast.FunctionDef, parameter: str) -> bool:
        """Did this method run, and does the model's method of that name take this parameter?"""
        code = getattr(getattr(self.exercise.model, method.name, None), "__code__", None)
        is_taken = code and parameter in code.co_varnames[: code.co_argcount]
        return bool(is_taken) and self.has_run(method.body[0])
