"""Runs this checkout on Windows' own Python, under Wine: `python -m tests.windows [FOLDER]`.

It needs the kit's dev extra, micromamba, and these Debian packages:
wine wine64 gcc-mingw-w64-x86-64 locales chromium git
"""

import argparse
import shutil
import sys
import tempfile
import time
import traceback
from pathlib import Path

from tests.windows import game, student, teacher
from tests.windows.computer import LOCALES, Computer

PROGRAMS = ("wine", "x86_64-w64-mingw32-gcc", "localedef", "chromium", "micromamba", "git")
STEPS = {step.__name__: step for part in (student, teacher, game) for step in part.STEPS}
FACTS = """import ctypes, locale, platform, sys
print(platform.python_version(), sys.platform, ctypes.windll.kernel32.GetACP(),
      locale.getpreferredencoding(), sys.stdout.encoding)"""


def code_page(computer):
    version, *facts = computer.run(computer.installed_python, "-c", FACTS).split()
    number = computer.code_page
    assert facts[:3] == ["win32", str(number), f"cp{number}"], facts
    assert facts[3] in (f"cp{number}", "gbk"), facts
    wine = computer.run("--version").strip()
    print(f"{wine}, Python {version}, code page {number}")


def install(computer):
    shutil.rmtree(computer.work, ignore_errors=True)
    computer.kit("start", "--copy-only")
    assert (computer.work / "00_welcome.ipynb").is_file()
    installed = (stamp := computer.clone / ".venv/installed").stat().st_mtime_ns
    computer.kit("start", "--copy-only")
    assert stamp.stat().st_mtime_ns == installed, "the second start installed it again"


def passes(step, computer):
    start, result = time.monotonic(), "passed"
    try:
        step(computer)
    except Exception:
        traceback.print_exc()
        result = "FAILED"
    print(f"{result}  {step.__name__} ({time.monotonic() - start:.0f} s)", flush=True)
    return result == "passed"


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.windows", description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="keeps the prefix for the next run")
    parser.add_argument("--code-page", nargs="+", type=int, choices=LOCALES, default=list(LOCALES))
    parser.add_argument("--only", nargs="+", choices=STEPS, default=list(STEPS))
    options = parser.parse_args()
    if missing := [name for name in PROGRAMS if not shutil.which(name)]:
        sys.exit(f"Not on PATH: {', '.join(missing)}. See --help.")
    results = []
    with tempfile.TemporaryDirectory() as scratch:
        for number in options.code_page:
            computer = Computer((options.folder or Path(scratch)).resolve(), number)
            with computer.switched_on():
                if not (passes(install, computer) and passes(code_page, computer)):
                    return 1
                results += [passes(STEPS[name], computer) for name in options.only]
    print(f"{results.count(False)} steps failed.")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
