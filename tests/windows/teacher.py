"""What a teacher does: grade code that misbehaves, and forget a sheet in Excel."""

import re
import shutil
from contextlib import contextmanager

from snake_lessons.locale import Message
from tests.browser.lab import chromium
from tests.browser.marking import Marker
from tests.teacher.grade.desk import Desk
from tests.teacher.grade.handins import NAMES, rows_of, solved, write, zipped
from tests.teacher.grade.messy import renumber_that
from tests.teacher.release import test_kinds as kinds
from tests.teacher.release.courses import Course
from tests.windows.console import console
from tests.wording import says

RIGHT = "王 芳"
# Each student's `renumber`, and the kind of sentence that must explain its zero.
TROUBLE = {
    "loop": (["while True:", "    pass"], "endless"),
    "long call": (["sum(range(10**15))"], "too_long"),
    "memory": (
        ["kept = [b'x' * 2**20 for _ in range(2000)]", "while kept: pass"],
        "too_much_memory",
    ),
    "prints": (["while True:", "    print('蛇' * 1000)"], "endless"),
    "flood": (["import os", "while True:", "    os.write(3, b'x' * 60000)"], "too_much_output"),
    "exit": (["import os", "os._exit(0)"], "ended_python"),
}
# What a program that holds a file lets others do. Excel lets them read, and nothing else.
READ, READ_AND_WRITE = 1, 3
HOLDERS = [("review.csv", READ), ("gradebook.csv", READ), ("scores.csv", READ_AND_WRITE)]
HOLD = """import _winapi as windows, sys
sharing, access = int(sys.argv[2]), windows.GENERIC_READ | windows.GENERIC_WRITE
windows.CreateFile(sys.argv[1], access, sharing, 0, windows.OPEN_EXISTING, 0, 0)
print("held", flush=True)
sys.stdin.read()"""


def _desk_with(computer, notebooks):
    shutil.rmtree(folder := computer.home / "一班 作业", ignore_errors=True)
    files = {f"{name}/03_movement.ipynb": notebook for name, notebook in notebooks.items()}
    return Desk(write(folder, {"下载.zip": zipped(files)}))


def _grade(desk):
    return "grade", desk.folder / "下载.zip", "--out", desk.out


def _left_behind(computer):
    return {*computer.home.glob("Temp/snake-*"), *computer.home.glob("AppData/Local/Temp/snake-*")}


def grade_with_limits(computer):
    answers = {name: renumber_that(*lines) for name, (lines, _) in TROUBLE.items()}
    notebooks = {name: solved(renumber=answer) for name, answer in answers.items()}
    desk, before = _desk_with(computer, notebooks | {RIGHT: solved()}), _left_behind(computer)
    with console(computer, computer.python, "-m", "snake_lessons", *_grade(desk)) as window:
        window.until(lambda: says(window.text, "go_on_without"))
        window.type("y\r")
        assert window.status(600) == 0, window.text
    lost = [row for row in rows_of(desk.out / "scores.csv") if row["status"] != "passed"]
    assert [row["exercise"] for row in lost] == ["renumber"] * len(TROUBLE), lost
    for row in lost:
        assert Message(TROUBLE[row["student"]][1]) in row["message"], row
    expected = dict.fromkeys(TROUBLE, str(len(NAMES) - 1)) | {RIGHT: str(len(NAMES))}
    assert desk.totals() == expected, desk.totals()
    assert "python.exe" not in (programs := computer.run("tasklist")), programs
    assert _left_behind(computer) == before, _left_behind(computer)


def own_course(computer):
    """Every kind of work, with files, from `release` to its marks."""
    shutil.rmtree(folder := computer.home / "我的 course", ignore_errors=True)
    course, before = Course(folder, quiz=kinds.CELLS), _left_behind(computer)
    write(course.folder / "files", kinds.FILES)
    computer.kit("new", course.folder, "--from", "6")
    computer.kit("release", course.folder, "--out", course.handouts)
    for name in ("right", "a wrong reader", "a weak test"):
        answers = kinds.RIGHT | kinds.STUDENTS[name][0]
        write(folder, {f"in/{name}/quiz.ipynb": course.answered("quiz", **answers)})
    options = ["--course", course.settings, "--lesson", "quiz", "--no-sandbox"]
    computer.kit("grade", folder / "in", "--out", folder / "out", *options)
    assert [row["total"] for row in rows_of(folder / "out/gradebook.csv")] == [
        "11.5",
        "11.5",
        "12.5",
    ]
    assert _left_behind(computer) <= before


@contextmanager
def _held_open(computer, path, sharing):
    with computer.start(computer.python, "-c", HOLD, path, sharing) as excel:
        assert excel.stdout.readline().strip() == b"held"
        yield


def sheet_held_open(computer):
    desk = _desk_with(computer, {RIGHT: solved(renumber=renumber_that("pass"))})
    computer.kit(*_grade(desk), "--no-sandbox")
    desk.type_in(RIGHT, "renumber", points="0.5", comment="差一点")
    before = desk.contents()
    for name, sharing in HOLDERS:
        with _held_open(computer, desk.out / name, sharing):
            output = computer.kit(*_grade(desk), "--no-sandbox", status=1)
        assert desk.contents() == before, output
        assert any(name in each["cause"] for each in says(output, "cannot_write_results")), output
    computer.kit(*_grade(desk), "--no-sandbox")
    assert desk.totals() == {RIGHT: "4.5"}, desk.totals()
    assert "差一点" in [row["comment"] for row in rows_of(desk.out / "review.csv")]


def mark_at_the_desk(computer):
    desk = _desk_with(computer, {RIGHT: solved()})
    computer.kit(*_grade(desk), "--no-sandbox")
    command = computer.python, "-m", "snake_lessons", "mark", desk.out, "--no-browser"
    with console(computer, *command) as window, chromium() as browser:
        address = window.until(lambda: re.search(r"http://\S+(?=\s)", window.text), 180)[0]
        me = Marker(browser.new_context(), address)
        me.click("Answers: 1")
        me.press("0")
        me.comment("再想想。")
        me.sees("Total: 4 of 5")
        me.settle()
        window.type("\x03")
        assert window.status(60) == 0, window.text
    assert desk.points() == ["4"] and "再想想。" in desk.feedback("王")


STEPS = [mark_at_the_desk, own_course, grade_with_limits, sheet_held_open]
