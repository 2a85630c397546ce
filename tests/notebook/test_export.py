"""The game to take home, played in a real pseudo-terminal by a Python that cannot see the kit."""

import ctypes
import os
import re
import runpy
import select
import signal
import subprocess
import sys
import time
import types

import pyte
import pytest

from snake_lessons.notebook.export import Merger, statements_of
from tests.cells import run_cell, solution_with
from tests.teacher.grade.handins import code, run, write
from tests.wording import says

termios = pytest.importorskip("termios")
MINE = """
STEP = 80
def delay_for(length):
    return STEP * 0 + [150, 100, 50, 10][(length > 10) + (length > 20) + (length > 40)]
def screen_text(state, score):
    return "" if state == "playing" else f"{STEP}贪吃蛇 {state} {score}"
check("delay_for"); check("screen_text")
"""


def exported(work, *cells):
    work.mkdir(exist_ok=True)
    for cell in cells:
        run_cell(cell)
    result = run("export", "--folder", work)
    assert result.exit_code == 0, result.output
    return work / "my_snake.py", result.output


class Terminal:
    def __init__(self, program, columns=80, rows=24, folder=None, **environment):
        self.ours, self.theirs = os.openpty()
        self.screen = pyte.Screen(columns, rows)
        self.stream, self.received = pyte.ByteStream(self.screen), b""
        self.resize(columns, rows)
        self.usual = termios.tcgetattr(self.theirs)
        # -S hides every installed package, the kit among them.
        self.process = subprocess.Popen(
            [sys.executable, "-S", program],
            cwd=folder or program.parent,
            env={"PYTHONIOENCODING": "utf-8", **environment},
            **dict.fromkeys(["stdin", "stdout", "stderr"], self.theirs),
        )

    def resize(self, columns, rows):
        termios.tcsetwinsize(self.theirs, (rows, columns))
        self.screen.resize(rows, columns)

    def until(self, condition):
        deadline = time.monotonic() + 20
        while not condition():
            assert time.monotonic() < deadline, self.text
            self.listen(0.01)

    def listen(self, seconds):
        while select.select([self.ours], [], [], seconds)[0]:
            self.received += (more := os.read(self.ours, 65536))
            self.stream.feed(more)

    def sees(self, words):
        self.until(lambda: words in self.text)

    def type(self, keys):
        os.write(self.ours, keys.encode())

    @property
    def text(self):
        return "\n".join(self.screen.display)

    @property
    def head(self):
        cells = [(x, y) for y in range(20) for x in range(20)]
        white = [(x, y) for x, y in cells if self.screen.buffer[y + 1][x * 2].bg == "ffffff"]
        return white[0] if len(white) == 1 else None

    def is_restored(self):
        self.until(lambda: self.process.poll() is not None)
        self.listen(0.01)
        shows_the_cursor = not self.screen.cursor.hidden and b"\x1b[?1049l" in self.received
        return termios.tcgetattr(self.theirs) == self.usual and shows_the_cursor


@pytest.fixture
def open_terminal():
    terminals = []
    yield lambda *a, **k: terminals.append(Terminal(*a, **k)) or terminals[-1]
    for each in terminals:
        each.process.kill()
        each.process.wait()
        os.close(each.ours)
        os.close(each.theirs)


def with_food_ahead(program):
    text = program.read_text(encoding="utf-8")
    program.write_text(
        text.replace("random.choice(choices)", "(8, 5) if (8, 5) in choices else (18, 18)"),
        encoding="utf-8",
    )
    return program


def test_a_whole_game(work, outputs, open_terminal):
    program, told = exported(work, MINE)
    assert "Yours: delay_for, screen_text." in told
    game = open_terminal(with_food_ahead(program))
    game.sees("80贪吃蛇 start 0")
    assert "█" * 40 in game.text
    assert game.head == (8, 7)
    game.type("w")
    game.until(lambda: re.search(r"Score [1-9]", game.text))
    game.type("\x1b[C")
    game.until(lambda: (game.head or (0,))[0] > 8)
    game.received, x = b"", game.head[0]
    game.until(lambda: (game.head or (0,))[0] > x)
    assert b"[2J" not in game.received
    assert 0 < game.received.count("██".encode()) <= 6 * (game.head[0] - x)
    game.type("p")
    game.sees("paused")
    before = game.text
    game.listen(0.4)
    assert game.text == before
    game.type("P")
    game.sees("crashed")
    game.type("\r")
    game.sees("start 0")
    game.type("q")
    assert game.is_restored()
    assert game.process.returncode == 0
    assert "quit 0" in game.text


@pytest.mark.parametrize(
    "ending", ["\x1b", "Q", "\x03", signal.SIGTERM, signal.SIGHUP, signal.SIGINT, "a bug"]
)
def test_the_terminal_is_restored_on_every_exit(work, open_terminal, ending):
    program, _ = exported(work)
    if ending == "a bug":
        program.write_bytes(
            program.read_bytes()
            .replace(b"return score + worth", b"pass")
            .replace(b"    return score\n", b"    1 / 0\n")
        )
    game = open_terminal(program)
    game.sees("SNAKE")
    assert termios.tcgetattr(game.theirs) != game.usual
    game.type(ending) if isinstance(ending, str) and ending != "a bug" else game.type("w")
    if isinstance(ending, signal.Signals):
        game.process.send_signal(ending)
    assert game.is_restored()
    assert (b"ZeroDivisionError" in game.received) == (ending == "a bug")


def test_a_small_window_is_explained(work, open_terminal):
    program, _ = exported(work)
    open_terminal(program, 200, 10).sees("it is 200 by 10 characters, and the game needs 40 by 22")
    game = open_terminal(program, PYTHONIOENCODING="ascii")
    game.sees("SNAKE")
    game.type("w")
    game.until(lambda: "SNAKE" not in game.text)
    game.resize(80, 12)
    game.sees("too small")
    game.resize(80, 24)
    game.sees("Paused")
    piped = subprocess.run([sys.executable, program], capture_output=True, stdin=subprocess.DEVNULL)
    assert b"needs a terminal window" in piped.stderr


def test_the_windows_keyboard_with_a_stand_in_for_windows(work, monkeypatch):
    typed, modes = ["w", "\xe0", "K", "\x1b"], []
    console = types.SimpleNamespace(kbhit=lambda: bool(typed), getwch=lambda: typed.pop(0))
    system = types.SimpleNamespace(
        GetStdHandle=lambda number: 7,
        GetConsoleMode=lambda handle, mode: setattr(mode._obj, "value", 3),
        SetConsoleMode=lambda handle, mode: modes.append(mode) or 1,
    )
    keyboard = runpy.run_path(str(exported(work)[0]))["WindowsKeyboard"]()
    monkeypatch.setitem(sys.modules, "msvcrt", console)
    monkeypatch.setattr(ctypes, "windll", types.SimpleNamespace(kernel32=system), raising=False)
    with keyboard:
        assert keyboard.keys(0) == ["w", "ArrowLeft", "\x1b"]
    assert modes == [7, 3]


def test_functions_that_use_one_name_differently_are_kept_apart(work, outputs):
    program, told = exported(
        work,
        MINE,
        'from random import randint as time\nSTEP = 10\ndef main():\n    return time(1, STEP)\ndef food_worth():\n    return main()\ncheck("food_worth")',  # noqa: E501
        "import psutil\n"
        + solution_with("add_score", "+ worth", "+ worth * bool(psutil)")
        + 'check("add_score")',
    )
    assert "Yours: food_worth, delay_for, screen_text." in told
    assert says(told, "needs_more_than_python", name="add_score", error="psutil")
    text, game = program.read_text(encoding="utf-8"), runpy.run_path(str(program))
    assert {game["food_worth"]() for _ in range(500)} == set(range(1, 11))
    assert game["screen_text"]("won", 1) == "80贪吃蛇 won 1"
    assert "# Borrowed from the kit.\ndef add_score" in text
    assert "# Borrowed from the kit.\ndef food_worth" not in text
    assert "snake_lessons" not in text


def test_a_file_that_the_student_changed_is_never_written_over(work, outputs):
    program, _ = exported(work)
    assert not says(exported(work, MINE)[1], "export_changed")
    assert "贪吃蛇" in program.read_text(encoding="utf-8")
    program.write_bytes(changed := program.read_bytes() + b"# mine\n")
    assert "my_snake (new version).py" in exported(work)[1]
    assert program.read_bytes() == changed


def theme(**colours):
    usual = dict(floor="black", wall="teal", body="crimson", head="white", food="gold")
    return f"def make_theme():\n    return {usual | colours}\n"


@pytest.mark.parametrize(
    ("floor", "wall"), [("#333333", "dimgray"), ("dimgray", "#333333"), ("navy", "black")]
)
def test_a_dark_wall_stands_out(work, outputs, open_terminal, floor, wall):
    program, told = exported(work, theme(floor=floor, wall=wall) + "check('make_theme')")
    assert says(told, "export_yours", names="make_theme")
    game = open_terminal(program)
    game.sees("Q quits")
    edge, inside = game.screen.buffer[1][0], game.screen.buffer[2][2]
    assert edge.bg != inside.bg
    assert max(bytes.fromhex(edge.fg)) > 90


def test_long_words_stay_on_the_board(work, outputs, open_terminal):
    words = (
        "def screen_text(s, n):\n    return '' if s == 'playing' else f'{s} {n} ' + 'hiss 蛇 ' * 99"
    )
    game = open_terminal(exported(work, f"{words}\ncheck('screen_text')")[0])
    game.sees("start 0 hiss")
    game.sees("Q quits")
    assert {game.screen.buffer[y][x].data for y in range(1, 21) for x in (0, 39)} == {"█"}
    assert not "".join(game.screen.buffer[y][40].data for y in range(24)).strip()


def with_a_notebook(work, *sources):
    write(work, {"07_polish.ipynb": {"cells": list(map(code, sources))}})
    result = run("export", work)
    return runpy.run_path(str(work / "my_snake.py")), result.output


def test_the_notebooks_theme_is_used_unless_it_fails(work, outputs):
    exported(work, theme() + "check('make_theme')")
    table = 'LOOK = dict(floor="black", wall="teal", body="crimson", head="white")'
    newer = [table, "LOOK['food'] = 'lime'", "def make_theme():\n    return LOOK", "play(1 / 0)"]
    assert with_a_notebook(work, *newer)[0]["make_theme"]()["food"] == "lime"
    game, told = with_a_notebook(work, theme(food="black"))
    assert game["make_theme"]()["food"] == "gold"
    assert says(told, "draft_fails", name="make_theme", file="07_polish.ipynb")


@pytest.mark.parametrize("body", ["return {", "break"])
def test_a_theme_that_python_cannot_read_is_named(work, body):
    _, told = with_a_notebook(work, f"def make_theme():\n    {body}")
    assert says(told, "draft_unreadable", name="make_theme")


def test_a_notebook_that_cannot_be_read_is_named_once(work):
    told = run("export", write(work, {"07_polish.ipynb": "{"})).output
    assert says(told, "notebook_not_exported", file="07_polish.ipynb") == [
        {"file": "07_polish.ipynb"}
    ]


def test_the_challenges_functions_are_played_with(work, open_terminal):
    game, told = with_a_notebook(
        work,
        "from random import *\nfrom snake_lessons import *",
        "def my_delay(length):\n    return delay_for(length) // 3",
        "def my_worth():\n    return choice([77])",
    )
    assert says(told, "export_yours", names="my_delay, my_worth")
    assert game["my_delay"](4) == 50
    assert "delay=my_delay," in (work / "my_snake.py").read_text(encoding="utf-8")
    # Food at random can lie under the words of the start screen.
    open_terminal(with_food_ahead(work / "my_snake.py")).sees("77")


@pytest.mark.parametrize("body", ["print(60)", "return 1 / 0", "return SLOW"])
def test_a_delay_that_does_not_work_is_left_out_by_name(work, body):
    game, told = with_a_notebook(work, "SLOW = nothing", f"def my_delay(length):\n    {body}")
    assert says(told, "stand_in_fails", name="my_delay")
    assert "my_delay" not in game
    assert "delay=delay_for," in (work / "my_snake.py").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "helper",
    [
        "def helper(size):\n    return size\nresult = helper(size=size)",
        "def helper(*, size=size):\n    return size\nresult = helper(size=helper())",
        "result = (lambda size: size)(size=size)",
        "class Box:\n    size = size\n    twice = size * 2\nresult = Box.twice - Box().size",
        "from dataclasses import dataclass\n@dataclass\nclass Box:\n    size: int = 0\n"
        "result = Box(size=size).size",
        "def helper():\n    def size():\n        return 7\n    return size()\n"
        "result = helper() + size - 7",
        "def helper():\n    import math\n    return math.floor(size)\nresult = helper()",
        "def helper():\n    global size\n    size += 0\n    return int(f'{size}')\n"
        "result = helper()",
        "result = [size for size in [size]][0] * len([size for _ in 'a'])",
    ],
)
def test_a_name_that_two_functions_use_differently_is_renamed_only_where_it_is_global(helper):
    merger = Merger([], [])
    statements = merger.add("one", list(statements_of("size = 1")))
    statements += merger.add("result", list(statements_of(f"size = 7\n{helper}")))
    exec("\n".join(each.text for each in statements), names := {})
    assert (names["size"], names["result"]) == (1, 7)


def test_a_helper_that_is_called_by_keyword_is_exported(work):
    mine = """
STEP = 10
def delay_for(length):
    return [150, 100, 50, 10][(length > STEP) + (length > 2 * STEP) + (length > 4 * STEP)]
check("delay_for")
STEP = "!"
def shout(words, STEP):
    return words + STEP
def screen_text(state, score):
    return "" if state == "playing" else shout(f"{state} {score}", STEP=STEP)
check("screen_text")
"""
    program, said = exported(work, mine)
    game = runpy.run_path(program)
    assert (game["delay_for"](21), game["screen_text"]("paused", 3)) == (50, "paused 3!"), said
