"""The pages that need no server: the demos, a class's mistakes, and the tournament."""

import pytest

from snake_lessons.teacher.demo import DEMOS, demo_page
from tests.browser.lab import wait_for
from tests.teacher.arena.test_tournament import LESSON, flying, tournament
from tests.teacher.grade.handins import grade, run, solved
from tests.teacher.grade.messy import renumber_that
from tests.teacher.grade.stored import FOUR

# Whatever sticks out of the window or of its own box, and the smallest text in the demo itself.
MEASURE = """() => {
    const parts = [...document.querySelectorAll("body *:not(script, option)")];
    const outside = parts.filter((part) => {
        const box = part.getBoundingClientRect();
        const spills = part.matches(".words, figcaption, nav") && part.scrollHeight > part.clientHeight + 2;
        return spills || box.right > innerWidth + 1 || box.bottom > innerHeight + 1 || box.top < 0;
    });
    const texts = [...document.querySelectorAll(".words, figcaption, .code div, .snake-lane *")];
    return [outside.map((part) => part.outerHTML.slice(0, 80)),
            Math.min(...texts.map((part) => parseFloat(getComputedStyle(part).fontSize)))];
}"""  # noqa: E501
FITS = """() => [...document.querySelectorAll(".words, .code, .panels")].every(
    (part) => part.scrollHeight <= part.clientHeight + 1 && part.scrollWidth <= part.clientWidth + 1)"""  # noqa: E501


@pytest.fixture
def page(browser):
    page, problems = browser.new_page(viewport={"width": 1280, "height": 720}), []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("request", lambda r: r.url.startswith(("file:", "data:")) or problems.append(r.url))
    yield page
    page.close()
    assert problems == []


def frame(page):
    return int(page.locator(".snake-stepper").get_attribute("data-frame"))


def test_every_demo_fits_a_projector_and_obeys_the_keyboard(page, tmp_path):
    assert run("demo", "--out", tmp_path / "演示 a.html", "--no-browser").exit_code == 0
    assert (tmp_path / "演示 a.html").read_bytes() == demo_page()
    page.goto((tmp_path / "演示 a.html").as_uri())
    for number in range(1, len(DEMOS) + 1):
        page.keyboard.press(str(number))
        assert page.locator(".words").inner_text().endswith("?")
        opening = page.screenshot()
        for _ in range(min(12, int(page.locator("input").get_attribute("max"))) + 1):
            outside, smallest = page.evaluate(MEASURE)
            assert (outside, smallest >= 28) == ([], True), (number, frame(page))
            page.keyboard.press("ArrowRight")
        last = frame(page)
        assert page.screenshot() != opening
        for _ in range(last):
            page.keyboard.press("ArrowLeft")
        assert page.screenshot() == opening
    page.keyboard.press(" ")
    wait_for(lambda: frame(page) > 3)
    page.keyboard.press(" ")
    paused = frame(page)
    page.wait_for_timeout(200)
    assert frame(page) == paused
    page.keyboard.press("ArrowUp")
    assert page.locator("h1").inner_text() == "Two quick keys"


def test_a_clicker_goes_through_the_mistakes_and_each_slide_fits(page, tmp_path):
    long = renumber_that(
        *(f"value_{n} = [{n}] * len(board) + [0] * len(board[0])" for n in range(22))
    )
    grade(tmp_path, {"a.ipynb": solved(renumber=long), "b.ipynb": FOUR, "c.ipynb": FOUR})
    page.goto((tmp_path / "out/projector.html").as_uri())
    seen = []
    for _ in range(6):
        page.wait_for_function(FITS)
        seen.append((page.locator("h1").inner_text().split()[0], frame(page)))
        page.keyboard.press("PageDown")
    assert seen == [(name, step) for name in ("next_position", "renumber") for step in range(3)]


def test_the_speed_box_traps_no_key(page, tmp_path):
    (tmp_path / "a.html").write_bytes(demo_page())
    page.goto((tmp_path / "a.html").as_uri())
    speed = page.get_by_label("Speed")
    speed.select_option("1")
    speed.focus()
    page.keyboard.press("ArrowRight")
    assert (frame(page), speed.input_value()) == (1, "1")
    page.keyboard.press("+")
    assert speed.input_value() == "4"
    page.keyboard.press("ArrowDown")
    assert page.locator("h1").inner_text() == "Two ways to move stripes"


def test_the_merge_demo_asks_before_it_shows_the_if(page, tmp_path):
    (tmp_path / "a.html").write_bytes(demo_page())
    page.goto((tmp_path / "a.html").as_uri() + "#3")
    assert "food" not in page.locator(".code").inner_text()
    page.keyboard.press("End")
    assert "food?" in page.locator(".code .lit").inner_text()


def test_the_tournament_has_the_demos_keys_and_a_final(page, tmp_path):
    notebooks = {"bo": solved(LESSON), "ann": flying("return greedy_pilot(board)")}
    tournament(tmp_path, notebooks, "--games", 3, "--seed", 1)
    page.goto((tmp_path / "arena.html").as_uri())
    for key in ("ArrowDown", "PageDown"):
        before = page.evaluate("scrollY")
        page.keyboard.press(key)
        page.wait_for_function("before => scrollY > before", arg=before)
    page.locator("#game").focus()
    page.keyboard.press("f")
    wait_for(lambda: page.locator(".snake-lane b").all_inner_texts() == ["ann", "bo"])
    assert page.evaluate("document.fullscreenElement.id") == "stage"
    for key, game in [("3", "3"), ("ArrowUp", "2"), ("9", "3"), ("ArrowDown", "3")]:
        page.keyboard.press(key)
        assert page.locator("#game").input_value() == game
    assert "Place" not in page.locator("#replay").inner_text()
    page.keyboard.press("End")
    moves = page.locator("#leaderboard tr", has_text="bo").locator("td").nth(4).text_content()
    standing = f"Place 1 overall\nwon 3 of 3\nmean moves: {moves.strip()}"
    assert page.locator(".snake-note").last.inner_text() == standing
    assert page.evaluate("stage.scrollHeight <= innerHeight && stage.scrollWidth <= innerWidth")
    page.keyboard.press("f")
    wait_for(lambda: page.evaluate("!document.fullscreenElement"))


def test_the_tournaments_replay_shows_what_the_referee_saw(page, tmp_path):
    notebooks = {
        "ann": solved(LESSON),
        **{name: flying("return greedy_pilot(board)") for name in "bc"},
    }
    games, _ = tournament(tmp_path, notebooks, "--games", 2, "--seed", 1)
    page.goto((tmp_path / "arena.html").as_uri())
    page.locator("#game").select_option("2")
    page.get_by_label("Watch c").check()
    page.keyboard.press("End")
    lanes = [each.split("\n") for each in page.locator(".snake-lane").all_inner_texts()]
    assert [lane[0] for lane in lanes] == ["ann", "b", "c", "The zigzag"]
    for name, progress, ending in lanes:
        game = games[name][1]
        eaten = len(game["foods"]) - (ending != "won")
        assert (progress, ending) == (f"move {len(game['moves'])}, food {eaten}", game["ending"])
