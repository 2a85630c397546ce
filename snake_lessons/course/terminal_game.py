"""The terminal game. `export` puts a student's functions in place of the kit's imports."""

from snake_lessons.board import EMPTY, FOOD, HEAD, WALL, Board, Position
from snake_lessons.reference import (
    add_score,
    changed_cells,
    delay_for,
    food_worth,
    make_theme,
    new_game,
    next_state,
    screen_text,
    snake_length,
    steer,
    tick,
)

# Lesson 7's challenge. Where the student has written these, they take the exercises' places.
STAND_INS = {"my_delay": "delay_for", "my_worth": "food_worth"}
THEME = "make_theme"  # the function whose colours belong in the table
COLOURS: dict[str, str] = {}  # `export` copies all that follows, and puts this table near its end

# ---- Part 2: the game ----


def main() -> None:
    """Plug the functions in, as in lesson 7, and play."""
    play(
        new_game,
        steer,
        tick,
        score=add_score,
        worth=food_worth,
        delay=delay_for,
        colours=make_theme(),
        screen=screen_text,
        control=next_state,
        changed=changed_cells,
    )


# ---- Part 3: the terminal ----
#
# You can stop reading here. The rest does for a terminal what the kit does for a notebook:
# it gives you `play`. Only the last two lines of this file are yours again.

import contextlib
import io
import math
import os
import re
import signal
import sys
import textwrap
import time
import unicodedata
from collections.abc import Callable, Iterator
from typing import Any

# A terminal obeys texts that start with the Escape character.
ESC = "\x1b"
OPEN_SCREEN = f"{ESC}[?1049h{ESC}[?25l"
CLOSE_SCREEN = f"{ESC}[0m{ESC}[?25h{ESC}[?1049l"
CLEAR_SCREEN, CLEAR_LINE = f"{ESC}[0m{ESC}[2J", f"{ESC}[2K"
PLAIN, WHITE_ON_BLACK = f"{ESC}[0m", f"{ESC}[1;97;40m"
CTRL_C = "\x03"
ARROWS = {"A": "ArrowUp", "B": "ArrowDown", "C": "ArrowRight", "D": "ArrowLeft"}
WINDOWS_ARROWS = {"H": "ArrowUp", "P": "ArrowDown", "M": "ArrowRight", "K": "ArrowLeft"}
QUIT_ADVICE = "Q quits"


class UnixKeyboard:
    """Gives each key as soon as it is pressed, on Linux and macOS."""

    def __enter__(self) -> "UnixKeyboard":
        import termios
        import tty

        self.usual = termios.tcgetattr(sys.stdin)
        direct = termios.tcgetattr(sys.stdin)
        direct[tty.IFLAG] &= ~termios.IXON  # Ctrl+S would freeze the picture
        direct[tty.LFLAG] &= ~(termios.ECHO | termios.ICANON | termios.ISIG)
        direct[tty.CC][termios.VMIN], direct[tty.CC][termios.VTIME] = 1, 0
        termios.tcsetattr(sys.stdin, termios.TCSANOW, direct)
        return self

    def __exit__(self, *details: object) -> None:
        import termios

        with contextlib.suppress(termios.error):  # the window may have been closed
            termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, self.usual)

    def keys(self, seconds: float) -> list[str]:
        import select

        typed = b""
        # An arrow key arrives as Escape and two more characters, so wait a moment for those.
        while select.select([sys.stdin], [], [], seconds)[0]:
            if not (more := os.read(sys.stdin.fileno(), 1024)):
                raise KeyboardInterrupt
            typed += more
            if not re.search(rb"\x1b[\[O]?$", typed):
                break
            seconds = 0.05
        keys = re.findall(r"\x1b\[[0-9;]*.|\x1bO.|.", typed.decode(errors="ignore"), re.DOTALL)
        return [ARROWS.get(key[-1], "Other") if len(key) > 1 else key for key in keys]


class WindowsKeyboard:
    """Gives each key as soon as it is pressed, and makes the window obey Escape."""

    OUTPUT, OBEY_ESCAPE = -11, 4  # Windows' numbers for those
    BEFORE_AN_ARROW = "\0\xe0"

    def __enter__(self) -> "WindowsKeyboard":
        import ctypes

        self.system = vars(ctypes)["windll"].kernel32
        self.system.GetStdHandle.restype = ctypes.c_void_p
        self.screen = ctypes.c_void_p(self.system.GetStdHandle(self.OUTPUT))
        self.usual = ctypes.c_ulong()
        self.system.GetConsoleMode(self.screen, ctypes.byref(self.usual))
        if not self.system.SetConsoleMode(self.screen, self.usual.value | self.OBEY_ESCAPE):
            sys.exit("This window cannot show colours. Please use Windows Terminal.")
        return self

    def __exit__(self, *details: object) -> None:
        self.system.SetConsoleMode(self.screen, self.usual.value)

    def keys(self, seconds: float) -> list[str]:
        console, keys = __import__("msvcrt"), []
        time.sleep(min(seconds, 0.005))
        while console.kbhit():
            key = console.getwch()
            if key in self.BEFORE_AN_ARROW:
                key = WINDOWS_ARROWS.get(console.getwch(), "Other")
            keys.append(key)
        return keys


# The colours that every terminal has, by their numbers: 216 mixtures, and then 24 greys.
LEVELS = (0, 95, 135, 175, 215, 255)
MIXTURES = [(red, green, blue) for red in LEVELS for green in LEVELS for blue in LEVELS]
PALETTE = dict(enumerate(MIXTURES + [(grey, grey, grey) for grey in range(8, 248, 10)], 16))
BLACK, GREY, WHITE = 16, 248, 231
DARK, LIGHT, ALIKE = 70, 130, 25  # brightnesses, from 0 to 255, and a small difference of two
PARTS = {EMPTY: "floor", WALL: "wall", HEAD: "head", FOOD: "food"}
USUAL_COLOURS = {
    "floor": "#111c2e",
    "wall": "#52627a",
    "body": "#2fbf71",
    "head": "#fff08a",
    "food": "#ff6b6b",
    "unknown": "#8b5cf6",
}


def brightness(number: int) -> float:
    red, green, blue = PALETTE[number]
    return 0.299 * red + 0.587 * green + 0.114 * blue


def colour_number(colour: str, taken: list[int]) -> int:
    """The terminal's nearest colour that no other part of the game has taken."""
    code = COLOURS.get(colour.lower(), colour)
    if not re.fullmatch("#[0-9a-fA-F]{6}", code):
        sys.exit(
            f'The colour "{colour}" is not in COLOURS. Add it there, or write it like #ff8800.'
        )
    free = [number for number in PALETTE if number not in taken] or list(PALETTE)
    return min(free, key=lambda number: math.dist(PALETTE[number], bytes.fromhex(code[1:])))


def wrapped(words: str, width: int) -> list[str]:
    """Break words into lines that fit. A Chinese character takes two columns."""
    lines = []
    for line in words.splitlines():
        letters = width // 2 if width_of(line) > len(line) else width
        lines += textwrap.wrap(line, max(letters, 1)) or [""]
    return lines


def width_of(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(each) in "WF" else 1 for each in text)


class Screen:
    """A cell is two characters wide, which makes it about square."""

    def __init__(self, colours: dict[Any, Any]) -> None:
        self.output = sys.stdout
        self.unsent = ""
        self.colours: dict[Any, int] = {}
        self.marks: dict[Any, str] = {}
        numbers: dict[str, int] = {}
        for part, look in (USUAL_COLOURS | colours).items():
            colour, self.marks[part] = (look, "") if isinstance(look, str) else look
            if colour not in numbers:
                numbers[colour] = colour_number(colour, list(numbers.values()))
            self.colours[part] = numbers[colour]
        # A wall that is lost against the floor, or against a dark window, gets a pattern.
        wall, floor = brightness(self.colours["wall"]), brightness(self.colours["floor"])
        if wall < DARK or abs(wall - floor) < ALIKE:
            self.marks["wall"] = "##"
        # A terminal that is set up for Chinese may draw each of these blocks twice as wide.
        has_blocks = "█".encode(self.output.encoding, "replace") != b"?"
        self.block = "██" if has_blocks and width_of(QUIT_ADVICE) == len(QUIT_ADVICE) else "  "

    def put(self, column: int, row: int, text: str) -> None:
        self.unsent += f"{ESC}[{row + 1};{column + 1}H{text}{PLAIN}"

    def send(self) -> None:
        encoding = self.output.encoding
        self.output.write(self.unsent.encode(encoding, "replace").decode(encoding))
        self.output.flush()
        self.unsent = ""

    def size(self) -> tuple[int, int]:
        columns, rows = os.get_terminal_size(self.output.fileno())
        return columns or 80, rows or 24

    def paint(self, board: Board, cells: list[Position], on_the_food: str) -> None:
        for x, y in cells:
            value = board[y][x]
            part = PARTS.get(value, "body" if HEAD < value < FOOD else value)
            colour = self.colours.get(part, self.colours["unknown"])
            mark = on_the_food if value == FOOD else self.marks.get(part, str(value))
            ink, text = colour, self.block
            if mark:
                ink = BLACK if brightness(colour) > LIGHT else GREY if value == WALL else WHITE
                text = mark[:2] if width_of(mark[:2]) <= 2 else mark[0]
                text = " " * (2 - width_of(text)) + text
            self.put(x * 2, y + 1, f"{ESC}[38;5;{ink};48;5;{colour}m{text}")

    def announce(self, board: Board, words: str) -> None:
        """Put words over the lower part of the board, clear of its walls."""
        lines = wrapped(words, (len(board[0]) - 3) * 2)[: len(board) - 2]
        top = min(len(board) * 2 // 3 - 1, len(board) - len(lines))
        for row, line in enumerate(lines, top):
            self.put(len(board[0]) - width_of(line) // 2 - 1, row, f"{WHITE_ON_BLACK} {line} ")


class Match:
    """One game, from its start screen to its end. `given` has all that was handed to `play`."""

    def __init__(self, screen: Screen, given: dict[str, Any]) -> None:
        self.screen, self.given = screen, given
        self.board = given["new_game"]()
        if not isinstance(self.board, list):
            sys.exit("In a terminal, a game must be a board: a list of rows.")
        self.state = "start"
        self.direction = self.first_direction()
        self.score = 0
        self.worth = self.new_worth()
        self.keys: list[str] = []
        self.next_move = 0.0

    def cells(self) -> list[Position]:
        return [(x, y) for y in range(len(self.board)) for x in range(len(self.board[y]))]

    def first_direction(self) -> str:
        """The snake starts the way that it faces, which is away from its neck."""
        places = {self.board[y][x]: (x, y) for x, y in self.cells()}
        head_x, head_y = places.get(HEAD, (0, 0))
        neck_x, neck_y = places.get(HEAD + 1, (head_x, head_y))
        ways = {(0, 1): "down", (-1, 0): "left", (1, 0): "right"}
        return ways.get((head_x - neck_x, head_y - neck_y), "up")

    def new_worth(self) -> Any:
        return self.given["worth"]() if self.given["worth"] else 10

    def own_key(self, key: str) -> Any:
        return self.given["keys"].get(key) or self.given["keys"].get(key.swapcase())

    def has_room(self) -> bool:
        columns, rows = self.screen.size()
        return columns >= len(self.board[0]) * 2 and rows >= len(self.board) + 2

    def too_small(self) -> str:
        columns, rows = self.screen.size()
        width, height = len(self.board[0]) * 2, len(self.board) + 2
        too_small = f"This window is too small: it is {columns} by {rows} characters, "
        return too_small + f"and the game needs {width} by {height}. Make it bigger."

    def draw(self, cells: list[Position]) -> None:
        """Paint these cells, and write the line above the board."""
        self.screen.paint(self.board, cells, str(self.worth) if self.given["worth"] else "*")
        line = f"Score {self.score}" if self.given["score"] else ""
        if self.given["status"]:
            status = self.given["status"]([row[:] for row in self.board], self.score)
            line += "   " + " ".join(status.split())
        columns, _ = self.screen.size()
        self.screen.put(0, 0, CLEAR_LINE + "".join(wrapped(line, columns)[:1]))

    def draw_everything(self) -> None:
        screen, board = self.screen, self.board
        screen.unsent += CLEAR_SCREEN
        if not self.has_room():
            screen.put(0, 0, self.too_small())
            return
        self.draw(self.cells())
        is_over = self.state in ("crashed", "won")
        advice = "Enter plays again" if is_over else "WASD steers   P pauses"
        screen.put(0, len(board) + 1, f"{advice}   {QUIT_ADVICE}")
        screen.announce(board, self.given["screen"](self.state, self.score))

    def move(self) -> None:
        given, before = self.given, [row[:] for row in self.board]
        steering = []
        for key in self.keys:
            if self.own_key(key):
                self.own_key(key)(self.board)
            else:
                steering.append(key)
        self.direction, self.keys = given["steer"](self.direction, steering), []
        result = given["tick"](self.board, self.direction)
        if given["score"]:
            self.score = given["score"](self.score, result, self.worth)
        if result == "ate":
            self.worth = self.new_worth()
        if result in ("crashed", "won"):
            self.state = result
        if list(map(len, before)) == list(map(len, self.board)):
            self.draw(given["changed"](before, self.board))
        else:  # a new level
            self.draw_everything()

    def press(self, key: str) -> None:
        key = unicodedata.normalize("NFKC", key)  # an input method may send a wide letter
        if not (self.state == "playing" and self.own_key(key)):
            self.state = self.given["control"](self.state, "Escape" if key == ESC else key)
        if self.state == "playing":
            self.keys.append(key)

    def plan_next_move(self) -> None:
        delay = self.given["delay"]
        milliseconds = delay(snake_length(self.board)) if callable(delay) else delay
        self.next_move = time.monotonic() + milliseconds / 1000

    def run(self, keyboard: UnixKeyboard | WindowsKeyboard) -> None:
        """Return when the player quits, or asks for another game."""
        state_shown, size_shown = "", (0, 0)
        while self.state != "quit":
            if self.state == "playing" and not self.has_room():
                self.state = "paused"
            if (state_shown, size_shown) != (self.state, self.screen.size()):
                state_shown, size_shown = self.state, self.screen.size()
                self.draw_everything()
                self.plan_next_move()
            self.screen.send()
            seconds = self.next_move - time.monotonic() if self.state == "playing" else 0.2
            for key in keyboard.keys(max(0, seconds)):
                if key == CTRL_C:
                    raise KeyboardInterrupt
                if key in ("\r", "\n") and self.state in ("crashed", "won"):
                    return
                self.press(key)
            if self.state == state_shown == "playing" and time.monotonic() >= self.next_move:
                self.plan_next_move()
                self.move()


@contextlib.contextmanager
def whole_window(screen: Screen) -> Iterator[None]:
    """However the game ends, the terminal is left as it was found."""
    for name in ("SIGTERM", "SIGHUP", "SIGQUIT"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.default_int_handler)
    try:
        screen.unsent = OPEN_SCREEN
        with contextlib.redirect_stdout(io.StringIO()):  # a stray print would spoil the picture
            yield
    except KeyboardInterrupt:
        pass
    finally:
        screen.unsent = CLOSE_SCREEN
        screen.send()


def play(
    new_game: Callable[[], Board] = new_game,
    steer: Callable[[str, list[str]], str] = steer,
    tick: Callable[[Board, str], str] = tick,
    **options: Any,
) -> None:
    """Play in the terminal. The options are those of `play` in a notebook."""
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        sys.exit("This game needs a terminal window. It cannot run in a notebook or an editor.")
    given = {"new_game": new_game, "steer": steer, "tick": tick}
    usual: dict[str, Any] = {"delay": 500, "worth": None, "status": None, "keys": {}, "colours": {}}
    usual |= {"screen": screen_text, "control": next_state, "changed": changed_cells}
    chosen = {name: options.get(name) or value for name, value in usual.items()}
    settings: dict[str, Any] = {**given, **chosen, "score": options.get("score", add_score)}
    screen = Screen(settings["colours"])
    match = Match(screen, settings)
    if not match.has_room():
        sys.exit(match.too_small())
    keyboard = WindowsKeyboard() if sys.platform == "win32" else UnixKeyboard()
    with keyboard, whole_window(screen):
        match.run(keyboard)
        while match.state != "quit":
            match = Match(screen, settings)
            match.run(keyboard)
    screen.unsent = settings["screen"]("quit", match.score) + "\n"
    screen.send()


# The main guard: play if this file is run, but not if it is imported.
if __name__ == "__main__":
    main()
