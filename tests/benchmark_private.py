"""What it costs to decide marks outside the student's process: python -m tests.benchmark_private

One class answers lesson 3's first four exercises, as they are and as a teacher's private copies.
"""

import os
import random
import re
import tempfile
from pathlib import Path

from tests.benchmark_grading import SHARE_WRONG, ours
from tests.course.mutants import mutants_of
from tests.teacher.grade.handins import EXERCISES, NAMES, model, rows_of, solved, write
from tests.teacher.release.courses import IMPORT, Course

PLAIN = NAMES[:4]  # the fifth draws on a canvas
SET_UP = """from snake_lessons import *
find_cell = bring("find_cell")
snake_length = bring("snake_length")"""


def renamed(source):
    return re.sub(rf"\b({'|'.join(PLAIN)})\b", r"own_\1", source)


def private_copy(folder):
    cells = [SET_UP, f"{IMPORT}from snake_lessons.course import SNAKE"]
    for name in PLAIN:
        cells.append(f"### BEGIN SOLUTION\n{renamed(model(name))}### END SOLUTION")
        cells.append(
            f"its = SNAKE['{name}']\nexercise(own_{name}, its.cases, generate=its.generate)"
        )
    course = Course(folder, quiz=cells)
    course.release()
    return course


def main(size=100):
    core, choose = {max(os.sched_getaffinity(0))}, random.Random(0)
    wrong = {name: [source for _, source in mutants_of(EXERCISES[name])] for name in PLAIN}
    with tempfile.TemporaryDirectory() as scratch:
        built_in, private = Path(scratch, "built-in"), Path(scratch, "private")
        course = private_copy(Path(scratch))
        for file in (f"submitted/student{number}/a.ipynb" for number in range(size)):
            answers = {
                name: choose.choice(wrong[name]) if choose.random() < SHARE_WRONG else model(name)
                for name in PLAIN
            }
            own = {f"own_{name}": renamed(answer) for name, answer in answers.items()}
            write(built_in, {file: solved(**answers, crawl=None)})
            write(private, {file: course.answered("quiz", **own)})
        for title, options in [("fork", []), ("as on Windows", ["--no-fork", "--no-sandbox"])]:
            inside, _ = ours(built_in, core, "--workers", 1, *options)
            outside, _ = ours(private, core, "--workers", 1, "--course", course.settings, *options)
            print(f"{title}: {inside:.1f} s inside, {outside / inside:.1f} times as long outside")
        totals = [rows_of(each / "out/gradebook.csv") for each in (built_in, private)]
        differing = sum(one["total"] != other["total"] for one, other in zip(*totals, strict=True))
        print(f"totals that differ: {differing}")


if __name__ == "__main__":
    main()
