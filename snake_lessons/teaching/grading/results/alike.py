"""Answers that are the same but for names and comments, and code for tools that compare more.

Nothing here touches a mark, and no student is shown any of it.
"""

import ast
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from snake_lessons.checking.cells import Definition, as_python, parse_cell
from snake_lessons.teaching.grading.intake.platforms import Student
from snake_lessons.teaching.grading.results.scores import Record
from snake_lessons.teaching.grading.results.sheets import sheet_bytes

SHEET, FOLDER = "similar.csv", "code"
FEWEST_ANSWERS = 4  # among fewer, nothing is rare
SHORTEST = 30  # nodes of syntax: shorter answers are alike by chance
RARE_COUNT, RARE_SHARE = 5, 0.05  # a group may be as large as either


class Alike(NamedTuple):
    students: tuple[Student, ...]
    exercises: list[str]


def _shape(code: str, exercise: str) -> str | None:
    """The answer and its helpers, without docstrings or annotations, and with names numbered."""
    # Not from `parse_cell`, whose trees are shared.
    cells = [as_python(cell)[1] for cell in code.split("\f") if parse_cell(cell).body]
    found = {
        each.name: each for cell in cells for each in cell.body if isinstance(each, Definition)
    }
    definitions = [found.pop(exercise)] if exercise in found else []
    for definition in definitions:
        used = [node.id for node in ast.walk(definition) if isinstance(node, ast.Name)]
        definitions += [found.pop(name) for name in dict.fromkeys(used) if name in found]
    for definition in definitions:
        _Anonymous(definition, [each.name for each in definitions]).visit(definition)
    whole = ast.Module(list(definitions), [])
    return ast.dump(whole) if sum(1 for _ in ast.walk(whole)) >= SHORTEST else None


class _Anonymous(ast.NodeTransformer):
    """Numbers a function's own variables, and the student's helpers, as they first appear."""

    def __init__(self, definition: ast.AST, helpers: list[str]) -> None:
        nodes = list(ast.walk(definition))
        own = [node.arg for node in nodes if isinstance(node, ast.arg)]
        own += [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
        own += [node.name for node in nodes if isinstance(node, Definition)]
        self._own, self._numbers = {*own, *helpers}, dict[str, int]()

    def generic_visit(self, node: ast.AST) -> ast.AST:
        fields = vars(node)
        for field in fields.keys() & {"id", "arg", "name"}:
            if fields[field] in self._own:
                fields[field] = self._numbers.setdefault(fields[field], len(self._numbers))
        fields.update(dict.fromkeys(fields.keys() & {"annotation", "returns"}))
        return super().generic_visit(node)

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if isinstance(node.value, ast.Constant) else self.generic_visit(node)


def rarely_alike(records: Sequence[Record]) -> list[Alike]:
    """Those who share the most answers come first."""
    by_exercise: dict[str, dict[str | None, list[Student]]] = defaultdict(lambda: defaultdict(list))
    for record in records:
        for score in (score for score in record.scores if score.verdict and score.answer):
            try:
                shape = _shape(score.answer, score.exercise)
            except RecursionError:
                shape = None
            by_exercise[score.exercise][shape].append(record.student)
    shared = defaultdict(list)
    for exercise, by_shape in by_exercise.items():
        answers = sum(map(len, by_shape.values()))
        most = min(max(RARE_COUNT, RARE_SHARE * answers), max(2, answers / 3))
        for shape, students in by_shape.items():
            if shape and 1 < len(students) <= most and answers >= FEWEST_ANSWERS:
                shared[tuple(students)].append(exercise)
    groups = (Alike(*each) for each in shared.items())
    return sorted(groups, key=lambda each: (-len(each.exercises), len(each.students)))


def alike_sheet(groups: Sequence[Alike]) -> bytes:
    rows = [
        ["; ".join(map(str, students)), len(exercises), ", ".join(exercises)]
        for students, exercises in groups
    ]
    return sheet_bytes([["students", "answers_alike", "exercises"], *rows])


def code_of(record: Record) -> Iterator[tuple[str, bytes]]:
    """For each lesson, the cells that the student changed or added, as valid Python."""
    for work in (file.work for file in record.files if file.work and file.fate == "graded"):
        cells = []
        for number, text in (each for each in work.code if each[0] not in work.given):
            as_comments = "".join(f"# {line}\n" for line in text.replace("\0", "").splitlines())
            python = as_python(text)[0] if parse_cell(text).body else as_comments
            cells.append(f"# %% cell {number}\n{python}")
        if cells:
            yield f"{work.lesson}.py", "\n\n".join(cells).encode(errors="replace")
