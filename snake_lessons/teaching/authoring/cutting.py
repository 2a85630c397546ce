"""Decides which statements of a teacher's own notebook students get."""

import ast
from collections.abc import Callable, Collection, Iterable, Iterator

from snake_lessons.checking.cells import Definition, first_line, names_set_by, parse_cell
from snake_lessons.checking.source import global_names
from snake_lessons.teaching.authoring.markers import AUTHOR
from snake_lessons.teaching.authoring.source import SourceCell, compiled
from snake_lessons.teaching.authoring.tasks import Task
from snake_lessons.workspace.errors import UserError

_OPTIONS = ("solution", "examples", "hidden", "hints")  # which may be given without their names


def names_used_by(node: ast.stmt | ast.expr) -> set[str]:
    statement = node if isinstance(node, ast.stmt) else ast.copy_location(ast.Expr(node), node)
    try:
        return set(global_names(compiled(statement)))
    except SyntaxError:  # in a cell that fails on purpose
        return set()


def _sets(statement: ast.stmt) -> set[str]:
    return set(names_set_by(statement))


def _imports_the_author(statement: ast.stmt) -> bool:
    match statement:
        case ast.ImportFrom(module, aliases):
            return module == AUTHOR or AUTHOR in [f"{module}.{each.name}" for each in aliases]
        case ast.Import(aliases):
            return AUTHOR in [each.name for each in aliases]
    return False


def _only_fetches(statement: ast.stmt) -> bool:
    match statement:
        case ast.Import() | ast.ImportFrom() | ast.Assign(value=ast.Call(ast.Name("bring"))):
            return True
    return False


def checked_by(statement: ast.stmt) -> str | None:
    match statement:
        case ast.Expr(ast.Call(ast.Name("check"), [ast.Constant(str(name)) | ast.Name(name)])):
            return name
    return None


def _reached(names: Iterable[str], leads_to: Callable[[str], set[str]]) -> set[str]:
    reached, waiting = set[str](), set(names)
    while waiting:
        reached.add(name := waiting.pop())
        waiting |= leads_to(name) - reached
    return reached


class Cutter:
    """Students get no cell that calls `exercise`, and nothing that only such a cell needs."""

    def __init__(self, cells: list[SourceCell], tasks: list[tuple[int, Task]]) -> None:
        self._names = {task.solution.__name__ for _, task in tasks}
        self._teachers_cells = {number for number, _ in tasks}
        self._cells = {cell.number: cell for cell in cells if cell.is_code}
        self._statements = [
            (cell, statement)
            for cell in self._cells.values()
            for statement in parse_cell(cell.cell.source).body
        ]
        self._calls = {task.solution.__name__: self._options_of(n, task) for n, task in tasks}
        self._secret = self._variables_behind_hidden_cases()
        self._backstage = self._names_for_the_teacher_alone()

    def solved(self, cell: SourceCell) -> str:
        """As a student would have it who wrote the solutions, with any helpers of theirs."""
        needed = self._behind_the_solutions()
        kept = [
            each
            for each in parse_cell(cell.answer).body
            if self._is_given(cell, each) or (_sets(each) & needed and isinstance(each, Definition))
        ]
        return "\n".join(map(ast.unparse, kept))

    def cut(self, cell: SourceCell, text: str) -> str:
        """What students get of its starter. Comments go too, since one may tell."""
        statements, lines = parse_cell(text).body, text.split("\n")
        kept = [each for each in statements if self._is_given(cell, each)]
        gone = [each for each in statements if each not in kept]
        if cell.number in self._teachers_cells or not all(map(_imports_the_author, gone)):
            return "\n".join(_text_of(each, lines, statements) for each in kept)
        for each in reversed(gone):
            place = slice(each.lineno - 1, each.end_lineno)
            lines[place] = [ast.unparse(other) for other in kept if other.lineno == each.lineno]
        return "\n".join(lines).strip("\n") if gone else text

    def cut_elsewhere(self) -> dict[int, set[str]]:
        """The other cells that lose something, and the names for whose sake."""
        found: dict[int, set[str]] = {}
        for cell, each in self._statements:
            names = (_sets(each) | names_used_by(each)) & (self._secret | self._backstage)
            if names and not self._is_teachers(cell) and not self._is_given(cell, each):
                found.setdefault(cell.number, set()).update(names)
        return found

    def judge_of(self, name: str) -> str:
        """A program that sets `judge`. It goes to students, so it must hold no secret."""
        if (judge := self._calls[name].get("judge")) is None:
            raise UserError("judge_not_named", name=name)
        needed = _reached(names_used_by(judge), self._needed_to_make)
        parts = [
            (cell, each)
            for cell, each in self._statements
            if _sets(each) & needed and not _imports_the_author(each)
        ]
        for cell, each in parts:
            in_a_starter = ast.dump(each) in map(ast.dump, parse_cell(cell.starter).body)
            if not in_a_starter or _sets(each) & self._secret or "exercise" in names_used_by(each):
                raise UserError("judge_uses_a_secret", name=name, secret=min(_sets(each) & needed))
        lines = ["from __future__ import annotations", *(ast.unparse(each) for _, each in parts)]
        return "\n".join([*lines, f"judge = {ast.unparse(judge)}"])

    def _is_teachers(self, cell: SourceCell) -> bool:
        return cell.number in self._teachers_cells or cell.is_solution_only

    def _is_given(self, cell: SourceCell, statement: ast.stmt) -> bool:
        if cell.is_solution_only or _imports_the_author(statement):
            return False
        if _only_fetches(statement) or checked_by(statement) or _sets(statement) & self._names:
            return isinstance(statement, Definition) or "exercise" not in names_used_by(statement)
        if cell.number in self._teachers_cells:
            is_private = isinstance(statement, Definition) and not cell.has_markers
            return bool(_sets(statement) & self._behind_the_solutions()) and not is_private
        is_secret = (_sets(statement) | names_used_by(statement)) & self._secret
        return not is_secret and not _sets(statement) & self._backstage

    def _options_of(self, number: int, task: Task) -> dict[str | None, ast.expr]:
        """The expressions in the call that made it: the widest on its line."""
        for node in ast.walk(parse_cell(self._cells[number].cell.source)):
            is_there = isinstance(node, ast.Call) and node.lineno <= task.place[1]
            if isinstance(node, ast.Call) and is_there and task.place[1] <= (node.end_lineno or 0):
                named = {each.arg: each.value for each in node.keywords}
                return dict(zip(_OPTIONS, node.args, strict=False)) | named
        return {}

    def _needed_to_make(self, name: str) -> set[str]:
        makers = (each for _, each in self._statements if name in _sets(each))
        return {used for each in makers if not _only_fetches(each) for used in names_used_by(each)}

    def _behind_the_solutions(self) -> set[str]:
        return _reached(self._names, self._needed_to_make)

    def _made_by(self, is_wanted: Callable[[SourceCell, ast.stmt], bool]) -> set[str]:
        makers = (each for cell, each in self._statements if is_wanted(cell, each))
        return {name for each in makers if not _only_fetches(each) for name in _sets(each)}

    def _used_by(self, options: Collection[str | None]) -> Iterator[str]:
        for call in self._calls.values():
            yield from (name for key in call if key in options for name in names_used_by(call[key]))

    def _variables_behind_hidden_cases(self) -> set[str]:
        """Those of other cells. Whatever so much as mentions one is left out."""
        variables = self._made_by(lambda _, each: not isinstance(each, Definition))
        variables -= self._behind_the_solutions()

        def leads_to(name: str) -> set[str]:
            fillers = (each for _, each in self._statements if _fills(each, name))
            more = {used for each in fillers for used in names_used_by(each) - _sets(each)}
            return self._needed_to_make(name) | more

        # A name that the teacher's cell sets afresh has nothing to do with an earlier one.
        afresh = self._made_by(
            lambda cell, each: self._is_teachers(cell) and not _sets(each) & names_used_by(each)
        )
        return _reached(self._used_by(["hidden", None]), leads_to) & variables - afresh

    def _names_for_the_teacher_alone(self) -> set[str]:
        options = ["hidden", "generate", "judge", None]
        backstage = _reached(self._used_by(options), self._needed_to_make)
        backstage &= self._made_by(lambda cell, _: not self._is_teachers(cell))
        wanted = {
            name
            for cell, each in self._statements
            if not self._is_teachers(cell) and not _sets(each) & backstage
            if not names_used_by(each) & self._secret
            for name in names_used_by(each)
        }
        return backstage - _reached(wanted, self._needed_to_make) - self._behind_the_solutions()


def _fills(statement: ast.stmt, name: str) -> bool:
    """As `cases.append(...)` or `cases[0] = ...` does."""
    parts = (
        node for node in ast.walk(statement) if isinstance(node, ast.Attribute | ast.Subscript)
    )
    is_touched = any(getattr(part.value, "id", "") == name for part in parts)
    return is_touched and not isinstance(statement, Definition)


def _text_of(statement: ast.stmt, lines: list[str], all_of_them: list[ast.stmt]) -> str:
    """A definition as it was typed. Any other line might end in a comment, or hold two."""
    if not isinstance(statement, Definition):
        return ast.get_source_segment("\n".join(lines), statement) or ast.unparse(statement)
    text = "\n".join(lines[first_line(statement) - 1 : statement.end_lineno])
    return text if statement is all_of_them[-1] else f"{text}\n"
