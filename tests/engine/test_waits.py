"""Waits, where a signal does not end them, as on Windows."""

import queue
import signal
import threading
import time

import pytest

from snake_lessons.engine import calls, limits
from snake_lessons.engine.calls import guarded
from tests.cells import run_cell


@pytest.fixture(autouse=True)
def as_on_windows(monkeypatch):
    monkeypatch.delattr(signal, "pthread_kill", raising=False)
    monkeypatch.setattr(threading, "_allocate_lock", threading._allocate_lock)  # to put it back
    calls.let_waits_be_ended()


@pytest.mark.parametrize("wait", ["Queue().get(timeout=30)", "Event().wait(30)"])
def test_a_call_that_waits_is_ended_and_its_line_named(monkeypatch, wait):
    monkeypatch.setattr(limits, "MOST_IDLE_SAMPLES", 5)
    cell = f"from queue import Queue\nfrom threading import Event\ndef stuck():\n    {wait}"
    start = time.monotonic()
    assert guarded(run_cell(cell)["stuck"]).fault.lines[-1].text == wait
    assert time.monotonic() - start < 30


def test_a_wait_still_gets_its_answer_or_runs_out():
    line = queue.Queue()
    threading.Timer(3 * calls.LONGEST_WAIT, line.put, ["here"]).start()
    assert guarded(line.get).result == "here"
    for seconds in (0, 0.01, 2.5 * calls.LONGEST_WAIT):
        assert guarded(lambda seconds=seconds: threading.Event().wait(seconds)).result is False


@pytest.mark.slow
def test_a_wait_is_noticed_by_a_clock_that_moves_in_ticks(monkeypatch):
    """The watchdog's own work adds up to a tick now and then."""
    monkeypatch.setattr(limits, "process_time", lambda: int(time.monotonic()) / 64)
    stuck = run_cell("from threading import Event\ndef stuck():\n    Event().wait(30)")["stuck"]
    assert guarded(stuck, may_repeat=False).fault
