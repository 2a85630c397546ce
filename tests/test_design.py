"""The rules of docs/architecture.md that import-linter cannot hold."""

import ast
import json
import pickle
import string
import subprocess
import sys

import pytest

from snake_lessons.locale import Message, sentences
from snake_lessons.notebook.course import Course
from snake_lessons.teacher.grade.grade import Options, grade
from snake_lessons.teacher.grade.running.lanes import Setup
from snake_lessons.teacher.grade.running.sandbox import choose_protection
from snake_lessons.teacher.release.own_course import OwnCourse
from tests.cells import ROOT, open_notebook, run_cell
from tests.teacher.grade.handins import code, markdown, rows_of, starter, write
from tests.tiny_course import WORDS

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


def test_the_first_set_up_cell_loads_little_and_makes_no_session(tmp_path):
    kit, _, has_a_session = loaded_by(set_up_cell("01_border"), tmp_path)
    assert sum(len((ROOT / file).read_bytes().splitlines()) for file in kit.values()) <= 4500
    assert not has_a_session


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
