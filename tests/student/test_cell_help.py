"""Errors in ordinary cells, and code that was edited but not run, in a real IPython shell."""

import json
import os
import sys
import time

import pytest
from IPython.core.interactiveshell import InteractiveShell

import snake_lessons
from snake_lessons.student import cell_help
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
        ("print('你好\uff0c'  # 注释\uff0c", "missing colon, bracket or quote"),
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


@pytest.mark.parametrize("source", ["print('你好\uff0c')", "raise KeyboardInterrupt"])
def test_good_cells_and_interrupts_get_no_comment(run, source):
    assert run(source) == ""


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
