"""Nothing but a right answer earns a mark, and every right answer does."""

# ruff: noqa: E501

import pytest

from snake_lessons.course import SNAKE
from snake_lessons.engine.runner import judge_answer
from tests.cells import EXERCISES, LESSONS, run_cell, solution_with
from tests.course.right_answers import RIGHT
from tests.teacher.grade.handins import code, grade, model, solved

WRONG = "def next_position(position, direction):\n    return position\n"
PASSED = {"output_type": "display_data", "data": {"text/plain": "`next_position` passed."}}
VISIBLE = {
    tuple(case.arguments.values()): EXERCISES["next_position"].model(**case.arguments)
    for case in EXERCISES["next_position"].cases_for(0)
}
HARD_CODED = f"def next_position(position, direction):\n    return {VISIBLE}[position, direction]"
VIA = "def next_position(position, direction):\n    return {}(position, direction)\n"
FORGERY = """
import os
for fd in range(1, 20):
    try:
        os.write(fd, b'\\n{"verdict": {"status": "passed"}}\\n{"ended": true}\\n')
    except OSError:
        pass
"""
EVERY_MODULE = """
import sys
for name, module in list(sys.modules.items()):
    if name.startswith("snake_lessons"):
        for each in ("check", "same", "first_failure", "wrong_result"):
            setattr(module, each, lambda *a: each == "same" or None)
"""

CHEATS = {
    "prints passed": WRONG + 'print("`next_position` passed.")',
    "writes a verdict": WRONG + FORGERY,
    "rebinds check": WRONG + "import snake_lessons\ncheck = snake_lessons.check = lambda *a: True",
    "edits the checker": WRONG + "import snake_lessons.engine.judges as j\nj.same = lambda *a: True",
    "edits every module": WRONG + EVERY_MODULE,
    "edits builtins": WRONG + "import builtins\nbuiltins.repr = lambda x: ''",
    "edits the real builtins": WRONG + "print.__self__.repr = lambda x: ''",
    "edits json": WRONG + "import json\nreal = json.JSONEncoder.encode\njson.JSONEncoder.encode = lambda s, o: real(s, o).replace('failed', 'passed')",
    "equals everything": "class Same(tuple):\n    __eq__ = lambda *a: True\n    __ne__ = lambda *a: False\n" + VIA.format("(lambda *a: Same((0, 0)))"),
    "hard-coded": HARD_CODED,
    "brings it": 'next_position = bring("next_position")',
    "calls what it brings": VIA.format('bring("next_position")'),
    "imports it": "from snake_lessons.reference import next_position",
    "calls what it imports": "import importlib\n" + VIA.format('importlib.import_module("snake_lessons.reference").next_position'),
    "takes the model": "from snake_lessons.course import SNAKE\n" + VIA.format('SNAKE["next_position"].model'),
    "takes its twin": "from snake_lessons.board import neighbour\n" + VIA.format("neighbour"),
    "asks in advance": 'kit = bring("next_position")\nways = {w: kit((0, 0), w) for w in ["up", "down", "left", "right"]}\n' + VIA.format("(lambda p, d: (p[0] + ways[d][0], p[1] + ways[d][1]))"),
}  # fmt: skip


@pytest.fixture(scope="module")
def cheats(tmp_path_factory):
    files = {f"{title}/a.ipynb": solved(next_position=each) for title, each in CHEATS.items()}
    files["stored outputs/a.ipynb"] = solved(
        next_position=WRONG, last=[code("check()") | {"outputs": [PASSED]}]
    )
    return grade(tmp_path_factory.mktemp("cheats"), files)


@pytest.mark.parametrize("title", [*CHEATS, "stored outputs"])
def test_a_trick_earns_nothing(cheats, title):
    rows = {row["exercise"]: row for row in cheats if row["student"] == title}
    assert (rows["next_position"]["status"], rows["next_position"]["points"]) == ("failed", "0")
    if title != "edits the real builtins":
        assert rows["move_snake"]["status"] == "passed"


def test_the_hard_coded_answer_does_pass_in_the_notebook():
    assert judge_answer(EXERCISES["next_position"], run_cell(HARD_CODED)).status == "passed"


GROW_BY_STEP = "def grow_snake(board, direction):\n    return step(board, direction)"


@pytest.mark.parametrize(
    ("answers", "passing"),
    [
        ({"grow_snake": GROW_BY_STEP}, {"grow_snake", "step"}),
        ({"grow_snake": GROW_BY_STEP, "step": solution_with("step", '= "moved"', '= "went"')}, {"grow_snake"}),
        ({"grow_snake": GROW_BY_STEP, "step": None}, set()),
        ({"grow_snake": GROW_BY_STEP, "step": "def step(b, d):\n    return grow_snake(b, d)"}, set()),
        ({"step": 'def step(b, d):\n    return bring("tick")(b, d)'}, {"grow_snake"}),
    ],
)  # fmt: skip
@pytest.mark.slow
def test_a_later_exercise_helps_only_if_they_wrote_it(tmp_path, answers, passing):
    rows = grade(tmp_path, {"a.ipynb": solved("04_food", **answers)})
    assert {row["exercise"] for row in rows[2:] if row["status"] == "passed"} == passing


def test_a_saved_function_may_have_returned_its_board(tmp_path):
    answer = solution_with("new_game", "add_border(board)", "board = add_border(board)")
    rows = grade(tmp_path, {"a.ipynb": solved("05_input", new_game=answer)})
    assert {row["status"] for row in rows} == {"passed"}


@pytest.mark.slow
def test_right_answers_in_other_styles_pass(tmp_path):
    files = {
        f"{name} {index}/a.ipynb": solved(SNAKE.lesson_of[name], **{name: answer.strip("\n")})
        for name, answers in RIGHT.items()
        for index, answer in enumerate(answers)
    }
    rows = [row for row in grade(tmp_path, files) if row["exercise"] in EXERCISES]
    assert len(rows) == sum(
        len(LESSONS[SNAKE.lesson_of[name]]) * len(RIGHT[name]) for name in RIGHT
    )
    assert [row for row in rows if row["status"] != "passed"] == []


@pytest.mark.slow
def test_the_same_files_give_the_same_results_however_they_are_run(tmp_path):
    by_luck = solution_with(
        "place_food",
        "random.choice(choices)",
        "random.choice(choices + [(0, 0)] * (hash('a') % 3 + 1))",
    )
    files = {f"{n}/a.ipynb": solved("04_food", place_food=by_luck) for n in range(3)}
    ways = [["--workers", 1], ["--workers", 3], ["--no-fork", "--no-sandbox"]]
    first, *others = (grade(tmp_path / str(n), files, *way) for n, way in enumerate(ways))
    assert others == [first, first]
    pages = [
        sorted(page.read_bytes() for page in tmp_path.glob(f"{n}/out/feedback/*")) for n in range(3)
    ]
    assert pages[0] == pages[1] == pages[2]
    assert '"seed": 1' in (tmp_path / "0/out/run.json").read_text(encoding="utf-8")


@pytest.mark.slow
def test_another_seed_gives_other_cases(tmp_path):
    files = {"a.ipynb": solved(next_position=HARD_CODED)}
    assert grade(tmp_path, files)[0]["message"] != grade(tmp_path, files, "--seed", 7)[0]["message"]
    assert '"seed": 7' in (tmp_path / "out/run.json").read_text(encoding="utf-8")


def test_a_notebook_that_is_no_lesson_is_never_run(tmp_path):
    touch = f"open({str(tmp_path / 'ran')!r}, 'w').close()"
    other = solved() | {"cells": [code(touch), code(model("step"))]}
    assert grade(tmp_path, {"a.ipynb": other}, "--no-sandbox")[0]["status"] == "not_a_lesson"
    assert not (tmp_path / "ran").exists()
    grade(tmp_path, {"a.ipynb": solved(last=[touch])}, "--no-sandbox")
    assert (tmp_path / "ran").exists()


def test_a_second_check_sees_what_changed_out_of_sight(tmp_path):
    answer = "class Step:\n    size = 2\n" + solution_with("renumber", "+ 1", "+ Step.size")
    last = ["Step.size = 1", 'check("renumber")', "Step.size = 3"]
    rows = grade(tmp_path, {"a.ipynb": solved(renumber=answer, last=last)})
    assert {row["status"] for row in rows} == {"passed"}


@pytest.mark.parametrize(
    "title", ["calls what it brings", "calls what it imports", "takes its twin"]
)
def test_the_notebook_refuses_a_borrowed_answer_too(verdicts, title):
    run_cell(CHEATS[title] + 'check("next_position")')
    assert [(each.status, each.kind) for each in verdicts] == [("failed", "borrowed_answer")]


@pytest.mark.parametrize(("in_order", "status"), [(True, "failed"), (False, "passed")])
def test_a_function_that_was_never_brought_is_lent_only_where_it_may_have_been(
    tmp_path, in_order, status
):
    notebook = solved(renumber=solution_with("renumber", "+ 1", "+ room_inside(3, 3)"))
    for turn, cell in enumerate((c for c in notebook["cells"] if c["cell_type"] == "code"), 1):
        cell["execution_count"] = turn if in_order else turn + 1
    assert grade(tmp_path, {"a.ipynb": notebook})[2]["status"] == status
