"""The live game: one asyncio task that makes a move, has it painted, and waits for the next.

Its status is "ready", "running" or "paused", and at the end "crashed", "won" or "quit".
"""

import asyncio
import time
from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar

import ipywidgets as widgets
from markupsafe import escape

from snake_lessons.engine.faults import fault_from_error
from snake_lessons.engine.pictures import Panel
from snake_lessons.engine.values import written
from snake_lessons.locale import Message
from snake_lessons.snake.controls import CanvasKeeper, Controls, Keyboard, close_all, styled
from snake_lessons.snake.display import on_kernel_loop, show_live
from snake_lessons.snake.game import Game, Options, Turn, steering_key
from snake_lessons.snake.grids import grid_text
from snake_lessons.snake.painter import Painter
from snake_lessons.snake.svg import panel_in_words, picture_of, surroundings

STATE_OF = {"ready": "start", "running": "playing"}  # lesson 7's names for two statuses
SHORTEST_WIPING_DELAY = 50  # any faster, and a wiped frame's messages pass the server's limit
UNATTENDED_SECONDS = 15  # a page that is silent for this long has gone
# The page's reply can take 50 ms, so it is asked for only once in this many milliseconds of play.
ROUND_MILLISECONDS = 100
SHORTEST_WAIT = 0.25  # as a share of the delay, when a game has fallen behind


class Player:
    """A game with its canvas and buttons. Only one runs at a time, all on the kernel's loop."""

    running: ClassVar["Player | None"] = None

    def __init__(self, options: Options, render: Callable[..., str]) -> None:
        """`render` fills in the texts beside the board, from notebook/templates/feedback.html."""
        if Player.running:
            Player.running.pause()
        rules, theme, delay, numbers, wipe = options
        self.game = Game(rules)
        self.controls = Controls(delay, numbers, rules.keys)
        self.pacer = Pacer()
        self.keyboard = Keyboard(counter_id=self.pacer.counter.model_id)
        self.painter = Painter(theme)
        stage = styled(widgets.Box([self.painter.canvas, self.controls.screen]), "snake-stage")
        parts = [stage, self.controls.panel, self.keyboard, CanvasKeeper()]
        self.widget = styled(widgets.Box(parts), "snake-game", "snake-live")
        self._render, self._theme, self._wipe = render, theme, wipe
        self._screen_is_for: object = None
        self._task: asyncio.Task[None] | None = None
        self._begun = self._is_watched = False
        self._connect()
        self._refresh_controls()

    def _connect(self) -> None:
        """Tell each button, and the keyboard, which method to call."""
        later, controls = on_kernel_loop(), self.controls

        def handler(action: Callable[[], None]) -> Callable[..., object]:
            return lambda *_: later(action)

        controls.start.on_click(handler(self.start))
        controls.pause.on_click(handler(self.pause))
        controls.step.on_click(handler(self.step))
        controls.restart.on_click(handler(self.restart))
        controls.numbers.observe(handler(self.refresh), "value")
        controls.rewind.observe(handler(self.refresh), "value")
        arrows = {
            steering_key(way, controls.own_keys): each for way, each in controls.arrows.items()
        }
        for key, button in (arrows | controls.own_keys).items():
            button.on_click(handler(partial(self.press, key)))
        self.painter.canvas.on_client_ready(handler(self.redraw))
        self.keyboard.on_msg(lambda _, message, buffers: later(partial(self.hear, message)))

    def show(self) -> None:
        board = self.game.board or [[0]]
        caption = Message("run_again_to_play")
        still = picture_of([Panel(board, caption)], numbers=False, axes=False, theme=self._theme)
        show_live(self.widget, still.image, grid_text(board), on_rerun=self.close)

    def hear(self, message: dict[str, Any]) -> None:
        """Act on a message from static/keyboard.js."""
        match message.get("event"):
            case "key":
                self.press(str(message["key"]), may_start=not message.get("stepping"))
            case "toggle" if not self._task:
                self.start()
            case "toggle" | "pause":
                self.pause()
            case "seen":
                self.pacer.hear(message["number"])
            case "shown":
                if self._is_watched:  # a reloaded page, and not just a late one
                    self.pause()
                self._is_watched = True
                self.redraw()
                self.pacer.ask()  # it may have missed the last request

    def press(self, key: str, may_start: bool = True) -> None:
        """Pass a key on to the game. The first one starts it."""
        is_their_own = self._task and self.game.rules.own_key(key)  # which may be P or Q
        if self.game.rules.control and may_start and not is_their_own:
            self._press_with_control(key)
        else:
            self.game.keys.append(key)
            if may_start and not self._begun:
                self.start()

    def _press_with_control(self, key: str) -> None:
        """Let the student's function from lesson 7 say whether a key starts, pauses or quits."""
        before = STATE_OF.get(self.status, self.status)
        state = self.game.state_after(before, key)
        if state == "playing" and not self.game.fault:
            self.start()
            self.game.keys.append(key)
        elif state != before or self.game.fault:
            self.pause()
            if state == "quit":
                self.game.quit()
            elif state == "start":
                self.restart()
        elif state == "paused":
            self.game.keys.append(key)  # for the Step button
        self._refresh_controls()

    def start(self) -> None:
        if self._task or not self.widget.comm:
            return
        if Player.running:
            Player.running.pause()
        if self.game.over or not self.game.board:
            self.restart()
        if self.game.board:
            self._begun = True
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
            self._advance()

    def _advance(self) -> None:
        """Make one move. If lesson 7 has chosen the cells to repaint, paint just those."""
        self.game.advance()
        now, numbers = self.game.now, self.controls.numbers.value
        is_chosen = self._wipe or self.game.rules.changed
        if is_chosen and not self.game.fault and self.painter.fits(now.board):
            painted = self.painter.repaint(
                now.board, now.changed, numbers, self._food_label, self._wipe
            )
            self.controls.painted.value = Message("cells_painted", count=painted)
        self.refresh()

    def restart(self) -> None:
        self.pause()
        self.game, self._begun = Game(self.game.rules), False
        if self._wipe or self.game.rules.changed:
            self.painter.forget()  # the picture may not be what the painter thinks
        self.refresh()

    def close(self) -> None:
        self.pause()
        close_all(self.widget)
        close_all(self.pacer.counter)

    async def _run(self) -> None:
        due = time.monotonic()
        self.pacer.ask()
        try:
            while not self.game.over and not self.game.fault:
                wanted = self.game.now.delay or self.controls.speed.value
                delay = max(wanted, SHORTEST_WIPING_DELAY) if self._wipe else wanted
                await self.pacer.before_a_move(delay)
                # Keep to the timetable, but never rush through moves after a hold-up.
                seconds = delay / 1000
                due = max(due + seconds, time.monotonic() + seconds * SHORTEST_WAIT)
                await asyncio.sleep(due - time.monotonic())
                self._advance()
                self.pacer.after_a_move()
        except TimeoutError:
            pass  # nobody is watching
        except Exception as error:  # a task's exception would otherwise vanish
            self.game.fault = fault_from_error(error)
        self.pause()

    def redraw(self) -> None:
        """Paint the whole board again, as a page that has been reloaded needs."""
        self.painter.forget()
        self.refresh()

    def refresh(self) -> None:
        """Paint what has changed, and update the texts."""
        if self.game.board:
            turn = self._rewound_turn()
            board, label = (turn.board, "") if turn else (self.game.board, self._food_label)
            self.painter.draw(board, self.controls.numbers.value, label)
        self._refresh_controls()

    @property
    def _food_label(self) -> str:
        return f"{self.game.now.worth:g}" if self.game.rules.worth else ""

    def _rewound_turn(self) -> Turn | None:
        """The earlier move that the Rewind slider has gone back to, once the game is over."""
        moves_back = self.controls.rewind.value  # -1 is the last move
        return self.game.history[moves_back] if self.game.over and moves_back else None

    @property
    def status(self) -> str:
        if self.game.over:
            return self.game.now.result
        return "running" if self._task else "paused" if self._begun else "ready"

    def _refresh_controls(self) -> None:
        """Bring the texts beside the board up to date. A widget sends only what has changed."""
        game, controls = self.game, self.controls
        if self._task:
            self.widget.add_class("snake-running")
        else:
            self.widget.remove_class("snake-running")
        controls.score.value = Message(
            "score" if game.rules.score else "no_score", score=game.now.score
        )
        controls.own_status.value = escape(game.now.status)
        controls.pace.value = Message("pace", delay=game.now.delay) if game.now.delay else ""
        controls.speed.layout.display = "none" if game.rules.delay else None
        controls.numbers.layout.display = "none" if game.objects else None
        controls.rewind.layout.display = None if game.over else "none"
        controls.rewind.min = -len(game.history) if game.over else 0
        turn = self._rewound_turn()
        if turn:
            controls.status.value = self._render("rewound", written(turn.keys, 80), turn.direction)
        elif name := game.outdated:
            controls.status.value = Message("status_outdated", name=name)
        else:
            controls.status.value = Message(f"status_{self.status}")
        if game.board and not self._task:  # too much to say for every move of a running game
            board = turn.board if turn else game.board
            controls.surroundings.value = escape(surroundings(board))
            controls.board.value = escape(panel_in_words(Panel(board)))
        facts = self.status, game.now.score, turn
        if facts != self._screen_is_for:  # or else the student's function need not be called again
            text = "" if turn else game.screen_for(STATE_OF.get(self.status, self.status))
            controls.screen.value = self._render("screen", text) if text else ""
            self._screen_is_for = facts
        printed = "\n".join(game.printed)
        has_report = game.fault or printed
        controls.report.value = (
            self._render("game_report", game.fault, printed) if has_report else ""
        )


class Pacer:
    """Holds a running game to the pace of its page, so that a slow one is not swamped.

    Each new number in `counter` asks the page to answer once it has shown the frames before it.
    """

    def __init__(self) -> None:
        self.counter = widgets.IntText()  # never shown: keyboard.js watches it
        self._answered = asyncio.Event()
        self._played = 0.0  # milliseconds, since the page was last asked

    def ask(self) -> None:
        self._answered.clear()
        self._played = 0
        self.counter.value += 1

    def hear(self, number: int) -> None:
        if number == self.counter.value:
            self._answered.set()

    async def before_a_move(self, delay: float) -> None:
        """Wait for the page's answer, if one is due. Raises TimeoutError if nobody is watching."""
        self._played += delay
        if self._played >= ROUND_MILLISECONDS:
            async with asyncio.timeout(UNATTENDED_SECONDS):
                await self._answered.wait()

    def after_a_move(self) -> None:
        if self._played >= ROUND_MILLISECONDS:
            self.ask()
