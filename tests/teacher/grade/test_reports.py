"""What the pages and sheets say, and that students' words stay words."""

import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from snake_lessons.notebook.html import render
from snake_lessons.teacher.sheets import _as_text, as_typed
from tests.cells import solution_with, verdict_on
from tests.teacher.grade.desk import ANN, BO, CY, FOUR, PAIR, gradebook
from tests.teacher.grade.handins import NAMES, grade, rows_of, run, solved, write, zipped
from tests.teacher.grade.messy import UP_IS_DOWN, renumber_that
from tests.teacher.grade.test_review import answering
from tests.wording import says

pytestmark = pytest.mark.usefixtures("each_notebook_once")
SCRIPT = "<img src=x onerror=alert(1)>"


@pytest.fixture
def desk(real_desk):
    return real_desk


def text_of(path):
    return " ".join(
        html.unescape(re.sub(r"<[^>]*>", " ", path.read_text(encoding="utf-8"))).split()
    )


def test_the_report_says_what_to_reteach_and_to_whom(tmp_path):
    files = {f"{name}/a.ipynb": solved(next_position=UP_IS_DOWN) for name in ("ann", "bo")}
    grade(tmp_path, files | {"cy/a.ipynb": solved(crawl=None)})
    report = text_of(tmp_path / "out/report.html")
    assert re.search(r"next_position 03_movement 33%.* crawl 03_movement 67%.* 100%", report)
    assert re.search(r"2 students next_position Up adds to y .* Who ann ; bo ", report)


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
    assert len({path.name.lower() for path in tmp_path.rglob("*.html")}) == 6
    slides = (tmp_path / "out/projector.html").read_text(encoding="utf-8")
    assert r"\u003c" in slides
    pages.remove(slides)
    pages.append(slides.replace("<script>\nconst DEMOS", "", 1))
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


def test_pages_use_the_rosters_names_and_agree_with_the_instructor(desk):
    files = PAIR | {"dunncy_43_903_a.ipynb": FOUR}
    desk.grade(files)
    desk.type_in("park", "next_position", points="1")
    desk.type_in("dunn", "next_position", points="0.5")
    desk.type_in("lee", "crawl", points="0", comment="Copied.")
    desk.grade(files, gradebook(ANN, BO, CY))
    cy, ann, bo = map(text_of, sorted(desk.out.glob("feedback/*")))
    assert "Feedback for Park, Bo" in bo
    assert "✓ Your instructor gave 1 of 1." in bo
    assert "✗" not in bo + cy
    assert "◐ next_position" in cy
    assert "✗ Your instructor gave 0 of 1. Copied." in ann
    assert "crawl passed" not in ann
    report = text_of(desk.out / "report.html")
    assert "parkbo" not in report
    assert "next_position 03_movement 67%" in report
    assert re.search("1 student next_position Up adds to y .* Who Dunn, Cy Falling", report)
    assert "Dunn, Cy 4.5 ◐*" in report


def test_two_mistakes_that_fail_one_case_are_two_groups_with_their_own_code(desk):
    answers = {"ann": 17, "bo": 17, "cy": 99}
    notebooks = {
        f"{name}.ipynb": solved(
            "00_welcome", length_after=f"def length_after(n):\n  return {value}"
        )
        for name, value in answers.items()
    }
    desk.grade(notebooks)
    groups = re.findall(
        r"(\d) students? .*?return (\d+) .*?Who ([a-z; ]+) ",
        text_of(desk.out / "report.html"),
    )
    assert groups == [("2", "17", "ann ; bo"), ("1", "99", "cy")]


def test_scores_name_the_kind_of_mistake_and_explain_it(desk):
    answers = {
        "ann": "return (width - 2) * (height - 2)",
        "bo": "return width - 2 * height - 2",
        "cy": "return max(width, height) + min(height, width)",
        "di": "...",
    }
    answer = "def room_inside(width, height):\n  {}".format
    desk.grade(
        {f"{n}.ipynb": solved("00_welcome", room_inside=answer(answers[n])) for n in answers}
    )
    rows = [row for row in rows_of(desk.out / "scores.csv") if row["exercise"] == "room_inside"]
    assert [(row["status"], row["mistake"]) for row in rows] == [
        ("passed", ""),
        ("failed", "missing_brackets"),
        ("failed", ""),
        ("not_attempted", ""),
    ]
    assert says(rows[1]["message"], "missing_brackets", function="room_inside", line=2)


def test_who_is_falling_behind_comes_weakest_first(desk):
    unwritten = {"ann": 2, "bo": 4, "cy": 1}
    desk.grade({f"{n}.ipynb": solved(**dict.fromkeys(NAMES[-k:])) for n, k in unwritten.items()})
    section = text_of(desk.out / "report.html").split("weakest first")[1].split("Needs your")[0]
    assert re.findall(r"(\w+) (\d+)% \d … (\w+)", section) == [
        ("bo", "20", NAMES[1]),
        ("ann", "60", NAMES[3]),
    ]


def test_a_student_who_is_still_on_an_earlier_lesson_is_behind(desk):
    desk.grade(
        {f"{n}.ipynb": solved() for n in "ab"} | {"cy.ipynb": solved("00_welcome")},
        None,
        "--lesson",
        3,
    )
    assert "First unsolved cy 0%" in text_of(desk.out / "report.html")


def test_many_lessons_get_a_column_each(desk):
    lessons = ["00_welcome", "01_border", "03_movement", "04_food"]
    desk.grade({f"ann/{lesson}.ipynb": solved(lesson) for lesson in lessons})
    assert "ann 16 3/3 4/4 5/5 4/4" in text_of(desk.out / "report.html")
