"""start on a folder from an older course, reset, and being killed half way."""

import json
import os
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from snake_lessons.cli import app
from snake_lessons.workspace.notebooks import fingerprint
from tests.cells import ROOT
from tests.wording import says

LATEST = (ROOT / "lessons/03_movement.ipynb").read_bytes()
LEGACY_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def command(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


@pytest.fixture
def path(work):
    command("start", work, "--copy-only")
    return work / "03_movement.ipynb"


def older_lesson():
    notebook = json.loads(LATEST)
    notebook["cells"][0]["source"] = "# An older opening"
    notebook["metadata"]["snake_lessons"]["fingerprint"] = fingerprint(
        "".join(cell["source"]) for cell in notebook["cells"]
    )
    return notebook


def with_work(notebook):
    notebook["cells"][1]["source"] = "# 我的答案"
    return notebook


def copies(path):
    return {each.name: each.read_bytes() for each in path.parent.glob("03*")}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_notebook_that_was_only_run_is_updated(path, encoding):
    notebook = older_lesson()
    notebook["cells"][1] |= {"execution_count": 1, "outputs": [{"output_type": "stream"}]}
    notebook["cells"].append({"cell_type": "code", "source": []})
    path.write_text(json.dumps(notebook, indent=4), encoding=encoding, newline="\r\n")
    assert "was updated" in command("start", path.parent, "--copy-only").output
    assert copies(path) == {path.name: LATEST}


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(with_work(older_lesson())).encode(),
        json.dumps(with_work(older_lesson()) | {"metadata": {}}).encode(),
        LATEST[:500],
    ],
    ids=["changed", "changed, without metadata", "cut short"],
)
def test_a_changed_notebook_gets_the_newer_one_beside_it_once(path, content):
    path.write_bytes(content)
    for times in (1, 0):
        told = command("start", path.parent, "--copy-only").output
        assert len(says(told, "lesson_holds_work") + says(told, "lesson_unreadable")) == times
    assert copies(path) == {path.name: content, "03_movement (new version).ipynb": LATEST}


def test_work_in_the_latest_notebook_is_simply_left(path):
    content = json.dumps(with_work(json.loads(LATEST))).encode()
    path.write_bytes(content)
    command("start", path.parent, "--copy-only")
    assert copies(path) == {path.name: content}


@pytest.mark.parametrize("name", ["3", "03", "Movement", "03_movement", "03_movement.ipynb"])
def test_reset_gives_a_clean_copy_and_keeps_every_old_one(path, name, monkeypatch):
    monkeypatch.chdir(path.parent)
    for content in (b"first", b"second"):
        path.write_bytes(content)
        assert command("reset", name).exit_code == 0
    assert copies(path) == {
        path.name: LATEST,
        "03_movement (before reset).ipynb": b"first",
        "03_movement (before reset 2).ipynb": b"second",
    }


def test_reset_explains_a_wrong_lesson_or_folder(path):
    [told] = says(command("reset", "99", "--folder", path.parent).output, "no_such_lesson", name=99)
    assert told["names"].startswith("00_welcome")
    assert says(command("reset", "3", "--folder", path.parent / "no").output, "no_such_folder")


# Dies with half of the chosen write on the disk, as if the power had gone.
DIE = """
import os, sys
writes = iter(range(int(sys.argv[1]) - 1))
def die(descriptor):
    if next(writes, None) is None:
        os.ftruncate(descriptor, os.fstat(descriptor).st_size // 2)
        os.kill(os.getpid(), 9)
os.fsync = die
"""


def run_script(folder, script, *arguments):
    (folder.parent / "script.py").write_text(script, encoding="utf-8")
    return subprocess.run(
        [sys.executable, folder.parent / "script.py", *arguments],
        cwd=folder,
        env=os.environ | LEGACY_LOCALE | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
    )


@pytest.mark.parametrize("write", ["1", "2"])
def test_a_kill_in_the_middle_of_reset_loses_nothing(path, write):
    path.write_bytes(b"my work")
    script = f"{DIE}\nfrom snake_lessons.cli import app\napp(['reset', '3'])"
    assert run_script(path.parent, script, write).returncode in (-9, 9)
    assert set(copies(path).values()) == {b"my work"}


def test_a_kill_in_the_middle_of_saving_keeps_the_last_pass(path):
    passing = "import sys\nfrom snake_lessons import *\nsys.stdout.reconfigure(errors='replace')\n"
    passing += "def length_after(n): return n + 4  # 长度 {}\ncheck(length_after)"
    assert run_script(path.parent, passing.format("one")).returncode == 0
    assert run_script(path.parent, DIE + passing.format("two"), "1").returncode in (-9, 9)
    later = run_script(path.parent, "from snake_lessons import *\nbring('length_after')")
    assert later.stdout.strip() == b"length_after: yours"
    assert "长度 one" in (path.parent / "my_code/length_after.py").read_text(encoding="utf-8")
