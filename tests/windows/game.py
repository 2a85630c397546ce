"""The exported game, played in a console by a Python that has no kit."""

import shutil

import pyte

from tests.course.own_games import LESSON, LEVEL_FILES, LEVELS, with_a_game
from tests.teacher.grade.handins import write
from tests.windows.console import console
from tests.wording import says

MINE = """from snake_lessons import check
def screen_text(state, score):
    return "" if state == "playing" else f"贪吃蛇:{state}:{score}"
check("screen_text")
"""
# Wine's console takes no keys until a program has asked for one, and `kbhit` only counts them.
WAKE_THE_KEYBOARD = """import ctypes, subprocess, sys
system, record, count = ctypes.windll.kernel32, ctypes.create_string_buffer(20), ctypes.c_ulong()
system.PeekConsoleInputW(system.GetStdHandle(-10), record, 1, ctypes.byref(count))
sys.exit(subprocess.call(sys.argv[1:]))"""


def _picture(window):
    """Wine's console does not obey Escape: it passes it on as text, broken into lines."""
    screen = pyte.Screen(80, 24)
    pyte.ByteStream(screen).feed(window.received.replace(b"\r\r\n", b""))
    return screen


def _sees(window, words):
    window.until(lambda: words in "".join(_picture(window).display))


def _head(window):
    """(0, 0) while it is between two cells."""
    rows = _picture(window).buffer
    cells = ((x, y) for y in range(20) for x in range(20) if rows[y + 1][x * 2].bg == "ffffff")
    return next(cells, (0, 0))


def exported_game(computer):
    shutil.rmtree(computer.work, ignore_errors=True)
    computer.kit("start", "--copy-only")
    computer.run(computer.installed_python, "-m", "IPython", "-c", MINE, cwd=computer.work)
    assert "Yours: screen_text." in (output := computer.kit("export")), output
    command = [computer.python, "-c", WAKE_THE_KEYBOARD, computer.python, "my_snake.py"]
    with console(computer, *command, cwd=computer.work, columns=80, rows=24) as window:
        _sees(window, "贪吃蛇:start:0")
        assert _head(window) == (8, 7)
        window.type("d")
        window.until(lambda: _head(window)[0] > 8)
        window.type("\x1b[B")  # the down arrow
        window.until(lambda: _head(window)[1] > 7)
        window.type("p")
        _sees(window, "paused")
        window.type("p")
        _sees(window, "crashed")
        window.type("\r")
        _sees(window, "start:0")
        window.type("q")
        assert window.status() == 0
        _sees(window, "quit:0")


def own_game(computer):
    shutil.rmtree(computer.work, ignore_errors=True)
    computer.kit("start", "--copy-only")
    write(computer.work, {f"{LESSON}.ipynb": with_a_game(LEVELS), **LEVEL_FILES})
    said = computer.kit("submit")
    assert says(said, "tests_passed", passed=2, count=2) and says(said, "game_was_played"), said
    computer.kit("export")
    shutil.unpack_archive(computer.work / "my_game.zip", computer.work / "朋友")
    command = [computer.python, "-c", WAKE_THE_KEYBOARD, computer.python, "my_game/my_game.py"]
    with console(computer, *command, cwd=computer.work / "朋友", columns=80, rows=24) as window:
        _sees(window, "best")
        window.type("d")
        _sees(window, "over")
        window.type("q")
        assert window.status() == 0


STEPS = [exported_game, own_game]
