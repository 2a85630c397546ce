"""Gets a verdict on every exercise of a notebook, whatever its code does to its process."""

from dataclasses import dataclass, field, replace
from typing import Any

from snake_lessons.checking.verdict import Verdict
from snake_lessons.exercises import LESSONS
from snake_lessons.grading.inside.examine import LONGEST_CODE
from snake_lessons.grading.intake.batch import Work
from snake_lessons.grading.messages import Job, text_from, verdict_from
from snake_lessons.grading.running.lanes import MOST_PROCESSES, Lane

PER_EXERCISE = 10  # seconds


@dataclass
class Answer:
    verdict: Verdict
    code: str = ""
    flags: list[str] = field(default_factory=list)
    helpers: list[str] = field(default_factory=list)  # their own other exercises that it calls


@dataclass
class Marked:
    answers: dict[str, Answer] = field(default_factory=dict)
    troubles: list[str] = field(default_factory=list)  # code outside the answers that did not run


def _texts(values: Any) -> list[str]:
    return [text_from(value) for value in values[:20]]


def mark(lane: Lane, work: Work, seed: int) -> Marked:
    marked, names = Marked(), [exercise.name for exercise in LESSONS[work.lesson]]
    job = Job("", work.lesson, seed, work.code, work.code_in_prose, names, {})
    begun: list[Answer] = []

    def hear(reply: dict[str, Any]) -> None:
        match reply:
            case {"troubles": troubles}:
                marked.troubles = _texts(troubles)
            case {"exercise": name} if name in names and name not in marked.answers:
                begun.append(marked.answers.setdefault(name, Answer(Verdict(name, "failed", ""))))
                lane.allow(PER_EXERCISE)
            case {"code": code, "flags": flags}:
                begun[-1].code, begun[-1].flags = text_from(code, LONGEST_CODE), _texts(flags)
            case {"verdict": verdict, "helpers": helpers}:
                begun[-1].verdict, begun[-1].helpers = verdict_from(verdict), _texts(helpers)

    for _ in range(MOST_PROCESSES):
        waiting = [name for name in names if name not in marked.answers]
        if not waiting or lane.cancelled.is_set():
            break
        cause = lane.run(replace(job, exercises=waiting), hear)
        if begun and not (last := begun[-1]).verdict.message:
            message = f"Your function had to be stopped. {cause}"
            last.verdict = replace(last.verdict, message=message, mistake="had_to_be_stopped")
    message = "The notebook's code stopped Python again and again, so this was never tried."
    for name in names:
        marked.answers.setdefault(name, Answer(Verdict(name, "failed", message)))
    return marked
