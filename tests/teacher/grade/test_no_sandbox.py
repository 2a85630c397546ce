"""A bubblewrap that is old, broken or missing. Each is a script of the test's own."""

import os
import shutil
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from snake_lessons.cli import app
from snake_lessons.locale import Message
from snake_lessons.teacher.grade.running import sandbox
from tests.cells import ROOT
from tests.teacher.grade.handins import grade, solved, write
from tests.teacher.grade.messy import renumber_that
from tests.teacher.grade.test_safety import needs_bubblewrap, telling, told
from tests.wording import says

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="bubblewrap is for Linux"),
]
OLD = f"""#!/bin/sh
for word in "$@"; do
    [ "$word" = --size ] && echo "bwrap: Unknown option --size" >&2 && exit 1
done
exec {shutil.which("bwrap")} "$@"
"""


def install(script, folder, monkeypatch):
    (write(folder, {"bwrap": script}) / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(folder))


@needs_bubblewrap
def test_an_old_bubblewrap_hides_files_and_bounds_the_folder(tmp_path, monkeypatch):
    install(OLD, tmp_path, monkeypatch)
    fill = ["for n in range(12): open(f'{n}', 'wb').truncate(2**23)", "sum(range(10**15))"]
    files = {
        "a.ipynb": telling(f"os.path.exists({str(tmp_path)!r})", "open('note', 'w').close()"),
        "b.ipynb": solved(renumber=renumber_that(*fill)),
    }
    assert told(grade(tmp_path, files)) == ["Exception: False", Message("too_much_output")]


@pytest.mark.parametrize(
    ("error", "cure"),
    [
        ("bwrap: setting up uid map: Permission denied", "cure_apparmor"),
        ("bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted", "cure_apparmor"),
        ("bwrap: No permissions to create new namespace", "cure_namespaces"),
    ],
)
@pytest.mark.parametrize("command", ["grade", "arena"])
def test_a_script_is_told_cause_and_cure_and_stops(tmp_path, monkeypatch, error, cure, command):
    install(f"#!/bin/sh\necho '{error}' >&2\nexit 1", tmp_path, monkeypatch)
    work, out = write(tmp_path / "in", {"a.ipynb": solved()}), tmp_path / "out.html"
    result = CliRunner().invoke(app, [command, str(work), "--out", str(out)])
    assert says(result.output, "sandbox_broken", cause=error)
    assert says(result.output, cure, program=tmp_path / "bwrap")
    assert says(result.output, "nothing_was_run")
    assert (result.exit_code, out.exists()) == (1, False)


def test_a_bubblewrap_that_is_no_program_is_reported(tmp_path, monkeypatch):
    install("\0", tmp_path, monkeypatch)
    assert "Exec format error" in sandbox.choose_protection([]).why_not


@pytest.mark.parametrize(
    ("command", "typed", "goes_on"),
    [
        (["grade", "--out", "out"], b"\n", False),
        (["grade", "--out", "out"], b"\x04", False),
        (["grade", "--out", "out"], "\uff39\n".encode(), True),
        (["grade", "--out", "out", "--no-sandbox"], b"", True),
        (["arena", "--out", "a.html", "--games", "1"], b"no\n", False),
    ],
)
def test_at_a_terminal_it_asks_before_any_code_runs(tmp_path, command, typed, goes_on):
    sign = tmp_path / "ran"
    leaves_a_sign = solved("10_autopilot", first=[f"open({str(sign)!r}, 'w').close()"])
    write(tmp_path, {"a.ipynb": leaves_a_sign})
    ours, terminal = os.openpty()
    os.write(ours, typed)
    result = subprocess.run(
        [sys.executable, "-m", "snake_lessons.cli", *command, "a.ipynb"],
        cwd=tmp_path,
        env=os.environ | {"PATH": "", "PYTHONPATH": str(ROOT), "PYTHONUTF8": "1"},
        stdin=terminal,
        stderr=terminal,
        stdout=subprocess.DEVNULL,
        timeout=120,
    )
    os.write(terminal, b"end")
    screen = b""
    while not screen.endswith(b"end"):
        screen += os.read(ours, 10_000)
    for descriptor in (ours, terminal):
        os.close(descriptor)
    assert (result.returncode == 0, sign.exists()) == (goes_on, goes_on)
    assert (Message("go_on_without") in screen.decode()) == bool(typed)
