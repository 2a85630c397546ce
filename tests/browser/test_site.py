"""From the site's front page to a mark, in each browser."""

import json
import runpy

import pytest

from tests.browser.lab import wait_for
from tests.browser.site import Host, Site, profile
from tests.browser.verdicts import programs, verdicts_on
from tests.cells import LESSONS, ROOT
from tests.teacher.grade.handins import grade, model, run, solved
from tests.wording import says


def solve(site, lesson):
    for index, cell in enumerate(solved(lesson)["cells"]):
        if cell["id"].startswith("answer-") and cell["cell_type"] == "code":
            site.write(index, "".join(cell["source"]))
    site.finish(
        "async () => { await jupyterapp.commands.execute('notebook:run-all-cells') }", 0, 240
    )


def passing(rows):
    return [row["exercise"] for row in rows if row["status"] == "passed"]


def test_a_newcomer_works_leaves_comes_back_and_moves(playwright, either, hosts_root, tmp_path):
    with Host(hosts_root) as host:
        with profile(playwright, either, tmp_path / "laptop") as browser:
            requests = []
            browser.on("request", lambda request: requests.append(request.url))
            site = Site(browser.new_page(), host.address)
            site.page.goto(f"{host.address}index.html")
            site.page.get_by_role("link", name="Start the first lesson").click()
            # Long before Python has started.
            site.page.locator(".jp-CodeCell .cm-content").first.click()
            site.press("Shift+Enter", "Shift+Enter")
            wait_for(lambda: site.head() == (8, 7), 90)
            site.click("Start")
            site.press("a")
            wait_for(lambda: (site.head() or (8,))[0] < 8)
            site.press("Escape")

            place = site.index_of("def length_after")
            site.scroll_to(place)
            site.cell(place).locator(".cm-content").click()
            site.press("Control+End", *["Backspace"] * 3)
            site.page.keyboard.type("return foods + 4  # 我的")
            site.press("Shift+Enter", "Shift+Enter")
            wait_for(lambda: says(site.output_of(place + 1), "saved"))
            assert host.compressed_megabytes() <= 15
            ours = (host.origin, "blob:", "data:", "attachment:")
            assert [url for url in requests if not url.startswith(ours)] == []
            wait_for(lambda: says(site.file("00_welcome.ipynb"), "saved"))

        host.asked.clear()
        with profile(playwright, either, tmp_path / "laptop") as browser:
            site = Site(browser.new_page(), host.address)
            site.page.goto(host.address)
            site.page.get_by_role("link", name="Go on where you left off").click()
            site.wait_for_kernel()
            site.notice().get_by_role("button", name="Run all cells").click()
            last = [cell["source"] for cell in site.cells()].index("check()")
            wait_for(lambda: says(site.output_of(last), "progress", passed=1))
            # The browser itself asks whether there is a newer build.
            asked = {path.name for path in host.asked}
            assert asked <= {"service-worker.js", "lite-service-worker.js"}
            work = site.download_work(tmp_path)

        with profile(playwright, either, tmp_path / "school") as browser:
            site = Site(browser.new_page(), host.address)
            site.open("00_welcome.ipynb")
            site.write(site.index_of("def room_inside"), model("room_inside"))
            assert says(site.restore(work), "work_joined", name="00_welcome.ipynb")
            assert "# 我的" in site.cells()[place]["source"]
            assert "(width - 2)" in site.cells()[site.index_of("def room_inside")]["source"]
            assert says(site.run('from snake_lessons import *\nbring("length_after");'), "yours")

            site.run('def room_inside(width, height):\n    return 1\ncheck("room_inside")')
            site.page.get_by_role("button", name="Watch this case").click()
            site.page.locator(".snake-replay").get_by_text("room_inside(6, 5)").wait_for()
            site.page.get_by_role("button", name="Try it as a puzzle").click()
            site.page.get_by_label("The missing part").fill("height - 2")
            site.press("Enter")
            site.page.get_by_text("That is right.").wait_for()

            dialog = site.button("Reset lesson")
            dialog.get_by_role("button", name="Reset lesson").click()
            assert says(site.result_in(dialog), "old_notebook_kept")
            assert "# 我的" not in site.cells()[place]["source"]
            assert "# 我的" in site.kept_before("reset")

    assert passing(grade(tmp_path / "teacher", {"ann.zip": work.read_bytes()})) == ["length_after"]
    assert run("restore", work, tmp_path / "desk").exit_code == 0
    assert "# 我的" in (tmp_path / "desk/my_code/length_after.py").read_text(encoding="utf-8")


def test_every_lesson_is_solved_handed_in_and_marked(playwright, either, hosts_root, tmp_path):
    """Firefox, which is slower, gets those that ask most of a browser."""
    is_whole = either == "chromium"
    lessons = LESSONS if is_whole else ["05_input", "08_objects"]
    names = [exercise.name for lesson in lessons for exercise in LESSONS[lesson]]
    with Host(hosts_root) as host, profile(playwright, either, tmp_path / "it") as browser:
        site = Site(browser.new_page(), host.address)
        site.keeps_its_page = True
        for lesson in lessons:
            if lesson != next(iter(lessons)):
                site.close()
            site.open(f"{lesson}.ipynb")
            solve(site, lesson)
            texts = [site.output_of(i) for i, each in enumerate(site.cells()) if "outputs" in each]
            outputs = [output for cell in site.cells() for output in cell.get("outputs", [])]
            assert [each for each in outputs if each["output_type"] == "error"] == []
            passed = [found["name"] for text in texts for found in says(text, "title_passed")]
            assert passed == [exercise.name for exercise in LESSONS[lesson]]
            assert bool(says(texts[0], "borrowed")) != is_whole
            if lesson == "05_input":
                site.scroll_to(site.index_of("play("))
                site.click("Start")
                site.game().get_by_role("button", name="Go right").click()
                wait_for(lambda: (site.head() or (8,))[0] > 8)
            if lesson in ("08_objects", "10_autopilot"):
                assert any("<polyline" in json.dumps(output) for output in outputs)
            site.wait_until_saved()

        dialog = site.button("Export game")
        game = runpy.run_path(str(site.take(dialog.get_by_role("link"), tmp_path / "my_snake.py")))
        assert bool(says(site.result_in(dialog), "export_borrowed")) != is_whole
        assert game["tick"](game["new_game"](), "up") in ("moved", "ate")
        packed = site.take(
            site.button("Hand in").get_by_role("link"), tmp_path / "snake-submission.zip"
        )
        assert says(site.result_in(dialog), "expect", points=len(names))
    assert passing(grade(tmp_path / "teacher", {"ann.zip": packed.read_bytes()})) == names


@pytest.fixture(scope="module")
def on_the_desktop():
    return verdicts_on(programs())


def test_answers_get_the_desktops_verdicts(
    playwright, either, hosts_root, tmp_path, on_the_desktop
):
    """Firefox, which is slower, gets a sample."""
    step = 1 if either == "chromium" else 5
    with Host(hosts_root) as host, profile(playwright, either, tmp_path) as browser:
        site = Site(browser.new_page(), host.address)
        site.open("00_welcome.ipynb")
        site.python("import json, pathlib, site; home = pathlib.Path(site.getsitepackages()[0])")
        site.python("(home / 'tests/browser').mkdir(parents=True)")
        for name in ("tests/cells.py", "tests/browser/verdicts.py"):
            site.python(f"(home / {name!r}).write_bytes({(ROOT / name).read_bytes()})")
        site.python("from tests.browser.verdicts import verdicts_on")
        found = site.python(f"print(json.dumps(verdicts_on({programs()[::step]})))", 900)
    assert found.startswith("["), found
    assert {each[0] for each in on_the_desktop} == {"passed", "failed"}
    assert json.loads(found) == on_the_desktop[::step]
