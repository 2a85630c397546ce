"""The live game's life: reruns, reloads, faults and a new kernel."""

import pytest

from tests.browser.lab import wait_for

IMPORT = "from snake_lessons import *\nfrom snake_lessons.reference import *"
LOOPS = "import asyncio; print(sum('Player._run' in repr(task) for task in asyncio.all_tasks()))"
WIDGETS = "import ipywidgets; print(len(ipywidgets.widgets.widget._instances))"
# Goes round a square for ever.
CIRCLING = """
def steer(last_move, keys):
    corners = {(8, 5): "right", (12, 5): "down", (12, 11): "left", (8, 11): "up"}
    return corners.get(find_cell(latest, HEAD), last_move)
def tick(board, direction):
    global latest
    latest = board
    return move_snake(board, direction)
latest = new_game()
"""


@pytest.fixture(params=[1, 4], ids=["full speed", "throttled"])
def slowness(request):
    return request.param


def wait_until_it_moves(lab):
    first = wait_for(lab.head)
    wait_for(lambda: lab.head() not in (first, None))


def reload_brings_back(lab, widgets):
    """ipywidgets gives up on a widget that a busy page restores just as its 2 seconds run out."""
    lab.page.reload()
    lab.wait_for_kernel()
    live, lost = lab.page.locator(".snake-live"), lab.page.get_by_text("model not found")
    wait_for(lambda: live.count() + lost.count() == widgets, 90)
    if lost.count():
        assert lab.page.locator(".jp-RenderedImage img:visible").count() == lost.count()
    return not lost.count()


def test_twenty_reruns_leave_one_loop(lab):
    lab.open_cells(IMPORT, "play(delay=10000)")
    widgets = lab.python(WIDGETS)
    for _ in range(20):
        lab.run_cell(1)
        wait_for(lambda: "Press" in lab.status())
        lab.click("Start")
        wait_for(lambda: lab.status() == "Go!")
    assert lab.python(LOOPS) == "1"
    assert lab.python(WIDGETS) == widgets


def test_two_games_in_a_notebook_take_turns(lab):
    lab.open_cells(IMPORT, "play(delay=10000)", "play(delay=10000)")
    for first, second in [(0, 1), (1, 0)]:
        lab.click("Start", first)
        wait_for(lambda: lab.status(first) == "Go!" != lab.status(second))  # noqa: B023
    assert lab.python(LOOPS) == "1"


def test_a_reload_in_mid_game_recovers_and_a_new_kernel_leaves_a_picture(lab):
    drawing = "c = Canvas(50, 50); c.fill_style = 'red'; c.fill_rect(0, 0, 50); show(c)"
    lab.open_cells(IMPORT, CIRCLING, drawing, "play(new_game, steer, tick, delay=50)")
    lab.click("Start")
    wait_until_it_moves(lab)
    lab.command("docmanager:save")
    lab.page.on("dialog", lambda dialog: dialog.accept())
    assert any(reload_brings_back(lab, widgets=2) for _ in range(3))
    wait_for(lambda: "Paused" in lab.status())
    lab.click("Start")
    wait_until_it_moves(lab)
    corner = "canvas => [...canvas.getContext('2d').getImageData(99, 99, 1, 1).data]"
    assert lab.page.locator(".snake-live canvas").first.evaluate(corner) == [255, 0, 0, 255]
    stills = lab.page.locator(".jp-RenderedImage img")
    assert [still.is_visible() for still in stills.all()] == [False, False]

    lab.command("docmanager:save")
    lab.finish("() => jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    lab.page.reload()
    lab.wait_for_kernel()
    stills.last.scroll_into_view_if_needed()
    assert stills.last.is_visible()


def test_a_game_that_nobody_watches_pauses(lab):
    lab.open_cells(IMPORT, CIRCLING, "play(new_game, steer, tick, delay=50)")
    lab.click("Start")
    wait_until_it_moves(lab)
    lab.page.wait_for_timeout(4000)
    assert lab.status() == "Go!"
    # A tab that dies says no goodbye: its heartbeat just stops.
    lab.page.evaluate("for (let id = 0; id < 100000; id++) clearInterval(id)")
    wait_for(lambda: "Paused" in lab.status())
    assert lab.python(LOOPS) == "0"


def test_an_error_or_endless_loop_pauses_the_game_and_shows_its_line(lab):
    broken = """
problems = ["endless", "error"]
def tick(board, direction):
    print("<b>ticking</b>")
    if problems.pop() == "error":
        return board[99]
    while True:
        try: find_cell(board, 5000)
        except: pass
"""
    lab.open_cells(IMPORT, broken, "play(new_game, steer, tick, delay=50)")
    report = lab.game().locator(".snake-report")
    for line in ("return board[99]", "while True:"):
        lab.click("Start")
        wait_for(lambda: line in report.inner_text())  # noqa: B023
        wait_for(lambda: "Paused" in lab.status())
    assert "<b>ticking</b>" in report.inner_text()
    board = lab.game().locator("canvas").bounding_box()
    assert report.bounding_box()["x"] >= board["x"] + board["width"]
    assert lab.python("print(6 * 7)") == "42"


def test_a_broken_canvas_elsewhere_does_not_blank_the_game(lab):
    spoiler = "import ipycanvas; ipycanvas.Canvas().fill_rect(float('nan'), 0, 5)"
    lab.open_cells(IMPORT, spoiler, "play(delay=200)")
    lab.click("Start")
    wait_until_it_moves(lab)


def test_every_painted_frame_is_whole(lab, slowness):
    """A frame every 10 ms of the page's own time. Any faster can leave it no time to answer."""
    lab.open_cells(IMPORT, CIRCLING, f"play(new_game, steer, tick, delay={10 * slowness})")
    wait_for(lab.head)
    heads = []

    def has_seen_enough():
        # A page that cannot keep up misses its heartbeat, and that pauses the game.
        if "Start" in lab.status():
            lab.click("Start")
        heads.extend(lab.head() for _ in range(20))
        return len(heads) >= 100 and len(set(heads)) > 5

    wait_for(has_seen_enough, 120)
    assert None not in heads


# anywidget loads a script from a blob, and gives up on the kernel's messages after 2 seconds.
LATE_SCRIPTS = """
const RealBlob = Blob;
window.Blob = class extends RealBlob {
    constructor(parts, options) {
        const wait = "await new Promise(done => setTimeout(done, 5000));";
        super(options?.type == "text/javascript" ? [wait, ...parts] : parts, options);
    }
};"""


def test_the_game_runs_on_however_late_the_page_is(lab):
    lab.page.add_init_script(LATE_SCRIPTS)
    lab.open_cells(IMPORT, CIRCLING, "play(new_game, steer, tick, delay=200)")
    lab.click("Start")
    wait_for(lambda: lab.status() == "Go!")
    cells = lab.layout()["cells"]
    lab.press("d", "d", "a")
    lab.page.wait_for_timeout(10_000)
    assert (lab.status(), lab.layout()["cells"]) == ("Go!", cells)
    lab.press(" ")
    wait_for(lambda: "Paused" in lab.status())


def test_a_game_says_when_it_still_has_the_old_code(lab):
    tick = "def tick(board, direction):\n    return {}"
    lab.open_cells(IMPORT, tick.format('"moved"'), "play(new_game, steer, tick)")
    lab.write(1, tick.format("step(board, direction)"))
    lab.run_cell(1)
    lab.click("Step")
    wait_for(lambda: "still uses your old tick" in lab.status())
    lab.run_cell(2)
    wait_for(lambda: "Press Start" in lab.status())
