"""Runs notebooks in parallel, each in a subprocess, and carries on when one crashes or hangs.

A *lane* is a thread that takes one notebook after another. There is one for each core.

answers       gets a verdict on each exercise. Start here
decisions     judges a teacher's own exercises, outside the student's process
worker        one watched subprocess, started in the `sandbox`
same_process  replaces the worker in a browser
"""

import itertools
import os
import pickle
import queue
import secrets
import sys
import threading
from base64 import b64encode
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache, partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from snake_lessons.engine.limits import IN_A_BROWSER
from snake_lessons.locale import sentences
from snake_lessons.notebook.settings import Course
from snake_lessons.notebook.storage import UserError
from snake_lessons.snake.offscreen import known_colours
from snake_lessons.teacher.grade.protocol import (
    BAD_REPLY_ERRORS,
    PATIENT_MULTIPLIER,
    Ended,
    Job,
    Work,
    text_from,
)
from snake_lessons.teacher.grade.running.sandbox import Protection

if TYPE_CHECKING:
    from snake_lessons.teacher.grade.running.same_process import SameProcess
    from snake_lessons.teacher.grade.running.worker import Worker

MOST_PROCESSES = 40  # for one job
MOST_FALSE_STARTS = 2  # processes in a row that never say that they have started
# A busy computer can cause these endings, so a step is lost only when it ends a second process.
RETRYABLE_CAUSES = ("ended_python", "stood_still", "too_slow")
_CAUSES_A_PROCESS_MAY_REPORT = ("too_long", "stood_still", "too_much_memory", "broke_the_check")

Result = TypeVar("Result")
OnReply = Callable[[dict[str, Any]], bool | None]


class Setup(NamedTuple):
    """What every process of one run has in common."""

    course: Course
    protection: Protection
    seed: int = 1  # a notebook's own check uses 0
    workers: int | None = None
    progress: Callable[[int, int], None] = lambda done, total: None  # counts the notebooks


class Lane:
    """One core's share of the work: a job at a time, in a new process whenever it needs one."""

    def __init__(
        self, setup: Setup, cases: Callable[[str], bytes], cancelled: threading.Event
    ) -> None:
        self.setup, self.cancelled, self._cases = setup, cancelled, cases
        self._worker: Worker | SameProcess | None = None
        self._false_starts = 0
        self._teachers_lanes: dict[str, Lane] = {}
        self._files = {name: b64encode(data).decode() for name, data in setup.course.files.items()}

    def close(self) -> None:
        if self._worker:
            self._worker.end()

    def close_all(self) -> None:
        for lane in [self, *self._teachers_lanes.values()]:
            lane.close()

    def tell(self, **message: Any) -> None:
        if self._worker:
            self._worker.send(message)

    def teachers_lane(self, lesson: str) -> "Lane":
        """Return a second lane, for the teacher's solutions. Keeping it saves a slow start."""
        if lesson not in self._teachers_lanes:
            self._teachers_lanes[lesson] = Lane(self.setup, self._cases, self.cancelled)
        return self._teachers_lanes[lesson]

    def exchange(self, message: dict[str, Any]) -> dict[str, Any]:
        """Send a waiting process a message, and get its reply. Raises Ended at a limit."""
        assert self._worker
        self._worker.send(message)
        return self._worker.reply(self.cancelled)

    def has_ended_cleanly(self) -> bool:
        """Wait for the process to end, and say whether its worker can take another job."""
        assert self._worker
        self._worker.reply(self.cancelled)  # the process's last message; the worker's comes next
        return bool(self._worker.reply(self.cancelled).get("is_clean"))

    def run(self, job: Job, on_reply: OnReply) -> Iterator[str]:
        """Run the job in one new process after another, and yield the cause of each one's end.

        The caller stops the loop when it has all that it needs. Each reply goes to `on_reply`.
        If that returns True, the process is left waiting for `exchange`.
        """
        endings: Counter[str] = Counter()
        for _ in range(MOST_PROCESSES + 2 * job.games):
            if self.cancelled.is_set():
                return
            step, cause = self._run_one(job, on_reply)
            endings[step] += 1
            if step and (cause not in RETRYABLE_CAUSES or endings[step] > 1):
                job.lost[step] = cause
            yield cause

    def _new_worker(self, cases: bytes) -> "Worker | SameProcess":
        """Start a worker. The imports are here because a browser cannot import `worker`."""
        if IN_A_BROWSER:
            from snake_lessons.teacher.grade.running.same_process import SameProcess

            return SameProcess(self.setup.course.catalogue, cases)
        from snake_lessons.teacher.grade.running.worker import Worker

        return Worker(self.setup.protection, cases)

    def _run_one(self, job: Job, on_reply: OnReply) -> tuple[str, str]:
        """Run a job in one process. Returns the step that it ended in, if any, and the cause."""
        cases = self._cases(job.work.lesson)
        if not self._worker or not self._worker.is_alive or self._worker.cases is not cases:
            self.close()
            self._worker = self._new_worker(cases)
        worker = self._worker
        # The teacher's files take the place of any that were handed in under their names.
        work = job.work._asdict() | {"files": {**job.work.files, **self._files}, "pictures": {}}
        worker.send(vars(job) | {"work": work, "token": secrets.token_hex(16)})
        patience = PATIENT_MULTIPLIER if job.is_patient else 1
        started, step, cause = False, "", "ended_python"
        try:
            while "ended" not in (reply := worker.reply(self.cancelled, patience)):
                match reply:
                    case {"started": _}:
                        started = True
                    case {"step": name}:
                        step = text_from(name)
                    case {"cause": kind} if kind in _CAUSES_A_PROCESS_MAY_REPORT:
                        cause = kind
                    case {"settled": name, "verdict": verdict}:
                        job.settled[text_from(name)] = verdict
                if on_reply(reply):
                    return "", ""
            if not reply.get("is_clean"):
                worker.end()
        except Ended as ending:
            cause = str(ending)
        except BAD_REPLY_ERRORS:
            cause = "made_no_sense"
            worker.end()
        self._false_starts = 0 if started else self._false_starts + 1
        if self._false_starts > MOST_FALSE_STARTS:
            raise UserError("process_did_not_start", cause=worker.last_words)
        return step, cause


def _pickled_cases(setup: Setup, lesson: str) -> bytes:
    """Pickle a lesson's built-in exercises, with the model's results, to send to a worker."""
    catalogue = setup.course.catalogue.for_lesson(lesson)
    names = [name for name in catalogue.lessons[lesson] if not catalogue.is_private(name)]
    exercises = [catalogue[name] for name in names]  # the catalogue holds a teacher's exercises
    for exercise in exercises:
        for case in [*exercise.cases_for(0), *exercise.cases_for(setup.seed)]:
            exercise.expect(case)
    return pickle.dumps((sentences(), known_colours, catalogue, exercises))


def in_lanes(
    task: Callable[[Lane, Work], Result], works: Sequence[Work], setup: Setup
) -> list[Result]:
    """Do a task for each notebook, on all cores, and give the results in order."""
    cases = cache(partial(_pickled_cases, setup))
    for work in works:  # before the threads start, since two models must not run at once
        cases(work.lesson)
    waiting: queue.SimpleQueue[int | None] = queue.SimpleQueue()
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    lanes = max(1, min(setup.workers or cores, len(works)))
    by_lesson = sorted(range(len(works)), key=lambda index: works[index].lesson)
    for index in by_lesson + [None] * lanes:  # None tells a lane to stop
        waiting.put(index)
    results: dict[int, Result] = {}
    cancelled, done = threading.Event(), itertools.count(1)
    setup.progress(0, len(works))

    def run_lane() -> None:
        lane = Lane(setup, cases, cancelled)
        try:
            while not cancelled.is_set() and (index := waiting.get()) is not None:
                results[index] = task(lane, works[index])
                setup.progress(next(done), len(works))
        finally:
            lane.close_all()

    if IN_A_BROWSER:  # which has no threads
        run_lane()
    else:
        _side_by_side(run_lane, lanes, cancelled)
    return [results[index] for index in range(len(works))]


def _side_by_side(run_lane: Callable[[], None], lanes: int, cancelled: threading.Event) -> None:
    with ThreadPoolExecutor(lanes) as pool:
        try:
            running = {pool.submit(run_lane) for _ in range(lanes)}
            while running:  # on Windows, Ctrl+C does not end a wait that has no time limit
                finished, running = wait(running, timeout=0.2)
                for lane in finished:
                    lane.result()
        finally:
            cancelled.set()
