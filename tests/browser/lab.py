"""Drives a real JupyterLab, started the way a student starts it."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[2]
NOTEBOOK = "jupyterapp.shell.currentWidget.content"
SMALL_LAPTOP = {"width": 1366, "height": 650}
BROWSER_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
# The head is the only pale yellow on the board. A cell's middle is clear of the eyes.
FIND_HEAD = """(canvas, side) => {
    const {data} = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const cell = canvas.width / side, heads = [];
    for (let y = 0; y < side; y++) for (let x = 0; x < side; x++) {
        const at = 4 * (Math.floor((y + 0.5) * cell) * canvas.width + Math.floor((x + 0.5) * cell));
        if (data[at] == 255 && data[at + 1] == 240 && data[at + 2] == 138) heads.push([x, y]);
    }
    return heads;
}"""
# Playwright waits for a promise for ever, and a dialog or a lost reply leaves one open.
WITH_DEADLINE = """argument => Promise.race([(%s)(argument), new Promise((_, fail) => {
    setTimeout(() => {
        const kernel = window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel;
        const dialog = document.querySelector(".jp-Dialog")?.innerText ?? "none";
        const state = `kernel: ${kernel?.status}, ${kernel?.connectionStatus}; dialog: ${dialog}`;
        fail(new Error(`No answer to ${JSON.stringify(argument)} (${state})`));
    }, %d);
})])"""
HOLD_ANSWERS = """() => {
    const send = WebSocket.prototype.send;
    window.held = [];
    WebSocket.prototype.send = function (data) {
        const text = typeof data === "string" ? data : new TextDecoder().decode(data);
        text.includes('"seen"') ? held.push(() => send.call(this, data)) : send.call(this, data);
    };
    window.stopHolding = () => {
        WebSocket.prototype.send = send;
        held.splice(0).forEach(send => send());
    };
}"""


def in_settings(*settings):
    """Runs a test in each of these, as the fixture `lab` knows them."""
    return pytest.mark.parametrize("setting", settings)


def find_chromium():
    names = [
        os.environ.get("SNAKE_LESSONS_BROWSER"),
        "chromium",
        "chromium-browser",
        "google-chrome",
    ]
    return next(filter(None, map(shutil.which, filter(None, names))), None)


def launch(playwright):
    return playwright.chromium.launch(executable_path=find_chromium(), args=BROWSER_FLAGS)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield launch(playwright)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def private_environment(home):
    names = ("CONFIG", "DATA", "RUNTIME")
    folders = {f"JUPYTER_{name}_DIR": str(home / name.lower()) for name in names}
    extra = {"IPYTHONDIR": str(home / "ipython"), "PYTHONPATH": str(ROOT), "PYTHONUTF8": "1"}
    return os.environ | folders | extra


@contextmanager
def serving(command, home, environment=None):
    """Run a command that starts JupyterLab, and give the first address that it prints."""
    config = home / "config"
    config.mkdir(parents=True, exist_ok=True)
    for name, app in [("lab", "LabApp"), ("notebook", "JupyterNotebookApp")]:
        exposed = json.dumps({app: {"expose_app_in_browser": True}})
        (config / f"jupyter_{name}_config.json").write_text(exposed, encoding="utf-8")
    log = home / "server.log"
    with log.open("wb") as output:
        server = subprocess.Popen(
            command,
            env=environment or private_environment(home),
            cwd=home,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )

    def address():
        text = log.read_text(encoding="utf-8", errors="replace")
        assert server.poll() is None, text
        return re.search(r"http://127\.0\.0\.1:\d+/\S*token=\w+(?=\s)", text)

    try:
        yield wait_for(address, 60)[0]
    finally:
        server.terminate()
        server.wait(30)


def start_command(folder):
    options = ["--no-browser", "--port", str(free_port())]
    return [sys.executable, "-m", "snake_lessons.cli", "start", str(folder), *options]


def wait_for(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still {result!r} after {seconds} seconds"
        time.sleep(0.03)
    return result


def write_notebook(path, sources):
    blank = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    cells = [blank | {"id": f"cell-{n}", "source": text} for n, text in enumerate(sources)]
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    path.write_text(json.dumps(notebook), encoding="utf-8")


class Lab:
    def __init__(self, page, address, folder):
        self.page, self.address, self.folder = page, address, folder
        self.is_notebook_7 = self.keeps_its_page = False
        self._devtools = None

    def open(self, name):
        if self.keeps_its_page and self.page.url != "about:blank":
            self.command("docmanager:open", path=name)
        else:
            self._load(name)
        self.wait_for_kernel()

    def _load(self, name):
        base, token = re.match(r"(http://[^/]+).*token=(\w+)", self.address).groups()
        place = "notebooks" if self.is_notebook_7 else f"lab/workspaces/w{time.time_ns()}/tree"
        self.page.goto(f"{base}/{place}/{name}?token={token}")

    def open_unrun(self, *sources):
        name = f"scratch-{time.time_ns()}.ipynb"
        write_notebook(self.folder / name, sources)
        self.open(name)

    def open_cells(self, *sources):
        self.open_unrun(*sources)
        self.run_all()

    def wait_for_kernel(self):
        self.page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status"
            " == 'idle'",
            timeout=60_000,
        )
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")

    def finish(self, function, argument=None, seconds=60):
        """The result of an async JavaScript function, or an error that says what holds it up."""
        return self.page.evaluate(WITH_DEADLINE % (function, 1000 * seconds), argument)

    def command(self, name, **arguments):
        self.finish(
            "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }",
            [name, arguments],
        )

    def run_all(self):
        self.command("notebook:run-all-cells")

    def run_cell(self, index):
        self.page.evaluate(f"{NOTEBOOK}.activeCellIndex = {index}")
        self.command("notebook:run-cell")

    def python(self, code, seconds=60):
        """What some code prints in the notebook's kernel, without touching the page."""
        return self.finish(
            """async code => {
                const {kernel} = jupyterapp.shell.currentWidget.sessionContext.session;
                const future = kernel.requestExecute({code, store_history: false});
                let text = "";
                future.onIOPub = ({content}) => { text += content.text ?? content.evalue ?? "" };
                await future.done;
                return text.trim();
            }""",
            code,
            seconds,
        )

    def cells(self):
        return self.page.evaluate(f"{NOTEBOOK}.model.toJSON().cells")

    def index_of(self, words):
        return next(n for n, cell in enumerate(self.cells()) if words in cell["source"])

    def cell(self, index):
        return self.page.locator(".jp-Notebook:visible .jp-Cell").nth(index)

    def text_under(self, index):
        return self.cell(index).locator(".jp-OutputArea").inner_text()

    def write(self, index, source):
        script = f"([i, text]) => {NOTEBOOK}.widgets[i].model.sharedModel.setSource(text)"
        self.page.evaluate(script, [index, source])

    def scroll_to(self, index):
        self.finish(f"async index => await {NOTEBOOK}.scrollToItem(index, 'center')", index)

    def is_in_view(self, locator):
        box = locator.bounding_box()
        view = self.page.locator(".jp-Notebook:visible .jp-WindowedPanel-outer").bounding_box()
        return view["y"] <= box["y"] and box["y"] + box["height"] <= view["y"] + view["height"] + 1

    def notice(self):
        return self.page.locator(".snake-notice:visible")

    def slow_down(self, times):
        """The page's processor, until this is called with 1."""
        self.page.set_default_timeout(30_000 if times == 1 else 90_000)
        if times > 1 or self._devtools:
            self._devtools = self._devtools or self.page.context.new_cdp_session(self.page)
            self._devtools.send("Emulation.setCPUThrottlingRate", {"rate": times})

    @contextmanager
    def moves_held(self):
        """A running game waits for the page's answers. Gives a way to let one move through."""

        def one_move():
            self.page.wait_for_function("held.length")
            self.page.evaluate("held.splice(0).forEach(send => send())")

        self.page.evaluate(HOLD_ANSWERS)
        try:
            yield one_move
        finally:
            self.page.evaluate("stopHolding()")

    def layout(self):
        """All that playing must leave alone."""
        return self.page.evaluate(
            f"""(notebook => ({{
                cells: notebook.widgets.map(({{model}}) => [model.type, model.sharedModel.source]),
                active: notebook.activeCellIndex,
                scroll: notebook.outerNode.scrollTop,
            }}))({NOTEBOOK})"""
        )

    def game(self, index=0):
        return self.page.locator(".snake-game").nth(index)

    def click(self, label, index=0):
        self.game(index).get_by_role("button", name=label, exact=True).click()

    def head(self, index=0, side=20):
        heads = self.game(index).locator("canvas").evaluate(FIND_HEAD, side)
        return tuple(heads[0]) if len(heads) == 1 else None

    def status(self, index=0):
        return self.game(index).locator(".snake-status").inner_text()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def close(self):
        self.finish("() => window.jupyterapp?.shell.currentWidget?.sessionContext?.shutdown()")
        if self.keeps_its_page:
            self.page.evaluate("[...jupyterapp.shell.widgets()].forEach(tab => tab.dispose())")
