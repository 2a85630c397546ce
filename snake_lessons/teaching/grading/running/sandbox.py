"""The command and environment of a submission's process, inside bubblewrap where that works."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import snake_lessons
from snake_lessons.locale import Message

SCRATCH = "/scratch"
SCRATCH_SIZE = 64 * 2**20
_PACKAGE = Path(snake_lessons.__file__).parent
_SYSTEM_LIBRARIES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib")
_START = (
    "import json, sys; settings = json.loads(sys.argv.pop());"
    "sys.path[:] = [*settings['first'], *sys.path, *settings['last']];"
    "from snake_lessons.teaching.grading.inside.server import main; main(settings)"
)


@dataclass(frozen=True)
class Protection:
    """`wrapper` is the bubblewrap command, or empty, with `why_not` giving the reason."""

    fork: bool
    wrapper: tuple[str, ...] = ()
    why_not: str = ""

    def __str__(self) -> str:
        return Message("sandbox" if self.wrapper else "no_sandbox", reason=self.why_not)

    def command(self, settings: dict[str, Any]) -> list[str]:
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


def _package_folders() -> list[str]:
    return [each for each in sys.path if each.endswith("-packages") and Path(each).is_dir()]


def _what_python_needs() -> list[Path]:
    programs = {Path(sys.executable), Path(getattr(sys, "_base_executable", sys.executable))}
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


def _bubblewrap(program: str, private: Iterable[Path]) -> tuple[str, ...]:
    options = ["--unshare-all", "--as-pid-1", "--cap-drop", "ALL", "--die-with-parent"]
    for path in (visible := _what_python_needs()):
        options += ["--ro-bind", str(path), str(path)]
    for path in private:
        if path.exists() and any(path.is_relative_to(each) for each in visible):
            cover = (
                ["--tmpfs", path, "--remount-ro"] if path.is_dir() else ["--ro-bind", os.devnull]
            )
            options += map(str, [*cover, path])
    options += ["--dev", "/dev", "--size", str(SCRATCH_SIZE), "--tmpfs", SCRATCH]
    return (program, *options, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", SCRATCH)


def choose_protection(
    private: Iterable[Path | None], sandbox: bool = True, fork: bool = True
) -> Protection:
    """The best that this computer offers. `private` stays hidden even if it is beside Python."""
    is_linux = sys.platform == "linux"
    fork = fork and is_linux and hasattr(os, "fork")
    if not sandbox:
        return Protection(fork, why_not=Message("sandbox_off"))
    if not is_linux or not (program := shutil.which("bwrap")):
        return Protection(fork, why_not=Message("sandbox_missing"))
    protection = Protection(
        fork, _bubblewrap(program, [path.resolve() for path in private if path])
    )
    trial = subprocess.run(
        [*protection.wrapper, sys.executable, "-S", "-c", "import ctypes"],
        capture_output=True,
        env=protection.environment(SCRATCH),
    )
    if trial.returncode:
        cause = trial.stderr.decode(errors="replace").strip().split("\n")[-1]
        return Protection(fork, why_not=Message("sandbox_broken", cause=cause))
    return protection
