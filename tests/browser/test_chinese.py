"""The Chinese edition in a real JupyterLab: on the desktop, and on the site."""

import re
import shutil

import pytest

from tests.browser.conftest import require
from tests.browser.lab import SMALL_LAPTOP, Lab, serving, start_command, wait_for
from tests.browser.site import PLACE, Host, Site, build, profile
from tests.locale.editions import ANSWER, STRIPES, english_in, given, has_chinese, worked


def follow_the_first_lesson(lab):
    lesson = str(given("00_welcome")["cells"])
    menu, item = re.search(r"\*\*(\w+) > (\w+)\*\*", lesson).groups()
    lab.write(place := lab.index_of("def length_after"), "def length_after(foods):\n    return 4")
    lab.write(lab.index_of("def room_inside"), "def room_inside(width，height):\n    return 1")
    lab.page.locator(".lm-MenuBar").get_by_text(menu).click()
    lab.page.locator(".lm-Menu").get_by_text(item, exact=True).click()
    wait_for(lambda: lab.notice().count() and "检查" in lab.notice().inner_text(), 120)
    assert "提示 1" in lab.text_under(place + 1)
    assert english_in(lab.cell(place + 1).locator(".jp-OutputArea").inner_html()) == []
    assert "全角" in str(lab.cells()[lab.index_of("def room_inside")]["outputs"])

    lab.scroll_to(2)
    lab.click("单步")
    wait_for(lambda: lab.head() == (8, 6))
    # An input method keeps the letter for itself, and sends only the key's place.
    devtools = lab.page.context.new_cdp_session(lab.page)
    key = {"type": "rawKeyDown", "key": "Process", "code": "KeyA", "windowsVirtualKeyCode": 229}
    devtools.send("Input.dispatchKeyEvent", key)
    lab.click("单步")
    wait_for(lambda: (lab.head() or (8,))[0] < 8)
    lab.press("Escape")

    lab.page.locator(".jp-NotebookPanel-toolbar:visible").get_by_text("交作业").click()
    dialog = lab.page.locator(".jp-Dialog")
    dialog.get_by_text("下载 snake-submission.zip").wait_for(timeout=120_000)
    assert english_in(dialog.inner_text()) == []


def test_on_the_desktop(browser, tmp_path):
    command = [*start_command(tmp_path / "贪吃蛇"), "--language", "zh"]
    with serving(command, tmp_path) as address, browser.new_page(viewport=SMALL_LAPTOP) as page:
        lab = Lab(page, address, tmp_path / "贪吃蛇")
        lab.open("00_welcome.ipynb")
        follow_the_first_lesson(lab)


@pytest.mark.usefixtures("browser")
def test_on_the_site(playwright, tmp_path):
    require(shutil.which("npm"), "npm")
    build(tmp_path / "host" / PLACE, "--language", "zh", home=tmp_path)
    with (
        Host(tmp_path / "host") as host,
        profile(playwright, "chromium", tmp_path / "pc") as browser,
    ):
        site = Site(browser.new_page(), host.address)
        site.page.goto(f"{host.address}index.html")
        assert english_in(site.page.content()) == []
        site.page.get_by_role("link", name="开始第一课").click()
        site.wait_for_kernel()
        follow_the_first_lesson(site)
        assert host.compressed_megabytes() <= 15

        # As a student finds it who began while the site was in English.
        site.finish(
            """content => jupyterapp.serviceManager.contents.save(
                "06_stripes.ipynb", {type: "notebook", format: "json", content})""",
            worked(STRIPES, "en"),
        )
        site.open(f"{STRIPES}.ipynb")
        wait_for(lambda: has_chinese(site.cells()[0]["source"]), 120)
        assert ANSWER in str(site.cells())
        assert len(site.cells()) == len(given(STRIPES)["cells"])
