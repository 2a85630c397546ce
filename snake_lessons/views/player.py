"""The live game: one asyncio task that ticks a game and paints it."""

import asyncio
import time
from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar

import ipywidgets as widgets

from snake_lessons.checking.faults import fault_from_error
from snake_lessons.checking.values import written
from snake_lessons.grids import Panel, grid_text
from snake_lessons.views.controls import Controls, close_all, styled
from snake_lessons.views.game import Game, Rules, Turn
from snake_lessons.views.html import render
from snake_lessons.views.kernel import on_kernel_loop, show_live
from snake_lessons.views.look import Theme
from snake_lessons.views.page import CanvasKeeper, Keyboard
from snake_lessons.views.painter import Painter
from snake_lessons.views.pictures import picture_of

UNATTENDED_SECONDS = 3
STATUS_LINES = {
    "ready": "Press <b>Start</b> to play.",
    "running": "Go!",
    "paused": "Paused. <b>Start</b> carries on, and <b>Step</b> makes one move.",
    "crashed": "<b>Game over.</b> Press <b>Start</b> to play again, or <b>Rewind</b> to see why.",
    "won": "<b>You win!</b> The snake fills the whole board.",
}


class Player:
    """Only one player in a kernel runs at a time. All methods run on the kernel's loop."""

    running: ClassVar["Player | None"] = None

    def __init__(self, rules: Rules, theme: Theme, delay: float, numbers: bool) -> None:
        if Player.running:
            Player.running.pause()
        self.game = Game(rules)
        self.controls = Controls(delay, numbers)
        self.keyboard = Keyboard()
        self.painter = Painter(theme)
        parts = [self.painter.canvas, self.controls.panel, self.keyboard, CanvasKeeper()]
        self.widget = styled(widgets.Box(parts), "snake-game", "snake-live")
        self._theme = theme
        self._task: asyncio.Task[None] | None = None
        self._begun = False
        self._last_heard = 0.0
        self._connect()
        self._refresh_controls()

    def _connect(self) -> None:
        later, controls = on_kernel_loop(), self.controls

        def handler(action: Callable[[], None]) -> Callable[..., object]:
            return lambda *_: later(action)

        controls.start.on_click(handler(self.start))
        controls.pause.on_click(handler(self.pause))
        controls.step.on_click(handler(self.step))
        controls.restart.on_click(handler(self.restart))
        controls.numbers.observe(handler(self.refresh), "value")
        controls.rewind.observe(handler(self.refresh), "value")
        for key, button in controls.arrows.items():
            button.on_click(handler(partial(self.press, key)))
        self.painter.canvas.on_client_ready(handler(self.redraw))
        self.keyboard.on_msg(lambda _, message, buffers: later(partial(self.hear, message)))

    def show(self) -> None:
        board = self.game.board or [[0]]
        caption = "Run this cell again to play."
        still = picture_of([Panel(board, caption)], numbers=False, axes=False, theme=self._theme)
        show_live(self.widget, still, grid_text(board), on_rerun=self.close)

    def hear(self, message: dict[str, Any]) -> None:
        self._last_heard = time.monotonic()
        match message.get("event"):
            case "key":
                self.press(str(message["key"]))
            case "toggle" if not self._task and not self.game.over:
                self.start()
            case "toggle" | "pause":
                self.pause()
            case "shown":
                self.pause()
                self.redraw()

    def press(self, key: str) -> None:
        self.game.keys.append(key)
        if not self._begun:
            self.start()

    def start(self) -> None:
        if self._task or not self.widget.comm:
            return
        if Player.running:
            Player.running.pause()
        if self.game.over or not self.game.board:
            self.restart()
        if self.game.board:
            self._begun, self._last_heard = True, time.monotonic()
            self.game.fault = None
            Player.running, self._task = self, asyncio.create_task(self._run())
            self._refresh_controls()

    def pause(self) -> None:
        if self._task:
            self._task.cancel()
            Player.running = self._task = None
            self._refresh_controls()

    def step(self) -> None:
        self.pause()
        if self.game.board and not self.game.over:
            self._begun = True
            self.game.advance()
            self.refresh()

    def restart(self) -> None:
        self.pause()
        self.game, self._begun = Game(self.game.rules), False
        self.refresh()

    def close(self) -> None:
        self.pause()
        close_all(self.widget)

    async def _run(self) -> None:
        due = time.monotonic()
        try:
            while not self.game.over and not self.game.fault:
                delay = self.controls.speed.value / 1000
                # Keep to the timetable, but never rush through moves after a hold-up.
                due = max(due + delay, time.monotonic() + delay / 4)
                await asyncio.sleep(due - time.monotonic())
                if time.monotonic() - self._last_heard > UNATTENDED_SECONDS:
                    break
                self.game.advance()
                self.refresh()
        except Exception as error:  # a task's exception would otherwise vanish
            self.game.fault = fault_from_error(error)
        self.pause()

    def redraw(self) -> None:
        self.painter.forget()
        self.refresh()

    def refresh(self) -> None:
        if self.game.board:
            turn = self._rewound_turn()
            self.painter.draw(turn.board if turn else self.game.board, self.controls.numbers.value)
        self._refresh_controls()

    def _rewound_turn(self) -> Turn | None:
        moves_back = self.controls.rewind.value
        return self.game.history[moves_back] if self.game.over and moves_back else None

    @property
    def status(self) -> str:
        if self.game.over:
            return self.game.result
        return "running" if self._task else "paused" if self._begun else "ready"

    def _refresh_controls(self) -> None:
        """A widget sends a message only when its value changes."""
        game, controls = self.game, self.controls
        self.keyboard.status = self.status
        controls.score.value = f"Score {game.score}"
        controls.rewind.layout.display = None if game.over else "none"
        controls.rewind.min = -len(game.history) if game.over else 0
        turn = self._rewound_turn()
        if turn:
            keys = written(turn.keys, 80)
            controls.status.value = render("rewound", keys, turn.direction)
        else:
            controls.status.value = STATUS_LINES[self.status]
        printed = "\n".join(game.printed)
        has_report = game.fault or printed
        controls.report.value = render("game_report", game.fault, printed) if has_report else ""
