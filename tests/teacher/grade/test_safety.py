"""What a submission cannot do. Every file, server and process here belongs to the test."""

import os
import signal
import socket
import subprocess
import sys
import time
import uuid
from contextlib import suppress
from itertools import islice
from pathlib import Path

import psutil
import pytest

from snake_lessons.locale import Message
from snake_lessons.teacher.grade.results import publisher
from snake_lessons.teacher.grade.running import sandbox, worker
from tests.cells import ROOT
from tests.teacher.grade.desk import PAIR
from tests.teacher.grade.handins import grade, run, solved, write
from tests.teacher.grade.messy import renumber_that

PROTECTION = sandbox.choose_protection([])
WAYS = {
    "sandbox": [],
    "sandbox without fork": ["--no-fork"],
    "fork alone": ["--no-sandbox"],
    "windows": ["--no-fork", "--no-sandbox"],
}
# The quick tests take the usual way of each system.
every_way = pytest.mark.parametrize(
    "way",
    [
        pytest.param(way, id=name, marks=[] if name in ("sandbox", "windows") else pytest.mark.slow)
        for name, way in WAYS.items()
    ],
)
needs_bubblewrap = pytest.mark.skipif(not PROTECTION.wrapper, reason=PROTECTION.why_not)
needs_posix = pytest.mark.skipif(os.name != "posix", reason="it sends a signal")


def telling(expression, before=""):
    """A notebook whose message for `renumber` holds the value of the expression, or its error."""
    return solved(
        renumber=f"import os, socket\n{before}\n" + renumber_that(f"raise Exception({expression})")
    )


def told(rows):
    return [row["message"].split(". ")[-1] for row in rows if row["exercise"] == "renumber"]


def processes_with(word):
    found = []
    for process in psutil.Process().children(recursive=True) + list(psutil.process_iter()):
        with suppress(psutil.Error):
            if word in " ".join(process.cmdline()):
                found.append(process)
    return found


@every_way
def test_each_has_a_fresh_process_folder_and_environment(tmp_path, monkeypatch, way):
    monkeypatch.setenv("INSTRUCTORS_SECRET", "1")
    litter = (
        "import random\nrandom.note = 1\nopen('note', 'w').close()\nopen('../note', 'w').close()"
    )
    litter = litter.rsplit("\n", 1)[0] if way == WAYS["windows"] else litter
    look = "(os.listdir(), os.path.exists('../note'), hasattr(random, 'note'), os.environ.get('INSTRUCTORS_SECRET'))"  # noqa: E501
    files = {"a.ipynb": telling("os.listdir()", litter), "b.ipynb": telling(look)}
    assert told(grade(tmp_path, files, "--workers", 1, *way)) == [
        "Exception: ['note']",
        "Exception: ([], False, False, None)",
    ]


@every_way
@pytest.mark.parametrize("ending", ["", "os._exit(0)"])
@pytest.mark.slow
def test_no_child_process_outlives_a_submission(tmp_path, way, ending):
    word = uuid.uuid4().hex
    command = f"[sys.executable, '-c', 'import time; time.sleep(60)', '{word}']"
    # Where there is neither fork nor a sandbox, a child that leaves an ended parent is not found.
    detaches = not (ending and way == WAYS["windows"])
    start = (
        f"import subprocess, sys\nchild = subprocess.Popen({command}, start_new_session={detaches})"
    )
    files = {"a.ipynb": telling("child.poll()", f"{start}\n{ending}")}
    assert told(grade(tmp_path, files, *way)) == ["Exception: None"]
    assert processes_with(word) == []


@needs_bubblewrap
@pytest.mark.parametrize("way", [[], ["--no-fork"]])
def test_the_sandbox_hides_files_and_the_network(tmp_path, way):
    write(tmp_path, {"exam.txt": "secret", "out/notes.txt": "secret"})
    private = [
        tmp_path / "exam.txt",
        tmp_path / "out/notes.txt",
        tmp_path / "in/a.ipynb",
        ROOT / "README.md",
    ]
    with socket.create_server(("127.0.0.1", 0)) as server:
        connecting = f"reached = socket.socket().connect_ex({server.getsockname()}) == 0"
        files = {
            "a.ipynb": telling(f"[os.path.exists(p) for p in {list(map(str, private))}]"),
            "b.ipynb": telling("reached", connecting),  # once: a diagnosis would fill its queue
            "c.ipynb": telling(f"os.access({str(Path(sandbox.__file__))!r}, os.W_OK)"),
        }
        hidden, seen = grade(tmp_path, files, *way), grade(tmp_path, files, "--no-sandbox")
    assert told(hidden) == [f"Exception: {each}" for each in ([False] * 4, False, False)]
    assert told(seen) == [f"Exception: {each}" for each in ([True] * 4, True, True)]


@needs_bubblewrap
def test_submissions_that_lie_beside_pythons_own_files_are_hidden_too(tmp_path, monkeypatch):
    needed = sandbox._what_python_needs()
    monkeypatch.setattr(sandbox, "_what_python_needs", lambda: [*needed, tmp_path])
    look = f"sorted(os.listdir({str(tmp_path)!r})), os.listdir({str(tmp_path / 'in')!r})"
    assert told(grade(tmp_path, {"a.ipynb": telling(look)})) == ["Exception: (['in', 'out'], [])"]


def test_the_report_says_which_protection_was_in_force(real_desk):
    real_desk.grade()
    assert ("Protection: bubblewrap" in real_desk.report()) == bool(PROTECTION.wrapper)
    real_desk.grade(PAIR, None, "--no-sandbox")
    assert "NO sandbox (it was switched off)" in real_desk.report()


def test_a_process_that_cannot_start_gives_nobody_a_zero(tmp_path, monkeypatch):
    monkeypatch.setattr(sandbox, "_START", "import no_such_module")
    result = run("grade", write(tmp_path / "in", {"a.ipynb": solved()}), "--out", tmp_path / "out")
    assert result.exit_code == 1
    assert "no_such_module" in result.output
    assert list((tmp_path / "out").iterdir()) == []


@pytest.mark.slow
def test_code_that_cannot_be_interrupted_loses_only_its_own_exercise(tmp_path, monkeypatch):
    monkeypatch.setattr(worker, "LONGEST_SILENCE", 0.5)
    flood = ["import os", "while True:", "    os.write(3, b'x' * 60000)"]
    files = {
        "a.ipynb": solved(
            renumber=renumber_that("sum(range(10**15))"), first=["sum(range(10**15))"]
        ),
        "b.ipynb": solved(renumber=renumber_that(*flood)),
    }
    rows = [row for row in grade(tmp_path, files) if row["status"] != "passed"]
    assert told(rows) == [Message("too_long"), Message("too_much_output")]
    assert len(rows) == 2


def test_many_fatal_statements_lose_no_answer(tmp_path):
    rows = grade(tmp_path, {"a.ipynb": solved(first=["import os\n" + "os._exit(0)\n" * 100])})
    assert {row["status"] for row in rows} == {"passed"}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@needs_posix
@pytest.mark.slow
def test_ctrl_c_leaves_earlier_results_whole_and_submissions_unchanged(tmp_path):
    grade(tmp_path, {"a.ipynb": solved()})
    sign = tmp_path / "in" / "running"
    slow = solved(first=[f"open({str(sign)!r}, 'w').close()\nsum(range(10**15))"])
    before = contents(write(tmp_path, {"in/b.ipynb": slow}))
    command = [sys.executable, "-m", "snake_lessons.cli", "grade", tmp_path / "in", "--no-sandbox"]
    with psutil.Popen(
        [*command, "--out", tmp_path / "out"], cwd=ROOT, stderr=subprocess.PIPE
    ) as grader:
        while not sign.exists():
            assert grader.poll() is None
            time.sleep(0.02)
        children = grader.children(recursive=True)
        grader.send_signal(signal.SIGINT)
        assert b"as they were" in grader.stderr.read()
    sign.unlink()
    assert grader.returncode == 130
    assert contents(tmp_path) == before
    assert children
    assert not any(child.is_running() and child.status() != "zombie" for child in children)


def test_an_interruption_while_pages_are_written_changes_nothing(tmp_path, monkeypatch):
    grade(tmp_path, {"a.ipynb": solved()})
    before = contents(write(tmp_path, {"in/b.ipynb": solved()}))

    usual = publisher.feedback_pages

    def interrupted(*arguments):
        yield from islice(usual(*arguments), 1)
        raise KeyboardInterrupt

    monkeypatch.setattr(publisher, "feedback_pages", interrupted)
    assert run("grade", tmp_path / "in", "--out", tmp_path / "out").exit_code == 130
    assert contents(tmp_path) == before
