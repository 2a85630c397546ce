"""The marking desk, from a download to an upload. All the names and answers are model-written."""

import http.client
from urllib.parse import urlsplit

import pytest

from tests.browser.marking import Marker, desk_of
from tests.teacher.grade.desk import Desk, gradebook
from tests.teacher.grade.handins import rows_of
from tests.teacher.grade.stored import FIVE, FOUR, STRIPES, THREE
from tests.teacher.grade.tabs import stripes

RIGHT, WRONG = "Both **ends** are red.", "<img src=x onerror=alert(1)> It is odd."
NAMES = {41: "Lee, Ann", 42: "Park, Bo", 43: "吴, 波", 44: "Dunn, Cy"}
WORK = {
    "leeann_41_901_a.ipynb": stripes(STRIPES, RIGHT),
    "parkbo_42_902_a.ipynb": stripes(STRIPES, WRONG),
    "wubo_43_903_a.ipynb": stripes(STRIPES, RIGHT),
    "dunncy_LATE_44_904_a.ipynb": stripes(STRIPES, WRONG),
    "leeann_41_905_b.ipynb": FIVE,
    "parkbo_42_906_b.ipynb": FOUR,
    "wubo_43_907_b.ipynb": FOUR,
    "dunncy_44_908_b.ipynb": THREE,
}
SETTINGS = "graded = [3, 6]\n[points]\nwhy_stripes_break = 2\n[late]\npercent_a_day = 10"


@pytest.fixture
def week(tmp_path, each_notebook_once):
    """Before any marking, the checks give them 10, 9, 9 and 8 points."""
    week = Desk(tmp_path)
    roster = gradebook(*((name, number) for number, name in NAMES.items()))
    roster[1][5] = "12"
    week.grade(WORK, roster, *week.settings(SETTINGS))
    return week


@pytest.fixture
def open_page(browser):
    context, markers = browser.new_context(), []
    context.set_default_timeout(30_000)
    yield lambda address: markers.append(Marker(context, address)) or markers[-1]
    context.close()
    assert [error for marker in markers for error in marker.errors] == []


def mark_by_the_rubric(marker, count):
    for _ in range(count):
        marker.press("1" if "ends" in marker.answer() else "2", "Enter")


def test_points_that_may_be_thousands_are_not_saved(tmp_path, open_page):
    week = Desk(tmp_path)
    settings = week.settings("graded = [6]\n[points]\nwhy_stripes_break = 2000")
    week.grade({"ann.ipynb": stripes(STRIPES, RIGHT)}, None, *settings)
    with desk_of(week.out) as address:
        me = open_page(address)
        me.sees("Left to do: 1")
        me.press("Enter")
        me.answer()
        me.press("p")
        me.type("1,250")
        me.sees("“1,250” cannot go there")
        me.sees("No points yet")
        me.press("p")
        me.page.keyboard.type("1250")
        me.sees("1250 of 2000", ".points")


def test_the_whole_job(week, open_page, tmp_path):
    with desk_of(week.out) as address:
        me = open_page(address)
        me.sees("Left to do: 5")
        me.press("Enter")
        me.sees("Why does the jump break", ".question")
        me.sees("both ends have the same colour", ".model")
        assert not [name for name in NAMES.values() if name in me.text("body")]
        me.press("n")
        me.type("Names the ends", "1,5")
        me.press("n")
        me.type("Too vague", "0.5")
        me.press("t")

        me.click("Assistants")
        me.type("Maria", "Tom")
        me.click("Write their pages")
        me.sees("still to mark: 2", ".news")
        for name in ("Maria", "Tom"):
            page = next(week.out.glob(f"assistants/{name}*"))
            helper = open_page(page.as_uri())
            helper.page.route("http*://**", lambda route: route.abort())
            helper.press("Enter", "f", "z")
            mark_by_the_rubric(helper, 1)
            helper.page.reload()
            helper.sees("To do: 1")
            mark_by_the_rubric(helper, 1)
            helper.sees("Your share is marked")
            helper.saved_file(tmp_path / f"{name}.json")
        me.drop(tmp_path / "Maria.json")
        me.sees("To do: 3")
        week.grade(WORK, None, "--merge", tmp_path / "Tom.json")
        me.sees("To do: 1")
        me.press("t", "Enter", "2", "Enter")  # Cy was two days late
        me.sees("The marks are ready.")

        me.click("Groups: 1")
        me.sees("y grows downwards", ".answer")
        me.press("p")
        me.type("0.5")
        me.comment("Row 0 is at the top.")
        me.press("h")
        while "Park" not in me.text(".answer h2"):
            me.press(".")
        me.answer()
        me.press("x", "l", "ArrowDown", "Enter", "ArrowDown", "Enter")  # the comment, offered again
        me.sees("For all in this group: 2")
        me.press("l", "Enter")
        me.page.keyboard.type("See line 2.")
        me.press("Escape")
        me.sees("See line 2.", ".code")

        week.grade(WORK | {"parkbo_42_909_a.ipynb": stripes(STRIPES, RIGHT)})
        me.sees("To do: 1")
        me.press("t", "Enter")
        me.sees(WRONG, ".answer")  # as it was when it was marked
        me.press("2", "1", "e")
        me.type("2")
        me.sees("Total: 11 of 12")
        me.press("o")
        me.sees("Ticked: Too vague (for earlier work)", "article:last-child")
        me.sees("This is the public solution", ".page")
        me.press("w")
        me.sees("The results are in")
        assert week.marks() == ["12", "11", "11.5", "7.9"]
        assert "Names the ends" in week.feedback("park")
        assert '<em class="pinned">Row 0 is at the top.' in week.feedback("park")
        me.page.get_by_label("Add to the total").fill("-1")
        me.sees("Total: 10 of 12")
    assert week.marks()[1] == "10"  # closing the desk has written it


def test_two_tabs_and_a_desk_that_has_gone(week, open_page, tmp_path):
    with desk_of(week.out) as address:
        one, two = open_page(address), open_page(address)
        one.press("Enter")
        two.press("Enter", "c")
        two.page.keyboard.type("Half a thou")
        one.press("f")
        two.sees("2 of 2", ".panel")
        two.page.keyboard.type("ght.")
        two.press("Escape")
        one.page.wait_for_function(
            "() => document.querySelector('textarea').value.endsWith('ght.')"
        )
        two.page.reload()
        two.press("z")
        one.page.wait_for_function("() => !document.querySelector('textarea').value")
        one.press("Enter", "p")
        one.page.keyboard.type("1")
        one.sees("1 of 2", ".points")
        one.type("/2")
        one.sees("“1/2” cannot go there")
        one.sees("No points yet")
        one.settle()
    one.press("0")
    one.sees("Changes that were not saved: 1.", "[role=alert]")
    with desk_of(week.out) as address:
        again = open_page(address)
        again.sees("Left to do: 4")
        again.drop(one.saved_file(tmp_path / "unsaved.json"))
        again.sees("Left to do: 3")


# A pause ends stray typing, so a busy computer must not be able to make one.
IN_ONE_GO = """text => [...text]
    .map(key => new KeyboardEvent("keydown", {key, bubbles: true}))
    .forEach(event => document.activeElement.dispatchEvent(event))"""


def test_hurried_typing_gives_no_wrong_mark(week, open_page):
    with desk_of(week.out) as address:
        me = open_page(address)
        me.press("Enter", "n")
        me.type("Clear", "1")
        me.press("n")
        me.type("Vague", "\uff0d0。5")
        me.press("f", "2")
        me.sees("1.5 of 2", ".points")
        me.press("2", "1")
        me.sees("1 of 2", ".points")
        me.comment("Good start.\nFix the end")
        me.page.evaluate(IN_ONE_GO, "Good. Fix the 0")  # with no C before it
        me.sees("outside a field", ".news")
        me.settle()
        assert (me.text(".points"), me.text(".place")) == ("1 of 2", "1 of 4")
        me.page.get_by_label("Points").focus()
        me.page.keyboard.type("3")
        me.sees("above the maximum")  # which must not take the field from under the typing
        me.page.keyboard.type(".0")
        me.sees("3 of 2", ".points")
        me.click("To do")
        me.sees("more points than the maximum: 1")
        me.click("Lateness")
        me.type("10")
        me.settle()
    assert week.row("dunn", "stripe_colour")["days_late"] == "10"
    assert "Good start.\nFix the end" in (week.out / "review.csv").read_text(encoding="utf-8")


def test_a_rubric_turns_for_all_and_an_assistants_next_page_knows_her_undo(
    week, open_page, tmp_path
):
    def marias_page():
        me.click("Assistants")
        me.page.get_by_label("Their names").fill("Maria")
        me.click("Write their pages")
        me.sees("still to mark", ".news")
        return next(week.out.glob("assistants/*")).as_uri()

    with desk_of(week.out) as address:
        me = open_page(address)
        me.press("Enter", "n")
        me.type("Vague", "-0.5")
        me.press("1", "Enter", "e")
        me.click("Count up instead")
        me.press("Escape", "ArrowLeft")
        me.settle()
        assert me.text(".points") == "0 of 2"
        me.press("z", "ArrowLeft")
        me.settle()
        assert me.text(".points") == "1.5 of 2"

        maria = open_page(marias_page())
        maria.press("Enter", "1")
        maria.page.reload()
        maria.press("f")
        me.drop(maria.saved_file(tmp_path / "first.json"))
        me.sees("To do: 3")
        maria.press("z")
        marias_page()
        maria.page.reload()
        assert maria.text(".points") == "1.5 of 2"
        me.drop(maria.saved_file(tmp_path / "second.json"))
    given = [row["points"] for row in rows_of(week.out / "review.csv") if row["points"]]
    assert given == ["1.5", "1.5"]


def test_only_this_computers_own_page_is_answered(week):
    with desk_of(week.out) as address:
        place = urlsplit(address)

        def status(method, path, **headers):
            connection = http.client.HTTPConnection(place.netloc)
            connection.request(method, path, '{"since": 0}' if method == "POST" else None, headers)
            with connection.getresponse() as response:
                return response.status, b"leeann" in response.read()

        for method, path in [("GET", "/"), ("POST", "/sync")]:
            ours = f"{path}?{place.query}"
            assert status(method, ours, Origin=f"http://{place.netloc}") == (200, True)
            for refused in [
                status(method, path),
                status(method, ours[:-1]),
                status(method, ours, Origin="http://127.0.0.1:1"),
                status(method, ours, Origin="null"),
                status(method, ours, Host=f"example.invalid:{place.port}"),
            ]:
                assert refused == (403, False)
        assert status("POST", f"/page?{place.query}") == (404, False)


OVERFLOWS = "[document.documentElement, ...document.querySelectorAll('.pane')].filter(each => each.scrollWidth > each.clientWidth + 1).length"  # noqa: E501


@pytest.mark.parametrize(
    ("language", "theme", "width"),
    [("en", "light", 1366), ("zh", "dark", 800), ("en", "dark", 420)],
)
def test_axe_finds_nothing_on_any_page(week, open_page, axe, language, theme, width):
    def check(name):
        me.settle()
        me.page.wait_for_function("() => Object.values(contents).every(Boolean)")
        found = me.page.evaluate("async () => (await axe.run()).violations")
        faults = [(each["id"], node["html"][:150]) for each in found for node in each["nodes"]]
        assert (faults, me.page.evaluate(OVERFLOWS)) == ([], 0), name
        return me.text("header")

    with desk_of(week.out, "--language", language) as address:
        me = open_page(address)
        me.page.emulate_media(color_scheme=theme)
        me.page.set_viewport_size({"width": width, "height": 600})
        me.page.evaluate(axe)
        assert ("撤销" in check("to do")) == (language == "zh")
        me.press("Enter", "n")
        check("a new item")
        me.type("Clear", "-1")
        me.press("1")
        me.comment("Good.")
        me.press("e")
        check("the rubric")
        me.press("Escape", "t")
        me.page.locator(".tasks button").last.click()
        check("lateness")
        me.press("Escape", "t")
        me.page.locator("td:last-child button").click()
        me.answer()
        me.press("l", "Enter")
        check("a group")
        me.press("Escape", "o")
        me.page.locator(".warning").first.wait_for()
        check("a student")
        me.press("s")
        check("the students")
        me.page.locator("nav button").nth(2).click()
        me.press("Escape", "w")
        check("the assistants")
