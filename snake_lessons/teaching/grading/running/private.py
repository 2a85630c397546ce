"""Marks every notebook. With private solutions, a mark is decided first and explained after.

What a student is shown comes from a new process, which is given only what they may see.
"""

from collections.abc import Sequence
from dataclasses import replace

from snake_lessons.checking.declared import NotLent
from snake_lessons.checking.verdict import Verdict
from snake_lessons.locale import Message, sentences
from snake_lessons.mistakes.kinds import KINDS
from snake_lessons.teaching.grading.messages import Work
from snake_lessons.teaching.grading.running.deciding import Decision, decide_all, with_every_case
from snake_lessons.teaching.grading.running.lanes import Setup, in_lanes
from snake_lessons.teaching.grading.running.marking import Marked, mark


def mark_all(works: Sequence[Work], setup: Setup) -> list[Marked]:
    course = setup.course
    if not (own := [index for index, work in enumerate(works) if work.lesson in course.private]):
        return in_lanes(mark, works, setup)
    decided = dict(zip(own, decide_all([works[index] for index in own], setup), strict=True))
    seeing_all = setup._replace(course=course._replace(catalogue=with_every_case(course)))
    marked = in_lanes(mark, works, seeing_all if course.show_hidden else setup)
    for index, decisions in decided.items():
        for name, decision in decisions.items():
            answer = marked[index].answers[name]
            answer.verdict = _explained(decision, answer.verdict)
    _name_hidden_mistakes(works, marked, seeing_all)
    return marked


def _explained(decision: Decision, told: Verdict) -> Verdict:
    """The second process has the last word on why, and no say in whether it passed."""
    name, fault = told.exercise, decision.fault
    if decision.status == "passed":
        return Verdict(name, "passed", Message("passed"))
    # The mark was decided with the teacher's helpers, so the student's own are not why it failed.
    lacked_a_helper = told.fault and told.fault.error == NotLent.__name__
    lacked_a_helper = lacked_a_helper or told.mistake == "wrong_helper"
    if decision.status == "needs_review" and told.status != "needs_review":
        is_missing = fault and fault.kind == "no_such_module"
        return Verdict(
            name, "needs_review", Message("needs_a_module" if is_missing else "no_reply")
        )
    if told.status != "passed" and not lacked_a_helper:
        return told
    kind = "fails_a_hidden_case" if decision.is_hidden else "fails_an_example"
    how = "did_not_finish" if fault and fault.kind == "endless" else "stopped_with_an_error"
    return Verdict(
        name,
        "failed",
        Message(kind, case=decision.label),
        diagnosis=Message(how) if fault else "",
        case=decision.label,
        got=decision.outcome,  # it is shown only beside an expected result
    )


def _name_hidden_mistakes(works: Sequence[Work], marked: list[Marked], setup: Setup) -> None:
    """For the instructor. Of a process that has seen hidden cases, only the kind is taken."""
    unexplained = {
        index: answers
        for index, each in enumerate(marked)
        if (
            answers := [a for a in each.answers.values() if a.verdict.kind == "fails_a_hidden_case"]
        )
    }
    again = in_lanes(mark, [works[index] for index in unexplained], setup) if unexplained else []
    known = {*sentences(), *KINDS.values()} - {"wrong_helper"}
    for answers, other in zip(unexplained.values(), again, strict=True):
        for answer in answers:
            if (kind := other.answers[answer.verdict.exercise].verdict.mistake) in known:
                answer.verdict = replace(answer.verdict, mistake=kind)
