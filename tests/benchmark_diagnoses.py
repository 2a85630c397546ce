"""How often a wrong answer is explained: python -m tests.benchmark_diagnoses [PATH ...]

A file is a list of answers to the course's exercises, in the form of tests/data/wrong_answers.json.
A folder holds tasks from the Refactory data set: see docs/performance.md.
"""

import ast
import json
import sys
import time
import warnings
from pathlib import Path
from statistics import quantiles

from snake_lessons.checking.source import remember_source
from snake_lessons.mistakes import assess
from tests.cells import EXERCISES, ROOT, run_cell
from tests.mistakes.tasks import exercise_from

WRONG_ANSWERS = ROOT / "tests/data/wrong_answers.json"


def timed(exercise, namespace):
    start = time.perf_counter()
    return assess(exercise, namespace), time.perf_counter() - start


def course_verdicts(answers):
    for answer in answers:
        if not answer["right"]:
            yield timed(EXERCISES[answer["exercise"]], run_cell(answer["source"]))


def task_verdicts(task):
    """The exercise is made of the teacher's solution and tests, and knows nothing else."""
    model = run_cell(task["given"] + task["reference"], {})[task["function"]]
    exercise = exercise_from(model, map(ast.literal_eval, task["cases"]))
    for name, source in task["wrong"].items():
        namespace = {}
        exec(task["given"], namespace)
        exec(remember_source(f"/attempts/{name}.py", source), namespace)
        yield timed(exercise, namespace)


def rates(verdicts):
    """Of those that fail. A line is known from a diagnosis, or from an error's traceback."""
    failed = [each for each in verdicts if each.status == "failed"]
    named = [each for each in failed if each.mistake]
    placed = [v for v in failed if v.mistake or v.diagnosis or (v.fault and v.fault.lines)]
    return {"cause": len(named) / len(failed), "cause or line": len(placed) / len(failed)}


def report(title, results):
    verdicts, seconds = zip(*(each for each in results if each[0].status == "failed"), strict=True)
    shares = ", ".join(f"{name} {share:.0%}" for name, share in rates(verdicts).items())
    slow = quantiles(seconds, n=20)[-1]
    print(f"{title}: {len(verdicts)} fail; {shares}; 95th percentile {slow:.2f} of 1 s")


if __name__ == "__main__":
    warnings.simplefilter("ignore", SyntaxWarning)
    for path in [WRONG_ANSWERS, *map(Path, sys.argv[1:])]:
        if path.is_dir():
            tasks = [json.loads(file.read_bytes()) for file in sorted(path.glob("*.json"))]
            report(path.name, (result for task in tasks for result in task_verdicts(task)))
        else:
            report(path.name, course_verdicts(json.loads(path.read_bytes())))
