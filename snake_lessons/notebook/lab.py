"""Runs JupyterLab on a student's folder: for this computer only, or as JupyterHub's server."""

import errno
import json
import math
import os
import secrets
import shutil
import signal
import socket
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.locale import ENGLISH, Message, speak
from snake_lessons.notebook.folder import copy_lessons, default_folder
from snake_lessons.notebook.handouts import with_handouts
from snake_lessons.notebook.history import last_worked_on
from snake_lessons.notebook.language import language_of
from snake_lessons.notebook.settings import find_course
from snake_lessons.notebook.storage import UserError, read_record, write_record

LOOPBACK = "127.0.0.1"
NEEDED = ("jupyterlab.labapp", "ipykernel", "ipywidgets", "ipycanvas", "anywidget", "webcolors")
BROWSER_PARTS = ("@jupyter-widgets/jupyterlab-manager", "ipycanvas", "anywidget")
MANAGER_VERSION = "5"  # of the first of those, whose number is not its package's
SECONDS_TO_CONFIRM = 5
REACH_THE_HISTORY = [  # the page may write hidden files, but they are still never listed
    "--ContentsManager.allow_hidden=True",
    *(f"--ContentsManager.hide_globs={each}" for each in (".*", "__pycache__", "*.pyc", "*~")),
]


def verify_installation() -> None:
    """Refuse to start, and say why, if a package or its part for the browser is broken."""
    for name in NEEDED:
        try:
            import_module(name)
        except Exception as error:
            raise UserError("package_broken", name=name, error=error) from error
    from jupyter_core.paths import jupyter_path

    for part in BROWSER_PARTS:
        folders = map(Path, jupyter_path("labextensions", part))
        for folder in folders:  # JupyterLab loads the first that it finds
            if found := read_record(folder / "package.json").get("version"):
                break
        else:
            raise UserError("browser_part_missing", part=part)
        # A widget's two halves must agree.
        needed = ".".join(version(part).split(".")[:2]) if part in NEEDED else MANAGER_VERSION
        if not str(found).startswith(f"{needed}."):
            raise UserError(
                "browser_part_differs", part=part, folder=folder, found=found, needed=needed
            )


def refuse_busy_port(port: int) -> None:
    try:
        socket.create_server((LOOPBACK, port)).close()
    except OSError as error:
        kind = "port_busy" if error.errno == errno.EADDRINUSE else "port_unusable"
        raise UserError(kind, port=port, cause=error.strerror) from error


def menus_in_this_language() -> dict[str, Any]:
    """The setting for JupyterLab's menus, which would otherwise follow the system's language."""
    return {"@jupyterlab/translation-extension:plugin": {"locale": str(Message("locale_code"))}}


def _keep_settings_apart() -> None:
    """Give the course its own copy of JupyterLab's settings, so that its language is its own."""
    from jupyter_core.paths import jupyter_config_dir

    config = Path(jupyter_config_dir())
    usual = Path(os.environ.get("JUPYTERLAB_SETTINGS_DIR", config / "lab/user-settings"))
    ours = config / "snake-lessons/user-settings"
    with suppress(OSError):
        shutil.copytree(usual, ours)  # the first time only
    with suppress(OSError):
        (ours / "@jupyterlab/translation-extension/plugin.jupyterlab-settings").unlink()
    os.environ["JUPYTERLAB_SETTINGS_DIR"] = str(ours)


def _how_to_run(command: str, folder: Path) -> list[str]:
    """The lines to type in a terminal, to run this server again."""
    words = command if folder == default_folder() else f'{command} "{folder}"'
    clone = Path(sys.prefix).parent
    if not (clone / "snake_lessons").is_dir():
        return [f"snake-lessons {words}"]
    return [f'cd "{clone}"', f"{'py' if os.name == 'nt' else 'python3'} -m snake_lessons {words}"]


def use_the_courses_settings(scratch: Path, **facts: object) -> None:
    """Set up the server that this process is about to become, its kernels, and its page."""
    _keep_settings_apart()
    # As a text, since the page would get only a dictionary's keys.
    write_record(scratch / "labconfig/page_config.json", snakeServer=json.dumps(facts))
    write_record(scratch / "labconfig/default_setting_overrides.json", **menus_in_this_language())
    settings = str(Path(__file__).parent / "jupyter")
    for name, ours in {
        "JUPYTER_CONFIG_PATH": [settings, str(scratch)],
        "JUPYTER_PATH": [settings],
    }.items():
        os.environ[name] = os.pathsep.join(filter(None, [*ours, os.environ.get(name)]))
    # Otherwise a "python3" kernel left by another installation would run the lessons.
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    os.environ["PYTHONSTARTUP"] = str(Path(settings, "startup.py"))


def run_lab(
    folder: Path,
    port: int | None,
    browser: bool,
    announce: Callable[[str], None],
    notebook: str,
    command: str,
) -> None:
    """Serve until Ctrl+C, for `start` or `edit`. `announce` is told how to reach the notebook."""
    scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    is_a_students = command == "start"  # a teacher's solutions get no hidden copies
    if not is_a_students:
        os.environ["SNAKE_LESSONS_EDITING"] = "1"  # for startup.py
    again = _how_to_run(command, folder)
    use_the_courses_settings(Path(scratch.name), isStudents=is_a_students, again=again)
    verify_installation()
    if port:
        refuse_busy_port(port)
    from jupyterlab.labapp import LabApp

    os.chdir(folder := folder.absolute())  # which is where JupyterLab's terminals begin
    page, token = f"/lab/tree/{quote(notebook)}", secrets.token_hex(24)
    # Options outrank the user's own Jupyter settings, and in this process no one can list them.
    options = [
        f"--ServerApp.root_dir={folder}",
        f"--ServerApp.ip={LOOPBACK}",
        f"--IdentityProvider.token={token}",
        f"--LabApp.default_url={page}",
        f"--ServerApp.open_browser={browser}",
        f"--LabApp.open_browser={browser}",
        "--ServerApp.use_redirect_file=False",  # a browser that is a snap may not read that file
        "--ServerApp.allow_root=True",
        "--ServerApp.log_level=ERROR",
        "--LabApp.log_level=ERROR",
        "--LabApp.extension_manager=readonly",
        # Yesterday's tabs would each start a kernel, and hide the lesson until they had loaded.
        f"--LabApp.workspaces_dir={scratch.name}",
        *([f"--ServerApp.port={port}", "--ServerApp.port_retries=0"] if port else []),
        *(REACH_THE_HISTORY if is_a_students else []),
    ]
    server = LabApp.initialize_server(argv=options)
    address = f"http://{LOOPBACK}:{server.port}{server.base_url.rstrip('/')}{page}?token={token}"
    server.io_loop.add_callback(announce, Message("course_is_running", address=address))
    if os.isatty(0):
        _stop_at_a_second_ctrl_c(server, announce)
    with scratch, _notes_going_to(Path(server.runtime_dir, "snake-lessons.log")):
        server.start()


def _stop_at_a_second_ctrl_c(server: Any, announce: Callable[[str], None]) -> None:
    """Stop only at a second Ctrl+C, since the first may be meant to copy the address."""
    last_time = -math.inf

    def pressed() -> None:
        nonlocal last_time
        if time.monotonic() - last_time < SECONDS_TO_CONFIRM:
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            server.stop()
        else:
            announce(Message("press_again_to_stop"))
            last_time = time.monotonic()

    signal.signal(
        signal.SIGINT, lambda *_: server.io_loop.asyncio_loop.call_soon_threadsafe(pressed)
    )


@contextmanager
def _notes_going_to(log: Path) -> Iterator[None]:
    """Log the warnings of the server, its kernels and the browser, which no student can use."""
    terminal = os.dup(2)
    with log.open("w", encoding="utf-8") as file:
        os.dup2(file.fileno(), 2)
        usual, sys.stderr = sys.stderr, file
        try:
            yield
        finally:
            sys.stderr = usual
            os.dup2(terminal, 2)


def _reach_kernels_by_socket_files(scratch: str) -> str:
    """Give the option for socket files. With ports, two students may be given the same one."""
    import fcntl

    os.environ["JUPYTER_RUNTIME_DIR"] = scratch  # a home folder's path may be too long for a socket
    fcntl.flock(os.open(scratch, os.O_RDONLY), fcntl.LOCK_SH)  # or systemd clears it in a holiday
    return "--KernelManager.transport=ipc"


def serve_for_the_hub(catalogue: Catalogue, course_file: Path | None, options: list[str]) -> None:
    """Bring a student's folder up to date, and then become their server on a JupyterHub."""
    try:
        from jupyterhub.singleuser import main
    except ImportError as error:
        raise UserError("no_jupyterhub") from error
    folder, page = default_folder(), "/lab"
    speak(language_of(folder, catalogue.lessons, course_file) or ENGLISH)
    try:
        places = [folder, course_file.parent] if course_file else [folder]
        course = find_course(with_handouts(catalogue, *places), course_file, folder)
        print(*copy_lessons(folder, course), sep="\n")
        page = f"/lab/tree/{quote(last_worked_on(folder, course.lessons))}"
    except UserError as error:
        print(error, file=sys.stderr)  # a student with a full disk must still reach their work
    scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    use_the_courses_settings(Path(scratch.name), isStudents=True)
    os.chdir(folder if folder.is_dir() else Path.home())
    os.environ.setdefault("JUPYTERHUB_DEFAULT_URL", page)
    transport = _reach_kernels_by_socket_files(scratch.name)
    sys.argv[1:] = ["--LabApp.extension_manager=readonly", *REACH_THE_HISTORY, transport, *options]
    with scratch:
        main()
