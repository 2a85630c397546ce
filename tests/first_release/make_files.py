"""Made files.zip. Run it from a checkout of 406c707: python PATH/TO/make_files.py PATH/TO/files.zip

The answers in it are model-written.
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

COURSE = "format = 1\nlessons = [0, 1, 2, 3, 4, 5, 6]\n\n[points]\nstep = 3\nrenumber = 0.5\n"
OWN_ANSWERS = {
    "answer-find_cell": (
        "ORIGIN = 0\n\n\ndef places(board):\n"
        "    return [(x, y) for y in range(ORIGIN, len(board)) for x in range(len(board[y]))]\n\n\n"
        "def find_cell(board, value):  # 找格子\n"
        "    return next(((x, y) for x, y in places(board) if board[y][x] == value), None)"
    ),
    "answer-stripe_colour": 'def stripe_colour(index):\n    return "red"',
}
ENTRIES = {
    ("ann", "why_stripes_break"): {"points": "1", "comment": "很好"},
    ("ann", "stripe_colour"): {"points": "0.5", "comment": "Half for the head."},
    ("ann", "find_cell"): {"comment": "Neat."},
    ("bo", "total"): {"points": "2"},
}


def command(*arguments):
    subprocess.run([sys.executable, "-m", "snake_lessons.cli", *arguments], check=True)


def work_through(path, checkout):
    solution = json.loads((checkout / "solutions" / path.name).read_bytes())
    answers = {cell["id"]: "".join(cell["source"]) for cell in solution["cells"]} | OWN_ANSWERS
    notebook = nbformat.read(path, 4)
    for cell in notebook.cells:
        lines = answers[cell.id].split("\n")
        cell.source = "\n".join(line for line in lines if " SOLUTION" not in line)
    NotebookClient(notebook, resources={"metadata": {"path": path.parent}}).execute()
    notebook.metadata.pop("widgets", None)
    nbformat.write(notebook, path)


def type_marks(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = [r | ENTRIES.get((r["student"], r["exercise"]), {}) for r in csv.DictReader(file)]
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)


def main(out):
    checkout = Path.cwd()
    os.environ["PYTHONPATH"] = str(checkout)
    os.chdir(tempfile.mkdtemp())
    shutil.copytree(checkout / "lessons", "lessons")
    shutil.copytree(checkout / "solutions", "solutions")
    Path("course.toml").write_text(COURSE, encoding="utf-8")
    command("start", "student", "--copy-only")
    for path in sorted(Path("student").glob("*.ipynb")):
        work_through(path, checkout)
    command("export", "--folder", "student")
    Path("class/bo").mkdir(parents=True)
    Path("class/bo/03_movement.ipynb").write_text("{", encoding="utf-8")
    command("submit", "--folder", "student", "--out", "class/ann.zip")
    command("grade", "class", "--out", "results", "--course", "course.toml")
    type_marks(Path("results/review.csv"))
    command("grade", "class", "--out", "results", "--course", "course.toml")
    shutil.make_archive(str(out.with_suffix("")), "zip", ".")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
