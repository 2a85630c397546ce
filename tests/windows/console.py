"""A program in Wine's console, which a pseudo-terminal shows and types into."""

import os
import subprocess
import termios
import threading
from contextlib import contextmanager, suppress

import pyte

from tests.browser.lab import wait_for


class Console:
    def __init__(self, computer, words, cwd, columns, rows):
        self._ours, theirs = os.openpty()
        termios.tcsetwinsize(theirs, (rows, columns))
        self.screen, self.received = pyte.Screen(columns, rows), b""
        self.process = subprocess.Popen(
            ["setsid", "--ctty", *computer.command(*words)],
            cwd=cwd,
            env=computer.environment,
            **dict.fromkeys(["stdin", "stdout", "stderr"], theirs),
        )
        os.close(theirs)
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self):
        stream = pyte.ByteStream(self.screen)
        with suppress(OSError):  # the console has closed
            while more := os.read(self._ours, 65536):
                self.received += more
                stream.feed(more)

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display).rstrip()

    def until(self, condition, seconds=60):
        try:
            return wait_for(condition, seconds)
        except AssertionError as error:
            raise AssertionError(f"{error}; the console shows:\n{self.text}") from None

    def type(self, keys):
        os.write(self._ours, keys.encode())

    def status(self, seconds=60):
        self.until(lambda: self.process.poll() is not None, seconds)
        return self.process.returncode


@contextmanager
def console(computer, *words, cwd=None, columns=160, rows=40):
    window = Console(computer, words, cwd or computer.clone, columns, rows)
    try:
        yield window
    finally:
        window.process.kill()
        window.process.wait()
