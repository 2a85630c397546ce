"""The second half of the course, in a real JupyterLab."""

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
