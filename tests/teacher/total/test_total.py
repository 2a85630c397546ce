"""Adding up the results folders of a term."""

import pytest

from tests.teacher.grade.desk import ANN, BO, CY, PAIR, Desk, gradebook
from tests.teacher.grade.handins import rows_of, run, write
from tests.teacher.grade.stored import FIVE, FOOD, FOUR, THREE, UNCHECKED
from tests.teacher.grade.test_rosters import MOODLE, moodle_row, saved
from tests.wording import says


@pytest.fixture
def week(tmp_path, checked, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def graded(name, *arguments):
        desk = Desk(tmp_path)
        desk.out = tmp_path / name
        desk.grade(*arguments)
        return desk

    return graded


def total(tmp_path, *arguments):
    result = run("total", *arguments, "--out", "term.csv")
    assert result.exit_code == 0, result.output
    rows = rows_of(tmp_path / "term.csv")
    return {row["student"]: list(row.values())[1:-2] for row in rows}, result.output


def test_weights_a_roster_and_whoever_has_no_total(week, tmp_path):
    week("one", PAIR | {"dunncy_43_903_a.ipynb": UNCHECKED, "ed_45_905_a.ipynb": FIVE})
    two = week("two", {"leeann_41_911_a.ipynb": FOOD, "dunncy_43_913_a.ipynb": FOOD})
    two.type_in("lee", "total", points="3")
    before = two.contents()
    assert total(tmp_path, "one", "two")[0]["leeann (41)"] == ["5", "3", "8"]
    write(tmp_path, {"all.csv": saved(gradebook(ANN, BO, CY, ("Wu, Di", 44)))})
    rows, output = total(tmp_path, "one", "two", "--weights", "60%, 40", "--roster", "all.csv")
    assert rows == {
        "Dunn, Cy (43)": ["", "4", ""],
        "ed (45)": ["5", "", "60"],
        "Lee, Ann (41)": ["5", "3", "90"],
        "Park, Bo (42)": ["4", "", "48"],
    }
    upload = rows_of(tmp_path / "term (upload).csv")
    assert [row["Snake (7)"] for row in upload[1:]] == ["4.5", "2.4", "", ""]
    assert says(output, "term_no_total", folder="one", names="Dunn, Cy (43)")
    assert says(output, "term_absent", folder="two", names="ed (45); Park, Bo (42)")
    assert says(output, "term_not_on_the_roster", names="ed (45)")
    assert says(output, "missing_students", names="Wu, Di (44)")
    assert two.contents() == before


def moodle(*people):
    """Each is a name, an id for this assignment, an address and their work."""
    files = {f"{name}_{n}_assignsubmission_file/a.ipynb": work for name, n, _, work in people}
    rows = [moodle_row(name, number) for name, number, _, _ in people]
    for row, (*_, address, _) in zip(rows, people, strict=True):
        row[2] = address
    return files, [MOODLE, *rows]


def test_moodles_ids_are_an_assignments_own_so_addresses_decide(week, tmp_path):
    first = moodle(("Li Wei", 1, "a@x", FIVE), ("Li Wei", 2, "b@x", FOUR), ("Bo", 3, "c@x", FIVE))
    second = moodle(("Bo", 1, "c@x", FOUR), ("Li Wei", 2, "a@x", THREE), ("Li Wei", 3, "b@x", FIVE))
    week("a/results", *first)
    week("b/results", *second)
    rows, _ = total(tmp_path, "a/results", "b/results")
    assert {name: cells[-1] for name, cells in rows.items()} == {
        "Bo (c@x)": "9",
        "Li Wei (a@x)": "8",
        "Li Wei (b@x)": "9",
    }
    week("no roster", second[0])
    for folders in (["a/results", "no roster"], ["no roster", "a/results"]):
        rows, output = total(tmp_path, *folders)
        assert [name for name, cells in rows.items() if cells[-1]] == ["Bo (c@x)"]
        assert says(output, "term_unclear", folder="no roster")


def test_a_name_is_matched_in_either_order_but_not_with_other_accents(week, tmp_path):
    files = PAIR | {"lethuy_43_903_a.ipynb": FIVE}
    week("one", files, gradebook(ANN, BO, ("Le, Thủy", 43)))
    week("two", {"ann lee/a.ipynb": FOUR, "Thúy Le/a.ipynb": FOUR, "Park Bo/a.ipynb": THREE})
    assert total(tmp_path, "one", "two")[0] == {
        "Le, Thủy (43)": ["5", "", "5"],
        "Lee, Ann (41)": ["5", "4", "9"],
        "Park, Bo (42)": ["4", "3", "7"],
        "Thúy Le": ["", "4", "4"],
    }


def test_folders_that_are_named_by_a_login_or_an_id_are_found_on_the_roster(week, tmp_path):
    week("one", {"user41/a.ipynb": FIVE, "42/a.ipynb": FOUR})
    week("two", PAIR)
    write(tmp_path, {"all.csv": saved(gradebook(ANN, BO))})
    rows, _ = total(tmp_path, "one", "two", "--roster", "all.csv")
    assert rows == {"Lee, Ann (41)": ["5", "5", "10"], "Park, Bo (42)": ["4", "4", "8"]}


def test_two_platforms_may_have_two_addresses_for_one_student(week, tmp_path):
    roster = gradebook(ANN, BO)
    roster[2][3], roster[3][3] = "al41@x", "bo@x"
    week("canvas", PAIR, roster)
    week("moodle", *moodle(("Ann Lee", 1, "ann.lee@x", FOUR), ("Robert Park", 2, "bo@x", FOUR)))
    rows, _ = total(tmp_path, "canvas", "moodle")
    assert rows == {"Lee, Ann (41)": ["5", "4", "9"], "Park, Bo (42)": ["4", "4", "8"]}


def test_what_cannot_be_added_up_is_refused(week, tmp_path):
    week("one", PAIR, gradebook(ANN, BO))
    week("open", PAIR | {"leeann_41_911_b.ipynb": FOOD})
    roster = (tmp_path / "roster.csv").read_bytes()
    for arguments, kind in [
        (["one", "nowhere"], "no_record"),
        (["one", "./one/"], "folder_twice"),
        (["one", "open"], "folder_not_settled"),
        (["one", "--weights", "0,5"], "odd_weights"),
        (["one", "--weights", "-1"], "odd_weights"),
        (["one", "--roster", "roster.csv", "--out", "roster.csv"], "out_is_needed"),
        (["one", "--out", "one/review.csv"], "out_is_needed"),
    ]:
        result = run("total", "--out", "term.csv", *arguments)
        assert result.exit_code == 1 and says(result.output, kind)
    assert not (tmp_path / "term.csv").exists() and (tmp_path / "roster.csv").read_bytes() == roster
