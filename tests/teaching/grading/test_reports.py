"""What the pages and sheets say, and that students' words stay words."""

import html
import re

from hypothesis import given
from hypothesis import strategies as st

from snake_lessons.teaching.grading.results.sheets import _as_text, as_typed
from snake_lessons.views.html import render
from tests.cells import solution_with, verdict_on
from tests.teaching.grading.handins import grade, rows_of, run, solved, write, zipped
from tests.teaching.grading.messy import UP_IS_DOWN, renumber_that
from tests.teaching.grading.test_review import answering

SCRIPT = "<img src=x onerror=alert(1)>"


def text_of(path):
    return " ".join(
        html.unescape(re.sub(r"<[^>]*>", " ", path.read_text(encoding="utf-8"))).split()
    )


def test_the_report_says_what_to_reteach_and_to_whom(tmp_path):
    files = {f"{name}/a.ipynb": solved(next_position=UP_IS_DOWN) for name in ("ann", "bo")}
    grade(tmp_path, files | {"cy/a.ipynb": solved(crawl=None)})
    report = text_of(tmp_path / "out/report.html")
    assert re.search(r"next_position 03_movement 33%.* crawl 03_movement 67%.* 100%", report)
    assert re.search(r"2 students Up adds to y .* In next_position : ann , bo ", report)


def test_a_feedback_page_shows_the_code_and_what_the_notebook_showed(tmp_path):
    answer = solution_with("renumber", "HEAD <= board", "WALL <= board")
    grade(tmp_path, {"ann/a.ipynb": solved(renumber=answer)})
    [page] = tmp_path.glob("out/feedback/*")
    in_the_notebook = render("findings", verdict_on("renumber", answer))
    assert in_the_notebook.count("<img") == 3
    assert in_the_notebook in page.read_text(encoding="utf-8")
    assert "if WALL <= board[y][x] < FOOD:" in text_of(page)


def test_names_code_and_messages_stay_text(tmp_path):
    hostile = renumber_that(f"print({SCRIPT!r})", f"raise Exception({SCRIPT!r} + '\\ud800\\0')")
    files = {
        f"{SCRIPT}/{SCRIPT}.ipynb": solved(renumber=hostile),
        f"{SCRIPT}/b.ipynb": answering(f"@SUM(1){SCRIPT}"),
        "=1+1/-a;=b.ipynb": "{",
        "CON/a.ipynb": solved(renumber=renumber_that(f"board[0][0] = {SCRIPT!r}")),
        "con/a.ipynb": solved(renumber=renumber_that("board[0][0] = 10**5000")),
    }
    write(tmp_path, {"a.zip": zipped(files)})
    assert run("grade", tmp_path / "a.zip", "--out", tmp_path / "out").exit_code == 0
    pages = [path.read_text(encoding="utf-8") for path in tmp_path.rglob("*.html")]
    assert len({path.name.lower() for path in tmp_path.rglob("*.html")}) == 5
    assert not any(
        "<img src=x" in page or "<script" in page or "http" in page.replace("http-equiv", "")
        for page in pages
    )
    assert sum(page.count("&lt;img src=x") for page in pages) > 8
    cells = [
        cell for path in tmp_path.rglob("*.csv") for row in rows_of(path) for cell in row.values()
    ]
    assert "'=1+1" in cells
    assert [cell for cell in cells if cell.startswith(("=", "@", "+", "-"))] == []


@given(st.text("=+-@' \tab1"))
def test_guarding_a_cell_can_be_undone(text):
    assert as_typed(_as_text(text)) == text


def test_one_students_extra_lesson_lowers_nobody(tmp_path):
    files = {f"{name}/a.ipynb": solved() for name in "abc"} | {"c/b.ipynb": solved("04_food")}
    grade(tmp_path, files)
    rows = rows_of(tmp_path / "out/gradebook.csv")
    assert [(row["percent"], row["04_food (not counted)"]) for row in rows] == [
        ("100", ""),
        ("100", ""),
        ("100", "4"),
    ]


def test_results_inside_the_submissions_are_not_graded_next_time(tmp_path):
    write(tmp_path, {"ann/a.ipynb": solved()})
    for _ in range(2):
        assert "Files: 1 graded." in run("grade", tmp_path, "--out", tmp_path / "out").output
    for path, out, words in [
        (tmp_path, tmp_path, "holds the submissions"),
        (tmp_path / "nothing", tmp_path / "out", "There is no file or folder"),
        (tmp_path, tmp_path / "ann/a.ipynb/out", "cannot be written"),
    ]:
        result = run("grade", path, "--out", out)
        assert (result.exit_code, words in result.output) == (1, True)
