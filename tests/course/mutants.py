"""Breaks each solution in every small way: python -m tests.course.mutants prints the score."""

import ast
import inspect
import io
import random
from collections import Counter
from contextlib import redirect_stdout
from functools import partial
from os.path import commonprefix

from snake_lessons.engine.calls import guarded
from snake_lessons.engine.exercise import Case, call
from snake_lessons.engine.repair.program import Program
from snake_lessons.engine.runner import judge_answer
from snake_lessons.snake.offscreen import RecordingCanvas
from snake_lessons.snake.race import Track
from snake_lessons.teacher.release.remarks import mutations
from tests.cells import EXERCISES, run_cell
from tests.snake.test_race import flown

FAMILIES = [
    ["EMPTY", "WALL", "HEAD", "FOOD"],
    ["x", "y"],
    ["width", "height"],
    ["ahead_x", "ahead_y"],
    ["tail_x", "tail_y"],
    ["current", "wanted"],
]


def mutants_of(exercise):
    """Each mutant's source, under a name that says what changed."""
    [function] = ast.parse(inspect.getsource(exercise.model)).body
    for node in ast.walk(function):
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            node.body, node.returns = node.body[bool(ast.get_docstring(node)) :], None
        elif isinstance(node, ast.arg):
            node.annotation = None
    original = ast.unparse(function).splitlines()
    program = Program(ast.Module([function], []))
    for swap in ({node: new} for node in ast.walk(function) for new in mutations(node, FAMILIES)):
        source = ast.unparse(program.edited(swap))
        old, new = next(
            pair for pair in zip(original, source.splitlines(), strict=False) if pair[0] != pair[1]
        )
        new = f"without {old.strip()}" if new.strip() == "pass" else new.strip()
        if len(new) > 75:  # only the part of a long line that leads up to the change
            end = len(commonprefix([old.strip(), new])) + 8  # noqa: RUF071
            new = f"... {new[max(0, end - 40) : end]}"
        yield f"{exercise.name}: {new}", source


class TimedCanvas(RecordingCanvas):
    def sleep(self, time):
        super().sleep(time)
        self.frames.append(time)


def with_a_timed_canvas(case):
    swap = {"canvas": TimedCanvas} if "canvas" in case.arguments else {}
    return Case(case.title, **case.arguments | swap) if swap else case


def behaviour(function, case):
    random.seed(1)
    with redirect_stdout(io.StringIO()):
        outcome = call(function, with_a_timed_canvas(case))
    drawn = [vars(each) for each in outcome.after.values() if isinstance(each, RecordingCanvas)]
    after = [each for each in outcome.after.values() if not isinstance(each, RecordingCanvas)]
    return repr((outcome.result, after, drawn))


def behaves_differently(exercise, mutant):
    """Compared exactly, with no judge, and on ten times the cases that the check uses."""
    if exercise.name == "pilot":
        tracks = [Track(seed) for seed in range(20)]
        return any(
            flown(mutant, each).moves != flown(exercise.model, each).moves for each in tracks
        )
    for case in (case for seed in range(19) for case in exercise.cases_for(seed)):
        outcome = guarded(partial(behaviour, mutant, case))
        if case.may_stop:  # then all that counts is whether it stops
            if bool(outcome.fault) != bool(guarded(partial(behaviour, exercise.model, case)).fault):
                return True
        elif outcome.fault or outcome.result != behaviour(exercise.model, case):
            return True
    return False


def fates():
    """Each mutant's name, with "rejected", "same" or "different"."""
    for exercise in EXERCISES.values():
        for name, source in mutants_of(exercise):
            namespace = run_cell(source)
            if judge_answer(exercise, namespace).status != "passed":
                yield name, "rejected"
            else:
                different = behaves_differently(exercise, namespace[exercise.name])
                yield name, "different" if different else "same"


if __name__ == "__main__":
    results = list(fates())
    print(*(f"{fate}: {name}" for name, fate in results if fate != "rejected"), sep="\n")
    print(Counter(fate for _, fate in results))
