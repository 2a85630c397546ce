"""Stops a call that runs too long, without harming the kernel, and notes where it was stuck."""

import ctypes
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from time import monotonic, sleep
from types import FrameType
from typing import Any, TypeVar

from snake_lessons.checking.source import is_students

GLANCE = 0.02  # seconds between looks at a running call
NAGGING = 0.1  # and between attempts to stop an overdue one

Result = TypeVar("Result")
Stack = list[tuple[FrameType, int]]

_this_thread = threading.local()


class Overtime(BaseException):
    """Raised inside the overdue call. `except Exception` does not catch it."""

    def __del__(self) -> None:
        # Dropped while the call still runs: a bare `except:` swallowed it. The next line is
        # outside that `try`, so raise again there.
        watchdog = getattr(_this_thread, "watchdog", None)
        if watchdog and watchdog.expired:
            sys.settrace(lambda *_: None)
            for frame, _ in _students_stack(sys._getframe()):
                frame.f_trace = _raise_on_next_line


def _raise_on_next_line(frame: FrameType, event: str, argument: object) -> Any:
    if event == "line":
        raise Overtime
    return _raise_on_next_line


def _students_stack(frame: FrameType | None) -> Stack:
    """The student's frames inside the watched call, outermost first."""
    stack: Stack = []
    while frame and frame.f_code is not Watchdog.run.__code__:
        if is_students(frame.f_code):
            stack.append((frame, frame.f_lineno or 0))
        frame = frame.f_back
    return stack[::-1]


class _Lookout:
    """One thread for all calls, asleep while there are none. One each would cost more than most."""

    def __init__(self) -> None:
        self.watchdogs: set[Watchdog] = set()
        self._process = 0

    def add(self, watchdog: "Watchdog") -> None:
        if self._process != os.getpid():  # a fork leaves the thread behind
            self._process, self._needed = os.getpid(), threading.Event()
            threading.Thread(target=self._keep_watch, name="watchdog", daemon=True).start()
        self.watchdogs.add(watchdog)
        if not self._needed.is_set():
            self._needed.set()

    def _keep_watch(self) -> None:
        while self._needed.wait():
            sleep(GLANCE)
            self._needed.clear()
            for watchdog in list(self.watchdogs):
                self._needed.set()
                with suppress(MemoryError):  # the watched call may have taken it all
                    watchdog.look()


_lookout = _Lookout()


class Watchdog:
    """Watches one call. Afterwards `expired` says whether it had to be stopped."""

    def __init__(self, seconds: float) -> None:
        self.expired = False
        self.samples: list[Stack] = []
        self._half_time, self._deadline = monotonic() + seconds / 2, monotonic() + seconds
        self._finished = False
        self._interrupting = threading.Lock()
        self._thread_id = threading.get_ident()
        # Only the main thread gets signals, and only a signal ends a long sleep.
        self._by_signal = (
            threading.current_thread() is threading.main_thread()
            and signal.getsignal(signal.SIGINT) is not None
        )

    def run(self, call: Callable[[], Result]) -> Result | None:
        tracer, outer = sys.gettrace(), getattr(_this_thread, "watchdog", None)
        handler = signal.signal(signal.SIGINT, self._on_signal) if self._by_signal else None
        try:
            try:
                _this_thread.watchdog = self
                _lookout.add(self)
                return call()
            finally:
                _this_thread.watchdog = outer
                with self._interrupting:
                    self._finished = True
        except Overtime:
            return None
        finally:
            self._finished = True
            _lookout.watchdogs.discard(self)
            if self._by_signal:
                signal.signal(signal.SIGINT, handler)
            if self.expired:
                sys.settrace(tracer)

    def look(self) -> None:
        now = monotonic()
        with self._interrupting:
            if self._finished or now < self._half_time:
                return
            if not self.expired:
                self.samples.append(_students_stack(sys._current_frames().get(self._thread_id)))
            if now >= self._deadline:
                self.expired, self._deadline = True, now + NAGGING
                self._interrupt()

    def _interrupt(self) -> None:
        if not self._by_signal:
            ctypes.pythonapi.PyThreadState_SetAsyncExc(
                ctypes.c_ulong(self._thread_id), ctypes.py_object(Overtime)
            )
        elif hasattr(signal, "pthread_kill"):
            signal.pthread_kill(self._thread_id, signal.SIGINT)
        else:
            signal.raise_signal(signal.SIGINT)

    def _on_signal(self, number: int, frame: FrameType | None) -> None:
        # An idle kernel ignores Interrupt, so this also makes the stop button work in a game.
        if getattr(_this_thread, "watchdog", None) is self:
            raise Overtime if self.expired else KeyboardInterrupt
