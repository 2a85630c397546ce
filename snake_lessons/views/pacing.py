"""Holds a running game to the pace of its page, which answers when it has shown a move."""

import asyncio

import ipywidgets as widgets

UNATTENDED_SECONDS = 15  # a page that is silent for this long has gone
# Milliseconds of play for each question. An answer can take 50, so quick moves share one.
ROUND = 100


class Pacer:
    """Each new number in `counter` is a question. It follows the frames that were sent before."""

    def __init__(self) -> None:
        self.counter = widgets.IntText()  # never shown: keyboard.js watches it
        self._answered = asyncio.Event()
        self._played = 0.0  # since the last question

    def ask(self) -> None:
        self._answered.clear()
        self._played = 0
        self.counter.value += 1

    def hear(self, number: int) -> None:
        if number == self.counter.value:
            self._answered.set()

    async def before_a_move(self, delay: float) -> None:
        """A round's last move waits for the answer. Raises TimeoutError if nobody is watching."""
        self._played += delay
        if self._played >= ROUND:
            async with asyncio.timeout(UNATTENDED_SECONDS):
                await self._answered.wait()

    def after_a_move(self) -> None:
        if self._played >= ROUND:
            self.ask()
