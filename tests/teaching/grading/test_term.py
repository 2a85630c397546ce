"""Late work, adjustments, shared credit, two markers, feedback to upload, and answers alike."""

# ruff: noqa: E501

import ast
import csv
import io
import json
import os
import re
import shutil
import zipfile
from datetime import datetime

import nbformat
import pytest

from tests.teaching.grading.desk import ANN, BO, FIVE, FOUR, PAIR, gradebook, row_of
from tests.teaching.grading.handins import model, rows_of, run, solved, write, zipped
from tests.teaching.grading.messy import UP_IS_DOWN
from tests.teaching.grading.test_rosters import MOODLE, moodle_row
from tests.wording import says

LATE = {
    "leeann_LATE_41_901_a.ipynb": FIVE,
    "parkbo_LATE_42_902_a.ipynb": FIVE,
    "cy_43_903_a.ipynb": FIVE,
}


def settings(desk, text):
    return "--course", write(desk.folder, {"course.toml": text}) / "course.toml"


def totals(desk):
    return list(desk.totals().values())


def feedback_for(desk, name):
    return next(desk.out.glob(f"feedback/{name}*")).read_text(encoding="utf-8")


def test_canvas_says_only_who_was_late(desk):
    rule = '[late]\npercent = 20\n[late.extensions]\n"Bo Park" = 2\nNobody = 1'
    output = desk.grade(LATE, gradebook(ANN, BO), *settings(desk, rule))
    assert desk.marks() == ["4", "5"]
    assert says(output, "late_but_excused", names="parkbo (42)")
    assert says(output, "unused_extensions", names="Nobody")
    assert says(feedback_for(desk, "leeann"), "late_penalty", percent=20, points=1)

    daily = settings(desk, "[late]\npercent_a_day = 10\nmost_percent = 30")
    assert says(desk.grade(LATE, None, *daily), "late_by_unknown_days")
    assert totals(desk) == ["5", "", ""]
    desk.type_in("lee", "total", days_late="9")
    desk.type_in("park", "total", days_late="0")
    desk.grade(LATE, None, *daily)
    assert totals(desk) == ["5", "3.5", "5"]


def test_each_day_begun_counts_from_the_due_date_or_an_extension(desk):
    times = {
        "a": "15-23-59-00",
        "b": "16-00-01-00",
        "c": "18-09-00-00",
        "d": "18-09-00-00",
        "e": "18-09-00-00",
    }
    files = {f"Lab_{who}_attempt_2027-01-{time}_x.ipynb": FIVE for who, time in times.items()}
    rule = "[late]\npercent_a_day = 10\ndue = {3 = 2027-01-15}\n[late.extensions]\nd = 2\ne = 2027-01-18 12:00:00"
    desk.grade(files, None, *settings(desk, rule))
    assert totals(desk) == ["5", "4.5", "3.5", "4.5", "5"]


@pytest.mark.parametrize(
    ("due", "marks"),
    [("", ["12.5", "10", "12.5"]), ("due = 2027-01-16", ["12.5", "11.25", "12.5"])],
)
def test_moodles_worksheet_tells_how_late(desk, due, marks):
    states = [
        ("Submitted for grading", "Friday, 15 January 2027, 9:05 AM"),
        ("Submitted for grading - 1 day 2 hours late - ", "Sunday, 17 January 2027, 2:00 AM"),
        (
            "Submitted for grading - Extension granted until: Friday",
            "Monday, 18 January 2027, 2:00 AM",
        ),
    ]
    rows = [moodle_row(name, number) for number, name in enumerate(["Ann", "Bo", "Cy"], 1)]
    for row, state in zip(rows, states, strict=True):
        row[3], row[7] = state
    files = {f"{row[1]}_{n}_assignsubmission_file_/a.ipynb": FIVE for n, row in enumerate(rows, 1)}
    desk.grade(files, [MOODLE, *rows], *settings(desk, f"[late]\npercent_a_day = 10\n{due}"))
    assert desk.marks("Grade") == marks
    assert says(desk.marks("Feedback comments")[1], "total_was_adjusted")


def test_a_files_own_time_counts_only_if_the_settings_say_so(desk):
    path = write(desk.folder / "in", {"ann/a.ipynb": FIVE}) / "ann/a.ipynb"
    os.utime(path, (moment := datetime(2027, 1, 17).timestamp(), moment))
    for more, total in [("", "5"), ("file_times = true", "4")]:
        rule = settings(desk, f"[late]\npercent = 20\ndue = '2027-01-15'\n{more}")
        output = run("grade", desk.folder / "in", "--out", desk.out, *rule).output
        assert (totals(desk), bool(says(output, "lateness_not_known"))) == ([total], not more)


ODD_RULES = {
    "late = 10": "late_needs_a_percent",
    "[late]\npercent = 0.1": "not_a_percent",
    "[late]\npercent = 10\ndeu = 1": "unknown_late_setting",
    "[late]\npercent = 10\ndue = '15/1/27'": "not_a_time",
    "[late]\npercent = 10\ndue = 2027-01-15T10:00:00Z": "not_a_time",
    "graded = 3": "lessons_not_a_list",
    "show_hidden = 'no'": "not_a_boolean",
}


@pytest.mark.parametrize("text", ODD_RULES)
def test_an_odd_rule_is_refused(desk, text):
    assert says(desk.refusal(PAIR, None, *settings(desk, text)), ODD_RULES[text])


def test_an_adjustment_follows_a_regrade(desk):
    desk.grade()
    desk.type_in("park", "total", add_points="\u22121,5")
    desk.type_in("lee", "crawl", add_points="+0.5")
    desk.grade()
    assert totals(desk) == ["5.5", "2.5"]
    desk.grade(PAIR, None, *settings(desk, "[points]\ndefault = 2"))
    assert totals(desk) == ["10.5", "6.5"]
    assert says(feedback_for(desk, "park"), "points_added", points="-1.5")
    desk.type_in("park", "total", add_points="a bit")
    assert says(desk.refusal(), "odd_add_points")


def test_an_old_sheets_own_column_is_not_taken_for_a_new_one(desk):
    desk.grade()
    desk.edit(lambda rows: [row.pop("add_points") for row in rows])
    desk.type_in("park", "crawl", days_late="two")
    for _ in range(2):
        desk.grade()
        assert totals(desk) == ["5", "4"]
        assert b",two" in (desk.out / "review.csv").read_bytes()


def edit(path, change):
    rows = rows_of(path)
    change(rows)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)


def test_credit_is_given_once_for_all_who_made_a_mistake(desk):
    other = solved(next_position="def next_position(position, direction):\n    return None")
    renamed = solved(next_position=re.sub(r"\bposition\b", "here", UP_IS_DOWN))
    files = {"ann.ipynb": FOUR, "bo.ipynb": renamed, "cy.ipynb": other, "di.ipynb": FOUR}
    desk.grade(files)
    assert [
        says(row["answer"], "made_this_mistake")[0]["count"]
        for row in rows_of(desk.out / "mistakes.csv")
    ] == ["3", "1"]
    edit(
        desk.out / "mistakes.csv", lambda rows: rows[0].update(points="0.5", comment="Up is minus.")
    )
    desk.type_in("di", "next_position", points="0.25")
    desk.grade(files | {"ed.ipynb": FOUR})
    assert totals(desk) == ["4.5", "4.5", "4", "4.25", "4.5"]
    assert "Up is minus." in feedback_for(desk, "bo")
    assert says(desk.grade({"cy.ipynb": other}), "unused_credit")
    desk.grade(files)
    assert totals(desk) == ["4.5", "4.5", "4", "4.25"]
    edit(desk.out / "mistakes.csv", lambda rows: rows[0].update(points=""))
    desk.grade(files)
    assert totals(desk) == ["4", "4", "4", "4.25"]


def copy_with(desk, name, *entries):
    """A marker's copy of the sheet as it is now."""
    path = shutil.copy(desk.out / "review.csv", desk.folder / name)
    for who, exercise, cells in entries:
        edit(path, lambda rows, a=who, b=exercise, c=cells: row_of(rows, a, b).update(c))
    return path


FIRST = [
    ("lee", "crawl", {"points": "0.5"}),
    ("park", "crawl", {"points": "0", "comment": "Slow."}),
]
SECOND = [
    ("lee", "renumber", {"points": "0"}),
    ("park", "crawl", {"points": "2", "comment": "Neat."}),
]


@pytest.mark.parametrize(
    "names", [("review.csv", "review.csv"), ("review-a.csv", "Bo's review (1).csv")]
)
def test_two_markers_are_merged_and_a_conflict_is_named(desk, names):
    desk.grade()
    copies = [copy_with(desk, "1.csv", *FIRST), copy_with(desk, "2.csv", *SECOND)]
    for copy, name in zip(copies, names, strict=True):
        shutil.copy(copy, desk.out / name)
        output = desk.grade()
    assert totals(desk) == ["3.5", ""]
    assert "parkbo (42), crawl, points" in output
    assert says(desk.grade(), "still_disputed", names="parkbo (42), crawl")
    row = row_of(rows_of(desk.out / "review.csv"), "park", "crawl")
    assert (row["points"], row["comment"]) == ("0 or 2?", "Slow. / Neat.")
    desk.type_in("park", "crawl", points="1.0")
    desk.type_in("lee", "crawl", points="")
    for _ in range(2):
        assert "CONFLICT" not in desk.grade()
        assert totals(desk) == ["4", "4"]


@pytest.mark.parametrize("is_the_same_marker", [True, False])
def test_a_marker_may_go_on_in_a_copy_that_was_merged(desk, is_the_same_marker):
    desk.grade()
    exercises = ["crawl", "renumber", "is_blocked", "move_snake"]
    fresh = copy_with(desk, "fresh.csv")
    theirs = copy_with(
        desk, "out/review 2.csv", *[("lee", each, {"points": "0"}) for each in exercises]
    )
    desk.grade()
    desk.type_in("lee", "crawl", points="")
    desk.grade()
    if is_the_same_marker:
        edit(theirs, lambda rows: row_of(rows, "lee", "renumber").update(points="0.5"))
        edit(theirs, lambda rows: row_of(rows, "lee", "is_blocked").update(points=""))
    else:
        shutil.copy(fresh, theirs)
    edit(theirs, lambda rows: row_of(rows, "park", "crawl").update(points="0"))
    assert "CONFLICT" not in desk.grade()
    assert totals(desk) == ["3.5" if is_the_same_marker else "2", "3"]


def test_an_old_copy_undoes_nothing_and_its_own_change_counts(desk):
    desk.grade()
    desk.type_in("lee", "crawl", points="0.5")
    desk.type_in("lee", "renumber", points="0.5")
    desk.grade()
    old = copy_with(desk, "old.csv", ("lee", "renumber", {"points": "0"}))
    desk.type_in("lee", "crawl", points="0.25")
    desk.grade()
    shutil.copy(old, desk.out / "review.csv")
    assert says(desk.grade(), "entries_put_back", names="leeann (41), crawl")
    assert totals(desk)[0] == "3.25"


def test_a_sheet_from_another_computers_run_is_merged(desk):
    desk.grade()
    desk.type_in("lee", "crawl", points="0.5")
    desk.grade()
    theirs = copy_with(desk, "theirs.csv")
    shutil.rmtree(desk.out)
    desk.grade()
    write(desk.out, {"review 2.csv": theirs.read_bytes(), "peer review.csv": "a,b\n1,2"})
    assert says(desk.grade(), "sheet_not_merged", name="peer review.csv")
    assert totals(desk) == ["4.5", "4"]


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


UNUSUAL = """def renumber(board):
    for row in board:
        x = 0
        while x < len(row):
            row[x] += int(HEAD <= row[x] < FOOD)
            x += 1
"""


def test_rare_likeness_is_flagged_and_changes_no_mark(desk):
    disguised = (
        UNUSUAL.replace("row", "line")
        .replace("x", "i")
        .replace("d):", "d: Board):\n    'Mine.'  # honest")
    )
    answers = {"ann": UNUSUAL, "bo": disguised, "cy": UNUSUAL.replace("+= int", "+= bool")}
    answers |= {f"s{n}": model("renumber") for n in range(5)}
    output = desk.grade(
        {f"{who}.ipynb": solved(renumber=answer) for who, answer in answers.items()}
    )
    assert says(output, "answers_alike", count=1)
    [row] = rows_of(desk.out / "similar.csv")
    assert (row["students"], row["exercises"]) == ("ann; bo", "renumber")
    assert set(totals(desk)) == {"5"}
    assert "alike" not in feedback_for(desk, "ann")


def test_each_students_own_code_is_written_as_python(desk):
    desk.grade(
        {"ann.ipynb": solved(last=["%pip install x\nmine = 1", "def broken(:"]), "bo.ipynb": FIVE}
    )
    [path] = desk.out.glob("code/ann*/03_movement.py")
    text = path.read_text(encoding="utf-8")
    ast.parse(text)
    assert ("mine = 1" in text, "# def broken" in text, "check(" in text) == (True, True, False)
    desk.grade({"bo.ipynb": FIVE})
    assert [each.name[:2] for each in (desk.out / "code").iterdir()] == ["bo"]
