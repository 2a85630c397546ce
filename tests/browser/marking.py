"""Drives the marking desk in a real browser."""

import sys
from contextlib import contextmanager

from tests.browser.lab import SMALL_LAPTOP, serving


@contextmanager
def desk_of(results, *options):
    """Gives its address."""
    command = [sys.executable, "-m", "snake_lessons.cli", "mark", str(results), "--no-browser"]
    with serving([*command, *options], results.parent / "home") as address:
        yield address


class Marker:
    def __init__(self, context, address):
        self.page, self.errors = context.new_page(), []
        self.page.set_viewport_size(SMALL_LAPTOP)
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.on("dialog", lambda dialog: dialog.accept())
        self.page.goto(address)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def type(self, *texts):
        """Each is followed by Enter."""
        for text in texts:
            self.page.keyboard.type(text)
            self.press("Enter")

    def comment(self, text):
        self.press("c")
        self.page.keyboard.type(text)
        self.press("Escape")

    def click(self, name):
        self.page.get_by_role("button", name=name).first.click()

    def sees(self, text, within="body"):
        self.page.locator(within).get_by_text(text).first.wait_for()

    def text(self, selector):
        return self.page.locator(selector).inner_text()

    def answer(self):
        self.page.locator(".work").wait_for()
        return self.text(".work")

    def settle(self):
        self.page.wait_for_function("() => !pending.length && !isBusy")

    def saved_file(self, path):
        with self.page.expect_download() as download:
            self.click("Save to a file")
        download.value.save_as(path)
        return path

    def drop(self, path):
        self.page.evaluate(
            """([name, text]) => {
                const dataTransfer = new DataTransfer();
                dataTransfer.items.add(new File([text], name));
                document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
            }""",
            [path.name, path.read_text(encoding="utf-8")],
        )
        self.sees(path.name, ".news")
        self.settle()
