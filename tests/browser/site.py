"""Builds the site, hosts it as a plain static host would, and drives it in either browser."""

import gzip
import re
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from urllib.parse import quote

from snake_lessons.locale import Message
from snake_lessons.teacher.site import Handler, Server
from tests.browser.lab import (
    BROWSER_FLAGS,
    SMALL_LAPTOP,
    Lab,
    find_chromium,
    private_environment,
    wait_for,
)

PLACE = "a class/课程"  # under the host's root


def find_firefox():
    return next(filter(None, map(shutil.which, ["firefox-esr", "firefox"])), None)


def build(out, *options, home):
    command = [sys.executable, "-m", "snake_lessons.cli", "site", "--out", out, *options]
    environment = private_environment(home)
    done = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


class Host:
    """Sends no special headers, and notes every file that is asked for."""

    def __init__(self, root):
        self.root, self.asked = root, []
        asked = self.asked

        class Noting(Handler):
            def send_head(self):
                asked.append(Path(self.translate_path(self.path)))
                return super().send_head()

        self._server = Server(("127.0.0.1", 0), partial(Noting, directory=str(root)))
        self.origin = f"http://127.0.0.1:{self._server.server_port}"
        self.address = f"{self.origin}/{quote(PLACE)}/"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def compressed_megabytes(self):
        files = [path for path in self.asked if path.is_file()]
        return sum(len(gzip.compress(path.read_bytes(), 6)) for path in files) / 1e6


@contextmanager
def profile(playwright, name, folder, viewport=SMALL_LAPTOP, flags=(), **options):
    """A browser that keeps what it stores in the folder, as a student's own does."""
    if name == "firefox":
        options |= {"channel": "moz-firefox", "executable_path": find_firefox()}
        options["downloads_path"] = folder.parent
    else:
        options |= {"executable_path": find_chromium(), "args": [*BROWSER_FLAGS, *flags]}
    context = getattr(playwright, name).launch_persistent_context(
        folder, viewport=viewport, **options
    )
    context.set_default_timeout(60_000)
    try:
        yield context
    finally:
        context.close()


class Site(Lab):
    def __init__(self, page, address):
        super().__init__(page, address, None)
        page.on("dialog", lambda dialog: dialog.accept())

    def _load(self, name):
        self.page.goto(f"{self.address}lab/index.html?path={quote(name)}")

    def file(self, path):
        """Its text, or None."""
        return self.finish(
            """path => jupyterapp.serviceManager.contents.get(path, {content: true, format: "text"})
                .then(model => model.content, () => null)""",
            path,
        )

    def wait_until_saved(self):
        self.page.wait_for_function("!jupyterapp.shell.currentWidget.context.model.dirty")

    def button(self, label):
        self.page.locator(".jp-NotebookPanel-toolbar:visible").get_by_text(label).click()
        return self.page.locator(".jp-Dialog")

    def take(self, link, path):
        """Clicks, and gives the file that the browser downloads, beside its profile."""
        link.wait_for(timeout=300_000)
        if "Firefox" in self.page.evaluate("navigator.userAgent"):  # which reports no download
            link.click()
            wait_for(lambda: path.exists() and path.stat().st_size)
            return path
        with self.page.expect_download() as download:
            link.click()
        assert download.value.suggested_filename == path.name
        download.value.save_as(path)
        return path

    def download_work(self, folder):
        toolbar = self.page.locator(".jp-NotebookPanel-toolbar:visible")
        return self.take(toolbar.get_by_text("Download my work"), folder / "my-snake.zip")

    def restore(self, path):
        with self.page.expect_file_chooser() as chooser:
            dialog = self.button("Restore work")
        chooser.value.set_files(path)
        return self.result_in(dialog)

    def kept_before(self, reason):
        """The text of the student's cells in that earlier version."""
        dialog = self.button("Earlier versions")
        text = dialog.locator("details", has_text=Message(f"kept_for_{reason}")).text_content()
        dialog.get_by_role("button", name="Close").click()
        dialog.wait_for(state="detached")
        return text

    def result_in(self, dialog):
        text = dialog.locator(".snake-result > div").inner_text()
        dialog.get_by_role("button", name="Close").click()
        dialog.wait_for(state="detached")
        return text

    def add_cell(self, source):
        """At the end. Returns its index."""
        return self.page.evaluate(
            """source => {
                const {sharedModel} = jupyterapp.shell.currentWidget.model;
                sharedModel.addCell({cell_type: "code", source});
                return sharedModel.cells.length - 1;
            }""",
            source,
        )

    def run(self, source):
        """Runs it in a new cell, and gives all the text of that cell's outputs."""
        self.run_cell(index := self.add_cell(source))
        return self.output_of(index)

    def start(self, source):
        """In a new cell, with real keys, and without waiting. Returns its index."""
        self.scroll_to(index := self.add_cell(source))
        self.page.locator(f".jp-Cell[data-windowed-list-index='{index}'] .cm-content").click()
        self.press("Control+Enter")
        return index

    def output_of(self, index):
        outputs = self.cells()[index]["outputs"]
        texts = [
            each.get("text") or each.get("data", {}).get("text/plain") or each.get("traceback", "")
            for each in outputs
        ]
        return re.sub(r"\x1b\[[\d;]*m", "", "\n".join("".join(text) for text in texts))
