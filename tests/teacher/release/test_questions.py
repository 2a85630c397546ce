"""Code and pictures that a person marks, and the files that everyone is given."""

import zipfile

import pytest

from tests.teacher.grade.handins import code, markdown, rows_of, run, solved, write
from tests.teacher.grade.tabs import Tab
from tests.teacher.grade.test_private import everything_in, marks
from tests.teacher.release.courses import EVERYTHING, PLACEHOLDER, Course, function, question
from tests.wording import says

MAZE = "size = 5\n### BEGIN SOLUTION\nmaze = 'ZEBRA'\n### END SOLUTION"
CELLS = [
    markdown("## A maze\n\nMake one."),
    MAZE,
    EVERYTHING
    + 'question("A maze", rubric={"It has a wall": 2, "It crashes": -1}, show_rubric=True)',
    question("**Draw your plan.**"),
    'question(points=3, rubric={"It shows the <b>OKAPI</b>": 1})',
]
CODE, PLAN = "quiz_a_maze", "quiz_draw_your_plan"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    (course := Course(tmp_path_factory.mktemp("questions"), quiz=CELLS)).release()
    return course


def test_students_see_only_the_rubric_that_is_shown(course):
    assert "It has a wall" in course.given()
    assert not [word for word in ("ZEBRA", "OKAPI") if word in course.given()]


@pytest.mark.parametrize("has_ids", [True, False])
def test_code_and_pictures_reach_the_marker(course, tmp_path, has_ids):
    ann, bo = course.handout("quiz"), course.handout("quiz")
    *_, maze, plan = ann["cells"]
    maze["source"] += "\nif size:\n    maze = 1"
    maze["outputs"] = [{"output_type": "display_data", "data": {"image/png": "DRAWN\n"}}]
    pasted = "![](attachment:my%20plan.png) ![](data:image/jpeg;base64,INLINE)"
    plan["source"] = plan["source"].replace(PLACEHOLDER, pasted)
    plan["attachments"] = {
        "my plan.png": {"image/png": ["PAS", "TED"]},
        "deleted.png": {"image/png": "GONE"},
        "plan.png": {"image/png": '"><script>', "text/html": "<script>"},
    }
    ann["cells"].insert(-1, code("show(maze)"))
    for cell in [] if has_ids else [*ann["cells"], *bo["cells"]]:
        cell.pop("id", None)
    found = marks(course, tmp_path, {"ann": ann, "bo": bo})
    assert [(row["status"], row["max_points"]) for row in found.values()] == [
        (status, most) for status in ("needs_review", "not_attempted") for most in "23"
    ]
    review = {
        (r["student"], r["exercise"]): r["answer"] for r in rows_of(tmp_path / "out/review.csv")
    }
    assert review["ann", CODE].endswith("if size:\n    maze = 1\n\nshow(maze)")
    assert says(review["ann", PLAN], "answer_has_pictures")
    tab = Tab(tmp_path / "out")
    contents = tab.desk.contents(list(tab.cards))
    page = "".join(each.get("html", "") for each in contents.values())
    for picture in ("png;base64,DRAWN", "png;base64,PASTED", "jpeg;base64,INLINE"):
        assert f' src="data:image/{picture}"' in page
    assert "<b>OKAPI" in str(tab.question(PLAN)["items"])
    brief = contents[tab.question(CODE)["id"]]
    assert "Make one." in brief["question"] and "ZEBRA" in brief["model"]
    assert "ZEBRA" not in everything_in(tmp_path / "out")
    assert "GONE" not in page and "<script" not in page
    assert "OKAPI" not in everything_in(tmp_path / "out/feedback")


def test_a_reworded_item_keeps_its_marks_and_a_lost_course_is_named(tmp_path):
    def graded(rubric):
        cells = [question("**Why is that?**"), EVERYTHING + f"question(rubric={rubric})"]
        (course := Course(tmp_path, quiz=cells)).release()
        return marks(course, tmp_path, {"ann": course.answered("quiz", "Because.")}).popitem()[1]

    name = graded({"Clear": 1, "Rigt": 2})["exercise"]
    tab = Tab(tmp_path / "out")
    tab.tick("ann", name, *(item["id"] for item in tab.question(name)["items"]))
    assert graded({"Clear": 0.5, "Right": 2.5})["points"] == "2.5"
    (tmp_path / "course").rename(tmp_path / "moved")
    assert says(Tab(tmp_path / "out").facts["notices"][0], "desk_without_the_course")


WORD = [
    "import tools",
    markdown("![](../files/pictures/asp.png)"),
    function("word(n)", "return tools.words()[n]"),
    "def is_it(trial): return trial.got.result == tools.words()[trial.before['n']]",
    EVERYTHING + "exercise(word, [(0,)], [(1,)], judge=is_it)",
]
TOOLS = "def words(): return open('words.txt').read().split()"
FILES = {"tools.py": TOOLS, "words.txt": "asp boa " + "x" * 2**19, "pictures/asp.png": b"\x89PNG"}


def course_with(folder, **files):
    course = Course(folder, 'released = ["quiz"]', quiz=WORD)
    write(course.folder / "files", FILES | files)
    return course


def test_files_are_supplied_to_hand_in_the_grader_and_gradescope(tmp_path, work):
    (course := course_with(tmp_path)).release()
    assert "![](pictures/asp.png)" in course.given()
    run("start", work, "--copy-only", "--course", course.settings)
    for folder in (course.handouts, work):
        assert all((folder / name).is_file() for name in FILES)
    answered = course.answered("quiz", word="def word(n): return tools.words()[:2][n]")
    write(work, {"quiz.ipynb": answered})
    assert says(run("submit", work).output, "expect", points=1, most=1)
    table = course.answered("quiz", word="def word(n): return ['asp', 'boa'][n]")
    for words, statuses in [("asp boa", ["passed"] * 2), ("asp cobra", ["passed", "failed"])]:
        found = marks(
            course_with(tmp_path, **{"words.txt": words}), tmp_path, {"a": answered, "b": table}
        )
        assert [row["status"] for row in found.values()] == statuses
    run("gradescope", "--course", course.settings, "--out", tmp_path / "g.zip")
    assert {f"files/{name}" for name in FILES} <= {*zipfile.ZipFile(tmp_path / "g.zip").namelist()}


def test_a_students_change_to_a_file_is_never_lost(tmp_path, work):
    def start(**files):
        course = course_with(tmp_path, **files)
        return run("start", work, "--copy-only", "--course", course.settings).output

    start()
    write(work, {"words.txt": "mine"})
    assert not says(start(**{"tools.py": TOOLS + "\n"}), "file_replaced")
    assert [(work / name).read_text("utf-8") for name in ("words.txt", "tools.py")] == [
        "mine",
        TOOLS + "\n",
    ]
    [news] = says(start(**{"words.txt": "new words"}), "file_replaced", name="words.txt")
    assert (work / "words.txt").read_text("utf-8") == "new words"
    assert (work / "words (earlier).txt").read_text("utf-8") == "mine", news


def test_a_hubs_folder_supplies_what_was_released_to_it(tmp_path, work):
    (course := course_with(tmp_path)).release()
    write(course.handouts, {"course.toml": "", "notes.txt": "For the staff."})
    run("start", work, "--copy-only", "--course", course.handouts / "course.toml")
    assert all((work / name).is_file() for name in FILES)
    assert not (work / "notes.txt").exists()


def test_a_folder_of_submissions_may_still_be_called_files(tmp_path):
    write(tmp_path, {"course.toml": "", "files/ann/a.ipynb": solved()})
    options = ["--course", tmp_path / "course.toml"]
    assert run("grade", tmp_path / "files", "--out", tmp_path / "out", *options).exit_code == 0
    assert says(run("start", tmp_path / "me", "--copy-only", *options).output, "not_for_the_files")
