"""The installer's choices, with pip replaced by a recorder. .ci/run does a real installation."""

import ast
import re
import subprocess
import sys
import tomllib
import venv
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

from snake_lessons import __main__ as installer
from tests.cells import ROOT


@pytest.fixture
def pip(tmp_path, monkeypatch):
    class Pip:
        installs, fails = [], False

    def run(command, **options):
        if "install" in command:
            Pip.installs.append(command[-1])
        has_failed = Pip.fails and "install" in command
        return subprocess.CompletedProcess(command, int(has_failed), stderr=b"")

    monkeypatch.setattr(installer, "ROOT", tmp_path)
    monkeypatch.setattr(subprocess, "run", run)
    (tmp_path / "pyproject.toml").write_bytes(b"one")
    return Pip


def test_it_installs_once_and_again_after_a_change(pip, tmp_path):
    for extra in ("", "", "dev", "dev", "site", ""):
        installer.install(tmp_path, extra)
    (tmp_path / "pyproject.toml").write_bytes(b"two")
    installer.install(tmp_path, "")
    assert pip.installs == [".", ".[dev]", ".[site]", "."]


def test_a_failed_update_still_starts_but_a_failed_first_install_stops(pip, tmp_path, capsys):
    pip.fails = True
    with pytest.raises(SystemExit, match="installation failed"):
        installer.install(tmp_path, "")
    (tmp_path / "installed").write_bytes(b"older")
    installer.install(tmp_path, "")
    assert "starts as it was" in capsys.readouterr().out


def test_an_installation_is_kept_in_a_folder_that_the_code_page_cannot_spell(tmp_path, monkeypatch):
    environment = tmp_path / "我的课程"
    venv.create(environment)
    (environment / "pip.py").write_bytes(b"print('pip from', __file__)")
    (environment / "installed").write_bytes(installer._fingerprint().encode())
    monkeypatch.setenv("PYTHONPATH", str(environment))
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    monkeypatch.setattr(venv, "create", lambda *_, **__: pytest.fail("It was wiped."))
    installer.install(environment, "")


def test_a_python_without_any_pip_fetches_one_or_says_what_to_do(tmp_path, monkeypatch):
    def only_the_download_works(python, program, *arguments):
        return isinstance(program, Path) and program.exists() and program.read_bytes() == b"pip"

    monkeypatch.setattr(installer, "_works", only_the_download_works)
    monkeypatch.setattr(installer, "STANDALONE_PIP", (tmp_path / "pip.pyz").as_uri())
    with pytest.raises(SystemExit, match="python3-venv"):
        installer.add_pip(tmp_path / "python")
    (tmp_path / "pip.pyz").write_bytes(b"pip")
    installer.add_pip(tmp_path / "python")


def test_an_old_python_is_told_so_before_anything_else_is_loaded():
    ast.parse((ROOT / "snake_lessons/__init__.py").read_bytes(), feature_version=(3, 6))
    program = """
import atexit, runpy, sys
sys.version_info, sys.version = (3, 8, 18), "3.8.18 (default)"
atexit.register(lambda: print([name for name in sys.modules if "snake_lessons." in name]))
runpy.run_module("snake_lessons")"""
    done = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True)
    assert (done.returncode, done.stdout.strip()) == (1, b"[]")
    assert done.stderr.startswith(b"The course needs Python 3.11 or newer, but this is 3.8.18.")


def test_every_package_that_is_imported_is_declared():
    def name_in(requirement):
        return re.match(r"[\w-]+", requirement)[0].lower().replace("_", "-")

    imported = set()
    for path in (ROOT / "snake_lessons").rglob("*.py"):
        imported |= set(re.findall(r"(?m)^ *(?:from|import) (\w+)", path.read_text("utf-8")))
    # The hub's is installed by its own guide. Those that are not installed here are a browser's.
    imported -= {"snake_lessons", "jupyterhub", *sys.stdlib_module_names}
    homes = packages_distributions()
    needed = {name_in(homes[module][0]) for module in imported & homes.keys()}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert "ipython" in needed
    assert needed - set(map(name_in, project["dependencies"])) == set()
