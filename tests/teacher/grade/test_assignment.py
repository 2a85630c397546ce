"""Nothing is uploaded until it is known which lessons count, and the folder remembers."""

import json
import re
import shutil

import pytest

from snake_lessons.teacher.grade.record import assignment
from tests.teacher.grade.desk import ANN, BO, CY, FIVE, FOUR, PAIR, gradebook
from tests.teacher.grade.handins import rows_of, write, zipped
from tests.teacher.grade.stored import FOOD, STRIPES, UNTOUCHED, WEAK_STRIPES, WELCOME
from tests.teacher.grade.test_rosters import MOODLE, moodle_row
from tests.teacher.release.courses import RIGHT, WORDS, Course
from tests.wording import says

ROSTER = gradebook(ANN, BO)
WEEK_3 = {
    "leeann_41_901_snake-submission.zip": zipped({"0.ipynb": WELCOME, "3.ipynb": FIVE}),
    "parkbo_42_902_snake-submission.zip": zipped({"0.ipynb": WELCOME, "3.ipynb": FOUR}),
}


def uploads(desk):
    return [name for name in ("upload.csv", "feedback.zip") if (desk.out / name).exists()]


def test_several_lessons_are_checked_but_not_uploaded_until_one_is_named(desk, checked):
    output = desk.grade(WEEK_3, ROSTER)
    assert says(output.splitlines()[1], "say_which_lessons", lessons="00_welcome, 03_movement")
    assert (uploads(desk), len(rows_of(desk.out / "scores.csv"))) == ([], 16)
    assert says(rows_of(desk.out / "gradebook.csv")[0]["notes"], "lessons_not_named")
    for options in (["--lesson", 3], []):
        assert not says(desk.grade(WEEK_3, None, *options), "say_which_lessons")
        assert (desk.marks(), len(checked)) == (["5", "4"], 3)


def test_an_untouched_lesson_needs_no_answer(desk):
    desk.grade(PAIR | {"leeann_41_903_b.ipynb": UNTOUCHED}, ROSTER)
    assert desk.marks() == ["5", "4"]


def test_one_lesson_is_no_answer_for_when_there_are_two(desk):
    desk.grade(PAIR, ROSTER)
    assert says(desk.grade(PAIR | {"leeann_41_903_b.ipynb": FOOD}), "upload_out_of_date")
    assert uploads(desk) == []


@pytest.mark.parametrize(
    ("answers", "marks"),
    [(["3"], ["5", "4"]), (["twelve", "7", "0, movement"], ["5", "4.38"]), ([""], None)],
)
def test_at_a_terminal_it_asks_once(desk, monkeypatch, answers, marks):
    typed = iter(answers)
    monkeypatch.setattr(assignment, "ask", lambda question: next(typed))
    desk.grade(WEEK_3, ROSTER)
    if marks:
        desk.grade(WEEK_3)
    assert (desk.marks() if uploads(desk) else None) == marks


def test_a_course_toml_that_moves_on_does_not_take_an_old_folder_with_it(desk):
    desk.grade(WEEK_3, ROSTER, *desk.settings("graded = [3]"))
    desk.settings("graded = [0]")
    for _ in range(2):
        assert says(desk.grade(WEEK_3), "say_which_lessons")
        assert (uploads(desk), desk.points()) == ([], ["5", "4"])
    for options in (["--lesson", 3], []):
        desk.grade(WEEK_3, None, *options)
        assert desk.marks() == ["5", "4"]


@pytest.mark.parametrize("platform", ["Canvas", "Moodle"])
def test_a_folder_that_is_used_again_for_the_next_assignment_asks_again(desk, platform):
    def week(number, *options):
        if platform == "Canvas":
            roster = gradebook(ANN, BO, columns=("Week 1 (7)", "Week 2 (8)"))
            return desk.grade(WEEK_3, roster, "--assignment", f"Week {number}", *options)
        files = {f"Ann_{number}_assignsubmission_file/a.zip": next(iter(WEEK_3.values()))}
        return desk.grade(files, [MOODLE, moodle_row("Ann", number)], *options)

    week(1, "--lesson", 0)
    assert not says(week(1), "say_which_lessons")
    for _ in range(2):
        assert (bool(says(week(2), "say_which_lessons")), uploads(desk)) == (True, [])


def test_the_settings_seed_roster_and_column_are_remembered_when_all_is_moved(desk, tmp_path):
    roster = gradebook(ANN, BO, columns=("Lab 3 (7)", "Lab 4 (8)"))
    options = [*desk.settings("points.crawl = 6", "a.toml"), "--seed", 2, "--assignment", "Lab 3"]
    desk.grade(PAIR, roster, *options)
    (desk.folder / "roster.csv").write_text("next week's", encoding="utf-8")
    assert says(desk.refusal(), "roster_has_changed")
    (desk.folder / "roster.csv").unlink()
    desk.folder = shutil.copytree(
        desk.folder, tmp_path / "moved", ignore=shutil.ignore_patterns("moved")
    )
    desk.out = desk.folder / "out"
    (tmp_path / "a.toml").unlink()
    desk.type_in("park", "total", points="2")
    assert not says(desk.grade(), "run_differs")
    assert desk.marks("Lab 3 (7)") == ["5", "1"]
    (desk.folder / "a.toml").unlink()
    assert says(desk.refusal(), "settings_gone")


@pytest.mark.parametrize("is_stripped", [False, True])
def test_a_handout_that_is_not_known_holds_the_upload_and_one_quiz_needs_no_answer(
    real_desk, is_stripped
):
    course = Course(real_desk.folder, words=WORDS)
    course.release()
    quiz = course.answered("words", **RIGHT) | ({"metadata": {}} if is_stripped else {})
    files = {"leeann_41_901_snake-submission.zip": zipped({"3.ipynb": FIVE, "q.ipynb": quiz})}
    for options in ([], real_desk.settings("lessons = [3]")):
        assert says(real_desk.grade(files, gradebook(ANN), *options), "lesson_of_another_course")
        assert uploads(real_desk) == []
    for options in (["--course", course.settings], []):
        real_desk.grade(files, None, *options)
        assert real_desk.marks() == ["3.75"]


def test_a_written_answer_with_no_mark_leaves_the_row_empty_and_its_student_in_sight(desk):
    def answering(content):
        notebook = json.loads(content)
        question = next(
            c for c in notebook["cells"] if "**Why the stripes break:**" in "".join(c["source"])
        )
        question["source"] = "**Why the stripes break:**\n\nBoth ends are red."
        return notebook

    files = {
        "leeann_41_901_a.ipynb": answering(STRIPES),
        "parkbo_42_902_a.ipynb": answering(WEAK_STRIPES),
        "dunncy_43_903_a.ipynb": STRIPES,
        "wu_44_904_a.ipynb": "{",
    }
    output = desk.grade(files, gradebook(ANN, BO, CY, ("Wu", 44)))
    assert says(output, "unmarked_answers", names="leeann (41); parkbo (42)")
    assert desk.marks() == ["", "", "4.17", ""]
    behind = desk.report().split("weakest first")[1].split("Needs your")[0]
    assert re.findall(r"(\w+) (\d+)%", behind) == [("Wu", "0"), ("Bo", "40")]
    assert "No total yet (3): Lee, Ann; Park, Bo; Wu" in behind
    desk.type_in("lee", "why_stripes_break", points="0")
    desk.grade(files)
    assert desk.marks() == ["4.17", "", "4.17", ""]


def test_a_missing_lesson_a_forgotten_folder_and_a_new_late_rule_are_named(desk):
    late = write(desk.folder / "late", {"cy.ipynb": FIVE})
    output = desk.grade(WEEK_3, None, late, "--lesson", 0, "--lesson", 3)
    assert says(output, "lesson_counts_0", names="cy")
    output = desk.grade(WEEK_3, None, *desk.settings("[late]\npercent = 10"))
    assert says(output, "students_gone", names="cy")
    assert says(output, "paths_left_out", paths="../late")
    assert says(output, "other_late_rule")


def test_feedback_passes_over_earlier_lessons_unless_the_one_that_counts_is_missing(desk):
    desk.grade(WEEK_3 | {"dunncy_43_903_a.ipynb": WELCOME}, None, "--lesson", 3)
    assert [bool(says(desk.feedback(who), "lesson_not_graded")) for who in ("lee", "dunn")] == [
        False,
        True,
    ]


def test_the_summary_puts_what_to_do_first_and_the_report_has_every_name(desk):
    people = [(f"Name {number}", number) for number in range(100, 112)]
    lines = desk.grade(PAIR, gradebook(ANN, BO, *people)).splitlines()
    kinds = [
        "to_do",
        "missing_students",
        None,
        "class_size",
        "class_mean",
        "upload_filled",
        "start_with",
        "to_mark",
    ]
    assert all(
        says(line, kind) if kind else not line for line, kind in zip(lines, kinds, strict=True)
    )
    assert says(lines[5], "upload_filled")[0]["name"] == "upload.csv"
    assert ("Name 111" in lines[1], "Name 111" in desk.report().split("Hardest")[0]) == (
        False,
        True,
    )
    assert says(desk.grade(PAIR, ROSTER).splitlines()[0], "nothing_to_do")
