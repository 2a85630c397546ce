"""Lessons 11 and 12 with real keys: in a notebook, on the site, and at the marking desk."""

import zipfile

from tests.browser.lab import wait_for
from tests.browser.marking import desk_of
from tests.browser.site import Host, Site, profile
from tests.browser.test_desk import open_page  # noqa: F401
from tests.course.own_games import LEVEL_FILES, LEVELS, POISON, SECOND_PLAYER, with_a_game
from tests.teacher.grade.handins import grade, rows_of
from tests.wording import says

KIT = "from snake_lessons import *\nfrom snake_lessons.reference import *\nwrapping_tick = tick"
PURPLE_CELLS = """canvas => {
    const {data} = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const side = canvas.width / 20, places = [...Array(400).keys()];
    const at = (n) => 4 * (Math.floor((Math.floor(n / 20) + 0.15) * side) * canvas.width
        + Math.floor((n % 20 + 0.15) * side));
    return places.filter((n) => data.slice(at(n), at(n) + 3).join() == "160,32,240").length;
}"""


def test_own_cells_keys_and_status_are_played(lab):
    lab.open_cells(KIT, POISON["own-rule"], POISON["own-game"] + "\nmy_game()")
    canvas, status = lab.game().locator("canvas"), lab.game().locator(".snake-own")
    wait_for(lambda: canvas.evaluate(PURPLE_CELLS) == 3)
    assert status.inner_text() == "<b>Antidotes</b>: 2"
    lab.click("Step")
    lab.game().get_by_role("button", name="Step").focus()
    lab.press("Q", "Enter")
    status.get_by_text(": 1").wait_for()
    wait_for(lambda: canvas.evaluate(PURPLE_CELLS) == 2)
    lab.click("Q")  # as on a tablet
    lab.click("Step")
    status.get_by_text(": 0").wait_for()


def test_the_site_keeps_a_games_files_and_hands_in_the_project(playwright, hosts_root, tmp_path):
    with Host(hosts_root) as host, profile(playwright, "chromium", tmp_path / "it") as browser:
        site = Site(browser.new_page(), host.address)
        site.open("12_own_game.ipynb")
        files = {name: text.encode() for name, text in LEVEL_FILES.items()}
        site.python(
            "from snake_lessons.notebook.supplies import Path, write_files\n"
            f"write_files(Path(), {files})"
        )
        # With its food ahead, the first move sets a best score.
        ahead = "board = mazes.level(1)\n    board[3][6] = FOOD\n    return board"
        game = LEVELS | {"own-rule": LEVELS["own-rule"].replace("return mazes.level(1)", ahead)}
        for index, cell in enumerate(with_a_game(game)["cells"]):
            if cell["id"].startswith(("own-", "answer-", "question-")):
                site.write(index, "".join(cell["source"]))
        site.run_all()
        told = site.output_of(site.index_of('check("my_game")'))
        assert says(told, "tests_passed", passed=2, count=2) and says(told, "game_was_played")
        assert site.file("best.txt") is None
        site.scroll_to(site.index_of("After each change") + 1)
        site.page.locator(".snake-game", has_text="Level 1").get_by_text("Step", exact=True).click()
        wait_for(lambda: site.file("best.txt") == "10")  # though no cell has run since
        site.wait_until_saved()

        dialog = site.button("Export game")
        exported = site.take(dialog.get_by_role("link"), tmp_path / "my_game.zip")
        site.result_in(dialog)
        link = site.button("Hand in").get_by_role("link")
        packed = site.take(link, tmp_path / "snake-submission.zip")
        assert says(site.result_in(dialog), "tests_passed", passed=2, count=2)
    with zipfile.ZipFile(exported) as archive:
        assert {f"my_game/{name}" for name in LEVEL_FILES} < set(archive.namelist())
    rows = grade(tmp_path / "teacher", {"ann.zip": packed.read_bytes()})
    [message] = [row["message"] for row in rows if row["exercise"] == "my_game"]
    assert says(message, "tests_passed", passed=2, count=2) and says(message, "game_was_played")


def test_a_project_is_watched_and_marked_at_the_desk(tmp_path, open_page, axe):  # noqa: F811
    grade(tmp_path, {"ann.ipynb": with_a_game(POISON), "bo.ipynb": with_a_game(SECOND_PLAYER)})
    with desk_of(tmp_path / "out") as address:
        me = open_page(address)
        me.sees("Left to do: 4")
        me.click("Assistants")
        me.page.locator("textarea").fill("Maria")
        me.click("Write their pages")
        me.sees("Maria")
        page = wait_for(lambda: next(tmp_path.glob("out/assistants/*"), None))
        for marker in (open_page(page.as_uri()), me):
            marker.press("Escape", "t")
            marker.sees("Left to do: 4")
            marker.press("Enter")
            if "Antidotes" not in marker.answer():
                marker.press("ArrowRight")
            marker.sees("<b>Antidotes</b>: 2", ".film")
            marker.sees("test_with_a_mistake")
            marker.press(".", ".", ",")
            marker.sees("Move 1,", ".film")
            assert marker.page.locator(".film canvas").evaluate(PURPLE_CELLS) == 3
        me.press("r")
        me.sees("<b>Antidotes</b>: 1", ".film")
        me.press("r", "1", "2")
        me.settle()
        me.page.evaluate(axe)
        assert me.page.evaluate("async () => (await axe.run()).violations") == []
    rows = rows_of(tmp_path / "out/scores.csv")
    assert [row["points"] for row in rows if row["exercise"] == "my_game"] == ["4", ""]
    feedback = next(tmp_path.glob("out/feedback/ann*")).read_text(encoding="utf-8")
    assert "edge cases are dealt with" in feedback and "test_it_kills" in feedback
