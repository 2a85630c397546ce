"""One run after another, in one folder."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from snake_lessons.teacher.grade import grader
from snake_lessons.teacher.grade.record import database
from snake_lessons.teacher.grade.results import publisher, tables
from tests.cells import ROOT
from tests.teacher.grade.desk import ANN, BO, FIVE, FOUR, PAIR, gradebook
from tests.teacher.grade.handins import consent, write
from tests.teacher.grade.stored import THREE, UNCHECKED, from_the_grader, stored
from tests.teacher.release.courses import IMPORT, RIGHT, Course, function
from tests.wording import says


def test_only_what_is_new_is_checked(desk, checked, monkeypatch):
    def count(*arguments):
        checked.clear()
        desk.grade(*arguments)
        return len(checked)

    assert count() == 2
    desk.type_in("park", "crawl", points="0")
    assert (
        count(PAIR, gradebook(ANN, BO), "--language", "zh", *desk.settings("points.crawl = 2")) == 0
    )
    assert [count(PAIR | {"parkbo_42_903_a.ipynb": THREE}), count()] == [1, 0]
    assert [count(PAIR, None, "--seed", seed) for seed in (2, 1)] == [2, 0]
    monkeypatch.setattr(grader, "kit_fingerprint", lambda: "another")
    assert count() == 2


def test_what_could_not_be_checked_is_tried_again_until_a_person_marks_it(desk, checked):
    for _ in range(2):
        assert says(desk.grade({"ann.ipynb": UNCHECKED}), "unchecked_answers", count=1)
    desk.type_in("ann", "renumber", points="1")
    desk.grade({"ann.ipynb": UNCHECKED})
    assert (len(checked), desk.points()) == (2, ["5"])


def test_a_change_to_a_teachers_cases_is_checked_again(real_desk):
    totals = []
    for hidden in ("noon", "Eat"):
        solution = function("vowels(word)", "return sum(each in 'aeiou' for each in word.lower())")
        cases = IMPORT + f'exercise(vowels, [("noon",), ("sky",)], [("{hidden}s",)])'
        course = Course(real_desk.folder, words=[solution, cases, 'check("vowels")'])
        course.release()
        notebook = course.answered("words", vowels=RIGHT["vowels"])
        real_desk.grade({"ann.ipynb": notebook}, None, "--course", course.settings)
        totals += real_desk.points()
    assert totals == ["1", "0"]


def test_the_stored_verdicts_are_the_graders():
    assert json.loads(json.dumps(from_the_grader())) == stored()


@pytest.mark.parametrize("name", ["upload", "gradebook"])
def test_a_sheet_that_was_edited_is_kept(desk, name):
    desk.grade(PAIR, gradebook(ANN, BO))
    edited = (desk.out / f"{name}.csv").read_bytes().replace(b",4,", b",4.5,")
    (desk.out / f"{name}.csv").write_bytes(edited)
    assert says(desk.grade(PAIR, gradebook(ANN, BO)), "edited_sheet_kept", name=f"{name}.csv")
    assert not says(desk.grade(PAIR, gradebook(ANN, BO)), "edited_sheet_kept")
    assert (desk.out / f"{name} (edited).csv").read_bytes() == edited


def test_other_settings_or_another_kit_are_pointed_out(desk, monkeypatch):
    course = write(desk.folder, {"a.toml": "[points]\nnext_position = 3"}) / "a.toml"
    assert not says(desk.grade() + desk.grade(), "run_differs")
    output = desk.grade(PAIR, None, "--course", course)
    assert says(output, "other_points", name="next_position", before=1, now=3)
    assert says(output, "changed_totals", count=1, names="leeann (41): 5 \u2192 7")
    assert says(desk.grade(PAIR, None, "--lesson", 3, "--lesson", 4), "other_lessons")
    assert says(desk.grade(PAIR, None, "--seed", 2), "other_seed", before=1, now=2)
    monkeypatch.setattr(grader, "kit_fingerprint", lambda: "another")
    assert says(desk.grade(), "other_kit")


def with_pragma(path, pragma):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute(f"PRAGMA {pragma}")


DAMAGE = {
    "empty": lambda path: path.write_bytes(b""),
    "text": lambda path: path.write_bytes(b"student,total\n" * 999),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:-5000]),
    "a hole": lambda path: path.write_bytes(
        (b := path.read_bytes())[:8192] + bytes(4096) + b[12288:]
    ),
    "a changed letter": lambda path: path.write_bytes(
        path.read_bytes().replace(b'{"answers"', b'?"answers"')
    ),
    "another program's": lambda path: with_pragma(path, "application_id = 0"),
    "newer": lambda path: with_pragma(path, "user_version = 2"),
}


@pytest.mark.parametrize("how", DAMAGE)
def test_a_damaged_or_newer_record_is_refused_by_name_and_left_alone(desk, how):
    desk.grade()
    DAMAGE[how](path := desk.out / "marks.db")
    output = desk.refusal()
    assert (
        says(output, "review_too_new", place=path)
        if how == "newer"
        else says(output, "record_damaged", path=path)
    )


def test_entries_are_only_ever_added_and_no_other_file_is_left(desk):
    desk.grade()
    for points in ("0", "", "1"):
        desk.type_in("park", "total", points=points)
        desk.grade()
    assert [path.name for path in desk.out.glob("marks*")] == ["marks.db"]
    with database.opened(desk.out) as record:
        assert [entry.value for entry in record.entries()] == ["0", "", "1"]


def test_a_record_in_use_is_waited_for_and_then_named(desk, monkeypatch):
    desk.grade()
    monkeypatch.setattr(database, "LONGEST_WAIT", 0.01)
    with database.opened(desk.out) as record:
        record.commit()
        assert says(desk.attempt().output, "record_in_use")


def test_a_sheet_that_is_saved_during_the_writing_is_not_replaced(desk, monkeypatch):
    desk.grade()
    with monkeypatch.context() as patch:
        patch.setattr(
            tables, "files_sheet", lambda *_: desk.type_in("park", "total", points="1") or b""
        )
        assert says(desk.attempt().output, "saved_meanwhile")
    desk.grade()
    assert desk.points() == ["5", "1"]


def test_a_full_disk_changes_nothing(desk, monkeypatch):
    desk.grade()
    desk.type_in("park", "total", points="1", comment="long " * 5000)
    connect = sqlite3.connect

    def with_no_room(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.execute("PRAGMA max_page_count = 1")
        return connection

    def no_room(_):
        raise OSError(28, "No space left on device")

    for target, full in [("sqlite3.connect", with_no_room), ("os.fsync", no_room)]:
        with monkeypatch.context() as patch:
            patch.setattr(target, full)
            assert says(desk.refusal(), "cannot_write_results")
    desk.grade()
    assert desk.points() == ["5", "1"]


@pytest.mark.slow
def test_runs_at_the_same_time_lose_no_entry(real_desk):
    real_desk.grade()
    names = ["crawl", "renumber", "is_blocked"]
    copies = [real_desk.copy(f"{name}.csv", ("lee", name, {"points": "0"})) for name in names]
    real_desk.type_in("park", "total", points="1")
    command = [sys.executable, "-m", "snake_lessons.cli", "grade", *consent()]
    command += [real_desk.folder / "submissions.zip", "--out", real_desk.out, "--merge"]
    running = [subprocess.Popen([*command, copy], cwd=ROOT) for copy in copies]
    assert [each.wait() for each in running] == [0, 0, 0]
    assert real_desk.points() == ["2", "1"]


@pytest.mark.parametrize("refused", ["open", "rename"], ids=["by Excel", "by a reader"])
def test_files_that_are_held_open_are_named_and_nothing_changes(desk, monkeypatch, refused):
    desk.grade()
    desk.type_in("park", "crawl", comment="Neat.")
    held = [desk.out / "review.csv", desk.out / "scores.csv", *desk.out.glob("feedback/park*")]
    usual = getattr(Path, refused)

    def as_on_windows(path, *arguments, **options):
        if path in held and (refused == "rename" or "r+b" in arguments):
            raise PermissionError(13, "In use")
        return usual(path, *arguments, **options)

    monkeypatch.setattr(Path, refused, as_on_windows)
    [told] = says(desk.refusal({"leeann_41_901_a.ipynb": FOUR}), "cannot_write_results")
    assert [f"{path.name} (In use)" in told["cause"] for path in held] == [True] * 3


def test_a_kill_at_any_rename_leaves_no_mixture_and_every_entry(desk, monkeypatch):
    desk.grade(PAIR, gradebook(ANN, BO))
    desk.type_in("park", "crawl", comment="Neat.")
    old, moments = desk.contents(), []

    def watching(change):
        def watched(path, *arguments, **options):
            moments.append(shutil.copytree(desk.out, desk.folder / f"killed {len(moments)}"))
            return change(path, *arguments, **options)

        return watched

    swapped = {"leeann_41_903_a.ipynb": FOUR, "parkbo_42_904_a.ipynb": FIVE}
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", watching(Path.replace))
        patch.setattr(Path, "unlink", watching(Path.unlink))
        desk.grade(swapped, gradebook(ANN, BO))
    new = desk.contents()
    others = ("review.csv", "mistakes.csv", "run.json", "similar.csv", "marks.db")
    results = [path for path in old if path.name not in (*others, "projector.html")]
    assert all(old[path] != new[path] for path in results)
    assert len(moments) > 2 * len(results)
    for folder in moments:
        left = {path: folder / path.relative_to(desk.out) for path in results}
        ages = [copy.read_bytes() == old[path] for path, copy in left.items() if copy.exists()]
        assert len(set(ages)) <= 1
        assert len(ages) == len(results) or (folder / publisher.UNFINISHED_NOTE).exists()
        assert len(ages) == len(results) or not (folder / "upload.csv").exists()
        assert b"Neat." in (folder / "review.csv").read_bytes()
    for folder in moments:
        shutil.rmtree(desk.out)
        folder.rename(desk.out)
        assert not says(desk.grade(swapped, gradebook(ANN, BO)), "edited_sheet_kept")
        assert desk.row("park", "crawl")["comment"] == "Neat."
        assert (set(desk.contents()) ^ set(new), desk.marks()) == (set(), ["4", "5"])
