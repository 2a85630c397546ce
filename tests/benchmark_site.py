"""The site beside the desktop, in one Chromium: python -m tests.benchmark_site"""

import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from tests.benchmark_game import COUNT_PAINTS
from tests.browser.lab import NOTEBOOK, Lab, serving, start_command, wait_for
from tests.browser.site import PLACE, Host, Site, build, profile
from tests.cells import LESSONS
from tests.teacher.grade.handins import model, solved

SECONDS_OF_PLAY = 30
TIMED_RUN = f"""async index => {{
    {NOTEBOOK}.activeCellIndex = index;
    const start = performance.now();
    await jupyterapp.commands.execute("notebook:run-cell");
    return performance.now() - start;
}}"""
CIRCLING = """
from itertools import cycle
from snake_lessons import play, reference
ways = cycle(["left", "left", "down", "down", "right", "right", "up", "up"])
play(steer=lambda last, keys: next(ways), tick=reference.move_snake, delay=100)"""


def seconds_to_the_first_check(lab):
    start = time.perf_counter()
    lab.open("00_welcome.ipynb")
    lab.write(place := lab.index_of("def length_after"), model("length_after"))
    for index in (1, place, place + 1):
        lab.run_cell(index)
    assert "passed" in lab.text_under(place + 1)
    return time.perf_counter() - start


def check_times(lab, lesson):
    """From running a check's cell until it is done, for each solution, saving included."""
    lab.open(f"{lesson}.ipynb")
    lab.run_cell(1)
    for exercise in LESSONS[lesson]:
        place = [cell["id"] for cell in lab.cells()].index(f"answer-{exercise.name}")
        lab.write(place, "".join(solved(lesson)["cells"][place]["source"]))
        lab.run_cell(place)
        place = [cell["source"] for cell in lab.cells()].index(f'check("{exercise.name}")')
        yield lab.finish(TIMED_RUN, place)
        assert "` passed" in str(lab.cells()[place]["outputs"]), exercise.name
    lab.command("docmanager:save")
    lab.close()


def share_of_frames(lab):
    lab.open("00_welcome.ipynb")
    lab.write(2, CIRCLING)
    lab.run_cell(2)
    wait_for(lab.head)
    lab.game().locator("canvas").evaluate(COUNT_PAINTS)
    lab.click("Start")
    lab.page.wait_for_function("paints > 3")
    counting = "ms => new Promise(done => { paints = 0; setTimeout(() => done(paints), ms) })"
    return lab.page.evaluate(counting, 1000 * SECONDS_OF_PLAY) / (10 * SECONDS_OF_PLAY)


def main():
    home = Path(tempfile.mkdtemp())
    build(home / "host" / PLACE, home=home)
    with (
        sync_playwright() as playwright,
        Host(home / "host") as host,
        profile(playwright, "chromium", home / "browser") as browser,
    ):
        begun = time.perf_counter()
        with serving(start_command(home / "work"), home) as address:
            to_serve = time.perf_counter() - begun
            desktop = Lab(browser.new_page(), address, home / "work")
            site = Site(browser.new_page(), host.address)
            usual = to_serve + seconds_to_the_first_check(desktop)
            first = seconds_to_the_first_check(site)
            print(f"before the first check: {host.compressed_megabytes():.1f} MB compressed")
            host.asked.clear()
            second = seconds_to_the_first_check(site)
            print("a second visit asks for:", sorted({path.name for path in host.asked}))
            print(f"to the first check, over the desktop's {usual:.1f} s from `start`:", end=" ")
            print(f"first visit {first / usual:.2f}, second {second / usual:.2f}")

            times = {desktop: [], site: []}
            for lesson in LESSONS:  # in turn, so that both meet the same load
                for lab in times:
                    lab.page.bring_to_front()
                    times[lab] += check_times(lab, lesson)
            usual = median(times[desktop])
            print(f"median check, over the desktop's {usual:.0f} ms:", end=" ")
            print(f"{median(times[site]) / usual:.2f}; slowest: {max(times[site]):.0f} ms")
            for name, lab in [("desktop", desktop), ("site", site)]:
                lab.page.bring_to_front()
                print(f"frames shown at 100 ms a move, {name}: {share_of_frames(lab):.3f}")


if __name__ == "__main__":
    main()
