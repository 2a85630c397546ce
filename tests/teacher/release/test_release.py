"""From a teacher's notebook to the one that students get."""

# ruff: noqa: E501

import json
import textwrap

import nbformat
import pytest

from tests.teacher.grade.handins import as_bytes, code, markdown, run, write
from tests.teacher.release.courses import (
    EVERYTHING,
    IMPORT,
    WORDS,
    Course,
    function,
    notebook,
    question,
    tagged,
)
from tests.wording import says

DOUBLE = function("double(n)", "return n * 2  # ZEBRA")
CASES = IMPORT + "exercise(double, [(1,)], [(7777,)])"
BOX = "class Box:\n" + textwrap.indent(function("__init__(self)", "self.things = []"), "    ")


def with_output(source, text):
    output = {"output_type": "stream", "name": "stdout", "text": text}
    return code(source) | {"outputs": [output], "metadata": {"note": text}, "execution_count": 3}


def test_the_example_course_is_sound_and_is_never_written_over(tmp_path):
    assert run("new", tmp_path / "我的 course").exit_code == 0
    output = run("release", tmp_path / "我的 course", "--out", tmp_path / "out").output
    assert len(says(output, "exercise_proven")) == 4
    assert len(says(output, "part_proven")) == len(says(output, "question_found")) == 2
    assert (tmp_path / "out/crossroads.txt").is_file()
    assert not says(output, "warning_about")
    nbformat.validate(nbformat.read(tmp_path / "out/quiz.ipynb", 4))
    assert says(run("new", tmp_path / "我的 course").output, "course_exists")


PICTURE = {"image/png": "ZEBRA"}
HIDING_PLACES = {
    "outputs and metadata": [with_output(DOUBLE, "ZEBRA"), CASES, with_output("1", "7777")],
    "a variable in another cell": [
        "SIZE = 3\nSECRET = [(7777,)]  # ZEBRA\nBIG = 77770\nSECRET.append((BIG,))\nprint(SECRET)",
        DOUBLE,
        IMPORT + "exercise(double, [(SIZE,)], hidden=SECRET)",
        "print(SIZE)",
    ],
    "one list for both": [
        "ALL = [(1,), (7777,)]",
        DOUBLE,
        IMPORT + "exercise(double, ALL[:1], ALL[1:])",
    ],
    "a generator in the set-up cell": [
        IMPORT + "import math\nTOP = 7777\ndef any_n(random):\n    return (random.randint(0, TOP),)",
        DOUBLE,
        "exercise(double, [(1,)], generate=any_n)",
    ],
    "beside the check": [DOUBLE, f'{CASES}\nassert double(7777)\ncheck("double")  # ZEBRA'],
    "in the solution's cell": [f"{DOUBLE}\n\n# ZEBRA\n{CASES}"],
    "a whole function between the markers": [
        '### BEGIN SOLUTION\ndef zebra(n): return n\ndef double(n: int):\n    "ZEBRA"\n'
        "    return zebra(n) * 2\n### END SOLUTION",
        CASES,
    ],
    "the call between markers": [DOUBLE, f"### BEGIN SOLUTION\n{CASES}\n### END SOLUTION"],
    "a tagged cell": [DOUBLE, tagged(code(CASES), "solution-only"), tagged(markdown("ZEBRA"), "solution-only")],
    "a helper beside the cases": [
        function("double(n)", "return zebra(n)"),
        f"def zebra(n):\n    return n * 2\n{CASES}",
    ],
    "a title": [DOUBLE, IMPORT + 'exercise(double, [(1,)], [Case("ZEBRA", n=5)])'],
    "another import": [
        "import snake_lessons.author as a; import math",
        DOUBLE,
        "a.exercise(\n    double,\n    [(1,)],\n    hidden=[(7777,)],\n)",
    ],
    "a generator that is tried out": [
        "def zebra(r):\n    return (7777,)",
        DOUBLE,
        IMPORT + "exercise(double, [(1,)], generate=zebra)",
        "import random\nfound = zebra(random)",
        "print(found)",
    ],
    "a helper of a helper that is tried out": [
        "def zebra(): return 7777\ndef cases(): return [(zebra(),)]",
        "print(zebra())",
        DOUBLE,
        IMPORT + "exercise(double, [(1,)], cases())",
    ],
    "a list that a function fills": [
        "FEW = []\ndef add(n): FEW.append((n,))",
        "zebra = 7777\nadd(zebra)",
        DOUBLE,
        IMPORT + "exercise(double, [(1,)], FEW)",
    ],
    "a hidden case that is written out": [DOUBLE, CASES, "print(1)\nassert double( 7777 ) == 15554"],
    "a hidden case in a variable": [DOUBLE, CASES, "zebra = 7777\nprint(double(n=zebra))"],
    "a hidden case in a loop": [DOUBLE, CASES, "print([double(n) for n in [1, 7777]])"],
    "a second solution to compare with": [
        "def zebra(n): return n + n",
        "MORE = [(7777,)]",
        DOUBLE,
        IMPORT + "exercise(double, [(1,)], MORE)",
        "for (n,) in MORE: assert zebra(n) == double(n)",
    ],
    "a try that fills what the solution reads": [
        "import random\nLOG, DICE, MANY = [], random.Random(), list(range(10**6))\ndef zebra(): return [(7777,)]",
        function("double(n)", "LOG.append(DICE.choice(MANY))", "return 2 * n"),
        "for (n,) in zebra(): double(n)",
        "print(len(MANY), DICE, zebra())",
        IMPORT + "exercise(double, [(1,)], zebra())",
        "double(zebra()[0][0])",
    ],
    "a part's cases": [
        "BIG = [(7777,)]",
        DOUBLE,
        EVERYTHING + "exercise(double, [(1,)], parts=[Part('Big', 1, BIG)])",
        "for each in BIG: print(each)",
    ],
    "a call that a helper makes": [
        IMPORT + "def set_work(f, more): exercise(f, [(1,)], more)",
        "MORE = [(7777,)]",
        DOUBLE,
        "set_work(double, MORE)",
    ],
    "a comment in the text": [markdown("Why? <!-- ZEBRA,\n7777 --> `<!-- -->`"), DOUBLE, CASES],
    "a rubric": [DOUBLE, CASES, question("Why is it so?"), EVERYTHING + "question(rubric={'ZEBRA': 1})"],
    "what the solution prints by the way": [function("double(n)", "print('ZEBRA')", "return 2 * n"), CASES],
    "a picture in a model answer": [
        DOUBLE,
        CASES,
        question("Draw it.", "![](attachment:a.png)") | {"attachments": {"a.png": PICTURE}},
    ],
}  # fmt: skip


@pytest.mark.parametrize("cells", HIDING_PLACES.values(), ids=HIDING_PLACES)
def test_a_handout_has_no_trace_of_a_secret(tmp_path, cells):
    course = Course(tmp_path, quiz=cells)
    course.release()
    text = (course.handouts / "quiz.ipynb").read_text(encoding="utf-8")
    assert not [word for word in ("zebra", "7777", "15554", "author") if word in text.lower()]
    handout = course.handout("quiz")
    nbformat.validate(nbformat.reads(text, 4))
    sources = [cell["source"] for cell in handout["cells"]]
    assert sum("def double(n" in each for each in sources) == 1
    assert sum('check("double")' in each for each in sources) == 1


def exercising(arguments):
    return [DOUBLE, f"{EVERYTHING}exercise(double, {arguments})"]


def solving(*body, options=""):
    return [function("double(n)", *body), f"{IMPORT}exercise(double, [(1,)], [(2,)]{options})"]


MISTAKES = {
    "case_not_a_tuple": (2, exercising("[(1)]")),
    "case_does_not_fit": (2, exercising("[(1, 2)]")),
    "case_not_plain": (2, exercising("[(1,)], [(len,)]")),
    "no_examples": (2, exercising("[], [(1,)]")),
    "option_not_a_list": (2, exercising("[(1,)], hints='Add.'")),
    "option_not_a_function": (2, exercising("[(1,)], judge='close'")),
    "hints_not_texts": (2, exercising("[(1,)], hints=[1]")),
    "points_not_a_number": (2, exercising("[(1,)], points=-1")),
    "too_many_cases": (2, exercising("[(1,)] * 501")),
    "generator_failed": (2, exercising("[(1,)], generate=lambda: (1,)")),
    "solution_stopped": (2, exercising("[(None,)]")),
    "judge_uses_a_secret": (2, exercising("[(1,)], judge=lambda t: double(1) == t.got.result")),
    "judge_passes_nothing": (2, exercising("[(1,)], judge=lambda trial: None")),
    "solution_does_not_pass": (1, exercising("[(1,)], judge=lambda trial: False")),
    "cell_stopped": (3, [DOUBLE, CASES, "duoble(1)"]),
    "not_an_exercise_yet": (2, [DOUBLE, 'check("double")', CASES]),
    "misspelt_tag": (3, [DOUBLE, CASES, tagged(markdown("It is 2."), "solution_only")]),
    "two_questions_in_a_cell": (1, [question(question("First?")["source"])]),
    "cell_needs_a_file": (1, ["open('course.toml')", DOUBLE, CASES]),
    "exercise_needs_a_function": (2, [DOUBLE, IMPORT + "exercise(len, [('a',)])"]),
    "variables_cannot_be_set": (
        2,
        ["### BEGIN SOLUTION\nn = 42\n### END SOLUTION", IMPORT + "exercise(n, expected=42)"],
    ),
    "input_cannot_be_set": (2, solving("return int(input()) * n")),
    "generators_cannot_be_set": (2, solving("yield n")),
    "arrays_cannot_be_set": (
        2,
        [DOUBLE, f"import numpy\n{IMPORT}exercise(double, [(numpy.ones(2),)])"],
    ),
    "no_such_option": (2, exercising("[(1,)], hiden=[(2,)]")),
    "line_stopped": (2, exercising("[(one,)]")),
    "odd_part": (2, exercising("[(1,)], parts=[Part('Big', [(2,)], 1)]")),
    "odd_file": (2, exercising("[(File('../a.txt', ''),)]")),
    "odd_question": (2, [question("Why is it so?"), EVERYTHING + "question(rubric=['Clear'])"]),
    "raises_needs_a_kind": (2, exercising("[Raises('ValueError', (1,))]")),
    "solution_misses": (2, exercising("[(1,), Raises(ValueError, (-1,))]")),
    "class_needs_scripts": (2, [BOX, EVERYTHING + "exercise(Box, [()])"]),
    "script_gives_an_object": (2, [BOX, EVERYTHING + "exercise(Box, [Script('New', 'Box()')])"]),
    "prints_too_much": (2, solving("print('a' * 10**6)")),
    "test_needs_versions": (2, exercising("[Right(abs)]")),
    "version_needs_a_function": (2, exercising("[Right(abs), Broken('Same', lambda n: n)]")),
    "question_needs_a_title": (1, [DOUBLE, EVERYTHING + "question()"]),
    "question_needs_a_cell": (2, ["n = 1", EVERYTHING + "question('A maze')"]),
    "handout_loses_a_name": (1, ["%reset -f\nfrom snake_lessons import check", DOUBLE, CASES]),
    "handout_stops": (2, [tagged(code("import math"), "solution-only"), "math.pi", DOUBLE, CASES]),
    "handout_check_fails": (1, [DOUBLE, CASES, "%xdel double", 'check("double")']),
    "declared_twice": (3, [DOUBLE, CASES, CASES]),
    "solved_twice": (2, [DOUBLE, CASES, "def double(n): return n + n"]),
    "no_markers": (2, ["def double(n): return n + n", CASES]),
    "unclosed_marker": (1, [DOUBLE.replace("### END SOLUTION", ""), CASES]),
    "unexpected_marker": (1, [DOUBLE.replace("SOLUTION", "SOLUTON"), CASES]),
    "hidden_tests": (3, [DOUBLE, CASES, "### BEGIN HIDDEN TESTS\n### END HIDDEN TESTS"]),
    "starter_passes": (1, [function("double(n)", "n = n + 0") + "\n    return n * 2", CASES]),
    "starter_is_not_python": (1, [function("double(n)", "if n:") + "\n        return n", CASES]),
    "result_varies": (2, solving("import random", "return random.random()")),
    "result_not_plain": (2, solving("return len")),
    "solution_does_nothing": (2, solving("n + n")),
    "starred_parameters": (2, [function("double(*n)", "return n"), CASES]),
    "name_is_taken": (2, [function("step(n)", "return n"), IMPORT + "exercise(step, [(1,)])"]),
    "name_is_the_kits": (2, [function("race(n)", "return n"), IMPORT + "exercise(race, [(1,)])"]),
}


@pytest.mark.parametrize("kind", MISTAKES)
def test_an_authors_mistake_is_named_with_its_notebook_and_cell(tmp_path, kind):
    number, cells = MISTAKES[kind]
    course = Course(tmp_path, a_sound_one=WORDS, quiz=cells)
    result = course.attempt()
    assert result.exit_code == 1
    assert says(result.output, kind), result.output
    assert says(result.output, "cell_unbuildable", name="quiz.ipynb", number=number), result.output
    assert not course.handouts.exists()


def test_every_failing_cell_is_named_in_one_run_and_none_that_only_follows(tmp_path):
    cells = [
        "size = 1 / 0",
        "print(size)",
        DOUBLE,
        IMPORT + "exercise(double, [1])",
        'check("double")',
        markdown("**SOLUTION:** Two."),
        function("half(n)", "n = n + 0") + "\n    return n / 2",
        "exercise(half, [(2,)])",
        function("third(n)", "return n / 3").replace("END", "FINISH"),
        "open('absent.txt')",
    ]
    output = Course(tmp_path, a=cells, b=[question("Why is it so?"), "("]).attempt().output
    named = [(each["name"], int(each["number"])) for each in says(output, "cell_unbuildable")]
    assert named == [*(("a.ipynb", number) for number in (1, 4, 6, 7, 9, 10)), ("b.ipynb", 2)]


@pytest.mark.parametrize(
    "cells",
    [
        ["### BEGIN SOLUTION\nn = 42\n### END SOLUTION", IMPORT + 'check("n")'],
        ["### BEGIN SOLUTION\nname = input()\n### END SOLUTION", IMPORT + "exercise(name)"],
        exercising("[(1,)], inputs=['2']"),
        ["import numpy", *solving("return numpy.ones(n)")],
    ],
)
def test_what_cannot_be_set_is_said_to_be_so(tmp_path, cells):
    output = Course(tmp_path, quiz=cells).attempt().output
    assert "cannot be set" in output
    assert "raises-exception" not in output


def test_weak_cases_are_warned_of_and_strong_ones_are_not(tmp_path):
    sign = function("is_adult(age)", "return age >= 18")
    cells = [sign, IMPORT + "exercise(is_adult, [(40,), (3,)])"]
    weak = Course(tmp_path, quiz=cells).release()
    assert says(weak, "nothing_hidden")
    assert says(weak, "mutants_survive", name="is_adult", count=3)
    assert says(weak, "line_changed", line=3)
    cells[1] = cells[1].replace("])", "], [(17,), (18,)])")
    assert not says(Course(tmp_path, quiz=cells).release(), "warning_about")


SURPRISES = {
    "solution_is_quoted": [markdown("Try `return n * 2  # ZEBRA`."), DOUBLE, CASES],
    "hidden_case_is_quoted": ["# double(7777) is even", DOUBLE, CASES],
    "markers_without_an_exercise": [function("spare()", "return 1"), DOUBLE, CASES],
    "names_what_is_cut": [markdown("Use `TOP`."), "TOP = 9", DOUBLE, IMPORT + "exercise(double, [(1,)], [(TOP,)])"],
    "nbgraders_points": [markdown("Prove it.") | {"metadata": {"nbgrader": {"points": 4, "task": True}}}, DOUBLE, CASES],
    "prints_too": solving("print(n)", "return 2 * n"),
    "part_only_raises": [f"{DOUBLE}\n{EVERYTHING}exercise(double, [(1,)], parts=[Part('Odd', 1, [Raises(TypeError, (None,))])])"],
    "stops_until_solved": [f"{DOUBLE}\n\nprint(double(1) + 1)", CASES],
    "changes_too": [function("least(xs)", "xs.sort()", "return xs[0]"), IMPORT + "exercise(least, [([2, 1],)], [([3, 4],)])"],
}  # fmt: skip


@pytest.mark.parametrize("kind", SURPRISES)
def test_what_the_author_may_not_expect_is_said(tmp_path, kind):
    output = Course(tmp_path, quiz=SURPRISES[kind]).release()
    [line] = [line for line in output.splitlines() if says(line, kind)]
    assert says(line, "warning_about", name="quiz.ipynb", number=1)


def test_a_cell_may_fail_on_purpose_or_ask_for_input(tmp_path):
    failing = [tagged(code(each), "raises-exception") for each in ("1 / 0", "print 'a'")]
    course = Course(tmp_path, quiz=[*failing, "%matplotlib inline\ninput()", DOUBLE, CASES])
    course.release()
    [cell] = [cell for cell in course.handout("quiz")["cells"] if cell["source"] == "1 / 0"]
    assert cell["metadata"]["tags"] == ["raises-exception"]  # or Run All would stop there


def test_a_draft_stops_only_what_needs_it(tmp_path, work):
    settings = 'released = [1, "words"]\n[points]\ndouble = 3\n[late]\npercent = 5\n[late.extensions]\nZEBRA = 1'
    course = Course(tmp_path, settings, words=WORDS, draft=exercising("[1]"))
    assert says(course.release(), "not_released", names="draft")
    assert run("start", work, "--copy-only", "--course", course.settings).exit_code == 0
    assert sorted(path.stem for path in work.glob("[!.]*")) == ["01_border", "course", "words"]
    given = b"".join(path.read_bytes() for path in work.glob("[!.]*")).lower()
    assert not [word for word in (b"zebra", b"double =") if word in given]
    grading = run("grade", work, "--out", tmp_path / "out", "--course", course.settings)
    assert says(grading.output, "case_not_a_tuple")


def test_a_damaged_notebook_is_named(tmp_path):
    course = Course(tmp_path)
    write(course.folder, {"solutions/quiz.ipynb": as_bytes(notebook(*WORDS))[:500]})
    assert says(course.attempt().output, "truncated")


def test_nothing_of_the_teachers_is_written_over(tmp_path):
    course = Course(tmp_path, words=WORDS)
    result = run("release", course.folder, "--out", course.folder / "solutions")
    assert says(result.output, "out_holds_solutions")
    course.settings.write_text("graded = [1]", encoding="utf-8")
    assert run("start", course.folder, "--copy-only").exit_code == 0
    assert course.settings.read_text(encoding="utf-8") == "graded = [1]"
    write(course.handouts, {"words.ipynb": notebook("mine = 1")})
    assert says(course.release(), "edited_handout_kept")
    assert not says(course.release(), "edited_handout_kept")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_notebook_as_editors_save_it_gives_the_same_handout(tmp_path, encoding):
    course = Course(tmp_path, words=WORDS)
    course.release()
    clean = course.handout("words")
    cells = [
        cell | {"source": cell["source"].replace("\n", "\r\n")}
        for cell in notebook(*WORDS)["cells"]
    ]
    saved = json.dumps({"cells": cells}).encode(encoding)
    write(course.folder, {"solutions/words.ipynb": as_bytes(saved)})
    course.release()
    assert course.handout("words") == clean
