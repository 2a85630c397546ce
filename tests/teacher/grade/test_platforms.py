"""Each platform's own names for files and rows. A mark is on the right row, or on none."""

# ruff: noqa: E501

import pytest

from snake_lessons.teacher.grade.intake import downloads
from tests.cells import ROOT
from tests.teacher.grade.desk import ANN, BO, CY, FIVE, FOUR, PAIR, gradebook
from tests.teacher.grade.handins import rows_of, solved, zipped
from tests.teacher.grade.test_rosters import GERMAN, MOODLE, moodle_row
from tests.wording import says

PEOPLE = [("Ann Lee", 1, "Red"), ("Bo Park", 2, "Blue"), ("Cy Dunn", 3, "Red")]


def worksheet(header=MOODLE, group="Group"):
    rows = [header, *(moodle_row(name, number) for name, number, _ in PEOPLE)]
    groups = [group, *(each[2] for each in PEOPLE)]
    return (
        [[*row[:4], cell, *row[4:]] for row, cell in zip(rows, groups, strict=True)]
        if group
        else rows
    )


def moodle(*folders):
    return {
        f"{name}_assignsubmission_file/a.ipynb": work
        for name, work in zip(folders, (FIVE, FOUR, FIVE), strict=False)
    }


@pytest.mark.parametrize("roster", [worksheet(), worksheet(GERMAN, "Gruppe")], ids=["en", "de"])
@pytest.mark.parametrize(
    "folders", [("Red_2", "Blue_3"), ("Red-Ann Lee_1", "Blue-Bo Park_2", "Red-Cy Dunn_3")]
)
def test_each_member_of_a_moodle_group_gets_its_mark(desk, roster, folders):
    desk.grade(moodle(*folders), roster)
    assert desk.marks(roster[0][5]) == ["12.5", "10", "12.5"]


@pytest.mark.parametrize("roster", [worksheet(), worksheet(group="")], ids=["other groups", "none"])
def test_a_groups_id_is_never_taken_for_a_persons(desk, roster):
    assert says(desk.grade(moodle("Green_2", "Gold_3"), roster), "group_not_found")
    assert desk.marks("Grade") == ["", "", ""]


def test_an_id_with_somebody_elses_name_gets_no_mark(desk):
    output = desk.grade(
        {"leeann_42_901_a.ipynb": FIVE, "dunncy_43_902_a.ipynb": FOUR}, gradebook(ANN, BO, CY)
    )
    assert says(output, "id_against_name")
    assert desk.marks() == ["", "", "4"]


@pytest.mark.parametrize("file", ["03_movement.ipynb", "a.ipynb"])
def test_a_canvas_groups_number_is_no_id(desk, file):
    files = {f"team_1_41_901_{file}": FIVE, f"team_2_LATE_42_902_{file}": FOUR}
    output = desk.grade(files, gradebook(ANN, BO, CY))
    assert desk.marks() == ["5", "4", ""]
    assert says(output, "named_otherwise", count=2)


def test_a_name_with_two_ids_on_the_roster_gets_no_mark(desk):
    assert says(desk.grade({"team_43_41_901_a.ipynb": FIVE}, gradebook(ANN, CY)), "two_readings")
    assert desk.marks() == ["", ""]


def test_anonymous_work_goes_on_no_row(desk):
    files = {"anon_12345_41_a.ipynb": FIVE, "LATE_anon_aB3xZ_42_a.ipynb": FOUR}
    output = desk.grade(files, gradebook(ANN, BO, ("Roe, Ed", 12345)))
    assert says(output, "anonymous_download", count=2)
    assert (desk.marks(), sorted(desk.totals().values())) == (["", "", ""], ["4", "5"])


@pytest.mark.parametrize(
    ("name", "earlier", "later", "other"),
    [
        ("a.zip", *(f"{who} - {time}/a.ipynb" for who, time in [("7-55 - Ann Lee", "Dec 1, 2026 126 AM"), ("7-55 - Ann Lee", "Dec 1, 2026 1206 PM"), ("8-55 - Bo Park", "Dec 1, 2026 1004 AM")])),
        ("a.zip", *(f"{who} - {time} - a.ipynb" for who, time in [("7-55 - Ann Lee", "30 November, 2026 1159 PM"), ("7-55 - Ann Lee", "1 December, 2026 926 AM"), ("8-55 - Bo Park", "1 December, 2026 926 AM")])),
        *(("a.zip", *(f"Lab 3_{user}_{word}_2026-12-0{day}-10-00-00_a.ipynb" for user, day in [("user41", 1), ("user41", 2), ("user42", 1)])) for word in ("poging", "intento", "尝试")),
        ("Lab-20261202T090000Z-001.zip", "Lab/Ann Lee - 03_movement.ipynb", "Lab/Ann Lee - 03_movement(1).ipynb", "Lab/Bo Park - 03_movement.ipynb"),
    ],
)  # fmt: skip
def test_other_platforms_give_each_student_their_latest_attempt(desk, name, earlier, later, other):
    desk.grade({later: FIVE, earlier: FOUR, other: FOUR}, gradebook(ANN, BO), name=name)
    assert (desk.marks(), len(desk.totals())) == (["5", "4"], 2)


def test_attempts_in_an_unknown_order_give_no_total(desk):
    files = {
        f"7-55 - Ann Lee - {day} 2026 10h00/a.ipynb": work
        for day, work in [("30 nov.", FOUR), ("1 déc.", FIVE)]
    }
    assert says(desk.grade(files), "order_not_known")
    assert desk.totals() == {"Ann Lee (7)": ""}


@pytest.mark.parametrize("names", [("Lee~Ann~a.ipynb", "Park~Bo~a.ipynb"), ("Ann Lee/a.ipynb", "Bo Park/a.ipynb"), ("2026001.ipynb", "2026002.ipynb")])  # fmt: skip
def test_a_layout_that_is_not_known_is_never_one_students_mark(desk, names):
    files = {f"Section A/{name}": work for name, work in zip(names, (FIVE, FOUR), strict=True)}
    assert says(desk.grade(files), "layout_not_known", count=2)
    assert desk.totals() == {"Section A": ""}


def test_drive_files_with_no_names_stay_apart(desk):
    files = {"Lab/03_movement.ipynb": FIVE, "Lab/03_movement(1).ipynb": FOUR}
    assert says(desk.grade(files, name="Lab-20261202T090000Z-1-001.zip"), "unnamed_from_drive")
    assert sorted(desk.totals().values()) == ["4", "5"]


@pytest.mark.parametrize(
    ("columns", "cells"),
    [
        (("Lab 3 (7)", "Final exam (8)"), ("N/A", "")),
        (("Snake 1 (7)", "Snake 2 (8)"), ("2", "")),
        (("Snake 10 (8)", "Snake 1 (7)"), ("", "")),
    ],
)
def test_an_empty_column_is_no_evidence(desk, columns, cells):
    roster = gradebook(ANN, BO, (*CY, *cells), columns=columns)
    assert says(desk.refusal(PAIR, roster), "which_column")
    wanted = next(name for name in columns if name.endswith("(7)"))
    desk.grade(PAIR, roster, "--assignment", wanted[:-4])
    assert [desk.marks(name)[:2] for name in columns] == [
        ["5", "4"] if name == wanted else ["", ""] for name in columns
    ]


def test_every_cell_that_is_not_filled_comes_back_as_it_was(desk):
    notes = ["- see me", "=A1+1", " '@x ", '+2; "good"\nwork']
    people = [ANN, BO, CY, ("Estudiante de prueba", 99)]
    roster = gradebook(
        *((*each, note) for each, note in zip(people, notes, strict=True)), columns=["Notes"]
    )
    roster[-1][2:4] = ["", "ab12" * 10]
    output = desk.grade(PAIR, roster)
    assert says(output, "missing_students", count=1, names="Dunn, Cy (43)")
    rows = rows_of(desk.out / "upload.csv")
    assert list(rows[0])[4:] == ["Section", "Notes", "Snake", "Final Score"]
    assert [row.pop("Snake") for row in rows] == ["5", "5", "4", "", ""]
    assert [list(row.values()) for row in rows] == roster[1:]


def test_a_mark_that_is_replaced_or_left_is_listed(desk):
    output = desk.grade(PAIR, gradebook((*ANN, "N/A"), (*BO, "3")))
    assert desk.marks() == ["N/A", "4"]
    assert says(output, "left_alone", count=1)
    assert says(output, "replaced_marks", names="Park, Bo (42): 3 \u2192 4")


def test_canvas_gets_its_split_names_with_no_byte_order_mark(desk):
    rows = [["LastName", "FirstName", "ID", "Section", "Snake (7)"], ["Lee", "Ann", "41", "A", ""]]
    desk.grade(PAIR, rows)
    assert (desk.out / "upload.csv").read_bytes().startswith(b"LastName,")
    assert desk.marks() == ["5"]


def test_moodle_keeps_what_was_added_to_our_comment(desk):
    roster = worksheet(group="")
    roster[1][-1], roster[2][-1] = (
        "<p>Snake: 1 of 5 points. Look again at: crawl. See me.</p>",
        "Snake: fine",
    )
    assert says(desk.grade(moodle("Ann Lee_1", "Bo Park_2"), roster), "second_upload_to_moodle")
    assert desk.marks("Feedback comments") == [
        "<p>Snake: 5 of 5 points. See me.</p>",
        "Snake: fine",
        "",
    ]


@pytest.mark.parametrize(("allowance", "why"), [((10_000, 50), "zip_too_large"), ((2**30, 1), "zip_too_many")])  # fmt: skip
def test_a_download_past_a_limit_fails_and_changes_nothing(desk, monkeypatch, allowance, why):
    desk.grade()
    monkeypatch.setattr(downloads, "DOWNLOAD_ALLOWANCE", allowance)
    assert says(desk.refusal({"a.txt": "a" * 9000, "b.txt": "b" * 9000}), why)


def test_a_damaged_download_fails(desk):
    assert says(desk.refusal(zipped(PAIR)[:-50]), "download_not_opened")


@pytest.mark.parametrize("inside", [".venv/a", "env/Lib/a", "conda/lib/python3/site-packages"])
def test_an_environment_does_not_count_against_a_students_zip(desk, monkeypatch, inside):
    monkeypatch.setattr(downloads, "INNER_ALLOWANCE", (2**20, 10))
    files = {f"snake/{inside}/{number}.py": b"#" * 2**17 for number in range(20)}
    files |= {"snake/env/pyvenv.cfg": "", "snake/03_movement.ipynb": FIVE}
    desk.grade({"leeann_41_901_snake.zip": zipped(files)})
    assert desk.totals() == {"leeann (41)": "5"}


def test_the_solutions_in_a_zipped_clone_earn_nothing(desk):
    solutions = (ROOT / "solutions/03_movement.ipynb").read_bytes()
    clone = {"my-snake/03_movement.ipynb": FOUR, "solutions/03_movement.ipynb": solutions}
    clone |= {"pyproject.toml": "", "tests/first_release/files.zip": zipped({"z9.ipynb": FIVE})}
    desk.grade({"leeann_41_901_a.zip": zipped({f"snake/{name}": clone[name] for name in clone})})
    assert desk.totals() == {"leeann (41)": "4"}


@pytest.mark.parametrize("most", ["1,000.00", "1.000,00", "1\u00a0000,00", "1,000", "lots"])
def test_a_maximum_in_thousands_is_read_or_refused(desk, most):
    roster = gradebook(ANN, BO)
    roster[1][5] = most
    if "00.00" in most or "00,00" in most:
        desk.grade(PAIR, roster)
        assert desk.marks() == ["1000", "800"]
    else:
        assert says(desk.refusal(PAIR, roster), "maximum_unclear")


@pytest.mark.parametrize(
    ("folder", "people", "marks"),
    [
        ("सोनू शर्मा", ["शर्मा, सोनी", "शर्मा, सोनू"], ["", "5"]),
        ("ゴトウ ケン", ["コトウ, ケン"], [""]),
        ("Nguyễn Thủy", ["Nguyễn, Thúy"], [""]),
        ("Nguyen Thuy", ["Nguyễn, Thúy"], ["5"]),
        ("An Lê", ["Le, An", "Lê, An"], ["", "5"]),
        ("An Le", ["Le, An", "Lê, An"], ["", ""]),
        ("José Sá", ["Sa, Jose"], ["5"]),
    ],
)
def test_accents_may_be_left_out_but_not_changed(desk, folder, people, marks):
    desk.grade({f"{folder}/a.ipynb": FIVE}, gradebook(*zip(people, (41, 42), strict=False)))
    assert desk.marks() == marks


@pytest.mark.parametrize(("other", "marks"), [("park", ["5", ""]), ("lee", ["", ""])])
def test_a_blackboard_login_may_hold_an_underscore(desk, other, marks):
    roster = gradebook(ANN, BO)
    roster[2][3], roster[3][3] = "j_lee", other
    desk.grade({"Snake_j_lee_attempt_2026-12-01-10-00-00_a.ipynb": FIVE}, roster)
    assert desk.marks() == marks


@pytest.mark.parametrize(("one", "other"), [("Group 1.1", "Group 11"), ("C++", "C#"), ("🐍", "🐢")])
def test_groups_may_differ_only_in_signs(desk, one, other):
    roster = worksheet()
    roster[1][4], roster[2][4] = one, other
    desk.grade(moodle(f"{one}_2", f"{other}_3"), roster)
    assert desk.marks("Grade") == ["12.5", "10", ""]


@pytest.mark.parametrize(
    "names",
    [
        ("Section A/Ann Lee/a.ipynb", "Section B/Bo Park/a.ipynb"),
        ("Jo/user41.ipynb", "Jo/user42.ipynb"),
        ("Jo/leeann_41_901_a.ipynb", "Max/parkbo_42_902_a.ipynb"),
    ],
)
def test_a_roster_finds_the_people_in_a_sections_folder(desk, names):
    desk.grade(dict(zip(names, (FIVE, FOUR), strict=True)), gradebook(ANN, BO))
    assert (desk.marks(), len(desk.totals())) == (["5", "4"], 2)


def test_a_friends_notebook_under_a_nickname_is_not_the_friends(desk):
    desk.grade({"annie/Bo Park.ipynb": FIVE, "Bo Park/a.ipynb": FOUR}, gradebook(ANN, BO))
    assert desk.marks() == ["", "4"]


def test_a_folder_of_late_work_is_no_student(desk):
    files = {f"{name}/a.ipynb": FIVE for name in ("ann", "bo", "late/Cy Dunn")}
    assert says(desk.grade(files | {"late/Di Ng/a.ipynb": solved("04_food")}), "layout_not_known")
    assert desk.totals() == {"ann": "5", "bo": "5", "late": ""}
