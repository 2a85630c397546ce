"""Runs the checker's tests and nbval on the newest Python, and a sample on the oldest libraries."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from snake_lessons.__main__ import python_in
from tests.cells import ROOT

KERNEL_TESTS = ("cell_help", "puzzles", "replay", "saved_code", "student", "withholding")
UV = [sys.executable, "-m", "uv", "--no-config"]
SUITE = [
    *(f"tests/{part}" for part in ("engine", "course", "snake")),
    *(f"tests/notebook/test_{part}.py" for part in KERNEL_TESTS),
    "tests/teacher/grade/test_messy.py",
    "tests/teacher/grade/test_agreement.py",
    "solutions",
]


def run(*command):
    return subprocess.run(
        command, cwd=ROOT, capture_output=True, encoding="utf-8", errors="replace"
    )


def versions_newest_first():
    found = run("micromamba", "search", "--json", "-c", "conda-forge", "python>=3.12")
    assert found.returncode == 0, found.stderr
    versions = [each["version"].split(".") for each in json.loads(found.stdout)["result"]["pkgs"]]
    minors = {int(parts[1]) for parts in versions if "".join(parts).isdigit()}
    return [f"3.{minor}" for minor in range(max(minors), 11, -1)]


@pytest.mark.slow
def test_the_newest_python(tmp_path, capsys):
    if not shutil.which("micromamba"):
        assert not os.environ.get("SNAKE_LESSONS_REQUIRE_TOOLS"), "micromamba is not on PATH."
        pytest.skip("Other Pythons are fetched with micromamba.")
    for version in versions_newest_first():
        home = tmp_path / version
        made = run(
            "micromamba",
            "create",
            "-yq",
            "-p",
            home,
            "-c",
            "conda-forge",
            f"python={version}",
        )
        assert made.returncode == 0, made.stderr
        python = home / ("python.exe" if sys.platform == "win32" else "bin/python")
        packages = ["--editable", ".", "hypothesis", "pytest-xdist", "pyte"]
        options = ["--python", python, "--only-binary", ":all:", "--compile-bytecode"]
        installed = run(*UV, "pip", "install", *options, *packages)
        news = installed.stderr[-300:] if installed.returncode else "testing"
        with capsys.disabled():
            print(f"\nPython {version}: {news}")
        if installed.returncode == 0:
            break
    else:
        pytest.fail("The dependencies install on no newer Python.")
    result = run(python, "-m", "pytest", "-q", "-n", "auto", "--tb=short", *SUITE)
    assert result.returncode == 0, result.stdout[-6000:]


@pytest.mark.slow
def test_the_oldest_versions_that_we_allow(tmp_path):
    assert run(*UV, "venv", "--python", sys.executable, tmp_path / "old").returncode == 0
    python = python_in(tmp_path / "old")
    oldest = ["--resolution", "lowest-direct", "--only-binary", ":all:", "-r", "pyproject.toml"]
    installed = run(
        *UV, "pip", "install", "--python", python, *oldest, "--editable", ".", "pytest-xdist>=3.6"
    )
    assert installed.returncode == 0, installed.stderr

    shown = run(python, "-X", "utf8", "-m", "snake_lessons.cli", "start", "--help", "--language=zh")
    assert "存放作业的文件夹" in shown.stdout and "\\" not in shown.stdout
    result = run(python, "-m", "pytest", "solutions/05_input.ipynb")
    assert result.returncode == 0, result.stdout[-6000:]
