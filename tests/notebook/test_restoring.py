"""Restoring a zip of work, and the kernel's copy of a folder that a browser keeps."""

import base64
import json
import os
import shutil
import time

import pytest

from snake_lessons.course import SNAKE
from snake_lessons.notebook import history, restorer
from snake_lessons.notebook.mirror import Mirror
from tests.cells import run_cell
from tests.notebook.test_updates import kept, sources
from tests.teacher.grade.handins import as_bytes, model, run, solved, starter, write, zipped
from tests.wording import says

LESSON = "03_movement.ipynb"
PASSED, FAILED = (json.dumps({"format": 1, "status": each}) for each in ("passed", "failed"))


def restore(tmp_path, content):
    write(tmp_path, {"我的 work.zip": content})
    return run("restore", tmp_path / "我的 work.zip", tmp_path / "desk")


def contents(folder):
    files = (p for p in folder.rglob("*") if p.is_file() and history.FOLDER not in p.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.mark.parametrize("around", ["", "my-snake/", "a/my-snake/", "my-snake\\"])
def test_work_arrives_in_a_new_folder_however_it_was_zipped(tmp_path, around):
    files = {LESSON: solved(), "my_code/笔记.py": "x = 1", ".progress/crawl.json": PASSED}
    clutter = {"__MACOSX/._a": "a"}
    result = restore(tmp_path, zipped({around + name: files[name] for name in files} | clutter))
    assert says(result.output, "work_restored", count=3)
    found = contents(tmp_path / "desk")
    assert {name: found[name] for name in files} == {name: as_bytes(files[name]) for name in files}
    assert "00_welcome.ipynb" in found and len(found) == 12 + len(files)


def test_names_from_a_chinese_windows_are_read(tmp_path):
    name = "我的贪吃蛇笔记.txt"
    legacy = name.encode("gbk")
    restore(
        tmp_path,
        zipped({LESSON: solved(), "x" * len(legacy): "a"}).replace(b"x" * len(legacy), legacy),
    )
    assert contents(tmp_path / "desk")[name] == b"a"


def test_nothing_that_is_there_is_lost_and_a_second_time_changes_nothing(tmp_path):
    mine = {
        LESSON: solved(last=["# mine"]),
        "04_food.ipynb": solved("04_food"),
        "05_input.ipynb": starter("05_input"),
        "my_code/crawl.py": "mine",
        ".progress/crawl.json": PASSED,
        ".progress/step.json": FAILED,
        "course.toml": "solutions = false",
    }
    theirs = {
        LESSON: solved(),
        "04_food.ipynb": starter("04_food"),
        "05_input.ipynb": solved("05_input"),
        "my_code/crawl.py": "theirs",
        ".progress/crawl.json": FAILED,
        ".progress/step.json": PASSED,
        "course.toml": "",
    }
    for name in mine:
        os.utime(write(tmp_path / "desk", {name: mine[name]}) / name, (0, 1e9))
    restore(tmp_path, zipped(theirs))
    found = contents(tmp_path / "desk")
    replaced = ["05_input.ipynb", "my_code/crawl.py", ".progress/step.json"]
    for name in mine:
        assert found[name] == as_bytes((theirs if name in replaced else mine)[name]), name
    assert {name: found[name] for name in found if "before restore" in name} == {
        "my_code/crawl (before restore).py": b"mine",
    }
    assert says(restore(tmp_path, zipped(theirs)).output, "work_restored", count=0)
    assert contents(tmp_path / "desk") == found


WRONG, OTHER = (f"def crawl(a, b, c, d):\n    return {n}" for n in (1, 2))


def work_in(folder, name=LESSON, days_ago=0, **answers):
    """Saves a lesson with only these answers, and lets the history see it."""
    write(folder, {name: solved(**dict.fromkeys(SNAKE.lessons["03_movement"]) | answers)})
    os.utime(folder / name, (0, time.time() - days_ago * 86400))
    assert run("start", folder, "--copy-only").exit_code == 0


def carry(source, folder):
    """As Download my work and Restore work do."""
    packed = shutil.make_archive(source.with_name("my-snake"), "zip", source)
    return run("restore", packed, folder).output


def live(folder, name=LESSON):
    return sources(json.loads((folder / name).read_bytes()))


def test_work_goes_to_and_fro_with_no_cell_twice_though_one_side_was_opened_since(tmp_path):
    home, school = tmp_path / "home", tmp_path / "school"
    work_in(home, "我的.ipynb", crawl=WRONG)
    carry(home, school)
    work_in(school, "我的.ipynb", 1, crawl=model("crawl"), renumber=model("renumber"))
    work_in(home, "我的.ipynb", crawl=WRONG, is_blocked=model("is_blocked"))
    before = (home / "我的.ipynb").read_bytes()
    assert says(carry(school, home), "work_joined", name="我的.ipynb")
    expected = sources(solved(next_position=None, move_snake=None))
    assert live(home, "我的.ipynb") == expected
    assert kept(home / LESSON, "restore") == [before] and not (home / LESSON).exists()
    carry(home, school)
    assert live(school, "我的.ipynb") == expected


def test_an_answer_that_was_changed_on_both_computers_stays_twice_with_the_later_in_force(tmp_path):
    home, school = tmp_path / "home", tmp_path / "school"
    work_in(school, days_ago=2, crawl=OTHER)
    work_in(home, crawl=WRONG)
    for is_first in (True, False):
        assert bool(says(carry(school, home), "work_joined_with_both")) == is_first
        found = live(home)
        assert says(found[found.index(WRONG) - 2], "both_versions")
        assert (found[found.index(WRONG) - 1], len(found)) == (OTHER, len(sources(starter())) + 2)


def test_later_work_does_not_put_an_answer_that_has_passed_out_of_force(tmp_path, outputs, work):
    work_in(work, days_ago=2, crawl=model("crawl"))
    run_cell(f"from snake_lessons.reference import *\n{model('crawl')}\ncheck('crawl')")
    work_in(tmp_path / "school", crawl=WRONG)
    carry(tmp_path / "school", work)
    assert live(work).index(WRONG) + 1 == live(work).index(model("crawl"))


def test_notes_about_two_versions_stay_with_their_cells_and_change_language(tmp_path):
    for place, name in [("home", "is_blocked"), ("school", "crawl")]:
        work_in(tmp_path / f"old {place}", days_ago=2, **{name: f"def {name}(): 1"})
        work_in(tmp_path / place, **{name: f"def {name}(): 2"})
        carry(tmp_path / f"old {place}", tmp_path / place)
    carry(tmp_path / "school", tmp_path / "home")
    run("start", tmp_path / "home", "--copy-only", "--language", "zh")
    found = live(tmp_path / "home")
    for name in ("is_blocked", "crawl"):
        note, _, lower = found[found.index(f"def {name}(): 1") - 1 :][:3]
        assert "两个版本" in note and lower == f"def {name}(): 2"


def test_an_older_zip_adds_what_is_missing_and_turns_nothing_back(tmp_path):
    old = solved(crawl=WRONG, last=["# my own"])
    os.utime(write(tmp_path / "old", {LESSON: old}) / LESSON, (0, 1e9))
    work_in(desk := tmp_path / "desk", crawl=model("crawl"))
    assert says(carry(tmp_path / "old", desk), "newer_answers_stay", name=LESSON)
    assert live(desk) == sources(solved(last=["# my own"]))
    assert kept(desk / LESSON, "zip") == [as_bytes(old)]


def test_an_answer_that_was_changed_back_stays_so(tmp_path):
    work_in(desk := tmp_path / "desk", crawl=WRONG)
    work_in(desk, crawl=OTHER)
    shutil.copytree(desk, tmp_path / "then")
    work_in(desk, crawl=WRONG)
    carry(tmp_path / "then", desk)
    assert WRONG in live(desk) and OTHER not in live(desk)


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (b"", "not_a_zip_of_work"),
        (zipped({LESSON: "{}" * 999})[:-30], "not_a_zip_of_work"),
        (zipped({"photo.png": "a"}), "no_work_in_the_zip"),
        (zipped({LESSON: "{}", "../outside.py": ""}), "zip_leaves_its_folder"),
        (zipped({LESSON: "{}", "..\\outside.py": ""}), "zip_leaves_its_folder"),
        (zipped({LESSON: "a" * 10_000}), "too_much_to_restore"),
    ],
    ids=range(6),
)
def test_a_bad_zip_is_refused_whole(tmp_path, monkeypatch, content, kind):
    monkeypatch.setattr(restorer, "MOST_BYTES", 9000)
    result = restore(tmp_path, content)
    assert result.exit_code == 1 and says(result.output, kind)
    assert not (tmp_path / "desk").exists()


def test_the_mirror_offers_only_what_python_changed_until_the_page_has_it(tmp_path):
    mirror = Mirror(tmp_path / "copy")
    text, picture = {"text": "蛇", "modified": 5}, {"base64": "AAE=", "modified": 6}
    mirror.take({"a/b.txt": text, "a": {}, "c.png": picture, "d.txt": text})
    assert contents(mirror.folder)["c.png"] == b"\0\1"
    assert mirror.changes() == {}

    (mirror.folder / "d.txt").rename(mirror.folder / "e.txt")
    changes = {"e.txt": base64.b64encode("蛇".encode()).decode(), "d.txt": None}
    assert list(mirror.changes().items()) == list(changes.items())
    mirror.settle("e.txt")
    mirror.take({"a": None, "c.png": {}})
    assert mirror.changes() == {"d.txt": None}
    assert list(contents(mirror.folder)) == ["e.txt"]
