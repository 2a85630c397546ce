"""The desktop course in Firefox."""

import pytest

from tests.browser.lab import Lab, wait_for
from tests.browser.site import profile


@pytest.mark.parametrize("either", ["firefox"], indirect=True)
def test_the_game_takes_keys_and_buttons_and_leaves_the_cells(playwright, either, server, tmp_path):
    with profile(playwright, either, tmp_path) as browser:
        lab = Lab(browser.new_page(), *server)
        lab.open_cells("from snake_lessons import play\nplay(delay=1000)", "'a cell to lose'")
        lab.scroll_to(0)
        wait_for(lambda: lab.head() == (8, 7))
        cells = lab.layout()["cells"]
        lab.click("Start")
        lab.press("d", "d")
        wait_for(lambda: (lab.head() or (8,))[0] > 8)
        lab.press("Space")
        wait_for(lambda: "Paused" in lab.status())
        for press, (across, down) in [
            (lambda: lab.press("ArrowDown"), (0, 1)),
            (lambda: lab.click("Go right"), (1, 0)),
        ]:
            x, y = wait_for(lab.head)
            press()
            lab.click("Step")
            wait_for(lambda: lab.head() == (x + across, y + down))  # noqa: B023
        assert lab.layout()["cells"] == cells
        lab.close()
