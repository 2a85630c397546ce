"""Two students on one JupyterHub."""

import json
import os
from pathlib import Path

import pytest

from tests.browser.hub import PROXY, Hub
from tests.browser.lab import NOTEBOOK, Lab, wait_for
from tests.cells import solution_with


def logged_in(browser, hub, user):
    lab = Lab(
        browser.new_page(viewport={"width": 1280, "height": 720}), hub.address, hub.home(user)
    )
    lab.page.set_default_timeout(90_000)
    lab.page.goto(hub.address)
    lab.page.get_by_label("Username").fill(user)
    lab.page.get_by_label("Password").fill(hub.password)
    lab.page.get_by_role("button", name="Sign in").click()
    lab.page.wait_for_url("**/00_welcome.ipynb*")
    lab.wait_for_kernel()
    return lab


def kernel_transports(hub):
    commands = [process.cmdline() for process in hub.process.children(recursive=True)]
    files = [Path(command[-1]) for command in commands if "ipykernel_launcher" in command]
    return [json.loads(file.read_bytes())["transport"] for file in files]


def test_two_students_play_and_keep_their_own_work(browser, tmp_path):
    if not PROXY and not os.environ.get("SNAKE_LESSONS_REQUIRE_TOOLS"):
        pytest.skip("The JupyterHub test needs configurable-http-proxy, from npm, on PATH.")
    (tmp_path / "course.toml").write_text("lessons = [0, 1]", encoding="utf-8")
    answers = {"ann": "length_after", "bo": "room_inside"}
    with Hub(tmp_path).running() as hub:
        labs = {user: logged_in(browser, hub, user) for user in answers}
        for (user, lab), key in zip(labs.items(), "ad", strict=True):
            lab.page.evaluate(
                f"""([id, code]) => {NOTEBOOK}.widgets.find((cell) => cell.model.id == id)
                    .model.sharedModel.setSource(code)""",
                [f"answer-{answers[user]}", solution_with(answers[user])],
            )
            lab.page.locator(".jp-CodeCell .cm-content").first.click()
            lab.press("Shift+Enter", "Shift+Enter")
            wait_for(lambda: lab.head() == (8, 7))  # noqa: B023
            lab.click("Start")
            lab.press(key)
        wait_for(lambda: (labs["ann"].head() or (8,))[0] < 8 < (labs["bo"].head() or (8,))[0])
        assert kernel_transports(hub) == ["ipc", "ipc"]  # so no two can be given one port
        for lab in labs.values():
            lab.run_all()
            lab.command("docmanager:save")
            lab.page.close()
    saved = (hub.home("ann") / "00_welcome.ipynb").read_bytes()
    assert b"4 + foods" in saved
    assert b"4 + foods" not in (hub.home("bo") / "00_welcome.ipynb").read_bytes()
    for user, name in answers.items():
        records = {
            p.stem: json.loads(p.read_bytes())["status"] for p in hub.home(user).glob(".progress/*")
        }
        assert records == {name: "passed"}
        assert len(list(hub.home(user).glob("*.ipynb"))) == 2

    with Hub(tmp_path).running() as hub:
        lab = logged_in(browser, hub, "ann")
        assert any("4 + foods" in cell["source"] for cell in lab.cells())
        assert (
            lab.python('from snake_lessons import bring; bring("length_after")')
            == "length_after: yours"
        )
        lab.page.close()
