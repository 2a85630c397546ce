"""start on a folder from an older course, reset, and being killed half way."""

import json
import os
import subprocess
import sys
import time
import zipfile

import nbformat
import pytest
from typer.testing import CliRunner

from snake_lessons.cli import app
from snake_lessons.course import SNAKE
from snake_lessons.notebook.history import last_worked_on, versions_of
from snake_lessons.notebook.notebooks import fingerprint
from tests.cells import ROOT
from tests.teacher.grade.handins import code, markdown, model, starter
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


def kept(path, reason):
    versions = versions_of(path.parent, path.stem)
    return [each.path.read_bytes() for each in versions if each.reason == reason]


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


def test_a_notebook_that_cannot_be_read_gets_the_newer_one_beside_it_once(path):
    path.write_bytes(LATEST[:500])
    for times in (1, 0):
        told = command("start", path.parent, "--copy-only").output
        assert len(says(told, "lesson_unreadable")) == times
    assert copies(path) == {path.name: LATEST[:500], "03_movement (new version).ipynb": LATEST}


def sources(notebook):
    return ["".join(cell["source"]) for cell in notebook["cells"]]


def updated(path, notebook, encoding="utf-8"):
    """Its cells after `start`, which must keep the old file, and then leave it alone."""
    path.write_text(json.dumps(notebook, ensure_ascii=False), encoding=encoding)
    before = path.read_bytes()
    for times in (1, 0):
        told = command("start", path.parent, "--copy-only").output
        assert len(says(told, "work_carried_over")) == times
    assert (kept(path, "update"), len([*path.parent.glob(f"{path.stem}*")])) == ([before], 1)
    nbformat.validate(after := json.loads(path.read_bytes()))
    return sources(after)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_update_keeps_answers_experiments_notes_and_own_cells_in_place(path, encoding):
    old, expected = older_lesson(), sources(json.loads(LATEST))
    changes = {1: "import math", 3: "我的笔记", 7: model("next_position"), 12: "def is_blocked(:"}
    for index, source in changes.items():
        old["cells"][index]["source"] = expected[index] = source
    for index, cell in [(8, code("print(1)")), (7, code("WAYS = {}")), (0, markdown("Mine"))]:
        old["cells"].insert(index, cell)
        expected.insert(index, "".join(cell["source"]))
    assert updated(path, old, encoding) == expected


def test_an_update_brings_new_starters_new_cells_and_mended_code(path):
    old, expected = json.loads(LATEST), sources(json.loads(LATEST))
    old["cells"][5]["source"] = "print('a bug in the lesson')"
    old["cells"][12]["source"] = 'def is_blocked(board):\n    """Older."""\n    ...'
    old["cells"][10] = markdown("Since removed") | {"id": "gone", "metadata": {"deletable": False}}
    old["metadata"]["snake_lessons"]["fingerprint"] = fingerprint(sources(old))
    old["cells"][7]["source"] = expected[7] = model("next_position")
    assert updated(path, old) == expected


def test_with_no_record_of_what_was_given_all_that_differs_is_kept_after_the_new(path):
    old, expected = with_work(older_lesson()) | {"metadata": {}}, sources(json.loads(LATEST))
    expected[1:2] = ["# An older opening", expected[1], "# 我的答案"]
    assert updated(path, old) == expected


def test_answers_are_found_when_an_editor_has_dropped_the_ids(path):
    old, expected = older_lesson(), sources(json.loads(LATEST))
    old["cells"][7]["source"] = expected[7] = model("next_position")
    old["cells"] = [cell | {"id": None} for cell in old["cells"]]
    assert updated(path, old) == expected


def test_the_first_releases_lessons_get_no_old_text_and_lose_no_note(path):
    with zipfile.ZipFile(ROOT / "tests/first_release/files.zip") as archive:
        given = {
            name: archive.read(f"lessons/{name}.ipynb") for name in ("08_objects", "00_welcome")
        }
    for lesson, content in given.items():
        old, latest = json.loads(content), starter(lesson)
        ours = [c for c in old["cells"] if c["id"].startswith("answer-")] + old["cells"][2:3]
        for cell in ours:
            cell["source"] = "".join(cell["source"]) + "\n# 我的"
        typed = sources({"cells": ours})
        found = updated(path.with_stem(lesson), old)
        assert sorted(each for each in found if each not in sources(latest)) == sorted(typed)


def test_a_written_answer_is_carried_over(path):
    old = starter("06_stripes")
    expected = sources(old)
    old["cells"][0]["source"] = "# Older"
    old["metadata"]["snake_lessons"]["fingerprint"] = fingerprint(sources(old))
    old["cells"][29]["source"] = expected[29] = "It is odd."
    assert updated(path.with_stem("06_stripes"), old) == expected


def test_a_notebook_of_a_newer_format_is_left_alone(path):
    notebook = with_work(older_lesson())
    notebook["metadata"]["snake_lessons"]["format"] = 2
    path.write_bytes(content := json.dumps(notebook).encode())
    command("start", path.parent, "--copy-only")
    assert copies(path) == {path.name: content}


def test_the_lesson_last_worked_on_is_not_one_that_was_updated_or_only_opened(path):
    for hours, name in [(3, "01_border"), (2, "04_food"), (9, "03_movement")]:
        notebook = with_work(older_lesson() if name == path.stem else starter(name))
        path.with_stem(name).write_bytes(json.dumps(notebook).encode())
        os.utime(path.with_stem(name), (0, time.time() - hours * 3600))
    command("start", path.parent, "--copy-only")
    assert last_worked_on(path.parent, list(SNAKE.lessons)) == "04_food.ipynb"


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
    assert (copies(path), kept(path, "reset")) == ({path.name: LATEST}, [b"first", b"second"])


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
