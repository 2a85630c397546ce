"""The course as a newcomer meets it."""

import shutil
import sys

from tests.browser.lab import ROOT, Lab, free_port, in_settings, serving, wait_for


@in_settings("a new tab")
def test_the_first_lesson_opens_without_pop_ups_and_plays(lab):
    lab.slow_down(4)
    requests = []
    lab.page.on("request", lambda request: requests.append(request.url))
    lab.page.goto(lab.address)
    lab.wait_for_kernel()
    lab.page.locator(".jp-CodeCell .cm-content").first.click()
    lab.press("Shift+Enter", "Shift+Enter")
    wait_for(lambda: lab.head() == (8, 7))
    canvas = lab.game().locator("canvas")
    wait_for(lambda: lab.is_in_view(canvas))
    assert canvas.evaluate("canvas => canvas.width / canvas.clientWidth") == 2
    lab.click("Start")
    lab.press("a")
    wait_for(lambda: (lab.head() or (8,))[0] < 8)
    assert lab.page.locator(".jp-Dialog, .Toastify__toast").count() == 0
    local = ("http://127.0.0.1:", "blob:", "data:", "attachment:")
    assert [url for url in requests if not url.startswith(local)] == []


def test_the_answers_of_lesson_five_make_a_playable_game_in_plain_jupyterlab(browser, tmp_path):
    shutil.copy(ROOT / "solutions/05_input.ipynb", tmp_path)
    options = ["--no-browser", "--allow-root", f"--port={free_port()}", "--ip=127.0.0.1"]
    with serving([sys.executable, "-m", "jupyterlab", *options], tmp_path) as address:
        lab = Lab(browser.new_page(viewport={"width": 1280, "height": 9000}), address, tmp_path)
        lab.open("05_input.ipynb")
        lab.run_all()
        lab.click("Start")
        lab.press("ArrowRight")
        wait_for(lambda: (lab.head() or (8,))[0] > 8)
        lab.page.close()
