"""A browser that last saw the site of the second release, 3c06280, visits today's."""

import json
import zipfile

from tests.browser.lab import SMALL_LAPTOP
from tests.browser.site import Host, Site
from tests.second_release.test_second_release import FILES
from tests.teacher.grade.handins import grade
from tests.wording import says

PASSED = [
    "length_after",
    "room_inside",
    "foods_to_win",
    "count_food",
    "clear_food",
    "open_directions",
]


def second_releases_browser(browser, host):
    with zipfile.ZipFile(FILES) as archive:
        stored = archive.read("site/storage.json").decode()
    state = {"cookies": [], "origins": [json.loads(stored.replace("ORIGIN", host.origin))]}
    context = browser.new_context(storage_state=state, viewport=SMALL_LAPTOP)
    context.set_default_timeout(60_000)
    return context


def test_the_browsers_storage_opens_whole_and_earns_the_same_marks(browser, hosts_root, tmp_path):
    with zipfile.ZipFile(FILES) as archive:
        archive.extractall(tmp_path, [n for n in archive.namelist() if n.startswith("course/")])
    with Host(hosts_root) as host, second_releases_browser(browser, host) as context:
        site = Site(context.new_page(), host.address)
        site.page.goto(host.address)
        site.page.get_by_role("link", name="Go on where you left off").click()
        site.wait_for_kernel()
        assert site.page.evaluate("jupyterapp.shell.currentWidget.context.path") == "quiz.ipynb"
        assert sum(cell["source"].endswith("# 我的") for cell in site.cells()) == 3
        site.run_cell(site.index_of("_declare"))
        brought = site.run(f"from snake_lessons import *\nfor name in {PASSED}: bring(name)")
        assert len(says(brought, "yours")) == len(PASSED)
        assert says(site.run("check()"), "progress", passed=len(PASSED))
        work = site.download_work(tmp_path)
    settings = ["--course", tmp_path / "course/course.toml", "--lesson", "0", "--lesson", "quiz"]
    rows = grade(tmp_path / "teacher", {"ann.zip": work.read_bytes()}, *settings)
    assert [row["exercise"] for row in rows if row["status"] == "passed"] == PASSED
