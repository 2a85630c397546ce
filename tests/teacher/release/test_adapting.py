"""A built-in lesson, copied into a teacher's course and changed there."""

import json
import os

import pytest

from snake_lessons.course import SNAKE
from tests.cells import open_notebook, run_cell
from tests.locale.editions import has_chinese
from tests.teacher.grade.handins import code, grade, model, rows_of, run, solved, starter, write
from tests.teacher.grade.test_private import marks
from tests.teacher.gradescope.test_gradescope import results, unpacked
from tests.teacher.release.courses import EVERYTHING, IMPORT, Course, function
from tests.teacher.release.test_handouts import run_all
from tests.wording import says

SNAKE_LESSON = "02_snake"
TAIL = function("tail_of(board)", "return find_cell(board, snake_length(board) + 1)  # ZEBRA")
CASES = 'exercise(tail_of, [Case("Two", board="2 3")], [Case("ZEBRA", board="2 3\\n. 4")])'
ANSWERS = {name: model(name) for name in ("place_snake", "find_cell", "snake_length")}
ANSWERS["tail_of"] = "def tail_of(board): return find_cell(board, 1 + snake_length(board))"


def adapted(folder, lesson, change=lambda cells: cells, settings="", *options):
    course = Course(folder, settings)
    assert run("new", course.folder, "--from", lesson, *options).exit_code == 0
    [path] = course.folder.glob("solutions/*.ipynb")
    whole = json.loads(path.read_bytes())
    cells = [cell | {"source": "".join(cell["source"])} for cell in whole["cells"]]
    path.write_text(json.dumps(whole | {"cells": change(cells)}), encoding="utf-8")
    return course


def without_the_drawing(cells):
    kept = [
        c for c in cells if "cell_colour" not in c["source"] and "draw_board" not in c["source"]
    ]
    for cell in kept:
        cell["source"] = cell["source"].replace("Today a snake", "Tonight a snake")
        cell["source"] = cell["source"].replace("Visit every cell", "Look everywhere")
    return [*kept, code(TAIL), code(IMPORT + CASES)]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = adapted(tmp_path_factory.mktemp("adapted"), 2, without_the_drawing)
    course.output = course.release()
    return course


def without_the_declaration(whole):
    cells = (cell for cell in whole["cells"] if cell["id"] != "declaration")
    return [cell | {"source": "".join(cell["source"])} for cell in cells]


@pytest.mark.parametrize(
    "lesson",
    [
        pytest.param(each, marks=() if each[:2] == "06" else pytest.mark.slow)
        for each in SNAKE.lessons
    ],
)
def test_unchanged_it_gives_students_the_built_in_cells(tmp_path, lesson):
    output = (course := adapted(tmp_path, lesson)).release()
    assert without_the_declaration(course.handout(lesson)) == without_the_declaration(
        starter(lesson)
    )
    marked = says(output, "exercise_kept") + says(output, "question_found")
    assert [each["name"].strip() for each in marked] == SNAKE.marked_in(lesson)
    assert not says(output, "warning_about")


def test_its_checks_are_the_built_in_ones_with_the_teachers_hints(course, work, outputs):
    assert says(course.output, "exercises_dropped", names="cell_colour, draw_board")
    assert "ZEBRA" not in course.given()
    verdicts, names = run_all(course.answered(SNAKE_LESSON, **ANSWERS), work)
    assert [each.kind for each in verdicts] == ["passed"] * 3 + ["passed_the_examples"]
    outputs.clear()
    run_cell('hint("find_cell")\nsolution("find_cell")\ncheck()', names)
    hints, solution, progress = (each["text/plain"] for each in outputs)
    assert "Look everywhere" in hints
    assert "def find_cell" in solution
    assert says(progress, "progress", passed=4, total=len(list(SNAKE)) - 1)
    saved = open_notebook(work).saved_code  # in a later lesson
    assert [saved.bring(n).whose.kind for n in ("find_cell", "draw_board")] == ["yours", "borrowed"]


def test_start_puts_it_in_the_built_in_ones_place_with_the_students_work(course, work):
    write(work, {f"{SNAKE_LESSON}.ipynb": solved(SNAKE_LESSON)})
    output = run("start", work, "--copy-only", "--course", course.settings).output
    assert says(output, "work_carried_over")
    assert not says(run("start", work, "--copy-only").output, "work_carried_over")
    assert len(list(work.glob("*.ipynb"))) == len(SNAKE.lessons)
    text = [c["source"] for c in json.loads((work / f"{SNAKE_LESSON}.ipynb").read_bytes())["cells"]]
    assert sum("Tonight a snake" in each for each in text) == 1
    for name in ("find_cell", "draw_board"):  # the one that was dropped is not lost
        assert [each for each in text if f"def {name}" in each] == [model(name)]
    assert says(run("submit", work).output, "expect", points=3, most=4)


def test_it_is_marked_with_one_bug_costing_once_and_never_as_the_built_in_one(course, tmp_path):
    wrong = {"find_cell": "def find_cell(board, value): return (0, 0)"}
    notebooks = {
        "ann": course.answered(SNAKE_LESSON, **ANSWERS),
        "bo": course.answered(SNAKE_LESSON, **ANSWERS | wrong) | {"metadata": {}},
        "cy": course.handout(SNAKE_LESSON),
        "di": solved(SNAKE_LESSON),
    }
    found = marks(course, tmp_path / "with", notebooks)
    totals = rows_of(tmp_path / "with/out/gradebook.csv")
    assert [(row["total"], row["max_points"]) for row in totals] == [(n, "4") for n in "4303"]
    assert {row["status"] for key, row in found.items() if key[0] == "cy"} == {"not_attempted"}
    for row in grade(tmp_path / "without", {f"{w}/a.ipynb": notebooks[w] for w in ("ann", "bo")}):
        assert says(row["message"], "lesson_of_another_course")


def test_alone_in_a_course_it_is_not_taken_for_the_assignment(course, tmp_path):
    files = {"ann/a.ipynb": course.answered(SNAKE_LESSON, **ANSWERS), "ann/b.ipynb": solved()}
    grade(tmp_path, files, "--course", course.settings)
    assert says(rows_of(tmp_path / "out/gradebook.csv")[0]["notes"], "lessons_not_named")


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="it runs bash scripts")
def test_gradescope_marks_it_with_its_parts_and_files(tmp_path):
    parts = "[([[2]],)], parts=[Part('Long', 2, [([[2, 3, 4]],)])]"
    own = [
        code(function("size(board)", "return snake_length(board) * int(open('unit.txt').read())"))
    ]
    own += [code(f"{EVERYTHING}exercise(size, {parts})")]
    course = adapted(tmp_path, 2, lambda cells: [*cells, *own])
    write(course.folder, {"files/unit.txt": "10"})
    course.release()
    root, output = unpacked(tmp_path, "--course", course.settings, "--lesson", 2)
    assert "Points to 8" in output
    size = "def size(board): return int(open('unit.txt').read()) * snake_length(board)"
    graded = results(root, course.answered(SNAKE_LESSON, size=size, find_cell=model("find_cell")))
    assert [test["score"] for test in graded["tests"]] == [0, 1, 0, 0, 0, 1, 2]


def dropping(name):
    return lambda cells: [
        c
        for c in cells
        if c["id"] not in (f"answer-{name}", f"hints-{name}") and c["source"] != f'check("{name}")'
    ]


def leaving_its_check(cells):
    return [c for c in cells if "draw_board" not in c["source"] or c["source"].startswith("check")]


def breaking(cells):
    return [
        cell | {"source": cell["source"].replace("return (x, y)", "return (y, x)")}
        for cell in cells
    ]


@pytest.mark.parametrize(
    ("change", "kind"),
    [
        (dropping("place_snake"), "waits_for_nothing"),
        (dropping("cell_colour"), "cell_stopped"),
        (leaving_its_check, "waits_for_nothing"),
        (breaking, "handout_check_fails"),
    ],
)
def test_a_change_that_would_leave_students_stuck_is_refused(tmp_path, change, kind):
    assert says(adapted(tmp_path, 2, change).attempt().output, kind)


def test_a_handout_carries_the_setting_that_solutions_are_off(tmp_path, work, outputs):
    (course := adapted(tmp_path, "welcome", settings="solutions = false")).release()
    _, names = run_all(course.handout("00_welcome"), work)
    run_cell('from snake_lessons import solution\nsolution("room_inside")', names)
    assert says(outputs[-1]["text/plain"], "ask_for_help")


@pytest.mark.slow
def test_its_pilot_enters_the_tournament(tmp_path):
    (course := adapted(tmp_path, 10)).release()
    work = course.answered("10_autopilot", pilot="def pilot(board): return 'up'")
    options = ["--out", tmp_path / "arena.html", "--games", 1]
    assert run("arena", write(tmp_path / "in", {"annabel/a.ipynb": work}), *options).exit_code == 0
    assert "annabel" in (tmp_path / "arena.html").read_text("utf-8")


def test_it_can_begin_from_the_chinese_edition(tmp_path):
    course = adapted(tmp_path, 9, lambda cells: cells, 'language = "zh"')
    assert has_chinese(course.release())
    chinese = json.loads(SNAKE.notebook_in("zh", "09_bug_hunt").read_bytes())
    given = without_the_declaration(course.handout("09_bug_hunt"))
    assert [c["source"] for c in given] == [c["source"] for c in without_the_declaration(chinese)]
    assert says(run("new", course.folder, "--from", 9, "--language", "en").output, "course_exists")
