"""Names the mistake behind a failed check, or stays silent: a wrong guess is worse than none.

A diagnosis is a function that looks at the `Evidence`, and returns a sentence if it fits. They
are asked in the order of this file, and the first that fits is told. A course adds its own, as
course/mistakes.py does.

Many everyday mistakes, such as a `return` inside a loop, are found in ../repair instead, by an
*edit*: a small change to a copy of the answer. A *repair* is an edit after which every case passes.
To find a diagnosis, look for its words in locale/english.toml, and search for that entry's name.
"""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, redirect_stdout, suppress
from io import StringIO
from typing import Any, NamedTuple

from snake_lessons.engine.calls import isolated
from snake_lessons.engine.diagnosis import crashes, facts, flow, patterns, repairs, slips
from snake_lessons.engine.diagnosis.evidence import Evidence, Mistake, empty_arguments
from snake_lessons.engine.exercise import Exercise
from snake_lessons.engine.limits import no_collection
from snake_lessons.engine.own_cases import Version, in_a_fresh_folder
from snake_lessons.engine.runner import Failure, try_cases
from snake_lessons.engine.scripts import Script
from snake_lessons.locale import Message
from snake_lessons.locale.kinds import kind_of_mistake

# How much work each stage may do, counted in rounds of a loop (see repair/evaluator.py).
SEARCH_BUDGET = 1_500_000
OBSERVING_BUDGET = 500_000
# A diagnosis that runs out of work, or trips over an odd answer, stays silent.
SILENCED: type[Exception] = Exception
# Only these may be shown in place of another failure. The grader treats a missing name or file
# specially, so swapping such an error in or out could change a mark.
_ORDINARY_ERRORS = ("IndexError", "KeyError", "TypeError", "ValueError", "AttributeError")


def _causes(evidence: Evidence) -> list[Mistake]:
    """The first diagnoses to ask: obvious causes, then the course's, then a repair by one edit."""
    added = evidence.additions
    return [
        slips.parameters_swapped,
        crashes.name_reused,
        facts.hides_a_method,
        facts.shared_by_all_objects,
        facts.made_only_once,
        facts.shared_rows,
        slips.slip,
        slips.uncaught_error,
        facts.not_in_place,
        crashes.missing_name,
        repairs.suspect_line,
        *added.plain,
        repairs.likely_repair,
        crashes.telling_error,
        repairs.mismatched_comparison,
        crashes.empty_argument,
        flow.has_no_return,
        flow.ends_in_an_empty_loop,
        facts.plain_fact,
        *([] if evidence.exercise.is_private else added.of_its_tasks),
        repairs.any_repair,
    ]


def _deeper_causes(evidence: Evidence) -> list[Mistake]:
    """The diagnoses to ask if no single edit repairs the answer. The slowest comes last."""
    return [
        slips.hidden_error,
        crashes.object_lacks,
        facts.idle_change,
        crashes.bad_index,
        repairs.telling_edit,
        *evidence.additions.late,
        patterns.wrong_type,
        flow.loop_runs_once,
        flow.loop_never_runs,
        flow.loop_never_ends,
        repairs.partial_repair,
        repairs.first_of_two,
    ]


# These describe what happens, but name no cause. So the task's rule is told beside them.
OBSERVED: list[Mistake] = [
    crashes.any_error,
    flow.no_return,
    flow.one_sided_question,
    facts.unused_value,
    patterns.same_result_always,
    patterns.returns_what_it_was_given,
    patterns.always_off_by,
    patterns.wrong_items,
]
# For a case in which an error may be the right outcome, so that no result is compared.
WITHOUT_A_RESULT: list[Mistake] = [
    crashes.name_reused,
    crashes.missing_name,
    slips.slip,
    slips.catches_its_own_error,
    repairs.suspect_line,
    repairs.likely_repair,
    crashes.telling_error,
    facts.plain_fact,
]
# A test makes up its own values, and may catch what it likes.
_NOT_FOR_A_TEST = (repairs.suspect_line, slips.catches_its_own_error)
OF_A_TEST = [each for each in WITHOUT_A_RESULT if each not in _NOT_FOR_A_TEST]


class Diagnosis(NamedTuple):
    failure: Failure  # the one that the student is to see
    kind: str = ""
    explanation: str = ""
    is_a_cause: bool = False  # false if the explanation only describes what happens
    origins: str = ""  # the values on a failing line, and where each came from


@contextmanager
def _experimenting(exercise: Exercise, namespace: dict[str, Any]) -> Iterator[None]:
    """Make it safe to run the answer, and edited copies of it, many times."""
    with (
        # A teacher's exercise may be about files, and an edited answer may write anywhere.
        in_a_fresh_folder(exercise.catalogue.files) if exercise.is_private else nullcontext(),
        isolated(namespace, namespace[exercise.name]),
        no_collection(),  # in a big notebook, one collection can use up an edit's time limit
        redirect_stdout(StringIO()),  # a class may print as it is made
        warnings.catch_warnings(action="ignore"),  # about edits that the student never made
        suppress(SILENCED, KeyboardInterrupt),  # after the stop button, the verdict still stands
    ):
        yield


def clearest(exercise: Exercise, namespace: dict[str, Any], failure: Failure) -> Failure:
    """Choose the failure to show and to replay, which may be easier to follow than the first."""
    with _experimenting(exercise, namespace):
        evidence = Evidence(exercise, namespace, failure)
        evidence.evaluator.budget = OBSERVING_BUDGET
        return ordinary_failure(evidence) or shortened(exercise, namespace, failure)
    return failure


def diagnose(exercise: Exercise, namespace: dict[str, Any], failure: Failure) -> Diagnosis:
    """Choose the failing case to show, and explain it if any diagnosis fits."""
    failure = clearest(exercise, namespace, failure)
    origins = ""
    with _experimenting(exercise, namespace):
        evidence = Evidence(exercise, namespace, failure)
        if failure.fault:
            origins = crashes.origins(evidence)
        for mistake, explanation in _explanations(evidence):
            if isinstance(explanation, Message) and mistake not in evidence.additions.of_its_tasks:
                kind = kind_of_mistake(explanation)
            else:
                kind = mistake.__name__
            return Diagnosis(failure, kind, explanation, mistake not in OBSERVED, origins)
    return Diagnosis(failure, origins=origins)


def _explanations(evidence: Evidence) -> Iterator[tuple[Mistake, Any]]:
    """Each diagnosis that fits, with its sentence. Every stage has a budget of its own."""
    first = _causes(evidence)
    stages: list[tuple[Sequence[Mistake], int]]
    stages = [([*first, *_deeper_causes(evidence)], SEARCH_BUDGET), (OBSERVED, OBSERVING_BUDGET)]
    if evidence.failure.problem.kind:  # the judge has named it, and only a cause can add to that
        stages = [
            (first, SEARCH_BUDGET),
            ([facts.idle_change, facts.unused_value], OBSERVING_BUDGET),
        ]
    if evidence.whole_case.may_stop:
        is_a_test = isinstance(evidence.whole_case, Version)
        stages = [(OF_A_TEST if is_a_test else WITHOUT_A_RESULT, SEARCH_BUDGET)]
    for mistakes, budget in stages:
        evidence.evaluator.budget = budget
        for mistake in mistakes:
            explanation = None
            with suppress(SILENCED):
                explanation = mistake(evidence)
            if explanation:
                yield mistake, explanation


def ordinary_failure(evidence: Evidence) -> Failure | None:
    """Find a case to show in place of one with an empty list, if half of the others fail too."""
    if not empty_arguments(evidence.case) or evidence.whole_case.may_stop:
        return None
    fault = evidence.failure.fault
    if fault and fault.error not in (*_ORDINARY_ERRORS, "UnboundLocalError"):
        return None
    ordinary = [case for case in evidence.cases if not empty_arguments(case)]
    failures = [failure for case in ordinary if (failure := evidence.outcomes[case])]
    if len(failures) < len(ordinary) / 2:
        return None
    usable = [each for each in failures if not each.fault or each.fault.error in _ORDINARY_ERRORS]
    if not usable or not usable[0].case:
        return None
    # Run the real answer again, since the outcomes came from a copy, whose errors have no lines.
    failure = try_cases(evidence.exercise, evidence.namespace, [usable[0].case])
    return None if failure and failure.fault and failure.fault.is_no_verdict else failure


def shortened(exercise: Exercise, namespace: dict[str, Any], failure: Failure) -> Failure:
    """If the case is a script that tests a class, drop the lines that its failure does not need."""
    script = failure.case
    if not isinstance(script, Script) or (failure.fault and not failure.fault.error):
        return failure

    def fails_alike(lines: list[str]) -> Failure | None:
        with suppress(Exception):  # the model cannot do without the dropped lines, or is private
            new = try_cases(exercise, namespace, [script.with_lines(lines)])
            is_at_the_end = new and getattr(new.case, "lines", []) == lines
            return new if new and is_at_the_end and _error_of(new) == _error_of(failure) else None
        return None

    # Find the shortest beginning that still fails. A gap would change what the later lines do.
    wrong_line = [] if failure.fault else script.lines[-1:]
    for count in range(1, len(script.lines) - len(wrong_line)):
        if shorter := fails_alike([*script.lines[:count], *wrong_line]):
            failure = shorter
            break
    # Then drop the earlier lines that only ask for a value.
    assert isinstance(failure.case, Script)
    lines = failure.case.lines
    needed = [line for line in lines[:-1] if not Script.is_a_question(line)]
    return fails_alike([*needed, lines[-1]]) or failure


def _error_of(failure: Failure) -> object:
    return failure.fault and (failure.fault.summary, failure.fault.lines)
