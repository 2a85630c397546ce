"""A result that never comes back."""

import ast
from typing import Any

from snake_lessons.checking.judges import by_changes
from snake_lessons.locale import Message
from snake_lessons.mistakes.evidence import Evidence
from snake_lessons.mistakes.experiments.syntax import (
    LOOPS,
    contains,
    names_in,
)


def _gives_none(evidence: Evidence) -> bool:
    trial = evidence.failure.trial
    if not trial or evidence.exercise.judge is by_changes or evidence.exercise.keyword == "class":
        return False
    return (
        trial.got.result is None
        and trial.expected.result is not None
        and not evidence.compared.parameter
    )


def _last_statement(evidence: Evidence) -> Any:
    """Of the answer itself, and not of a helper."""
    program, lines = evidence.program, reversed(evidence.draft.watch.path)
    return next((line for line in lines if program.function_of(line) is program.answer), None)


def has_no_return(evidence: Evidence) -> Message | None:
    answer, printed = evidence.program.answer, evidence.failure.printed.strip()
    if not _gives_none(evidence):
        return None
    if printed and printed == str(evidence.compared.expected).strip():
        return Message("prints_the_result")
    last = _last_statement(evidence)
    if isinstance(last, ast.Return) and not last.value:
        return evidence.program.point_at(last, "bare_return")
    if not answer or contains(answer, ast.Return):
        return None
    ends_by_printing = (
        printed and isinstance(last, ast.Expr) and {"print", "show"} & {*names_in(last)}
    )
    return Message("prints_the_result" if ends_by_printing else "has_no_return")


def ends_in_an_empty_loop(evidence: Evidence) -> Message | None:
    last = _last_statement(evidence) if _gives_none(evidence) else None
    if isinstance(last, ast.For) and not evidence.draft.has_run(last.body[0]):
        for name, value in evidence.case.arguments.items():
            if value in ([], (), ""):
                return evidence.program.point_at(last, "ends_in_an_empty_loop", name=name)
    return None


def no_return(evidence: Evidence) -> Message | None:
    program, last = evidence.program, _last_statement(evidence)
    if not last or not _gives_none(evidence):
        return None
    if isinstance(last, ast.Return):
        return program.point_at(last, "returns_none")
    if isinstance(last, ast.Pass):
        return program.point_at(last, "not_written_yet")
    if evidence.compared.expected is False:
        return Message("none_for_false")
    loops = [each for each in program.around(last) if isinstance(each, LOOPS)]
    if loops and not isinstance(last, ast.Break):
        return program.point_at(loops[-1], "no_return_after_the_loop")
    return Message("no_return")
