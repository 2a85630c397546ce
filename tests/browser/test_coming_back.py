"""The next day: the right lesson, no errors in sight, and a way on."""

import json
import zipfile

from tests.browser.lab import ROOT, SMALL_LAPTOP, Lab, serving, start_command, wait_for
from tests.notebook.test_updates import kept
from tests.teacher.grade.handins import model


def test_start_opens_the_last_lesson_and_leads_to_the_next_exercise(browser, tmp_path):
    folder = tmp_path / "my snake"
    with serving(start_command(folder), tmp_path) as address:
        lab = Lab(browser.new_page(viewport=SMALL_LAPTOP), address, folder)
        lab.page.goto(address)
        lab.wait_for_kernel()
        lab.run_all()
        lab.command("docmanager:save")
        lab.command("docmanager:open", path="01_border.ipynb")
        lab.wait_for_kernel()
        lab.write(lab.index_of("def make_board"), model("make_board"))
        lab.run_all()
        lab.command("docmanager:save")
        lab.command("docmanager:open", path="00_welcome.ipynb")
        lab.page.wait_for_timeout(1500)  # JupyterLab notes which tab is in front
        lab.page.close()
    with serving(start_command(folder), tmp_path) as address:
        lab = Lab(browser.new_page(viewport=SMALL_LAPTOP), address, folder)
        lab.slow_down(4)
        lab.page.goto(address)
        lab.notice().get_by_text("Welcome back").wait_for()
        assert lab.page.evaluate("jupyterapp.shell.currentWidget.context.path") == "01_border.ipynb"
        lab.scroll_to(drawing := lab.index_of("steelblue"))
        lab.cell(drawing).locator("img").wait_for()
        wait_for(lambda: "model not found" in lab.cell(drawing).text_content(), 60)
        assert "model not found" not in lab.page.locator("body").inner_text()
        lab.notice().get_by_role("button", name="Run all cells").click()
        lab.notice().get_by_text("your next exercise").wait_for()
        wait_for(lambda: lab.is_in_view(lab.cell(lab.index_of("def add_border"))), 60)
        lab.page.close()


def test_run_all_leads_to_the_first_trouble_and_on_to_the_error(course):
    course.open("00_welcome.ipynb")
    assert not course.notice().count()
    course.write(course.index_of("print(foods * 10)"), "print(food * 10)")
    course.run_all()
    error = course.cell(course.index_of("print(food *")).get_by_text("About this error")
    wait_for(lambda: "stopped at this error" in course.notice().inner_text())
    wait_for(lambda: course.is_in_view(error))

    course.write(course.index_of("print(food *"), "")
    course.write(place := course.index_of("def foods_to_win"), "def foods_to_win(w, h): w[0]")
    course.run_all()
    wait_for(lambda: course.is_in_view(course.cell(place + 1).get_by_text("is not right yet.")))
    assert course.layout()["active"] == place
    course.notice().get_by_role("button", name="Show the error").click()
    wait_for(lambda: course.is_in_view(course.cell(place + 3).get_by_text("About this error")))


def test_a_restart_swaps_the_dead_game_for_its_picture(course):
    course.open("00_welcome.ipynb")
    course.run_all()
    course.scroll_to(2)
    course.game().wait_for()
    course.finish("() => jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    course.notice().get_by_text("Python has restarted").wait_for()
    course.cell(2).locator(".jp-RenderedImage img").wait_for()
    assert not course.cell(2).get_by_role("button", name="Start").count()


def test_an_updated_lesson_opens_with_the_students_answers(browser, tmp_path):
    with zipfile.ZipFile(ROOT / "tests/first_release/files.zip") as archive:
        archive.extractall(tmp_path, [n for n in archive.namelist() if n.startswith("student/")])
    with serving(start_command(folder := tmp_path / "student"), tmp_path / "home") as address:
        lab = Lab(browser.new_page(viewport=SMALL_LAPTOP), address, folder)
        lab.open("00_welcome.ipynb")
        lab.run_all()
        latest = json.loads((ROOT / "lessons/00_welcome.ipynb").read_bytes())["cells"]
        assert lab.cells()[13]["source"] == "".join(latest[13]["source"])
        assert "takes 320 foods" in str(lab.cells())
        assert not lab.page.locator(".jp-Dialog").count()
        lab.page.close()
    assert len(kept(folder / "00_welcome.ipynb", "update")) == 1 and not [*folder.glob("*(*")]
