"""Runs code as a notebook cell would, so that its source can be read back."""

import itertools
import linecache
import random
import textwrap
from pathlib import Path

import snake_lessons
from snake_lessons.checking.runner import judge_answer
from snake_lessons.exercises import EXERCISES

ROOT = Path(__file__).parents[1]
_numbers = itertools.count()


def run_cell(source, namespace=None):
    if namespace is None:
        namespace = {name: getattr(snake_lessons, name) for name in snake_lessons.__all__}
        namespace |= {name: exercise.model for name, exercise in EXERCISES.items()}
        namespace |= {"random": random, "__name__": "__main__"}
    source, name = textwrap.dedent(source).strip("\n") + "\n", f"/cell/{next(_numbers)}.py"
    linecache.cache[name] = (len(source), None, source.splitlines(True), name)
    exec(compile(source, name, "exec", dont_inherit=True), namespace)
    return namespace


def verdict_on(name, source):
    return judge_answer(EXERCISES[name], run_cell(source))
