"""From `start` to a mark, in a new folder and in one that the first release made."""

import zipfile

import pytest

from tests.browser.lab import ROOT, SMALL_LAPTOP, Lab, serving, start_command, wait_for
from tests.cells import LESSONS, solution_with
from tests.teacher.grade.handins import grade, model, run

CORE = list(LESSONS)[:6]
WRONG = {"board_to_text": solution_with("board_to_text", '"##"', '"#"')}


def write_answers(lab, lesson):
    for index, cell in enumerate(lab.cells()):
        name = cell["id"].removeprefix("answer-")
        if name in [each.name for each in LESSONS[lesson]]:
            lab.write(index, WRONG.get(name) or model(name))


@pytest.mark.parametrize("is_old", [False, True], ids=["new folder", "first release"])
def test_the_core_lessons_are_solved_played_and_marked_as_checked(browser, tmp_path, is_old):
    folder, passed = tmp_path / "student", {}
    if is_old:
        with zipfile.ZipFile(ROOT / "tests/first_release/files.zip") as archive:
            archive.extractall(
                tmp_path, [n for n in archive.namelist() if n.startswith("student/")]
            )
    with serving(start_command(folder), tmp_path / "home") as address:
        lab = Lab(browser.new_page(viewport=SMALL_LAPTOP), address, folder)
        lab.keeps_its_page = True
        for lesson in CORE:
            lab.open(f"{lesson}.ipynb")
            if not is_old:
                write_answers(lab, lesson)
            lab.run_all()
            for cell in lab.cells():
                assert not any(o["output_type"] == "error" for o in cell.get("outputs", []))
                if cell["source"].startswith('check("'):
                    name, text = cell["source"][7:-2], cell["outputs"][-1]["data"]["text/plain"]
                    passed[name] = text.startswith(f"`{name}` passed")
            lab.command("docmanager:save")
            if lesson == CORE[-1]:
                lab.scroll_to(lab.index_of("play("))
                lab.click("Start")
                lab.press("ArrowRight")
                wait_for(lambda: (lab.head() or (8,))[0] > 8)
            lab.close()
        lab.page.close()
    assert [name for name in passed if not passed[name]] == ([] if is_old else list(WRONG))
    assert len(passed) == sum(len(LESSONS[lesson]) for lesson in CORE)

    assert run("submit", "--folder", folder, "--out", tmp_path / "ann.zip").exit_code == 0
    rows = grade(tmp_path, {"ann.zip": (tmp_path / "ann.zip").read_bytes()})
    assert {r["exercise"]: r["points"] == "1" for r in rows if r["lesson"] in CORE} == passed
