"""The catalogues are whole, a fault in one fails the check, and a translator needs no code."""

import ast
import os
import re
import shutil
import subprocess
import sys

import pytest
from babel.messages import Message as Entry
from babel.messages.pofile import read_po, write_po

from snake_lessons.course import SNAKE
from snake_lessons.locale import languages, retold, speaking
from snake_lessons.locale.code import with_prose_replaced
from snake_lessons.teacher.translate import Editions
from snake_lessons.teacher.translate.catalogues import fault_in
from snake_lessons.teacher.translate.texts import FORMATTED
from tests.cells import EXERCISES, ROOT
from tests.locale.editions import english_in, given, has_chinese
from tests.teacher.grade.handins import run
from tests.wording import says

TRANSLATED = languages()[1:]


def test_every_text_is_translated_and_every_edition_is_built():
    editions = Editions(ROOT)
    assert "zh" in TRANSLATED
    assert editions.faults() == []
    assert editions.stale_files() == [], "Run: snake-lessons build"


@pytest.mark.parametrize("language", TRANSLATED)
@pytest.mark.parametrize("lesson", SNAKE.lessons)
def test_an_edition_has_the_english_cells_lines_and_code(lesson, language):
    def bare(source):
        tree = ast.parse(source)
        return [ast.dump(n) if isinstance(n, ast.Name) else type(n) for n in ast.walk(tree)]

    pairs = zip(given(lesson, "en")["cells"], given(lesson, language)["cells"], strict=True)
    for english, other in pairs:
        assert other["id"] == english["id"]
        assert other["source"].count("\n") == english["source"].count("\n")
        if english["cell_type"] == "code":
            assert bare(other["source"]) == bare(english["source"])
    with speaking(language):
        for title in SNAKE.questions.get(lesson, {}).values():
            assert str(given(lesson, language)["cells"]).count(retold(title)) == 1


@pytest.mark.parametrize("lesson", SNAKE.lessons)
def test_no_english_prose_is_left_in_a_chinese_lesson(lesson):
    notebook = given(lesson)
    for english, cell in zip(given(lesson, "en")["cells"], notebook["cells"], strict=True):
        if cell["cell_type"] == "markdown":
            assert has_chinese(cell["source"])
            assert english_in(cell["source"] + str(cell["metadata"].get("figures"))) == []
        for name in cell["metadata"].get("drawn_from", {}):
            assert cell["attachments"][name] != english["attachments"][name]
    for notes in notebook["metadata"]["snake_lessons"]["exercises"].values():
        assert all(map(has_chinese, notes["hints"]))


def test_every_case_has_a_chinese_title():
    titles = {case.title for each in EXERCISES.values() for case in each.cases_for(0)}
    with speaking("zh"):
        assert [title for title in titles if not has_chinese(retold(title))] == []


def test_only_prose_is_taken_from_code():
    source = '''\
def f(é):  # a note
    """Says "up"."""
    canvas.font = "bold 20px sans-serif"
    print("é", "Stir", é["head"], f"Score: {é}")
    return {"up": "down"}.get("left", "Nothing was caught.")
'''
    found = []
    assert with_prose_replaced(source, lambda text: found.append(text) or text) == source
    assert found == ["a note", 'Says "up".', "Stir", "Score: {é}", "Nothing was caught."]


@pytest.mark.parametrize(
    ("english", "text", "context", "fault"),
    [
        ("{a} of {b:g}", "{b:g} 中的 {a}", "kind", None),
        ("Hello", "", "kind", "translation_missing"),
        ("{a} of {b}", "{a}", "kind", "placeholders_differ"),
        ("{a}", "{a} {c}", "kind", "placeholders_differ"),
        ("{a}", "{a", "kind", "placeholders_differ"),
        ("{a:g}", "{a:d}", "kind", "placeholders_differ"),
        ("{a}", "{a.real}", "kind", "placeholders_differ"),
        ("Score: {score}", "得分 {points}", "code", "placeholders_differ"),
        ("Game over", '"结束"', "code", "quotes_differ"),
        ("Game over", "结束\\", "code", "quotes_differ"),
        ("- a\n- b", "- 甲乙", None, "lines_differ"),
        ("Use `step`.", "用 `stop`。", None, "markup_differs"),
        ("[Next](02_snake.ipynb)", "[下](02.ipynb)", None, "markup_differs"),
        ("<b>Go</b>", "<b>走", None, "markup_differs"),
        ("**In:** a list", "**输入：**列表", None, "bold_not_closed"),
    ],
)
def test_a_fault_is_named(english, text, context, fault):
    entry = Entry(english, text, context=context)
    entry.flags = {FORMATTED} if context == "kind" else set()
    assert fault_in(entry) == fault


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    for folder in ("solutions", "lessons", "snake_lessons", "docs"):
        ignore = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=ignore)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.slow
def test_changed_english_fails_the_check_until_it_is_translated(checkout):
    for name, old, new in [
        ("solutions/01_border.ipynb", "Today you build", "Now you build"),
        ("snake_lessons/snake/controls.py", '"Rewind"', '"Xyzzy"'),
    ]:
        path = checkout / name
        path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))
    built = run("build")
    assert built.exit_code == 0
    assert len(says(built.output, "translation_stale")) == 1
    assert says(built.output, "translation_missing", text="'Xyzzy'")
    lesson = checkout / "snake_lessons/locale/zh/lessons/01_border.ipynb"
    assert b"Now you build" in lesson.read_bytes()
    refusal = run("build", "--check")
    assert refusal.exit_code == 1
    assert says(refusal.output, "translations_unfinished", count=2)


@pytest.mark.slow
def test_a_third_language_takes_only_its_catalogues(checkout):
    def snake_lessons(*arguments):
        command = [sys.executable, "-X", "utf8", "-m", "snake_lessons.cli", *arguments]
        environment = os.environ | {"PYTHONPATH": ""}
        return subprocess.check_output(command, env=environment, encoding="utf-8")

    snake_lessons("build", "--language", "fr")
    for path in checkout.glob("snake_lessons/locale/fr/*/*.po"):
        with path.open("rb") as file:
            catalogue = read_po(file)
        for entry in filter(lambda entry: entry.id, catalogue):
            entry.string = re.sub(r"\bYour\b", "Vötre", entry.id)
        with path.open("wb") as file:
            write_po(file, catalogue)
    snake_lessons("build")
    snake_lessons("build", "--check")
    assert "Vötre work" in snake_lessons("start", "élève", "--copy-only", "--language", "fr")
    assert "Vötre functions".encode() in (checkout / "élève/00_welcome.ipynb").read_bytes()
    assert "Vötre work".encode() in (checkout / "docs/fr/students.md").read_bytes()
