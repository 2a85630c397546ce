"""Grading speed beside nbgrader's: python -m tests.benchmark_grading PATH/TO/nbgrader [LESSON]

nbgrader needs an environment of its own, since it changes JupyterLab. Its kernels use this one.
"""

import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import textwrap
import time
from contextlib import suppress
from pathlib import Path

import psutil

from tests.cells import LESSONS, ROOT
from tests.course.mutants import mutants_of
from tests.course.right_answers import RIGHT
from tests.teacher.grade.desk import edit
from tests.teacher.grade.handins import model, rows_of, solved, write

SHARE_WRONG, SHARE_SKIPPED = 0.2, 0.05


def for_nbgrader(notebook, lesson):
    """Each check becomes a one-point test, which raises if the check fails."""
    for cell in notebook["cells"]:
        source = "".join(cell["source"])
        is_test = source.startswith('check("')
        if is_test or cell["id"].startswith("answer-"):
            cell["metadata"]["nbgrader"] = {
                "schema_version": 3,
                "grade_id": cell["id"],
                "grade": is_test,
                "locked": is_test,
                "solution": not is_test,
                "task": False,
                **({"points": 1} if is_test else {}),
            }
        if source.startswith(("from snake_lessons", "import random")):
            cell["source"] = f"{source}\nfrom snake_lessons import proof\nproof.begin()"
    return {f"{lesson}/{lesson}.ipynb": notebook}


def class_of(size, lesson):
    choose = random.Random(0)
    wrong = {each.name: [source for _, source in mutants_of(each)] for each in LESSONS[lesson]}
    files = {}
    for number in range(size):
        answers = {}
        for name in wrong:
            luck = choose.random()
            right = [model(name), *(textwrap.dedent(each).strip() for each in RIGHT[name])]
            answer = choose.choice(wrong[name] if luck < SHARE_WRONG else right)
            answers[name] = None if luck > 1 - SHARE_SKIPPED else f"{answer}\n# {number}"
        for name, notebook in for_nbgrader(solved(lesson, **answers), lesson).items():
            files[f"submitted/student{number}/{name}"] = notebook
    return files


def measured(command, folder, cores):
    """Seconds, and the peak of the summed resident memory of all its processes, in MB."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(
        list(map(str, command)),
        cwd=folder,
        env=os.environ | {"JUPYTER_PATH": str(folder / "jupyter"), "PYTHONPATH": str(ROOT)},
        stdout=subprocess.DEVNULL,
        stderr=(folder / "log").open("w"),
        preexec_fn=lambda: os.sched_setaffinity(0, cores),
    )
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(each.memory_info().rss for each in family))
        time.sleep(0.05 if time.perf_counter() - start > 1 else 0.005)
    assert process.returncode == 0, (folder / "log").read_text(encoding="utf-8")[-2000:]
    return time.perf_counter() - start, peak / 2**20


def ours(folder, cores, *options, afresh=True):
    if afresh:
        shutil.rmtree(folder / "out", ignore_errors=True)
    command = [sys.executable, "-m", "snake_lessons.cli", "grade", "submitted", "--out", "out"]
    return measured([*command, *options], folder, cores)


def after_marking(folder, cores):
    """The time of a run after a change of marks alone, as a share of the first run's."""
    first, _ = ours(folder, cores)
    edit(folder / "out/review.csv", lambda rows: [row.update(points="0.5") for row in rows[::20]])
    return ours(folder, cores, afresh=False)[0] / first


def nbgraders(program, folder, lesson, core):
    """Seconds to mark, and to write the feedback. Also the points that it gave each student."""
    kernel = {
        "argv": [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"],
        "display_name": "Python 3",
        "language": "python",
    }
    os.environ["PATH"] = f"{Path(program).parent}{os.pathsep}{os.environ['PATH']}"  # for alembic
    write(folder, {"jupyter/kernels/python3/kernel.json": json.dumps(kernel)})
    write(folder / "source", for_nbgrader(solved(lesson), lesson))
    # It clears cells marked as solutions by itself, and then needs no markers in them.
    measured([program, "generate_assignment", lesson], folder, core)
    marking, _ = measured([program, "autograde", lesson], folder, core)
    feedback, _ = measured([program, "generate_feedback", lesson], folder, core)
    measured([program, "export", "--to", "grades.csv"], folder, core)
    points = {row["student_id"]: float(row["score"]) for row in rows_of(folder / "grades.csv")}
    return marking, feedback, points


def main(program, lesson="03_movement", size=100):
    every_core = os.sched_getaffinity(0)
    core = {max(every_core)}
    with tempfile.TemporaryDirectory() as scratch:
        small = write(Path(scratch, "small"), class_of(int(size), lesson))
        large = write(Path(scratch, "large"), class_of(int(size) * 10, lesson))
        marking, feedback, points = nbgraders(program, small, lesson, core)
        print(f"nbgrader: {marking:.1f} s to mark, and {feedback:.1f} s for feedback")
        for title, options in [("as on Windows", ["--no-fork", "--no-sandbox"]), ("fork", [])]:
            seconds, least = ours(small, core, "--workers", 1, *options)
            print(
                f"{title}: {seconds:.1f} s, {(marking + feedback) / seconds:.1f} times as fast, "
                f"or {marking / seconds:.1f} times as fast as nbgrader's marking alone"
            )
        totals = {r["student"]: float(r["total"]) for r in rows_of(small / "out/gradebook.csv")}
        higher = sum(totals[student] > points[student] for student in points)
        lower = sum(totals[student] < points[student] for student in points)
        print(f"totals above nbgrader's: {higher}, below: {lower}")
        long, more = ours(large, core, "--workers", 1)
        print(f"ten times as many: {long / 10 / seconds:.2f} of the time for each")
        print(f"and {more / least:.2f} times the peak memory")
        parallel, memory = ours(large, every_core)
        print(
            f"on {len(every_core)} cores: {long / parallel:.2f} times as fast, peak {memory:.0f} MB"
        )
        for students in (60, 600):
            folder = write(Path(scratch, str(students)), class_of(students, lesson))
            print(f"{students} students, after marking: {after_marking(folder, every_core):.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
