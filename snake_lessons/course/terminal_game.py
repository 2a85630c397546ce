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
my_delay, my_worth = delay_for, food_worth
THEME = "make_theme"  # the function whose colours belong in the table
COLOURS: dict[str, str] = {}  # `export` fills this in, and copies all that follows

# ---- The terminal: keys without Enter, and coloured blocks ----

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
from collections.abc import Iterator

# A terminal obeys texts that start with the Escape character.
ESC = "\x1b"
OPEN_SCREEN = f"{ESC}[?1049h{ESC}[?25l"
CLOSE_SCREEN = f"{ESC}[0m{ESC}[?25h{ESC}[?1049l"
CLEAR_SCREEN, PLAIN = f"{ESC}[0m{ESC}[2J", f"{ESC}[0m"
ARROWS = {"A": "ArrowUp", "B": "ArrowDown", "C": "ArrowRight", "D": "ArrowLeft"}
WINDOWS_ARROWS = {"H": "ArrowUp", "P": "ArrowDown", "M": "ArrowRight", "K": "ArrowLeft"}
QUIT_ADVICE = "Q quits"


class UnixKeyboard:
    def __enter__(self) -> "UnixKeyboard":
        import termios

        self.usual = termios.tcgetattr(0)
        direct = termios.tcgetattr(0)
        direct[0] &= ~termios.IXON  # Ctrl+S would freeze the picture
        direct[3] &= ~(termios.ECHO | termios.ICANON | termios.ISIG)
        direct[6][termios.VMIN], direct[6][termios.VTIME] = 1, 0
        termios.tcsetattr(0, termios.TCSANOW, direct)
        return self

    def __exit__(self, *details: object) -> None:
        import termios

        with contextlib.suppress(termios.error):  # the window may have been closed
            termios.tcsetattr(0, termios.TCSAFLUSH, self.usual)

    def keys(self, seconds: float) -> list[str]:
        import select

        typed = b""
        # An arrow key arrives as Escape and two more characters, so wait a moment for those.
        while select.select([0], [], [], seconds)[0]:
            if not (more := os.read(0, 1024)):
                raise KeyboardInterrupt
            typed += more
            if not re.search(rb"\x1b[\[O]?$", typed):
                break
            seconds = 0.05
        keys = re.findall(r"\x1b\[[0-9;]*.|\x1bO.|.", typed.decode(errors="ignore"), re.DOTALL)
        return [ARROWS.get(key[-1], "Other") if len(key) > 1 else key for key in keys]


class WindowsKeyboard:
    def __enter__(self) -> "WindowsKeyboard":
        import ctypes

        self.system = vars(ctypes)["windll"].kernel32
        self.system.GetStdHandle.restype = ctypes.c_void_p
        self.screen = ctypes.c_void_p(self.system.GetStdHandle(-11))
        self.usual = ctypes.c_ulong()
        self.system.GetConsoleMode(self.screen, ctypes.byref(self.usual))
        if not self.system.SetConsoleMode(self.screen, self.usual.value | 4):  # 4: obey Escape
            sys.exit("This window cannot show colours. Please use Windows Terminal.")
        return self

    def __exit__(self, *details: object) -> None:
        self.system.SetConsoleMode(self.screen, self.usual.value)

    def keys(self, seconds: float) -> list[str]:
        console, keys = __import__("msvcrt"), []
        time.sleep(min(seconds, 0.005))
        while console.kbhit():
            key = console.getwch()
            keys.append(WINDOWS_ARROWS.get(console.getwch(), "Other") if key in "\0\xe0" else key)
        return keys


# The colours that every terminal has, by their numbers: 216 mixtures, and then 24 greys.
LEVELS = (0, 95, 135, 175, 215, 255)
MIXTURES = [(red, green, blue) for red in LEVELS for green in LEVELS for blue in LEVELS]
PALETTE = dict(enumerate(MIXTURES + [(grey, grey, grey) for grey in range(8, 248, 10)], 16))
BLACK, GREY, WHITE = 16, 248, 231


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
    free = [number for number in PALETTE if number not in taken]
    return min(free, key=lambda number: math.dist(PALETTE[number], bytes.fromhex(code[1:])))


def wrapped(words: str, width: int) -> list[str]:
    """Each line is cut to fit. A Chinese character takes two columns."""
    lines = []
    for line in words.splitlines():
        lines += textwrap.wrap(line, width // 2 if width_of(line) > len(line) else width) or [""]
    return lines


def width_of(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(each) in "WF" else 1 for each in text)


class Screen:
    """A cell is two characters wide, which makes it about square."""

    def __init__(self) -> None:
        self.output = sys.stdout
        self.unsent = ""
        self.colours: dict[str, int] = {}
        for part, colour in make_theme().items():
            self.colours[part] = colour_number(colour, list(self.colours.values()))
        # A wall that is lost against the floor, or against a dark window, gets a pattern.
        wall, floor = brightness(self.colours["wall"]), brightness(self.colours["floor"])
        self.wall_is_faint = wall < 70 or abs(wall - floor) < 25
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

    def paint(self, board: Board, cells: list[Position], worth: int) -> None:
        parts = {EMPTY: "floor", WALL: "wall", HEAD: "head", FOOD: "food"}
        for x, y in cells:
            colour = self.colours[parts.get(board[y][x], "body")]
            ink, text = colour, self.block
            if board[y][x] == FOOD:
                ink, text = BLACK if brightness(colour) > 130 else WHITE, f"{worth:2}"[:2]
            elif board[y][x] == WALL and self.wall_is_faint:
                ink, text = BLACK if brightness(colour) > 110 else GREY, "##"
            self.put(x * 2, y + 1, f"{ESC}[38;5;{ink};48;5;{colour}m{text}")

    def announce(self, board: Board, words: str) -> None:
        lines = wrapped(words, len(board[0]) * 2 - 6)[: len(board) - 2]
        top = min(len(board) * 2 // 3 - 1, len(board) - len(lines))
        for row, line in enumerate(lines, top):
            self.put(len(board[0]) - width_of(line) // 2 - 1, row, f"{ESC}[1;97;40m {line} ")


# ---- The game loop ----


class Match:
    """One game, from its start screen to its end."""

    def __init__(self, screen: Screen) -> None:
        self.screen, self.board = screen, new_game()
        self.state = "start"
        self.direction = "up"
        self.score = 0
        self.worth = my_worth()
        self.keys: list[str] = []
        self.next_move = 0.0

    def has_room(self) -> bool:
        columns, rows = self.screen.size()
        return columns >= len(self.board[0]) * 2 and rows >= len(self.board) + 2

    def too_small(self) -> str:
        columns, rows = self.screen.size()
        width, height = len(self.board[0]) * 2, len(self.board) + 2
        too_small = f"This window is too small: it is {columns} by {rows} characters, "
        return too_small + f"and the game needs {width} by {height}. Make it bigger."

    def draw_everything(self) -> None:
        screen, board = self.screen, self.board
        screen.unsent += CLEAR_SCREEN
        if not self.has_room():
            screen.put(0, 0, self.too_small())
            return
        cells = [(x, y) for y in range(len(board)) for x in range(len(board[y]))]
        screen.paint(board, cells, self.worth)
        screen.put(0, 0, f"Score {self.score}")
        is_over = self.state in ("crashed", "won")
        advice = "Enter plays again" if is_over else "WASD steers   P pauses"
        screen.put(0, len(board) + 1, f"{advice}   {QUIT_ADVICE}")
        screen.announce(board, screen_text(self.state, self.score))

    def move(self) -> None:
        before = [row[:] for row in self.board]
        self.direction, self.keys = steer(self.direction, self.keys), []
        result = tick(self.board, self.direction)
        self.score = add_score(self.score, result, self.worth)
        if result == "ate":
            self.worth = my_worth()
            self.screen.put(0, 0, f"Score {self.score}")
        if result in ("crashed", "won"):
            self.state = result
        self.screen.paint(self.board, changed_cells(before, self.board), self.worth)

    def run(self, keyboard: UnixKeyboard | WindowsKeyboard) -> None:
        """Return when the player quits, or asks for another game."""
        shown = ("", (0, 0))
        while self.state != "quit":
            if self.state == "playing" and not self.has_room():
                self.state = "paused"
            if shown != (self.state, self.screen.size()):
                shown = (self.state, self.screen.size())
                self.draw_everything()
                self.next_move = time.monotonic() + my_delay(snake_length(self.board)) / 1000
            self.screen.send()
            wait = self.next_move - time.monotonic() if self.state == "playing" else 0.2
            for key in keyboard.keys(max(0, wait)):
                if key == "\x03":  # Ctrl+C
                    raise KeyboardInterrupt
                if key in ("\r", "\n") and self.state in ("crashed", "won"):
                    return
                key = unicodedata.normalize("NFKC", key)  # an input method may send a wide letter
                self.state = next_state(self.state, "Escape" if key == ESC else key)
                self.keys += [key] if self.state == "playing" else []
            if self.state == shown[0] == "playing" and time.monotonic() >= self.next_move:
                self.next_move = time.monotonic() + my_delay(snake_length(self.board)) / 1000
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


def main() -> None:
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        sys.exit("This game needs a terminal window. It cannot run in a notebook or an editor.")
    screen = Screen()
    match = Match(screen)
    if not match.has_room():
        sys.exit(match.too_small())
    keyboard = WindowsKeyboard() if sys.platform == "win32" else UnixKeyboard()
    with keyboard, whole_window(screen):
        match.run(keyboard)
        while match.state != "quit":
            match = Match(screen)
            match.run(keyboard)
    screen.unsent = screen_text("quit", match.score) + "\n"
    screen.send()


if __name__ == "__main__":
    main()
