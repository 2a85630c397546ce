"""Tries an answer on an exercise's cases, smallest first, and stops at the first failure."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from random import Random
from typing import Any

from snake_lessons.checking.exercise import Case, Exercise, Problem, Trial, call
from snake_lessons.checking.faults import Fault
from snake_lessons.checking.guard import guarded
from snake_lessons.checking.isolation import isolated
from snake_lessons.checking.source import gaps_in, is_unwritten, parse_cell, source_of
from snake_lessons.checking.verdict import Verdict
from snake_lessons.grids import Panel, as_grids, differing_cells

GENERATED_CASES = 40
FURTHER_CASES = 20
DID_NOT_FINISH = "Your function did not finish."
STOPPED = "Your function stopped with an error."


def cases_for(exercise: Exercise, seed: int = 0) -> list[Case]:
    """A notebook uses seed 0. Any other seed adds further cases to those."""
    cases = list(exercise.cases)
    if exercise.generate:
        cases += _generated(exercise.generate, 0, GENERATED_CASES)
        cases += _generated(exercise.generate, seed, FURTHER_CASES) if seed else []
    return sorted(cases, key=Case.size)


@lru_cache(maxsize=256)
def _generated(generate: Callable[[Random], Case], seed: int, count: int) -> list[Case]:
    random = Random(seed)
    return [generate(random) for _ in range(count)]


@dataclass(frozen=True)
class Failure:
    """The first thing that went wrong. A fault has no trial, and a review has no case."""

    case: Case | None
    trial: Trial | None
    problem: Problem
    fault: Fault | None
    printed: str


def judge_answer(exercise: Exercise, namespace: dict[str, Any], seed: int = 0) -> Verdict:
    """Judge whatever `namespace` holds under the exercise's name."""
    return refusal(exercise, namespace) or verdict_on(
        exercise, first_failure(exercise, namespace, seed)
    )


def first_failure(exercise: Exercise, namespace: dict[str, Any], seed: int) -> Failure | None:
    answer = namespace[exercise.name]
    attempts: list[tuple[Case | None, Callable[[], Any]]] = [
        (case, partial(try_case, exercise, case, answer, namespace))
        for case in cases_for(exercise, seed)
    ]
    if review := exercise.review:
        attempts.append((None, lambda: (None, review(answer))))
    with isolated(namespace, answer, seed):
        for case, attempt in attempts:
            outcome = guarded(attempt)
            if outcome.fault:
                message = DID_NOT_FINISH if outcome.fault.endless else STOPPED
                return Failure(case, None, Problem(message), outcome.fault, outcome.printed)
            trial, problem = outcome.result
            if problem:
                return Failure(problem.case or case, trial, problem, problem.fault, outcome.printed)
    return None


def refusal(exercise: Exercise, namespace: dict[str, Any]) -> Verdict | None:
    """Why the answer cannot even be tried, if it cannot."""
    name, opening = exercise.name, f"{exercise.keyword} {exercise.name}"
    if name not in namespace:
        message = f"Python does not know `{name}` yet. Run the cell that starts with `{opening}`."
        return Verdict(name, "not_attempted", message)
    answer = namespace[name]
    if not callable(answer):
        message = (
            f"`{name}` is not a function just now, perhaps because a variable took its name. "
            f"Rename that variable, then run the cell with `{opening}` again."
        )
        return Verdict(name, "failed", message)
    if is_unwritten(answer):
        message = "Write your code in place of the `...`, run that cell, then run this check again."
        if gaps := gaps_in(parse_cell(source_of(answer) or "").body[0]):
            message += f" These methods have no code yet: {', '.join(gaps)}."
        return Verdict(name, "not_attempted", message)
    if exercise.is_still_broken(answer):
        message = (
            "This is still the broken code. Change it, run its cell, then run this check again."
        )
        return Verdict(name, "not_attempted", message)
    parameters = list(inspect.signature(exercise.model).parameters)
    try:
        inspect.signature(answer).bind(*parameters)
    except TypeError:
        message = (
            f"The check calls `{name}({', '.join(parameters)})`, but your function takes a "
            "different number of values. Fix its `def` line."
        )
        if exercise.keyword == "class":
            message = (
                f"The class needs the method `def __init__({', '.join(['self', *parameters])}):`, "
                "with two underscores on each side of init."
            )
        return Verdict(name, "failed", message)
    except ValueError:
        pass  # some built-in functions have no signature; the cases will judge them
    return None


def try_case(
    exercise: Exercise, case: Case, answer: Callable[..., Any], namespace: dict[str, Any]
) -> tuple[Trial, Problem | None]:
    trial = Trial(case, answer, namespace, call(answer, case), call(exercise.model, case))
    return trial, exercise.judge(trial)


def verdict_on(exercise: Exercise, failure: Failure | None) -> Verdict:
    name = exercise.name
    if failure is None:
        return Verdict(name, "passed", "It did the right thing in every case that was tried.")
    case, problem = failure.case, failure.problem
    return Verdict(
        name,
        "failed",
        problem.message,
        case=case.title if case else "",
        call=case.text(name) if case else "",
        panels=_panels(case, problem),
        expected=problem.expected_text,
        got=problem.got_text,
        fault=failure.fault,
        printed=failure.printed,
        mistake=problem.kind,
    )


def _panels(case: Case | None, problem: Problem) -> tuple[Panel, ...]:
    arguments = case.arguments if case else {}
    pointed_at = [arguments["position"]] if "position" in arguments else []
    grids = {
        name: grid
        for name, grid in zip(arguments, as_grids(*arguments.values()), strict=True)
        if grid
    }
    panels = [
        Panel(grids[name], name if len(grids) > 1 else "Before", pointed_at) for name in grids
    ]
    expected, got = problem.expected_grid, problem.got_grid
    marks = differing_cells(expected, got) if expected and got else []
    if expected:
        panels.append(Panel(expected, "Expected", marks))
    if got:
        panels.append(Panel(got, "Yours", marks))
    return tuple(panels)
