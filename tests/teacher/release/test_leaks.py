"""What a teacher has marked as private, in any tool's way, does not go out."""

import pytest

from tests.teacher.grade.handins import code, grade, markdown, run, write
from tests.teacher.release.courses import IMPORT, WORDS, Course, function, notebook, question
from tests.teacher.release.test_release import CASES, DOUBLE, tagged
from tests.wording import says


def raw(source):
    return {"cell_type": "raw", "metadata": {}, "source": source}


NBGRADERS = {"metadata": {"nbgrader": {"solution": True, "grade": True}}}
MARKED = [
    markdown("ZEBRA") | NBGRADERS,
    code("zebra = 1") | NBGRADERS,
    markdown("Prove it.\n=== BEGIN MARK SCHEME ===\nZEBRA\n=== END MARK SCHEME ==="),
    code("### BEGIN HIDDEN TESTS\nzebra = 1\n### END HIDDEN TESTS"),
    code("### HASHED AUTOTEST zebra"),
    code("zebra = 1  # SOLUTION"),
    code("zebra = 1 #SOLUTION NO PROMPT"),
    code("zebra = 1  # solution"),
    code("# HIDDEN\nzebra = 1"),
    code("## Hidden Test ##\nzebra = 1"),
    code("## Solution ##\nzebra = 1"),
    code("## Ignore ##\nzebra = 1"),
    code("zebra = 1  # IGNORE"),
    code("zebra = 1  # SEED"),
    code("# BEGIN IGNORE\nzebra = 1\n# END IGNORE"),
    code('""" # BEGIN TEST CONFIG\nhidden: true\n""" # END TEST CONFIG\nzebra = 1'),
    code("# BEGIN SOLUTION NO PROMPT\nzebra = 1\n# END SOLUTION"),
    raw("# BEGIN SOLUTION"),
    raw("# begin tests"),
    raw("# ASSIGNMENT CONFIG\nseed: ZEBRA"),
    markdown("```otter\n# BEGIN QUESTION\nname: ZEBRA\n```"),
    markdown("**SOLUTION:** ZEBRA"),
    markdown("**Solution**: ZEBRA"),
    markdown("**SOLUTION:**\n\nZEBRA"),
    markdown("<strong>Solution:</strong> ZEBRA"),
    markdown("Why?\nBEGIN SOLUTION\nZEBRA\nEND SOLUTION"),
    markdown("Why?\n**Begin solution**\nZEBRA"),
    markdown("Why?\nBEGIN SOLUTOIN\nZEBRA"),
    markdown("Why? BEGIN SOLUTION ZEBRA END SOLUTION"),
    markdown("\uff03\uff03\uff03 BEGIN\u3000SOLUTION\nZEBRA"),
    code("'BEGIN SOLUTION'\nzebra = 1\n'END SOLUTION'"),
    tagged(markdown("ZEBRA"), "otter_assign_solution_cell"),
    tagged(markdown("ZEBRA"), "otter_answer_cell"),
    tagged(markdown("ZEBRA"), "remove-cell"),
]


def test_each_marked_cell_is_refused_by_its_number(tmp_path):
    course = Course(tmp_path, quiz=[*MARKED, DOUBLE, CASES])
    named = says(course.attempt().output, "cell_unbuildable")
    assert [int(each["number"]) for each in named] == list(range(1, len(MARKED) + 1))
    assert not course.handouts.exists()
    assert run("start", tmp_path / "me", "--copy-only", "--course", course.settings).exit_code == 1
    assert not (tmp_path / "me").exists()


def test_ordinary_words_and_marks_that_ours_cover_are_no_mistake(tmp_path):
    cells = [
        markdown("## Test your solution\n\nBegin question 2 now. The **solution** is hidden."),
        "# ignore the walls\nseed = 1  # the solution needs it\n# Tests\n# hidden cases come later",
        question("**Solution:**", "=== BEGIN MARK SCHEME ===\nZEBRA") | NBGRADERS,
        tagged(code("# HIDDEN\nzebra = 1"), "solution-only"),
        "# Solution\n" + function("double(n)", "return 2 * n  # SOLUTION"),
        CASES,
    ]
    (course := Course(tmp_path, quiz=cells)).release()
    assert "zebra" not in course.given().lower()


def test_work_that_is_already_out_is_still_marked(tmp_path):
    (course := Course(tmp_path, quiz=[DOUBLE, CASES])).release()
    work = course.answered("quiz", double="def double(n): return n + n")
    Course(tmp_path, quiz=[MARKED[0], "%reset -f", DOUBLE, CASES])
    [row] = grade(tmp_path, {"ann/a.ipynb": work}, "--course", course.settings)
    assert row["status"] == "passed"


SCRATCH = {
    "Untitled": ["def draft(): return 'ZEBRA'", "while True: 1 / 0"],
    "Untitled1": [IMPORT + "zebra = 1"],
    "draft": [function("zebra(n)", "return n") + "\nzebra(7777)"],
    "reading": [markdown("Read this.")],
}


@pytest.mark.parametrize("settings", ["", 'released = ["words", "reading"]'])
def test_a_notebook_that_sets_no_work_goes_out_only_if_it_is_named(tmp_path, work, settings):
    course = Course(tmp_path, settings, words=WORDS, **SCRATCH)
    left_out = {each["name"] for each in says(course.release(), "sets_no_work")}
    assert run("start", work, "--copy-only", "--course", course.settings).exit_code == 0
    wanted = {"words", "reading"} if settings else {"words"}
    assert left_out == {f"{name}.ipynb" for name in SCRATCH.keys() - wanted}
    for folder in (course.handouts, work):
        assert {path.stem for path in folder.glob("[!0-9]*.ipynb")} == wanted


def test_what_is_left_out_is_listed_by_cell_and_the_rest_stays(tmp_path):
    cells = [
        "FACTOR = 2\nSMALL = 3\ndef tricky(): return [(7777 * FACTOR,)]",
        "for n in range(SMALL): print(n)",
        function("double(n)", "return n * FACTOR"),
        "more = []\nfor n in (8, 9): more.append((n,))",
        IMPORT + "exercise(double, [(SMALL,)], tricky() + more)",
        "print(FACTOR)\nprint(tricky())",
        "for n in range(2): print(double(n))",
        tagged(markdown("A note."), "solution-only"),
    ]
    course = Course(tmp_path, quiz=cells)
    lines = course.release().splitlines()
    listed = {int(e["number"]): line for line in lines for e in says(line, "left_out_of_a_cell")}
    assert list(listed) == [1, 3, 4, 5, 6, 8]
    assert says(listed[1], "left_out_private", lines=3, names="tricky")
    assert says(listed[6], "left_out_private", lines=2, names="tricky")
    given = [cell["source"] for cell in course.handout("quiz")["cells"][1:]]
    assert given[:2] == ["FACTOR = 2\nSMALL = 3", cells[1]]
    assert given[3:] == ['check("double")', "print(FACTOR)", cells[6]]


def test_imports_and_brought_functions_are_not_private_for_serving_a_generator(tmp_path):
    cells = [
        'import random\nfrom snake_lessons import bring, ready\nmake_board = bring("make_board")',
        "def draw(n): print('#' * n)",
        DOUBLE,
        IMPORT + "def any_n(r): return (len(make_board(2, random.randint(1, 9))),)",
        "exercise(double, [(1,)], generate=any_n)",
        "draw(double(any_n(random)[0]))",
        "board = make_board(3, random.randint(1, 2))",
        'if ready("double"): draw(double(len(board)))',
    ]
    (course := Course(tmp_path, quiz=cells)).release()
    given = [cell["source"] for cell in course.handout("quiz")["cells"][1:]]
    assert [given[:2], given[4:]] == [cells[:2], cells[6:]]


def test_a_judge_cannot_carry_the_hidden_cases_out(tmp_path):
    judge = "judge=lambda t: all(t.answer(n) == 2 * n for (n,) in tricky())"
    cells = [
        "def tricky(): return [(7777,)]",
        DOUBLE,
        f"{IMPORT}exercise(double, [(1,)], tricky(), {judge})",
    ]
    assert says(
        Course(tmp_path, quiz=cells).attempt().output, "judge_uses_a_secret", secret="tricky"
    )


def test_a_handout_from_before_is_pointed_out(tmp_path):
    Course(tmp_path, words=WORDS, essay=[question("Why is it so?")]).release()
    output = Course(tmp_path, 'released = ["words"]').release()
    assert says(output, "released_before", names="essay.ipynb")


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("old/quiz.ipynb", notebook(DOUBLE), "not_for_the_files"),
        ("tools.py", DOUBLE, "file_has_markers"),
        ("film.mp4", bytes(11 * 2**20), "too_many_files"),
    ],
    ids=["notebook", "markers", "size"],
)
def test_the_files_for_everyone_hold_no_solution(tmp_path, name, content, kind):
    course = Course(tmp_path, words=WORDS)
    write(course.folder / "files", {name: content})
    assert says(course.attempt().output, kind)
    assert not course.handouts.exists()
