"""Lines that Python accepts, but that do not do what they seem to say."""

import ast
from collections.abc import Iterator
from typing import Any

from snake_lessons.checking.source import parse_cell, source_of
from snake_lessons.checking.values import same
from snake_lessons.mistakes.evidence import Evidence, mistake
from snake_lessons.mistakes.repairs import changed, line_repaired_by, one_line_moved


def _compared_each_time(node: Any) -> Iterator[ast.AST]:
    match node:
        case ast.BoolOp(values=[ast.Compare(comparators=[_]) as first, *rest]):
            bare = ast.Constant | ast.Name
            if any(isinstance(each, bare) for each in rest):
                whole = [
                    changed(first, comparators=[each]) if isinstance(each, bare) else each
                    for each in rest
                ]
                yield changed(node, values=[first, *whole])


@mistake("""
def is_blocked(board, position):
    x, y = position
    return not (board[y][x] == EMPTY or FOOD)
""")
def half_a_comparison(evidence: Evidence) -> str | None:
    if where := line_repaired_by(evidence, _compared_each_time, everywhere=True):
        return (
            'Each side of `or` and `and` must be a whole question. In `pet == "cat" or "dog"`, '
            f'the second side is just `"dog"`, which always counts as yes. Look at {where}.'
        )
    return None


def _assignment(node: Any) -> Iterator[ast.AST]:
    match node:
        case ast.Expr(ast.Compare(ast.Name() | ast.Subscript() as left, [ast.Eq()], [right])):
            yield ast.copy_location(ast.Assign([changed(left, ctx=ast.Store())], right), node)


@mistake("""
def place_snake(board, cells):
    for number, (x, y) in enumerate(cells, HEAD):
        board[y][x] == number
""")
def compares_instead_of_setting(evidence: Evidence) -> str | None:
    if where := line_repaired_by(evidence, _assignment, everywhere=True):
        return (
            f"`==` only asks a question. It takes a single `=` to store a value. Look at {where}."
        )
    return None


@mistake("""
def renumber(board):
    for row in board:
        for cell in row:
            if HEAD <= cell < FOOD:
                cell += 1
""")
def changes_the_loop_variable(evidence: Evidence) -> str | None:
    trial = evidence.failure.trial
    if not trial or same(trial.before, trial.expected.after):
        return None
    if not same(trial.before, trial.got.after):
        return None
    nodes = list(ast.walk(parse_cell(source_of(evidence.answer) or "")))
    stored = [node for node in nodes if isinstance(getattr(node, "ctx", None), ast.Store)]
    if any(isinstance(node, ast.Subscript) for node in stored):
        return None
    names = [node.id for node in stored if isinstance(node, ast.Name)]
    for loop in nodes:
        match loop:
            case ast.For(target=ast.Name(id=name)) if names.count(name) > 1:
                return (
                    f"Your loop changes the variable `{name}`, and that changes nothing in the "
                    "list. To change an item, write to its place in the list, using an index."
                )
    return None


@mistake("""
def grow_snake(board, direction):
    x, y = next_position(find_cell(board, HEAD), direction)
    if is_blocked(board, (x, y)):
        return "crashed"
    board[y][x] = HEAD
    renumber(board)
    return "ate"
""")
def wrong_order(evidence: Evidence) -> str | None:
    if line_repaired_by(evidence, one_line_moved):
        return (
            "All the right steps are there, but one of them comes too early or too late. "
            "Follow your lines in order, and ask what has already changed when each one runs."
        )
    return None


def _no_seed(node: Any) -> Iterator[ast.AST]:
    match node:
        case ast.Expr(ast.Call(ast.Attribute(attr="seed") | ast.Name("seed"))):
            yield ast.copy_location(ast.Pass(), node)


@mistake("""
def food_worth():
    random.seed(1)
    return random.randint(1, 10)
""")
def reseeds(evidence: Evidence) -> str | None:
    if where := line_repaired_by(evidence, _no_seed):
        return f"After the same seed, `random` gives the same numbers every time. Look at {where}."
    return None
