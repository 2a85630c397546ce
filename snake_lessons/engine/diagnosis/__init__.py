"""Names the mistake behind a failed check, or stays silent: a wrong guess is worse than none.

A diagnosis is a function that looks at the `Evidence`, and returns a sentence if it fits. They
are asked in the order of this file, and the first that fits is told. To change one's words, see
locale/english.toml. A course adds its own, as course/mistakes.py does.
"""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, redirect_stdout, suppress
from io import StringIO
from typing import Any, NamedTuple

from snake_lessons.engine.calls import isolated
from snake_lessons.engine.diagnosis import crashes, facts, flow, patterns, repairs, slips
from snake_lessons.engine.diagnosis.evidence import Evidence, Mistake, has_an_empty_argument
from snake_lessons.engine.exercise import Exercise
from snake_lessons.engine.limits import no_collection
from snake_lessons.engine.own_cases import in_a_fresh_folder
from snake_lessons.engine.runner import Failure, try_cases
from snake_lessons.engine.scripts import Script
from snake_lessons.locale import Message
from snake_lessons.locale.kinds import kind_of_mistake

SEARCH_BUDGET, OBSERVING_BUDGET = 1_500_000, 500_000  # in rounds of a loop
# A diagnosis that runs out of work, or trips over an odd answer, stays silent.
SILENCED: type[Exception] = Exception
# The grader looks further into a missing name or file, so such a fault must not be brought in.
_OWN_ERRORS = ("IndexError", "KeyError", "TypeError", "ValueError", "AttributeError")


def _causes(evidence: Evidence) -> list[Mistake]:
    """The causes that are plain to see, then those of the course's tasks, then any one edit."""
    added = evidence.additions
    return [
        crashes.name_reused,
        facts.hides_a_method,
        facts.shared_by_all_objects,
        facts.made_only_once,
        facts.shared_rows,
        slips.slip,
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
    """What is certain without a repair of one edit, and last the long search for two."""
    return [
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


# These are true, but name no cause. So the task's rule is told beside them.
OBSERVED: list[Mistake] = [
    crashes.any_error,
    flow.no_return,
    flow.one_sided_question,
    facts.unused_value,
    patterns.same_result_always,
    patterns.always_off_by,
    patterns.wrong_items,
]
WITHOUT_A_RESULT: list[Mistake] = [
    crashes.name_reused,
    crashes.missing_name,
    slips.slip,
    repairs.suspect_line,
    repairs.likely_repair,
    crashes.telling_error,
    facts.plain_fact,
]


class Diagnosis(NamedTuple):
    failure: Failure  # the one that the student is to see
    kind: str = ""
    explanation: str = ""
    is_a_cause: bool = False
    origins: str = ""


@contextmanager
def _experimenting(exercise: Exercise, namespace: dict[str, Any]) -> Iterator[None]:
    """Make it safe to run the answer, and edited copies of it, many times."""
    with (
        # A teacher's exercise may be about files, and an edited answer may write anywhere.
        in_a_fresh_folder(exercise.catalogue.files) if exercise.is_private else nullcontext(),
        isolated(namespace, namespace[exercise.name]),
        no_collection(),  # one sweep of a big notebook can take longer than a guess may
        redirect_stdout(StringIO()),  # a class may print as it is made
        warnings.catch_warnings(action="ignore"),  # about edits that the student never made
        suppress(SILENCED, KeyboardInterrupt),  # after the stop button, the verdict still stands
    ):
        yield


def clearest(exercise: Exercise, namespace: dict[str, Any], failure: Failure) -> Failure:
    """The failure to show and to replay, in place of the first."""
    with _experimenting(exercise, namespace):
        evidence = Evidence(exercise, namespace, failure)
        evidence.evaluator.left = OBSERVING_BUDGET
        return ordinary_failure(evidence) or shortened(exercise, namespace, failure)
    return failure


def diagnose(exercise: Exercise, namespace: dict[str, Any], failure: Failure) -> Diagnosis:
    """Choose the failing case to show, and explain it if any diagnosis fits."""
    found = Diagnosis(failure := clearest(exercise, namespace, failure))
    with _experimenting(exercise, namespace):
        evidence = Evidence(exercise, namespace, failure)
        found = found._replace(origins=crashes.origins(evidence) if failure.fault else "")
        for mistake, explanation in _explanations(evidence):
            is_the_courses = mistake in evidence.additions.of_its_tasks
            has_no_kind = not isinstance(explanation, Message)
            kind = (
                mistake.__name__ if is_the_courses or has_no_kind else kind_of_mistake(explanation)
            )
            return Diagnosis(failure, kind, explanation, mistake not in OBSERVED, found.origins)
    return found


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
    if evidence.whole_case.may_stop:  # no result is compared, and an error may be the right thing
        stages = [(WITHOUT_A_RESULT, SEARCH_BUDGET)]
    for mistakes, budget in stages:
        evidence.evaluator.left = budget
        for mistake in mistakes:
            explanation = None
            with suppress(SILENCED):
                explanation = mistake(evidence)
            if explanation:
                yield mistake, explanation


def ordinary_failure(evidence: Evidence) -> Failure | None:
    """A failing case to show in place of an empty list, if at least half of the others fail too."""
    if not has_an_empty_argument(evidence.case) or evidence.whole_case.may_stop:
        return None
    if (fault := evidence.failure.fault) and fault.error not in (*_OWN_ERRORS, "UnboundLocalError"):
        return None
    ordinary = [case for case in evidence.cases if not has_an_empty_argument(case)]
    failures = list(filter(None, map(evidence.outcomes.get, ordinary)))
    if 2 * len(failures) < len(ordinary):
        return None
    usable = [each for each in failures if not each.fault or each.fault.error in _OWN_ERRORS]
    cases = [each.case for each in usable[:1] if each.case]
    failure = try_cases(evidence.exercise, evidence.namespace, cases)
    return None if failure and failure.fault and failure.fault.is_no_verdict else failure


def shortened(exercise: Exercise, namespace: dict[str, Any], failure: Failure) -> Failure:
    """The failure of a class's script, without the lines that it does not need."""
    script = failure.case
    if not isinstance(script, Script) or (failure.fault and not failure.fault.error):
        return failure

    def fails_alike(lines: list[str]) -> Failure | None:
        with suppress(Exception):  # the model cannot do without those lines, or is private
            found = try_cases(exercise, namespace, [script.with_lines(lines)])
            is_whole = found and getattr(found.case, "lines", []) == lines
            return found if found and is_whole and _error_of(found) == _error_of(failure) else None
        return None

    # Only its end is cut, since a move that is left out would make the later ones jump.
    lines, last = script.lines, [] if failure.fault else script.lines[-1:]
    tries = ([*lines[:count], *last] for count in range(1, len(lines) - len(last)))
    failure = next(filter(None, map(fails_alike, tries)), failure)
    assert isinstance(failure.case, Script)
    lines = failure.case.lines
    needed = [line for line in lines[:-1] if not Script.is_a_question(line)]
    return fails_alike([*needed, lines[-1]]) or failure


def _error_of(failure: Failure) -> object:
    return failure.fault and (failure.fault.summary, failure.fault.lines)
