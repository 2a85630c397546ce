"""Runs code as a notebook cell would, so that its source can be read back."""

import inspect
import itertools
import random
import textwrap
from collections import deque
from collections.abc import Callable
from pathlib import Path

import snake_lessons
from snake_lessons import reference
from snake_lessons.board import parse_board
from snake_lessons.course import SNAKE
from snake_lessons.engine.check import assess
from snake_lessons.engine.source import remember_source
from snake_lessons.notebook.screen import Screen
from snake_lessons.notebook.session import Session

ROOT = Path(__file__).parents[1]
EXERCISES = {name: SNAKE[name] for name in SNAKE}
LESSONS = {lesson: [SNAKE[name] for name in names] for lesson, names in SNAKE.lessons.items()}
_numbers = itertools.count()


def open_notebook(folder, catalogue=SNAKE):
    """As when a new kernel starts there."""
    Session.current = Session(catalogue, folder, Screen())
    return Session.current


def run_cell(source, namespace=None):
    if namespace is None:
        namespace = {name: getattr(snake_lessons, name) for name in snake_lessons.__all__}
        namespace |= {name: exercise.model for name, exercise in EXERCISES.items()}
        namespace |= {
            "Link": reference.Link,
            "deque": deque,
            "parse_board": parse_board,
            "Callable": Callable,
            "random": random,
            "__name__": "__main__",
        }
    source, name = textwrap.dedent(source).strip("\n") + "\n", f"/cell/{next(_numbers)}.py"
    namespace.setdefault("In", []).append(source)
    exec(remember_source(name, source), namespace)
    return namespace


def verdict_on(name, source):
    return assess(EXERCISES[name], run_cell(source))


def solution_with(name, *replacements):
    """The solution's source, with each old text replaced by the new one that follows it."""
    source = inspect.getsource(EXERCISES[name].model)
    for old, new in zip(replacements[::2], replacements[1::2], strict=True):
        assert old in source
        source = source.replace(old, new)
    return source
