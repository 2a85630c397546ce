"""How quick the marking desk is, for a small class and a large: python -m tests.benchmark_desk"""

import json
import statistics
import tempfile
import time
from pathlib import Path

from tests.benchmark_grading import class_of
from tests.browser.lab import chromium
from tests.browser.marking import Marker, desk_of
from tests.teacher.grade.handins import run, write
from tests.teacher.grade.tabs import stripes

STEPS, SECONDS_TO_READ = 36, 0.2
# From each Enter, until the frame after the one that shows the next answer.
TIMER = """() => {
    window.times = [];
    addEventListener("keydown", ({key, timeStamp}) => {
        const look = () => document.querySelector(".work")
            ? setTimeout(() => times.push(performance.now() - timeStamp))
            : requestAnimationFrame(look);
        if (key === "Enter") requestAnimationFrame(look);
    }, true);
}"""


def graded(folder, size):
    files = class_of(size, "06_stripes")
    files = {name: stripes(json.dumps(each), f"{name} " * 8) for name, each in files.items()}
    result = run("grade", write(folder, files) / "submitted", "--out", folder / "out")
    assert result.exit_code == 0, result.output
    return folder / "out"


def timings(browser, address, slowness):
    """Milliseconds: the median step, the slowest, and the median wait for a mark to be saved."""
    me = Marker(context := browser.new_context(), address)
    context.new_cdp_session(me.page).send("Emulation.setCPUThrottlingRate", {"rate": slowness})
    me.page.get_by_role("button", name="Answers:").last.click()
    me.press("n")
    me.type("Right", "0.5")
    me.page.evaluate(TIMER)
    for _ in range(STEPS):
        time.sleep(SECONDS_TO_READ)
        me.press("1", "Enter")
    saves = []
    for _ in range(7):
        me.settle()
        start = time.perf_counter()
        me.press("1")
        me.settle()
        saves.append(1000 * (time.perf_counter() - start))
    steps = me.page.evaluate("times")
    context.close()
    assert len(steps) == STEPS and not me.errors
    return statistics.median(steps), max(steps), statistics.median(saves)


def main():
    with tempfile.TemporaryDirectory() as scratch:
        folders = {size: graded(Path(scratch, str(size)), size) for size in (40, 600)}
        with chromium() as browser:
            for size, slowness in [(40, 1), (600, 1), (600, 4)]:
                with desk_of(folders[size]) as address:
                    step, slowest, save = (ms / 100 for ms in timings(browser, address, slowness))
                print(f"{size} students, page slowed {slowness} times, as shares of 100 ms:")
                print(f"  a step {step:.2f}, at worst {slowest:.2f}; saving {save:.1f}")


if __name__ == "__main__":
    main()
