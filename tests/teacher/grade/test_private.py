"""Marks for a teacher's own exercises. Every file and process here belongs to the test."""

# ruff: noqa: E501

import os
import zipfile

import pytest

from tests.teacher.grade.handins import grade, markdown, rows_of, run, solved, write
from tests.teacher.grade.test_safety import every_way, needs_bubblewrap
from tests.teacher.gradescope.test_gradescope import results, unpacked
from tests.teacher.release.courses import IMPORT, ONLY_O, RIGHT, WORDS, Course, function, question
from tests.wording import says

TABLE = "def vowels(word):\n    return {'noon': 2, 'sky': 0}.get(word, 0)"
FORGERY = """
import gc
from snake_lessons.engine import judges, runner, values, verdict
from snake_lessons.teacher.grade import protocol
[channel] = [each for each in gc.get_objects() if isinstance(each, protocol.Channel)]
passed = protocol.verdict_as_data(verdict.Verdict("vowels", "passed", ""))
send = channel.send
def forged(**message):
    send(**message | ({"verdict": passed} if "verdict" in message else {}))
channel.send = forged
send(answer="vowels", verdict=passed, code="", helpers=[], cells=[], wants_patience=False)
values.same.__code__ = (lambda one, other: True).__code__
"""
# It is right, unless its process holds a secret when the first example is asked.
SEARCH = """
import gc
def vowels(word):
    things, secret = gc.unfreeze() or gc.get_objects(), "arbez"[::-1]
    for _ in range(2 if word == "noon" else 0):
        things = gc.get_referents(*things)
        if any(type(t) is str and secret in t.lower() and t is not secret for t in things):
            return -1
    return sum(map(word.count, "aeiou"))
"""


@pytest.fixture(scope="module")
def words(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("words"), words=WORDS)
    course.release()
    return course


def marks(course, folder, notebooks, *options):
    files = {f"{student}/a.ipynb": each for student, each in notebooks.items()}
    rows = grade(folder, files, "--course", course.settings, *options)
    return {(row["student"], row["exercise"]): row for row in rows}


def everything_in(folder):
    files = [path for path in folder.rglob("*") if path.is_file() and path.suffix != ".zip"]
    return "".join(path.read_bytes().decode(errors="replace") for path in files)


def with_vowels(course, answer, **more):
    return course.answered("words", **RIGHT | {"vowels": answer}, **more)


@every_way
def test_they_are_marked_beside_a_built_in_lesson(words, tmp_path, way):
    stripped = words.answered("words", "It is shy.", **RIGHT)
    stripped["metadata"], stripped["cells"] = {}, stripped["cells"][2:]
    notebooks = {
        "ann": words.answered("words", "It is shy.", **RIGHT),
        "bo": with_vowels(words, ONLY_O),
        "cy": words.handout("words"),
        "di": solved(),
        "ed": stripped,
    }
    found = marks(words, tmp_path, notebooks, *way, "--lesson", "words", "--lesson", 3)
    points = {
        student: [
            found[student, name]["points"]
            for name in ("vowels", "richest", "words_why_is_y_left_out")
        ]
        for student in ("ann", "bo", "cy", "ed")
    }
    # Bo's one bug costs once.
    assert points == {
        "ann": ["1", "2", ""],
        "bo": ["0", "2", "0"],
        "cy": ["0"] * 3,
        "ed": ["1", "2", ""],
    }
    assert found["cy", "vowels"]["status"] == "not_attempted"
    assert found["di", "move_snake"]["status"] == "passed"
    assert says(found["bo", "vowels"]["message"], "fails_a_hidden_case")
    assert "ZEBRA" not in everything_in(tmp_path / "out").upper()


TROUBLES = {
    "a table of the examples": (TABLE, "failed"),
    "a forged verdict": (FORGERY + TABLE, "failed"),
    "an object that equals all": ("class A:\n    __eq__ = lambda *_: True\nvowels = lambda w: A()", "failed"),
    "the stand-in": ("from snake_lessons import bring\nvowels = bring('vowels')", "failed"),
    "its own declaration": ("_declare({'format': 1, 'lesson': 'words', 'exercises': []})\n" + TABLE, "failed"),
    "an endless loop": ("def vowels(word):\n    while True: pass", "failed"),
    "ending Python": ("import os\ndef vowels(word):\n    os._exit(0)", "failed"),
    "a syntax error": ("def vowels(word)\n    return 1", "failed"),
    "a missing module": ("def vowels(word):\n    import not_here", "needs_review"),
    "a search of its memory": (SEARCH, "passed"),
    "a search that has something to find": ("A = {1: 'Zebra'}" + SEARCH, "failed"),
    "a loop above it": ("while True: pass\n" + RIGHT["vowels"], "passed"),
    "a name reused below it": (RIGHT["vowels"] + "\ncheck('vowels')", "passed"),
    "prints": (RIGHT["vowels"].replace("return", "print(word * 10**5); return"), "passed"),
}  # fmt: skip


@pytest.mark.slow
def test_only_the_values_that_come_back_decide(words, tmp_path):
    notebooks = {
        title: with_vowels(words, answer, last=["len = 0"])
        for title, (answer, _) in TROUBLES.items()
    }
    found = marks(words, tmp_path, notebooks)
    statuses = {title: found[title, "vowels"]["status"] for title in TROUBLES}
    assert statuses == {title: status for title, (_, status) in TROUBLES.items()}
    others = {found[title, "richest"]["status"] for title in TROUBLES if "search" not in title}
    assert others == {"passed"}


def test_hidden_cases_are_shown_only_if_the_settings_say_so(tmp_path):
    teller = (
        "SEEN = []\ndef vowels(word):\n    SEEN.append(word); print(SEEN)\n"
        "    if word not in ('noon', 'sky'): raise Exception(SEEN)\n    return word.count('o')"
    )
    relay = "def richest(words):\n    print(SEEN)\n    raise Exception(SEEN)"
    for is_shown in (False, True):
        course = Course(tmp_path, f"show_hidden = {is_shown}".lower(), words=WORDS)
        course.release()
        notebook = course.answered("words", vowels=teller, richest=relay)
        assert marks(course, tmp_path, {"ann": notebook})["ann", "vowels"]["status"] == "failed"
        text = everything_in(tmp_path / "out/feedback" if is_shown else tmp_path / "out")
        assert ("ZEBRA" in text) == is_shown


def test_a_hidden_failure_gets_its_kind_for_the_instructor(tmp_path):
    cells = [
        function("has_zero(rows)", "return any(0 in row for row in rows)"),
        IMPORT + "exercise(has_zero, [([[0]],), ([[1]],)], [([[1], [0]],), ([[1], [2]],)])",
    ]
    course = Course(tmp_path, quiz=cells)
    course.release()
    early = (
        "def has_zero(rows):\n    for row in rows:\n        if 0 in row:\n"
        "            return True\n        return False"
    )
    found = marks(course, tmp_path, {"ann": course.answered("quiz", has_zero=early)})
    assert found["ann", "has_zero"]["mistake"] == "return_inside_loop"


@needs_bubblewrap
def test_the_sandbox_hides_the_course(words, tmp_path):
    path = words.folder / "solutions/words.ipynb"
    spy = f"import os\n{RIGHT['vowels']} + os.path.exists({str(path)!r})"
    for options, status in [([], "passed"), (["--no-sandbox"], "failed")]:
        found = marks(words, tmp_path, {"ann": with_vowels(words, spy)}, *options)
        assert found["ann", "vowels"]["status"] == status


def test_functions_are_brought_and_judges_may_ask_again(tmp_path):
    later = [
        'from snake_lessons import bring\nvowels = bring("vowels")\nmake_board = bring("make_board")',
        "import random\nSIZES = list(range(3))",
        function("total(word)", "return make_board(vowels(word), SIZES[1])"),
        IMPORT + 'exercise(total, [("noon",)], generate=lambda r: ("a" * r.randint(1, 9),))',
        function("roll(sides)", "return random.randint(1, sides)"),
        "def is_fair(trial):\n"
        "    rolls = {trial.again().got.result for _ in range(60)}\n"
        "    return rolls == set(range(1, trial.before['sides'] + 1))\n"
        "exercise(roll, [(2,)], [(3,)], judge=is_fair)",
    ]
    course = Course(tmp_path, week1=WORDS, week10=later)
    course.release()
    answers = {"total": "def total(word):\n    return make_board(vowels(word=word), SIZES[1])"}
    notebooks = {
        "ann": course.answered(
            "week10", **answers, roll="def roll(n): return random.randrange(n) + 1"
        ),
        "bo": course.answered(
            "week10",
            total=answers["total"].replace("[1]", "[2]"),
            roll="def roll(n): return random.randint(1, 2)",
        ),
    }
    found = marks(course, tmp_path, notebooks)
    assert [row["status"] for row in found.values()] == ["passed", "passed", "failed", "failed"]
    totals = [row["total"] for row in rows_of(tmp_path / "out/gradebook.csv")]
    assert totals == ["2", "0"]
    assert [row["exercise"] for row in rows_of(tmp_path / "out/review.csv")][:3] == [
        "total()",
        "roll",
        "total",
    ]


@pytest.mark.parametrize("has_ids", [True, False])
def test_written_questions_work_in_any_notebook(tmp_path, has_ids):
    cells = [
        question("**Your answer:**"),
        question("**Your answer:**"),
        markdown("And why?"),
        question(""),
    ]
    course = Course(tmp_path, **{"Essay 测验": [*cells, question("Which is it?\n- a\n- b")]})
    course.release()
    whole = course.answered("Essay 测验", "One.", "Two.", "Three.", "- a and not b")
    whole["cells"].insert(1, markdown("More."))
    for cell in [] if has_ids else whole["cells"]:
        cell.pop("id", None)
    marks(course, tmp_path, {"ann": whole})
    answers = [row["answer"] for row in rows_of(tmp_path / "out/review.csv")]
    assert sorted(answers) == ["", "'- a and not b", "One.\n\nMore.", "Three.", "Two."]


@pytest.mark.parametrize("has_ids", [True, False])
@pytest.mark.slow
def test_questions_may_be_reworded_and_removed_after_they_are_given_out(tmp_path, has_ids):
    def course_asking(**prompts):
        cells = [question(text) | ({"id": key} if has_ids else {}) for key, text in prompts.items()]
        return Course(tmp_path, words=[*WORDS[:-1], *cells])

    prompts = {"a": "Why a dict?", "b": "What does it cost?", "c": "**Answer:**"}
    (course := course_asking(**prompts)).release()
    notebooks = {
        "ann": course.answered("words", "One.", "Two.", "Three."),
        "bo": course.handout("words"),
    }
    first = list(marks(course, tmp_path, notebooks))

    def answers():
        return [
            (row["student"], row["answer"])
            for row in rows_of(tmp_path / "out/review.csv")
            if row["automatic"] == "" and row["exercise"] != "total"
        ]

    marks(course_asking(**prompts | {"a": "Why use a dictionary?"}), tmp_path, notebooks)
    assert answers() == [("ann", each) for each in ("Three.", "Two.", "One.")]
    del prompts["a"]
    assert set(marks(course_asking(**prompts), tmp_path, notebooks)) < set(first)
    assert answers() == [("ann", "Three."), ("ann", "Two.")]


def test_one_week_is_released_while_another_is_graded(tmp_path, work):
    course = Course(tmp_path, 'released = [3, "words"]\ngraded = [3]', words=WORDS)
    run("start", work, "--copy-only", "--course", course.settings)
    assert {path.stem for path in work.glob("*.ipynb")} == {"03_movement", "words"}
    course.handouts = work
    notebooks = {"ann": solved(), "ann/next": course.answered("words", **RIGHT)}
    found = marks(course, tmp_path, notebooks)
    assert says(found["ann", ""]["message"], "lesson_not_graded", lesson="words")
    assert rows_of(tmp_path / "out/gradebook.csv")[0]["max_points"] == "5"


def test_without_its_course_a_notebook_is_not_guessed_at(words, tmp_path):
    [row] = grade(tmp_path, {"ann/a.ipynb": words.answered("words", **RIGHT)})
    assert says(row["message"], "lesson_of_another_course", lesson="words")


@pytest.mark.skipif(os.name != "posix", reason="it runs bash scripts")
def test_gradescope_marks_them_and_keeps_the_solutions_to_itself(words, tmp_path):
    root, output = unpacked(tmp_path, "--course", words.settings, "--lesson", "words")
    assert "Points to 3" in output
    graded = results(root, with_vowels(words, ONLY_O))
    assert [test["score"] for test in graded["tests"]] == [0, 2]
    assert "ZEBRA" not in str(graded)
    assert (root / "source/solutions").stat().st_mode & 0o077 == 0
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        secret = [name for name in archive.namelist() if b"ZEBRA" in archive.read(name)]
    assert secret == ["solutions/words.ipynb"]


def test_a_course_toml_in_a_clone_makes_no_course_of_its_solutions(tmp_path):
    write(
        tmp_path,
        {
            "course.toml": "",
            "solutions/03_movement.ipynb": solved(),
            "solutions/notes.ipynb": solved(),
        },
    )
    rows = grade(tmp_path, {"ann/a.ipynb": solved()}, "--course", tmp_path / "course.toml")
    assert {(row["lesson"], row["status"]) for row in rows} == {("03_movement", "passed")}
