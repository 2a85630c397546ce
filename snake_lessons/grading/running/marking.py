"""Gets a verdict on every exercise of every notebook, whatever their code does to its process."""

import itertools
import os
import queue
import secrets
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from typing import Any

from snake_lessons.checking.verdict import Verdict
from snake_lessons.exercises import LESSONS
from snake_lessons.grading.errors import GradingError
from snake_lessons.grading.inside.examine import LONGEST_CODE
from snake_lessons.grading.intake.batch import Work
from snake_lessons.grading.messages import Job, text_from, verdict_from
from snake_lessons.grading.running.sandbox import Protection
from snake_lessons.grading.running.worker import Stopped, Worker

# Seconds. The checker's own watchdog usually acts long before these do.
TO_START, PER_STATEMENT, PER_EXERCISE = 60, 6, 10
MOST_PROCESSES = 25  # for one notebook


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


def every_core() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _texts(values: Any) -> list[str]:
    return [text_from(value) for value in values[:20]]


class _Lane:
    """Marks one notebook after another, starting a new process whenever it needs one."""

    def __init__(
        self, protection: Protection, settings: dict[str, Any], cancelled: threading.Event
    ) -> None:
        self._protection, self._settings, self._cancelled = protection, settings, cancelled
        self._worker: Worker | None = None
        self._false_starts = 0

    def close(self) -> None:
        if self._worker:
            self._worker.end()

    def mark(self, work: Work) -> Marked:
        marked, names = Marked(), [exercise.name for exercise in LESSONS[work.lesson]]
        job = Job("", work.lesson, self._settings["seed"], work.code, work.code_in_prose, names, {})
        for _ in range(MOST_PROCESSES):
            waiting = [name for name in names if name not in marked.answers]
            if not waiting or self._cancelled.is_set():
                break
            self._run(replace(job, token=secrets.token_hex(16), exercises=waiting), marked)
        message = "The notebook's code stopped Python again and again, so this was never tried."
        for name in names:
            marked.answers.setdefault(name, Answer(Verdict(name, "failed", message)))
        return marked

    def _run(self, job: Job, marked: Marked) -> None:
        """One process. If it ends early, blame whatever it had last said that it was running."""
        if not self._worker or not self._worker.is_alive:
            self._worker = Worker(self._protection, self._settings)
        worker, deadline = self._worker, time.monotonic() + TO_START
        worker.send(vars(job))
        started, statement, unjudged, cause = False, "", None, "It ended Python."
        try:
            while "ended" not in (reply := worker.reply(deadline, self._cancelled)):
                match reply:
                    case {"started": _}:
                        started = True
                    case {"statement": place}:
                        statement, deadline = text_from(place), time.monotonic() + PER_STATEMENT
                    case {"cause": text}:
                        cause = text_from(text)
                    case {"error": kind} if kind != "Spoilt":
                        cause = f"It made the check itself stop, with {text_from(kind)}."
                    case {"troubles": troubles}:
                        statement, marked.troubles = "", _texts(troubles)
                    case {"exercise": name} if name in job.exercises:
                        unjudged = answer = marked.answers[name] = Answer(
                            Verdict(name, "failed", "")
                        )
                        deadline = time.monotonic() + PER_EXERCISE
                    case {"code": code, "flags": flags} if unjudged:
                        answer.code, answer.flags = text_from(code, LONGEST_CODE), _texts(flags)
                    case {"verdict": verdict, "helpers": helpers}:
                        answer.verdict, answer.helpers = verdict_from(verdict), _texts(helpers)
                        unjudged = None
            if not reply.get("is_clean"):
                worker.end()
        except Stopped as stop:
            cause = cause if cause != "It ended Python." else str(stop)
        except (ValueError, TypeError, KeyError, NameError, OverflowError, RecursionError):
            cause = "It sent the grader something that made no sense."
            worker.end()
        self._false_starts = 0 if started else self._false_starts + 1
        if self._false_starts > 2:
            raise GradingError(
                f"The process that runs students' code did not start: {worker.last_words}"
            )
        if unjudged:
            message = f"Your function had to be stopped. {cause}"
            unjudged.verdict = replace(
                unjudged.verdict, message=message, mistake="had_to_be_stopped"
            )
        elif statement:
            job.lost[statement] = cause


def mark_all(
    works: Sequence[Work],
    protection: Protection,
    seed: int,
    workers: int | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[Marked]:
    settings = {"seed": seed, "lessons": sorted({work.lesson for work in works})}
    waiting: queue.SimpleQueue[int | None] = queue.SimpleQueue()
    lanes = max(1, min(workers or every_core(), len(works)))
    for index in [*range(len(works)), *[None] * lanes]:
        waiting.put(index)
    marked, cancelled = [Marked() for _ in works], threading.Event()
    done = itertools.count(1)

    def run_lane() -> None:
        lane = _Lane(protection, settings, cancelled)
        try:
            while not cancelled.is_set() and (index := waiting.get()) is not None:
                marked[index] = lane.mark(works[index])
                progress(next(done), len(works))
        finally:
            lane.close()

    with ThreadPoolExecutor(lanes) as pool:
        try:
            running = {pool.submit(run_lane) for _ in range(lanes)}
            while running:  # on Windows, Ctrl+C does not end a wait that has no time limit
                finished, running = wait(running, timeout=0.2)
                for lane in finished:
                    lane.result()
        finally:
            cancelled.set()
    return marked
