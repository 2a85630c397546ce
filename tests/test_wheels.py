"""The course installs from wheels alone on every kind of laptop, or else says that it cannot."""

import io
import os
import subprocess
import sys
import tarfile

import pytest

from snake_lessons import __main__ as installer
from tests.cells import ROOT
from tests.teacher.grade.handins import write, zipped

pytestmark = pytest.mark.slow

OLDEST, NEWEST = "3.11", "3.15"
WINDOWS_FOR_ARM = "aarch64-pc-windows-msvc"
COMPUTERS = [
    "x86_64-pc-windows-msvc",
    WINDOWS_FOR_ARM,
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
]


@pytest.mark.parametrize("python", [OLDEST, NEWEST])
@pytest.mark.parametrize("computer", COMPUTERS)
def test_there_are_wheels_for_the_course_and_its_tests(computer, python):
    """uv resolves this, since pip would choose the dependencies for the system that it runs on."""
    if (computer, python) == (WINDOWS_FOR_ARM, OLDEST):
        python = "3.12"  # PyYAML has no wheel before that, as docs/students.md says
    target = ["--python-platform", computer, "--python-version", python, "--only-binary", ":all:"]
    command = [sys.executable, "-m", "uv", "pip", "compile", "pyproject.toml", "--extra", "dev"]
    options = ["--python", sys.executable, "--no-config", *target]
    done = subprocess.run([*command, *options], cwd=ROOT, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    assert "\njupyterlab==" in done.stdout
    assert "\nmatplotlib==" not in done.stdout


def wheel(name, version, *needs):
    facts = [f"Name: {name}", f"Version: {version}", *(f"Requires-Dist: {n}" for n in needs)]
    files = {
        "METADATA": "\n".join(["Metadata-Version: 2.1", *facts, ""]),
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "RECORD": "",
    }
    content = zipped({f"{name}-{version}.dist-info/{each}": files[each] for each in files})
    return {f"{name}-{version}-py3-none-any.whl": content}


def source_only(name, version):
    """Building it fails, as it would with no compiler."""
    with tarfile.open(fileobj=(content := io.BytesIO()), mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo(f"{name}-{version}/setup.py"))
    return {f"{name}-{version}.tar.gz": content.getvalue()}


PROJECT = {
    "pyproject.toml": '[build-system]\nrequires = ["hatchling"]\n'
    'build-backend = "backend"\nbackend-path = ["."]',
    "backend.py": "import glob, shutil\ndef build_wheel(out, *more):\n"
    "    shutil.copy(name := glob.glob('*.whl')[0], out)\n    return name",
    **wheel("course", "1", "convert"),
}
NEEDS_A_COMPILER = (
    wheel("hatchling", "1") | wheel("convert", "2", "fast") | source_only("fast", "1")
)


def test_real_pip_takes_an_older_wheel_or_else_the_true_cause_is_given(tmp_path, monkeypatch):
    monkeypatch.setattr(installer, "ROOT", write(tmp_path / "clone", PROJECT))
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", (index := tmp_path / "index").as_uri())
    environment = tmp_path / "environment"

    with pytest.raises(SystemExit, match="Check the internet connection"):
        installer.install(environment, "")
    write(index, NEEDS_A_COMPILER)
    with pytest.raises(SystemExit, match=r"no ready-made version .* web site"):
        installer.install(environment, "")
    write(index, wheel("convert", "1"))
    installer.install(environment, "")
    assert [path.name for path in environment.rglob("convert-*")] == ["convert-1.dist-info"]
