"""A submission's process's line to the grader."""

import os
import threading
from contextlib import suppress
from json import dumps, loads
from time import sleep
from typing import Any, NoReturn

HEARTBEAT = 0.5  # seconds


class Channel:
    """Replies start with `token`, so that nothing a student prints can pass for one."""

    def __init__(self, token: str, waits_to_be_ended: bool) -> None:
        self._token, self._waits, self._exit = token, waits_to_be_ended, os._exit
        self._out, self._in = os.fdopen(os.dup(1), "wb"), os.fdopen(os.dup(0), "rb")
        nowhere = os.open(os.devnull, os.O_RDWR)
        for standard in (0, 1, 2):
            os.dup2(nowhere, standard)
        self.step = ""
        self.send(started=True)
        threading.Thread(target=self._beat, daemon=True).start()

    def _beat(self) -> None:
        """Only a long call into C can silence it."""
        while True:
            sleep(HEARTBEAT)
            with suppress(MemoryError):
                self.send(alive=True)

    def send(self, **message: Any) -> None:
        self._out.write(f"\n{self._token}{dumps(message)}\n".encode())
        self._out.flush()

    def receive(self) -> Any:
        return loads(self._in.readline())

    def begin(self, step: str) -> None:
        """If the process ends now, this step takes the blame."""
        self.step = step
        self.send(step=step)

    def leave(self, **last_message: Any) -> NoReturn:
        try:
            self.send(**last_message)
            if self._waits:
                self.send(ended=True)
                self._in.read()  # while this process lives, the grader can find any that it started
        finally:
            self._exit(1)
