"""What the grader cannot check is tried again, and then left to the instructor. It is no zero."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

from snake_lessons.teacher.grade.running import worker
from tests.cells import ROOT, solution_with
from tests.teacher.grade.handins import NAMES, code, consent, grade, rows_of, run, solved, write

pytestmark = pytest.mark.slow
YOURS = {"output_type": "stream", "name": "stdout", "text": ["find_cell: yours\n"]}
needs_posix = pytest.mark.skipif(os.name != "posix", reason="it sends signals")


def leaning_on(expression, *first):
    return solved(first=first, renumber=solution_with("renumber", "] + 1", f"] + {expression}"))


UNCHECKED = {
    "a missing module": leaning_on("mine.ONE", "import mine"),
    "a star from it": leaning_on("ONE", "from mine import *"),
    "a value from it": leaning_on("ONE", "import mine", "ONE = mine.ONE"),
    "an import inside": leaning_on("__import__('mine').ONE"),
    "a missing file": leaning_on("ONE", "ONE = int(open('one.txt').read())"),
    "an input": leaning_on("ONE", "ONE = int(input())"),
    "a table after a wait": leaning_on(
        "T[0]", "import time\nT = []", "T.append(time.sleep(999) or 1)"
    ),
    "a saved function": leaning_on("find_cell([[0]], 9, 1)", code("0") | {"outputs": [YOURS]}),
}
CHECKED = {
    "a module that it does not need": (leaning_on("1", "import mine"), "passed"),
    "a shorter wait": (leaning_on("ONE", "import time\nONE = time.sleep(30) or 1"), "passed"),
    "an error of its own": (leaning_on("ONE", "ONE = 1 // 0"), "failed"),
    "too many arguments": (leaning_on("find_cell([[0]], 9, 1)"), "failed"),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    notebooks = UNCHECKED | {title: notebook for title, (notebook, _) in CHECKED.items()}
    grade(
        folder := tmp_path_factory.mktemp("class"),
        {f"{t}/a.ipynb": n for t, n in notebooks.items()},
    )
    return folder


def results(folder, student):
    rows = [row for row in rows_of(folder / "out/scores.csv") if row["student"] == student]
    [total] = [row for row in rows_of(folder / "out/gradebook.csv") if row["student"] == student]
    return {row["exercise"]: (row["status"], row["points"]) for row in rows}, total


@pytest.mark.parametrize("title", UNCHECKED)
def test_an_answer_that_needs_what_is_not_there_waits_for_the_instructor(folder, title):
    scores, total = results(folder, title)
    assert scores == dict.fromkeys(NAMES, ("passed", "1")) | {"renumber": ("needs_review", "")}
    assert (total["total"], total["to_review"]) == ("", "1")
    assert "renumber" in total["notes"]


@pytest.mark.parametrize("title", CHECKED)
def test_others_get_their_verdict(folder, title):
    assert results(folder, title)[0]["renumber"][0] == CHECKED[title][1]


def test_points_that_the_instructor_enters_complete_the_total(tmp_path):
    files = {"ann/a.ipynb": UNCHECKED["a missing module"]}
    grade(tmp_path, files)
    write(
        tmp_path, {"out/review.csv": "student,lesson,exercise,points\nann,03_movement,renumber,1"}
    )
    grade(tmp_path, files)
    assert results(tmp_path, "ann")[1]["total"] == "5"


def test_a_file_in_a_folder_of_several_students_is_given_to_none(tmp_path):
    notebook, mine = UNCHECKED["a missing module"], {"mine.py": "ONE = 1"}
    files = mine | {"ann.ipynb": notebook, "bo.ipynb": notebook}
    grade(tmp_path, files | {"cy/a.ipynb": notebook, "cy/mine.py": "ONE = 1"})
    assert [results(tmp_path, name)[1]["total"] for name in ("ann", "bo", "cy")] == ["", "", "5"]


def once(tmp_path, action):
    """An expression that gives 1, but does this the first time. It needs --no-sandbox."""
    sign = f"Path({str(tmp_path / 'done')!r})"
    return f"(1 if {sign}.exists() else {sign}.touch() or {action})"


@needs_posix
@pytest.mark.parametrize("name", ["SIGKILL", "SIGSTOP"])
def test_a_process_that_is_killed_or_frozen_once_is_tried_again(tmp_path, monkeypatch, name):
    monkeypatch.setattr(worker, "MOST_IDLE_SAMPLES", 20)
    action = once(tmp_path, f"os.kill(os.getpid(), signal.{name})")
    notebook = leaning_on(action, "import os, signal\nfrom pathlib import Path")
    rows = grade(tmp_path, {"a.ipynb": notebook}, "--no-sandbox")
    assert (tmp_path / "done").exists()
    assert {row["status"] for row in rows} == {"passed"}


@needs_posix
def test_a_pilot_that_is_killed_once_flies_that_game_again(tmp_path):
    action = once(tmp_path, "os.kill(os.getpid(), 9)")
    pilot = f"import os\nfrom pathlib import Path\ndef pilot(board):\n    {action}\n    return zigzag_pilot(board)"  # noqa: E501
    write(tmp_path, {"in/ann.ipynb": solved("10_autopilot", pilot=pilot)})
    arguments = [tmp_path / "in", "--out", tmp_path / "a.html", "--games", 1, "--no-sandbox"]
    assert "ann | 1 of 1" in run("arena", *arguments).output
    assert (tmp_path / "done").exists()


@needs_posix
@pytest.mark.parametrize("with_the_grader", [True, False])
def test_stopping_and_resuming_the_processes_costs_no_mark(tmp_path, with_the_grader):
    write(tmp_path, {f"in/{n}/a.ipynb": solved("05_input", last=[f"# {n}"]) for n in range(12)})
    command = [sys.executable, "-m", "snake_lessons.cli", "grade", tmp_path / "in", *consent()]
    naps = 0
    with psutil.Popen(
        [*command, "--out", tmp_path / "out", "--workers", "1"], cwd=ROOT, stdout=subprocess.DEVNULL
    ) as grader:
        while grader.poll() is None and naps < 6:
            time.sleep(0.4)
            with suppress(psutil.NoSuchProcess):
                family = grader.children(recursive=True)
                naps += bool(family)
                for number in (signal.SIGSTOP, signal.SIGCONT) if family else ():
                    for process in [*family, grader] if with_the_grader else family:
                        with suppress(psutil.NoSuchProcess):
                            process.send_signal(number)
                    time.sleep(4 if number == signal.SIGSTOP else 0)
    assert naps > 1
    assert [row["status"] for row in rows_of(tmp_path / "out/scores.csv")] == ["passed"] * 60
