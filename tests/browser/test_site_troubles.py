"""The site when things go wrong: endless cells, crashes, a newer build, and no storage."""

import json
import shutil
import sys
import zipfile

import pytest

from tests.browser.lab import ROOT, Lab, launch, serving, start_command, wait_for
from tests.browser.site import PLACE, Host, Site, build, profile
from tests.teacher.grade.handins import grade, model, starter, write
from tests.wording import says

SWALLOWS = """
while True:
    try:
        sum(number for number in range(10 ** 6))
    except:
        pass"""
LONG_CHAIN = """
class Link:
    def __init__(self, ahead):
        self.ahead = ahead
chain = None
for _ in range(10 ** 6):
    chain = Link(chain)
del chain"""


@pytest.fixture
def host(hosts_root):
    with Host(hosts_root) as host:
        yield host


def stopped_by_the_button(site, source):
    index = site.start(f"display('begun')\n{source}")
    wait_for(lambda: "begun" in site.output_of(index))
    site.page.locator("[data-command='notebook:interrupt-kernel']:visible").click()
    return index


def test_no_cell_needs_a_reload(playwright, either, host, tmp_path):
    with profile(playwright, either, tmp_path) as browser:
        site = Site(browser.new_page(), host.address)
        site.open("00_welcome.ipynb")
        site.run("from snake_lessons import *\nimport time\nkept = 'still here'")

        text = site.run(
            "def length_after(n):\n    while n < 9:\n        m = n\ncheck(length_after)"
        )
        assert says(text, "in_a_function", line=2) and says(text, "endless")
        assert not says(text, "cell_not_run")

        text = site.run("\nx = 0\nwhile x < 1:\n    print(x)\n    show([[x]])")
        assert says(text, "cell_ran_too_long") and says(text, "output_cut_short")
        assert text.index("KeyboardInterrupt") < text.index("while x < 1", text.index("line 3 of"))

        for source, line in [("while True:\n    time.sleep(100)", 2), (SWALLOWS, 3)]:
            index = stopped_by_the_button(site, source)
            wait_for(lambda: says(site.output_of(index), "in_a_cell", line=line))  # noqa: B023
            assert not says(site.output_of(index), "cell_ran_too_long")
        text = site.run("rows, y = [], 0\nwhile y < 20: rows.append([0] * 400)")
        assert says(text, "out_of_memory")
        assert site.run("print(kept)").strip() == "still here"

        stopped_by_the_button(site, "sum(iter(int, 1))")  # which never leaves C
        site.notice().get_by_role("button", name="Restart Python").click()
        site.notice().get_by_role("button", name="Run all cells").wait_for()
        assert site.run("print('kept' in dir())").strip() == "False"


def test_a_tablet_runs_cells_and_plays_and_a_phone_shows_a_whole_notice(playwright, host, tmp_path):
    tablet = {"width": 1024, "height": 768}
    with profile(playwright, "chromium", tmp_path, tablet, has_touch=True) as browser:
        site = Site(browser.new_page(), host.address)
        site.open("00_welcome.ipynb")
        assert "this browser only" in site.notice().inner_text()
        assert site.page.get_by_role("button", name="Download my work").is_visible()
        site.cell(1).locator(".cm-content").tap()
        for index in (1, 2):
            site.cell(index).get_by_role("button", name="▶ Run").tap()
        wait_for(site.head)
        (left := site.game().get_by_role("button", name="Go left")).tap()
        wait_for(lambda: (site.head() or (8,))[0] < 8)
        assert site.is_in_view(left) and site.is_in_view(site.game().locator("canvas"))

        site.page.set_viewport_size({"width": 360, "height": 640})
        site.wait_until_saved()
        site.page.reload()
        (button := site.notice().get_by_role("button", name="Run all cells")).wait_for()
        notebook = site.page.locator(".jp-Notebook")

        def is_whole():
            box = button.bounding_box()
            is_above = box["y"] + box["height"] <= notebook.bounding_box()["y"]
            return is_above and box["x"] + box["width"] <= 360

        wait_for(is_whole)


def test_a_crash_of_python_restarts_it(playwright, host, tmp_path):
    with profile(playwright, "chromium", tmp_path) as browser:
        site = Site(browser.new_page(), host.address)
        site.open("08_objects.ipynb")
        site.start(LONG_CHAIN)
        site.notice().filter(has_text="Python crashed").wait_for()
        assert site.run("print(1 + 1)").strip() == "2"


def test_two_tabs_and_two_kernels_share_one_folder(playwright, host, tmp_path):
    with profile(playwright, "chromium", tmp_path) as browser:
        one, two = (Site(browser.new_page(), host.address) for _ in range(2))
        one.open("01_border.ipynb")
        two.open("02_snake.ipynb")
        bring = 'from snake_lessons import *\nbring("make_board");'
        assert says(two.run(bring), "borrowed")
        one.run(f"from snake_lessons import *\n{model('make_board')}\ncheck(make_board)")
        assert says(two.run(bring), "yours")
        one.finish("() => jupyterapp.serviceManager.contents.delete('my_code')")
        assert says(two.run(bring), "borrowed")
        assert says(one.run("check(make_board)"), "saved")
        assert "def make_board" in two.file("my_code/make_board.py")

        index = two.start("print('Hello', input('Name?'))")
        two.page.locator(".jp-Stdin-input").fill("小明")
        two.press("Enter")
        wait_for(lambda: "Hello 小明" in two.output_of(index))
        two.run("c = Canvas(40, 20)\nc.fill_style = 'red'\nc.fill_rects([20], [0], 20)\nshow(c)")
        canvas = two.page.locator(".snake-live canvas").last
        dots = "c => [20, 60].map(x => c.getContext('2d').getImageData(x, 20, 1, 1).data[0])"
        wait_for(lambda: canvas.evaluate(dots) == [0, 255])


def test_work_survives_a_newer_build_with_other_settings(playwright, either, hosts_root, tmp_path):
    """The older site gives the first release's lesson 8, which imports Matplotlib."""
    shutil.copytree(hosts_root / PLACE, place := tmp_path / "host" / PLACE)
    with zipfile.ZipFile(ROOT / "tests/first_release/files.zip") as archive:
        old = archive.read("lessons/08_objects.ipynb")
    (place / "files/08_objects.ipynb").write_bytes(old)
    latest = starter("08_objects")["metadata"]["snake_lessons"]["fingerprint"]
    earlier = json.loads(old)["metadata"]["snake_lessons"]["fingerprint"]
    for name, changes in [("boot.js", (latest, earlier)), ("service-worker.js", ('": "', '": "0'))]:
        text = (place / name).read_text(encoding="utf-8")
        (place / name).write_text(text.replace(*changes), encoding="utf-8")

    with Host(tmp_path / "host") as host, profile(playwright, either, tmp_path / "it") as browser:
        site = Site(browser.new_page(), host.address)
        site.open("08_objects.ipynb")
        site.write(site.index_of("class Wall"), mine := f"{model('Wall')}# 我的")
        site.wait_until_saved()
        if either == "chromium":
            (tmp_path / "course.toml").write_text("lessons = [8]\nsolutions = false", "utf-16")
            build(place, "--course", tmp_path / "course.toml", home=tmp_path)
        else:  # which spares a build
            shutil.copytree(
                hosts_root / PLACE, place, copy_function=shutil.copy, dirs_exist_ok=True
            )
        site.page.reload()
        assert says(site.result_in(site.page.locator(".jp-Dialog")), "work_carried_over")
        sources = [cell["source"] for cell in site.cells()]
        assert mine in sources and not any("matplotlib" in each for each in sources)
        assert "# 我的" in site.kept_before("update")
        if either == "chromium":
            assert site.file("00_welcome.ipynb") is None
            assert says(site.run("import snake_lessons as s\ns.solution('Wall')"), "ask_for_help")


def test_a_school_server_without_https_keeps_work_too(playwright, host, tmp_path):
    """There a browser allows no service worker."""
    flags = ["--host-resolver-rules=MAP school.test 127.0.0.1", "--no-proxy-server"]
    with profile(playwright, "chromium", tmp_path / "it", flags=flags) as browser:
        site = Site(browser.new_page(), host.address.replace("127.0.0.1", "school.test"))
        site.open("00_welcome.ipynb")
        assert not site.page.evaluate("isSecureContext")
        site.write(place := site.index_of("def length_after"), model("length_after"))
        for index in (1, place, place + 1):
            site.run_cell(index)
        assert says(site.run("input()"), "no_input_here")
        index = stopped_by_the_button(site, "while True: pass")
        wait_for(lambda: says(site.output_of(index), "title_interrupted"))
        site.wait_until_saved()
        site.page.reload()
        site.wait_for_kernel()
        assert says(site.run('from snake_lessons import *\nbring("length_after");'), "yours")
        # Its last cell never ends, and that costs nothing.
        assert says(site.result_in(site.button("Hand in")), "expect", points=1)
        site.wait_until_saved()
        work = site.download_work(tmp_path)

    # The desktop opens it with no question about the browser's kernel.
    shutil.unpack_archive(work, tmp_path / "desk")
    with serving(start_command(tmp_path / "desk"), tmp_path / "home") as address:
        lab = Lab(launch(playwright).new_page(), address, tmp_path / "desk")
        lab.open("00_welcome.ipynb")
        assert lab.python("import sys; print(sys.platform)") == sys.platform
        lab.page.context.browser.close()


def test_a_student_is_told_first_if_nothing_can_be_kept(playwright, host, tmp_path):
    blocked = {"profile": {"default_content_setting_values": {"cookies": 2}}}
    write(tmp_path, {"it/Default/Preferences": blocked})
    with profile(playwright, "chromium", tmp_path / "it") as browser:
        site = Site(browser.new_page(), host.address)
        site.page.goto(f"{host.address}lab/index.html?path=00_welcome.ipynb")
        assert says(site.page.get_by_role("alert").inner_text(), "work_cannot_be_kept")
        assert not site.page.locator(".jp-Notebook").count()
        site.page.get_by_role("button", name="Go on anyway").click()
        site.wait_for_kernel()
        assert "not keeping your work" in site.notice().inner_text()
        site.write(site.index_of("def length_after"), model("length_after"))
        work = site.download_work(tmp_path)
    rows = grade(tmp_path / "teacher", {"ann.zip": work.read_bytes()})
    assert [row["exercise"] for row in rows if row["status"] == "passed"] == ["length_after"]
