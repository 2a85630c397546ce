"""Runs JupyterLab on a student's folder: for this computer only, or as JupyterHub's server."""

import errno
import os
import secrets
import socket
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from snake_lessons.checking.catalogue import Catalogue
from snake_lessons.locale import Message
from snake_lessons.workspace.course import find_course
from snake_lessons.workspace.errors import UserError
from snake_lessons.workspace.folder import copy_lessons, default_folder

LOOPBACK = "127.0.0.1"
NEEDED = ("jupyterlab.labapp", "ipykernel", "ipywidgets", "ipycanvas", "anywidget", "PIL.Image")
BROWSER_PARTS = ("@jupyter-widgets/jupyterlab-manager", "ipycanvas", "anywidget")


def verify_installation() -> None:
    for name in NEEDED:
        try:
            import_module(name)
        except Exception as error:
            raise UserError("package_broken", name=name, error=error) from error
    from jupyter_core.paths import jupyter_path

    for part in BROWSER_PARTS:
        folders = jupyter_path("labextensions", part)
        if not any(Path(folder, "package.json").is_file() for folder in folders):
            raise UserError("browser_part_missing", part=part)


def _refuse_busy_port(port: int) -> None:
    try:
        socket.create_server((LOOPBACK, port)).close()
    except OSError as error:
        kind = "port_busy" if error.errno == errno.EADDRINUSE else "port_unusable"
        raise UserError(kind, port=port, cause=error.strerror) from error


def use_the_courses_settings() -> None:
    """For the server that this process is about to become, and for its kernels."""
    settings = str(Path(__file__).parent / "jupyter")
    paths = [settings, os.environ.get("JUPYTER_CONFIG_PATH")]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, paths))
    # Otherwise a "python3" kernel left by another installation would run the lessons.
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    os.environ["PYTHONSTARTUP"] = str(Path(settings, "startup.py"))


def run_lab(
    folder: Path,
    port: int | None,
    browser: bool,
    announce: Callable[[str], None],
    first_lesson: str,
) -> None:
    """Serve until Ctrl+C. `announce` is told how to reach the first lesson."""
    use_the_courses_settings()
    if port:
        _refuse_busy_port(port)
    from jupyterlab.labapp import LabApp

    page, token = f"/lab/tree/{first_lesson}", secrets.token_hex(24)
    # Options outrank the user's own Jupyter settings, and in this process no one can list them.
    options = [
        f"--ServerApp.root_dir={folder}",
        f"--ServerApp.ip={LOOPBACK}",
        f"--IdentityProvider.token={token}",
        f"--LabApp.default_url={page}",
        f"--ServerApp.open_browser={browser}",
        f"--LabApp.open_browser={browser}",
        "--ServerApp.allow_root=True",
        "--ServerApp.log_level=ERROR",
        "--LabApp.log_level=ERROR",
        "--LabApp.extension_manager=readonly",
        *([f"--ServerApp.port={port}", "--ServerApp.port_retries=0"] if port else []),
    ]
    server = LabApp.initialize_server(argv=options)
    address = f"http://{LOOPBACK}:{server.port}{server.base_url.rstrip('/')}{page}?token={token}"
    server.io_loop.add_callback(announce, Message("course_is_running", address=address))
    server.start()


def serve_for_the_hub(catalogue: Catalogue, course_file: Path | None, options: list[str]) -> None:
    try:
        from jupyterhub.singleuser import main
    except ImportError as error:
        raise UserError("no_jupyterhub") from error
    folder, page = default_folder(), "/lab"
    try:
        course = find_course(catalogue, course_file, folder)
        print(*copy_lessons(folder, course), sep="\n")
        page = f"/lab/tree/{course.lessons[0]}.ipynb"
    except UserError as error:
        print(error, file=sys.stderr)  # a student with a full disk must still reach their work
    use_the_courses_settings()
    os.chdir(folder if folder.is_dir() else Path.home())
    os.environ.setdefault("JUPYTERHUB_DEFAULT_URL", page)
    sys.argv[1:] = ["--LabApp.extension_manager=readonly", *options]
    main()
