"""course.toml and submit."""

import zipfile

import pytest

from tests.cells import run_cell
from tests.teacher.grade.handins import grade, model, rows_of, run, solved, starter, write
from tests.teacher.grade.messy import UP_IS_DOWN
from tests.wording import says

COURSE = """\
# 贪吃蛇
lessons = ["03_movement", 4]
solutions = false

[points]
default = 2
next_position = 0.5
"""


@pytest.fixture
def course(tmp_path):
    return (
        write(tmp_path, {"mine.toml": COURSE.replace("\n", "\r\n").encode("utf-8-sig")})
        / "mine.toml"
    )


def test_grade_takes_lessons_and_points_from_the_course(tmp_path, course):
    files = {"ann/a.ipynb": solved(), "ann/b.ipynb": solved("01_border")}
    files["ann/course.toml"] = files["course.toml"] = "[points]\ndefault = 99"
    rows = grade(tmp_path, files, "--course", course)
    assert [row["points"] for row in rows] == ["0.5", "2", "2", "2", "2", ""]
    [total] = rows_of(tmp_path / "out/gradebook.csv")
    assert (total["total"], total["max_points"]) == ("8.5", "16.5")
    assert "04_food" in total["notes"]


def test_start_takes_lessons_and_the_rule_on_solutions(
    tmp_path, course, work, outputs, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    course.rename("course.toml")
    assert run("start", work, "--copy-only").exit_code == 0
    assert sorted(path.stem for path in work.glob("[!.]*")) == ["03_movement", "04_food", "course"]
    run_cell(model("step") + 'check("step")\nsolution("step")\ncheck()\n' + 'hint("step")\n' * 3)
    shown = "".join(each["text/html"] for each in outputs)
    assert says(shown, "ask_for_help")
    assert "passed 1 of 9" in shown
    assert "ahead_x" not in shown
    assert "solution(" not in shown


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("lesson = [3]", 'Did you mean "lessons"'),
        ("lessons = [33]", 'no lesson called "33"'),
        ("lessons = 3", "as a list"),
        ('solutions = "no"', "without quotes"),
        ("[points]\nstpe = 1", 'Did you mean "step"'),
        ("[points]\nstep = -1", "0 or more"),
        ("[points]\nsolutions = false", "above the line"),
        ("[points]\nstep = 0,5", "line 2"),
        ("format = 2", "only format 1"),
    ],
)
def test_a_wrong_course_file_is_explained(tmp_path, text, words):
    write(tmp_path, {"course.toml": text})
    result = run("start", tmp_path, "--copy-only")
    assert (result.exit_code, words in result.output) == (1, True), result.output


def test_submit_shows_the_score_that_grade_then_gives(tmp_path, work):
    write(work, {
        "03_movement.ipynb": solved(next_position=UP_IS_DOWN),
        "03_movement (new version).ipynb": starter(),
        "04_food.ipynb": solved("04_food"),
        "05_input.ipynb": starter("05_input"),
        "diary.txt": "private",
    })  # fmt: skip
    output = run("submit", "--folder", work).output
    assert says(output, "expect", points=8, most=9)
    assert says(output, "up_adds_to_y")
    packed = work / "snake-submission.zip"
    assert zipfile.ZipFile(packed).namelist() == ["03_movement.ipynb", "04_food.ipynb"]
    grade(tmp_path, {"leeann_1_2_snake-submission.zip": packed.read_bytes()})
    assert rows_of(tmp_path / "out/gradebook.csv")[0]["total"] == "8"
    assert "Expect 4 of 4" in run("submit", "--folder", work, "--lesson", 4).output
    assert len(zipfile.ZipFile(work / "snake-submission (earlier).zip").namelist()) == 2


def test_submit_with_no_saved_work_says_what_to_do(work):
    result = run(
        "submit", "--folder", write(work, {"03_movement.ipynb": starter(), "a.ipynb": "{"})
    )
    assert result.exit_code == 1
    assert "Ctrl+S" in result.output
    assert "truncated" in result.output
