"""The penalty for late work, which belongs to one hand-in of one lesson."""

# ruff: noqa: E501

import os
from datetime import datetime

import pytest

from tests.teacher.grade.desk import ANN, BO, FIVE, FOUR, PAIR, gradebook
from tests.teacher.grade.handins import run, write, zipped
from tests.teacher.grade.stored import FOOD
from tests.teacher.grade.test_rosters import GERMAN, MOODLE, moodle_row
from tests.wording import says

LATE = {
    "leeann_LATE_41_901_a.ipynb": FIVE,
    "parkbo_LATE_42_902_a.ipynb": FIVE,
    "cy_43_903_a.ipynb": FIVE,
}


def test_canvas_says_only_who_was_late(desk):
    rule = '[late]\npercent = 20\n[late.extensions]\n"Bo Park" = 2\nNobody = 1'
    output = desk.grade(LATE, gradebook(ANN, BO), *desk.settings(rule))
    assert desk.marks() == ["4", "5"]
    assert says(output, "late_but_excused", names="parkbo (42)")
    assert says(output, "unused_extensions", names="Nobody")
    assert says(desk.feedback("leeann"), "late_penalty", percent=20, points=1)

    daily = desk.settings("[late]\npercent_a_day = 10\nmost_percent = 30")
    assert says(desk.grade(LATE, None, *daily), "late_by_unknown_days")
    assert desk.points() == ["5", "", ""]
    desk.type_in("lee", "total", days_late="9")
    desk.type_in("park", "total", days_late="0")
    desk.grade(LATE, None, *daily)
    assert desk.points() == ["5", "3.5", "5"]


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
    desk.grade(files, None, *desk.settings(rule))
    assert desk.points() == ["5", "4.5", "3.5", "4.5", "5"]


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
    desk.grade(files, [MOODLE, *rows], *desk.settings(f"[late]\npercent_a_day = 10\n{due}"))
    assert desk.marks("Grade") == marks
    assert says(desk.marks("Feedback comments")[1], "total_was_adjusted")


def test_a_files_own_time_counts_only_if_the_settings_say_so(desk):
    path = write(desk.folder / "in", {"ann/a.ipynb": FIVE}) / "ann/a.ipynb"
    os.utime(path, (moment := datetime(2027, 1, 17).timestamp(), moment))
    for more, total in [("", "5"), ("file_times = true", "4")]:
        rule = desk.settings(f"[late]\npercent = 20\ndue = '2027-01-15'\n{more}")
        output = run("grade", desk.folder / "in", "--out", desk.out, *rule).output
        assert (desk.points(), bool(says(output, "lateness_not_known"))) == ([total], not more)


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
    assert says(desk.refusal(PAIR, None, *desk.settings(text)), ODD_RULES[text])


DAILY = "graded = [3, 4]\n[late]\npercent_a_day = 10"
DUE = "[late]\npercent_a_day = 10\ndue = 2027-01-15 17:00:00"
TWO = {"ann/3.ipynb": FIVE, "ann/4.ipynb": FOOD}


@pytest.mark.parametrize(
    ("files", "total"),
    [
        ({"ann_41_1_a.ipynb": FIVE, "ann_LATE_41_2_b.ipynb": FOOD}, "8.2"),
        ({"ann_LATE_41_1_a.ipynb": FIVE, "ann_LATE_41_2_b.ipynb": FOOD}, "7.2"),
        ({"ann/snake-submission.zip": zipped({"3.ipynb": FIVE, "4.ipynb": FOOD})}, "7.2"),
        (TWO, ""),
    ],
    ids=["one is late", "both are", "one hand-in", "either may be"],
)
def test_days_in_the_totals_row_are_only_for_what_was_not_on_time(desk, files, total):
    desk.grade(files, None, *desk.settings(DAILY))
    desk.type_in("ann", "total", days_late="2")
    assert bool(says(desk.grade(files), "days_for_which_lesson")) == (not total)
    assert desk.points() == [total]


def test_days_in_an_exercises_row_are_for_its_lesson_and_that_hand_in(desk):
    desk.grade(TWO, None, *desk.settings(DAILY))
    desk.type_in("ann", "renumber", days_late="2")
    desk.type_in("ann", "total", days_late="0")
    assert not says(desk.grade(TWO), "lateness_not_known")
    assert desk.points() == ["8"]
    assert says(desk.grade(TWO | {"ann/3.ipynb": FOUR}), "changed_answers", count=2)
    desk.type_in("ann", "crawl", days_late="1")
    assert says(desk.grade(TWO), "days_for_which_lesson")


def one_student(desk, header, status, time, *more):
    row = moodle_row("Bo", 2)
    row[3], row[7] = status, time
    sheet = [[*header, *["Due date"] * len(more)], [*row, *more]]
    return desk.grade({"Bo_2_assignsubmission_file/a.ipynb": FIVE}, sheet, *desk.settings(DUE))


@pytest.mark.parametrize(
    ("own_date", "status", "total"),
    [
        ("Friday, 22 January 2027, 5:00 PM", "Submitted for grading", "5"),
        ("Wednesday, 20 January 2027, 5:00 PM", "Submitted for grading - 16 hours late", "4.5"),
        ("", "Submitted for grading", "2"),
        ("-", "Submitted for grading", "2"),
        ("22/01/27", "Submitted for grading", "5"),
    ],
)
def test_moodles_own_due_date_outranks_the_classs(desk, own_date, status, total):
    one_student(desk, MOODLE, status, "Thursday, 21 January 2027, 9:00 AM", own_date)
    assert desk.points() == [total]


@pytest.mark.parametrize("header", [MOODLE, GERMAN])
@pytest.mark.parametrize(
    "status", ["Zur Bewertung abgegeben - 3 Tage zu spät", "已提交", "", "No submission"]
)
def test_a_status_that_cannot_be_read_is_never_on_time(desk, header, status):
    output = one_student(desk, header, status, "Montag, 18. Januar 2027, 17:00")
    assert says(output, "lateness_not_known", names="Bo (2)")


def test_a_remembered_worksheet_does_not_say_when_newer_work_came(desk):
    one_student(desk, MOODLE, "Submitted for grading", "Friday, 15 January 2027, 9:00 AM")
    again = {"Bo_2_assignsubmission_file/a.ipynb": FOUR}
    assert says(desk.grade(again), "newer_than_the_worksheet")
    assert desk.marks("Grade") == [""]
    desk.type_in("Bo", "total", days_late="1")
    desk.grade(again)
    assert desk.points() == ["3.6"]
