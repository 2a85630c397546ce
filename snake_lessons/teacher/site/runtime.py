"""Fetches Pyodide, which is Python for the browser, and packs this package and its libraries."""

import json
import re
import shutil
import subprocess
import sys
import tarfile
from importlib.metadata import PackageNotFoundError, distribution, version
from pathlib import Path

from snake_lessons.locale import ENGLISH, language
from snake_lessons.notebook.archives import zip_of
from snake_lessons.notebook.settings import Course
from snake_lessons.notebook.storage import UserError, checksum
from snake_lessons.teacher import kit_files

# The `site` extra. Each release of the kernel is made for one Pyodide.
LITE = {"jupyterlite-core": "0.8.8", "jupyterlite-pyodide-kernel": "0.8.8"}
PYODIDE, PYTHON = "pyodide@314.0.8", "3.14"
HERE = Path(__file__).parent
SITE_PACKAGES = f"/lib/python{PYTHON}/site-packages"
LOCK = "pyodide-lock.json"  # Pyodide's list of packages
LINES_QUOTED = 8  # of the output of a program that failed
_PYODIDE_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", LOCK)
_KERNEL_WHEELS = ("ipykernel", "piplite", "pyodide_kernel", "widgetsnbextension-4")
# The kernel fetches each of these, unless it is told that it has them already.
_EXPECTED = ("ipython", "ipykernel", "comm", "pyodide-kernel", "jedi", "micropip", "piplite")
PACKAGES = ("kit", "libraries", *_EXPECTED)
# Files that a browser never needs: scripts, tests, compiled code, and most of Pygments' languages.
_UNUSED = re.compile(
    r"(bin|etc|share|jupyterlab_widgets)/.*|.*/(tests|labextension|nbextension)/.*"
    r"|.*\.(so|pyd|pyi|c|map)|.*\.dist-info/RECORD"
    r"|pygments/lexers/(?!(__init__|_mapping|python|special|shell|diff)\.py).*"
)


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
    """Run a program. If it fails, raise an error of this kind, with the end of its output."""
    done = subprocess.run(
        [shutil.which(program) or program, *map(str, words)],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        lines = (done.stderr.strip() or done.stdout.strip()).splitlines()
        raise UserError(kind, cause="\n".join(lines[-LINES_QUOTED:]))


def kernel_extension() -> Path:
    """Find the folder of the JupyterLab extension that runs Pyodide as a kernel."""
    files = distribution("jupyterlite-pyodide-kernel").files or []
    manifests = (each for each in files if each.match("pyodide-kernel-extension/package.json"))
    return Path(str(next(manifests).locate())).resolve().parent


def fetch_pyodide(work: Path, runtime: Path) -> None:
    run("download_failed", work, "npm", "pack", "--loglevel", "error", PYODIDE)
    runtime.mkdir(parents=True)
    with tarfile.open(next(work.glob("pyodide-*.tgz"))) as archive:
        for name in _PYODIDE_FILES:
            member = archive.extractfile(f"package/{name}")
            assert member
            (runtime / name).write_bytes(member.read())


def fetch_libraries(work: Path, libraries: Path) -> None:
    options = ["--no-deps", "--no-compile", "--only-binary", ":all:", "--no-user", "--quiet"]
    # The same wheels on every system. Any compiled parts are left out later.
    options += ["--python-version", PYTHON, "--platform", "manylinux_2_28_x86_64"]
    options += ["--ignore-requires-python"]  # or pip checks them against the Python here
    places = ["--target", libraries, "--requirement", HERE / "requirements.txt"]
    run("download_failed", work, sys.executable, "-m", "pip", "install", *options, *places)
    for wheel in sorted((kernel_extension() / "static/pypi").glob("*.whl")):
        if wheel.name.startswith(_KERNEL_WHEELS):
            shutil.unpack_archive(wheel, libraries, "zip")


def _write_zip(path: Path, files: dict[str, bytes]) -> None:
    path.write_bytes(zip_of(sorted(files.items())))


def pack(course: Course, libraries: Path, runtime: Path) -> None:
    """Pack the kit and its libraries, and put them in place of Pyodide's own list of packages."""
    paths = {path.relative_to(libraries).as_posix(): path for path in libraries.rglob("*")}
    used = [name for name in paths if paths[name].is_file() and not _UNUSED.fullmatch(name)]
    _write_zip(runtime / "libraries.zip", {name: paths[name].read_bytes() for name in used})
    kit = kit_files(course.catalogue, {ENGLISH, language()}, course.lessons)
    _write_zip(runtime / "kit.zip", kit)
    _write_zip(runtime / "nothing.zip", {})
    run("site_failed", runtime, "node", HERE / "precompile.mjs")
    lock = json.loads((runtime / LOCK).read_bytes()) | {"packages": {}}
    for name in PACKAGES:
        file = "nothing.zip" if name in _EXPECTED else f"{name}.tar"
        lock["packages"][name] = {
            "name": name,
            "version": "0",
            "file_name": file,
            "sha256": checksum((runtime / file).read_bytes(), 64),
            "install_dir": "site",
            "package_type": "package",
            "depends": [],
            "imports": [],
        }
    (runtime / LOCK).write_text(json.dumps(lock), encoding="utf-8")
