"""A class that mixes the editions: the same marks, and each reader's own language."""

import json

import pytest

from snake_lessons.course import SNAKE
from snake_lessons.locale import Message, speaking
from snake_lessons.teacher.grade.protocol import words_from
from tests.locale.editions import ANSWER, STRIPES, english_in, given, has_chinese, worked
from tests.teacher.grade.desk import Desk, row_of
from tests.teacher.grade.handins import grade, rows_of, run, write
from tests.teacher.grade.messy import UP_IS_DOWN

MOVEMENT = "03_movement"
WRONG = {
    "next_position": UP_IS_DOWN,
    "is_blocked": "def is_blocked(board，position):\n    return True",
    "renumber": None,
    "crawl": "def crawl(canvas, board, direction, size):\n    canvas.fill_style = 'vert'",
}


def page_of(out, name):
    return next(out.glob(f"feedback/{name}-*.html")).read_text("utf-8")


def test_a_process_cannot_make_the_grader_fill_in_a_pattern_or_a_huge_text():
    assert words_from({"phrase": "{0.__class__}"}) == "{0.__class__}"
    bomb = "x" * 100
    for _ in range(12):
        bomb = {"kind": "replaced_builtin", "values": {"name": bomb, "line": 1}}
    assert len(words_from(bomb)) <= 4000
    with pytest.raises(LookupError):
        words_from({"kind": "no_such_kind", "values": {}})


@pytest.mark.parametrize("teachers", ["en", "zh"])
def test_the_same_code_earns_the_same_and_each_page_is_in_its_notebooks_language(
    tmp_path, teachers
):
    files = {}
    for name, language in [("ann", "en"), ("bo", "zh"), ("cy", "zh")]:
        for lesson, answers in [(MOVEMENT, WRONG), (STRIPES, {})]:
            notebook = worked(lesson, language, **answers)
            if name == "cy":  # as some editors save it, and under another name
                notebook["metadata"] = {}
                notebook["cells"] = [cell | {"id": None} for cell in notebook["cells"]]
            files[f"{name}/作业{len(files)}.ipynb"] = notebook
        files[f"{name}/09_bug_hunt.ipynb"] = given("09_bug_hunt", language)
    rows, out = grade(tmp_path, files, "--language", teachers), tmp_path / "out"
    columns = ("lesson", "exercise", "status", "points", "mistake")
    ann, bo, cy = (
        [[row[column] for column in columns] for row in rows if row["student"] == name]
        for name in ("ann", "bo", "cy")
    )
    assert ann == bo == cy
    assert {row[2] for row in bo if row[0] == "09_bug_hunt"} == {"not_attempted"}
    assert {row[2] for row in bo if row[0] == MOVEMENT} == {"passed", "failed", "not_attempted"}
    for name in ("ann", "bo", "cy"):
        assert row_of(rows_of(out / "review.csv"), name, "why_stripes_break")["answer"] == ANSWER
    assert '<html lang="en">' in page_of(out, "ann")
    assert Message("up_adds_to_y") not in page_of(out, "bo")
    for name in ("bo", "cy"):
        assert '<html lang="zh-CN">' in page_of(out, name)
        assert english_in(page_of(out, name)) == []
    with speaking("en"):
        assert Message("up_adds_to_y") in page_of(out, "ann")
    assert {has_chinese(row["message"]) for row in rows} == {teachers == "zh"}
    assert (english_in((out / "report.html").read_text("utf-8")) == []) == (teachers == "zh")


@pytest.mark.slow
def test_every_chinese_lesson_earns_full_marks_solved_and_none_untouched(tmp_path):
    files = {f"ann/{lesson}.ipynb": worked(lesson) for lesson in SNAKE.lessons}
    files |= {f"bo/{lesson}.ipynb": given(lesson) for lesson in SNAKE.lessons}
    rows = [row for row in grade(tmp_path, files) if row["exercise"] in SNAKE]
    assert len(rows) == 2 * len(list(SNAKE))
    found = {(row["student"], row["status"]) for row in rows}
    assert found == {("ann", "passed"), ("bo", "not_attempted")}


def test_entries_and_moodles_comments_outlive_a_change_of_language(tmp_path):
    desk, name = Desk(tmp_path), "Wu Bo_7_assignsubmission_file/a.ipynb"
    header = ["Identifier", "Full name", "Grade", "Maximum Grade", "Feedback comments"]
    roster = [header, ["Participant 7", "Wu Bo", "", "5", "Snake: 1 of 5 points. Good start."]]
    desk.grade({name: worked(MOVEMENT, **WRONG)}, roster)
    keys = [row["key"] for row in rows_of(desk.out / "mistakes.csv")]
    desk.type_in("Wu", "renumber", points="1")
    [row] = rows_of(desk.out / "upload.csv")
    assert has_chinese(row["Feedback comments"])
    desk.grade({name: worked(MOVEMENT, **WRONG)}, [header, [*row.values()]], "--language", "zh")
    assert [row["key"] for row in rows_of(desk.out / "mistakes.csv")] == keys
    [row] = rows_of(desk.out / "upload.csv")
    assert row["Grade"] == "2"
    assert row["Feedback comments"].count("Snake:") == row["Feedback comments"].count("Good") == 1
    assert "renumber" not in row["Feedback comments"]


def test_a_handout_released_in_chinese_is_marked_by_an_english_run(tmp_path):
    run("new", course := tmp_path / "course")
    released = run("release", course, "--out", tmp_path / "handout", "--language", "zh")
    assert has_chinese(released.output)
    handout = json.loads((tmp_path / "handout/quiz.ipynb").read_bytes())
    files = {"untouched/quiz.ipynb": json.dumps(handout)}
    for cell in (cell for cell in handout["cells"] if cell["id"] != "declaration"):
        cell["source"] = cell["source"].replace("    ...", "    return -1")
    rows = grade(tmp_path, files | {"wrong/quiz.ipynb": handout}, "--course", course)
    assert {row["status"] for row in rows if row["student"] == "untouched"} == {"not_attempted"}
    assert "failed" in {row["status"] for row in rows if row["student"] == "wrong"}
    page = page_of(tmp_path / "out", "wrong")
    assert '<html lang="zh-CN">' in page
    assert "Example" not in page


def test_the_demos_and_the_tournament_are_chinese(tmp_path):
    run("demo", "--out", tmp_path / "demos.html", "--no-browser", "--language", "zh")
    page = (tmp_path / "demos.html").read_text("utf-8")
    demos = json.loads(page.partition("const DEMOS = ")[2].partition(";\n")[0])
    for demo in demos:
        assert has_chinese(demo["title"])
        for slide in demo["slides"]:
            captions = filter(None, (panel["caption"] for panel in slide["panels"]))
            assert all(map(has_chinese, [slide["words"], *slide["code"], *captions]))
    files = {"ann/a.ipynb": worked("10_autopilot"), "bo/a.ipynb": given("10_autopilot", "en")}
    options = ["--out", tmp_path / "arena.html", "--games", 1, "--language", "zh"]
    assert run("arena", write(tmp_path / "in", files), *options).exit_code == 0
    assert english_in((tmp_path / "arena.html").read_text("utf-8")) == []


@pytest.mark.parametrize(("cells", "metadata"), [("zh", "en"), ("en", "zh")])
def test_a_written_answer_is_found_in_cells_from_the_other_edition(tmp_path, cells, metadata):
    pasted = [cell | {"id": None} for cell in worked(STRIPES, cells)["cells"]]
    grade(tmp_path, {"ann/a.ipynb": given(STRIPES, metadata) | {"cells": pasted}})
    assert rows_of(tmp_path / "out/review.csv")[0]["answer"] == ANSWER
