"""Stops a student's call that has done too much work, and notes where it was stuck.

A `Meter` belongs to one call, and a watchdog thread samples it many times a second. The call
runs at full speed until an alarm rings, when it has used part of its processor time. From then on
a trace function counts its steps, and too many end it. Work inside C makes no steps, so processor
time ends that. The time allowed is scaled to this computer's speed. A call that only waits, and
uses no processor time, is ended as "stalled".
"""

import _signal  # type: ignore[import-not-found]  # signal's wrappers cost more than most calls
import gc
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from types import FrameType
from typing import Any

from snake_lessons.engine.source import is_students

MOST_ROUNDS = 25_000_000  # a call may take as long as so many rounds of `_seconds_a_round`
ALARM = 0.4  # the alarm rings when this fraction of that time has gone
MOST_STEPS = 2_000_000  # after the alarm
LONGEST_SLEEP = 10  # seconds that one call may ask for
SAMPLE_INTERVAL = 0.02  # seconds between samples of a running call
MOST_IDLE_SAMPLES = 150  # counted, not timed, so that a suspended computer loses only one
IDLE_SHARE = 0.05  # of the processor: a call that uses less is only waiting
ALWAYS_ALLOWED = 0.3  # seconds; for quicker calls, this computer's speed is never measured
TIMING_SECONDS = 0.03  # to measure that speed: two ticks of Windows's clock
KEPT_SAMPLES = 25  # the latest ones, which show where a call was stuck
IN_A_BROWSER = sys.platform == "emscripten"

if IN_A_BROWSER:
    from snake_lessons.engine import browser_timer

    process_time = thread_time = browser_timer.start(SAMPLE_INTERVAL)
else:
    process_time, thread_time = time.process_time, time.thread_time
real_sleep = time.sleep

Stack = list[tuple[FrameType, int]]  # each frame with its line's number, outermost first

_meters: dict[int, "Meter"] = {}  # by thread, the meter of the innermost running call
_lock = threading.RLock()
if hasattr(os, "fork"):  # a fork must not inherit the lock from the watchdog
    os.register_at_fork(
        before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
    )


class Overtime(BaseException):
    """Raised inside the overdue call. `except Exception` does not catch it."""

    def __del__(self) -> None:
        # Dropped while the call still runs: a bare `except:` swallowed it. The next line is
        # outside that `try`, so raise again there.
        meter = _meters.get(threading.get_ident())
        if meter and meter.ending:
            raise_on_next_line(Overtime, sys._getframe())


def raise_on_next_line(error: BaseException | type[BaseException], frame: FrameType | None) -> None:
    """Have an error raised at the next line that the student's code runs, from this frame up."""

    def trace(frame: FrameType, event: str, argument: object) -> Any:
        if event == "line":
            raise error
        return trace

    sys.settrace(lambda *_: None)  # a frame's `f_trace` works only while tracing is on
    for students_frame, _ in students_stack(frame):
        students_frame.f_trace = trace


def _frames(frame: FrameType | None) -> Iterator[FrameType]:
    """The frames inside the metered call, innermost first."""
    while frame and frame.f_code is not Meter.run.__code__:
        yield frame
        frame = frame.f_back


def students_stack(frame: FrameType | None) -> Stack:
    stack = [(each, each.f_lineno or 0) for each in _frames(frame) if is_students(each.f_code)]
    return stack[::-1]


def _is_loading_a_library(frame: FrameType | None) -> bool:
    for each in _frames(frame):
        if is_students(each.f_code):
            return False
        if each.f_code.co_filename.startswith("<frozen importlib"):
            return True
    return False


@cache
def _seconds_a_round() -> float:
    """Measure this computer's speed, as the seconds that one round of a small loop takes."""
    start, rounds, row = thread_time(), 0, [0] * 8
    while thread_time() - start < TIMING_SECONDS:
        for number in range(10_000):
            row[number % 8] = abs(number)
        rounds += 10_000
    return (thread_time() - start) / rounds


def is_too_much(seconds: float, share: float) -> bool:
    """Is this much processor time more than that share of what one call may cost?"""
    return seconds > ALWAYS_ALLOWED * share and seconds > MOST_ROUNDS * share * _seconds_a_round()


def is_metered() -> bool:
    return threading.get_ident() in _meters


def charged_sleep(seconds: float) -> None:
    """Replaces `time.sleep` during a call. A student's sleep is added up, and returns at once."""
    meter = _meters.get(threading.get_ident())
    if meter and is_students(sys._getframe(1).f_code) and seconds >= 0:
        meter.sleep(seconds)
    else:
        real_sleep(seconds)


@contextmanager
def off_the_meter() -> Iterator[None]:
    """Pause the running call's meter, while this package does work on the call's behalf."""
    thread = threading.get_ident()
    tracer = sys.gettrace()
    start = process_time()
    with _lock:
        meter = _meters.pop(thread, None)
    if meter:
        sys.settrace(None)
    try:
        yield
    finally:
        if meter:
            with _lock:
                _meters[thread] = meter
                # Short pauses are charged, so that an endless loop of them still ends.
                if (spent := process_time() - start) > SAMPLE_INTERVAL:
                    meter.counted_until += spent
            sys.settrace(tracer)


@contextmanager
def no_collection() -> Iterator[None]:
    """Keep the garbage collector from running for a while."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@cache
def _watchdog(process: int) -> threading.Event:
    """Start a watchdog thread, once for each process id. Return the event that wakes it."""
    needed = threading.Event()

    def keep_watch() -> None:
        while needed.wait():
            real_sleep(SAMPLE_INTERVAL)
            needed.clear()
            with _lock, suppress(MemoryError):  # the call may have taken it all
                for meter in _meters.values():
                    needed.set()
                    # In Python 3.11, a collection can start inside `f_back`, let the frame's
                    # thread free it, and crash.
                    with no_collection():
                        meter.sample()

    def sample_all(frame: FrameType | None) -> None:
        for meter in _meters.values():
            meter.sample()

    if IN_A_BROWSER:
        browser_timer.watchers.append(sample_all)
    else:
        threading.Thread(target=keep_watch, name="watchdog", daemon=True).start()
    return needed


class Meter:
    """Applies the limits to one call. Afterwards `ending` is "", "endless" or "stalled"."""

    def __init__(self, share: float) -> None:
        self.ending = ""
        self.samples: deque[Stack] = deque(maxlen=KEPT_SAMPLES)
        self.counted_until = process_time()  # work before this time has been charged
        self._share, self._thread = share, threading.get_ident()
        self._worked = self._slept = self._idle_work = 0.0  # seconds
        self._steps = self._idle_samples = 0
        self._has_rung = self._is_ringing = False
        # Only the main thread gets signals, and only a signal ends a wait.
        self._by_signal = (
            threading.current_thread() is threading.main_thread()
            and _signal.getsignal(signal.SIGINT) is not None
        )

    def run(self, call: Callable[[], Any]) -> Any:
        """Make the call and return its result, or None if it had to be ended."""
        tracer = sys.gettrace()
        outer = _meters.get(self._thread)
        sleep = time.sleep
        try:
            try:
                with _lock:
                    handler = self._by_signal and _signal.signal(signal.SIGINT, self._on_signal)
                    _meters[self._thread] = self
                time.sleep = charged_sleep  # type: ignore[assignment]
                if not (needed := _watchdog(os.getpid())).is_set():
                    needed.set()
                return call()
            finally:
                self._restore_outer_meter(outer)
        except Overtime:
            self._restore_outer_meter(outer)  # again, since Overtime may have interrupted the first
            return None
        finally:
            time.sleep = sleep
            if self._has_rung or self.ending:
                sys.settrace(tracer)
            if self._by_signal:
                _signal.signal(signal.SIGINT, handler)
            # One long call into C keeps the watchdog from sampling.
            if is_too_much(self._worked + process_time() - self.counted_until, self._share):
                self.ending = "endless"

    def _restore_outer_meter(self, outer: "Meter | None") -> None:
        with _lock:
            _meters.pop(self._thread, None)
            if outer:
                _meters[self._thread] = outer

    def sleep(self, seconds: float) -> None:
        self._slept += seconds
        self.samples.append(students_stack(sys._getframe()))
        if self._slept > LONGEST_SLEEP * max(1, self._share):
            self.ending = "endless"
            raise Overtime

    def sample(self) -> None:
        """Charge the work done since the last sample, and end the call if it is over its limit."""
        if self.ending:  # again and again, until the call gives up
            self._interrupt()
            return
        frame = sys._current_frames().get(self._thread)
        now = process_time()
        spent = now - self.counted_until
        self.counted_until = now
        # Added up, since Windows's clock charges even an idle process a whole tick now and then.
        self._idle_work += spent
        self._idle_samples += 1
        if self._idle_work > MOST_IDLE_SAMPLES * SAMPLE_INTERVAL * IDLE_SHARE:
            self._idle_samples, self._idle_work = 0, 0.0
        if not _is_loading_a_library(frame):
            self._worked += spent
        self.samples.append(students_stack(frame))
        if self._idle_samples > MOST_IDLE_SAMPLES:
            self.ending = "stalled"
        elif is_too_much(self._worked, self._share):
            self.ending = "endless"
        elif not self._has_rung and is_too_much(self._worked, self._share * ALARM):
            self._has_rung = self._is_ringing = True
            if self._by_signal:
                self._interrupt()

    def _interrupt(self) -> None:
        """Get the running call's attention, in whichever way this system and thread allow."""
        if IN_A_BROWSER:  # where samples are taken inside a signal handler already
            self._on_signal(signal.SIGINT, sys._getframe())
        elif not self._by_signal:
            import ctypes

            thread, error = ctypes.c_ulong(self._thread), ctypes.py_object(Overtime)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, error)
        elif hasattr(signal, "pthread_kill"):
            signal.pthread_kill(self._thread, signal.SIGINT)
        else:
            signal.raise_signal(signal.SIGINT)

    def _on_signal(self, number: int, frame: FrameType | None) -> None:
        """Handle SIGINT: end the call, start counting its steps, or pass on a user's interrupt."""
        is_running = _meters.get(self._thread) is self
        if not self.ending and not self._is_ringing:
            # An idle kernel ignores Interrupt, so this also makes the stop button work in a widget.
            raise KeyboardInterrupt
        self._is_ringing = False
        if is_running and self.ending:
            raise Overtime
        if is_running and not sys.gettrace():
            sys.settrace(self._count_step)
            for each in _frames(frame):
                each.f_trace = self._count_step

    def _count_step(self, frame: FrameType, event: str, argument: object) -> Any:
        self._steps += 1
        if self._steps > MOST_STEPS * self._share and _meters.get(self._thread) is self:
            self.samples.append(students_stack(frame))  # one sample alone would blame a helper
            self.ending = "endless"
            raise Overtime
        return self._count_step
