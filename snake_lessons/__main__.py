"""`python -m snake_lessons start` or `test`: in a clone, installs into .venv first.

It uses the standard library only, and never installs into the system's Python.
"""

import hashlib
import io
import os
import signal
import subprocess
import sys
import tempfile
import urllib.request
import venv
from pathlib import Path

from snake_lessons.locale import _, language, languages, speak

ROOT = Path(__file__).resolve().parents[1]
EXTRAS = {"test": "dev", "site": "site"}  # the optional dependencies that a command needs
STANDALONE_PIP = "https://bootstrap.pypa.io/pip/pip.pyz"
# Wheels alone, or else pip prefers a newer version that it would have to compile.
PIP_OPTIONS = ("--only-binary", ":all:", "--quiet", "--disable-pip-version-check")
NOTHING_FITS = (b"No matching distribution", b"ResolutionImpossible")  # in pip's errors


def python_in(environment: Path) -> Path:
    return environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def _works(*command: object) -> bool:
    """Run a command silently, and say whether it succeeded."""
    # pip prints its own path, and fails if the code page of a pipe cannot spell that.
    environment = os.environ | {"PYTHONIOENCODING": "utf-8"}
    words = list(map(str, command))
    try:
        return subprocess.run(words, capture_output=True, env=environment).returncode == 0
    except OSError:
        return False


def _fingerprint() -> str:
    """Return a checksum of all the files that get installed, to notice when any has changed."""
    digest = hashlib.sha256()
    paths = [ROOT / "pyproject.toml", *ROOT.glob("lessons/*"), *ROOT.glob("snake_lessons/**/*")]
    for path in sorted(paths):
        if path.is_file() and path.suffix != ".pyc":
            digest.update(os.fsencode(path.relative_to(ROOT)) + path.read_bytes())
    return digest.hexdigest()


def add_pip(python: Path) -> None:
    """Put pip into the environment. Debian and Ubuntu ship Python without ensurepip, or pip."""
    if _works(python, "-m", "ensurepip"):
        return
    if _works(sys.executable, "-m", "pip", "--python", python, "install", "pip"):
        return
    with tempfile.TemporaryDirectory() as scratch:
        standalone = Path(scratch, "pip.pyz")
        try:
            with urllib.request.urlopen(STANDALONE_PIP, timeout=30) as response:
                standalone.write_bytes(response.read())
        except OSError:
            pass
        if not _works(python, standalone, "install", "pip"):
            sys.exit(
                _(
                    "This Python has no pip, and pip could not be downloaded. Check the internet "
                    "connection. On Debian or Ubuntu you can also run: "
                    "sudo apt install python3-venv"
                )
            )


def install(environment: Path, extra: str) -> None:
    """Install a copy of the clone, unless a stamp file shows that this very version is there.

    An editable install would break on Windows, in a folder with a Chinese name.
    """
    python, fingerprint = python_in(environment), _fingerprint()
    stamps = [environment / "installed"]
    if extra:
        stamps.append(environment / f"installed-{extra}")
    if not _works(python, "-m", "pip", "--version"):
        venv.create(environment, clear=True, symlinks=os.name != "nt")
        add_pip(python)
    if all(stamp.exists() and stamp.read_bytes() == fingerprint.encode() for stamp in stamps):
        return
    print(_("Installing the course. The first time, this takes a few minutes."), flush=True)
    command = [str(python), "-m", "pip", "install", *PIP_OPTIONS, f".[{extra}]" if extra else "."]
    done = subprocess.run(command, cwd=ROOT, stderr=subprocess.PIPE)
    sys.stderr.buffer.write(done.stderr)
    sys.stderr.flush()
    if done.returncode == 0:
        for stamp in stamps:
            stamp.write_bytes(fingerprint.encode())
    elif stamps[0].exists() and not extra:
        print(_("The update failed, so the course starts as it was installed before."), flush=True)
    elif _lacks_wheels(python, done.stderr):
        sys.exit(
            _(
                "Some packages have no ready-made version (a wheel) for this computer and its "
                "Python: see above. The course's web site needs no installation: ask your teacher "
                "for its link, or see docs/site.md. Or delete the folder {folder}, and run this "
                "command with a 64-bit Python from 3.12 to 3.15."
            ).format(folder=environment)
        )
    else:
        sys.exit(
            _("The installation failed: see above. Check the internet connection and try again.")
        )


def _lacks_wheels(python: Path, pips_errors: bytes) -> bool:
    """Did pip fail for want of a wheel? Being offline looks the same, so try a download too."""
    if not any(words in pips_errors for words in NOTHING_FITS):
        return False
    with tempfile.TemporaryDirectory() as scratch:
        return _works(python, "-m", "pip", "download", "--no-deps", "--dest", scratch, "hatchling")


def _speak_as_asked(arguments: list[str]) -> None:
    """Follow `--language zh` or `--language=zh`, so that the installer's messages do too."""
    asked = {f"--language={code}": code for code in languages()}
    for flag in " ".join(arguments).replace("--language ", "--language=").split():
        speak(asked.get(flag, language()))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def main(arguments: list[str]) -> int:
    _speak_as_asked(arguments)
    subcommand = arguments[0] if arguments else ""
    python = Path(sys.executable)
    if (ROOT / "solutions").is_dir():  # this is a clone, and not an installed copy
        python = python_in(ROOT / ".venv")
        try:
            install(ROOT / ".venv", EXTRAS.get(subcommand, ""))
        except OSError as error:
            text = _("The course cannot be installed in {folder}: {error}. Move it to your home.")
            sys.exit(text.format(folder=ROOT, error=error))
    # -P keeps the clone off the import path, so the command and its kernels use the same copy.
    command = [str(python), "-P", "-m", "snake_lessons.cli", *arguments]
    if subcommand == "test":
        command = [str(python), "-m", "pytest", "-n", "auto", *arguments[1:]]
    if os.name != "nt":
        os.execv(python, command)
    signal.signal(signal.SIGINT, lambda *details: None)  # Ctrl+C is for JupyterLab to answer
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
