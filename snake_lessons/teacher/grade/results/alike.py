"""Answers that are the same but for names and comments, and code for tools that compare more.

Nothing here touches a mark, and no student is shown any of it.
"""

import ast
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from snake_lessons.engine.source import as_python, definitions_in, parse_cell
from snake_lessons.teacher.grade.cache import Cache, digest
from snake_lessons.teacher.grade.intake.platforms import Student
from snake_lessons.teacher.grade.messages import Work
from snake_lessons.teacher.grade.results import Record
from snake_lessons.teacher.sheets import sheet_bytes

SHEET, FOLDER = "similar.csv", "code"
FEWEST_ANSWERS = 4  # among fewer, nothing is rare
SHORTEST = 30  # nodes of syntax: shorter answers are alike by chance
RARE_COUNT, RARE_SHARE = 5, 0.05  # a group may be as large as either
COMMON_ONE_IN = 3  # an answer that more have is never rare, unless they are only a pair


class Alike(NamedTuple):
    students: tuple[Student, ...]
    exercises: list[str]


def are_alike(one: str, other: str, exercise: str) -> bool:
    """Whether two answers are the same but for names and comments, and too long for chance."""
    shapes = [_shapes({exercise: code})[exercise] for code in (one, other)]
    return shapes[0] is not None and shapes[0] == shapes[1]


def _shapes(answers: dict[str, str]) -> dict[str, str | None]:
    shapes: dict[str, str | None] = dict.fromkeys(answers)
    for exercise, code in answers.items():
        with suppress(RecursionError):
            shapes[exercise] = _shape(code, exercise)
    return shapes


def _shape(code: str, exercise: str) -> str | None:
    """A digest of an answer and its helpers that no renaming changes. None if it is short."""
    found = {name: e for cell in code.split("\f") for name, e in definitions_in(cell).items()}
    helpers, shape, size = set(found), [], 0
    waiting = [found.pop(exercise)] if exercise in found else []
    for definition in waiting:
        parts = list(_parts_of(definition))
        names = [part.text for part in parts if isinstance(part, _Name)]
        own = helpers | {part.text for part in parts if isinstance(part, _Name) and part.is_set}
        numbers = {name: number for number, name in enumerate(dict.fromkeys(names)) if name in own}
        shape += [numbers.get(p.text, p.text) if isinstance(p, _Name) else p for p in parts]
        size += sum(isinstance(part, type) for part in parts)
        waiting += [found.pop(name) for name in numbers if name in found]
    return digest(repr(shape)) if size >= SHORTEST else None


class _Name(NamedTuple):
    text: str
    is_set: bool


def _parts_of(node: Any) -> Iterator[Any]:
    """A tree as one flat run, without docstrings or annotations."""
    if isinstance(node, list):
        for each in node:
            yield from _parts_of(each)
        yield "]"
    elif not isinstance(node, ast.AST):
        yield repr(node)
    elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        yield type(node)
        for field, value in ast.iter_fields(node):
            if field in ("id", "arg", "name") and value:
                is_only_read = isinstance(getattr(node, "ctx", None), ast.Load)
                yield _Name(
                    value, not is_only_read and not isinstance(node, ast.keyword | ast.alias)
                )
            elif field not in ("annotation", "returns"):
                yield from _parts_of(value)


def rarely_alike(records: Sequence[Record], cache: Cache) -> list[Alike]:
    """Group the students who share a rare answer. Those who share the most come first."""
    by_exercise: dict[str, dict[str | None, list[Student]]] = defaultdict(lambda: defaultdict(list))
    for record in records:
        answers = {s.exercise: s.answer for s in record.scores if s.verdict and s.answer}
        for exercise, shape in cache.get(partial(_shapes, answers), "shapes", answers).items():
            by_exercise[exercise][shape].append(record.student)
    shared = defaultdict(list)
    for exercise, by_shape in by_exercise.items():
        count = sum(map(len, by_shape.values()))
        most = min(max(RARE_COUNT, RARE_SHARE * count), max(2, count / COMMON_ONE_IN))
        for shape, students in by_shape.items():
            if shape and 1 < len(students) <= most and count >= FEWEST_ANSWERS:
                shared[tuple(students)].append(exercise)
    groups = (Alike(*each) for each in shared.items())
    return sorted(groups, key=lambda each: (-len(each.exercises), len(each.students)))


def alike_sheet(groups: Sequence[Alike]) -> bytes:
    rows = [
        ["; ".join(map(str, students)), len(exercises), ", ".join(exercises)]
        for students, exercises in groups
    ]
    return sheet_bytes([["students", "answers_alike", "exercises"], *rows])


def code_of(work: Work) -> str:
    """The cells that the student changed or added, as valid Python."""
    cells = []
    for number, text in (each for each in work.code if each[0] not in work.given):
        as_comments = "".join(f"# {line}\n" for line in text.replace("\0", "").splitlines())
        python = as_python(text)[0] if parse_cell(text).body else as_comments
        cells.append(f"# %% cell {number}\n{python}")
    return "\n\n".join(cells)
