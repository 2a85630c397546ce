"""What goes back to the platform: feedback.zip, and Moodle's comments."""

import html
import io
import json
import zipfile

import nbformat
import pytest

from tests.teacher.grade.desk import FIVE, FOUR
from tests.teacher.grade.handins import rows_of, zipped
from tests.teacher.grade.test_rosters import GERMAN, MOODLE, moodle_row
from tests.wording import says


def returned(desk):
    with zipfile.ZipFile(desk.out / "feedback.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_canvas_gets_a_file_of_the_kind_that_it_will_name_it_after(desk):
    files = {
        "leeann_LATE_41_901_my 1_2.ipynb": FIVE,
        "team_1_42_902_03_movement.ipynb": FOUR,
        "team_2_44_904_03_movement.ipynb": FOUR,
        "cy_43_903_snake.zip": zipped({"a.ipynb": FIVE}),
    }
    desk.grade(files)
    found = returned(desk)
    ids = {tuple(part for part in name.split("_") if part.isdigit())[:2]: name for name in found}
    assert ids.keys() == {("41", "901"), ("42", "902"), ("44", "904"), ("43", "903")}
    notebook = nbformat.reads(found[ids["41", "901"]].decode(), 4)
    nbformat.validate(notebook)
    assert "leeann" in json.dumps(notebook)
    assert zipfile.ZipFile(io.BytesIO(found[ids["43", "903"]])).namelist() == ["feedback.html"]


def test_moodle_gets_a_page_for_each_participant(desk):
    roster = [MOODLE, moodle_row("Ann_Marie Lee", 7), moodle_row("吴波", 8)]
    files = {
        "吴波_8_assignsubmission_file/a.ipynb": FIVE,
        "user7/a.ipynb": FOUR,
        "who/a.ipynb": FOUR,
    }
    assert says(desk.grade(files, roster), "not_in_the_feedback_zip", names="who")
    found = returned(desk)
    assert sorted(name.split("_")[1:] for name in found) == [
        [number, "assignsubmission", "file", "/feedback.html"] for number in "78"
    ]
    assert "吴波" in found["吴波_8_assignsubmission_file_/feedback.html"].decode()


def test_canvas_gets_no_page_under_another_kinds_name_and_keeps_anonymous_names(desk):
    files = {
        "LATE_anon_12345_901_a.ipynb": FIVE,
        "anon_k7Qd2_902_a.pdf": "%PDF",
        "anon_Zp4mX_903_a.ipynb.txt": FOUR,
        "anon_Zp4mX_904_b.html": "<html>",
    }
    assert says(desk.grade(files), "not_in_the_feedback_zip", names="anon (k7Qd2)")
    assert set(returned(desk)) == {"LATE_anon_12345_901_a.ipynb", "anon_Zp4mX_904_b.html"}


BO_IN_MOODLE = {"Bo_2_assignsubmission_file/a.ipynb": FOUR}


def test_without_the_worksheet_no_page_is_named_for_moodle(desk):
    assert says(desk.grade(BO_IN_MOODLE), "feedback_needs_the_worksheet")
    assert [name for name in returned(desk) if "assignsubmission" in name] == []


@pytest.mark.parametrize("comes_back", [str, html.unescape, "<p>{}</p><p>See me.</p>".format])
def test_a_comment_of_ours_that_comes_back_is_replaced(desk, comes_back):
    def comment_after(before, typed):
        desk.type_in("Bo", "crawl", comment=typed)
        desk.grade(BO_IN_MOODLE, [MOODLE, [*moodle_row("Bo", 2)[:-1], before]])
        return desk.marks("Feedback comments")[0]

    desk.grade(BO_IN_MOODLE)
    first = comment_after("", "Copied, as x < y\nshows.")
    comment_after("", "Never uploaded.")
    assert "crawl: Copied, as x &lt; y shows." in first
    assert comment_after(comes_back(first), "Good.") == comes_back(comment_after("", "Good."))


@pytest.mark.parametrize(("header", "no"), [(MOODLE, "No"), (GERMAN, "Nein")])
def test_a_locked_row_is_left_alone(desk, header, no):
    row = moodle_row("Bo", 2)
    row[4], row[6] = "7,5", no
    assert says(desk.grade(BO_IN_MOODLE, [header, row]), "left_alone", count=1)
    assert list(rows_of(desk.out / "upload.csv")[0].values()) == row
