"""A student's folder in Chinese: choosing it, keeping it, and changing it with the work kept."""

import json
import subprocess
import sys
import zipfile

import pytest
from typer.main import get_command

from snake_lessons.cli import app
from snake_lessons.course import SNAKE
from snake_lessons.locale import Message, speaking, translated
from snake_lessons.teacher import kit_files
from tests.browser.lab import private_environment
from tests.cells import ROOT
from tests.locale.editions import ANSWER, STRIPES, english_in, given, has_chinese, worked
from tests.notebook.test_export import open_terminal, with_food_ahead  # noqa: F401
from tests.teacher.grade.handins import code, grade, markdown, run, write, zipped
from tests.wording import says


def start(folder, *options):
    result = run("start", folder, "--copy-only", *options)
    assert result.exit_code == 0, result.output
    return result.output


def cells_in(folder, lesson):
    return json.loads((folder / f"{lesson}.ipynb").read_bytes())["cells"]


def sources(cells):
    return ["".join(cell["source"]) for cell in cells]


def language_in(folder):
    return "zh" if has_chinese(sources(cells_in(folder, "00_welcome"))[0]) else "en"


def in_a_kernel(folder, program, **environment):
    environment = private_environment(folder.parent) | environment
    command = [sys.executable, "-c", program]
    return subprocess.check_output(command, cwd=folder, env=environment, encoding="utf-8")


@pytest.mark.parametrize("spelling", ["zh", "ZH", "zh-CN", "zh_Hans"])
def test_the_folder_remembers_its_language(work, spelling):
    assert has_chinese(start(work, "--language", spelling).replace("我的", ""))
    start(work)
    assert language_in(work) == "zh"
    assert english_in(run("reset", "3", work).output) == []
    assert sources(cells_in(work, "03_movement")) == sources(given("03_movement")["cells"])


def test_a_students_choice_outranks_the_instructors(work):
    settings = write(work.parent, {"course.toml": 'language = "zh"\ngraded = [1]'}) / "course.toml"
    start(work)
    assert language_in(work) == "en"
    start(work, "--course", settings)
    start(work)
    assert language_in(work) == "zh"
    start(work, "--language", "en")
    start(work, "--course", settings)
    assert language_in(work) == "en"


def test_an_unknown_language_is_refused_with_the_known_ones(work):
    refusal = run("start", work, "--copy-only", "--language", "klingon")
    assert (refusal.exit_code, work.exists()) == (1, False)
    assert says(refusal.output, "no_such_language", name="klingon")
    write(work, {"course.toml": "language = 7"})
    assert says(run("start", work, "--copy-only").output, "no_such_language", name=7)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not read LANG")
def test_a_chinese_system_is_told_of_the_flag_until_it_chooses(work, monkeypatch):
    monkeypatch.setenv("LC_ALL", "de_DE.UTF-8")
    assert "--language" not in start(work)
    monkeypatch.setenv("LC_ALL", "zh_CN.UTF-8")
    with speaking("zh"):
        offer = Message("language_offer", code="zh")
    assert offer in start(work)
    assert language_in(work) == "en"
    start(work, "--language", "en")
    assert offer not in start(work)


@pytest.mark.parametrize("has_metadata", [True, False])
@pytest.mark.parametrize(("before", "after"), [("en", "zh"), ("zh", "en")])
def test_a_change_of_language_keeps_all_that_was_typed(work, before, after, has_metadata):
    def with_their_own(notebook):
        notebook["cells"][1]["source"] += "\nimport math  # 我的 note"
        notebook["cells"][2]["source"] += "\n\nA note in the lesson's own text."
        notebook["cells"][5:5] = [code("print('mine')"), markdown("我的笔记")]
        return notebook

    start(work, "--language", before)
    for lesson in SNAKE.lessons:
        notebook = with_their_own(worked(lesson, before))
        write(work, {f"{lesson}.ipynb": notebook | ({} if has_metadata else {"metadata": {}})})
    kept = {".progress/step.json": '{"format": 1, "status": "passed"}', "my_code/step.py": "a = 1"}
    write(work, kept)
    start(work, "--language", after)
    for lesson in SNAKE.lessons:
        found, expected = cells_in(work, lesson), with_their_own(worked(lesson, after))["cells"]
        for cell, wanted in zip(found, expected, strict=True) if has_metadata else []:
            assert cell.get("attachments") == wanted.get("attachments")
            if not wanted.get("id", "").startswith("answer-"):  # whose docstrings follow too
                assert "".join(cell["source"]) == wanted["source"]
        for typed in ("import math  # 我的 note", "A note in the", "print('mine')", "我的笔记"):
            assert typed in "\n".join(sources(found))
    assert ANSWER in str(cells_in(work, STRIPES))
    assert {name: (work / name).read_text("utf-8") for name in kept} == kept
    files = {f"ann/{name}.ipynb": (work / f"{name}.ipynb").read_bytes() for name in (STRIPES,)}
    assert [row["status"] for row in grade(work.parent, files)] == ["passed"] * 5 + ["needs_review"]


@pytest.mark.slow
def test_a_folder_of_the_first_release_changes_language_with_its_marks(tmp_path):
    with zipfile.ZipFile(ROOT / "tests/first_release/files.zip") as archive:
        archive.extractall(tmp_path, [n for n in archive.namelist() if n.startswith("student/")])

    def marks(place):
        files = {f"ann/{n}.ipynb": (tmp_path / f"student/{n}.ipynb").read_bytes() for n in lessons}
        return [(row["exercise"], row["status"]) for row in grade(tmp_path / place, files)]

    lessons = list(SNAKE.lessons)[:7]
    before = marks("before")
    start(tmp_path / "student", "--language", "zh")
    assert marks("after") == before
    assert [status for _, status in before].count("passed") > 20
    for lesson in lessons:
        texts = [c for c in cells_in(tmp_path / "student", lesson) if c["cell_type"] == "markdown"]
        assert has_chinese(sources(texts)[0])


def test_work_from_a_chinese_site_makes_a_new_folder_chinese(work):
    write(work.parent, {"my-snake.zip": zipped({f"{STRIPES}.ipynb": worked(STRIPES)})})
    assert run("restore", work.parent / "my-snake.zip", work).exit_code == 0
    start(work)
    assert language_in(work) == "zh"


def test_an_english_site_keeps_the_answers_in_a_chinese_notebook(work, tmp_path):
    write(kit := tmp_path / "kit", kit_files(SNAKE, ["en"]))
    write(work, {f"{STRIPES}.ipynb": worked(STRIPES)})
    program = f"""if True:
        from pathlib import Path
        from snake_lessons.course import SNAKE
        from snake_lessons.locale import languages
        from snake_lessons.notebook.folder import update_lesson
        update_lesson(SNAKE, "{STRIPES}", Path(), Path("{STRIPES}.ipynb"))
        print(languages())"""
    assert in_a_kernel(work, program, PYTHONPATH=str(kit)) == "['en']\n"
    assert not has_chinese(sources(cells_in(work, STRIPES))[0])
    assert len(cells_in(work, STRIPES)) == len(given(STRIPES)["cells"])
    files = {f"ann/{STRIPES}.ipynb": (work / f"{STRIPES}.ipynb").read_bytes()}
    assert [row["status"] for row in grade(tmp_path, files)] == ["passed"] * 5 + ["needs_review"]


def test_help_is_in_the_language_of_the_flag_or_else_of_the_folder(work, monkeypatch):
    start(work)
    monkeypatch.chdir(work)
    assert not has_chinese(run("--help").output)
    assert "打开浏览器" in run("start", "--language=zh-CN", "--help").output
    assert "Open a browser" in run("start", "--language", "klingon", "--help").output
    start(work, "--language", "zh")
    assert "交作业" in run().output
    assert "此选项可以重复使用。" in "".join(run("grade", "--help").output.split())  # not cut off
    program = "from snake_lessons.cli import app; app(['--help'])"
    assert "submit" in in_a_kernel(work, program, PYTHONIOENCODING="cp1252")
    assert not has_chinese(run("start", "--help", "--language", "en").output)


def test_all_help_has_a_translation():
    commands = [group := get_command(app), *group.commands.values()]
    described = [each for command in commands for each in (command, *command.params)]
    texts = {text for each in described for text in (each.help, getattr(each, "show_default", 0))}
    with speaking("zh"):
        chinese = [translated(text) for text in texts if isinstance(text, str)]
    assert len(chinese) > len(commands)
    assert [text for text in chinese if not has_chinese(text)] == []


def test_a_kernel_speaks_its_notebooks_language_and_english_loads_no_catalogue(work):
    program = """if True:
        import snake_lessons as kit
        kit.bring("step")
        import sys
        print("babel" in sys.modules, list(kit.locale.catalogues))"""
    start(work)
    write(work, {"from a friend.ipynb": given(STRIPES)})
    assert in_a_kernel(work, program) == "step: borrowed from the kit\nFalse []\n"
    told = in_a_kernel(work, program, JPY_SESSION_NAME="from a friend.ipynb")
    assert has_chinese(told)
    assert told.endswith("False ['zh']\n")


def test_the_exported_game_is_chinese_and_takes_wide_letters(work, open_terminal):  # noqa: F811
    start(work, "--language", "zh")
    assert english_in(run("export", work).output) == []
    game = open_terminal(with_food_ahead(work / "my_snake.py"), columns=40, rows=22)
    game.sees("Q 退出")
    assert "贪吃蛇" in game.text
    assert english_in(game.text) == []
    game.type("ｗ")
    game.sees("得分 ")
    game.type("ｐ")
    game.sees("已暂停")
    row = next(line for line in game.screen.buffer.values() if line[17].data == "已")
    assert [row[x].data for x in range(17, 23)] == ["已", "", "暂", "", "停", ""]
    assert row[0].bg == row[39].bg != row[2].bg  # both walls are where they belong
    game.type("ｑ")
    assert game.is_restored()
