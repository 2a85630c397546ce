"""Runs notebooks side by side, in a lane for each core, and carries on when one ends its process.

answers    gets a verdict on each exercise. Start here
decisions  decides a teacher's own exercises, outside the student's process
worker     one watched process, started in the `sandbox`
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
from snake_lessons.teacher.grade.messages import (
    NONSENSE,
    PATIENT_SHARE,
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
MOST_FALSE_STARTS = 2  # in a row
# The computer may be to blame for these, so a step is lost only to the second.
MAY_BE_CHANCE = ("ended_python", "stood_still", "too_slow")
_TOLD_FROM_INSIDE = ("too_long", "stood_still", "too_much_memory", "broke_the_check")

Result = TypeVar("Result")
Hear = Callable[[dict[str, Any]], bool | None]


class Setup(NamedTuple):
    """What every process of one run has in common."""

    course: Course
    protection: Protection
    seed: int = 1  # a notebook's own check uses 0
    workers: int | None = None
    progress: Callable[[int, int], None] = lambda done, total: None  # told of each notebook


class Lane:
    """One core's share of the work: a job at a time, in a new process whenever it needs one."""

    def __init__(
        self, setup: Setup, cases: Callable[[str], bytes], cancelled: threading.Event
    ) -> None:
        self.setup, self.cancelled, self._cases = setup, cancelled, cases
        self._worker: Worker | SameProcess | None = None
        self._false_starts = 0
        self._beside: dict[str, Lane] = {}
        self._files = {name: b64encode(data).decode() for name, data in setup.course.files.items()}

    def close(self) -> None:
        if self._worker:
            self._worker.end()

    def close_with_those_beside_it(self) -> None:
        for lane in [self, *self._beside.values()]:
            lane.close()

    def tell(self, **message: Any) -> None:
        if self._worker:
            self._worker.send(message)

    def beside(self, lesson: str) -> "Lane":
        """A second lane, for a teacher's notebook. It is kept, since a fork is much quicker."""
        if lesson not in self._beside:
            self._beside[lesson] = Lane(self.setup, self._cases, self.cancelled)
        return self._beside[lesson]

    def exchange(self, message: dict[str, Any]) -> dict[str, Any]:
        """Send a waiting process a message, and get its reply. Raises Ended at a limit."""
        assert self._worker
        self._worker.send(message)
        return self._worker.reply(1, self.cancelled)

    def has_ended_cleanly(self) -> bool:
        """Wait for the process to end, and say whether its worker can take another job."""
        assert self._worker
        _, last = (self._worker.reply(1, self.cancelled) for _ in range(2))
        return bool(last.get("is_clean"))

    def run(self, job: Job, hear: Hear) -> Iterator[str]:
        """Starts one process after another for as long as it is asked, and gives how each ended.

        If `hear` returns True, the process is left waiting, for `exchange`.
        """
        endings: Counter[str] = Counter()
        for _ in range(MOST_PROCESSES + 2 * job.games):
            if self.cancelled.is_set():
                return
            step, cause = self._run_one(job, hear)
            endings[step] += 1
            if step and (cause not in MAY_BE_CHANCE or endings[step] > 1):
                job.lost[step] = cause
            yield cause

    def _new_worker(self, cases: bytes) -> "Worker | SameProcess":
        """Start a worker. Each kind imports what the other's system lacks."""
        if IN_A_BROWSER:
            from snake_lessons.teacher.grade.running.same_process import SameProcess

            return SameProcess(self.setup.course.catalogue, cases)
        from snake_lessons.teacher.grade.running.worker import Worker

        return Worker(self.setup.protection, cases)

    def _run_one(self, job: Job, hear: Hear) -> tuple[str, str]:
        """Run a job in one process. Returns the step that it ended in, if any, and the cause."""
        cases = self._cases(job.work.lesson)
        if not self._worker or not self._worker.is_alive or self._worker.cases is not cases:
            self.close()
            self._worker = self._new_worker(cases)
        worker, started, step, cause = self._worker, False, "", "ended_python"
        # The teacher's files take the place of any that were handed in under their names.
        work = job.work._asdict() | {"files": {**job.work.files, **self._files}, "pictures": {}}
        worker.send(vars(job) | {"work": work, "token": secrets.token_hex(16)})
        patience = PATIENT_SHARE if job.is_patient else 1
        try:
            while "ended" not in (reply := worker.reply(patience, self.cancelled)):
                match reply:
                    case {"started": _}:
                        started = True
                    case {"step": name}:
                        step = text_from(name)
                    case {"cause": kind} if kind in _TOLD_FROM_INSIDE:
                        cause = kind
                    case {"settled": name, "verdict": verdict}:
                        job.settled[text_from(name)] = verdict
                if hear(reply):
                    return "", ""
            if not reply.get("is_clean"):
                worker.end()
        except Ended as ending:
            cause = str(ending)
        except NONSENSE:
            cause = "made_no_sense"
            worker.end()
        self._false_starts = 0 if started else self._false_starts + 1
        if self._false_starts > MOST_FALSE_STARTS:
            raise UserError("process_did_not_start", cause=worker.last_words)
        return step, cause


def _worked_cases(setup: Setup, lesson: str) -> bytes:
    """Pickle a lesson's exercises, with the model's results. No pickle ever comes back."""
    catalogue = setup.course.catalogue.for_lesson(lesson)
    names = [name for name in catalogue.lessons[lesson] if not catalogue.is_private(name)]
    exercises = [catalogue[name] for name in names]  # a teacher's own are in the catalogue
    for exercise in exercises:
        for case in [*exercise.cases_for(0), *exercise.cases_for(setup.seed)]:
            exercise.expect(case)
    return pickle.dumps((sentences(), known_colours, catalogue, exercises))


def in_lanes(
    task: Callable[[Lane, Work], Result], works: Sequence[Work], setup: Setup
) -> list[Result]:
    """Do a task for each notebook, on all cores, and give the results in order."""
    cases = cache(partial(_worked_cases, setup))
    for work in works:  # now, since a model is not to be run beside another
        cases(work.lesson)
    waiting: queue.SimpleQueue[int | None] = queue.SimpleQueue()
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    lanes = max(1, min(setup.workers or cores, len(works)))
    by_lesson = sorted(range(len(works)), key=lambda index: works[index].lesson)
    for index in [*by_lesson, *[None] * lanes]:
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
            lane.close_with_those_beside_it()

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
