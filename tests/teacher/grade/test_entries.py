"""An entry goes to its own student, wherever it was typed and whatever changes around it."""

import pytest

from tests.teacher.grade.desk import ANN, BO, FIVE, FOUR, PAIR, edit, gradebook, row_of
from tests.teacher.grade.handins import rows_of, write
from tests.teacher.grade.stored import FOOD, OTHER_FOUR
from tests.wording import says

BOS = "parkbo (42)"


@pytest.fixture
def graded(desk):
    desk.grade()
    return desk


def test_entries_follow_an_id_to_a_new_name(graded):
    graded.type_in("park", "next_position", points="0.5")
    graded.type_in("lee", "total", points="2")
    renamed = {"kimann_41_901_a.ipynb": FIVE, "quinnbo_42_902_a.ipynb": FOUR}
    for _ in range(2):
        assert not says(graded.grade(renamed), "unused_entries")
    assert graded.totals() == {"kimann (41)": "2", "quinnbo (42)": "4.5"}


def test_an_entry_follows_a_folder_that_the_roster_joins_to_a_student(desk):
    desk.grade({"Bo Park.ipynb": FOUR, "leeann_41_901_a.ipynb": FIVE})
    desk.type_in("Park", "next_position", points="0.5")
    desk.grade(PAIR | {"Bo Park.ipynb": FOUR}, gradebook(ANN, BO))
    assert desk.marks() == ["5", "4.5"]


def test_a_namesake_with_another_id_gets_nothing(graded):
    graded.type_in("park", "next_position", points="1")
    assert says(graded.grade({"parkbo_77_902_a.ipynb": FOUR}), "unused_entries", count=1)
    assert graded.totals() == {"parkbo (77)": "4"}


def test_a_total_for_other_lessons_holds_the_mark_until_a_new_one_is_entered(graded):
    graded.type_in("park", "total", points="4.5")
    more = PAIR | {"leeann_41_903_b.ipynb": FOOD}
    for _ in range(2):
        output = graded.grade(more, gradebook(ANN, BO), "--lesson", 3, "--lesson", 4)
        assert says(output, "total_for_other_lessons", before="03_movement")
        assert graded.marks() == ["5", ""]
    graded.type_in("park", "total", points="6")
    graded.grade(more)
    assert graded.totals()[BOS] == "6"
    graded.grade(more, None, "--lesson", 3)
    assert graded.totals()[BOS] == "4.5"


def test_an_exercises_entry_outlasts_a_change_of_lessons(graded):
    graded.type_in("park", "next_position", points="0.5")
    more = PAIR | {"leeann_41_903_b.ipynb": FOOD}
    graded.grade(more, None, "--lesson", 4)
    graded.grade(more, None, "--lesson", 3)
    assert graded.totals()[BOS] == "4.5"


@pytest.mark.parametrize("name", ["leeann (41)", "Cy Dunn", "dunncy (43)"])
def test_a_name_that_is_not_its_keys_stops_the_run(graded, name):
    graded.type_in("park", "next_position", points="1", student=name)
    assert says(graded.refusal(), "key_is_anothers", student=name)


def test_a_sort_that_left_the_keys_behind_is_cured_by_clearing_them(graded):
    def sort_and_type(rows):
        keys = [row["key"] for row in rows]
        rows.sort(key=lambda row: row["exercise"])
        for row, key in zip(rows, keys, strict=True):
            row["key"] = key
        row_of(rows, "park", "next_position")["points"] = "0.5"

    graded.edit(sort_and_type)
    assert says(graded.refusal(), "key_is_anothers")
    graded.edit(lambda rows: [row.update(key="", automatic="") for row in rows])
    graded.grade()
    assert graded.totals() == {"leeann (41)": "5", BOS: "4.5"}


@pytest.mark.parametrize(
    ("name", "saved_as"),
    [("007", "7"), ("吴波", "??"), ("José", "Jos\ufffd"), ("202612345678", "2.02612E+11")],
)
def test_a_name_that_a_spreadsheet_changed_is_known_by_its_key(desk, name, saved_as):
    files = {f"{name}/a.ipynb": FOUR, "李娜/a.ipynb": FOUR}
    desk.grade(files)
    desk.type_in(name, "next_position", points="1", student=saved_as)
    desk.grade(files)
    assert desk.totals() == {name: "5", "李娜": "4"}


@pytest.mark.parametrize(("exercise", "total"), [("next_position", "4.5"), ("total", "0.5")])
def test_points_under_automatic_count_and_move(graded, exercise, total):
    graded.type_in("park", exercise, automatic="0,5")
    for _ in range(2):
        graded.grade()
        assert graded.totals() == {"leeann (41)": "5", BOS: total}
        assert graded.row("park", exercise)["points"] == "0,5"


def test_after_a_resubmission_both_are_told_what_was_for_the_earlier_work(graded):
    graded.type_in("park", "next_position", points="0.5", comment="Up is minus.")
    graded.grade()
    again = PAIR | {"parkbo_42_903_a.ipynb": OTHER_FOUR}
    for cells, kind in [
        ({}, "both_for_earlier_work"),
        ({"points": "0.25"}, "comment_for_earlier_work"),
    ]:
        graded.type_in("park", "next_position", **cells)
        assert says(graded.grade(again), "changed_answers", names=f"{BOS}, next_position")
        assert says(graded.feedback("park"), kind)
    graded.type_in("park", "next_position", flag="")
    assert not says(graded.grade(again), "changed_answers")
    assert ("earlier work" in graded.feedback("park"), graded.totals()[BOS]) == (False, "4.25")


def test_a_misread_sheet_is_read_again_and_lost_letters_are_no_edit(graded):
    graded.type_in("lee", "total", comment="很好")
    graded.grade()
    edit(
        graded.out / "review.csv",
        lambda rows: row_of(rows, "park", "total").update(comment="Très bien"),
        "cp1252",
    )
    graded.grade(PAIR, None, "--encoding", "cp1251")
    assert graded.row("park", "total")["comment"] != "Très bien"
    assert says(graded.grade(PAIR, None, "--encoding", "cp1252"), "entries_read_again", count=1)
    assert [graded.row(who, "total")["comment"] for who in ("lee", "park")] == ["很好", "Très bien"]


def test_a_stale_sheets_automatic_points_are_not_taken_for_typed(graded):
    stale = (graded.out / "review.csv").read_bytes()
    mended = PAIR | {"parkbo_42_903_a.ipynb": FIVE}
    graded.grade(mended)
    (graded.out / "review.csv").write_bytes(stale)
    graded.grade(mended)
    assert graded.totals()[BOS] == "5"


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        ({"automatic": "1", "points": "0.5"}, "two_points"),
        ({"automatic": "ok"}, "entry_not_a_number"),
        ({"max_points": "2"}, "maximum_typed_over"),
        ({"points": "1", "key": "v4-a-b"}, "review_too_new"),
    ],
)
def test_what_has_two_readings_stops_the_run(graded, cells, kind):
    graded.type_in("park", "next_position", **cells)
    assert says(graded.refusal(), kind)


@pytest.mark.parametrize("typed", ["1,250", "1.250", "1\uff0c250", "1。250", "'1,250", "+1,250"])
def test_points_that_may_be_thousands_stop_the_run_only_where_thousands_would_fit(desk, typed):
    options = PAIR, None, *desk.settings("[points]\nnext_position = 2000\ncrawl = 2\n")
    desk.grade(*options)
    desk.type_in("park", "crawl", points=typed)
    desk.grade(*options)
    assert desk.points() == ["2005", "4.25"]
    desk.type_in("park", "next_position", points=typed)
    assert says(desk.refusal(*options), "points_unclear", points=typed)


@pytest.mark.parametrize(("row", "column"), [("total", "points"), ("next_position", "add_points")])
def test_so_does_a_total_or_an_amount_to_take_off(desk, row, column):
    options = PAIR, None, *desk.settings("[points]\nnext_position = 2000\n")
    desk.grade(*options)
    desk.type_in("lee", row, **{column: "1,250" if row == "total" else "-1,250"})
    assert says(desk.refusal(*options), "points_unclear")


def test_a_note_under_flag_is_kept(graded):
    graded.type_in("park", "crawl", flag="ask Bo")
    for files in (PAIR, {"leeann_41_901_a.ipynb": FIVE}, PAIR):
        graded.grade(files)
    assert row_of(rows_of(graded.out / "review.csv"), "park", "crawl")["flag"] == "ask Bo"


def test_with_no_key_a_displaced_automatic_mark_is_never_taken_for_typed(graded):
    graded.type_in("park", "next_position", automatic="1", key="")
    assert says(graded.refusal(), "automatic_unclear", automatic="0")


def test_notes_on_a_row_of_their_own_are_kept(graded):
    notes = ["Bo has an extension", "Ann too"]
    graded.edit(lambda rows: rows.extend({"lesson": note} for note in notes))
    for _ in range(2):
        assert not says(graded.grade(), "unused_entries")
    rows = rows_of(graded.out / "review.csv")
    assert [row["lesson"] for row in rows[-2:]] == notes


def test_entries_out_of_another_maximum_are_named_and_a_total_waits(graded):
    graded.type_in("park", "total", points="3")
    graded.type_in("lee", "crawl", points="1")
    options = ["--course", write(graded.folder, {"a.toml": "points.default = 10"}) / "a.toml"]
    for _ in range(2):
        assert says(graded.grade(PAIR, None, *options), "outgrown_entries", count=2)
        assert graded.totals() == {"leeann (41)": "41", BOS: ""}
    graded.type_in("park", "total", points="30", flag="")
    graded.grade(PAIR, None, *options)
    assert graded.totals()[BOS] == "30"


def test_a_second_points_column_is_pointed_out(graded):
    graded.edit(lambda rows: rows[0].update(Points="2"))
    assert says(graded.grade(), "two_points_columns")


def test_an_entry_can_be_given_to_a_folder_that_was_renamed(desk):
    desk.grade({"bo/a.ipynb": FOUR})
    desk.type_in("bo", "next_position", points="1")
    assert says(desk.grade({"Park/a.ipynb": FOUR}), "unused_entries", count=1)
    desk.type_in("bo", "next_position", student="Park", key="")
    assert says(desk.grade({"Park/a.ipynb": FOUR}), "changed_totals", names="Park: 4 \u2192 5")
