"""The live game on 40x40, in a real kernel and browser: python -m tests.benchmark_game"""

import tempfile
import time
from concurrent.futures import Future
from pathlib import Path
from statistics import median, quantiles

import ipycanvas
import psutil

from snake_lessons import reference
from snake_lessons.board import DIRECTIONS, FOOD, neighbour
from snake_lessons.course.scenes import arena
from snake_lessons.notebook.html import render
from snake_lessons.snake.game import Options, Rules
from snake_lessons.snake.look import Theme
from snake_lessons.snake.player import Player
from tests.browser.lab import Lab, chromium, serving, start_command, wait_for

SIDE, FRAMES, WARM_UP = 40, 10_000, 1_000
# A lap of the whole board, but for the last two rows, where the food stays out of reach.
LAP = [(x, y) for y in range(1, 37) for x in range(2, 39)[:: 1 if y % 2 else -1]]
LAP += [(1, y) for y in range(36, 0, -1)]
COUNT_PAINTS = """canvas => {
    const context = canvas.getContext("2d"), draw = context.drawImage.bind(context);
    window.paints = 0;
    let counted = false;  // one message copies its picture to the page twice
    context.drawImage = (...image) => {
        if (!counted) window.paints++;
        counted = true;
        queueMicrotask(() => counted = false);
        draw(...image);
    };
}"""

stamps, memory = [], []


def lapping(length, on_tick=lambda: None):
    at = length - 1

    def new_game():
        board = arena(SIDE, SIDE, LAP[:length][::-1])
        board[38][20] = FOOD
        return board

    def steer(last_move, keys):
        nonlocal at
        on_tick()
        here, at = LAP[at], (at + 1) % len(LAP)
        return next(way for way in DIRECTIONS if neighbour(here, way) == LAP[at])

    return Rules(new_game, steer, reference.tick)


def milliseconds(action):
    """The kernel's processor time, including the thread that sends the message afterwards."""
    start = time.process_time()
    action()
    time.sleep(0.01)
    return (time.process_time() - start) * 1000


def frame_costs():
    """Interleaves the two, so that both meet the same load."""
    plain = ipycanvas.Canvas(width=440, height=440)

    def redraw_every_cell():
        with ipycanvas.hold_canvas():
            reference.draw_board(plain, player.game.board, 11)

    for length in (4, 40, 400):
        player = Player(Options(lapping(length), Theme(), 10), render)
        player._task = Future()  # as in play: a paused game also puts its board into words
        player.refresh()
        ticks, frames, redraws = [], [], []
        for _ in range(30):
            time.sleep(0.1)
            redraws.append(milliseconds(redraw_every_cell))
            time.sleep(0.1)
            for _ in range(10):
                ticks.append(milliseconds(player._advance))
                player.game.advance()
                frames.append(milliseconds(player.refresh))
        assert not player.game.over and not player.game.fault
        redraw = median(redraws)
        print(f"length {length}: frame / redraw = {median(frames) / redraw:.3f}", end=", ")
        print(f"with the rules' tick = {median(ticks) / redraw:.3f} (redraw {redraw:.0f} ms)")
        player.close()


def long_game():
    def note():
        stamps.append(time.perf_counter())
        if len(stamps) in (WARM_UP, WARM_UP + FRAMES):
            memory.append(psutil.Process().memory_info().rss)
        if len(stamps) == WARM_UP + FRAMES:
            player.pause()

    player = Player(Options(lapping(40, note), Theme(), 10), render)
    player.show()


def long_game_report():
    gaps = [(b - a) * 1000 for a, b in zip(stamps[WARM_UP - 1 :], stamps[WARM_UP:], strict=False)]
    print(f"{len(gaps)} frames: mean tick / 10 ms = {sum(gaps) / len(gaps) / 10:.3f}")
    print(f"99th percentile tick / 10 ms = {quantiles(gaps, n=100)[-1] / 10:.2f}")
    print(f"kernel memory after / before = {memory[1] / memory[0]:.3f}")


def main():
    home = Path(tempfile.mkdtemp())
    with serving(start_command(home / "work"), home) as address, chromium() as browser:
        lab = Lab(browser.new_page(), address, home / "work")
        devtools = lab.page.context.new_cdp_session(lab.page)

        def page_memory():
            devtools.send("HeapProfiler.collectGarbage")
            return devtools.send("Runtime.getHeapUsage")["usedSize"]

        lab.open_cells("from tests.benchmark_game import *", "long_game()")
        wait_for(lambda: lab.head(side=SIDE))
        lab.page.wait_for_timeout(2000)
        lab.game().locator("canvas").evaluate(COUNT_PAINTS)
        lab.click("Start")
        lab.page.wait_for_function(f"paints >= {WARM_UP}", polling=200)
        before = page_memory()
        while "Paused" not in lab.status():
            lab.page.wait_for_timeout(1000)
        print(lab.python("long_game_report()", seconds=600))
        print(f"page memory after / before = {page_memory() / before:.3f}")
        print(f"pictures shown / ticks = {lab.page.evaluate('paints') / (WARM_UP + FRAMES):.3f}")
        print(lab.python("frame_costs()", seconds=600))


if __name__ == "__main__":
    main()
