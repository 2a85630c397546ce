"""A Windows computer made of Wine, with Python and a clone of this checkout on it."""

import os
import shutil
import subprocess
import sys
import tomllib
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).parents[2]
PYTHON = "3.11"  # 3.12 aborts in Wine 8's WMI
LOCALES = {936: "zh_CN", 1252: "en_US"}  # Wine takes its code page from the locale
USER = "李 小明"


def on_linux(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, **options)
    assert done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")
    return done.stdout.decode()


class Computer:
    def __init__(self, folder, code_page):
        self.folder, self.code_page = folder, code_page
        self.drive = folder / "prefix/drive_c"
        self.home = self.drive / "users" / USER
        # Where Python's installer puts it, and so under the user's name too.
        self.python = self.home / "AppData/Local/Programs/Python/python.exe"
        self.clone = self.home / "我的 课程/snake lessons"
        self.installed_python = self.clone / ".venv/Scripts/python.exe"
        self.work = self.home / "my-snake"
        # Nothing is inherited: a PYTHONUTF8 would hide what this is meant to find.
        self.environment = {
            "PATH": f"{folder / 'bin'}:{os.environ['PATH']}",
            "HOME": str(folder),
            "USER": USER,
            "LOCPATH": str(folder / "locales"),
            "LC_ALL": f"{LOCALES[code_page]}.UTF-8",
            "WINEPREFIX": str(folder / "prefix"),
            "WINEDEBUG": "-all",
            # Microsoft's C library comes with this Python. Wine's own lacks what numpy calls.
            "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml,winemenubuilder.exe,winedbg.exe=",
            "PIP_NO_INDEX": "1",
            "PIP_FIND_LINKS": r"C:\wheels",
        }

    def path(self, path):
        """As Windows spells it."""
        return "C:\\" + "\\".join(path.relative_to(self.drive).parts)

    def command(self, *words):
        return ["wine", *(self.path(w) if isinstance(w, Path) else str(w) for w in words)]

    def start(self, *words, cwd=None):
        return subprocess.Popen(
            self.command(*words),
            cwd=cwd or self.clone,
            env=self.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )

    def run(self, *words, cwd=None, status=0, seconds=900):
        process = self.start(*words, cwd=cwd)
        output = process.communicate(timeout=seconds)[0]
        text = output.decode(f"cp{self.code_page}", errors="replace").replace("\r\n", "\n")
        assert process.returncode == status, f"status {process.returncode}\n{text}"
        return text

    def kit(self, *words, **options):
        """The README's command. Only python.org's installer has `py`."""
        return self.run(self.python, "-m", "snake_lessons", *words, **options)

    @contextmanager
    def switched_on(self):
        self._make_locale()
        try:
            self._install_windows()
            self._install_python()
            self._fetch_wheels()
            self._copy_the_checkout()
            yield
        finally:
            self._switch_off()

    def _switch_off(self):
        """This ends the programs of this prefix, and no others."""
        for option in ("--kill", "--wait"):
            subprocess.run(["wineserver", option], env=self.environment)

    def _make_locale(self):
        if not (locale := self.folder / "locales" / self.environment["LC_ALL"]).exists():
            locale.parent.mkdir(parents=True, exist_ok=True)
            on_linux("localedef", "-i", LOCALES[self.code_page], "-f", "UTF-8", locale)

    def _install_windows(self):
        (self.folder / "prefix").mkdir(exist_ok=True)
        self._switch_off()  # a run that was killed leaves it on
        # Otherwise the first program's pipes stay open in Wine's own services.
        quiet = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)
        for command in (["wineserver", "--persistent"], ["wine", "winecfg", "-v", "win10"]):
            subprocess.run(command, env=self.environment, check=True, **quiet)
        if not (library := self.drive / "windows/system32/bcryptprimitives.dll").exists():
            source = Path(__file__).with_name("process_prng.c")
            on_linux("x86_64-w64-mingw32-gcc", "-shared", "-o", library, source)

    def _from_conda_forge(self, place, package, *options):
        channel = ["--override-channels", "--channel", "conda-forge"]
        on_linux("micromamba", "create", "--yes", "--prefix", place, *channel, *options, package)

    def _install_python(self):
        if not self.python.exists():
            options = ["--platform", "win-64", "--always-copy"]
            self._from_conda_forge(self.python.parent, f"python={PYTHON}", *options)

    def _fetch_wheels(self):
        """pip would read the markers as Linux does, so uv chooses."""
        project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
        needed = "\n".join(project["project"]["dependencies"] + project["build-system"]["requires"])
        wheels, uv = self.drive / "wheels", self.folder / "uv/bin/uv"
        if (stamp := wheels / "needed.txt").exists() and stamp.read_bytes() == needed.encode():
            return
        if not uv.exists():
            self._from_conda_forge(uv.parents[1], "uv")
        # A kept environment would hide a dependency that has been dropped but is still used.
        for stale in (wheels, self.clone / ".venv"):
            shutil.rmtree(stale, ignore_errors=True)
        target = ["--python-version", PYTHON, "--only-binary", ":all:"]
        choose = [uv, "pip", "compile", "-", "--python-platform", "windows", *target]
        pins = on_linux(*choose, "--no-header", "--no-annotate", input=needed.encode()).split()
        fetch = [sys.executable, "-m", "pip", "download", "--no-deps", "--platform", "win_amd64"]
        on_linux(*fetch, *target, "--dest", wheels, *pins)
        stamp.write_bytes(needed.encode())

    def _copy_the_checkout(self):
        """With what is not committed yet."""
        self.clone.mkdir(parents=True, exist_ok=True)
        for old in self.clone.iterdir():
            if old.name != ".venv":
                shutil.rmtree(old) if old.is_dir() else old.unlink()
        names = on_linux("git", "ls-files", "-z", "-co", "--exclude-standard", cwd=ROOT)
        for name in names.split("\0"):
            if (ROOT / name).is_file():
                (self.clone / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(ROOT / name, self.clone / name)
