"""Lets a check on Windows end a wait, such as `get` on an empty Queue, as a signal does elsewhere.

Queues, events and semaphores all wait on a lock that `threading` makes for that one wait. In a
metered call it is replaced by one that waits in short spells, between which the call can be ended.
"""

import math
import threading
from time import monotonic

from snake_lessons.engine.limits import is_metered

SPELL = 0.1  # seconds


class _LightSleeper:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self.release = self._lock.release

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        if not blocking:
            return self._lock.acquire(False)
        deadline = math.inf if timeout < 0 else monotonic() + timeout
        while (left := deadline - monotonic()) > SPELL:
            if self._lock.acquire(timeout=SPELL):
                return True
        return self._lock.acquire(timeout=max(0, left))


def let_waits_be_ended() -> None:
    vars(threading)["_allocate_lock"] = lambda: (
        _LightSleeper() if is_metered() else threading.Lock()
    )
