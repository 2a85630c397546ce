"""Runs the checker's tests and nbval on the newest Python that our dependencies install on."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.cells import ROOT

SUITE = [
    *(f"tests/{part}" for part in ("checking", "exercises", "mistakes", "student", "views")),
    "tests/workspace/test_saved_code.py",
    "tests/teaching/grading/test_messy.py",
    "tests/teaching/grading/test_agreement.py",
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
            "pip",
        )
        assert made.returncode == 0, made.stderr
        python = home / ("python.exe" if sys.platform == "win32" else "bin/python")
        packages = [".", "hypothesis", "pytest-xdist"]
        installed = run(python, "-m", "pip", "install", "--only-binary", ":all:", *packages)
        news = installed.stderr[-300:] if installed.returncode else "testing"
        with capsys.disabled():
            print(f"\nPython {version}: {news}")
        if installed.returncode == 0:
            break
    else:
        pytest.fail("The dependencies install on no newer Python.")
    result = run(python, "-m", "pytest", "-q", "--tb=short", *SUITE)
    assert result.returncode == 0, result.stdout[-6000:]
