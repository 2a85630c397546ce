"""Gets a verdict on every exercise of a notebook, whatever its code does to its process.

With private solutions, a mark is decided first and explained after. What a student is shown comes
from a new process, which is given only what they may see.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from snake_lessons.engine.declared import NotLent, WithOwnLessons
from snake_lessons.engine.exercise import Exercise
from snake_lessons.engine.own_cases import Version
from snake_lessons.engine.verdict import Verdict
from snake_lessons.locale import Message, sentences
from snake_lessons.locale.kinds import KINDS
from snake_lessons.teacher.grade.messages import (
    LONGEST_CODE,
    Job,
    Work,
    text_from,
    verdict_as_data,
    verdict_from,
    words_as_data,
    words_from,
)
from snake_lessons.teacher.grade.running import Lane, Setup, in_lanes
from snake_lessons.teacher.grade.running.decisions import Decision, decide_all

MOST_LISTED = 20
ABOUT_A_HIDDEN_CASE = ("fails_a_hidden_case", "fails_a_hidden_version", "fails_a_part")


@dataclass
class Answer:
    """The verdict on one exercise of a notebook, with the code that was judged."""

    verdict: Verdict
    code: str = ""
    cells: list[int] = field(default_factory=list)  # those that define it, each differently
    helpers: list[str] = field(default_factory=list)  # their own other exercises that it calls
    is_hidden: bool = False  # whether the case that it failed is a hidden one
    wants_patience: bool = True


@dataclass
class Marked:
    answers: dict[str, Answer] = field(default_factory=dict)
    troubles: list[str] = field(default_factory=list)  # code outside the answers that did not run


def marked_as_data(marked: Marked) -> dict[str, Any]:
    answers = {
        name: [verdict_as_data(each.verdict), each.code, each.cells, each.helpers, each.is_hidden]
        for name, each in marked.answers.items()
    }
    return {"answers": answers, "troubles": list(map(words_as_data, marked.troubles))}


def marked_from(data: dict[str, Any]) -> Marked:
    answers = {
        name: Answer(verdict_from(verdict), *rest)
        for name, (verdict, *rest) in data["answers"].items()
    }
    return Marked(answers, list(map(words_from, data["troubles"])))


def mark(lane: Lane, work: Work) -> Marked:
    """Check a notebook in haste. What that leaves in doubt is tried again, with all of it run."""
    names = list(lane.setup.course.catalogue.lessons[work.lesson])
    if not names:  # it has only written questions
        return Marked()
    seed = lane.setup.seed
    marked = _marked(lane, Job(work, names, seed))
    if any(answer.wants_patience for answer in marked.answers.values()):
        again = _marked(lane, Job(work, names, seed, is_patient=True))
        for name, answer in marked.answers.items():
            if answer.wants_patience:
                marked.answers[name] = again.answers[name]
        marked.troubles = again.troubles
    for name, answer in list(marked.answers.items()):
        for part in lane.setup.course.catalogue.parts(name):  # whose cases are not here
            unknown = Verdict(part, "needs_review", Message("part_is_hidden"))
            verdict = unknown if answer.code else replace(answer.verdict, exercise=part)
            marked.answers[part] = Answer(verdict, answer.code)
    return marked


def _marked(lane: Lane, job: Job) -> Marked:
    marked = Marked()

    def hear(reply: dict[str, Any]) -> None:
        match reply:
            case {"troubles": troubles}:
                marked.troubles = list(map(words_from, troubles[:MOST_LISTED]))
            case {"answer": name} if name in job.exercises:
                marked.answers[name] = Answer(
                    verdict_from(reply["verdict"]),
                    text_from(reply["code"], LONGEST_CODE),
                    list(map(int, reply["cells"][:MOST_LISTED])),
                    list(map(text_from, reply["helpers"][:MOST_LISTED])),
                    wants_patience=bool(reply["wants_patience"]),
                )

    for _ in lane.run(job, hear):
        if len(marked.answers) == len(job.exercises):
            break
    message = Message("never_tried")
    for name in job.exercises:
        marked.answers.setdefault(name, Answer(Verdict(name, "needs_review", message)))
    return marked


class Unexplained(NamedTuple):
    """An answer that is right on the examples, and fails a hidden case."""

    work: int
    exercise: str
    part: int  # 0 for the exercise's own cases
    answer: Answer


def mark_all(works: Sequence[Work], setup: Setup) -> list[Marked]:
    """Check each notebook. A teacher's own exercises are decided first, and explained after."""
    course = setup.course
    if not (own := [index for index, work in enumerate(works) if work.lesson in course.private]):
        return in_lanes(mark, works, setup)
    decided = dict(zip(own, decide_all([works[index] for index in own], setup), strict=True))
    marked, unexplained = in_lanes(mark, works, setup), list[Unexplained]()
    for index, decisions in decided.items():
        for name in filter(course.catalogue.is_private, decisions):
            answers = [marked[index].answers[key] for key in [name, *course.catalogue.parts(name)]]
            _explain(course.catalogue[name], answers, decisions)
            for answer in answers:
                answer.is_hidden = answer.verdict.kind in ABOUT_A_HIDDEN_CASE
            if decisions[name].status == "passed" or decisions[name].is_hidden:
                unexplained += [
                    Unexplained(index, name, part, answer)
                    for part, answer in enumerate(answers)
                    if answer.is_hidden
                ]
    for part in {each.part for each in unexplained}:
        found = [each for each in unexplained if each.part == part]
        _look_into_hidden_cases(found, works, _seeing(setup, part))
    return marked


def _explain(exercise: Exercise, answers: list[Answer], decisions: dict[str, Decision]) -> None:
    """Give an exercise's `answers`, its own and then its parts', the verdicts that were decided."""
    own, *parts = answers
    told, is_a_test = own.verdict, isinstance(exercise.cases[0], Version)
    kind = "fails_a_hidden_version" if is_a_test else "fails_a_hidden_case"
    own.verdict = _explained(decisions[exercise.name], told, kind)
    for part in parts:
        decision = decisions[name := part.verdict.exercise]
        # What is wrong on an example need not be why a part fails.
        said = Verdict(name, "passed", "") if decision.status == "failed" else told
        part.verdict = _explained(decision, replace(said, exercise=name), "fails_a_part")


def _explained(decision: Decision, told: Verdict, about_a_hidden_case: str) -> Verdict:
    """Join a decision with what the second process told, which has no say in whether it passed."""
    name, fault = told.exercise, decision.fault
    if decision.status == "passed":
        return Verdict(name, "passed", Message("passed"))
    if decision.status == "needs_review" and told.status != "needs_review":
        kind = "needs_a_module" if fault and fault.kind == "no_such_module" else "no_reply"
        return Verdict(name, "needs_review", Message(kind))
    if told.status != "passed" and not _lacked_a_helper(told):
        return told
    kind = about_a_hidden_case if decision.is_hidden else "fails_an_example"
    how = "did_not_finish" if fault and fault.kind == "endless" else "stopped_with_an_error"
    return Verdict(
        name,
        "failed",
        Message(kind, case=decision.label),
        diagnosis=Message(how) if fault else "",
        case=decision.label,
        got=decision.outcome,  # it is shown only beside an expected result
    )


def _seeing(setup: Setup, part: int) -> Setup:
    """The setup for a process that may see the hidden cases of this part. 0 is the exercise's."""
    course, declared = setup.course, {}
    for lesson, (whole, _) in course.private.items():
        exercises = []
        for data in whole["exercises"]:
            examples = len(course.catalogue[data["name"]].cases)
            hidden = [case for case in data["cases"][examples:] if case.get("part", 0) == part]
            exercises.append(data | {"cases": [*data["cases"][:examples], *hidden]})
        declared[lesson] = whole | {"exercises": exercises}
    return setup._replace(
        course=course._replace(catalogue=WithOwnLessons(course.catalogue, declared))
    )


def _look_into_hidden_cases(found: list[Unexplained], works: Sequence[Work], setup: Setup) -> None:
    """Diagnose failed hidden cases. Only the kind of mistake is taken, for the instructor."""
    indexes = list(dict.fromkeys(each.work for each in found))
    again = dict(zip(indexes, in_lanes(mark, [works[n] for n in indexes], setup), strict=True))
    known = {*sentences(), *KINDS.values()}
    for index, name, _, answer in found:
        told = again[index].answers[name].verdict
        if told.status != "failed" or _lacked_a_helper(told):
            continue
        if setup.course.show_hidden:
            answer.verdict = replace(told, exercise=answer.verdict.exercise)
        elif told.mistake in known:
            answer.verdict = replace(answer.verdict, mistake=told.mistake)


def _lacked_a_helper(told: Verdict) -> bool:
    """Did it fail only for a helper? That is not why, since the teacher's were used to mark."""
    return told.mistake == "wrong_helper" or bool(
        told.fault and told.fault.error == NotLent.__name__
    )
