"""Real keys, in a real JupyterLab and a real Notebook 7."""

from contextlib import contextmanager

import pytest

from tests.browser.lab import NOTEBOOK, in_settings, wait_for

FILLER = ["# a cell that could be deleted\n" * 8] * 4
# The snake stays still, so it does not matter between which two keys a tick falls.
LISTENING_GAME = """
from snake_lessons.reference import new_game
heard = []
def steer(direction, keys):
    heard.extend(keys)
    return direction
play(new_game, steer, lambda board, direction: "moved", delay=100)
"""
HOLD_TIMERS = """() => {
    const real = window.setTimeout, held = [];
    window.setTimeout = (run, ms, ...rest) =>
        ms ? real(run, ms, ...rest) : void held.push(() => run(...rest));
    window.releaseTimers = () => {
        window.setTimeout = real;
        for (const run of held) run();
    };
}"""


def open_game(lab, *sources):
    lab.open_cells("from snake_lessons import play", *sources)
    lab.page.locator(".snake-listening").wait_for(state="attached")
    # Run All scrolls to the last cell once that is drawn, which can be after a test's first click.
    lab.page.wait_for_function(f"!{NOTEBOOK}._pendingItemWaits")


@pytest.fixture
def game(lab):
    open_game(lab, "play(delay=1000)", *FILLER)
    lab.game().scroll_into_view_if_needed()
    wait_for(lambda: lab.head() == (8, 7))
    return lab


@contextmanager
def timers_held(page):
    """A busy browser handles keys before timers that are already due. Make it always do so."""
    page.evaluate(HOLD_TIMERS)
    yield
    page.evaluate("releaseTimers()")


def step_to(lab, head):
    lab.click("Step")
    wait_for(lambda: lab.head() == head)


@in_settings("any tab", "Notebook 7", "throttled")
def test_keys_steer_a_running_snake_and_the_pixels_show_it(game):
    turns = [("d", (9, 7)), ("ArrowDown", (9, 8)), ("D", (10, 8)), ("ArrowUp", (10, 7))]
    with game.moves_held() as one_move:
        game.click("Start")
        for key, head in turns:
            game.press(key)
            one_move()
            wait_for(lambda: game.head() == head)  # noqa: B023
    game.press(" ")
    wait_for(lambda: "Paused" in game.status())
    game.click("Restart")
    wait_for(lambda: game.head() == (8, 7))


def test_other_keyboards_quick_keys_and_touch(game):
    step_to(game, (8, 6))
    devtools = game.page.context.new_cdp_session(game.page)
    for key, code, head in [("Process", "KeyD", (9, 6)), ("ц", "KeyW", (9, 5))]:
        devtools.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": key, "code": code})
        step_to(game, head)
    game.press("a", "s")
    step_to(game, (8, 5))
    game.game().get_by_title("Go up").tap()
    step_to(game, (8, 4))


@in_settings("any tab", "Notebook 7")
def test_playing_leaves_the_notebook_alone_wherever_the_focus_is(lab):
    open_game(lab, LISTENING_GAME, *FILLER)
    lab.game().scroll_into_view_if_needed()
    wait_for(lambda: lab.head() == (8, 7))
    keys = ["d", "d", "a", "x", "m", "b", "ArrowDown", "ArrowUp", "ArrowDown", "ArrowLeft"]
    places = {
        "the canvas": lambda: lab.game().locator("canvas").click(),
        "a button": lambda: lab.game().get_by_role("button", name="Pause").focus(),
        "the switch": lambda: lab.game().get_by_role("checkbox").focus(),
        "the slider": lambda: lab.game().get_by_role("slider").focus(),
        "its own cell": lambda: lab.page.locator(".jp-InputPrompt").nth(1).click(),
        "another cell": lambda: lab.page.locator(".jp-InputPrompt").nth(2).click(),
        "nowhere": lambda: lab.page.evaluate("document.activeElement.blur()"),
    }
    cells = lab.layout()["cells"]
    for place, focus in places.items():
        lab.python("heard.clear()")
        lab.click("Restart")
        lab.click("Start")
        wait_for(lambda: lab.status() == "Go!")
        focus()
        lab.page.wait_for_timeout(300)
        before = lab.layout()
        lab.press(*keys)
        wait_for(lambda: lab.python("print(heard)") == str(keys))
        assert lab.layout() == before, place
    assert lab.layout()["cells"] == cells


@in_settings("any tab", "throttled")
def test_keys_just_before_a_game_and_just_after_a_crash_are_harmless(lab):
    open_game(lab, "play(delay=50)", *FILLER)
    lab.page.locator(".jp-InputPrompt").nth(1).click()
    wait_for(lambda: lab.head() == (8, 7))
    before = lab.layout()
    lab.press("d", "d", "a")
    wait_for(lambda: "Game over" in lab.status())
    lab.press("d", "d", "a", "ArrowDown", "x", "Backspace", "PageDown")
    assert lab.layout() == before


@in_settings("any tab", "Notebook 7", "throttled")
def test_the_notebook_gets_its_keys_back(game):
    game.click("Start")
    game.game().locator("canvas").click()
    game.press("Tab")
    assert game.page.evaluate("document.activeElement.textContent") == "Start"
    game.press("Escape")
    wait_for(lambda: "Paused" in game.status())
    game.press("ArrowDown")
    wait_for(lambda: game.layout()["active"] == 2)

    game.click("Start")
    wait_for(lambda: game.status() == "Go!")
    game.page.locator(".cm-content").nth(2).click()
    game.page.keyboard.type("wasd ")
    assert "wasd " in game.layout()["cells"][2][1]
    wait_for(lambda: "Paused" in game.status())

    game.game().locator("canvas").click()
    game.press("Control+s")
    wait_for(lambda: not game.page.evaluate(f"{NOTEBOOK}.model.dirty"), 5)
    game.press("Shift+Enter")
    wait_for(lambda: game.layout()["active"] == 2)


@in_settings("a new tab")
def test_a_click_does_not_take_the_keys_back_after_escape(game):
    game.click("Start")
    wait_for(lambda: game.status() == "Go!")
    with timers_held(game.page):
        game.game().locator("canvas").click()
        game.press("Tab", "Escape")
    assert game.page.evaluate("document.activeElement.textContent") == "Start"
    wait_for(lambda: "Paused" in game.status())
    game.press("ArrowDown")
    wait_for(lambda: game.layout()["active"] == 2)


def test_escape_pauses_a_game_that_the_kernel_has_yet_to_start(game, tmp_path):
    busy = tmp_path / "busy"
    code = f"""
import pathlib, time
busy = pathlib.Path({str(busy)!r})
busy.touch()
while busy.exists():
    time.sleep(0.01)
"""
    kernel = "jupyterapp.shell.currentWidget.sessionContext.session.kernel"
    game.page.evaluate(f"code => void {kernel}.requestExecute({{code}})", code)
    wait_for(busy.exists)
    game.click("Start")
    game.press("Escape")
    busy.unlink()
    wait_for(lambda: "Paused" in game.status())


@in_settings("throttled")
def test_enter_in_a_game_does_not_open_the_next_cell(lab):
    lab.open("00_welcome.ipynb")
    lab.cell(1).locator(".cm-content").click()
    lab.press("Shift+Enter", "Shift+Enter")
    wait_for(lambda: lab.head() == (8, 7) and lab.is_in_view(lab.game().locator("canvas")))
    before = lab.layout()
    with lab.moves_held():
        lab.press(" ")
        wait_for(lambda: lab.status() == "Go!")
        lab.press("Enter", "NumpadEnter", "a", "Backspace", "End")
    wait_for(lambda: (lab.head() or (8,))[0] < 8)
    assert lab.layout() == before


def test_space_plays_again_after_game_over(lab):
    open_game(lab, "play(delay=300)", *FILLER)
    lab.click("Start")
    wait_for(lambda: "Game over" in lab.status())
    with lab.moves_held():
        lab.press(" ")
        wait_for(lambda: lab.status() == "Go!")


@in_settings("any tab", "Notebook 7")
def test_a_game_that_is_off_screen_pauses_and_gets_no_keys(lab):
    open_game(lab, LISTENING_GAME, *FILLER, *FILLER)
    lab.click("Start")
    wait_for(lambda: lab.status() == "Go!")
    lab.page.mouse.wheel(0, 1000)
    wait_for(lambda: "Paused" in lab.game().text_content())
    count = len(lab.cells())
    lab.press("w", "ArrowUp", "b")
    wait_for(lambda: len(lab.cells()) == count + 1)
    assert lab.python("print(len(heard))") == "0"


@pytest.mark.parametrize("turn_away", ["Escape", "a click"])
def test_a_game_on_screen_leaves_the_notebook_its_shortcuts(game, turn_away):
    game.click("Step")
    if turn_away == "Escape":
        game.press("Escape")
    else:
        game.cell(0).locator(".jp-InputPrompt").click()
    count = len(game.cells())
    game.press("a")
    wait_for(lambda: len(game.cells()) == count + 1)


def test_an_arrow_before_start_steers_unless_the_student_is_walking_past(lab):
    open_game(lab, LISTENING_GAME, *FILLER, *FILLER)
    lab.game().scroll_into_view_if_needed()
    wait_for(lab.head)
    before = lab.layout()
    lab.press("ArrowDown")
    wait_for(lambda: lab.python("print(len(heard))") == "1")
    assert lab.layout() == before
    lab.press("Escape", "ArrowUp", "ArrowDown")
    wait_for(lambda: not lab.is_in_view(lab.game()))
    for _ in before["cells"]:
        lab.press("ArrowUp")
        lab.page.wait_for_timeout(50)  # for the scrolling
    assert lab.layout()["active"] == 0
