"""One watched process: sends it jobs, reads its replies, and ends it with all that it started."""

import json
import os
import queue
import secrets
import signal
import subprocess
import tempfile
import threading
import time
from contextlib import suppress
from typing import IO, Any

import psutil

from snake_lessons.grading.inside.server import MOST_MEMORY
from snake_lessons.grading.running.sandbox import Protection

MOST_OUTPUT = 8 * 2**20
GLANCE = 0.05  # seconds between looks at the clock and the memory


class Stopped(Exception):
    """The process is gone. The message tells a student why."""


class Worker:
    def __init__(self, protection: Protection, settings: dict[str, Any]) -> None:
        self.is_alive = True
        self._own_token = secrets.token_hex(16)
        self._job_token = self._own_token
        self._received = 0
        self._lines: queue.SimpleQueue[bytes | Stopped] = queue.SimpleQueue()
        self._folder = tempfile.TemporaryDirectory(prefix="snake-", ignore_cleanup_errors=True)
        self._last_words = b""
        # A group of its own keeps Ctrl+C from it, and lets it be ended with its children.
        self._process = subprocess.Popen(
            protection.command(settings | {"token": self._own_token}),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            cwd=self._folder.name,
            env=protection.environment(self._folder.name),
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._root = psutil.Process(self._process.pid)
        threading.Thread(target=self._read, args=[self._process.stdout], daemon=True).start()

    @property
    def last_words(self) -> str:
        """The last line that was no reply, such as Python's reason for not starting."""
        return self._last_words.decode(errors="replace").strip()

    def send(self, message: dict[str, Any]) -> None:
        if "token" in message:
            self._job_token, self._received = message["token"], 0
        assert self._process.stdin
        with suppress(OSError):  # `reply` will find that it has ended
            self._process.stdin.write(json.dumps(message).encode() + b"\n")
            self._process.stdin.flush()

    def _read(self, output: IO[bytes]) -> None:
        with output:
            while self._received <= MOST_OUTPUT and (line := output.readline(MOST_OUTPUT)):
                self._received += len(line)
                if line.startswith((self._job_token.encode(), self._own_token.encode())):
                    self._lines.put(line[len(self._own_token) :])
                elif line.strip():
                    self._last_words = line[:300]
            flooded = self._received > MOST_OUTPUT
            self._lines.put(Stopped("It wrote too much output." if flooded else "It ended Python."))

    def reply(self, deadline: float, cancelled: threading.Event) -> dict[str, Any]:
        """The next message. Raises Stopped, having ended the process, if a limit is passed."""
        while True:
            try:
                line = self._lines.get(timeout=GLANCE)
            except queue.Empty:
                if time.monotonic() > deadline or cancelled.is_set():
                    line = Stopped("It ran for too long.")
                elif self._memory() > MOST_MEMORY * 1.1:  # where it can, Python refuses first
                    line = Stopped("It used too much memory.")
                else:
                    continue
            if isinstance(line, Stopped):
                self.end()
                raise line
            return dict(json.loads(line))

    def _family(self) -> list[psutil.Process]:
        try:
            return [*self._root.children(recursive=True), self._root]
        except psutil.Error:
            return []

    def _memory(self) -> int:
        total = 0
        for process in self._family():
            with suppress(psutil.Error):
                total += process.memory_info().rss
        return total

    def end(self) -> None:
        if not self.is_alive:
            return
        self.is_alive = False
        # The root goes last, and is frozen meanwhile: it adopts orphans, so they can be found.
        with suppress(psutil.Error):
            self._root.suspend()
        deadline = time.monotonic() + 5
        while (
            living := list(filter(_is_living, self._family()[:-1]))
        ) and time.monotonic() < deadline:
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


def _is_living(process: psutil.Process) -> bool:
    try:
        return bool(process.status() != psutil.STATUS_ZOMBIE)
    except psutil.Error:
        return False
