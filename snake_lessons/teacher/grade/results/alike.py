"""Finds answers that may be copied: the same but for names and comments, and rare in the class.

An answer's *shape* is a checksum of its syntax tree, with its variables numbered in place of their
names. Nothing here changes a mark, and no student is shown any of it.
"""

import ast
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from snake_lessons.engine.source import as_python, definitions_in, parse_cell
from snake_lessons.teacher.grade import Cache, digest
from snake_lessons.teacher.grade.intake.platforms import Student
from snake_lessons.teacher.grade.protocol import Work
from snake_lessons.teacher.grade.results import StudentResult
from snake_lessons.teacher.sheets import sheet_bytes

SHEET, FOLDER = "similar.csv", "code"
FEWEST_ANSWERS = 4  # among fewer, nothing is rare
SHORTEST = 30  # nodes of a syntax tree. Shorter answers are alike by chance
# An answer is rare if at most 5 students, or 5% of them, share it. In a small class they must also
# be at most one in 3, or only a pair.
RARE_COUNT, RARE_SHARE, COMMON_ONE_IN = 5, 0.05, 3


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
    """Return the shape of an answer and the helpers that it uses, or None if they are short."""
    unvisited = {name: d for cell in code.split("\f") for name, d in definitions_in(cell).items()}
    functions = set(unvisited)
    shape, size = [], 0
    to_visit = [unvisited.pop(exercise)] if exercise in unvisited else []
    for definition in to_visit:  # the list grows as helpers are met
        parts = list(_parts_of(definition))
        names = [part for part in parts if isinstance(part, _Name)]
        renamable = functions | {name.text for name in names if name.is_set}
        in_order = dict.fromkeys(name.text for name in names)
        numbers = {text: number for number, text in enumerate(in_order) if text in renamable}
        shape += [numbers.get(p.text, p.text) if isinstance(p, _Name) else p for p in parts]
        size += sum(isinstance(part, type) for part in parts)
        to_visit += [unvisited.pop(name) for name in numbers if name in unvisited]
    return digest(repr(shape)) if size >= SHORTEST else None


class _Name(NamedTuple):
    text: str
    is_set: bool


def _parts_of(node: Any) -> Iterator[Any]:
    """Flatten a syntax tree into node types, names and values, less docstrings and annotations."""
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
                is_foreign = isinstance(node, ast.keyword | ast.alias)  # as in end="" or import x
                yield _Name(value, is_set=not is_only_read and not is_foreign)
            elif field not in ("annotation", "returns"):
                yield from _parts_of(value)


def rarely_alike(records: Sequence[StudentResult], cache: Cache) -> list[Alike]:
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
    for number, text in work.code:
        if number not in work.given:
            as_comments = "".join(f"# {line}\n" for line in text.replace("\0", "").splitlines())
            python = as_python(text)[0] if parse_cell(text).body else as_comments
            cells.append(f"# %% cell {number}\n{python}")
    return "\n\n".join(cells)
