"""Without sight, or without a mouse."""

import pytest

from tests.browser.lab import wait_for
from tests.cells import solution_with

KIT = "from snake_lessons import *\nfrom snake_lessons.reference import *"
WRONG = solution_with("add_border", "range(height)", "range(height - 2)")
OUTPUTS = [
    f"{WRONG}\ncheck('add_border')\nhint('step')\nsolution('step')\ncheck()",
    "def length_after(foods):\n    return foods + 4\ncheck('length_after')",
    "show(new_game())\nshow(make_stripes([(1, 1), (2, 1)]))\nshow(move_snake, grow_snake)",
    "canvas = Canvas(80, 80)\ndraw_board(canvas, [[1, 1], [0, 2]], 40)\nshow(canvas)",
    "replay('step')",
    "puzzle('step')\npuzzle('length_after')",
    "play(screen=screen_text, tick=lambda board, way: print('a\\n' * 40) or board[99])",
    "race(greedy_pilot, zigzag_pilot, games=2)",
]
OURS = ".jp-OutputArea-output, .snake-notice, .snake-result"


def serious_findings(lab):
    found = lab.finish("async ours => (await axe.run(ours)).violations", OURS)
    return [
        (each["id"], node["html"][:200], node["failureSummary"][-200:])
        for each in found
        if each["impact"] in ("serious", "critical")
        for node in each["nodes"]
    ]


@pytest.mark.parametrize("theme", ["JupyterLab Light", "JupyterLab Dark"])
def test_axe_finds_nothing_serious_in_our_output(own_server, axe, theme):
    course = own_server
    course.page.set_viewport_size({"width": 1366, "height": 8000})
    course.open_unrun(KIT, *OUTPUTS)
    course.command("apputils:change-theme", theme=theme)
    course.page.locator(f"body[data-jp-theme-name='{theme}']").wait_for(state="attached")
    course.wait_for_kernel()
    course.run_all()
    course.click("Step")
    course.game().get_by_text("IndexError").wait_for()
    course.page.locator(".snake-replay").get_by_role("button", name="Next change").click()
    course.page.locator(".snake-stepper").wait_for()
    course.page.get_by_label("The missing part").wait_for()
    course.page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    course.page.evaluate(axe)
    assert serious_findings(course) == []
    course.page.evaluate("document.querySelector('.jp-OutputArea img').removeAttribute('alt')")
    assert [finding[0] for finding in serious_findings(course)] == ["image-alt"]


def test_boards_read_row_by_row_and_verdicts_are_announced(lab):
    lab.open_cells(KIT, "show([[1, 1, 1], [1000, 2, 3]])", OUTPUTS[3], WRONG, "check('add_border')")
    rows = "Row 0: wall 3 times.\nRow 1: food, head, snake 3."
    wait_for(lambda: lab.cell(1).locator("img").get_attribute("alt").endswith(rows))
    wait_for(lambda: "Row 1: " in (lab.cell(2).locator("canvas").get_attribute("aria-label") or ""))
    lab.run_cell(4)
    verdict = lab.cell(4).locator("[aria-live=polite] [role=status]")
    assert "is not right yet" in verdict.inner_text()
    assert "These cells are framed: (" in verdict.locator("img").last.get_attribute("alt")
    verdict.locator("summary").first.focus()
    lab.press("Enter")
    verdict.get_by_text("Hint 2").wait_for()


def test_a_picture_in_a_lessons_text_reads_row_by_row(lab):
    lab.open("10_autopilot.ipynb")
    lab.scroll_to(place := lab.index_of("A snake in a corner"))
    wait_for(lambda: "Row 1: wall, " in lab.cell(place).locator("img").get_attribute("alt"))


def test_a_game_is_played_to_its_end_with_step_and_the_keyboard_alone(lab):
    lab.open_unrun(KIT, "play(delay=10, control=next_state)", "# next")
    lab.run_cell(0)
    lab.run_cell(1)
    news = lab.game().locator(".snake-news[role=status]")
    news.wait_for()
    for _ in range(12):
        if lab.page.evaluate("document.activeElement.textContent") != "Step":
            lab.press("Tab")
    lab.press("a", "Enter")
    wait_for(lambda: "Head: (7, 7)." in news.text_content())
    assert "Right: snake 3." in news.text_content()
    assert "head, snake 3" in lab.game().locator("canvas").get_attribute("aria-label")
    lab.press("ArrowUp", *[" "] * 6)
    wait_for(lambda: "Head: (7, 1)." in news.text_content() and "Up: wall" in news.text_content())
    lab.press("Enter")
    wait_for(lambda: "Game over" in news.inner_text())
