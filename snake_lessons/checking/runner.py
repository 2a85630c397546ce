"""Tries an answer on an exercise's cases, smallest first, and stops at the first failure."""

import inspect
from collections.abc import Callable
from functools import partial
from random import Random
from typing import Any

from snake_lessons.checking.exercise import Case, Exercise, Problem, Trial, call
from snake_lessons.checking.guard import Outcome, guarded
from snake_lessons.checking.isolation import isolated
from snake_lessons.checking.source import is_unwritten
from snake_lessons.checking.values import written
from snake_lessons.checking.verdict import Verdict
from snake_lessons.grids import Panel, as_grids, differing_cells, is_blocks, is_grid

GENERATED_CASES = 40


def cases_for(exercise: Exercise, seed: int = 0) -> list[Case]:
    random = Random(seed)
    generate = exercise.generate
    generated = [generate(random) for _ in range(GENERATED_CASES)] if generate else []
    return sorted([*exercise.cases, *generated], key=Case.size)


def judge_answer(exercise: Exercise, namespace: dict[str, Any], seed: int = 0) -> Verdict:
    """Judge whatever `namespace` holds under the exercise's name."""
    name = exercise.name
    if refusal := _cannot_try(exercise, namespace):
        return refusal
    answer, cases = namespace[name], cases_for(exercise, seed)
    with isolated(namespace, answer, seed):
        for case in cases:
            outcome = guarded(partial(_try_case, exercise, case, answer, namespace))
            if outcome.fault or outcome.result:
                return _failure(name, case, outcome)
        if exercise.review:
            outcome = guarded(partial(exercise.review, answer))
            if outcome.fault or outcome.result:
                return _failure(name, None, outcome)
    return Verdict(name, "passed", "It did the right thing in every case that was tried.")


def _cannot_try(exercise: Exercise, namespace: dict[str, Any]) -> Verdict | None:
    name = exercise.name
    if name not in namespace:
        message = f"Python does not know `{name}` yet. Run the cell that starts with `def {name}`."
        return Verdict(name, "not_attempted", message)
    answer = namespace[name]
    if not callable(answer):
        message = (
            f"`{name}` is not a function just now, perhaps because a variable took its name. "
            f"Rename that variable, then run the cell with `def {name}` again."
        )
        return Verdict(name, "failed", message)
    if is_unwritten(answer):
        message = "Write your code in place of the `...`, run that cell, then run this check again."
        return Verdict(name, "not_attempted", message)
    parameters = list(inspect.signature(exercise.model).parameters)
    try:
        inspect.signature(answer).bind(*parameters)
    except TypeError:
        message = (
            f"The check calls `{name}({', '.join(parameters)})`, but your function takes a "
            "different number of values. Fix its `def` line."
        )
        return Verdict(name, "failed", message)
    except ValueError:
        pass  # some built-in functions have no signature; the cases will judge them
    return None


def _try_case(
    exercise: Exercise, case: Case, answer: Callable[..., Any], namespace: dict[str, Any]
) -> Problem | None:
    got = call(answer, case)
    return exercise.judge(Trial(case, answer, namespace, got, call(exercise.model, case)))


def _failure(name: str, case: Case | None, outcome: Outcome) -> Verdict:
    problem: Problem
    if outcome.fault and outcome.fault.endless:
        problem = Problem("Your function did not finish.")
    elif outcome.fault:
        problem = Problem("Your function stopped with an error.")
    else:
        problem = outcome.result
    return Verdict(
        name,
        "failed",
        problem.message,
        case=case.title if case else "",
        call=_call_text(name, case) if case else "",
        panels=_panels(case, problem),
        expected=problem.expected_text,
        got=problem.got_text,
        fault=outcome.fault,
        printed=outcome.printed,
    )


def _call_text(name: str, case: Case) -> str:
    arguments = (
        parameter if callable(value) or is_grid(value) or is_blocks(value) else written(value, 160)
        for parameter, value in case.arguments.items()
    )
    return f"{name}({', '.join(arguments)})"


def _panels(case: Case | None, problem: Problem) -> tuple[Panel, ...]:
    arguments = case.arguments if case else {}
    pointed_at = [arguments["position"]] if "position" in arguments else []
    panels = [Panel(grid, "Before", pointed_at) for grid in as_grids(*arguments.values()) if grid]
    expected, got = problem.expected_grid, problem.got_grid
    marks = differing_cells(expected, got) if expected and got else []
    if expected:
        panels.append(Panel(expected, "Expected", marks))
    if got:
        panels.append(Panel(got, "Yours", marks))
    return tuple(panels)
