"""Rations a cell's output. In a browser no server stands between a flood of prints and the page."""

import sys
from collections.abc import Callable
from itertools import groupby
from typing import Any

from snake_lessons.locale import Message

MOST_LINES, MOST_CHARACTERS, MOST_PICTURES = 10_000, 1_000_000, 200

Write = Callable[[str], object]


class Output:
    """Rations a cell's output. Until `end`, prints wait for `send`, or for the next picture."""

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
        def after_the_prints(*arguments: Any, **options: Any) -> None:
            self.send()
            if not options.get("update"):
                self._pictures += 1
            if not self._is_full:
                show(*arguments, **options)

        return after_the_prints
