"""The replay, the rewind and the help under errors, in a real JupyterLab."""

from tests.browser.lab import NOTEBOOK, wait_for


def test_a_replay_steps_both_ways_by_button_and_by_key(lab):
    lab.open_cells(
        "from snake_lessons import *\nfrom snake_lessons.reference import *", "replay('step')"
    )
    replay = lab.page.locator(".snake-replay")
    replay.get_by_role("button", name="Next change").click()
    picture = replay.locator("img")
    wait_for(lambda: "wall, empty, head, empty, food, wall" in picture.get_attribute("alt"))
    before = lab.layout()
    replay.locator(".noUi-handle").focus()
    lab.press("ArrowLeft")
    wait_for(lambda: "wall, empty, head, snake 3, food, wall" in picture.get_attribute("alt"))
    assert lab.layout() == before


def test_a_crashed_game_can_be_rewound(lab):
    lab.open_cells("from snake_lessons import play", "play(delay=50)")
    rewind = lab.game().locator(".snake-rewind")
    lab.game().wait_for()
    assert not rewind.is_visible()
    lab.click("Start")
    wait_for(lambda: "Game over" in lab.status() and lab.head() == (8, 1))
    rewind.locator(".noUi-handle").click()
    for head in [(8, 1), (8, 2), (8, 3)]:
        lab.press("ArrowLeft")
        wait_for(lambda: lab.head() == head and "next move was up" in lab.status())  # noqa: B023
    lab.click("Restart")
    wait_for(lambda: lab.head() == (8, 7) and not rewind.is_visible())


def test_ordinary_cells_get_help_and_can_be_interrupted(lab):
    lab.open_unrun("check('make_board')", "from snake_lessons import *", "while True: pass")
    lab.run_cell(0)
    wait_for(lambda: "Run the set-up cell" in lab.text_under(0))
    lab.run_cell(1)
    lab.page.evaluate(f"{NOTEBOOK}.activeCellIndex = 2")
    lab.press("Control+Enter")
    lab.page.wait_for_timeout(2500)
    assert lab.text_under(2) == ""
    lab.command("notebook:interrupt-kernel")
    wait_for(lambda: "KeyboardInterrupt" in lab.text_under(2))


def test_an_edit_is_noticed_and_a_pass_reaches_the_next_notebook(lab):
    starter = "def length_after(foods):\n    ..."
    lab.open_cells("from snake_lessons import *", starter, "check('length_after')")
    lab.page.locator(".cm-content").nth(1).click()
    lab.press("Control+End")
    lab.page.keyboard.type("; return foods + 4")
    lab.command("docmanager:save")
    lab.run_cell(2)
    wait_for(lambda: "but not run it" in lab.text_under(2))
    lab.run_all()
    wait_for(lambda: "It is saved" in lab.text_under(2))
    lab.command("docmanager:save")
    lab.close()
    lab.open_cells("from snake_lessons import *\nlength_after = bring('length_after')")
    wait_for(lambda: "length_after: yours" in lab.text_under(0))
