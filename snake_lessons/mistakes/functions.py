"""Mistakes about how Python's functions, lists and numbers work."""

import ast
import inspect
import re
from collections.abc import Iterator
from typing import Any

from snake_lessons.checking.characters import explain, intended, lookalikes_in
from snake_lessons.checking.judges import by_changes
from snake_lessons.checking.source import globals_used, source_of, syntax_tree
from snake_lessons.checking.values import same
from snake_lessons.mistakes.evidence import Evidence, mistake
from snake_lessons.mistakes.repairs import changed, line_repaired_by


@mistake("""
def make_board(width, height):
    return [[EMPTY] * width] * height
""")
def shared_rows(evidence: Evidence) -> str | None:
    if not evidence.failure.trial:
        return None
    result = evidence.case.apply(evidence.answer, evidence.case.fresh_arguments())
    parts = (
        [id(part) for part in result if isinstance(part, list | dict)]
        if type(result) is list
        else []
    )
    if len(set(parts)) == len(parts):
        return None
    if isinstance(result[0], dict):
        return (
            "Your list holds the very same dictionary several times, so changing one block "
            "changes them all. Each block needs a dictionary of its own."
        )
    return (
        "Your board holds the very same row several times, so one write shows in every row. "
        "Multiplying a list, or appending one row again, does not copy it."
    )


@mistake("""
def renumber(board):
    board = [[cell + 1 if HEAD <= cell < FOOD else cell for cell in row] for row in board]
""")
def not_in_place(evidence: Evidence) -> str | None:
    trial = evidence.failure.trial
    for name, before in evidence.case.arguments.items():
        if not trial or not isinstance(before, list):
            continue
        expected = trial.expected.after[name]
        if same(before, expected) or not same(before, trial.got.after[name]):
            continue
        moment = evidence.last_moment()
        variables = moment.variables if moment else {}
        rebound = isinstance(variables.get(name), list) and not same(before, variables[name])
        if rebound or any(same(expected, each) for each in [trial.got.result, *variables.values()]):
            return (
                f"Your function builds a new list, and the `{name}` that it was given stays as it "
                f"was. `{name} = ...` only moves a name inside the function, so change the items "
                "of the list itself."
            )
    return None


def _whole_division(node: Any) -> Iterator[ast.AST]:
    if isinstance(node, ast.BinOp | ast.AugAssign) and isinstance(node.op, ast.Div):
        yield changed(node, op=ast.FloorDiv())


@mistake("""
def stripe_colour(index):
    return ["red", "white"][index - index / 2 * 2]
""")
def decimal_division(evidence: Evidence) -> str | None:
    if where := line_repaired_by(evidence, _whole_division, everywhere=True):
        return (
            "`/` always makes a decimal, even in `4 / 2`, but a whole number is needed here. "
            f"`//` divides and keeps it whole. Look at {where}."
        )
    return None


def _final_return(block: list[ast.stmt]) -> tuple[list[ast.stmt], ast.Return] | None:
    """The block without the return that ends it, however deep that is, and that return."""
    *rest, last = block
    if isinstance(last, ast.Return):
        return rest, last
    if isinstance(last, ast.If | ast.For | ast.While):
        part = "orelse" if last.orelse else "body"
        if found := _final_return(getattr(last, part)):
            inner, returned = found
            return [*rest, changed(last, **{part: inner or [ast.Pass()]})], returned
    return None


def _return_after_the_loop(node: Any) -> Iterator[ast.AST]:
    if isinstance(node, ast.FunctionDef):
        for index, statement in enumerate(node.body):
            if isinstance(statement, ast.For | ast.While) and (found := _final_return([statement])):
                [loop], returned = found
                body = [*node.body[:index], loop, *node.body[index + 1 :], returned]
                line = {"lineno": returned.lineno, "end_lineno": node.end_lineno}
                yield changed(node, body=body, col_offset=0, **line)


@mistake("""
def find_cell(board, value):
    for y in range(len(board)):
        for x in range(len(board[y])):
            if board[y][x] == value:
                return (x, y)
        return None
""")
def return_inside_loop(evidence: Evidence) -> str | None:
    if where := line_repaired_by(evidence, _return_after_the_loop):
        return (
            "A `return` ends the whole function at once, so your loop stops before it has seen "
            f"everything. Look at how far this line is moved to the right: {where}."
        )
    return None


def _bare(text: str) -> str:
    return re.sub(r"[\s(),]", "", text)


def _ran_a_return(evidence: Evidence) -> bool:
    moment = evidence.last_moment()
    if not moment:
        return True
    code, number = moment.place
    return any(
        isinstance(node, ast.Return) and node.lineno <= number <= (node.end_lineno or 0)
        for node in ast.walk(syntax_tree(code.co_filename))
    )


def _return_for_print(node: Any) -> Iterator[ast.AST]:
    match node:
        case ast.Expr(ast.Call(ast.Name("print"), [*_, last] as shown)) | ast.Return(
            ast.Call(ast.Name("print"), [*_, last] as shown)
        ):
            for value in (last, ast.Tuple(shown[-2:], ast.Load())):
                yield ast.copy_location(ast.Return(value), node)


@mistake("""
def length_after(foods):
    print(4 + foods)
""")
def returns_nothing(evidence: Evidence) -> str | None:
    trial = evidence.failure.trial
    if not trial or trial.got.result is not None or evidence.exercise.judge is by_changes:
        return None
    expected = trial.expected.result
    if expected is None:
        return None
    # A print that is only there to trace the function may show the answer too, by chance.
    if _bare(str(expected)) == _bare(evidence.failure.printed) or (
        evidence.failure.printed and line_repaired_by(evidence, _return_for_print, everywhere=True)
    ):
        return (
            "Your function prints its answer. Printing only shows it to you: "
            "`return` is what hands it to the code that asked."
        )
    if _ran_a_return(evidence):
        return None
    if expected is False:
        return (
            "In this case your function ends without a `return`, so it gives `None`. "
            "`None` is not `False`: the answer no needs a `return` too."
        )
    return (
        "In this case your function gets to its end without meeting a `return`. Follow it by hand."
    )


@mistake("""
x, y = 3, 2
def is_blocked(board, position):
    return board[y][x] not in [EMPTY, FOOD]
""")
def leftover_variable(evidence: Evidence) -> str | None:
    usual_variables = getattr(getattr(evidence.exercise.model, "__code__", None), "co_varnames", ())
    for name, value in globals_used(evidence.answer).items():
        if name in usual_variables and not callable(value) and not isinstance(value, dict):
            return (
                f"Your function uses `{name}`, which is not a parameter and is not set inside it. "
                f"So Python takes a `{name}` that is left over from another cell."
            )
    return None


def _plain_text(node: Any) -> Iterator[ast.AST]:
    if isinstance(node, ast.Constant) and isinstance(node.value, str) and not node.value.isascii():
        yield changed(node, value="".join(map(intended, node.value)).strip())


@mistake("""
def stripe_colour(index):
    return "white" if index % 2 else "red\u00a0"
""")
def lookalike_in_a_text(evidence: Evidence) -> str | None:
    found = lookalikes_in(source_of(evidence.answer) or "", inside_texts=True)
    if found and line_repaired_by(evidence, _plain_text, everywhere=True):
        character, line = found[0]
        return explain(character, line + inspect.getsourcelines(evidence.answer)[1] - 1)
    return None
