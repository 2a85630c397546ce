"""Gets a verdict on every exercise of a notebook, whatever its code does to its process."""

from dataclasses import dataclass, field, replace
from typing import Any

from snake_lessons.engine.verdict import Verdict
from snake_lessons.locale import Message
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
from snake_lessons.teacher.grade.running.lanes import Lane

MOST_LISTED = 20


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
