"""Small exercises that are not about Snake, with few cases and no generator."""

import ast
import inspect

from snake_lessons.engine.check import assess
from snake_lessons.engine.exercise import Case, Exercise
from tests.cells import EXERCISES, run_cell


def total(numbers):
    return sum(numbers)


def evens(numbers):
    return [number for number in numbers if number % 2 == 0]


def count_below(limit, numbers):
    return sum(number < limit for number in numbers)


def tally(words):
    return {word: words.count(word) for word in words}


def gap(one, other):
    return abs(one - other)


def exercise_from(model, arguments):
    names = inspect.signature(model).parameters
    return Exercise(
        model, [Case("A case", **dict(zip(names, each, strict=True))) for each in arguments]
    )


LISTS = [[], [4], [3, 8], [6, 1, 2], [2, 2, 7, 4], [9, 5, 10, 0, 3], [1, 12, 6, 6, 11, 8]]
WORDS = [[], ["a"], ["a", "b", "a"], ["to", "be", "or", "to"]]
TASKS = {
    "total": exercise_from(total, zip(LISTS)),
    "evens": exercise_from(evens, zip(LISTS)),
    "count_below": exercise_from(count_below, zip([1, 9, 8, 2, 3, 20, 7], LISTS, strict=True)),
    "tally": exercise_from(tally, zip(WORDS)),
    "gap": exercise_from(gap, [(5, 2), (2, 7), (3, 3), (-4, 9), (20, 1)]),
}


def verdict_for(source):
    """On the exercise that the source defines last."""
    namespace = run_cell(source)
    names = [getattr(node, "name", "") for node in ast.parse(namespace["In"][-1]).body]
    exercises = EXERCISES | TASKS
    return assess(exercises[[name for name in names if name in exercises][-1]], namespace)
