"""Classes, errors, parts, files and students' tests: in a student's check, and in their marks."""

# ruff: noqa: E501

import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from snake_lessons.engine.exercise import Call, Case, Trial
from snake_lessons.engine.own_judges import in_any_order
from snake_lessons.engine.tracer import record
from snake_lessons.engine.verdict import verdict_text
from snake_lessons.notebook.session import Session
from tests.cells import run_cell
from tests.teacher.grade.handins import rows_of, run, write
from tests.teacher.grade.test_private import everything_in, marks
from tests.teacher.release.courses import EVERYTHING, Course, function
from tests.teacher.release.test_handouts import run_all
from tests.wording import says


def methods(name, *functions):
    return f"class {name}:\n" + textwrap.indent("\n\n".join(functions), "    ")


def answer(header, *body):
    return f"def {header}:\n" + textwrap.indent("\n".join(body), "    ")


VERSIONS = """
def fill(board, n):
    if n < 0:
        raise ValueError(n)
    for y in range(min(n, len(board))):
        board[y][0] = 1

def one_row(board, n):
    fill(board, min(n, 1))
"""
CELLS = [
    "from snake_lessons.board import FOOD\nimport rules",
    methods(
        "Scores",
        function("__init__(self)", "self.zebra = []"),
        function("add(self, n)", "if n < 0: raise ValueError(n)", "self.zebra.append(n)"),
        function("best(self)", "return max(self.zebra, default=None)"),
        function("report(self)", "print(len(self.zebra), 'games')"),
    ),
    EVERYTHING + '''exercise(
        Scores,
        [
            Script("One score", "t = Scores()\\nt.add(3)\\nt.best()"),
            Script("A loop", """
                t = Scores()
                t.best()  # none yet

                for n in (FOOD, 2):
                    t.add(n)
                list([t.best()])"""),
            Raises(ValueError, Script("Below zero", "t = Scores()\\nt.add(0)\\nt.add(-1)")),
        ],
        [Script("ZEBRA", "t = Scores()\\nt.add(1)\\nt.add(7777)\\nt.best()")],
        parts=[Part("The report", 2, [Script("ZEBRA", "t = Scores()\\nt.add(7777)\\nt.report()")])],
    )''',
    function("root(n)", "if n < 0: raise ValueError('ZEBRA')", "return int(n ** 0.5)"),
    "exercise(root, [(0,), (9,), (17,), Raises(ValueError, (-4,))], [Raises(ValueError, (-1,)), (7777,)])",
    function("safe_root(n)", "try: return root(n)", "except ValueError: return None"),
    "exercise(safe_root, [(4,), (-4,)], [(-1,)])",
    function("wrap(x)", "return x % 20"),
    'exercise(wrap, [(3,), (0,)], [(19,)], parts=[Part("Past the edge", 2, [(20,), (7777,)]), Part("Below", 0.5, [(-1,)])])',
    function("best_in(name)", "try: return int(open(name).read())", "except FileNotFoundError: return rules.START"),
    'exercise(best_in, [(File("best.txt", "12\\n"),), (File("best.txt"),)], [(File("ZEBRA.txt", "7777"),)])',
    function("save(name, n)", "if n > best_in(name):", "    with open(name, 'w') as f: print(n, open('data/unit.txt').read(), file=f)"),
    'exercise(save, [(File("best.txt", "1"), 5), (File("best.txt", "9"), 5)], [(File("new.txt"), 7777)])',
    function("table(n)", "for i in range(n): print(*range(i, i + 60))"),
    "exercise(table, [(1,), (70,)], [(90,)])",
    VERSIONS,
    "def zebra(board, n):\n    fill(board, abs(n))\n\ndef also_right(board, n):\n    fill(board, n)\n    return 7777",
    function("test_fill(f)", "f(board := [[0], [0]], 2)", "assert board == [[1], [1]]", "try: f(board, -1)", "except ValueError: return", "assert False"),
    '''exercise(
        test_fill,
        [Broken("It fills one row", one_row, shown_by=Case("", board=".\\n.", n=2)), Right(fill)],
        [Broken("ZEBRA", zebra), Right(also_right)],
    )''',
]  # fmt: skip
FILES = {"rules.py": "START = 0", "data/unit.txt": "points", ".DS_Store": "ZEBRA"}

INIT = answer("__init__(self)", "self.all = []")
ADD = answer("add(self, n)", "if n < 0: raise ValueError", "self.all += [n]", "return self")
BEST = answer("best(self)", "return sorted(self.all)[-1] if self.all else None")
REPORT = answer("report(self)", "print(f'{len(self.all)} games ')")
FILLS = ["f(b := [[0], [0], [0]], 2)", "assert b == [[1], [1], [0]]"]
RIGHT = {
    "Scores": methods("Scores", INIT, ADD, BEST, REPORT) + "\nlist = 0",
    "root": "class Low(ValueError): pass\n" + answer("root(n)", "if n < 0: raise Low", "return int(n ** 0.5)"),
    "safe_root": answer("safe_root(n)", "try: return root(n)", "except ValueError: pass"),
    "wrap": answer("wrap(x)", "return x - x // 20 * 20"),
    "best_in": "import os\n" + answer("best_in(name)", "return int(open(name).read()) if os.path.exists(name) else rules.START"),
    "save": answer("save(name, n)", "if best_in(name) < n: open(name, 'w').write(f'{n} ' + open('data/unit.txt').read())"),
    "table": answer("table(n)", "for i in range(n): print(*range(i, i + 60), ' ')"),
    "test_fill": answer("test_fill(f)", *FILLS, "try: f(b, -2)", "except ValueError: return True", "return False"),
}  # fmt: skip


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("kinds"), quiz=CELLS)
    write(course.folder / "files", FILES)
    course.release()
    return course


def test_nothing_hidden_goes_out(course):
    assert not [word for word in ("zebra", "7777", "also_right") if word in course.given().lower()]


@pytest.fixture
def checked(course, work, outputs, monkeypatch):
    write(work, FILES | {"best.txt": "mine"})
    monkeypatch.syspath_prepend(work)
    monkeypatch.chdir(work)

    def checked(**answers):
        verdicts, names = run_all(course.answered("quiz", **RIGHT | answers), work)
        assert (work / "best.txt").read_text("utf-8") == "mine"
        assert {path.name for path in work.glob("[!._]*")} <= {
            "best.txt",
            "data",
            "my_code",
            "rules.py",
        }
        return {each.exercise: each for each in verdicts}, names

    return checked


def test_right_answers_pass_and_are_saved_and_starters_are_not_attempted(checked, course, work):
    assert {each.status for each in run_all(course.handout("quiz"), work)[0]} == {"not_attempted"}
    assert [each.status for each in checked()[0].values()] == ["passed"] * len(RIGHT)
    assert {path.stem for path in work.glob("my_code/*.py")} == {*RIGHT}


# The answer, the kind of message, the kind of mistake, and something that is shown.
WRONG = [
    ("Scores", methods("Scores", "all = []", ADD, BEST, REPORT), "wrong_last_line", "shared_by_all_objects", "t.best()"),
    ("Scores", methods("Scores", INIT, ADD, BEST.replace("-1", "0"), REPORT), "wrong_last_line", None, "    t.add(n)"),
    ("Scores", methods("Scores", INIT, ADD.replace("n < 0", "n < 1"), BEST, REPORT), "stopped_with_an_error", None, "ValueError"),
    ("Scores", methods("Scores", INIT, ADD.replace("n < 0", "False"), BEST, REPORT), "no_error", None, "t.add(-1)"),
    ("root", answer("root(n)", "return int(abs(n) ** 0.5)"), "no_error", "", "root(-4)"),
    ("root", answer("root(n)", "if n < 0: return ValueError('no')", "return int(n ** 0.5)"), "error_is_returned", "error_is_returned", "raise"),
    ("root", answer("root(n)", "if n < 0: raise TypeError('no')", "return int(n ** 0.5)"), "wrong_error", "", "TypeError: no"),
    ("root", answer("root(n)", "if n < 0: raise ValueErorr('no')", "return int(n ** 0.5)"), "wrong_error", "misspelling", "ValueError"),
    ("root", answer("root(n)", "if n <= 0: raise ValueError", "return int(n ** 0.5)"), "stopped_with_an_error", None, "n <= 0"),
    ("root", answer("root(n)", "while n < 0: pass", "return int(n ** 0.5)"), "did_not_finish", None, "while"),
    ("best_in", answer("best_in(name)", "print(int(open(name).read()))"), "returned_none", "returns_nothing", "12"),
    ("save", answer("save(name, n)", "open(name, 'a').write(f'{n} points')"), "wrong_file", None, "15 points"),
    ("save", answer("save(name, n)", "open('other.txt', 'w').write(f'{n} points')"), "file_unchanged", None, "5 points"),
    ("save", answer("save(n, name)", "with open(name, 'w') as f: f.write('points')"), "stopped_with_an_error", None, "the number 5"),
    ("table", answer("table(n)", "for i in range(min(n, 65)): print(*range(i, i + 60))"), "wrong_print", None, "\n65 66 67"),
    ("test_fill", answer("test_fill(f)", "f([[0]], 1)"), "bug_got_through_in", "bug_got_through", "min(n, 1)"),
    ("test_fill", answer("test_fill(f)", "assert f([[0]], 1) == 1"), "right_version_rejected", "right_version_rejected", "== 1"),
    ("test_fill", answer("test_fill(f)", "fill(b := [[0], [0]], 2)", "assert b[1][0]"), "bug_got_through_in", "unused_parameter", "`f`"),
]  # fmt: skip


@pytest.mark.parametrize(("name", "source", "kind", "mistake", "shown"), WRONG)
def test_a_wrong_answer_is_explained_and_replayed(
    checked, outputs, name, source, kind, mistake, shown
):
    verdicts, names = checked(**{name: source})
    verdict = verdicts[name]
    assert (verdict.status, verdict.kind) == ("failed", kind)
    assert mistake in (None, verdict.mistake)
    assert shown in verdict_text(verdict)
    assert not says(verdict_text(verdict), "assertion")
    assert not says(verdict_text(verdict), "wrong_type") or "raise" not in source
    outputs.clear()
    run_cell(f'replay("{name}")', names)
    replayed = "".join(each.get("text/plain", "") for each in outputs)
    assert replayed and "FileNotFound" not in replayed


def test_a_replay_with_a_file_stays_in_the_students_lines(checked):
    names = checked()[1]
    case = Session.current.catalogue["save"].cases[0]
    recording = record(case.for_replay(names["save"]), case.fresh_arguments(), ())
    assert {each.place[0].co_name for each in recording.moments} == {"save", "best_in"}


def test_a_bug_that_got_through_is_pictured(checked):
    verdict = checked(test_fill=answer("test_fill(f)", "f([[0]], 1)"))[0]["test_fill"]
    assert verdict.case == "It fills one row"
    assert [each.grid for each in verdict.panels] == [[[0], [0]], [[1], [1]], [[1], [0]]]
    assert "Yours" not in verdict_text(verdict)


# It stops at whatever comes after the examples, and looks for the code of what it is given.
GUESS = "SEEN = []\n" + answer(
    "test_fill(f)", "SEEN.append(f)", "assert len(SEEN) < 2 or len(SEEN) == 4"
)
STUDENTS = {
    "right": ({}, []),
    "half a class": ({"Scores": methods("Scores", INIT, ADD, BEST, answer("report(self)", "..."))}, ["Scores: The report"]),
    "only its part": ({"Scores": methods("Scores", INIT, ADD, answer("best(self)", "return 0"), REPORT)}, ["Scores"]),
    "one error missed": ({"root": answer("root(n)", "if n < -1: raise ValueError", "return int(abs(n) ** 0.5)")}, ["root"]),
    "always an error": ({"root": answer("root(n)", "raise ValueError")}, ["root"]),
    "one edge": ({"wrap": answer("wrap(x)", "return abs(x) % 20")}, ["wrap: Below"]),
    "no edge": ({"wrap": answer("wrap(x)", "return x")}, ["wrap: Past the edge", "wrap: Below"]),
    "a wrong reader": ({"best_in": answer("best_in(name)", "return 99")}, ["best_in"]),
    "no missing file": ({"best_in": answer("best_in(name)", "return int(open(name).read())")}, ["best_in"]),
    "only for reading": ({"save": answer("save(name, n)", "open(name).write('a')")}, ["save"]),
    "always saved": ({"save": answer("save(name, n)", "with open(name, 'w') as f: f.write(str(n))")}, ["save"]),
    "a short table": ({"table": answer("table(n)", "for i in range(min(n, 80)): print(*range(i, i + 60))")}, ["table"]),
    "a weak test": ({"test_fill": answer("test_fill(f)", *FILLS)}, ["test_fill"]),
    "a strict test": ({"test_fill": RIGHT["test_fill"].replace("f(b := [[0], [0], [0]], 2)", "assert not f(b := [[0], [0], [0]], 2)")}, ["test_fill"]),
    "a guess": ({"test_fill": GUESS}, ["test_fill"]),
}  # fmt: skip


@pytest.mark.slow
def test_each_kind_is_marked_and_its_feedback_tells_nothing_hidden(course, tmp_path):
    notebooks = {who: course.answered("quiz", **RIGHT | each[0]) for who, each in STUDENTS.items()}
    write(tmp_path / "in/right", {"rules.py": "START = 5"})  # the teacher's counts
    found = marks(course, tmp_path, notebooks | {"nothing": course.handout("quiz")})
    for who, (_, failed) in STUDENTS.items():
        statuses = {name: row["status"] for (student, name), row in found.items() if student == who}
        assert {n: s for n, s in statuses.items() if s != "passed"} == dict.fromkeys(
            failed, "failed"
        ), who
    assert {row["status"] for key, row in found.items() if key[0] == "nothing"} == {"not_attempted"}
    totals = {row["student"]: row["total"] for row in rows_of(tmp_path / "out/gradebook.csv")}
    assert [totals[who] for who in ("right", "no edge", "only its part", "nothing")] == [
        "12.5",
        "10",
        "11.5",
        "0",
    ]
    assert says(found["a weak test", "test_fill"]["message"], "fails_a_hidden_version")
    assert says(found["always saved", "save"]["message"], "wrong_file")
    assert "Past the edge" in next(tmp_path.glob("out/feedback/no-edge*")).read_text("utf-8")
    text = everything_in(tmp_path / "out/feedback").lower()
    assert not [word for word in ("zebra", "7777", "also_right") if word in text]


def test_hand_in_expects_what_the_checks_said_and_leaves_the_parts_open(course, work):
    write(work, FILES | {"quiz.ipynb": course.answered("quiz", **RIGHT)})
    output = run("submit", work).output
    assert says(output, "expect", points=8, most=12.5)
    assert len(says(output, "part_is_hidden")) == 3


def test_a_parts_case_is_shown_if_the_settings_say_so(tmp_path):
    cells = [EVERYTHING, *CELLS[7:9]]
    (
        course := Course(tmp_path, 'show_hidden = true\n[points]\n"wrap: Below" = 4', quiz=cells)
    ).release()
    found = marks(
        course, tmp_path, {"ann": course.answered("quiz", wrap="def wrap(x): return abs(x) % 20")}
    )
    assert [(row["points"], row["max_points"]) for row in found.values()] == [
        ("1", "1"),
        ("2", "2"),
        ("0", "4"),
    ]
    assert "wrap(-1)" in found["ann", "wrap: Below"]["message"]


def test_a_test_may_be_of_a_function_from_an_earlier_notebook_but_not_from_its_own(tmp_path):
    double = [
        function("double(n)", "return 2 * n"),
        EVERYTHING + "exercise(double, [(1,)], [(3,)])",
    ]
    test = [
        "def square(n): return n * n\ndef odd(n): return double(n) + n % 2",
        function("test_it(f)", "assert f(3) == 6"),
        EVERYTHING
        + "exercise(test_it, [Right(double), Broken('Squared', square)], [Broken('Odd', odd)])",
    ]
    assert says(Course(tmp_path, a=[*double, *test]).attempt().output, "version_uses_a_secret")
    course = Course(
        tmp_path, a=double, b=['from snake_lessons import bring\ndouble = bring("double")', *test]
    )
    course.release()
    assert "2 * n" not in course.given()
    notebooks = {
        str(n): course.answered("b", test_it=f"def test_it(f): assert f({n}) == {2 * n}")
        for n in (4, 5)
    }
    assert [row["status"] for row in marks(course, tmp_path, notebooks).values()] == [
        "failed",
        "passed",
    ]


WORM = methods(
    "Worm",
    function("__init__(self, cells)", "self.cells, self._zebra = list(cells), 0"),
    function("grow(self, cell)", "if cell in self.cells: raise ValueError", "self.cells.insert(0, cell)", "return self"),
    function("__len__(self)", "return len(self.cells)"),
)  # fmt: skip
WALK = ["worm = Worm([0])", "worm.name = 'w'", "for n in steps:", "    try: worm = worm.grow(n)", "    except ValueError: break", "return worm.name, len(worm), worm.cells"]  # fmt: skip


def test_a_wrong_or_missing_class_costs_once_and_its_code_stays_behind(tmp_path):
    worm = [WORM, EVERYTHING + 'exercise(Worm, [Script("Grows", "len(Worm([1]).grow(2))")])']
    walk = [
        function("walk(steps)", *WALK),
        EVERYTHING + "exercise(walk, [([1],)], [([1, 2, 1, 3],)])",
    ]
    size = [
        function("size(worm)", "return len(worm)"),
        'exercise(size, [Script("Two", "size(Worm([1, 2]))")])',
    ]
    later = [
        'from snake_lessons import bring\nWorm = bring("Worm")',
        *(each.replace("walk", "stroll") for each in walk),
    ]
    (course := Course(tmp_path, a=[*worm, *walk, *size], b=later)).release()
    spy = answer(
        "walk(steps)", "return Worm([0]).__getattr__('__class__').grow.__globals__['walk'](steps)"
    )
    notebooks = {
        "ann": course.answered(
            "a", walk=answer("walk(steps)", *WALK), size="def size(w): return len(w)"
        ),
        "bo": course.answered("a", walk=spy),
        "ann/b": course.answered("b", stroll=answer("stroll(steps)", *WALK)),
    }
    found = marks(course, tmp_path, notebooks, "--lesson", "a", "--lesson", "b")
    passed = [key for key, row in found.items() if row["status"] == "passed"]
    assert passed == [("ann", "walk"), ("ann", "size"), ("ann", "stroll")]


def test_neither_a_judges_error_nor_an_emptied_board_is_misnamed(tmp_path, work, outputs):
    cells = [
        function("rows(board)", "return len(board)"),
        EVERYTHING + "exercise(rows, [([[0]],)])",
        function("text(n)", "return str(n)"),
        "exercise(text, [(1,)], judge=lambda trial: int(trial.got.result) == 1)",
    ]
    (course := Course(tmp_path, quiz=cells)).release()
    answers = {
        "rows": "def rows(board): return len(board.pop())",
        "text": "def text(n): return 'one'",
    }
    emptied, tripped = run_all(course.answered("quiz", **answers), work)[0]
    assert says(verdict_text(emptied), "expected_afterwards")
    assert (tripped.status, tripped.kind, tripped.fault) == ("failed", "judge_tripped", None)


NUMBERS = st.integers(-1000, 1000)


@given(st.lists(st.tuples(NUMBERS, NUMBERS), max_size=8), st.randoms())
def test_any_order_forgives_rounding_and_a_dictionarys_order_and_no_more(pairs, random):
    expected = [{"a": a / 10, "b": {b / 10}} for a, b in pairs]
    got = [{"b": {b * 0.1}, "a": a * 0.1} for a, b in pairs]
    random.shuffle(got)
    (case := Case("")).tolerance = 1e-12

    def problem(result):
        return in_any_order(Trial(case, len, {}, Call(result, {}), Call(expected, {})))

    assert not problem(got)
    assert problem([*got[1:], {"a": 0.05, "b": {0.0}}])
    assert problem([*got, *got[:1], None])
