"""The rules of docs/architecture.md that import-linter cannot hold."""

import ast
import json
import pickle
import re
import string
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from snake_lessons import snake
from snake_lessons.course import SNAKE
from snake_lessons.locale import Message, sentences
from snake_lessons.notebook.settings import Course
from snake_lessons.teacher.grade.grader import Options, grade
from snake_lessons.teacher.grade.running import Setup
from snake_lessons.teacher.grade.running.sandbox import choose_protection
from snake_lessons.teacher.release.own_course import OwnCourse
from tests.cells import ROOT, open_notebook, run_cell
from tests.teacher.grade.handins import code, markdown, rows_of, starter, write
from tests.tiny_course import WORDS

PACKAGE = ROOT / "snake_lessons"
REPORT = """
import json, sys
from snake_lessons.notebook.session import Session
kit = {name: module.__file__ for name, module in sys.modules.items() if "snake_lessons" in name}
print(json.dumps([kit, list(sys.modules), Session.current is not None]))
"""


def loaded_by(source, folder):
    program = f"import sys; sys.path.insert(0, {str(ROOT)!r})\n{source}\n{REPORT}"
    output = subprocess.check_output([sys.executable, "-c", program], cwd=folder)
    return json.loads(output.splitlines()[-1])


def set_up_cell(lesson):
    return next("".join(c["source"]) for c in starter(lesson)["cells"] if c["cell_type"] == "code")


def lines_in(files):
    return sum(len(Path(file).read_bytes().splitlines()) for file in files)


IN_A_KERNEL = "from IPython import InteractiveShell; InteractiveShell.instance()\n"


@pytest.mark.parametrize("lesson", SNAKE.lessons)
def test_a_set_up_cell_loads_little(lesson, tmp_path):
    kit, _, has_a_session = loaded_by(IN_A_KERNEL + set_up_cell(lesson), tmp_path)
    assert lines_in(kit.values()) <= 4500
    assert has_a_session == ("bring(" in set_up_cell(lesson))


def test_the_support_package_is_small_and_its_map_names_every_module():
    modules = [path for path in (PACKAGE / "snake").glob("*.py") if path.stem != "__init__"]
    assert lines_in([PACKAGE / "board.py", *(PACKAGE / "snake").glob("*.py")]) <= 3000
    assert {path.stem for path in modules} <= {*re.findall(r"\w+", snake.__doc__)}


def test_the_package_has_few_files_and_no_name_is_used_twice():
    paths = list(PACKAGE.rglob("*.py"))
    names = Counter(path.stem for path in paths if not path.stem.startswith("__"))
    assert len(paths) <= 190
    assert [name for name in names if names[name] > 1] == []


def test_a_check_loads_no_other_lesson_and_nothing_of_a_teachers(tmp_path):
    source = (
        set_up_cell("03_movement") + "\ndef renumber(board): return 1\ncheck(renumber)\ncheck()"
    )
    kit, modules, _ = loaded_by(source, tmp_path)
    topics = {f"snake_lessons.course.{path.stem[3:]}" for path in ROOT.glob("lessons/*.ipynb")}
    assert topics & kit.keys() == {"snake_lessons.course.movement"}
    assert not {"snake_lessons.teacher", "nbformat", "chardet"} & set(modules)


RIGHT = "def letters(word):\n    return {letter for letter in word}\n"
WRONG = "def shared(one, other):\n    return letters(one) | letters(other)\n"


def test_a_course_that_is_not_snake_is_checked_and_graded(tmp_path, monkeypatch, outputs):
    def notebook(*answers):
        cells = [code("from snake_lessons import check"), markdown("Sets"), markdown("Why a set?")]
        return {"cells": [*cells, *answers, code('check("letters")'), code('check("shared")')]}

    monkeypatch.setattr(WORDS, "notebooks", write(tmp_path / "given", {"words.ipynb": notebook()}))
    session, seen = open_notebook(tmp_path / "ann", WORDS), []
    session.on_verdict = seen.append
    run_cell(f'from snake_lessons import check\n{RIGHT}{WRONG}check(letters)\ncheck("shared")', {})
    assert [verdict.kind for verdict in seen] == ["passed", "wrong_result"]
    assert session.saved_code.bring("letters").whose.kind == "yours"

    answers = markdown("No letter twice."), code(RIGHT), code(WRONG)
    write(tmp_path, {"in/ann/a.ipynb": notebook(*answers)})
    setup = Setup(Course(WORDS), choose_protection([], sandbox=False))
    grade([tmp_path / "in"], tmp_path / "out", OwnCourse(setup.course, {}, {}), setup, Options())
    assert [(row["exercise"], row["status"]) for row in rows_of(tmp_path / "out/scores.csv")] == [
        ("letters", "passed"),
        ("shared", "failed"),
        ("why_sets", "needs_review"),
    ]


def calls_that_make_sentences():
    for path in (ROOT / "snake_lessons").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            match node:
                case ast.Call(ast.Name("Message" | "UserError"), [ast.Constant(kind)], keywords):
                    yield kind, {keyword.arg for keyword in keywords}
                case ast.Call(ast.Name("explaining"), [ast.Constant(kind)], keywords):
                    yield kind, {"cause", *(keyword.arg for keyword in keywords)}


def test_every_kind_has_its_sentence_and_is_given_its_values():
    calls = list(calls_that_make_sentences())
    assert len(calls) > 100
    for kind, given in calls:
        needed = {name for _, name, _, _ in string.Formatter().parse(sentences()[kind]) if name}
        assert needed <= given or None in given, kind


def test_a_sentence_keeps_its_facts():
    message = pickle.loads(pickle.dumps(Message("yours", name="{step}")))
    assert (message, message.kind, message.values) == ("{step}: yours", "yours", {"name": "{step}"})
    with pytest.raises(KeyError):
        Message("no_such_kind")
