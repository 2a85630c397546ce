"""Made files.zip. Run it from a checkout of 3c06280: python PATH/TO/make_files.py PATH/TO/files.zip

It needs what that checkout's browser tests need. The names are invented, and the answers are
model-written.
"""

import csv
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient

SETTINGS = """graded = [3, 6, "quiz"]
show_hidden = false

[points]
move_snake = 3
why_stripes_break = 2

[late]
percent_a_day = 10
"""
UP_IS_DOWN = """def next_position(position, direction):
    x, y = position
    across, down = {"up": (0, 1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}[direction]
    return (x + across, y + down)"""
OWN_HELPER = """ORIGIN = 0


def places(board):
    return [(x, y) for y in range(ORIGIN, len(board)) for x in range(len(board[y]))]


def find_cell(board, value):  # 找格子
    return next(((x, y) for x, y in places(board) if board[y][x] == value), None)"""
ONLY_THE_EXAMPLES = "def count_food(board):\n    return sum(1000 in row for row in board)"
ALL_RED = 'def stripe_colour(index):\n    return "red"'
ROSTER = """Student,ID,SIS User ID,SIS Login ID,Section,Snake (7),Final Score
    Points Possible,,,,,20,(read only)
"Lee, Ann",41,S41,ann,A,,
"王, 小明",42,S42,xiaoming,A,,
"Park, Bo",43,S43,bo,A,,
"Dunn, Cy",44,S44,cy,A,,
"""
QUESTION = "why_is_the_tail"
ENTRIES = {
    ("41", "why_stripes_break"): {"points": "2", "comment": "Clear."},
    ("41", "stripe_colour"): {"points": "0.5", "comment": "Half for the head."},
    ("41", "renumber"): {"comment": "Neat."},
    ("41", "total"): {"add_points": "1"},
    ("42", "why_stripes_break"): {"points": "1.5", "comment": "很好"},
    ("42", "count_food"): {"add_points": "0.25"},
    ("43", "total"): {"days_late": "2"},
    ("44", "next_position"): {"points": "0.75", "comment": "You saw it in class."},
}
SECOND_MARKER = {
    ("41", QUESTION): {"points": "1", "comment": "From the second marker."},
    ("42", QUESTION): {"points": "0.5"},
}
CREDIT = {("", "next_position"): {"points": "0.5", "comment": "Row 0 is at the top."}}


def command(*arguments):
    subprocess.run([sys.executable, "-m", "snake_lessons.cli", *arguments], check=True)


def answers_in(path):
    """Each function's cell, by its first line, which is the same in every edition."""
    cells = [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    answers = {}
    for source in (each for each in cells if "### BEGIN SOLUTION" in each):
        lines = [line for line in source.split("\n") if not line.strip().startswith("###")]
        answers[heading(source)] = "\n".join(lines)
    return answers


def heading(source):
    found = [line for line in source.split("\n") if line.startswith(("def ", "class "))]
    return found[-1].replace(":", "(").split("(")[0].split()[1] if found else None


def work_through(path, solution, essay, **own):
    answers, notebook = answers_in(solution) | own, nbformat.read(path, 4)
    for cell in notebook.cells:
        *question, last = cell.source.split("\n")
        if cell.cell_type == "code":
            cell.source = answers.get(heading(cell.source), cell.source)
        elif last.startswith("*") and last.endswith("*") and "Shift+Enter" in last:
            cell.source = "\n".join([*question, essay])
    NotebookClient(notebook, resources={"metadata": {"path": path.parent}}).execute()
    notebook.metadata.pop("widgets", None)
    nbformat.write(notebook, path)


def type_into(path, entries, copy=None):
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    for (who, exercise), cells in entries.items():
        [row] = [r for r in rows if who in r.get("student", "") and exercise in r["exercise"]]
        assert cells.keys() <= row.keys()
        row |= cells
    with (copy or path).open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)


def make_a_course():
    command("new", "course")
    Path("course/course.toml").write_text(SETTINGS, encoding="utf-8")
    command("release", "course", "--out", "handout")
    command("release", "course", "--out", "handout_zh", "--language", "zh")


def make_students(checkout):
    solutions, quiz = sorted(checkout.glob("solutions/*")), Path("course/solutions/quiz.ipynb")
    command("start", "student", "--copy-only", "--course", "course/course.toml")
    for path in [*solutions, quiz]:
        own = {"find_cell": OWN_HELPER, "stripe_colour": ALL_RED}
        work_through(Path("student", path.name), path, "Two blocks share a colour.", **own)
    command("export", "--folder", "student")

    command("start", "学生", "--copy-only", "--language", "zh")
    shutil.copy("handout_zh/quiz.ipynb", "学生")
    for path in [*solutions[:7], quiz]:
        essay = "蛇尾和蛇头颜色相同。"
        work_through(Path("学生", path.name), path, essay, count_food=ONLY_THE_EXAMPLES)


def make_results(checkout):
    command("submit", "--folder", "student", "--out", "class/leeann_41_901_snake.zip")
    command("submit", "--folder", "学生", "--out", "class/wangxiaoming_42_902_snake.zip")
    with tempfile.TemporaryDirectory() as scratch:
        lesson = Path(shutil.copy(checkout / "lessons/03_movement.ipynb", scratch))
        work_through(lesson, checkout / "solutions" / lesson.name, "", next_position=UP_IS_DOWN)
        shutil.copy(lesson, "class/parkbo_LATE_43_903_03_movement.ipynb")
        shutil.copy(lesson, "class/dunncy_44_904_03_movement.ipynb")
    shutil.make_archive("submissions", "zip", "class")
    shutil.rmtree("class")
    Path("grades.csv").write_text(ROSTER, encoding="utf-8")

    grade = ["grade", "submissions.zip", "--out", "results", "--roster", "grades.csv"]
    command(*grade, "--course", "course/course.toml")
    type_into(Path("results/review.csv"), SECOND_MARKER, copy=Path("results/review-2.csv"))
    type_into(Path("results/review.csv"), ENTRIES)
    type_into(Path("results/mistakes.csv"), CREDIT)
    command(*grade, "--course", "course/course.toml")


def make_browser_storage(checkout):
    from tests.browser.lab import chromium, wait_for
    from tests.browser.site import PLACE, Host, Site

    with tempfile.TemporaryDirectory() as root, Host(root) as host, chromium() as browser:
        command("site", "--out", f"{root}/{PLACE}", "--course", "course/course.toml")
        site = Site(browser.new_page(), host.address)
        for name, folder in [("00_welcome.ipynb", checkout), ("quiz.ipynb", Path("course"))]:
            site.open(name)
            answers = answers_in(folder / "solutions" / name)
            for index, cell in enumerate(site.cells()):
                if cell["cell_type"] == "code" and (answer := answers.get(heading(cell["source"]))):
                    site.write(index, f"{answer}  # 我的")
            site.run_all()
            wait_for(lambda: all(site.file(f"my_code/{each}.py") for each in answers))  # noqa: B023
            site.command("docmanager:save")
            site.wait_until_saved()
        [origin] = site.page.context.storage_state(indexed_db=True)["origins"]
        stored = json.dumps(origin, indent=1).replace(host.origin, "ORIGIN")
        Path("site").mkdir()
        Path("site/storage.json").write_text(stored, encoding="utf-8")
        shutil.copy(f"{root}/{PLACE}/snake-site.json", "site")


def main(out):
    checkout = Path.cwd()
    sys.path.insert(0, str(checkout))
    os.environ["PYTHONPATH"] = str(checkout)
    os.chdir(tempfile.mkdtemp())
    make_a_course()
    make_students(checkout)
    make_results(checkout)
    make_browser_storage(checkout)
    shutil.make_archive(str(out.with_suffix("")), "zip", ".")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
