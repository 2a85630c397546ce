"""Every exercise: right answers pass, and nonsense gets a verdict that can be shown."""

import inspect

import pytest

from snake_lessons.checking.runner import judge_answer
from snake_lessons.exercises import EXERCISES
from snake_lessons.views.screen import Screen
from tests.cells import run_cell, verdict_on
from tests.exercises.right_answers import RIGHT

NONSENSE = ["None", "[]", "[[]]", "[1, 2]", "[[None], 3]", "'moved'", "(1.5,)", "Anything()"]


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("name", EXERCISES)
def test_the_solution_passes(name, seed):
    namespace = run_cell(inspect.getsource(EXERCISES[name].model))
    assert judge_answer(EXERCISES[name], namespace, seed).status == "passed"


@pytest.mark.parametrize("name", EXERCISES)
def test_answers_in_other_styles_pass(name):
    assert len(RIGHT[name]) >= 2
    for source in RIGHT[name]:
        verdict = verdict_on(name, source)
        assert verdict.status == "passed", (source, verdict)


@pytest.mark.parametrize("name", EXERCISES)
def test_nonsense_fails_without_breaking_the_check(name, outputs):
    for value in NONSENSE:
        for damage in ("pass", "each.clear()", f"each[:] = [{value}]"):
            verdict = verdict_on(
                name,
                f"""
                class Anything:
                    def __eq__(self, other): return True
                def {name}(*arguments):
                    for each in arguments:
                        if isinstance(each, list): {damage}
                    return {value}
                """,
            )
            assert verdict.status == "failed", (value, damage)
            assert verdict.fault is None or EXERCISES[name].keyword == "class", (value, damage)
    Screen().verdict(verdict, EXERCISES[name], "", instead_of_a_solution=None)
    assert "is not right yet" in outputs[0]["text/html"]


@pytest.mark.parametrize("name", EXERCISES)
def test_there_are_three_hints_and_the_cases_fit_the_signature(name):
    exercise = EXERCISES[name]
    assert len(exercise.hints) == 3
    for case in exercise.cases_for(0) if exercise.keyword == "def" else []:
        assert list(case.arguments) == list(inspect.signature(exercise.model).parameters)
