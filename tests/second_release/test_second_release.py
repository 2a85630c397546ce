"""What was stored with the second release, 3c06280, opens whole. files.zip holds what it wrote."""

import json
import runpy
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from snake_lessons.teacher import site
from snake_lessons.teacher.grade import grader
from tests.first_release.test_first_release import command, contents, python, sheet
from tests.locale.editions import has_chinese
from tests.teacher.grade.desk import type_in
from tests.teacher.grade.handins import run
from tests.teacher.grade.tabs import Tab
from tests.wording import says

FILES = Path(__file__).with_name("files.zip")
COURSE = ["--course", "course/course.toml"]
TOTALS = {
    "dunncy (44)": "6.75",  # points of his own, which outrank the mistake's credit
    "leeann (41)": "19.5",  # points from two markers, and add_points on the total
    "parkbo (43)": "5.2",  # the mistake's credit, and days_late
    "wangxiaoming (42)": "17.25",  # add_points on an exercise
}
COMMENTS = ["Clear.", "Neat.", "很好", "From the second marker.", "Row 0 is at the top."]


@pytest.fixture
def old(tmp_path, monkeypatch):
    with zipfile.ZipFile(FILES) as archive:
        archive.extractall(tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def columns(path, *names):
    return [[row[name] for name in names] for row in sheet(path)]


def marks_and_entries(results):
    typed = ("student", "exercise", "points", "comment")
    return [
        columns(results / "scores.csv", "student", "exercise", "status", "points", "max_points"),
        columns(results / "gradebook.csv", "student", "total", "percent"),
        columns(results / "review.csv", *typed, "add_points", "days_late"),
        columns(results / "mistakes.csv", *typed),
        sheet(results / "upload.csv"),
    ]


def assert_graded_as_before(old):
    results = old / "results"
    before = marks_and_entries(results)
    command("grade", "submissions.zip", "--out", "results", "--roster", "grades.csv", *COURSE)
    assert marks_and_entries(results) == before
    assert dict(columns(results / "gradebook.csv", "student", "total")) == TOTALS


def test_a_mistakes_credit_stays_with_its_students_when_its_kind_has_gone(old, monkeypatch):
    def of_other_kinds(works, setup):
        marked = mark_all(works, setup)
        for number, each in enumerate(marked):
            for answer in each.answers.values():
                answer.verdict = replace(answer.verdict, mistake=["", "swapped"][number % 2])
        return marked

    mark_all = grader.mark_all
    monkeypatch.setattr(grader, "mark_all", of_other_kinds)
    for _ in range(2):
        result = run(
            "grade", "submissions.zip", "--out", "results", "--roster", "grades.csv", *COURSE
        )
        assert dict(columns(old / "results/gradebook.csv", "student", "total")) == TOTALS
        assert not says(result.output, "unused_credit")


def typed_in(folder, essay):
    """Every line of the student's answers, in code or in words, with its notebook."""
    return {
        (path.name, line)
        for path in folder.glob("*.ipynb")
        for cell in json.loads(path.read_bytes())["cells"]
        for line in "".join(cell["source"]).split("\n")
        if cell["id"].startswith("answer-") or line == essay
    }


def test_marked_results_keep_every_mark_entry_and_column(old):
    results = old / "results"
    headers = {path: list(sheet(path)[0]) for path in results.glob("*.csv")}
    assert_graded_as_before(old)
    for path, header in headers.items():
        assert list(sheet(path)[0])[: len(header)] == header
    pages = "".join(path.read_text(encoding="utf-8") for path in results.glob("feedback/*"))
    assert [comment for comment in COMMENTS if comment not in pages] == []


def test_the_desk_shows_the_old_marks_and_writes_them_as_they_were(old):
    assert_graded_as_before(old)
    before, tab = marks_and_entries(old / "results"), Tab(old / "results")
    assert {who: f"{tab.card(who, 'total')['points']:g}" for who in TOTALS} == TOTALS
    assert all(tab.desk.contents([each["id"]])[each["id"]]["model"] for each in tab.questions())
    tab.desk.write()
    assert marks_and_entries(old / "results") == before


def regraded(old, *options):
    command("grade", "submissions.zip", "--out", "results", *options)
    return dict(columns(old / "results/gradebook.csv", "student", "total"))


def test_what_was_typed_since_the_last_run_is_taken_in_once(old):
    path = old / "results/review.csv"
    type_in(path, "dunn", "next_position", points="")
    type_in(path, "park", "total", days_late="1")
    stale, totals = path.read_bytes(), TOTALS | {"dunncy (44)": "6.5", "parkbo (43)": "5.85"}
    assert regraded(old, *COURSE) == totals
    type_in(path, "park", "total", days_late="2")
    totals["parkbo (43)"] = "5.2"
    assert regraded(old) == totals
    path.write_bytes(stale)
    assert regraded(old) == totals


def test_entries_that_an_old_copy_had_replaced_are_taken_from_run_json(old):
    (old / "results/review-2.csv").replace(old / "results/review.csv")
    assert regraded(old, *COURSE) == TOTALS


def test_an_old_markers_copy_can_be_merged_again_and_changed(old):
    results, merge = old / "results", ["--merge", "results/review-2.csv"]
    assert regraded(old, *COURSE) == regraded(old, *merge) == TOTALS
    type_in(results / "review-2.csv", "wang", "quiz_why_is_the_tail_s", points="1")
    assert regraded(old, *merge) == TOTALS | {"wangxiaoming (42)": "17.75"}


@pytest.mark.slow
def test_lessons_that_the_class_voted_for_keep_their_totals_but_must_be_confirmed(old):
    settings = old / "course/course.toml"
    settings.write_bytes(settings.read_bytes().partition(b"\n")[2])
    assert regraded(old, *COURSE, "--roster", "grades.csv") == TOTALS
    assert not (old / "results/upload.csv").exists()


@pytest.mark.parametrize(
    ("name", "essay", "functions"),
    [("student", "Two blocks share a colour.", 59), ("学生", "蛇尾和蛇头颜色相同。", 34)],
)
def test_a_students_folder_keeps_its_work_functions_and_language(old, name, essay, functions):
    folder = old / name
    typed = typed_in(folder, essay)
    kept = contents(folder / "my_code") | contents(folder / ".progress")
    assert {("06_stripes.ipynb", essay), ("quiz.ipynb", essay)} <= typed
    assert has_chinese(command("start", name, "--copy-only").replace(name, "")) == (name == "学生")
    assert typed <= typed_in(folder, essay)

    saved = sorted(path.stem for path in folder.glob("my_code/*.py"))
    cells = json.loads((folder / "quiz.ipynb").read_bytes())["cells"]
    declaration = next(cell["source"] for cell in cells if cell["cell_type"] == "code")
    script = f"""{"".join(declaration)}
from snake_lessons import *
for name in {saved}: bring(name)"""
    printed = python("-c", script, folder=folder)
    assert len(saved) == functions == printed.count("你自己写的" if name == "学生" else ": yours")
    assert kept.items() <= contents(folder).items()


@pytest.mark.slow
def test_both_folders_are_updated_and_handed_in_for_the_same_marks(old):
    with zipfile.ZipFile("submissions.zip") as archive:
        archive.extractall("class")
    for name, handed_in in [("student", "leeann_41_901"), ("学生", "wangxiaoming_42_902")]:
        command("start", name, "--copy-only")
        (packed := old / f"class/{handed_in}_snake.zip").unlink()
        command("submit", "--folder", name, "--out", str(packed))
    with zipfile.ZipFile("submissions.zip", "w") as archive:
        for path in Path("class").iterdir():
            archive.write(path, path.name)
    assert_graded_as_before(old)


def test_an_exported_game_is_known_as_ours_and_made_again(old):
    command("export", "--folder", "student")
    assert [path.name for path in old.glob("student/my_snake*")] == ["my_snake.py"]
    assert "places" in runpy.run_path("student/my_snake.py")["find_cell"].__code__.co_names


def test_a_teachers_course_is_released_again_and_its_old_handouts_earn_nothing(old):
    command("release", "course", "--out", "again")
    command("grade", "again", "handout", "handout_zh", "--out", "marks", *COURSE)
    found = columns(old / "marks/scores.csv", "student", "exercise", "status", "max_points")
    worth = {"count_food": "1", "clear_food": "1", "open_directions": "2"}
    worth["quiz_why_is_the_tail_s"] = "1"
    assert found == [
        [folder, name, "not_attempted", points]
        for folder in ("again", "handout", "handout_zh")
        for name, points in worth.items()
    ]


def test_a_sites_record_still_says_which_files_a_build_may_replace(old):
    assert {"index.html", "files/quiz.ipynb"} <= site._written_before(old / "site")
