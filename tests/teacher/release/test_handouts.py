"""A teacher's own notebook, in a student's hands."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from snake_lessons.engine.own_cases import as_data, from_data
from snake_lessons.engine.values import plain, same
from snake_lessons.engine.verdict import verdict_text
from snake_lessons.notebook.session import Session
from tests.cells import open_notebook, run_cell
from tests.teacher.grade.handins import markdown, run, write
from tests.teacher.release.courses import IMPORT, ONLY_O, RIGHT, WORDS, Course, function, notebook
from tests.test_design import loaded_by
from tests.wording import says


def run_all(whole, folder, skip=""):
    """In a new kernel. Gives the verdicts, and the names."""
    verdicts, names = [], {"__name__": "__main__"}
    open_notebook(folder).on_verdict = verdicts.append
    for cell in whole["cells"]:
        if cell["cell_type"] == "code" and cell.get("id") != skip:
            run_cell(cell["source"], names)
    return verdicts, names


@pytest.fixture(scope="module")
def words(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("words"), words=WORDS)
    course.release()
    return course


def test_it_works_alone_with_hints_and_no_solution(words, work, outputs):
    untouched, _ = run_all(words.handout("words"), work)
    assert [each.status for each in untouched] == ["not_attempted"] * 2
    solved, names = run_all(words.answered("words", **RIGHT), work)
    assert [each.kind for each in solved] == ["passed_the_examples"] * 2
    outputs.clear()
    run_cell('from snake_lessons import *\nhint("vowels")\nsolution("vowels")\ncheck()', names)
    hints, solution, progress = (each["text/plain"] for each in outputs)
    assert "Count." in hints
    assert says(solution, "solution_is_private")
    assert says(progress, "progress", passed=2)


def test_the_teachers_own_check_tries_the_hidden_cases_too(work, outputs):
    verdicts, names = run_all(notebook(*WORDS), work)
    run_cell(f"{ONLY_O}\ncheck(vowels)", names)
    assert [each.status for each in verdicts] == ["passed", "passed", "failed"]


def test_it_needs_not_its_folded_cell_if_it_is_saved_in_the_folder(words, work, outputs):
    whole = words.answered("words", **RIGHT)
    write(work, {"words (1).ipynb": whole})
    assert [each.status for each in run_all(whole, work, skip="declaration")[0]] == ["passed"] * 2


def test_its_kernel_loads_nothing_of_a_teachers(words, tmp_path):
    cells = words.answered("words", **RIGHT)["cells"]
    _, modules, _ = loaded_by("\n".join(c["source"] for c in cells if "outputs" in c), tmp_path)
    assert not {"snake_lessons.teacher", "snake_lessons.author", "nbformat"} & set(modules)


def test_a_board_gets_pictures_a_diagnosis_and_a_replay(tmp_path, work, outputs, monkeypatch):
    run("new", tmp_path / "course")
    course = Course(tmp_path)
    course.release()
    monkeypatch.chdir(course.handouts)
    early = "def count_food(board):\n    for row in board:\n        return row.count(FOOD)"
    [verdict, *_], names = run_all(course.answered("quiz", count_food=early), work)
    assert (verdict.status, verdict.case) == ("failed", "Food in two rows")
    assert verdict.panels[0].grid == [[1000, 0, 0], [0, 1000, 0]]
    assert verdict.mistake == "return_inside_loop"
    run_cell('replay("count_food")', names)
    assert any("* . ." in each.get("text/plain", "") for each in outputs[-2:])


TASKS = {
    "mean(xs)": ("return sum(xs) / len(xs)", "[([0.1, 0.2, 0.3],), ([2, 2],)]"),
    "flip(rows)": ("return [list(each) for each in zip(*rows)]", "[([[1, 2], [3, 4]],)]"),
    "shout(title, times=2)": ("print(title.upper() * times)", "[('a',), ('b', 3)]"),
    "tally(counts, word)": ("counts[word] = counts.get(word, 0) + 1", "[({'a': 1}, 'a')]"),
    "total(xs, position)": ("return sum(xs[0][:position])", "[([[1, 2]], 1)]"),
    "energy(hertz)": ("return 6.6e-34 * hertz", "[(1e15,)]"),
    "middle(xs)": ("xs.sort(); return xs[1] / 1", "[([1, 2.5, 3],)], [([3, 1, 2],)]"),
    "unique(xs)": ("return sorted(set(xs))", "[([2, 1, 2],)], judge=in_any_order"),
    "factor(n)": (
        "return next(k for k in range(2, n) if n % k == 0)",
        "[(15,)], judge=lambda trial: divides(trial.answer(35), 35) or 'It is no factor.'",
    ),
}
ANSWERS = [
    ("mean(xs)", "return sum(xs[::-1]) / len(xs)", "passed_the_examples"),
    ("mean(xs)", "return sum(xs) // len(xs)", "wrong_result"),
    ("flip(rows)", "return rows", "wrong_result"),
    ("shout(title, times=2)", "print(title.upper() * times, '')", "passed_the_examples"),
    ("shout(title, times=2)", "return title.upper() * times", "printed_nothing"),
    ("shout(title, times=2)", "print(title * times)", "wrong_print"),
    ("energy(hertz)", "return 0", "wrong_result"),
    ("energy(hertz)", "return hertz * 66 / 1e35", "passed_the_examples"),
    ("unique(xs)", "return [xs.pop(), xs.pop()]", "passed_the_examples"),
    ("tally(counts, word)", "counts[word] += 1; return counts", "passed_the_examples"),
    ("tally(counts, word)", "return {word: 2}", "argument_unchanged"),
    ("total(xs, position)", "return 0", "wrong_result"),
    ("factor(n)", "return max(k for k in range(2, n) if n % k == 0)", "passed_the_examples"),
    ("factor(n)", "return 4", ""),
]


@pytest.fixture(scope="module")
def sums(tmp_path_factory):
    cells = [
        IMPORT.replace("Case", "in_any_order"),
        "def divides(k, n):\n    return 1 < k < n and n % k == 0",
    ]
    for header, (body, cases) in TASKS.items():
        cells += [function(header, body), f"exercise({header.partition('(')[0]}, {cases})"]
    course = Course(tmp_path_factory.mktemp("sums"), sums=cells)
    course.release()
    return course


@pytest.mark.parametrize(("header", "body", "kind"), ANSWERS)
def test_exercises_need_not_be_about_snake(sums, work, outputs, header, body, kind):
    name = header.partition("(")[0]
    verdicts, names = run_all(sums.answered("sums", **{name: f"def {header}:\n    {body}"}), work)
    [verdict] = [each for each in verdicts if each.exercise == name]
    assert (verdict.kind, verdict.panels) == (kind, ())
    assert (verdict.status == "failed") == (verdict.got is not None)
    assert "board" not in verdict_text(verdict)
    run_cell(f"replay({name})", names)


def test_results_are_those_at_the_exercises_own_cell(tmp_path, work, outputs):
    cases = IMPORT + "exercise(scale, [(1,)])"
    course = Course(tmp_path, quiz=["K = 2", function("scale(n)", "return K * n"), cases, "K = 3"])
    course.release()
    [verdict], _ = run_all(course.answered("quiz", scale="def scale(n): return n * K"), work)
    assert verdict.status == "passed"


def test_a_change_that_no_example_shows_is_not_asked_for(sums):
    exercises = sums.handout("sums")["metadata"]["snake_lessons"]["declaration"]["exercises"]
    changes = {each["name"]: each["compared"].get("changes") for each in exercises}
    assert (changes["middle"], changes["tally"]) == ([], ["counts"])


def test_a_copied_dictionary_is_named_and_shown_as_an_argument(sums, work, outputs):
    copying = "def tally(counts, word):\n    counts = dict(counts)\n    counts[word] += 1"
    verdicts, _ = run_all(sums.answered("sums", tally=copying), work)
    [verdict] = [each for each in verdicts if each.status == "failed"]
    assert verdict.diagnosis.kind == "not_in_place"
    assert says(verdict_text(verdict), "expected_afterwards")


@pytest.mark.parametrize(
    "answer",
    ["return scores[-1] + bonus", "random.seed(1)\n    return min(scores[1:]) * 2 - bonus"],
)
def test_what_a_private_task_may_ask_for_or_luck_may_mend_is_not_blamed(tmp_path, work, answer):
    cells = [
        "import random\nfrom snake_lessons import check\nbonus = 1",
        function("best(scores)", "return max(scores) + bonus"),
        IMPORT + "exercise(best, [([3, 9, 4],), ([1, 2, 8, 7],)])",
        'check("best")',
    ]
    course = Course(tmp_path, scores=cells)
    course.release()
    [verdict], _ = run_all(course.answered("scores", best=f"def best(scores):\n    {answer}"), work)
    assert verdict.status == "failed"
    assert verdict.mistake not in ("off_by_one", "leftover_variable", "reseeds")


def test_a_function_comes_from_an_earlier_notebook_or_is_said_to_be_missing(
    tmp_path, work, outputs
):
    later = [
        'from snake_lessons import bring\nvowels = bring("vowels")',
        function("twice(word)", "return 2 * vowels(word)"),
        IMPORT + 'exercise(twice, [("noon",)])',
    ]
    course = Course(tmp_path, week1=WORDS, week2=later)
    course.release()
    second = course.answered("week2", twice="def twice(word):\n    return vowels(word) * 2")
    [verdict], _ = run_all(second, work)
    assert says(verdict.fault.summary, "not_lent", name="vowels", lesson="week1")
    run_all(course.answered("week1", **RIGHT), work)
    for whole in (second, notebook(*later, "from snake_lessons import check\ncheck(twice)")):
        assert run_all(whole, work)[0][0].status == "passed"


def test_it_is_handed_in_reset_and_updated_like_any_lesson(tmp_path, work, outputs):
    course = Course(tmp_path, 'released = ["words"]\n[points]\nvowels = 4', words=WORDS)
    start = ["start", work, "--copy-only", "--course", course.settings]
    assert run(*start).exit_code == 0
    course.handouts = work
    write(work, {"words.ipynb": course.answered("words", "It is shy.", **RIGHT)})
    output = run("submit", work).output
    assert says(output, "expect", points=6, most=7)
    assert says(output, "expected_from_the_examples")

    Course(tmp_path, course.settings.read_text("utf-8"), words=[*WORDS, markdown("The end.")])
    assert says(run(*start).output, "work_carried_over")
    sources = [cell["source"] for cell in course.handout("words")["cells"]]
    assert (RIGHT["vowels"] in sources, "It is shy." in sources[-2], sources[-1]) == (
        1,
        1,
        "The end.",
    )

    assert run("reset", "words", work).exit_code == 0
    assert "shy" not in json.dumps(course.handout("words"))
    assert "The end." in json.dumps(course.handout("words")["cells"])
    (work / "words.ipynb").unlink()
    assert open_notebook(work).course().solutions  # settings that name a missing lesson still work
    assert Session.current.course().points["vowels"] == 4


SIMPLE = st.one_of(st.none(), st.booleans(), st.integers(), st.floats(), st.text(), st.binary())
VALUES = st.recursive(
    SIMPLE | st.frozensets(SIMPLE) | st.sets(st.tuples(st.integers())) | st.fractions(),
    lambda parts: st.lists(parts) | st.tuples(parts, parts) | st.dictionaries(SIMPLE, parts),
    max_leaves=10,
)


@given(VALUES)
def test_a_plain_value_crosses_unchanged(value):
    assert same(plain(value), from_data(json.loads(json.dumps(as_data(plain(value))))))
