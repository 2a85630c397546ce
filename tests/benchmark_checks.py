"""How long check() takes, against its one-second budget: python -m tests.benchmark_checks"""

import tempfile
import time
import warnings
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from statistics import median, quantiles

from snake_lessons.notebook.session import Session
from tests.cells import EXERCISES, open_notebook, run_cell, solution_with
from tests.course.mutants import mutants_of


def timed_check(name, source):
    namespace = run_cell(source)
    verdicts = []
    Session.current.on_verdict = verdicts.append
    start = time.perf_counter()
    with redirect_stdout(StringIO()):
        run_cell(f"check({name!r})", namespace)
    return time.perf_counter() - start, name, verdicts[0]


def report(title, timings):
    slowest, name, _ = max(timings, key=lambda each: each[0])
    typical = median(seconds for seconds, *_ in timings)
    slow = quantiles((seconds for seconds, *_ in timings), n=20, method="inclusive")[-1]
    print(
        f"{len(timings)} {title}: median {typical:.3f}, 95th percentile {slow:.2f}, "
        f"slowest {slowest:.2f} ({name}) of 1 s"
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore", SyntaxWarning)
    open_notebook(Path(tempfile.mkdtemp()))
    report("solutions", [timed_check(name, solution_with(name)) for name in EXERCISES])
    timings = [
        timed_check(name, source)
        for name, exercise in EXERCISES.items()
        for _, source in mutants_of(exercise)
    ]
    failed = [each for each in timings if each[2].status == "failed"]
    report("mutants that fail", failed)
    report("of them loop for ever", [each for each in failed if each[2].kind == "did_not_finish"])
