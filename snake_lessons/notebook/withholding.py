"""What `solutions = false` keeps from students: the kit's answers, unless a lesson shows one."""

import ast
import inspect
from collections.abc import Iterator

from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.engine.cells import parse_cell
from snake_lessons.notebook.course import Course, given_cells


def withheld_in(course: Course) -> set[str]:
    """The exercises whose solutions may not be shown."""
    if course.solutions:
        return set()
    shown = {name for lesson in course.lessons for name in _shown_by(lesson, course)}
    return {*course.catalogue} - shown


def is_the_kits_answer(thing: object, catalogue: Catalogue) -> bool:
    """Is this one of the kit's solutions, or a part of one, such as a method?"""
    home = inspect.getmodule(inspect.unwrap(thing) if callable(thing) else thing)
    return home is not None and home is catalogue.base.models


def _shown_by(lesson: str, course: Course) -> Iterator[str]:
    """The functions from other lessons that a lesson lists or replays, as for a student to copy."""
    code = (cell.source for cell in given_cells(course.catalogue, lesson) if cell.kind == "code")
    for node in (node for text in code for node in ast.walk(parse_cell(text))):
        match node:
            case ast.Call(ast.Name("show" | "replay"), arguments):
                names = (each.id for each in arguments if isinstance(each, ast.Name))
                yield from (name for name in names if name not in course.catalogue.lessons[lesson])
