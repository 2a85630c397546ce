"""Judges each answer that a notebook's code has left behind, with the notebook's own checker."""

import builtins
import linecache
import re
from dataclasses import replace
from typing import Any

from snake_lessons.checking.exercise import Exercise
from snake_lessons.checking.runner import cases_for, first_failure, judge_answer
from snake_lessons.checking.source import defined_in, functions_in, globals_used, is_unwritten
from snake_lessons.checking.verdict import Verdict
from snake_lessons.exercises import EXERCISES, LESSON_OF, LESSONS
from snake_lessons.grading.inside.kit import Kit
from snake_lessons.grading.inside.program import (
    Program,
    Send,
    Spoilt,
    defines,
    run_notebook,
    spoils,
)
from snake_lessons.grading.messages import Job, verdict_as_data
from snake_lessons.mistakes import assess
from snake_lessons.mistakes.names import misspelling

LONGEST_CODE = 20_000


def prepare(lesson: str, seed: int) -> None:
    """Make the cases before any student's code can meddle with `random`."""
    for exercise in LESSONS[lesson]:
        cases_for(exercise, seed)


def examine(job: Job, send: Send) -> None:
    prepare(job.lesson, job.seed)
    kit, program = run_notebook(job, send)
    for name in job.exercises:
        send(exercise=name)
        send(code=_code_of(name, program), flags=_flags(name, program))
        verdict = _fairest_verdict(EXERCISES[name], program, kit, job, send)
        send(verdict=verdict_as_data(verdict), helpers=_own_exercises_used(name, program))
        if spoils(verdict.fault):
            raise Spoilt


def _fairest_verdict(
    exercise: Exercise, program: Program, kit: Kit, job: Job, send: Send
) -> Verdict:
    """A later cell may reuse a name that the answer needs, as in `sum = 0` or `for step in`."""
    verdict = _verdict(exercise, program, kit, job, send)
    namespace, then = program.namespace, program.as_written.get(exercise.name)
    if verdict.status == "passed" or spoils(verdict.fault) or not then:
        return verdict
    now = dict(namespace)
    used = [exercise.name, *globals_used(then[exercise.name])]
    reused = [
        name for name in used if not callable(now.get(name)) and now.get(name) is not then.get(name)
    ]
    if not reused:
        return verdict
    for name in reused:
        if name in then:
            namespace[name] = then[name]
        elif hasattr(builtins, name):
            del namespace[name]
    send(code=_code_of(exercise.name, program), flags=_flags(exercise.name, program))
    earlier = _verdict(exercise, program, kit, job, send)
    namespace.update(now)
    return earlier if earlier.status == "passed" or exercise.name in reused else verdict


def _verdict(exercise: Exercise, program: Program, kit: Kit, job: Job, send: Send) -> Verdict:
    name, namespace = exercise.name, program.namespace
    if not _is_attempted(name, program):
        return _why_there_is_none(name, program, job)
    kit.on_loan, kit.refused = _may_borrow(name, program), ""
    theirs = dict(namespace)
    helpers = _own_exercises_used(name, program)
    # The kit's helpers stand in, so that a mistake in one of theirs is not counted twice.
    namespace.update(
        {
            other: kit.answers[other]
            for other in kit.on_loan
            if other in helpers or LESSON_OF[other] == job.lesson
        }
    )
    verdict = assess(exercise, namespace, job.seed)
    for added in namespace.keys() - theirs.keys():
        del namespace[added]
    namespace.update(theirs)
    if verdict.status != "passed" and helpers and not spoils(verdict.fault):
        # It may depend on something extra that their own helper does, and passed at home.
        send(verdict=verdict_as_data(verdict), helpers=[])
        if (at_home := judge_answer(exercise, namespace, job.seed)).status == "passed":
            verdict = at_home
    if verdict.status == "passed":
        if first_failure(exercise, {name: lambda *arguments: ...}, job.seed):  # a control
            return verdict
        return Verdict(name, "failed", "The notebook's code has changed the checker itself.")
    if kit.refused:
        message = f"It hands the work to the kit's own `{kit.refused}`, so it earns nothing."
        return Verdict(name, "failed", message, mistake="borrowed_answer")
    missing = re.match(r"NameError: name '(\w+)'", verdict.fault.summary) if verdict.fault else None
    if missing and (trouble := program.trouble_with(missing[1])):
        return replace(verdict, mistake="did_not_run", diagnosis=trouble[1])
    return verdict


def _is_attempted(name: str, program: Program) -> bool:
    answer = program.namespace.get(name)
    is_as_given = is_unwritten(answer) or EXERCISES[name].is_still_broken(answer)
    return name in program.namespace and not is_as_given


def _may_borrow(name: str, program: Program) -> set[str]:
    """Earlier exercises, and later ones that the student wrote and that do not rest on this one."""
    order = list(EXERCISES)
    later = {
        other
        for other in order[order.index(name) + 1 :]
        if LESSON_OF[other] == LESSON_OF[name]
        and other in _own_exercises_used(name, program)
        and _is_attempted(other, program)
        and name not in globals_used(program.namespace[other])
        and not _model_uses(other, name)
    }
    return {*order[: order.index(name)], *later}


def _model_uses(user: str, name: str) -> bool:
    code = getattr(EXERCISES[user].model, "__code__", None)
    used = [each for each in (code.co_names if code else ()) if each in EXERCISES]
    return name in used or any(_model_uses(each, name) for each in used if each != user)


def _own_exercises_used(name: str, program: Program) -> list[str]:
    used = globals_used(program.namespace.get(name))
    return [
        other
        for other in EXERCISES
        if other != name and defined_in(program.namespace, used.get(other))
    ]


def _why_there_is_none(name: str, program: Program, job: Job) -> Verdict:
    if trouble := program.trouble_with(name):
        return Verdict(name, "failed", trouble[1], mistake="did_not_run")
    for number, text in job.code_in_prose:
        if defines(name, text):
            message = (
                f"`{name}` is typed in cell {number}, which is a Markdown or raw cell, so Python "
                "never ran it. Change that cell's type to Code."
            )
            return Verdict(name, "not_attempted", message, mistake="typed_as_text")
    if explanation := misspelling(name, program.namespace):
        return Verdict(name, "not_attempted", explanation, mistake="misspelt_name")
    if name in program.namespace:
        return Verdict(name, "not_attempted", "The code that it asks for is not written yet.")
    return Verdict(name, "not_attempted", f"No cell defines `{name}`.")


def _code_of(name: str, program: Program) -> str:
    """Whole cells, so that the line numbers in a message fit: the answer's, then its helpers'."""
    answer: Any = program.namespace.get(name)
    if not _is_attempted(name, program):
        return (program.trouble_with(name) or [""])[0][:LONGEST_CODE]
    helpers = [each for other, each in globals_used(answer).items() if other not in EXERCISES]
    cells = [
        "".join(linecache.getlines(function.__code__.co_filename)).rstrip()
        for each in [answer, *helpers]
        for function in functions_in(each)
        if function.__globals__ is program.namespace
    ]
    return "\f".join(dict.fromkeys(cells))[:LONGEST_CODE]


def _flags(name: str, program: Program) -> list[str]:
    cells = sorted(program.versions[name].values())
    if len(cells) < 2:
        return []
    places = ", ".join(map(str, cells[:20]))
    return [f"`{name}` is defined more than once, differently (cells {places}). The last counts."]
