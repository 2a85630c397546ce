"""The process that the grader starts. It takes one job, or forks a fresh copy for each.

A copy reads its own job after the fork, so no submission is ever in this process's memory.
"""

import gc
import os
import pickle
import signal
import sys
import warnings
from contextlib import suppress
from importlib import import_module
from json import dumps, loads
from pathlib import Path
from typing import Any, NoReturn

from snake_lessons import locale
from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.engine.check import assess
from snake_lessons.snake.offscreen import known_colours
from snake_lessons.teacher.grade.inside.marker import Marker
from snake_lessons.teacher.grade.protocol import MOST_MEMORY, Channel, job_from

LARGEST_FILE = 16 * 2**20  # bytes
MOST_PROCESSOR_TIME = 3000  # seconds; it matters only if the grader itself was killed
_DIE_WITH_PARENT, _DUMPABLE, _ADOPT_ORPHANS = 1, 4, 36  # Linux's prctl options


def _prctl(option: int, value: int) -> None:
    """Set one of Linux's options for this process. Other systems have none."""
    if sys.platform == "linux":
        import ctypes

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


def _read_catalogue(size: int) -> Catalogue:
    """Read the exercises, the model's results and the sentences that the grader has pickled."""
    content = b""
    while part := os.read(0, size - len(content)):  # unbuffered, to leave the job for the fork
        content += part
    sent: tuple[Any, Any, Catalogue, Any] = pickle.loads(content)
    sentences, colours, catalogue, exercises = sent
    locale.known.update(sentences)
    known_colours.update(colours)
    catalogue.loaded.update({each.name: each for each in exercises})
    return catalogue


def _do_one_job(catalogue: Catalogue, waits_to_be_ended: bool) -> NoReturn:
    try:
        sent = loads(sys.stdin.buffer.readline())
        channel, job = Channel(sent["token"], waits_to_be_ended), job_from(sent)
        try:
            if job.games:
                from snake_lessons.teacher.grade.inside.pilot import fly_for_the_referee

                fly_for_the_referee(catalogue, job, channel)
            elif job.project:
                from snake_lessons.teacher.grade.inside.tryout import try_out

                try_out(catalogue, job, channel)
            elif job.only_calls:
                from snake_lessons.teacher.grade.inside.answerer import Answerer

                Answerer(catalogue, job, channel).answer_calls()
            else:
                Marker(catalogue, job, channel).mark()
        except BaseException:
            channel.leave(cause="broke_the_check")
        channel.leave(step="")
    finally:
        os._exit(1)


def _has_children() -> bool:
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except ChildProcessError:
        return False
    return True


def _fork_for_each_job(catalogue: Catalogue, token: str, home: Path) -> None:
    """Do each job in a fork of this process, until one leaves a process or a file behind."""
    import shutil  # not at the top, where it would slow every start on Windows
    import tempfile

    while True:
        folder = Path(tempfile.mkdtemp(dir=home))
        if (child := os.fork()) == 0:
            _prctl(_DIE_WITH_PARENT, signal.SIGKILL)
            _limit_resources()
            os.chdir(folder)
            os.environ.update(HOME=str(folder), TMPDIR=str(folder))
            _do_one_job(catalogue, waits_to_be_ended=False)
        os.waitpid(child, 0)
        shutil.rmtree(folder, ignore_errors=True)
        is_clean = not _has_children() and not any(home.iterdir())
        os.write(1, f"\n{token}{dumps({'ended': True, 'is_clean': is_clean})}\n".encode())
        if not is_clean:
            sys.stdin.buffer.read()  # the grader ends this process, and all that it has adopted
            return


def main(settings: dict[str, Any]) -> None:
    gc.disable()  # while much is loaded, and nothing thrown away
    warnings.simplefilter("ignore")
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    catalogue = _read_catalogue(settings["size"])
    if settings["fork"]:
        for module in ("engine.diagnosis", "course.mistakes", "teacher.grade.inside.answerer"):
            import_module(f"snake_lessons.{module}")  # here once, so that no fork has to
    gc.freeze()  # so that a fork's garbage collector does not touch, and so copy, every page
    gc.enable()
    gc.set_threshold(20_000)  # drawing makes many tuples, and no garbage
    if not settings["fork"]:
        _do_one_job(catalogue, waits_to_be_ended=True)
    _prctl(_ADOPT_ORPHANS, 1)
    _prctl(_DUMPABLE, 0)  # a submission cannot read or change this process's memory
    for exercise in list(catalogue.loaded.values()):  # warm the caches that forks inherit
        assess(exercise, {exercise.name: exercise.model})
    # When the grader has gone, the write of "ended" fails.
    with suppress(BrokenPipeError):
        _fork_for_each_job(catalogue, settings["token"], Path.cwd())
