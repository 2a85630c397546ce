"""What a student does: start the course, get stuck, and hand in."""

import json
import re
import shutil
import zipfile
from contextlib import contextmanager

from tests.browser.lab import NOTEBOOK, SMALL_LAPTOP, Lab, chromium, wait_for
from tests.teacher.grade.handins import model, solved, write
from tests.windows.console import console
from tests.wording import says

ENDLESS = """def length_after(foods):
    length = 4
    while foods >= 0:
        length = length + 1
    return length"""
WAITING = "import queue\ndef length_after(foods):\n    return queue.Queue().get()"


def _default_browser(computer):
    """Wine opens an address with xdg-open. This one writes it down, for Chromium."""
    opened = computer.folder / "opened"
    opened.write_bytes(b"")
    write(computer.folder, {"bin/xdg-open": '#!/bin/sh\necho "$1" > "$HOME/opened"\n'})
    (computer.folder / "bin/xdg-open").chmod(0o700)
    return opened


@contextmanager
def _course(computer):
    """The README's command, from an empty home, until Ctrl+C twice."""
    shutil.rmtree(computer.work, ignore_errors=True)
    exposed = json.dumps({"LabApp": {"expose_app_in_browser": True}})
    write(computer.home, {".jupyter/jupyter_lab_config.json": exposed})
    opened = _default_browser(computer)
    with console(computer, computer.python, "-m", "snake_lessons", "start") as window:
        address = window.until(lambda: re.search(r"http://\S+(?=\n)", window.text), 180)[0]
        try:
            window.until(lambda: opened.read_bytes().decode().strip() == address)
            with chromium() as browser:
                page = browser.new_page(viewport=SMALL_LAPTOP)
                page.set_default_timeout(90_000)
                page.goto(address)
                (lab := Lab(page, address, computer.work)).wait_for_kernel()
                yield lab
        finally:
            window.type("\x03")
            window.until(lambda: says(window.text, "press_again_to_stop"))
            window.type("\x03")
            status = window.status()
        assert status == 0, window.text
        assert says(window.text, "course_has_stopped", folder=computer.path(computer.work))


def _shows(lab, index, condition):
    try:
        wait_for(lambda: condition(lab.text_under(index)), 90)
    except AssertionError:
        raise AssertionError(f"cell {index} shows: {lab.text_under(index)}") from None


def _press(lab, label, folder):
    """Returns what the button says, and the file that it offers."""
    lab.page.locator(".jp-NotebookPanel-toolbar:visible").get_by_text(label).click()
    dialog = lab.page.locator(".jp-Dialog")
    with lab.page.expect_download() as download:
        dialog.get_by_role("link").click()
    download.value.save_as(file := folder / download.value.suggested_filename)
    text = dialog.inner_text()
    dialog.get_by_role("button", name="Close").click()
    return text, file


def start_play_and_hand_in(computer):
    with _course(computer) as lab:
        where = lab.python("import os, sys; print(sys.executable, os.getcwd(), sep='|')")
        assert where.split("|") == [*map(computer.path, [computer.installed_python, computer.work])]
        lab.page.locator(".jp-CodeCell .cm-content").first.click()
        lab.press("Shift+Enter", "Shift+Enter")
        wait_for(lambda: lab.head() == (8, 7), 90)
        lab.click("Start")
        lab.press("a")
        wait_for(lambda: (lab.head() or (8,))[0] < 8)

        answer = lab.index_of("def length_after")
        lab.write(answer, model("length_after") + (comment := "    # 蛇的长度 🐍"))
        lab.run_cell(answer)
        lab.run_cell(answer + 1)
        _shows(lab, answer + 1, lambda text: "passed" in text)
        text, packed = _press(lab, "Hand in", computer.folder)
        assert says(text, "expect", points=1), text
        assert computer.path(computer.work) in text, text
        with zipfile.ZipFile(packed) as archive:
            assert comment in archive.read("00_welcome.ipynb").decode()
            assert "my_code/length_after.py" in archive.namelist(), archive.namelist()


def endless_loops(computer):
    with _course(computer) as lab:
        lab.run_cell(1)
        answer = lab.index_of("def length_after")
        lab.write(answer, WAITING)
        lab.run_cell(answer)
        lab.run_cell(answer + 1)
        _shows(lab, answer + 1, lambda text: "queue.Queue().get()" in text)

        lab.write(answer, ENDLESS)
        lab.run_cell(answer)
        lab.run_cell(answer + 1)
        _shows(lab, answer + 1, lambda text: says(text, "endless"))
        _shows(lab, answer + 1, lambda text: re.search(r"line 3\b.*while foods >= 0", text, re.S))

        lab.write(answer + 1, "print('begun', flush=True)\nlength_after(1)")
        lab.page.evaluate(f"{NOTEBOOK}.activeCellIndex = {answer + 1}")
        lab.page.evaluate("void jupyterapp.commands.execute('notebook:run-cell')")
        _shows(lab, answer + 1, lambda text: "begun" in text)
        lab.page.get_by_title("Interrupt the kernel").click()
        _shows(lab, answer + 1, lambda text: says(text, "endless_loop"))
        _shows(lab, answer + 1, lambda text: "In length_after, on line 3" in text)
        assert lab.python("print(length_after.__name__)") == "length_after"


def solutions(computer):
    """With strict nbval, on the installed kit: the clone's settings would put the clone first."""
    shutil.rmtree(folder := computer.home / "答 案", ignore_errors=True)
    shutil.copytree(computer.clone / "solutions", folder)
    shutil.copy(computer.clone / "tests/nbval_pictures.py", folder / "conftest.py")
    options = ["--nbval", "--nbval-current-env", "--quiet"]
    output = computer.run(computer.installed_python, "-m", "pytest", *options, cwd=folder)
    summary = output.splitlines()[-1]
    assert re.match(r"\d+ passed", summary), output
    print(summary)


def submit(computer):
    shutil.rmtree(computer.work, ignore_errors=True)
    helper = {"助手.py": "GREETING = '你好'\n"}
    write(computer.work, helper | {"第三课 移动.ipynb": solved(first=["import 助手"])})
    for _ in range(2):  # the second replaces a zip
        output = computer.kit("submit")
        assert says(output, "expect", points=5, most=5), output
    with zipfile.ZipFile(computer.work / "snake-submission.zip") as archive:
        assert sorted(archive.namelist()) == ["03_movement.ipynb", "助手.py"], archive.namelist()


STEPS = [start_play_and_hand_in, endless_loops, solutions, submit]
