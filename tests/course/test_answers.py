"""Every exercise: right answers pass, and nonsense gets a verdict that can be shown."""

import inspect
from itertools import cycle, product

import pytest

from snake_lessons.engine.runner import judge_answer
from snake_lessons.notebook.screen import Screen
from tests.cells import EXERCISES, run_cell, verdict_on
from tests.course.right_answers import RIGHT

NONSENSE = ["None", "[]", "[[]]", "[1, 2]", "[[None], 3]", "'moved'", "(1.5,)", "Anything()"]
KINDS = list(product(NONSENSE, ["pass", "each.clear()", "each[:] = [{}]"]))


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


def nonsense(name, value, damage):
    return f"""
        class Anything:
            def __eq__(self, other): return True
        def {name}(*arguments):
            for each in arguments:
                if isinstance(each, list): {damage.format(value)}
            return {value}
        """


@pytest.mark.parametrize("name", EXERCISES)
def test_nonsense_fails_without_breaking_the_check(name):
    for kind in KINDS:
        verdict = judge_answer(EXERCISES[name], run_cell(nonsense(name, *kind)))
        assert verdict.status == "failed", kind
        assert verdict.fault is None or EXERCISES[name].keyword == "class", kind


@pytest.mark.parametrize(("name", "kind"), list(zip(EXERCISES, cycle(KINDS))))
def test_nonsense_is_diagnosed_and_shown(name, kind, outputs, loud_diagnoses):
    """A diagnosis is slow, so the exercises take the kinds of nonsense in turn."""
    verdict = verdict_on(name, nonsense(name, *kind))
    Screen().verdict(verdict, EXERCISES[name], "", instead_of_a_solution=None)
    assert "is not right yet" in outputs[0]["text/html"]


@pytest.mark.parametrize("name", EXERCISES)
def test_there_are_three_hints_and_the_cases_fit_the_signature(name):
    exercise = EXERCISES[name]
    assert len(exercise.hints) == 3
    for case in exercise.cases_for(0) if exercise.keyword == "def" else []:
        assert list(case.arguments) == list(inspect.signature(exercise.model).parameters)
