"""Limits an ordinary cell on the web site, where nothing else can: its time, memory and output.

Python in a browser cannot be interrupted from outside. So a timer calls `Guard.sample` many times
a second, and that raises an error in the running cell when it has to stop.
"""

import sys
from collections.abc import Callable
from functools import lru_cache
from itertools import groupby
from types import CodeType, FrameType
from typing import Any

from snake_lessons.engine import limits
from snake_lessons.engine.faults import loop_around
from snake_lessons.engine.source import is_students
from snake_lessons.locale import Message

MOST_SECONDS = 15  # for the loops of one cell
MOST_MEGABYTES = 500
SPARE_MEGABYTES = 50  # for a cell that finds the memory already filled by an earlier one
ASKING_INTERVAL = 0.2  # seconds between checks of the stop button and of the memory
MOST_LINES, MOST_CHARACTERS, MOST_PICTURES = 10_000, 1_000_000, 200

Write = Callable[[str], object]


class Guard:
    """Watches one run of a cell. A cell may wait and sleep, so its limits are not a check's."""

    def __init__(self, is_stop_pressed: Callable[[], bool], in_use: Callable[[int], float]) -> None:
        self._is_stop_pressed, self._in_use = is_stop_pressed, in_use
        # `in_use` gives megabytes. To save time, it gives 0 while they must be below its argument.
        self._most_memory = max(MOST_MEGABYTES, in_use(MOST_MEGABYTES) + SPARE_MEGABYTES)
        self._seconds_worked = 0.0
        self._last_sample = self._last_asked = limits.process_time()
        self._interrupt: KeyboardInterrupt | None = None

    def sample(self, frame: FrameType | None) -> None:
        """Look at the running `frame`. If that is a student's code, end the cell if need be."""
        now = limits.process_time()
        spent, self._last_sample = now - self._last_sample, now
        if not (stack := limits.students_stack(frame)):
            return
        if self._interrupt:  # a bare `except:` swallowed it, so raise it in that handler too
            limits.raise_on_next_line(self._interrupt, frame)
            raise self._interrupt
        # Time is not counted in one long call of the kit's, such as a race, nor in a check.
        is_in_their_code = frame is not None and is_students(frame.f_code)
        is_looping = any(_is_in_a_loop(each.f_code, line) for each, line in stack)
        if (is_in_their_code or is_looping) and not limits.is_metered():
            self._seconds_worked += spent
        if self._seconds_worked > MOST_SECONDS:
            self._interrupt = KeyboardInterrupt(Message("cell_ran_too_long", seconds=MOST_SECONDS))
        elif now - self._last_asked > ASKING_INTERVAL:
            self._last_asked = now
            self._interrupt = KeyboardInterrupt() if self._is_stop_pressed() else None
            if not self._interrupt and self._in_use(MOST_MEGABYTES) > self._most_memory:
                raise MemoryError  # while there is still room to explain it
        if self._interrupt:
            raise self._interrupt

    def close(self) -> None:
        if self._interrupt:
            sys.settrace(None)  # which `raise_on_next_line` may have set


@lru_cache(maxsize=1024)
def _is_in_a_loop(code: CodeType, line: int) -> bool:
    return loop_around(code, {line}) is not None


class Output:
    """Sends a cell's prints to the page in batches, and cuts them off when there are too many."""

    def __init__(self, shell: Any) -> None:
        self._is_open = False
        self._lines = self._characters = self._pictures = 0
        self._unsent: list[tuple[Write, str]] = []
        kernel = sys.modules["pyodide_kernel"]  # whose streams are not yet in `sys`
        for stream in (kernel.stdout_stream, kernel.stderr_stream):
            vars(stream)["write"] = self._collecting(stream.write)
        shell.display_pub.publish = self._in_turn(shell.display_pub.publish)
        shell.display_pub.clear_output = self._in_turn(shell.display_pub.clear_output)
        shell.displayhook.finish_displayhook = self._in_turn(shell.displayhook.finish_displayhook)

    def begin(self) -> None:
        self._is_open = True
        self._lines = self._characters = self._pictures = 0

    def end(self) -> None:
        self.send()
        was_full, self._is_open = self._is_full, False
        if was_full:
            print(f"\n{Message('output_cut_short')}", file=sys.stderr)

    def send(self) -> None:
        unsent, self._unsent = self._unsent, []
        for write, parts in groupby(unsent, key=lambda part: part[0]):
            write("".join(text for _, text in parts))

    @property
    def _is_full(self) -> bool:
        is_too_long = self._lines > MOST_LINES or self._characters > MOST_CHARACTERS
        return self._is_open and (is_too_long or self._pictures > MOST_PICTURES)

    def _collecting(self, write: Write) -> Write:
        def collect(text: str) -> int:
            if not self._is_open:
                write(text)
            elif not self._is_full:
                self._unsent.append((write, text[:MOST_CHARACTERS]))
                self._lines += text.count("\n")
                self._characters += len(text)
            return len(text)

        return collect

    def _in_turn(self, show: Callable[..., None]) -> Callable[..., None]:
        """Wrap a way of showing something, so that it is counted, and comes after the prints."""

        def after_the_prints(*arguments: Any, **options: Any) -> None:
            self.send()
            if not options.get("update"):
                self._pictures += 1
            if not self._is_full:
                show(*arguments, **options)

        return after_the_prints
