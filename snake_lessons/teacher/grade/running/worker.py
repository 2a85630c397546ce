"""One subprocess: sends it jobs, reads its replies, and kills it if it exceeds a limit.

Where it can, the subprocess forks for each job. The worker and each job start their replies with
different random tokens, and any other line is stray output.
"""

import json
import os
import queue
import secrets
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import psutil

from snake_lessons.engine.limits import is_too_much
from snake_lessons.teacher.grade.protocol import MOST_MEMORY, Ended
from snake_lessons.teacher.grade.running.sandbox import SCRATCH_SIZE, Protection

MOST_OUTPUT = 8 * 2**20  # bytes, in reply to one message
LONGEST_LAST_WORDS = 300  # bytes
SMALLEST_FILE = 4096  # bytes of disk that even an empty file is counted as
SAMPLE_INTERVAL = 0.1  # seconds between samples of what the process has used
KILL_TIMEOUT = 5  # seconds
IDLE_SHARE = 0.2  # a process that uses less of the processor than this is only waiting
SPARE_MEMORY = 1.1  # times the limit, so that Python has the chance to raise MemoryError first
# These are backstops, since the limits inside the process act long before.
LONGEST_SILENCE, LONGEST_STEP = 3, 40  # times the processor time that one call is allowed
MOST_IDLE_SAMPLES = 600  # not seconds, so that a suspended computer loses only one sample


class Worker:
    """A process that runs submissions, with a watch on its time, memory, output and files."""

    def __init__(self, protection: Protection, cases: bytes) -> None:
        self.cases = cases
        self.is_alive = True
        self._worker_token = secrets.token_hex(16)
        self._job_token = self._worker_token
        self._received = 0
        self._lines: queue.SimpleQueue[bytes | Ended] = queue.SimpleQueue()
        self._folder = tempfile.TemporaryDirectory(prefix="snake-", ignore_cleanup_errors=True)
        self._last_words = b""
        # A group of its own keeps Ctrl+C from it, and lets it be ended with its children.
        self._process = subprocess.Popen(
            protection.command({"token": self._worker_token, "size": len(cases)}),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            **protection.process_options(self._folder.name),
        )
        self._root = psutil.Process(self._process.pid)
        threading.Thread(target=self._read, args=[self._process.stdout], daemon=True).start()
        self._write(cases)

    @property
    def last_words(self) -> str:
        """The last line that was no reply, such as Python's reason for not starting."""
        return self._last_words.decode(errors="replace").strip()

    def send(self, message: dict[str, Any]) -> None:
        self._job_token = message.get("token", self._job_token)
        self._received = 0
        self._write(json.dumps(message).encode() + b"\n")

    def _write(self, content: bytes) -> None:
        assert self._process.stdin
        with suppress(OSError):  # `reply` will find that it has ended
            self._process.stdin.write(content)
            self._process.stdin.flush()

    def _read(self, output: IO[bytes]) -> None:
        if sys.platform == "linux":
            # So that this thread does not interrupt the process at each of its many small replies.
            with suppress(OSError):
                os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
        with output:
            while self._received <= MOST_OUTPUT and (line := output.readline(MOST_OUTPUT)):
                self._received += len(line)
                if line.startswith((self._job_token.encode(), self._worker_token.encode())):
                    self._lines.put(line[len(self._worker_token) :])
                elif line.strip():
                    self._last_words = line[:LONGEST_LAST_WORDS]
            flooded = self._received > MOST_OUTPUT
            self._lines.put(Ended("too_much_output" if flooded else "ended_python"))

    def reply(self, cancelled: threading.Event, patience: float = 1) -> dict[str, Any]:
        """Wait for the next reply. At a limit, kill the process and raise Ended."""
        worked = silent = 0.0  # processor seconds since the last reply, and the last heartbeat
        last_sample, idle_samples, cause = None, 0, ""
        while not cause:
            try:
                line = self._lines.get(timeout=SAMPLE_INTERVAL)
            except queue.Empty:
                seconds, memory = self._usage()
                spent = 0 if last_sample is None else max(0, seconds - last_sample)
                last_sample = seconds
                worked += spent
                silent += spent
                idle_samples = idle_samples + 1 if spent < SAMPLE_INTERVAL * IDLE_SHARE else 0
                if cancelled.is_set() or idle_samples > MOST_IDLE_SAMPLES:
                    cause = "stood_still"
                elif memory > MOST_MEMORY * SPARE_MEMORY:
                    cause = "too_much_memory"
                elif _size_of(self._folder.name) > SCRATCH_SIZE:
                    cause = "too_much_output"
                elif is_too_much(silent, LONGEST_SILENCE * patience):
                    cause = "too_long"
                elif is_too_much(worked, LONGEST_STEP * patience):
                    cause = "too_slow"
                continue
            if isinstance(line, Ended):
                cause = str(line)
            elif "alive" not in (message := dict(json.loads(line))):
                return message
            silent = 0
        self.end()
        raise Ended(cause)

    def _family(self) -> list[psutil.Process]:
        try:
            return [*self._root.children(recursive=True), self._root]
        except psutil.Error:
            return []

    def _usage(self) -> tuple[float, int]:
        """Return the processor seconds and bytes of memory of the process and its descendants."""
        seconds, memory = 0.0, 0
        for process in self._family():
            with suppress(psutil.Error):
                times = process.cpu_times()
                seconds += times.user + times.system
                memory += process.memory_info().rss
        return seconds, memory

    def end(self) -> None:
        if not self.is_alive:
            return
        self.is_alive = False
        # The root goes last, and is frozen meanwhile: it adopts orphans, so they can be found.
        with suppress(psutil.Error):
            self._root.suspend()
        deadline = time.monotonic() + KILL_TIMEOUT
        while time.monotonic() < deadline:
            living = [process for process in self._family()[:-1] if _is_living(process)]
            if not living:
                break
            for process in living:
                with suppress(psutil.Error):
                    process.kill()
            time.sleep(0.001)
        with suppress(OSError, AttributeError):  # Windows has no killpg
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()
        self._process.wait()
        with suppress(OSError):
            assert self._process.stdin
            self._process.stdin.close()
        self._folder.cleanup()


def _size_of(folder: str) -> int:
    """Return the bytes that a folder takes. Stop counting once it is over the limit."""
    size = 0
    for parent, folders, files in os.walk(folder):
        for name in [*folders, *files]:
            with suppress(OSError):
                size += max(SMALLEST_FILE, os.lstat(Path(parent, name)).st_size)
        if size > SCRATCH_SIZE:
            break
    return size


def _is_living(process: psutil.Process) -> bool:
    try:
        return bool(process.status() != psutil.STATUS_ZOMBIE)
    except psutil.Error:
        return False
