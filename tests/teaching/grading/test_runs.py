"""One run after another, in one folder."""

import json
import shutil
from pathlib import Path

import pytest

from snake_lessons.teaching.grading.results import publish
from tests.teaching.grading.desk import ANN, BO, FIVE, FOUR, PAIR, gradebook
from tests.teaching.grading.handins import write
from tests.wording import says


def test_without_a_roster_the_last_upload_is_set_aside(desk):
    desk.grade(PAIR, gradebook(ANN, BO))
    before = (desk.out / "upload.csv").read_bytes()
    assert says(desk.grade(), "upload_out_of_date", kept="upload (out of date).csv")
    assert [path.read_bytes() for path in desk.out.glob("upload*")] == [before]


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
    desk.grade()
    assert says(desk.grade(PAIR, None, "--lesson", 3, "--lesson", 4), "other_lessons")
    assert says(desk.grade(PAIR, None, "--seed", 2), "other_seed", before=1, now=2)
    monkeypatch.setattr(runs, "kit_fingerprint", lambda: "another")
    assert says(desk.grade(), "other_kit")


def test_a_damaged_run_json_is_replaced_and_a_newer_one_refused(desk):
    for content in ("", "[]", '{"files": 3, "points": [], "lessons": null}'):
        write(desk.out, {"run.json": content})
        desk.grade()
        assert json.loads((desk.out / "run.json").read_bytes())["format"] == 1
    write(desk.out, {"run.json": '{"format": 2}'})
    assert says(desk.refusal(), "review_too_new")


@pytest.mark.parametrize("refused", ["open", "rename"], ids=["by Excel", "by a reader"])
def test_files_that_are_held_open_are_named_and_nothing_changes(desk, monkeypatch, refused):
    desk.grade()
    desk.type_in("park", "crawl", comment="Neat.")
    held = [desk.out / "review.csv", desk.out / "run.json", *desk.out.glob("feedback/park*")]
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
    others = ("review.csv", "mistakes.csv", "run.json", "similar.csv")
    results = [path for path in old if path.name not in others]
    assert all(old[path] != new[path] for path in results)
    assert len(moments) > 2 * len(results)
    for folder in moments:
        left = {path: folder / path.relative_to(desk.out) for path in results}
        ages = [copy.read_bytes() == old[path] for path, copy in left.items() if copy.exists()]
        assert len(set(ages)) <= 1
        assert len(ages) == len(results) or (folder / publish.MARKER).exists()
        assert len(ages) == len(results) or not (folder / "upload.csv").exists()
        assert b"Neat." in (folder / "review.csv").read_bytes()
    for folder in moments[::6]:
        shutil.rmtree(desk.out)
        folder.rename(desk.out)
        desk.grade(swapped, gradebook(ANN, BO))
        assert (set(desk.contents()), desk.marks()) == (set(new), ["4", "5"])
