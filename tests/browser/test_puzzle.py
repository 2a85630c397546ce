"""A puzzle by keyboard, mouse and touch, and the buttons that open it and the replay."""

import pytest
from playwright.sync_api import expect

from tests.browser.lab import NOTEBOOK, in_settings, wait_for

pytestmark = pytest.mark.slow
SET_UP = "from snake_lessons import *"
WRONG = "def make_board(width, height):\n    return [[EMPTY] * width]"
LINES = ["board = []", "for y in range(height):", "board.append([EMPTY] * width)", "return board"]


def loose(lab, text):
    return lab.page.get_by_role("group", name="Lines to choose").get_by_text(text, exact=True)


def press(lab, name):
    return lab.page.locator(".jp-Notebook:visible").get_by_role("button", name=name, exact=True)


def report(lab):
    return lab.page.locator(".snake-puzzle-report:visible")


def focused(lab):
    return lab.page.evaluate("document.activeElement.textContent")


def test_one_click_opens_the_replay_or_the_puzzle_and_keys_alone_solve_it(lab):
    lab.open_cells(SET_UP, WRONG, 'check("make_board")')
    cells = lab.layout()["cells"]
    press(lab, "Watch this case, line by line").click()
    expect(lab.page.locator(".snake-replay:visible")).to_contain_text("make_board(")
    press(lab, "Try it as a puzzle").first.click()
    expect(lab.page.locator(".snake-replay:visible")).to_have_count(0)
    expect(lab.page.locator(".snake-puzzle :focus")).to_have_count(1)
    lab.press(*"ddab")  # which would delete and add cells
    for line in (LINES[0], LINES[2], LINES[1], LINES[3]):
        lab.press(*["ArrowUp"] * 5)
        while focused(lab) != line:
            lab.press("ArrowDown")
        lab.press("Enter")
    lab.press("Shift+ArrowDown", "Tab", "ArrowUp", "Shift+ArrowUp")
    press(lab, "Check").press("Enter")
    expect(report(lab)).to_contain_text("Line 3 ends with a colon")
    lab.page.locator(".snake-chosen").press("ArrowDown")
    lab.press("ArrowRight")
    press(lab, "Check").press("Enter")
    expect(report(lab)).to_contain_text("That is right")
    assert lab.layout()["cells"] == cells
    assert lab.python("print(len(make_board(2, 2)))") == "1"

    lab.run_cell(2)
    expect(lab.page.locator(".snake-puzzle:visible")).to_have_count(0)
    press(lab, "Try it as a puzzle").first.click()
    expect(lab.page.get_by_role("group", name="Your answer")).to_contain_text(LINES[3])


def test_a_finger_or_a_drag_arranges_the_lines_and_a_wrong_one_is_explained(lab):
    lab.open_cells(SET_UP, 'puzzle("make_board")')
    for line in (*LINES[:2], f"board = {LINES[2]}"):
        loose(lab, line).tap()
    press(lab, "Indent more").tap()
    loose(lab, LINES[3]).tap()
    press(lab, "Indent less").tap()
    press(lab, "Check").tap()
    expect(report(lab)).to_contain_text("gives back None")

    answer = lab.page.get_by_role("group", name="Your answer")
    answer.get_by_text("board = board").drag_to(loose(lab, LINES[2]))
    box = answer.get_by_text(LINES[3]).bounding_box()
    step = box["x"] - answer.get_by_text("def make_board").bounding_box()["x"]
    start = loose(lab, LINES[2]).bounding_box()
    lab.page.mouse.move(start["x"] + 8, start["y"] + 8)
    lab.page.mouse.down()
    lab.page.mouse.move(box["x"] + step + 8, box["y"] + box["height"] / 3, steps=5)
    lab.page.mouse.up()
    press(lab, "Check").click()
    expect(report(lab)).to_contain_text("That is right")


@in_settings("a new tab")
def test_a_typed_puzzle_stays_in_view_and_its_blank_outlasts_a_reload(lab):
    lab.open_unrun(SET_UP, "\n" * 90, 'puzzle("length_after")')
    lab.run_cell(0)
    lab.scroll_to(2)
    lab.cell(2).locator(".cm-content").click()
    lab.press("Control+Enter")
    blank = lab.page.get_by_label("The missing part")
    wait_for(lambda: lab.is_in_view(blank))
    blank.focus()
    lab.page.keyboard.type("foods\n")
    expect(report(lab)).to_contain_text("That is right")
    assert lab.layout()["scroll"] > 0
    assert lab.page.evaluate(f"{NOTEBOOK}.widgets.length") == 3

    lab.command("docmanager:save")
    lab.page.reload()
    lab.wait_for_kernel()
    lab.scroll_to(2)
    expect(blank).to_have_value("foods", timeout=30_000)
