"""Makes a code cell's text for students: without its private statements, and with its starters."""

import ast
import copy
import re
from collections.abc import Collection

from snake_lessons.engine.cells import (
    Definition,
    as_python,
    definitions_in,
    names_set_by,
    parse_cell,
    text_of,
)
from snake_lessons.notebook.errors import UserError
from snake_lessons.teacher.release.markers import placeholder_for
from snake_lessons.teacher.release.source import SourceCell
from snake_lessons.teacher.release.steps import Step


def cut(text: str, steps: list[Step], gone: Collection[Step]) -> str:
    """Take the steps that are `gone` out of a cell's starter or answer."""
    if not (going := [step for step in steps if step in gone]):
        return text
    fates = {ast.dump(step.statement): step in gone for step in steps}
    names = {name for step in going for name in step.sets}
    statements = parse_cell(text).body
    # A statement with markers in it is not as it ran, and so is known by what it sets.
    kept = [s for s in statements if not fates.get(ast.dump(s), names & {*names_set_by(s)})]
    if all(step.imports_the_author for step in going):
        lines = text.split("\n")
        for each in reversed([each for each in statements if each not in kept]):
            place = slice(each.lineno - 1, each.end_lineno)
            lines[place] = [ast.unparse(other) for other in kept if other.lineno == each.lineno]
        return "\n".join(lines).strip("\n")
    # The comments go too, since one may tell. So do the magics, which are read as `pass`.
    kept = [each for each in kept if not isinstance(each, ast.Pass)]
    return "\n".join(_without_a_comment(each, as_python(text)[0]) for each in kept).rstrip()


def _without_a_comment(statement: ast.stmt, python: str) -> str:
    """A statement's text. Only a definition keeps its lines: another's may end in a comment."""
    if not isinstance(statement, Definition):
        return ast.get_source_segment(python, statement) or ast.unparse(statement)
    return text_of(statement, python) + "\n"


def with_first_lines(cell: SourceCell, names: list[str]) -> str:
    """A cell's starter, with the first line of each definition that is all between the markers."""
    if not cell.has_markers:
        return cell.starter
    try:
        as_python(cell.starter)
    except SyntaxError as error:
        raise UserError("starter_is_not_python", error=error.msg) from error
    placeholder, whole = placeholder_for("code"), definitions_in(cell.answer)
    missing = [name for name in names if name not in definitions_in(cell.starter)]
    if not (stubs := ["\n    ".join([_first_line(whole[name]), *placeholder]) for name in missing]):
        return cell.starter
    before, *after = re.split("(?m)^" + re.escape("\n".join(placeholder)), cell.starter)
    return "".join([before, "\n\n\n".join(stubs), *after]).rstrip()


def _first_line(definition: Definition) -> str:
    bare = copy.copy(definition)
    bare.decorator_list, bare.body = [], [ast.Pass()]
    return ast.unparse(bare).partition("\n")[0]
