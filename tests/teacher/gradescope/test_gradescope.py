"""The autograder zip, run by its own scripts."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from pathlib import Path

import pytest

from snake_lessons.teacher.grade.running import sandbox
from tests.cells import ROOT
from tests.teacher.grade.handins import run, write
from tests.teacher.grade.messy import MESSY
from tests.teacher.grade.test_around import COURSE
from tests.teacher.grade.test_review import answering
from tests.teacher.grade.test_safety import telling
from tests.wording import says

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(os.name != "posix", reason="it runs bash scripts"),
]
needs_root = pytest.mark.skipif(os.name != "posix" or os.geteuid(), reason="Gradescope is root")


def unpacked(folder, *options):
    root = folder / "autograder"
    output = run("gradescope", "--out", folder / "a.zip", *options).output
    with zipfile.ZipFile(folder / "a.zip") as archive:
        for member in archive.infolist():
            Path(archive.extract(member, root / "source")).chmod(member.external_attr >> 16)
    shutil.copy(root / "source/run_autograder", root)
    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.defpath}"}
    subprocess.run(["bash", root / "source/setup.sh"], check=True, cwd="/", env=path)
    return root, output


def results(root, notebook):
    write(root / "submission", {"work.ipynb": notebook})
    subprocess.run([root / "run_autograder"], check=True, cwd="/", env={"PATH": os.defpath})
    return json.loads((root / "results/results.json").read_bytes())


def test_the_zip_grades_with_its_own_copy_of_the_kit(tmp_path):
    course = write(tmp_path, {"a.toml": COURSE}) / "a.toml"
    root, output = unpacked(tmp_path, "--course", course)
    assert "Points to 16.5" in output
    # Only the zip's own copy of the kit has this wording.
    runner = root / "source/snake_lessons/locale/english.toml"
    runner.write_bytes(runner.read_bytes().replace(b"It did the right thing", b"The copy agrees"))
    graded = results(root, MESSY["one bug"].content)
    assert graded["score"] == 8
    marks = [(test["score"], test["max_score"], test["status"]) for test in graded["tests"]]
    assert marks == [(0, 0.5, "failed"), *[(2, 2, "passed")] * 4]
    assert says(graded["tests"][0]["output"], "up_adds_to_y")
    assert "The copy agrees" in graded["tests"][1]["output"]
    assert "truncated" in results(root, MESSY["truncated"].content)["output"]


def test_nothing_out_of_nothing_is_no_pass(tmp_path):
    course = write(tmp_path, {"a.toml": "[points]\nnext_position = 0"}) / "a.toml"
    root, _ = unpacked(tmp_path, "--course", course)
    wrong = results(root, MESSY["one bug"].content)["tests"][0]
    assert (wrong["score"], wrong["max_score"], wrong["status"]) == (0, 0, "failed")
    written = results(root, answering("Both ends are red."))
    assert "Both ends are red." in written["output"]
    assert all(test["max_score"] for test in written["tests"])


def test_the_image_gets_all_that_a_student_has():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    listed = (ROOT / "snake_lessons/teacher/gradescope/requirements.txt").read_text().split()
    assert set(listed) == {*project["dependencies"], "numpy"}


@needs_root
def test_a_submission_has_numpy_and_is_not_root_or_else_that_is_said(tmp_path):
    graded = results(unpacked(tmp_path)[0], telling("f'uid {os.getuid()}'", "import numpy"))
    uid = 0 if says(graded["output"], "ran_as_root") else sandbox.NOBODY
    assert f"uid {uid}" in graded["tests"][2]["output"]
    assert uid or not sandbox.choose_protection([]).wrapper


@needs_root
def test_with_no_bubblewrap_the_process_itself_is_nobodys():
    with tempfile.TemporaryDirectory() as folder:
        options = sandbox.Protection(True, user=sandbox.NOBODY).process_options(folder)
        said = subprocess.check_output(["/bin/sh", "-c", ": > a && /usr/bin/id -u"], **options)
    assert int(said) == sandbox.NOBODY
