"""Tries an answer on an exercise's cases, smallest first, and stops at the first failure.

The namespace holds the notebook's global variables, with the student's answer among them. A
fault is an error or an endless loop. A review is a last look at an answer that passes every case.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from snake_lessons.engine.calls import PRINT_LIMIT, Stopped, guarded, isolated
from snake_lessons.engine.exercise import Case, Exercise, Problem, Trial, ask
from snake_lessons.engine.faults import Fault, fault_from_error
from snake_lessons.engine.name_clashes import replacement_of
from snake_lessons.engine.pictures import Panel, differing_cells
from snake_lessons.engine.source import (
    definition_of,
    gaps_in,
    has_no_code,
    parse_cell,
    signature_of,
)
from snake_lessons.engine.values import written
from snake_lessons.engine.verdict import Status, Verdict
from snake_lessons.locale import Message, _

REVIEW_SHARE = 10  # times the usual limits: a review makes several calls, and may trace them


class Failure(NamedTuple):
    """The first thing that went wrong. A crash leaves no `trial`, and a review has no `case`."""

    case: Case | None
    trial: Trial | None
    problem: Problem
    printed: str

    @property
    def fault(self) -> Fault | None:
        return self.problem.fault


def judge_answer(exercise: Exercise, namespace: dict[str, Any], seed: int = 0) -> Verdict:
    """Judge whatever `namespace` holds under the exercise's name."""
    return refusal(exercise, namespace) or verdict_on(
        exercise, first_failure(exercise, namespace, seed)
    )


def refusal(exercise: Exercise, namespace: dict[str, Any]) -> Verdict | None:
    """Return a verdict if the answer is missing, is unwritten or has the wrong parameters."""
    name = exercise.name
    opening = f"{exercise.keyword} {name}"
    if name not in namespace:
        kind = "not_begun" if exercise.is_from_scratch else "not_defined"
        return Verdict(name, "not_attempted", Message(kind, name=name, opening=opening))
    answer = namespace[name]
    if not callable(answer):
        message = Message("not_a_function", name=name, opening=opening)
        return Verdict(name, "failed", replacement_of(name, namespace) or message)
    if (found := definition_of(answer)) and has_no_code(found[1]):
        if gaps := gaps_in(found[1]):
            at_first = [gap for line in parse_cell(exercise.cell).body for gap in gaps_in(line)]
            kind = "methods_left" if len(gaps) < len(at_first) else "methods_not_written"
            message = Message(kind, methods=", ".join(gaps))
            return Verdict(name, "not_attempted", message)
        return Verdict(name, "not_attempted", Message("not_written"))
    if exercise.is_still_broken(answer):
        kind = "still_broken" if exercise.is_to_be_mended else "not_written"
        return Verdict(name, "not_attempted", Message(kind))
    parameters = list(signature_of(exercise.model).parameters)
    try:
        signature_of(answer).bind(*parameters)
    except TypeError:
        if exercise.keyword == "class":
            message = Message("wrong_init", parameters=", ".join(["self", *parameters]))
        else:
            message = Message("wrong_parameters", name=name, parameters=", ".join(parameters))
        return Verdict(name, "failed", message)
    except ValueError:
        pass  # some built-in functions have no signature; the cases will judge them
    return None


def first_failure(exercise: Exercise, namespace: dict[str, Any], seed: int) -> Failure | None:
    """Find the first case that the answer fails, leaving the notebook as it was.

    The seed's extra cases come last, so that a grader first finds whatever the notebook found.
    """
    answer = namespace[exercise.name]
    with isolated(namespace, answer):
        return (
            try_cases(exercise, namespace, exercise.cases_for(0))
            or _review(exercise, answer)
            or try_cases(exercise, namespace, exercise.cases_for(seed) if seed else [])
        )


def try_cases(
    exercise: Exercise, namespace: dict[str, Any], cases: Iterable[Case], share: float = 1
) -> Failure | None:
    """Judge the answer in each case, until one fails."""
    answer = namespace[exercise.name]
    for case in cases:
        expected = exercise.expect(case)
        try:
            trial = Trial(case, answer, namespace, ask(answer, case, share), expected, share)
            problem = exercise.judge(trial)
        except Stopped as stop:
            return Failure(case, None, problem_from(stop.fault), stop.printed)
        except Exception as error:  # the answer gave something so odd that the judge tripped
            return Failure(case, None, problem_from(fault_from_error(error)), "")
        if problem and not case.has_pictures:
            problem = _in_words(problem)
        if problem:
            return Failure(problem.case or case, trial, problem, trial.got.printed)
    return None


def _in_words(problem: Problem) -> Problem:
    """Turn a problem's pictures into texts, for an exercise that has pictures switched off."""
    if problem.got_text is not None or problem.got_grid is None:
        return problem
    expected, got = written(problem.expected_grid), written(problem.got_grid)
    return replace(problem, expected_text=expected, got_text=got)


def _review(exercise: Exercise, answer: Callable[..., Any]) -> Failure | None:
    if not (review := exercise.review):
        return None
    outcome = guarded(lambda: review(answer), REVIEW_SHARE)
    problem = problem_from(outcome.fault) if outcome.fault else outcome.result
    return Failure(None, None, problem, outcome.printed) if problem else None


def problem_from(fault: Fault, case: Case | None = None) -> Problem:
    if fault.is_no_verdict:
        message = Message("not_checked")
    elif fault.endless:
        message = Message("did_not_finish")
    else:
        message = Message("stopped_with_an_error")
    return Problem(message, case=case, fault=fault)


def verdict_on(exercise: Exercise, failure: Failure | None) -> Verdict:
    """Turn a failure, or the lack of one, into the verdict that is shown."""
    name = exercise.name
    if failure is None:
        return Verdict(name, "passed", Message("passed"))
    case, problem = failure.case, failure.problem
    status: Status = "needs_review" if failure.fault and failure.fault.is_no_verdict else "failed"
    return Verdict(
        name,
        status,
        problem.message,
        case=case.title if case else "",
        call=case.text(name) if case else "",
        panels=tuple(_panels(case, problem)) if case and case.has_pictures else (),
        expected=problem.expected_text,
        got=problem.got_text,
        fault=failure.fault,
        printed=failure.printed[:PRINT_LIMIT],
        mistake=problem.kind,
    )


def _panels(case: Case, problem: Problem) -> Iterator[Panel]:
    """Yield the pictures of a failure: the arguments, the expected grid, and the student's."""
    pictures, arguments = case.pictures, case.pictured()
    pairs = zip(arguments, pictures.grids(*arguments.values()), strict=True)
    grids = {name: grid for name, grid in pairs if grid}
    for name, grid in grids.items():
        caption = name if len(grids) > 1 else _("Before")
        yield Panel(grid, caption, pictures.marks(arguments), pictures)
    expected, got = problem.expected_grid, problem.got_grid
    marks = differing_cells(expected, got) if expected and got else []
    captions = problem.captions or (_("Expected"), _("Yours"))
    for side, caption in zip((expected, got), captions, strict=True):
        if side:
            yield Panel(side, caption, marks, pictures)
