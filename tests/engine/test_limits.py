import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from snake_lessons.engine import limits
from snake_lessons.engine.calls import PRINT_LIMIT, guarded
from tests.cells import ROOT, run_cell

pytestmark = pytest.mark.usefixtures("low_limits")

ENDLESS = {
    "empty": "def f():\n    while True: pass  # here",
    "printing": "def f():\n    while True:  # here\n        print('x' * 50)",
    "growing list": "def f():\n    a = [1]\n    for x in a:  # here\n        a += [max(a[-99:])]",
    "busy in a helper": """
        def helper():
            n = 0
            while n < 500:
                n += 1
        def f():
            while True:  # here
                helper()""",
    "inside a helper": """
        def helper():
            for y in range(3):
                while y == 0:  # here
                    for x in range(500):
                        x += 1
        def f():
            while True:
                helper()""",
    "bare except": """
        def f():
            while True:  # here
                try:
                    sum(range(1000))
                except:
                    pass""",
    "nested bare excepts": """
        def f():
            while True:
                try:
                    while True:
                        try:
                            while True:  # here
                                abs(1)
                        except:
                            continue
                except BaseException:
                    pass""",
    "swallowed, then returns": """
        def f():
            try:
                while True:  # here
                    abs(1)
            except:
                return 4""",
}


# Only a signal can start the count of steps, so a call in another thread takes its whole time.
@pytest.fixture(
    params=[
        "signal",
        "signal as on Windows",
        pytest.param("another thread", marks=pytest.mark.slow),
    ]
)
def run(request, monkeypatch):
    if request.param == "another thread":
        with ThreadPoolExecutor(1) as pool:
            yield lambda call: pool.submit(guarded, call).result()
    else:
        if "Windows" in request.param:
            monkeypatch.delattr(signal, "pthread_kill", raising=False)
        yield guarded


@pytest.mark.parametrize("kind", ENDLESS)
def test_an_endless_loop_is_stopped_and_named(run, kind):
    handler, tracer = signal.getsignal(signal.SIGINT), sys.gettrace()
    outcome = run(run_cell(ENDLESS[kind])["f"])
    assert outcome.fault.endless
    assert outcome.fault.lines[-1].text.endswith("# here")
    assert len(outcome.printed) <= PRINT_LIMIT
    assert (signal.getsignal(signal.SIGINT), sys.gettrace()) == (handler, tracer)
    assert run(lambda: 7).result == 7


def test_the_loop_is_named_though_the_watchdog_saw_it_only_once(monkeypatch):
    monkeypatch.setattr(limits, "SAMPLE_INTERVAL", 0.3)
    guarded(int)
    time.sleep(0.05)  # until the watchdog has ended any shorter wait
    outcome = guarded(run_cell(ENDLESS["busy in a helper"])["f"])
    assert outcome.fault.lines[-1].text.endswith("# here")


def test_a_long_sleep_is_ended():
    outcome = guarded(run_cell("import time\ndef f():\n    time.sleep(500)")["f"])
    assert outcome.fault.lines[-1].text == "time.sleep(500)"


def test_the_stop_button_works_although_an_idle_kernel_ignores_it():
    previous = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        outcome = guarded(lambda: signal.raise_signal(signal.SIGINT))
    finally:
        signal.signal(signal.SIGINT, previous)
    assert outcome.fault.kind == "interrupted"


def test_the_watchdog_survives_a_collection_while_it_walks_a_deep_stack():
    script = """
import gc, threading, time
from snake_lessons.engine import limits
limits.SAMPLE_INTERVAL, nap = 0.0005, time.sleep
gc.set_threshold(100)
gc.callbacks.append(lambda *_: threading.current_thread().name == "watchdog" and nap(0.001))
def down(n): return n and down(n - 1) + 1
for _ in range(100): limits.Meter(1).run(lambda: [down(900) for n in range(100)])
"""
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT).returncode == 0
