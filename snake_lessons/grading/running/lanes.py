"""Runs notebooks side by side, one for each core, and carries on when one ends its process."""

import itertools
import os
import queue
import secrets
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from typing import Any, TypeVar

from snake_lessons.grading.errors import GradingError
from snake_lessons.grading.intake.batch import Work
from snake_lessons.grading.messages import Job, text_from
from snake_lessons.grading.running.sandbox import Protection
from snake_lessons.grading.running.worker import Stopped, Worker

TO_START, PER_STATEMENT = 60, 6  # seconds; the watchdog inside usually acts long before
MOST_PROCESSES = 25  # for one notebook's statements and exercises

Result = TypeVar("Result")
Progress = Callable[[int, int], None]  # notebooks done, and how many there are


class Lane:
    """Takes one job after another, starting a new process whenever it needs one."""

    def __init__(
        self, protection: Protection, settings: dict[str, Any], cancelled: threading.Event
    ) -> None:
        self.cancelled = cancelled
        self._protection, self._settings = protection, settings
        self._worker: Worker | None = None
        self._false_starts, self._deadline = 0, 0.0

    def close(self) -> None:
        if self._worker:
            self._worker.end()

    def allow(self, seconds: float) -> None:
        """For whatever the process has just begun."""
        self._deadline = time.monotonic() + seconds

    def tell(self, **message: Any) -> None:
        if self._worker:
            self._worker.send(message)

    def run(self, job: Job, hear: Callable[[dict[str, Any]], None]) -> str:
        """One process. Returns what to blame if it ended early, and notes a statement that did."""
        if not self._worker or not self._worker.is_alive:
            self._worker = Worker(self._protection, self._settings)
        worker, started, statement, cause = self._worker, False, "", ""
        worker.send(vars(replace(job, token=secrets.token_hex(16))))
        self.allow(TO_START)
        try:
            while "ended" not in (reply := worker.reply(self._deadline, self.cancelled)):
                match reply:
                    case {"started": _}:
                        started = True
                    case {"statement": place}:
                        statement = text_from(place)
                        self.allow(PER_STATEMENT)
                    case {"cause": text}:
                        cause = text_from(text)
                    case {"error": kind} if kind != "Spoilt":
                        cause = f"It made the check itself stop, with {text_from(kind)}."
                    case {"troubles": _}:
                        statement = ""
                hear(reply)
            if not reply.get("is_clean"):
                worker.end()
        except Stopped as stop:
            cause = cause or str(stop)
        except (ValueError, TypeError, LookupError, OverflowError, RecursionError):
            cause = "It sent the grader something that made no sense."
            worker.end()
        self._false_starts = 0 if started else self._false_starts + 1
        if self._false_starts > 2:
            raise GradingError(f"The process for students' code did not start: {worker.last_words}")
        cause = cause or "It ended Python."
        if statement:
            job.lost[statement] = cause
        return cause


def every_core() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_lanes(
    task: Callable[[Lane, Work], Result],
    works: Sequence[Work],
    protection: Protection,
    settings: dict[str, Any],
    workers: int | None,
    progress: Progress,
) -> list[Result]:
    """`settings` names the `lessons` whose cases are worth making in advance, and their `seed`."""
    waiting: queue.SimpleQueue[int | None] = queue.SimpleQueue()
    lanes = max(1, min(workers or every_core(), len(works)))
    for index in [*range(len(works)), *[None] * lanes]:
        waiting.put(index)
    results: dict[int, Result] = {}
    cancelled, done = threading.Event(), itertools.count(1)

    def run_lane() -> None:
        lane = Lane(protection, settings, cancelled)
        try:
            while not cancelled.is_set() and (index := waiting.get()) is not None:
                results[index] = task(lane, works[index])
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
    return [results[index] for index in range(len(works))]
