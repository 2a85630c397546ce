"""Joins the web site's Python kernel to the course's page, which holds the student's files.

Before each cell the kernel fetches the files that have changed, and afterwards it sends its own
changes back, as it does for a game that writes between cells. Each cell also runs under the limits
of `browser_guard`.
"""

import asyncio
import builtins
import json
import os
import sys
from collections.abc import Callable
from importlib import invalidate_caches
from pathlib import Path
from types import FrameType
from typing import Any

import pyodide_js
from pyodide.code import run_js

from snake_lessons.engine import browser_timer
from snake_lessons.locale import Message
from snake_lessons.notebook.browser_guard import Guard, Output
from snake_lessons.notebook.mirror import Mirror

FOLDER = Path("/my-snake")
SECONDS_BETWEEN_LOOKS = 2  # for files that a game has written


class Kernel:
    """Wraps the running of cells in JupyterLite's kernel. static/link.js carries its messages."""

    def __init__(self, shell: Any) -> None:
        script = (Path(__file__).parent / "static/link.js").read_text(encoding="utf-8")
        self._link = run_js(script)(pyodide_js)
        self._shell, self._mirror = shell, Mirror(FOLDER)
        self._output = Output(shell)
        self._guard: Guard | None = None
        self._news: dict[str, Any] = {}  # the page's last answer
        self._turn = asyncio.Lock()  # the link carries one question at a time
        self._session = ""  # the page's name for this kernel
        self._looking = asyncio.ensure_future(self._keep_between_cells())
        self._run, shell.kernel.run = shell.kernel.run, self._run_with_files
        shell.Completer.use_jedi = False  # which is large, so the site leaves it out
        shell.ask_exit = sys.exit  # for exit(), which this kernel forgot
        shell.events.register("pre_run_cell", self._begin)
        shell.events.callbacks["post_run_cell"].insert(0, self._end)  # before any help is shown
        browser_timer.watchers.append(self._sample)

    async def _ask(self, kind: str, facts: object) -> Any:
        return json.loads(await self._link.ask(self._session, kind, json.dumps(facts)))

    async def _keep(self, only_new: bool = False) -> None:
        """Give the page the files that Python has written."""
        async with self._turn:
            if changes := self._mirror.changes(only_new):
                for name in await self._ask("keep", list(changes.items())):
                    self._mirror.settle(name)

    async def _keep_between_cells(self) -> None:
        while True:
            await asyncio.sleep(SECONDS_BETWEEN_LOOKS)
            if self._session:
                await self._keep(only_new=True)

    async def _run_with_files(self, code: str) -> Any:
        """Run one cell, in its notebook's folder, with the files exchanged before and after."""
        self._session = self._shell.kernel.get_parent()["header"]["session"]
        await self._keep(only_new=True)
        async with self._turn:
            news = await self._ask("news", self._news.get("seen"))
            if files := news.pop("files"):
                self._mirror.take(files)
                invalidate_caches()
        if news["notebook"] != self._news.get("notebook"):
            notebook = FOLDER / news["notebook"]
            os.chdir(notebook.parent if news["notebook"] else FOLDER)
            os.environ["JPY_SESSION_NAME"] = str(notebook)
        self._news = news
        try:
            return await self._run(code)
        finally:
            self._link.restartIfFull()
            self._end()  # a cell that awaits has no event at its end
            await self._keep()

    def _begin(self, cell: object) -> None:
        self._output.begin()
        builtins.input = self._after_the_prints(builtins.input)
        self._guard = Guard(self._is_stop_pressed, self._link.megabytesInUse)

    def _end(self, result: object = None) -> None:
        guard, self._guard = self._guard, None
        if guard:
            guard.close()
            self._output.end()
            if self._shell._last_traceback:
                self._link.holdUntilTheError()

    def _sample(self, frame: FrameType | None) -> None:
        if self._guard:
            self._guard.sample(frame)

    def _is_stop_pressed(self) -> bool:
        self._output.send()
        return bool(self._link.isWithdrawn(self._news["until_stopped"]))

    def _after_the_prints(self, ask: Callable[[str], str]) -> Callable[..., str]:
        """Wrap `input`, so that all that was printed appears before its prompt."""

        def input(prompt: object = "") -> str:
            if not self._news["takes_input"]:
                raise EOFError(Message("no_input_here"))
            self._output.send()
            return ask(str(prompt))

        return input
