"""Adjustments, credit for a mistake, other markers' sheets, and old copies."""

import shutil
from dataclasses import replace

import pytest

from snake_lessons.locale import sentences
from snake_lessons.teacher.grade import grader
from tests.teacher.grade.desk import FOUR, PAIR, edit, row_of, type_in
from tests.teacher.grade.handins import rows_of, run, write
from tests.teacher.grade.stored import OTHER_FOUR, THREE, verdicts_on
from tests.wording import says


def test_an_adjustment_follows_a_regrade(desk):
    desk.grade()
    desk.type_in("park", "total", add_points="\u22121,5")
    desk.type_in("lee", "crawl", add_points="+0.5")
    desk.grade()
    assert desk.points() == ["5.5", "2.5"]
    desk.grade(PAIR, None, *desk.settings("[points]\ndefault = 2"))
    assert desk.points() == ["10.5", "6.5"]
    assert says(desk.feedback("park"), "points_added", points="-1.5")
    desk.type_in("park", "total", add_points="a bit")
    assert says(desk.refusal(), "odd_add_points")


def test_credit_is_given_once_for_all_who_made_a_mistake(desk):
    files = {"ann.ipynb": FOUR, "bo.ipynb": THREE, "cy.ipynb": OTHER_FOUR, "di.ipynb": FOUR}
    desk.grade(files)
    rows = rows_of(desk.out / "mistakes.csv")
    assert [says(row["answer"], "made_this_mistake")[0]["count"] for row in rows] == ["3", "1"]
    desk.edit(lambda rows: rows[0].update(points="0.5", comment="Up is minus."), "mistakes.csv")
    desk.type_in("di", "next_position", points="0.25", comment="As last week.")
    desk.grade(files | {"ed.ipynb": FOUR})
    assert desk.points() == ["4.5", "3.5", "4", "4.25", "4.5"]
    assert "Up is minus.\nAs last week." in desk.feedback("di")
    assert says(desk.grade({"cy.ipynb": OTHER_FOUR}), "unused_credit")
    desk.grade(files)
    assert desk.points() == ["4.5", "3.5", "4", "4.25"]
    desk.edit(lambda rows: rows[0].update(points=""), "mistakes.csv")
    desk.grade(files)
    assert desk.points() == ["4", "3", "4", "4.25"]


def test_credit_survives_a_seed_that_finds_another_failing_case(desk, monkeypatch):
    def by_seed(works, setup):
        marked = verdicts_on(works)
        for answer in (each.answers["next_position"] for each in marked):
            answer.verdict = replace(answer.verdict, mistake="", call=f"case({setup.seed})")
        return marked

    monkeypatch.setattr(grader, "mark_all", by_seed)
    desk.grade({"ann.ipynb": FOUR})
    desk.edit(lambda rows: rows[0].update(points="0.5"), "mistakes.csv")
    for seed in (2, 3, 1):
        output = desk.grade({"ann.ipynb": FOUR, "bo.ipynb": THREE}, None, "--seed", seed)
        assert (desk.points(), says(output, "unused_credit")) == (["4.5", "3.5"], [])
    desk.edit(lambda rows: rows[0].update(add_points="1"), "mistakes.csv")
    assert says(desk.refusal({"ann.ipynb": FOUR}), "not_for_a_mistake")


def test_verdicts_in_another_versions_words_ask_for_a_run(desk, monkeypatch):
    desk.grade({"ann.ipynb": FOUR})
    desk.edit(lambda rows: rows[0].update(points="0.5"), "mistakes.csv")
    with monkeypatch.context() as patch:
        patch.delitem(sentences(), "up_adds_to_y")
        result = run("total", desk.out, "--out", desk.out.parent / "term.csv")
    assert says(result.output, "checked_by_another_version")
    desk.grade({"ann.ipynb": FOUR})
    assert desk.points() == ["4.5"]


FIRST = [
    ("lee", "crawl", {"points": "0.5"}),
    ("park", "crawl", {"points": "0", "comment": "Slow."}),
]
SECOND = [
    ("lee", "renumber", {"points": "0"}),
    ("park", "crawl", {"points": "2", "comment": "Neat."}),
]


def merging(desk, *paths):
    return desk.grade(PAIR, None, *(word for path in paths for word in ("--merge", path)))


@pytest.mark.parametrize("is_saved_over", [False, True])
def test_two_markers_are_merged_and_a_conflict_is_named(desk, is_saved_over):
    desk.grade()
    copies = [desk.copy("maria.csv", *FIRST), desk.copy("tom.csv", *SECOND)]
    for copy in copies if is_saved_over else []:
        shutil.copy(copy, desk.out / "review.csv")
        desk.grade()
    copies = [] if is_saved_over else copies
    assert says(merging(desk, *copies), "markers_conflict", row="parkbo (42), crawl, points")
    assert desk.points() == ["3.5", ""]
    row = desk.row("park", "crawl")
    assert (row["points"], row["comment"]) == ("0 or 2?", "Slow. / Neat.")
    desk.type_in("park", "crawl", points="1.0")
    desk.type_in("lee", "crawl", points="")
    for _ in range(2):
        assert not says(merging(desk, *copies), "markers_conflict")
        assert desk.points() == ["4", "4"]


@pytest.mark.parametrize("takes_a_fresh_copy", [False, True])
def test_a_marker_can_change_and_withdraw_what_they_gave(desk, takes_a_fresh_copy):
    desk.grade()
    desk.type_in("lee", "renumber", points="0.75")
    desk.grade()
    exercises = ["crawl", "renumber", "is_blocked", "move_snake"]
    path = desk.copy("maria.csv", *[("lee", each, {"points": "0"}) for each in exercises])
    merging(desk, path)
    assert desk.points() == ["1", "4"]
    path = desk.copy("maria.csv") if takes_a_fresh_copy else path
    type_in(path, "lee", "crawl", points="0.5")
    type_in(path, "lee", "is_blocked", points="")
    edit(path, lambda rows: rows.remove(row_of(rows, "lee", "renumber")))
    assert says(merging(desk, path), "entries_withdrawn")
    assert desk.points() == ["3.25", "4"]  # the teacher's 0.75 is back


def test_a_copy_does_not_bring_back_what_the_teacher_has_cleared(desk):
    desk.grade()
    desk.type_in("lee", "total", points="0")
    path = desk.copy("maria.csv", ("park", "total", {"points": "2.5"}))
    desk.grade()
    desk.type_in("lee", "total", points="")
    merging(desk, path)
    assert desk.points() == ["5", "2.5"]
    desk.type_in("park", "total", points="")
    type_in(path, "park", "total", points="2,50")  # as another spreadsheet saves it
    merging(desk, path)
    assert desk.points() == ["5", "4"]


def test_a_markers_own_list_needs_only_names_and_points(desk):
    desk.grade()
    path = write(desk.folder, {"a.csv": "Student;Exercise;Points\nparkbo (42);total;2,5"}) / "a.csv"
    merging(desk, path)
    assert desk.points() == ["5", "2.5"]


def test_what_cannot_be_merged_stops_the_run(desk):
    desk.grade()
    twins = [word for each in "ab" for word in ("--merge", desk.copy(f"{each}/review.csv"))]
    assert says(desk.refusal(PAIR, None, *twins), "markers_of_one_name")
    assert says(desk.refusal(PAIR, None, "--merge", desk.folder / "no.csv"), "sheet_unreadable")
    assert says(
        desk.refusal(PAIR, None, "--merge", desk.out / "files.csv"), "review_header_missing"
    )


def test_a_stray_sheet_is_named_and_not_read(desk):
    desk.grade()
    names = ["marks (conflicted copy).db", "review-1.csv", "review.xlsx", "scores preview.csv"]
    for name in [*names, "~$review.xlsx"]:
        desk.copy(f"out/{name}", *FIRST)
    assert says(desk.grade(), "stray_sheets", names="; ".join(names))
    assert desk.points() == ["5", "4"]
    merging(desk, desk.out / "review-1.csv")
    assert says(desk.grade(), "stray_sheets", count=3)
    type_in(desk.out / "review-1.csv", "lee", "crawl", points="0")
    assert says(desk.grade(), "stray_sheets", count=4)


def test_an_old_copy_undoes_nothing_and_its_own_change_counts(desk):
    desk.grade()
    desk.type_in("lee", "crawl", points="0.5")
    desk.type_in("lee", "renumber", points="0.5")
    desk.grade()
    old = desk.copy("old.csv", ("lee", "renumber", {"points": "0"}))
    desk.type_in("lee", "crawl", points="0.25")
    desk.grade()
    shutil.copy(old, desk.out / "review.csv")
    assert says(desk.grade(), "entries_put_back", names="leeann (41), crawl")
    assert desk.points()[0] == "3.25"


@pytest.mark.parametrize("is_the_record_lost", [False, True])
def test_a_sheet_of_another_record_goes_by_its_names(desk, is_the_record_lost):
    desk.grade()
    desk.type_in("lee", "crawl", points="0.5")
    desk.grade()
    theirs = desk.copy("theirs.csv")
    if is_the_record_lost:
        (desk.out / "marks.db").unlink()
        assert not says(desk.grade(), "stray_sheets")
    else:
        shutil.rmtree(desk.out)
        merging(desk, theirs)
    assert desk.points() == ["4.5", "4"]
    assert not says(desk.grade(), "changed_answers")
    assert says(desk.grade(PAIR | {"leeann_41_903_a.ipynb": THREE}), "changed_answers", count=1)
