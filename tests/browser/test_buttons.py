"""Handing in, exporting and resetting, with no second terminal."""

import runpy

from tests.browser.lab import in_settings, wait_for
from tests.notebook.test_updates import kept
from tests.teacher.grade.handins import grade, model
from tests.wording import says


def press(lab, label):
    lab.page.locator(".jp-NotebookPanel-toolbar:visible").get_by_text(label).click()
    return lab.page.locator(".jp-Dialog")


def downloaded(lab, dialog, path):
    with lab.page.expect_download(timeout=90_000) as download:
        dialog.get_by_role("link").click(timeout=90_000)
    download.value.save_as(path / download.value.suggested_filename)
    return path / download.value.suggested_filename


def test_hand_in_saves_every_open_lesson_and_gives_a_zip_that_is_marked(course, tmp_path):
    (course.folder / "完成").mkdir()
    (course.folder / "01_border.ipynb").rename(course.folder / "完成/01_border.ipynb")
    course.open("00_welcome.ipynb")
    dialog = press(course, "Hand in")
    wait_for(lambda: "has any work in it" in dialog.inner_text(), 60)
    assert not dialog.get_by_role("link").count()
    dialog.get_by_role("button", name="Close").click()

    course.write(course.index_of("def length_after"), model("length_after"))
    course.command("docmanager:open", path="完成/01_border.ipynb")
    course.wait_for_kernel()
    course.write(course.index_of("def make_board"), model("make_board"))
    packed = downloaded(course, press(course, "Hand in"), tmp_path)
    assert says(dialog.inner_text(), "expect", points=2, most=7)
    rows = grade(tmp_path / "teacher", {"ann.zip": packed.read_bytes()})
    assert [row["exercise"] for row in rows if row["points"] == "1"] == [
        "length_after",
        "make_board",
    ]


@in_settings("a new tab")
def test_hand_in_warns_of_changes_that_it_could_not_save(course):
    course.open("00_welcome.ipynb")
    course.write(course.index_of("def length_after"), model("length_after"))
    course.command("docmanager:save")
    course.page.route(
        "**/api/contents/00_welcome.ipynb*",
        lambda route: route.abort() if route.request.method == "PUT" else route.continue_(),
    )
    course.write(course.index_of("def room_inside"), model("room_inside"))
    dialog = press(course, "Hand in")
    dialog.filter(has_text="File Save Error").get_by_role("button", name="Close").click()
    wait_for(
        lambda: "00_welcome.ipynb has changes that could not be saved" in dialog.inner_text(), 60
    )


def test_export_takes_the_theme_and_the_delay_as_they_are_on_the_page(course, tmp_path):
    course.open("07_polish.ipynb")
    theme = course.index_of("def make_theme")
    course.write(theme, model("make_theme"))
    for index in (1, theme, theme + 1):
        course.run_cell(index)
    colours = dict(floor="black", wall="teal", body="crimson", head="white", food="gold")
    course.write(theme, f"def make_theme():\n    return {colours}")
    course.write(theme + 2, "def my_delay(length):\n    return max(60, 200 - length)")
    game = runpy.run_path(str(downloaded(course, press(course, "Export game"), tmp_path)))
    assert (game["make_theme"](), game["my_delay"](4)) == (colours, 196)


def test_reset_keeps_unsaved_work_and_shows_the_clean_lesson(course):
    course.open("00_welcome.ipynb")
    place, before = course.index_of("def length_after"), course.layout()["cells"]
    course.write(place, mine := "def length_after(foods):\n    return 'unsaved'")
    course.run_cell(place)
    press(course, "Reset lesson").get_by_role("button", name="Cancel").click()
    assert course.cells()[place]["source"] == mine
    dialog = press(course, "Reset lesson")
    dialog.get_by_role("button", name="Reset lesson").click()
    wait_for(lambda: says(dialog.inner_text(), "old_notebook_kept"), 60)
    dialog.get_by_role("button", name="Close").click()
    assert course.layout()["cells"] == before
    assert course.python("print('length_after' in dir())") == "False"
    assert b"unsaved" in kept(course.folder / "00_welcome.ipynb", "reset")[0]
    course.command("docmanager:save")
    assert not dialog.count()
