"""The process that the grader starts. It takes one job, or forks a fresh copy for each.

A copy reads its own job after the fork, so no submission is ever in this process's memory.
"""

import ctypes
import gc
import os
import shutil
import signal
import sys
import tempfile
import warnings
from contextlib import suppress
from json import dumps, loads
from pathlib import Path
from typing import Any, NoReturn

from snake_lessons.grading.inside.examine import examine, prepare
from snake_lessons.grading.inside.flying import fly_for_the_referee
from snake_lessons.grading.messages import Job

MOST_MEMORY = 512 * 2**20
LARGEST_FILE = 16 * 2**20
MOST_PROCESSOR_TIME = 300  # seconds; it matters only if the grader itself was killed
_DIE_WITH_PARENT, _DUMPABLE, _ADOPT_ORPHANS = 1, 4, 36  # Linux's prctl options


def _prctl(option: int, value: int) -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(option, value, 0, 0, 0)


def _limit_resources() -> None:
    import resource

    for kind, most in [
        (resource.RLIMIT_AS, MOST_MEMORY),
        (resource.RLIMIT_FSIZE, LARGEST_FILE),
        (resource.RLIMIT_CPU, MOST_PROCESSOR_TIME),
        (resource.RLIMIT_CORE, 0),
    ]:
        with suppress(ValueError, OSError):  # it may be lower already
            resource.setrlimit(kind, (most, most))


def _do_one_job(waits_to_be_ended: bool) -> NoReturn:
    leave = os._exit
    try:
        line = sys.stdin.buffer.readline()
        if not line:
            leave(0)
        job, channel = Job(**loads(line)), os.fdopen(os.dup(1), "wb")
        grader = os.fdopen(os.dup(0), "rb") if waits_to_be_ended or job.games else None
        nowhere = os.open(os.devnull, os.O_RDWR)
        for standard in (0, 1, 2):
            os.dup2(nowhere, standard)

        def send(**message: Any) -> None:
            channel.write(f"\n{job.token}{dumps(message)}\n".encode())
            channel.flush()

        send(started=True)
        try:
            if job.games and grader:
                fly_for_the_referee(job, send, lambda: loads(grader.readline()))
            else:
                examine(job, send)
        except BaseException as error:
            send(error=type(error).__name__)
        if grader and waits_to_be_ended:
            send(ended=True)
            grader.read()  # while this process lives, the grader can find any that it started
    finally:
        leave(1)


def _has_children() -> bool:
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except ChildProcessError:
        return False
    return True


def _fork_for_each_job(token: str, home: Path) -> None:
    """Return when there are no more jobs, or when a submission has left something behind."""
    gc.freeze()  # so that a copy's garbage collector does not touch, and so copy, every page
    while True:
        folder = Path(tempfile.mkdtemp(dir=home))
        if (child := os.fork()) == 0:
            _prctl(_DIE_WITH_PARENT, signal.SIGKILL)
            _limit_resources()
            os.chdir(folder)
            os.environ.update(HOME=str(folder), TMPDIR=str(folder))
            _do_one_job(waits_to_be_ended=False)
        os.waitpid(child, 0)
        shutil.rmtree(folder, ignore_errors=True)
        is_clean = not _has_children() and not any(home.iterdir())
        os.write(1, f"\n{token}{dumps({'ended': True, 'is_clean': is_clean})}\n".encode())
        if not is_clean:
            sys.stdin.buffer.read()  # the grader ends this process, and all that it has adopted
            return


def main(settings: dict[str, Any]) -> None:
    warnings.simplefilter("ignore")
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _prctl(_ADOPT_ORPHANS, 1)
    if not settings["fork"]:
        _do_one_job(waits_to_be_ended=True)
    _prctl(_DUMPABLE, 0)  # a submission cannot read or change this process's memory
    for lesson in settings["lessons"]:
        prepare(lesson, settings["seed"])
    # When the grader has gone, the write of "ended" fails.
    with suppress(BrokenPipeError):
        _fork_for_each_job(settings["token"], Path.cwd())
