"""A timer for Python in a browser, which has no threads, no signals and no processor clock.

Every few steps, Pyodide reads an "interrupt buffer" to see whether a signal has come. Ours is no
buffer but a getter, which gives a signal whenever a sample is due.
"""

import signal
import time
from collections.abc import Callable
from types import FrameType

import pyodide_js
from pyodide.code import run_js

_TIMER = """(signal, interval) => {
  let [last, due, worked] = [0, 0, 0];
  function clock() {
    const now = performance.now() / 1000;
    worked += Math.min(now - last, 1); // a computer's nap is no work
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

watchers: list[Callable[[FrameType | None], None]] = []  # told what is running; they may raise


def _on_signal(number: int, frame: FrameType | None) -> None:
    outer = frame
    while outer:
        if outer.f_code is _on_signal.__code__:  # the last one is still going on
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
    """Send a signal every `interval` seconds. Returns a clock of how long Python has worked."""
    timer = run_js(_TIMER)(int(signal.SIGALRM), interval)
    signal.signal(signal.SIGALRM, _on_signal)
    time.sleep = _sleep  # type: ignore[assignment]
    pyodide_js.setInterruptBuffer(timer)
    clock: Callable[[], float] = timer.clock
    return clock
