"""The programs that a build runs."""

import shutil
import subprocess
import sys
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from snake_lessons.notebook.errors import UserError

# The `site` extra. Each release of the kernel is made for one Pyodide.
LITE = {"jupyterlite-core": "0.8.8", "jupyterlite-pyodide-kernel": "0.8.8"}
PYODIDE, PYTHON = "pyodide@314.0.8", "3.14"


def _installed(name: str) -> str:
    try:
        return version(name)
    except PackageNotFoundError:
        return ""


def require_tools() -> None:
    if any(_installed(name) != LITE[name] for name in LITE):
        packages = " ".join(f"{name}=={LITE[name]}" for name in LITE)
        raise UserError("site_needs_its_extra", python=sys.executable, packages=packages)
    if not (shutil.which("npm") and shutil.which("node")):
        raise UserError("site_needs_node")


def run(kind: str, folder: Path, program: str, *words: object) -> None:
    """Run a program. If it fails, raise an error of this kind, with the program's last words."""
    done = subprocess.run(
        [shutil.which(program) or program, *map(str, words)],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        last_words = (done.stderr.strip() or done.stdout.strip()).splitlines()[-8:]
        raise UserError(kind, cause="\n".join(last_words))
