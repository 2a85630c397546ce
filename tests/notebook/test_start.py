import errno
import json
import os
import socket
import subprocess
import sys
import urllib.error
import urllib.request
import zipfile
from pathlib import Path

import pytest
from typer.testing import CliRunner

from snake_lessons.cli import app
from snake_lessons.course import SNAKE
from snake_lessons.notebook import lab
from tests.browser.lab import private_environment, serving, start_command
from tests.cells import LESSONS, ROOT
from tests.wording import says


def start(*arguments):
    return CliRunner().invoke(app, ["start", *map(str, arguments)])


def notebooks(path):
    return sorted(each.stem for each in path.glob("*.ipynb"))


def test_lessons_are_copied_but_never_over_a_students_file(tmp_path):
    work = tmp_path / "我的 snake" / "week 1"
    assert start(work, "--copy-only").exit_code == 0
    assert notebooks(work) == list(LESSONS)
    (work / "01_border.ipynb").write_bytes(b"mine")
    (work / "02_snake.ipynb").unlink()
    assert start(work, "--copy-only").exit_code == 0
    assert (work / "01_border.ipynb").read_bytes() == b"mine"
    assert (work / "02_snake.ipynb").read_bytes() == (ROOT / "lessons/02_snake.ipynb").read_bytes()


def test_the_default_folder_is_in_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    assert str(tmp_path / "my-snake") in start("--copy-only").output
    assert notebooks(tmp_path / "my-snake") == list(LESSONS)


@pytest.mark.parametrize(("name", "words"), [("file", "is a file"), ("file/in", "cannot be saved")])
def test_a_folder_that_cannot_be_made_is_explained(tmp_path, name, words):
    (tmp_path / "file").write_bytes(b"mine")
    result = start(tmp_path / name)
    assert result.exit_code == 1
    assert words in result.output


def test_a_full_disk_leaves_no_half_lesson(tmp_path, monkeypatch):
    def full(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    assert "No space left on device" in start(tmp_path).output
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("module", "setting", "value", "words"),
    [
        (lab, "NEEDED", ["no_such_library"], "no_such_library does not load"),
        (lab, "BROWSER_PARTS", ["no-such-part"], "cannot find no-such-part"),
        (SNAKE, "notebooks", ROOT / "gone", "notebooks are missing"),
    ],
)
def test_a_broken_installation_is_explained(tmp_path, monkeypatch, module, setting, value, words):
    monkeypatch.setattr(module, setting, value)
    monkeypatch.setattr(os, "environ", dict(os.environ))
    result = start(tmp_path, "--no-browser")
    assert result.exit_code == 1
    assert words in result.output


@pytest.mark.parametrize(
    ("part", "version"),
    [
        ("ipycanvas", "0.13.3"),
        ("anywidget", "0.9.18"),
        ("@jupyter-widgets/jupyterlab-manager", "3.1.1"),
    ],
)
def test_another_version_of_a_browser_part_is_named_with_its_folder(
    tmp_path, monkeypatch, part, version
):
    (folder := tmp_path / "labextensions" / part).mkdir(parents=True)
    (folder / "package.json").write_bytes(json.dumps({"name": part, "version": version}).encode())
    monkeypatch.setattr(os, "environ", os.environ | {"JUPYTER_PATH": str(tmp_path)})
    result = start(tmp_path / "work", "--no-browser")
    assert says(result.output, "browser_part_differs", part=part, found=version, folder=folder)


def test_a_busy_port_is_explained(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "environ", dict(os.environ))
    with socket.create_server(("127.0.0.1", 0)) as busy:
        result = start(tmp_path, "--no-browser", "--port", busy.getsockname()[1])
    assert says(result.output, "port_busy")


@pytest.mark.slow
def test_the_server_keeps_its_token_whatever_the_users_settings_say(tmp_path):
    (tmp_path / "config").mkdir()
    careless = {"IdentityProvider": {"token": ""}, "ServerApp": {"ip": "127.0.0.2"}}
    (tmp_path / "config/jupyter_server_config.json").write_bytes(json.dumps(careless).encode())
    fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
    with serving(start_command(tmp_path / "work"), tmp_path) as address:
        assert "/lab/tree/00_welcome.ipynb?token=" in address
        listing = address.replace("lab/tree/00_welcome.ipynb", "api/contents")
        with fetch(listing) as response:
            assert len(json.load(response)["content"]) == len(LESSONS)
        with pytest.raises(urllib.error.HTTPError, match="403"):
            fetch(listing.split("?")[0])


def test_a_wheel_works_outside_the_checkout_in_an_ascii_locale(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        shipped = {name for name in wheel.namelist() if name.startswith("snake_lessons/")}
    sources = [path for path in ROOT.glob("snake_lessons/**/*") if path.suffix != ".pyc"]
    sources = filter(Path.is_file, sources)
    assert list(tmp_path.glob("site/*.data/data/share/jupyter/labextensions/*/package.json"))
    assert shipped == {path.relative_to(ROOT).as_posix() for path in sources} | {
        f"snake_lessons/{folder}/{lesson}.ipynb"
        for lesson in LESSONS
        for folder in ("notebooks", "solutions")
    }
    legacy = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    environment = private_environment(tmp_path) | legacy | {"PYTHONPATH": str(tmp_path / "site")}
    for arguments in (
        ["-m", "snake_lessons", "start", "贪吃蛇 1", "--copy-only"],
        ["-m", "snake_lessons", "new", "course", "--from", "6"],
        ["-m", "snake_lessons", "release", "course", "--out", "handout"],
        ["-c", "from snake_lessons import play; play()"],
    ):
        subprocess.run([sys.executable, *arguments], cwd=tmp_path, env=environment, check=True)
    assert notebooks(tmp_path / "贪吃蛇 1") == list(LESSONS)
