"""The second half of the course, in a real JupyterLab."""

import pytest

from tests.browser.lab import wait_for

KIT = "from snake_lessons import *\nfrom snake_lessons.reference import *"
BLANK_FRAMES = """canvas => new Promise((done, fail) => {
    setTimeout(() => fail(new Error("The page stopped painting.")), 60000);
    let frames = 0, blank = 0;
    const look = () => {
        blank += !canvas.getContext("2d").getImageData(20, canvas.height - 20, 1, 1).data[3];
        ++frames < 120 ? requestAnimationFrame(look) : done(blank);
    };
    look();
})"""


def test_screens_keys_and_speed_come_from_the_students_functions(lab):
    words = 'def words(state, score):\n    return f"<i>{state}"'
    lab.open_cells(KIT, words, "play(screen=words, control=next_state, delay=lambda n: 100 * n)")
    screen = lab.game().locator(".snake-screen")
    wait_for(lambda: screen.inner_text().strip() == "<i>start")
    assert "400 ms a move" in lab.game().inner_text()
    lab.game().locator("canvas").click()
    for key, state in [("x", "playing"), ("p", "paused"), ("P", "playing"), ("q", "quit")]:
        lab.press(key)
        wait_for(lambda: screen.inner_text().strip() == f"<i>{state}")  # noqa: B023


def test_wiping_really_flickers_and_changed_cells_do_not(lab):
    for options, flickers in [("wipe=True", True), ("changed=changed_cells", False)]:
        lab.open_cells(KIT, f"play(tick=lambda board, way: 'moved', delay=100, {options})")
        wait_for(lambda: lab.head() == (8, 7))
        lab.click("Start")
        assert bool(lab.game().locator("canvas").evaluate(BLANK_FRAMES)) == flickers
        lab.close()


def test_only_the_cells_that_the_student_lists_are_painted(lab):
    lab.open_cells(KIT, "play(changed=lambda before, after: [(0, 0)])")
    wait_for(lambda: lab.head() == (8, 7))
    lab.click("Step")
    wait_for(lambda: "last move: 1" in lab.game().inner_text())
    assert lab.head() == (8, 7)


def test_objects_play_on_40_by_40(lab):
    lab.open_cells(KIT, "play(lambda: Game(40, 40, [(20, 30), (20, 31)]), steer, Game.tick)")
    wait_for(lambda: lab.head(side=40) == (20, 30))
    lab.click("Start")
    lab.press("d")
    wait_for(lambda: (lab.head(side=40) or (0,))[0] > 20)


def test_a_race_can_be_stepped_without_touching_the_notebook(lab):
    lab.open_cells(KIT, "race(greedy_pilot, zigzag_pilot, games=1)", "# could be deleted")
    replay = lab.page.locator(".snake-stepper")
    replay.locator("canvas").first.click()
    cells = lab.layout()["cells"]
    lab.press("ArrowRight", "d", "d", "a", "ArrowRight", "ArrowRight", "ArrowLeft")
    assert (replay.get_attribute("data-frame"), lab.layout()["cells"]) == ("2", cells)


@pytest.mark.parametrize("words", ["'Well done! ' * 45", "'W' * 300", "'贪吃蛇\\n' * 60"])
def test_long_words_stay_on_the_board(lab, words):
    lab.open_cells(KIT, f"play(screen=lambda state, score: {words})")
    text = lab.game().locator(".snake-words")
    text.wait_for()
    wait_for(lambda: lab.game().locator("canvas").bounding_box()["width"] == 440)
    board, box = lab.game().locator("canvas").bounding_box(), text.bounding_box()
    for start, size in [("x", "width"), ("y", "height")]:
        assert board[start] <= box[start] < box[start] + box[size] <= board[start] + board[size]
    assert text.evaluate("text => text.scrollWidth <= text.clientWidth")


def test_a_long_race_shows_its_progress_and_names_the_lost_seeds(lab):
    pilot = """
def careless(board):
    if snake_length(board) == 5 and find_cell(board, FOOD)[0] == 2:
        return "left"
    return zigzag_pilot(board)"""
    lab.open_cells(KIT, pilot, "")
    lab.write(2, "race(careless, greedy_pilot, games=40, seed=100)")
    lab.cell(2).locator(".cm-content").click()
    lab.press("Control+Enter")
    lab.cell(2).get_by_text("Racing careless: game").wait_for()
    lab.cell(2).get_by_text("Seeds: 100 to 139").wait_for(timeout=120_000)
    assert "Racing" not in lab.text_under(2)
    assert "careless lost the games with these seeds: 1" in lab.text_under(2)
