"""The live game's life: reruns, reloads, faults and a new kernel."""

import pytest

from tests.browser.lab import FIND_HEAD, Lab, in_settings, wait_for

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
COUNTING = """
import time
moves = []
def counted(board, direction):
    moves.append(time.time())
    return tick(board, direction)
"""
EVERY_FRAME = f"""async () => {{
    const canvas = document.querySelector(".snake-game canvas"), frames = [];
    while (frames.length < 100 || new Set(frames.map(String)).size <= 5) {{
        await new Promise(requestAnimationFrame);
        frames.push(({FIND_HEAD})(canvas, 20));
    }}
    return frames;
}}"""
# A browser with no window never hides a tab.
HIDE = """() => {
    Object.defineProperty(document, "hidden", {value: true});
    document.dispatchEvent(new Event("visibilitychange", {bubbles: true}));
}"""
HOLD_UP = """ms => {
    const start = Date.now();
    while (Date.now() < start + ms);
    return [start, start + ms];
}"""


def wait_until_it_moves(lab):
    first = wait_for(lab.head)
    wait_for(lambda: lab.head() not in (first, None))


def reload(lab):
    lab.command("docmanager:save")
    lab.page.reload()
    lab.wait_for_kernel()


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


@in_settings("a new tab")
def test_a_reload_in_mid_game_recovers_and_a_new_kernel_leaves_a_picture(lab):
    drawing = "c = Canvas(50, 50); c.fill_style = 'red'; c.fill_rect(0, 0, 50); show(c)"
    lab.open_cells(IMPORT, CIRCLING, drawing, "play(new_game, steer, tick, delay=50)")
    lab.click("Start")
    wait_until_it_moves(lab)
    lab.page.on("dialog", lambda dialog: dialog.accept())
    lab.slow_down(4)
    reload(lab)
    wait_for(lambda: lab.page.locator(".snake-live").count() == 2, 90)
    wait_for(lambda: "Paused" in lab.status())
    lab.click("Start")
    wait_until_it_moves(lab)
    corner = "canvas => [...canvas.getContext('2d').getImageData(99, 99, 1, 1).data]"
    assert lab.page.locator(".snake-live canvas").first.evaluate(corner) == [255, 0, 0, 255]
    stills = lab.page.locator(".jp-RenderedImage img")
    assert [still.is_visible() for still in stills.all()] == [False, False]

    lab.slow_down(1)
    lab.command("docmanager:save")
    lab.finish("() => jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    lab.page.reload()
    lab.wait_for_kernel()
    stills.last.scroll_into_view_if_needed()
    assert stills.last.is_visible()


@in_settings("a new tab")
def test_a_hidden_tab_pauses_its_own_game_and_lets_a_second_tab_play(lab, browser):
    lab.open_cells(IMPORT + CIRCLING + COUNTING, "play(new_game, steer, counted, delay=150)")
    wait_for(lab.head)
    lab.command("docmanager:save")
    with browser.new_page() as page:
        second = Lab(page, lab.address, lab.folder)
        second.open(lab.page.evaluate("jupyterapp.shell.currentWidget.context.path"))
        wait_for(second.head)
        lab.click("Start")
        wait_until_it_moves(lab)
        lab.page.evaluate(HIDE)
        wait_for(lambda: "Paused" in second.status())
        lab.python("moves.clear()")
        second.click("Start")
        wait_for(lambda: int(second.python("print(len(moves))")) > 10)


# ipywidgets looks for a widget every 100 ms, for 2 seconds. On a busy page, the widgets can come
# back during one long nap that ends after that time.
ONE_LONG_NAP = """{
    const later = setTimeout, send = WebSocket.prototype.send;
    const napping = Promise.withResolvers(), waking = Promise.withResolvers();
    window.wake = waking.resolve;
    window.setTimeout = (run, ms, ...rest) => {
        const isTheNap = ms === 100 && new Error().stack.includes("get_model");
        if (!isTheNap) return later(run, ms, ...rest);
        napping.resolve();
        waking.promise.then(() => later(run, ms));
    };
    WebSocket.prototype.send = function (data) {
        const text = typeof data === "string" ? data : new TextDecoder().decode(data);
        if (!text.includes("request_states")) return send.call(this, data);
        napping.promise.then(() => send.call(this, data)).then(() => window.hasAsked = true);
    };
}"""


@in_settings("a new tab")
def test_widgets_that_come_back_just_too_late_are_shown_all_the_same(lab):
    lab.open_cells(IMPORT, "play(delay=200)")
    wait_for(lab.head)
    lab.page.add_init_script(ONE_LONG_NAP)
    reload(lab)
    lab.page.wait_for_function("window.hasAsked")
    lab.page.wait_for_timeout(3000)
    lab.page.evaluate("wake()")
    lab.click("Start")
    wait_until_it_moves(lab)


@pytest.mark.parametrize(("delay", "most_unseen"), [(100, 1), (10, 20)])
def test_the_snake_waits_for_a_page_that_is_held_up(lab, delay, most_unseen):
    lab.open_cells(IMPORT, CIRCLING, COUNTING, f"play(new_game, steer, counted, delay={delay})")
    lab.click("Start")
    wait_until_it_moves(lab)
    start, end = lab.page.evaluate(HOLD_UP, 4000)
    wait_until_it_moves(lab)
    assert lab.status() == "Go!"
    unseen = lab.python(f"print(sum({start} < 1000 * at < {end} for at in moves))")
    assert int(unseen) <= most_unseen


def test_a_running_game_does_not_flash_the_kernels_status(lab):
    lab.open_cells(IMPORT, CIRCLING, "play(new_game, steer, tick, delay=50)")
    lab.click("Start")
    wait_until_it_moves(lab)
    lab.page.evaluate("""() => {
        window.statuses = [];
        const {statusChanged} = jupyterapp.shell.currentWidget.sessionContext;
        statusChanged.connect((_, status) => statuses.push(status));
    }""")
    for _ in range(10):
        wait_until_it_moves(lab)
    assert "busy" not in lab.page.evaluate("statuses")
    lab.python("pass")
    assert "busy" in lab.page.evaluate("statuses")


def test_a_game_that_nobody_watches_pauses(lab):
    lab.open_cells(IMPORT, CIRCLING, "play(new_game, steer, tick, delay=50)")
    lab.click("Start")
    wait_until_it_moves(lab)
    lab.python("import snake_lessons.snake.player as pacing; pacing.UNATTENDED_SECONDS = 2")
    with lab.moves_held():  # a tab that dies says no goodbye: it just stops answering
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


@in_settings("any tab", "throttled")
def test_every_painted_frame_is_whole_at_the_highest_speed(lab):
    lab.open_cells(IMPORT, CIRCLING, "play(new_game, steer, tick, delay=10)")
    wait_for(lab.head)
    lab.click("Start")
    frames = lab.finish(EVERY_FRAME, seconds=120)
    assert {len(heads) for heads in frames} == {1}
    assert lab.status() == "Go!"


# anywidget loads a script from a blob, and gives up on the kernel's messages after 2 seconds.
LATE_SCRIPTS = """
const RealBlob = Blob;
window.Blob = class extends RealBlob {
    constructor(parts, options) {
        const wait = "await new Promise(done => setTimeout(done, 5000));";
        super(options?.type == "text/javascript" ? [wait, ...parts] : parts, options);
    }
};"""


@in_settings("a new tab")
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
