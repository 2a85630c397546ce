"""Lets `limits` stop an endless loop in a browser, where Python has no threads and no signals.

Every few steps, Pyodide (the browser's Python) reads item 0 of an "interrupt buffer" to see whether
a signal has come. It is given a JavaScript object instead, whose item 0 is a signal whenever the
running code is due to be sampled.
"""

import signal
import time
from collections.abc import Callable
from types import FrameType

import pyodide_js
from pyodide.code import run_js

_TIMER_IN_JAVASCRIPT = """(signal, interval) => {
  let [last, due, worked] = [0, 0, 0];
  function clock() {
    const now = performance.now() / 1000;
    worked += Math.min(now - last, 1); // a longer gap means that the computer was suspended
    last = now;
    return worked;
  }
  return {
    clock,
    get 0() {
      if (clock() < due) return 0;
      due = worked + interval;
      return signal;
    },
    set 0(_) {},
  };
}"""

# Each is called with the running frame at every signal, and may raise to stop that code.
watchers: list[Callable[[FrameType | None], None]] = []


def _on_signal(number: int, frame: FrameType | None) -> None:
    outer = frame
    while outer:
        if outer.f_code is _on_signal.__code__:  # the previous signal is still being handled
            return
        outer = outer.f_back
    for watcher in watchers:
        watcher(frame)


def _sleep(seconds: float) -> None:
    """Stands in for Pyodide's sleep, which lets other work run, and hangs if it is interrupted."""
    if seconds < 0:
        raise ValueError("sleep length must be non-negative")
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        pass


def start(interval: float) -> Callable[[], float]:
    """Signal every `interval` seconds, and replace `time.sleep`. Return a clock of work done."""
    timer = run_js(_TIMER_IN_JAVASCRIPT)(int(signal.SIGALRM), interval)
    signal.signal(signal.SIGALRM, _on_signal)
    time.sleep = _sleep  # type: ignore[assignment]
    pyodide_js.setInterruptBuffer(timer)
    clock: Callable[[], float] = timer.clock
    return clock
