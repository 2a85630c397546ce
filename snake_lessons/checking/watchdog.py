"""Stops a call that runs too long, without harming the kernel, and notes where it was stuck."""

import _thread
import ctypes
import signal
import sys
import threading
from collections.abc import Callable
from types import FrameType
from typing import Any, TypeVar

from snake_lessons.checking.source import is_students

SAMPLES = 20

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


class Watchdog:
    """Watches one call. Afterwards `expired` says whether it had to be stopped."""

    def __init__(self, seconds: float) -> None:
        self.expired = False
        self.samples: list[Stack] = []
        self._seconds = seconds
        self._finished = threading.Event()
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
                # Starting and joining a threading.Thread would cost more than a tick of the game.
                _thread.start_new_thread(self._watch, ())
                return call()
            finally:
                _this_thread.watchdog = outer
                with self._interrupting:
                    self._finished.set()
        except Overtime:
            return None
        finally:
            self._finished.set()
            if self._by_signal:
                signal.signal(signal.SIGINT, handler)
            if self.expired:
                sys.settrace(tracer)

    def _watch(self) -> None:
        if self._finished.wait(self._seconds / 2):
            return
        for _ in range(SAMPLES):
            if self._finished.wait(self._seconds / 2 / SAMPLES):
                return
            self.samples.append(_students_stack(sys._current_frames().get(self._thread_id)))
        while True:
            with self._interrupting:
                if self._finished.is_set():
                    return
                self.expired = True
                self._interrupt()
            self._finished.wait(0.1)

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
