"""Builds the command that starts a submission's process, in a sandbox where there is one.

The sandbox is bubblewrap, a Linux program. Inside it there is no network, only Python and this
package can be read, and only a scratch folder can be written to.
"""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import snake_lessons
from snake_lessons.locale import Message

SCRATCH = "/scratch"
SCRATCH_SIZE = 64 * 2**20  # bytes
NOBODY = 65534  # Linux's id for the user who owns nothing
_SIZED_SCRATCH = ("--size", str(SCRATCH_SIZE), "--tmpfs", SCRATCH)
# For a bubblewrap before 0.7, which has no --size: the worker's own folder, whose size it watches.
_WATCHED_SCRATCH = ("--bind", ".", SCRATCH)
_SIGNS_OF_APPARMOR = ("setting up uid map", "RTM_NEWADDR")  # in bubblewrap's error message
_PACKAGE = Path(snake_lessons.__file__).parent
_SYSTEM_LIBRARIES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib")
_START = (
    "import json, sys; settings = json.loads(sys.argv.pop());"
    "sys.path[:] = [*settings['first'], *sys.path, *settings['last']];"
    "from snake_lessons.teacher.grade.inside.process import main; main(settings)"
)


@dataclass(frozen=True)
class Protection:
    """How a submission's process is started."""

    fork: bool  # whether one worker forks for each notebook, which is quicker than a new Python
    wrapper: tuple[str, ...] = ()  # the bubblewrap command. It is empty if there is no sandbox
    why_not: str = ""  # why there is no sandbox
    cure: str = ""  # how to get one
    user: int | None = None  # whom the process runs as, if not the grader's own user

    def __str__(self) -> str:
        return Message("sandbox" if self.wrapper else "no_sandbox", reason=self.why_not)

    def command(self, settings: dict[str, Any]) -> list[str]:
        # -S and -P start Python with a bare sys.path, to which _START adds these folders.
        packages, home = _package_folders(), str(_PACKAGE.parent)
        paths = {"first": [] if home in packages else [home], "last": packages, "fork": self.fork}
        python = [sys.executable, "-S", "-P", "-X", "utf8", "-c", _START]
        return [*self.wrapper, *python, json.dumps(settings | paths)]

    def environment(self, folder: str) -> dict[str, str]:
        home = SCRATCH if self.wrapper else folder
        needed = ("SYSTEMROOT", "LD_LIBRARY_PATH")  # some Pythons do not start without these
        return {
            **{name: os.environ[name] for name in needed if name in os.environ},
            **dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"], home),
            **dict.fromkeys(["MALLOC_ARENA_MAX", "OPENBLAS_NUM_THREADS"], "1"),  # saves memory
            "PYTHONHASHSEED": "0",
            "MPLBACKEND": "agg",
        }

    def process_options(self, folder: str) -> dict[str, Any]:
        """Return the options for Popen. If the process runs as another user, give it the folder."""
        options = {"cwd": folder, "env": self.environment(folder)}
        if self.user is None:
            return options
        shutil.chown(folder, self.user)
        return options | {"user": self.user, "group": self.user, "extra_groups": []}

    def trouble(self) -> str:
        """Try starting Python in this way. Return the last line of any error, or else ""."""
        script = f"import ctypes, os; os.listdir({str(_PACKAGE)!r})"
        command = [*self.wrapper, sys.executable, "-S", "-c", script]
        try:
            with tempfile.TemporaryDirectory(prefix="snake-") as folder:
                trial = subprocess.run(command, capture_output=True, **self.process_options(folder))
        except OSError as error:
            return str(error)
        if not trial.returncode:
            return ""
        errors = trial.stderr.decode(errors="replace").splitlines()
        lines = [line for line in errors if line.strip()]
        return lines[-1] if lines else f"status {trial.returncode}"


def _package_folders() -> list[str]:
    return [each for each in sys.path if each.endswith("-packages") and Path(each).is_dir()]


def _what_python_needs() -> list[Path]:
    """The files and folders that the sandbox may read."""
    programs = {Path(sys.executable), Path(getattr(sys, "_base_executable", sys.executable))}
    # Follow each chain of links, as from a virtual environment's python to the real one.
    while links := {p.parent / p.readlink() for p in programs if p.is_symlink()} - programs:
        programs |= links
    paths = {
        *(Path(os.path.normpath(program.parent)) for program in programs),
        *(Path(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix)),
        *map(Path, [*_SYSTEM_LIBRARIES, *_package_folders(), sysconfig.get_path("stdlib")]),
        Path(sys.prefix, "pyvenv.cfg"),
        Path("/etc/ld.so.cache"),
        _PACKAGE,
        _PACKAGE.with_name("lessons"),  # a wheel has them inside the package
    }
    paths = {each for path in paths if path.exists() for each in (path, path.resolve())}
    return sorted(path for path in paths if paths.isdisjoint(path.parents))


def _bubblewrap(program: str, private: Iterable[Path], scratch: Iterable[str]) -> tuple[str, ...]:
    options = ["--unshare-all", "--as-pid-1", "--cap-drop", "ALL", "--die-with-parent"]
    visible = _what_python_needs()
    for path in visible:
        options += ["--ro-bind", str(path), str(path)]
    for path in private:  # if it lies in a visible folder, cover it with something empty
        if path.exists() and any(path.is_relative_to(folder) for folder in visible):
            if path.is_dir():
                options += ["--tmpfs", str(path), "--remount-ro", str(path)]
            else:
                options += ["--ro-bind", os.devnull, str(path)]
    options += ["--dev", "/dev", *scratch]
    return (program, *options, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", SCRATCH)


def choose_protection(
    private: Iterable[Path | None], sandbox: bool = True, fork: bool = True
) -> Protection:
    """Choose the best protection that works here. A sandbox hides the `private` paths."""
    is_linux = sys.platform == "linux"
    fork = fork and is_linux and hasattr(os, "fork")
    if not sandbox:
        return Protection(fork, why_not=Message("sandbox_off"))
    if not is_linux or not (program := shutil.which("bwrap")):
        cure = Message("install_bubblewrap" if is_linux else "use_linux")
        return Protection(fork, why_not=Message("sandbox_missing"), cure=cure)
    hidden = [path.resolve() for path in private if path]
    for scratch in (_SIZED_SCRATCH, _WATCHED_SCRATCH):
        protection = Protection(fork, _bubblewrap(program, hidden, scratch))
        if not (cause := protection.trouble()):
            return protection
    is_apparmor = any(sign in cause for sign in _SIGNS_OF_APPARMOR)
    cure = Message("cure_apparmor" if is_apparmor else "cure_namespaces", program=program)
    return Protection(fork, why_not=Message("sandbox_broken", cause=cause), cure=cure)


def without_root(protection: Protection) -> tuple[Protection, str]:
    """If the grader is root, run submissions as nobody. Also return the reason if that fails."""
    if sys.platform == "win32" or os.geteuid() != 0:
        return protection, ""
    if protection.wrapper:
        user = ("--unshare-user", "--uid", str(NOBODY), "--gid", str(NOBODY))
        as_nobody = replace(protection, wrapper=(*protection.wrapper, *user))
    else:
        as_nobody = replace(protection, user=NOBODY)
    if cause := as_nobody.trouble():
        return protection, cause
    return as_nobody, ""
