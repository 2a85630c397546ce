"""Makes a puzzle from a solution: its lines to put in order, with a wrong line or two among them.

A solution of one line gets a blank to fill in instead.
"""

import __future__

import ast
import inspect
import random
import textwrap
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from snake_lessons.engine.calls import guarded
from snake_lessons.engine.exercise import Exercise
from snake_lessons.engine.runner import judge_answer, problem_from
from snake_lessons.engine.source import parse_cell, remember_lines
from snake_lessons.engine.syntax_errors import causes_of
from snake_lessons.engine.verdict import Verdict
from snake_lessons.locale import Joined, Message
from snake_lessons.locale.code import code_in_this_language

INDENT = "    "
BLANK = "____"
SHORT_PUZZLE = 4  # a puzzle with more lines than this gets two wrong lines, and not one
# Given a node and its source, a mistake returns wrong code for that node, or None.
Mistake = Callable[[Any, str], str | None]
# For each comparison, the sign that a beginner might write instead.
_SIGNS = {ast.LtE: "<", ast.Lt: "<=", ast.GtE: ">", ast.Eq: "!=", ast.NotEq: "==", ast.In: "=="}


class Piece(NamedTuple):
    """A statement, or the line that opens a block. One that is given cannot be moved."""

    text: str
    depth: int
    is_given: bool = False


class Puzzle(NamedTuple):
    given: list[Piece]
    loose: list[str]  # the lines to put in order, shuffled, with the wrong ones among them
    wrong: int  # how many of those lines are wrong


def puzzle_for(exercise: Exercise) -> Puzzle:
    """Make an exercise's puzzle, which is the same every time."""
    pieces = solved(exercise)
    given = [piece for piece in pieces if piece.is_given]
    right = [piece.text for piece in pieces if not piece.is_given]
    if len(right) == 1:
        with_a_blank = [piece if piece.is_given else _with_a_blank(piece) for piece in pieces]
        return Puzzle(with_a_blank, loose=[], wrong=0)
    candidates = (_wrong_line(exercise, pieces, mistake) for mistake in USUAL_MISTAKES)
    wrong = list(islice(filter(None, candidates), 1 if len(right) <= SHORT_PUZZLE else 2))
    loose = [*right, *wrong]
    chance = random.Random(exercise.name)
    # Shuffle until the right lines are out of order.
    while [line for line in loose if line not in wrong] == right and len(set(right)) > 1:
        chance.shuffle(loose)
    return Puzzle(given, loose, len(wrong))


def solved(exercise: Exercise) -> list[Piece]:
    """The solution as pieces, without comments. `def` lines and ready-made methods are given."""
    source = code_in_this_language(textwrap.dedent(inspect.getsource(exercise.model)))
    cell = ast.walk(parse_cell("" if exercise.is_to_be_mended else exercise.cell))
    ready_made = [ast.dump(each) for each in cell if isinstance(each, ast.FunctionDef)]
    lines = [line.encode() for line in source.split("\n")]  # a node's columns count bytes

    def pieces(block: list[Any], depth: int, is_given: bool) -> Iterator[Piece]:
        for node in block:
            if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
                continue  # a docstring
            body, else_block = getattr(node, "body", []), getattr(node, "orelse", [])
            if body:  # take only the lines that open the block
                typed = lines[node.lineno - 1 : body[0].lineno - 1]
            else:
                typed = lines[node.lineno - 1 : node.end_lineno]
                typed[-1] = typed[-1][: node.end_col_offset]  # without its comment
            text = textwrap.dedent(b"\n".join(typed).decode()).rstrip()
            is_a_definition = isinstance(node, ast.FunctionDef | ast.ClassDef)
            yield Piece(text, depth, is_given or is_a_definition)
            yield from pieces(body, depth + 1, is_given or ast.dump(node) in ready_made)
            yield from pieces(getattr(node, "handlers", []), depth, is_given)  # each `except`
            if else_block and else_block[0].col_offset == node.col_offset:  # an `elif`
                yield from pieces(else_block, depth, is_given)
            elif else_block:
                yield Piece("else:", depth, is_given)
                yield from pieces(else_block, depth + 1, is_given)

    return list(pieces(ast.parse(source).body, 0, False))


def _with_a_blank(piece: Piece) -> Piece:
    """Blank out the last part of a line's value: `return a + b` becomes `return a + ____`."""
    line: Any = ast.parse(piece.text).body[0]
    parts = [each for each in ast.iter_child_nodes(line.value) if isinstance(each, ast.expr)]
    start, _, end = piece.text.rpartition(
        ast.get_source_segment(piece.text, parts[-1] if parts else line.value) or ""
    )
    return Piece(start + BLANK + end, piece.depth, is_given=True)


def _wrong_line(exercise: Exercise, pieces: list[Piece], mistake: Mistake) -> str | None:
    """A line of the solution with this mistake in it, if the check is seen to refuse it."""
    for index, piece in enumerate(pieces):
        for text in wrong_versions("" if piece.is_given else piece.text, mistake):
            changed = [*pieces[:index], piece._replace(text=text), *pieces[index + 1 :]]
            is_new = all(text != each.text for each in pieces)
            if is_new and verdict_on_pieces(exercise, changed, judge_answer).status == "failed":
                return text
    return None


def verdict_on_pieces(
    exercise: Exercise,
    pieces: Sequence[Piece],
    judge: Callable[[Exercise, dict[str, Any]], Verdict],
) -> Verdict:
    """Check the student's arrangement. It runs beside the solutions, and not in the notebook."""
    source = "".join(textwrap.indent(each.text, INDENT * each.depth) + "\n" for each in pieces)
    filename = f"<puzzle {hash(source)}>"
    namespace = dict(vars(inspect.getmodule(exercise.model)))
    if BLANK in source:
        return Verdict(exercise.name, "failed", Message("puzzle_is_blank"))
    remember_lines(filename, source)
    try:
        code = compile(source, filename, "exec", __future__.annotations.compiler_flag)
    except SyntaxError as error:
        return Verdict(exercise.name, "failed", _why_unreadable(error, source))
    if fault := guarded(lambda: exec(code, namespace)).fault:  # a line outside a class's methods
        return Verdict(exercise.name, "failed", problem_from(fault).message, fault=fault)
    return judge(exercise, namespace)


def _why_unreadable(error: SyntaxError, source: str) -> str:
    if error.msg.startswith("expected an indented block"):  # "... after 'if' statement on line 3"
        return Message("puzzle_empty_block", line=error.msg.split()[-1])
    kind = "puzzle_indentation" if isinstance(error, IndentationError) else "puzzle_unreadable"
    return Joined(Message(kind, line=error.lineno or 1), *causes_of(error, source)[:1])


def wrong_versions(line: str, mistake: Mistake) -> Iterator[str]:
    """Yield the line with that mistake made in it, once for each place where it can be made."""
    if "\n" in line or line.startswith(("try:", "except")):
        return
    # To parse alone, an `else:` needs an `if` above it, and any block needs a body.
    source = f"if 0: pass\n{line} pass" if line.endswith(":") else f"if 0: pass\n{line}"
    typed = line.encode()  # a node's columns count bytes
    nodes: list[Any] = list(ast.walk(ast.parse(source)))
    for node in nodes:
        is_on_the_line = getattr(node, "lineno", 0) == 2
        if is_on_the_line and (text := mistake(node, source)):
            yield typed[: node.col_offset].decode() + text + typed[node.end_col_offset :].decode()


def _mirrored(node: Any, source: str) -> str | None:
    """Swap a pair or two indexes: `rows[y][x]` becomes `rows[x][y]`."""
    match node:
        case ast.Subscript(ast.Subscript(rows, ast.Name() as down), ast.Name() as across):
            return _filled_in("{}[{}][{}]", source, rows, across, down)
        case ast.Tuple([ast.Name() as across, ast.Name() as down], ast.Load()):
            return _filled_in("({}, {})", source, down, across)
    return None


def _misunderstood(node: Any, source: str) -> str | None:
    """Make a beginner's mistake, such as `items = items.append(1)`, or `==` in place of `=`."""
    match node:
        case ast.Expr(ast.Call(ast.Attribute(items, "append" | "insert" | "appendleft")) as call):
            return _filled_in("{} = {}", source, items, call)
        case ast.Expr(ast.Call(ast.Name(), [ast.Name() as changed, *_]) as call):
            return _filled_in("{} = {}", source, changed, call)
        case ast.Assign([ast.Attribute(ast.Name("self"), name)], value):
            return _filled_in(name + " = {}", source, value)
        case ast.Call(ast.Name("str" | "int"), [unconverted]):
            return _filled_in("{}", source, unconverted)
        case ast.Compare(left, [ast.In()], [ast.List(choices)]):
            return _filled_in("{} == " + " or ".join(["{}"] * len(choices)), source, left, *choices)
        case ast.Assign([ast.Subscript() as place], value):
            return _filled_in("{} == {}", source, place, value)
    return None


def _off_by_one(node: Any, source: str) -> str | None:
    match node:
        case ast.BinOp(
            ast.Name() | ast.Call() | ast.Attribute() as size, ast.Sub(), ast.Constant()
        ):
            return _filled_in("{}", source, size)
        case ast.Call(ast.Name("range"), [stop]):
            return _filled_in("range(1, {})", source, stop)
    return None


def _printed(node: Any, source: str) -> str | None:
    is_a_result = isinstance(node, ast.Return) and node.value
    return _filled_in("print({})", source, node.value) if is_a_result else None


def _wrong_sign(node: Any, source: str) -> str | None:
    match node:
        case ast.Compare(left, [sign], [right]) if type(sign) in _SIGNS:
            return _filled_in(f"{{}} {_SIGNS[type(sign)]} {{}}", source, left, right)
    return None


def _filled_in(pattern: str, source: str, *parts: Any) -> str:
    """Fill each `{}` in the pattern with the source text of one of the nodes."""
    return pattern.format(*(ast.get_source_segment(source, each) for each in parts))


# The more telling ones come first.
USUAL_MISTAKES: list[Mistake] = [_mirrored, _misunderstood, _off_by_one, _printed, _wrong_sign]
