"""Errors in ordinary cells, and code that was edited but not run, in a real IPython shell."""

import json
import os
import sys
import time

import pytest
from IPython.core.interactiveshell import InteractiveShell

import snake_lessons
from snake_lessons.notebook import cell_help
from tests.wording import says

STARTER = "def length_after(foods):\n    ..."


@pytest.fixture
def run(outputs, tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # a shell replaces it
    shell = InteractiveShell()
    cell_help.install(shell, snake_lessons._session, snake_lessons.__all__)

    def run_cells(*sources):
        for source in sources:
            outputs.clear()
            shell.run_cell(source, store_history=True)
        return "\n".join(output["text/plain"] for output in outputs)

    yield run_cells
    cell_help.last_run.clear()


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("x = 1\nprint(x\uff0c 2)", "Line 2 holds `\uff0c` (U+FF0C), but Python needs `,`"),
        ("print\uff081)", "needs `(`"),
        ("print(\u201chi\u201d)", 'needs `"`'),
        ("a = \u30101\u3011", "needs `[`"),
        ("if True:\n\u00a0\u00a0print(1)", "Line 2 holds a special space (U+00A0)"),
        ("x =\u30001", "special space (U+3000)"),
        ("x = 1\u200b", "invisible character (U+200B)"),
        ("print('你好\uff0c'  # 注释\uff0c", "missing colon, comma, bracket or quote"),
        ("if True:\nprint(1)", "four spaces"),
        ("check('make_board')", "Run the set-up cell"),
        ("print(Board)", "Run the set-up cell"),
        ("make_board(3, 3)", "the cell with `def make_board`"),
    ],
)
def test_an_error_in_an_ordinary_cell_is_explained_once(run, source, words):
    text = run(source)
    assert words in text
    assert len(says(text, "about_this_error")) == 1


def test_a_good_cell_gets_no_comment(run):
    assert run("print('你好\uff0c')") == ""


def test_a_stop_outside_any_loop_is_explained_too(run):
    assert says(run("raise KeyboardInterrupt"), "run_it_again")


SET_UP = """import random
from snake_lessons import bring, check, play, ready
snake_length = bring("snake_length")
board = [[2, 3]]
def twice(number): return 2 * number"""


@pytest.mark.parametrize(
    ("line", "use", "kind", "origin"),
    [
        ("snake_length = snake_length(board)", "snake_length(board)", "function", "bring"),
        ("ready = 1", "ready('step')", "function", "from snake_lessons"),
        ("check = ...", "check('step')", "function", "from snake_lessons"),
        ("check = print()", "if True:\n    check('step')", "function", "from snake_lessons"),
        ("twice = [twice(1)]", "print('蛇', twice(2))", "function", "def twice"),
        ("for twice in range(3):", "def f(): return twice(1)\nf()", "function", "def twice"),
        ("twice = 5", "play(tick=twice)", "function", "def twice"),
        ("random = random.random()", "random.choice([1])", "module", "import random"),
        ("len = len(board)", "len(board)", "builtin", ""),
    ],
)
def test_a_replaced_name_is_traced_to_its_line(run, line, use, kind, origin):
    text = run(SET_UP, f"{line} pass" if line.endswith(":") else line, "other = 1", use)
    [values] = says(text, f"replaced_{kind}", line=line)
    assert origin in values.get("origin", "")


@pytest.mark.parametrize(
    ("source", "line"),
    [
        ("def f():\n    twice = twice(1)\nf()", "twice = twice(1)"),
        ("def f():\n    max = 0\n    return max(1, 2)\nf()", "max = 0"),
        ("def f(twice):\n    return twice(1)\nf(1)", "def f(twice):"),
    ],
)
def test_a_variable_that_hides_a_function_is_named(run, source, line):
    assert says(run(SET_UP, source), "hidden_function", line=line, function="f")


def test_a_number_that_never_was_a_function_still_needs_its_times_sign(run):
    assert says(run(SET_UP, "width = 5", "width(1 + 2)"), "number_called")
    assert says(run("twice = 1", "twice + 'a'"), "mixed_types")


def test_a_check_names_the_line_that_replaced_the_answer_or_its_helper(run):
    answer = "def length_after(foods): return twice(2) + foods"
    assert says(run(SET_UP, answer, "twice = 1", "check(length_after)"), "replaced_function")
    text = run("length_after = length_after", "length_after = 4", "check('length_after')")
    assert says(text, "replaced_function", name="length_after")


def test_blank_lines_at_the_top_of_a_cell_are_counted(run):
    text = check_after(run, "\n  \ndef length_after(foods):\n    return foods[0]")
    assert says(text, "in_a_function", function="length_after", line=4)


def test_a_traceback_holds_only_the_students_lines(run, capsys):
    run(SET_UP, "def pick():\n    return random.choice([])\npick()", "play(colours=3)")
    printed = capsys.readouterr().out
    assert "pick" in printed and "IndexError" in printed and "ValueError" in printed
    assert "random.py" not in printed and "snake_lessons" not in printed


def test_with_no_answer_the_check_gives_the_starter_and_what_last_passed(run):
    assert "def length_after(foods: int)" in (text := check_after(run))
    assert says(text, "put_back_the_starter")
    check_after(run, mine := "def length_after(n):\n    return 1 + n + 3")
    cell_help.last_run.clear()  # as in a new kernel
    text = check_after(run, "del length_after")
    assert says(text, "put_back_the_starter") and says(text, "code_last_passed")
    assert text.endswith(mine)
    assert "class Link:" in run("check('LinkedSnake')")


def test_a_cell_that_is_missing_from_the_saved_notebook_is_noticed(run, work, monkeypatch):
    work.mkdir()
    cell = {"cell_type": "code", "source": "check('length_after')"}
    (work / "lesson.ipynb").write_bytes(json.dumps({"cells": [cell]}).encode())
    os.utime(work / "lesson.ipynb", (0, time.time() + 60))
    monkeypatch.setenv("JPY_SESSION_NAME", "lesson.ipynb")
    assert says(check_after(run, STARTER), "cell_is_gone")


def check_after(run, *sources):
    return run("from snake_lessons import check", *sources, "check('length_after')")


def test_a_misspelt_name_is_noticed(run):
    text = check_after(run, "def lenght_after(n): return n + 4")
    assert says(text, "misspelt_name", written="lenght_after", name="length_after")
    assert says(check_after(run, STARTER), "misspelt_name")


def test_a_cell_that_failed_to_run_is_noticed(run):
    text = check_after(run, STARTER, "def length_after(foods)\uff1a\n    return foods + 4")
    assert says(text, "cell_failed")


@pytest.mark.parametrize(("saved_after", "noticed"), [(5, True), (-5, False)])
def test_an_edit_that_was_saved_but_not_run_is_noticed(
    run, work, monkeypatch, saved_after, noticed
):
    work.mkdir()
    cell = {"cell_type": "code", "source": "def length_after(foods):\n    return foods + 4"}
    (work / "lesson.ipynb").write_bytes(json.dumps({"cells": [cell]}).encode())
    os.utime(work / "lesson.ipynb", (0, time.time() + saved_after))
    monkeypatch.setenv("JPY_SESSION_NAME", "lesson.ipynb")
    assert bool(says(check_after(run, STARTER), "cell_not_run")) is noticed


def test_checking_the_same_wrong_code_twice_is_noticed(run):
    assert not says(check_after(run, "def length_after(n): return n"), "same_code")
    assert says(check_after(run), "same_code")
    assert not says(check_after(run, "def length_after(n): return n + 1"), "same_code")


def test_a_forgotten_self_gets_no_tip_about_spelling(run):
    box = "class Box:\n  def __init__(self): self.size = 1\n  def grow(self): return size + 1"
    text = run(box, "Box().grow()")
    assert says(text, "needs_self", name="size")
    assert not says(text, "never_made")
    assert says(run(box.replace("return size", "return sise"), "Box().grow()"), "never_made")


def test_a_function_that_is_called_where_it_should_be_handed_over(run):
    setting_up = "from snake_lessons import *\nfrom snake_lessons.reference import *"
    text = run(setting_up, "play(new_game, steer, tick, delay=delay_for())")
    assert says(text, "called_too_soon", option="delay", name="delay_for")
    assert says(run("delay_for()"), "wrong_count_of", name="delay_for")
