"""A right answer passes however slow the computer is, and no hold-up counts as a failure."""

import os
import signal
import subprocess
import sys
import time

import pytest

from snake_lessons import reference
from snake_lessons.engine import limits
from snake_lessons.engine.calls import guarded
from snake_lessons.notebook.session import Session
from snake_lessons.snake.game import Game, Rules
from snake_lessons.snake.race import Track, fly
from tests.cells import ROOT, run_cell, solution_with, verdict_on

EXTRAS = ["show(board)", "sum(range(400_000))", "import time; time.sleep(0.3)"]


@pytest.mark.parametrize("extra", EXTRAS)
def test_extra_work_in_a_right_answer_passes_its_check_and_plays(extra, verdicts, outputs):
    namespace = run_cell(
        solution_with("new_game", "    return board", f"    {extra}\n    return board")
        + solution_with("tick", "    return result", f"    {extra}\n    return result")
    )
    run_cell('check("tick")' if "sum" in extra else 'check("new_game")', namespace)
    assert [verdict.status for verdict in verdicts] == ["passed"]
    assert len(outputs) == 1
    game = Game(Rules(namespace["new_game"], reference.steer, namespace["tick"]))
    game.advance()
    assert (game.fault, len(game.history)) == (None, 1)
    assert bool(game.printed) == ("show" in extra)


@pytest.mark.slow
def test_a_call_is_charged_only_for_its_own_work(monkeypatch):
    """Together, these 500 calls cost far more than one may."""
    monkeypatch.setattr(limits, "MOST_ROUNDS", limits.MOST_ROUNDS // 4)
    answer = solution_with(
        "new_game", "    return board", "    sum(range(400_000))\n    return board"
    )
    assert verdict_on("new_game", answer).status == "passed"


def test_a_race_has_no_clock(monkeypatch):
    pilot = run_cell("import time\ndef pilot(b):\n    time.sleep(1)\n    return zigzag_pilot(b)")
    [run], fault = fly(pilot["pilot"], [Track(0, 6, 6)])
    assert (run.ending, fault) == ("won", None)


def test_after_the_alarm_the_count_decides(monkeypatch):
    monkeypatch.setattr(limits, "ALARM", 0.001)
    loop = run_cell("def loop(n):\n    for each in range(n):\n        pass")["loop"]
    monkeypatch.setattr(limits, "MOST_ROUNDS", limits.MOST_ROUNDS * 10)
    assert guarded(lambda: loop(limits.MOST_STEPS // 4)).fault is None
    start = time.process_time()
    assert guarded(lambda: loop(10**12)).fault.endless
    assert not limits.is_too_much(time.process_time() - start, share=0.9)


def test_one_long_call_into_c_is_too_much(monkeypatch):
    monkeypatch.setattr(limits, "MOST_ROUNDS", 1)
    assert guarded(lambda: sum(range(30_000_000)), share=0.05).fault.endless


@pytest.mark.skipif(os.name != "posix", reason="it sends signals")
@pytest.mark.slow
def test_a_nap_in_the_middle_of_a_call_changes_nothing(tmp_path):
    program = """if True:
        import os, signal
        from snake_lessons.course import SNAKE
        from snake_lessons.engine.check import assess
        def length_after(foods):
            if foods == 3:
                os.kill(os.getpid(), signal.SIGSTOP)
                sum(n for n in range(1_000_000))
            return foods + 4
        print(assess(SNAKE["length_after"], globals()).status)
    """
    with subprocess.Popen(
        [sys.executable, "-c", program], cwd=ROOT, stdout=subprocess.PIPE
    ) as child:
        os.waitpid(child.pid, os.WUNTRACED)
        time.sleep(4)
        child.send_signal(signal.SIGCONT)
        assert child.stdout.read().strip() == b"passed"


WAITS = """
import threading
waits = iter(range({}))
def length_after(foods):
    if next(waits, None) is not None:
        threading.Event().wait()
    return foods + 4
check("length_after")
"""


@pytest.mark.parametrize(
    ("waits", "status", "progress"), [(1, "passed", "passed"), (2, "needs_review", "not_attempted")]
)
def test_a_call_that_stands_still_is_tried_again_and_never_failed(
    verdicts, monkeypatch, waits, status, progress
):
    monkeypatch.setattr(limits, "MOST_IDLE_SAMPLES", 5)
    run_cell(WAITS.format(waits))
    assert (verdicts[0].status, Session.current.progress.status("length_after")) == (
        status,
        progress,
    )


def test_a_wait_inside_a_loop_is_blamed_and_not_the_loop(verdicts, monkeypatch):
    monkeypatch.setattr(limits, "MOST_IDLE_SAMPLES", 5)
    run_cell(WAITS.format(2).replace("if next", "while next"))
    assert verdicts[0].fault.lines[-1].text == "threading.Event().wait()"


@pytest.mark.parametrize("line", ["raise KeyboardInterrupt", "signal.raise_signal(signal.SIGINT)"])
def test_an_interrupted_check_records_no_failure(verdicts, work, line):
    run_cell(f'import signal\ndef length_after(foods):\n    {line}\ncheck("length_after")')
    [verdict] = verdicts
    assert (verdict.status, verdict.fault.kind) == ("needs_review", "interrupted")
    assert not work.exists()


def test_a_check_that_slipped_into_its_own_answer_does_no_harm(verdicts):
    run_cell(
        'def length_after(n):\n    check("length_after")\n    return n + 4\ncheck(length_after)'
    )
    assert [verdict.status for verdict in verdicts] == ["passed"]
